#include "roll_call.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"
#include "site.h"

enum { ABSENT };

/* Ranks take turns to call, so that the first one's messages forestall most others'. */
static double turn_of(const channel_t *channel) { return 0.1 * channel->rank / channel->ranks + 1e-5 * channel->rank; }
static double time_to_answer(const channel_t *channel) { return 0.25 + 1e-5 * channel->ranks; }

static void post(channel_t *channel, const void *bytes, size_t size, int rank, int tag) {
    MPI_Request request;
    CALL_MPI(MPI_Isend, bytes, (int)size, MPI_BYTE, rank, tag, channel->comm, &request);
    CALL_MPI(MPI_Request_free, &request);
}

/* A call is an answer without a title. */
static bool receive(channel_t *channel, struct answer *message, MPI_Status *status) {
    int has_come;
    CALL_MPI(MPI_Iprobe, MPI_ANY_SOURCE, MPI_ANY_TAG, channel->comm, &has_come, status);
    if (has_come)
        CALL_MPI(MPI_Recv, message, sizeof *message, MPI_BYTE, status->MPI_SOURCE, status->MPI_TAG, channel->comm, status);
    return has_come;
}

void drop_messages(channel_t *channel) {
    while (receive(channel, &(struct answer){0}, &(MPI_Status){0})) continue;
}

static void write_answer(roll_call_t *roll_call) {
    channel_t *channel = roll_call->channel;
    if (roll_call->has_answered) return;
    text_t title = {0};
    roll_call->waiter->add_title(&title, roll_call->waiter->data);
    channel->answer.check = channel->checks;
    snprintf(channel->answer.title, LONGEST_TITLE, "%s", title.bytes);
    roll_call->has_answered = true;
    free(title.bytes);
}

static void note_answer(roll_call_t *roll_call, int rank, const char *title) {
    text_t *titles = &roll_call->titles;
    size_t at = 0;
    while (at < titles->length && strcmp(titles->bytes + at, title)) at += LONGEST_TITLE;
    if (at == titles->length) add_bytes(titles, title, LONGEST_TITLE);
    roll_call->title_of[rank] = (int)(at / LONGEST_TITLE) + 1;
}

static void call_others(roll_call_t *roll_call) {
    channel_t *channel = roll_call->channel;
    size_t size = (size_t)channel->ranks * sizeof(int);
    roll_call->title_of = memset(resized(NULL, size, 1), ABSENT, size);
    write_answer(roll_call);
    note_answer(roll_call, channel->rank, channel->answer.title);
    channel->roll_call = channel->checks;
    for (int i = 1; i < channel->ranks; i++)
        post(channel, &channel->roll_call, sizeof channel->roll_call, (channel->rank + i) % channel->ranks, CALL_TAG);
}

static void report_wait(const roll_call_t *roll_call) {
    const channel_t *channel = roll_call->channel;
    text_t report = {0};
    add(&report, "timeout: after %g s, some ranks have not arrived at a collective call\n", settings.timeout);
    if (channel) {
        int count = (int)(roll_call->titles.length / LONGEST_TITLE);
        for (int title = 1; title <= count && title <= MOST_VALUES; title++) {
            add(&report, "  "), add_ranks(&report, channel, roll_call->title_of, title);
            add(&report, ": waiting in %s\n", roll_call->titles.bytes + (size_t)(title - 1) * LONGEST_TITLE);
            if (title == 1) add_site(&report, roll_call->waiter->caller);
        }
        if (count > MOST_VALUES) add(&report, "  other ranks wait in %d other calls\n", count - MOST_VALUES);
        add(&report, "  "), add_ranks(&report, channel, roll_call->title_of, ABSENT), add(&report, ": not arrived\n");
    } else {
        int rank;
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        add(&report, "  rank %d: waiting in ", rank);
        roll_call->waiter->add_title(&report, roll_call->waiter->data);
        add(&report, ", the first on its communicator\n"), add_site(&report, roll_call->waiter->caller);
    }
    if (!settings.aborts_on_timeout) add(&report, "  Waiting goes on. H5SLAB_CHECK_ON_TIMEOUT=abort ends the job instead.\n");
    print_report(&report, settings.aborts_on_timeout);
}

/* Of two ranks that have called, the higher gives way. */
static void take_messages(roll_call_t *roll_call) {
    channel_t *channel = roll_call->channel;
    struct answer message;
    MPI_Status status;
    while (receive(channel, &message, &status)) {
        if (message.check != channel->checks) continue;
        if (status.MPI_TAG == CALL_TAG) {
            write_answer(roll_call);
            post(channel, &channel->answer, sizeof channel->answer, status.MPI_SOURCE, ANSWER_TAG);
            if (!roll_call->title_of || status.MPI_SOURCE < channel->rank) roll_call->due = INFINITY;
        } else if (roll_call->title_of) {
            note_answer(roll_call, status.MPI_SOURCE, message.title);
        }
    }
}

static bool is_anyone_absent(const roll_call_t *roll_call) {
    for (int rank = 0; rank < roll_call->channel->ranks; rank++)
        if (roll_call->title_of[rank] == ABSENT) return true;
    return false;
}

void attend(roll_call_t *roll_call, double waited) {
    channel_t *channel = roll_call->channel;
    if (channel) take_messages(roll_call);
    if (waited < roll_call->due) return;
    if (!channel || roll_call->title_of) {
        if (!channel || is_anyone_absent(roll_call)) report_wait(roll_call);
        roll_call->due = INFINITY;
    } else if (waited >= roll_call->due + turn_of(channel)) {
        call_others(roll_call);
        roll_call->due = waited + time_to_answer(channel);
    }
}
