/* h5slab_query_conversion and h5slab_resolve_spaces. */
#include "fixture.h"

#include <h5slab.h>

static unsigned flags_of(hid_t src, hid_t dst) {
    unsigned flags = ~0u;
    CHECK_OK(h5slab_query_conversion(src, dst, &flags));
    return flags;
}

/* Without padding. A negative type leaves its member out. */
static hid_t record(hid_t a, hid_t b) {
    size_t a_size = a < 0 ? 0 : H5Tget_size(a), b_size = b < 0 ? 0 : H5Tget_size(b);
    hid_t type = H5Tcreate(H5T_COMPOUND, a_size + b_size);
    if (a >= 0) CHECK_OK(H5Tinsert(type, "a", 0, a));
    if (b >= 0) CHECK_OK(H5Tinsert(type, "b", a_size, b));
    return type;
}

static void numbers(void) {
    CHECK_EQ(flags_of(H5T_NATIVE_INT, H5T_NATIVE_INT), 0);
    CHECK_EQ(flags_of(H5T_STD_I32BE, H5T_STD_I32LE), H5SLAB_CONVERTS);
    CHECK_EQ(flags_of(H5T_NATIVE_INT, H5T_NATIVE_DOUBLE), H5SLAB_CONVERTS);
}

static void records(void) {
    hid_t both = record(H5T_NATIVE_INT, H5T_NATIVE_INT), one = record(-1, H5T_NATIVE_INT);
    hid_t wider = record(H5T_NATIVE_INT, H5T_NATIVE_DOUBLE);
    CHECK_EQ(flags_of(both, both), 0);
    CHECK_EQ(flags_of(both, one), H5SLAB_CONVERTS);
    CHECK_EQ(flags_of(both, wider), H5SLAB_CONVERTS);
    CHECK_EQ(flags_of(one, both), H5SLAB_CONVERTS | H5SLAB_KEEPS_DST);
    H5Tclose(both), H5Tclose(one), H5Tclose(wider);
}

static void pointers(void) {
    hid_t list = H5Tvlen_create(H5T_NATIVE_INT), text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, H5T_VARIABLE);
    hid_t named = record(text, H5T_NATIVE_INT), bare = record(-1, H5T_NATIVE_INT);
    unsigned deep = H5SLAB_CONVERTS | H5SLAB_SRC_POINTERS | H5SLAB_DST_POINTERS;
    CHECK_EQ(flags_of(list, list), deep);
    CHECK_EQ(flags_of(text, text), deep);
    CHECK_EQ(flags_of(named, named), deep);
    CHECK_EQ(flags_of(named, bare), H5SLAB_CONVERTS | H5SLAB_SRC_POINTERS);
    CHECK_EQ(flags_of(bare, named), H5SLAB_CONVERTS | H5SLAB_KEEPS_DST | H5SLAB_DST_POINTERS);
    H5Tclose(list), H5Tclose(text), H5Tclose(named), H5Tclose(bare);
}

static void refused_types(void) {
    unsigned flags = 99;
    CHECK_FAILS(h5slab_query_conversion(H5T_NATIVE_INT, H5T_C_S1, &flags), "conversion");
    CHECK_FAILS(h5slab_query_conversion(SPACE(4), H5T_NATIVE_INT, &flags), "type");
    CHECK_FAILS(h5slab_query_conversion(H5T_NATIVE_INT, H5T_NATIVE_INT, NULL), "flags");
    CHECK_EQ(flags, 99);
}

static hid_t memory, file;

static void resolve(hid_t dataset, hid_t mem_space, hid_t file_space) {
    CHECK_OK(h5slab_resolve_spaces(dataset, mem_space, file_space, &memory, &file));
    CHECK(memory != file && memory != mem_space && file != file_space && file != dataset);
    owned(memory), owned(file);
}

static void whole_dataset(void) {
    hid_t dataset = with_none(SPACE(4, 6));
    resolve(dataset, H5S_ALL, H5S_ALL);
    CHECK(H5Sextent_equal(file, dataset) > 0 && H5Sextent_equal(memory, dataset) > 0);
    CHECK_EQ(H5Sget_select_npoints(file), 24);
    CHECK_EQ(H5Sget_select_npoints(memory), 24);
    resolve(dataset, H5S_BLOCK, H5S_ALL);
    CHECK(H5Sextent_equal(memory, SPACE(24)) > 0);
}

