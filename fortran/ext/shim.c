/* The procedures of h5slab_ext that take arrays or callbacks; h5slab_ext.F90 declares them. An
 * optional argument that is absent is a null pointer. Only a call that takes a dataspace can name a
 * dimension, so the runs of a plan do not pay for the notation. */
#include "descriptor.h"

#include <stdint.h>

/* The two sides of a call. */
typedef struct {
    array_t src, dst;
    h5slab_plan_options_t options;
} sides_t;

static bool read_sides(sides_t *sides, const CFI_cdesc_t *src, const char *src_name,
                       const CFI_cdesc_t *dst, const char *dst_name, const hid_t *dxpl) {
    if (!array_read(&sides->src, src, src_name) || !array_read(&sides->dst, dst, dst_name))
        return false;
    sides->options = (h5slab_plan_options_t){.size = sizeof sides->options,
                                             .dxpl = dxpl ? *dxpl : H5P_DEFAULT,
                                             .src = sides->src.memory,
                                             .dst = sides->dst.memory};
    return true;
}

static bool takes_spaces(const sides_t *sides, hid_t src_space, hid_t dst_space) {
    return array_takes_space(&sides->src, src_space) && array_takes_space(&sides->dst, dst_space);
}

static void release_sides(sides_t *sides) {
    array_release(&sides->src);
    array_release(&sides->dst);
}

static int status_of(int64_t result) { return result < 0 ? -1 : 0; }

/* Between two whole arrays of one size, a contiguous one is a packed buffer, which costs less. */
static void pack_one_side(sides_t *s, hid_t *src_space, hid_t *dst_space) {
    h5slab_memory_t *src = &s->options.src, *dst = &s->options.dst;
    if (*src_space != H5S_ALL || *dst_space != H5S_ALL || s->src.count != s->dst.count) return;
    if (!dst->strides) {
        *dst_space = H5S_BLOCK;
        dst->dims = NULL;
    } else if (!src->strides) {
        *src_space = H5S_BLOCK;
        src->dims = NULL;
    }
}

void h5slab_f_transfer(hid_t src_space, const CFI_cdesc_t *src, hid_t dst_space,
                       const CFI_cdesc_t *dst, int *hdferr, const hid_t *src_type,
                       const hid_t *dst_type, const hid_t *dxpl, const int *op) {
    USE_FORTRAN_NOTATION;
    sides_t s;
    *hdferr = -1;
    if (!read_sides(&s, src, "src", dst, "dst", dxpl) || !takes_spaces(&s, src_space, dst_space) ||
        !array_types(&s.src, src_type, &s.dst, dst_type))
        return;
    if (op) s.options.op = *op;
    pack_one_side(&s, &src_space, &dst_space);
    *hdferr = h5slab_transfer(src_space, s.src.base, s.src.type, dst_space, s.dst.base, s.dst.type,
                              &s.options);
    release_sides(&s);
}

void h5slab_f_reduce(hid_t space, const CFI_cdesc_t *buf, const CFI_cdesc_t *result, int op,
                     int *hdferr, const hid_t *buf_type, const hid_t *result_type,
                     const hid_t *dxpl) {
    USE_FORTRAN_NOTATION;
    sides_t s;
    *hdferr = -1;
    if (!read_sides(&s, buf, "buf", result, "result", dxpl) || !array_takes_space(&s.src, space) ||
        !array_types(&s.src, buf_type, &s.dst, result_type))
        return;
    size_t size = H5Tget_size(s.dst.type);
    bool holds_one = s.dst.memory.dims && !s.dst.memory.strides &&
                     s.dst.count * s.dst.memory.element_size == size;
    s.options.dst = (h5slab_memory_t){0};
    if (holds_one)
        *hdferr = h5slab_reduce(space, s.src.base, s.src.type, s.dst.base, s.dst.type, op,
                                &s.options);
    else if (size > 0)
        array_refuse(&s.dst, "it must be one element of its type");
    release_sides(&s);
}

/* A transfer from an array whose elements all lie at the value. */
void h5slab_f_fill(const CFI_cdesc_t *fill_value, hid_t space, const CFI_cdesc_t *buf, int *hdferr,
                   const hid_t *fill_type, const hid_t *buf_type, const hid_t *dxpl) {
    USE_FORTRAN_NOTATION;
    static const hssize_t stride = 0;
    sides_t s;
    *hdferr = -1;
    if (!read_sides(&s, fill_value, "fill_value", buf, "buf", dxpl)) return;
    if (!s.src.memory.dims || s.src.count != 1) {
        array_refuse(&s.src, "it must be one element");
        return;
    }
    if (!array_takes_space(&s.dst, space)) return;
    hssize_t selected = space == H5S_ALL ? (hssize_t)s.dst.count : H5Sget_select_npoints(space);
    if (selected < 0 || !array_types(&s.src, fill_type, &s.dst, buf_type)) return;
    hsize_t count = (hsize_t)selected;
    s.options.src = (h5slab_memory_t){&stride, &count, 1, s.src.memory.element_size};
    *hdferr = h5slab_transfer(H5S_ALL, s.src.base, s.src.type, space, s.dst.base, s.dst.type,
                              &s.options);
    release_sides(&s);
}

