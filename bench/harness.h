/* Loading, inputs and the clock for the benchmarks. h5slab and HDF5 export the same names, so each is opened
 * privately and called through a table. */
#ifndef HARNESS_H
#define HARNESS_H

#include <h5slab.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define MIB ((size_t)1 << 20)

#define LIBRARY_CALLS(X)                                                                           \
    X(H5open) X(H5Screate_simple) X(H5Sselect_hyperslab) X(H5Sselect_elements) X(H5Sclose)         \
    X(H5Sget_select_npoints) X(H5Dgather) X(H5Dscatter) X(H5Dgather_convert)                       \
    X(H5Dtransfer_convert) X(H5Tconvert)

/* A call that the library lacks is null. */
typedef struct {
    void *handle;
#define MEMBER(call) __typeof__(call) *call;
    LIBRARY_CALLS(MEMBER)
#undef MEMBER
} api;

api load_api(const char *path);
/* The id of H5T_<name>. */
hid_t predefined(const api *l, const char *name);
/* Fills `array`, which has room for the type, with whole numbers that every type holds exactly. */
void fill_small_numbers(const api *l, hid_t type, size_t elements, void *array);

_Noreturn void die(const char *what, const char *detail);
void *allocate(size_t bytes);
void fill_pattern(void *buffer, size_t bytes, uint64_t seed);
uint64_t next_random(uint64_t *state);
uint64_t digest(const void *buffer, size_t bytes);
double now(void);

#endif
