/* H5Dplan_create, H5Dplan_run, H5Dplan_next and H5Dplan_close. */
#include <h5slab.h>
#include <pthread.h>
#include <stdint.h>

#include "fixture.h"

/* A plan from ints. */
static hid_t plan_of(hid_t src_space, hid_t dst_space, hid_t dst_type) {
    return CHECK_OK(H5Dplan_create(src_space, H5T_NATIVE_INT, dst_space, dst_type, H5P_DEFAULT));
}

static void a_plan_runs_on_any_buffers(void) {
    hid_t plan = plan_of(strided(1, 4, 2), H5S_ALL, H5T_NATIVE_DOUBLE);
    for (int shift = 0; shift < 3; shift++) {
        double values[7] = {0};
        CHECK_OK(H5Dplan_run(plan, source + shift, values));
        CHECK_ARRAY(double, values, 0, 1 + shift, 0, 0, 0, 5 + shift, 0);
    }
    CHECK_OK(H5Dplan_close(plan));
}

static void a_plan_is_a_snapshot(void) {
    hid_t from = H5Scopy(strided(1, 4, 3)), to = H5Scopy(strided(0, 2, 3));
    hid_t type = H5Tcopy(H5T_NATIVE_INT), plan = plan_of(from, to, type);
    CHECK_OK(H5Sselect_hyperslab(from, H5S_SELECT_OR, DIMS(20), NULL, DIMS(5), NULL));
    with_offset(to, (hssize_t[]){9});
    CHECK_OK(H5Dplan_run(plan, source, destination));
    CHECK_ARRAY(int, destination, 1, UNSET, 5, UNSET, 9);
    CHECK_EQ(cells_changed(), 3);

    reset_arrays();
    CHECK_OK(H5Sclose(from));
    CHECK_OK(H5Sclose(to));
    CHECK_OK(H5Tclose(type));
    CHECK_OK(H5Dplan_run(plan, source, destination));
    CHECK_ARRAY(int, destination, 1, UNSET, 5, UNSET, 9);
    CHECK_OK(H5Dplan_close(plan));
}

static void a_packed_destination_restarts_with_each_piece(void) {
    hid_t plan = plan_of(strided(1, 3, 5), H5S_BLOCK, H5T_NATIVE_DOUBLE);
    double piece[3] = {0};
    hsize_t position = 0;
    CHECK_EQ(H5Dplan_next(plan, source, piece, &position, 23), 2);
    CHECK_ARRAY(double, piece, 1, 4, 0);
    CHECK_EQ(position, 2);
    CHECK_EQ(H5Dplan_next(plan, source, piece, &position, 16), 2);
    CHECK_ARRAY(double, piece, 7, 10, 0);
    CHECK_EQ(H5Dplan_next(plan, source, piece, &position, SIZE_MAX), 1);
    CHECK_EQ(H5Dplan_next(plan, source, piece, &position, 16), 0);
    CHECK_ARRAY(double, piece, 13, 10, 0);
    CHECK_EQ(position, 5);
    CHECK_OK(H5Dplan_close(plan));
}

static void a_packed_source_restarts_and_is_what_max_bytes_measures(void) {
    hid_t plan = plan_of(H5S_BLOCK, strided(0, 2, 4), H5T_NATIVE_SCHAR);
    signed char bytes[8] = {0};
    hsize_t position = 0;
    CHECK_EQ(H5Dplan_next(plan, source + 10, bytes, &position, 3 * sizeof(int)), 3);
    CHECK_FAILS(H5Dplan_next(plan, source, bytes, &position, 3), "max_bytes");
    CHECK_EQ(H5Dplan_next(plan, source + 20, bytes, &position, 3 * sizeof(int)), 1);
    CHECK_ARRAY(signed char, bytes, 10, 0, 11, 0, 12, 0, 20, 0);
    CHECK_OK(H5Dplan_close(plan));
}

/* A dataspace with everything selected is contiguous, but is not a packed side. */
static void with_no_packed_side_max_bytes_measures_the_destination(void) {
    hid_t plan = plan_of(strided(10, 1, 4), SPACE(4), H5T_NATIVE_SHORT);
    short values[4] = {0};
    hsize_t position = 1;
    CHECK_EQ(H5Dplan_next(plan, source, values, &position, 2 * sizeof(short)), 2);
    CHECK_ARRAY(short, values, 0, 11, 12, 0);
    CHECK_OK(H5Dplan_close(plan));
}

