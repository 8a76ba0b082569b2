/* Looks for cliffs between neighbouring sizes and types. Usage: sweep LIBHDF5 LIBH5SLAB FILTER. */
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HDF5, OURS, LOOP };
enum { MOST_RANK = 5, MOST_POINTS = 32, WORST_SHOWN = 12 };
#define SMALL (256 * KIB)
#define BIG (128 * MIB)

static api library[2];
static const char *filter;
static char *array, *packed;

/* The worst findings of one kind, highest score first */

typedef struct {
    const char *title;
    struct {
        double score;
        char where[160];
    } worst[WORST_SHOWN];
} ranking;

static ranking layout_steps = {.title = "steps between neighbouring layouts, in time per run"},
               type_steps = {.title = "steps between neighbouring types, in time per byte"},
               against_loop = {.title = "time over the loop's"},
               against_hdf5 = {.title = "time over HDF5's"};

static void enter(ranking *r, double score, const char *series, const char *point) {
    int place = WORST_SHOWN - 1;
    if (score <= r->worst[place].score)
        return;
    for (; place > 0 && score > r->worst[place - 1].score; place--)
        r->worst[place] = r->worst[place - 1];
    r->worst[place].score = score;
    snprintf(r->worst[place].where, sizeof r->worst[place].where, "%.80s: %.70s", series, point);
}

static void print_ranking(const ranking *r) {
    if (r->worst[0].score > 0)
        printf("\nWorst %s\n", r->title);
    for (int i = 0; i < WORST_SHOWN && r->worst[i].score > 0; i++)
        printf("%7.2f  %s\n", r->worst[i].score, r->worst[i].where);
}

static double step(double a, double b) { return fmax(a / b, b / a); }

/* Layouts */

/* Rows of `count` runs of `block` elements, `stride` apart. Each of the `rank - 2` dimensions
 * above the row selects `outer` indices and leaves one out; the slowest fills the array. */
typedef struct {
    size_t size, block, stride, count, rank, outer;
} layout;

typedef struct {
    int scatters, rank;
    hsize_t count[MOST_RANK];
    size_t pitch[MOST_RANK], run_bytes, packed_bytes;
    hid_t space[2], type[2];
} job;

static char *copy_runs(const job *j, int d, char *at, char *next) {
    size_t count = j->count[d], pitch = j->pitch[d], bytes = j->run_bytes;
    if (d < j->rank - 1)
        for (size_t i = 0; i < count; i++)
            next = copy_runs(j, d + 1, at + i * pitch, next);
    else if (j->scatters)
        for (size_t i = 0; i < count; i++, next += bytes)
            memcpy(at + i * pitch, next, bytes);
    else
        for (size_t i = 0; i < count; i++, next += bytes)
            memcpy(next, at + i * pitch, bytes);
    return next;
}

static herr_t hand_over_all(const void **buffer, size_t *bytes, void *data) {
    *buffer = packed, *bytes = ((const job *)data)->packed_bytes;
    return 0;
}

static void run_layout(void *data, int who) {
    job *j = data;
    if (who == LOOP)
        copy_runs(j, 0, array, packed);
    else if (j->scatters)
        library[who].H5Dscatter(hand_over_all, j, j->type[who], j->space[who], array);
    else
        library[who].H5Dgather(j->space[who], array, j->type[who], j->packed_bytes, packed, NULL, NULL);
}

/* Gives each contender's nanoseconds per run. */
static void time_layout(const char *name, layout y, size_t span, int scatters, double ns[]) {
    int last = (int)y.rank - 1;
    job j = {.scatters = scatters, .rank = (int)y.rank, .run_bytes = y.size * y.block};
    hsize_t dims[MOST_RANK], start[MOST_RANK] = {0}, stride[MOST_RANK], block[MOST_RANK];
    size_t runs = 1, bytes = y.size;
    for (int d = last; d >= 0; d--) {
        stride[d] = d == last ? y.stride : 1;
        block[d] = d == last ? y.block : 1;
        j.pitch[d] = bytes * stride[d];
        j.count[d] = d == 0 ? (span / j.pitch[d] - 1) | 1 : d == last ? y.count : y.outer;
        dims[d] = j.count[d] * stride[d] + (d > 0);
        bytes *= dims[d];
        runs *= j.count[d];
    }
    j.packed_bytes = runs * j.run_bytes;
    for (int who = HDF5; who <= OURS; who++) {
        j.type[who] = library[who].H5Tcreate(H5T_OPAQUE, y.size);
        j.space[who] = library[who].H5Screate_simple(j.rank, dims, NULL);
        library[who].H5Sselect_hyperslab(j.space[who], H5S_SELECT_SET, start, stride, j.count, block);
    }
    fill_pattern(scatters ? packed : array, scatters ? j.packed_bytes : bytes, 2);
    hold_contest(&(contest){.name = name, .contenders = 3, .run = run_layout, .data = &j,
                            .output = scatters ? array : packed,
                            .output_bytes = scatters ? bytes : j.packed_bytes,
                            .rounds = span == BIG ? 2 : 5, .round_seconds = 0.0002},
                 ns);
    for (int who = HDF5; who <= LOOP; who++)
        ns[who] *= 1e9 / (double)runs;
    for (int who = HDF5; who <= OURS; who++)
        library[who].H5Sclose(j.space[who]), library[who].H5Tclose(j.type[who]);
}

