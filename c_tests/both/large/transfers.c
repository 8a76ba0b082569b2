/* Calls that really move more than 2^32 elements, or reach past 2^32 of them. */
#include "mappings.h"

#include "tuning.h"

/* MANY elements; or ROWS rows of PITCH, of which the first WIDTH each are more than MANY. */
#define MANY (TWO_TO(32) + 1001)
enum { WIDTH = 1000, PITCH = 1024, ROWS = 4294970 };
#define IN_ROWS ((hsize_t)ROWS * WIDTH)
#define ROWS_SIZE ((hsize_t)ROWS * PITCH)
#define BYTE H5T_NATIVE_UCHAR

static hid_t rows(void) { return with_slab(SPACE(ROWS, PITCH), DIMS(0, 0), NULL, DIMS(ROWS, WIDTH)); }

/* Where the k-th element of `rows` lies, and which lies at an offset. */
static hsize_t offset_of(hsize_t k) { return k / WIDTH * PITCH + k % WIDTH; }
static hsize_t index_at(hsize_t at) { return at / PITCH * WIDTH + at % PITCH; }

static int saturated(int value) { return value < 127 ? value : 127; }

static void one_run_is_copied(void) {
    CHECK_OK(H5Dtransfer(H5S_BLOCK, pattern, BYTE, SPACE(MANY), canvas));
    CHECK_CANVAS(MANY, pattern_at(at));
}

static void one_run_is_widened(void) {
    CHECK_OK(H5Dtransfer_convert(SPACE(MANY), pattern, BYTE, H5S_BLOCK, canvas, H5T_STD_U16BE, H5P_DEFAULT));
    CHECK_CANVAS(2 * MANY, at % 2 ? pattern_at(at / 2) : 0);
}

static void single_elements_are_spread(void) {
    hid_t even = with_slab(SPACE(2 * MANY), DIMS(0), DIMS(2), DIMS(MANY));
    CHECK_OK(H5Dtransfer(H5S_BLOCK, pattern, BYTE, even, canvas));
    CHECK_CANVAS(2 * MANY, at % 2 ? UNTOUCHED : pattern_at(at / 2));
}

static void rows_are_converted_into_other_rows_by_threads(void) {
    enum { SHORT_ROW = 625, SHORT_PITCH = 700 };
    hsize_t count = IN_ROWS / SHORT_ROW;
    hid_t shorter = with_slab(SPACE(count, SHORT_PITCH), DIMS(0, 0), NULL, DIMS(count, SHORT_ROW));
    set_control("threads", 3);
    hid_t plan = CHECK_OK(H5Dplan_create(rows(), BYTE, shorter, H5T_NATIVE_SCHAR, H5P_DEFAULT));
    CHECK_OK(h5slab_request_wait(h5slab_plan_start(plan, pattern, canvas)));
    CHECK_CANVAS(count * SHORT_PITCH,
                 at % SHORT_PITCH < SHORT_ROW
                     ? saturated(pattern_at(offset_of(at / SHORT_PITCH * SHORT_ROW + at % SHORT_PITCH)))
                     : UNTOUCHED);
    CHECK_OK(H5Dplan_close(plan));
    set_control("threads", 1);
}

static herr_t check_piece(const void *piece, size_t bytes, void *data) {
    hsize_t *done = data;
    const unsigned char *got = piece;
    int is_right = got[0] == pattern_at(offset_of(*done)) &&
                   got[bytes - 1] == pattern_at(offset_of(*done + bytes - 1));
    *done += bytes;
    return is_right ? 0 : -1;
}

static void rows_are_gathered(void) {
    static unsigned char piece[100003];
    hsize_t done = 0;
    CHECK_OK(h5slab_gather(rows(), pattern, BYTE, BYTE, sizeof piece, piece, check_piece, &done, NULL));
    CHECK_EQ(done, IN_ROWS);
    CHECK_OK(h5slab_gather(rows(), pattern, BYTE, BYTE, IN_ROWS, canvas, NULL, NULL, NULL));
    CHECK_CANVAS(IN_ROWS, pattern_at(offset_of(at)));
}