static void pieces_start_anywhere_and_in_any_order(void) {
    hid_t ragged = with_slab(SPACE(8, 8), DIMS(1, 1), NULL, DIMS(2, 3));
    CHECK_OK(H5Sselect_hyperslab(ragged, H5S_SELECT_OR, DIMS(2, 6), NULL, DIMS(2, 1), NULL));
    const int expected[] = {9, 10, 11, 17, 18, 19, 22, 30};
    hid_t plan = plan_of(ragged, H5S_BLOCK, H5T_NATIVE_INT);
    for (int start = 8; start >= 0; start--) {
        for (int most = 1; most <= 8; most++) {
            describe_case("%d from %d", most, start);
            reset_arrays();
            hsize_t position = start;
            int count = most < 8 - start ? most : 8 - start;
            CHECK_EQ(H5Dplan_next(plan, source, destination, &position, most * sizeof(int)), count);
            CHECK_EQ(position, start + count);
            check_elements(HERE, "destination", destination, expected + start, sizeof(int), count);
            CHECK_EQ(cells_changed(), count);
        }
    }
    CHECK_OK(H5Dplan_close(plan));
}

static void a_bad_position_is_refused(void) {
    hid_t plan = plan_of(strided(0, 2, 8), H5S_BLOCK, H5T_NATIVE_INT);
    hsize_t position = 9;
    CHECK_FAILS(H5Dplan_next(plan, source, destination, &position, 16), "position", "9", "8");
    CHECK_EQ(position, 9);
    CHECK_FAILS(H5Dplan_next(plan, source, destination, NULL, 16), "position", "null");
    CHECK_EQ(cells_changed(), 0);
    CHECK_OK(H5Dplan_close(plan));
}

static void overlap_is_for_whole_runs_only(void) {
    hid_t plan = plan_of(strided(0, 2, 4), strided(2, 2, 4), H5T_NATIVE_INT);
    for (hsize_t first = 0; first < 4; first++) {
        hsize_t position = first;
        CHECK_FAILS(H5Dplan_next(plan, source, source, &position, 3 * sizeof(int)), "overlap");
        CHECK_EQ(position, first);
    }
    CHECK_EQ(cells_changed(), 0);
    CHECK_OK(H5Dplan_run(plan, source, source));
    CHECK_ARRAY(int, source, 0, 1, 0, 3, 2, 5, 4, 7, 6, 9);
    CHECK_OK(H5Dplan_close(plan));
}

static void disjoint_parts_of_one_array_move_in_pieces(void) {
    hid_t plan = plan_of(strided(0, 2, 3), strided(1, 2, 3), H5T_NATIVE_INT);
    for (hsize_t i = 0, position = 0; i < 3; i++)
        CHECK_EQ(H5Dplan_next(plan, source, source, &position, sizeof(int)), 1);
    CHECK_ARRAY(int, source, 0, 0, 2, 2, 4, 4, 6);
    CHECK_OK(H5Dplan_close(plan));
}

/* The plan remembers that its sides lay apart, which must not hold for another distance or strides. */
static void each_piece_is_tested_where_it_lies(void) {
    hid_t plan = plan_of(strided(0, 2, 3), strided(1, 2, 3), H5T_NATIVE_INT);
    hid_t wide = h5slab_plan_place(plan, NULL, &(h5slab_memory_t){.strides = (hssize_t[]){2 * sizeof(int)}});
    hsize_t position = 1;
    CHECK_EQ(H5Dplan_next(plan, source, source, &position, sizeof(int)), 1);
    CHECK_FAILS(H5Dplan_next(plan, source, source + 1, &position, sizeof(int)), "overlap");
    CHECK_FAILS(H5Dplan_next(wide, source, source, &position, sizeof(int)), "overlap");
    CHECK_ARRAY(int, source, 0, 1, 2, 2, 4, 5, 6, 7, 8, 9, 10);
    CHECK_OK(H5Dplan_close(wide));
    CHECK_OK(H5Dplan_close(plan));
}

