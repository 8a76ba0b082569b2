/* What all reports share. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "channel.h"

/* A report tells apart no more groups of ranks than this. */
enum { MOST_VALUES = 16 };

/* Such as "ranks 0-3, 7": those with this key, by their numbers in MPI_COMM_WORLD. */
void add_ranks(text_t *text, const channel_t *channel, const int *key_of, int key);

/* Prints it in one piece, and frees it. */
void print_report(text_t *report, bool ends_job);

#endif