static void rows_are_scattered(void) {
    feeder_t feeder = {.next = pattern, .sizes = {MANY, IN_ROWS - MANY}};
    CHECK_OK(h5slab_scatter(feed, &feeder, BYTE, BYTE, rows(), canvas, NULL));
    CHECK_CANVAS(ROWS_SIZE, at % PITCH < WIDTH ? pattern_at(index_at(at)) : UNTOUCHED);
}

static void plans_keep_their_position(void) {
    hid_t plan = CHECK_OK(H5Dplan_create(H5S_BLOCK, BYTE, rows(), BYTE, H5P_DEFAULT));
    hsize_t position = 0;
    CHECK_EQ(H5Dplan_next(plan, pattern, canvas, &position, MANY), MANY);
    CHECK_EQ(position, MANY);
    CHECK_CANVAS(ROWS_SIZE, at % PITCH < WIDTH ? pattern_at(index_at(at)) : UNTOUCHED);

    h5slab_paired_run_t run;
    CHECK_EQ(h5slab_plan_runs(plan, &position, SIZE_MAX, 1, &run), 1);
    CHECK(run.src_offset == (hssize_t)MANY && run.dst_offset == (hssize_t)offset_of(MANY));
    CHECK(run.count == WIDTH - MANY % WIDTH && position == MANY + run.count);
    CHECK_OK(H5Dplan_close(plan));

    plan = CHECK_OK(H5Dplan_create(rows(), BYTE, H5S_BLOCK, BYTE, H5P_DEFAULT));
    hsize_t start = position = TWO_TO(32) - 5;
    CHECK_EQ(H5Dplan_next(plan, pattern, canvas, &position, SIZE_MAX), IN_ROWS - start);
    CHECK_CANVAS(IN_ROWS - start, pattern_at(offset_of(start + at)));
    CHECK_OK(H5Dplan_close(plan));
}

static void sums_are_accumulated(void) {
    h5slab_plan_options_t options = {.size = sizeof options, .op = H5SLAB_OP_SUM};
    CHECK_OK(h5slab_transfer(H5S_BLOCK, pattern, BYTE, SPACE(MANY), canvas, BYTE, &options));
    CHECK_CANVAS(MANY, UNTOUCHED + pattern_at(at));
}

static void reductions_see_every_element(void) {
    uint64_t expected = 0, sum = 0;
    for (hsize_t at = 0; at < PERIOD; at++) expected += pattern_at(at) * (MANY / PERIOD + (at < MANY % PERIOD));
    CHECK_OK(h5slab_reduce(SPACE(MANY), pattern, BYTE, &sum, H5T_NATIVE_UINT64, H5SLAB_OP_SUM, NULL));
    CHECK_EQ(sum, expected);
}

static void locations_have_64_bits(void) {
    struct pair {
        unsigned char value;
        int64_t location;
    } found = {0};
    hid_t pair = H5Tcreate(H5T_COMPOUND, sizeof found);
    CHECK_OK(H5Tinsert(pair, "value", 0, BYTE));
    CHECK_OK(H5Tinsert(pair, "location", offsetof(struct pair, location), H5T_NATIVE_INT64));
    memset(canvas + WINDOW, 0, PERIOD);
    canvas[TWO_TO(32) + 7] = 255;
    CHECK_OK(h5slab_reduce(SPACE(MANY), canvas, BYTE, &found, pair, H5SLAB_OP_MAXLOC, NULL));
    CHECK_EQ(found.value, 255);
    CHECK_EQ(found.location, TWO_TO(32) + 7);
    CHECK_OK(H5Tclose(pair));
    wipe_canvas();
}

