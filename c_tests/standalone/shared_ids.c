/* Threads create, change, use and close the same ids at once. */
#define _GNU_SOURCE
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "team.h"

enum { SHARED = 3, PICKED = 8, ROUNDS = SCALED(40000) };

static hid_t spaces[SHARED], types[SHARED], plans[SHARED];
static long gathers_seen, pieces_seen;

/* Selects multiples of `stride`, in one call, so that no other selection is ever visible. */
static herr_t select_multiples(hid_t space, hsize_t stride, int as_points) {
    hsize_t points[PICKED];
    for (hsize_t i = 0; i < PICKED; i++) points[i] = i * stride;
    return as_points ? H5Sselect_elements(space, H5S_SELECT_SET, PICKED, points)
                     : H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0), &stride, DIMS(PICKED), NULL);
}

static hid_t new_space(void) {
    hid_t space = CHECK_OK(H5Screate_simple(1, DIMS(CELLS), NULL));
    CHECK_OK(select_multiples(space, 1, 0));
    return space;
}

static herr_t find_closed(unsigned depth, const H5E_error2_t *error, void *unused) {
    (void)depth, (void)unused;
    return strstr(error->desc, "it was closed") != NULL;
}

/* The only excuse for a failure is that another thread has closed an id. */
static int went_through(long long result) {
    if (result < 0) CHECK_EQ(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, find_closed, NULL), 1);
    return result >= 0;
}

static void check_gathered(herr_t result, const int *values) {
    if (!went_through(result)) {
        for (int i = 0; i < PICKED; i++) CHECK_EQ(values[i], 0);
        return;
    }
    CHECK(values[1] >= 1 && values[1] <= 8);
    for (int i = 0; i < PICKED; i++) CHECK_EQ(values[i], i * values[1]);
    ADD(gathers_seen, 1);
}

/* Lets other threads change or close the space between two pieces. */
static herr_t append_slowly(const void *piece, size_t bytes, void *end) {
    memcpy(*(char **)end, piece, bytes);
    *(char **)end += bytes;
    return ADD(pieces_seen, 1) % 256 ? 0 : sched_yield();
}

static void replace(hid_t *shared, hid_t fresh) {
    if (went_through(fresh)) CHECK_EQ(H5Idec_ref(SWAP(*shared, fresh)), 0);
}

static void do_anything(int member) {
    unsigned seed = (unsigned)member;
    for (int round = 0; round < ROUNDS; round++) {
        int i = rand_r(&seed) % SHARED, choice = rand_r(&seed), values[PICKED] = {0}, piece[3];
        hid_t space = LOAD(spaces[i]), type = LOAD(types[i]), plan = LOAD(plans[i]);
        void *end = values;
        hssize_t count;
        switch (rand_r(&seed) % 11) {
        case 0: replace(&spaces[i], choice % 2 ? new_space() : H5Scopy(LOAD(spaces[0]))); break;
        case 1: replace(&types[i], H5Tcopy(LOAD(types[choice % SHARED]))); break;
        case 2: replace(&plans[i], H5Dplan_create(space, type, H5S_BLOCK, type, H5P_DEFAULT)); break;
        case 3: went_through(select_multiples(space, 1 + (hsize_t)choice % 8, choice & 8)); break;
        case 4: went_through(H5Sselect_copy(space, LOAD(spaces[choice % SHARED]))); break;
        case 5: went_through(H5Tset_sign(type, choice % 2 ? H5T_SGN_2 : H5T_SGN_NONE)); break;
        case 6:
            if (went_through(count = H5Sget_select_npoints(space))) CHECK_EQ(count, PICKED);
            break;
        case 7: check_gathered(H5Dplan_run(plan, source, values), values); break;
        case 8:
            check_gathered(H5Dgather(space, source, type, sizeof piece, piece, append_slowly, &end), values);
            break;
        case 9:
            check_gathered(H5Dtransfer_convert(space, source, type, H5S_BLOCK, values, H5T_NATIVE_INT,
                                               H5P_DEFAULT), values);
            break;
        default: check_gathered(H5Dgather(space, source, type, sizeof values, values, NULL, NULL), values);
        }
    }
}

