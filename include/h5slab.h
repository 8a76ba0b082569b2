/* The calls that h5slab adds to HDF5's, on top of whichever hdf5.h is on the include path.
 * A call that fails returns a negative value and puts the cause on HDF5's error stack.
 * Generated from the Rust sources and codegen/ by scripts/refresh-headers. */
#ifndef H5SLAB_H
#define H5SLAB_H

#include <hdf5.h>

/* HDF5 1.12 lacks it, and its own calls do not take it. */
#ifndef H5S_BLOCK
#define H5S_BLOCK 1
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Moving data ---- */

/**
 * Copies the k-th selected element of `src_buf` to the k-th selected element of `dst_buf`. The
 * selections may differ in rank and shape, but not in count. One space may be `H5S_BLOCK`, a
 * packed buffer, or `H5S_ALL`, the other side's extent and selection. If the two share a selected
 * byte, the result is as if the source had been copied first. Bytes are copied as they are, so
 * variable-length data is shared. The buffers may be null if nothing is selected.
 */
herr_t H5Dtransfer(hid_t src_space,
                   const void *src_buf,
                   hid_t type_id,
                   hid_t dst_space,
                   void *dst_buf);

/**
 * `H5Dtransfer` with conversion from `src_type` to `dst_type`. Compound members that the source
 * lacks keep their values, and variable-length data is copied deeply.
 */
herr_t H5Dtransfer_convert(hid_t src_space,
                           const void *src_buf,
                           hid_t src_type,
                           hid_t dst_space,
                           void *dst_buf,
                           hid_t dst_type,
                           hid_t dxpl);

/**
 * `H5Dgather` with conversion from `src_type` to `dst_type`. `dst_buf_size` rounds down to whole
 * elements of `dst_type`. `op` may be null if they all fit.
 */
herr_t H5Dgather_convert(hid_t src_space,
                         const void *src_buf,
                         hid_t src_type,
                         hid_t dst_type,
                         size_t dst_buf_size,
                         void *dst_buf,
                         H5D_gather_func_t op,
                         void *op_data,
                         hid_t dxpl);

/**
 * `H5Dscatter` with conversion. `op` hands over whole elements of `src_type`.
 */
herr_t H5Dscatter_convert(H5D_scatter_func_t op,
                          void *op_data,
                          hid_t src_type,
                          hid_t dst_type,
                          hid_t dst_space,
                          void *dst_buf,
                          hid_t dxpl);

/**
 * Puts the next elements of `H5Dscatter_buffered` into `src_buf`, and says how many bytes they are.
 */
typedef herr_t (*H5D_refill_func_t)(void *src_buf, size_t *src_buf_bytes_used, void *op_data);

/**
 * Scatters from the caller's own buffer. `op` refills `src_buf` with whole elements, at most
 * `src_buf_size` bytes, until the selection is complete. `src_buf_size` rounds down to whole
 * elements.
 */
herr_t H5Dscatter_buffered(size_t src_buf_size,
                           void *src_buf,
                           hid_t type_id,
                           hid_t dst_space,
                           void *dst_buf,
                           H5D_refill_func_t op,
                           void *op_data);

/* ---- Plans ---- */

/**
 * Makes a plan for what `H5Dtransfer_convert` would do with these arguments. The plan is a
 * snapshot: changing or closing the spaces and types does not affect it. It holds no position, so
 * threads can share it. Close it with `H5Dplan_close`.
 */
hid_t H5Dplan_create(hid_t src_space, hid_t src_type, hid_t dst_space, hid_t dst_type, hid_t dxpl);

/**
 * Moves all of a plan's elements from `src_buf` to `dst_buf`.
 */
herr_t H5Dplan_run(hid_t plan, const void *src_buf, void *dst_buf);

/**
 * Moves as many whole elements from `*position` on as fit in `max_bytes`, advances `*position`
 * and returns their number: 0 at the end. `max_bytes` is measured on the packed side, or on the
 * destination if neither is packed. A packed side starts at the beginning of its buffer on every
 * call. If a conversion is aborted, `*position` counts the finished elements. Two selections that
 * overlap are refused, unless the piece is all of them.
 */
hssize_t H5Dplan_next(hid_t plan,
                      const void *src_buf,
                      void *dst_buf,
                      hsize_t *position,
                      size_t max_bytes);

/**
 * Closes a plan.
 */
herr_t H5Dplan_close(hid_t plan);

/**
 * What `h5slab_plan_get_info` tells.
 */
