/* Making, changing and querying datatypes. */
#include "fixture.h"

#include <string.h>

static hid_t array_of(hid_t base, hsize_t length) {
    return CHECK_OK(H5Tarray_create2(base, 1, &length));
}

static hid_t sized(H5T_class_t type_class, size_t size) {
    return CHECK_OK(H5Tcreate(type_class, size));
}

static void check_text(char *text, const char *expected) {
    CHECK(text && strcmp(text, expected) == 0);
    H5free_memory(text);
}

static void predefined_floats_have_their_fields(void) {
    const struct {
        hid_t type;
        size_t size, exponent, mantissa, bias;
    } floats[] = {
        {H5T_IEEE_F16BE, 2, 5, 10, 15}, {H5T_VAX_F32, 4, 8, 23, 129}, {H5T_VAX_F64, 8, 11, 52, 1025},
#ifdef H5T_FLOAT_F4E2M1
        {H5T_FLOAT_BFLOAT16LE, 2, 8, 7, 127}, {H5T_FLOAT_F8E4M3, 1, 4, 3, 7},
        {H5T_FLOAT_F6E2M3, 1, 2, 3, 1}, {H5T_FLOAT_F4E2M1, 1, 2, 1, 1},
        {H5T_COMPLEX_IEEE_F32BE, 8, 8, 23, 127},
#endif
    };
    for (size_t i = 0; i < LENGTH(floats); i++) {
        size_t at[5], exponent = floats[i].exponent, mantissa = floats[i].mantissa;
        describe_case("float %zu", i);
        CHECK_OK(H5Tget_fields(floats[i].type, at, at + 1, at + 2, at + 3, at + 4));
        CHECK_ARRAY(size_t, at, exponent + mantissa, mantissa, exponent, 0, mantissa);
        CHECK_EQ(H5Tget_precision(floats[i].type), exponent + mantissa + 1);
        CHECK_EQ(H5Tget_size(floats[i].type), floats[i].size);
        CHECK_EQ(H5Tget_ebias(floats[i].type), floats[i].bias);
    }
    CHECK_EQ(H5Tget_size(H5T_NATIVE_LDOUBLE), sizeof(long double));
}

static void size_precision_and_offset_make_room_for_each_other(void) {
    hid_t type = H5Tcopy(H5T_STD_I32LE);
    CHECK_OK(H5Tset_offset(type, 16));
    CHECK_EQ(H5Tget_size(type), 6);
    CHECK_OK(H5Tset_precision(type, 8));
    CHECK_OK(H5Tset_size(type, 2));
    CHECK_EQ(H5Tget_offset(type), 8);
    CHECK_OK(H5Tset_precision(type, 70));
    CHECK_EQ(H5Tget_size(type), 9);
    CHECK_EQ(H5Tget_offset(type), 0);

    type = H5Tcopy(H5T_IEEE_F32LE);
    CHECK(H5Tset_size(type, 2) < 0);
    CHECK(H5Tset_precision(type, 16) < 0);
    CHECK(H5Tset_fields(type, 30, 23, 8, 0, 23) < 0);
    CHECK(H5Tset_fields(type, 32, 23, 8, 0, 23) < 0);
    CHECK_EQ(H5Tequal(type, H5T_IEEE_F32LE), 1);
    CHECK_OK(H5Tset_fields(type, 15, 10, 5, 0, 10));
    CHECK_OK(H5Tset_size(type, 2));
    CHECK_OK(H5Tset_ebias(type, 15));
    CHECK_EQ(H5Tequal(type, H5T_IEEE_F16LE), 1);
}

