#include "lost_writes.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "mismatch.h"

/* Of independent writes between two checks. */
enum { MOST_KEPT = 16384 };
static const int64_t NONE = INT64_MAX;

/* A thread-safe HDF5 lets any thread write. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

#define EACH_WRITE(write, writes) for (write_t *write = (writes).all; write < (writes).all + (writes).count; write++)
#define SIGN_OF(one, other) (((one) > (other)) - ((one) < (other)))

/* ---- Gathering ---- */

static writes_t writes_in(const text_t *list) { return (writes_t){(write_t *)list->bytes, list->length / sizeof(write_t)}; }

/* Only the last write to a compact dataset counts, and none may be left out. */
static void keep(text_t *list, write_t write) {
    pthread_mutex_lock(&lock);
    writes_t kept = writes_in(list);
    write_t *earlier = NULL;
    write.order = kept.count;
    if (write.manner == TO_COMPACT) EACH_WRITE(other, kept) if (other->place == write.place) earlier = other;
    if (earlier)
        release_write(earlier), *earlier = write;
    else
        add_bytes(list, &write, sizeof write);
    pthread_mutex_unlock(&lock);
}

/* A call's own title names only its first dataset. */
static deed_t *deed_on(const call_t *call, hid_t dataset) {
    call_t part = *call;
    part.arguments = &(argument_t){.kind = IS_OBJECT, .place = &dataset}, part.count = 1;
    return deed_of(&part);
}

static void take_writes(text_t *list, const call_t *call, bool is_made) {
    for (size_t i = 0, count = count_transfers(call); i < count; i++) {
        transfer_t transfer = transfer_at(call, i);
        storage_t storage = entry_of(transfer.dataset).storage;
        manner_t manner = storage.is_compact ? TO_COMPACT : call->found.is_independent_transfer ? INDEPENDENT : COLLECTIVE;
        write_t write;
        if (!storage.identity || is_made == (manner == COLLECTIVE)) continue;
        if (manner == INDEPENDENT && writes_in(list).count >= MOST_KEPT) continue;
        deed_t *deed = i ? deed_on(call, transfer.dataset) : hold_deed(call->found.deed);
        if (take_write(&write, transfer, manner, deed)) keep(list, write);
        release_deed(deed);
    }
}

void keep_writes(const call_t *call) {
    if (!call->found.channel->is_out_of_step) take_writes(&call->found.channel->writes, call, true);
}

static int compare_writes(const void *one, const void *other) {
    const write_t *a = one, *b = other;
    return a->place != b->place ? SIGN_OF(a->place, b->place) : SIGN_OF(b->order, a->order);
}

/* Of a rank's own writes to one place, the last stands. */
static writes_t last_writes(writes_t writes) {
    writes_t last = {writes.all, 0};
    if (writes.count) qsort(writes.all, writes.count, sizeof *writes.all, compare_writes);
    EACH_WRITE(write, writes) {
        if (last.count && last.all[last.count - 1].place == write->place)
            release_write(write);
        else
            last.all[last.count++] = *write;
    }
    return last;
}

/* A ballot has room for a few places, which are other ones in each check. */
static mark_t mark_of(const channel_t *channel, const write_t *write) {
    return (mark_t){(uint32_t)mixed((uint64_t)write->place, channel->checks),
                    write->values ? (uint32_t)(write->values >> 32) | 1u << 31 : NOT_HASHED};
}

writes_t submit_writes(channel_t *channel, const call_t *call, ballot_t *ballot) {
    pthread_mutex_lock(&lock);
    text_t list = channel->writes;
    channel->writes = (text_t){0};
    pthread_mutex_unlock(&lock);
    if (call->condition == TO_WRITE) take_writes(&list, call, false);

    writes_t writes = last_writes(writes_in(&list));
    EACH_WRITE(write, writes) {
        if (write->manner == TO_COMPACT)
            ballot->compact += (uint32_t)mixed((uint64_t)write->place, write->values);
        else
            add_mark(ballot, mark_of(channel, write));
        ballot->writers |= write->manner == INDEPENDENT;
    }
    return writes;
}

/* ---- Reports ---- */

static const write_t *write_at(writes_t writes, int64_t place) {
    EACH_WRITE(write, writes) if (write->place == place) return write;
    return NULL;
}

