/* What all reports share. None of this needs MPI or HDF5, so any thread may use it. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "record.h"

/* A report tells apart no more groups of ranks than this. */
enum { MOST_VALUES = 16 };

/* Stands before and after a shape, such as "2 x 3". */
enum { SHAPE_MARK = 3 };

/* Such as "ranks 0-3, 7": those of `ranks` with this key, or all if `key_of` is null. */
void add_ranks(text_t *text, const int *ranks, int count, const int *key_of, int key);

/* What each of some ranks has to say, in lines. Zeroed, it is empty. */
typedef struct {
    text_t ranks, keys; /* of int */
    char *sayings[MOST_VALUES];
    int count;
} roster_t;

void enrol(roster_t *roster, int rank, const char *saying);

/* Adds each different saying after its ranks, and frees the roster. */
void add_roster(text_t *report, roster_t *roster);

/* Prints it in one piece, and frees it. `rules` has commas between the names. */
void print_report(text_t *report, const char *rules);

#endif
