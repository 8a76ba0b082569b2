/* A gather through libh5slab_hosted, the import of its selection included, against the host's own
 * H5Dgather. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum { ALL, BOX, STRIDED, SHORT_RUNS, LONG_RUNS, POINTS, KINDS };
static const char *const kind_names[] = {"all", "box", "strided", "short_runs", "long_runs", "points"};

typedef struct {
    hid_t space;
    size_t bytes;
    float *array, *packed;
} job;

static void gather(void *data, int who) {
    job *j = data;
    hid_t type = H5T_NATIVE_FLOAT;
    if ((who ? H5Dgather_convert(j->space, j->array, type, type, j->bytes, j->packed, NULL, NULL, 0)
             : H5Dgather(j->space, j->array, type, j->bytes, j->packed, NULL, NULL)) < 0)
        die("a gather failed", who ? "h5slab" : "HDF5");
}

/* Each row of the array gets `side` elements, in runs of 1 to `longest`. */
static void select_runs(hid_t space, hsize_t side, hsize_t longest) {
    uint64_t state = 1;
    hid_t row_space = H5Scopy(space);
    H5Sselect_none(space);
    for (hsize_t row = 0; row < side; row++) {
        H5Sselect_none(row_space);
        for (hsize_t left = side, column = row % 2; left > 0;) {
            hsize_t run = 1 + next_random(&state) % longest;
            run = run < left ? run : left;
            H5Sselect_hyperslab(row_space, H5S_SELECT_OR, (hsize_t[]){row, column}, NULL,
                                (hsize_t[]){1, 1}, (hsize_t[]){1, run});
            left -= run;
            column += run + 1 + next_random(&state) % run;
        }
        if (row == 0)
            H5Sselect_copy(space, row_space);
        else
            H5Smodify_select(space, H5S_SELECT_OR, row_space);
    }
    H5Sclose(row_space);
}

/* `side` squared elements, of an array that is at most twice as large each way. */
static hid_t selection(int kind, hsize_t side) {
    hsize_t edge = kind == ALL ? side : 2 * side, stride = kind == STRIDED ? 2 : 1;
    hid_t space = H5Screate_simple(2, (hsize_t[]){edge, edge}, NULL);
    if (kind == BOX || kind == STRIDED)
        H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){1, 1}, (hsize_t[]){stride, stride},
                            (hsize_t[]){side, side}, NULL);
    if (kind == SHORT_RUNS || kind == LONG_RUNS) select_runs(space, side, kind == SHORT_RUNS ? 8 : 64);
    if (kind == POINTS) {
        uint64_t state = 1;
        hsize_t *points = allocate(2 * side * side * sizeof *points);
        for (size_t i = 0; i < 2 * side * side; i++) points[i] = next_random(&state) % edge;
        H5Sselect_elements(space, H5S_SELECT_SET, side * side, points);
        free(points);
    }
    return space;
}

int main(int argc, char **argv) {
    printf("%-22s %12s %12s %7s   target 0.91\n", "case", "HDF5 us", "h5slab us", "ratio");
    for (int kind = 0; kind < KINDS; kind++) {
        for (size_t side = 128; side <= 1024; side *= 2) {
            char name[64];
            size_t bytes = side * side * sizeof(float);
            snprintf(name, sizeof name, "%s_%zuKiB", kind_names[kind], bytes / KIB);
            if (argc > 1 && !strstr(name, argv[1])) continue;
            job j = {selection(kind, side), bytes, allocate(4 * bytes), allocate(bytes)};
            fill_pattern(j.array, 4 * bytes, 2);
            double best[2];
            hold_contest(&(contest){.name = name, .contenders = 2, .run = gather, .data = &j,
                                    .output = j.packed, .output_bytes = bytes, .rounds = 25,
                                    .round_seconds = 0.001},
                         best);
            printf("%-22s %12.2f %12.2f %7.2f\n", name, 1e6 * best[0], 1e6 * best[1], best[0] / best[1]);
            H5Sclose(j.space);
            free(j.array);
            free(j.packed);
        }
    }
    return 0;
}