static void strides_run_backwards_and_far(void) {
    h5slab_plan_options_t options = {.size = sizeof options, .src.strides = (hssize_t[]){-1}};
    CHECK_OK(h5slab_transfer(SPACE(MANY), pattern + MANY - 1, BYTE, H5S_BLOCK, canvas, BYTE, &options));
    CHECK_CANVAS(MANY, pattern_at(MANY - 1 - at));

    options.src.strides = (hssize_t[]){-(hssize_t)TWO_TO(31), 1};
    options.dst.strides = (hssize_t[]){(hssize_t)TWO_TO(32), 1};
    CHECK_OK(h5slab_transfer(SPACE(3, 9), pattern + TWO_TO(32), BYTE, SPACE(3, 9), canvas, BYTE, &options));
    CHECK_CANVAS(canvas_size, at % TWO_TO(32) < 9
                                  ? pattern_at(TWO_TO(32) - (at >> 32) * TWO_TO(31) + at % TWO_TO(32))
                                  : UNTOUCHED);
}

/* Tables hold 32-bit offsets while those suffice, so the last element is on either side of that. */
static void tables_reach_far(void) {
    for (hsize_t last = TWO_TO(32) - 3; last <= TWO_TO(32) + 3; last++) {
        describe_case("up to %llu", (unsigned long long)last);
        const hsize_t places[] = {0, 5, 6, 20, TWO_TO(31) - 1, TWO_TO(31), TWO_TO(31) + 9, last - 7, last - 1, last};
        hid_t ragged = with_none(SPACE(MANY)), points = with_points(SPACE(MANY), LENGTH(places), places);
        for (size_t i = 0; i < LENGTH(places); i++)
            CHECK_OK(H5Sselect_hyperslab(ragged, H5S_SELECT_OR, &places[i], NULL, DIMS(1), NULL));
        for (int to_points = 0; to_points < 2; to_points++) {
            CHECK_OK(H5Dtransfer(to_points ? ragged : points, pattern, BYTE, to_points ? points : ragged, canvas));
            for (size_t i = 0; i < LENGTH(places); i++) canvas[places[i]] ^= pattern_at(places[i]) ^ UNTOUCHED;
            CHECK_CANVAS(canvas_size, UNTOUCHED);
        }
        close_owned_spaces();
    }
}

static herr_t note_run(hsize_t *coordinates, hsize_t length, void *data) {
    hsize_t **next = data;
    *(*next)++ = coordinates[0], *(*next)++ = length;
    return 0;
}

static void ragged_runs_are_long(void) {
    hid_t space = with_slab(SPACE(MANY + 90), DIMS(1), NULL, DIMS(3));
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(10), NULL, DIMS(MANY), NULL));
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(MANY + 50), NULL, DIMS(7), NULL));
    hsize_t seen[CELLS], *next = seen;
    CHECK_OK(H5Sselect_iterate(space, note_run, &next));
    CHECK_EQ(next - seen, 6);
    CHECK_ARRAY(hsize_t, seen, 1, 3, 10, MANY, MANY + 50, 7);
    CHECK_OK(H5Dtransfer(space, pattern, BYTE, H5S_BLOCK, canvas));
    CHECK_CANVAS(MANY + 10, pattern_at(at + (at < 3 ? 1 : at < MANY + 3 ? 7 : 47)));
}

static herr_t read_chunk(const h5slab_chunk_t *chunk, void *data) {
    *(hsize_t *)data += chunk->count;
    hid_t plan = CHECK_OK(h5slab_chunk_plan(chunk, H5SLAB_SIDE_CHUNK, BYTE, H5SLAB_SIDE_MEMORY, BYTE, NULL));
    CHECK_OK(H5Dplan_run(plan, pattern + chunk->origin[0] * PITCH, canvas));
    return H5Dplan_close(plan);
}

static void chunks_are_large(void) {
    hsize_t count = 0;
    CHECK_OK(h5slab_split_by_chunk(rows(), H5S_BLOCK, 2, DIMS(ROWS - 1, PITCH), read_chunk, &count));
    CHECK_EQ(count, IN_ROWS);
    CHECK_CANVAS(IN_ROWS, pattern_at(offset_of(at)));
}

