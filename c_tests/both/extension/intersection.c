/* h5slab_plan_intersection, against matching the two pieces element by element. */
#include "brute_force.h"

#define INT H5T_NATIVE_INT
enum { SIDE = 24, ELEMENTS = SIDE * SIDE, ROOM = 2 * ELEMENTS };

/* Element k is at[k] of the array, and lies at in_memory[k]. */
typedef struct {
    hid_t space, memory;
    size_t count, at[ELEMENTS], in_memory[ELEMENTS];
} piece_t;

static herr_t list_run(hsize_t *start, hsize_t length, void *data) {
    piece_t *piece = data;
    for (hsize_t i = 0; i < length; i++) piece->at[piece->count++] = start[0] * SIDE + start[1] + i;
    return 0;
}

static void choose(piece_t *piece) {
    hsize_t list[ELEMENTS];
    piece->space = with_none(SPACE(SIDE, SIDE)), piece->count = 0;
    if (random_below(4) == 0) {
        for (int i = 0; i < 120; i++) list[i] = 5 + random_below(12);
        with_points(piece->space, 60, list);
    } else {
        /* HDF5 can go wrong in a union that has strides. */
        for (size_t boxes = 1 + random_below(3), step = 0; step < boxes; step++)
            CHECK_OK(H5Sselect_hyperslab(piece->space, H5S_SELECT_OR, DIMS(random_below(8), random_below(8)),
                                         boxes > 1 ? NULL : DIMS(1 + random_below(2), 1 + random_below(2)),
                                         DIMS(1 + random_below(8), 1 + random_below(8)), NULL));
        with_offset(piece->space, (hssize_t[]){(hssize_t)random_below(2), 1});
    }
    CHECK_OK(H5Sselect_iterate(piece->space, list_run, piece));
    size_t kind = random_below(4), count = piece->count;
    for (size_t k = 0; k < count; k++)
        list[k] = piece->in_memory[k] = (size_t[]){k, piece->at[k], 1 + 2 * k, count - k}[kind];
    piece->memory = kind == 0   ? H5S_BLOCK
                    : kind == 1 ? H5S_ALL
                    : kind == 2 ? with_slab(SPACE(ROOM), DIMS(1), DIMS(2), DIMS(count))
                                : with_points(SPACE(ROOM), count, list);
}

static void any_two_pieces(void) {
    static piece_t stored, wanted;
    static int values[ROOM];
    static double got[ROOM], expected[ROOM];
    for (int i = 0; i < ROOM; i++) values[i] = i + 1;
    for (int round = 0; round < SCALED(600); round++) {
        describe_case("round %d", round);
        choose(&stored), choose(&wanted);
        memset(got, 0, sizeof got), memset(expected, 0, sizeof expected);
        for (size_t w = 0; w < wanted.count; w++)
            for (size_t s = 0; s < stored.count; s++)
                if (stored.at[s] == wanted.at[w]) expected[wanted.in_memory[w]] = values[stored.in_memory[s]];
        hid_t plan = CHECK_OK(h5slab_plan_intersection(stored.space, stored.memory, INT, wanted.space,
                                                       wanted.memory, H5T_NATIVE_DOUBLE, NULL));
        CHECK(H5Dplan_run(plan, values, got) >= 0 && H5Dplan_close(plan) >= 0);
        CHECK(memcmp(got, expected, sizeof got) == 0);
        close_owned_spaces();
    }
}

static hsize_t shared_by(hid_t stored, hid_t wanted) {
    h5slab_plan_info_t info = {0};
    hid_t plan = CHECK_OK(h5slab_plan_intersection(stored, H5S_BLOCK, INT, wanted, H5S_BLOCK, INT, NULL));
    CHECK(h5slab_plan_get_info(plan, &info) >= 0 && H5Dplan_close(plan) >= 0);
    return info.count;
}

static void counts(void) {
    const hsize_t size = TWO_TO(19);
    hid_t lattice = with_slab(SPACE(2 * size, 2 * size, 2 * size), DIMS(0, 0, 0), DIMS(2, 2, 2), DIMS(size, size, size));
    CHECK_EQ(shared_by(lattice, SPACE(size, size, size)), size * size * size / 8);
    CHECK_EQ(shared_by(strided(0, 2, 9), strided(1, 2, 9)), 0);
    CHECK_EQ(shared_by(with_none(SPACE(5)), SPACE(5)), 0);
    CHECK_EQ(shared_by(owned(H5Screate(H5S_SCALAR)), owned(H5Screate(H5S_SCALAR))), 1);
}

static void refusals(void) {
    hid_t line = SPACE(6), outside = with_slab(SPACE(6), DIMS(5), NULL, DIMS(2));
    CHECK_FAILS(h5slab_plan_intersection(line, H5S_ALL, INT, SPACE(2, 3), H5S_ALL, INT, NULL), "rank 1", "rank 2");
    CHECK_FAILS(h5slab_plan_intersection(line, SPACE(5), INT, line, H5S_ALL, INT, NULL), "source", "5", "6");
    CHECK_FAILS(h5slab_plan_intersection(line, H5S_ALL, INT, outside, H5S_BLOCK, INT, NULL), "destination");
    CHECK_FAILS(h5slab_plan_intersection(H5S_ALL, line, INT, line, H5S_ALL, INT, NULL), "source");
    CHECK_FAILS(h5slab_plan_intersection(line, H5S_ALL, INT, line, H5S_ALL, H5T_C_S1, NULL), "no conversion");
}

int main(void) {
    RUN(any_two_pieces);
    RUN(counts);
    RUN(refusals);
    return finish();
}