static void part_of_a_dataset(void) {
    hid_t dataset = SPACE(4, 6);
    hid_t part = with_offset(with_points(SPACE(4, 6), 2, DIMS(1, 1, 0, 2)), (hssize_t[]){1, 0});
    resolve(dataset, H5S_BLOCK, part);
    CHECK_OK(H5Dtransfer(file, source, H5T_NATIVE_INT, memory, destination));
    CHECK_ARRAY(int, destination, 13, 8, UNSET);

    reset_arrays();
    resolve(dataset, H5S_ALL, part);
    CHECK_OK(H5Dtransfer(file, source, H5T_NATIVE_INT, memory, destination));
    CHECK(destination[13] == 13 && destination[8] == 8 && cells_changed() == 2);

    reset_arrays();
    resolve(dataset, strided(1, 2, 2), part);
    CHECK_OK(H5Dtransfer(file, source, H5T_NATIVE_INT, memory, destination));
    CHECK_ARRAY(int, destination, UNSET, 13, UNSET, 8, UNSET);

    resolve(dataset, H5S_BLOCK, with_none(SPACE(4, 6)));
    CHECK_EQ(H5Sget_select_npoints(memory), 0);
}

static void file_spaces_from_before_the_dataset_changed(void) {
    hid_t dataset = SPACE(4, 6);
    hid_t stale[] = {SPACE(2, 2), with_offset(with_slab(SPACE(9, 9), DIMS(3, 3), NULL, DIMS(2, 2)), (hssize_t[]){-3, -3}),
                     with_points(SPACE(2, 8), 4, DIMS(0, 0, 0, 1, 1, 0, 1, 1))};
    for (size_t i = 0; i < LENGTH(stale); i++) {
        describe_case("space %zu", i);
        resolve(dataset, H5S_BLOCK, stale[i]);
        CHECK(H5Sextent_equal(file, dataset) > 0);
        CHECK_OK(H5Dtransfer(file, source, H5T_NATIVE_INT, memory, destination));
        CHECK_ARRAY(int, destination, 0, 1, 6, 7, UNSET);
    }
    /* The caller's buffer has the shape that the caller knows. */
    resolve(dataset, H5S_ALL, stale[0]);
    CHECK(H5Sextent_equal(memory, stale[0]) > 0);
}

static void datasets_without_dimensions(void) {
    resolve(owned(H5Screate(H5S_SCALAR)), H5S_ALL, H5S_ALL);
    CHECK_EQ(H5Sget_simple_extent_type(file), H5S_SCALAR);
    CHECK_EQ(H5Sget_select_npoints(memory), 1);
    resolve(owned(H5Screate(H5S_NULL)), H5S_BLOCK, H5S_ALL);
    CHECK_EQ(H5Sget_simple_extent_type(file), H5S_NULL);
    CHECK_EQ(H5Sget_select_npoints(memory), 0);
}

static void refused_spaces(void) {
    hid_t dataset = SPACE(4, 6), outside = with_slab(SPACE(4, 6), DIMS(3, 0), NULL, DIMS(2, 1));
    hid_t scalar = owned(H5Screate(H5S_SCALAR)), null = owned(H5Screate(H5S_NULL));
    hid_t *m = &memory, *f = &file;
    memory = file = UNSET;
    CHECK_FAILS(h5slab_resolve_spaces(dataset, H5S_ALL, H5S_BLOCK, m, f), "H5S_BLOCK");
    CHECK_FAILS(h5slab_resolve_spaces(dataset, H5S_ALL, SPACE(24), m, f), "rank 1", "rank 2");
    CHECK_FAILS(h5slab_resolve_spaces(dataset, H5S_ALL, SPACE(4, 7), m, f), "in the dataset");
    CHECK_FAILS(h5slab_resolve_spaces(dataset, SPACE(23), H5S_ALL, m, f), "23", "24");
    CHECK_FAILS(h5slab_resolve_spaces(dataset, H5S_BLOCK, outside, m, f), "file_space");
    CHECK_FAILS(h5slab_resolve_spaces(dataset, H5T_NATIVE_INT, H5S_ALL, m, f), "mem_space");
    CHECK_FAILS(h5slab_resolve_spaces(null, H5S_ALL, scalar, m, f), "null");
    CHECK_FAILS(h5slab_resolve_spaces(H5S_ALL, H5S_ALL, H5S_ALL, m, f), "dataset_space");
    CHECK_FAILS(h5slab_resolve_spaces(dataset, H5S_ALL, H5S_ALL, NULL, f), "resolved_mem_space");
    CHECK_FAILS(h5slab_resolve_spaces(dataset, H5S_ALL, H5S_ALL, m, NULL), "resolved_file_space");
    CHECK(memory == UNSET && file == UNSET);
}

int main(void) {
    RUN(numbers);
    RUN(records);
    RUN(pointers);
    RUN(refused_types);
    RUN(whole_dataset);
    RUN(part_of_a_dataset);
    RUN(file_spaces_from_before_the_dataset_changed);
    RUN(datasets_without_dimensions);
    RUN(refused_spaces);
    return finish();
}
