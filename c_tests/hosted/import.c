/* Every kind of selection and datatype arrives from the host as it is. */
#include <h5slab.h>
#include <stdlib.h>
#include <string.h>

#include "brute_force.h"

enum { HEIGHT = 40, COLUMNS = 300, AREA = HEIGHT * COLUMNS };

static int numbered[AREA], got[AREA];
static char marked[AREA];

static void check_gathers_marked(hid_t space, long shift) {
    size_t count = 0, wrong = 0;
    CHECK_OK(H5Dtransfer(space, numbered, H5T_NATIVE_INT, H5S_BLOCK, got));
    for (int i = 0; i < AREA; i++)
        if (marked[i]) wrong += got[count++] != i + shift;
    CHECK_EQ(wrong, 0);
    CHECK_EQ(count, H5Sget_select_npoints(space));
}

static void add(hid_t space, hsize_t row, hsize_t rows, hsize_t column, hsize_t stride,
                hsize_t count, hsize_t block) {
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(row, column), DIMS(1, stride),
                                 DIMS(1, count), DIMS(rows, block)));
    for (hsize_t i = 0; i < rows; i++)
        for (hsize_t j = 0; j < count * block; j++)
            marked[(row + i) * COLUMNS + column + j / block * stride + j % block] = 1;
}

static void hyperslabs_follow_their_offset(void) {
    for (int i = 0; i < AREA; i++) numbered[i] = i;
    for (int round = 0; round < 300; round++) {
        hid_t space = with_none(SPACE(HEIGHT, COLUMNS));
        memset(marked, 0, sizeof marked);
        /* Slabs on rows of their own: HDF5 itself miscounts some that meet. */
        for (hsize_t row = 2, slab = 0; slab <= (hsize_t)round % 8; slab++, row += 4) {
            hsize_t stride = 2 + random_below(3), block = 1 + random_below(stride);
            add(space, row, 1 + random_below(3), 3 + slab, stride,
                1 + random_below(280 / stride), block);
        }
        hssize_t offset[] = {(hssize_t)random_below(5) - 2, (hssize_t)random_below(7) - 3};
        describe_case("round %d", round);
        check_gathers_marked(space, 0);
        check_gathers_marked(with_offset(space, offset), offset[0] * COLUMNS + offset[1]);
    }
}

static void points_keep_their_order_and_repeats(void) {
    hid_t space = with_points(SPACE(8, 8), 6, DIMS(5, 5, 1, 2, 1, 3, 1, 4, 5, 5, 2, 1));
    CHECK_OK(H5Dtransfer(with_offset(space, (hssize_t[]){1, -1}), source, H5T_NATIVE_INT,
                         H5S_BLOCK, destination));
    CHECK_ARRAY(int, destination, 52, 17, 18, 19, 52, 24, UNSET);
    /* The same id, count and bounds. */
    with_points(space, 6, DIMS(2, 1, 1, 2, 3, 3, 1, 4, 5, 5, 2, 1));
    CHECK_OK(H5Dtransfer(space, source, H5T_NATIVE_INT, H5S_BLOCK, destination));
    CHECK_ARRAY(int, destination, 24, 17, 34, 19, 52, 24, UNSET);
}

static void spaces_without_a_hyperslab(void) {
    CHECK_OK(H5Dtransfer(owned(H5Screate(H5S_NULL)), source, H5T_NATIVE_INT, H5S_ALL, destination));
    CHECK_OK(H5Dtransfer(with_none(SPACE(4)), source, H5T_NATIVE_INT, H5S_ALL, destination));
    CHECK_EQ(cells_changed(), 0);
    CHECK_OK(H5Dtransfer(owned(H5Screate(H5S_SCALAR)), source + 7, H5T_NATIVE_INT, H5S_ALL,
                         destination));
    CHECK_ARRAY(int, destination, 7, UNSET);
    hid_t all = with_offset(SPACE(3), (hssize_t[]){2});
    CHECK_OK(H5Dtransfer(all, source, H5T_NATIVE_INT, H5S_ALL, destination));
    CHECK_ARRAY(int, destination, 0, 1, 2, UNSET);
    hid_t endless = strided(0, 2, H5S_UNLIMITED);
    CHECK_FAILS(H5Dtransfer(endless, source, H5T_NATIVE_INT, H5S_ALL, destination), "unlimited");
}

