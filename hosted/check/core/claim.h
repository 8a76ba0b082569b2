/* Finds one file open for writing through unrelated handles, whose ranks may share no communicator.
 * Each handle appends a note to a hidden file beside it. A lock on the note shows a newcomer that the
 * handle is open. Where locks do not work, the older handle finds the newer note at its next call.
 * So a note that a killed job has left behind accuses nobody. */
#ifndef CLAIM_H
#define CLAIM_H

#include "channel.h"

typedef struct claim claim_t;

/* For a handle that can write the file. Null if that is not checked, or is left to another rank of the
 * `channel`, which is null for a handle of one rank. */
claim_t *claim_file(const char *name, hid_t fapl, const channel_t *channel, const deed_t *deed);

/* These take null. */
claim_t *hold_claim(claim_t *claim);
void release_claim(claim_t *claim);
/* Reports the handles that have come since. The file must be open. */
void examine_claim(claim_t *claim);
/* From now on, the file may be closed by a call that the checker does not see. */
void doubt_claim(claim_t *claim);

/* Examines all that are not in doubt. */
void examine_claims(void);

/* Removes the hidden files, before the process ends. Any thread may call it. */
void withdraw_claims(void);

#endif
