/* The calls on which h5slab's Fortran modules and its MPI library are built, for other bindings too.
 * Programs do not need them. h5slab.h includes this file.
 * Generated from the Rust sources and codegen/ by scripts/refresh-headers. */
#ifndef H5SLAB_BINDINGS_H
#define H5SLAB_BINDINGS_H

#include <h5slab.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Binding another language ---- */

/**
 * For a binding that refuses an argument itself: clears the error stack, puts `message` on it, runs
 * the handler of `H5Eset_auto2` and returns -1. `message` is no format.
 */
herr_t h5slab_report_error(const char *message);

/**
 * For a binding: while `fortran` is not 0, the calling thread's messages number dimensions, elements
 * and the items of lists as Fortran does: the fastest dimension first, and from 1. Returns the value
 * to set again after the call. A callback starts with 0, so that its own calls keep C's numbers. It
 * cannot fail, and leaves the error stack as it is.
 */
int h5slab_use_fortran_notation(int fortran);

/**
 * For a binding: keeps a number with one array of a plan or an exchange, such as the type that it
 * has in the binding's language. A plan's source has `index` 0 and its destination 1. An exchange
 * has the parts that are had, and then those that are wanted. The library gives it no meaning.
 */
herr_t h5slab_set_array_tag(hid_t id, size_t index, int64_t tag);

/**
 * Gives the number of `h5slab_set_array_tag`, or 0 if none was set.
 */
herr_t h5slab_get_array_tag(hid_t id, size_t index, int64_t *tag);

/**
 * The same for `count` arrays from `index` on.
 */
herr_t h5slab_get_array_tags(hid_t id, size_t index, size_t count, int64_t *tags);

/* ---- Binding another library's datatypes and reductions ---- */

/**
 * One of a list of loops, of which the last is the whole. It makes `count` turns, `stride` bytes
 * apart, from byte `offset`. Each turn is one basic element, or else some earlier loops.
 */
typedef struct h5slab_loop_t {
    hssize_t offset;
    hsize_t count;
    hssize_t stride;
    /**
     * If not 0, a turn is one element of so many bytes, of `basic_type`.
     */
    size_t size;
    hid_t basic_type;
    /**
     * If `size` is 0, a turn is `parts` loops from this index on, whose offsets count from the
     * turn's.
     */
    size_t first;
    size_t parts;
} h5slab_loop_t;

/**
 * Receives the loops of `h5slab_select_loops`.
 */
typedef herr_t (*h5slab_loops_func_t)(const struct h5slab_loop_t *loops,
                                      size_t num_loops,
                                      void *op_data);

/**
 * Describes a selection of elements of `type_id` as nested loops, for a library that builds its own
 * datatypes, and returns what one call of `op` with them returns. What repeats stays a loop, and
 * what lines up is fused. No loop has more than `max_count` turns or parts, which is at least 2.
 * The parts of two loops are the same, or have no loop in common. Basic types are those of
 * `h5slab_basic_count`, except that strings and opaque types are spelt as single bytes of their
 * class. The loops and their ids last until `op` returns.
 */
herr_t h5slab_select_loops(hid_t space,
                           hid_t type_id,
                           hsize_t max_count,
                           h5slab_loops_func_t op,
                           void *op_data);

/**
 * `h5slab_basic_count` for the last of `num_loops` loops. A `basic_type` is any number that the
 * caller chooses, and is only compared and handed back. Without an element, it returns 0.
 */
htri_t h5slab_loops_count(const struct h5slab_loop_t *loops,
                          size_t num_loops,
                          hsize_t *count,
                          hid_t *basic_type);

/**
 * `h5slab_basic_runs` for the last of `num_loops` loops, whose types are as `h5slab_loops_count`
 * takes them. Each call reads all the loops.
 */
herr_t h5slab_loops_runs(const struct h5slab_loop_t *loops,
                         size_t num_loops,
                         hsize_t *position,
                         size_t max_runs,
                         h5slab_basic_runs_func_t op,
                         void *op_data);

/**
 * For a library that reduces over processes: checks one process's `dst_type`, which must hold no
 * pointers, and its `options`, which may be null and must leave `op` unset. It copies the options,
 * of whichever release, into `*known`, whose `size` the caller has set. `*digest` becomes a number
 * to compare with the other processes'. It covers every property of the type, names included, but
 * not the order in which members were inserted. Another build of h5slab may give another number.
 */
herr_t h5slab_check_reduction(hid_t dst_type,
                              const struct h5slab_plan_options_t *options,
                              struct h5slab_plan_options_t *known,
                              uint64_t *digest);

/**
 * For a caller that moves a plan's elements itself, some at a time: returns 1 if, on these buffers,
 * one element may be written where another is read, and 0 if not. Sides that are the same elements
 * in the same order give 0, unless a point is repeated.
 */
htri_t h5slab_plan_overlaps(hid_t plan, const void *src_buf, const void *dst_buf);

/* ---- Binding another transport ---- */

/**
 * Bytes for the rank `peer`.
 */
typedef struct h5slab_letter_t {
    int peer;
    const void *bytes;
    size_t size;
} h5slab_letter_t;

/**
 * Gives room for a letter of `size` bytes from `peer`, or null if there is no memory for it.
 */
