/* The example connector against the native one: each step is made on a dataset of each, and both
 * must read the same. The environment loads ours. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OURS, NATIVE, BOTH };
#define EACH for (int side = 0; side < BOTH; side++)

static const char *const paths[BOTH] = {"ours.h5", "native.h5"};
static hid_t files[BOTH], sets[BOTH];

static hid_t chunked(int rank, const hsize_t *dims) {
    hid_t dcpl = H5Pcreate(H5P_DATASET_CREATE);
    if (rank) CHECK_OK(H5Pset_chunk(dcpl, rank, dims));
    return dcpl;
}

static void check_connector(hid_t object, const char *expected) {
    char name[32] = "";
    CHECK_OK(H5VLget_connector_name(object, name, sizeof name));
    CHECK(!strcmp(name, expected));
}

static void close_sets(void) {
    EACH if (sets[side]) CHECK_OK(H5Dclose(sets[side]));
}

/* Closes `dcpl`. */
static void create(const char *name, hid_t type, hid_t space, hid_t dcpl) {
    close_sets();
    EACH sets[side] =
        CHECK_OK(H5Dcreate2(files[side], name, type, space, H5P_DEFAULT, dcpl, H5P_DEFAULT));
    check_connector(sets[OURS], "h5slab_memory");
    check_connector(sets[NATIVE], "native");
    H5Pclose(dcpl);
}

static void write_both(hid_t type, hid_t memory, hid_t file, const void *values) {
    EACH CHECK_OK(H5Dwrite(sets[side], type, memory, file, H5P_DEFAULT, values));
}

enum { ROWS = 70, COLUMNS = 90, MOST_BYTES = 1 << 17 };
static unsigned char got[BOTH][MOST_BYTES];

static void read_both(hid_t type, hid_t memory, hid_t file) {
    memset(got, 0x55, sizeof got);
    EACH CHECK_OK(H5Dread(sets[side], type, memory, file, H5P_DEFAULT, got[side]));
}

static void compare(hid_t type, hid_t memory, hid_t file) {
    read_both(type, memory, file);
    CHECK(!memcmp(got[OURS], got[NATIVE], MOST_BYTES));
}

static hsize_t below(hsize_t limit) {
    static unsigned long long state = 5;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (state >> 33) % limit;
}

static hid_t random_selection(int kind) {
    hid_t space = H5Screate_simple(2, DIMS(ROWS, COLUMNS), NULL);
    if (kind == 0) {
        hsize_t points[2 * 1500], first = below(ROWS * COLUMNS);
        for (hsize_t i = 0; i < LENGTH(points) / 2; i++) {
            hsize_t at = (first + i * 1013) % (ROWS * COLUMNS);
            points[2 * i] = at / COLUMNS, points[2 * i + 1] = at % COLUMNS;
        }
        return with_points(space, LENGTH(points) / 2, points);
    }
    if (kind == 1)
        return with_slab(space, DIMS(below(9), below(9)), DIMS(1 + below(2), 1 + below(2)),
                         DIMS(1 + below(30), 1 + below(40)));
    for (int box = 0; box < 4; box++)
        CHECK_OK(H5Sselect_hyperslab(space, box ? H5S_SELECT_OR : H5S_SELECT_SET,
                                     DIMS(below(30), below(40)), NULL,
                                     DIMS(1 + below(40), 1 + below(50)), NULL));
    return space;
}

/* A whole chunk is more than one packet. */
static void selections_and_conversions(void) {
    static double values[2 * ROWS * COLUMNS];
    hid_t dcpl = chunked(2, DIMS(32, 40));
    H5Pset_fill_value(dcpl, H5T_NATIVE_INT, &(int){-7});
    create("grid", H5T_STD_I32BE, SPACE(ROWS, COLUMNS), dcpl);
    compare(H5T_NATIVE_INT, H5S_ALL, H5S_ALL);
    CHECK_ARRAY(int, got[OURS], -7, -7);
    for (int round = 0; round < 27; round++) {
        describe_case("round %d", round);
        hid_t file = random_selection(round % 3);
        hsize_t count = H5Sget_select_npoints(file);
        hid_t spaced = H5Screate_simple(1, DIMS(2 * count), NULL);
        hid_t memories[] = {H5S_ALL, H5S_BLOCK, with_slab(spaced, DIMS(1), DIMS(2), DIMS(count))};
        for (size_t i = 0; i < LENGTH(values); i++) values[i] = below(100000);
        write_both(H5T_NATIVE_DOUBLE, memories[round / 3 % 3], file, values);
        compare(H5T_NATIVE_FLOAT, memories[round / 9], file);
        compare(H5T_NATIVE_INT, H5S_ALL, H5S_ALL);
        H5Sclose(file), H5Sclose(spaced);
    }
}

