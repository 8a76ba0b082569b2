/* The reductions of the module h5slab_mpi. */
#include "../ext/descriptor.h"
#include "handles.h"

/* Only the modules know where Fortran's MPI_IN_PLACE lies, and only C can take its address. */
void *h5slab_f_in_place(void), *h5slab_f_in_place_by_integer(void);

void *h5slab_f_address(void *variable) { return variable; }

/* An allreduce if `root` is null. */
void h5slab_f_mpi_reduce(hid_t src_space, const CFI_cdesc_t *src_array, hid_t dst_space,
                         const CFI_cdesc_t *dst_array, int op, const int *root,
                         const MPI_Fint *comm, int *hdferr, const hid_t *src_type,
                         const hid_t *dst_type, const hid_t *dxpl) {
    USE_FORTRAN_NOTATION;
    array_t src = {.type = H5I_INVALID_HID}, dst = {.type = H5I_INVALID_HID};
    bool is_good = array_read(&dst, dst_array, "dst") && array_takes_space(&dst, dst_space);
    if (src_array->base_addr == h5slab_f_in_place() ||
        src_array->base_addr == h5slab_f_in_place_by_integer()) {
        src.base = MPI_IN_PLACE;
        is_good = is_good && array_type(&dst, dst_type);
    } else {
        is_good = is_good && array_read(&src, src_array, "src") && array_takes_space(&src, src_space) &&
                  array_types(&src, src_type, &dst, dst_type);
    }

    /* A rank that has failed takes part with an invalid type, so that no other waits for it. */
    hid_t cause = is_good ? H5I_INVALID_HID : H5Eget_current_stack();
    hid_t type = is_good ? dst.type : H5I_INVALID_HID;
    h5slab_plan_options_t options = {.size = sizeof options,
                                     .dxpl = dxpl ? *dxpl : H5P_DEFAULT,
                                     .src = src.memory,
                                     .dst = dst.memory};
    *hdferr = root ? h5slab_mpi_reduce(src_space, src.base, src.type, dst_space, dst.base, type, op,
                                       *root, comm_of(comm), &options)
                   : h5slab_mpi_allreduce(src_space, src.base, src.type, dst_space, dst.base, type,
                                          op, comm_of(comm), &options);
    if (cause >= 0) H5Eset_current_stack(cause);
    array_release(&src);
    array_release(&dst);
}

void h5slab_f_mpi_allreduce(hid_t src_space, const CFI_cdesc_t *src, hid_t dst_space,
                            const CFI_cdesc_t *dst, int op, const MPI_Fint *comm, int *hdferr,
                            const hid_t *src_type, const hid_t *dst_type, const hid_t *dxpl) {
    h5slab_f_mpi_reduce(src_space, src, dst_space, dst, op, NULL, comm, hdferr, src_type, dst_type,
                        dxpl);
}

ALSO_BY_INTEGER(h5slab_f_mpi_reduce);
ALSO_BY_INTEGER(h5slab_f_mpi_allreduce);
