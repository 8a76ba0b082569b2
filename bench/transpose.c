/* Square arrays from C order to Fortran order, beside the plain double loop. */
#include "harness.h"

#include <stdio.h>
#include <string.h>

enum { LOOP, OURS, LARGEST_SIDE = 4100 };

static api library;
static void *source, *output;

typedef struct {
    const char *name, *from, *to;
    void (*loop)(size_t side);
    size_t side;
} job;

#define LOOP_OF(name, From, To)                                                                    \
    static void name(size_t side) {                                                                \
        const From *restrict from = source;                                                        \
        To *restrict to = output;                                                                  \
        for (size_t i = 0; i < side; i++)                                                          \
            for (size_t j = 0; j < side; j++)                                                      \
                to[i * side + j] = (To)from[j * side + i];                                         \
    }
LOOP_OF(doubles, double, double)
LOOP_OF(floats, float, float)
LOOP_OF(bytes, uint8_t, uint8_t)
LOOP_OF(narrowed, double, float)

static void run(void *data, int who) {
    const job *j = data;
    if (who == LOOP) {
        j->loop(j->side);
        return;
    }
    hid_t from = predefined(&library, j->from), to = predefined(&library, j->to);
    hssize_t size = (hssize_t)library.H5Tget_size(to);
    hsize_t dims[] = {j->side, j->side};
    h5slab_plan_options_t options = {.size = sizeof options,
                                     .src = {.dims = dims, .rank = 2},
                                     .dst.strides = (hssize_t[]){size, size * (hssize_t)j->side}};
    library.h5slab_transfer(H5S_ALL, source, from, H5S_ALL, output, to, &options);
}

int main(int argc, char **argv) {
    if (argc != 3)
        die("usage", "transpose LIBH5SLAB FILTER");
    library = load_api(argv[1]);
    size_t most = LARGEST_SIDE * LARGEST_SIDE, sides[] = {100, 500, 512, 2000, 2048, 4000, 4096, 4100};
    source = allocate(8 * most), output = allocate(8 * most);
    job jobs[] = {{"double", "NATIVE_DOUBLE", "NATIVE_DOUBLE", doubles, 0},
                  {"float", "NATIVE_FLOAT", "NATIVE_FLOAT", floats, 0},
                  {"uint8", "NATIVE_UINT8", "NATIVE_UINT8", bytes, 0},
                  {"narrowed", "NATIVE_DOUBLE", "NATIVE_FLOAT", narrowed, 0}};
    printf("ns an element       loop  h5slab  x loop\n");
    for (job *j = jobs; j < jobs + LENGTH(jobs); j++) {
        if (!strstr(j->name, argv[2]))
            continue;
        fill_small_numbers(&library, predefined(&library, j->from), most, source);
        for (size_t s = 0; s < LENGTH(sides); s++) {
            double best[2];
            size_t elements = sides[s] * sides[s];
            j->side = sides[s];
            hold_contest(&(contest){.name = j->name, .contenders = 2, .run = run, .data = j,
                                    .output = output, .rounds = 4, .round_seconds = 0.002,
                                    .output_bytes = elements * library.H5Tget_size(predefined(&library, j->to))},
                         best);
            printf("%-9s %5zu  %7.2f %7.2f %7.2f\n", j->name, j->side, best[LOOP] * 1e9 / (double)elements,
                   best[OURS] * 1e9 / (double)elements, best[LOOP] / best[OURS]);
        }
    }
    return 0;
}