typedef void *(*h5slab_room_func_t)(void *inbox, int peer, size_t size);

/**
 * Bytes of a message: runs of `bytes` under two loops, the inner one first. No stride is negative.
 */
typedef struct h5slab_transport_rows_t {
    void *start;
    size_t bytes;
    size_t counts[2];
    ptrdiff_t strides[2];
} h5slab_transport_rows_t;

/**
 * What carries the messages of an exchange. `libh5slab_mpi` has one for MPI. Each call is given
 * `context`, and returns null, or else the cause of its failure as text that lasts until the next
 * call. Messages from one rank to another must arrive in the order in which they were started.
 * None is longer than `INT_MAX` bytes.
 */
typedef struct h5slab_transport_t {
    /**
     * The size of this struct, as the caller was compiled.
     */
    size_t size;
    void *context;
    int rank;
    int ranks;
    /**
     * Collective: replaces each value by its least on any rank.
     */
    const char *(*minimum)(void *context, int64_t *values, size_t count);
    /**
     * Collective: sends the letters, and puts each that comes for this rank where `room` says. One
     * without room is dropped.
     */
    const char *(*deliver)(void *context,
                           const struct h5slab_letter_t *letters,
                           size_t count,
                           h5slab_room_func_t room,
                           void *inbox);
    /**
     * Collective: gives each rank `size` bytes that the others on its machine can use too, until
     * `close`. It may do nothing.
     */
    const char *(*share)(void *context, size_t size);
    /**
     * Sets `*memory` to what `share` gave `rank`, if that rank and this one can use each other's.
     */
    const char *(*shared_by)(void *context, int rank, void **memory);
    /**
     * Starts to send a message in a free `slot`, which is below `H5SLAB_TRANSPORT_SLOTS`.
     */
    const char *(*send)(void *context, int slot, int peer, const void *bytes, size_t size);
    /**
     * Starts to receive a message of at most `size` bytes.
     */
    const char *(*receive)(void *context, int slot, int peer, void *bytes, size_t size);
    /**
     * If the slot's message is complete, frees the slot and sets `*size`: to the length of one that
     * was received, or to 0. If not, leaves `*size` negative.
     */
    const char *(*test)(void *context, int slot, hssize_t *size);
    /**
     * Lets the program's other messages move, while a run waits on shared memory.
     */
    const char *(*progress)(void *context);
    /**
     * The last call. It must not call h5slab.
     */
    void (*close)(void *context);
    /**
     * Null, or not 0 if it is faster with these bytes of a message of `size` where they lie, than
     * packed. Such a message may go to the next two calls, also if its other end is packed.
     */
    int (*prefers_rows)(void *context, const struct h5slab_transport_rows_t *rows, size_t size);
    /**
     * `send` for the bytes of a list, which lasts only as long as the call.
     */
    const char *(*send_rows)(void *context,
                             int slot,
                             int peer,
                             const struct h5slab_transport_rows_t *rows,
                             size_t count);
    /**
     * The same for `receive`.
     */
    const char *(*receive_rows)(void *context,
                                int slot,
                                int peer,
                                const struct h5slab_transport_rows_t *rows,
                                size_t count);
} h5slab_transport_t;

/**
 * How many messages of an exchange can be under way on one rank.
 */
#define H5SLAB_TRANSPORT_SLOTS 128

/**
 * The longest list that its `send_rows` or `receive_rows` is given.
 */
#define H5SLAB_TRANSPORT_MAX_ROWS 64

/**
 * Initialises an `h5slab_transport_t` with its size and zeros, in C or C++.
 */
#define H5SLAB_TRANSPORT_INIT \
    {sizeof(h5slab_transport_t), NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL}

/**
 * What `h5slab_mpi_exchange_plan` does, over any transport. All of its ranks make this call.
 * Unless `transport` itself is refused, it is closed with the exchange, or at once on failure.
 */
hid_t h5slab_exchange_plan(const struct h5slab_transport_t *transport,
                           size_t have_count,
                           const struct h5slab_part_t *have,
                           size_t want_count,
                           const struct h5slab_part_t *want,
                           const struct h5slab_exchange_options_t *options);

/**
 * `h5slab_exchange_plan` with the default options.
 */
hid_t h5slab_exchange_create(const struct h5slab_transport_t *transport,
                             size_t have_count,
                             const struct h5slab_part_t *have,
                             size_t want_count,
                             const struct h5slab_part_t *want);

/**
 * The same for `h5slab_mpi_exchange_plan_boxes`.
 */
hid_t h5slab_exchange_plan_boxes(const struct h5slab_transport_t *transport,
                                 size_t have_count,
                                 const struct h5slab_box_t *have,
                                 size_t want_count,
                                 const struct h5slab_box_t *want,
                                 const struct h5slab_exchange_options_t *options);

/**
 * The same for `h5slab_mpi_exchange_plan_halo`.
 */
hid_t h5slab_exchange_plan_halo(const struct h5slab_transport_t *transport,
                                size_t count,
                                const struct h5slab_box_t *boxes,
                                const struct h5slab_exchange_options_t *options);

#ifdef __cplusplus
}
#endif

#endif
