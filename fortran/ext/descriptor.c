#include "descriptor.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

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
    /* gfortran gives an empty section such as a(5:3) an extent of -1 too. Only gaps tell the two
     * apart, as no assumed-size array has any. */
    if (is_contiguous && rank > 0 && descriptor->dim[rank - 1].extent == -1) return true;
    array->memory.rank = (size_t)rank;
    array->memory.dims = array->dims;
    if (!is_contiguous && array->count > 0) array->memory.strides = array->strides;
    return true;
}

bool array_takes_space(const array_t *array, hid_t space) {
    return space != H5S_ALL || array->memory.dims ||
           array_refuse(array, "H5S_ALL_F needs the array's size, but it is of assumed size or an "
                               "empty section like a(i:i-2); give H5S_BLOCK_F or a dataspace");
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

/* No test of a code is a switch, as a compiler may give several names one code. gfortran's codes
 * hold a class and a kind. */
static bool is_logical(CFI_type_t code) {
#if defined CFI_type_mask
    return (code & CFI_type_mask) == CFI_type_Logical;
#elif defined IS_FLANG
    /* The standard has no codes for wide logicals, so flang takes some that no integer needs. */
    return code == CFI_type_Bool || code == CFI_type_int_least8_t || code == CFI_type_int_least16_t ||
           code == CFI_type_int_least32_t || code == CFI_type_int_least64_t;
#else
    return code == CFI_type_Bool;
#endif
}

static bool is_integer(CFI_type_t code) {
#ifdef CFI_type_mask
    return (code & CFI_type_mask) == CFI_type_Integer;
#else
    static const CFI_type_t codes[] = {
        CFI_type_int8_t, CFI_type_int16_t, CFI_type_int32_t, CFI_type_int64_t,
#ifdef CFI_type_int128_t
        CFI_type_int128_t,
#endif
        CFI_type_int_least8_t, CFI_type_int_least16_t, CFI_type_int_least32_t,
        CFI_type_int_least64_t, CFI_type_signed_char, CFI_type_short, CFI_type_int, CFI_type_long,
        CFI_type_long_long};
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        if (code == codes[i]) return !is_logical(code);
    return false;
#endif
}

static bool is_character(CFI_type_t code) {
#if defined CFI_type_mask
    return (code & CFI_type_mask) == CFI_type_Character;
#elif defined IS_FLANG
    return code == CFI_type_char || code == CFI_type_char16_t || code == CFI_type_char32_t;
#else
    return code == CFI_type_char;
#endif
}

/* A kind of real, and of complex. One with `bits` is not among C's types, and is laid out as in
 * IEEE 754. */
typedef struct {
    CFI_type_t real, as_complex;
    size_t bits, exponent_bits;
} real_kind_t;

static const real_kind_t *real_kind(CFI_type_t code) {
    static const real_kind_t kinds[] = {
        {CFI_type_float, CFI_type_float_Complex, 0, 0},
        {CFI_type_double, CFI_type_double_Complex, 0, 0},
        {CFI_type_long_double, CFI_type_long_double_Complex, 0, 0},
#ifdef CFI_type_float128
        {CFI_type_float128, CFI_type_float128_Complex, 128, 15},
#endif
#ifdef IS_FLANG
        {CFI_type_extended_double, CFI_type_extended_double_Complex, 0, 0},
        {CFI_type_half_float, CFI_type_half_float_Complex, 16, 5},
        {CFI_type_bfloat, CFI_type_bfloat_Complex, 16, 8},
#endif
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (code == kinds[i].real || code == kinds[i].as_complex) return &kinds[i];
    return NULL;
}

static const char *type_name(CFI_type_t code) {
    const real_kind_t *kind = real_kind(code);
    if (kind) return code == kind->real ? "real" : "complex";
    if (is_integer(code)) return "integer";
    if (is_logical(code)) return "logical";
    return is_character(code) ? "character" : "a derived type";
}

void array_note_type(const array_t *array, hid_t id, size_t index) {
    h5slab_set_array_tag(id, index, array->code);
}

bool array_is_as_planned(const array_t *array, hid_t id, size_t index) {
    int64_t planned;
    if (h5slab_get_array_tag(id, index, &planned) < 0) return false;
    if (planned == 0 || (CFI_type_t)planned == array->code) return true;
    const char *is = type_name(array->code), *was = type_name((CFI_type_t)planned);
    return array_refuse(array, "the array is %s, but the type that was planned is %s%s", is, was,
                        strcmp(is, was) ? "" : " of another kind");
}

static hid_t predefined_integer(size_t size) {
    switch (size) {
    case 1: return H5T_NATIVE_INT8;
    case 2: return H5T_NATIVE_INT16;
    case 4: return H5T_NATIVE_INT32;
    case 8: return H5T_NATIVE_INT64;
    default: return H5I_INVALID_HID;
    }
}

/* The predefined type of these elements, if there is one. */
static hid_t predefined_type(CFI_type_t code, size_t size) {
    if (code == CFI_type_double) return H5T_NATIVE_DOUBLE;
    if (code == CFI_type_float) return H5T_NATIVE_FLOAT;
    if (code == CFI_type_long_double) return H5T_NATIVE_LDOUBLE;
#ifdef IS_FLANG
    if (code == CFI_type_extended_double) return H5T_NATIVE_LDOUBLE;
#endif
    return is_integer(code) ? predefined_integer(size) : H5I_INVALID_HID;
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

static hid_t new_integer(size_t size) {
    return size > 8 ? new_wide(H5T_NATIVE_INT64, size) : H5Tcopy(predefined_integer(size));
}

/* The library knows this enum by its labels, and makes every number one of the two. */
static hid_t new_logical(size_t size) {
    unsigned char no[16] = {0}, yes[16] = {0};
    yes[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? size - 1 : 0] = 1;
    hid_t base = new_integer(size);
    if (base < 0) return base;
    hid_t type = H5Tenum_create(base);
    close_keeping_errors(H5Tclose, base);
    return finished(type, type >= 0 && H5Tenum_insert(type, ".FALSE.", no) >= 0 &&
                              H5Tenum_insert(type, ".TRUE.", yes) >= 0);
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

static hid_t new_real(const real_kind_t *kind) {
    if (kind->bits == 0) return H5Tcopy(predefined_type(kind->real, 0));
    size_t sign = kind->bits - 1, mantissa = sign - kind->exponent_bits;
    /* The fields must lie within the precision at every step, so the type starts at its widest. */
    hid_t type = new_wide(H5T_NATIVE_DOUBLE, 16);
    return finished(type, type >= 0 &&
                              H5Tset_fields(type, sign, mantissa, kind->exponent_bits, 0, mantissa) >= 0 &&
                              H5Tset_ebias(type, ((size_t)1 << (kind->exponent_bits - 1)) - 1) >= 0 &&
                              H5Tset_precision(type, kind->bits) >= 0 &&
                              H5Tset_size(type, kind->bits / 8) >= 0);
}

static hid_t new_type(CFI_type_t code, size_t size) {
    if (code == CFI_type_char) return new_string(size);
    if (is_integer(code)) return new_integer(size);
    if (is_logical(code)) return new_logical(size);
    const real_kind_t *kind = real_kind(code);
    if (!kind) return H5Tcreate(H5T_OPAQUE, size);
    return code == kind->real ? new_real(kind) : new_complex(new_real(kind), size);
}

/* HDF5 has no type for logicals, so programs name an integer. */
static bool names_a_logical(const array_t *array, hid_t named) {
    size_t size = array->memory.element_size;
    return is_logical(array->code) && H5Iget_type(named) == H5I_DATATYPE &&
           H5Tget_class(named) == H5T_INTEGER && H5Tget_size(named) == size &&
           (size == 1 || H5Tget_order(named) == H5Tget_order(H5T_NATIVE_INT));
}

bool array_type(array_t *array, const hid_t *named) {
    if (named && names_a_logical(array, *named)) named = NULL;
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