static void setters_reach_the_base(void) {
    hid_t array = array_of(H5T_STD_I32BE, 3), sequence = H5Tvlen_create(array);
    CHECK_OK(H5Tset_precision(array, 64));
    CHECK_EQ(H5Tget_size(array), 24);
#if H5_VERSION_GE(2, 0, 0)
    CHECK(H5Tset_size(array, 48) < 0);
#endif
    CHECK_OK(H5Tset_sign(sequence, H5T_SGN_NONE));
    CHECK_OK(H5Tset_order(sequence, H5T_ORDER_LE));
    CHECK_EQ(H5Tget_size(sequence), sizeof(hvl_t));
    CHECK_EQ(H5Tequal(H5Tget_super(sequence), array_of(H5T_STD_U32LE, 3)), 1);
    CHECK_EQ(H5Tget_order(array), H5T_ORDER_BE);

    hid_t opaque = array_of(sized(H5T_OPAQUE, 5), 2);
    check_text(H5Tget_tag(opaque), "");
    CHECK_OK(H5Tset_tag(opaque, "raw"));
    check_text(H5Tget_tag(opaque), "raw");

    hid_t string = H5Tcopy(H5T_FORTRAN_S1);
    CHECK_OK(H5Tset_size(string, H5T_VARIABLE));
    CHECK_EQ(H5Tis_variable_str(string), 1);
    CHECK_EQ(H5Tget_class(string), H5T_STRING);
    CHECK_EQ(H5Tget_strpad(array_of(string, 2)), H5T_STR_SPACEPAD);
}

static void compounds_keep_their_members_apart(void) {
    hid_t one = sized(H5T_COMPOUND, 16), other = sized(H5T_COMPOUND, 16);
    CHECK_OK(H5Tinsert(one, "high", 8, H5T_STD_I32BE));
    CHECK(H5Tinsert(one, "high", 0, H5T_STD_I16LE) < 0);
    CHECK(H5Tinsert(one, "low", 7, H5T_STD_I16LE) < 0);
    CHECK(H5Tinsert(one, "low", 11, H5T_STD_I16LE) < 0);
    CHECK(H5Tinsert(one, "low", 15, H5T_STD_I16LE) < 0);
    CHECK_OK(H5Tinsert(one, "low", 2, H5T_STD_I16LE));
    CHECK_OK(H5Tinsert(other, "low", 2, H5T_STD_I16LE));
    CHECK_EQ(H5Tequal(one, other), 0);
    CHECK_OK(H5Tinsert(other, "high", 8, H5T_STD_I32BE));
    CHECK_EQ(H5Tequal(one, other), 1);
    CHECK_EQ(H5Tget_member_index(one, "low"), 1);
    CHECK_EQ(H5Tget_order(one), H5T_ORDER_MIXED);
    CHECK_EQ(H5Tdetect_class(one, H5T_INTEGER), 1);
    CHECK_EQ(H5Tdetect_class(one, H5T_FLOAT), 0);
    CHECK(H5Tset_size(one, 11) < 0);

    hid_t array = array_of(one, 3);
    CHECK_OK(H5Tpack(array));
    CHECK_EQ(H5Tget_size(array), 18);
    CHECK_EQ(H5Tget_size(one), 16);
    CHECK_OK(H5Tpack(one));
    check_text(H5Tget_member_name(one, 1), "high");
    CHECK_EQ(H5Tget_member_offset(one, 1), 2);
    CHECK_OK(H5Tset_order(one, H5T_ORDER_BE));
    CHECK_EQ(H5Tequal(H5Tget_member_type(one, 0), H5T_STD_I16BE), 1);
}

static void enums_map_names_and_values(void) {
    const unsigned char minus_two[] = {0xff, 0xfe}, large[] = {1, 2};
    char name[8];
    short value;
    hid_t type = H5Tenum_create(H5T_STD_I16BE);
    CHECK_OK(H5Tenum_insert(type, "down", minus_two));
    CHECK(H5Tenum_insert(type, "down", large) < 0);
    CHECK(H5Tenum_insert(type, "up", minus_two) < 0);
    CHECK_OK(H5Tenum_insert(type, "up", large));
    CHECK(H5Tset_order(type, H5T_ORDER_LE) < 0);
    CHECK(H5Tenum_nameof(type, large, name, 2) < 0);
    CHECK_OK(H5Tenum_nameof(type, large, name, 3));
    CHECK_ARRAY(char, name, 'u', 'p', 0);

    hid_t native = H5Tget_native_type(type, H5T_DIR_DEFAULT);
    CHECK_OK(H5Tenum_valueof(native, "down", &value));
    CHECK_EQ(value, -2);
    CHECK_OK(H5Tget_member_value(native, 1, &value));
    CHECK_EQ(value, 258);
}

