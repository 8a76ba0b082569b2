/* The arguments of the calls that encode and decode. c_tests/encoding checks the bytes. */
#include "fixture.h"

#include <string.h>

enum { ROOM = 200, MARK = 0xaa };

static herr_t encode_space(hid_t space, void *bytes, size_t *size) {
    return H5Sencode2(space, bytes, size, H5P_DEFAULT);
}

static void check_sizes(herr_t (*encode)(hid_t, void *, size_t *), hid_t id, size_t needed) {
    unsigned char bytes[ROOM];
    size_t size = ROOM;
    memset(bytes, MARK, ROOM);
    CHECK_OK(encode(id, NULL, &size));
    CHECK_EQ(size, needed);
    size = needed - 1;
    CHECK_OK(encode(id, bytes, &size));
    CHECK_EQ(size, needed);
    CHECK_EQ(bytes[0], MARK);
    size = ROOM;
    CHECK_OK(encode(id, bytes, &size));
    CHECK_EQ(size, ROOM);
    CHECK(bytes[needed - 1] != MARK && bytes[needed] == MARK);
    CHECK(encode(id, bytes, NULL) < 0);
    CHECK(encode(H5I_INVALID_HID, bytes, &size) < 0);
}

static void a_short_buffer_gets_only_the_size(void) {
    check_sizes(encode_space, SPACE(100), 47);
    check_sizes(H5Sencode1, strided(1, 5, 3), 79);
    check_sizes(H5Tencode, H5T_STD_I32LE, 14);
}

static void bad_arguments_are_named(void) {
    unsigned char space[ROOM], type[ROOM];
    size_t size = ROOM;
    CHECK_OK(H5Sencode1(SPACE(100), space, &size));
    CHECK_OK(H5Tencode(H5T_STD_I32LE, type, &size));
    CHECK_FAILS(H5Sencode2(SPACE(100), space, &size, H5T_STD_I32LE), "fapl");
    CHECK_FAILS(H5Sdecode(NULL), "buf", "null");
    CHECK_FAILS(H5Tdecode1(NULL), "buf", "null");
    CHECK_FAILS(H5Sdecode(type), "first byte", "is 3");
    CHECK_FAILS(H5Tdecode1(space), "first byte", "is 1");
    CHECK_FAILS(h5slab_decode_space(space, 46), "truncated", "47", "46");
    CHECK_FAILS(H5Tdecode2(type, 13), "truncated", "14", "13");
    CHECK_FAILS(H5Tdecode2(type, 0), "truncated");
}

#undef H5Tdecode

/* As objects compiled for 1.14 declare it; our header follows 2.2, which lacks the name. */
hid_t H5Tdecode(const void *buf);

static void the_name_of_hdf5_1_14_decodes(void) {
    hid_t type = CHECK_OK(H5Tdecode("\3\0\x10\x08\0\0\4\0\0\0\0\0\x20"));
    CHECK_EQ(H5Tequal(type, H5T_STD_I32LE), 1);
    CHECK_OK(H5Tclose(type));
}

int main(void) {
    RUN(a_short_buffer_gets_only_the_size);
    RUN(bad_arguments_are_named);
    RUN(the_name_of_hdf5_1_14_decodes);
    return finish();
}
