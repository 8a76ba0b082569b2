/* Values are taken apart into columns, one for each number or string in the type. A column is
 * converted to the stored type, and cleared of the bytes that mean nothing. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "describe.h"

typedef struct {
    record_t *record;
    const char *label;
    hid_t stored, memory;
    const char *values; /* packed, and perhaps not aligned */
    size_t count;
} column_t;

static void record_column(column_t column);

static text_t *start_element(const column_t *column, size_t index) {
    return column->count == 1 ? start_line(column->record, "%s", column->label)
                              : start_line(column->record, "%s[%zu]", column->label, index);
}

#if H5_VERSION_GE(1, 12, 0)
/* H5R_ref_t starts with the object's address, and goes on with pointers and ids. Asking for the
 * object's name would read metadata, which may be collective. */
void add_reference(text_t *text, const H5R_ref_t *reference) {
    H5R_type_t kind = H5Rget_type(reference);
    char attribute[256] = "";
    if (kind == H5R_ATTR) H5Rget_attr_name(reference, attribute, sizeof attribute);
    add(text, "reference of kind %d to ", kind), add_hex(text, reference, sizeof(haddr_t));
    if (*attribute) add(text, ", attribute "), add_string(text, attribute);
}

static void record_references(const column_t *column) {
    for (size_t i = 0; i < column->count; i++) {
        H5R_ref_t reference;
        memcpy(&reference, column->values + i * sizeof reference, sizeof reference);
        add_reference(start_element(column, i), &reference);
    }
}
#endif

static void clear_unused(hid_t type, H5T_class_t kind, unsigned char *values, size_t count) {
    size_t size = H5Tget_size(type);
    if (kind == H5T_STRING && H5Tget_strpad(type) == H5T_STR_NULLTERM) {
        for (unsigned char *value = values; value < values + count * size; value += size) {
            size_t length = strnlen((char *)value, size);
            memset(value + length, 0, size - length);
        }
    } else if (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_BITFIELD) {
        size_t first = (size_t)H5Tget_offset(type), end = first + H5Tget_precision(type);
        bool is_big = H5Tget_order(type) == H5T_ORDER_BE;
        for (size_t bit = 0; bit < 8 * size; bit++)
            for (size_t i = 0; (bit < first || bit >= end) && i < count; i++)
                values[i * size + (is_big ? size - 1 - bit / 8 : bit / 8)] &= (unsigned char)~(1u << bit % 8);
    }
}

/* Words that tell any two values apart, or else the bytes. */
static void add_value(text_t *text, hid_t type, H5T_class_t kind, const void *value) {
    union { long long whole; unsigned long long natural; long double real; char bytes[256]; } number;
    size_t size = H5Tget_size(type), digits = 0;
    if (size <= sizeof number) memcpy(&number, value, size);
    if (kind == H5T_FLOAT) H5Tget_fields(type, NULL, NULL, NULL, NULL, &digits);

    if (kind == H5T_STRING) {
        while (size && !((const char *)value)[size - 1]) size--;
        add_quoted(text, value, size);
    } else if (kind == H5T_INTEGER && size <= sizeof number.whole) {
        bool is_signed = H5Tget_sign(type) == H5T_SGN_2;
        H5Tconvert(type, is_signed ? H5T_NATIVE_LLONG : H5T_NATIVE_ULLONG, 1, &number, NULL, H5P_DEFAULT);
        is_signed ? add(text, "%lld", number.whole) : add(text, "%llu", number.natural);
    } else if (kind == H5T_FLOAT && size <= sizeof number && digits <= LDBL_MANT_DIG &&
               H5Tconvert(type, H5T_NATIVE_LDOUBLE, 1, &number, NULL, H5P_DEFAULT) >= 0) {
        add(text, "%.*Lg", (int)((digits + 1) * 30103 / 100000 + 2), number.real);
        if (isnan(number.real)) add(text, ", "), add_hex(text, value, size);
    } else {
        if (kind == H5T_ENUM && H5Tenum_nameof(type, value, number.bytes, sizeof number.bytes) >= 0)
            add_string(text, number.bytes), add(text, ", ");
        add_hex(text, value, size);
    }
}

