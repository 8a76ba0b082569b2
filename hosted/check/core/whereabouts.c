#include "whereabouts.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    deed_t *deed;
    state_t state;
    pthread_t thread;
    const channel_t *timed; /* or null, if the call may take any time */
    double since;
    bool is_finalizing;
    deed_t *failure, *alone, *deletion;
    const char *why_alone;
} now;

double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void replace(deed_t **held, deed_t *deed) {
    hold_deed(deed), release_deed(*held);
    *held = deed;
}

static void move(deed_t *deed, state_t state, const channel_t *timed) {
    pthread_mutex_lock(&lock);
    /* Another thread's work on its own files must not hide a call that hangs. */
    if (!now.timed || pthread_equal(now.thread, pthread_self())) {
        replace(&now.deed, deed);
        now.state = state, now.thread = pthread_self(), now.timed = timed;
        if (timed) now.since = seconds_now();
    }
    if (state == FAILED) replace(&now.failure, deed);
    pthread_mutex_unlock(&lock);
}

void note_waiting(deed_t *deed, const channel_t *channel, bool is_timed) { move(deed, WAITING, is_timed ? channel : NULL); }

void note_entry(deed_t *deed, const channel_t *channel) { move(deed, INSIDE, channel); }

void note_finalize(deed_t *deed, const channel_t *channel) {
    __atomic_store_n(&now.is_finalizing, true, __ATOMIC_RELAXED);
    move(deed, INSIDE, channel);
}

void note_return(deed_t *deed, bool has_failed) { move(deed, has_failed ? FAILED : RETURNED, NULL); }

void note_alone(deed_t *deed, const char *why) {
    pthread_mutex_lock(&lock);
    replace(&now.alone, deed), now.why_alone = why;
    pthread_mutex_unlock(&lock);
}

void note_deletion(deed_t *deed) {
    pthread_mutex_lock(&lock);
    replace(&now.deletion, deed);
    pthread_mutex_unlock(&lock);
}

void note_agreement(void) {
    pthread_mutex_lock(&lock);
    replace(&now.alone, NULL), replace(&now.failure, NULL);
    pthread_mutex_unlock(&lock);
}

static void add_remark(text_t *text, const deed_t *deed, const char *words) {
    if (!deed || deed == now.deed) return;
    add(text, "    after %.*s%s%s\n", (int)deed->without_file, deed->title.bytes, *words == ',' ? "" : " ", words);
    add_site(text, &deed->site);
}

static void add_remarks_under_lock(text_t *text) {
    add_remark(text, now.failure, ", which failed");
    add_remark(text, now.alone, now.why_alone);
}

void add_remarks(text_t *text) {
    pthread_mutex_lock(&lock);
    add_remarks_under_lock(text);
    pthread_mutex_unlock(&lock);
}

void add_whereabouts(text_t *text) {
    pthread_mutex_lock(&lock);
    now.timed = NULL;
    add(text, "%c", now.deed ? now.state : RETURNED);
    if (!now.deed)
        add(text, "it has made no call on a file\n");
    else if (now.state == WAITING || now.state == INSIDE)
        add(text, "%s %s\n", now.state == WAITING ? "waiting in" : "inside", now.deed->title.bytes);
    else
        add(text, "its last call was %s, which %s\n", now.deed->title.bytes, now.state == FAILED ? "failed" : "succeeded");
    if (now.deed) add_site(text, &now.deed->site);
    add_remarks_under_lock(text);
    /* HDF5 frees the object when it is closed, so the ranks' ideas of the file may have parted. */
    if (now.state == INSIDE) add_remark(text, now.deletion, "while that was still open here");
    pthread_mutex_unlock(&lock);
}

const channel_t *overdue_channel(char board[PATH_MAX]) {
    pthread_mutex_lock(&lock);
    const channel_t *channel = now.timed && seconds_now() - now.since >= settings.timeout ? now.timed : NULL;
    int has_ended = false;
    if (channel && now.is_finalizing) MPI_Finalized(&has_ended); /* MPI lets any thread ask this. */
    if (has_ended) channel = now.timed = NULL;
    if (channel) strcpy(board, channel->board);
    pthread_mutex_unlock(&lock);
    return channel;
}
