/* H5Sselect_iterate. */
#include <h5slab.h>

#include "fixture.h"

/* Each run is kept as its coordinates, then its length. */
typedef struct {
    int rank, last_call;
    herr_t last_answer;
    int calls;
    hsize_t numbers[CELLS];
} runs_t;

static herr_t keep_run(hsize_t *coordinates, hsize_t length, void *op_data) {
    runs_t *runs = op_data;
    int at = runs->calls++ * (runs->rank + 1);
    if (at + runs->rank >= CELLS) return -1;
    for (int d = 0; d < runs->rank; d++) {
        runs->numbers[at + d] = coordinates[d];
        coordinates[d] = 999; /* They are not const, so the walk must not rely on them. */
    }
    runs->numbers[at + runs->rank] = length;
    return runs->calls == runs->last_call ? runs->last_answer : 0;
}

#define CHECK_RUNS(space, ...)                                            \
    do {                                                                  \
        hid_t walked = space;                                             \
        runs_t runs = {.rank = H5Sget_simple_extent_ndims(walked)};       \
        CHECK_EQ(H5Sselect_iterate(walked, keep_run, &runs), 0);          \
        CHECK_EQ(runs.calls * (runs.rank + 1), LENGTH(DIMS(__VA_ARGS__))); \
        CHECK_ARRAY(hsize_t, runs.numbers, __VA_ARGS__);                  \
    } while (0)

static void a_block_has_a_run_in_each_row(void) {
    CHECK_RUNS(with_slab(SPACE(8, 8), DIMS(2, 3), NULL, DIMS(2, 4)), 2, 3, 4, /**/ 3, 3, 4);
}

static void runs_cross_rows(void) {
    CHECK_RUNS(SPACE(3, 4, 5), 0, 0, 0, 60);
    CHECK_RUNS(with_slab(SPACE(3, 4, 5), DIMS(0, 1, 0), DIMS(2, 1, 1), DIMS(2, 2, 5)),
               0, 1, 0, 10, /**/ 2, 1, 0, 10);
    /* The first and last columns: the end of one row touches the start of the next. */
    CHECK_RUNS(with_slab(SPACE(3, 8), DIMS(0, 0), DIMS(1, 7), DIMS(3, 2)),
               0, 0, 1, /**/ 0, 7, 2, /**/ 1, 7, 2, /**/ 2, 7, 1);

    hid_t ragged = with_slab(SPACE(8, 8), DIMS(2, 0), NULL, DIMS(1, 3));
    CHECK_OK(H5Sselect_hyperslab(ragged, H5S_SELECT_OR, DIMS(1, 6), NULL, DIMS(1, 2), NULL));
    CHECK_RUNS(ragged, 1, 6, 5);
}

static void points_keep_their_order_and_join_only_forwards(void) {
    CHECK_RUNS(with_points(SPACE(8, 8), 6, DIMS(4, 7, 5, 0, 5, 1, 1, 1, 1, 0, 1, 0)),
               4, 7, 3, /**/ 1, 1, 1, /**/ 1, 0, 1, /**/ 1, 0, 1);
}

typedef struct {
    int rank;
    const hsize_t *shape;
    hid_t iterator;
    hsize_t end, elements;
} follower_t;

/* Fails unless the run holds the iterator's next elements, and does not touch the run before. */
static herr_t follow_iterator(hsize_t *coordinates, hsize_t length, void *op_data) {
    follower_t *f = op_data;
    hsize_t offset = 0;
    for (int d = 0; d < f->rank; d++) {
        if (coordinates[d] >= f->shape[d]) return -1;
        offset = offset * f->shape[d] + coordinates[d];
        coordinates[d] = 999;
    }
    if (f->elements > 0 && offset == f->end) return -1;
    for (f->end = offset; f->end < offset + length; f->end++, f->elements++) {
        size_t runs, elements, bytes;
        hsize_t next;
        H5Ssel_iter_get_seq_list(f->iterator, 1, 1, &runs, &elements, &next, &bytes);
        if (runs != 1 || next != f->end) return -1;
    }
    return 0;
}

