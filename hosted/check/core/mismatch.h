/* The report on something in which the ranks differ. */
#ifndef MISMATCH_H
#define MISMATCH_H

#include "channel.h"

typedef enum {
    MISTAKE,        /* It ends the job, unless the settings say to go on. */
    ONCE_FOR_RULE,  /* A warning that is given once. */
    ONCE_FOR_PLACE  /* A warning that is given once for each place in the program. */
} severity_t;

typedef struct {
    const char *headline; /* A call's title follows, unless the calls are shown. */
    const char *advice;   /* or null */
    const char *rule;     /* Unless null, only this rule is shown. */
    severity_t severity;
    bool shows_calls; /* in the place of their differences, even if they are of one function */
} charge_t;

extern const charge_t DIFFERENT_CALL;

/* The digest of a rank that has no part in it. */
enum { BYSTANDER = 0 };

/* A rank's side of the story. Add the lines of a full record, of which the first says what the call
 * is. `deed` may be null. */
record_t start_testimony(const deed_t *deed, bool has_remarks);

/* Collective. Ranks with one digest have the same to say. It frees the testimony. */
void report_mismatch(channel_t *channel, const charge_t *charge, uint64_t digest, record_t *testimony);

#endif
