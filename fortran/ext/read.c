/* h5slab_read_f, which only the module over a real HDF5 has. */
#include "descriptor.h"

#ifdef H5SLAB_FORTRAN_HOSTED
#include <h5slab_hosted.h>
#include <stdlib.h>

/* How many elements the buffer must hold, or a negative number with the cause reported. */
static hssize_t elements_needed(hid_t dset, hid_t mem_space, hid_t file_space) {
    if (mem_space != H5S_ALL && mem_space != H5S_BLOCK) return H5Sget_simple_extent_npoints(mem_space);
    if (file_space != H5S_ALL)
        return mem_space == H5S_ALL ? H5Sget_simple_extent_npoints(file_space) : H5Sget_select_npoints(file_space);
    hid_t whole = H5Dget_space(dset);
    if (whole < 0) return -1;
    hssize_t elements = H5Sget_simple_extent_npoints(whole);
    close_keeping_errors(H5Sclose, whole);
    return elements;
}

static bool is_large_enough(const array_t *array, hid_t dset, hid_t type, hid_t mem_space, hid_t file_space) {
    if (!array->memory.dims) return true;
    size_t size = H5Tget_size(type), bytes = (size_t)array->count * array->memory.element_size;
    hssize_t needed = size > 0 ? elements_needed(dset, mem_space, file_space) : -1;
    return needed >= 0 &&
           ((size_t)needed <= bytes / size ||
            array_refuse(array, "the array has %zu bytes, too few for %lld elements of %zu bytes", bytes,
                         (long long)needed, size));
}

/* flang describes a type(c_ptr) as any other derived type of its size. */
static bool is_no_address(const array_t *array) {
#ifdef IS_FLANG
    if (array->code == CFI_type_struct && array->memory.dims && array->memory.rank == 0 &&
        array->memory.element_size == sizeof(void *))
        return array_refuse(array, "flang does not tell a type(c_ptr) from another scalar of its size; "
                                   "give an array");
#endif
    (void)array;
    return true;
}

/* HDF5 may get the read, and needs a contiguous buffer. The elements that it skips keep their values. */
static int read_section(const array_t *array, hid_t dset, hid_t type, hid_t mem_space, hid_t file_space,
                        hid_t dxpl) {
    void *copy = malloc((size_t)array->count * array->memory.element_size);
    if (!copy) return array_refuse(array, "out of memory for a contiguous copy of the section"), -1;
    hid_t bytes = H5Tcreate(H5T_OPAQUE, array->memory.element_size);
    const h5slab_plan_options_t in = {.size = sizeof in, .src = array->memory};
    const h5slab_plan_options_t out = {.size = sizeof out, .dst = array->memory};
    bool is_done = bytes >= 0 && h5slab_transfer(H5S_ALL, array->base, bytes, H5S_BLOCK, copy, bytes, &in) >= 0 &&
                   h5slab_read(dset, type, mem_space, file_space, dxpl, copy) >= 0 &&
                   h5slab_transfer(H5S_BLOCK, copy, bytes, H5S_ALL, array->base, bytes, &out) >= 0;
    if (bytes >= 0) close_keeping_errors(H5Tclose, bytes);
    free(copy);
    return is_done ? 0 : -1;
}

void h5slab_f_read(hid_t dset, hid_t type, const CFI_cdesc_t *buf, int *hdferr, const hid_t *mem_space_id,
                   const hid_t *file_space_id, const hid_t *xfer_prp) {
    USE_FORTRAN_NOTATION;
    hid_t mem_space = mem_space_id ? *mem_space_id : H5S_ALL, file_space = file_space_id ? *file_space_id : H5S_ALL;
    hid_t dxpl = xfer_prp ? *xfer_prp : H5P_DEFAULT;
    array_t array;
    if (buf->rank == 0 && buf->type == CFI_type_cptr)
        *hdferr = h5slab_read(dset, type, mem_space, file_space, dxpl, *(void **)buf->base_addr);
    else if (!array_read(&array, buf, "buf") || !is_no_address(&array) ||
             !is_large_enough(&array, dset, type, mem_space, file_space))
        *hdferr = -1;
    else if (array.memory.strides)
        *hdferr = read_section(&array, dset, type, mem_space, file_space, dxpl);
    else
        *hdferr = h5slab_read(dset, type, mem_space, file_space, dxpl, array.base);
}

void h5slab_f_read_dims(hid_t dset, hid_t type, const CFI_cdesc_t *buf, const int64_t *dims, int *hdferr,
                        const hid_t *mem_space_id, const hid_t *file_space_id, const hid_t *xfer_prp) {
    (void)dims;
    h5slab_f_read(dset, type, buf, hdferr, mem_space_id, file_space_id, xfer_prp);
}
#endif
