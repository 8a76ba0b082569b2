/* H5Dfill and H5Diterate. */
#include "fixture.h"

static void fill_writes_only_the_selection(void) {
    CHECK_OK(H5Dfill(&source[7], H5T_NATIVE_INT, destination, H5T_NATIVE_INT, strided(1, 2, 3)));
    CHECK_ARRAY(int, destination, UNSET, 7, UNSET, 7, UNSET, 7);
    CHECK_EQ(cells_changed(), 3);
}

static void fill_converts_its_value(void) {
    const double value = -2.75;
    unsigned char bytes[6] = {9, 9, 9, 9, 9, 9};
    hid_t ends = with_points(SPACE(3), 2, DIMS(2, 0));
    CHECK_OK(H5Dfill(&value, H5T_NATIVE_DOUBLE, bytes, H5T_STD_I16BE, ends));
    CHECK_ARRAY(unsigned char, bytes, 0xff, 0xfe, 9, 9, 0xff, 0xfe);
}

static void a_null_fill_value_means_zeros(void) {
    hid_t space = with_offset(strided(0, 2, 2), (hssize_t[]){1});
    CHECK_OK(H5Dfill(NULL, H5T_NATIVE_INT, destination, H5T_NATIVE_INT, space));
    CHECK_ARRAY(int, destination, UNSET, 0, UNSET, 0, UNSET);
}

static void an_empty_selection_is_not_filled(void) {
    CHECK_OK(H5Dfill(source, H5T_NATIVE_INT, destination, H5T_NATIVE_INT, with_none(SPACE(CELLS))));
    CHECK_EQ(cells_changed(), 0);
}

typedef struct {
    int last_call;
    herr_t last_answer;
    int calls;
    unsigned rank;
    int values[CELLS];
    hsize_t points[2 * CELLS];
} visits_t;

static herr_t visit(void *element, hid_t type, unsigned rank, const hsize_t *point, void *op_data) {
    visits_t *visits = op_data;
    CHECK(H5Tequal(type, H5T_NATIVE_INT) > 0);
    visits->rank = rank;
    for (unsigned d = 0; d < rank; d++) visits->points[visits->calls * rank + d] = point[d];
    visits->values[visits->calls++] = *(int *)element;
    *(int *)element += 100;
    return visits->calls == visits->last_call ? visits->last_answer : 0;
}

static void iterate_visits_a_hyperslab_in_place_and_in_order(void) {
    visits_t visits = {0};
    hid_t space = with_slab(SPACE(8, 8), DIMS(1, 6), DIMS(2, 1), DIMS(2, 2));
    CHECK_EQ(H5Diterate(source, H5T_NATIVE_INT, space, visit, &visits), 0);
    CHECK_EQ(visits.rank, 2);
    CHECK_ARRAY(int, visits.values, 14, 15, 30, 31);
    CHECK_ARRAY(hsize_t, visits.points, 1, 6, 1, 7, 3, 6, 3, 7);
    CHECK_EQ(source[30], 130);
    CHECK_EQ(cells_changed(), 4);
}

static void iterate_gives_points_with_the_offset_applied(void) {
    visits_t visits = {0};
    hid_t space = with_offset(with_points(SPACE(8, 8), 2, DIMS(4, 4, 0, 1)), (hssize_t[]){2, -1});
    CHECK_EQ(H5Diterate(source, H5T_NATIVE_INT, space, visit, &visits), 0);
    CHECK_ARRAY(int, visits.values, 51, 16);
    CHECK_ARRAY(hsize_t, visits.points, 6, 3, 2, 0);
}

static void iterate_visits_a_scalar_once_and_none_never(void) {
    visits_t visits = {0};
    CHECK_EQ(H5Diterate(source, H5T_NATIVE_INT, with_none(SPACE(CELLS)), visit, &visits), 0);
    CHECK_EQ(visits.calls, 0);
    CHECK_EQ(H5Diterate(source, H5T_NATIVE_INT, owned(H5Screate(H5S_SCALAR)), visit, &visits), 0);
    CHECK_EQ(visits.calls, 1);
    CHECK_EQ(visits.rank, 0);
}

static void iterate_stops_at_and_returns_any_answer_but_zero(void) {
    const herr_t answers[] = {7, -7};
    for (size_t i = 0; i < LENGTH(answers); i++) {
        visits_t visits = {.last_call = 3, .last_answer = answers[i]};
        CHECK_EQ(H5Diterate(source, H5T_NATIVE_INT, SPACE(CELLS), visit, &visits), answers[i]);
        CHECK_EQ(visits.calls, 3);
    }
}

static void a_simple_dataspace_needs_its_extent(void) {
    visits_t visits = {0};
    hid_t unset = owned(H5Screate(H5S_SIMPLE)), null = owned(H5Screate(H5S_NULL)), type = H5T_NATIVE_INT;
    CHECK_FAILS(H5Dfill(source, type, destination, type, unset), "extent");
    CHECK_FAILS(H5Diterate(source, type, unset, visit, &visits), "extent");
    CHECK_FAILS(H5Treclaim(type, unset, H5P_DEFAULT, source), "extent");
    CHECK_FAILS(H5Dvlen_reclaim(type, unset, H5P_DEFAULT, source), "extent");
    CHECK_OK(H5Dgather(unset, source, type, sizeof destination, destination, NULL, NULL));
    CHECK_OK(H5Dfill(source, type, destination, type, null));
    CHECK_EQ(cells_changed(), 0);
}

int main(void) {
    RUN(fill_writes_only_the_selection);
    RUN(fill_converts_its_value);
    RUN(a_null_fill_value_means_zeros);
    RUN(an_empty_selection_is_not_filled);
    RUN(iterate_visits_a_hyperslab_in_place_and_in_order);
    RUN(iterate_gives_points_with_the_offset_applied);
    RUN(iterate_visits_a_scalar_once_and_none_never);
    RUN(iterate_stops_at_and_returns_any_answer_but_zero);
    RUN(a_simple_dataspace_needs_its_extent);
    return finish();
}
