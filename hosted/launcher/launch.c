#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t child;

void require(bool is_done, const char *what) {
    if (is_done) return;
    int cause = errno;
    fprintf(stderr, LAUNCHER ": %s: %s\n", what, strerror(cause));
    exit(cause == ENOENT ? NOT_FOUND : CANNOT_START);
}

static void set_joined(const char *variable, const char *first, const char *second) {
    char *list;
    bool has_both = first && *first && second && *second;
    require(asprintf(&list, "%s%s%s", first ? first : "", has_both ? ":" : "", second ? second : "") >= 0 &&
                setenv(variable, list, 1) == 0,
            variable);
    free(list);
}

/* Last in the list, as a sanitizer's library must be first. */
void preload_library(void) {
    char *self = realpath("/proc/self/exe", NULL), *relative;
    require(self && asprintf(&relative, "%s/" LIBRARY_FROM_HERE, dirname(self)) >= 0, "/proc/self/exe");
    char *library = realpath(relative, NULL);
    require(library, relative);
    /* LD_PRELOAD cannot hold a space, but the search path can. */
    bool has_space = strchr(library, ' ');
    set_joined("LD_PRELOAD", getenv("LD_PRELOAD"), has_space ? strrchr(library, '/') + 1 : library);
    if (has_space) set_joined("LD_LIBRARY_PATH", getenv("LD_LIBRARY_PATH"), dirname(library));
    free(self), free(relative), free(library);
}

char *make_temporary(const char *name) {
    char *path;
    const char *folder = getenv("TMPDIR");
    require(asprintf(&path, "%s/%sXXXXXX", folder && *folder ? folder : "/tmp", name) >= 0, "TMPDIR");
    int made = mkstemp(path);
    require(made >= 0 && close(made) == 0, path);
    /* The program may change its folder. */
    char *whole = realpath(path, NULL);
    require(whole, path);
    free(path);
    return whole;
}

void become(char **command) {
    execvp(command[0], command);
    require(false, command[0]);
    abort();
}

/* A signal from the terminal has reached the program already. So has one to the whole group, but that
 * cannot be told from one to the launcher alone. */
static void pass_on(int signal_number, siginfo_t *origin, void *context) {
    (void)context;
    if (origin->si_code != SI_KERNEL || signal_number == SIGHUP) kill(child, signal_number);
}

int supervise(char **command, const char *temporary) {
    /* It closes in silence if the program starts. */
    int failure[2], cause = 0, status;
    require(pipe2(failure, O_CLOEXEC) == 0 && (child = fork()) >= 0, "fork");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execvp(command[0], command);
        _exit(write(failure[1], &errno, sizeof errno) < 0);
    }
    const int passed[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_RESTART | SA_SIGINFO};
    for (size_t i = 0; i < sizeof passed / sizeof *passed; i++) sigaction(passed[i], &action, NULL);
    close(failure[1]);
    bool has_failed = read(failure[0], &cause, sizeof cause) > 0;
    require(waitpid(child, &status, 0) == child, "waitpid");
    if (has_failed) unlink(temporary), errno = cause;
    require(!has_failed, command[0]);
    return status;
}

int end_as(int status) {
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    signal(WTERMSIG(status), SIG_DFL);
    prctl(PR_SET_DUMPABLE, 0); /* Our core file would replace the program's. */
    return raise(WTERMSIG(status));
}
