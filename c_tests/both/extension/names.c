/* Enums and records go by name. A pair with no name in common would lose every value. */
#include <h5slab.h>
#include <math.h>

#include "fixture.h"

static hid_t flag(const char *no, const char *yes) {
    hid_t type = H5Tenum_create(H5T_NATIVE_INT);
    CHECK_OK(H5Tenum_insert(type, no, &(int){0}));
    CHECK_OK(H5Tenum_insert(type, yes, &(int){1}));
    return type;
}

static hid_t record(const char *first, hid_t first_type, const char *second, hid_t second_type) {
    size_t size = H5Tget_size(first_type);
    hid_t type = H5Tcreate(H5T_COMPOUND, size + H5Tget_size(second_type));
    CHECK_OK(H5Tinsert(type, first, 0, first_type));
    CHECK_OK(H5Tinsert(type, second, size, second_type));
    return type;
}

static void check_refused(hid_t src, hid_t dst, const char *src_name, const char *dst_name) {
    unsigned flags;
    CHECK_FAILS(H5Dtransfer_convert(SPACE(2), source, src, H5S_ALL, destination, dst, H5P_DEFAULT),
                "no name in common", src_name, dst_name);
    CHECK_FAILS(H5Dplan_create(SPACE(2), src, H5S_BLOCK, dst, H5P_DEFAULT), src_name, dst_name);
    CHECK_FAILS(h5slab_query_conversion(src, dst, &flags), src_name, dst_name);
    CHECK_EQ(cells_changed(), 0);
}

static void check_refused_at_any_depth(hid_t src, hid_t dst, const char *src_name, const char *dst_name) {
    hid_t number = H5T_NATIVE_INT;
    check_refused(src, dst, src_name, dst_name);
    check_refused(H5Tarray_create2(src, 1, DIMS(2)), H5Tarray_create2(dst, 1, DIMS(2)), src_name, dst_name);
    check_refused(H5Tvlen_create(src), H5Tvlen_create(dst), src_name, dst_name);
    check_refused(record("n", number, "inner", src), record("n", number, "inner", dst), "inner", dst_name);
    /* A host might convert the first member, and would then lose the second. */
    check_refused(record("n", number, "inner", src), record("n", flag("a", "b"), "inner", dst),
                  src_name, dst_name);
}

static void enums_with_no_label_in_common(void) {
    check_refused_at_any_depth(flag("no %s", "yes"), flag("off", "on"), "\"no %s\"", "\"off\"");
    check_refused(flag("false", "true"), flag("FALSE", "TRUE"), "false", "FALSE");
}

static void records_with_no_member_in_common(void) {
    hid_t number = H5T_NATIVE_INT;
    check_refused_at_any_depth(record("re", number, "im", number), record("x", number, "y", number),
                               "\"re\"", "\"x\"");
}

static void one_name_is_enough(void) {
    hid_t number = H5T_NATIVE_INT;
    CHECK_OK(H5Dtransfer_convert(SPACE(2), source, flag("on", "other"), H5S_ALL, destination,
                                 flag("off", "on"), H5P_DEFAULT));
    CHECK_OK(H5Dtransfer_convert(SPACE(1), source + 4, record("a", number, "b", number), H5S_ALL,
                                 destination + 2, record("b", number, "c", number), H5P_DEFAULT));
    CHECK_ARRAY(int, destination, 1, -1, 5, UNSET);
}

static void numbers_become_logicals(void) {
    enum { MANY = 600 };
    static long long integers[MANY];
    static int truths[MANY];
    hid_t logical = flag(".FALSE.", ".TRUE."), line = SPACE(MANY);
    int wrong = 0;
    for (int i = 0; i < MANY; i++) integers[i] = (i % 3 - 1) * (1LL << i % 63);
    CHECK_OK(H5Dtransfer_convert(line, integers, H5T_NATIVE_LLONG, H5S_ALL, truths, logical, H5P_DEFAULT));
    for (int i = 0; i < MANY; i++) wrong += truths[i] != (i % 3 != 1);
    CHECK_EQ(wrong, 0);
    CHECK_OK(H5Dtransfer_convert(SPACE(5), (double[]){0, -0.0, 0x1p-1074, -0.5, NAN}, H5T_NATIVE_DOUBLE,
                                 H5S_ALL, truths, logical, H5P_DEFAULT));
    CHECK_ARRAY(int, truths, 0, 0, 1, 1, 1);
    CHECK_OK(H5Dtransfer_convert(SPACE(2), source, flag("FALSE", "TRUE"), H5S_ALL, truths, logical, H5P_DEFAULT));
    CHECK_ARRAY(int, truths, 0, 1);
}

static void names_come_before_numbers_for_logicals_too(void) {
    hid_t logical = flag(".FALSE.", ".TRUE."), reversed = flag(".TRUE.", ".FALSE.");
    check_refused(logical, flag("off", "on"), ".FALSE.", "off");
    CHECK_OK(H5Dtransfer_convert(SPACE(2), source, reversed, H5S_ALL, destination, logical, H5P_DEFAULT));
    CHECK_OK(H5Dtransfer_convert(SPACE(2), source, logical, H5S_ALL, destination + 2, reversed, H5P_DEFAULT));
    CHECK_ARRAY(int, destination, 1, 0, 1, 0);
}

int main(void) {
    RUN(enums_with_no_label_in_common);
    RUN(records_with_no_member_in_common);
    RUN(one_name_is_enough);
    RUN(numbers_become_logicals);
    RUN(names_come_before_numbers_for_logicals_too);
    return finish();
}