typedef struct h5slab_plan_info_t {
    /**
     * The elements that the plan moves.
     */
    hsize_t count;
    /**
     * The bytes in one element.
     */
    size_t src_size;
    size_t dst_size;
    /**
     * 1 for a packed side, and 0 for one with a selection.
     */
    int src_is_packed;
    int dst_is_packed;
} h5slab_plan_info_t;

/**
 * Tells a plan's count, the sizes of its elements, and which side is packed.
 */
herr_t h5slab_plan_get_info(hid_t plan, struct h5slab_plan_info_t *info);

/**
 * Describes a plan in words: its layouts, conversion, schedule, kernels and threads. As `snprintf`
 * does, it writes at most `size` bytes, the terminator included, and returns the whole text's
 * length. `text` may be null if `size` is 0. The words are for people, and may change.
 */
hssize_t h5slab_plan_describe(hid_t plan, char *text, size_t size);

/* ---- Strides and other options ---- */

/**
 * How one side's array lies in memory. With every member 0, it is packed in row-major order.
 *
 * The buffer is the address of the element whose indices are all 0, even if a stride is negative.
 * The array's elements, in row-major order, stand for the dataspace's. It may have another shape
 * and more elements, but not fewer. With `dims`, `H5S_ALL` means all of this array. With `dims` or
 * `strides`, `H5S_BLOCK` means its first elements, and the side is not a packed one.
 */
typedef struct h5slab_memory_t {
    /**
     * The signed bytes from an element to the next along each dimension; null if packed. A
     * destination's must not make two elements overlap.
     */
    const hssize_t *strides;
    /**
     * The array's shape; null if it is the dataspace's.
     */
    const hsize_t *dims;
    /**
     * How many `dims` there are.
     */
    size_t rank;
    /**
     * If not 0, a type of another size is refused.
     */
    size_t element_size;
} h5slab_memory_t;

/**
 * The options of `h5slab_plan_create`. Zero is every member's default, and later releases add
 * members at the end, so start from `h5slab_plan_options_t options = H5SLAB_PLAN_OPTIONS_INIT;`.
 */
typedef struct h5slab_plan_options_t {
    /**
     * The size of this struct, as the caller was compiled.
     */
    size_t size;
    /**
     * A transfer property list.
     */
    hid_t dxpl;
    struct h5slab_memory_t src;
    struct h5slab_memory_t dst;
    /**
     * An `H5SLAB_OP_` value: how each converted element is combined into the destination's.
     */
    int64_t op;
} h5slab_plan_options_t;

/**
 * Initialises an `h5slab_plan_options_t` with its size and zeros, in C or C++.
 */
#define H5SLAB_PLAN_OPTIONS_INIT \
    {sizeof(h5slab_plan_options_t), 0, {NULL, NULL, 0, 0}, {NULL, NULL, 0, 0}, 0}

/**
 * Does once what the plan of `h5slab_plan_create` would do with these arguments, at less cost than
 * making it. A null `options` gives the defaults.
 */
herr_t h5slab_transfer(hid_t src_space,
                       const void *src_buf,
                       hid_t src_type,
                       hid_t dst_space,
                       void *dst_buf,
                       hid_t dst_type,
                       const struct h5slab_plan_options_t *options);

/**
 * `H5Dplan_create` with options. A null `options` gives the defaults.
 */
hid_t h5slab_plan_create(hid_t src_space,
                         hid_t src_type,
                         hid_t dst_space,
                         hid_t dst_type,
                         const struct h5slab_plan_options_t *options);

/**
 * Makes a plan like `plan` for arrays that lie as `src` and `dst` say. Either may be null, to
 * leave that side as it is. A side that has strides already is refused.
 */
hid_t h5slab_plan_place(hid_t plan,
                        const struct h5slab_memory_t *src,
                        const struct h5slab_memory_t *dst);

/**
 * `H5Dgather_convert` with options. `options->dst` has no `dims` or `strides`. If nothing is
 * selected, the buffers do not matter.
 */
herr_t h5slab_gather(hid_t src_space,
                     const void *src_buf,
                     hid_t src_type,
                     hid_t dst_type,
                     size_t dst_buf_size,
                     void *dst_buf,
                     H5D_gather_func_t op,
                     void *op_data,
                     const struct h5slab_plan_options_t *options);

/**
 * `H5Dscatter_convert` with options. `options->src` has no `dims` or `strides`. If nothing is
 * selected, `dst_buf` does not matter.
 */
herr_t h5slab_scatter(H5D_scatter_func_t op,
                      void *op_data,
                      hid_t src_type,
                      hid_t dst_type,
                      hid_t dst_space,
                      void *dst_buf,
                      const struct h5slab_plan_options_t *options);

/**
 * `H5Dscatter_buffered` with the conversion and the options of `h5slab_scatter`.
 */
