/* Gather and scatter with options, and a binding's own errors. */
#include "check.h"
#include "fixture.h"

#include <h5slab.h>

static const hssize_t backwards[] = {-(hssize_t)sizeof(int)};
static const h5slab_memory_t reversed = {.strides = backwards};

static void moves_through_strides(void) {
    int array[4] = {1, 2, 3, 4};
    short packed[4], staging[3];
    hid_t space = SPACE(4), wide = H5T_NATIVE_INT, narrow = H5T_NATIVE_SHORT;
    h5slab_plan_options_t from = {.size = sizeof from, .src = reversed};
    h5slab_plan_options_t to = {.size = sizeof to, .dst = reversed};

    CHECK_OK(h5slab_gather(space, array + 3, wide, narrow, 8, packed, NULL, NULL, &from));
    CHECK_ARRAY(short, packed, 4, 3, 2, 1);

    feeder_t feeder = {.next = (const short[]){5, 6, 7, 8}, .sizes = {6, 2}};
    CHECK_OK(h5slab_scatter(feed, &feeder, narrow, wide, space, array + 3, &to));
    CHECK_ARRAY(int, array, 8, 7, 6, 5);

    feeder = (feeder_t){.next = packed, .sizes = {6, 2}};
    CHECK_OK(h5slab_scatter_buffered(6, staging, narrow, wide, space, array + 3, refill, &feeder, &to));
    CHECK_ARRAY(int, array, 1, 2, 3, 4);

    CHECK_FAILS(h5slab_gather(space, array, wide, wide, 16, destination, NULL, NULL, &to), "packed");
    CHECK_FAILS(h5slab_scatter(feed, &feeder, wide, wide, space, array, &from), "packed");
}

static void reports_a_message(void) {
    CHECK_FAILS(h5slab_report_error("100%s wrong"), "100%s wrong");
    CHECK_FAILS(h5slab_report_error(NULL), "message");
}

int main(void) {
    RUN(moves_through_strides);
    RUN(reports_a_message);
    return finish();
}
