/* What is left to H5Dread, each beside a read that is not. */
#define _GNU_SOURCE
#include <math.h>

#include "files.h"

enum { ROWS = 100, COLUMNS = 120, CELLS_IN_ALL = ROWS * COLUMNS, BYTES = CELLS_IN_ALL * 8 };

static hid_t file, set;
static double values[CELLS_IN_ALL];

static void open_grid(hid_t type, hid_t list) {
    new_grid(file = new_file(), "x", type, list, ROWS, COLUMNS);
    set = H5Dopen2(file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT), "x", H5P_DEFAULT);
}

static void expect(hid_t dxpl, outcome_t outcome) {
    hid_t type = H5Tcopy(H5T_NATIVE_DOUBLE);
    reads_alike(set, type, H5S_ALL, H5S_ALL, dxpl, BYTES, outcome);
    H5Tclose(type);
}

static H5T_conv_ret_t unhandled(H5T_conv_except_t exception, hid_t from, hid_t to, void *src, void *dst, void *data) {
    (void)exception, (void)from, (void)to, (void)src, (void)dst, (void)data;
    return H5T_CONV_UNHANDLED;
}

static H5Z_cb_return_t go_on(H5Z_filter_t filter, void *bytes, size_t size, void *data) {
    (void)filter, (void)bytes, (void)size, (void)data;
    return H5Z_CB_CONT;
}

static void transfer_properties(void) {
    open_grid(H5T_STD_I16BE, chunks_of(30, 50, "df"));
    for (int property = 0; property < 6; property++) {
        describe_case("property %d", property);
        hid_t list = H5Pcreate(H5P_DATASET_XFER);
        CHECK_OK(property == 0   ? H5Pset_data_transform(list, "2*x+1")
                 : property == 1 ? H5Pset_type_conv_cb(list, unhandled, NULL)
                 : property == 2 ? H5Pset_edc_check(list, H5Z_DISABLE_EDC)
                 : property == 3 ? H5Pset_filter_callback(list, go_on, NULL)
                                 : H5Pset_buffer(list, property == 4 ? 7 : 8, NULL, NULL));
        expect(list, property < 5 ? LEFT : TAKEN);
    }
    close_all(file);
}

static void other_storage(void) {
    char external[60];
    snprintf(external, sizeof external, "%s.raw", scratch());
    hid_t lists[] = {H5Pcreate(H5P_DATASET_CREATE), H5Pcreate(H5P_DATASET_CREATE), H5Pcreate(H5P_DATASET_CREATE)};
    CHECK_OK(H5Pset_layout(lists[0], H5D_COMPACT));
    CHECK_OK(H5Pset_external(lists[1], external, 16, H5F_UNLIMITED));
    for (int i = 0; i < 3; i++) {
        open_grid(H5T_STD_I16BE, lists[i]);
        expect(H5P_DEFAULT, i < 2 ? LEFT : TAKEN);
        if (i < 2) close_all(file);
    }
    file = reopened(file, H5F_ACC_RDWR, H5P_DEFAULT);
    CHECK_OK(H5Pset_virtual(lists[2], SPACE(ROWS, COLUMNS), ".", "x", SPACE(ROWS, COLUMNS)));
    set = CHECK_OK(H5Dcreate2(file, "v", H5T_STD_I16BE, SPACE(ROWS, COLUMNS), H5P_DEFAULT, lists[2], H5P_DEFAULT));
    expect(H5P_DEFAULT, LEFT);
    CHECK_OK(H5Dclose(set));
    CHECK_OK(H5Fclose(file));
    unlink(external);
}

/* HDF5 adds the user block's size to the offset that stands for none. */
static void nothing_is_stored(void) {
    hid_t creation = H5Pcreate(H5P_FILE_CREATE), lists[] = {H5Pcreate(H5P_DATASET_CREATE), chunks_of(10, 10, "d")};
    CHECK_OK(H5Pset_userblock(creation, 1 << 20));
    for (int i = 0; i < 2; i++) {
        file = H5Fcreate(scratch(), H5F_ACC_TRUNC, creation, H5P_DEFAULT);
        CHECK_OK(H5Pset_fill_value(lists[i], H5T_NATIVE_INT, &(int){42}));
        H5Dcreate2(file, "x", H5T_STD_I16BE, SPACE(ROWS, COLUMNS), H5P_DEFAULT, lists[i], H5P_DEFAULT);
        set = H5Dopen2(file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT), "x", H5P_DEFAULT);
        expect(H5P_DEFAULT, LEFT);
        close_all(file);
    }
}

