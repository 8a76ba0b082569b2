/* A conversion that the program has registered wins, in a read and in the other calls. */
#define _GNU_SOURCE
#include "files.h"

enum { COUNT = 3000 };
enum { NUMBER, ARRAY, MEMBER, NESTED, BESIDE_A_REFERENCE, SHAPES };

/* From an int of either order to a float, which it makes -1. */
static herr_t minus_one(hid_t src, hid_t dst, H5T_cdata_t *data, size_t count, size_t stride, size_t background_stride,
                        void *buffer, void *background, hid_t dxpl) {
    (void)background_stride, (void)background, (void)dxpl;
    if (data->command == H5T_CONV_INIT) return H5Tget_size(src) == 4 && H5Tget_size(dst) == 4 ? 0 : -1;
    for (size_t i = 0; data->command == H5T_CONV_CONV && i < count; i++)
        memcpy((char *)buffer + i * (stride ? stride : 4), &(float){-1}, 4);
    return 0;
}

/* It starts with `number`. */
static hid_t shaped(hid_t number, int shape) {
    if (shape == NUMBER) return H5Tcopy(number);
    if (shape == ARRAY) return H5Tarray_create2(number, 1, DIMS(2));
    hid_t record = H5Tcreate(H5T_COMPOUND, 8 + sizeof(H5R_ref_t));
    CHECK_OK(H5Tinsert(record, "x", 0, shape == NESTED ? shaped(number, ARRAY) : number));
    CHECK_OK(H5Tinsert(record, "other", 8, shape == BESIDE_A_REFERENCE ? H5T_STD_REF : H5T_NATIVE_LONG));
    return record;
}

static void expect_everywhere(hid_t number, float expected) {
    static float zeros[COUNT * 18], result[COUNT * 18];
    for (int shape = 0; shape < SHAPES; shape++) {
        describe_case("shape %d, expecting %g", shape, expected);
        hid_t from = shaped(number, shape), to = shaped(H5T_NATIVE_FLOAT, shape), line = SPACE(COUNT);
        result[0] = 5;
        CHECK_OK(H5Dtransfer_convert(line, zeros, from, H5S_ALL, result, to, H5P_DEFAULT));
        CHECK_ARRAY(float, result, expected);
        if (shape == BESIDE_A_REFERENCE) continue;

        hid_t file = new_file(), set = H5Dcreate2(file, "x", from, line, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        CHECK_OK(H5Dwrite(set, from, H5S_ALL, H5S_ALL, H5P_DEFAULT, zeros));
        set = H5Dopen2(file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT), "x", H5P_DEFAULT);
        hid_t half = with_slab(SPACE(COUNT), DIMS(0), DIMS(2), DIMS(COUNT / 2));
        result[0] = 5;
        reset("reads");
        CHECK_OK(h5slab_read(set, to, half, half, H5P_DEFAULT, result));
        CHECK_ARRAY(float, result, expected);
        CHECK_EQ(count_of("reads"), expected == 0);
        close_all(file);
    }
}

static void hard_and_soft_functions_win(void) {
    expect_everywhere(H5T_NATIVE_INT, 0);
    expect_everywhere(H5T_STD_I32BE, 0);
    CHECK_OK(H5Tregister(H5T_PERS_SOFT, "soft", H5T_STD_I32BE, H5T_NATIVE_FLOAT, minus_one));
    expect_everywhere(H5T_STD_U32BE, -1);
    /* A soft function does not replace one of HDF5's hard ones. */
    expect_everywhere(H5T_NATIVE_INT, 0);
    CHECK_OK(H5Tregister(H5T_PERS_HARD, "hard", H5T_NATIVE_UINT, H5T_NATIVE_FLOAT, minus_one));
    expect_everywhere(H5T_NATIVE_UINT, -1);
}

static void h5slabs_own_functions_do_not_count(void) {
    close_owned_spaces();
    CHECK_OK(H5close());
    CHECK_OK(h5slab_register_conversions());
    expect_everywhere(H5T_STD_I32BE, 0);
}

static void asking_hdf5_about_a_pair_that_it_lacks_does_no_harm(void) {
    hid_t utf8 = H5Tcopy(H5T_C_S1), empty = H5Tcreate(H5T_COMPOUND, 4);
    CHECK_OK(H5Tset_cset(utf8, H5T_CSET_UTF8));
    const hid_t pairs[][2] = {{H5T_C_S1, utf8}, {empty, shaped(H5T_NATIVE_INT, MEMBER)}};
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        unsigned flags;
        CHECK_OK(h5slab_query_conversion(pairs[i][0], pairs[i][1], &flags));
        CHECK_EQ(H5Eget_num(H5E_DEFAULT), 0);
    }
}

int main(void) {
    RUN(asking_hdf5_about_a_pair_that_it_lacks_does_no_harm);
    RUN(hard_and_soft_functions_win);
    RUN(h5slabs_own_functions_do_not_count);
    unlink(scratch());
    return finish();
}