void h5slab_f_fill_typed(const CFI_cdesc_t *fill_value, hid_t space, const CFI_cdesc_t *buf,
                         int *hdferr) {
    h5slab_f_fill(fill_value, space, buf, hdferr, NULL, NULL, NULL);
}

/* Checks a staging buffer against its own type, and takes it out of the options. */
static bool stage(const array_t *buffer, h5slab_memory_t *memory, size_t *bytes) {
    size_t size = H5Tget_size(buffer->type);
    *memory = (h5slab_memory_t){0};
    return size > 0 && array_staging(buffer, size, bytes);
}

void h5slab_f_gather(hid_t src_space, const CFI_cdesc_t *src, const CFI_cdesc_t *dst_buf,
                     int *hdferr, H5D_gather_func_t op, void *const *op_data, const hid_t *src_type,
                     const hid_t *dst_type, const hid_t *dxpl) {
    USE_FORTRAN_NOTATION;
    sides_t s;
    size_t bytes;
    *hdferr = -1;
    if (!read_sides(&s, src, "src", dst_buf, "dst_buf", dxpl) || !array_takes_space(&s.src, src_space))
        return;
    if (op && !s.dst.memory.dims) {
        array_refuse(&s.dst, "with a callback, the size must be known and not assumed");
        return;
    }
    if (!array_types(&s.src, src_type, &s.dst, dst_type)) return;
    if (stage(&s.dst, &s.options.dst, &bytes))
        *hdferr = h5slab_gather(src_space, s.src.base, s.src.type, s.dst.type, bytes, s.dst.base,
                                op, op_data ? *op_data : NULL, &s.options);
    release_sides(&s);
}

void h5slab_f_scatter(H5D_scatter_func_t op, void *op_data, hid_t dst_space, const CFI_cdesc_t *dst,
                      int *hdferr, const hid_t *src_type, const hid_t *dst_type,
                      const hid_t *dxpl) {
    USE_FORTRAN_NOTATION;
    array_t array;
    *hdferr = -1;
    if (!array_read(&array, dst, "dst") || !array_takes_space(&array, dst_space)) return;
    if (!dst_type && array.code == CFI_type_struct) dst_type = src_type;
    if (!array_type(&array, dst_type)) return;
    h5slab_plan_options_t options = {
        .size = sizeof options, .dxpl = dxpl ? *dxpl : H5P_DEFAULT, .dst = array.memory};
    *hdferr = h5slab_scatter(op, op_data, src_type ? *src_type : array.type, array.type, dst_space,
                             array.base, &options);
    array_release(&array);
}

void h5slab_f_scatter_buffered(const CFI_cdesc_t *src_buf, hid_t dst_space, const CFI_cdesc_t *dst,
                               H5D_refill_func_t op, void *op_data, int *hdferr,
                               const hid_t *src_type, const hid_t *dst_type, const hid_t *dxpl) {
    USE_FORTRAN_NOTATION;
    sides_t s;
    size_t bytes;
    *hdferr = -1;
    if (!read_sides(&s, src_buf, "src_buf", dst, "dst", dxpl) || !array_takes_space(&s.dst, dst_space) ||
        !array_types(&s.src, src_type, &s.dst, dst_type))
        return;
    if (stage(&s.src, &s.options.src, &bytes))
        *hdferr = h5slab_scatter_buffered(bytes, s.src.base, s.src.type, s.dst.type, dst_space,
                                          s.dst.base, op, op_data, &s.options);
    release_sides(&s);
}

typedef struct {
    int rank;
    H5S_select_iterate_t op;
    void *op_data;
} walk_t;

static herr_t visit_run(hsize_t *coords, hsize_t length, void *data) {
    const walk_t *walk = data;
    hsize_t subscripts[H5S_MAX_RANK];
    for (int i = 0; i < walk->rank; i++) subscripts[i] = coords[walk->rank - 1 - i] + 1;
    return walk->op(subscripts, length, walk->op_data);
}

void h5slab_f_select_iterate(hid_t space, H5S_select_iterate_t op, void *op_data, int *hdferr) {
    USE_FORTRAN_NOTATION;
    walk_t walk = {H5Sget_simple_extent_ndims(space), op, op_data};
    *hdferr = walk.rank < 0 ? -1 : H5Sselect_iterate(space, visit_run, &walk);
}

/* A plan is kept without strides, so that each run can bring its own. */
static void unplace(hid_t space, h5slab_memory_t *memory) {
    memory->strides = NULL;
    if (space == H5S_BLOCK) {
        memory->dims = NULL;
        if (memory->element_size == 1) memory->element_size = 0; /* raw bytes */
    }
}

/* Raw bytes that stand for a named type say nothing of the arrays to come. */
static void note_type(const array_t *array, const h5slab_memory_t *memory, const hid_t *named,
                      hid_t plan, size_t index) {
    if (plan >= 0 && (memory->element_size > 0 || !named)) array_note_type(array, plan, index);
}

