/* Pairs of types for which the host has a conversion of the program's. */
#include <h5slab.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tuning.h"

enum { MANY = 100000, POISON = -7 };

static pthread_t caller;
static int on_other_threads, saw_callback;

static H5T_conv_ret_t unhandled(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type,
                                void *src, void *dst, void *data) {
    (void)exception, (void)src_type, (void)dst_type, (void)src, (void)dst, (void)data;
    return H5T_CONV_UNHANDLED;
}

/* From an int to an enum over int, as h5py registers one. It adds 1, to show that it ran. */
static herr_t to_enum(hid_t src, hid_t dst, H5T_cdata_t *data, size_t count, size_t stride,
                      size_t background_stride, void *buffer, void *background, hid_t dxpl) {
    H5T_conv_except_func_t callback = NULL;
    void *callback_data;
    (void)src, (void)dst, (void)background_stride, (void)background;
    if (data->command != H5T_CONV_CONV) return 0;
    on_other_threads += !pthread_equal(pthread_self(), caller);
    H5Pget_type_conv_cb(dxpl, &callback, &callback_data);
    saw_callback = callback == unhandled;
    for (size_t i = 0; i < count; i++) {
        int *value = (void *)((char *)buffer + i * (stride ? stride : sizeof(int)));
        if (*value == POISON) return -1;
        ++*value;
    }
    return 0;
}

static hid_t colours(void) {
    hid_t type = H5Tenum_create(H5T_NATIVE_INT);
    CHECK_OK(H5Tenum_insert(type, "red", &(int){1}));
    return type;
}

static void a_registered_conversion_is_found(void) {
    hid_t space = strided(1, 2, 3), type = colours();
    CHECK_OK(H5Dtransfer_convert(space, source, H5T_NATIVE_INT, H5S_ALL, destination, type, 0));
    CHECK_ARRAY(int, destination, UNSET, 1, UNSET, -1, UNSET, -1, UNSET);
    CHECK_OK(H5Tregister(H5T_PERS_SOFT, "to_enum", H5T_NATIVE_INT, type, to_enum));
    CHECK_OK(H5Dtransfer_convert(space, source, H5T_NATIVE_INT, H5S_ALL, destination, type, 0));
    CHECK_ARRAY(int, destination, UNSET, 2, UNSET, 4, UNSET, 6, UNSET);
}

static void a_plan_outlives_its_ids_and_counts_what_is_finished(void) {
    hid_t type = colours(), dxpl = H5Pcreate(H5P_DATASET_XFER);
    hsize_t position = 0;
    CHECK_OK(H5Pset_type_conv_cb(dxpl, unhandled, NULL));
    hid_t plan = CHECK_OK(H5Dplan_create(strided(0, 2, 4), H5T_NATIVE_INT, H5S_BLOCK, type, dxpl));
    CHECK_OK(H5Tclose(type));
    CHECK_OK(H5Pclose(dxpl));
    source[4] = POISON;
    CHECK_FAILS(H5Dplan_next(plan, source, destination, &position, sizeof destination), "HDF5");
    CHECK_EQ(position, 2);
    CHECK_ARRAY(int, destination, 1, 3, UNSET);
    CHECK(saw_callback);
    CHECK_OK(H5Dplan_close(plan));
}

static void members_that_the_source_lacks_are_kept(void) {
    hid_t from = H5Tcreate(H5T_COMPOUND, sizeof(int)), to = H5Tcreate(H5T_COMPOUND, 2 * sizeof(int));
    CHECK_OK(H5Tinsert(from, "colour", 0, H5T_NATIVE_INT));
    CHECK_OK(H5Tinsert(to, "other", 0, H5T_NATIVE_INT));
    CHECK_OK(H5Tinsert(to, "colour", sizeof(int), colours()));
    destination[0] = 40, destination[4] = 50;
    CHECK_OK(H5Dtransfer_convert(H5S_BLOCK, source, from, strided(0, 2, 2), destination, to, 0));
    CHECK_ARRAY(int, destination, 40, 1, UNSET, UNSET, 50, 2, UNSET);
}

static void workers_never_call_the_host(void) {
    static int from[MANY], to[MANY];
    int wrong = 0;
    for (int i = 0; i < MANY; i++) from[i] = i;
    set_control("threads", 2);
    set_control("thread_bytes", 4096);
    CHECK_OK(H5Dtransfer_convert(SPACE(MANY), from, H5T_NATIVE_INT, H5S_ALL, to, colours(), 0));
    for (int i = 0; i < MANY; i++) wrong += to[i] != i + 1;
    CHECK_EQ(wrong, 0);
    CHECK_EQ(on_other_threads, 0);
}

/* After H5close, HDF5 gives the ids out again that h5slab had made for itself. */
static hid_t new_types[200];

static void start_anew(void) {
    CHECK_OK(H5close());
    CHECK_OK(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    for (size_t i = 0; i < LENGTH(new_types); i++) new_types[i] = H5Tcopy(H5T_NATIVE_SHORT);
}

static void check_new_types(void) {
    for (size_t i = 0; i < LENGTH(new_types); i++) CHECK_OK(H5Tclose(new_types[i]));
}

static void a_plan_that_outlives_h5close_leaves_new_ids_alone(void) {
    hid_t space = H5Screate_simple(1, DIMS(1), NULL);
    hid_t plan = CHECK_OK(H5Dplan_create(space, H5T_NATIVE_INT, H5S_ALL, colours(), H5P_DEFAULT));
    start_anew();
    CHECK_FAILS(H5Dplan_run(plan, source + 5, destination), "H5close");
    CHECK_EQ(cells_changed(), 0);
    CHECK_OK(H5Dplan_close(plan));
    check_new_types();
}

static herr_t anew_in_runs(const h5slab_basic_run_t *runs, size_t count, void *data) {
    (void)runs, (void)count, (void)data;
    start_anew();
    return 0;
}

static H5T_conv_ret_t anew_in_exception(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type,
                                        void *src, void *dst, void *data) {
    start_anew();
    return unhandled(exception, src_type, dst_type, src, dst, data);
}

static void so_does_a_call_whose_callback_calls_it(void) {
    CHECK_OK(H5close());
    CHECK_OK(h5slab_basic_runs(H5Screate(H5S_SCALAR), H5T_NATIVE_INT, NULL, 1, anew_in_runs, NULL));
    check_new_types();

    CHECK_OK(H5close());
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER);
    CHECK_OK(H5Pset_type_conv_cb(dxpl, anew_in_exception, NULL));
    CHECK_OK(H5Dtransfer_convert(H5Screate(H5S_SCALAR), &(int){-1}, H5Tarray_create2(H5T_NATIVE_INT, 1, DIMS(1)),
                                 H5S_ALL, destination, H5Tarray_create2(H5T_NATIVE_UINT, 1, DIMS(1)), dxpl));
    check_new_types();
}

int main(void) {
    caller = pthread_self();
    RUN(a_registered_conversion_is_found);
    RUN(a_plan_outlives_its_ids_and_counts_what_is_finished);
    RUN(members_that_the_source_lacks_are_kept);
    RUN(workers_never_call_the_host);
    RUN(a_plan_that_outlives_h5close_leaves_new_ids_alone);
    RUN(so_does_a_call_whose_callback_calls_it);
    return finish();
}
