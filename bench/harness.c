#include "harness.h"

#include <dlfcn.h>
#include <math.h>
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

void gather_converted(const api *l, hid_t space, const void *array, hid_t from, hid_t to,
                      size_t elements, void *packed, void *background) {
    if (l->H5Dgather_convert) {
        l->H5Dgather_convert(space, array, from, to, elements * l->H5Tget_size(to), packed, NULL,
                             NULL, H5P_DEFAULT);
        return;
    }
    l->H5Dgather(space, array, from, elements * l->H5Tget_size(from), packed, NULL, NULL);
    l->H5Tconvert(from, to, elements, packed, background, H5P_DEFAULT);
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

static double seconds_a_call(const contest *c, int who, long repeats) {
    double begin = now();
    for (long i = 0; i < repeats; i++) {
        if (c->prepare) {
            double paused = now();
            c->prepare(c->data);
            begin += now() - paused;
        }
        c->run(c->data, who);
    }
    return (now() - begin) / (double)repeats;
}

void hold_contest(const contest *c, double best[]) {
    long repeats[MOST_CONTENDERS];
    uint64_t expected = 0;
    for (int who = 0; who < c->contenders; who++) {
        fill_pattern(c->output, c->output_bytes, 1);
        double once = seconds_a_call(c, who, 1);
        uint64_t got = digest(c->output, c->output_bytes);
        if (who == 0)
            expected = got;
        if (got != expected && who < c->contenders - c->yardsticks)
            die("WRONG RESULT, the contenders disagree", c->name);
        /* The first call is cold, so a short one is measured again. */
        if (once < c->round_seconds)
            once = seconds_a_call(c, who, 1);
        repeats[who] = 1 + (long)(c->round_seconds / fmax(once, 1e-8));
        best[who] = INFINITY;
    }
    for (int round = 0; round < c->rounds; round++)
        for (int who = 0; who < c->contenders; who++)
            best[who] = fmin(best[who], seconds_a_call(c, who, repeats[who]));
}
