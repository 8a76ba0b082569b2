/* What differs between the releases of HDF5, and so must see the host's own header. */
#include <hdf5.h>

#if !H5_VERSION_GE(1, 12, 0)
#error "libh5slab_hosted needs HDF5 1.12 or later"
#endif

__attribute__((visibility("hidden"))) hid_t h5slab_private_decode_type(const void *bytes,
                                                                       size_t size) {
#if H5_VERS_MAJOR >= 2
    return H5Tdecode2(bytes, size);
#else
    (void)size;
    return H5Tdecode(bytes);
#endif
}

/* Exchanges the handler of H5Eset_auto1 and its data, which a host may be built without. */
__attribute__((visibility("hidden"))) void h5slab_private_swap_old_handler(herr_t (**handler)(void *),
                                                                           void **data) {
#ifdef H5_NO_DEPRECATED_SYMBOLS
    (void)handler, (void)data;
#else
    H5E_auto1_t new_handler = *handler;
    void *new_data = *data;
    if (H5Eget_auto1(handler, data) >= 0) H5Eset_auto1(new_handler, new_data);
#endif
}

/* Before 2.0 the host is not told how large the buffer is, and leaves `size` as it is. */
__attribute__((visibility("hidden"))) herr_t h5slab_private_read_chunk(hid_t dset,
                                                                       const hsize_t *origin,
                                                                       uint32_t *skipped, void *bytes,
                                                                       size_t *size) {
#if H5_VERS_MAJOR >= 2
    return H5Dread_chunk2(dset, H5P_DEFAULT, origin, skipped, bytes, size);
#else
    (void)size;
    return H5Dread_chunk(dset, H5P_DEFAULT, origin, skipped, bytes);
#endif
}

/* Asking for the file's driver would copy its communicator, which takes all ranks. */
__attribute__((visibility("hidden"))) int h5slab_private_uses_mpi(hid_t file) {
#ifdef H5_HAVE_PARALLEL
    hbool_t is_atomic;
    return H5Fget_mpi_atomicity(file, &is_atomic) >= 0;
#else
    (void)file;
    return 0;
#endif
}
