/* h5slab_split_by_chunk, and the plans and dataspaces of its chunks. */
#include <h5slab.h>
#include <stdio.h>
#include <string.h>

#include "fixture.h"

/* A dataset of 5 x 7 in chunks of 2 x 3, so that both edges cut chunks. */
enum { ROWS = 5, COLUMNS = 7, HEIGHT = 2, WIDTH = 3, DOWN = 3, ACROSS = 3 };
#define CHUNK DIMS(HEIGHT, WIDTH)

static short store[DOWN][ACROSS][HEIGHT][WIDTH];

typedef struct {
    int calls, stopping_call;
    herr_t stop_with;
    int origins[2 * DOWN * ACROSS], counts[DOWN * ACROSS], whole[DOWN * ACROSS];
} seen_t;

static herr_t note(const h5slab_chunk_t *chunk, void *data) {
    seen_t *seen = data;
    seen->origins[2 * seen->calls] = (int)chunk->origin[0];
    seen->origins[2 * seen->calls + 1] = (int)chunk->origin[1];
    seen->counts[seen->calls] = (int)chunk->count;
    seen->whole[seen->calls] = chunk->is_whole;
    return ++seen->calls == seen->stopping_call ? seen->stop_with : 0;
}

static seen_t chunks_of(hid_t file_space, hid_t mem_space) {
    seen_t seen = {0};
    CHECK_EQ(h5slab_split_by_chunk(file_space, mem_space, 2, CHUNK, note, &seen), 0);
    return seen;
}

static hid_t side_plan(const h5slab_chunk_t *chunk, int src_side, int dst_side) {
    hid_t src_type = src_side == H5SLAB_SIDE_MEMORY ? H5T_NATIVE_INT : H5T_NATIVE_SHORT;
    hid_t dst_type = dst_side == H5SLAB_SIDE_MEMORY ? H5T_NATIVE_INT : H5T_NATIVE_SHORT;
    return CHECK_OK(h5slab_chunk_plan(chunk, src_side, src_type, dst_side, dst_type, NULL));
}

/* Writes `source` or reads into `destination`, through a buffer of two elements. */
static herr_t move_in_pieces(const h5slab_chunk_t *chunk, void *is_write) {
    short wire[2];
    void *stored = store[chunk->origin[0] / HEIGHT][chunk->origin[1] / WIDTH];
    int writes = *(int *)is_write;
    hid_t pack =
        side_plan(chunk, writes ? H5SLAB_SIDE_MEMORY : H5SLAB_SIDE_CHUNK, H5SLAB_SIDE_PACKED);
    hid_t unpack =
        side_plan(chunk, H5SLAB_SIDE_PACKED, writes ? H5SLAB_SIDE_CHUNK : H5SLAB_SIDE_MEMORY);
    hsize_t sent = 0, received = 0;
    while (CHECK_OK(H5Dplan_next(pack, writes ? source : stored, wire, &sent, sizeof wire)) > 0)
        CHECK_OK(H5Dplan_next(unpack, wire, writes ? stored : destination, &received, sizeof wire));
    CHECK_EQ(received, chunk->count);
    CHECK_OK(H5Dplan_close(pack));
    return H5Dplan_close(unpack);
}

/* The dataspace of each side selects what its plan moves. */
static herr_t compare_spaces(const h5slab_chunk_t *chunk, void *unused) {
    (void)unused;
    hid_t packed = CHECK_OK(h5slab_chunk_space(chunk, H5SLAB_SIDE_PACKED));
    for (int is_memory = 0; is_memory < 2; is_memory++) {
        int side = is_memory ? H5SLAB_SIDE_MEMORY : H5SLAB_SIDE_CHUNK, by_plan[CELLS], by_space[CELLS];
        hid_t part = CHECK_OK(h5slab_chunk_space(chunk, side)), type = H5T_NATIVE_INT;
        hid_t plan = CHECK_OK(h5slab_chunk_plan(chunk, side, type, H5SLAB_SIDE_PACKED, type, NULL));
        unsigned char bytes[1024];
        size_t size = sizeof bytes;
        CHECK(H5Sencode2(part, bytes, &size, H5P_DEFAULT) >= 0 && size <= sizeof bytes);
        hid_t decoded = CHECK_OK(H5Sdecode(bytes));
        CHECK_OK(H5Dplan_run(plan, source, by_plan));
        CHECK_OK(H5Dtransfer(decoded, source, type, packed, by_space));
        CHECK(memcmp(by_plan, by_space, chunk->count * sizeof *by_plan) == 0);
        CHECK(is_memory || H5Sget_simple_extent_npoints(decoded) == HEIGHT * WIDTH);
        CHECK(H5Sclose(part) >= 0 && H5Sclose(decoded) >= 0 && H5Dplan_close(plan) >= 0);
    }
    return H5Sclose(packed);
}

