#include "descriptor.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

bool array_refuse(const array_t *array, const char *format, ...) {
    char message[256];
    int start = snprintf(message, sizeof message, "%s: ", array->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + start, sizeof message - (size_t)start, format, arguments);
    va_end(arguments);
    h5slab_report_error(message);
    return false;
}

bool array_read(array_t *array, const CFI_cdesc_t *descriptor, const char *name) {
    int rank = descriptor->rank;
    bool is_contiguous = true;
    array->name = name;
    array->base = descriptor->base_addr;
    array->code = descriptor->type;
    array->owns_type = false;
    array->count = 1;
    array->memory = (h5slab_memory_t){.element_size = descriptor->elem_len};
    if (descriptor->elem_len == 0) return array_refuse(array, "the array's elements have no bytes");
    for (int i = 0; i < rank; i++) {
        const CFI_dim_t *dim = &descriptor->dim[i];
        hsize_t extent = dim->extent > 0 ? (hsize_t)dim->extent : 0;
        is_contiguous &= extent == 1 || (hsize_t)dim->sm == array->count * descriptor->elem_len;
        array->dims[rank - 1 - i] = extent;
        array->strides[rank - 1 - i] = dim->sm;
        array->count *= extent;
    }
    /* gfortran gives an empty section such as a(5:3) an extent of -1 too, but no assumed-size array
     * has gaps. */
    if (is_contiguous && rank > 0 && descriptor->dim[rank - 1].extent == -1) return true;
    array->memory.rank = (size_t)rank;
    array->memory.dims = array->dims;
    if (!is_contiguous && array->count > 0) array->memory.strides = array->strides;
    return true;
}

hid_t array_space(const array_t *array, hid_t space) {
    return space == H5S_ALL && !array->memory.dims ? H5S_BLOCK : space;
}

bool array_staging(const array_t *array, size_t element_size, size_t *bytes) {
    size_t size = array->memory.element_size;
    if (array->memory.strides)
        return array_refuse(array, "a staging buffer must be contiguous, and this section is not");
    if (size != 1 && size != element_size)
        return array_refuse(array, "the array's elements have %zu bytes, but its type's have %zu",
                            size, element_size);
    *bytes = array->memory.dims ? (size_t)array->count * size : SIZE_MAX;
    return true;
}

void close_keeping_errors(herr_t (*close)(hid_t), hid_t id) {
    hid_t errors = H5Eget_num(H5E_DEFAULT) > 0 ? H5Eget_current_stack() : H5I_INVALID_HID;
    close(id);
    if (errors >= 0) H5Eset_current_stack(errors);
}

/* Not a switch, as a compiler may give several names one code. Logicals count as integers. */
static bool is_integer(CFI_type_t code) {
#ifdef CFI_type_mask
    /* gfortran has no names for the codes of its wider logicals. */
    return (code & CFI_type_mask) == CFI_type_Integer || (code & CFI_type_mask) == CFI_type_Logical;
#else
    static const CFI_type_t codes[] = {
        CFI_type_int8_t, CFI_type_int16_t, CFI_type_int32_t, CFI_type_int64_t,
        CFI_type_int_least8_t, CFI_type_int_least16_t, CFI_type_int_least32_t,
        CFI_type_int_least64_t, CFI_type_signed_char, CFI_type_short, CFI_type_int, CFI_type_long,
        CFI_type_long_long, CFI_type_Bool};
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        if (code == codes[i]) return true;
    return false;
#endif
}

/* The predefined type of these elements, if there is one. */
static hid_t predefined_type(CFI_type_t code, size_t size) {
    if (code == CFI_type_double) return H5T_NATIVE_DOUBLE;
    if (code == CFI_type_float) return H5T_NATIVE_FLOAT;
    if (code == CFI_type_long_double) return H5T_NATIVE_LDOUBLE;
    if (!is_integer(code)) return H5I_INVALID_HID;
    switch (size) {
    case 1: return H5T_NATIVE_INT8;
    case 2: return H5T_NATIVE_INT16;
    case 4: return H5T_NATIVE_INT32;
    case 8: return H5T_NATIVE_INT64;
    default: return H5I_INVALID_HID;
    }
}