void h5slab_f_plan_create(hid_t src_space, const CFI_cdesc_t *src, hid_t dst_space,
                          const CFI_cdesc_t *dst, hid_t *plan, int *hdferr, const hid_t *src_type,
                          const hid_t *dst_type, const hid_t *dxpl, const int *op) {
    USE_FORTRAN_NOTATION;
    sides_t s;
    *plan = H5I_INVALID_HID;
    if (read_sides(&s, src, "src", dst, "dst", dxpl) && takes_spaces(&s, src_space, dst_space) &&
        array_types(&s.src, src_type, &s.dst, dst_type)) {
        if (op) s.options.op = *op;
        unplace(src_space, &s.options.src);
        unplace(dst_space, &s.options.dst);
        *plan = h5slab_plan_create(src_space, s.src.type, dst_space, s.dst.type, &s.options);
        note_type(&s.src, &s.options.src, src_type, *plan, 0);
        note_type(&s.dst, &s.options.dst, dst_type, *plan, 1);
        release_sides(&s);
    }
    *hdferr = status_of(*plan);
}

static void close_plan(hid_t plan, int status) {
    if (status < 0)
        close_keeping_errors(H5Dplan_close, plan);
    else
        H5Dplan_close(plan);
}

/* A new plan like `plan`, within the two arrays. */
static hid_t place(sides_t *s, hid_t plan, const CFI_cdesc_t *src, const CFI_cdesc_t *dst) {
    if (!read_sides(s, src, "src", dst, "dst", NULL) || !array_is_as_planned(&s->src, plan, 0) ||
        !array_is_as_planned(&s->dst, plan, 1))
        return H5I_INVALID_HID;
    return h5slab_plan_place(plan, &s->src.memory, &s->dst.memory);
}

void h5slab_f_plan_run(hid_t plan, const CFI_cdesc_t *src, const CFI_cdesc_t *dst, int *hdferr) {
    sides_t s;
    hid_t placed = place(&s, plan, src, dst);
    *hdferr = -1;
    if (placed < 0) return;
    *hdferr = H5Dplan_run(placed, s.src.base, s.dst.base);
    close_plan(placed, *hdferr);
}

/* Checks one side of a piece. A packed one limits `*bytes`, and may be raw bytes. */
static bool fits_piece(const array_t *array, hid_t plan, size_t index, bool is_packed, size_t size,
                       size_t *bytes) {
    if (is_packed && !array_staging(array, size, bytes)) return false;
    return (is_packed && array->memory.element_size < size) || array_is_as_planned(array, plan, index);
}

void h5slab_f_plan_next(hid_t plan, const CFI_cdesc_t *src, const CFI_cdesc_t *dst,
                        hsize_t *position, hsize_t *count, int *hdferr, const size_t *max_bytes) {
    sides_t s;
    h5slab_plan_info_t info;
    size_t bytes = SIZE_MAX;
    *count = 0;
    *hdferr = -1;
    if (h5slab_plan_get_info(plan, &info) < 0 || !read_sides(&s, src, "src", dst, "dst", NULL) ||
        !fits_piece(&s.src, plan, 0, info.src_is_packed, info.src_size, &bytes) ||
        !fits_piece(&s.dst, plan, 1, info.dst_is_packed, info.dst_size, &bytes))
        return;
    if (max_bytes && *max_bytes < bytes) bytes = *max_bytes;
    hid_t placed = h5slab_plan_place(plan, info.src_is_packed ? NULL : &s.src.memory,
                                     info.dst_is_packed ? NULL : &s.dst.memory);
    if (placed < 0) return;
    hssize_t moved = H5Dplan_next(placed, s.src.base, s.dst.base, position, bytes);
    if (moved > 0) *count = (hsize_t)moved;
    *hdferr = status_of(moved);
    close_plan(placed, *hdferr);
}

void h5slab_f_plan_start(hid_t plan, const CFI_cdesc_t *src, const CFI_cdesc_t *dst, hid_t *request,
                         int *hdferr) {
    sides_t s;
    hid_t placed = place(&s, plan, src, dst);
    *request = placed < 0 ? H5I_INVALID_HID : h5slab_plan_start(placed, s.src.base, s.dst.base);
    *hdferr = status_of(*request);
    if (placed >= 0) close_plan(placed, *hdferr);
}

void h5slab_f_transfer_start(hid_t src_space, const CFI_cdesc_t *src, hid_t dst_space,
                             const CFI_cdesc_t *dst, hid_t *request, int *hdferr,
                             const hid_t *src_type, const hid_t *dst_type, const hid_t *dxpl,
                             const int *op) {
    hid_t plan;
    *request = H5I_INVALID_HID;
    h5slab_f_plan_create(src_space, src, dst_space, dst, &plan, hdferr, src_type, dst_type, dxpl,
                         op);
    if (plan < 0) return;
    h5slab_f_plan_start(plan, src, dst, request, hdferr);
    close_plan(plan, *hdferr);
}