herr_t h5slab_scatter_buffered(size_t src_buf_size,
                               void *src_buf,
                               hid_t src_type,
                               hid_t dst_type,
                               hid_t dst_space,
                               void *dst_buf,
                               H5D_refill_func_t op,
                               void *op_data,
                               const struct h5slab_plan_options_t *options);

/* ---- Reductions ---- */

/**
 * Combines the selected elements of `buf`, each converted to `result_type`, into one `*result`
 * with `op`, an `H5SLAB_OP_` value. The old value of `*result` takes no part. An empty selection
 * gives the operation's identity, such as 0 for a sum. For `H5SLAB_OP_MINLOC` and
 * `H5SLAB_OP_MAXLOC` the elements may be plain numbers, whose locations are then their positions in
 * the selection, from 0. `options` may be null; its `dst` and `op` must be unset.
 */
herr_t h5slab_reduce(hid_t space,
                     const void *buf,
                     hid_t type_id,
                     void *result,
                     hid_t result_type,
                     int op,
                     const struct h5slab_plan_options_t *options);

/**
 * The source's element takes the place of the destination's.
 */
#define H5SLAB_OP_REPLACE 0

/**
 * The sum of numbers. Integers wrap.
 */
#define H5SLAB_OP_SUM 1

/**
 * Their product. Integers wrap.
 */
#define H5SLAB_OP_PROD 2

/**
 * The lower of two real numbers, or NaN if either is.
 */
#define H5SLAB_OP_MIN 3

/**
 * The higher, or NaN if either is.
 */
#define H5SLAB_OP_MAX 4

/**
 * 1 if both integers differ from 0, or else 0.
 */
#define H5SLAB_OP_LAND 5

/**
 * 1 if either does.
 */
#define H5SLAB_OP_LOR 6

/**
 * 1 if just one does.
 */
#define H5SLAB_OP_LXOR 7

/**
 * The bits that are set in both.
 */
#define H5SLAB_OP_BAND 8

/**
 * Those that are set in either.
 */
#define H5SLAB_OP_BOR 9

/**
 * Those that are set in just one.
 */
#define H5SLAB_OP_BXOR 10

/**
 * Of two pairs of a value and a location, the one with the lower value, or else the lower location.
 */
#define H5SLAB_OP_MINLOC 11

/**
 * The one with the higher value, or else the lower location.
 */
#define H5SLAB_OP_MAXLOC 12

/* ---- Requests ---- */

/**
 * Starts what `H5Dplan_run` does, and returns a request for `h5slab_request_test` or
 * `h5slab_request_wait` to complete. Until then, do not change the source's elements or use the
 * destination's. The plan may be closed meanwhile. If the control `threads` is above 1, the
 * transfer needs no further call to proceed, unless no thread can be had, or it has an exception
 * callback, variable-length data or a conversion by the host: those run only within a test or a
 * wait. `H5close` abandons a request, and after it only a test or wait that is under way can still
 * write. In the child of a `fork`, the parent's requests fail.
 */
hid_t h5slab_plan_start(hid_t plan, const void *src_buf, void *dst_buf);

/**
 * Returns 1 if a request is complete, 0 if it is not yet, and a negative value if it has failed.
 * Unless another thread is moving the data, each call moves up to 256 KiB, and at least one
 * element. Completion or failure closes the id. A call from the request's own callback is refused,
 * and leaves the request as it was.
 */
htri_t h5slab_request_test(hid_t request);

/**
 * Completes a request, and closes the id whether the transfer succeeds or fails. A call from the
 * request's own callback is refused, and leaves the request as it was.
 */
herr_t h5slab_request_wait(hid_t request);

/* ---- Walking a selection ---- */

/**
 * Receives one run of `H5Sselect_iterate`: its first element's coordinates, and its length in
 * elements.
 */
typedef herr_t (*H5S_select_iterate_t)(hsize_t *offset_coords, hsize_t length, void *op_data);

/**
 * Calls `op` for each longest run of selected elements that is contiguous in the row-major array,
 * even across rows, in the selection's order and with its offset applied. If `op` returns a
 * positive value, the walk stops and returns it; a negative one is an error.
 */
herr_t H5Sselect_iterate(hid_t space, H5S_select_iterate_t op, void *op_data);

/**
 * Returns 1 if the selected elements, in their order, are one run of the row-major array, and 0 if
 * not. With 1, `*first` becomes the number of elements before the run, unless `first` is null. An
 * empty selection is a run from 0.
 */
htri_t h5slab_select_contiguous(hid_t space, hsize_t *first);

