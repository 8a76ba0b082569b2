#include "claim.h"

#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

#include "describe.h"
#include "output.h"

/* Each takes one of the program's file descriptors. */
enum { MOST_CLAIMS = 64 };
/* For the other ranks' notes to come, and for another rank's report to end the job. */
enum { GATHERING_MICROSECONDS = 200000, ENDING_SECONDS = 10 };

enum { NAMES_ITS_RANKS = -1, REPORTING = -2 };
typedef struct {
    int rank; /* or one of the above */
    char words[2044];
} note_t;

struct claim {
    LIST_ENTRY(claim) among_claims;
    int holders;
    hid_t driver;
    char *path;
    int notes; /* the hidden file, or -1 when the claim is over */
    off_t own_note;
    bool is_in_doubt;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, claim) claims;

static struct flock range(short type, off_t start, off_t length) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
}

static void set_lock(const claim_t *claim, short type) {
    struct flock note = range(type, claim->own_note, sizeof(note_t));
    fcntl(claim->notes, F_OFD_SETLK, &note);
}

/* Returns where the note starts, or a negative number. */
static off_t append(int notes, const note_t *note) {
    return write(notes, note, sizeof *note) == sizeof *note ? lseek(notes, 0, SEEK_CUR) - (off_t)sizeof *note : -1;
}

static bool read_note(const claim_t *claim, off_t at, note_t *note) {
    if (pread(claim->notes, note, sizeof *note, at) != sizeof *note) return false;
    note->words[sizeof note->words - 1] = 0;
    return true;
}

static void end_claim(claim_t *claim) {
    if (claim->notes < 0) return;
    set_lock(claim, F_UNLCK); /* Closing would not do, as a child of fork may share the descriptor. */
    unlink(claim->path);      /* Handles that are still open go on reading through theirs. */
    close(claim->notes), claim->notes = -1;
}

/* The notes from `first` on are of handles that were open with the first. Of their ranks, the one
 * whose offer is appended first reports. */
static void report(claim_t *claim, off_t first) {
    text_t report = {0};
    roster_t roster = {0};
    note_t note = {REPORTING, ""};
    usleep(GATHERING_MICROSECONDS);
    off_t offer = append(claim->notes, &note), at = first;
    add(&report, "one file is open for writing through unrelated handles\n");
    for (; read_note(claim, at, &note) && note.rank != REPORTING; at += (off_t)sizeof note)
        note.rank == NAMES_ITS_RANKS ? add(&report, "  %s", note.words) : enrol(&roster, note.rank, note.words);
    add_roster(&report, &roster);
    add(&report, "  Each handle keeps its own metadata, and overwrites the others'.\n");
    bool is_first = offer < 0 || at == offer;
    is_first ? print_report(&report, SAME_FILE) : free(report.bytes);
    if (settings.aborts_on_mismatch && is_first) end_job(true);
    if (settings.aborts_on_mismatch) withdraw_claims(), sleep(ENDING_SECONDS);
    pthread_mutex_lock(&lock);
    end_claim(claim);
    pthread_mutex_unlock(&lock);
}

static off_t oldest_locked_note(const claim_t *claim) {
    off_t oldest = claim->own_note;
    for (struct flock held; oldest > 0; oldest = held.l_start) {
        held = range(F_WRLCK, 0, oldest);
        if (fcntl(claim->notes, F_OFD_GETLK, &held) < 0 || held.l_type == F_UNLCK) break;
    }
    return oldest;
}

/* Other drivers and connectors keep no file of that name, or share it in ways of their own. */
static bool writes_plain_file(hid_t fapl, hid_t driver) {
    hbool_t is_stored = false;
    if (driver == H5FD_MPIO) return has_mpi; /* With only sessions, the handle's ranks are not known. */
    if (!is_native(fapl)) return false;
    if (driver == H5FD_CORE) H5Pget_fapl_core(fapl, NULL, &is_stored);
    return is_stored || driver == H5FD_SEC2 || driver == H5FD_STDIO || driver == H5FD_LOG;
}

/* It is named after the inode, which stays when the file is renamed, and differs when it is replaced. */
static char *path_of_notes(const char *name) {
    text_t path = {0};
    struct stat status;
    char *real = realpath(name, NULL);
    if (real && stat(real, &status) == 0 && S_ISREG(status.st_mode))
        add(&path, "%s/.h5slab-check-file-%ju", dirname(real), (uintmax_t)status.st_ino);
    free(real);
    return path.bytes;
}

