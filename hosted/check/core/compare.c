#include "compare.h"

#include <stdlib.h>

#include "conditions.h"
#include "file_order.h"
#include "lost_writes.h"
#include "mismatch.h"
#include "whereabouts.h"

static const struct {
    const char *setter;
    harmless_t when;
} harmless[] = {
#define HARMLESS(setter, when) {#setter, when},
#include "../harmless.h"
};

typedef struct {
    uint64_t binding;                  /* of all that must match, and never BYSTANDER */
    uint64_t harmless[HARMLESS_COUNT]; /* 0 for a property that is binding here, or was warned of */
} digests_t;

static digests_t digests_of(const channel_t *channel, const call_t *call, detail_t detail) {
    record_t record = {.detail = detail};
    record_call(&record, call);
    digests_t digests = {digest_of(record.lines.bytes, record.lines.length), {0}};
    harmless_t allowed = harmless_in(call);
    for (int i = 0; i < HARMLESS_COUNT; i++) {
        if (harmless[i].when > allowed)
            digests.binding = mixed(digests.binding, record.harmless[i]);
        else if (!channel->has_warned_of[i])
            digests.harmless[i] = record.harmless[i];
    }
    digests.binding |= 1;
    free(record.lines.bytes);
    return digests;
}

static void report_call(channel_t *channel, const call_t *call, const charge_t *charge, uint64_t digest) {
    record_t testimony = start_testimony(call->found.deed, charge->severity == MISTAKE);
    if (is_for_collective_reads(call))
        add(&testimony.lines, "    which is collective because metadata reads are (H5Pset_all_coll_metadata_ops)\n");
    record_call(&testimony, call);
    report_mismatch(channel, charge, digest, &testimony);
}

static void warn_of_harmless(channel_t *channel, const call_t *call, const digests_t *digests) {
    for (int i = 0; i < HARMLESS_COUNT; i++) {
        if (all_agree(channel, digests->harmless[i])) continue;
        charge_t charge = {"warning: the ranks differ in", "That does no harm, but HDF5 asks for the same value on all ranks.",
                           harmless[i].setter, ONCE_FOR_RULE, false};
        report_call(channel, call, &charge, digests->harmless[i] | 1);
        channel->has_warned_of[i] = true;
    }
}

/* Returns whether the ranks are in one call after all. */
static bool look_closer(channel_t *channel, const call_t *call, uint64_t digest) {
    /* Different names may be links to one object, or paths to one file. */
    uint64_t identity = digests_of(channel, call, BY_IDENTITY).binding;
    if (all_agree(channel, identity)) return true;
    if (!start_backlog(channel, call, identity)) report_call(channel, call, &DIFFERENT_CALL, digest);
    return false;
}

void compare(channel_t *channel, const call_t *call, bool is_timed) {
    if (channel->is_out_of_step || is_ignored(rule_of(call), NULL)) return;
    if (channel->backlog && is_quiet(call)) {
        put_off(channel, call, digests_of(channel, call, BY_IDENTITY).binding);
        return;
    }
    note_waiting(call->found.deed, channel, is_timed);
    digests_t digests = digests_of(channel, call, BRIEF);
    ballot_t ballot = {.call = digests.binding, .harmless = (uint32_t)digest_of(digests.harmless, sizeof digests.harmless)};
    channel->checks++;
    writes_t writes = submit_writes(channel, call, &ballot);
    cast_ballot(channel, &ballot);
    /* All have arrived, and hashing or a report may take long. */
    note_waiting(call->found.deed, channel, false);

    if (channel->backlog) judge_backlog(channel);
    bool is_one_call = !channel->is_out_of_step && (!ballot.calls_differ || look_closer(channel, call, digests.binding));
    judge_writes(channel, writes, &ballot);
    if (is_one_call && ballot.harmless_differ) warn_of_harmless(channel, call, &digests);
    note_agreement();
}
