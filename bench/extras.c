/* What the race and the survey leave out. Usage: extras LIBHDF5 LIBH5SLAB FILTER. */
#include "harness.h"

#include <stdio.h>
#include <string.h>

enum { RIVAL, OURS };
/* Every array is SIDE x SIDE elements of at most WIDEST bytes. */
enum { SIDE = 512, ELEMENTS = SIDE * SIDE, WIDEST = 48 };

static api library[2];
static const char *filter;
static void *source, *output, *background;
static int cases;

/* Selections */

typedef enum { WHOLE, INTERIOR, EVERY_SECOND, TILES, SHORT_RUNS, LONG_RUNS, POINTS, SHAPES } shape;
static const char *const shape_name[] = {"whole",      "interior",  "every_second", "tiles",
                                         "short_runs", "long_runs", "points"};
static hid_t spaces[SHAPES][2];

typedef struct {
    hsize_t start[2], stride[2], count[2], block[2];
} grid;

static hid_t whole_space(const api *l) {
    return l->H5Screate_simple(2, (hsize_t[]){SIDE, SIDE}, NULL);
}

static hid_t grid_space(const api *l, grid g) {
    hid_t space = whole_space(l);
    l->H5Sselect_hyperslab(space, H5S_SELECT_SET, g.start, g.stride, g.count, g.block);
    return space;
}

static hid_t ragged_space(const api *l, hsize_t rows, hsize_t longest) {
    hid_t space = whole_space(l);
    H5S_seloper_t op = H5S_SELECT_SET;
    uint64_t state = 1;
    for (hsize_t row = 0; row < rows; row++)
        for (hsize_t column = 0;; op = H5S_SELECT_OR) {
            column += 1 + next_random(&state) % longest;
            hsize_t length = 1 + next_random(&state) % longest;
            if (column + length > SIDE)
                break;
            l->H5Sselect_hyperslab(space, op, (hsize_t[]){row, column}, NULL, (hsize_t[]){1, 1},
                                   (hsize_t[]){1, length});
            column += length;
        }
    return space;
}

static hid_t point_space(const api *l) {
    static hsize_t coordinates[2 * 50000];
    uint64_t state = 1;
    for (size_t i = 0; i < LENGTH(coordinates); i++)
        coordinates[i] = next_random(&state) % SIDE;
    hid_t space = whole_space(l);
    l->H5Sselect_elements(space, H5S_SELECT_SET, LENGTH(coordinates) / 2, coordinates);
    return space;
}

static void make_spaces(int who) {
    const api *l = &library[who];
    spaces[WHOLE][who] = whole_space(l);
    spaces[INTERIOR][who] = grid_space(l, (grid){{1, 1}, {1, 1}, {1, 1}, {SIDE - 2, SIDE - 2}});
    spaces[EVERY_SECOND][who] = grid_space(l, (grid){{0, 0}, {1, 2}, {SIDE, SIDE / 2}, {1, 1}});
    spaces[TILES][who] = grid_space(l, (grid){{0, 0}, {8, 8}, {SIDE / 8, SIDE / 8}, {4, 4}});
    spaces[SHORT_RUNS][who] = ragged_space(l, SIDE / 2, 8);
    spaces[LONG_RUNS][who] = ragged_space(l, SIDE, 100);
    spaces[POINTS][who] = point_space(l);
}

/* Holding a contest */

typedef struct {
    hid_t space[2], from[2], to[2];
    size_t selected, from_size, to_size;
} job;

static job job_between(shape s, const hid_t from[2], const hid_t to[2]) {
    const api *l = &library[OURS];
    return (job){{spaces[s][RIVAL], spaces[s][OURS]},
                 {from[RIVAL], from[OURS]},
                 {to[RIVAL], to[OURS]},
                 (size_t)l->H5Sget_select_npoints(spaces[s][OURS]),
                 l->H5Tget_size(from[OURS]),
                 l->H5Tget_size(to[OURS])};
}