typedef struct {
    int runs, wanted;
    hsize_t start[4][2], length[4];
} runs_t;

static herr_t note_run(hsize_t *start, hsize_t length, void *data) {
    runs_t *seen = data;
    memcpy(seen->start[seen->runs], start, sizeof *seen->start);
    seen->length[seen->runs] = length;
    return ++seen->runs == seen->wanted;
}

/* Two thousand million runs in all, which are never listed. */
static void a_few_tall_blocks_come_as_blocks(void) {
    runs_t seen = {.wanted = 3};
    hid_t space = with_slab(SPACE(1 << 30, 64), DIMS(0, 0), NULL, DIMS((1 << 30) - 9, 3));
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(0, 9), NULL, DIMS((1 << 30) - 9, 5), NULL));
    CHECK_EQ(H5Sselect_iterate(with_offset(space, (hssize_t[]){4, 1}), note_run, &seen), 1);
    CHECK_ARRAY(hsize_t, seen.start, 4, 1, 4, 10, 5, 1);
    CHECK_ARRAY(hsize_t, seen.length, 3, 5, 3);
}

static void offsets_past_32_bits(void) {
    const hsize_t far = 1ULL << 33;
    hid_t runs = with_slab(SPACE(2 * far, 8), DIMS(1, 1), NULL, DIMS(1, 2));
    CHECK_OK(H5Sselect_hyperslab(runs, H5S_SELECT_OR, DIMS(far, 3), NULL, DIMS(1, 1), NULL));
    hid_t spaces[] = {runs, with_points(SPACE(2 * far, 8), 3, DIMS(1, 1, 1, 2, far, 3))};
    for (int i = 0; i < 2; i++) {
        runs_t seen = {.wanted = 4};
        CHECK_EQ(H5Sselect_iterate(spaces[i], note_run, &seen), 0);
        CHECK_ARRAY(hsize_t, seen.start, 1, 1, far, 3);
        CHECK_ARRAY(hsize_t, seen.length, 2, 1, 0);
    }
}

/* HDF5 2.2 counts three elements here and lists one. */
static void a_union_that_the_host_spoils_is_right_or_refused(void) {
    hid_t space = strided(3, 1, 1);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(3), DIMS(4), DIMS(3), NULL));
    herr_t status = H5Dtransfer(space, source, H5T_NATIVE_INT, H5S_BLOCK, destination);
    if (status >= 0) {
        CHECK_ARRAY(int, destination, 3, 7, 11, UNSET);
    } else {
        check_fails(HERE, "H5Dtransfer", status, (const char *const[]){"inconsistent", NULL});
        CHECK_EQ(cells_changed(), 0);
    }
}

static hid_t record_with(hid_t member, size_t offset) {
    hid_t type = H5Tcreate(H5T_COMPOUND, offset + H5Tget_size(member));
    CHECK_OK(H5Tinsert(type, "member", offset, member));
    return type;
}

static void check_ours(hid_t from, hid_t to) {
    char words[1024];
    hid_t plan = CHECK_OK(H5Dplan_create(SPACE(1), from, H5S_ALL, to, H5P_DEFAULT));
    CHECK_OK(h5slab_plan_describe(plan, words, sizeof words));
    CHECK(!strstr(words, "by HDF5"));
    CHECK_OK(H5Dplan_close(plan));
}

