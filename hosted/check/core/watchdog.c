#include "watchdog.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "board.h"
#include "claim.h"
#include "output.h"
#include "whereabouts.h"

/* Held during a roll call, which the process must not cut short by ending. */
static pthread_mutex_t calling = PTHREAD_MUTEX_INITIALIZER;
static pid_t process;

/* Each look costs the file system something, on every rank. */
static double time_between_looks(void) {
    double seconds = settings.timeout / 20;
    return seconds < 0.01 ? 0.01 : seconds > 3 ? 3 : seconds;
}

static double time_to_answer(void) { return 2 * time_between_looks() + 1 + 1e-3 * world_size; }

static void answer(const char *board) {
    text_t text = {0};
    add_whereabouts(&text);
    post_answer(board, world_rank, &text);
    free(text.bytes);
    if (!settings.aborts_on_timeout || !has_answer(board, world_rank)) return;
    withdraw_claims();
    /* The board goes once the report is out. Each rank then ends itself, for the launchers that would
     * let it run on. */
    for (double end = seconds_now() + 10 * time_to_answer(); seconds_now() < end; usleep(50000))
        if (!has_answer(board, world_rank)) end_job(false);
}

static void collect(const char *board, text_t *answers) {
    double end = seconds_now() + time_to_answer();
    for (int missing = world_size - 1; missing && seconds_now() < end;) {
        usleep(20000);
        for (int rank = 0; rank < world_size; rank++)
            if (!answers[rank].length) missing -= read_answer(board, rank, &answers[rank]);
    }
}

static void add_answers(text_t *report, const channel_t *channel, const text_t *answers, const char *silence) {
    bool *is_member = zeroed((size_t)world_size, sizeof *is_member), is_anyone_waiting = false;
    for (int i = 0; i < channel->ranks; i++) {
        int rank = channel->members[i];
        if (rank < world_size) is_member[rank] = true, is_anyone_waiting |= *string_of(&answers[rank]) == WAITING;
    }
    add(report, "timeout: after %g s, %s\n", settings.timeout,
        is_anyone_waiting ? "some ranks have not arrived at a collective call" : "a call has not returned from HDF5");
    roster_t roster = {0};
    for (int rank = 0; rank < world_size; rank++) {
        const text_t *answer = &answers[rank];
        text_t saying = {0};
        if (!answer->length && !is_member[rank]) continue;
        if (is_anyone_waiting && is_member[rank] && *string_of(answer) != WAITING) add(&saying, "not arrived; ");
        add(&saying, "%s", answer->length ? answer->bytes + 1 : silence);
        enrol(&roster, rank, saying.bytes);
        free(saying.bytes);
    }
    add_roster(report, &roster);
    free(is_member);
}

/* `error` says why there is no board, or is 0. */
static void call_roll(const channel_t *channel, const char *board, int error) {
    text_t *answers = zeroed((size_t)world_size, sizeof *answers), report = {0}, silence = {0};
    int folder = (int)(strrchr(board, '/') - board);
    add_whereabouts(&answers[world_rank]);
    if (error) {
        add(&silence, "not asked, as %.*s cannot be written (H5SLAB_CHECK_FOLDER): %s\n", folder, board, strerror(error));
    } else {
        add(&silence, "no answer: no HDF5 call made yet, or ended, or cannot see %.*s (H5SLAB_CHECK_FOLDER)\n", folder, board);
        collect(board, answers);
    }
    add_answers(&report, channel, answers, silence.bytes);
    if (!settings.aborts_on_timeout) add(&report, "  Waiting goes on. H5SLAB_CHECK_ON_TIMEOUT=abort ends the job instead.\n");
    print_report(&report, TIMEOUT);
    if (!error) remove_board(board);
    if (settings.aborts_on_timeout) end_job(false);
    for (int rank = 0; rank < world_size; rank++) free(answers[rank].bytes);
    free(answers), free(silence.bytes);
}

/* Of the ranks whose time is up, the one that makes the board reports, and the others answer it. */
static void look(void) {
    char board[PATH_MAX];
    const char *other = calling_board(world_rank);
    if (other) answer(other);
    pthread_mutex_lock(&calling);
    const channel_t *channel = overdue_channel(board);
    int error = channel && mkdir(board, 0700) < 0 ? errno : 0;
    if (channel && error != EEXIST) call_roll(channel, board, error);
    pthread_mutex_unlock(&calling);
}

static void *watch(void *unused) {
    for (;;) usleep((useconds_t)(1e6 * time_between_looks())), look();
    return unused;
}

static void finish_roll_call(void) {
    if (getpid() == process) pthread_mutex_lock(&calling), pthread_mutex_unlock(&calling);
}

void start_watchdog(void) {
    sigset_t all, before;
    pthread_t thread;
    watch_board(own_board());
    if (is_ignored(TIMEOUT, NULL)) return;
    process = getpid();
    /* The program's signals are for its own threads. */
    sigfillset(&all), pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&thread, NULL, watch, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error) give_up("cannot start a thread: %s", strerror(error));
    pthread_detach(thread), atexit(finish_roll_call);
}
