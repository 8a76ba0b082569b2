/* A converted H5T_STD_REF is the copy's own, wherever it lies in its element. */
#include <h5slab.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

typedef struct {
    H5R_ref_t single, pair[2];
    hvl_t list;
    int number;
} record_t;

static hid_t file;

static H5R_ref_t new_reference(void) {
    H5R_ref_t reference;
    CHECK_OK(H5Rcreate_attr(file, "/", "note", H5P_DEFAULT, &reference));
    return reference;
}

/* The name is memory of the reference's own. */
static void check_and_destroy(H5R_ref_t *reference) {
    char name[8] = "";
    CHECK_OK(H5Rget_attr_name(reference, name, sizeof name));
    CHECK(!strcmp(name, "note"));
    CHECK_OK(H5Rdestroy(reference));
}

static hid_t record_type(hid_t number) {
    hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(record_t));
    CHECK_OK(H5Tinsert(type, "single", HOFFSET(record_t, single), H5T_STD_REF));
    CHECK_OK(H5Tinsert(type, "pair", HOFFSET(record_t, pair), H5Tarray_create2(H5T_STD_REF, 1, DIMS(2))));
    CHECK_OK(H5Tinsert(type, "list", HOFFSET(record_t, list), H5Tvlen_create(H5T_STD_REF)));
    CHECK_OK(H5Tinsert(type, "number", HOFFSET(record_t, number), number));
    return type;
}

static record_t new_record(int number) {
    record_t record = {new_reference(), {new_reference(), new_reference()}, {1, malloc(sizeof(H5R_ref_t))}, number};
    *(H5R_ref_t *)record.list.p = new_reference();
    return record;
}

static void destroy_record(record_t *record) {
    check_and_destroy(&record->single);
    check_and_destroy(&record->pair[0]);
    check_and_destroy(&record->pair[1]);
    check_and_destroy(record->list.p);
    free(record->list.p);
}

static void a_copy_outlives_its_source(void) {
    H5R_ref_t references[2], copies[2];
    unsigned flags;
    memset(references, 0, sizeof references);
    memset(copies, 0xff, sizeof copies);
    references[0] = new_reference();
    CHECK_OK(H5Dtransfer_convert(SPACE(2), references, H5T_STD_REF, H5S_ALL, copies, H5T_STD_REF, 0));
    CHECK_EQ(H5Iget_ref(file), 3);
    check_elements(HERE, "a null reference", &copies[1], &references[1], sizeof *copies, 1);
    check_and_destroy(&references[0]);
    check_and_destroy(&copies[0]);
    CHECK_EQ(H5Iget_ref(file), 1);
    CHECK_OK(h5slab_query_conversion(H5T_STD_REF, H5T_STD_REF, &flags));
    CHECK_EQ(flags, H5SLAB_CONVERTS | H5SLAB_SRC_POINTERS | H5SLAB_DST_POINTERS);
}

static herr_t add_one(hid_t src, hid_t dst, H5T_cdata_t *data, size_t count, size_t stride,
                      size_t background_stride, void *buffer, void *background, hid_t dxpl) {
    (void)src, (void)dst, (void)stride, (void)background_stride, (void)background, (void)dxpl;
    for (size_t i = 0; data->command == H5T_CONV_CONV && i < count; i++) ((int *)buffer)[i]++;
    return 0;
}

static void also_beside_a_member_that_the_host_converts(void) {
    hid_t colour = H5Tenum_create(H5T_NATIVE_INT);
    CHECK_OK(H5Tenum_insert(colour, "red", &(int){1}));
    CHECK_OK(H5Tregister(H5T_PERS_SOFT, "add_one", H5T_NATIVE_INT, colour, add_one));
    for (int by_host = 0; by_host <= 1; by_host++) {
        record_t record = new_record(7), copy;
        CHECK_OK(H5Dtransfer_convert(SPACE(1), &record, record_type(H5T_NATIVE_INT), H5S_ALL, &copy,
                                     record_type(by_host ? colour : H5T_NATIVE_INT), H5P_DEFAULT));
        CHECK_EQ(H5Iget_ref(file), 9);
        CHECK_EQ(copy.number, 7 + by_host);
        destroy_record(&record);
        destroy_record(&copy);
        CHECK_EQ(H5Iget_ref(file), 1);
    }
}

static H5T_conv_ret_t give_up(H5T_conv_except_t kind, hid_t src_type, hid_t dst_type, void *src,
                              void *dst, void *data) {
    (void)kind, (void)src_type, (void)dst_type, (void)src, (void)dst, (void)data;
    return H5T_CONV_ABORT;
}

static void a_record_that_fails_keeps_no_reference(void) {
    record_t record = new_record(-1), copy, before;
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER), src = record_type(H5T_NATIVE_INT);
    hid_t dst = record_type(H5T_NATIVE_UINT);
    CHECK_OK(H5Pset_type_conv_cb(dxpl, give_up, NULL));
    memset(&copy, 0xa5, sizeof copy);
    memset(&before, 0xa5, sizeof before);
    CHECK_FAILS(H5Dtransfer_convert(SPACE(1), &record, src, H5S_ALL, &copy, dst, dxpl), "aborted");
    check_elements(HERE, "copy", &copy, &before, sizeof copy, 1);
    destroy_record(&record);
    CHECK_EQ(H5Iget_ref(file), 1);
}

int main(void) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, 4096, 0);
    file = H5Fcreate("in memory", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Aclose(H5Acreate2(file, "note", H5T_NATIVE_INT, H5Screate(H5S_SCALAR), H5P_DEFAULT, H5P_DEFAULT));
    RUN(a_copy_outlives_its_source);
    RUN(also_beside_a_member_that_the_host_converts);
    RUN(a_record_that_fails_keeps_no_reference);
    return finish();
}
