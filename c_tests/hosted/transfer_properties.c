/* A property of the host's transfer list is honoured, or changes no value, or is refused. */
#include <h5slab.h>
#include <string.h>

#include "fixture.h"

static herr_t plan_a_chunk(const h5slab_chunk_t *chunk, void *options) {
    hid_t type = H5T_NATIVE_INT;
    CHECK_FAILS(h5slab_chunk_plan(chunk, H5SLAB_SIDE_CHUNK, type, H5SLAB_SIDE_MEMORY, type, options), "x*2");
    return 0;
}

static void every_call_refuses_a_data_transform(void) {
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER), line = SPACE(4), type = H5T_NATIVE_INT;
    h5slab_plan_options_t options = {.size = sizeof options, .dxpl = dxpl};
    feeder_t feeder = {source, {16}, 0, 0};
    int *to = destination;
    CHECK_OK(H5Pset_data_transform(dxpl, "x*2"));
    CHECK_FAILS(H5Dtransfer_convert(line, source, type, line, to, type, dxpl), "dxpl", "transform \"x*2\"");
    CHECK_FAILS(H5Dgather_convert(line, source, type, type, 16, to, NULL, NULL, dxpl), "x*2");
    CHECK_FAILS(H5Dscatter_convert(feed, &feeder, type, type, line, to, dxpl), "x*2");
    CHECK_FAILS(H5Dplan_create(line, type, line, type, dxpl), "x*2");
    CHECK_FAILS(h5slab_plan_create(line, type, line, type, &options), "x*2");
    CHECK_FAILS(h5slab_transfer(line, source, type, line, to, type, &options), "x*2");
    CHECK_FAILS(h5slab_gather(line, source, type, type, 16, to, NULL, NULL, &options), "x*2");
    CHECK_FAILS(h5slab_scatter(feed, &feeder, type, type, line, to, &options), "x*2");
    CHECK_FAILS(h5slab_reduce(line, source, type, to, type, H5SLAB_OP_SUM, &options), "x*2");
    CHECK_OK(h5slab_split_by_chunk(line, line, 1, DIMS(4), plan_a_chunk, &options));
    CHECK_EQ(cells_changed(), 0);
}

static void a_long_expression_is_cut_short(void) {
    char expression[401] = "x";
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER), type = H5T_NATIVE_INT;
    while (strlen(expression) < 399) strcat(expression, "+1");
    CHECK_OK(H5Pset_data_transform(dxpl, expression));
    CHECK_FAILS(H5Dplan_create(SPACE(4), type, H5S_ALL, type, dxpl), "x+1+1", "...");
}

#if H5_VERSION_GE(1, 14, 0)
static void a_selection_in_the_list_is_refused(void) {
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER), type = H5T_NATIVE_INT;
    CHECK_OK(H5Pset_dataset_io_hyperslab_selection(dxpl, 1, H5S_SELECT_SET, DIMS(1), NULL, DIMS(4), NULL));
    CHECK_FAILS(H5Dtransfer_convert(H5S_PLIST, source, type, SPACE(4), destination, type, dxpl), "src_space");
}
#endif

static int handled;
static herr_t count_old(void *data) { return (void)data, handled++, 0; }
static herr_t count(hid_t stack, void *data) { return (void)stack, count_old(data); }

/* The host fails when it is asked for a transform that is not there. */
static void the_others_change_nothing_and_raise_no_error(void) {
    char buffer[2];
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER), line = SPACE(3);
    CHECK_OK(H5Pset_buffer(dxpl, sizeof buffer, buffer, NULL));
    CHECK_OK(H5Pset_preserve(dxpl, 0));
    CHECK_OK(H5Pset_hyper_vector_size(dxpl, 1));
    CHECK_OK(H5Pset_edc_check(dxpl, H5Z_DISABLE_EDC));
#if H5_VERSION_GE(1, 14, 0)
    CHECK_OK(H5Pset_modify_write_buf(dxpl, 1));
#endif
    for (int is_old = 0; is_old <= 1; is_old++) {
        short result[3] = {0};
        CHECK_OK(is_old ? H5Eset_auto1(count_old, NULL) : H5Eset_auto2(H5E_DEFAULT, count, NULL));
        CHECK_OK(H5Dtransfer_convert(line, source, H5T_NATIVE_INT, line, result, H5T_NATIVE_SHORT, dxpl));
        CHECK_EQ(H5Eget_num(H5E_DEFAULT), 0);
        CHECK_ARRAY(short, result, 0, 1, 2);
        CHECK_EQ(handled, is_old);
        CHECK(H5Sclose(H5I_INVALID_HID) < 0);
        CHECK_EQ(handled, is_old + 1);
    }
    CHECK_ARRAY(int, source, 0, 1, 2);
}

int main(void) {
    RUN(every_call_refuses_a_data_transform);
    RUN(a_long_expression_is_cut_short);
#if H5_VERSION_GE(1, 14, 0)
    RUN(a_selection_in_the_list_is_refused);
#endif
    RUN(the_others_change_nothing_and_raise_no_error);
    return finish();
}
