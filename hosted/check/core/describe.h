/* HDF5's objects in words. */
#ifndef DESCRIBE_H
#define DESCRIBE_H

#include <hdf5.h>

#include "record.h"

#if !H5_VERSION_GE(1, 12, 0)
#define H5Pencode2(list, bytes, size, fapl) H5Pencode(list, bytes, size)
#define H5Treclaim H5Dvlen_reclaim
#endif

/* path.c */

/* The path of the object `location`, joined with `name`. Without a name, it may be an attribute. */
void add_path(text_t *text, hid_t location, const char *name);
/* The same by the name that `location` was opened with, which never takes a read of metadata. */
void add_known_path(text_t *text, hid_t location, const char *name);
/* The same place by the object's address, which may take a read of metadata. */
void add_identity(text_t *text, hid_t location, const char *name);
/* The same by any name of the file, whether it exists or not. */
void add_file_identity(text_t *text, const char *name);
/* Without a prefix such as "lustre:", by which MPI-IO is told the file system. */
const char *path_on_disk(const char *name);

/* datatype.c */

void add_datatype(text_t *text, hid_t type);
/* Whether its values are in the file's heap, which HDF5 reads as metadata. */
bool is_in_heap(hid_t type);
/* The numbers of a compound's or an enum's members, in the order of their names. Free the list. */
unsigned *members_by_name(hid_t type, unsigned *count);

/* dataspace.c */

/* A report turns the dims around for a Fortran program. */
void add_dims(text_t *text, const hsize_t *dims, int rank);
void add_extent(text_t *text, hid_t space);
/* The number of selected elements and their bounds. */
void add_bounds(text_t *text, hid_t space);
void add_selection(text_t *text, hid_t space);
/* Equal digests mean the same elements in the same order. It costs what the description does. */
uint64_t digest_of_selection(hid_t space);

/* values.c */

/* What `count` elements of the type `memory` become when they are stored as `stored`. */
void record_values(record_t *record, const char *label, hid_t stored, hid_t memory,
                   const void *values, size_t count);
#if H5_VERSION_GE(1, 12, 0)
void add_reference(text_t *text, const H5R_ref_t *reference);
#endif

/* properties.c */

enum {
    FILE_ACCESS = 1 << 0,
    FILE_CREATE = 1 << 1,
    OBJECT_CREATE = 1 << 2,
    GROUP_CREATE = 1 << 3,
    DATASET_CREATE = 1 << 4,
    STRING_CREATE = 1 << 5,
    LINK_CREATE = 1 << 6,
    OBJECT_COPY = 1 << 7,
    LINK_ACCESS = 1 << 8,
    DATASET_ACCESS = 1 << 9,
    DATASET_XFER = 1 << 10,
    CLASS_COUNT = 11,
    ANY_ACCESS = LINK_ACCESS | DATASET_ACCESS
};

/* The properties of those `classes`: the defaults of a class that `list` is not of. A fill value is
 * given in `datatype`. */
void record_list(record_t *record, const char *label, unsigned classes, hid_t list, hid_t datatype);
/* Whether its connector is HDF5's own. */
bool is_native(hid_t fapl);
void add_cache_config(text_t *text, const H5AC_cache_config_t *config);

#endif
