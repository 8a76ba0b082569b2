/* Finds out which ranks are waiting, with no help from those that are not. The first rank whose
 * time is up calls on all others, and reports those that answer. */
#ifndef ROLL_CALL_H
#define ROLL_CALL_H

#include "channel.h"

typedef struct {
    channel_t *channel;
    const waiter_t *waiter;
    double due; /* when to call, in seconds of waiting; and after that, when to report */
    bool has_answered;
    /* On the rank that has called: the different answers, and the number of each rank's. */
    text_t titles;
    int *title_of;
} roll_call_t;

/* Does what is due after `waited` seconds. */
void attend(roll_call_t *roll_call, double waited);

/* Takes the messages that came too late, of which MPI would complain at its end. */
void drop_messages(channel_t *channel);

#endif
