/* H5Dread and H5Dwrite on a store. The ids are as HDF5 hands them to a connector. */
#ifndef TRANSFER_H
#define TRANSFER_H

#include "store.h"

herr_t transfer_read(store_t *store, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl,
                     void *buf);
herr_t transfer_write(store_t *store, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl,
                      const void *buf);

#endif