static void extents(void) {
    static const hsize_t steps[][2] = {{9, 11}, {5, 3}, {9, 11}, {0, 11}, {4, 4}};
    hid_t dcpl = chunked(2, DIMS(3, 4));
    H5Pset_fill_value(dcpl, H5T_NATIVE_INT, &(int){99});
    create("growing", H5T_NATIVE_INT,
           owned(H5Screate_simple(2, DIMS(8, 8), DIMS(H5S_UNLIMITED, 11))), dcpl);
    write_both(H5T_NATIVE_INT, H5S_ALL, H5S_ALL, source);
    for (size_t step = 0; step < LENGTH(steps); step++) {
        describe_case("step %zu", step);
        EACH CHECK_OK(H5Dset_extent(sets[side], steps[step]));
        compare(H5T_NATIVE_INT, H5S_ALL, H5S_ALL);
        if (step == 2) CHECK_ARRAY(int, got[OURS], 0, 1, 2, 99);
    }
    CHECK_FAILS(H5Dset_extent(sets[OURS], DIMS(4, 12)), "maximum is 11");
}

static void a_file_space_from_before_the_dataset_grew(void) {
    create("grown", H5T_NATIVE_INT, owned(H5Screate_simple(2, DIMS(4, 4), DIMS(9, 9))), chunked(2, DIMS(3, 3)));
    hid_t stale = with_slab(owned(H5Dget_space(sets[OURS])), DIMS(1, 1), NULL, DIMS(3, 2));
    EACH CHECK_OK(H5Dset_extent(sets[side], DIMS(7, 8)));
    write_both(H5T_NATIVE_INT, SPACE(6), stale, source + 1);
    compare(H5T_NATIVE_INT, H5S_ALL, H5S_ALL);
    CHECK_ARRAY(int, (int *)got[OURS] + 8, 0, 1, 2, 0);
    compare(H5T_NATIVE_INT, SPACE(6), stale);
}

static void storage_follows_the_chunks(void) {
    create("sparse", H5T_NATIVE_INT, SPACE(100), chunked(1, DIMS(10)));
    EACH CHECK_EQ(H5Dget_storage_size(sets[side]), 0);
    write_both(H5T_NATIVE_INT, H5S_BLOCK, with_points(SPACE(100), 3, DIMS(5, 95, 6)), source);
    EACH CHECK_EQ(H5Dget_storage_size(sets[side]), 80);
    EACH CHECK_OK(H5Dset_extent(sets[side], DIMS(50)));
    EACH CHECK_EQ(H5Dget_storage_size(sets[side]), 40);
}

static void groups_and_links(void) {
    hid_t lcpl = H5Pcreate(H5P_LINK_CREATE), plain = H5P_DEFAULT;
    H5Pset_create_intermediate_group(lcpl, 1);
    EACH {
        hid_t file = files[side], run = CHECK_OK(H5Gcreate2(file, "run", plain, plain, plain));
        hid_t set = CHECK_OK(H5Dcreate2(run, "./a//b/x", H5T_NATIVE_INT, SPACE(1), lcpl, plain, plain));
        CHECK_OK(H5Dwrite(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, plain, &source[9]));
        hid_t inner = CHECK_OK(H5Gopen2(run, "/run/a/b/", plain));
        hid_t again = CHECK_OK(H5Dopen2(inner, "x", plain));
        CHECK_OK(H5Dread(again, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, plain, destination + side));
        CHECK(H5Lexists(file, "run/a/b/x", plain) == 1 && H5Lexists(inner, "/", plain) == 1);
        CHECK(H5Lexists(file, "ru", plain) == 0 && H5Lexists(run, "x", plain) == 0);
        CHECK_EQ(H5Fget_obj_count(file, H5F_OBJ_GROUP), 2);
        CHECK(H5Gcreate2(run, "a", plain, plain, plain) < 0 && H5Gcreate2(run, "c/d", plain, plain, plain) < 0);
        CHECK(H5Gcreate2(inner, "x/y", lcpl, plain, plain) < 0 && H5Lexists(run, "c", plain) == 0);
        CHECK(H5Gopen2(inner, "x", plain) < 0 && H5Dopen2(file, "run", plain) < 0);
        H5Dclose(set), H5Dclose(again), H5Gclose(inner), H5Gclose(run);
    }
    CHECK_ARRAY(int, destination, 9, 9);
    H5Pclose(lcpl);
}

