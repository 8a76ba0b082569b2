/* h5slab_mpi_type_with_names, judged by MPI_Accumulate. Ranks: 2 */
#include "fixture.h"
#include "ranks.h"

enum { FAMILIES = H5SLAB_MPI_NAMES_FORTRAN_SIZED + 1 };

static MPI_Datatype name_of(hid_t type, int names) {
    MPI_Datatype made, basic = MPI_DATATYPE_NULL;
    CHECK_OK(h5slab_mpi_type_with_names(SPACE(2), type, names, &made));
    CHECK_EQ(h5slab_mpi_basic_count(made, NULL, &basic), 1);
    MPI_Type_free(&made);
    return basic;
}

/* Adds three numbers of the type `name` to every second one of the other rank's. */
static void accumulate(hid_t type, int names, MPI_Datatype name) {
    double mine[6];
    void *sums;
    MPI_Win window;
    MPI_Datatype made;
    CHECK_OK(h5slab_mpi_type_with_names(with_slab(SPACE(6), DIMS(0), DIMS(2), DIMS(3)), type, names, &made));
    MPI_Win_allocate(6 * 2 * sizeof(double), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &sums, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    CHECK_OK(h5slab_transfer(SPACE(6), source + 10, H5T_NATIVE_INT, H5S_ALL, sums, type, NULL));
    CHECK_OK(h5slab_transfer(SPACE(3), source + 1, H5T_NATIVE_INT, H5S_ALL, mine, type, NULL));
    MPI_Win_fence(0, window);
    CHECK_EQ(MPI_Accumulate(mine, 3, name, 1 - world_rank, 0, 1, made, MPI_SUM, window), MPI_SUCCESS);
    MPI_Win_fence(0, window);
    CHECK_OK(h5slab_transfer(SPACE(6), sums, type, H5S_ALL, destination, H5T_NATIVE_INT, NULL));
    CHECK_ARRAY(int, destination, 11, 11, 14, 13, 17, 15);
    MPI_Win_free(&window);
    MPI_Type_free(&made);
}

static void numbers_accumulate_under_each_name(void) {
    MPI_Datatype signed_64 = sizeof(long) == 8 ? MPI_LONG : MPI_LONG_LONG;
    MPI_Datatype unsigned_64 = sizeof(long) == 8 ? MPI_UNSIGNED_LONG : MPI_UNSIGNED_LONG_LONG;
    const struct {
        hid_t type;
        MPI_Datatype names[FAMILIES];
    } cases[] = {
        {H5T_NATIVE_INT8, {MPI_SIGNED_CHAR, MPI_INT8_T, MPI_INTEGER1, MPI_INTEGER1}},
        {H5T_NATIVE_INT16, {MPI_SHORT, MPI_INT16_T, MPI_INTEGER2, MPI_INTEGER2}},
        {H5T_NATIVE_INT32, {MPI_INT, MPI_INT32_T, MPI_INTEGER, MPI_INTEGER4}},
        {H5T_NATIVE_INT64, {signed_64, MPI_INT64_T, MPI_INTEGER8, MPI_INTEGER8}},
        {H5T_NATIVE_UINT8, {MPI_UNSIGNED_CHAR, MPI_UINT8_T, MPI_UNSIGNED_CHAR, MPI_UNSIGNED_CHAR}},
        {H5T_NATIVE_UINT16, {MPI_UNSIGNED_SHORT, MPI_UINT16_T, MPI_UNSIGNED_SHORT, MPI_UNSIGNED_SHORT}},
        {H5T_NATIVE_UINT32, {MPI_UNSIGNED, MPI_UINT32_T, MPI_UNSIGNED, MPI_UNSIGNED}},
        {H5T_NATIVE_UINT64, {unsigned_64, MPI_UINT64_T, unsigned_64, unsigned_64}},
        {H5T_NATIVE_FLOAT, {MPI_FLOAT, MPI_FLOAT, MPI_REAL, MPI_REAL4}},
        {H5T_NATIVE_DOUBLE, {MPI_DOUBLE, MPI_DOUBLE, MPI_DOUBLE_PRECISION, MPI_REAL8}},
#if H5_VERS_MAJOR >= 2
        {H5T_NATIVE_FLOAT_COMPLEX, {MPI_C_FLOAT_COMPLEX, MPI_C_FLOAT_COMPLEX, MPI_COMPLEX, MPI_COMPLEX8}},
        {H5T_NATIVE_DOUBLE_COMPLEX,
         {MPI_C_DOUBLE_COMPLEX, MPI_C_DOUBLE_COMPLEX, MPI_DOUBLE_COMPLEX, MPI_COMPLEX16}},
#endif
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        for (int names = 0; names < FAMILIES; names++) {
            describe_case("type %zu, names %d", i, names);
            CHECK(name_of(cases[i].type, names) == cases[i].names[names]);
            accumulate(cases[i].type, names, cases[i].names[names]);
            close_owned_spaces();
        }
}

static void what_has_no_such_name_keeps_cs(void) {
    hid_t swapped = H5Tequal(H5T_NATIVE_INT32, H5T_STD_I32BE) ? H5T_STD_I32LE : H5T_STD_I32BE;
    for (int names = 0; names < FAMILIES; names++) {
        CHECK(name_of(swapped, names) == MPI_BYTE);
        CHECK(name_of(H5T_C_S1, names) == (names >= H5SLAB_MPI_NAMES_FORTRAN ? MPI_CHARACTER : MPI_CHAR));
        if (sizeof(long double) > 8) CHECK(name_of(H5T_NATIVE_LDOUBLE, names) == MPI_LONG_DOUBLE);
    }
}

static void the_default_is_cs_names(void) {
    MPI_Datatype made, basic;
    CHECK_OK(h5slab_mpi_type(SPACE(2), H5T_NATIVE_INT64, &made));
    CHECK(h5slab_mpi_basic_count(made, NULL, &basic) == 1 &&
          basic == name_of(H5T_NATIVE_INT64, H5SLAB_MPI_NAMES_C));
    MPI_Type_free(&made);
}

static void other_values_are_refused(void) {
    MPI_Datatype made = MPI_FLOAT;
    CHECK_FAILS(h5slab_mpi_type_with_names(SPACE(2), H5T_NATIVE_INT, -1, &made), "names is -1");
    CHECK_FAILS(h5slab_mpi_type_with_names(SPACE(2), H5T_NATIVE_INT, FAMILIES, &made), "names is 4");
    CHECK(made == MPI_FLOAT);
}

int main(void) {
    start_ranks();
    RUN(numbers_accumulate_under_each_name);
    RUN(what_has_no_such_name_keeps_cs);
    RUN(the_default_is_cs_names);
    RUN(other_values_are_refused);
    return finish_ranks();
}
