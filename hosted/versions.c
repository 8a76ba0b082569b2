/* What differs between the releases of HDF5, and so must see the host's own header. */
#include <hdf5.h>

#if !H5_VERSION_GE(1, 14, 0)
#error "libh5slab_hosted needs HDF5 1.14 or later"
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
