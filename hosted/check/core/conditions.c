#include "conditions.h"

#include <stdlib.h>

#include "arguments.h"
#include "describe.h"
#include "whereabouts.h"

hid_t fapl_of(const call_t *call) {
    hid_t fapl = id_of(call, IS_FAPL);
    return fapl == H5P_DEFAULT ? H5P_FILE_ACCESS_DEFAULT : fapl;
}

bool opens_to_write(const call_t *call) {
    const argument_t *flags = argument_of(call, IS_NUMBER);
    return call->condition == FOR_MPIO && flags && (argument_of(call, IS_FCPL) || flags->number & H5F_ACC_RDWR);
}

harmless_t harmless_in(const call_t *call) {
    hbool_t has_collective_reads = true;
    if (call->condition == TO_READ) return TO_READERS;
    if (call->condition != FOR_MPIO || opens_to_write(call)) return AT_ALL_TIMES;
    H5Pget_all_coll_metadata_ops(fapl_of(call), &has_collective_reads);
    return has_collective_reads ? TO_READERS : TO_LONE_READERS;
}

bool is_independent_transfer(const call_t *call) {
    H5FD_mpio_xfer_t mode = H5FD_MPIO_INDEPENDENT;
    hid_t dxpl = id_of(call, IS_DXPL);
    if (dxpl != H5P_DEFAULT && argument_of(call, IS_DXPL)) H5Pget_dxpl_mpio(dxpl, &mode);
    return argument_of(call, IS_DXPL) && mode != H5FD_MPIO_COLLECTIVE;
}

static bool has_collective_reads(const call_t *call) {
    hbool_t is_set = call->found.file->has_collective_reads;
    for (const argument_t *argument = call->arguments; argument < call->arguments + call->count && !is_set; argument++)
        if (argument->kind == IS_ACCESS && VALUE_OF(hid_t, argument) != H5P_DEFAULT)
            H5Pget_all_coll_metadata_ops(VALUE_OF(hid_t, argument), &is_set);
    return is_set;
}

/* Whether the dataset's chunks have an index in the file. The oldest kind has no header. */
static bool has_index(hid_t dataset, bool with_header) {
    H5D_chunk_index_t index;
    return H5Dget_chunk_index_type(dataset, &index) >= 0 && index != H5D_CHUNK_IDX_SINGLE && index != H5D_CHUNK_IDX_NONE &&
           !(with_header && index == H5D_CHUNK_IDX_BTREE);
}

/* Each rank looks up its own chunks alone. From HDF5 1.14.3 on, they read the index's header together.
 * Data of variable length is metadata too, but netCDF counts on rank 0 reading that alone. */
static bool transfer_reads_metadata(const call_t *call) {
    for (size_t i = 0, count = count_transfers(call); i < count; i++)
        if (H5_VERSION_GE(1, 14, 3) && has_index(transfer_at(call, i).dataset, true)) return true;
    return false;
}

static bool reads_metadata(const call_t *call) {
    switch (call->condition) {
    case TO_READ: case TO_WRITE: return transfer_reads_metadata(call);
    case TO_QUERY_CHUNKS: return has_index(subject_of(call), false);
    case TO_QUERY_EXTENSION: return call->found.file->has_extension;
    case TO_READ_HEAP: return is_in_heap(id_of(call, IS_MEMORY_TYPE));
    case TO_SEARCH: return entry_of(subject_of(call)).is_nameless;
    default: return true;
    }
}

bool is_for_collective_reads(const call_t *call) {
    return call->found.is_independent_transfer || (call->condition >= TO_QUERY && call->condition <= TO_SEARCH);
}

bool is_collective(const call_t *call) {
    const argument_t *out = argument_of(call, IS_COMMUNICATOR_OUT);
    if (is_for_collective_reads(call)) return has_collective_reads(call) && reads_metadata(call);
    switch (call->condition) {
    case NEVER: return false;
    /* A filtered chunk may change its size, and so its place in the file. */
    case FOR_FILTERS: return entry_of(subject_of(call)).storage.has_filters;
    case FOR_READ_ONLY_FILE: return !call->found.file->is_writable;
    case TO_COPY_COMMUNICATOR: return !out || VALUE_OF(MPI_Comm *, out);
    default: return true;
    }
}

/* With H5F_CLOSE_WEAK, a file closes with the last of its ids, of whatever kind. */
bool closes_file(const call_t *call) {
    file_t *file = call->found.file;
    hid_t id = subject_of(call);
    if (!file || !file->is_open) return false;
    bool is_file = entry_of(id).is_opening;
    if (is_file && !call->found.is_last_reference) {
        doubt_claim(file->claim); /* The other may be held by an H5R_ref_t. */
        if (file->channel) note_alone(call->found.deed, "that left another reference to the file's id");
    }
    if (!call->found.is_last_reference) return false;
    if (!is_file) return file->ids == 1;
    if (file->close_degree != H5F_CLOSE_WEAK) return true;

    size_t count;
    hid_t *objects = open_objects(id, &count);
    for (size_t i = 0; i < count; i++)
        if (!entry_of(objects[i]).file) remember((entry_t){.id = objects[i], .channel = file->channel, .file = file});
    free(objects);
    if (count && file->channel) note_alone(call->found.deed, "with objects still open, which keep the file open");
    return count == 0;
}
