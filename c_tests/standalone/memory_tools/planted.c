/* planted OVERRUN|LEAK: makes the library commit that fault, which a tool must report. */
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

/* A kernel's own store, which no stand-in for memcpy would see. */
static void overrun(void) {
    int value = 1, *one_too_few = malloc(6 * sizeof value);
    hid_t space = H5Screate_simple(1, (const hsize_t[]){7}, NULL);
    H5Sselect_elements(space, H5S_SELECT_SET, 3, (const hsize_t[]){2, 6, 0});
    H5Dfill(&value, H5T_NATIVE_INT, one_too_few, H5T_NATIVE_INT, space);
    free(one_too_few);
}

/* Several, as a stale register may still point to one. */
static void leak(void) {
    hid_t record = H5Tcreate(H5T_COMPOUND, sizeof(int));
    H5Tinsert(record, "name", 0, H5T_NATIVE_INT);
    for (int i = 0; i < 10; i++) H5Tget_member_name(record, 0);
}

int main(int argc, char **argv) {
    if (argc == 2) (strcmp(argv[1], "LEAK") == 0 ? leak : overrun)();
    return 0;
}