/**
 * Receives one box of `h5slab_select_boxes`: its lowest corner and its shape.
 */
typedef herr_t (*h5slab_box_func_t)(const hsize_t *start, const hsize_t *count, void *op_data);

/**
 * Calls `op` for boxes whose elements, in row-major order and box after box, are the selection's
 * in its order, with its offset applied. Neighbours are joined, so a selection that is one box
 * gives one call. If `op` returns a positive value, the walk stops and returns it; a negative one
 * is an error.
 */
herr_t h5slab_select_boxes(hid_t space, h5slab_box_func_t op, void *op_data);

/**
 * Receives one hyperslab of `h5slab_select_hyperslabs`.
 */
typedef herr_t (*h5slab_hyperslab_func_t)(const hsize_t *start,
                                          const hsize_t *stride,
                                          const hsize_t *count,
                                          const hsize_t *block,
                                          void *op_data);

/**
 * `h5slab_select_boxes` with strides: each call of `op` gets what `H5Sselect_hyperslab` takes. A
 * regular selection gives one call, however it was made. Where a dimension has one block, its
 * `count` is 1. Points that do not rise give plain boxes.
 */
herr_t h5slab_select_hyperslabs(hid_t space, h5slab_hyperslab_func_t op, void *op_data);

/**
 * Elements of a plan that are contiguous in both buffers.
 */
typedef struct h5slab_paired_run_t {
    /**
     * Bytes from the start of the source buffer.
     */
    hssize_t src_offset;
    /**
     * Bytes from the start of the destination buffer.
     */
    hssize_t dst_offset;
    /**
     * Elements, not bytes: the two types may differ in size.
     */
    hsize_t count;
} h5slab_paired_run_t;

/**
 * Lists where a plan's elements lie from `*position` on, for an iovec or RDMA list, and moves
 * nothing. Writes at most `max_runs` runs, each as long as both sides allow, that hold at most
 * `max_bytes` as `H5Dplan_next` measures them. Advances `*position` by their elements and returns
 * their number: 0 at the end. Offsets on a packed side count from the plan's first element.
 */
hssize_t h5slab_plan_runs(hid_t plan,
                          hsize_t *position,
                          size_t max_bytes,
                          size_t max_runs,
                          struct h5slab_paired_run_t *runs);

/**
 * Returns how many runs `h5slab_plan_runs` would list from `position` within `max_bytes`, if it had
 * room for all. For those of the whole plan, give 0 and `SIZE_MAX`.
 */
hssize_t h5slab_plan_count_runs(hid_t plan, hsize_t position, size_t max_bytes);

/**
 * Counts the basic elements in a selection of elements of `type_id`. Arrays and compounds are taken
 * apart, an enum stands for its integer, and padding does not count; every other type is basic,
 * except that variable-length data is an error. Returns 1 if one basic type is all that `type_id`
 * holds, and `*basic_type` becomes a copy of it, which the caller closes. Otherwise it returns 0
 * and `*basic_type` becomes `H5I_INVALID_HID`. Either output may be null.
 */
htri_t h5slab_basic_count(hid_t space, hid_t type_id, hsize_t *count, hid_t *basic_type);

/**
 * Neighbours of one basic type.
 */
typedef struct h5slab_basic_run_t {
    /**
     * Bytes from the start of the buffer.
     */
    hssize_t offset;
    /**
     * Basic elements, not bytes.
     */
    hsize_t count;
    hid_t basic_type;
} h5slab_basic_run_t;

/**
 * Receives one batch of `h5slab_basic_runs`, of at least one run.
 */
typedef herr_t (*h5slab_basic_runs_func_t)(const struct h5slab_basic_run_t *runs,
                                           size_t num_runs,
                                           void *op_data);

/**
 * Flattens a selection of elements of `type_id` into the longest runs of one basic type, in the
 * selection's order and, within an element, by offset. It starts at basic element `*position`, or
 * at 0 if `position` is null, hands `op` batches of at most `max_runs`, and advances `*position`
 * past each. If `op` returns a positive value, the walk stops and returns it, and another call can
 * resume; a negative one is an error. The ids in the runs last until the call returns.
 */
herr_t h5slab_basic_runs(hid_t space,
                         hid_t type_id,
                         hsize_t *position,
                         size_t max_runs,
                         h5slab_basic_runs_func_t op,
                         void *op_data);

/* ---- Connectors ---- */