static job number_job(shape s, const char *from, const char *to) {
    hid_t from_id[2], to_id[2];
    for (int who = RIVAL; who <= OURS; who++) {
        from_id[who] = predefined(&library[who], from);
        to_id[who] = predefined(&library[who], to);
    }
    fill_small_numbers(&library[OURS], from_id[OURS], ELEMENTS, source);
    return job_between(s, from_id, to_id);
}

static void report(const char *group, const char *what, const char *how, const char *rival,
                   contest c) {
    char name[96];
    double best[2];
    snprintf(name, sizeof name, "%s %s %s", group, what, how);
    if (!strstr(name, filter))
        return;
    c.name = name, c.contenders = 2, c.output = output, c.rounds = 7, c.round_seconds = 0.002;
    hold_contest(&c, best);
    printf("%-44s %-10s %10.1f %10.1f %8.2f\n", name, rival, best[RIVAL] * 1e6, best[OURS] * 1e6,
           best[RIVAL] / best[OURS]);
    cases++;
}

/* Conversions: record fields and 16-bit floats */

static void run_gather(void *data, int who) {
    const job *j = data;
    gather_converted(&library[who], j->space[who], source, j->from[who], j->to[who], j->selected,
                     output, background);
}

static void refill(void *data) {
    const job *j = data;
    memcpy(output, source, j->selected * j->from_size);
}

static void run_in_place(void *data, int who) {
    const job *j = data;
    library[who].H5Tconvert(j->from[who], j->to[who], j->selected, output, background, H5P_DEFAULT);
}

/* What memory allows: a loop that reads one byte of each cache line of the source, and writes as
 * many bytes as the conversion does. It takes h5slab's turns, to find the cache as HDF5 leaves it. */
static void run_touch(void *data, int who) {
    enum { LINE = 64, BLOCK = 128 };
    const job *j = data;
    if (who == RIVAL) {
        run_gather(data, who);
        return;
    }
    size_t read = BLOCK * j->from_size, written = j->selected * j->to_size / (ELEMENTS / BLOCK);
    for (size_t block = 0; block < ELEMENTS / BLOCK; block++) {
        const volatile unsigned char *from = (unsigned char *)source + block * read;
        unsigned sum = 0;
        for (size_t at = 0; at < read; at += LINE)
            sum += from[at];
        memset((char *)output + block * written, (int)sum, written);
    }
}

static void memory_limit(const char *group, const char *what, const char *how, job *j) {
    char name[96];
    double best[2];
    snprintf(name, sizeof name, "%s %s %s", group, what, how);
    if (!strstr(name, filter))
        return;
    hold_contest(&(contest){.name = name, .contenders = 2, .run = run_touch, .data = j,
                            .output = output, .rounds = 7, .round_seconds = 0.002},
                 best);
    printf("%-44s %-10s %10.1f %10.1f %8.2f\n", "  a bare loop in h5slab's place", "hdf5",
           best[RIVAL] * 1e6, best[OURS] * 1e6, best[RIVAL] / best[OURS]);
}

static void conversions(const char *group, const char *what, const hid_t from[2], const hid_t to[2]) {
    static const shape shapes[] = {WHOLE, EVERY_SECOND};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        job j = job_between(shapes[i], from, to);
        contest c = {.run = run_gather, .data = &j, .output_bytes = j.selected * j.to_size};
        report(group, what, shape_name[shapes[i]], "hdf5", c);
        memory_limit(group, what, shape_name[shapes[i]], &j);
        c.run = run_in_place, c.prepare = refill;
        if (shapes[i] == WHOLE)
            report(group, what, "H5Tconvert", "hdf5", c);
    }
}

typedef struct {
    const char *name, *type;
} field;

/* A record with no padding, of the fields before the first without a name. */
static hid_t record(const api *l, const field *fields) {
    size_t size = 0, offset = 0;
    for (const field *f = fields; f->name; f++)
        size += l->H5Tget_size(predefined(l, f->type));
    hid_t type = l->H5Tcreate(H5T_COMPOUND, size);
    for (const field *f = fields; f->name; f++) {
        l->H5Tinsert(type, f->name, offset, predefined(l, f->type));
        offset += l->H5Tget_size(predefined(l, f->type));
    }
    return type;
}