static void capabilities(void) {
    uint64_t flags = 0;
    CHECK_OK(H5Pget_vol_cap_flags(H5P_FILE_ACCESS_DEFAULT, &flags));
    CHECK((flags & H5VL_CAP_FLAG_GROUP_BASIC) && !(flags & H5VL_CAP_FLAG_ATTR_BASIC));
}

static void other_shapes(void) {
    create("scalar", H5T_NATIVE_SHORT, owned(H5Screate(H5S_SCALAR)), chunked(0, NULL));
    write_both(H5T_NATIVE_INT, H5S_ALL, H5S_ALL, &source[42]);
    compare(H5T_NATIVE_INT, H5S_ALL, H5S_ALL);
    CHECK_ARRAY(int, got[OURS], 42);
    create("null", H5T_NATIVE_INT, owned(H5Screate(H5S_NULL)), chunked(0, NULL));
    compare(H5T_NATIVE_INT, H5S_ALL, H5S_ALL);

    static int values[3 * 5000];
    for (size_t i = 0; i < LENGTH(values); i++) values[i] = (int)i;
    create("contiguous", H5T_NATIVE_INT, SPACE(3, 5000), chunked(0, NULL));
    write_both(H5T_NATIVE_INT, H5S_ALL, H5S_ALL, values);
    compare(H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL);
    hid_t wider_than_a_packet = H5Tarray_create2(H5T_NATIVE_INT, 1, DIMS(5000));
    create("wide", wider_than_a_packet, SPACE(3), chunked(1, DIMS(2)));
    write_both(wider_than_a_packet, H5S_ALL, H5S_ALL, values);
    compare(wider_than_a_packet, H5S_ALL, H5S_ALL);
    H5Tclose(wider_than_a_packet);
}

typedef struct {
    int number;
    char *name;
    hvl_t list;
} record_t;

enum { NUMBER = 1, NAME = 2, LIST = 4, EVERY_MEMBER = 7, RECORDS = 300 };

static hid_t record_type(unsigned members) {
    hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(record_t));
    hid_t text = H5Tcopy(H5T_C_S1), list = H5Tvlen_create(H5T_NATIVE_INT);
    H5Tset_size(text, H5T_VARIABLE);
    if (members & NUMBER) H5Tinsert(type, "number", offsetof(record_t, number), H5T_NATIVE_INT);
    if (members & NAME) H5Tinsert(type, "name", offsetof(record_t, name), text);
    if (members & LIST) H5Tinsert(type, "list", offsetof(record_t, list), list);
    H5Tclose(text), H5Tclose(list);
    return type;
}

static void compare_records(hid_t type) {
    read_both(type, H5S_ALL, H5S_ALL);
    for (size_t i = 0; i < RECORDS; i++) {
        record_t a, b;
        memcpy(&a, got[OURS] + i * sizeof a, sizeof a);
        memcpy(&b, got[NATIVE] + i * sizeof b, sizeof b);
        CHECK_EQ(a.number, b.number);
        CHECK(a.name && b.name ? !strcmp(a.name, b.name) : a.name == b.name);
        CHECK(a.list.len == b.list.len &&
              (!a.list.len || !memcmp(a.list.p, b.list.p, a.list.len * sizeof(int))));
    }
    EACH CHECK_OK(H5Treclaim(type, SPACE(RECORDS), H5P_DEFAULT, got[side]));
}

/* Each write has some of the members, and replaces data that the store must then free. */
static void records(void) {
    static char words[] = "a string of which each record has a tail";
    hid_t whole = record_type(EVERY_MEMBER);
    create("records", whole, SPACE(RECORDS), chunked(1, DIMS(200)));
    for (unsigned members = EVERY_MEMBER; members > 0; members--) {
        describe_case("members %u", members);
        record_t values[RECORDS];
        for (size_t i = 0; i < RECORDS; i++)
            values[i] = (record_t){(int)below(1000), words + below(30), {below(5), source + i % 9}};
        hid_t part = record_type(members);
        hid_t some = with_slab(SPACE(RECORDS), DIMS(members), NULL, DIMS(RECORDS - 20));
        write_both(part, H5S_ALL, some, values);
        compare_records(whole);
        H5Tclose(part);
    }
    H5Tclose(whole);
}