/**
 * Turns the `mem_space` and `file_space` of an `H5Dread` or `H5Dwrite` into two new dataspaces,
 * which the caller closes. Only the extent of `dataset_space` matters. As the file space,
 * `H5S_ALL` is the whole dataset. As the memory space, it is the file space's extent and
 * selection, and `H5S_BLOCK` is a line of as many elements as that selects. A dataspace is copied.
 * A file space with other sizes, such as one from before `H5Dset_extent`, gets the dataset's and
 * keeps its coordinates. It is an error if its rank is another, if a selection leaves its extent or
 * the dataset, or if the two select different numbers of elements; no output is then written.
 */
herr_t h5slab_resolve_spaces(hid_t dataset_space,
                             hid_t mem_space,
                             hid_t file_space,
                             hid_t *resolved_mem_space,
                             hid_t *resolved_file_space);

/**
 * Says what a conversion from `src_type` to `dst_type` involves. `*flags` becomes the sum of those
 * that hold among `H5SLAB_CONVERTS`, `H5SLAB_KEEPS_DST`, `H5SLAB_SRC_POINTERS` and
 * `H5SLAB_DST_POINTERS`, so 0 means that copying the bytes does it all. A pair that cannot be
 * converted is an error.
 */
herr_t h5slab_query_conversion(hid_t src_type, hid_t dst_type, unsigned int *flags);

/**
 * From `h5slab_query_conversion`: copying the bytes is not enough. That includes equal types with
 * variable-length data, which is copied deeply.
 */
#define H5SLAB_CONVERTS 1

/**
 * Some bytes of a destination element keep their old value: members that the source lacks, or
 * padding. A store that writes whole elements must read them first.
 */
#define H5SLAB_KEEPS_DST 2

/**
 * Source elements hold variable-length sequences or strings, or an `H5T_STD_REF`, at any depth.
 */
#define H5SLAB_SRC_POINTERS 4

/**
 * Destination elements do.
 */
#define H5SLAB_DST_POINTERS 8

/**
 * A chunk that `h5slab_split_by_chunk` found. It lasts until the callback returns, and later
 * releases may add members at the end.
 */
typedef struct h5slab_chunk_t {
    /**
     * The coordinates of the chunk's first element in the file's dataspace.
     */
    const hsize_t *origin;
    /**
     * How many selected elements lie in it. A repeated point counts each time.
     */
    hsize_t count;
    /**
     * 1 if every element of the chunk that lies within the extent is selected, or else 0.
     */
    int is_whole;
    /**
     * The library's own, for `h5slab_chunk_plan` and `h5slab_chunk_space`.
     */
    const void *piece;
} h5slab_chunk_t;

/**
 * Receives one chunk of `h5slab_split_by_chunk`.
 */
typedef herr_t (*h5slab_chunk_func_t)(const struct h5slab_chunk_t *chunk, void *op_data);

/**
 * Splits a pair of selections by the chunks of `file_space`, whose `rank` dimensions are
 * `chunk_dims`, and calls `op` once for each chunk with a selected element, in the row-major order
 * of the chunks. The k-th element of `file_space` pairs with the k-th of `mem_space`, and keeps its
 * order within its chunk. One of the spaces may be `H5S_ALL`, the other's extent and selection, or
 * `H5S_BLOCK`, a one-dimensional array of the selected elements. The spaces are read before the
 * first call of `op`. If `op` returns a positive value, the walk stops and returns it; a negative
 * one is an error.
 */
herr_t h5slab_split_by_chunk(hid_t file_space,
                             hid_t mem_space,
                             int rank,
                             const hsize_t *chunk_dims,
                             h5slab_chunk_func_t op,
                             void *op_data);

/**
 * Makes a plan that moves the selected elements of `chunk` from `src_side` to `dst_side`, each of
 * which is `H5SLAB_SIDE_CHUNK`, `H5SLAB_SIDE_MEMORY` or, on one side only, `H5SLAB_SIDE_PACKED`.
 * All plans of a chunk take its elements in the same order. Call it while the callback that was
 * given `chunk` runs; the plan lasts until `H5Dplan_close`. A null `options` gives the defaults.
 */
hid_t h5slab_chunk_plan(const struct h5slab_chunk_t *chunk,
                        int src_side,
                        hid_t src_type,
                        int dst_side,
                        hid_t dst_type,
                        const struct h5slab_plan_options_t *options);

/**
 * Makes a dataspace of one `side` of `chunk`, which selects the chunk's elements in the order of its
 * plans. For `H5SLAB_SIDE_CHUNK` it has the chunk's full dimensions, and coordinates count from
 * the chunk's origin. Hyperslabs give hyperslabs, and one that is regular if the part is. Call it
 * while the callback that was given `chunk` runs, and close the result.
 */
hid_t h5slab_chunk_space(const struct h5slab_chunk_t *chunk,
                         int side);

