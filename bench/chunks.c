/* Splitting a pair of selections by chunk, against HDF5's own calls. See docs/performance.md. */
#include "harness.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 4096, CHUNK = 256, ACROSS = SIZE / CHUNK, POINTS = 100000, RUNS_A_ROW = 12 };
enum { HDF5, STANDALONE, HOSTED, CONTENDERS };

typedef struct {
    const api *ids; /* the library that owns the spaces and the type */
    hid_t file, memory, type;
    __typeof__(h5slab_split_by_chunk) *split;
    __typeof__(h5slab_chunk_plan) *plan;
    __typeof__(h5slab_plan_runs) *runs;
    __typeof__(H5Dplan_run) *run;
    __typeof__(H5Dplan_close) *close;
} contender;

static contender contenders[CONTENDERS];
/* Each chunk's number of elements or, while `is_check`, a digest of its elements of `array`. */
static uint64_t found[ACROSS][ACROSS];
static int is_check, *array, packed[CHUNK * CHUNK];

static void *find(void *handle, const char *name) {
    void *call = dlsym(handle, name);
    if (!call)
        die("a library lacks a call", name);
    return call;
}

static int64_t must(int64_t result) {
    if (result < 0)
        die("a call failed", "see its error stack");
    return result;
}

static hid_t whole(const api *l) {
    return must(l->H5Screate_simple(2, (hsize_t[]){SIZE, SIZE}, NULL));
}

static hid_t points(const api *l) {
    static hsize_t coordinates[2 * POINTS];
    uint64_t state = 1;
    for (size_t i = 0; i < LENGTH(coordinates); i++)
        coordinates[i] = next_random(&state) % SIZE;
    hid_t space = whole(l);
    must(l->H5Sselect_elements(space, H5S_SELECT_SET, POINTS, coordinates));
    return space;
}

/* Joins halves, because HDF5 takes quadratic time over a long series of ORs. */
static hid_t ragged_rows(const api *l, hsize_t first, hsize_t rows, uint64_t *state) {
    if (rows > 1) {
        hid_t upper = ragged_rows(l, first, rows / 2, state);
        hid_t lower = ragged_rows(l, first + rows / 2, rows - rows / 2, state);
        must(l->H5Smodify_select(upper, H5S_SELECT_OR, lower));
        l->H5Sclose(lower);
        return upper;
    }
    hid_t space = whole(l);
    for (hsize_t run = 0, room = SIZE / RUNS_A_ROW; run < RUNS_A_ROW; run++) {
        hsize_t length = 1 + next_random(state) % 32;
        hsize_t start[] = {first, run * room + next_random(state) % (room - length)};
        must(l->H5Sselect_hyperslab(space, run ? H5S_SELECT_OR : H5S_SELECT_SET, start, NULL,
                                    (hsize_t[]){1, 1}, (hsize_t[]){1, length}));
    }
    return space;
}

static hid_t ragged(const api *l) {
    return ragged_rows(l, 0, SIZE, &(uint64_t){1});
}

static hid_t spaced(const api *l, hsize_t stride) {
    hid_t space = whole(l);
    must(l->H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){100, 100},
                                (hsize_t[]){stride, stride}, (hsize_t[]){1000, 1000}, NULL));
    return space;
}

static hid_t box(const api *l) {
    return spaced(l, 1);
}

static hid_t strided(const api *l) {
    return spaced(l, 2);
}

static void record(const hsize_t *origin, hsize_t count) {
    found[origin[0] / CHUNK][origin[1] / CHUNK] =
        is_check ? digest(packed, count * sizeof *packed) : count;
}

