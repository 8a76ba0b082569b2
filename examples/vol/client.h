/* H5Dread and H5Dwrite on a store. The ids are as HDF5 hands them to a connector. */
#ifndef CLIENT_H
#define CLIENT_H

#include "store.h"

herr_t client_read(store_t *store, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl,
                   void *buf);
herr_t client_write(store_t *store, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl,
                    const void *buf);

#endif