/* `write` is this rank's, or null. */
static void report_write(channel_t *channel, const write_t *write, manner_t manner) {
    static const charge_t charges[] = {
        [COLLECTIVE] = {.headline = "ranks write different values to the same elements, in",
                        .advice = "Only one rank's values are kept. Is a rank's offset missing?"},
        [INDEPENDENT] = {.headline = "warning: ranks have written different values to the same elements, in", .severity = ONCE_FOR_PLACE,
                         .advice = "Only the last rank's values are kept. That is right only if the program orders these writes."},
        [TO_COMPACT] = {.headline = "the ranks have left a compact dataset different, in",
                        .advice = "Compact data is metadata: all ranks must write the same, or any one rank's copy is kept."}};
    record_t testimony = start_testimony(write ? write->deed : NULL, false);
    set_rule(&testimony, "%s", manner == TO_COMPACT ? COMPACT_WRITE : OVERLAPPING_WRITE);
    add(start_line(&testimony, "call"), "write");
    text_t *text = start_line(&testimony, "%s", write && manner != TO_COMPACT ? write->elements.bytes : "the last write");
    if (write && manner == TO_COMPACT) add(text, "%s, leaving ", write->elements.bytes);
    write ? add(text, "values with the digest %016" PRIx64, write->values) : add(text, "none");
    report_mismatch(channel, &charges[manner], write ? write->values : manner == TO_COMPACT ? 2 : BYSTANDER, &testimony);
}

static void judge_compact(channel_t *channel, writes_t writes) {
    for (int64_t place = -1;;) {
        int64_t next = NONE;
        EACH_WRITE(write, writes) if (write->manner == TO_COMPACT && write->place > place && write->place < next) next = write->place;
        if ((place = least(channel, next)) == NONE) return;
        const write_t *write = write_at(writes, place);
        if (!all_agree(channel, write ? write->values : 0)) report_write(channel, write, TO_COMPACT);
    }
}

/* ---- The closer look ---- */

typedef struct {
    int64_t place, dataset;
    uint64_t values;
} slip_t;

static int compare_slips(const void *one, const void *other) {
    return SIGN_OF(((const slip_t *)one)->place, ((const slip_t *)other)->place);
}

static bool is_sent(const write_t *write) { return write->manner != TO_COMPACT && write->values; }

/* All writes to one place meet on one rank, so that none needs room for those of all. */
static slip_t *exchange(const channel_t *channel, writes_t writes, size_t *count) {
    size_t ranks = (size_t)channel->ranks;
    int *sizes = zeroed(4 * ranks, sizeof *sizes), *starts = sizes + ranks, *got = starts + ranks, *got_starts = got + ranks;
    slip_t *sent = resized(NULL, writes.count, sizeof *sent), *next = sent;
    /* The writes are in the order of their places, so each rank's are together. */
    EACH_WRITE(write, writes) {
        if (!is_sent(write)) continue;
        *next++ = (slip_t){write->place, write->dataset, write->values};
        sizes[(uint64_t)(write->place >> 31) * ranks >> 32] += (int)sizeof *sent;
    }
    CALL_MPI(MPI_Alltoall, sizes, 1, MPI_INT, got, 1, MPI_INT, channel->comm);
    for (size_t rank = 1; rank < ranks; rank++)
        starts[rank] = starts[rank - 1] + sizes[rank - 1], got_starts[rank] = got_starts[rank - 1] + got[rank - 1];
    *count = (size_t)(got_starts[ranks - 1] + got[ranks - 1]) / sizeof *sent;
    slip_t *slips = resized(NULL, *count, sizeof *slips);
    CALL_MPI(MPI_Alltoallv, sent, sizes, starts, MPI_BYTE, slips, got, got_starts, MPI_BYTE, channel->comm);
    qsort(slips, *count, sizeof *slips, compare_slips);
    free(sizes), free(sent);
    return slips;
}

/* One report for each dataset. */
static void judge_overlaps(channel_t *channel, writes_t writes) {
    size_t count;
    slip_t *slips = exchange(channel, writes, &count);
    for (int64_t dataset = -1;;) {
        slip_t next = {NONE, NONE, 0};
        for (slip_t *slip = slips + 1; slip < slips + count; slip++)
            if (slip->place == slip[-1].place && slip->values != slip[-1].values && slip->dataset > dataset && slip->dataset < next.dataset)
                next = *slip;
        if ((dataset = least(channel, next.dataset)) == NONE) break;
        const write_t *write = write_at(writes, least(channel, next.dataset == dataset ? next.place : NONE));
        report_write(channel, write, (manner_t)least(channel, write ? (int64_t)write->manner : NONE));
    }
    free(slips);
}

void judge_writes(channel_t *channel, writes_t writes, const ballot_t *ballot) {
    bool has_cause = ballot->has_more && ballot->writers > 1;
    for (const mark_t *mark = ballot->marks; mark < ballot->marks + ballot->count; mark++) {
        if (mark->values != SUSPECT) continue;
        has_cause = true;
        EACH_WRITE(write, writes) if (!write->values && mark_of(channel, write).place == mark->place) hash_write(write, false);
    }
    if (ballot->compact_differ) judge_compact(channel, writes);
    if (has_cause) judge_overlaps(channel, writes);
    EACH_WRITE(write, writes) release_write(write);
    free(writes.all);
}
