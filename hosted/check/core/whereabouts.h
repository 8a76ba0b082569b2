/* Which HDF5 call this rank is in or made last. The watchdog's thread reads it. */
#ifndef WHEREABOUTS_H
#define WHEREABOUTS_H

#include "channel.h"

typedef enum { WAITING = 'w', INSIDE = 'i', RETURNED = 'r', FAILED = 'f' } state_t;

/* The rank waits in a check for the channel's others. Unless `is_timed`, they may take any time. */
void note_waiting(deed_t *deed, const channel_t *channel, bool is_timed);

/* It enters HDF5, where the call may wait for the ranks of `channel`, unless that is null. */
void note_entry(deed_t *deed, const channel_t *channel);

/* The same for MPI_Finalize, whose return the checker does not see. */
void note_finalize(deed_t *deed, const channel_t *channel);

void note_return(deed_t *deed, bool has_failed);

/* Notes a call that was not collective on this rank, which may be why the next check fails. */
void note_alone(deed_t *deed, const char *why);

/* Notes that a call has deleted a link to an object that is open on this rank. Null forgets it. */
void note_deletion(deed_t *deed);

/* The ranks have passed a check, so what failed or was done alone no longer explains anything. */
void note_agreement(void);

/* The last call of each of those kinds. */
void add_remarks(text_t *text);

/* For a roll call: its state as one character, and lines. This call is not overdue again. */
void add_whereabouts(text_t *text);

/* If a call has waited past the timeout, its channel, with the name of a board in `board`. */
const channel_t *overdue_channel(char board[PATH_MAX]);

double seconds_now(void);

#endif
