#include "arguments.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "describe.h"

static const char OPENED_WITH[] = "the access list that it was opened with";

const argument_t *argument_of(const call_t *call, kind_t kind) {
    for (int i = 0; i < call->count; i++)
        if (call->arguments[i].kind == kind) return &call->arguments[i];
    return NULL;
}

hid_t id_of(const call_t *call, kind_t kind) {
    const argument_t *argument = argument_of(call, kind);
    return argument ? VALUE_OF(hid_t, argument) : H5I_INVALID_HID;
}

/* Of a call with two locations, either may be H5L_SAME_LOC. */
static hid_t location_of(const call_t *call, kind_t kind) {
    hid_t id = id_of(call, kind);
    return id != H5L_SAME_LOC ? id : id_of(call, kind == IS_AT ? IS_FROM : IS_AT);
}

hid_t subject_of(const call_t *call) {
    for (const argument_t *argument = call->arguments; argument < call->arguments + call->count; argument++) {
        kind_t kind = argument->kind;
        if (kind == IS_AT) return location_of(call, kind);
        if (kind == IS_OBJECT || kind == IS_IN_FILE || kind == IS_CLOSED || kind == IS_LIST)
            return VALUE_OF(hid_t, argument);
        if (kind == IS_OBJECTS && argument[-1].number && VALUE_OF(hid_t *, argument))
            return *VALUE_OF(hid_t *, argument);
    }
    return H5I_INVALID_HID;
}

size_t count_transfers(const call_t *call) {
    const argument_t *datasets = argument_of(call, IS_OBJECTS);
    if (!datasets) return 1;
    for (const argument_t *list = datasets, *last = argument_of(call, IS_DATA); list <= last; list++)
        if (list->kind != IS_DXPL && !VALUE_OF(void *, list)) return 0;
    return datasets[-1].number;
}

transfer_t transfer_at(const call_t *call, size_t index) {
    bool has_lists = argument_of(call, IS_OBJECTS);
#define PART(type, kind) (has_lists ? VALUE_OF(type *, argument_of(call, kind))[index] : VALUE_OF(type, argument_of(call, kind)))
    return (transfer_t){PART(hid_t, has_lists ? IS_OBJECTS : IS_OBJECT), PART(hid_t, IS_MEMORY_TYPE),
                        PART(hid_t, IS_MEMORY_SPACE), PART(hid_t, IS_FILE_SPACE), id_of(call, IS_DXPL),
                        PART(const void *, IS_DATA)};
}

size_t add_title(text_t *text, const call_t *call) {
    const argument_t *name = argument_of(call, IS_FILE_NAME), *attribute = argument_of(call, IS_ATTRIBUTE);
    const argument_t *path = argument_of(call, IS_AT);
    bool is_in_file = call->found.file && (path || argument_of(call, IS_OBJECT) || argument_of(call, IS_OBJECTS) ||
                                           (call->condition == TO_CLOSE && H5Iget_type(subject_of(call)) != H5I_FILE));
    const char *file = name ? VALUE_OF(char *, name) : call->found.file ? call->found.file->name : NULL;
    add(text, "%s", call->name);
    if (is_in_file) {
        add(text, " on ");
        if (attribute) add(text, "attribute "), add_string(text, VALUE_OF(char *, attribute)), add(text, " of ");
        while (path && path->kind != IS_PATH) path++;
        add_known_path(text, subject_of(call), path ? VALUE_OF(char *, path) : NULL);
    }
    size_t without_file = text->length;
    if (file) add(text, " %s %s", is_in_file ? "in" : "on", file);
    return without_file;
}

record_t *record_access(hid_t list) {
    record_t *records = resized(NULL, 2, sizeof *records);
    for (int i = 0; i < 2; i++) {
        records[i] = (record_t){.detail = i ? FULL : BRIEF};
        record_list(&records[i], OPENED_WITH, ANY_ACCESS, list, H5I_INVALID_HID);
    }
    return records;
}

