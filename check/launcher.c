/* h5slab-check: runs a program with libh5slab_check preloaded. */
#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "notice.h"
#include "rules_page.h"
#include "settings.h"

enum { BAD_USAGE = 2, CANNOT_START = 126, NOT_FOUND = 127 };

static const char usage[] =
    "usage: mpiexec -n RANKS h5slab-check PROGRAM [ARGUMENT...]\n"
    "       h5slab-check --rules\n"
    "\n"
    "Checks that all ranks make Parallel HDF5's collective calls alike.\n"
    "\n"
    "  H5SLAB_CHECK_ON_MISMATCH  abort (the default) or warn\n"
    "  H5SLAB_CHECK_TIMEOUT      seconds until it says who is waiting (60)\n"
    "  H5SLAB_CHECK_ON_TIMEOUT   warn (the default) or abort\n";

static pid_t child;

static void require(bool is_done, const char *what) {
    if (is_done) return;
    int cause = errno;
    fprintf(stderr, PREFIX "%s: %s\n", what, strerror(cause));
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
static void preload_library(void) {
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

static void become(char **command, const char *marker) {
    setenv(MARKER_VARIABLE, marker, 1);
    execvp(command[0], command);
    int cause = errno;
    unlink(marker);
    errno = cause;
    require(false, command[0]);
}

/* A signal from the terminal or to the whole group has reached the program already, but cannot be
 * told from one that has not. */
static void pass_on(int signal_number) { kill(child, signal_number); }

/* Runs the program, says if it made no call, and ends as it did. */
static int supervise(char **command) {
    char *marker;
    const char *folder = getenv("TMPDIR");
    require(asprintf(&marker, "%s/" MARKER_NAME "XXXXXX", folder ? folder : "/tmp") >= 0, "TMPDIR");
    int made = mkstemp(marker);
    require(made >= 0 && close(made) == 0, marker);
    require((child = fork()) >= 0, "fork");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        become(command, marker);
    }
    const int passed[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < sizeof passed / sizeof *passed; i++)
        sigaction(passed[i], &(struct sigaction){.sa_handler = pass_on, .sa_flags = SA_RESTART}, NULL);

    int status;
    require(waitpid(child, &status, 0) == child, "waitpid");
    if (unlink(marker) == 0) print_silence();
    free(marker);
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    signal(WTERMSIG(status), SIG_DFL);
    prctl(PR_SET_DUMPABLE, 0); /* Our core file would replace the program's. */
    return raise(WTERMSIG(status));
}

int main(int argc, char **argv) {
    const char *first = argc > 1 ? argv[1] : "-";
    if (!strcmp(first, "--help") || !strcmp(first, "-h")) return fputs(usage, stdout) < 0;
    if (!strcmp(first, "--rules")) return print_rules_page(), 0;
    if (!strcmp(first, "--") && argc > 2)
        argv++;
    else if (*first == '-')
        return fputs(usage, stderr), BAD_USAGE;

    settings_t settings;
    if (!read_settings(&settings)) return BAD_USAGE;
    preload_library();
    if (!is_first_rank()) become(argv + 1, "");
    return supervise(argv + 1);
}
