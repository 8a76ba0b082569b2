/* With H5SLAB_RFC_API, H5Dscatter means H5Dscatter_buffered. */
#define H5SLAB_RFC_API
#include <h5slab.h>

#include "fixture.h"

static void scatter_fills_the_callers_buffer(void) {
    int staging[2];
    feeder_t feeder = {.next = source + 10, .sizes = {8, 4}};
    CHECK_OK(H5Dscatter(sizeof staging, staging, H5T_NATIVE_INT, strided(0, 2, 3), destination,
                        refill, &feeder));
    CHECK_ARRAY(int, destination, 10, UNSET, 11, UNSET, 12, UNSET);
}

int main(void) {
    RUN(scatter_fills_the_callers_buffer);
    return finish();
}
