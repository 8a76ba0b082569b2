/* Loading and timing for the benchmarks. h5slab and HDF5 export the same names, so each is opened
 * privately and called through a table. */
#ifndef HARNESS_H
#define HARNESS_H

#include <h5slab.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define LIBRARY_CALLS(X)                                                                           \
    X(H5open) X(H5Screate_simple) X(H5Sselect_hyperslab) X(H5Sselect_elements) X(H5Sclose)         \
    X(H5Smodify_select) X(H5Sget_select_bounds) X(H5Sselect_intersect_block)                       \
    X(H5Sselect_project_intersection)                                                              \
    X(H5Sget_select_npoints) X(H5Ssel_iter_create) X(H5Ssel_iter_get_seq_list)                     \
    X(H5Ssel_iter_close) X(H5Sselect_iterate) X(H5Dgather) X(H5Dscatter) X(H5Dfill) X(H5Diterate)  \
    X(H5Ssel_iter_reset) X(H5Sextent_equal)                                                        \
    X(H5Dgather_convert) X(H5Dtransfer_convert) X(H5Tconvert) X(H5Tcreate) X(H5Tinsert)            \
    X(H5Tget_size) X(H5Tclose)                                                                     \
    X(h5slab_plan_create) X(H5Dplan_run) X(H5Dplan_close)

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
/* H5Dgather_convert into one buffer or, where the library lacks it, H5Dgather and H5Tconvert. */
void gather_converted(const api *l, hid_t space, const void *array, hid_t from, hid_t to,
                      size_t elements, void *packed, void *background);
/* Fills `array`, which has room for the type, with whole numbers that every type holds exactly. */
void fill_small_numbers(const api *l, hid_t type, size_t elements, void *array);

_Noreturn void die(const char *what, const char *detail);
void *allocate(size_t bytes);
void fill_pattern(void *buffer, size_t bytes, uint64_t seed);
uint64_t next_random(uint64_t *state);
uint64_t digest(const void *buffer, size_t bytes);
double now(void);

enum { MOST_CONTENDERS = 3 };

typedef struct {
    const char *name;
    int contenders;
    int yardsticks; /* how many of the last contenders do another job, and so are not compared */
    void (*run)(void *data, int who);
    void (*prepare)(void *data); /* if set, runs off the clock before every call */
    void *data, *output;
    size_t output_bytes;
    int rounds;
    double round_seconds; /* a round repeats the call for about this long */
} contest;

/* Ends the program unless all contenders leave the same output. Then they take turns, and `best`
 * gets the seconds a call of each one's best round. */
void hold_contest(const contest *c, double best[]);

#endif
