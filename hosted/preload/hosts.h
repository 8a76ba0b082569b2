/* Finds which of the process's HDF5 libraries a call was meant for. */
#ifndef HOSTS_H
#define HOSTS_H

#include "engine.h"
#include "tally.h"

typedef herr_t (*transfer_t)(hid_t, hid_t, hid_t, hid_t, hid_t, const void *);

/* One shared HDF5. It stays loaded, and this stays as it is. */
typedef struct host {
    const struct host *next;
    void *library;
    /* H5Dread and H5Dwrite, as the caller would have reached them without us. */
    transfer_t real[DIRECTIONS];
    int (*kind_of)(hid_t); /* H5Iget_type */
    /* Null if h5slab does not work with it. */
    binding_t *binding;
} host_t;

/* `caller` is the return address. Null, after a line on standard error, if there is no telling. */
const host_t *host_of(const void *caller, const call_t *call);

#endif