hid_t *open_objects(hid_t file, size_t *count) {
    const unsigned kinds = H5F_OBJ_LOCAL | (H5F_OBJ_ALL & ~H5F_OBJ_FILE);
    ssize_t found = H5Fget_obj_count(file, kinds);
    *count = found > 0 ? (size_t)found : 0;
    hid_t *ids = resized(NULL, *count, sizeof *ids);
    if (*count) H5Fget_obj_ids(file, kinds, *count, ids);
    return ids;
}

/* An open need not be collective, so what it was given is compared when the object is changed. */
static void record_opening(record_t *record, const call_t *call, hid_t id) {
    if (call->condition < TO_MODIFY || call->condition > TO_WRITE) return;
    const record_t *access = entry_of(id).access;
    if (access)
        add_record(record, &access[record->detail == FULL]);
    else
        record_list(record, OPENED_WITH, ANY_ACCESS, H5P_DEFAULT, H5I_INVALID_HID);
}

static void record_place(record_t *record, const call_t *call, const char *label, hid_t id, const char *name) {
    text_t *text = start_line(record, "%s", label);
    /* With collective reads, asking for the addresses of different objects could hang. */
    if (record->detail == BY_IDENTITY && !call->found.file->has_collective_reads)
        add_identity(text, id, name);
    else
        add_path(text, id, name);
}

static void record_file(record_t *record, const char *label, const file_t *file) {
    if (record->detail == FULL) add(start_line(record, "%s", label), "%s", file ? file->name : "none of MPI-IO's");
    add(start_line(record, "which opening of a file"), "%" PRIu64, file ? file->number : 0);
}

/* HDF5 refuses to close such a file on a rank that has objects open in it. The others would hang. */
static void record_leftovers(record_t *record, const call_t *call) {
    size_t count = 0;
    bool must_be_empty = call->found.file->close_degree == H5F_CLOSE_SEMI;
    hid_t *ids = must_be_empty ? open_objects(subject_of(call), &count) : NULL;
    text_t *text = start_line(record, "objects that are still open");
    add(text, count ? "some" : "none");
    for (size_t i = 0; record->detail == FULL && i < count; i++) add(text, i ? ", " : ": "), add_known_path(text, ids[i], NULL);
    free(ids);
}

static void record_attribute_value(record_t *record, const call_t *call, const argument_t *argument) {
    hid_t type = H5Aget_type(subject_of(call)), space = H5Aget_space(subject_of(call));
    hssize_t count = H5Sget_simple_extent_npoints(space);
    record_values(record, argument->name, type, VALUE_OF(hid_t, argument - 1), VALUE_OF(void *, argument),
                  count > 0 ? (size_t)count : 0);
    H5Tclose(type), H5Sclose(space);
}

static unsigned classes_of(kind_t kind) {
    switch (kind) {
    case IS_ACCESS: return ANY_ACCESS;
    case IS_ACPL: return STRING_CREATE;
    case IS_DCPL: return OBJECT_CREATE | DATASET_CREATE;
    case IS_DXPL: return DATASET_XFER;
    case IS_FAPL: return FILE_ACCESS;
    case IS_FCPL: return FILE_CREATE | OBJECT_CREATE | GROUP_CREATE;
    case IS_GCPL: return OBJECT_CREATE | GROUP_CREATE;
    case IS_LCPL: return STRING_CREATE | LINK_CREATE;
    case IS_OCPYPL: return OBJECT_COPY;
    case IS_TCPL: return OBJECT_CREATE;
    default: return 0;
    }
}