/* A write and a read must do what H5Dtransfer does with an array that has no chunks. */
static void check_round_trip(hid_t file_space, hid_t mem_space) {
    int flat[ROWS][COLUMNS] = {{0}}, expected[CELLS], writes = 1, reads = 0;
    reset_arrays();
    memset(store, 0, sizeof store);
    memcpy(expected, destination, sizeof expected);
    CHECK_OK(H5Dtransfer(mem_space, source, H5T_NATIVE_INT, file_space, flat));
    CHECK_OK(H5Dtransfer(file_space, flat, H5T_NATIVE_INT, mem_space, expected));

    CHECK_OK(h5slab_split_by_chunk(file_space, mem_space, 2, CHUNK, move_in_pieces, &writes));
    for (int y = 0; y < DOWN * HEIGHT; y++)
        for (int x = 0; x < ACROSS * WIDTH; x++)
            CHECK_EQ(store[y / HEIGHT][x / WIDTH][y % HEIGHT][x % WIDTH],
                     y < ROWS && x < COLUMNS ? flat[y][x] : 0);
    CHECK_OK(h5slab_split_by_chunk(file_space, mem_space, 2, CHUNK, move_in_pieces, &reads));
    CHECK(memcmp(destination, expected, sizeof expected) == 0);
    CHECK_OK(h5slab_split_by_chunk(file_space, mem_space, 2, CHUNK, compare_spaces, NULL));
}

static void every_kind_pairs_with_every_kind(void) {
    hid_t ragged = with_slab(SPACE(ROWS, COLUMNS), DIMS(1, 2), NULL, DIMS(1, 4));
    CHECK_OK(H5Sselect_hyperslab(ragged, H5S_SELECT_OR, DIMS(4, 5), NULL, DIMS(1, 2), NULL));
    hid_t box = with_slab(SPACE(ROWS, COLUMNS), DIMS(0, 0), NULL, DIMS(2, 3));
    hid_t files[] = {
        with_slab(SPACE(ROWS, COLUMNS), DIMS(1, 1), DIMS(1, 2), DIMS(2, 3)),
        with_offset(box, (const hssize_t[]){3, 4}),
        ragged,
        with_points(SPACE(ROWS, COLUMNS), 6, DIMS(4, 6, 0, 1, 3, 3, 0, 0, 4, 6, 0, 1)),
    };
    hid_t memories[] = {
        H5S_ALL,
        H5S_BLOCK,
        strided(5, 3, 6),
        with_slab(SPACE(8, 8), DIMS(1, 1), NULL, DIMS(3, 2)),
        with_points(SPACE(CELLS), 6, DIMS(9, 3, 60, 4, 5, 1)),
        ragged,
    };
    for (size_t file = 0; file < LENGTH(files); file++)
        for (size_t memory = 0; memory < LENGTH(memories); memory++) {
            describe_case("file %zu, memory %zu", file, memory);
            check_round_trip(files[file], memories[memory]);
        }
    check_round_trip(H5S_ALL, ragged);
    check_round_trip(SPACE(ROWS, COLUMNS), H5S_BLOCK);
    check_round_trip(SPACE(ROWS, COLUMNS), with_slab(SPACE(8, 8), DIMS(2, 1), NULL, DIMS(ROWS, COLUMNS)));
}

static void chunks_come_in_order_and_edges_can_be_whole(void) {
    seen_t seen = chunks_of(with_slab(SPACE(ROWS, COLUMNS), DIMS(1, 3), NULL, DIMS(4, 4)), H5S_ALL);
    CHECK_EQ(seen.calls, 6);
    CHECK_ARRAY(int, seen.origins, 0, 3, 0, 6, 2, 3, 2, 6, 4, 3, 4, 6);
    CHECK_ARRAY(int, seen.counts, 3, 1, 6, 2, 3, 1);
    CHECK_ARRAY(int, seen.whole, 0, 0, 1, 1, 1, 1);
    CHECK_EQ(chunks_of(with_none(SPACE(ROWS, COLUMNS)), H5S_BLOCK).calls, 0);
}

static void repeated_points_do_not_make_a_chunk_whole(void) {
    hid_t points = with_points(SPACE(ROWS, COLUMNS), 5, DIMS(3, 6, 0, 6, 2, 6, 0, 6, 3, 6));
    seen_t seen = chunks_of(points, H5S_BLOCK);
    CHECK_ARRAY(int, seen.counts, 2, 3, 0);
    CHECK_ARRAY(int, seen.whole, 0, 1);
}

