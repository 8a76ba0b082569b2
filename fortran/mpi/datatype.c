/* The datatype calls of the module h5slab_mpi. */
#include "../ext/descriptor.h"
#include "handles.h"

void h5slab_f_mpi_type_with_names(hid_t space, hid_t type, MPI_Fint *datatype, int *hdferr,
                                  int names) {
    USE_FORTRAN_NOTATION;
    MPI_Datatype made;
    *hdferr = h5slab_mpi_type_with_names(space, type, names, &made);
    if (*hdferr >= 0) *datatype = MPI_Type_c2f(made);
}

void h5slab_f_mpi_type(hid_t space, hid_t type, MPI_Fint *datatype, int *hdferr) {
    h5slab_f_mpi_type_with_names(space, type, datatype, hdferr, H5SLAB_MPI_NAMES_C);
}

void h5slab_f_mpi_type_by_integer(hid_t space, hid_t type, MPI_Fint *datatype, int *hdferr,
                                  const int *names) {
    h5slab_f_mpi_type_with_names(space, type, datatype, hdferr, names ? *names : H5SLAB_MPI_NAMES_C);
}

void h5slab_f_mpi_basic_count(const MPI_Fint *datatype, hsize_t *count, MPI_Fint *basic_type,
                              int *hdferr) {
    MPI_Datatype basic;
    *hdferr = h5slab_mpi_basic_count(datatype_of(datatype), count, &basic) < 0 ? -1 : 0;
    if (*hdferr >= 0) *basic_type = MPI_Type_c2f(basic);
}

/* The module's h5slab_mpi_run_t. */
typedef struct {
    int64_t offset, count;
    MPI_Fint basic_type;
} fortran_run_t;

typedef struct {
    const CFI_cdesc_t *runs;
    int64_t *used;
} batch_t;

static herr_t take_one_batch(const h5slab_mpi_run_t *runs, size_t num_runs, void *data) {
    const batch_t *batch = data;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)num_runs; i++) {
        fortran_run_t *run = (void *)((char *)batch->runs->base_addr + i * batch->runs->dim[0].sm);
        *run = (fortran_run_t){runs[i].offset, (int64_t)runs[i].count,
                               MPI_Type_c2f(runs[i].basic_type)};
    }
    *batch->used = (int64_t)num_runs;
    return 1;
}

void h5slab_f_mpi_runs(const MPI_Fint *datatype, int64_t count, hsize_t *position,
                       const CFI_cdesc_t *runs, int64_t *num_runs, int *hdferr) {
    batch_t batch = {runs, num_runs};
    size_t room = runs->dim[0].extent > 0 ? (size_t)runs->dim[0].extent : 0;
    *num_runs = 0;
    *hdferr = -1;
    if (count < 0)
        array_refuse(&(array_t){.name = "count"}, "%lld is negative", (long long)count);
    else if (h5slab_mpi_runs(datatype_of(datatype), (hsize_t)count, position, room, take_one_batch,
                             &batch) >= 0)
        *hdferr = 0;
}

ALSO_BY_INTEGER(h5slab_f_mpi_basic_count);
ALSO_BY_INTEGER(h5slab_f_mpi_runs);