/* `type` if it could be set up, or else an invalid id. */
static hid_t finished(hid_t type, bool is_set_up) {
    if (is_set_up) return type;
    if (type >= 0) close_keeping_errors(H5Tclose, type);
    return H5I_INVALID_HID;
}

static hid_t new_string(size_t size) {
    hid_t type = H5Tcopy(H5T_FORTRAN_S1);
    return finished(type, type >= 0 && H5Tset_size(type, size) >= 0);
}

static hid_t new_wide(hid_t like, size_t size) {
    hid_t type = H5Tcopy(like);
    return finished(type, type >= 0 && H5Tset_size(type, size) >= 0 &&
                              H5Tset_precision(type, 8 * size) >= 0);
}

/* Takes over `part`. */
static hid_t new_complex(hid_t part, size_t size) {
    if (part < 0) return part;
#if H5_VERS_MAJOR >= 2
    hid_t type = H5Tcomplex_create(part);
    (void)size;
#else
    hid_t type = H5Tcreate(H5T_COMPOUND, size);
    type = finished(type, type >= 0 && H5Tinsert(type, "r", 0, part) >= 0 &&
                              H5Tinsert(type, "i", size / 2, part) >= 0);
#endif
    close_keeping_errors(H5Tclose, part);
    return type;
}

#ifdef CFI_type_float128
static hid_t new_binary128(void) {
    hid_t type = new_wide(H5T_NATIVE_DOUBLE, 16);
    return finished(type, type >= 0 && H5Tset_fields(type, 127, 112, 15, 0, 112) >= 0 &&
                              H5Tset_ebias(type, 16383) >= 0);
}
#endif

static hid_t new_type(CFI_type_t code, size_t size) {
    if (code == CFI_type_char) return new_string(size);
    if (is_integer(code)) return new_wide(H5T_NATIVE_INT64, size);
    if (code == CFI_type_float_Complex) return new_complex(H5Tcopy(H5T_NATIVE_FLOAT), size);
    if (code == CFI_type_double_Complex) return new_complex(H5Tcopy(H5T_NATIVE_DOUBLE), size);
    if (code == CFI_type_long_double_Complex) return new_complex(H5Tcopy(H5T_NATIVE_LDOUBLE), size);
#ifdef CFI_type_float128
    if (code == CFI_type_float128) return new_binary128();
    if (code == CFI_type_float128_Complex) return new_complex(new_binary128(), size);
#endif
    return H5Tcreate(H5T_OPAQUE, size);
}

bool array_type(array_t *array, const hid_t *named) {
    array->type = named ? *named : predefined_type(array->code, array->memory.element_size);
    if (named || array->type >= 0) return true;
    array->type = new_type(array->code, array->memory.element_size);
    return array->owns_type = array->type >= 0;
}

bool array_types(array_t *src, const hid_t *src_named, array_t *dst, const hid_t *dst_named) {
    bool src_is_derived = src->code == CFI_type_struct;
    bool dst_is_derived = dst->code == CFI_type_struct;
    if (!src_named && src_is_derived) src_named = dst_named;
    if (!dst_named && dst_is_derived) dst_named = src_named;
    if (!src_named && !dst_named && (src_is_derived || dst_is_derived) &&
        (src->code != dst->code || src->memory.element_size != dst->memory.element_size))
        return array_refuse(src_is_derived ? src : dst,
                            "to convert a derived type, name it with src_type or dst_type");
    if (!array_type(src, src_named)) return false;
    if (array_type(dst, dst_named)) return true;
    array_release(src);
    return false;
}

void array_release(array_t *array) {
    if (array->owns_type) close_keeping_errors(H5Tclose, array->type);
    array->owns_type = false;
}