static void long_loops_agree_with_the_iterator(void) {
    static const hsize_t shape[] = {2, 3, 9, 19, 17};
    unsigned state = 1;
    for (int trial = 0; trial < 600; trial++) {
        int rank = 1 + trial % 5;
        const hsize_t *dims = shape + 5 - rank;
        hsize_t start[5], stride[5], count[5];
        for (int d = 0; d < rank; d++) {
            state = state * 1103515245 + 12345;
            start[d] = (state >> 8) % 2;
            stride[d] = 1 + (state >> 12) % 2;
            count[d] = (state >> 16) % 4 ? (dims[d] - 1 - start[d]) / stride[d] + 1 : 1;
        }
        hid_t space = with_slab(space_of(rank, dims), start, stride, count);
        follower_t f = {.rank = rank, .shape = dims, .iterator = H5Ssel_iter_create(space, 1, 0)};
        CHECK_EQ(H5Sselect_iterate(space, follow_iterator, &f), 0);
        CHECK_EQ(f.elements, H5Sget_select_npoints(space));
        CHECK_OK(H5Ssel_iter_close(f.iterator));
        close_owned_spaces();
    }
}

static void the_offset_is_applied(void) {
    hid_t block = with_slab(SPACE(8, 8), DIMS(2, 3), NULL, DIMS(2, 4));
    CHECK_RUNS(with_offset(block, (hssize_t[]){3, -2}), 5, 1, 4, /**/ 6, 1, 4);
    hid_t points = with_points(SPACE(8), 2, DIMS(5, 2));
    CHECK_RUNS(with_offset(points, (hssize_t[]){-2}), 3, 1, /**/ 0, 1);
}

static void lengths_have_64_bits(void) {
    CHECK_RUNS(SPACE(1 << 20, 1 << 20), 0, 0, 1ULL << 40);
}

static void a_scalar_is_one_run_and_none_has_none(void) {
    CHECK_RUNS(owned(H5Screate(H5S_SCALAR)), 1);
    runs_t runs = {.rank = 1};
    CHECK_EQ(H5Sselect_iterate(with_none(SPACE(8)), keep_run, &runs), 0);
    CHECK_EQ(H5Sselect_iterate(owned(H5Screate(H5S_NULL)), keep_run, &runs), 0);
    CHECK_EQ(runs.calls, 0);
}

static void a_positive_answer_stops_the_walk_and_is_returned(void) {
    for (int last = 1; last <= 12; last++) {
        runs_t runs = {.rank = 1, .last_call = last, .last_answer = 42};
        CHECK_EQ(H5Sselect_iterate(strided(0, 2, 12), keep_run, &runs), 42);
        CHECK_EQ(runs.calls, last);
    }
}

static void a_negative_answer_is_an_error(void) {
    runs_t runs = {.rank = 1, .last_call = 2, .last_answer = -5};
    CHECK_FAILS(H5Sselect_iterate(strided(0, 2, 8), keep_run, &runs), "callback");
    CHECK_EQ(runs.calls, 2);
}

static void bad_arguments_are_refused(void) {
    runs_t runs = {.rank = 1};
    hid_t closed = H5Scopy(SPACE(8));
    CHECK_OK(H5Sclose(closed));
    CHECK_FAILS(H5Sselect_iterate(closed, keep_run, &runs), "space");
    CHECK_FAILS(H5Sselect_iterate(H5T_NATIVE_INT, keep_run, &runs), "dataspace");
    CHECK_FAILS(H5Sselect_iterate(SPACE(8), NULL, &runs), "op", "null");
    CHECK_FAILS(H5Sselect_iterate(strided(56, 2, 8), keep_run, &runs), "70", "64");
    CHECK_EQ(runs.calls, 0);
}

static hid_t doomed_space;

static herr_t close_and_keep_run(hsize_t *coordinates, hsize_t length, void *runs) {
    if (((runs_t *)runs)->calls == 0) CHECK_OK(H5Sclose(with_none(doomed_space)));
    return keep_run(coordinates, length, runs);
}

static void the_callback_may_change_and_close_the_space(void) {
    runs_t runs = {.rank = 1};
    doomed_space = H5Scopy(strided(1, 4, 3));
    CHECK_EQ(H5Sselect_iterate(doomed_space, close_and_keep_run, &runs), 0);
    CHECK_ARRAY(hsize_t, runs.numbers, 1, 1, /**/ 5, 1, /**/ 9, 1, /**/ 0);
}

int main(void) {
    RUN(a_block_has_a_run_in_each_row);
    RUN(runs_cross_rows);
    RUN(points_keep_their_order_and_join_only_forwards);
    RUN(long_loops_agree_with_the_iterator);
    RUN(the_offset_is_applied);
    RUN(lengths_have_64_bits);
    RUN(a_scalar_is_one_run_and_none_has_none);
    RUN(a_positive_answer_stops_the_walk_and_is_returned);
    RUN(a_negative_answer_is_an_error);
    RUN(bad_arguments_are_refused);
    RUN(the_callback_may_change_and_close_the_space);
    return finish();
}