static void every_class_is_read(void) {
    hid_t enumeration = H5Tenum_create(H5T_STD_I16BE), opaque = H5Tcreate(H5T_OPAQUE, 5);
    hid_t text = H5Tcreate(H5T_STRING, 7), odd = H5Tcopy(H5T_STD_I32BE);
    for (short i = 0; i < 200; i++) {
        char name[] = {'a' + i / 20, 'a' + i % 20, 0};
        CHECK_OK(H5Tenum_insert(enumeration, name, &i));
    }
    CHECK_OK(H5Tset_tag(opaque, "tag"));
    CHECK_OK(H5Tset_precision(odd, 19));
    hid_t types[] = {H5T_NATIVE_LONG, H5T_NATIVE_LDOUBLE, H5T_VAX_F64, H5T_STD_B16BE,
                     H5T_UNIX_D32LE, H5T_STD_REF_OBJ, H5T_STD_REF_DSETREG, enumeration, opaque,
                     H5Tcreate(H5T_OPAQUE, 3), text, odd, H5Tarray_create2(odd, 2, DIMS(2, 3)),
#if H5_VERS_MAJOR >= 2
                     H5T_COMPLEX_IEEE_F32BE, H5T_FLOAT_BFLOAT16LE,
#endif
    };
    for (size_t i = 0; i < LENGTH(types); i++) {
        describe_case("type %zu", i);
        hid_t from = record_with(types[i], 4), to = record_with(types[i], 0);
        check_ours(from, to);
        reset_arrays();
        CHECK_OK(H5Dtransfer_convert(SPACE(1), source, from, H5S_ALL, destination, to, H5P_DEFAULT));
        CHECK(!memcmp(destination, source + 1, H5Tget_size(to)));
    }
    check_ours(H5Tvlen_create(odd), H5Tvlen_create(H5T_NATIVE_INT));
    CHECK_OK(H5Tset_size(text, H5T_VARIABLE));
    check_ours(record_with(text, 8), record_with(text, 0));
}

static hid_t tagged(size_t length, char last) {
    char tag[256] = {0};
    hid_t type = H5Tcreate(H5T_OPAQUE, sizeof(int));
    memset(tag, 't', length - 1);
    tag[length - 1] = last;
    CHECK_OK(H5Tset_tag(type, tag));
    return type;
}

/* The host's encoding has no room for the length of a tag past 248 characters. */
static void long_tags_are_not_cut_short(void) {
    for (size_t length = 240; length <= 255; length++) {
        for (int nested = 0; nested < 2; nested++) {
            hid_t types[] = {tagged(length, 'a'), tagged(length, 'a'), tagged(length, 'b')};
            for (int i = 0; nested && i < 3; i++) types[i] = record_with(types[i], 0);
            describe_case("%zu characters, nested %d", length, nested);
            reset_arrays();
            CHECK(H5Dtransfer_convert(SPACE(2), source, types[0], H5S_ALL, destination, types[2], 0) < 0);
            CHECK_EQ(cells_changed(), 0);
            CHECK_OK(H5Dtransfer_convert(SPACE(2), source, types[0], H5S_ALL, destination, types[1], 0));
            CHECK_ARRAY(int, destination, 0, 1, UNSET);
        }
    }
}

/* The library knows these ids without asking the host, and a copy of one only by asking. */
static void native_types_are_what_the_host_says(void) {
    hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT,  H5T_NATIVE_INT,    H5T_NATIVE_UINT,
                     H5T_NATIVE_SCHAR,  H5T_NATIVE_UCHAR,  H5T_NATIVE_SHORT,  H5T_NATIVE_USHORT,
                     H5T_NATIVE_LONG,   H5T_NATIVE_ULONG,  H5T_NATIVE_LLONG,  H5T_NATIVE_ULLONG,
                     H5T_NATIVE_INT8,   H5T_NATIVE_UINT8,  H5T_NATIVE_INT16,  H5T_NATIVE_UINT16,
                     H5T_NATIVE_INT32,  H5T_NATIVE_UINT32, H5T_NATIVE_INT64,  H5T_NATIVE_UINT64};
    for (size_t i = 0; i < LENGTH(types); i++) {
        char words[1024];
        describe_case("type %zu", i);
        hid_t plan = CHECK_OK(H5Dplan_create(SPACE(1), types[i], H5S_ALL, H5Tcopy(types[i]), 0));
        CHECK_OK(h5slab_plan_describe(plan, words, sizeof words));
        CHECK(strstr(words, "bytes are copied"));
        CHECK_OK(H5Dplan_close(plan));
    }
}

int main(void) {
    RUN(hyperslabs_follow_their_offset);
    RUN(points_keep_their_order_and_repeats);
    RUN(spaces_without_a_hyperslab);
    RUN(a_few_tall_blocks_come_as_blocks);
    RUN(offsets_past_32_bits);
    RUN(a_union_that_the_host_spoils_is_right_or_refused);
    RUN(every_class_is_read);
    RUN(long_tags_are_not_cut_short);
    RUN(native_types_are_what_the_host_says);
    return finish();
}
