/* h5slab_basic_count, h5slab_basic_runs, and the loops behind the MPI bridge. */
#include "random_types.h"

/* Compares runs with the leaves of a selection, and stops after every `stop_every` batches. */
typedef struct {
    const selection_t *selection;
    const nested_t *type;
    size_t next, max_runs, batches, stop_every, wrong;
} judge_t;

static herr_t judge(const h5slab_basic_run_t *runs, size_t count, void *data) {
    judge_t *j = data;
    size_t total = j->selection->count * j->type->count;
    j->wrong += count == 0 || count > j->max_runs;
    for (const h5slab_basic_run_t *run = runs; run < runs + count; run++) {
        if (j->next >= total) return -1;
        leaf_t first = leaf_at(j->selection, j->type, j->next);
        size_t length = 0;
        for (; j->next < total; j->next++, length++) {
            leaf_t leaf = leaf_at(j->selection, j->type, j->next);
            if (leaf.type != first.type || leaf.offset != first.offset + length * first.size) break;
        }
        j->wrong += run->offset != (hssize_t)first.offset || run->count != length ||
                    H5Tequal(run->basic_type, first.type) <= 0;
    }
    return ++j->batches % j->stop_every == 0 ? 7 : 0;
}

static hsize_t max_count;

static herr_t judge_loops(const h5slab_loop_t *loops, size_t count, void *data) {
    judge_t *j = data;
    hsize_t position = j->next;
    for (size_t i = 0; i < count; i++)
        j->wrong += loops[i].count > max_count || loops[i].parts > max_count;
    return h5slab_loops_runs(loops, count, &position, j->max_runs, judge, j);
}

static void random_pairs_match_their_leaves(void) {
    static nested_t type;
    for (int round = 0; round < 150; round++) {
        describe_case("round %d", round);
        selection_t selection = random_selection();
        random_type(&type, round % 4, 1 + random_below(LEAF_KINDS));
        size_t total = selection.count * type.count;
        int is_uniform = 1;
        for (size_t k = 0; k < type.count; k++) is_uniform &= type.leaves[k].type == type.leaves[0].type;

        hsize_t count = 0, position = round % 2 ? random_below(total) : 0;
        hid_t basic = 0;
        CHECK_EQ(h5slab_basic_count(selection.space, type.id, &count, &basic), is_uniform);
        CHECK_EQ(count, total);
        if (is_uniform) CHECK(H5Tequal(basic, type.leaves[0].type) > 0 && H5Tclose(basic) == 0);
        else CHECK_EQ(basic, H5I_INVALID_HID);

        judge_t j = {&selection, &type, position, 1 + random_below(9), 0, 1 + total / 20, 0};
        while (CHECK_OK(h5slab_basic_runs(selection.space, type.id, &position, j.max_runs, judge, &j)) == 7)
            CHECK_EQ(position, j.next);
        CHECK(position == total && j.next == total && j.wrong == 0);

        max_count = round % 3 ? 2 + random_below(5) : INT_MAX;
        j = (judge_t){&selection, &type, random_below(total), 100, 0, SIZE_MAX, 0};
        CHECK_EQ(h5slab_select_loops(selection.space, type.id, max_count, judge_loops, &j), 0);
        CHECK(j.next == total && j.wrong == 0);
        CHECK_OK(H5Tclose(type.id));
        free(selection.at);
        close_owned_spaces();
    }
}

/* Keeps the last batch's first run, and returns `answer`. */
typedef struct {
    herr_t answer;
    size_t total;
    h5slab_basic_run_t run;
} note_t;

static herr_t note(const h5slab_basic_run_t *runs, size_t count, void *data) {
    note_t *n = data;
    n->total += count, n->run = runs[0];
    return n->answer;
}

static herr_t number_of_loops(const h5slab_loop_t *loops, size_t count, void *data) {
    (void)loops, (void)data;
    return (herr_t)count;
}

static void counts_have_64_bits(void) {
    hid_t row = H5Tarray_create2(H5T_NATIVE_FLOAT, 1, DIMS(1000));
    hid_t whole = SPACE(TWO_TO(20), TWO_TO(20));
    hid_t odd = with_slab(SPACE(TWO_TO(40)), DIMS(1), DIMS(2), DIMS(TWO_TO(39)));
    hsize_t count = 0, position = TWO_TO(38) * 1000 + 10;
    CHECK_EQ(h5slab_basic_count(whole, row, &count, NULL), 1);
    CHECK_EQ(count, TWO_TO(40) * 1000);

    note_t seen = {0};
    CHECK_EQ(h5slab_basic_runs(whole, row, NULL, 8, note, &seen), 0);
    CHECK(seen.total == 1 && seen.run.offset == 0 && seen.run.count == count);
    CHECK(H5Iis_valid(seen.run.basic_type) == 0);
    seen.answer = 1;
    CHECK_EQ(h5slab_basic_runs(odd, row, &position, 1, note, &seen), 1);
    CHECK_EQ(seen.run.offset, (TWO_TO(39) + 1) * 4000 + 40);
    CHECK(seen.run.count == 990 && position == (TWO_TO(38) + 1) * 1000);

    CHECK_EQ(h5slab_select_loops(whole, row, TWO_TO(60), number_of_loops, NULL), 1);
    CHECK_EQ(h5slab_select_loops(odd, row, TWO_TO(60), number_of_loops, NULL), 2);
    hid_t vast = SPACE(TWO_TO(60));
    CHECK_FAILS(h5slab_basic_count(vast, row, &count, NULL), "overflows");
    CHECK_FAILS(h5slab_basic_runs(vast, H5T_NATIVE_DOUBLE, NULL, 1, note, &seen), "overflows");
    CHECK_FAILS(h5slab_select_loops(vast, H5T_NATIVE_DOUBLE, 9, number_of_loops, NULL), "overflows");
    CHECK_OK(H5Tclose(row));
}

