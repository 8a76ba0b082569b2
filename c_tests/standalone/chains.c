/* Selections that are built as a chain of new dataspaces, each from the one before. They share what
 * they have in common, and must not show it. */
#include "brute_force.h"

enum { SIDE = 40, STEPS = 150 };

static herr_t mark(hsize_t *start, hsize_t length, void *found) {
    memset((char *)found + start[0] * SIDE + start[1], 1, length);
    return 0;
}

static void check_link(hid_t space, const char *model) {
    char found[SIDE * SIDE] = {0};
    long long count = 0;
    for (size_t i = 0; i < sizeof found; i++) count += model[i];
    CHECK_EQ(H5Sget_select_npoints(space), count);
    CHECK_OK(H5Sselect_iterate(space, mark, found));
    CHECK(memcmp(found, model, sizeof found) == 0);
}

static hid_t next_link(hid_t last, H5S_seloper_t op, const hsize_t *start, const hsize_t *count) {
    size_t way = random_below(4);
    if (way == 0) return H5Scombine_hyperslab(last, op, start, NULL, count, NULL);
    if (way == 1) {
        hid_t copy = H5Scopy(last);
        return H5Sselect_hyperslab(copy, op, start, NULL, count, NULL) < 0 ? -1 : copy;
    }
    hid_t box = with_slab(H5Screate_simple(2, DIMS(SIDE, SIDE), NULL), start, NULL, count);
    hid_t next = way == 2 ? H5Scombine_select(last, op, box)
                          : H5Scombine_select(box, op == H5S_SELECT_NOTB ? H5S_SELECT_NOTA : op, last);
    CHECK_OK(H5Sclose(box));
    return next;
}

static void every_link_keeps_its_own_selection(void) {
    static char models[STEPS][SIDE * SIDE];
    const H5S_seloper_t ops[] = {H5S_SELECT_OR, H5S_SELECT_XOR, H5S_SELECT_NOTB};
    hid_t links[STEPS];
    for (int round = 0; round < SCALED(40); round++) {
        describe_case("round %d", round);
        links[0] = with_slab(H5Screate_simple(2, DIMS(SIDE, SIDE), NULL), DIMS(0, 0), NULL, DIMS(1, SIDE));
        memset(*models, 1, SIDE);
        H5S_seloper_t op = ops[round % 2];
        for (size_t step = 1; step < STEPS; step++) {
            /* The first row stays, so that no link is empty. Some chains branch. */
            size_t from = random_below(9) ? step - 1 : random_below(step);
            const hsize_t start[] = {1 + random_below(SIDE - 4), random_below(SIDE - 3)};
            const hsize_t count[] = {1 + random_below(3), 1 + random_below(3)};
            if (random_below(25) == 0) op = ops[random_below(3)];
            links[step] = CHECK_OK(next_link(links[from], op, start, count));
            memcpy(models[step], models[from], sizeof *models);
            for (hsize_t i = 0; i < count[0] * count[1]; i++) {
                char *cell = &models[step][(start[0] + i / count[1]) * SIDE + start[1] + i % count[1]];
                *cell = op == H5S_SELECT_OR || (op == H5S_SELECT_XOR && !*cell);
            }
            size_t asked = random_below(20 * step);
            if (asked <= step) check_link(links[asked], models[asked]);
        }
        for (size_t step = 0; step < STEPS; step++) {
            check_link(links[step * 7 % STEPS], models[step * 7 % STEPS]);
            CHECK_OK(H5Sclose(links[step * 7 % STEPS]));
        }
    }
}

int main(void) {
    RUN(every_link_keeps_its_own_selection);
    return finish();
}