static void a_huge_chunk_is_not_made_up(void) {
    file = new_file();
    hid_t space = owned(H5Screate_simple(2, DIMS(ROWS, COLUMNS), DIMS(H5S_UNLIMITED, H5S_UNLIMITED)));
    for (hsize_t side = 1000; side <= 20000; side *= 20) {
        hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
        CHECK_OK(H5Pset_chunk_cache(access, 1, 0, 0.75));
        set = H5Dcreate_anon(file, H5T_STD_I16BE, space, chunks_of(side, side, "d"), access);
        expect(H5P_DEFAULT, side == 1000 ? TAKEN : LEFT);
    }
    close_all(file);
}

static void an_offset_in_memory(void) {
    open_grid(H5T_STD_I16BE, chunks_of(30, 50, "d"));
    hid_t memory = with_slab(SPACE(ROWS + 9, COLUMNS), DIMS(1, 0), NULL, DIMS(ROWS, COLUMNS));
    reads_alike(set, H5T_NATIVE_INT, memory, H5S_ALL, H5P_DEFAULT, BYTES, TAKEN);
    reads_alike(set, H5T_NATIVE_INT, with_offset(memory, (hssize_t[]){2, 0}), H5S_ALL, H5P_DEFAULT, BYTES, LEFT);
    reads_alike(set, H5T_NATIVE_INT, H5S_BLOCK, H5S_ALL, H5P_DEFAULT, BYTES, H5_VERSION_GE(1, 14, 0) ? TAKEN : LEFT);
    close_all(file);
}

static void swmr(void) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    CHECK_OK(H5Pset_libver_bounds(access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
    file = H5Fcreate(scratch(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
    set = new_grid(file, "x", H5T_STD_I16BE, chunks_of(50, 60, "d"), ROWS, COLUMNS);
    expect(H5P_DEFAULT, TAKEN);
    CHECK_OK(H5Fstart_swmr_write(file));
    expect(H5P_DEFAULT, LEFT);
    set = H5Dopen2(file = reopened(file, H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, access), "x", H5P_DEFAULT);
    expect(H5P_DEFAULT, LEFT);
    close_all(file);
}

static void another_connector(void) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    hid_t native = H5VLget_connector_id_by_name("native");
    CHECK_OK(H5Pset_vol(access, H5VL_PASSTHRU, &(H5VL_pass_through_info_t){native, NULL}));
    open_grid(H5T_STD_I16BE, chunks_of(30, 50, "d"));
    set = H5Dopen2(file = reopened(file, H5F_ACC_RDONLY, access), "x", H5P_DEFAULT);
    expect(H5P_DEFAULT, LEFT);
    CHECK_OK(H5Dclose(set));
    CHECK_OK(H5Fclose(file));
}

static void pointers_and_odd_numbers(void) {
    static const char *words[CELLS_IN_ALL];
    static char *read[CELLS_IN_ALL];
    hid_t text = H5Tcopy(H5T_C_S1), narrow = H5Tcopy(H5T_STD_I16BE), list = chunks_of(30, 50, "d");
    CHECK_OK(H5Tset_size(text, H5T_VARIABLE));
    CHECK_OK(H5Tset_precision(narrow, 12));
    for (int i = 0; i < CELLS_IN_ALL; i++) words[i] = i % 2 ? "odd" : "even";
    new_grid(file = new_file(), "x", narrow, list, ROWS, COLUMNS);
    set = H5Dcreate2(file, "words", text, SPACE(ROWS, COLUMNS), H5P_DEFAULT, list, H5P_DEFAULT);
    CHECK_OK(H5Dwrite(set, text, H5S_ALL, H5S_ALL, H5P_DEFAULT, words));
    set = H5Dopen2(file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT), "words", H5P_DEFAULT);
    reset("reads_left");
    CHECK_OK(h5slab_read(set, text, H5S_ALL, H5S_ALL, H5P_DEFAULT, read));
    CHECK_EQ(count_of("reads_left"), 1);
    CHECK(!strcmp(read[CELLS_IN_ALL - 1], "odd"));
    CHECK_OK(H5Treclaim(text, SPACE(ROWS, COLUMNS), H5P_DEFAULT, read));
    set = H5Dopen2(file, "x", H5P_DEFAULT);
    expect(H5P_DEFAULT, LEFT);
    reads_alike(set, narrow, H5S_ALL, H5S_ALL, H5P_DEFAULT, BYTES, TAKEN);
    close_all(file);
}

static void tiny_and_plain_reads(void) {
    open_grid(H5T_NATIVE_DOUBLE, H5P_DEFAULT);
    hid_t tiny = with_slab(SPACE(ROWS, COLUMNS), DIMS(0, 0), DIMS(2, 2), DIMS(7, 9));
    hid_t halved = with_slab(SPACE(ROWS, COLUMNS), DIMS(0, 0), DIMS(2, 2), DIMS(50, 60));
    expect(H5P_DEFAULT, LEFT);
    reads_alike(set, H5T_NATIVE_DOUBLE, H5S_ALL, tiny, H5P_DEFAULT, BYTES, LEFT);
    reads_alike(set, H5T_NATIVE_DOUBLE, H5S_ALL, halved, H5P_DEFAULT, BYTES, TAKEN);
    reads_alike(set, H5T_NATIVE_DOUBLE, H5S_ALL, with_offset(halved, (hssize_t[]){1, 1}), H5P_DEFAULT, BYTES, TAKEN);
    reads_alike(set, H5T_NATIVE_DOUBLE, H5S_ALL, with_none(halved), H5P_DEFAULT, BYTES, LEFT);
    close_all(file);
}

/* Two runs in a row, in two tall blocks or in many short ones. */
static void a_selection_with_too_many_runs_to_list(void) {
    for (int round = 0; round < 4; round++) {
        hsize_t rows = round % 2 ? 1200000 : 6000, step = round < 2 ? 1 : 2;
        describe_case("%d rows, step %d", (int)rows, (int)step);
        new_grid(file = new_file(), "x", H5T_STD_I16BE, H5P_DEFAULT, rows, 6);
        set = H5Dopen2(file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT), "x", H5P_DEFAULT);
        hid_t space = with_slab(SPACE(rows, 6), DIMS(0, 0), DIMS(step, 1), DIMS(rows / step, 1));
        CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(0, 2), DIMS(step, 1), DIMS(rows / step, 3), NULL));
        reads_alike(set, H5T_NATIVE_SHORT, H5S_ALL, space, H5P_DEFAULT, rows * 6 * 2, round == 3 ? LEFT : TAKEN);
        close_all(file);
    }
}

