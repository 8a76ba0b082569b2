/* The native type of a short float. An HDF5 that has H5T_NATIVE_FLOAT16 passes the first test too. */
#include "check.h"

static void a_half_stays_a_half(void) {
    hid_t record = H5Tcreate(H5T_COMPOUND, 3);
    CHECK_OK(H5Tinsert(record, "byte", 0, H5T_STD_U8BE));
    CHECK_OK(H5Tinsert(record, "half", 1, H5T_IEEE_F16BE));
    for (H5T_direction_t direction = H5T_DIR_ASCEND; direction <= H5T_DIR_DESCEND; direction++) {
        CHECK_EQ(H5Tequal(H5Tget_native_type(H5T_IEEE_F16BE, direction), H5T_NATIVE_FLOAT16), 1);
        CHECK_EQ(H5Tequal(H5Tget_native_type(H5T_IEEE_F16LE, direction), H5T_NATIVE_FLOAT16), 1);
        hid_t native = H5Tget_native_type(record, direction);
        CHECK_EQ(H5Tget_size(native), 4);
        CHECK_EQ(H5Tget_member_offset(native, 1), 2);
    }
}

#ifndef TEST_REAL_HDF5
static size_t native_size(hid_t type) { return H5Tget_size(H5Tget_native_type(type, H5T_DIR_ASCEND)); }

static void others_become_halves_only_if_every_value_fits(void) {
    hid_t large = H5Tcopy(H5T_IEEE_F16LE), small = H5Tcopy(H5T_IEEE_F16LE);
    CHECK_OK(H5Tset_ebias(large, 14));
    CHECK_OK(H5Tset_ebias(small, 16));
    CHECK_EQ(native_size(H5T_FLOAT_F8E4M3), 2);
    CHECK_EQ(native_size(H5T_FLOAT_F8E5M2), 2);
    CHECK_EQ(native_size(H5T_FLOAT_BFLOAT16LE), 4);
    CHECK_EQ(native_size(large), 4);
    CHECK_EQ(native_size(small), 4);
}
#endif

int main(void) {
    RUN(a_half_stays_a_half);
#ifndef TEST_REAL_HDF5
    RUN(others_become_halves_only_if_every_value_fits);
#endif
    return finish();
}
