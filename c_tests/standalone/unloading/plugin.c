/* What program.c loads and unloads. */
#include "plugin.h"

#include <h5slab.h>

static int64_t make_plan(void) {
    hid_t space = H5Screate_simple(1, (const hsize_t[]){COUNT}, NULL);
    hid_t plan = H5Dplan_create(space, H5T_NATIVE_INT, H5S_ALL, H5T_NATIVE_DOUBLE, H5P_DEFAULT);
    return H5Sclose(space) < 0 ? -1 : plan;
}

static int leave_an_error(void) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return H5Dplan_close(-1);
}

const calls_t calls = {make_plan, H5Dplan_run, h5slab_plan_start, h5slab_request_wait, leave_an_error};
