/* Decides whether a call is collective, and over which ranks. */
#include <stdlib.h>
#include <string.h>

#include "../route.h"
#include "arguments.h"
#include "compare.h"
#include "follow.h"

/* ---- Which ranks ---- */

static bool is_any(const file_t *file, const void *clue) { return (void)file, (void)clue, true; }

static bool is_on_channel(const file_t *file, const void *channel) { return file->channel == channel; }

static bool is_writable_on_channel(const file_t *file, const void *channel) {
    return file->channel == channel && file->is_writable;
}

#if H5_VERSION_GE(1, 12, 0)
static bool has_name(const file_t *file, const void *name) { return !strcmp(file->name, name); }
#endif

/* A rank that has finished may be the one that others wait for. */
static int at_finalize(MPI_Comm comm, int key, void *value, void *data) {
    call_t call = {.name = "MPI_Finalize", .caller = __builtin_return_address(0)};
    (void)comm, (void)key, (void)value, (void)data;
    for (channel_t *channel = channels; channel; channel = channel->next)
        compare(channel, &call, !find_file(is_on_channel, channel));
    close_channels();
    return MPI_SUCCESS;
}

static channel_t *channel_of_comm(MPI_Comm comm, const call_t *call) {
    static int key = MPI_KEYVAL_INVALID;
    int has_started, has_ended;
    MPI_Initialized(&has_started), MPI_Finalized(&has_ended);
    if (!has_started || has_ended || (channels && channels->comm == MPI_COMM_NULL)) return NULL;
    if (key == MPI_KEYVAL_INVALID) {
        if (!read_settings(&settings)) MPI_Abort(MPI_COMM_WORLD, 2);
        /* HDF5 closes its files from such an attribute too, and the later one is deleted first. */
        H5open();
        CALL_MPI(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, at_finalize, &key, NULL);
        CALL_MPI(MPI_Comm_set_attr, MPI_COMM_SELF, key, NULL);
    }
    waiter_t waiter = waiter_in(call);
    return channel_for(comm, &waiter);
}

static channel_t *channel_of_fapl(const call_t *call) {
    hid_t fapl = VALUE_OF(hid_t, argument_of(call, IS_FAPL));
    if (H5Pget_driver(fapl == H5P_DEFAULT ? fapl = H5P_FILE_ACCESS_DEFAULT : fapl) != H5FD_MPIO) {
        note_alone(call, "without the MPI-IO driver (H5Pset_fapl_mpio)");
        return NULL;
    }
    channel_t *channel = entry_of(fapl).channel;
    MPI_Comm comm;
    /* The list is of one rank, or got its driver in some other way. */
    if (!channel && H5Pget_fapl_mpio(fapl, &comm, NULL) >= 0 && comm != MPI_COMM_NULL) {
        channel = channel_of_comm(comm, call);
        MPI_Comm_free(&comm);
    }
    return channel;
}

static entry_t entry_of_subject(const call_t *call) {
#if H5_VERSION_GE(1, 12, 0)
    const argument_t *reference = argument_of(call, IS_REFERENCE);
    if (reference) {
        char name[FILENAME_MAX] = "";
        H5Rget_file_name(VALUE_OF(H5R_ref_t *, reference), name, sizeof name);
        file_t *file = find_file(has_name, name);
        return (entry_t){.file = file, .channel = file ? file->channel : NULL};
    }
#endif
    hid_t id = subject_of(call);
    entry_t entry = entry_of(id);
    if (entry.channel || id < 0 || argument_of(call, IS_CLOSED) || argument_of(call, IS_LIST)) return entry;
    /* HDF5 also hands out ids by other ways, as to a callback. */
    hid_t file = H5Iget_file_id(id);
    entry = entry_of(file);
    if (file >= 0) H5Idec_ref(file);
    return entry;
}

/* ---- Whether it is collective ---- */

static bool has_collective_transfer(const call_t *call) {
    H5FD_mpio_xfer_t mode = H5FD_MPIO_INDEPENDENT;
    hid_t dxpl = VALUE_OF(hid_t, argument_of(call, IS_DXPL));
    if (dxpl != H5P_DEFAULT) H5Pget_dxpl_mpio(dxpl, &mode);
    if (mode == H5FD_MPIO_COLLECTIVE) return true;
    note_alone(call, "with the transfer mode H5FD_MPIO_INDEPENDENT (H5Pset_dxpl_mpio)");
    return false;
}

