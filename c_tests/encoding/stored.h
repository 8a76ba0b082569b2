/* The forms that real HDF5 gives to objects in a file, and no other way. */
#ifndef STORED_H
#define STORED_H

#include <hdf5.h>

/* A copy that has been through a file of the latest format. A dataspace keeps only its extent. */
hid_t space_from_file(hid_t space);
hid_t type_from_file(hid_t type);

/* Makes an encoding of the message that a file with addresses of `address_size` bytes holds for
 * `type`, with the sizes and offsets that it has there. Returns its size. */
size_t type_in_file(hid_t type, size_t address_size, unsigned char *bytes);

#endif
