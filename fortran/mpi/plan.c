/* Plans an exchange of Fortran's parts. A rank whose argument is refused here still takes part, with
 * one that the C call refuses, so that no other rank waits for it. */
#include <stdlib.h>

#include "box.h"

/* What is had or wanted, for the C call. Each list has room for an item for each part. */
typedef struct {
    parts_t given;
    array_t *arrays;
    size_t arrays_read;
    h5slab_part_t *parts;
    /* These serve instead for the fields of boxes. */
    box_t *shapes;
    h5slab_box_t *boxes;
    size_t box_count;
} side_t;

/* The module's boxes_t. */
typedef struct {
    int64_t count; /* negative for an array of several dimensions */
    const given_box_t *list;
    int64_t *columns; /* of one box after another */
} boxes_t;

static void *new_list(size_t count, size_t size) {
    void *list = calloc(count + 1, size);
    if (!list) h5slab_report_error("there is no memory for the lists of parts");
    return list;
}

/* Reads the next array, and gives it a type. */
static array_t *next_array(side_t *side) {
    const part_t *part = part_at(side->given, side->arrays_read);
    array_t *array = &side->arrays[side->arrays_read];
    if (!part_read(side->given, side->arrays_read, array)) return NULL;
    side->arrays_read++;
    return array_type(array, part->has_type ? &part->type : NULL) ? array : NULL;
}

static bool read_parts(side_t *side) {
    const size_t count = side->given.count;
    if (!(side->arrays = new_list(count, sizeof *side->arrays)) ||
        !(side->parts = new_list(count, sizeof *side->parts)))
        return false;
    for (size_t i = 0; i < count; i++) {
        const part_t *part = part_at(side->given, i);
        const array_t *array = next_array(side);
        if (!array || !array_takes_space(array, part->mem_space)) return false;
        if (part->number < 0) return array_refuse(array, "array is %d, which is negative", part->number);
        side->parts[i] = (h5slab_part_t){(unsigned)part->number, part->space, part->mem_space, array->type};
        if (part->mem_space == H5S_ALL &&
            (side->parts[i].mem_space = H5Screate_simple((int)array->memory.rank, array->dims, NULL)) < 0)
            return false;
    }
    return true;
}

/* The k-th field of each box is of array k. Neighbours of one type make one box, which costs less. */
static bool read_fields(side_t *side, const boxes_t *boxes, const char *name) {
    const size_t count = side->given.count, box_count = (size_t)boxes->count;
    if (boxes->count < 0)
        return array_refuse(&(array_t){.name = name}, "it must be one box, or a list of one dimension");
    if (box_count == 0 ? count > 0 : count % box_count != 0)
        return array_refuse(&(array_t){.name = side->given.name},
                            "%zu fields cannot be dealt out evenly to %zu boxes", count, box_count);
    if (!(side->arrays = new_list(count, sizeof *side->arrays)) ||
        !(side->boxes = new_list(count, sizeof *side->boxes)) ||
        !(side->shapes = new_list(box_count, sizeof *side->shapes)))
        return false;
    int64_t *columns = boxes->columns;
    for (size_t i = 0; i < box_count; i++) {
        box_t *shape = &side->shapes[i];
        if (!box_read(shape, &boxes->list[i], columns, name, i)) return false;
        if (boxes->list[i].column_count > 0) columns += boxes->list[i].column_count;
        h5slab_box_t *last = NULL;
        for (unsigned field = 0; field < count / box_count; field++) {
            const array_t *array = next_array(side);
            if (!array || !box_fits(shape, array, side->arrays_read - 1)) return false;
            if (!last || last->type != array->type) {
                *(last = &side->boxes[side->box_count++]) = shape->box;
                last->type = array->type, last->array = field;
            }
            last->fields++;
        }
    }
    return true;
}

static void release(side_t *side) {
    for (size_t i = 0; i < side->arrays_read; i++) {
        array_release(&side->arrays[i]);
        if (side->parts && part_at(side->given, i)->mem_space == H5S_ALL && side->parts[i].mem_space > 0)
            close_keeping_errors(H5Sclose, side->parts[i].mem_space);
    }
    free(side->arrays), free(side->parts), free(side->shapes), free(side->boxes);
}

/* Without `have_boxes` the parts have dataspaces. With them, but without `want_boxes`, it is a halo. */
void h5slab_f_exchange_plan(const MPI_Fint *handle, const CFI_cdesc_t *have, const CFI_cdesc_t *want,
                            hid_t *exchange, int *hdferr, const int *op, const int *flags,
                            const boxes_t *have_boxes, const boxes_t *want_boxes) {
    USE_FORTRAN_NOTATION;
    const bool is_halo = have_boxes && !want_boxes;
    const h5slab_exchange_options_t options = {sizeof options, op ? *op : 0, flags ? (unsigned)*flags : 0};
    const MPI_Comm comm = comm_of(handle);
    side_t had = {.given = parts_of(have, is_halo ? "fields" : "have")};
    side_t wanted = {.given = parts_of(want, "want")};

    if (is_halo && read_fields(&had, have_boxes, "box")) {
        *exchange = h5slab_mpi_exchange_plan_halo(comm, had.box_count, had.boxes, &options);
    } else if (want_boxes && read_fields(&had, have_boxes, "have_box") &&
               read_fields(&wanted, want_boxes, "want_box")) {
        *exchange = h5slab_mpi_exchange_plan_boxes(comm, had.box_count, had.boxes, wanted.box_count,
                                                   wanted.boxes, &options);
    } else if (!have_boxes && read_parts(&had) && read_parts(&wanted)) {
        *exchange = h5slab_mpi_exchange_plan(comm, had.given.count, had.parts, wanted.given.count,
                                             wanted.parts, &options);
    } else {
        hid_t cause = H5Eget_current_stack();
        *exchange = h5slab_mpi_exchange_create(comm, 1, NULL, 0, NULL);
        H5Eset_current_stack(cause);
    }

    size_t noted = 0;
    const side_t *sides[] = {&had, is_halo ? &had : &wanted};
    for (int side = 0; side < 2 && *exchange >= 0; side++)
        for (size_t i = 0; i < sides[side]->given.count; i++) {
            const bool has_order = part_at(sides[side]->given, i)->has_order;
            const int64_t kind = have_boxes ? TAG_OF_A_FIELD : has_order ? TAG_OF_AN_ORDER : 0;
            h5slab_set_array_tag(*exchange, noted++, sides[side]->arrays[i].code + kind);
        }
    *hdferr = *exchange < 0 ? -1 : 0;
    release(&had), release(&wanted);
}

void h5slab_f_exchange_create(const MPI_Fint *comm, const CFI_cdesc_t *have, const CFI_cdesc_t *want,
                              hid_t *exchange, int *hdferr) {
    h5slab_f_exchange_plan(comm, have, want, exchange, hdferr, NULL, NULL, NULL, NULL);
}
