/* Tries every kind of bad argument and bad callback on a call that moves ints. */
#ifndef REFUSALS_H
#define REFUSALS_H

#include "fixture.h"

/* Arguments for any such call. Both spaces select 8 elements. */
typedef struct {
    hid_t src_space, dst_space, src_type, dst_type, dxpl;
    const void *src_buf;
    void *dst_buf;
    size_t piece_bytes;
    collector_t collector;
    feeder_t feeder;
} arguments_t;

/* Which of them a call takes. */
enum {
    SRC_SPACE = 1 << 0,
    DST_SPACE = 1 << 1,
    SRC_TYPE = 1 << 2,
    DST_TYPE = 1 << 3,
    SRC_BUF = 1 << 4,
    DST_BUF = 1 << 5,
    DXPL = 1 << 6,
    PIECE_BYTES = 1 << 7,
    COLLECTOR = 1 << 8,
    FEEDER = 1 << 9
};

typedef struct {
    const char *name;
    long long (*run)(arguments_t *);
    unsigned takes;
} call_t;

/* Each fault, one at a time, must fail the call with a message. A bad argument must also leave
 * the arrays alone; a bad callback must not be called again. */
void check_refusals(call_t call);

#endif