typedef struct {
    size_t span, points, value[MOST_POINTS];
    layout layout[MOST_POINTS];
} series;

static void run_series(const char *what, size_t size, const series *s) {
    static const char *const contender_name[] = {"hdf5", "h5slab", "loop"};
    for (int scatters = 0; scatters < 2; scatters++) {
        char name[80], point[70];
        double ns[MOST_POINTS][MOST_CONTENDERS];
        int length = snprintf(name, sizeof name, "%s %s %s", s->span == BIG ? "big" : "small",
                              scatters ? "scatter" : "gather", what);
        if (size)
            snprintf(name + length, sizeof name - (size_t)length, ", %zu-byte", size);
        if (!strstr(name, filter))
            continue;
        printf("\n%s (ns per run)\n%7s", name, "");
        for (size_t i = 0; i < s->points; i++) {
            printf(" %6zu", s->value[i]);
            time_layout(name, s->layout[i], s->span, scatters, ns[i]);
            snprintf(point, sizeof point, "%zu", s->value[i]);
            enter(&against_loop, ns[i][OURS] / ns[i][LOOP], name, point);
            enter(&against_hdf5, ns[i][OURS] / ns[i][HDF5], name, point);
            if (i == 0)
                continue;
            snprintf(point, sizeof point, "%zu to %zu (%.2f to %.2f ns; the loop's step is %.2f)",
                     s->value[i - 1], s->value[i], ns[i - 1][OURS], ns[i][OURS],
                     step(ns[i - 1][LOOP], ns[i][LOOP]));
            enter(&layout_steps, step(ns[i - 1][OURS], ns[i][OURS]), name, point);
        }
        for (int who = HDF5; who <= LOOP; who++) {
            printf("\n%-7s", contender_name[who]);
            for (size_t i = 0; i < s->points; i++)
                printf(" %6.*f", ns[i][who] < 100 ? 2 : 0, ns[i][who]);
        }
        printf("\n");
    }
}

/* Runs the layouts that `fields` gives as `v` takes each of the values. */
#define UNWRAP(...) __VA_ARGS__
#define SERIES(what, element, bytes, fields, ...)                                                  \
    do {                                                                                           \
        const size_t values[] = {__VA_ARGS__};                                                     \
        series s = {.span = bytes, .points = LENGTH(values)};                                      \
        for (size_t k = 0; k < s.points; k++) {                                                    \
            size_t v = s.value[k] = values[k];                                                     \
            s.layout[k] = (layout){UNWRAP fields};                                                 \
        }                                                                                          \
        run_series(what, element, &s);                                                             \
    } while (0)
#define SIZES 1, 2, 3, 4, 8, 12, 16

static void sweep_layouts(void) {
    static const size_t sizes[] = {SIZES};
    SERIES("element size", 0, SMALL, (v, 1, 2, 0, 1, 0), SIZES);
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        size_t e = sizes[i], line = 64 / e;
        SERIES("block", e, SMALL, (e, v, v + 3, 0, 1, 0),
               1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 24, 31, 32, 33, 48, 63, 64, 65);
        SERIES("stride", e, SMALL, (e, 1, v, 0, 1, 0), 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 15, 16, 17);
        SERIES("stride near a line", e, SMALL, (e, 1, v, 0, 1, 0),
               line / 2, line / 2 + 1, line - 1, line, line + 1, 2 * line - 1, 2 * line, 2 * line + 1);
        SERIES("large stride", e, 4 * SMALL, (e, 1, v, 0, 1, 0),
               127, 128, 129, 255, 256, 257, 511, 512, 513);
        SERIES("runs a row", e, SMALL, (e, 1, 2, v, 2, 0),
               2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 101);
        SERIES("rows a plane", e, SMALL, (e, 3, 4, 1, 3, v), 2, 3, 4, 5, 7, 8, 9, 16, 17);
        SERIES("rank", e, SMALL, (e, 1, 2, 5, v, 3), 2, 3, 4, 5);
    }
    SERIES("element size", 0, BIG, (v, 16, 24, 0, 1, 0), SIZES);
    SERIES("block", 8, BIG, (8, v, v + 3, 0, 1, 0), 3, 4, 7, 8, 9, 16, 31, 32);
    SERIES("stride", 8, BIG, (8, 1, v, 0, 1, 0), 3, 4, 7, 8, 9, 16, 64, 511, 512);
    SERIES("rank", 8, BIG, (8, 4, 6, 5, v, 3), 2, 3, 5);
}

