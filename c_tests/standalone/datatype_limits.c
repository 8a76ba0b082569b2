/* The limits on datatypes, and the H5T calls whose answers are not HDF5's. */
#include "fixture.h"

#include <float.h>

static void nesting_stops_at_its_limit(void) {
    hid_t type = H5T_NATIVE_INT;
    for (int level = 0; level < 64; level++)
        type = CHECK_OK(H5Tvlen_create(type));
    CHECK_FAILS(H5Tvlen_create(type), "nested", "64");
}

/* Each level holds the one below twice, behind pointers so that the size stays small. */
static hid_t doubled(int levels) {
    hid_t type = H5T_STD_I16BE;
    for (int level = 0; level < levels; level++) {
        hid_t half = H5Tvlen_create(type);
        type = H5Tcreate(H5T_COMPOUND, 3 * sizeof(hvl_t));
        CHECK_OK(H5Tinsert(type, "left", 0, half));
        CHECK_OK(H5Tinsert(type, "right", 2 * sizeof(hvl_t), half));
    }
    return type;
}

static void shared_parts_count_at_each_use(void) {
    hid_t half = doubled(19), whole = H5Tcreate(H5T_COMPOUND, 256);
    CHECK_EQ(H5Tequal(half, doubled(19)), 1);
    CHECK_FAILS(H5Tinsert(whole, "a", 0, H5Tvlen_create(H5Tvlen_create(H5Tvlen_create(half)))),
                "parts", "2097152");
    CHECK_EQ(H5Tget_nmembers(whole), 0);
    CHECK_OK(H5Tpack(half));
    CHECK_EQ(H5Tget_size(half), 2 * sizeof(hvl_t));
}

static void sizes_do_not_overflow(void) {
    const hsize_t dims[] = {1ull << 32, 1ull << 32};
    hid_t number = H5Tcopy(H5T_NATIVE_INT);
    CHECK_FAILS(H5Tarray_create2(number, 2, dims), "overflows");
    CHECK_FAILS(H5Tcreate(H5T_COMPOUND, H5T_VARIABLE), "overflows");
    CHECK_FAILS(H5Tinsert(H5Tcreate(H5T_COMPOUND, 8), "a", SIZE_MAX - 1, number), "past the size");
    CHECK_FAILS(H5Tset_size(number, 8192), "8191");
    CHECK_FAILS(H5Tset_offset(number, 65528), "8191");
    CHECK_FAILS(H5Tset_precision(number, SIZE_MAX), "65528");
    CHECK_EQ(H5Tequal(number, H5T_NATIVE_INT), 1);
}

static void many_members_go_in_with_queries_between(void) {
    enum { COUNT = SCALED(100000) };
    hid_t record = H5Tcreate(H5T_COMPOUND, COUNT), names = H5Tenum_create(H5T_NATIVE_INT);
    for (int i = 0; i < COUNT; i++) {
        char name[16];
        int place = i * 7919 % COUNT;
        snprintf(name, sizeof name, "%d", place);
        CHECK_OK(H5Tinsert(record, name, (size_t)place, H5T_NATIVE_CHAR));
        CHECK_OK(H5Tenum_insert(names, name, &place));
        CHECK_EQ(H5Tget_member_index(record, name), i);
        CHECK_EQ(H5Tget_nmembers(names), i + 1);
    }
}

static void variable_strings_differ_by_character_set(void) {
    hid_t ascii = H5Tcreate(H5T_STRING, H5T_VARIABLE), utf8 = H5Tcopy(ascii);
    CHECK_OK(H5Tset_cset(utf8, H5T_CSET_UTF8));
    CHECK_EQ(H5Tequal(ascii, utf8), 0);
}

static void an_enum_is_whole_after_every_change(void) {
    hid_t type = H5Tenum_create(H5T_NATIVE_INT);
    CHECK_OK(H5Tset_size(type, 1));
    CHECK_EQ(H5Tget_size(type), 1);
    CHECK_OK(H5Tenum_insert(type, "one", "\1"));
    CHECK_FAILS(H5Tset_precision(H5Tvlen_create(type), 32), "already has members");
    CHECK_OK(H5Tlock(type));
    CHECK_FAILS(H5Tenum_insert(type, "two", "\2"), "locked");
}

static void meaningless_types_are_refused(void) {
    CHECK_FAILS(H5Tcreate(H5T_FLOAT, 4), "copy a predefined type");
    CHECK_FAILS(H5Tset_fields(H5Tcopy(H5T_IEEE_F32LE), 31, 0, 8, 0, 23), "overlap");
    CHECK_FAILS(H5Tset_order(H5Tcopy(H5T_STD_I8LE), H5T_ORDER_VAX), "even size");
}

static void long_double_is_the_compilers(void) {
#ifdef LONG_DOUBLE_IS_OPAQUE
    long double value = 1;
    CHECK_FAILS(H5Tconvert(H5T_NATIVE_LDOUBLE, H5T_NATIVE_INT, 1, &value, NULL, H5P_DEFAULT), "opaque");
#else
    size_t mantissa = 0;
    CHECK_OK(H5Tget_fields(H5T_NATIVE_LDOUBLE, NULL, NULL, NULL, NULL, &mantissa));
    CHECK_EQ(mantissa + (H5Tget_norm(H5T_NATIVE_LDOUBLE) == H5T_NORM_IMPLIED), LDBL_MANT_DIG);
    CHECK_EQ(H5Tget_ebias(H5T_NATIVE_LDOUBLE), LDBL_MAX_EXP - 1);
#endif
}

static void closing_needs_no_event_set(void) {
    hid_t type = H5Tcopy(H5T_NATIVE_INT);
    CHECK(H5Tclose_async(type, 5) < 0);
    CHECK_OK(H5Tclose_async(type, H5ES_NONE));
    CHECK(H5Tclose(type) < 0);
}

int main(void) {
    RUN(nesting_stops_at_its_limit);
    RUN(shared_parts_count_at_each_use);
    RUN(sizes_do_not_overflow);
    RUN(many_members_go_in_with_queries_between);
    RUN(variable_strings_differ_by_character_set);
    RUN(an_enum_is_whole_after_every_change);
    RUN(meaningless_types_are_refused);
    RUN(long_double_is_the_compilers);
    RUN(closing_needs_no_event_set);
    H5close();
    return finish();
}
