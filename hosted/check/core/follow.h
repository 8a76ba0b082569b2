#ifndef FOLLOW_H
#define FOLLOW_H

#include "../call.h"

/* Keeps the table of ids up with a call that has succeeded. */
void follow_ids(const call_t *call, int64_t result);

#endif
