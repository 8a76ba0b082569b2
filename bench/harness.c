#include "harness.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void die(const char *what, const char *detail) {
    fflush(stdout);
    fprintf(stderr, "bench: %s: %s\n", what, detail);
    exit(1);
}

api load_api(const char *path) {
    api l = {.handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)};
    if (!l.handle)
        die("cannot load a library", dlerror());
#define BIND(call) *(void **)&l.call = dlsym(l.handle, #call);
    LIBRARY_CALLS(BIND)
    if (l.H5open)
        l.H5open();
    return l;
}

hid_t predefined(const api *l, const char *name) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "H5T_%s_g", name);
    const hid_t *id = dlsym(l->handle, symbol);
    if (!id)
        die("a library lacks a type", symbol);
    return *id;
}

void fill_small_numbers(const api *l, hid_t type, size_t elements, void *array) {
    uint64_t state = 7;
    for (size_t i = 0; i < elements; i++)
        ((uint8_t *)array)[i] = (uint8_t)(next_random(&state) % 128);
    if (l->H5Tconvert(predefined(l, "NATIVE_UINT8"), type, elements, array, NULL, H5P_DEFAULT) < 0)
        die("cannot make the input", "H5Tconvert failed");
}

void *allocate(size_t bytes) {
    void *buffer = calloc(bytes, 1);
    if (!buffer)
        die("cannot allocate a buffer", "out of memory");
    return buffer;
}

void fill_pattern(void *buffer, size_t bytes, uint64_t seed) {
    unsigned char *at = buffer;
    for (size_t i = 0; i < bytes / 8; i++)
        memcpy(at + 8 * i, &(uint64_t){((seed << 40) + i) * 0x9e3779b97f4a7c15u}, 8);
    memset(at + bytes / 8 * 8, (int)seed, bytes % 8);
}

uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 33;
}

uint64_t digest(const void *buffer, size_t bytes) {
    uint64_t sum = 0;
    for (size_t i = 0; i < bytes; i += 8) {
        uint64_t word = 0;
        if (bytes - i >= 8)
            memcpy(&word, (const char *)buffer + i, 8);
        else
            memcpy(&word, (const char *)buffer + i, bytes - i);
        sum = (sum ^ (sum >> 29) ^ word) * 0x9e3779b97f4a7c15u;
    }
    return sum;
}

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
