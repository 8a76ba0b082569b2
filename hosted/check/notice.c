#include "notice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char has_intercepted;

void note_interception(void) {
    if (__atomic_test_and_set(&has_intercepted, __ATOMIC_RELAXED)) return;
    const char *marker = getenv(MARKER_VARIABLE);
    if (marker && strstr(marker, "/" MARKER_NAME)) unlink(marker);
}

void report_silence(void) {
    if (!has_intercepted && !getenv(MARKER_VARIABLE) && is_first_rank()) print_silence();
}

void print_silence(void) {
    fputs(PREFIX "no HDF5 call was intercepted on rank 0, so nothing was checked there. If the "
                 "program has HDF5 linked in statically, link it with libh5slab_check.a.\n",
          stderr);
}
