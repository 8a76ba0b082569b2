/* What happens before and after each call, and when MPI ends. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../notice.h"
#include "../route.h"
#include "compare.h"
#include "conditions.h"
#include "follow.h"
#include "lost_writes.h"
#include "watchdog.h"
#include "whereabouts.h"

static bool is_running;

static bool is_on_channel(const file_t *file, const void *channel) { return file->channel == channel; }

static bool is_writable_on_channel(const file_t *file, const void *channel) {
    return file->channel == channel && file->is_writable;
}

/* ---- Start and end ---- */

/* A rank that has finished may be the one that others wait for. */
static int at_finalize(MPI_Comm comm, int key, void *value, void *data) {
    call_t call = {.name = "MPI_Finalize", .caller = __builtin_return_address(0)};
    (void)comm, (void)key, (void)value, (void)data;
    call.found.deed = deed_of(&call);
    const channel_t *closing = NULL;
    for (channel_t *channel = channels; channel; channel = channel->next) {
        bool has_files = find_file(is_on_channel, channel);
        compare(channel, &call, has_files);
        /* HDF5 goes on to close them. With fewer ranks, MPI may then wait for others that are still at work. */
        if (has_files && channel->ranks == world_size) closing = channel;
    }
    if (channels) note_finalize(call.found.deed, closing);
    examine_claims();
    forget_all_ids(), close_channels(), close_ballots(), release_deed(call.found.deed);
    return MPI_SUCCESS;
}

/* A child of fork has no watchdog, and may have copied a lock that was held. */
static void in_child(void) { is_running = false; }

static void at_exit(void) {
    if (is_running) examine_claims(), withdraw_claims();
}

static void begin(void) {
    if (!read_settings()) _exit(2);
    world_rank = launched_rank();
    /* HDF5 closes its files in such a handler too, and the later one runs first. */
    H5open();
    pthread_atfork(NULL, NULL, in_child), atexit(at_exit);
    __atomic_store_n(&is_running, true, __ATOMIC_RELEASE);
}

static void join_mpi(void) {
    int key;
    CALL_MPI(MPI_Comm_rank, MPI_COMM_WORLD, &world_rank);
    CALL_MPI(MPI_Comm_size, MPI_COMM_WORLD, &world_size);
    /* The same holds for this attribute. */
    H5open();
    CALL_MPI(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, at_finalize, &key, NULL);
    CALL_MPI(MPI_Comm_set_attr, MPI_COMM_SELF, key, NULL);
    start_watchdog();
    has_mpi = true;
}

/* Ranks can share a file by mistake before MPI starts, after it ends, or without it. */
static void start(const call_t *call) {
    static pthread_once_t begun = PTHREAD_ONCE_INIT, joined = PTHREAD_ONCE_INIT;
    int has_started, has_ended, is_main, level;
    pthread_once(&begun, begin);
    MPI_Initialized(&has_started), MPI_Finalized(&has_ended);
    if (!has_started || has_ended) return;
    MPI_Is_thread_main(&is_main), MPI_Query_thread(&level);
    if (is_main || level == MPI_THREAD_MULTIPLE || argument_of(call, IS_COMMUNICATOR)) pthread_once(&joined, join_mpi);
}

/* ---- Which ranks ---- */

static channel_t *channel_of_fapl(const call_t *call) {
    hid_t fapl = fapl_of(call);
    if (H5Pget_driver(fapl) != H5FD_MPIO) {
        note_alone(call->found.deed, "without the MPI-IO driver (H5Pset_fapl_mpio)");
        return NULL;
    }
    channel_t *channel = entry_of(fapl).channel;
    MPI_Comm comm;
    /* The list is of one rank, or got its driver in some other way. */
    if (!channel && has_mpi && H5Pget_fapl_mpio(fapl, &comm, NULL) >= 0 && comm != MPI_COMM_NULL) {
        channel = channel_for(comm, call->found.deed);
        MPI_Comm_free(&comm);
    }
    return channel;
}

#if H5_VERSION_GE(1, 12, 0)
static bool is_shared_by_name(const file_t *file, const void *name) { return file->channel && !strcmp(file->name, name); }
#endif

static entry_t entry_of_subject(const call_t *call) {
#if H5_VERSION_GE(1, 12, 0)
    const argument_t *reference = argument_of(call, IS_REFERENCE);
    if (reference) {
        char name[FILENAME_MAX] = "";
        H5Rget_file_name(VALUE_OF(H5R_ref_t *, reference), name, sizeof name);
        file_t *file = find_file(is_shared_by_name, name);
        return (entry_t){.file = file, .channel = file ? file->channel : NULL};
    }
#endif
    hid_t id = subject_of(call);
    entry_t entry = entry_of(id);
    if (entry.file || argument_of(call, IS_CLOSED) || argument_of(call, IS_LIST)) return entry;
    /* A list in the place of an object is for HDF5 to refuse. */
    if (entry.channel || id < 0) return (entry_t){0};
    /* HDF5 also hands out ids by other ways, as to a callback. */
    hid_t file = H5Iget_file_id(id);
    entry = entry_of(file);
    if (file >= 0) H5Idec_ref(file);
    return entry;
}