static void a_native_compound_is_a_struct(void) {
    typedef struct {
        signed char tag;
        wide_float_t wide;
        short pair[2];
        char *text;
        unsigned char last;
    } record_t;
    const hid_t types[] = {H5T_STD_I8BE, WIDE_FLOAT, array_of(H5T_STD_I16BE, 2),
                           sized(H5T_STRING, H5T_VARIABLE), H5T_STD_B8BE};
    hid_t type = sized(H5T_COMPOUND, 200);
    size_t offsets[LENGTH(types)];
    for (size_t i = 0; i < LENGTH(types); i++)
        CHECK_OK(H5Tinsert(type, &"abcde"[i], 150 - 33 * i, types[i]));
    hid_t native = H5Tget_native_type(type, H5T_DIR_ASCEND);
    for (unsigned i = 0; i < LENGTH(types); i++)
        offsets[i] = H5Tget_member_offset(native, i);
    CHECK_ARRAY(size_t, offsets, 0, HOFFSET(record_t, wide), HOFFSET(record_t, pair),
                HOFFSET(record_t, text), HOFFSET(record_t, last));
    CHECK_EQ(H5Tget_size(native), sizeof(record_t));
    CHECK_EQ(H5Tequal(H5Tget_member_type(native, 2), array_of(H5T_NATIVE_SHORT, 2)), 1);
}

static void locked_and_predefined_types_are_read_only(void) {
    const hid_t types[] = {H5T_STD_I32LE, H5Tcopy(H5T_STD_I32LE)};
    for (size_t i = 0; i < LENGTH(types); i++) {
        CHECK_OK(H5Tlock(types[i]));
        CHECK(H5Tset_size(types[i], 8) < 0);
        CHECK(H5Tclose(types[i]) < 0);
        CHECK_EQ(H5Tcommitted(types[i]), 0);
        CHECK_OK(H5Tset_size(H5Tcopy(types[i]), 8));
    }
}

#if H5_VERS_MAJOR >= 2
#define DECODE H5Tdecode2
#else
#define DECODE(bytes, size) H5Tdecode(bytes)
#endif

static void strings_keep_what_is_said_of_their_characters(void) {
    hid_t fixed = H5Tcopy(H5T_C_S1), variable = H5Tcopy(H5T_C_S1);
    unsigned char bytes[64];
    size_t size = sizeof bytes;
    H5T_pad_t below, above;
    CHECK_OK(H5Tset_size(variable, H5T_VARIABLE));
    for (int i = 0; i < 2; i++) {
        hid_t text = i ? fixed : variable;
        CHECK_OK(H5Tset_order(text, H5T_ORDER_BE));
        CHECK_OK(H5Tset_pad(text, H5T_PAD_ONE, H5T_PAD_ZERO));
        CHECK_EQ(H5Tget_order(text), H5T_ORDER_BE);
        CHECK(H5Tget_pad(text, &below, &above) == 0 && below == H5T_PAD_ONE && above == H5T_PAD_ZERO);
    }
    CHECK_OK(H5Tset_order(fixed, H5T_ORDER_NONE));
    CHECK_EQ(H5Tget_order(fixed), H5T_ORDER_NONE);
    CHECK_OK(H5Tset_sign(variable, H5T_SGN_2));
    CHECK_OK(H5Tencode(variable, bytes, &size));
    hid_t decoded = CHECK_OK(DECODE(bytes, size));
    CHECK_EQ(H5Tget_order(decoded), H5T_ORDER_BE);
    CHECK_EQ(H5Tget_sign(decoded), H5T_SGN_2);
    CHECK_EQ(H5Tget_order(H5Tget_super(decoded)), H5T_ORDER_BE);
}

int main(void) {
    RUN(predefined_floats_have_their_fields);
    RUN(size_precision_and_offset_make_room_for_each_other);
    RUN(setters_reach_the_base);
    RUN(compounds_keep_their_members_apart);
    RUN(enums_map_names_and_values);
    RUN(a_native_compound_is_a_struct);
    RUN(locked_and_predefined_types_are_read_only);
    RUN(strings_keep_what_is_said_of_their_characters);
    H5close();
    return finish();
}
