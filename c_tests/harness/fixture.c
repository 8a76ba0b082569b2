#include "fixture.h"

#include <stdlib.h>
#include <string.h>

int source[CELLS], destination[CELLS];

static hid_t owned_spaces[1024];
static size_t owned_count;

void reset_arrays(void) {
    for (int i = 0; i < CELLS; i++) {
        source[i] = i;
        destination[i] = UNSET;
    }
}

int cells_changed(void) {
    int changed = 0;
    for (int i = 0; i < CELLS; i++) changed += (source[i] != i) + (destination[i] != UNSET);
    return changed;
}

hid_t owned(hid_t space) {
    if (owned_count == LENGTH(owned_spaces)) abort();
    return owned_spaces[owned_count++] = CHECK_OK(space);
}

void close_owned_spaces(void) {
    while (owned_count > 0) CHECK_OK(H5Sclose(owned_spaces[--owned_count]));
}

hid_t space_of(int rank, const hsize_t *shape) {
    return owned(H5Screate_simple(rank, shape, NULL));
}

hid_t strided(hsize_t start, hsize_t stride, hsize_t count) {
    return with_slab(SPACE(CELLS), &start, &stride, &count);
}

hid_t with_slab(hid_t space, const hsize_t *start, const hsize_t *stride, const hsize_t *count) {
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, stride, count, NULL));
    return space;
}

hid_t with_points(hid_t space, size_t count, const hsize_t *coordinates) {
    CHECK_OK(H5Sselect_elements(space, H5S_SELECT_SET, count, coordinates));
    return space;
}

hid_t with_offset(hid_t space, const hssize_t *offset) {
    CHECK_OK(H5Soffset_simple(space, offset));
    return space;
}

hid_t with_none(hid_t space) {
    CHECK_OK(H5Sselect_none(space));
    return space;
}

herr_t collect(const void *piece, size_t bytes, void *op_data) {
    collector_t *collector = op_data;
    if (collector->calls == CELLS || bytes > sizeof collector->bytes - collector->total) abort();
    memcpy(collector->bytes + collector->total, piece, bytes);
    collector->total += bytes;
    collector->sizes[collector->calls++] = bytes;
    return collector->calls == collector->failing_call ? -1 : 0;
}

herr_t feed(const void **piece, size_t *bytes, void *op_data) {
    feeder_t *feeder = op_data;
    if (feeder->calls == LENGTH(feeder->sizes)) abort();
    *piece = feeder->next;
    *bytes = feeder->sizes[feeder->calls++];
    if (feeder->next) feeder->next = (const char *)feeder->next + *bytes;
    return feeder->calls == feeder->failing_call ? -1 : 0;
}

herr_t refill(void *buffer, size_t *bytes, void *feeder) {
    const void *piece;
    herr_t status = feed(&piece, bytes, feeder);
    memcpy(buffer, piece, *bytes);
    return status;
}
