/* Ranks with one digest are a group, for which the lowest speaks. So no rank gets more than a few
 * records, however many ranks there are. */
#include "mismatch.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "claim.h"
#include "output.h"
#include "whereabouts.h"

enum { MOST_DIFFERENCES = 8, LONGEST_VALUE = 4000, UNHEARD = MOST_VALUES, ABSENT };
enum { TESTIMONY_TAG };

const charge_t DIFFERENT_CALL = {.headline = "the ranks differ in"};

typedef struct {
    const channel_t *channel;
    const charge_t *charge;
    int groups, *group_of, *key_of;
    bool has_unheard;
    text_t testimonies[MOST_VALUES];
    text_t rules; /* of what has been shown, with commas between them */
} hearing_t;

/* One string of each group's testimony. */
typedef struct {
    const char *of[MOST_VALUES];
} row_t;

record_t start_testimony(const deed_t *deed, bool has_remarks) {
    record_t testimony = {.detail = FULL};
    add(&testimony.lines, "%s%c", deed ? deed->title.bytes : "", 0);
    if (deed) add_site(&testimony.lines, &deed->site);
    if (has_remarks) add_remarks(&testimony.lines);
    return testimony;
}

static void hear(hearing_t *hearing, uint64_t digest, const text_t *testimony) {
    const channel_t *channel = hearing->channel;
    uint64_t *digests = resized(NULL, (size_t)channel->ranks, sizeof *digests);
    int speakers[MOST_VALUES];
    CALL_MPI(MPI_Allgather, &digest, 1, MPI_UINT64_T, digests, 1, MPI_UINT64_T, channel->comm);
    for (int rank = 0; rank < channel->ranks; rank++) {
        int group = digests[rank] == BYSTANDER ? ABSENT : 0;
        while (group < hearing->groups && digests[speakers[group]] != digests[rank]) group++;
        if (group == hearing->groups && group < MOST_VALUES) speakers[hearing->groups++] = rank;
        hearing->group_of[rank] = group;
        hearing->has_unheard |= group == UNHEARD;
    }
    free(digests);

    for (int group = 0; group < hearing->groups; group++) {
        text_t *text = &hearing->testimonies[group];
        int length = testimony->length < INT_MAX ? (int)testimony->length : INT_MAX;
        if (channel->rank == speakers[group] && channel->rank == 0) {
            add_bytes(text, testimony->bytes, testimony->length);
        } else if (channel->rank == speakers[group]) {
            CALL_MPI(MPI_Send, testimony->bytes, length, MPI_BYTE, 0, TESTIMONY_TAG, channel->comm);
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
    int first_like[ABSENT + 1] = {[UNHEARD] = UNHEARD, [ABSENT] = ABSENT};
    for (int group = 0; group < hearing->groups; group++)
        while (strcmp(row->of[first_like[group]], row->of[group])) first_like[group]++;
    for (int rank = 0; rank < hearing->channel->ranks; rank++)
        hearing->key_of[rank] = first_like[hearing->group_of[rank]];
    for (int group = 0; group < hearing->groups; group++) {
        const char *value = row->of[group];
        size_t length = strlen(value);
        if (first_like[group] != group || (!length && *separator == '\n')) continue;
        add(report, "%s", indent), add_ranks(report, hearing->channel->members, hearing->channel->ranks, hearing->key_of, group);
        add(report, "%s%.*s%s", separator, LONGEST_VALUE, value, length > LONGEST_VALUE ? "..." : "");
        if (report->bytes[report->length - 1] != '\n') add(report, "\n");
    }
}

static void add_calls(text_t *report, const hearing_t *hearing, const row_t *titles, const row_t *sites) {
    text_t texts[MOST_VALUES] = {{0}};
    row_t calls;
    for (int group = 0; group < hearing->groups; group++) {
        add(&texts[group], "%s\n%s", titles->of[group], sites->of[group]);
        calls.of[group] = texts[group].bytes;
    }
    add_row(report, hearing, &calls, "  ", ": ");
    for (int group = 0; group < hearing->groups; group++) free(texts[group].bytes);
}

static void note_rule(hearing_t *hearing, const char *rule) {
    text_t *rules = &hearing->rules;
    if (*rule && !is_listed(rules->bytes, rule, NULL)) add(rules, "%s%s", rules->length ? "," : "", rule);
}

/* The three rows of a record's line. */
typedef struct {
    row_t rules, labels, values;
} line_t;

static bool next_line(const hearing_t *hearing, const row_t *before, line_t *line) {
    return next_row(hearing, before, &line->rules) && next_row(hearing, &line->rules, &line->labels) &&
           !differs(hearing, &line->labels) && next_row(hearing, &line->labels, &line->values);
}

static void add_arguments(text_t *report, hearing_t *hearing, line_t line) {
    const char *only = hearing->charge->rule;
    int differences = 0;
    while (next_line(hearing, &line.values, &line)) {
        if (!differs(hearing, &line.values) || (only && strcmp(line.rules.of[0], only))) continue;
        if (differences++ >= MOST_DIFFERENCES) continue;
        note_rule(hearing, line.rules.of[0]);
        add(report, "  %s:\n", line.labels.of[0]);
        add_row(report, hearing, &line.values, "    ", ": ");
    }
    if (differences > MOST_DIFFERENCES) add(report, "  and %d more differences\n", differences - MOST_DIFFERENCES);
}

static bool is_repeated(const hearing_t *hearing, const char *site) {
    static text_t given; /* of digests */
    severity_t severity = hearing->charge->severity;
    if (severity == MISTAKE) return false;
    uint64_t digest = mixed(digest_of(hearing->rules.bytes, hearing->rules.length), severity == ONCE_FOR_PLACE ? digest_of(site, strlen(site)) : 0);
    if (given.length && memmem(given.bytes, given.length, &digest, sizeof digest)) return true;
    add_bytes(&given, &digest, sizeof digest);
    return false;
}

/* Returns whether the ranks are out of step. */
static bool report_hearing(hearing_t *hearing) {
    const charge_t *charge = hearing->charge;
    row_t titles = {{0}}, sites = {{0}};
    line_t call;
    text_t report = {0};
    const char *title = "";
    for (int group = hearing->groups; group-- > 0;)
        if (*(titles.of[group] = hearing->testimonies[group].bytes)) title = titles.of[group];
    next_row(hearing, &titles, &sites), next_line(hearing, &sites, &call);
    bool are_other_calls = charge->shows_calls || differs(hearing, &call.values);
    if (are_other_calls) {
        add(&report, "%s\n", charge->shows_calls ? charge->headline : "the ranks are in different collective calls");
        add_calls(&report, hearing, &titles, &sites);
        for (int group = 0; group < hearing->groups; group++) note_rule(hearing, charge->rule ? charge->rule : call.rules.of[group]);
    } else {
        add(&report, "%s %s\n", charge->headline, title);
        add_arguments(&report, hearing, call);
        add_row(&report, hearing, &sites, "  called on ", "\n");
    }
    if (hearing->has_unheard) {
        add(&report, "  "), add_ranks(&report, hearing->channel->members, hearing->channel->ranks, hearing->group_of, UNHEARD);
        add(&report, " differ in yet other ways\n");
    }
    if (charge->advice) add(&report, "  %s\n", charge->advice);
    bool is_out_of_step = are_other_calls && charge->severity == MISTAKE;
    if (is_out_of_step && !settings.aborts_on_mismatch)
        add(&report, "  These ranks are now out of step, so their further calls are not checked.\n");
    is_repeated(hearing, sites.of[0]) ? free(report.bytes) : print_report(&report, string_of(&hearing->rules));
    return is_out_of_step;
}

void report_mismatch(channel_t *channel, const charge_t *charge, uint64_t digest, record_t *testimony) {
    int *keys = resized(NULL, 2 * (size_t)channel->ranks, sizeof *keys);
    hearing_t hearing = {channel, charge, .group_of = keys, .key_of = keys + channel->ranks};
    bool ends_job = charge->severity == MISTAKE && settings.aborts_on_mismatch;
    if (ends_job) withdraw_claims();
    hear(&hearing, digest, &testimony->lines);
    bool is_out_of_step = channel->rank == 0 && report_hearing(&hearing);
    if (channel->rank == 0 && ends_job) end_job(true);
    /* This also holds the other ranks back until the job ends. */
    channel->is_out_of_step |= !least(channel, !is_out_of_step);
    for (int group = 0; group < hearing.groups; group++) free(hearing.testimonies[group].bytes);
    free(keys), free(hearing.rules.bytes), free(testimony->lines.bytes);
}
