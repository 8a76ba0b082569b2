#include <inttypes.h>
#include <stdlib.h>

#include "describe.h"
#include "output.h"

void add_dims(text_t *text, const hsize_t *dims, int rank) {
    add(text, "%c", SHAPE_MARK);
    for (int i = 0; dims && i < rank; i++) {
        if (dims[i] == H5S_UNLIMITED)
            add(text, "%sunlimited", i ? " x " : "");
        else
            add(text, "%s%ju", i ? " x " : "", (uintmax_t)dims[i]);
    }
    add(text, "%c", SHAPE_MARK);
}

void add_extent(text_t *text, hid_t space) {
    hsize_t dims[H5S_MAX_RANK], most[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(space, dims, most), fixed = 0;
    if (rank <= 0) {
        H5S_class_t kind = H5Sget_simple_extent_type(space);
        add(text, kind == H5S_SCALAR ? "scalar" : kind == H5S_NULL ? "null" : "not a dataspace");
        return;
    }
    add(text, "dims "), add_dims(text, dims, rank);
    while (fixed < rank && dims[fixed] == most[fixed]) fixed++;
    if (fixed < rank) add(text, ", maxdims "), add_dims(text, most, rank);
}

typedef struct {
    uint64_t digest, start, end;
} runs_t;

static void add_run(runs_t *runs, uint64_t start, uint64_t length) {
    if (start != runs->end) runs->digest = digest_of(runs, sizeof *runs), runs->start = start;
    runs->end = start + length;
}

#if H5_VERSION_GE(1, 12, 0)
static void add_runs(runs_t *runs, hid_t space) {
    enum { BATCH = 64 };
    hsize_t starts[BATCH];
    size_t lengths[BATCH], count, elements;
    hid_t iterator = H5Ssel_iter_create(space, 1, 0);
    while (H5Ssel_iter_get_seq_list(iterator, BATCH, SIZE_MAX, &count, &elements, starts, lengths) >= 0 && count)
        for (size_t i = 0; i < count; i++) add_run(runs, starts[i], lengths[i]);
    H5Ssel_iter_close(iterator);
}
#else
static herr_t add_element(void *element, hid_t type, unsigned rank, const hsize_t *point, void *runs) {
    (void)type, (void)rank, (void)point;
    return add_run(runs, (uintptr_t)element - (uintptr_t)runs, 1), 0;
}

/* H5Diterate only adds offsets to its buffer, so any address will do. */
static void add_runs(runs_t *runs, hid_t space) { H5Diterate(runs, H5T_NATIVE_CHAR, space, add_element, runs); }
#endif

/* The same for the same elements in the same order, however they were selected. */
static uint64_t digest_of_runs(hid_t space) {
    runs_t runs = {0};
    add_runs(&runs, space);
    return digest_of(&runs, sizeof runs);
}

void add_bounds(text_t *text, hid_t space) {
    hsize_t first[H5S_MAX_RANK], last[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_ndims(space);
    hssize_t count = H5Sget_select_npoints(space);
    add(text, "%jd element%s", (intmax_t)count, count == 1 ? "" : "s");
    if (rank <= 0 || H5Sget_select_bounds(space, first, last) < 0) return;
    add(text, " from "), add_dims(text, first, rank), add(text, " to "), add_dims(text, last, rank);
}

uint64_t digest_of_selection(hid_t space) {
    hsize_t numbers[4][H5S_MAX_RANK] = {{0}}, count = (hsize_t)H5Sget_select_npoints(space), box = 1;
    size_t rank = (size_t)H5Sget_simple_extent_ndims(space), size = rank * sizeof(hsize_t);
    bool has_points = H5Sget_select_type(space) == H5S_SEL_POINTS;
    H5Sget_select_bounds(space, numbers[0], numbers[1]);
    for (size_t i = 0; i < rank; i++) box *= numbers[1][i] - numbers[0][i] + 1;
    uint64_t bounds = mixed(digest_of(numbers[0], size), digest_of(numbers[1], size));
    if (count == box && (count == 1 || !has_points)) return bounds;

    if (!has_points && H5Sis_regular_hyperslab(space) > 0) {
        H5Sget_regular_hyperslab(space, numbers[0], numbers[1], numbers[2], numbers[3]);
        return mixed(bounds, digest_of(numbers, sizeof numbers));
    }
    hsize_t corners = has_points ? count : 2 * (hsize_t)H5Sget_select_hyper_nblocks(space);
    hsize_t *list = resized(NULL, corners, size);
    has_points ? H5Sget_select_elem_pointlist(space, 0, count, list) : H5Sget_select_hyper_blocklist(space, 0, corners / 2, list);
    uint64_t digest = mixed(bounds + has_points, digest_of(list, corners * size));
    free(list);
    return digest;
}

void add_selection(text_t *text, hid_t space) {
    hsize_t numbers[4][H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_ndims(space);
    hssize_t count = H5Sget_select_npoints(space);
    if (count > 0 && H5Sget_select_bounds(space, numbers[0], numbers[1]) >= 0) {
        add_bounds(text, space), add(text, " (digest %016" PRIx64 ")", digest_of_runs(space));
    } else if (count < 0 && H5Sget_regular_hyperslab(space, numbers[0], numbers[1], numbers[2], numbers[3]) >= 0) {
        const char *names[] = {"start ", ", stride ", ", count ", ", block "};
        for (int i = 0; i < 4; i++) add(text, "%s", names[i]), add_dims(text, numbers[i], rank);
    } else {
        add(text, "no elements");
    }
}
