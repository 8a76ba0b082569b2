#include "ids.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* A thread-safe HDF5 lets other threads work on other files. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static TAILQ_HEAD(, file) files = TAILQ_HEAD_INITIALIZER(files);

static int compare_ids(const void *one, const void *other) {
    hid_t a = ((const entry_t *)one)->id, b = ((const entry_t *)other)->id;
    return (a > b) - (a < b);
}

entry_t entry_of(hid_t id) {
    entry_t entry = {.id = id};
    pthread_mutex_lock(&lock);
    entry_t **found = tfind(&entry, &tree, compare_ids);
    if (found) entry = **found;
    pthread_mutex_unlock(&lock);
    return entry;
}

static void release(void *data) {
    entry_t *entry = data;
    if (entry->file && --entry->file->ids == 0) {
        TAILQ_REMOVE(&files, entry->file, among_files);
        release_claim(entry->file->claim), free(entry->file->name), free(entry->file);
    }
    if (entry->access) free(entry->access[0].lines.bytes), free(entry->access[1].lines.bytes);
    free(entry->access), free(entry->name), free(entry);
}

void remember(entry_t entry) {
    entry_t *kept = resized(NULL, 1, sizeof *kept);
    *kept = entry;
    pthread_mutex_lock(&lock);
    entry_t **place = tsearch(kept, &tree, compare_ids);
    if (!place) give_up("out of memory for an id");
    if (entry.file && entry.file->ids++ == 0) TAILQ_INSERT_TAIL(&files, entry.file, among_files);
    if (*place != kept) release(*place);
    *place = kept;
    pthread_mutex_unlock(&lock);
}

void forget(hid_t id) {
    pthread_mutex_lock(&lock);
    entry_t **found = tfind(&(entry_t){.id = id}, &tree, compare_ids), *entry = found ? *found : NULL;
    if (entry) tdelete(entry, &tree, compare_ids), release(entry);
    pthread_mutex_unlock(&lock);
}

void give_name(hid_t id, char *name) {
    pthread_mutex_lock(&lock);
    entry_t **found = tfind(&(entry_t){.id = id}, &tree, compare_ids);
    free(found ? (*found)->name : name);
    if (found) (*found)->name = name, (*found)->is_nameless = false;
    pthread_mutex_unlock(&lock);
}

static __thread text_t walked_ids; /* twalk passes on no data */

static void note_id(const void *node, VISIT visit, int depth) {
    (void)depth;
    if (visit == postorder || visit == leaf) add_bytes(&walked_ids, &(*(entry_t *const *)node)->id, sizeof(hid_t));
}

/* A copy, so that HDF5 is never called under our lock. Free it. */
static hid_t *all_ids(size_t *count) {
    walked_ids = (text_t){0};
    pthread_mutex_lock(&lock);
    twalk(tree, note_id);
    pthread_mutex_unlock(&lock);
    *count = walked_ids.length / sizeof(hid_t);
    return (hid_t *)walked_ids.bytes;
}

bool is_open_by_name(const file_t *file, const char *name) {
    size_t count;
    hid_t *ids = all_ids(&count);
    bool is_open = false;
    while (count-- > 0 && !is_open) {
        entry_t entry = entry_of(ids[count]);
        is_open = entry.file == file && entry.name && !strcmp(entry.name, name);
    }
    free(ids);
    return is_open;
}

void forget_invalid_ids(void) {
    size_t count;
    hid_t *ids = all_ids(&count);
    for (size_t i = 0; i < count; i++)
        if (H5Iis_valid(ids[i]) <= 0) forget(ids[i]);
    free(ids);
}

void forget_all_ids(void) {
    pthread_mutex_lock(&lock);
    tdestroy(tree, release);
    tree = NULL;
    pthread_mutex_unlock(&lock);
}

file_t *find_file(bool (*matches)(const file_t *file, const void *clue), const void *clue) {
    file_t *file;
    pthread_mutex_lock(&lock);
    TAILQ_FOREACH(file, &files, among_files)
        if (file->is_open && (!matches || matches(file, clue))) break;
    pthread_mutex_unlock(&lock);
    return file;
}
