/* Runs an exchange on the buffers of Fortran's parts. A rank whose argument is refused here still
 * takes part, with buffers that the C call refuses, so that no other rank waits for it. */
#include <stdlib.h>

#include "part.h"

/* The lists for so many parts lie on the stack. */
enum { FEW_PARTS = 64 };
enum { AHEAD = 16 };

typedef struct {
    h5slab_memory_t *memories;
    void **buffers;
    /* Each tag gives way to the size of its array. */
    int64_t *planned_types;
} lists_t;

/* Fills the lists from `first` on. Of a packed array for a dataspace, whose shape does not count, it
 * reads only the part's first cache line. */
static bool list(hid_t exchange, parts_t parts, size_t planned, size_t first, lists_t lists) {
    if (parts.count != planned)
        return array_refuse(&(array_t){.name = parts.name},
                            "there are %zu parts, but the exchange was made with %zu", parts.count, planned);
    for (size_t i = 0; i < parts.count; i++) {
        const array_t *array = &part_at(parts, i)->array;
        const h5slab_memory_t *told = &array->memory;
        /* Parts lie too far apart for the CPU to fetch them ahead by itself. */
        if (i + AHEAD < parts.count) __builtin_prefetch(&part_at(parts, i + AHEAD)->array.memory.dims);
        array_t copy;
        const int64_t tag = lists.planned_types[first + i];
        if ((!array->name || array->code != (CFI_type_t)tag) &&
            !(part_read(parts, i, &copy) && array_is_as_planned(&copy, exchange, first + i)))
            return false;
        if (tag - array->code == TAG_OF_AN_ORDER && !part_at(parts, i)->has_order)
            return array_refuse(&(array_t){.name = parts.name},
                                "part %zu was planned with an order, so it needs one in a run too", i + 1);
        h5slab_memory_t *memory = &lists.memories[first + i];
        hsize_t *count = (hsize_t *)&lists.planned_types[first + i];
        *count = array->count;
        *memory = (h5slab_memory_t){NULL, told->dims ? count : NULL, 1, told->element_size};
        if (told->dims && (told->strides || tag != array->code))
            *memory = (h5slab_memory_t){told->strides ? array->strides : NULL, array->dims, told->rank,
                                        told->element_size};
        lists.buffers[first + i] = array->base;
    }
    return true;
}

static herr_t start(hid_t exchange, parts_t have, parts_t want, bool waits) {
    USE_FORTRAN_NOTATION;
    size_t had, wanted;
    if (h5slab_exchange_get_counts(exchange, &had, &wanted) < 0) return -1;
    const size_t count = had + wanted;
    h5slab_memory_t memories[FEW_PARTS];
    void *buffers[FEW_PARTS];
    int64_t planned_types[FEW_PARTS];
    lists_t lists = {memories, buffers, planned_types};
    if (count > FEW_PARTS) {
        lists.memories = malloc(count * (sizeof *memories + sizeof *planned_types + sizeof *buffers));
        if (lists.memories) {
            lists.planned_types = (void *)(lists.memories + count);
            lists.buffers = (void *)(lists.planned_types + count);
        } else {
            h5slab_report_error("there is no memory for the lists of parts");
        }
    }

    const bool is_listed = lists.memories &&
                           h5slab_get_array_tags(exchange, 0, count, lists.planned_types) >= 0 &&
                           list(exchange, have, had, 0, lists) && list(exchange, want, wanted, had, lists);
    herr_t status = !is_listed ? -1
                               : h5slab_exchange_start(exchange, (const void *const *)lists.buffers,
                                                       lists.buffers + had, lists.memories,
                                                       lists.memories + had);
    if (status < 0) {
        hid_t cause = H5Eget_current_stack();
        if (!is_listed) h5slab_exchange_start(exchange, NULL, NULL, NULL, NULL);
        if (waits) h5slab_exchange_wait(exchange);
        H5Eset_current_stack(cause);
    } else if (waits) {
        status = h5slab_exchange_wait(exchange);
    }
    if (count > FEW_PARTS) free(lists.memories);
    return status;
}

void h5slab_f_exchange_run(hid_t exchange, const CFI_cdesc_t *have, const CFI_cdesc_t *want,
                           int *hdferr) {
    *hdferr = start(exchange, parts_of(have, "have"), parts_of(want, "want"), true);
}

void h5slab_f_exchange_start(hid_t exchange, const CFI_cdesc_t *have, const CFI_cdesc_t *want,
                             int *hdferr) {
    *hdferr = start(exchange, parts_of(have, "have"), parts_of(want, "want"), false);
}

int h5slab_f_exchange_test(hid_t exchange) {
    USE_FORTRAN_NOTATION;
    return h5slab_exchange_test(exchange);
}

herr_t h5slab_f_exchange_wait(hid_t exchange, bool is_for_all) {
    USE_FORTRAN_NOTATION;
    return is_for_all ? h5slab_exchange_wait(exchange) : h5slab_exchange_wait_oldest(exchange);
}
