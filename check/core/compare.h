/* The check of one call. */
#ifndef COMPARE_H
#define COMPARE_H

#include "../call.h"
#include "channel.h"

waiter_t waiter_in(const call_t *call);

/* Collective over the channel. */
void compare(channel_t *channel, const call_t *call, bool is_patient);

/* Notes a call that was not collective on this rank, which may be why the next check fails. */
void note_alone(const call_t *call, const char *why);

#endif
