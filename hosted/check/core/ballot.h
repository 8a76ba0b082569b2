/* The one reduction of a check. */
#ifndef BALLOT_H
#define BALLOT_H

#include "channel.h"

enum { MOST_MARKS = 8 };

/* A mark's `values` are one of these, or a digest. Writes to one place are suspect unless their digests
 * are known and equal. */
enum { NOT_HASHED, SUSPECT };

/* A write, in short. Digests this short may collide, so a mark only prompts a closer look. */
typedef struct {
    uint32_t place, values;
} mark_t;

typedef struct {
    /* Digests, and after the reduction whether they differ. */
    uint64_t call;
    uint32_t harmless, compact;
    bool calls_differ, harmless_differ, compact_differ;
    /* Up to 2: the ranks that have made independent writes. */
    uint8_t writers;
    /* The marks with the least places, in order, and whether there were more. */
    uint8_t count;
    bool has_more;
    mark_t marks[MOST_MARKS];
} ballot_t;

void add_mark(ballot_t *ballot, mark_t mark);

/* Collective. It replaces the ballot with that of all ranks. */
void cast_ballot(const channel_t *channel, ballot_t *ballot);

/* Before MPI ends. */
void close_ballots(void);

#endif