/* Tries the chunks that the bounding box meets, and finds only the memory's part of each. */
static void split_with_hdf5(const contender *c) {
    const api *l = c->ids;
    hsize_t low[2], high[2], at[2];
    hid_t chunk = whole(l);
    must(l->H5Sget_select_bounds(c->file, low, high));
    for (at[0] = low[0] / CHUNK * CHUNK; at[0] <= high[0]; at[0] += CHUNK)
        for (at[1] = low[1] / CHUNK * CHUNK; at[1] <= high[1]; at[1] += CHUNK) {
            hsize_t last[] = {at[0] + CHUNK - 1, at[1] + CHUNK - 1};
            if (!must(l->H5Sselect_intersect_block(c->file, at, last)))
                continue;
            must(l->H5Sselect_hyperslab(chunk, H5S_SELECT_SET, at, NULL, (hsize_t[]){1, 1},
                                        (hsize_t[]){CHUNK, CHUNK}));
            hid_t part = must(l->H5Sselect_project_intersection(c->file, c->memory, chunk));
            if (is_check)
                must(l->H5Dgather(part, array, c->type, sizeof packed, packed, NULL, NULL));
            record(at, (hsize_t)l->H5Sget_select_npoints(part));
            l->H5Sclose(part);
        }
    l->H5Sclose(chunk);
}

static herr_t plan_chunk(const h5slab_chunk_t *chunk, void *data) {
    const contender *c = data;
    int side = is_check ? H5SLAB_SIDE_PACKED : H5SLAB_SIDE_CHUNK;
    hid_t plan = must(c->plan(chunk, H5SLAB_SIDE_MEMORY, c->type, side, c->type, NULL));
    if (is_check)
        must(c->run(plan, array, packed));
    record(chunk->origin, chunk->count);
    return c->close(plan);
}

static void split(void *data, int who) {
    contender *c = (contender *)data + who;
    if (who == HDF5)
        split_with_hdf5(c);
    else
        must(c->split(c->file, c->memory, 2, (hsize_t[]){CHUNK, CHUNK}, plan_chunk, c));
}

static contender enter(const api *ids, void *extensions) {
    contender c = {.ids = ids, .type = predefined(ids, "NATIVE_INT")};
    if (extensions) {
        *(void **)&c.split = find(extensions, "h5slab_split_by_chunk");
        *(void **)&c.plan = find(extensions, "h5slab_chunk_plan");
        *(void **)&c.runs = find(extensions, "h5slab_plan_runs");
        *(void **)&c.run = find(extensions, "H5Dplan_run");
        *(void **)&c.close = find(extensions, "H5Dplan_close");
    }
    return c;
}

static void print_row(const char *name, const double *best) {
    printf("%-16s %10.1f", name, best[HDF5] * 1e6);
    for (int who = STANDALONE; who < CONTENDERS; who++)
        printf(" %10.1f %6.1f", best[who] * 1e6, best[HDF5] / best[who]);
    printf("\n");
    fflush(stdout);
}

static void compare(const char *name, hid_t (*select)(const api *), int is_packed) {
    for (contender *c = contenders; c < contenders + CONTENDERS; c++) {
        c->file = select(c->ids);
        hsize_t elements = (hsize_t)c->ids->H5Sget_select_npoints(c->file);
        c->memory = is_packed ? must(c->ids->H5Screate_simple(1, &elements, NULL)) : select(c->ids);
    }
    contest race = {.name = name, .contenders = CONTENDERS, .run = split, .data = contenders,
                    .output = found, .output_bytes = sizeof found};
    double best[MOST_CONTENDERS];
    is_check = 1;
    hold_contest(&race, best);
    is_check = 0, race.rounds = 9, race.round_seconds = 0.004;
    hold_contest(&race, best);
    print_row(name, best);
    for (contender *c = contenders; c < contenders + CONTENDERS; c++) {
        c->ids->H5Sclose(c->file);
        c->ids->H5Sclose(c->memory);
    }
}

/* A whole dataset, with the runs of each chunk listed on both sides, as for two lists of iovecs. */
enum { BATCH = 128 };
static struct {
    int rank;
    hsize_t dims[3], chunk[3];
} grid;
static uint64_t listed;

static void list_run(hsize_t offset, size_t bytes) { listed += offset * 31 + bytes; }

