#include "follow.h"

#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "conditions.h"
#include "describe.h"
#include "whereabouts.h"

static void remember_file(hid_t id, file_t settled) {
    file_t *file = resized(NULL, 1, sizeof *file);
    size_t size = strlen(settled.name) + 1;
    *file = settled;
    file->name = memcpy(resized(NULL, size, 1), settled.name, size);
    file->is_open = true, file->ids = 0;
    remember((entry_t){.id = id, .channel = file->channel, .file = file, .is_opening = true});
}

static void follow_opening(const call_t *call, hid_t id) {
    hid_t fapl = fapl_of(call);
    channel_t *channel = call->found.channel;
    file_t file = {.channel = channel, .claim = hold_claim(call->found.claim), .name = VALUE_OF(char *, argument_of(call, IS_FILE_NAME)),
                   .number = channel ? ++channel->files : 0, .is_fresh = argument_of(call, IS_FCPL), .is_writable = opens_to_write(call)};
    hbool_t has_collective_reads = false;
    H5F_info2_t info = {0};
    H5Pget_fclose_degree(fapl, &file.close_degree);
    if (file.close_degree == H5F_CLOSE_DEFAULT) file.close_degree = H5Pget_driver(fapl) == H5FD_MPIO ? H5F_CLOSE_SEMI : H5F_CLOSE_WEAK;
    if (channel) H5Pget_all_coll_metadata_ops(fapl, &has_collective_reads);
    if (has_collective_reads) H5Fget_info2(id, &info);
    file.has_collective_reads = has_collective_reads, file.has_extension = info.super.super_ext_size > 0;
    if (file.is_writable && !file.claim) file.claim = claim_file(file.name, fapl, channel, call->found.deed);
    remember_file(id, file);
}

static void follow_close(const call_t *call) {
    file_t *file = call->found.file;
    bool closes_others = call->found.is_collective && file->close_degree == H5F_CLOSE_STRONG && file->ids > 1;
    if (call->found.is_collective) file->is_open = false;
    if (call->found.is_collective && file->channel) note_deletion(NULL);
    forget(subject_of(call));
    if (closes_others) forget_invalid_ids();
}

/* HDF5 has just read the dataset's header, on the same ranks. */
static storage_t storage_of(const call_t *call, hid_t dataset) {
    const file_t *file = call->found.file;
    text_t identity = {0};
    char holder[FILENAME_MAX] = "";
    H5Fget_name(dataset, holder, sizeof holder);
    /* An external link leads to a file whose addresses are its own. */
    add(&identity, "%ju %s ", (uintmax_t)file->number, strcmp(holder, file->name) ? holder : "");
    add_identity(&identity, dataset, NULL);
    storage_t storage = {digest_of(identity.bytes, identity.length) | 1, false, false};
    free(identity.bytes);

    bool is_new = argument_of(call, IS_DCPL);
    hid_t dcpl = is_new ? id_of(call, IS_DCPL) : H5Dget_create_plist(dataset);
    if (dcpl != H5P_DEFAULT) storage.is_compact = H5Pget_layout(dcpl) == H5D_COMPACT, storage.has_filters = H5Pget_nfilters(dcpl) > 0;
    if (!is_new) H5Pclose(dcpl);
    return storage;
}

static bool is_nameless(const call_t *call) {
    const argument_t *path = argument_of(call, IS_PATH);
    if (!path && !argument_of(call, IS_OBJECT)) return true;
    return entry_of(subject_of(call)).is_nameless && !(path && *VALUE_OF(char *, path) == '/');
}

static void follow_object(const call_t *call, hid_t id, H5I_type_t type) {
    entry_t entry = {.id = id, .channel = call->found.channel, .file = call->found.file, .is_nameless = type != H5I_FILE && is_nameless(call)};
    text_t name = {0};
    entry.is_nameless ? add_identity(&name, id, NULL) : add_path(&name, id, NULL);
    entry.name = name.bytes;
    if (entry.channel && entry.file->is_writable) {
        if (argument_of(call, IS_ACCESS) && id_of(call, IS_ACCESS) != H5P_DEFAULT) entry.access = record_access(id_of(call, IS_ACCESS));
        if (type == H5I_DATASET) entry.storage = storage_of(call, id);
    }
    remember(entry);
}

static void follow_link(const call_t *call) {
    text_t name = {0};
    hid_t object = id_of(call, IS_OTHER_OBJECT);
    if (!entry_of(object).is_nameless || is_nameless(call)) return;
    add_path(&name, subject_of(call), VALUE_OF(char *, argument_of(call, IS_PATH)));
    give_name(object, name.bytes);
}

static void follow_deletion(const call_t *call) {
    text_t name = {0};
    add_known_path(&name, subject_of(call), VALUE_OF(char *, argument_of(call, IS_PATH)));
    if (is_open_by_name(call->found.file, name.bytes)) note_deletion(call->found.deed);
    free(name.bytes);
}

static void follow_result(const call_t *call, hid_t id) {
    H5I_type_t type = H5Iget_type(id);
    file_t *file = call->found.file;
    if (type == H5I_GENPROP_LST && call->found.channel && !is_for_collective_reads(call)) {
        remember((entry_t){.id = id, .channel = call->found.channel});
    } else if (type == H5I_FILE && call->condition == FOR_MPIO) {
        follow_opening(call, id);
    } else if (type == H5I_FILE && file && call->condition == ALWAYS) {
        hold_claim(file->claim), remember_file(id, *file);
    } else if (file && (type == H5I_FILE ? !entry_of(id).file : type == H5I_GROUP || type == H5I_DATASET || type == H5I_DATATYPE || type == H5I_ATTR)) {
        follow_object(call, id, type);
    }
}

void follow_ids(const call_t *call, int64_t result) {
    channel_t *channel = call->found.channel;
    if (call->found.file && call->condition == ALWAYS && argument_of(call, IS_IN_FILE)) call->found.file->is_fresh = false;
    if (argument_of(call, IS_COMMUNICATOR)) {
        channel ? remember((entry_t){.id = subject_of(call), .channel = channel}) : forget(subject_of(call));
    } else if (argument_of(call, IS_CLOSED)) {
        if (call->found.is_last_reference) follow_close(call);
    } else if (argument_of(call, IS_OTHER_OBJECT)) {
        follow_link(call);
    } else if (call->condition == TO_DELETE && channel) {
        follow_deletion(call);
    } else if (!call->found.calls_back) {
        /* A call that returns no id and takes a datatype has committed it. */
        follow_result(call, result == 0 && argument_of(call, IS_DATATYPE) ? id_of(call, IS_DATATYPE) : result);
    }
}
