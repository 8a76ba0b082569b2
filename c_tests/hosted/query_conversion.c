/* h5slab_query_conversion on pairs that only the host can convert. */
#include "fixture.h"

#include <h5slab.h>

static H5T_bkg_t background;

static herr_t leave_alone(hid_t src, hid_t dst, H5T_cdata_t *data, size_t count, size_t stride,
                          size_t bkg_stride, void *buf, void *bkg, hid_t dxpl) {
    (void)src, (void)dst, (void)count, (void)stride, (void)bkg_stride;
    (void)buf, (void)bkg, (void)dxpl;
    if (data->command == H5T_CONV_INIT) data->need_bkg = background;
    return 0;
}

static unsigned flags_to_int(size_t size) {
    unsigned flags = 0;
    hid_t opaque = H5Tcreate(H5T_OPAQUE, size);
    CHECK_OK(H5Tset_tag(opaque, "unknown"));
    CHECK_OK(H5Tregister(H5T_PERS_HARD, "leave_alone", opaque, H5T_NATIVE_INT, leave_alone));
    CHECK_OK(h5slab_query_conversion(opaque, H5T_NATIVE_INT, &flags));
    H5Tclose(opaque);
    return flags;
}

static void registered_pairs(void) {
    background = H5T_BKG_YES;
    CHECK_EQ(flags_to_int(4), H5SLAB_CONVERTS | H5SLAB_KEEPS_DST);
    background = H5T_BKG_NO;
    CHECK_EQ(flags_to_int(8), H5SLAB_CONVERTS);
}

static void a_type_that_the_host_cannot_encode(void) {
    CHECK_EQ(flags_to_int((size_t)5 << 30), H5SLAB_CONVERTS | H5SLAB_SRC_POINTERS);
}

int main(void) {
    RUN(registered_pairs);
    RUN(a_type_that_the_host_cannot_encode);
    return finish();
}
