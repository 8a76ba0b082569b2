#include "part.h"

/* As large as the module's type. */
typedef union {
    part_t part;
    int64_t words[62];
} room_t;

typedef char part_fits[sizeof(room_t) == 62 * sizeof(int64_t) ? 1 : -1];

/* Gives the array the dimensions that its own run along. */
static const char *reorder(array_t *array, const CFI_cdesc_t *buf, const CFI_cdesc_t *order) {
    unsigned seen = 0;
    if (!array->memory.dims) return "has an order, but an array of assumed size";
    if (order->dim[0].extent != buf->rank) return "has an order whose size is not its array's rank";
    for (int i = 0; i < buf->rank; i++) {
        int along = *(const int *)((const char *)order->base_addr + i * order->dim[0].sm);
        if (along < 1 || along > buf->rank || seen >> along & 1)
            return "has an order that does not name each dimension once";
        seen |= 1u << along;
        array->dims[buf->rank - along] = buf->dim[i].extent > 0 ? (hsize_t)buf->dim[i].extent : 0;
        array->strides[buf->rank - along] = buf->dim[i].sm;
    }
    if (array->count > 0) array->memory.strides = array->strides;
    return NULL;
}

room_t h5slab_f_part_in_order(hid_t space, hid_t mem_space, const CFI_cdesc_t *buf,
                              const CFI_cdesc_t *order, const int *array, const hid_t *buf_type) {
    room_t room = {.words = {0}};
    part_t *part = &room.part;
    *part = (part_t){.space = space,
                     .mem_space = mem_space,
                     .type = buf_type ? *buf_type : H5I_INVALID_HID,
                     .number = array ? *array : 0,
                     .has_type = buf_type != NULL,
                     .has_order = order != NULL};
    if (buf->elem_len == 0 || !array_read(&part->array, buf, "buf"))
        part->fault = "has an array whose elements have no bytes";
    else if (order)
        part->fault = reorder(&part->array, buf, order);
    if (part->fault) part->array.name = NULL;
    return room;
}

room_t h5slab_f_part(hid_t space, hid_t mem_space, const CFI_cdesc_t *buf, const int *array,
                     const hid_t *buf_type) {
    return h5slab_f_part_in_order(space, mem_space, buf, NULL, array, buf_type);
}

room_t h5slab_f_field(const CFI_cdesc_t *buf, const hid_t *buf_type) {
    return h5slab_f_part(H5I_INVALID_HID, H5I_INVALID_HID, buf, NULL, buf_type);
}

bool part_read(parts_t parts, size_t index, array_t *array) {
    const part_t *part = part_at(parts, index);
    *array = part->array;
    array->name = parts.name;
    if (!part->array.name)
        return array_refuse(array, "part %zu %s", index + 1,
                            part->fault ? part->fault : "was not made by h5slab_part or h5slab_field");
    if (array->memory.dims) array->memory.dims = array->dims;
    if (array->memory.strides) array->memory.strides = array->strides;
    return true;
}
