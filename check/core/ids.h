/* The ids that belong to a communicator: of files, of what is in them, and of access lists. */
#ifndef IDS_H
#define IDS_H

#include <hdf5.h>
#include <sys/queue.h>

#include "channel.h"
#include "record.h"

/* One opening of a file. It lasts as long as an id refers to it. */
typedef struct file {
    channel_t *channel;
    char *name;
    uint64_t number; /* among the channel's files; H5Freopen keeps it */
    H5F_close_degree_t close_degree;
    bool is_writable, has_collective_reads, is_open;
    size_t ids;
    TAILQ_ENTRY(file) among_files;
} file_t;

typedef struct {
    hid_t id;
    channel_t *channel; /* null for an id that is not known */
    file_t *file;       /* null for a list */
    bool is_opening;    /* It is the id that opening the file returned. */
    /* The access list that the object was opened with, brief and in full. Empty for the default. */
    text_t access[2];
} entry_t;

entry_t entry_of(hid_t id);

/* Replaces what was known of the id, and takes over the entry's texts. */
void remember(entry_t entry);
void forget(hid_t id);

/* For the ids that HDF5 closes by itself. */
void forget_invalid_ids(void);
void forget_all_ids(void);

/* The oldest open file that `matches`, or null. That runs under a lock, so it must not call HDF5. */
file_t *find_file(bool (*matches)(const file_t *file, const void *clue), const void *clue);

#endif
