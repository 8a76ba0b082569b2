/* The report on a call in which the ranks differ. */
#ifndef MISMATCH_H
#define MISMATCH_H

#include "channel.h"

/* Adds a rank's side of the story: its title, a zero byte, its site, and the lines of its full
 * record, of which the first says what the call is. */
typedef void (*testify_t)(text_t *text, const void *data);

/* Collective. It returns only if the settings say to go on. */
void report_mismatch(channel_t *channel, uint64_t digest, testify_t testify, const void *data);

#endif
