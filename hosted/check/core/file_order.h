/* Ranks may make the same calls on each of several files, but take the files in different orders.
 * That does no harm while the calls send no messages, so such calls are judged together. */
#ifndef FILE_ORDER_H
#define FILE_ORDER_H

#include "channel.h"

/* Collective, for a call in which the ranks differ. True if all are in such calls, on different files.
 * The channel then has a backlog, which begins with this call. */
bool start_backlog(channel_t *channel, const call_t *call, uint64_t digest);

/* Whether the call is one for a backlog. */
bool is_quiet(const call_t *call);

void put_off(channel_t *channel, const call_t *call, uint64_t digest);

/* Collective, at the next call that is not quiet. It ends the backlog with a warning or a mistake. */
void judge_backlog(channel_t *channel);

#endif