static void empty_selections_keep_their_type_and_strings_stay_whole(void) {
    hid_t text = H5Tcopy(H5T_C_S1), basic = -1;
    CHECK_OK(H5Tset_size(text, 10));
    hsize_t count = 1;
    note_t seen = {0};
    CHECK_EQ(h5slab_basic_count(with_none(SPACE(4)), text, &count, &basic), 1);
    CHECK(count == 0 && H5Tequal(basic, text) > 0);
    CHECK_EQ(h5slab_basic_runs(with_none(SPACE(4)), text, NULL, 1, note, &seen), 0);
    CHECK_EQ(seen.total, 0);
    CHECK_EQ(h5slab_basic_runs(SPACE(4), text, NULL, 1, note, &seen), 0);
    CHECK_EQ(seen.run.count, 4);
    CHECK_OK(H5Tclose(basic));
    CHECK_OK(H5Tclose(text));
}

static void bad_arguments_are_refused(void) {
    hid_t space = strided(0, 2, 4), type = H5T_NATIVE_INT, vlen = H5Tvlen_create(type);
    hsize_t count = 99, position = 5;
    note_t seen = {0};
    CHECK_FAILS(h5slab_basic_count(type, type, &count, NULL), "dataspace");
    CHECK_FAILS(h5slab_basic_count(space, space, &count, NULL), "datatype");
    CHECK_FAILS(h5slab_basic_count(space, vlen, &count, NULL), "variable-length");
    CHECK_FAILS(h5slab_basic_count(strided(60, 2, 4), type, &count, NULL), "extent");
    CHECK_EQ(count, 99);
    CHECK_FAILS(h5slab_basic_runs(space, type, &position, 1, note, &seen), "5", "only 4");
    CHECK_FAILS(h5slab_basic_runs(space, type, NULL, 0, note, &seen), "max_runs");
    CHECK_FAILS(h5slab_basic_runs(space, type, NULL, 1, NULL, &seen), "op");
    CHECK_FAILS(h5slab_select_loops(space, type, 1, number_of_loops, NULL), "max_count");
    CHECK_FAILS(h5slab_select_loops(space, type, 2, NULL, NULL), "op");
    CHECK_EQ(seen.total, 0);
    position = 1, seen.answer = -3;
    CHECK_FAILS(h5slab_basic_runs(space, type, &position, 1, note, &seen), "callback", "-3");
    CHECK(position == 1 && seen.total == 1);
    CHECK_OK(H5Tclose(vlen));
}

static void listed_loops_are_checked(void) {
    static h5slab_loop_t loops[1025] = {{.count = 2, .stride = -8, .size = 4, .basic_type = 42}};
    for (size_t i = 1; i < LENGTH(loops); i++)
        loops[i] = (h5slab_loop_t){.offset = 1, .count = 1, .first = i - 1, .parts = 1};
    hsize_t count = 0, position = 1;
    hid_t basic = 0;
    note_t seen = {0};
    CHECK_EQ(h5slab_loops_count(loops, 1024, &count, &basic), 1);
    CHECK(count == 2 && basic == 42);
    CHECK_EQ(h5slab_loops_runs(loops, 1024, &position, 9, note, &seen), 0);
    CHECK(seen.total == 1 && seen.run.offset == 1023 - 8 && seen.run.basic_type == 42);

    CHECK_FAILS(h5slab_loops_count(loops, 1025, NULL, NULL), "1024 deep");
    CHECK_FAILS(h5slab_loops_count(loops, 0, NULL, NULL), "no loops");
    CHECK_FAILS(h5slab_loops_count(NULL, 1, NULL, NULL), "null");
    CHECK_FAILS(h5slab_loops_count(loops + 1, 2, NULL, NULL), "loop 0", "before");
    loops[1].count = TWO_TO(63);
    CHECK_FAILS(h5slab_loops_count(loops, 2, NULL, NULL), "number", "overflows");
    loops[1].count = TWO_TO(40), loops[1].stride = -(hssize_t)TWO_TO(40);
    CHECK_FAILS(h5slab_loops_runs(loops, 2, NULL, 1, note, &seen), "offset", "overflows");
}

int main(void) {
    RUN(random_pairs_match_their_leaves);
    RUN(counts_have_64_bits);
    RUN(empty_selections_keep_their_type_and_strings_stay_whole);
    RUN(bad_arguments_are_refused);
    RUN(listed_loops_are_checked);
    return finish();
}