/**
 * A side of `h5slab_chunk_plan`: an array of the chunk's full dimensions, even at an edge.
 */
#define H5SLAB_SIDE_CHUNK 1

/**
 * The whole array that `mem_space` describes, even if that is `H5S_BLOCK`.
 */
#define H5SLAB_SIDE_MEMORY 2

/**
 * A packed buffer of the chunk's selected elements.
 */
#define H5SLAB_SIDE_PACKED 3

/**
 * Makes a plan that moves what two pieces of one array share, such as a stored one and a wanted
 * one. Each is a selection of the array and a memory space, which holds its k-th element at the
 * k-th: a dataspace, `H5S_BLOCK` for all the piece's elements one after another, or `H5S_ALL` for
 * the whole array. Elements are matched by their coordinates, so the two extents need only have one
 * rank. A point that the source repeats has its last value, and one that the destination repeats
 * gets it at each place. If they share nothing, the plan's count is 0. A null `options` gives the
 * defaults.
 */
hid_t h5slab_plan_intersection(hid_t src_space,
                               hid_t src_mem_space,
                               hid_t src_type,
                               hid_t dst_space,
                               hid_t dst_mem_space,
                               hid_t dst_type,
                               const struct h5slab_plan_options_t *options);

/* ---- Elements as a stream of bytes ---- */

/**
 * Opens a stream of the selected elements of `buf`, with all their strings and sequences, and sets
 * `*size` to its length in bytes unless `size` is null. They are converted from `type_id` to
 * `stream_type`, less the members that `type_id` lacks. The elements must stay as they are until
 * the stream is closed. Of `options`, which may be null, `src` and the exception callback count.
 */
hid_t h5slab_serialize_open(hid_t space,
                            const void *buf,
                            hid_t type_id,
                            hid_t stream_type,
                            const struct h5slab_plan_options_t *options,
                            hsize_t *size);

/**
 * Writes the next bytes of a stream from `h5slab_serialize_open`, and returns their number:
 * `max_bytes` unless the stream ends first, and 0 once it has ended.
 */
hssize_t h5slab_serialize_next(hid_t stream, void *bytes, size_t max_bytes);

/**
 * Opens a stream whose elements are to become the selected ones of `buf`, converted to `type_id`.
 * Their numbers must be equal. The stream's elements and their converted copies may take
 * `max_memory` bytes; a stream that needs more is refused. Of `options`, which may be null, `dst`
 * and `dxpl` count.
 */
hid_t h5slab_deserialize_open(hid_t space,
                              void *buf,
                              hid_t type_id,
                              const struct h5slab_plan_options_t *options,
                              size_t max_memory);

/**
 * Gives the next `size` bytes to a stream from `h5slab_deserialize_open`. Returns 0 while more are
 * due. With its last byte the stream is checked and `buf` is written, all of it or none, and the
 * call returns 1. `*used` becomes the number of bytes that were the stream's. If `used` is null,
 * bytes past its end are an error.
 */
htri_t h5slab_deserialize_next(hid_t stream, const void *bytes, size_t size, size_t *used);

/**
 * Reads what a stream says of itself from its first `size` bytes, and returns how many of them that
 * takes. If that is more than `size`, nothing is set: call it again with so many. Otherwise it sets
 * each output that is not null: the stream's length in bytes, its number of elements, and their
 * type, which the caller closes.
 */
hssize_t h5slab_serial_peek(const void *bytes,
                            size_t size,
                            hsize_t *stream_size,
                            hsize_t *count,
                            hid_t *type_id);

/**
 * Closes a stream of either kind. If a call on it has failed, or it was being deserialized and has not
 * ended, it is closed all the same and this call fails: a cut stream cannot pass for a whole one.
 */
herr_t h5slab_serial_close(hid_t stream);

/* ---- Controls and counters ---- */

/**
 * Gives the number of control variables, whose indices run from 0. The number may grow while the
 * program runs; an index never changes. Every `h5slab_cvar_` and `h5slab_pvar_` call returns
 * `H5SLAB_SUCCESS`, or else an `H5SLAB_ERR_` code and changes nothing.
 */
int h5slab_cvar_get_num(int *num);

/**
 * Finds a control by name. An unknown name gives `H5SLAB_ERR_INVALID_NAME`, and prints nothing.
 */
int h5slab_cvar_get_index(const char *name, int *index);

/**
 * Gives a control's name, what it does, and the least and greatest value that it accepts. Any
 * output may be null. A buffer that is too small is refused; `H5SLAB_VAR_TEXT_SIZE` is enough.
 */
int h5slab_cvar_get_info(int index,
                         char *name,
                         size_t name_size,
                         char *description,
                         size_t description_size,
                         int64_t *least,
                         int64_t *greatest);

