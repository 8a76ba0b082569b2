#include <stdlib.h>
#include <string.h>

#include "describe.h"

static int compare_names(const void *one, const void *other, void *names) {
    return strcmp(((char **)names)[*(const unsigned *)one], ((char **)names)[*(const unsigned *)other]);
}

unsigned *members_by_name(hid_t type, unsigned *count) {
    int found = H5Tget_nmembers(type);
    *count = found > 0 ? (unsigned)found : 0;
    unsigned *order = resized(NULL, *count, sizeof *order);
    char **names = resized(NULL, *count, sizeof *names);
    for (unsigned i = 0; i < *count; i++)
        if (!(names[order[i] = i] = H5Tget_member_name(type, i))) give_up("out of memory for a name");
    qsort_r(order, *count, sizeof *order, compare_names, names);
    for (unsigned i = 0; i < *count; i++) H5free_memory(names[i]);
    free(names);
    return order;
}

static const char *order_of(hid_t type) {
    H5T_order_t order = H5Tget_order(type);
    return order == H5T_ORDER_LE ? "LE" : order == H5T_ORDER_BE ? "BE" : "VAX";
}

static void add_unused_bits(text_t *text, hid_t type, size_t bits) {
    size_t precision = H5Tget_precision(type);
    H5T_pad_t low = H5T_PAD_ZERO, high = H5T_PAD_ZERO;
    H5Tget_pad(type, &low, &high);
    if (precision != bits) add(text, ", %zu bits from bit %d", precision, H5Tget_offset(type));
    if (low || high) add(text, ", padding %d and %d", low, high);
}

static void add_float(text_t *text, hid_t type, size_t bits) {
    size_t sign, exponent_at, exponent, mantissa_at, mantissa, bias = H5Tget_ebias(type);
    H5Tget_fields(type, &sign, &exponent_at, &exponent, &mantissa_at, &mantissa);
    int norm = H5Tget_norm(type), padding = H5Tget_inpad(type);
    bool is_ieee = exponent == (bits == 16 ? 5 : bits == 32 ? 8 : bits == 64 ? 11 : 0) &&
                   sign == bits - 1 && mantissa_at == 0 && exponent_at == mantissa &&
                   mantissa == sign - exponent && bias == (1u << (exponent - 1)) - 1 &&
                   norm == H5T_NORM_IMPLIED && padding == H5T_PAD_ZERO;
    if (is_ieee)
        add(text, "float H5T_IEEE_F%zu%s", bits, order_of(type));
    else
        add(text, "float of %zu bits, %s, sign at %zu, exponent of %zu at %zu, bias %zu, "
                  "mantissa of %zu at %zu, normalisation %d, inner padding %d",
            bits, order_of(type), sign, exponent, exponent_at, bias, mantissa, mantissa_at, norm, padding);
}

static void add_string_type(text_t *text, hid_t type) {
    H5T_str_t padding = H5Tget_strpad(type);
    if (H5Tis_variable_str(type) > 0)
        add(text, "string of variable length");
    else
        add(text, "string of %zu bytes", H5Tget_size(type));
    add(text, ", %s, %s", H5Tget_cset(type) == H5T_CSET_UTF8 ? "UTF-8" : "ASCII",
        padding == H5T_STR_NULLTERM ? "null-terminated" : padding == H5T_STR_NULLPAD ? "null-padded" : "space-padded");
}

static void add_and_close(text_t *text, hid_t type) {
    add_datatype(text, type);
    H5Tclose(type);
}

static void add_members(text_t *text, hid_t type, bool is_enum) {
    unsigned count, *order = members_by_name(type, &count);
    size_t size = H5Tget_size(type);
    void *value = resized(NULL, is_enum, size);
    add(text, " {");
    for (unsigned i = 0; i < count; i++) {
        char *name = H5Tget_member_name(type, order[i]);
        add(text, "%s", i ? "; " : ""), add_string(text, name);
        H5free_memory(name);
        if (is_enum) {
            H5Tget_member_value(type, order[i], value);
            add(text, ": "), add_hex(text, value, size);
        } else {
            add(text, " at %zu: ", H5Tget_member_offset(type, order[i]));
            add_and_close(text, H5Tget_member_type(type, order[i]));
        }
    }
    add(text, "}");
    free(order), free(value);
}

void add_datatype(text_t *text, hid_t type) {
    H5T_class_t kind = H5Tget_class(type);
    size_t size = H5Tget_size(type), bits = 8 * size;
    hsize_t dims[H5S_MAX_RANK];
    char *tag;
    switch (kind) {
    case H5T_NO_CLASS: add(text, "not a datatype"); break;
    case H5T_INTEGER:
        add(text, "integer H5T_STD_%c%zu%s", H5Tget_sign(type) ? 'I' : 'U', bits, order_of(type));
        break;
    case H5T_BITFIELD: add(text, "bitfield H5T_STD_B%zu%s", bits, order_of(type)); break;
    case H5T_FLOAT: add_float(text, type, bits); break;
    case H5T_TIME: add(text, "time of %zu bits, %s", bits, order_of(type)); break;
    case H5T_STRING: add_string_type(text, type); break;
    case H5T_REFERENCE: add(text, "reference of %zu bytes", size); break;
    case H5T_OPAQUE:
        add(text, "opaque of %zu bytes, tag ", size), add_string(text, tag = H5Tget_tag(type));
        H5free_memory(tag);
        break;
    case H5T_COMPOUND: add(text, "compound of %zu bytes", size), add_members(text, type, false); break;
    case H5T_ENUM:
        add(text, "enum of "), add_and_close(text, H5Tget_super(type)), add_members(text, type, true);
        break;
    case H5T_ARRAY:
        add(text, "array "), add_dims(text, dims, H5Tget_array_dims2(type, dims));
        add(text, " of "), add_and_close(text, H5Tget_super(type));
        break;
    default:
        add(text, kind == H5T_VLEN ? "sequence of " : "complex of ");
        add_and_close(text, H5Tget_super(type));
    }
    if (kind == H5T_INTEGER || kind == H5T_BITFIELD || kind == H5T_FLOAT) add_unused_bits(text, type, bits);
}

static bool is_part_in_heap(hid_t part) {
    bool is = is_in_heap(part);
    H5Tclose(part);
    return is;
}

bool is_in_heap(hid_t type) {
    switch (H5Tget_class(type)) {
    case H5T_VLEN: return true;
    case H5T_STRING: return H5Tis_variable_str(type) > 0;
    case H5T_ARRAY: return is_part_in_heap(H5Tget_super(type));
    case H5T_COMPOUND:
        for (int member = H5Tget_nmembers(type); member-- > 0;)
            if (is_part_in_heap(H5Tget_member_type(type, (unsigned)member))) return true;
        return false;
    default: return false;
    }
}
