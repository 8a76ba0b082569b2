/* Transfers whose results are also worked out element by element. */
#ifndef BRUTE_FORCE_H
#define BRUTE_FORCE_H

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "tuning.h"

typedef unsigned char byte_t;

static inline size_t random_below(size_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(state >> 33) % limit;
}

enum { PACKED, ONE_RUN, ROWS, LATTICE, RAGGED, LONG_RAGGED, POINTS, REPEATS, KINDS };

/* Element k of the selection is element at[k] of an array of `extent`. */
typedef struct {
    int kind;
    hid_t space;
    size_t count, extent;
    hsize_t *at;
} selection_t;

static inline void select_grid(selection_t *made, size_t rows, size_t columns, size_t stride) {
    size_t height = rows * stride + 2, width = columns * stride + 5;
    made->extent = height * width;
    made->space = with_slab(SPACE(height, width), DIMS(1, 3), DIMS(stride, stride),
                            DIMS(rows, columns));
    for (size_t k = 0; k < made->count; k++)
        made->at[k] = (1 + k / columns * stride) * width + 3 + k % columns * stride;
}

static inline void select_runs(selection_t *made, size_t shortest) {
    made->space = with_none(SPACE(made->extent));
    for (size_t k = 0, start = 3; k < made->count; start += 1 + random_below(2)) {
        size_t run = shortest + random_below(13);
        if (run > made->count - k) run = made->count - k;
        CHECK_OK(H5Sselect_hyperslab(made->space, H5S_SELECT_OR, DIMS(start), NULL, DIMS(run), NULL));
        while (run--) made->at[k++] = start++;
    }
}

static inline selection_t selection_of(int kind, size_t rows, size_t columns) {
    size_t count = rows * columns;
    selection_t made = {kind, H5S_BLOCK, count, 3 * count + 3, calloc(count, sizeof(hsize_t))};
    for (size_t k = 0; k < count; k++) {
        size_t other = kind == POINTS ? random_below(k + 1) : k;
        made.at[k] = made.at[other];
        made.at[other] = kind == POINTS ? 2 * k : kind == REPEATS ? random_below(count / 3 + 1) : k;
    }
    if (kind == ROWS || kind == LATTICE) select_grid(&made, rows, columns, kind == ROWS ? 1 : 2);
    if (kind == ONE_RUN) select_runs(&made, count);
    if (kind == RAGGED || kind == LONG_RAGGED) select_runs(&made, kind == RAGGED ? 1 : 1200);
    if (kind == POINTS || kind == REPEATS)
        made.space = with_points(SPACE(made.extent), count, made.at);
    return made;
}

/* Two types, and what becomes of one element: a copy if `convert` is null. */
typedef struct {
    hid_t src, dst;
    void (*convert)(const byte_t *, byte_t *);
} types_t;

static inline void int_to_double(const byte_t *src, byte_t *dst) {
    int value;
    memcpy(&value, src, sizeof value);
    memcpy(dst, &(double){value}, sizeof(double));
}

static inline void short_to_char(const byte_t *src, byte_t *dst) {
    short value;
    memcpy(&value, src, sizeof value);
    *dst = (byte_t)(value < SCHAR_MIN ? SCHAR_MIN : value > SCHAR_MAX ? SCHAR_MAX : value);
}

static inline void swap_four(const byte_t *src, byte_t *dst) {
    for (int i = 0; i < 4; i++) dst[i] = src[3 - i];
}

static inline void convert_record(const byte_t *src, byte_t *dst) {
    int_to_double(src, dst + 1);
    short_to_char(src + 4, dst);
}

static inline hid_t record(size_t size, size_t a_at, hid_t a, size_t b_at, hid_t b) {
    hid_t type = CHECK_OK(H5Tcreate(H5T_COMPOUND, size));
    CHECK_OK(H5Tinsert(type, "a", a_at, a));
    CHECK_OK(H5Tinsert(type, "b", b_at, b));
    return type;
}

enum { BYTES, INTS, TRIPLES, WIDENED, NARROWED, SWAPPED, RECORDS, PARTIAL_RECORDS, TYPE_PAIRS };

