/* The check of one call. */
#ifndef COMPARE_H
#define COMPARE_H

#include "../call.h"
#include "channel.h"

/* Collective over the channel. Unless `is_timed`, the other ranks may take any time to come. */
void compare(channel_t *channel, const call_t *call, bool is_timed);

#endif
