/* In a program that was linked with the checker, there is one HDF5 and the core is at hand. */
#include "notice.h"
#include "route.h"

const core_t *linked_core(void) {
    note_interception();
    return &h5slab_check_core;
}

__attribute__((destructor)) static void at_exit(void) { report_silence(); }