static note_t note_of(const channel_t *channel, bool is_mpio, const deed_t *deed) {
    note_t note = {channel ? NAMES_ITS_RANKS : world_rank, ""};
    text_t words = {0};
    if (channel) add_ranks(&words, channel->members, channel->ranks, NULL, 0), add(&words, ": ");
    add(&words, "%s, %s\n", deed->title.bytes,
        channel ? "together" : is_mpio ? "on a communicator of one rank, such as MPI_COMM_SELF" : "without the MPI-IO driver (H5Pset_fapl_mpio)");
    add_site(&words, &deed->site);
    snprintf(note.words, sizeof note.words, "%.*s\n", (int)(words.length < sizeof note.words ? words.length : sizeof note.words - 1) - 1, words.bytes);
    free(words.bytes);
    return note;
}

/* Within a process, HDF5 joins the handles of one serial driver. Returns their claim, held again. */
static claim_t *related_claim(const char *path, hid_t driver, bool is_mpio, int *count) {
    claim_t *claim, *related = NULL;
    pthread_mutex_lock(&lock);
    LIST_FOREACH(claim, &claims, among_claims) {
        bool is_related = !is_mpio && claim->driver == driver && !strcmp(claim->path, path);
        if (is_related && claim->is_in_doubt) end_claim(claim);
        if (is_related && claim->notes >= 0) related = claim, claim->holders++;
        *count += claim->notes >= 0;
    }
    pthread_mutex_unlock(&lock);
    return related;
}

claim_t *claim_file(const char *name, hid_t fapl, const channel_t *channel, const deed_t *deed) {
    hid_t driver = H5Pget_driver(fapl);
    bool is_mpio = driver == H5FD_MPIO;
    if ((channel && channel->rank != 0) || is_ignored(SAME_FILE, NULL) || !writes_plain_file(fapl, driver)) return NULL;
    char *path = path_of_notes(is_mpio ? path_on_disk(name) : name);
    int count = 0;
    claim_t *claim = path ? related_claim(path, driver, is_mpio, &count) : NULL;
    int notes = path && !claim && count < MOST_CLAIMS ? open(path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666) : -1;
    if (notes < 0) return free(path), claim;

    note_t note = note_of(channel, is_mpio, deed);
    claim = resized(NULL, 1, sizeof *claim);
    *claim = (claim_t){.holders = 1, .driver = driver, .path = path, .notes = notes, .own_note = append(notes, &note)};
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&claims, claim, among_claims);
    claim->own_note < 0 ? end_claim(claim) : set_lock(claim, F_WRLCK);
    pthread_mutex_unlock(&lock);
    off_t oldest = oldest_locked_note(claim);
    if (oldest < claim->own_note) report(claim, oldest);
    return claim;
}

claim_t *hold_claim(claim_t *claim) {
    pthread_mutex_lock(&lock);
    if (claim) claim->holders++;
    pthread_mutex_unlock(&lock);
    return claim;
}

void release_claim(claim_t *claim) {
    pthread_mutex_lock(&lock);
    if (claim && --claim->holders == 0) {
        LIST_REMOVE(claim, among_claims);
        end_claim(claim), free(claim->path), free(claim);
    }
    pthread_mutex_unlock(&lock);
}

static bool has_newer_note(const claim_t *claim) {
    note_t note;
    return claim->notes >= 0 && read_note(claim, claim->own_note + (off_t)sizeof note, &note);
}

void examine_claim(claim_t *claim) {
    if (claim && has_newer_note(claim)) report(claim, oldest_locked_note(claim));
}

void doubt_claim(claim_t *claim) {
    if (claim && claim->notes >= 0) claim->is_in_doubt = true, set_lock(claim, F_UNLCK);
}

void examine_claims(void) {
    claim_t *claim;
    do {
        pthread_mutex_lock(&lock);
        LIST_FOREACH(claim, &claims, among_claims)
            if (!claim->is_in_doubt && has_newer_note(claim)) break;
        pthread_mutex_unlock(&lock);
        examine_claim(claim);
    } while (claim);
}

void withdraw_claims(void) {
    claim_t *claim;
    pthread_mutex_lock(&lock);
    LIST_FOREACH(claim, &claims, among_claims)
        if (claim->notes >= 0) unlink(claim->path);
    pthread_mutex_unlock(&lock);
}