/* The calls that vol-daos makes, on dataspaces and an iterator that it keeps. */
static void list_with_hdf5(const contender *c) {
    const api *l = c->ids;
    const hsize_t zeros[3] = {0};
    hsize_t at[3] = {0}, offsets[BATCH];
    size_t lengths[BATCH], runs, elements;
    hid_t sides[] = {l->H5Screate_simple(grid.rank, grid.chunk, NULL),
                     l->H5Screate_simple(grid.rank, grid.dims, NULL)};
    hid_t iterator = l->H5Ssel_iter_create(sides[0], sizeof(int), H5S_SEL_ITER_SHARE_WITH_DATASPACE);
    for (int d = 0; d >= 0;) {
        must(l->H5Sextent_equal(sides[1], c->file));
        for (int side = 0; side < 2; side++) {
            must(l->H5Sselect_hyperslab(sides[side], H5S_SELECT_SET, side ? at : zeros, NULL, grid.chunk, NULL));
            must(l->H5Sget_select_npoints(sides[side]));
            must(l->H5Ssel_iter_reset(iterator, sides[side]));
            do {
                must(l->H5Ssel_iter_get_seq_list(iterator, BATCH, SIZE_MAX, &runs, &elements, offsets, lengths));
                for (size_t i = 0; i < runs; i++) list_run(offsets[i], lengths[i]);
            } while (runs == BATCH);
        }
        for (d = grid.rank - 1; d >= 0 && (at[d] += grid.chunk[d]) == grid.dims[d]; d--) at[d] = 0;
    }
    l->H5Ssel_iter_close(iterator), l->H5Sclose(sides[0]), l->H5Sclose(sides[1]);
}

static herr_t list_chunk(const h5slab_chunk_t *chunk, void *data) {
    const contender *c = data;
    for (int side = 0; side < 2; side++) {
        hid_t plan = must(c->plan(chunk, side ? H5SLAB_SIDE_MEMORY : H5SLAB_SIDE_CHUNK, c->type,
                                  H5SLAB_SIDE_PACKED, c->type, NULL));
        h5slab_paired_run_t runs[BATCH];
        for (hsize_t position = 0; position < chunk->count;)
            for (int64_t i = 0, count = must(c->runs(plan, &position, SIZE_MAX, BATCH, runs)); i < count; i++)
                list_run((hsize_t)runs[i].src_offset, runs[i].count * sizeof(int));
        must(c->close(plan));
    }
    return 0;
}

static void list_whole(void *data, int who) {
    contender *c = (contender *)data + who;
    listed = 0;
    if (who == HDF5)
        list_with_hdf5(c);
    else
        must(c->split(c->file, H5S_ALL, grid.rank, grid.chunk, list_chunk, c));
}

static void compare_whole(const char *name, int rank, hsize_t size, hsize_t chunk) {
    grid = (__typeof__(grid)){rank, {size, size, size}, {chunk, chunk, chunk}};
    for (contender *c = contenders; c < contenders + CONTENDERS; c++)
        c->file = must(c->ids->H5Screate_simple(rank, grid.dims, NULL));
    double best[MOST_CONTENDERS];
    hold_contest(&(contest){.name = name, .contenders = CONTENDERS, .run = list_whole,
                            .data = contenders, .output = &listed, .output_bytes = sizeof listed,
                            .rounds = 15, .round_seconds = 0.004}, best);
    print_row(name, best);
    for (contender *c = contenders; c < contenders + CONTENDERS; c++) c->ids->H5Sclose(c->file);
}

/* A union of a few boxes in a cube of 2048, against the whole cube. No plan is made. */
typedef struct {
    const contender *library;
    hid_t spaces[2], memory;
    hsize_t elements;
    size_t heap;
} cubes;

static size_t heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static herr_t count_chunk(const h5slab_chunk_t *chunk, void *data) {
    cubes *job = data;
    int is_sampled = is_check && chunk->origin[0] % 512 + chunk->origin[1] % 512 + chunk->origin[2] % 1024 == 0;
    if (is_sampled && heap_in_use() > job->heap) job->heap = heap_in_use();
    job->elements += chunk->count;
    return 0;
}

static void split_cube(void *data, int who) {
    cubes *job = data;
    const contender *c = job->library;
    job->elements = 0;
    must(c->split(job->spaces[who], job->memory, 3, (hsize_t[]){64, 64, 64}, count_chunk, job));
    if (job->elements != (hsize_t)c->ids->H5Sget_select_npoints(job->spaces[who]))
        die("the chunks do not add up", "cube");
}

