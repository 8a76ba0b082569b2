/* The ids of files, of what is in them, and of access lists that have a communicator. */
#ifndef IDS_H
#define IDS_H

#include <hdf5.h>
#include <sys/queue.h>

#include "channel.h"
#include "claim.h"
#include "record.h"

/* One opening of a file. It lasts as long as an id refers to it. */
typedef struct file {
    channel_t *channel; /* null for a file that this rank has opened alone */
    claim_t *claim;     /* or null */
    char *name;
    uint64_t number; /* among the channel's files; H5Freopen keeps it */
    H5F_close_degree_t close_degree;
    bool is_fresh; /* It was created and not flushed, so HDF5 need not read its metadata. */
    bool is_writable, has_collective_reads, has_extension, is_open;
    size_t ids;
    TAILQ_ENTRY(file) among_files;
} file_t;

/* What a write needs to know. Asking HDF5 then, on one rank, could be a collective read. */
typedef struct {
    uint64_t identity; /* the same on all ranks, or 0 if the ranks cannot write it together */
    bool is_compact, has_filters;
} storage_t;

/* An id that is not known has neither a channel nor a file. */
typedef struct {
    hid_t id;
    channel_t *channel;
    file_t *file;     /* null for a list */
    bool is_opening;  /* It is the id that opening the file returned. */
    bool is_nameless; /* It was not opened by a path, so `name` gives its address. */
    char *name;       /* of an object, when it was opened */
    record_t *access; /* the list that it was opened with, brief and in full; null for the default */
    storage_t storage;
} entry_t;

entry_t entry_of(hid_t id);

/* Replaces what was known of the id, and takes over the entry's texts. */
void remember(entry_t entry);
void forget(hid_t id);
/* For an object that has been given a link. It takes over `name`. */
void give_name(hid_t id, char *name);

/* Whether an object that was opened by this path is still open. */
bool is_open_by_name(const file_t *file, const char *name);

/* For the ids that HDF5 closes by itself. */
void forget_invalid_ids(void);
void forget_all_ids(void);

/* The oldest open file that `matches`, if that is given, or null. It runs under a lock, so it must not call HDF5. */
file_t *find_file(bool (*matches)(const file_t *file, const void *clue), const void *clue);

#endif