/* The types stay open until the program ends. */
static inline types_t types_of(int pair) {
    hid_t type;
    switch (pair) {
    case BYTES: return (types_t){H5T_NATIVE_UCHAR, H5T_NATIVE_UCHAR, NULL};
    case INTS: return (types_t){H5T_NATIVE_INT, H5T_NATIVE_INT, NULL};
    case TRIPLES:
        type = CHECK_OK(H5Tarray_create2(H5T_NATIVE_INT, 1, DIMS(3)));
        return (types_t){type, type, NULL};
    case WIDENED: return (types_t){H5T_NATIVE_INT, H5T_NATIVE_DOUBLE, int_to_double};
    case NARROWED: return (types_t){H5T_NATIVE_SHORT, H5T_NATIVE_SCHAR, short_to_char};
    case SWAPPED: return (types_t){H5T_STD_I32LE, H5T_STD_I32BE, swap_four};
    default:
        type = record(pair == RECORDS ? 9 : 13, 1, H5T_NATIVE_DOUBLE, 0, H5T_NATIVE_SCHAR);
        if (pair == PARTIAL_RECORDS) CHECK_OK(H5Tinsert(type, "kept", 9, H5T_NATIVE_INT));
        return (types_t){record(6, 0, H5T_NATIVE_INT, 4, H5T_NATIVE_SHORT), type, convert_record};
    }
}

enum { LINE = 64, GUARD = 2 * LINE };

/* `src` and `dst` lie within blocks of noise, with guard bytes around them. */
typedef struct {
    hid_t plan;
    byte_t *src_block, *dst_block, *expected, *src, *dst;
    size_t dst_block_bytes, output_bytes;
} trial_t;

static inline byte_t *noise(size_t bytes) {
    static byte_t pool[100003];
    static int is_filled;
    for (size_t i = 0; !is_filled && i < sizeof pool; i++) pool[i] = (byte_t)random_below(256);
    is_filled = 1;
    byte_t *block = malloc(bytes);
    for (size_t done = 0, length; done < bytes; done += length) {
        length = bytes - done < sizeof pool / 2 ? bytes - done : sizeof pool / 2;
        memcpy(block + done, pool + random_below(sizeof pool / 2), length);
    }
    return block;
}

/* The destination starts `shift` bytes into a cache line, and the source anywhere. */
static inline trial_t trial_of(selection_t from, selection_t to, types_t types, size_t shift) {
    size_t src_size = H5Tget_size(types.src), dst_size = H5Tget_size(types.dst);
    trial_t trial;
    trial.plan = CHECK_OK(H5Dplan_create(from.space, types.src, to.space, types.dst, H5P_DEFAULT));
    trial.output_bytes = to.count * dst_size;
    trial.dst_block_bytes = to.extent * dst_size + 2 * GUARD + LINE;
    trial.src_block = noise(from.extent * src_size + LINE);
    trial.dst_block = noise(trial.dst_block_bytes);
    trial.expected = memcpy(malloc(trial.dst_block_bytes), trial.dst_block, trial.dst_block_bytes);
    size_t start = GUARD + (shift - (uintptr_t)trial.dst_block) % LINE;
    trial.src = trial.src_block + random_below(LINE);
    trial.dst = trial.dst_block + start;
    for (size_t k = 0; k < from.count; k++) {
        const byte_t *src = trial.src + from.at[k] * src_size;
        byte_t *dst = trial.expected + start + to.at[k] * dst_size;
        if (types.convert) types.convert(src, dst);
        else memcpy(dst, src, dst_size);
    }
    return trial;
}

static inline int is_as_expected(const trial_t *trial) {
    return memcmp(trial->dst_block, trial->expected, trial->dst_block_bytes) == 0;
}

static inline void check_and_close(trial_t *trial) {
    CHECK(is_as_expected(trial));
    CHECK_OK(H5Dplan_close(trial->plan));
    free(trial->src_block);
    free(trial->dst_block);
    free(trial->expected);
}

static inline int plan_says(hid_t plan, const char *words) {
    char text[4096];
    CHECK(CHECK_OK(h5slab_plan_describe(plan, text, sizeof text)) < (long long)sizeof text);
    return strstr(text, words) != NULL;
}

/* Calls `check` for each pair of kinds of selection, with each pair of types. */
static inline void for_each_case(size_t rows, size_t columns,
                                 void (*check)(selection_t, selection_t, int pair)) {
    selection_t selections[KINDS];
    for (int kind = 0; kind < KINDS; kind++) selections[kind] = selection_of(kind, rows, columns);
    for (int from = 0; from < KINDS; from++)
        for (int to = from == PACKED; to < KINDS; to++)
            for (int turn = 0; turn < SCALED(TYPE_PAIRS); turn++) {
                int pair = (from + to + turn) % TYPE_PAIRS;
                describe_case("%zu by %zu, kind %d to %d, types %d, %d threads", rows, columns,
                              from, to, pair, (int)control("threads"));
                check(selections[from], selections[to], pair);
            }
    for (int kind = 0; kind < KINDS; kind++) free(selections[kind].at);
}

#endif
