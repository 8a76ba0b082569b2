/* Ranks with one digest are a group, for which the lowest speaks. So no rank gets more than a few
 * records, however many ranks there are. */
#include "mismatch.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"

enum { MOST_DIFFERENCES = 8, LONGEST_VALUE = 2000, UNHEARD = MOST_VALUES };

typedef struct {
    const channel_t *channel;
    int groups, *group_of, *key_of;
    bool has_unheard;
    text_t testimonies[MOST_VALUES];
} hearing_t;

/* One string of each group's testimony. */
typedef struct {
    const char *of[MOST_VALUES];
} row_t;

static void hear(hearing_t *hearing, uint64_t digest, testify_t testify, const void *data) {
    const channel_t *channel = hearing->channel;
    uint64_t *digests = resized(NULL, (size_t)channel->ranks, sizeof *digests);
    int speakers[MOST_VALUES];
    CALL_MPI(MPI_Allgather, &digest, 1, MPI_UINT64_T, digests, 1, MPI_UINT64_T, channel->comm);
    for (int rank = 0; rank < channel->ranks; rank++) {
        int group = 0;
        while (group < hearing->groups && digests[speakers[group]] != digests[rank]) group++;
        if (group == hearing->groups && group < MOST_VALUES) speakers[hearing->groups++] = rank;
        hearing->group_of[rank] = group;
        hearing->has_unheard |= group == UNHEARD;
    }
    free(digests);

    int own = hearing->group_of[channel->rank];
    if (own != UNHEARD && speakers[own] == channel->rank) testify(&hearing->testimonies[own], data);
    for (int group = 1; group < hearing->groups; group++) {
        text_t *text = &hearing->testimonies[group];
        int length = text->length < INT_MAX ? (int)text->length : INT_MAX;
        if (channel->rank == speakers[group]) {
            CALL_MPI(MPI_Send, text->bytes, length, MPI_BYTE, 0, TESTIMONY_TAG, channel->comm);
        } else if (channel->rank == 0) {
            MPI_Status status;
            CALL_MPI(MPI_Probe, speakers[group], TESTIMONY_TAG, channel->comm, &status);
            CALL_MPI(MPI_Get_count, &status, MPI_BYTE, &length);
            *text = (text_t){resized(NULL, (size_t)length + 1, 1), (size_t)length, (size_t)length + 1};
            text->bytes[length] = 0;
            CALL_MPI(MPI_Recv, text->bytes, length, MPI_BYTE, speakers[group], TESTIMONY_TAG, channel->comm, &status);
        }
    }
}

/* False if some group has no more. */
static bool next_row(const hearing_t *hearing, const row_t *row, row_t *next) {
    for (int group = 0; group < hearing->groups; group++) {
        const text_t *text = &hearing->testimonies[group];
        next->of[group] = row->of[group] + strlen(row->of[group]) + 1;
        if (next->of[group] > text->bytes + text->length) return false;
    }
    return true;
}

static bool differs(const hearing_t *hearing, const row_t *row) {
    for (int group = 1; group < hearing->groups; group++)
        if (strcmp(row->of[group], row->of[0])) return true;
    return false;
}

/* Each different string of the row, after the ranks that gave it. */
static void add_row(text_t *report, const hearing_t *hearing, const row_t *row, const char *indent,
                    const char *separator) {
    int first_like[MOST_VALUES + 1] = {[UNHEARD] = UNHEARD};
    for (int group = 0; group < hearing->groups; group++)
        while (strcmp(row->of[first_like[group]], row->of[group])) first_like[group]++;
    for (int rank = 0; rank < hearing->channel->ranks; rank++)
        hearing->key_of[rank] = first_like[hearing->group_of[rank]];
    for (int group = 0; group < hearing->groups; group++) {
        const char *value = row->of[group];
        size_t length = strlen(value);
        if (first_like[group] != group) continue;
        add(report, "%s", indent), add_ranks(report, hearing->channel, hearing->key_of, group);
        add(report, "%s%.*s%s", separator, LONGEST_VALUE, value, length > LONGEST_VALUE ? "..." : "");
        if (report->bytes[report->length - 1] != '\n') add(report, "\n");
    }
}

static void add_calls(text_t *report, const hearing_t *hearing, const row_t *titles, const row_t *sites) {
    text_t texts[MOST_VALUES] = {{0}};
    row_t calls;
    add(report, "the ranks are in different collective calls\n");
    for (int group = 0; group < hearing->groups; group++) {
        add(&texts[group], "%s\n%s", titles->of[group], sites->of[group]);
        calls.of[group] = texts[group].bytes;
    }
    add_row(report, hearing, &calls, "  ", ": ");
    for (int group = 0; group < hearing->groups; group++) free(texts[group].bytes);
}

/* `values` is the row before the first argument's label. */
static void add_arguments(text_t *report, const hearing_t *hearing, row_t values) {
    row_t labels;
    int differences = 0;
    while (next_row(hearing, &values, &labels) && !differs(hearing, &labels) && next_row(hearing, &labels, &values)) {
        if (!differs(hearing, &values) || differences++ >= MOST_DIFFERENCES) continue;
        add(report, "  %s:\n", labels.of[0]);
        add_row(report, hearing, &values, "    ", ": ");
    }
    if (differences > MOST_DIFFERENCES) add(report, "  and %d more differences\n", differences - MOST_DIFFERENCES);
}

/* Returns whether the calls themselves differ. */
static bool report_hearing(const hearing_t *hearing) {
    row_t titles, sites, labels, calls;
    text_t report = {0};
    for (int group = 0; group < hearing->groups; group++) titles.of[group] = hearing->testimonies[group].bytes;
    next_row(hearing, &titles, &sites), next_row(hearing, &sites, &labels), next_row(hearing, &labels, &calls);
    bool are_other_calls = differs(hearing, &calls);
    if (are_other_calls) {
        add_calls(&report, hearing, &titles, &sites);
    } else {
        add(&report, "the ranks differ in %s\n", titles.of[0]);
        add_arguments(&report, hearing, calls);
        add_row(&report, hearing, &sites, "  called on ", "\n");
    }
    if (hearing->has_unheard) {
        add(&report, "  "), add_ranks(&report, hearing->channel, hearing->group_of, UNHEARD);
        add(&report, " differ in yet other ways\n");
    }
    if (are_other_calls && !settings.aborts_on_mismatch)
        add(&report, "  These ranks are now out of step, so their further calls are not checked.\n");
    print_report(&report, settings.aborts_on_mismatch);
    return are_other_calls;
}

void report_mismatch(channel_t *channel, uint64_t digest, testify_t testify, const void *data) {
    int *keys = resized(NULL, 2 * (size_t)channel->ranks, sizeof *keys);
    hearing_t hearing = {channel, .group_of = keys, .key_of = keys + channel->ranks};
    hear(&hearing, digest, testify, data);
    int is_out_of_step = channel->rank == 0 && report_hearing(&hearing);
    /* This also holds the other ranks back until the job ends. */
    CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, &is_out_of_step, 1, MPI_INT, MPI_MAX, channel->comm);
    channel->is_out_of_step = is_out_of_step;
    for (int group = 0; group < hearing.groups; group++) free(hearing.testimonies[group].bytes);
    free(keys);
}
