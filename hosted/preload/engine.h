/* The Rust half of libh5slab_preload, which hosted/src/preloaded.rs defines. */
#ifndef ENGINE_H
#define ENGINE_H

#include <stdint.h>

/* No header of HDF5 is needed. Before 1.10 an id had 32 bits, which pass through these unharmed. */
typedef int64_t hid_t;
typedef int herr_t;

typedef struct binding binding_t;

typedef struct {
    hid_t dset, mem_type, mem_space, file_space, dxpl;
    const void *buf;
} call_t;

/* Any other outcome is the number of a reason to leave the call to HDF5. */
enum { TAKEN = -1, FAILED = -2 };

binding_t *h5slab_private_bind(void *(*find)(void *library, const char *name), void *library,
                               const char **missing);
int h5slab_private_read(binding_t *host, const call_t *call, uint64_t *bytes);
int h5slab_private_write(binding_t *host, const call_t *call, uint64_t *bytes);
const char *h5slab_private_reason(int number);

#endif
