/* Finds writes that undo one another: to the same selection, or to a compact dataset. */
#ifndef LOST_WRITES_H
#define LOST_WRITES_H

#include "ballot.h"
#include "write.h"

/* After a write has succeeded: keeps it for the next check, unless its own check has seen it. */
void keep_writes(const call_t *call);

typedef struct {
    write_t *all;
    size_t count;
} writes_t;

/* The writes that are kept, and this call's if it is a collective one. They are put on the ballot. */
writes_t submit_writes(channel_t *channel, const call_t *call, ballot_t *ballot);

/* Collective, if the ballot of all ranks gives cause. It frees the writes. */
void judge_writes(channel_t *channel, writes_t writes, const ballot_t *ballot);

#endif
