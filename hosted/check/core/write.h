/* Where a write goes and what it stores, as digests that are the same on any rank. */
#ifndef WRITE_H
#define WRITE_H

#include "arguments.h"

typedef enum { INDEPENDENT, COLLECTIVE, TO_COMPACT } manner_t;

typedef struct {
    manner_t manner;
    int64_t dataset, place; /* Neither is negative, and both depend on the manner. */
    uint64_t values;        /* 0 until they are hashed */
    size_t order;           /* among the writes that wait for one check */
    deed_t *deed;
    text_t elements; /* the place in words */
    transfer_t transfer;
    size_t count; /* of its elements */
} write_t;

/* False for a transfer that writes nothing, that HDF5 will refuse, or whose rule is ignored. An
 * independent write is taken after it is made, and its values with it, since its buffer will be gone.
 * So is one to a compact dataset, whose place is the whole dataset. */
bool take_write(write_t *write, transfer_t transfer, manner_t manner, deed_t *deed);

/* Sets `values`, from all of them or from a sample. Only during its call. */
void hash_write(write_t *write, bool is_sample);

void release_write(write_t *write);

#endif