/**
 * Gives the value of a control that is in use.
 */
int h5slab_cvar_read(int index, int64_t *value);

/**
 * Sets a control, for all threads. A value that it does not accept gives
 * `H5SLAB_ERR_INVALID_VALUE`.
 */
int h5slab_cvar_write(int index, int64_t value);

/**
 * `h5slab_cvar_read` as a string: the value's word, such as "avx2", or else its decimal digits.
 * A buffer that is too small is refused; `H5SLAB_VAR_TEXT_SIZE` is enough.
 */
int h5slab_cvar_read_text(int index, char *text, size_t size);

/**
 * `h5slab_cvar_write` from a string, spelt as in the control's environment variable.
 */
int h5slab_cvar_write_text(int index, const char *text);

/**
 * Gives the number of performance variables, whose indices run from 0. The number may grow while
 * the program runs; an index never changes.
 */
int h5slab_pvar_get_num(int *num);

/**
 * Finds a performance variable by name. An unknown name gives `H5SLAB_ERR_INVALID_NAME`, and
 * prints nothing.
 */
int h5slab_pvar_get_index(const char *name, int *index);

/**
 * Gives a performance variable's name, what it counts, and its `H5SLAB_PVAR_CLASS_`. Any output
 * may be null. A buffer that is too small is refused; `H5SLAB_VAR_TEXT_SIZE` is enough.
 */
int h5slab_pvar_get_info(int index,
                         char *name,
                         size_t name_size,
                         char *description,
                         size_t description_size,
                         int *var_class);

/**
 * Gives a performance variable's value over all threads, those that have ended included. Calls
 * that other threads are making at the time may be counted in part.
 */
int h5slab_pvar_read(int index, int64_t *value);

/**
 * Starts a counter again from zero, for all threads. A level gives `H5SLAB_ERR_NO_RESET`.
 */
int h5slab_pvar_reset(int index);

/**
 * A performance variable that only grows, until it is reset.
 */
#define H5SLAB_PVAR_CLASS_COUNTER 0

/**
 * A performance variable that says how much is in use now.
 */
#define H5SLAB_PVAR_CLASS_LEVEL 1

/**
 * Bytes that hold any variable's name, description or value, with the terminator.
 */
#define H5SLAB_VAR_TEXT_SIZE 256

/**
 * What the `h5slab_cvar_` and `h5slab_pvar_` calls return if they succeed.
 */
#define H5SLAB_SUCCESS 0

/**
 * A null pointer, or a buffer that is too small.
 */
#define H5SLAB_ERR_INVALID (-1)

/**
 * No variable has this name.
 */
#define H5SLAB_ERR_INVALID_NAME (-2)

/**
 * No variable has this index.
 */
#define H5SLAB_ERR_INVALID_INDEX (-3)

/**
 * The control does not accept this value.
 */
#define H5SLAB_ERR_INVALID_VALUE (-4)

/**
 * The performance variable is a level.
 */
#define H5SLAB_ERR_NO_RESET (-5)

/* ---- Exchanges ---- */

/**
 * A box of some global arrays, with ghost cells around it. It stands for one part of each array,
 * whose buffer holds the box and its ghost cells. Each list has `rank` values, unless it is null.
 * Zero is the default of the members from `start` on, and later releases add members at the end.
 */
typedef struct h5slab_box_t {
    /**
     * The size of this struct, as the caller was compiled.
     */
    size_t size;
    /**
     * The type of the elements in this rank's memory.
     */
    hid_t type;
    size_t rank;
    /**
     * The global extent.
     */
    const hsize_t *dims;
    /**
     * The lowest corner; null for the origin.
     */
    const hsize_t *start;
    /**
     * The shape, without ghost cells; null for all from `start` on. A box with a count of 0 has no
     * ghost cells either, unless that is its count of `columns`.
     */
    const hsize_t *count;
    /**
     * The first global array, and how many there are. With 0 `fields` there is one.
     */
    unsigned int array;
    unsigned int fields;
    /**
     * The ghost cells on each side.
     */
    const hsize_t *width;
    /**
     * Those on the high side, if they differ.
     */
    const hsize_t *width_above;
    /**
     * Not 0 where the array wraps around. Elsewhere, ghost cells outside it take no part.
     */
    const int *periodic;
    /**
     * For each dimension of the buffer, the slowest first, the global one that it runs along.
     */
    const unsigned int *order;
    /**
     * The global coordinate of each of the buffer's places along `column_dimension`, those of ghost
     * cells included, in any order. `start` and `periodic` then do not count there.
     */
    const hsize_t *columns;
    unsigned int column_dimension;
    /**
     * If not 0, a halo leaves out the edges and corners.
     */
    int faces_only;
} h5slab_box_t;

