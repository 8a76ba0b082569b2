/* h5slab's calls for arrays that are spread over MPI ranks.
 *
 * A call that fails returns a negative value and puts the cause on HDF5's error stack. */
#ifndef H5SLAB_MPI_H
#define H5SLAB_MPI_H

#include <h5slab.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- MPI exchanges ---- */

/* Plans an exchange in which each rank gets the parts of global arrays that it wants, from the ranks
 * that have them. Every rank of `comm` calls it: of both groups, if that is an intercommunicator. A
 * rank may give any number of parts, also several of one array; a list of none may be null.
 *
 * Returns an id for h5slab_exchange_run and the other h5slab_exchange_ calls of h5slab.h. If a wanted
 * element is had by no rank, any element is had twice, extents or options differ, or one rank's
 * arguments are bad, every rank fails with the same message. `options`, which may be null, can allow
 * the first two. Close the exchange before MPI_Finalize. */
hid_t h5slab_mpi_exchange_plan(MPI_Comm comm, size_t have_count, const h5slab_part_t *have,
                               size_t want_count, const h5slab_part_t *want,
                               const h5slab_exchange_options_t *options);

/* h5slab_mpi_exchange_plan with the default options. */
hid_t h5slab_mpi_exchange_create(MPI_Comm comm, size_t have_count, const h5slab_part_t *have,
                                 size_t want_count, const h5slab_part_t *want);

/* h5slab_mpi_exchange_plan for boxes, whose ghost cells take no part. A run takes a buffer for each
 * field of each box. */
hid_t h5slab_mpi_exchange_plan_boxes(MPI_Comm comm, size_t have_count, const h5slab_box_t *have,
                                     size_t want_count, const h5slab_box_t *want,
                                     const h5slab_exchange_options_t *options);

/* Plans to fill the ghost cells of this rank's boxes from the boxes of all ranks. With an `op` it plans
 * the reverse: each ghost cell is combined into the cell that would fill it. A run takes a buffer for
 * each field of each box, usually in the same list twice. */
hid_t h5slab_mpi_exchange_plan_halo(MPI_Comm comm, size_t count, const h5slab_box_t *boxes,
                                    const h5slab_exchange_options_t *options);

/* ---- MPI reductions ---- */

/* Collective over an intracommunicator. Converts each rank's k-th selected source element to
 * `dst_type`, combines them with `op`, an `H5SLAB_OP_` value, and stores the result in the k-th
 * selected destination element on every rank. The ranks may differ in their selections and in
 * `src_type`, but not in count, `dst_type` or `op`. A bad argument on one rank fails on all.
 * Every rank gets the same bits.
 *
 * The spaces and `options`, which may be null, are as for `h5slab_transfer`, but `options->op` is
 * unset. With `MPI_IN_PLACE` as `src_buf`, a rank's source is its destination. If the two overlap,
 * the result is as if the source had been copied first. */
herr_t h5slab_mpi_allreduce(hid_t src_space, const void *src_buf, hid_t src_type, hid_t dst_space,
                            void *dst_buf, hid_t dst_type, int op, MPI_Comm comm,
                            const h5slab_plan_options_t *options);

/* `h5slab_mpi_allreduce` with a result on `root` alone. Other ranks also give `dst_type`, but use
 * the rest of their destination only where their source refers to it. */
herr_t h5slab_mpi_reduce(hid_t src_space, const void *src_buf, hid_t src_type, hid_t dst_space,
                         void *dst_buf, hid_t dst_type, int op, int root, MPI_Comm comm,
                         const h5slab_plan_options_t *options);

/* ---- MPI datatypes ---- */

/* Makes a committed datatype, one of which is the selected elements of an array, in the selection's
 * order. Its lower bound is 0 and its extent is the whole array's. Padding is left out, and a basic
 * type that MPI lacks becomes bytes. Free it with MPI_Type_free. A failure leaves *out as it is. */
herr_t h5slab_mpi_type(hid_t space, hid_t type, MPI_Datatype *out);

/* C's names, such as `MPI_INT`, `MPI_LONG` and `MPI_DOUBLE`. `h5slab_mpi_type` uses them. */
#define H5SLAB_MPI_NAMES_C 0
/* `MPI_INT8_T` to `MPI_UINT64_T`. */
#define H5SLAB_MPI_NAMES_C_SIZED 1
/* Fortran's default kinds, such as `MPI_INTEGER` and `MPI_DOUBLE_PRECISION`, or else its sized names. */
#define H5SLAB_MPI_NAMES_FORTRAN 2
/* Fortran's sized names, such as `MPI_INTEGER4` and `MPI_REAL8`. */
#define H5SLAB_MPI_NAMES_FORTRAN_SIZED 3

/* `h5slab_mpi_type` with a choice among MPI's names for one kind of number, which `MPI_Accumulate`
 * tells apart. `names` is an `H5SLAB_MPI_NAMES_` value. A type that has no such name gets C's. */
herr_t h5slab_mpi_type_with_names(hid_t space, hid_t type, int names, MPI_Datatype *out);

/* Counts the basic elements in one of `type`. Returns 1 if they all have one type, which goes into
 * *basic_type and is never freed. Otherwise it returns 0, and *basic_type becomes
 * MPI_DATATYPE_NULL. A pair such as MPI_DOUBLE_INT is two elements. Either output may be null. */
htri_t h5slab_mpi_basic_count(MPI_Datatype type, hsize_t *count, MPI_Datatype *basic_type);

/* Neighbours of one predefined type. */
typedef struct h5slab_mpi_run_t {
    hssize_t offset; /* Bytes from the start of the buffer. */
    hsize_t count;   /* Basic elements, not bytes. */
    MPI_Datatype basic_type;
} h5slab_mpi_run_t;

/* Receives one batch of h5slab_mpi_runs, of at least one run. */
typedef herr_t (*h5slab_mpi_runs_func_t)(const h5slab_mpi_run_t *runs, size_t num_runs,
                                         void *op_data);

/* Flattens `count` of `type` into the longest runs, in the order in which MPI packs them. The other
 * arguments and the result are those of h5slab_basic_runs. Each call decodes the type anew. */
herr_t h5slab_mpi_runs(MPI_Datatype type, hsize_t count, hsize_t *position, size_t max_runs,
                       h5slab_mpi_runs_func_t op, void *op_data);

#ifdef __cplusplus
}
#endif

#endif