static void repeated_points_and_filled_strings(void) {
    const char *fill = "none", *values[] = {"first", "second"};
    char *read[3];
    hid_t text = H5Tcopy(H5T_C_S1), dcpl = chunked(1, DIMS(2));
    H5Tset_size(text, H5T_VARIABLE);
    H5Pset_fill_value(dcpl, text, &fill);
    create("strings", text, SPACE(3), dcpl);
    write_both(text, H5S_BLOCK, with_points(SPACE(3), 2, DIMS(1, 1)), values);
    EACH {
        CHECK_OK(H5Dread(sets[side], text, H5S_ALL, H5S_ALL, H5P_DEFAULT, read));
        CHECK(!strcmp(read[0], fill) && !strcmp(read[1], "second") && !strcmp(read[2], fill));
        H5Treclaim(text, SPACE(3), H5P_DEFAULT, read);
    }
    H5Tclose(text);
}

static H5T_conv_ret_t abort_conversion(H5T_conv_except_t kind, hid_t src_type, hid_t dst_type,
                                       void *src, void *dst, void *calls) {
    (void)kind, (void)src_type, (void)dst_type, (void)src, (void)dst;
    ++*(int *)calls;
    return H5T_CONV_ABORT;
}

static void refusals(void) {
    create("small", H5T_NATIVE_UCHAR, SPACE(4), chunked(0, NULL));
    hid_t set = sets[OURS], type = H5T_NATIVE_INT, dxpl = H5Pcreate(H5P_DATASET_XFER);
    int calls = 0;
    CHECK_FAILS(H5Dwrite(set, type, SPACE(5), H5S_ALL, H5P_DEFAULT, source), "selects 5");
    CHECK_FAILS(H5Dwrite(set, H5T_C_S1, H5S_ALL, H5S_ALL, H5P_DEFAULT, source), "no conversion");
    CHECK_FAILS(H5Dset_extent(set, DIMS(2)), "chunked");
    CHECK_FAILS(H5Dopen2(files[OURS], "absent", H5P_DEFAULT), "absent");
    CHECK_FAILS(H5Fcreate(paths[OURS], H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT), "is open");
    H5Pset_type_conv_cb(dxpl, abort_conversion, &calls);
    CHECK_FAILS(H5Dwrite(set, type, H5S_ALL, H5S_ALL, dxpl, destination), "aborted");
    CHECK_EQ(calls, 1);
    H5Pset_data_transform(dxpl, "x+1");
    CHECK_FAILS(H5Dwrite(set, type, H5S_ALL, H5S_ALL, dxpl, source), "transforms");
    compare(type, H5S_ALL, H5S_ALL);
    H5Pclose(dxpl);
}

static void reopening(void) {
    close_sets();
    EACH CHECK_OK(H5Fclose(files[side]));
    CHECK(access(paths[OURS], F_OK) < 0 && access(paths[NATIVE], F_OK) == 0);
    hid_t file = CHECK_OK(H5Fopen(paths[OURS], H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t set = CHECK_OK(H5Dopen2(file, "/scalar", H5P_DEFAULT));
    CHECK_FAILS(H5Dwrite(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, source), "read-only");
    CHECK_OK(H5Dread(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, destination));
    CHECK_ARRAY(int, destination, 42, UNSET);
    CHECK_EQ(H5Fget_obj_count(file, H5F_OBJ_ALL), 2);
    H5Dclose(set), H5Fclose(file);
    CHECK_OK(H5Fdelete(paths[OURS], H5P_DEFAULT));
    CHECK_FAILS(H5Fopen(paths[OURS], H5F_ACC_RDONLY, H5P_DEFAULT), "no file");
}

int main(void) {
    hid_t fapls[BOTH] = {H5P_DEFAULT, H5Pcreate(H5P_FILE_ACCESS)};
    H5Pset_vol(fapls[NATIVE], H5VL_NATIVE, NULL);
    EACH files[side] = H5Fcreate(paths[side], H5F_ACC_TRUNC, H5P_DEFAULT, fapls[side]);
    H5Pclose(fapls[NATIVE]);
    RUN(selections_and_conversions);
    RUN(extents);
    RUN(a_file_space_from_before_the_dataset_grew);
    RUN(storage_follows_the_chunks);
    RUN(groups_and_links);
    RUN(capabilities);
    RUN(other_shapes);
    RUN(records);
    RUN(repeated_points_and_filled_strings);
    RUN(refusals);
    RUN(reopening);
    EACH unlink(paths[side]);
    return finish();
}
