/* The redistribution of the module h5slab_mpi. A rank whose argument is refused here still takes
 * part, with one that the C call refuses, so that no other rank waits for it. */
#include <stdlib.h>
#include <string.h>

#include "../ext/descriptor.h"
#include "handles.h"

/* The module's h5slab_part_t. */
typedef struct {
    hid_t space, mem_space, type;
    int64_t array, has_type;
    int64_t is_set; /* 0 in a variable that was never assigned */
    union {
        CFI_CDESC_T(CFI_MAX_RANK) copy;
        int64_t room[56];
    } descriptor;
} fortran_part_t;

typedef char size_is_the_modules[sizeof(fortran_part_t) == 62 * sizeof(int64_t) ? 1 : -1];

fortran_part_t h5slab_f_part(hid_t space, hid_t mem_space, const CFI_cdesc_t *buf, const int *array,
                             const hid_t *buf_type) {
    fortran_part_t part = {.space = space,
                           .mem_space = mem_space,
                           .type = buf_type ? *buf_type : H5I_INVALID_HID,
                           .array = array ? *array : 0,
                           .has_type = buf_type != NULL,
                           .is_set = 1};
    memcpy(&part.descriptor, buf, offsetof(CFI_cdesc_t, dim) + (size_t)buf->rank * sizeof *buf->dim);
    return part;
}

/* The arguments `have` and `want`, as one list. Either may be absent. */
typedef struct {
    const CFI_cdesc_t *have, *want;
    size_t have_count, want_count, count;
} lists_t;

static size_t length(const CFI_cdesc_t *list) {
    return list && list->dim[0].extent > 0 ? (size_t)list->dim[0].extent : 0;
}

static lists_t join(const CFI_cdesc_t *have, const CFI_cdesc_t *want) {
    return (lists_t){have, want, length(have), length(want), length(have) + length(want)};
}

/* Gives part `i` and reads its array, or gives null. */
static const fortran_part_t *read_part(const lists_t *lists, size_t i, array_t *array) {
    bool is_had = i < lists->have_count;
    const CFI_cdesc_t *list = is_had ? lists->have : lists->want;
    size_t index = is_had ? i : i - lists->have_count;
    const fortran_part_t *part =
        (const void *)((const char *)list->base_addr + (ptrdiff_t)index * list->dim[0].sm);
    array->name = is_had ? "have" : "want";
    if (!part->is_set) {
        array_refuse(array, "part %zu was not made by h5slab_part", index + 1);
        return NULL;
    }
    CFI_cdesc_t *descriptor = (void *)&part->descriptor;
    return array_read(array, descriptor, array->name) ? part : NULL;
}

static void *new_list(size_t count, size_t size) {
    void *list = calloc(count + 1, size);
    if (!list) h5slab_report_error("there is no memory for the lists of parts");
    return list;
}

/* Makes a part of the C interface, which `release_part` closes whatever the result. */
static bool make_part(const lists_t *lists, size_t i, array_t *array, h5slab_part_t *made,
                      hid_t *whole) {
    const fortran_part_t *part = read_part(lists, i, array);
    *whole = H5I_INVALID_HID;
    if (!part) return false;
    if (part->array < 0) return array_refuse(array, "array is %d, which is negative", (int)part->array);
    hid_t mem_space = part->mem_space;
    if (!array_takes_space(array, mem_space) || !array_type(array, part->has_type ? &part->type : NULL))
        return false;
    if (mem_space == H5S_ALL)
        mem_space = *whole = H5Screate_simple((int)array->memory.rank, array->dims, NULL);
    *made = (h5slab_part_t){.array = (unsigned)part->array,
                            .space = part->space,
                            .mem_space = mem_space,
                            .type = array->type};
    return part->mem_space != H5S_ALL || mem_space >= 0;
}

static void release_part(array_t *array, hid_t whole) {
    array_release(array);
    if (whole >= 0) close_keeping_errors(H5Sclose, whole);
}

void h5slab_f_exchange_create(const MPI_Fint *comm, const CFI_cdesc_t *have,
                              const CFI_cdesc_t *want, hid_t *exchange, int *hdferr) {
    lists_t lists = join(have, want);
    array_t *arrays = new_list(lists.count, sizeof *arrays);
    h5slab_part_t *parts = new_list(lists.count, sizeof *parts);
    hid_t *wholes = new_list(lists.count, sizeof *wholes);
    bool is_good = arrays && parts && wholes;
    size_t begun = 0;
    for (; is_good && begun < lists.count; begun++)
        is_good = make_part(&lists, begun, &arrays[begun], &parts[begun], &wholes[begun]);

    if (is_good) {
        *exchange = h5slab_mpi_exchange_create(comm_of(comm), lists.have_count, parts,
                                               lists.want_count, parts + lists.have_count);
        for (size_t i = 0; *exchange >= 0 && i < lists.count; i++)
            array_note_type(&arrays[i], *exchange, i);
    } else {
        hid_t cause = H5Eget_current_stack();
        *exchange = h5slab_mpi_exchange_create(comm_of(comm), 1, NULL, 0, NULL);
        H5Eset_current_stack(cause);
    }
    *hdferr = *exchange < 0 ? -1 : 0;
    for (size_t i = 0; i < begun; i++) release_part(&arrays[i], wholes[i]);
    free(arrays);
    free(parts);
    free(wholes);
}

static bool has_count(const char *name, size_t given, size_t planned) {
    return given == planned ||
           array_refuse(&(array_t){.name = name},
                        "there are %zu parts, but the exchange was made with %zu", given, planned);
}

static herr_t run(hid_t exchange, const CFI_cdesc_t *have, const CFI_cdesc_t *want, bool waits) {
    lists_t lists = join(have, want);
    size_t had, wanted;
    if (h5slab_exchange_get_counts(exchange, &had, &wanted) < 0) return -1;
    array_t *arrays = new_list(lists.count, sizeof *arrays);
    void **buffers = new_list(lists.count, sizeof *buffers);
    h5slab_memory_t *memories = new_list(lists.count, sizeof *memories);
    bool is_good = arrays && buffers && memories && has_count("have", lists.have_count, had) &&
                   has_count("want", lists.want_count, wanted);
    for (size_t i = 0; is_good && i < lists.count; i++) {
        is_good = read_part(&lists, i, &arrays[i]) && array_is_as_planned(&arrays[i], exchange, i);
        buffers[i] = arrays[i].base;
        memories[i] = arrays[i].memory;
    }

    herr_t status = -1;
    if (is_good) {
        status = h5slab_exchange_start(exchange, (const void *const *)buffers, buffers + had,
                                       memories, memories + had);
        if (status >= 0 && waits) status = h5slab_exchange_wait(exchange);
    } else {
        hid_t cause = H5Eget_current_stack();
        if (h5slab_exchange_start(exchange, NULL, NULL, NULL, NULL) >= 0 && waits)
            h5slab_exchange_wait(exchange);
        H5Eset_current_stack(cause);
    }
    free(arrays);
    free(buffers);
    free(memories);
    return status;
}

void h5slab_f_exchange_run(hid_t exchange, const CFI_cdesc_t *have, const CFI_cdesc_t *want,
                           int *hdferr) {
    *hdferr = run(exchange, have, want, true);
}

void h5slab_f_exchange_start(hid_t exchange, const CFI_cdesc_t *have, const CFI_cdesc_t *want,
                             int *hdferr) {
    *hdferr = run(exchange, have, want, false);
}