/* A cube loses a corner, or else so many boxes at random are added to it or taken from it. */
static void compare_cubes(const char *name, int boxes, hid_t memory) {
    printf("%-16s", name);
    for (int who = STANDALONE; who < CONTENDERS; who++) {
        const api *l = contenders[who].ids;
        cubes job = {.library = contenders + who, .memory = memory};
        uint64_t state = (uint64_t)boxes;
        for (int i = 0; i < 2; i++) job.spaces[i] = must(l->H5Screate_simple(3, (hsize_t[]){2048, 2048, 2048}, NULL));
        for (int box = 0; box < boxes; box++) {
            hsize_t start[3] = {0}, block[3] = {10, 10, 10};
            for (int d = 0; d < 3 && box > 0; d++)
                start[d] = next_random(&state) % 1024, block[d] = 1 + next_random(&state) % 1024;
            must(l->H5Sselect_hyperslab(job.spaces[0], box % 3 == 2 ? H5S_SELECT_OR : H5S_SELECT_NOTB,
                                        start, NULL, (hsize_t[]){1, 1, 1}, block));
        }
        size_t before = job.heap = heap_in_use();
        is_check = 1, split_cube(&job, 0), is_check = 0;
        double best[MOST_CONTENDERS];
        hold_contest(&(contest){.name = name, .contenders = 2, .yardsticks = 1, .run = split_cube,
                                .data = &job, .output = &job.elements, .output_bytes = sizeof job.elements,
                                .rounds = 9, .round_seconds = 0.004}, best);
        printf(" %10.1f %10.1f %6zu", best[0] * 1e6, best[1] * 1e6, (job.heap - before) / KIB);
        l->H5Sclose(job.spaces[0]), l->H5Sclose(job.spaces[1]);
    }
    printf("\n");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        hid_t (*select)(const api *);
        int is_packed; /* or else the memory has a selection like the file's */
    } cases[] = {
        {"points_packed", points, 1},   {"points_alike", points, 0}, {"ragged_packed", ragged, 1},
        {"ragged_alike", ragged, 0},    {"box_packed", box, 1},      {"box_alike", box, 0},
        {"strided_packed", strided, 1}, {"strided_alike", strided, 0},
    };
    if (argc != 5)
        die("usage", "chunks LIBHDF5 LIBH5SLAB LIBH5SLAB_HOSTED FILTER");
    api hdf5 = load_api(argv[1]), standalone = load_api(argv[2]);
    contenders[HDF5] = enter(&hdf5, NULL);
    contenders[STANDALONE] = enter(&standalone, standalone.handle);
    contenders[HOSTED] = enter(&hdf5, load_api(argv[3]).handle);
    array = allocate(sizeof(int[SIZE][SIZE]));
    fill_pattern(array, sizeof(int[SIZE][SIZE]), 1);
    printf("%-16s %10s %10s %6s %10s %6s\n", "microseconds", "HDF5", "standalone", "ratio",
           "hosted", "ratio");
    for (size_t i = 0; i < LENGTH(cases); i++)
        if (strstr(cases[i].name, argv[4]))
            compare(cases[i].name, cases[i].select, cases[i].is_packed);
    static const struct {
        const char *name;
        int rank;
        hsize_t size, chunk;
    } grids[] = {{"whole_1d", 1, 1 << 22, 1024}, {"whole_2d_8", 2, 512, 8},
                 {"whole_2d_64", 2, 4096, 64},   {"whole_3d_16", 3, 256, 16}};
    for (size_t i = 0; i < LENGTH(grids); i++)
        if (strstr(grids[i].name, argv[4]))
            compare_whole(grids[i].name, grids[i].rank, grids[i].size, grids[i].chunk);

    printf("\n%-16s %10s %10s %6s %10s %10s %6s\n", "microseconds", "standalone", "whole cube", "KiB",
           "hosted", "whole cube", "KiB");
    for (int boxes = 1; boxes <= 8; boxes *= 2)
        for (int is_packed = 0; is_packed < 2; is_packed++) {
            char name[32];
            snprintf(name, sizeof name, "cube_%d_%s", boxes, is_packed ? "packed" : "alike");
            if (strstr(name, argv[4])) compare_cubes(name, boxes, is_packed ? H5S_BLOCK : H5S_ALL);
        }
    free(array);
    return 0;
}
