/* h5slab-check: runs a program with libh5slab_check preloaded. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../launcher/launch.h"
#include "notice.h"
#include "rules_page.h"
#include "settings.h"

static const char usage[] =
    "usage: mpiexec -n RANKS h5slab-check PROGRAM [ARGUMENT...]\n"
    "       h5slab-check --rules\n"
    "\n"
    "Checks that all ranks make Parallel HDF5's collective calls alike.\n"
    "\n"
    "  H5SLAB_CHECK_ON_MISMATCH  abort (the default) or warn\n"
    "  H5SLAB_CHECK_TIMEOUT      seconds until it says where each rank is (60)\n"
    "  H5SLAB_CHECK_ON_TIMEOUT   warn (the default) or abort\n"
    "  H5SLAB_CHECK_IGNORE       the rules to silence, with commas between them\n"
    "  H5SLAB_CHECK_FOLDER       a folder that all ranks see, for a timeout (the current one)\n";

int main(int argc, char **argv) {
    const char *first = argc > 1 ? argv[1] : "-";
    if (!strcmp(first, "--help") || !strcmp(first, "-h")) return fputs(usage, stdout) < 0;
    if (!strcmp(first, "--rules")) return print_rules_page(), 0;
    if (!strcmp(first, "--") && argc > 2)
        argv++;
    else if (*first == '-')
        return fputs(usage, stderr), BAD_USAGE;

    if (!read_settings()) return BAD_USAGE;
    preload_library();
    char *marker = is_first_rank() ? make_temporary(MARKER_NAME) : NULL;
    require(setenv(MARKER_VARIABLE, marker ? marker : "", 1) == 0, MARKER_VARIABLE);
    if (!marker) become(argv + 1);
    int status = supervise(argv + 1, marker);
    if (unlink(marker) == 0) print_silence();
    free(marker);
    return end_as(status);
}
