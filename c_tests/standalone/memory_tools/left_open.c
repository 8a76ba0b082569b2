/* Ends with ids of every kind open and in use, as programs do. Valgrind's defaults find no error. */
#include <h5slab.h>

enum { SIDE = 64 };

int main(void) {
    static int from[SIDE * SIDE];
    static float to[SIDE * SIDE];
    int index, failed = 0;
    failed |= h5slab_cvar_get_index("threads", &index) || h5slab_cvar_write(index, 2);
    failed |= h5slab_cvar_get_index("thread_bytes", &index) || h5slab_cvar_write(index, 256);

    hid_t src = H5Tcreate(H5T_COMPOUND, sizeof(int)), dst = H5Tcreate(H5T_COMPOUND, sizeof(float));
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER), spaces[4];
    failed |= H5Tinsert(src, "x", 0, H5T_NATIVE_INT) | H5Tinsert(dst, "x", 0, H5T_NATIVE_FLOAT);
    for (int i = 0; i < 4; i++) spaces[i] = H5Screate_simple(2, (hsize_t[]){SIDE, SIDE}, NULL);
    failed |= H5Sselect_elements(spaces[1], H5S_SELECT_SET, 2, (hsize_t[]){5, 1, 2, 3});
    failed |= H5Sselect_none(spaces[2]);
    for (int round = 0; round < 2; round++) {
        /* The second round's changes are still put off at the end. */
        for (hsize_t row = 0; row < SIDE; row++) {
            hsize_t first[] = {row, (row * row + (hsize_t)round) % 50}, count[] = {1, 1 + row % 7};
            failed |= H5Sselect_hyperslab(spaces[2], H5S_SELECT_OR, first, NULL, count, NULL);
            failed |= H5Sselect_hyperslab(spaces[3], H5S_SELECT_XOR, first, NULL, count, NULL);
        }
        for (int i = 0; round == 0 && i < 4; i++) {
            hid_t plan = H5Dplan_create(spaces[i], src, H5S_ALL, dst, dxpl);
            failed |= H5Dplan_run(plan, from, to);
            failed |= H5Ssel_iter_create(spaces[i], 4, 0) < 0;
        }
    }
    failed |= h5slab_cvar_get_index("threads", &index) || h5slab_cvar_write(index, 1);
    failed |= h5slab_plan_start(H5Dplan_create(spaces[0], src, H5S_ALL, dst, dxpl), from, to) < 0;

    hid_t class = H5Eregister_class("class", "library", "1"), stack = H5Ecreate_stack();
    hid_t message = H5Ecreate_msg(class, H5E_MAJOR, "message");
    failed |= H5Epush2(stack, "file", "function", 1, class, message, message, "text");
    failed |= H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    failed |= H5Dplan_close(H5I_INVALID_HID) >= 0;
    return failed != 0;
}