static void a_plan_tells_whether_one_element_lands_on_another(void) {
    hid_t even = strided(0, 2, 5), repeated = with_points(SPACE(CELLS), 3, DIMS(4, 1, 4));
    const struct {
        hid_t from, to, type;
        int shift, overlaps;
    } cases[] = {{even, even, H5T_NATIVE_FLOAT, 0, 0},
                 {even, even, H5T_NATIVE_INT, 1, 0},
                 {even, even, H5T_NATIVE_INT, 2, 1},
                 {even, even, H5T_NATIVE_DOUBLE, 0, 1},
                 {even, H5S_BLOCK, H5T_NATIVE_INT, 0, 1},
                 {strided(3, 1, 4), H5S_BLOCK, H5T_NATIVE_INT, 3, 0},
                 {repeated, repeated, H5T_NATIVE_INT, 0, 1}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        describe_case("case %zu", i);
        hid_t plan = plan_of(cases[i].from, cases[i].to, cases[i].type);
        CHECK_EQ(h5slab_plan_overlaps(plan, source, source + cases[i].shift), cases[i].overlaps);
        CHECK_FAILS(h5slab_plan_overlaps(plan, source, NULL), "dst_buf", "null");
        CHECK_OK(H5Dplan_close(plan));
    }
}

static void plan_ids_are_a_kind_of_their_own(void) {
    hid_t space = SPACE(4), plan = plan_of(space, H5S_BLOCK, H5T_NATIVE_INT);
    hsize_t position = 0;
    CHECK(H5Sclose(plan) < 0);
    CHECK(H5Tclose(plan) < 0);
    CHECK_FAILS(H5Dplan_run(space, source, destination), "a plan");
    CHECK_FAILS(H5Dplan_close(space), "a plan");
    CHECK_OK(H5Dplan_close(plan));

    hid_t later = plan_of(space, H5S_BLOCK, H5T_NATIVE_INT);
    CHECK_FAILS(H5Dplan_run(plan, source, destination), "closed");
    CHECK_FAILS(H5Dplan_next(plan, source, destination, &position, 16), "closed");
    CHECK_FAILS(H5Dplan_close(plan), "closed");
    CHECK_EQ(cells_changed(), 0);
    CHECK_OK(H5Dplan_close(later));
}

enum { THREADS = 4, SHARED_COUNT = 100000, PIECE = 37 };
static int shared_source[2 * SHARED_COUNT];
static double shared_destination[SHARED_COUNT];

typedef struct {
    pthread_t thread;
    hid_t plan;
    hsize_t first;
    hssize_t moved;
} worker_t;

static void *move_every_fourth_piece(void *argument) {
    worker_t *worker = argument;
    for (hsize_t start = worker->first; start < SHARED_COUNT; start += THREADS * PIECE) {
        hsize_t position = start;
        worker->moved += H5Dplan_next(worker->plan, shared_source, shared_destination, &position,
                                      PIECE * sizeof(double));
    }
    return NULL;
}

static void threads_share_a_plan(void) {
    for (int i = 0; i < 2 * SHARED_COUNT; i++) shared_source[i] = i;
    hid_t odd = with_slab(SPACE(2 * SHARED_COUNT), DIMS(1), DIMS(2), DIMS(SHARED_COUNT));
    hid_t plan = plan_of(odd, SPACE(SHARED_COUNT), H5T_NATIVE_DOUBLE);
    worker_t workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker_t){.plan = plan, .first = i * PIECE};
        CHECK_EQ(pthread_create(&workers[i].thread, NULL, move_every_fourth_piece, &workers[i]), 0);
    }
    hssize_t moved = 0, wrong = 0;
    for (int i = 0; i < THREADS; i++) {
        CHECK_EQ(pthread_join(workers[i].thread, NULL), 0);
        moved += workers[i].moved;
    }
    for (int i = 0; i < SHARED_COUNT; i++) wrong += shared_destination[i] != 2 * i + 1;
    CHECK_EQ(moved, SHARED_COUNT);
    CHECK_EQ(wrong, 0);
    CHECK_OK(H5Dplan_close(plan));
}

int main(void) {
    RUN(a_plan_runs_on_any_buffers);
    RUN(a_plan_is_a_snapshot);
    RUN(a_packed_destination_restarts_with_each_piece);
    RUN(a_packed_source_restarts_and_is_what_max_bytes_measures);
    RUN(with_no_packed_side_max_bytes_measures_the_destination);
    RUN(pieces_start_anywhere_and_in_any_order);
    RUN(a_bad_position_is_refused);
    RUN(overlap_is_for_whole_runs_only);
    RUN(disjoint_parts_of_one_array_move_in_pieces);
    RUN(each_piece_is_tested_where_it_lies);
    RUN(a_plan_tells_whether_one_element_lands_on_another);
    RUN(plan_ids_are_a_kind_of_their_own);
    RUN(threads_share_a_plan);
    return finish();
}