static herr_t keep_plan(const h5slab_chunk_t *chunk, void *plan) {
    *(hid_t *)plan = side_plan(chunk, H5SLAB_SIDE_CHUNK, H5SLAB_SIDE_MEMORY);
    return 0;
}

static void a_plan_outlives_the_split_of_a_vast_extent(void) {
    const hsize_t size = (hsize_t)1 << 41;
    hid_t plan = H5I_INVALID_HID, file = with_points(SPACE(size), 2, DIMS(size - 1, size - 2));
    CHECK_OK(h5slab_split_by_chunk(file, strided(1, 2, 2), 1, DIMS(2), keep_plan, &plan));
    CHECK_OK(H5Dplan_run(plan, (const short[]){7, 8}, destination));
    CHECK_ARRAY(int, destination, UNSET, 8, UNSET, 7, UNSET);
    CHECK_OK(H5Dplan_close(plan));
}

static herr_t keep_space(const h5slab_chunk_t *chunk, void *space) {
    *(hid_t *)space = owned(CHECK_OK(h5slab_chunk_space(chunk, H5SLAB_SIDE_CHUNK)));
    return chunk->origin[0] > 0 && chunk->origin[1] > 0;
}

static void a_regular_part_stays_regular(void) {
    const hsize_t size = 1 << 20;
    hsize_t start[2], stride[2], count[2], block[2];
    hid_t file = SPACE(4 * size, 4 * size), part = H5I_INVALID_HID;
    CHECK_OK(H5Sselect_hyperslab(file, H5S_SELECT_SET, DIMS(1, 2), DIMS(3, 8), DIMS(size, size / 2), DIMS(1, 5)));
    CHECK_EQ(h5slab_split_by_chunk(file, H5S_BLOCK, 2, DIMS(size, size), keep_space, &part), 1);
    CHECK_OK(H5Sget_regular_hyperslab(part, start, stride, count, block));
    CHECK_ARRAY(hsize_t, start, 0, 2);
    CHECK_ARRAY(hsize_t, stride, 3, 8);
    CHECK_ARRAY(hsize_t, count, size / 3 + 1, size / 8);
    CHECK_ARRAY(hsize_t, block, 1, 5);
}

/* Full chunks share a plan, so each way to use one must find the chunk's own place. */
static herr_t use_in_every_way(const h5slab_chunk_t *chunk, void *unused) {
    const int first = (int)(chunk->origin[0] * 9 + chunk->origin[1]), at = first + 1;
    const hid_t type = H5T_NATIVE_INT, wide = chunk->origin[0] == HEIGHT ? H5T_NATIVE_LLONG : type;
    const h5slab_memory_t spaced = {(hssize_t[]){18 * sizeof(int), 2 * sizeof(int)}, NULL, 0, 0};
    int packed[2 * HEIGHT * WIDTH], twice[2 * CELLS];
    char text[1024], words[64];
    h5slab_paired_run_t runs[HEIGHT];
    (void)unused;
    hid_t other = CHECK_OK(h5slab_chunk_plan(chunk, H5SLAB_SIDE_MEMORY, type, H5SLAB_SIDE_PACKED, wide, NULL));
    CHECK_OK(H5Dplan_run(other, source, packed));
    CHECK_OK(H5Tconvert(wide, type, HEIGHT * WIDTH, packed, NULL, H5P_DEFAULT));
    CHECK_ARRAY(int, packed, first, at, at + 1, first + 9);

    hid_t plan = CHECK_OK(h5slab_chunk_plan(chunk, H5SLAB_SIDE_CHUNK, type, H5SLAB_SIDE_MEMORY, type, NULL));
    CHECK_OK(h5slab_request_wait(h5slab_plan_start(plan, packed, destination)));
    CHECK_EQ(h5slab_plan_runs(plan, &(hsize_t){0}, SIZE_MAX, HEIGHT, runs), HEIGHT);
    CHECK(runs[1].src_offset == WIDTH * sizeof(int) && runs[1].dst_offset == (first + 9) * (int)sizeof(int));
    CHECK_FAILS(H5Dplan_run(plan, packed, NULL), "dst_buf", "null");
    CHECK_OK(h5slab_plan_describe(plan, text, sizeof text));
    sprintf(words, "from element %d of an array of [6, 9]", first);
    CHECK(strstr(text, words));
    hid_t placed = CHECK_OK(h5slab_plan_place(plan, NULL, &spaced));
    CHECK_OK(H5Dplan_run(placed, packed, twice));
    CHECK_EQ(twice[2 * at], at);
    return H5Dplan_close(other) | H5Dplan_close(plan) | H5Dplan_close(placed);
}

