#include "samples.h"

#define WIDE ((hsize_t)1 << 33)

static hid_t line(hsize_t size) { return must(H5Screate_simple(1, &size, NULL)); }

static hid_t plane(void) { return must(H5Screate_simple(2, DIMS(20, 30), NULL)); }

static hid_t growing(void) {
    return must(H5Screate_simple(2, DIMS(20, 30), DIMS(H5S_UNLIMITED, 40)));
}

static hid_t none(hid_t space) {
    must(H5Sselect_none(space));
    return space;
}

static hid_t points(hid_t space, size_t count, const hsize_t *coordinates) {
    must(H5Sselect_elements(space, H5S_SELECT_SET, count, coordinates));
    return space;
}

static hid_t slab(hid_t space, const hsize_t *start, const hsize_t *stride, const hsize_t *count,
                  const hsize_t *block) {
    must(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, stride, count, block));
    return space;
}

static hid_t box(hid_t space, H5S_seloper_t op, const hsize_t *start, const hsize_t *count) {
    must(H5Sselect_hyperslab(space, op, start, NULL, count, NULL));
    return space;
}

static hid_t two_runs(hsize_t size) {
    hid_t first = box(line(size), H5S_SELECT_SET, DIMS(1), DIMS(2));
    return box(first, H5S_SELECT_OR, DIMS(size - 3), DIMS(3));
}

static hid_t shell(void) {
    hid_t cube = must(H5Screate_simple(3, DIMS(5, 6, 7), NULL));
    box(cube, H5S_SELECT_SET, DIMS(0, 0, 0), DIMS(5, 6, 7));
    return box(cube, H5S_SELECT_NOTB, DIMS(1, 1, 1), DIMS(3, 4, 5));
}

static hid_t highest_rank(void) {
    hsize_t dims[H5S_MAX_RANK], last[H5S_MAX_RANK], ones[H5S_MAX_RANK];
    for (int i = 0; i < H5S_MAX_RANK; i++) {
        last[i] = (hsize_t)i % 3;
        dims[i] = last[i] + 1;
        ones[i] = 1;
    }
    return box(must(H5Screate_simple(H5S_MAX_RANK, dims, NULL)), H5S_SELECT_SET, last, ones);
}

void each_space(visit_t visit) {
    visit("null", must(H5Screate(H5S_NULL)));
    visit("scalar", must(H5Screate(H5S_SCALAR)));
    visit("scalar-none", none(must(H5Screate(H5S_SCALAR))));
    visit("all", plane());
    visit("empty", line(0));
    visit("growing", growing());
    visit("none", none(plane()));
    visit("rank-32", highest_rank());

    visit("points", points(plane(), 4, DIMS(19, 29, 0, 3, 7, 1, 0, 3)));
    visit("points-4", points(line(70000), 2, DIMS(65536, 2)));
    visit("points-8", points(line(WIDE), 2, DIMS(WIDE - 1, 2)));

    visit("block", box(plane(), H5S_SELECT_SET, DIMS(2, 3), DIMS(4, 5)));
    visit("three-blocks", slab(line(20), DIMS(1), DIMS(5), DIMS(3), DIMS(2)));
    visit("grid", slab(plane(), DIMS(1, 2), DIMS(4, 7), DIMS(2, 3), DIMS(3, 2)));
    visit("start-65535", box(line(70000), H5S_SELECT_SET, DIMS(65535), DIMS(2)));
    visit("block-65535", box(line(70000), H5S_SELECT_SET, DIMS(0), DIMS(65535)));
    visit("regular-8", slab(line(WIDE), DIMS(7), DIMS(WIDE / 2), DIMS(2), DIMS(3)));
    visit("huge", slab(line(4 * WIDE), DIMS(1), DIMS(3), DIMS(WIDE), DIMS(2)));
    visit("unlimited-count",
          slab(growing(), DIMS(1, 2), DIMS(4, 7), DIMS(H5S_UNLIMITED, 3), DIMS(3, 2)));
    visit("unlimited-touching",
          slab(growing(), DIMS(1, 2), DIMS(4, 7), DIMS(H5S_UNLIMITED, 3), DIMS(4, 2)));
    visit("unlimited-block",
          slab(growing(), DIMS(1, 2), DIMS(1, 7), DIMS(1, 3), DIMS(H5S_UNLIMITED, 2)));

    visit("irregular", two_runs(20));
    visit("irregular-4", two_runs(70000));
    visit("irregular-8", two_runs(WIDE));
    visit("shell", shell());
    visit("grid-and-box", box(slab(plane(), DIMS(1, 2), DIMS(4, 7), DIMS(3, 3), DIMS(3, 2)),
                              H5S_SELECT_OR, DIMS(2, 3), DIMS(1, 9)));
}
