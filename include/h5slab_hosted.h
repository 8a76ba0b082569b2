/* The calls that only libh5slab_hosted has, and those of h5slab.h.
 * Generated from the Rust sources and codegen/ by scripts/refresh-headers. */
#ifndef H5SLAB_HOSTED_H
#define H5SLAB_HOSTED_H

#include <h5slab.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Beside a real HDF5 ---- */

/**
 * Does what `H5Dread` does, and gives the same bytes except where HDF5 converts wrongly. HDF5 finds
 * the data, and h5slab decodes, selects and converts it, on as many threads as the control `threads`
 * allows. Only the calling thread calls HDF5. Where h5slab is in doubt or has nothing to gain, it
 * calls `H5Dread` with these arguments. Returns 0, or a negative value with perhaps part of `buf`
 * written.
 */
herr_t h5slab_read(hid_t dset,
                   hid_t mem_type,
                   hid_t mem_space,
                   hid_t file_space,
                   hid_t dxpl,
                   void *buf);

/**
 * Makes HDF5 convert with h5slab between integers of 8 to 64 bits, float16, bfloat16, `float` and
 * `double`, in either byte order, wherever HDF5 itself is slow or wrong. That holds for every read,
 * write and `H5Tconvert`, also within compounds and arrays, and the exception callback is honoured.
 *
 * Integers saturate, and floats round once, to nearest even. NaN becomes the integer that HDF5 makes
 * of it. A pair for which the program has registered a function, hard or soft, is left alone.
 *
 * It lasts until `H5close`, and until then further calls do nothing. With a thread-safe HDF5, other
 * threads may be in any call. Do not make it from a conversion's callback. Returns 0, or -1 with
 * perhaps some of the pairs installed.
 */
herr_t h5slab_register_conversions(void);

#ifdef __cplusplus
}
#endif

#endif
