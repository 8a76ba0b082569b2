/* The numbers that a binding keeps with a plan's arrays. The Fortran tests use those of exchanges. */
#include <h5slab.h>

#include "fixture.h"

static void each_array_keeps_its_own(void) {
    hid_t plan = H5Dplan_create(SPACE(4), H5T_NATIVE_INT, H5S_BLOCK, H5T_NATIVE_INT, H5P_DEFAULT);
    int64_t tags[2] = {1, 1};
    CHECK_OK(h5slab_set_array_tag(plan, 1, -7));
    for (size_t i = 0; i < 2; i++) CHECK_OK(h5slab_get_array_tag(plan, i, &tags[i]));
    CHECK_ARRAY(int64_t, tags, 0, -7);
    tags[0] = tags[1] = 1;
    CHECK_OK(h5slab_get_array_tags(plan, 0, 2, tags));
    CHECK_ARRAY(int64_t, tags, 0, -7);
    CHECK_FAILS(h5slab_get_array_tags(plan, 1, 2, tags), "index is 2", "2 arrays");
    CHECK_FAILS(h5slab_set_array_tag(plan, 2, 1), "index is 2", "2 arrays");
    CHECK_FAILS(h5slab_get_array_tag(plan, 0, NULL), "tag", "null");
    CHECK_OK(H5Dplan_close(plan));
    CHECK_FAILS(h5slab_get_array_tag(plan, 0, tags), "not open");
}

int main(void) {
    RUN(each_array_keeps_its_own);
    return finish();
}
