/* What the files of libh5slab_mpi share. `call` is the public call's name, for messages. */
#ifndef H5SLAB_MPI_COMMON_H
#define H5SLAB_MPI_COMMON_H

#include <stdbool.h>
#include <stdint.h>

#include "h5slab_mpi.h"

#pragma GCC visibility push(hidden)

/* Replaces the error stack with "call: message", runs its handler, and returns -1. */
herr_t h5slab_mpi_fail(const char *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Passes on the `result` of work that calls the core. If that failed, adds `call` to its error stack. */
herr_t h5slab_mpi_traced(const char *call, herr_t result);

/* Whether `code`, the result of the MPI call `what`, is success. If not, reports MPI's text. */
bool h5slab_mpi_ok(const char *call, const char *what, int code);

/* As in `if (!CALL_MPI(call, MPI_Type_commit, &type)) return -1;`. */
#define CALL_MPI(call, function, ...) h5slab_mpi_ok(call, #function, function(__VA_ARGS__))

/* False, with a report, if MPI is known not to run and would abort. With sessions it is not known. */
bool h5slab_mpi_is_running(const char *call);

/* The same, and that `comm` is neither null nor one that needs the MPI_Init which it lacks. */
bool h5slab_mpi_can_use(const char *call, MPI_Comm comm);

/* Whether handles can still be freed. H5close may come after MPI_Finalize, and closes what the program
 * has left open. */
bool h5slab_mpi_can_free(void);

/* The value of a control, or -1 after reporting that the core library lacks it. */
int64_t h5slab_mpi_control(const char *call, const char *name);

/* Closes `id`, unless it is negative, and leaves the error stack as it is, which a call of its own
 * would clear. */
void h5slab_mpi_close(herr_t (*close)(hid_t), hid_t id);

#pragma GCC visibility pop

#endif
