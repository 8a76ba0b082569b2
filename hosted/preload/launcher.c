/* h5slab-run: runs a program with libh5slab_preload. */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../launcher/launch.h"
#include "tally.h"

enum { MOST_THREADS = 1024 };

static const char usage[] =
    "usage: h5slab-run [--threads N] [--report] PROGRAM [ARGUMENT...]\n"
    "\n"
    "Runs a program with faster H5Dread and H5Dwrite, for any shared HDF5 from 1.12 to 2.x.\n"
    "\n"
    "  --threads N  decode chunks on up to N threads (1)\n"
    "  --report     end with how many reads h5slab took, and why it left the others\n";

static void print_counts(const tally_t *tally, direction_t direction, const char *calls) {
    uint64_t taken = tally->of[direction].taken, failed = tally->of[direction].failed, all = taken + failed;
    const uint64_t *left = tally->of[direction].left;
    for (int reason = 0; reason < REASONS; reason++) all += left[reason];
    if (all == 0 && direction == WRITES) return;
    fprintf(stderr, LAUNCHER ": took %" PRIu64 " of %" PRIu64 " %s, %" PRIu64 " bytes\n", taken, all, calls,
            tally->of[direction].bytes);
    if (all == 0) fputs(LAUNCHER ": no call of H5Dread came; a statically linked HDF5 is out of reach\n", stderr);
    if (failed) fprintf(stderr, LAUNCHER ":   %" PRIu64 " failed\n", failed);
    for (int reason = 0; reason < REASONS; reason++)
        if (left[reason])
            fprintf(stderr, LAUNCHER ":   left %" PRIu64 " to HDF5: %.*s\n", left[reason], (int)sizeof *tally->words,
                    tally->words[reason]);
}

static int run_and_report(char **command) {
    tally_t tally = {0};
    char *path = make_temporary(LAUNCHER "-");
    /* The zeros are written, so that a full disk fails here and not in the program. */
    FILE *file = fopen(path, "w+e");
    bool is_made = file && fwrite(&tally, sizeof tally, 1, file) == 1 && fflush(file) == 0;
    if (!is_made) unlink(path);
    require(is_made && setenv(TALLY_VARIABLE, path, 1) == 0, path);
    int status = supervise(command, path);
    unlink(path);
    require(pread(fileno(file), &tally, sizeof tally, 0) == sizeof tally, path);
    print_counts(&tally, READS, "reads");
    print_counts(&tally, WRITES, "writes");
    fclose(file), free(path);
    return end_as(status);
}

static void set_threads(const char *text) {
    char *end, digits[8];
    long threads = strtol(text, &end, 10);
    if (*end || threads < 1 || threads > MOST_THREADS) {
        fprintf(stderr, LAUNCHER ": --threads cannot be \"%s\": it accepts a whole number from 1 to %d\n", text,
                MOST_THREADS);
        exit(BAD_USAGE);
    }
    snprintf(digits, sizeof digits, "%ld", threads);
    require(setenv("H5SLAB_THREADS", digits, 1) == 0, "H5SLAB_THREADS");
}

int main(int argc, char **argv) {
    const struct option options[] = {
        {"threads", required_argument, NULL, 't'}, {"report", no_argument, NULL, 'r'}, {"help", no_argument, NULL, 'h'}, {0}};
    bool reports = false;
    for (int option; (option = getopt_long(argc, argv, "+h", options, NULL)) != -1;) {
        switch (option) {
        case 't': set_threads(optarg); break;
        case 'r': reports = true; break;
        case 'h': return fputs(usage, stdout) < 0;
        default: return fputs(usage, stderr), BAD_USAGE;
        }
    }
    if (optind == argc) return fputs(usage, stderr), BAD_USAGE;
    preload_library();
    if (!reports) become(argv + optind);
    return run_and_report(argv + optind);
}