/* ---- Before ---- */

/* For a call that concerns every file. Returns the first channel that it was checked on, or null. */
static channel_t *check_everywhere(const call_t *call) {
    channel_t *first = NULL;
    for (channel_t *channel = channels; channel; channel = channel->next) {
        if (!find_file(call->condition == FOR_OPEN_FILES ? is_on_channel : is_writable_on_channel, channel)) continue;
        compare(channel, call, true);
        if (!first) first = channel;
    }
    examine_claims();
    return first;
}

/* Claiming before the call leaves no moment in which another rank has the file and no claim does.
 * Without MPI-IO it must wait, as a program may try to open a file until HDF5's lock lets it. */
static void claim_early(call_t *call) {
    const char *name = VALUE_OF(char *, argument_of(call, IS_FILE_NAME));
    if (name && call->found.channel && argument_of(call, IS_NUMBER)->number & (H5F_ACC_RDWR | H5F_ACC_TRUNC))
        call->found.claim = claim_file(name, fapl_of(call), call->found.channel, call->found.deed);
}

/* Returns the channel whose ranks the call may wait for in HDF5, or null. */
static channel_t *check(call_t *call) {
    const argument_t *comm = argument_of(call, IS_COMMUNICATOR);
    file_t *file = call->found.file;
    if (call->condition == FOR_OPEN_FILES || call->condition == FOR_WRITABLE_FILES) return check_everywhere(call);
    if (comm) call->found.channel = channel_for(VALUE_OF(MPI_Comm, comm), call->found.deed);
    if (call->condition == FOR_MPIO) call->found.channel = channel_of_fapl(call);
    channel_t *channel = call->found.channel;

    call->found.is_last_reference = argument_of(call, IS_CLOSED) && H5Iget_ref(subject_of(call)) == 1;
    call->found.is_independent_transfer = channel && is_independent_transfer(call);
    call->found.is_collective = call->condition == TO_CLOSE ? closes_file(call) : channel && is_collective(call);
    bool is_alone = call->found.is_independent_transfer && !call->found.is_collective;
    if (is_alone) note_alone(call->found.deed, "with the transfer mode H5FD_MPIO_INDEPENDENT (H5Pset_dxpl_mpio)");
    if (channel && call->found.is_collective) compare(channel, call, true);

    if (file) examine_claim(file->claim);
    if (call->condition == TO_CLOSE && call->found.is_collective) release_claim(file->claim), file->claim = NULL;
    if (opens_to_write(call)) claim_early(call);
    return is_alone && !file->has_collective_reads ? NULL : channel;
}

static void before(call_t *call) {
    if (argument_of(call, IS_COMMUNICATOR) || call->condition == FOR_MPIO) start(call);
    if (!__atomic_load_n(&is_running, __ATOMIC_ACQUIRE)) return;
    call->found.calls_back = argument_of(call, IS_CALLBACK);
    /* Most closes and copies are of ids that we do not follow. */
    if ((argument_of(call, IS_CLOSED) || argument_of(call, IS_LIST)) && !argument_of(call, IS_COMMUNICATOR)) {
        entry_t entry = entry_of(subject_of(call));
        if (!entry.channel && !entry.file) return;
    }
    /* H5close must not start HDF5 anew. */
    if (call->condition == FOR_OPEN_FILES && !find_file(NULL, NULL)) return;
    H5E_BEGIN_TRY {
        entry_t entry = argument_of(call, IS_COMMUNICATOR) ? (entry_t){0} : entry_of_subject(call);
        call->found.channel = entry.channel, call->found.file = entry.file;
        call->found.deed = deed_of(call);
        note_entry(call->found.deed, check(call));
    } H5E_END_TRY
}

/* ---- After ---- */

/* After a failure, any call of HDF5 would clear the errors that the program is about to read. A
 * query of storage may fail with a size of 0. */
static void after(call_t *call, int64_t result) {
    if (call->condition == FOR_OPEN_FILES && is_running) {
        forget_all_ids(); /* After H5close, the same numbers are handed out again. */
    } else if (call->found.deed && result >= 0 && call->condition != TO_QUERY_CHUNKS) {
        H5E_BEGIN_TRY {
            if (call->condition == TO_WRITE && call->found.channel) keep_writes(call);
            follow_ids(call, result);
        } H5E_END_TRY
    }
    if (!call->found.deed) return;
    note_return(call->found.deed, result < 0);
    release_deed(call->found.deed), release_claim(call->found.claim);
}

EXPORTED const core_t h5slab_check_core = {before, after};
