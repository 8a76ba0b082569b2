/* Property lists, reference counts, memory and closing. */
#include "check.h"

static void lists_keep_their_values(void) {
    hid_t list = CHECK_OK(H5Pcreate(H5P_DATASET_XFER)), fresh = CHECK_OK(H5Pcopy(list));
    size_t size;
    void *buffer;
    CHECK_EQ(H5Pequal(list, fresh), 1);
    CHECK_OK(H5Pset_buffer(list, 99, &size, NULL));
    CHECK_OK(H5Pset_hyper_vector_size(list, 5));
    CHECK(H5Pset_buffer(list, 0, NULL, NULL) < 0 && H5Pset_buffer(H5P_DEFAULT, 1, NULL, NULL) < 0);
    hid_t copy = CHECK_OK(H5Pcopy(list)), class = CHECK_OK(H5Pget_class(list));
    CHECK_OK(H5Pclose(list));
    CHECK(H5Pget_buffer(copy, &buffer, NULL) == 99 && buffer == &size);
    CHECK(H5Pget_hyper_vector_size(copy, &size) == 0 && size == 5);
    CHECK_EQ(H5Pget_buffer(fresh, NULL, NULL), 1 << 20);
    CHECK_EQ(H5Pequal(copy, fresh), 0);
    CHECK_EQ(H5Pequal(class, H5P_DATASET_XFER), 1);
    CHECK_EQ(H5Pisa_class(copy, H5P_FILE_ACCESS), 0);
    CHECK(H5Pclose(list) < 0 && H5Pclose(class) < 0);
    CHECK_OK(H5Pclose_class(class));
}

static void version_bounds_are_ordered(void) {
    hid_t list = CHECK_OK(H5Pcreate(H5P_FILE_ACCESS));
    H5F_libver_t low, high;
    CHECK_OK(H5Pset_libver_bounds(list, H5F_LIBVER_V110, H5F_LIBVER_V112));
    CHECK(H5Pset_libver_bounds(list, H5F_LIBVER_V112, H5F_LIBVER_V110) < 0);
    CHECK(H5Pset_libver_bounds(list, H5F_LIBVER_EARLIEST, H5F_LIBVER_EARLIEST) < 0);
    CHECK_OK(H5Pget_libver_bounds(list, &low, &high));
    CHECK(low == H5F_LIBVER_V110 && high == H5F_LIBVER_V112);
    CHECK(H5Tconvert(H5T_NATIVE_INT, H5T_NATIVE_UINT, 1, &(int){0}, NULL, list) < 0);
}

static H5T_conv_ret_t mark(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type, void *src,
                           void *dst, void *verdict) {
    CHECK(H5Tequal(src_type, H5T_NATIVE_INT) > 0 && H5Tequal(dst_type, H5T_NATIVE_SCHAR) > 0);
    CHECK_EQ(exception, *(int *)src > 0 ? H5T_CONV_EXCEPT_RANGE_HI : H5T_CONV_EXCEPT_RANGE_LOW);
    *(signed char *)dst = 42;
    return *(H5T_conv_ret_t *)verdict;
}

static void the_exception_callback_decides(void) {
    hid_t list = CHECK_OK(H5Pcreate(H5P_DATASET_XFER));
    H5T_conv_ret_t verdict = H5T_CONV_HANDLED;
    int handled[] = {1, 300, -300}, usual[] = {1, 300, -300};
    CHECK_OK(H5Pset_type_conv_cb(list, mark, &verdict));
    CHECK_OK(H5Tconvert(H5T_NATIVE_INT, H5T_NATIVE_SCHAR, 3, handled, NULL, list));
    CHECK_ARRAY(signed char, handled, 1, 42, 42);
    verdict = H5T_CONV_UNHANDLED;
    CHECK_OK(H5Tconvert(H5T_NATIVE_INT, H5T_NATIVE_SCHAR, 3, usual, NULL, list));
    CHECK_ARRAY(signed char, usual, 1, 127, -128);
    verdict = H5T_CONV_ABORT;
    CHECK(H5Tconvert(H5T_NATIVE_INT, H5T_NATIVE_SCHAR, 1, &(int){300}, NULL, list) < 0);
}

static void every_kind_counts_references(void) {
    const hid_t ids[] = {H5Screate(H5S_SCALAR), H5Tcopy(H5T_NATIVE_INT), H5Ecreate_stack(),
                         H5Pcreate(H5P_DATASET_XFER), H5Eregister_class("a", "b", "c")};
    const H5I_type_t types[] = {H5I_DATASPACE, H5I_DATATYPE, H5I_ERROR_STACK, H5I_GENPROP_LST,
                                H5I_ERROR_CLASS};
    for (size_t i = 0; i < LENGTH(ids); i++) {
        describe_case("type %d", types[i]);
        CHECK_EQ(H5Iget_type(ids[i]), types[i]);
        CHECK_EQ(H5Iinc_ref(ids[i]), 2);
        CHECK_EQ(H5Idec_ref(ids[i]), 1);
        CHECK(H5Iget_ref(ids[i]) == 1 && H5Iis_valid(ids[i]) == 1);
        CHECK_EQ(H5Idec_ref(ids[i]), 0);
        CHECK(H5Iis_valid(ids[i]) == 0 && H5Iget_type(ids[i]) == H5I_BADID);
        CHECK(H5Iinc_ref(ids[i]) < 0);
    }
    CHECK(H5Iget_type(H5T_NATIVE_INT) == H5I_DATATYPE && H5Iis_valid(H5T_NATIVE_INT) == 0);
}

static void memory_is_cleared_and_resized(void) {
    int *memory = H5allocate_memory(2 * sizeof *memory, true);
    memory[1] = 7;
    memory = H5resize_memory(memory, 1 << 20);
    CHECK_ARRAY(int, memory, 0, 7);
    CHECK(H5resize_memory(memory, 0) == NULL && H5allocate_memory(0, false) == NULL);
}

static int closings;

static void note_closing(void *digit) {
    bool terminating = false;
    CHECK(H5is_library_terminating(&terminating) == 0 && terminating);
    closings = closings * 10 + *(int *)digit;
}

static void closing_runs_the_latest_function_first_and_once(void) {
    CHECK_OK(H5atclose(note_closing, &(int){1}));
    CHECK_OK(H5atclose(note_closing, &(int){2}));
    CHECK(H5close() == 0 && H5open() == 0 && H5close() == 0);
    CHECK_EQ(closings, 21);
}

int main(void) {
    RUN(lists_keep_their_values);
    RUN(version_bounds_are_ordered);
    RUN(the_exception_callback_decides);
    RUN(every_kind_counts_references);
    RUN(memory_is_cleared_and_resized);
    RUN(closing_runs_the_latest_function_first_and_once);
    return finish();
}