static herr_t count_call(hid_t stack, void *calls) { return (void)stack, ++*(int *)calls; }

static void bad_arguments_fail_once(void) {
    open_grid(H5T_STD_I16BE, chunks_of(30, 50, "d"));
    hid_t closed = H5Scopy(SPACE(ROWS, COLUMNS)), all = SPACE(ROWS, COLUMNS), number = H5T_NATIVE_DOUBLE;
    hid_t outside = with_slab(SPACE(ROWS, COLUMNS), DIMS(1, 0), NULL, DIMS(ROWS, COLUMNS));
    CHECK_OK(H5Sclose(closed));
    const hid_t cases[][5] = {{file, number, all, all, 0},    {-1, number, 0, 0, 0},         {set, all, all, all, 0},
                              {set, H5T_C_S1, all, all, 0},   {set, number, closed, all, 0}, {set, number, all, closed, 0},
                              {set, number, SPACE(70), 0, 0}, {set, number, all, outside, 0}, {set, number, all, all, all},
                              {set, number, all, all, 0}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        describe_case("case %zu", i);
        int calls = 0;
        const hid_t *ids = cases[i];
        CHECK_OK(H5Eset_auto2(H5E_DEFAULT, count_call, &calls));
        CHECK(h5slab_read(ids[0], ids[1], ids[2], ids[3], ids[4], i + 1 < LENGTH(cases) ? values : NULL) < 0);
        CHECK(H5Eget_num(H5E_DEFAULT) > 0);
        CHECK_EQ(calls, 1);
    }
    CHECK_OK(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    CHECK_OK(h5slab_read(set, number, all, all, H5P_DEFAULT, values));
    CHECK_EQ(H5Eget_num(H5E_DEFAULT), 0);
    close_all(file);
}

static void wrong_conversions_of_hdf5_come_out_right(void) {
    static int wholes[CELLS_IN_ALL];
    values[0] = -0.05, values[1] = 3e9;
    set = H5Dcreate2(file = new_file(), "x", H5T_IEEE_F64BE, SPACE(CELLS_IN_ALL), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    CHECK_OK(H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    CHECK_OK(h5slab_read(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, wholes));
    CHECK_ARRAY(int, wholes, 0, INT32_MAX);
    close_all(file);
}

int main(void) {
    RUN(transfer_properties);
    RUN(other_storage);
    RUN(nothing_is_stored);
    RUN(a_huge_chunk_is_not_made_up);
    RUN(an_offset_in_memory);
    RUN(swmr);
    RUN(another_connector);
    RUN(pointers_and_odd_numbers);
    RUN(tiny_and_plain_reads);
    RUN(a_selection_with_too_many_runs_to_list);
    RUN(bad_arguments_fail_once);
    RUN(wrong_conversions_of_hdf5_come_out_right);
    unlink(scratch());
    return finish();
}
