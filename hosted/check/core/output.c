#include "output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../notice.h"
#include "site.h"

enum { MOST_RANGES = 24, MOST_NAPS = 500, NAP_MICROSECONDS = 10000 };

static int compare_ranks(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}

void add_ranks(text_t *text, const int *all, int total, const int *key_of, int key) {
    int *ranks = resized(NULL, (size_t)total, sizeof *ranks), count = 0;
    for (int i = 0; i < total; i++)
        if (!key_of || key_of[i] == key) ranks[count++] = all[i];
    qsort(ranks, (size_t)count, sizeof *ranks, compare_ranks);

    add(text, count == 1 ? "rank " : "ranks ");
    int first = 0;
    for (int ranges = 0, last; first < count && ranges < MOST_RANGES; first = last + 1, ranges++) {
        for (last = first; last + 1 < count && ranks[last + 1] <= ranks[last] + 1;) last++;
        add(text, "%s%d", first ? ", " : "", ranks[first]);
        if (ranks[last] > ranks[first]) add(text, "-%d", ranks[last]);
    }
    if (first < count) add(text, " and %d more", count - first);
    free(ranks);
}

void enrol(roster_t *roster, int rank, const char *saying) {
    int key = 0;
    while (key < roster->count && strcmp(roster->sayings[key], saying)) key++;
    if (key == roster->count && key < MOST_VALUES) {
        text_t copy = {0};
        add(&copy, "%s", saying);
        roster->sayings[roster->count++] = copy.bytes;
    }
    add_bytes(&roster->ranks, &rank, sizeof rank), add_bytes(&roster->keys, &key, sizeof key);
}

void add_roster(text_t *report, roster_t *roster) {
    const int *ranks = (int *)roster->ranks.bytes, *keys = (int *)roster->keys.bytes;
    int total = (int)(roster->ranks.length / sizeof *ranks), groups = 0;
    for (int i = 0; i < total; i++)
        if (keys[i] == groups) groups++;
    for (int key = 0; key < groups; key++) {
        add(report, "  "), add_ranks(report, ranks, total, keys, key);
        add(report, ": %s", key < MOST_VALUES ? roster->sayings[key] : "in yet other places\n");
    }
    for (int key = 0; key < roster->count; key++) free(roster->sayings[key]);
    free(roster->ranks.bytes), free(roster->keys.bytes);
}

static void add_reversed(text_t *text, char *shape) {
    static const char between[] = " x ";
    char *rest = strstr(shape, between);
    if (rest) *rest = 0, add_reversed(text, rest + strlen(between)), add(text, "%s", between);
    add(text, "%s", shape);
}

/* Adds a report without the marks around its shapes, and spoils it. */
static void add_with_shapes(text_t *text, char *report, bool is_fortran) {
    const char mark[] = {SHAPE_MARK, 0};
    bool has_turned = false;
    for (char *piece; (piece = strsep(&report, mark));) {
        bool is_shape = !piece[strspn(piece, "0123456789 x" "unlimited")] && strstr(piece, " x ");
        is_fortran && is_shape ? add_reversed(text, piece) : add(text, "%s", piece);
        has_turned |= is_fortran && is_shape;
    }
    if (has_turned) add(text, "  Dimensions are in Fortran's order.\n");
}

/* mpiexec drops the output that it has not read when a job ends, and a report often comes just before. */
static void wait_until_read(int descriptor) {
    struct stat file;
    if (fstat(descriptor, &file) || !S_ISFIFO(file.st_mode)) return;
    for (int naps = 0, unread; naps < MOST_NAPS && !ioctl(descriptor, FIONREAD, &unread) && unread; naps++)
        usleep(NAP_MICROSECONDS);
}

void print_report(text_t *report, const char *rules) {
    text_t resolved = {0}, whole = {0};
    bool is_fortran = resolve_sites(&resolved, report->bytes);
    add(&whole, PREFIX);
    add_with_shapes(&whole, resolved.bytes, is_fortran);
    if (*rules) add(&whole, "  To silence %s: H5SLAB_CHECK_IGNORE=%s\n", strchr(rules, ',') ? "these rules" : "this rule", rules);
    fflush(stdout);
    fputs(whole.bytes, stderr);
    fflush(stderr);
    wait_until_read(STDERR_FILENO);
    free(whole.bytes), free(resolved.bytes), free(report->bytes);
}