/* Pairs of number types */

enum { CONVERTED = 4096 };

static void run_conversion(void *data, int who) {
    const hid_t(*ids)[3] = (const hid_t(*)[3])data;
    gather_converted(&library[who], ids[who][0], array, ids[who][1], ids[who][2], CONVERTED, packed,
                     NULL);
}

static void sweep_types(void) {
#define ORDERS(name) name "LE", name "BE"
    static const char *const types[] = {
        "STD_I8LE",        "STD_U8LE",         ORDERS("STD_I16"),  ORDERS("STD_U16"),
        ORDERS("STD_I32"), ORDERS("STD_U32"),  ORDERS("STD_I64"),  ORDERS("STD_U64"),
        ORDERS("IEEE_F64"), ORDERS("IEEE_F32"), ORDERS("IEEE_F16")};
    enum { TYPES = LENGTH(types) };
    const api *l = &library[OURS];
    const char *label[TYPES];
    double per_byte[TYPES][TYPES];
    hid_t ids[2][3];
    printf("\ntypes, from the row's to the column's (ns per element)\n%5s", "");
    for (int t = 0; t < TYPES; t++)
        printf(" %5s", label[t] = strchr(types[t], '_') + 1);
    for (int who = HDF5; who <= OURS; who++)
        ids[who][0] = library[who].H5Screate_simple(1, (hsize_t[]){CONVERTED}, NULL);
    for (int from = 0; from < TYPES; from++) {
        printf("\n%-5s", label[from]);
        fill_small_numbers(l, predefined(l, types[from]), CONVERTED, array);
        for (int to = 0; to < TYPES; to++) {
            char pair[32], neighbour[32];
            double best[2];
            snprintf(pair, sizeof pair, "%s to %s", label[from], label[to]);
            for (int who = HDF5; who <= OURS; who++) {
                ids[who][1] = predefined(&library[who], types[from]);
                ids[who][2] = predefined(&library[who], types[to]);
            }
            size_t from_size = l->H5Tget_size(ids[OURS][1]), to_size = l->H5Tget_size(ids[OURS][2]);
            hold_contest(&(contest){.name = pair, .contenders = 2, .run = run_conversion, .data = ids,
                                    .output = packed, .output_bytes = CONVERTED * to_size,
                                    .rounds = 5, .round_seconds = 0.0002},
                         best);
            printf(" %5.2f", best[OURS] * 1e9 / CONVERTED);
            enter(&against_hdf5, best[OURS] / best[HDF5], "types", pair);
            per_byte[from][to] = best[OURS] / (double)(from_size + to_size);
            /* The neighbours are to the left and above. A plain copy is nobody's neighbour. */
            for (int up = 0; up < 2; up++) {
                int f = from - up, t = to - !up;
                if (f < 0 || t < 0 || f == t || from == to)
                    continue;
                snprintf(neighbour, sizeof neighbour, "beside %s to %s", label[f], label[t]);
                enter(&type_steps, step(per_byte[from][to], per_byte[f][t]), pair, neighbour);
            }
        }
    }
    printf("\n");
}

int main(int argc, char **argv) {
    if (argc != 4)
        die("usage", "sweep LIBHDF5 LIBH5SLAB FILTER");
    library[HDF5] = load_api(argv[1]), library[OURS] = load_api(argv[2]), filter = argv[3];
    array = allocate(BIG), packed = allocate(BIG);
    sweep_layouts();
    if (strstr("types", filter))
        sweep_types();
    if (against_hdf5.worst[0].score == 0)
        die("no series' name holds", filter);
    print_ranking(&layout_steps), print_ranking(&type_steps);
    print_ranking(&against_loop), print_ranking(&against_hdf5);
    return 0;
}
