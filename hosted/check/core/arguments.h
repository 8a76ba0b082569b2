/* A call in words. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "../call.h"
#include "ids.h"

#define VALUE_OF(type, argument) (*(type const *)(argument)->place)

/* The first of that kind, or null. */
const argument_t *argument_of(const call_t *call, kind_t kind);

/* The value of the first of that kind, or a negative id. */
hid_t id_of(const call_t *call, kind_t kind);

/* The id that a call acts on or in, or a negative one. */
hid_t subject_of(const call_t *call);

/* One dataset's part of a read or write. */
typedef struct {
    hid_t dataset, type, memory_space, file_space, dxpl;
    const void *data;
} transfer_t;

size_t count_transfers(const call_t *call);
transfer_t transfer_at(const call_t *call, size_t index);

/* Such as "H5Dcreate2 on /grid in out.h5". Returns the text's length before the file's part. */
size_t add_title(text_t *text, const call_t *call);

/* The name by which the check of this call is silenced. */
const char *rule_of(const call_t *call);

void record_call(record_t *record, const call_t *call);

/* For an entry's `access`. */
record_t *record_access(hid_t list);

/* The objects that were opened through a file id. Free the list. */
hid_t *open_objects(hid_t file, size_t *count);

#endif
