#include "compare.h"

#include <stdlib.h>

#include "arguments.h"
#include "describe.h"
#include "mismatch.h"
#include "site.h"

/* Since the last check. Its object's name is found only when needed, as that can read metadata. */
static __thread struct {
    const char *name, *why;
    const void *caller;
    hid_t subject;
} last_alone;

void note_alone(const call_t *call, const char *why) {
    last_alone.name = call->name, last_alone.why = why;
    last_alone.caller = call->caller, last_alone.subject = subject_of(call);
}

static void add_title_of(text_t *text, const void *call) { add_title(text, call); }

waiter_t waiter_in(const call_t *call) { return (waiter_t){add_title_of, call, call->caller, false}; }

static uint64_t digest_of_call(const call_t *call, detail_t detail) {
    record_t record = {.detail = detail};
    record_call(&record, call);
    uint64_t digest = digest_of(record.lines.bytes, record.lines.length);
    free(record.lines.bytes);
    return digest;
}

static void testify(text_t *text, const void *data) {
    const call_t *call = data;
    add_title(text, call);
    add_bytes(text, "", 1);
    add_site(text, call->caller);
    if (last_alone.name) {
        add(text, "    after %s ", last_alone.name);
        if (H5Iget_type(last_alone.subject) == H5I_DATASET && H5Iis_valid(last_alone.subject) > 0)
            add(text, "on "), add_object(text, last_alone.subject), add(text, " ");
        add(text, "%s\n", last_alone.why), add_frame(text, last_alone.caller);
    }
    record_t record = {*text, FULL};
    record_call(&record, call);
    *text = record.lines;
}

void compare(channel_t *channel, const call_t *call, bool is_patient) {
    if (channel->is_out_of_step) return;
    waiter_t waiter = waiter_in(call);
    waiter.is_patient = is_patient;
    uint64_t digest = digest_of_call(call, BRIEF);
    /* Different names may be links to one object. */
    if (!all_agree(channel, digest, &waiter) && !all_agree(channel, digest_of_call(call, BY_IDENTITY), &waiter))
        report_mismatch(channel, digest, testify, call);
    last_alone.name = NULL;
}
