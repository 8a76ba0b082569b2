/* What h5slab-run --report sums up. The launcher makes a file of this form, and every process of the
 * program maps it, so the counts survive a fork, an _exit and a crash. */
#ifndef TALLY_H
#define TALLY_H

#include <stdint.h>

#define TALLY_VARIABLE "H5SLAB_RUN_TALLY"

typedef enum { READS, WRITES, DIRECTIONS } direction_t;
/* The last reason is the library's C half's own. */
enum { REASONS = 32, UNSUPPORTED = REASONS - 1 };

typedef struct {
    struct {
        uint64_t taken, bytes, failed, left[REASONS];
    } of[DIRECTIONS];
    /* Filled in by whoever first gives the reason. */
    char words[REASONS][80];
} tally_t;

#endif
