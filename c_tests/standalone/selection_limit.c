/* The control `selection_bytes` moves the limit on set operations. */
#include <h5slab.h>

#include "fixture.h"

static void the_limit_moves_both_ways(void) {
    /* The strides have no common factor, so the result has about as many intervals as blocks. */
    hid_t space = with_slab(SPACE((hsize_t)1 << 40), DIMS(0), DIMS(100003), DIMS(100000));
    const hsize_t start = 1, stride = 161803, count = 60000;
    int limit;
    CHECK_OK(h5slab_cvar_get_index("selection_bytes", &limit));
    CHECK_OK(h5slab_cvar_write(limit, 1 << 20));
    CHECK_FAILS(H5Sselect_hyperslab(space, H5S_SELECT_XOR, &start, &stride, &count, NULL),
                "1048576", "H5SLAB_SELECTION_BYTES");
    CHECK_EQ(H5Sget_select_npoints(space), 100000);
    CHECK_OK(h5slab_cvar_write(limit, 1 << 26));
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_XOR, &start, &stride, &count, NULL));
}

int main(void) {
    RUN(the_limit_moves_both_ways);
    return finish();
}
