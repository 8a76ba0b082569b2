/* Prints one line on each name in names.inc, to compare between libraries. */
#include <h5slab.h>
#include <stdlib.h>

/* An HDF5 that was built without _Float16 has no such type. */
#ifndef H5_HAVE__FLOAT16
#undef H5T_NATIVE_FLOAT16
#define H5T_NATIVE_FLOAT16                                                                         \
    (H5Tget_order(H5T_NATIVE_INT) == H5T_ORDER_LE ? H5T_IEEE_F16LE : H5T_IEEE_F16BE)
#endif

#define C_TYPE(value)                                                                              \
    _Generic((value), int: "int", unsigned: "unsigned", long: "long",                              \
             unsigned long: "unsigned long", long long: "long long",                               \
             unsigned long long: "unsigned long long")

#define CONSTANT(name) printf("%s is the %s %jd\n", #name, C_TYPE(name), (intmax_t)(name))
#define DATATYPE(name) (printf("%s has", #name), describe_type(name), printf("\n"))
#define CODE(name) describe_code(#name, name)
#define PROPERTY(name) printf(" %s %jd", #name, (intmax_t)H5Tget_##name(type))

static void describe_type(hid_t type)
{
    H5T_class_t class = H5Tget_class(type);
    H5T_pad_t below, above;
    size_t at[5];

    if (class == H5T_NO_CLASS)
        exit(1);
    PROPERTY(class), PROPERTY(size), PROPERTY(order);
    if (class == H5T_OPAQUE) {
        char *tag = H5Tget_tag(type);
        printf(" tag '%s'", tag);
        H5free_memory(tag);
        return;
    }
#if H5_VERSION_GE(2, 0, 0)
    if (class == H5T_COMPLEX) {
        describe_type(H5Tget_super(type));
        return;
    }
#endif
    PROPERTY(precision), PROPERTY(offset);
    if (H5Tget_pad(type, &below, &above) >= 0)
        printf(" padding %d %d", below, above);
    if (class == H5T_INTEGER)
        PROPERTY(sign);
    if (class == H5T_STRING)
        PROPERTY(cset), PROPERTY(strpad);
    if (class == H5T_FLOAT && H5Tget_fields(type, at, at + 1, at + 2, at + 3, at + 4) >= 0) {
        printf(" fields %zu %zu %zu %zu %zu", at[0], at[1], at[2], at[3], at[4]);
        PROPERTY(ebias), PROPERTY(norm), PROPERTY(inpad);
    }
}

static void describe_code(const char *name, hid_t code)
{
    H5E_type_t level;
    char text[200];

    if (H5Eget_msg(code, &level, text, sizeof text) < 0)
        exit(1);
    printf("%s is of level %d and says %s\n", name, (int)level, text);
}

int main(void)
{
#include "names.inc"
    return 0;
}
