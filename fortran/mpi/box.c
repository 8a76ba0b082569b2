#include "box.h"

#include <stdio.h>

static int64_t value_or(const numbers_t *numbers, int64_t index, int64_t otherwise) {
    return numbers->length < 0 ? otherwise : numbers->values[index];
}

static bool has_one_rank(const given_box_t *given, const array_t *argument) {
    const numbers_t *lists[] = {&given->first,       &given->last,     &given->width,
                                &given->width_above, &given->periodic, &given->order};
    static const char *const names[] = {"first", "last", "width", "width_above", "periodic", "order"};
    const long long rank = given->dims.length;
    if (rank < 0) return array_refuse(argument, "it was not made by h5slab_box");
    if (rank < 1 || rank > 15) return array_refuse(argument, "dims has %lld values, not 1 to 15", rank);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        if (lists[i]->length >= 0 && lists[i]->length != rank)
            return array_refuse(argument, "%s has %lld values, but dims has %lld", names[i],
                                (long long)lists[i]->length, rank);
    return true;
}

static bool read_columns(box_t *box, const given_box_t *given, int64_t *columns, const array_t *argument) {
    const long long rank = given->dims.length, dim = given->column_dim, count = given->column_count;
    if (dim < 1 || dim > rank)
        return array_refuse(argument, "column_dim is %lld, but dims has %lld values", dim, rank);
    const hsize_t ghosts = box->width[rank - dim] + box->width_above[rank - dim];
    if ((hsize_t)count < ghosts)
        return array_refuse(argument, "its %lld columns are too few for its ghost cells", count);
    for (long long i = 0; i < count; i++) {
        if (columns[i] < 1 || columns[i] > given->dims.values[dim - 1])
            return array_refuse(argument, "columns(%lld) is %lld, but the array is 1:%lld there", i + 1,
                                (long long)columns[i], (long long)given->dims.values[dim - 1]);
        columns[i]--;
    }
    box->count[rank - dim] = (hsize_t)count - ghosts;
    box->box.columns = (const hsize_t *)columns;
    box->box.column_dimension = (unsigned)(rank - dim);
    return true;
}

bool box_read(box_t *box, const given_box_t *given, int64_t *columns, const char *name, size_t index) {
    char label[64];
    snprintf(label, sizeof label, "%s(%zu)", name, index + 1);
    const array_t argument = {.name = label};
    if (!has_one_rank(given, &argument)) return false;
    const int64_t rank = given->dims.length;
    unsigned named = 0;
    for (int64_t i = 0, c = rank - 1; i < rank; i++, c--) {
        const int64_t size = given->dims.values[i], width = value_or(&given->width, i, 0);
        const int64_t first = value_or(&given->first, i, 1), last = value_or(&given->last, i, size);
        const int64_t above = value_or(&given->width_above, i, width);
        const int64_t along = value_or(&given->order, i, i + 1);
        const bool is_listed = given->column_count >= 0 && given->column_dim == i + 1;
        const bool is_empty = last < first || is_listed;
        if (size < 0 || width < 0 || above < 0)
            return array_refuse(&argument, "a size or a width of dimension %d is negative", (int)i + 1);
        if (!is_empty && (first < 1 || last > size))
            return array_refuse(&argument, "in dimension %d it is %lld:%lld, but the array is 1:%lld",
                                (int)i + 1, (long long)first, (long long)last, (long long)size);
        if (along < 1 || along > rank || named >> along & 1)
            return array_refuse(&argument, "order must name each of the %d dimensions once", (int)rank);
        named |= 1u << along;
        box->dims[c] = (hsize_t)size;
        box->start[c] = is_empty ? 0 : (hsize_t)(first - 1);
        box->count[c] = is_empty ? 0 : (hsize_t)(last - first + 1);
        box->width[c] = (hsize_t)width, box->width_above[c] = (hsize_t)above;
        box->periodic[c] = (int)value_or(&given->periodic, i, 0);
        box->order[c] = (unsigned)(rank - along);
    }
    box->box = (h5slab_box_t){.size = sizeof box->box,
                              .rank = (size_t)rank,
                              .dims = box->dims,
                              .start = box->start,
                              .count = box->count,
                              .width = box->width,
                              .width_above = box->width_above,
                              .periodic = box->periodic,
                              .order = box->order,
                              .faces_only = !given->corners};
    return given->column_count < 0 || read_columns(box, given, columns, &argument);
}

bool box_fits(const box_t *box, const array_t *array, size_t index) {
    const size_t rank = box->box.rank;
    hsize_t padded[15], count = 1;
    for (size_t c = 0; c < rank; c++) {
        const unsigned along = box->order[c];
        if (box->count[along] == 0 && !(box->box.columns && along == box->box.column_dimension)) return true;
        count *= padded[c] = box->width[along] + box->count[along] + box->width_above[along];
    }
    if (!array->memory.dims) return true;
    for (size_t c = rank; array->memory.rank == rank && c-- > 0;)
        if (array->dims[c] != padded[c])
            return array_refuse(array, "dimension %zu of field %zu has %llu elements, but with its ghost "
                                       "cells the box has %llu", rank - c, index + 1,
                                (unsigned long long)array->dims[c], (unsigned long long)padded[c]);
    return array->count == count ||
           array_refuse(array, "field %zu has %llu elements, but with its ghost cells the box has %llu",
                        index + 1, (unsigned long long)array->count, (unsigned long long)count);
}
