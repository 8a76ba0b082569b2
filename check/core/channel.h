/* The checker's own communicators, one for each group of ranks that has used HDF5 together. */
#ifndef CHANNEL_H
#define CHANNEL_H

#include <mpi.h>

#include "../settings.h"
#include "record.h"

#define CALL_MPI(function, ...) require_mpi(function(__VA_ARGS__), #function)
void require_mpi(int code, const char *function);

enum { LONGEST_TITLE = 512 };
enum { CALL_TAG, ANSWER_TAG, TESTIMONY_TAG };

typedef struct channel {
    struct channel *next;
    MPI_Comm comm;
    int rank, ranks;
    bool is_out_of_step; /* Its ranks made different calls and went on, so it is not checked. */
    uint64_t checks, files;
    /* What a roll call's messages are sent from. Nobody waits for those to complete. */
    uint64_t roll_call;
    struct answer {
        uint64_t check;
        char title[LONGEST_TITLE];
    } answer;
} channel_t;

/* A rank's place in the program, which is put into words only when there is something to report. */
typedef struct {
    void (*add_title)(text_t *text, const void *data); /* the call and its object */
    const void *data, *caller;
    bool is_patient; /* It has finished, so the others may take as long as they like. */
} waiter_t;

extern settings_t settings;
extern channel_t *channels; /* in the order in which they were made */

/* Collective over `comm` if no channel has its ranks yet. Null if there is nothing to compare. */
channel_t *channel_for(MPI_Comm comm, const waiter_t *waiter);

/* One reduction of two words: whether all ranks gave this digest. */
bool all_agree(channel_t *channel, uint64_t digest, const waiter_t *waiter);

void close_channels(void);

#endif
