/* Tells the user of a run in which nothing was checked. The library cannot do that alone, since a
 * static program never loads it. So the launcher makes a file, which the first call removes. */
#ifndef NOTICE_H
#define NOTICE_H

#include <stdbool.h>
#include <stdlib.h>

#define PREFIX "h5slab-check: "
/* Names that file. It is empty on the ranks that leave the notice to the first. */
#define MARKER_VARIABLE "H5SLAB_CHECK_MARKER"
#define MARKER_NAME "h5slab-check-"

/* By what the job's launcher says, since MPI may not be running. 0 outside a job. */
static inline int launched_rank(void) {
    const char *names[] = {"PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (getenv(names[i])) return atoi(getenv(names[i]));
    return 0;
}

static inline bool is_first_rank(void) { return launched_rank() == 0; }

void note_interception(void);

/* At a process's end. It leaves the notice to a launcher, if there is one. */
void report_silence(void);

void print_silence(void);

#endif
