/* Random nested datatypes and selections, with the place of every basic element worked out apart. */
#ifndef RANDOM_TYPES_H
#define RANDOM_TYPES_H

#include <stdio.h>

#include "brute_force.h"

enum { MOST_LEAVES = 1024, LEAF_KINDS = 5 };

typedef struct {
    size_t offset, size;
    hid_t type; /* A predefined one. */
} leaf_t;

typedef struct {
    hid_t id;
    size_t size, count;
    leaf_t leaves[MOST_LEAVES];
} nested_t;

/* The caller closes out->id. The leaves are of the first `kinds` kinds, and `depth` is at most 4. */
static inline void random_type(nested_t *out, int depth, size_t kinds) {
    const hid_t basics[LEAF_KINDS] = {H5T_NATIVE_INT, H5T_NATIVE_DOUBLE, H5T_NATIVE_UCHAR,
                                      H5T_NATIVE_SHORT, H5T_VAX_F32};
    size_t way = depth ? random_below(5) : 0;
    if (way == 0) {
        hid_t basic = basics[random_below(kinds)];
        int is_enum = basic == H5T_NATIVE_INT && random_below(4) == 0;
        out->id = CHECK_OK(is_enum ? H5Tenum_create(basic) : H5Tcopy(basic));
        if (is_enum) CHECK_OK(H5Tenum_insert(out->id, "one", &(int){1}));
        out->size = H5Tget_size(basic), out->count = 1;
        out->leaves[0] = (leaf_t){0, out->size, basic};
        return;
    }
    size_t parts = 1 + random_below(4), offsets[4];
    hid_t ids[4];
    nested_t *part = malloc(sizeof *part);
    out->size = out->count = 0;
    for (size_t i = 0; i < parts; i++) {
        if (way > 2 || i == 0) random_type(part, depth - 1, kinds);
        if (way > 2 && random_below(3) == 0) out->size += random_below(6);
        ids[i] = part->id, offsets[i] = out->size;
        for (size_t k = 0; k < part->count; k++) {
            out->leaves[out->count] = part->leaves[k];
            out->leaves[out->count++].offset += out->size;
        }
        out->size += part->size;
    }
    if (way <= 2) {
        out->id = CHECK_OK(H5Tarray_create2(part->id, 2, DIMS(1, parts)));
        CHECK_OK(H5Tclose(part->id));
    } else {
        out->size += random_below(2) * 4;
        out->id = CHECK_OK(H5Tcreate(H5T_COMPOUND, out->size));
        while (parts--) {
            CHECK_OK(H5Tinsert(out->id, (char[]){(char)('a' + parts), 0}, offsets[parts], ids[parts]));
            CHECK_OK(H5Tclose(ids[parts]));
        }
    }
    free(part);
}

/* A union of a few lattices in a cube, so that loops, tables and shared rows all occur. */
static inline selection_t random_lattices(void) {
    enum { SIDE = 12, WIDE = 40, ALL = SIDE * SIDE * WIDE };
    const hsize_t dims[] = {SIDE, SIDE, WIDE};
    selection_t made = {RAGGED, with_none(space_of(3, dims)), 0, ALL, calloc(ALL, sizeof(hsize_t))};
    byte_t *is_selected = calloc(ALL, 1);
    for (size_t left = 1 + random_below(3); left--;) {
        hsize_t start[3], stride[3], count[3], block[3];
        for (int d = 0; d < 3; d++) {
            start[d] = random_below(4), block[d] = 1 + random_below(2);
            stride[d] = block[d] + random_below(3);
            count[d] = 1 + random_below((dims[d] - start[d]) / stride[d]);
        }
        CHECK_OK(H5Sselect_hyperslab(made.space, H5S_SELECT_OR, start, stride, count, block));
        for (size_t i = 0; i < ALL; i++) {
            const hsize_t at[] = {i / WIDE / SIDE, i / WIDE % SIDE, i % WIDE};
            int inside = 1;
            for (int d = 0; d < 3; d++)
                inside &= at[d] >= start[d] && (at[d] - start[d]) / stride[d] < count[d] &&
                          (at[d] - start[d]) % stride[d] < block[d];
            is_selected[i] |= (byte_t)inside;
        }
    }
    for (size_t i = 0; i < ALL; i++)
        if (is_selected[i]) made.at[made.count++] = i;
    free(is_selected);
    return made;
}

/* The caller frees `at`. */
static inline selection_t random_selection(void) {
    int kind = (int)random_below(KINDS + 2);
    if (kind == PACKED || kind >= KINDS) return random_lattices();
    return selection_of(kind, 1 + random_below(9), 1 + random_below(9));
}

/* Basic element k of a selection, with its offset in the array. */
static inline leaf_t leaf_at(const selection_t *selection, const nested_t *type, size_t k) {
    leaf_t leaf = type->leaves[k % type->count];
    leaf.offset += selection->at[k / type->count] * type->size;
    return leaf;
}

#endif
