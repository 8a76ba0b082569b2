/* Decides whether a call is collective. Each of these needs the call's file to have been found. */
#ifndef CONDITIONS_H
#define CONDITIONS_H

#include "../call.h"
#include "../settings.h"

/* For a call that has a channel, and is not a close. */
bool is_collective(const call_t *call);

bool closes_file(const call_t *call);

bool is_independent_transfer(const call_t *call);

/* Whether a collective call is so only because metadata reads are. */
bool is_for_collective_reads(const call_t *call);

/* Whether it creates a file, or opens one for writing. */
bool opens_to_write(const call_t *call);

/* The widest case of harmless differences that the call is one of. */
harmless_t harmless_in(const call_t *call);

/* With the default list in the place of H5P_DEFAULT. */
hid_t fapl_of(const call_t *call);

#endif
