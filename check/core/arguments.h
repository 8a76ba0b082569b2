/* A call in words. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "../call.h"
#include "ids.h"

#define VALUE_OF(type, argument) (*(type const *)(argument)->place)

/* The first of that kind, or null. */
const argument_t *argument_of(const call_t *call, kind_t kind);

/* The id that a call acts on or in, or a negative one. */
hid_t subject_of(const call_t *call);

/* Such as "H5Dcreate2 on /grid in out.h5". */
void add_title(text_t *text, const call_t *call);

void record_call(record_t *record, const call_t *call);

/* Fills an entry's `access`. */
void record_access(entry_t *entry, hid_t list);

/* The objects that were opened through a file id. Free the list. */
hid_t *open_objects(hid_t file, size_t *count);

#endif
