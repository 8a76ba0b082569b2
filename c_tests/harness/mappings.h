/* Arrays of many GiB in a few MiB of memory. Include this first: it asks for memfd_create. */
#ifndef MAPPINGS_H
#define MAPPINGS_H

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fixture.h"

/* PERIOD divides no power of two, so an offset that has lost its high bits finds other bytes. */
enum { WINDOW = 1 << 16, PERIOD = 17 * WINDOW, UNTOUCHED = 0x55 };

/* What `pattern` holds at an offset. It is never 255. */
static inline unsigned char pattern_at(hsize_t at) {
    return (unsigned char)((at % PERIOD * 2654435761u >> 13) % 255);
}

/* `pattern` is only read. `canvas` keeps what is written within WINDOW bytes of a multiple of 2^31;
 * the rest of it is one period of memory, written over and over. */
static const unsigned char *pattern;
static unsigned char *canvas;
static hsize_t canvas_size;

static inline void *mapped(void *at, size_t size, int access, int flags, int file) {
    void *start = mmap(at, size, access, flags, file, 0);
    if (start == MAP_FAILED) perror("mmap"), exit(1);
    return start;
}

static inline unsigned char *periodic(hsize_t size) {
    size_t periods = size / PERIOD + 1;
    int file = (int)CHECK_OK(memfd_create("period", 0));
    CHECK_OK(ftruncate(file, PERIOD));
    unsigned char *start = mapped(NULL, periods * PERIOD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    for (size_t i = 0; i < periods; i++)
        mapped(start + i * PERIOD, PERIOD, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file);
    CHECK_OK(close(file));
    return start;
}

static inline void map_pattern(hsize_t size) {
    unsigned char *bytes = periodic(size);
    for (size_t at = 0; at < PERIOD; at++) bytes[at] = pattern_at(at);
    pattern = bytes;
}

#define EACH_WINDOW(first, end)                                             \
    for (hsize_t first = 0, end = WINDOW; end <= canvas_size;               \
         end += TWO_TO(31), first = end - 2 * WINDOW)

static inline void wipe_canvas(void) {
    EACH_WINDOW(first, end) memset(canvas + first, UNTOUCHED, end - first);
}

/* `size` is a multiple of 2^31, and the canvas has WINDOW bytes more. */
static inline void map_canvas(hsize_t size) {
    canvas_size = size + WINDOW;
    canvas = periodic(canvas_size);
    EACH_WINDOW(first, end)
        mapped(canvas + first, end - first, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1);
    wipe_canvas();
}

/* Each byte that the canvas keeps is `expected`, in terms of its offset `at`, if that is below
 * `size`, and else untouched. Then the canvas is wiped. */
#define CHECK_CANVAS(size, expected)                                                       \
    do {                                                                                   \
        long long first_wrong = -1;                                                        \
        EACH_WINDOW(first, end)                                                            \
            for (hsize_t at = first; at < end && first_wrong < 0; at++)                    \
                if (canvas[at] != (unsigned char)(at < (size) ? (expected) : UNTOUCHED))   \
                    first_wrong = (long long)at;                                           \
        CHECK_EQ(first_wrong, -1);                                                         \
        wipe_canvas();                                                                     \
    } while (0)

#endif
