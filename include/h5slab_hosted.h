/* The calls that only libh5slab_hosted has, and those of h5slab.h.
 * Generated from the Rust sources and codegen/h5slab_hosted.h.in by scripts/refresh-headers. */
#ifndef H5SLAB_HOSTED_H
#define H5SLAB_HOSTED_H

#include <h5slab.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Makes HDF5 convert with h5slab between integers of 8 to 64 bits, float16, bfloat16, `float` and
 * `double`, in either byte order, wherever HDF5 itself is slow or wrong. That holds for every read,
 * write and `H5Tconvert`, also within compounds and arrays, and the exception callback is honoured.
 *
 * Integers saturate, and floats round once, to nearest even. NaN becomes the integer that HDF5 makes
 * of it. Functions that the program has registered for the same pairs are replaced.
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