/* The arguments that take one line and need no other's help but their neighbour's. */
static void add_argument(text_t *text, const call_t *call, const argument_t *argument, detail_t detail) {
    const void *pointer = argument->kind == IS_NUMBER || argument->kind == IS_TOKEN ? NULL : VALUE_OF(void *, argument);
    hid_t space;
    switch (argument->kind) {
    case IS_NUMBER: add(text, "%" PRIu64, argument->number); break;
    case IS_BYTES: add_hex(text, pointer, argument[1].number); break;
#if H5_VERSION_GE(1, 12, 0)
    case IS_TOKEN: add_hex(text, argument->place, sizeof(H5O_token_t)); break;
    case IS_REFERENCE: add_reference(text, pointer); break;
#endif
    case IS_OLD_REFERENCE:
        add_hex(text, pointer, argument[-1].number == H5R_OBJECT ? H5R_OBJ_REF_BUF_SIZE : H5R_DSET_REG_REF_BUF_SIZE);
        break;
    case IS_CACHE_CONFIG: pointer ? add_cache_config(text, pointer) : add_string(text, NULL); break;
    case IS_DIMS:
        space = H5Dget_space(subject_of(call));
        add_dims(text, pointer, H5Sget_simple_extent_ndims(space));
        H5Sclose(space);
        break;
    case IS_FILE_NAME:
        pointer && detail == BY_IDENTITY ? add_file_identity(text, pointer) : add_string(text, pointer);
        break;
    default: add_string(text, pointer);
    }
}

const char *rule_of(const call_t *call) { return call->found.is_independent_transfer ? INDEPENDENT_TRANSFER : call->name; }

void record_call(record_t *record, const call_t *call) {
    set_rule(record, "%s", call->count ? rule_of(call) : ""); /* MPI_Finalize has no rule. */
    /* Any of several calls may be the one that closes a file. */
    add(start_line(record, "call"), "%s", call->condition == TO_CLOSE ? "close" : call->name);
    if (call->found.file) record_file(record, "file", call->found.file);
    hid_t start = H5I_INVALID_HID;
    for (const argument_t *argument = call->arguments; argument < call->arguments + call->count; argument++) {
        const char *label = argument->name;
        kind_t kind = argument->kind;
#define ID VALUE_OF(hid_t, argument)
        if (kind == IS_AT || kind == IS_FROM) start = location_of(call, kind);
        if (kind == IS_AT) record_opening(record, call, start);
        if (kind < FIRST_COMPARED || is_ignored(call->name, label)) continue;
        set_rule(record, "%s.%s", call->name, label);
        switch (kind) {
        case IS_IN_FILE: break;
        case IS_CLOSED: record_leftovers(record, call); break;
        case IS_PATH:
            record_place(record, call, label, start, VALUE_OF(char *, argument) ? VALUE_OF(char *, argument) : "");
            break;
        case IS_OBJECT: case IS_OTHER_OBJECT:
            record_place(record, call, label, ID, NULL), record_opening(record, call, ID);
            break;
        case IS_OBJECTS:
            for (const hid_t *ids = VALUE_OF(hid_t *, argument), *id = ids; id < ids + argument[-1].number; id++) {
                set_rule(record, "%s.%s", call->name, label);
                record_place(record, call, label, *id, NULL), record_opening(record, call, *id);
            }
            break;
        case IS_OTHER_FILE: record_file(record, label, entry_of(ID).file); break;
        case IS_VALUE: record_attribute_value(record, call, argument); break;
        case IS_DATASPACE: add_extent(start_line(record, "%s", label), ID); break;
        case IS_REGION:
            if (argument[-1].number == H5R_DATASET_REGION) add_selection(start_line(record, "%s", label), ID);
            break;
        case IS_DATATYPE:
            add_datatype(start_line(record, "%s", label), ID);
            if (H5Tcommitted(ID) > 0) add(&record->lines, ", committed");
            break;
        default:
            if (classes_of(kind))
                record_list(record, label, classes_of(kind), ID, id_of(call, IS_DATATYPE));
            else
                add_argument(start_line(record, "%s", label), call, argument, record->detail);
        }
    }
}