static bool has_collective_reads(const call_t *call) {
    hbool_t is_set = call->found.file->has_collective_reads;
    for (const argument_t *argument = call->arguments; argument < call->arguments + call->count && !is_set; argument++)
        if (argument->kind == IS_ACCESS && VALUE_OF(hid_t, argument) != H5P_DEFAULT)
            H5Pget_all_coll_metadata_ops(VALUE_OF(hid_t, argument), &is_set);
    return is_set;
}

/* A filtered chunk may change its size, and so its place in the file. */
static bool has_filters(hid_t dataset) {
    hid_t dcpl = H5Dget_create_plist(dataset);
    bool has_any = H5Pget_nfilters(dcpl) > 0;
    H5Pclose(dcpl);
    return has_any;
}

/* With H5F_CLOSE_WEAK, a file closes with the last of its ids, of whatever kind. */
static bool closes_file(const call_t *call) {
    file_t *file = call->found.file;
    hid_t id = subject_of(call);
    if (!file || !file->is_open) return false;
    bool is_file = entry_of(id).is_opening;
    if (is_file && !call->found.is_last_reference) note_alone(call, "that left another reference to the file's id");
    if (!call->found.is_last_reference) return false;
    if (!is_file) return file->ids == 1;
    if (file->close_degree != H5F_CLOSE_WEAK) return true;

    size_t count;
    hid_t *objects = open_objects(id, &count);
    for (size_t i = 0; i < count; i++)
        if (!entry_of(objects[i]).file) remember((entry_t){.id = objects[i], .channel = file->channel, .file = file});
    free(objects);
    if (count) note_alone(call, "with objects still open, which keep the file open");
    return count == 0;
}

static bool is_collective(const call_t *call) {
    const argument_t *out = argument_of(call, IS_COMMUNICATOR_OUT);
    switch (call->condition) {
    case NEVER: return false;
    case TO_OPEN: return call->found.file && has_collective_reads(call);
    case FOR_FILTERS: return has_filters(subject_of(call));
    case TO_CLOSE: return closes_file(call);
    case TO_COPY_COMMUNICATOR: return !out || VALUE_OF(MPI_Comm *, out);
    default: return true;
    }
}

static void check(call_t *call) {
    condition_t condition = call->condition;
    const argument_t *comm = argument_of(call, IS_COMMUNICATOR);
    if (condition == FOR_OPEN_FILES || condition == FOR_WRITABLE_FILES) {
        for (channel_t *channel = channels; channel; channel = channel->next)
            if (find_file(condition == FOR_OPEN_FILES ? is_on_channel : is_writable_on_channel, channel))
                compare(channel, call, false);
        return;
    }
    if ((condition == TO_READ || condition == TO_WRITE) && !has_collective_transfer(call)) return;
    if (comm) {
        call->found.channel = channel_of_comm(VALUE_OF(MPI_Comm, comm), call);
    } else if (condition == FOR_MPIO) {
        call->found.channel = channel_of_fapl(call);
    } else {
        entry_t entry = entry_of_subject(call);
        /* A list in the place of an object is for HDF5 to refuse. */
        if (!entry.file && !argument_of(call, IS_LIST) && !argument_of(call, IS_CLOSED)) return;
        call->found.channel = entry.channel, call->found.file = entry.file;
    }
    if (!call->found.channel) return;
    call->found.is_last_reference = argument_of(call, IS_CLOSED) && H5Iget_ref(subject_of(call)) == 1;
    if ((call->found.is_collective = is_collective(call))) compare(call->found.channel, call, false);
}

static void before(call_t *call) {
    /* Most closes are of ids that we do not follow, and H5close must not start HDF5 anew. */
    if (argument_of(call, IS_CLOSED) && !entry_of(subject_of(call)).channel) return;
    if (call->condition == FOR_OPEN_FILES && !find_file(is_any, NULL)) return;
    if (!channels && call->condition != FOR_MPIO && !argument_of(call, IS_COMMUNICATOR)) return;
    H5E_BEGIN_TRY { check(call); } H5E_END_TRY
}

EXPORTED const core_t h5slab_check_core = {before, follow_ids};
