/* Conversions between classes of types that HDF5 keeps apart. */
#include <h5slab.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

static herr_t convert(hsize_t count, const void *src, hid_t from, void *dst, hid_t to, hid_t dxpl) {
    return H5Dtransfer_convert(SPACE(count), src, from, H5S_ALL, dst, to, dxpl);
}

static hid_t text(size_t size, H5T_str_t pad, H5T_cset_t charset) {
    hid_t type = H5Tcopy(H5T_C_S1);
    CHECK(H5Tset_size(type, size) >= 0 && H5Tset_strpad(type, pad) >= 0 && H5Tset_cset(type, charset) >= 0);
    return type;
}

static void fixed_strings_and_variable_ones(void) {
    hid_t variable = text(H5T_VARIABLE, H5T_STR_NULLTERM, H5T_CSET_ASCII);
    const struct {
        H5T_str_t pad;
        const char *fixed, *longest;
    } cases[] = {{H5T_STR_NULLTERM, "a b\0abc\0\0\0\0\0", "abc"},
                 {H5T_STR_NULLPAD, "a b\0abcd\0\0\0\0", "abcd"},
                 {H5T_STR_SPACEPAD, "a b abcd    ", "abcd"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        hid_t type = text(4, cases[i].pad, H5T_CSET_ASCII);
        char fixed[12], *back[3];
        CHECK_OK(convert(3, (const char *[]){"a b", "abcdef", NULL}, variable, fixed, type, H5P_DEFAULT));
        CHECK(memcmp(fixed, cases[i].fixed, sizeof fixed) == 0);
        CHECK_OK(convert(3, fixed, type, back, variable, H5P_DEFAULT));
        CHECK(!strcmp(back[0], "a b") && !strcmp(back[1], cases[i].longest) && !strcmp(back[2], ""));
        for (int k = 0; k < 3; k++) free(back[k]);
    }
    CHECK_FAILS(convert(1, "abc", text(4, H5T_STR_NULLTERM, H5T_CSET_UTF8), destination, variable, H5P_DEFAULT), "UTF-8");
}

static void shortening_keeps_characters_whole(void) {
    /* Characters of one, two, three and four bytes. */
    const char *word = "a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80z";
    const size_t kept[] = {0, 1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 11};
    hid_t sources[] = {text(12, H5T_STR_NULLTERM, H5T_CSET_UTF8), text(H5T_VARIABLE, H5T_STR_NULLTERM, H5T_CSET_UTF8)};
    for (size_t room = 1; room < LENGTH(kept); room++)
        for (int pad = H5T_STR_NULLTERM; pad <= H5T_STR_SPACEPAD; pad++)
            for (int is_variable = 0; is_variable < 2; is_variable++) {
                describe_case("room %zu, padding %d", room, pad);
                size_t size = room + (pad == H5T_STR_NULLTERM);
                char got[16], wanted[16];
                memcpy(memset(wanted, pad == H5T_STR_SPACEPAD ? ' ' : 0, size), word, kept[room]);
                CHECK_OK(convert(1, is_variable ? (const void *)&word : word, sources[is_variable], got,
                                 text(size, (H5T_str_t)pad, H5T_CSET_UTF8), H5P_DEFAULT));
                CHECK(memcmp(got, wanted, size) == 0);
                close_owned_spaces();
            }
    char bytes[2];
    CHECK_OK(convert(1, word, text(12, H5T_STR_NULLTERM, H5T_CSET_ASCII), bytes,
                     text(2, H5T_STR_NULLPAD, H5T_CSET_ASCII), H5P_DEFAULT));
    CHECK(memcmp(bytes, word, 2) == 0);
}

static hid_t labels(hid_t base, const char *first, const void *value, const char *second, const void *other) {
    hid_t type = H5Tenum_create(base);
    CHECK(H5Tenum_insert(type, first, value) >= 0 && H5Tenum_insert(type, second, other) >= 0);
    return type;
}

static H5T_conv_ret_t answer(H5T_conv_except_t kind, hid_t from, hid_t to, void *src, void *dst, void *verdict) {
    CHECK(kind == H5T_CONV_EXCEPT_RANGE_HI && H5Tget_class(from) == H5T_INTEGER && H5Tget_class(to) == H5T_ENUM);
    *(int8_t *)dst = *(int *)src < 0 ? -5 : 127;
    return *(H5T_conv_ret_t *)verdict;
}

static void integers_become_labels_or_exceptions(void) {
    hid_t type = labels(H5T_NATIVE_INT8, "low", &(int8_t){-5}, "high", &(int8_t){127}), dxpl = H5Pcreate(H5P_DATASET_XFER);
    /* Neither saturating nor wrapping may land on a label. */
    const int values[] = {127, -5, 3, 1000, -261};
    int8_t got[5] = {0};
    H5T_conv_ret_t verdict = H5T_CONV_ABORT;
    CHECK_OK(H5Pset_type_conv_cb(dxpl, answer, &verdict));
    CHECK_FAILS(convert(5, values, H5T_NATIVE_INT, got, type, dxpl), "aborted");
    CHECK_ARRAY(int8_t, got, 127, -5, 0, 0, 0);
    verdict = H5T_CONV_HANDLED;
    CHECK_OK(convert(5, values, H5T_NATIVE_INT, got, type, dxpl));
    CHECK_ARRAY(int8_t, got, 127, -5, 127, 127, -5);
    CHECK_OK(convert(5, values, H5T_NATIVE_INT, got, type, H5P_DEFAULT));
    CHECK_ARRAY(int8_t, got, 127, -5, -1, -1, -1);
    CHECK_OK(convert(3, "\0\x7f\xff\xfb\0\0", H5T_STD_U16BE, got, type, H5P_DEFAULT));
    CHECK_ARRAY(int8_t, got, 127, -1, -1);
    CHECK_OK(H5Pclose(dxpl));
}

static void bitfields_and_labels(void) {
    hid_t type = labels(H5T_STD_I16BE, "FALSE", "\0\0", "TRUE", "\0\1"), nibble = H5Tcopy(H5T_STD_B8LE);
    uint8_t got[6], back[2];
    CHECK_OK(convert(3, "\1\0\2", H5T_NATIVE_B8, got, type, H5P_DEFAULT));
    CHECK_ARRAY(uint8_t, got, 0, 1, 0, 0, 255, 255);
    CHECK_OK(convert(2, got, type, back, H5T_NATIVE_B8, H5P_DEFAULT));
    CHECK_ARRAY(uint8_t, back, 1, 0);
    CHECK(H5Tset_precision(nibble, 4) >= 0 && H5Tset_offset(nibble, 2) >= 0);
    CHECK_OK(convert(2, "\xc3\x47", nibble, got, type, H5P_DEFAULT));
    CHECK_ARRAY(uint8_t, got, 0, 0, 0, 1);
}

static void logicals_and_booleans(void) {
    hid_t logical = labels(H5T_NATIVE_INT, ".FALSE.", &(int){0}, ".TRUE.", &(int){1});
    hid_t booleans[] = {labels(H5T_NATIVE_INT8, "FALSE", "\0", "TRUE", "\1"),
                        labels(H5T_NATIVE_INT8, "true", "\0", "false", "\7")};
    for (int is_odd = 0; is_odd < 2; is_odd++) {
        int8_t got[3], no = is_odd ? 7 : 0, yes = !is_odd;
        /* Some compilers set every bit for true. */
        CHECK_OK(convert(3, (int[]){0, 1, -1}, logical, got, booleans[is_odd], H5P_DEFAULT));
        CHECK_ARRAY(int8_t, got, no, yes, yes);
        CHECK_OK(convert(3, got, booleans[is_odd], destination, logical, H5P_DEFAULT));
        CHECK_ARRAY(int, destination, 0, 1, 1, UNSET);
    }
}

#if H5_VERS_MAJOR >= 2
static void complex_numbers_and_records(void) {
    struct {
        float i;
        int16_t r;
    } parts[] = {{-2.5f, 7}, {9e4f, -300}};
    double numbers[4];
    hid_t type = H5Tcreate(H5T_COMPOUND, sizeof *parts), other = H5Tcreate(H5T_COMPOUND, 8);
    CHECK(H5Tinsert(type, "i", 0, H5T_NATIVE_FLOAT) >= 0 && H5Tinsert(type, "r", 4, H5T_NATIVE_INT16) >= 0);
    CHECK_OK(convert(2, parts, type, numbers, H5T_NATIVE_DOUBLE_COMPLEX, H5P_DEFAULT));
    CHECK_ARRAY(double, numbers, 7, -2.5, -300, 9e4);
    CHECK_OK(convert(2, (float[]){1.5f, 2.5f, 1e9f, -4}, H5T_NATIVE_FLOAT_COMPLEX, parts, type, H5P_DEFAULT));
    CHECK(parts[0].r == 1 && parts[0].i == 2.5f && parts[1].r == INT16_MAX && parts[1].i == -4);
    CHECK(H5Tinsert(other, "x", 0, H5T_NATIVE_INT) >= 0 && H5Tinsert(other, "y", 4, H5T_NATIVE_INT) >= 0);
    CHECK_FAILS(convert(1, source, other, numbers, H5T_NATIVE_DOUBLE_COMPLEX, H5P_DEFAULT), "no conversion");
}
#endif

/* The types stay open until the program ends. */
int main(void) {
    RUN(fixed_strings_and_variable_ones);
    RUN(shortening_keeps_characters_whole);
    RUN(integers_become_labels_or_exceptions);
    RUN(bitfields_and_labels);
    RUN(logicals_and_booleans);
#if H5_VERS_MAJOR >= 2
    RUN(complex_numbers_and_records);
#endif
    return finish();
}
