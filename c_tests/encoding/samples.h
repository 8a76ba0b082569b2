/* Dataspaces and types by name, built with whichever library the program is linked to. The fixed
 * encodings are judged by these, so a sample may be added but never changed. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include <hdf5.h>

#define DIMS(...) ((const hsize_t[]){__VA_ARGS__})

/* Takes over the id. */
typedef void (*visit_t)(const char *name, hid_t id);

void each_space(visit_t visit);
void each_type(visit_t visit);

/* Passes on a call's result, or ends the program if it failed. */
hid_t must(hid_t result);

#endif
