#include "file_order.h"

#include <stdlib.h>

#include "arguments.h"
#include "mismatch.h"

typedef struct {
    uint64_t number, digest; /* of a file, and of its calls in their order */
} history_t;

typedef struct backlog {
    text_t histories;
    /* The call at which the ranks parted ways. */
    uint64_t digest;
    record_t testimony;
} backlog_t;

bool is_quiet(const call_t *call) { return call->condition == TO_MODIFY_QUIETLY && call->found.file->is_fresh; }

void put_off(channel_t *channel, const call_t *call, uint64_t digest) {
    text_t *list = &channel->backlog->histories;
    history_t *history = (history_t *)list->bytes;
    for (size_t left = list->length / sizeof *history; left--; history++)
        if (history->number == call->found.file->number) {
            history->digest = mixed(history->digest, digest);
            return;
        }
    add_bytes(list, &(history_t){call->found.file->number, digest}, sizeof *history);
}

bool start_backlog(channel_t *channel, const call_t *call, uint64_t digest) {
    if (!least(channel, is_quiet(call)) || all_agree(channel, call->found.file->number)) return false;
    channel->backlog = resized(NULL, 1, sizeof *channel->backlog);
    *channel->backlog = (backlog_t){.digest = digest, .testimony = start_testimony(call->found.deed, true)};
    record_call(&channel->backlog->testimony, call);
    put_off(channel, call, digest);
    return true;
}

void judge_backlog(channel_t *channel) {
    static const charge_t warning = {"warning: the ranks take their files in different orders",
                                     "Each file gets the same calls, but other calls than these would hang.",
                                     FILE_ORDER, ONCE_FOR_RULE, true};
    backlog_t *backlog = channel->backlog;
    const history_t *histories = (history_t *)backlog->histories.bytes;
    uint64_t sum = 0;
    for (size_t i = 0; i < backlog->histories.length / sizeof *histories; i++) sum += histories[i].digest;
    bool are_same_calls = all_agree(channel, sum);
    if (are_same_calls && is_ignored(FILE_ORDER, NULL))
        free(backlog->testimony.lines.bytes);
    else
        report_mismatch(channel, are_same_calls ? &warning : &DIFFERENT_CALL, backlog->digest, &backlog->testimony);
    free(backlog->histories.bytes), free(backlog);
    channel->backlog = NULL;
}
