/* A program that knows nothing of h5slab. It prints what HDF5 makes of a big-endian -0.05 as an int,
 * after each way of opening its file, with H5close in between. */
#include <hdf5.h>
#include <stdio.h>

static void print_value(hid_t file) {
    int value = 1;
    hid_t set = H5Dopen2(file, "x", H5P_DEFAULT);
    H5Dread(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &value);
    printf("%d\n", value);
    H5Dclose(set);
    H5close();
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    hid_t file = H5Fcreate(argv[1], H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t set = H5Dcreate2(file, "x", H5T_IEEE_F64BE, H5Screate(H5S_SCALAR), H5P_DEFAULT,
                           H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &(double){-0.05});
    print_value(file);
    print_value(H5Fopen(argv[1], H5F_ACC_RDONLY, H5P_DEFAULT));
    print_value(H5Fopen_async(argv[1], H5F_ACC_RDONLY, H5P_DEFAULT, H5ES_NONE));
    return 0;
}
