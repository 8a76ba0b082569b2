#include "board.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "../settings.h"

typedef struct watched {
    const struct watched *next;
    const char *board;
} watched_t;

/* It only grows, at its head, so the watchdog reads it without a lock. */
static const watched_t *watched;

static void add_file(text_t *text, const char *path) { add_and_close_file(text, open(path, O_RDONLY | O_CLOEXEC)); }

/* PMIx names the job. PMI does not, but the ranks of a node are children of one process. */
static void add_job(text_t *text) {
    const char *name = getenv("PMIX_NAMESPACE"), *socket = getenv("PMI_FD");
    struct ucred parent = {0};
    char host[HOST_NAME_MAX + 1] = "", path[64];
    if (name) {
        add(text, "%s", name);
        return;
    }
    gethostname(host, sizeof host);
    if (socket) getsockopt(atoi(socket), SOL_SOCKET, SO_PEERCRED, &parent, &(socklen_t){sizeof parent});
    add(text, "%s %d %jd", host, parent.pid ? parent.pid : getpid(), parent.pid ? 0 : (intmax_t)time(NULL));
    snprintf(path, sizeof path, "/proc/%d/cmdline", parent.pid);
    add_file(text, path);
}

const char *own_board(void) {
    static char board[PATH_MAX];
    if (*board) return board;
    text_t job = {0};
    add_job(&job);
    snprintf(board, sizeof board, "%s/.h5slab-check-job-%016" PRIx64, settings.folder ? settings.folder : ".",
             digest_of(job.bytes, job.length));
    free(job.bytes);
    return board;
}

void watch_board(const char *board) {
    for (const watched_t *known = watched; known; known = known->next)
        if (!strcmp(known->board, board)) return;
    watched_t *head = resized(NULL, 1, sizeof *head);
    *head = (watched_t){watched, board};
    __atomic_store_n(&watched, head, __ATOMIC_RELEASE);
}

typedef struct {
    char bytes[PATH_MAX + 16];
} path_t;

/* NFS remembers that a name was missing, until its folder is opened again. */
static const char *fresh(path_t *path) {
    char *slash = strrchr(path->bytes, '/');
    *slash = 0;
    int folder = open(path->bytes, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) close(folder);
    *slash = '/';
    return path->bytes;
}

static const char *answer_path(path_t *path, const char *board, int rank) {
    snprintf(path->bytes, sizeof path->bytes, "%s/%d", board, rank);
    return fresh(path);
}

bool has_answer(const char *board, int rank) { return access(answer_path(&(path_t){""}, board, rank), F_OK) == 0; }

const char *calling_board(int rank) {
    for (const watched_t *known = __atomic_load_n(&watched, __ATOMIC_ACQUIRE); known; known = known->next) {
        path_t path;
        strcpy(path.bytes, known->board);
        if (access(fresh(&path), W_OK) == 0 && !has_answer(known->board, rank)) return known->board;
    }
    return NULL;
}

/* Its zero byte shows that an answer is whole. */
void post_answer(const char *board, int rank, const text_t *answer) {
    FILE *file = fopen(answer_path(&(path_t){""}, board, rank), "wxe");
    if (file) fwrite(answer->bytes, 1, answer->length + 1, file), fclose(file);
}

bool read_answer(const char *board, int rank, text_t *answer) {
    add_file(answer, answer_path(&(path_t){""}, board, rank));
    if (answer->length < 2 || answer->bytes[answer->length - 1]) answer->length = 0;
    return answer->length;
}

/* It is renamed first, so that no late answer keeps it from being empty. */
void remove_board(const char *board) {
    path_t done;
    snprintf(done.bytes, sizeof done.bytes, "%s-done", board);
    DIR *folder = rename(board, done.bytes) == 0 ? opendir(done.bytes) : NULL;
    if (!folder) return;
    for (struct dirent *entry; (entry = readdir(folder));) unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder), rmdir(done.bytes);
}