static void record_plain(const column_t *column) {
    hid_t type = column->stored;
    size_t given = H5Tget_size(column->memory), size = H5Tget_size(type), count = column->count;
    unsigned char *values = resized(NULL, count, size > given ? size : given);
    memcpy(values, column->values, count * given);
    if (H5Tis_variable_str(type) > 0 ||
        H5Tconvert(column->memory, type, count, values, NULL, H5P_DEFAULT) < 0) {
        type = column->memory, size = given; /* HDF5 will refuse the call. */
        memcpy(values, column->values, count * given);
    }
    H5T_class_t kind = H5Tget_class(type);
    clear_unused(type, kind, values, count);
    if (column->record->detail == FULL)
        for (size_t i = 0; i < count; i++) add_value(start_element(column, i), type, kind, values + i * size);
    else
        add(start_line(column->record, "%s", column->label), "%" PRIx64, digest_of(values, count * size));
    free(values);
}

static void record_strings(const column_t *column) {
    for (size_t i = 0; i < column->count; i++) {
        const char *string;
        memcpy(&string, column->values + i * sizeof string, sizeof string);
        add_string(start_element(column, i), string);
    }
}

/* Takes over the two types. */
static void record_part(column_t part, hid_t stored, hid_t memory, const char *values, size_t count) {
    part.stored = stored, part.memory = memory, part.values = values, part.count = count;
    record_column(part);
    H5Tclose(stored), H5Tclose(memory);
}

/* A member that either type lacks is not stored. */
static void record_members(const column_t *column) {
    unsigned members, *order = members_by_name(column->stored, &members);
    size_t stride = H5Tget_size(column->memory);
    for (unsigned m = 0; m < members; m++) {
        char *name = H5Tget_member_name(column->stored, order[m]);
        int given = H5Tget_member_index(column->memory, name);
        text_t label = {0}, values = {0};
        add(&label, "%s.%s", column->label, name);
        add(start_line(column->record, "%s", label.bytes), given < 0 ? "left out" : "given");
        if (given >= 0) {
            hid_t memory = H5Tget_member_type(column->memory, (unsigned)given);
            size_t offset = H5Tget_member_offset(column->memory, (unsigned)given), size = H5Tget_size(memory);
            for (size_t i = 0; i < column->count; i++) add_bytes(&values, column->values + i * stride + offset, size);
            record_part((column_t){.record = column->record, .label = label.bytes},
                        H5Tget_member_type(column->stored, order[m]), memory, values.bytes, column->count);
        }
        H5free_memory(name), free(label.bytes), free(values.bytes);
    }
    free(order);
}

static void record_sequences(const column_t *column) {
    hid_t memory = H5Tget_super(column->memory);
    size_t size = H5Tget_size(memory);
    text_t values = {0};
    for (size_t i = 0; i < column->count; i++) {
        hvl_t sequence;
        memcpy(&sequence, column->values + i * sizeof sequence, sizeof sequence);
        if (!sequence.p) sequence.len = 0;
        add(start_element(column, i), "%zu elements", sequence.len);
        add_bytes(&values, sequence.p, sequence.len * size);
    }
    record_part(*column, H5Tget_super(column->stored), memory, values.bytes, values.length / size);
    free(values.bytes);
}

static bool has_parts(H5T_class_t kind) {
    return kind == H5T_COMPOUND || kind >= H5T_VLEN; /* then arrays and complex numbers */
}

static void record_column(column_t column) {
    H5T_class_t kind = H5Tget_class(column.memory), stored_kind = H5Tget_class(column.stored);
    if (!column.count || kind == H5T_NO_CLASS) return;
    if (kind == H5T_REFERENCE || (kind != stored_kind && (has_parts(kind) || has_parts(stored_kind))))
        column.stored = column.memory;

    if (kind == H5T_COMPOUND) {
        record_members(&column);
    } else if (kind == H5T_VLEN) {
        record_sequences(&column);
    } else if (has_parts(kind)) {
        hid_t memory = H5Tget_super(column.memory);
        record_part(column, H5Tget_super(column.stored), memory, column.values,
                    column.count * (H5Tget_size(column.memory) / H5Tget_size(memory)));
    } else if (kind == H5T_STRING && H5Tis_variable_str(column.memory) > 0) {
        record_strings(&column);
#if H5_VERSION_GE(1, 12, 0)
    } else if (kind == H5T_REFERENCE && H5Tget_size(column.memory) == sizeof(H5R_ref_t)) {
        record_references(&column);
#endif
    } else {
        record_plain(&column);
    }
}

void record_values(record_t *record, const char *label, hid_t stored, hid_t memory,
                   const void *values, size_t count) {
    add(start_line(record, "%s", label), "%zu elements", values ? count : 0);
    if (values) record_column((column_t){record, label, stored, memory, values, count});
}
