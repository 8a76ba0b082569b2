#include "follow.h"

#include <stdlib.h>
#include <string.h>

#include "arguments.h"

static void remember_file(hid_t id, file_t settled) {
    file_t *file = resized(NULL, 1, sizeof *file);
    size_t size = strlen(settled.name) + 1;
    *file = settled;
    file->name = memcpy(resized(NULL, size, 1), settled.name, size);
    file->is_open = true, file->ids = 0;
    remember((entry_t){.id = id, .channel = file->channel, .file = file, .is_opening = true});
}

static void follow_opening(const call_t *call, hid_t id) {
    hid_t fapl = VALUE_OF(hid_t, argument_of(call, IS_FAPL));
    if (fapl == H5P_DEFAULT) fapl = H5P_FILE_ACCESS_DEFAULT;
    H5F_close_degree_t degree;
    hbool_t has_collective_reads;
    unsigned intent;
    H5Pget_fclose_degree(fapl, &degree);
    H5Pget_all_coll_metadata_ops(fapl, &has_collective_reads);
    H5Fget_intent(id, &intent);
    remember_file(id, (file_t){.channel = call->found.channel,
                               .name = VALUE_OF(char *, argument_of(call, IS_FILE_NAME)),
                               .number = ++call->found.channel->files,
                               .close_degree = degree == H5F_CLOSE_DEFAULT ? H5F_CLOSE_SEMI : degree,
                               .is_writable = intent & H5F_ACC_RDWR,
                               .has_collective_reads = has_collective_reads});
}

static void follow_close(const call_t *call) {
    file_t *file = call->found.file;
    bool closes_others = call->found.is_collective && file->close_degree == H5F_CLOSE_STRONG && file->ids > 1;
    if (call->found.is_collective) file->is_open = false;
    forget(subject_of(call));
    if (closes_others) forget_invalid_ids();
}

static void follow_object(const call_t *call, hid_t id) {
    entry_t entry = {.id = id, .channel = call->found.channel, .file = call->found.file};
    const argument_t *access = argument_of(call, IS_ACCESS);
    if (access && VALUE_OF(hid_t, access) != H5P_DEFAULT && entry.file->is_writable)
        record_access(&entry, VALUE_OF(hid_t, access));
    remember(entry);
}

void follow_ids(const call_t *call, int64_t result) {
    const argument_t *datatype = argument_of(call, IS_DATATYPE);
    channel_t *channel = call->found.channel;
    if (call->condition == FOR_OPEN_FILES) {
        forget_all_ids(); /* After H5close, the same numbers are handed out again. */
    } else if (argument_of(call, IS_COMMUNICATOR)) {
        channel ? remember((entry_t){.id = subject_of(call), .channel = channel}) : forget(subject_of(call));
    } else if (argument_of(call, IS_CLOSED)) {
        if (call->found.is_last_reference) follow_close(call);
    } else if (channel) {
        /* A call that returns no id and takes a datatype has committed it. */
        hid_t id = result == 0 && datatype ? VALUE_OF(hid_t, datatype) : result;
        switch (H5Iget_type(id)) {
        case H5I_GENPROP_LST: remember((entry_t){.id = id, .channel = channel}); break;
        case H5I_FILE:
            if (call->condition == FOR_MPIO)
                follow_opening(call, id);
            else if (call->found.is_collective)
                remember_file(id, *call->found.file);
            else if (!entry_of(id).file)
                follow_object(call, id);
            break;
        case H5I_GROUP: case H5I_DATASET: case H5I_DATATYPE: case H5I_ATTR: follow_object(call, id); break;
        default: break;
        }
    }
}