/**
 * Initialises an `h5slab_box_t` with its size and zeros, in C or C++.
 */
#define H5SLAB_BOX_INIT \
    {sizeof(h5slab_box_t), 0, 0, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, 0, 0}

/**
 * A part of one global array, which a rank has or wants in an exchange. The k-th element of `space`
 * is the k-th of `mem_space`.
 */
typedef struct h5slab_part_t {
    /**
     * Which global array: 0 if there is one.
     */
    unsigned int array;
    /**
     * The global extent, and the selection in it.
     */
    hid_t space;
    /**
     * A dataspace, `H5S_BLOCK` for a packed buffer, or `H5S_ALL` for the whole global array.
     */
    hid_t mem_space;
    /**
     * The type of the elements in this rank's memory.
     */
    hid_t type;
} h5slab_part_t;

/**
 * The options of an exchange, which must be the same on all of its ranks. Zero is every member's
 * default, and later releases add members at the end.
 */
typedef struct h5slab_exchange_options_t {
    /**
     * The size of this struct, as the caller was compiled.
     */
    size_t size;
    /**
     * An `H5SLAB_OP_` value. With any but `H5SLAB_OP_REPLACE`, an element may have several holders,
     * and the value of each is combined into the wanted element, in a fixed order.
     */
    int op;
    /**
     * `H5SLAB_ALLOW_` values, joined by `|`.
     */
    unsigned int flags;
} h5slab_exchange_options_t;

/**
 * Initialises an `h5slab_exchange_options_t` with its size and zeros, in C or C++.
 */
#define H5SLAB_EXCHANGE_OPTIONS_INIT \
    {sizeof(h5slab_exchange_options_t), 0, 0}

/**
 * An element may have several holders. Without an `op`, it comes from the rank itself if it can,
 * and else from the lowest.
 */
#define H5SLAB_ALLOW_SHARED 1

/**
 * A wanted element that nobody has is left as it is.
 */
#define H5SLAB_ALLOW_HOLES 2

/**
 * Runs an exchange, as every one of its ranks must. Each list has one buffer for each part, in the
 * parts' order; that of an empty part may be null. Parts may share a buffer, as a halo does, but
 * without an `op` the run must not write an element that it reads. If this rank's buffers are refused, the ranks
 * that it sends to fail too, and none waits for ever. It also ends the runs that were under way.
 */
herr_t h5slab_exchange_run(hid_t exchange,
                           const void *const *have_bufs,
                           void *const *want_bufs);

/**
 * Starts what `h5slab_exchange_run` does. The lists are read at once, and the buffers are in use
 * until `h5slab_exchange_test` or `h5slab_exchange_wait` ends the run; it is they that report a
 * refused buffer. `have_memory` and `want_memory` are each null, or say for each part how its
 * array lies in this run, as for `h5slab_plan_place`.
 *
 * Any number of runs may be under way, if all ranks start them in one order. A run that would write
 * what an earlier one uses, or read what it writes, is refused here, but must still be ended.
 */
herr_t h5slab_exchange_start(hid_t exchange,
                             const void *const *have_bufs,
                             void *const *want_bufs,
                             const struct h5slab_memory_t *have_memory,
                             const struct h5slab_memory_t *want_memory);

/**
 * Moves what it can without waiting. Returns 0 if any run goes on. If not, it ends them all, and
 * returns 1, or a negative value if one has failed.
 */
htri_t h5slab_exchange_test(hid_t exchange);

/**
 * Ends every run that is under way. An exchange moves only within its own calls, so
 * ranks that have started several must wait for them in the same order, or else test them in turn.
 */
herr_t h5slab_exchange_wait(hid_t exchange);

/**
 * Ends the run that was started first, if any is under way, and lets the later ones go on.
 */
herr_t h5slab_exchange_wait_oldest(hid_t exchange);

/**
 * Tells how many parts this rank has and wants. Either output may be null.
 */
herr_t h5slab_exchange_get_counts(hid_t exchange, size_t *have_count, size_t *want_count);

/**
 * Closes an exchange, as all of its ranks must, in one order. It is refused while a run is under way.
 */
herr_t h5slab_exchange_close(hid_t exchange);

#ifdef __cplusplus
}
#endif

#include "h5slab_bindings.h"

/* For programs written to the form of H5Dscatter that was first proposed for HDF5. */
#ifdef H5SLAB_RFC_API
#define H5Dscatter H5Dscatter_buffered
#endif

#endif