static void record_fields(void) {
#define F64 "IEEE_F64LE"
#define F32 "IEEE_F32LE"
    static const field particle[] = {{"id", "STD_I64LE"}, {"x", F64},    {"y", F64}, {"z", F64},
                                     {"mass", F32},       {"kind", "STD_I32LE"},     {0}};
    static const struct {
        const char *name;
        field fields[4];
    } wanted[] = {
        {"one", {{"y", F64}}},
        {"adjacent", {{"x", F64}, {"y", F64}, {"z", F64}}},
        {"apart", {{"id", "STD_I64LE"}, {"y", F64}, {"kind", "STD_I32LE"}}},
        {"converted", {{"x", F32}, {"z", F32}, {"mass", F64}}},
        {"swapped", {{"id", "STD_I64BE"}, {"y", "IEEE_F64BE"}, {"mass", "IEEE_F32BE"}}},
    };
    const api *l = &library[OURS];
    size_t offset = 0;
    hid_t from[2] = {record(&library[RIVAL], particle), record(l, particle)};
    size_t record_size = l->H5Tget_size(from[OURS]);
    for (const field *f = particle; f->name; f++) {
        size_t size = l->H5Tget_size(predefined(l, f->type));
        fill_small_numbers(l, predefined(l, f->type), ELEMENTS + offset, output);
        for (size_t i = 0; i < ELEMENTS; i++)
            memcpy((char *)source + i * record_size + offset, (char *)output + (i + offset) * size,
                   size);
        offset += size;
    }
    for (size_t i = 0; i < LENGTH(wanted); i++) {
        hid_t to[2] = {record(&library[RIVAL], wanted[i].fields), record(l, wanted[i].fields)};
        conversions("fields", wanted[i].name, from, to);
    }
}

static void short_floats(void) {
    static const char *const pairs[][3] = {
        {"f16_to_f32", "IEEE_F16LE", F32},          {"f32_to_f16", F32, "IEEE_F16LE"},
        {"f16_to_f64", "IEEE_F16LE", F64},          {"f64_to_f16", F64, "IEEE_F16LE"},
        {"bf16_to_f32", "FLOAT_BFLOAT16LE", F32},   {"f32_to_bf16", F32, "FLOAT_BFLOAT16LE"},
    };
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        job j = number_job(WHOLE, pairs[i][1], pairs[i][2]);
        conversions("half", pairs[i][0], j.from, j.to);
    }
}

/* Filling and walking. A walk sums what it is told into `output`, in a way that does not depend
 * on where a library ends one run and starts the next. */

static void run_fill(void *data, int who) {
    const job *j = data;
    library[who].H5Dfill(source, j->from[who], output, j->to[who], j->space[who]);
}

static uint64_t sum_of_run(uint64_t first, uint64_t length) { return length * (2 * first + length); }

static herr_t visit_run(hsize_t *at, hsize_t length, void *sum) {
    *(uint64_t *)sum += sum_of_run(at[0] * SIDE + at[1], length);
    return 0;
}

/* Opaque to the compiler, so that both contenders pay for a real call. */
static volatile H5S_select_iterate_t run_callback = visit_run;

static herr_t visit_element(void *element, hid_t type, unsigned rank, const hsize_t *at, void *sum) {
    (void)type, (void)rank;
    *(uint64_t *)sum += at[0] * SIDE + at[1] + *(const uint8_t *)element;
    return 0;
}

