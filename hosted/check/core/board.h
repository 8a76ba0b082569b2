/* A board is a folder that exists only during a roll call. Making it calls on all ranks, and each
 * answers with a file in it. That reaches ranks that are stuck in MPI, or are far from it. */
#ifndef BOARD_H
#define BOARD_H

#include "record.h"

/* The same on the ranks that can tell, without a message, that they are of one job. */
const char *own_board(void);

/* Keeps the pointer. */
void watch_board(const char *board);

/* A watched board on which a roll call is under way that this rank has not answered, or null. */
const char *calling_board(int rank);

void post_answer(const char *board, int rank, const text_t *answer);
bool has_answer(const char *board, int rank);

/* Adds the answer if it is all there. */
bool read_answer(const char *board, int rank, text_t *answer);

void remove_board(const char *board);

#endif
