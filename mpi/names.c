#include "names.h"

#include <stdbool.h>

/* HDF5 1.14 has no name for this class. */
enum { CLASS_COMPLEX = H5T_ARRAY + 1 };

#define NONE MPI_DATATYPE_NULL
#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* A Fortran compiler need not have these, and MPI then leaves them out or makes them null. */
#ifndef MPI_INTEGER1
#define MPI_INTEGER1 NONE
#endif
#ifndef MPI_INTEGER2
#define MPI_INTEGER2 NONE
#endif
#ifndef MPI_INTEGER4
#define MPI_INTEGER4 NONE
#endif
#ifndef MPI_INTEGER8
#define MPI_INTEGER8 NONE
#endif
#ifndef MPI_REAL4
#define MPI_REAL4 NONE
#endif
#ifndef MPI_REAL8
#define MPI_REAL8 NONE
#endif
#ifndef MPI_COMPLEX8
#define MPI_COMPLEX8 NONE
#endif
#ifndef MPI_COMPLEX16
#define MPI_COMPLEX16 NONE
#endif

/* The first candidate of `size` bytes. Fortran's default kinds are as large as MPI was built with. */
static MPI_Datatype first_of_size(size_t size, const MPI_Datatype *candidates, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int found;
        if (candidates[i] != NONE && MPI_Type_size(candidates[i], &found) == MPI_SUCCESS &&
            (size_t)found == size)
            return candidates[i];
    }
    return NONE;
}

#define FIRST_OF_SIZE(size, ...) \
    first_of_size(size, (MPI_Datatype[]){__VA_ARGS__}, LENGTH(((MPI_Datatype[]){__VA_ARGS__})))

static MPI_Datatype c_name(hid_t id) {
    const struct {
        hid_t id;
        MPI_Datatype number, pair;
    } natives[] = {
        {H5T_NATIVE_DOUBLE, MPI_DOUBLE, MPI_C_DOUBLE_COMPLEX},
        {H5T_NATIVE_FLOAT, MPI_FLOAT, MPI_C_FLOAT_COMPLEX},
        {H5T_NATIVE_LDOUBLE, MPI_LONG_DOUBLE, MPI_C_LONG_DOUBLE_COMPLEX},
        {H5T_NATIVE_INT, MPI_INT, NONE},
        {H5T_NATIVE_UINT, MPI_UNSIGNED, NONE},
        {H5T_NATIVE_LONG, MPI_LONG, NONE},
        {H5T_NATIVE_ULONG, MPI_UNSIGNED_LONG, NONE},
        {H5T_NATIVE_LLONG, MPI_LONG_LONG, NONE},
        {H5T_NATIVE_ULLONG, MPI_UNSIGNED_LONG_LONG, NONE},
        {H5T_NATIVE_SHORT, MPI_SHORT, NONE},
        {H5T_NATIVE_USHORT, MPI_UNSIGNED_SHORT, NONE},
        {H5T_NATIVE_SCHAR, MPI_SIGNED_CHAR, NONE},
        {H5T_NATIVE_UCHAR, MPI_UNSIGNED_CHAR, NONE},
    };
    int kind = (int)H5Tget_class(id);
    if (kind == H5T_STRING) return MPI_CHAR;
    /* Any could pass for a long double whose format is not known. */
    if (kind == H5T_OPAQUE) return NONE;
    hid_t number = kind == CLASS_COMPLEX ? H5Tget_super(id) : id;
    MPI_Datatype found = NONE;
    for (size_t i = 0; i < LENGTH(natives) && found == NONE; i++)
        if (H5Tequal(number, natives[i].id) > 0)
            found = kind == CLASS_COMPLEX ? natives[i].pair : natives[i].number;
    if (kind == CLASS_COMPLEX) H5Tclose(number);
    return found;
}

static MPI_Datatype sized_c_name(hid_t id) {
    size_t size = H5Tget_size(id);
    if (H5Tget_class(id) != H5T_INTEGER) return NONE;
    return H5Tget_sign(id) == H5T_SGN_2
               ? FIRST_OF_SIZE(size, MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T)
               : FIRST_OF_SIZE(size, MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T);
}

/* Fortran has no unsigned numbers, and its real of 16 bytes need not be C's long double. */
static MPI_Datatype fortran_name(hid_t id, MPI_Datatype in_c, bool is_sized) {
    size_t size = H5Tget_size(id);
#define PLAIN(name) (is_sized ? NONE : name)
    if (in_c == MPI_CHAR) return FIRST_OF_SIZE(size, MPI_CHARACTER);
    if (in_c == MPI_FLOAT || in_c == MPI_DOUBLE)
        return FIRST_OF_SIZE(size, PLAIN(MPI_REAL), PLAIN(MPI_DOUBLE_PRECISION), MPI_REAL4, MPI_REAL8);
    if (in_c == MPI_C_FLOAT_COMPLEX || in_c == MPI_C_DOUBLE_COMPLEX)
        return FIRST_OF_SIZE(size, PLAIN(MPI_COMPLEX), PLAIN(MPI_DOUBLE_COMPLEX), MPI_COMPLEX8,
                             MPI_COMPLEX16);
    if (H5Tget_class(id) != H5T_INTEGER || H5Tget_sign(id) != H5T_SGN_2) return NONE;
    return FIRST_OF_SIZE(size, PLAIN(MPI_INTEGER), MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4,
                         MPI_INTEGER8);
}

MPI_Datatype h5slab_mpi_name_of(hid_t basic_type, int names) {
    MPI_Datatype in_c = c_name(basic_type);
    if (in_c == NONE || names == H5SLAB_MPI_NAMES_C) return in_c;
    MPI_Datatype other = names == H5SLAB_MPI_NAMES_C_SIZED
                             ? sized_c_name(basic_type)
                             : fortran_name(basic_type, in_c, names == H5SLAB_MPI_NAMES_FORTRAN_SIZED);
    return other == NONE ? in_c : other;
}