static void each_call_sees_one_state_or_a_closed_id(void) {
    for (int i = 0; i < SHARED; i++) {
        spaces[i] = new_space();
        types[i] = CHECK_OK(H5Tcopy(H5T_NATIVE_INT));
        plans[i] = CHECK_OK(H5Dplan_create(spaces[i], types[i], H5S_BLOCK, types[i], H5P_DEFAULT));
    }
    run_team(do_anything);
    CHECK(gathers_seen > ROUNDS / 2);
    CHECK_EQ(count_of("open_ids"), 3 * SHARED);
    CHECK_OK(H5close());
}

enum { ADDITIONS = 250 };

static void add_to_each(int member) {
    char name[16];
    for (hsize_t at = (hsize_t)member; at < TEAM * ADDITIONS; at += TEAM) {
        snprintf(name, sizeof name, "m%d", (int)at);
        CHECK_OK(H5Sselect_hyperslab(spaces[0], H5S_SELECT_OR, DIMS(at * at), NULL, DIMS(1), NULL));
        CHECK_OK(H5Sselect_elements(spaces[1], H5S_SELECT_APPEND, 1, &at));
        CHECK_OK(H5Tinsert(types[0], name, at, H5T_NATIVE_CHAR));
        CHECK_OK(H5Iinc_ref(types[0]));
        CHECK_EQ(H5Sselect_intersect_block(spaces[0], DIMS(at * at), DIMS(at * at)), 1);
        CHECK_OK(H5Tget_member_index(types[0], name));
        if (at % 17 == 0) sched_yield();
    }
}

static void no_change_is_lost(void) {
    for (int i = 0; i < 2; i++) spaces[i] = with_none(SPACE(TWO_TO(30)));
    types[0] = CHECK_OK(H5Tcreate(H5T_COMPOUND, TEAM * ADDITIONS));
    run_team(add_to_each);
    for (int i = 0; i < 2; i++) CHECK_EQ(H5Sget_select_npoints(spaces[i]), TEAM * ADDITIONS);
    CHECK_EQ(H5Tget_nmembers(types[0]), TEAM * ADDITIONS);
    CHECK_EQ(H5Iget_ref(types[0]), TEAM * ADDITIONS + 1);
}

enum { EACH = SCALED(10000) };
static hid_t made[TEAM][EACH];
static int closes;

static void make_then_close_all(int member) {
    for (hsize_t i = 0; i < EACH; i++)
        made[member][i] = CHECK_OK(H5Screate_simple(2, DIMS((hsize_t)member, i), NULL));
    meet_the_team();
    for (int maker = 0; maker < TEAM; maker++) {
        for (hsize_t i = 0; i < EACH; i++) {
            hsize_t dims[2];
            if (went_through(H5Sget_simple_extent_dims(made[maker][i], dims, NULL)))
                CHECK_ARRAY(hsize_t, dims, (hsize_t)maker, i);
            ADD(closes, went_through(H5Sclose(made[maker][i])));
        }
    }
}

static void each_id_is_issued_once_and_closed_once(void) {
    long long open = count_of("open_ids");
    run_team(make_then_close_all);
    CHECK_EQ(closes, TEAM * EACH);
    CHECK_EQ(count_of("open_ids"), open);
}

static void work_while_one_closes_the_library(int member) {
    for (int round = 0; round < ROUNDS / 10; round++) {
        int values[PICKED] = {0};
        hid_t space = CHECK_OK(H5Screate_simple(1, DIMS(PICKED), NULL));
        if (member == 0 && round % 100 == 0) CHECK_OK(H5close());
        check_gathered(H5Dtransfer(space, source, H5T_NATIVE_INT, H5S_BLOCK, values), values);
        went_through(H5Sclose(space));
    }
}

static void closing_the_library_only_closes_ids(void) {
    run_team(work_while_one_closes_the_library);
    CHECK_EQ(count_of("open_ids"), 0);
}

int main(void) {
    RUN(each_call_sees_one_state_or_a_closed_id);
    RUN(no_change_is_lost);
    RUN(closing_the_library_only_closes_ids);
    RUN(each_id_is_issued_once_and_closed_once);
    return finish();
}