static void full_chunks_each_have_their_place(void) {
    CHECK_OK(h5slab_split_by_chunk(SPACE(6, 9), H5S_ALL, 2, CHUNK, use_in_every_way, NULL));
    CHECK(memcmp(destination, source, sizeof(int[6][9])) == 0 && cells_changed() == 6 * 9);
}

static void a_scalar_is_one_chunk(void) {
    hid_t plan = H5I_INVALID_HID, scalar = owned(H5Screate(H5S_SCALAR));
    CHECK_OK(h5slab_split_by_chunk(scalar, H5S_ALL, 0, NULL, keep_plan, &plan));
    CHECK_OK(H5Dplan_run(plan, (const short[]){7}, destination));
    CHECK_ARRAY(int, destination, 7, UNSET);
    CHECK_OK(H5Dplan_close(plan));
}

static void the_callback_can_stop_or_fail(void) {
    hid_t file = SPACE(ROWS, COLUMNS);
    seen_t stops = {.stopping_call = 2, .stop_with = 5};
    seen_t fails = {.stopping_call = 3, .stop_with = -4};
    CHECK_EQ(h5slab_split_by_chunk(file, H5S_ALL, 2, CHUNK, note, &stops), 5);
    CHECK_EQ(stops.calls, 2);
    CHECK_FAILS(h5slab_split_by_chunk(file, H5S_ALL, 2, CHUNK, note, &fails), "callback", "-4");
    CHECK_EQ(fails.calls, 3);
}

static herr_t ask_for_bad_plans(const h5slab_chunk_t *chunk, void *type) {
    hid_t t = *(hid_t *)type;
    CHECK_FAILS(h5slab_chunk_plan(chunk, 0, t, H5SLAB_SIDE_CHUNK, t, NULL), "src_side", "0");
    CHECK_FAILS(h5slab_chunk_plan(chunk, H5SLAB_SIDE_PACKED, t, H5SLAB_SIDE_PACKED, t, NULL),
                "both");
    CHECK_FAILS(h5slab_chunk_plan(NULL, H5SLAB_SIDE_CHUNK, t, H5SLAB_SIDE_PACKED, t, NULL), "null");
    CHECK_FAILS(h5slab_chunk_space(chunk, 0), "side", "0");
    CHECK_FAILS(h5slab_chunk_space(NULL, H5SLAB_SIDE_CHUNK), "null");
    return 1;
}

static void bad_arguments_are_refused_before_any_chunk(void) {
    hid_t file = SPACE(ROWS, COLUMNS), type = H5T_NATIVE_INT;
    seen_t seen = {0};
    CHECK_FAILS(h5slab_split_by_chunk(file, H5S_ALL, 1, CHUNK, note, &seen), "rank 1", "rank 2");
    CHECK_FAILS(h5slab_split_by_chunk(file, H5S_ALL, -1, CHUNK, note, &seen), "rank", "-1");
    CHECK_FAILS(h5slab_split_by_chunk(file, H5S_ALL, 2, DIMS(2, 0), note, &seen), "dimension 1");
    CHECK_FAILS(h5slab_split_by_chunk(file, H5S_ALL, 2, NULL, note, &seen), "chunk_dims");
    CHECK_FAILS(h5slab_split_by_chunk(file, H5S_ALL, 2, CHUNK, NULL, &seen), "null");
    CHECK_FAILS(h5slab_split_by_chunk(file, SPACE(3), 2, CHUNK, note, &seen), "35", "3");
    CHECK_FAILS(h5slab_split_by_chunk(file, type, 2, CHUNK, note, &seen), "mem_space");
    CHECK_FAILS(h5slab_split_by_chunk(H5S_ALL, H5S_ALL, 2, CHUNK, note, &seen), "file_space");
    CHECK_EQ(seen.calls, 0);
    CHECK_EQ(h5slab_split_by_chunk(file, H5S_ALL, 2, CHUNK, ask_for_bad_plans, &type), 1);
}

int main(void) {
    RUN(every_kind_pairs_with_every_kind);
    RUN(chunks_come_in_order_and_edges_can_be_whole);
    RUN(repeated_points_do_not_make_a_chunk_whole);
    RUN(a_plan_outlives_the_split_of_a_vast_extent);
    RUN(a_regular_part_stays_regular);
    RUN(full_chunks_each_have_their_place);
    RUN(a_scalar_is_one_chunk);
    RUN(the_callback_can_stop_or_fail);
    RUN(bad_arguments_are_refused_before_any_chunk);
    return finish();
}