static inline void walk_sequences(const job *j, int who, int with_coordinates) {
    enum { BATCH = 1024, SIZE = 4 };
    const api *l = &library[who];
    H5S_select_iterate_t visit = run_callback;
    hsize_t offsets[BATCH];
    size_t lengths[BATCH], runs, elements;
    hid_t iterator = l->H5Ssel_iter_create(j->space[who], SIZE, H5S_SEL_ITER_SHARE_WITH_DATASPACE);
    while (l->H5Ssel_iter_get_seq_list(iterator, BATCH, ELEMENTS, &runs, &elements, offsets,
                                       lengths) >= 0 && runs > 0) {
        uint64_t sum = 0;
        for (size_t i = 0; i < runs; i++) {
            hsize_t first = offsets[i] / SIZE;
            if (with_coordinates)
                visit((hsize_t[]){first / SIDE, first % SIDE}, lengths[i] / SIZE, &sum);
            else
                sum += sum_of_run(offsets[i], lengths[i]);
        }
        *(uint64_t *)output += sum;
    }
    l->H5Ssel_iter_close(iterator);
}

static void run_iterator(void *data, int who) { walk_sequences(data, who, 0); }

static void run_select_iterate(void *data, int who) {
    const job *j = data;
    if (who == OURS)
        library[OURS].H5Sselect_iterate(j->space[OURS], visit_run, output);
    else
        walk_sequences(j, RIVAL, 1);
}

static void run_iterate(void *data, int who) {
    const job *j = data;
    library[who].H5Diterate(source, j->from[who], j->space[who], visit_element, output);
}

static void fills_and_walks(void) {
    static const struct {
        const char *name;
        void (*run)(void *, int);
        size_t output_bytes;
    } calls[] = {{"H5Dfill", run_fill, ELEMENTS * sizeof(float)},
                 {"H5Sselect_iterate", run_select_iterate, sizeof(uint64_t)},
                 {"H5Diterate", run_iterate, sizeof(uint64_t)},
                 {"H5Ssel_iter", run_iterator, sizeof(uint64_t)}};
    for (size_t i = 0; i < LENGTH(calls); i++)
        for (shape s = INTERIOR; s < SHAPES; s++) {
            job j = number_job(s, F32, F32);
            report(calls[i].name, shape_name[s], "", "hdf5",
                   (contest){.run = calls[i].run, .data = &j, .output_bytes = calls[i].output_bytes});
        }
}

/* Gathering through a small buffer */

static int keep_pieces;

static herr_t take_piece(const void *piece, size_t bytes, void *data) {
    char **end = data;
    if (keep_pieces)
        *end = (char *)memcpy(*end, piece, bytes) + bytes;
    return 0;
}

static void run_buffered(void *data, int who) {
    const job *j = data;
    char *end = output;
    size_t room = who == OURS ? 4 * KIB : j->selected * j->to_size;
    library[OURS].H5Dgather_convert(j->space[OURS], source, j->from[OURS], j->to[OURS], room,
                                    background, take_piece, &end, H5P_DEFAULT);
}

static void small_buffers(void) {
    for (int converts = 0; converts < 2; converts++)
        for (shape s = WHOLE; s < SHAPES; s++) {
            job j = number_job(s, converts ? "IEEE_F64BE" : F32, F32);
            /* The pieces are kept for the comparison only: keeping them costs as much as a gather. */
            keep_pieces = 1;
            hold_contest(&(contest){.name = "4KiB", .contenders = 2, .run = run_buffered, .data = &j,
                                    .output = output, .output_bytes = j.selected * j.to_size},
                         (double[2]){0});
            keep_pieces = 0;
            report("4KiB", shape_name[s], converts ? "converted" : "", "one buffer",
                   (contest){.run = run_buffered, .data = &j});
        }
}

int main(int argc, char **argv) {
    if (argc != 4)
        die("usage", "extras LIBHDF5 LIBH5SLAB FILTER");
    filter = argv[3];
    for (int who = RIVAL; who <= OURS; who++) {
        library[who] = load_api(argv[1 + who]);
        make_spaces(who);
    }
    source = allocate(ELEMENTS * WIDEST);
    output = allocate(ELEMENTS * WIDEST);
    background = allocate(ELEMENTS * WIDEST);
    printf("%-44s %-10s %10s %10s %8s\n", "case", "rival", "rival us", "h5slab us", "x rival");
    record_fields();
    short_floats();
    fills_and_walks();
    small_buffers();
    if (!cases)
        die("no case's name holds", filter);
    return 0;
}
