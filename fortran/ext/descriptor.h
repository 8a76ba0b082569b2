/* Reads the compiler's array descriptors. Private to the shims, which compile it in. */
#ifndef H5SLAB_DESCRIPTOR_H
#define H5SLAB_DESCRIPTOR_H

#include <ISO_Fortran_binding.h>
#include <h5slab.h>
#include <stdbool.h>

/* Only flang's header has this name. */
#ifdef CFI_type_extended_double
#define IS_FLANG
#endif

/* Messages are in Fortran's notation from here to the end of the block. */
#define USE_FORTRAN_NOTATION \
    int notation_before __attribute__((cleanup(restore_notation), unused)) = h5slab_use_fortran_notation(1)

static inline void restore_notation(const int *before) { h5slab_use_fortran_notation(*before); }

#pragma GCC visibility push(hidden)

/* An actual argument, with its dimensions in C's order. `memory` points into the struct, so it
 * must not be copied. A function that returns false has put the cause on the error stack. */
typedef struct {
    const char *name; /* for messages */
    void *base;
    h5slab_memory_t memory; /* no `strides` if contiguous, and no `dims` if of assumed size */
    hsize_t count;          /* the elements, if there are `dims` */
    CFI_type_t code;
    hid_t type; /* set by array_types */
    bool owns_type;
    hsize_t dims[CFI_MAX_RANK];
    hssize_t strides[CFI_MAX_RANK];
} array_t;

/* Reports a failure of `array`, and returns false. */
bool array_refuse(const array_t *array, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Takes nothing that needs releasing. */
bool array_read(array_t *array, const CFI_cdesc_t *descriptor, const char *name);

/* Refuses H5S_ALL for an array whose size is not known. */
bool array_takes_space(const array_t *array, hid_t space);

/* Notes the array's Fortran type as that of array `index` of a plan or an exchange. */
void array_note_type(const array_t *array, hid_t id, size_t index);

/* Refuses an array of another Fortran type than was noted, if one was. */
bool array_is_as_planned(const array_t *array, hid_t id, size_t index);

/* Checks a staging buffer for elements of `element_size` bytes, and gives its size: SIZE_MAX if
 * that is assumed. */
bool array_staging(const array_t *array, size_t element_size, size_t *bytes);

/* Sets the type of one array: `*named`, or if that is null the descriptor's. A derived type is
 * opaque bytes. A logical stays one if it is named as an integer. */
bool array_type(array_t *array, const hid_t *named);

/* array_type for two sides. A derived type that is not named has the other side's named type. */
bool array_types(array_t *src, const hid_t *src_named, array_t *dst, const hid_t *dst_named);

/* Closes the type that array_type made, if any. */
void array_release(array_t *array);

/* Closes `id` and leaves the error stack as it is, which a call of its own would clear. */
void close_keeping_errors(herr_t (*close)(hid_t), hid_t id);

#pragma GCC visibility pop

#endif