static void one_element_is_large(void) {
    hid_t from = H5Tarray_create2(BYTE, 1, DIMS(MANY)), to = H5Tarray_create2(H5T_STD_U16BE, 1, DIMS(MANY));
    CHECK_OK(H5Dtransfer(SPACE(1), pattern, from, H5S_ALL, canvas));
    CHECK_CANVAS(MANY, pattern_at(at));
#ifdef TEST_HOSTED
    /* The host would convert this type, in a buffer of a whole element. */
    CHECK_FAILS(h5slab_basic_count(SPACE(1), from, NULL, NULL), "encod");
#else
    CHECK_OK(H5Dtransfer_convert(SPACE(1), pattern, from, H5S_ALL, canvas, to, H5P_DEFAULT));
    CHECK_CANVAS(2 * MANY, at % 2 ? pattern_at(at / 2) : 0);
#endif
    CHECK_OK(H5Tclose(from));
    CHECK_OK(H5Tclose(to));
}

/* With the hosted library, these calls are HDF5's. */
#ifndef TEST_HOSTED
static void hdf5_gathers_and_scatters(void) {
    feeder_t feeder = {.next = pattern, .sizes = {IN_ROWS}};
    CHECK_OK(H5Dgather(rows(), pattern, BYTE, IN_ROWS, canvas, NULL, NULL));
    CHECK_CANVAS(IN_ROWS, pattern_at(offset_of(at)));
    CHECK_OK(H5Dscatter(feed, &feeder, BYTE, rows(), canvas));
    CHECK_CANVAS(ROWS_SIZE, at % PITCH < WIDTH ? pattern_at(index_at(at)) : UNTOUCHED);
}

static void selections_are_filled(void) {
    CHECK_OK(H5Dfill(&(int){7}, H5T_NATIVE_INT, canvas, BYTE, rows()));
    CHECK_CANVAS(ROWS_SIZE, at % PITCH < WIDTH ? 7 : UNTOUCHED);
    CHECK_OK(H5Dfill(&(int){0x102}, H5T_NATIVE_INT, canvas, H5T_STD_U16BE, SPACE(MANY)));
    CHECK_CANVAS(2 * MANY, 1 + at % 2);
}

static void buffers_are_converted_in_place(void) {
    EACH_WINDOW(first, end)
        for (hsize_t at = first; at < end && at < MANY; at++) canvas[at] = pattern_at(at);
    CHECK_OK(H5Tconvert(BYTE, H5T_STD_U16BE, MANY, canvas, NULL, H5P_DEFAULT));
    /* The elements that end near an odd multiple of 2^31 came from bytes that are not kept. */
    CHECK_CANVAS(2 * MANY, at % 2 == 0 ? 0 : (at + WINDOW) >> 31 & 1 ? canvas[at] : pattern_at(at / 2));
}

static herr_t mark(void *element, hid_t type, unsigned rank, const hsize_t *point, void *data) {
    (void)type, (void)rank, (void)data;
    *(unsigned char *)element = pattern_at(point[0]);
    return 0;
}

static void elements_are_visited_far_apart(void) {
    hid_t space = with_slab(SPACE(canvas_size), DIMS(3), DIMS(TWO_TO(31)), DIMS(5));
    CHECK_OK(H5Diterate(canvas, BYTE, space, mark, NULL));
    CHECK_CANVAS(canvas_size, at % TWO_TO(31) == 3 ? pattern_at(at) : UNTOUCHED);
}
#endif

int main(void) {
    map_pattern(ROWS_SIZE);
    map_canvas(TWO_TO(33));
    RUN(one_run_is_copied);
    RUN(one_run_is_widened);
    RUN(single_elements_are_spread);
    RUN(rows_are_converted_into_other_rows_by_threads);
    RUN(rows_are_gathered);
    RUN(rows_are_scattered);
    RUN(plans_keep_their_position);
    RUN(sums_are_accumulated);
    RUN(reductions_see_every_element);
    RUN(locations_have_64_bits);
    RUN(strides_run_backwards_and_far);
    RUN(tables_reach_far);
    RUN(ragged_runs_are_long);
    RUN(chunks_are_large);
    RUN(one_element_is_large);
#ifndef TEST_HOSTED
    RUN(hdf5_gathers_and_scatters);
    RUN(selections_are_filled);
    RUN(buffers_are_converted_in_place);
    RUN(elements_are_visited_far_apart);
#endif
    return finish();
}
