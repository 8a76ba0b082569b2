/* The in-memory part of HDF5's C interface, as libh5slab provides it.
 * Generated from the Rust sources and codegen/hdf5.h.in by scripts/refresh-headers. */
#ifndef H5SLAB_HDF5_H
#define H5SLAB_HDF5_H

/* Programs rely on getting these through hdf5.h. */
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Names a dataspace, datatype or other object.
 */
typedef int64_t hid_t;

/**
 * The class of a type.
 */
typedef int H5T_class_t;

/**
 * The order of a number's bytes.
 */
typedef int H5T_order_t;

/**
 * Whether an integer is unsigned, or in two's complement.
 */
typedef int H5T_sign_t;

/**
 * How a float keeps the leading bit of its mantissa.
 */
typedef int H5T_norm_t;

/**
 * The character set of a string.
 */
typedef int H5T_cset_t;

/**
 * What follows a string that is shorter than its element.
 */
typedef int H5T_str_t;

/**
 * What fills bits that carry no value.
 */
typedef int H5T_pad_t;

/**
 * The order in which `H5Tget_native_type` tries the native types.
 */
typedef unsigned int H5T_direction_t;

/**
 * Whether a code says where an error arose, or what it was.
 */
typedef unsigned int H5E_type_t;

/**
 * The order in which `H5Ewalk2` visits errors.
 */
typedef unsigned int H5E_direction_t;

/**
 * What an id names.
 */
typedef int H5I_type_t;

/**
 * A release of HDF5, as a bound on the versions of a format.
 */
typedef int H5F_libver_t;

/**
 * Why a value does not come through a conversion unchanged.
 */
typedef unsigned int H5T_conv_except_t;

/**
 * What an exception callback has decided.
 */
typedef int H5T_conv_ret_t;

typedef uint64_t hsize_t;

/**
 * The class of an extent.
 */
typedef int H5S_class_t;

/**
 * How a new selection acts on the present one.
 */
typedef int H5S_seloper_t;

/**
 * The kind of a selection.
 */
typedef int H5S_sel_type;

/**
 * One element of a vlen type: `len` elements of its base type, at `p`.
 */
typedef struct hvl_t {
    size_t len;
    void *p;
} hvl_t;

/**
 * One error on a stack. Its strings last until the callback that receives it returns.
 */
typedef struct H5E_error2_t {
    hid_t cls_id;
    hid_t maj_num;
    hid_t min_num;
    unsigned int line;
    const char *func_name;
    const char *file_name;
    const char *desc;
} H5E_error2_t;

/**
 * Negative on failure.
 */
typedef int herr_t;

/**
 * Visits one error for `H5Ewalk2`.
 */
typedef herr_t (*H5E_walk2_t)(unsigned int n, const struct H5E_error2_t *err_desc, void *client_data);

/**
 * Runs when a call fails.
 */
typedef herr_t (*H5E_auto2_t)(hid_t estack, void *client_data);

/**
 * The older form of `H5E_auto2_t`.
 */
typedef herr_t (*H5E_auto1_t)(void *client_data);

typedef hid_t H5E_major_t;

typedef hid_t H5E_minor_t;

/**
 * The older form of `H5E_error2_t`.
 */
typedef struct H5E_error1_t {
    H5E_major_t maj_num;
    H5E_minor_t min_num;
    const char *func_name;
    const char *file_name;
    unsigned int line;
    const char *desc;
} H5E_error1_t;

/**
 * Visits one error for `H5Ewalk1`.
 */
typedef herr_t (*H5E_walk1_t)(int n, struct H5E_error1_t *err_desc, void *client_data);

typedef bool hbool_t;

typedef uint64_t haddr_t;

/**
 * Runs when the library is closed.
 */
typedef void (*H5_atclose_func_t)(void *ctx);

/**
 * Positive for true, zero for false, negative on failure.
 */
typedef int htri_t;

typedef int64_t hssize_t;

/**
 * Receives each bufferful of `H5Dgather`.
 */
typedef herr_t (*H5D_gather_func_t)(const void *dst_buf, size_t dst_buf_bytes_used, void *op_data);

/**
 * Hands the next elements to `H5Dscatter`.
 */
typedef herr_t (*H5D_scatter_func_t)(const void **src_buf, size_t *src_buf_bytes_used, void *op_data);

/**
 * Visits one element for `H5Diterate`.
 */
typedef herr_t (*H5D_operator_t)(void *elem,
                                 hid_t type_id,
                                 unsigned int ndim,
                                 const hsize_t *point,
                                 void *operator_data);

/**
 * Decides on one element. The ids and the buffers last until it returns.
 */
typedef H5T_conv_ret_t (*H5T_conv_except_func_t)(H5T_conv_except_t except_type,
                                                 hid_t src_id,
                                                 hid_t dst_id,
                                                 void *src_buf,
                                                 void *dst_buf,
                                                 void *user_data);

/**
 * Provides memory for variable-length data, or returns null.
 */
typedef void *(*H5MM_allocate_t)(size_t size, void *alloc_info);

/**
 * Frees the memory of variable-length data.
 */
typedef void (*H5MM_free_t)(void *mem, void *free_info);

/**
 * The most bytes in an opaque type's tag, with its terminator.
 */
#define H5T_OPAQUE_TAG_MAX 256

#define H5_VERS_MAJOR 2

#define H5_VERS_MINOR 2

#define H5_VERS_RELEASE 0

/**
 * What a callback returns to fail, go on with or end an iteration.
 */
#define H5_ITER_ERROR (-1)

#define H5_ITER_CONT 0

#define H5_ITER_STOP 1

/**
 * The most dimensions that a dataspace can have.
 */
#define H5S_MAX_RANK 32

/**
 * The offsets in each list of a selection iterator rise: a list ends where points go back.
 */
#define H5S_SEL_ITER_GET_SEQ_LIST_SORTED 1

/**
 * Accepted and without effect: an iterator always shares its selection, and safely.
 */
#define H5S_SEL_ITER_SHARE_WITH_DATASPACE 2

#define H5I_INVALID_HID (-1)

#define H5P_DEFAULT 0

/**
 * In a transfer, the other side's extent and selection.
 */
#define H5S_ALL 0

/**
 * In a transfer, a packed buffer.
 */
#define H5S_BLOCK 1

/**
 * No event set: the call finishes before it returns.
 */
#define H5ES_NONE 0

#define H5T_NO_CLASS (-1)

#define H5T_INTEGER 0

#define H5T_FLOAT 1

#define H5T_TIME 2

#define H5T_STRING 3

#define H5T_BITFIELD 4

#define H5T_OPAQUE 5

#define H5T_COMPOUND 6

#define H5T_REFERENCE 7

#define H5T_ENUM 8

#define H5T_VLEN 9

#define H5T_ARRAY 10

#define H5T_COMPLEX 11

#define H5T_NCLASSES 12

#define H5T_ORDER_ERROR (-1)

#define H5T_ORDER_LE 0

#define H5T_ORDER_BE 1

#define H5T_ORDER_VAX 2

#define H5T_ORDER_MIXED 3

#define H5T_ORDER_NONE 4

#define H5T_SGN_ERROR (-1)

#define H5T_SGN_NONE 0

#define H5T_SGN_2 1

#define H5T_NSGN 2

#define H5T_NORM_ERROR (-1)

#define H5T_NORM_IMPLIED 0

#define H5T_NORM_MSBSET 1

#define H5T_NORM_NONE 2

#define H5T_CSET_ERROR (-1)

#define H5T_CSET_ASCII 0

#define H5T_CSET_UTF8 1

#define H5T_CSET_RESERVED_2 2

#define H5T_CSET_RESERVED_3 3

#define H5T_CSET_RESERVED_4 4

#define H5T_CSET_RESERVED_5 5

#define H5T_CSET_RESERVED_6 6

#define H5T_CSET_RESERVED_7 7

#define H5T_CSET_RESERVED_8 8

#define H5T_CSET_RESERVED_9 9

#define H5T_CSET_RESERVED_10 10

#define H5T_CSET_RESERVED_11 11

#define H5T_CSET_RESERVED_12 12

#define H5T_CSET_RESERVED_13 13

#define H5T_CSET_RESERVED_14 14

#define H5T_CSET_RESERVED_15 15

#define H5T_NCSET 2

#define H5T_STR_ERROR (-1)

#define H5T_STR_NULLTERM 0

#define H5T_STR_NULLPAD 1

#define H5T_STR_SPACEPAD 2

#define H5T_STR_RESERVED_3 3

#define H5T_STR_RESERVED_4 4

#define H5T_STR_RESERVED_5 5

#define H5T_STR_RESERVED_6 6

#define H5T_STR_RESERVED_7 7

#define H5T_STR_RESERVED_8 8

#define H5T_STR_RESERVED_9 9

#define H5T_STR_RESERVED_10 10

#define H5T_STR_RESERVED_11 11

#define H5T_STR_RESERVED_12 12

#define H5T_STR_RESERVED_13 13

#define H5T_STR_RESERVED_14 14

#define H5T_STR_RESERVED_15 15

#define H5T_NSTR 3

#define H5T_PAD_ERROR (-1)

#define H5T_PAD_ZERO 0

#define H5T_PAD_ONE 1

#define H5T_PAD_BACKGROUND 2

#define H5T_NPAD 3

#define H5T_DIR_DEFAULT 0

#define H5T_DIR_ASCEND 1

#define H5T_DIR_DESCEND 2

/**
 * The calling thread's error stack.
 */
#define H5E_DEFAULT 0

#define H5E_MAJOR 0

#define H5E_MINOR 1

/**
 * From the first error to the last.
 */
#define H5E_WALK_UPWARD 0

/**
 * From the last error to the first.
 */
#define H5E_WALK_DOWNWARD 1

#define H5I_UNINIT (-2)

#define H5I_BADID (-1)

#define H5I_FILE 1

#define H5I_GROUP 2

#define H5I_DATATYPE 3

#define H5I_DATASPACE 4

#define H5I_DATASET 5

#define H5I_MAP 6

#define H5I_ATTR 7

#define H5I_VFL 8

#define H5I_VOL 9

#define H5I_GENPROP_CLS 10

#define H5I_GENPROP_LST 11

#define H5I_ERROR_CLASS 12

#define H5I_ERROR_MSG 13

#define H5I_ERROR_STACK 14

#define H5I_SPACE_SEL_ITER 15

#define H5I_EVENTSET 16

#define H5I_NTYPES 17

#define H5F_LIBVER_ERROR (-1)

#define H5F_LIBVER_EARLIEST 0

#define H5F_LIBVER_V18 1

#define H5F_LIBVER_V110 2

#define H5F_LIBVER_V112 3

#define H5F_LIBVER_V114 4

#define H5F_LIBVER_V200 5

#define H5F_LIBVER_LATEST 5

#define H5F_LIBVER_NBOUNDS 6

#define H5T_CONV_EXCEPT_RANGE_HI 0

#define H5T_CONV_EXCEPT_RANGE_LOW 1

#define H5T_CONV_EXCEPT_PRECISION 2

#define H5T_CONV_EXCEPT_TRUNCATE 3

#define H5T_CONV_EXCEPT_PINF 4

#define H5T_CONV_EXCEPT_NINF 5

#define H5T_CONV_EXCEPT_NAN 6

/**
 * The conversion stops and the call fails.
 */
#define H5T_CONV_ABORT (-1)

/**
 * The conversion writes its usual result.
 */
#define H5T_CONV_UNHANDLED 0

/**
 * The callback has written the result to `dst_buf`.
 */
#define H5T_CONV_HANDLED 1

/**
 * As a maximum size, a count or a block: without end.
 */
#define H5S_UNLIMITED UINT64_MAX

#define H5S_NO_CLASS (-1)

#define H5S_SCALAR 0

#define H5S_SIMPLE 1

#define H5S_NULL 2

#define H5S_SELECT_NOOP (-1)

#define H5S_SELECT_SET 0

#define H5S_SELECT_OR 1

#define H5S_SELECT_AND 2

#define H5S_SELECT_XOR 3

#define H5S_SELECT_NOTB 4

#define H5S_SELECT_NOTA 5

#define H5S_SELECT_APPEND 6

#define H5S_SELECT_PREPEND 7

#define H5S_SELECT_INVALID 8

#define H5S_SEL_ERROR (-1)

#define H5S_SEL_NONE 0

#define H5S_SEL_POINTS 1

#define H5S_SEL_HYPERSLABS 2

#define H5S_SEL_ALL 3

#define H5S_SEL_N 4

/* For C programs that write `enum` before a type's name. */
#ifndef __cplusplus
enum H5T_class_t { H5SLAB_H5T_class_t_ = -1 };
enum H5T_order_t { H5SLAB_H5T_order_t_ = -1 };
enum H5T_sign_t { H5SLAB_H5T_sign_t_ = -1 };
enum H5T_norm_t { H5SLAB_H5T_norm_t_ = -1 };
enum H5T_cset_t { H5SLAB_H5T_cset_t_ = -1 };
enum H5T_str_t { H5SLAB_H5T_str_t_ = -1 };
enum H5T_pad_t { H5SLAB_H5T_pad_t_ = -1 };
enum H5T_direction_t { H5SLAB_H5T_direction_t_ = 0 };
enum H5E_type_t { H5SLAB_H5E_type_t_ = 0 };
enum H5E_direction_t { H5SLAB_H5E_direction_t_ = 0 };
enum H5I_type_t { H5SLAB_H5I_type_t_ = -1 };
enum H5F_libver_t { H5SLAB_H5F_libver_t_ = -1 };
enum H5T_conv_except_t { H5SLAB_H5T_conv_except_t_ = 0 };
enum H5T_conv_ret_t { H5SLAB_H5T_conv_ret_t_ = -1 };
enum H5S_class_t { H5SLAB_H5S_class_t_ = -1 };
enum H5S_seloper_t { H5SLAB_H5S_seloper_t_ = -1 };
enum H5S_sel_type { H5SLAB_H5S_sel_type_ = -1 };
#endif

/* Predefined ids are valid from the start, so nothing has to run before one is read. */
#define H5OPEN

extern hid_t H5T_IEEE_F16BE_g;
extern hid_t H5T_IEEE_F16LE_g;
extern hid_t H5T_IEEE_F32BE_g;
extern hid_t H5T_IEEE_F32LE_g;
extern hid_t H5T_IEEE_F64BE_g;
extern hid_t H5T_IEEE_F64LE_g;
extern hid_t H5T_FLOAT_BFLOAT16BE_g;
extern hid_t H5T_FLOAT_BFLOAT16LE_g;
extern hid_t H5T_FLOAT_F8E4M3_g;
extern hid_t H5T_FLOAT_F8E5M2_g;
extern hid_t H5T_FLOAT_F6E2M3_g;
extern hid_t H5T_FLOAT_F6E3M2_g;
extern hid_t H5T_FLOAT_F4E2M1_g;
extern hid_t H5T_VAX_F32_g;
extern hid_t H5T_VAX_F64_g;
extern hid_t H5T_COMPLEX_IEEE_F16BE_g;
extern hid_t H5T_COMPLEX_IEEE_F16LE_g;
extern hid_t H5T_COMPLEX_IEEE_F32BE_g;
extern hid_t H5T_COMPLEX_IEEE_F32LE_g;
extern hid_t H5T_COMPLEX_IEEE_F64BE_g;
extern hid_t H5T_COMPLEX_IEEE_F64LE_g;
extern hid_t H5T_STD_I8BE_g;
extern hid_t H5T_STD_I8LE_g;
extern hid_t H5T_STD_I16BE_g;
extern hid_t H5T_STD_I16LE_g;
extern hid_t H5T_STD_I32BE_g;
extern hid_t H5T_STD_I32LE_g;
extern hid_t H5T_STD_I64BE_g;
extern hid_t H5T_STD_I64LE_g;
extern hid_t H5T_STD_U8BE_g;
extern hid_t H5T_STD_U8LE_g;
extern hid_t H5T_STD_U16BE_g;
extern hid_t H5T_STD_U16LE_g;
extern hid_t H5T_STD_U32BE_g;
extern hid_t H5T_STD_U32LE_g;
extern hid_t H5T_STD_U64BE_g;
extern hid_t H5T_STD_U64LE_g;
extern hid_t H5T_STD_B8BE_g;
extern hid_t H5T_STD_B8LE_g;
extern hid_t H5T_STD_B16BE_g;
extern hid_t H5T_STD_B16LE_g;
extern hid_t H5T_STD_B32BE_g;
extern hid_t H5T_STD_B32LE_g;
extern hid_t H5T_STD_B64BE_g;
extern hid_t H5T_STD_B64LE_g;
extern hid_t H5T_UNIX_D32BE_g;
extern hid_t H5T_UNIX_D32LE_g;
extern hid_t H5T_UNIX_D64BE_g;
extern hid_t H5T_UNIX_D64LE_g;
extern hid_t H5T_C_S1_g;
extern hid_t H5T_FORTRAN_S1_g;
extern hid_t H5T_STD_REF_OBJ_g;
extern hid_t H5T_STD_REF_DSETREG_g;
extern hid_t H5T_STD_REF_g;
extern hid_t H5T_NATIVE_SCHAR_g;
extern hid_t H5T_NATIVE_UCHAR_g;
extern hid_t H5T_NATIVE_SHORT_g;
extern hid_t H5T_NATIVE_USHORT_g;
extern hid_t H5T_NATIVE_INT_g;
extern hid_t H5T_NATIVE_UINT_g;
extern hid_t H5T_NATIVE_LONG_g;
extern hid_t H5T_NATIVE_ULONG_g;
extern hid_t H5T_NATIVE_LLONG_g;
extern hid_t H5T_NATIVE_ULLONG_g;
extern hid_t H5T_NATIVE_HADDR_g;
extern hid_t H5T_NATIVE_HSIZE_g;
extern hid_t H5T_NATIVE_HSSIZE_g;
extern hid_t H5T_NATIVE_HERR_g;
extern hid_t H5T_NATIVE_HBOOL_g;
extern hid_t H5T_NATIVE_FLOAT_g;
extern hid_t H5T_NATIVE_DOUBLE_g;
extern hid_t H5T_NATIVE_LDOUBLE_g;
extern hid_t H5T_NATIVE_FLOAT16_g;
extern hid_t H5T_NATIVE_FLOAT_COMPLEX_g;
extern hid_t H5T_NATIVE_DOUBLE_COMPLEX_g;
extern hid_t H5T_NATIVE_LDOUBLE_COMPLEX_g;
extern hid_t H5T_NATIVE_B8_g;
extern hid_t H5T_NATIVE_B16_g;
extern hid_t H5T_NATIVE_B32_g;
extern hid_t H5T_NATIVE_B64_g;
extern hid_t H5T_NATIVE_OPAQUE_g;
extern hid_t H5T_NATIVE_INT8_g;
extern hid_t H5T_NATIVE_UINT8_g;
extern hid_t H5T_NATIVE_INT_LEAST8_g;
extern hid_t H5T_NATIVE_UINT_LEAST8_g;
extern hid_t H5T_NATIVE_INT_FAST8_g;
extern hid_t H5T_NATIVE_UINT_FAST8_g;
extern hid_t H5T_NATIVE_INT16_g;
extern hid_t H5T_NATIVE_UINT16_g;
extern hid_t H5T_NATIVE_INT_LEAST16_g;
extern hid_t H5T_NATIVE_UINT_LEAST16_g;
extern hid_t H5T_NATIVE_INT_FAST16_g;
extern hid_t H5T_NATIVE_UINT_FAST16_g;
extern hid_t H5T_NATIVE_INT32_g;
extern hid_t H5T_NATIVE_UINT32_g;
extern hid_t H5T_NATIVE_INT_LEAST32_g;
extern hid_t H5T_NATIVE_UINT_LEAST32_g;
extern hid_t H5T_NATIVE_INT_FAST32_g;
extern hid_t H5T_NATIVE_UINT_FAST32_g;
extern hid_t H5T_NATIVE_INT64_g;
extern hid_t H5T_NATIVE_UINT64_g;
extern hid_t H5T_NATIVE_INT_LEAST64_g;
extern hid_t H5T_NATIVE_UINT_LEAST64_g;
extern hid_t H5T_NATIVE_INT_FAST64_g;
extern hid_t H5T_NATIVE_UINT_FAST64_g;

#define H5T_IEEE_F16BE (H5OPEN H5T_IEEE_F16BE_g)
#define H5T_IEEE_F16LE (H5OPEN H5T_IEEE_F16LE_g)
#define H5T_IEEE_F32BE (H5OPEN H5T_IEEE_F32BE_g)
#define H5T_IEEE_F32LE (H5OPEN H5T_IEEE_F32LE_g)
#define H5T_IEEE_F64BE (H5OPEN H5T_IEEE_F64BE_g)
#define H5T_IEEE_F64LE (H5OPEN H5T_IEEE_F64LE_g)
#define H5T_FLOAT_BFLOAT16BE (H5OPEN H5T_FLOAT_BFLOAT16BE_g)
#define H5T_FLOAT_BFLOAT16LE (H5OPEN H5T_FLOAT_BFLOAT16LE_g)
#define H5T_FLOAT_F8E4M3 (H5OPEN H5T_FLOAT_F8E4M3_g)
#define H5T_FLOAT_F8E5M2 (H5OPEN H5T_FLOAT_F8E5M2_g)
#define H5T_FLOAT_F6E2M3 (H5OPEN H5T_FLOAT_F6E2M3_g)
#define H5T_FLOAT_F6E3M2 (H5OPEN H5T_FLOAT_F6E3M2_g)
#define H5T_FLOAT_F4E2M1 (H5OPEN H5T_FLOAT_F4E2M1_g)
#define H5T_VAX_F32 (H5OPEN H5T_VAX_F32_g)
#define H5T_VAX_F64 (H5OPEN H5T_VAX_F64_g)
#define H5T_COMPLEX_IEEE_F16BE (H5OPEN H5T_COMPLEX_IEEE_F16BE_g)
#define H5T_COMPLEX_IEEE_F16LE (H5OPEN H5T_COMPLEX_IEEE_F16LE_g)
#define H5T_COMPLEX_IEEE_F32BE (H5OPEN H5T_COMPLEX_IEEE_F32BE_g)
#define H5T_COMPLEX_IEEE_F32LE (H5OPEN H5T_COMPLEX_IEEE_F32LE_g)
#define H5T_COMPLEX_IEEE_F64BE (H5OPEN H5T_COMPLEX_IEEE_F64BE_g)
#define H5T_COMPLEX_IEEE_F64LE (H5OPEN H5T_COMPLEX_IEEE_F64LE_g)
#define H5T_STD_I8BE (H5OPEN H5T_STD_I8BE_g)
#define H5T_STD_I8LE (H5OPEN H5T_STD_I8LE_g)
#define H5T_STD_I16BE (H5OPEN H5T_STD_I16BE_g)
#define H5T_STD_I16LE (H5OPEN H5T_STD_I16LE_g)
#define H5T_STD_I32BE (H5OPEN H5T_STD_I32BE_g)
#define H5T_STD_I32LE (H5OPEN H5T_STD_I32LE_g)
#define H5T_STD_I64BE (H5OPEN H5T_STD_I64BE_g)
#define H5T_STD_I64LE (H5OPEN H5T_STD_I64LE_g)
#define H5T_STD_U8BE (H5OPEN H5T_STD_U8BE_g)
#define H5T_STD_U8LE (H5OPEN H5T_STD_U8LE_g)
#define H5T_STD_U16BE (H5OPEN H5T_STD_U16BE_g)
#define H5T_STD_U16LE (H5OPEN H5T_STD_U16LE_g)
#define H5T_STD_U32BE (H5OPEN H5T_STD_U32BE_g)
#define H5T_STD_U32LE (H5OPEN H5T_STD_U32LE_g)
#define H5T_STD_U64BE (H5OPEN H5T_STD_U64BE_g)
#define H5T_STD_U64LE (H5OPEN H5T_STD_U64LE_g)
#define H5T_STD_B8BE (H5OPEN H5T_STD_B8BE_g)
#define H5T_STD_B8LE (H5OPEN H5T_STD_B8LE_g)
#define H5T_STD_B16BE (H5OPEN H5T_STD_B16BE_g)
#define H5T_STD_B16LE (H5OPEN H5T_STD_B16LE_g)
#define H5T_STD_B32BE (H5OPEN H5T_STD_B32BE_g)
#define H5T_STD_B32LE (H5OPEN H5T_STD_B32LE_g)
#define H5T_STD_B64BE (H5OPEN H5T_STD_B64BE_g)
#define H5T_STD_B64LE (H5OPEN H5T_STD_B64LE_g)
#define H5T_UNIX_D32BE (H5OPEN H5T_UNIX_D32BE_g)
#define H5T_UNIX_D32LE (H5OPEN H5T_UNIX_D32LE_g)
#define H5T_UNIX_D64BE (H5OPEN H5T_UNIX_D64BE_g)
#define H5T_UNIX_D64LE (H5OPEN H5T_UNIX_D64LE_g)
#define H5T_C_S1 (H5OPEN H5T_C_S1_g)
#define H5T_FORTRAN_S1 (H5OPEN H5T_FORTRAN_S1_g)
#define H5T_STD_REF_OBJ (H5OPEN H5T_STD_REF_OBJ_g)
#define H5T_STD_REF_DSETREG (H5OPEN H5T_STD_REF_DSETREG_g)
#define H5T_STD_REF (H5OPEN H5T_STD_REF_g)
#define H5T_NATIVE_SCHAR (H5OPEN H5T_NATIVE_SCHAR_g)
#define H5T_NATIVE_UCHAR (H5OPEN H5T_NATIVE_UCHAR_g)
#define H5T_NATIVE_SHORT (H5OPEN H5T_NATIVE_SHORT_g)
#define H5T_NATIVE_USHORT (H5OPEN H5T_NATIVE_USHORT_g)
#define H5T_NATIVE_INT (H5OPEN H5T_NATIVE_INT_g)
#define H5T_NATIVE_UINT (H5OPEN H5T_NATIVE_UINT_g)
#define H5T_NATIVE_LONG (H5OPEN H5T_NATIVE_LONG_g)
#define H5T_NATIVE_ULONG (H5OPEN H5T_NATIVE_ULONG_g)
#define H5T_NATIVE_LLONG (H5OPEN H5T_NATIVE_LLONG_g)
#define H5T_NATIVE_ULLONG (H5OPEN H5T_NATIVE_ULLONG_g)
#define H5T_NATIVE_HADDR (H5OPEN H5T_NATIVE_HADDR_g)
#define H5T_NATIVE_HSIZE (H5OPEN H5T_NATIVE_HSIZE_g)
#define H5T_NATIVE_HSSIZE (H5OPEN H5T_NATIVE_HSSIZE_g)
#define H5T_NATIVE_HERR (H5OPEN H5T_NATIVE_HERR_g)
#define H5T_NATIVE_HBOOL (H5OPEN H5T_NATIVE_HBOOL_g)
#define H5T_NATIVE_FLOAT (H5OPEN H5T_NATIVE_FLOAT_g)
#define H5T_NATIVE_DOUBLE (H5OPEN H5T_NATIVE_DOUBLE_g)
#define H5T_NATIVE_LDOUBLE (H5OPEN H5T_NATIVE_LDOUBLE_g)
#define H5T_NATIVE_FLOAT16 (H5OPEN H5T_NATIVE_FLOAT16_g)
#define H5T_NATIVE_FLOAT_COMPLEX (H5OPEN H5T_NATIVE_FLOAT_COMPLEX_g)
#define H5T_NATIVE_DOUBLE_COMPLEX (H5OPEN H5T_NATIVE_DOUBLE_COMPLEX_g)
#define H5T_NATIVE_LDOUBLE_COMPLEX (H5OPEN H5T_NATIVE_LDOUBLE_COMPLEX_g)
#define H5T_NATIVE_B8 (H5OPEN H5T_NATIVE_B8_g)
#define H5T_NATIVE_B16 (H5OPEN H5T_NATIVE_B16_g)
#define H5T_NATIVE_B32 (H5OPEN H5T_NATIVE_B32_g)
#define H5T_NATIVE_B64 (H5OPEN H5T_NATIVE_B64_g)
#define H5T_NATIVE_OPAQUE (H5OPEN H5T_NATIVE_OPAQUE_g)
#define H5T_NATIVE_INT8 (H5OPEN H5T_NATIVE_INT8_g)
#define H5T_NATIVE_UINT8 (H5OPEN H5T_NATIVE_UINT8_g)
#define H5T_NATIVE_INT_LEAST8 (H5OPEN H5T_NATIVE_INT_LEAST8_g)
#define H5T_NATIVE_UINT_LEAST8 (H5OPEN H5T_NATIVE_UINT_LEAST8_g)
#define H5T_NATIVE_INT_FAST8 (H5OPEN H5T_NATIVE_INT_FAST8_g)
#define H5T_NATIVE_UINT_FAST8 (H5OPEN H5T_NATIVE_UINT_FAST8_g)
#define H5T_NATIVE_INT16 (H5OPEN H5T_NATIVE_INT16_g)
#define H5T_NATIVE_UINT16 (H5OPEN H5T_NATIVE_UINT16_g)
#define H5T_NATIVE_INT_LEAST16 (H5OPEN H5T_NATIVE_INT_LEAST16_g)
#define H5T_NATIVE_UINT_LEAST16 (H5OPEN H5T_NATIVE_UINT_LEAST16_g)
#define H5T_NATIVE_INT_FAST16 (H5OPEN H5T_NATIVE_INT_FAST16_g)
#define H5T_NATIVE_UINT_FAST16 (H5OPEN H5T_NATIVE_UINT_FAST16_g)
#define H5T_NATIVE_INT32 (H5OPEN H5T_NATIVE_INT32_g)
#define H5T_NATIVE_UINT32 (H5OPEN H5T_NATIVE_UINT32_g)
#define H5T_NATIVE_INT_LEAST32 (H5OPEN H5T_NATIVE_INT_LEAST32_g)
#define H5T_NATIVE_UINT_LEAST32 (H5OPEN H5T_NATIVE_UINT_LEAST32_g)
#define H5T_NATIVE_INT_FAST32 (H5OPEN H5T_NATIVE_INT_FAST32_g)
#define H5T_NATIVE_UINT_FAST32 (H5OPEN H5T_NATIVE_UINT_FAST32_g)
#define H5T_NATIVE_INT64 (H5OPEN H5T_NATIVE_INT64_g)
#define H5T_NATIVE_UINT64 (H5OPEN H5T_NATIVE_UINT64_g)
#define H5T_NATIVE_INT_LEAST64 (H5OPEN H5T_NATIVE_INT_LEAST64_g)
#define H5T_NATIVE_UINT_LEAST64 (H5OPEN H5T_NATIVE_UINT_LEAST64_g)
#define H5T_NATIVE_INT_FAST64 (H5OPEN H5T_NATIVE_INT_FAST64_g)
#define H5T_NATIVE_UINT_FAST64 (H5OPEN H5T_NATIVE_UINT_FAST64_g)
#define H5T_NATIVE_CHAR (CHAR_MIN < 0 ? H5T_NATIVE_SCHAR : H5T_NATIVE_UCHAR)
#define H5T_INTEL_I8 H5T_STD_I8LE
#define H5T_INTEL_I16 H5T_STD_I16LE
#define H5T_INTEL_I32 H5T_STD_I32LE
#define H5T_INTEL_I64 H5T_STD_I64LE
#define H5T_INTEL_U8 H5T_STD_U8LE
#define H5T_INTEL_U16 H5T_STD_U16LE
#define H5T_INTEL_U32 H5T_STD_U32LE
#define H5T_INTEL_U64 H5T_STD_U64LE
#define H5T_INTEL_B8 H5T_STD_B8LE
#define H5T_INTEL_B16 H5T_STD_B16LE
#define H5T_INTEL_B32 H5T_STD_B32LE
#define H5T_INTEL_B64 H5T_STD_B64LE
#define H5T_INTEL_F32 H5T_IEEE_F32LE
#define H5T_INTEL_F64 H5T_IEEE_F64LE
#define H5T_ALPHA_I8 H5T_STD_I8LE
#define H5T_ALPHA_I16 H5T_STD_I16LE
#define H5T_ALPHA_I32 H5T_STD_I32LE
#define H5T_ALPHA_I64 H5T_STD_I64LE
#define H5T_ALPHA_U8 H5T_STD_U8LE
#define H5T_ALPHA_U16 H5T_STD_U16LE
#define H5T_ALPHA_U32 H5T_STD_U32LE
#define H5T_ALPHA_U64 H5T_STD_U64LE
#define H5T_ALPHA_B8 H5T_STD_B8LE
#define H5T_ALPHA_B16 H5T_STD_B16LE
#define H5T_ALPHA_B32 H5T_STD_B32LE
#define H5T_ALPHA_B64 H5T_STD_B64LE
#define H5T_ALPHA_F32 H5T_IEEE_F32LE
#define H5T_ALPHA_F64 H5T_IEEE_F64LE
#define H5T_MIPS_I8 H5T_STD_I8BE
#define H5T_MIPS_I16 H5T_STD_I16BE
#define H5T_MIPS_I32 H5T_STD_I32BE
#define H5T_MIPS_I64 H5T_STD_I64BE
#define H5T_MIPS_U8 H5T_STD_U8BE
#define H5T_MIPS_U16 H5T_STD_U16BE
#define H5T_MIPS_U32 H5T_STD_U32BE
#define H5T_MIPS_U64 H5T_STD_U64BE
#define H5T_MIPS_B8 H5T_STD_B8BE
#define H5T_MIPS_B16 H5T_STD_B16BE
#define H5T_MIPS_B32 H5T_STD_B32BE
#define H5T_MIPS_B64 H5T_STD_B64BE
#define H5T_MIPS_F32 H5T_IEEE_F32BE
#define H5T_MIPS_F64 H5T_IEEE_F64BE

extern hid_t H5P_CLS_DATASET_XFER_ID_g;
extern hid_t H5P_CLS_FILE_ACCESS_ID_g;

#define H5P_CLS_DATASET_XFER_ID (H5OPEN H5P_CLS_DATASET_XFER_ID_g)
#define H5P_CLS_FILE_ACCESS_ID (H5OPEN H5P_CLS_FILE_ACCESS_ID_g)
#define H5P_DATASET_XFER H5P_CLS_DATASET_XFER_ID
#define H5P_FILE_ACCESS H5P_CLS_FILE_ACCESS_ID

extern hid_t H5P_LST_DATASET_XFER_ID_g;
extern hid_t H5P_LST_FILE_ACCESS_ID_g;

#define H5P_LST_DATASET_XFER_ID (H5OPEN H5P_LST_DATASET_XFER_ID_g)
#define H5P_LST_FILE_ACCESS_ID (H5OPEN H5P_LST_FILE_ACCESS_ID_g)
#define H5P_DATASET_XFER_DEFAULT H5P_LST_DATASET_XFER_ID
#define H5P_FILE_ACCESS_DEFAULT H5P_LST_FILE_ACCESS_ID

extern hid_t H5E_ERR_CLS_g;

#define H5E_ERR_CLS (H5OPEN H5E_ERR_CLS_g)

extern hid_t H5E_ARGS_g;
extern hid_t H5E_ATTR_g;
extern hid_t H5E_BTREE_g;
extern hid_t H5E_CACHE_g;
extern hid_t H5E_CONTEXT_g;
extern hid_t H5E_DATASET_g;
extern hid_t H5E_DATASPACE_g;
extern hid_t H5E_DATATYPE_g;
extern hid_t H5E_EARRAY_g;
extern hid_t H5E_EFL_g;
extern hid_t H5E_ERROR_g;
extern hid_t H5E_EVENTSET_g;
extern hid_t H5E_FARRAY_g;
extern hid_t H5E_FILE_g;
extern hid_t H5E_FSPACE_g;
extern hid_t H5E_FUNC_g;
extern hid_t H5E_HEAP_g;
extern hid_t H5E_ID_g;
extern hid_t H5E_INTERNAL_g;
extern hid_t H5E_IO_g;
extern hid_t H5E_LIB_g;
extern hid_t H5E_LINK_g;
extern hid_t H5E_MAP_g;
extern hid_t H5E_NONE_MAJOR_g;
extern hid_t H5E_OHDR_g;
extern hid_t H5E_PAGEBUF_g;
extern hid_t H5E_PLINE_g;
extern hid_t H5E_PLIST_g;
extern hid_t H5E_PLUGIN_g;
extern hid_t H5E_REFERENCE_g;
extern hid_t H5E_RESOURCE_g;
extern hid_t H5E_RS_g;
extern hid_t H5E_RTREE_g;
extern hid_t H5E_SLIST_g;
extern hid_t H5E_SOHM_g;
extern hid_t H5E_STORAGE_g;
extern hid_t H5E_SYM_g;
extern hid_t H5E_THREADSAFE_g;
extern hid_t H5E_TST_g;
extern hid_t H5E_VFL_g;
extern hid_t H5E_VOL_g;
extern hid_t H5E_ALIGNMENT_g;
extern hid_t H5E_ALREADYEXISTS_g;
extern hid_t H5E_ALREADYINIT_g;
extern hid_t H5E_BADFILE_g;
extern hid_t H5E_BADGROUP_g;
extern hid_t H5E_BADID_g;
extern hid_t H5E_BADITER_g;
extern hid_t H5E_BADMESG_g;
extern hid_t H5E_BADRANGE_g;
extern hid_t H5E_BADSELECT_g;
extern hid_t H5E_BADSIZE_g;
extern hid_t H5E_BADTYPE_g;
extern hid_t H5E_BADVALUE_g;
extern hid_t H5E_CALLBACK_g;
extern hid_t H5E_CANAPPLY_g;
extern hid_t H5E_CANTALLOC_g;
extern hid_t H5E_CANTAPPEND_g;
extern hid_t H5E_CANTATTACH_g;
extern hid_t H5E_CANTCANCEL_g;
extern hid_t H5E_CANTCLEAN_g;
extern hid_t H5E_CANTCLIP_g;
extern hid_t H5E_CANTCLOSEFILE_g;
extern hid_t H5E_CANTCLOSEOBJ_g;
extern hid_t H5E_CANTCOMPARE_g;
extern hid_t H5E_CANTCOMPUTE_g;
extern hid_t H5E_CANTCONVERT_g;
extern hid_t H5E_CANTCOPY_g;
extern hid_t H5E_CANTCORK_g;
extern hid_t H5E_CANTCOUNT_g;
extern hid_t H5E_CANTCREATE_g;
extern hid_t H5E_CANTDEC_g;
extern hid_t H5E_CANTDECODE_g;
extern hid_t H5E_CANTDELETE_g;
extern hid_t H5E_CANTDELETEFILE_g;
extern hid_t H5E_CANTDEPEND_g;
extern hid_t H5E_CANTDIRTY_g;
extern hid_t H5E_CANTENCODE_g;
extern hid_t H5E_CANTEXPUNGE_g;
extern hid_t H5E_CANTEXTEND_g;
extern hid_t H5E_CANTFILTER_g;
extern hid_t H5E_CANTFIND_g;
extern hid_t H5E_CANTFLUSH_g;
extern hid_t H5E_CANTFREE_g;
extern hid_t H5E_CANTGATHER_g;
extern hid_t H5E_CANTGC_g;
extern hid_t H5E_CANTGET_g;
extern hid_t H5E_CANTGETSIZE_g;
extern hid_t H5E_CANTINC_g;
extern hid_t H5E_CANTINIT_g;
extern hid_t H5E_CANTINS_g;
extern hid_t H5E_CANTINSERT_g;
extern hid_t H5E_CANTLIST_g;
extern hid_t H5E_CANTLOAD_g;
extern hid_t H5E_CANTLOCK_g;
extern hid_t H5E_CANTLOCKFILE_g;
extern hid_t H5E_CANTMARKCLEAN_g;
extern hid_t H5E_CANTMARKDIRTY_g;
extern hid_t H5E_CANTMARKSERIALIZED_g;
extern hid_t H5E_CANTMARKUNSERIALIZED_g;
extern hid_t H5E_CANTMERGE_g;
extern hid_t H5E_CANTMODIFY_g;
extern hid_t H5E_CANTMOVE_g;
extern hid_t H5E_CANTNEXT_g;
extern hid_t H5E_CANTNOTIFY_g;
extern hid_t H5E_CANTOPENFILE_g;
extern hid_t H5E_CANTOPENOBJ_g;
extern hid_t H5E_CANTOPERATE_g;
extern hid_t H5E_CANTPACK_g;
extern hid_t H5E_CANTPIN_g;
extern hid_t H5E_CANTPROTECT_g;
extern hid_t H5E_CANTPUT_g;
extern hid_t H5E_CANTRECV_g;
extern hid_t H5E_CANTREDISTRIBUTE_g;
extern hid_t H5E_CANTREGISTER_g;
extern hid_t H5E_CANTRELEASE_g;
extern hid_t H5E_CANTREMOVE_g;
extern hid_t H5E_CANTRENAME_g;
extern hid_t H5E_CANTRESET_g;
extern hid_t H5E_CANTRESIZE_g;
extern hid_t H5E_CANTRESTORE_g;
extern hid_t H5E_CANTREVIVE_g;
extern hid_t H5E_CANTSELECT_g;
extern hid_t H5E_CANTSERIALIZE_g;
extern hid_t H5E_CANTSET_g;
extern hid_t H5E_CANTSHRINK_g;
extern hid_t H5E_CANTSORT_g;
extern hid_t H5E_CANTSPLIT_g;
extern hid_t H5E_CANTSWAP_g;
extern hid_t H5E_CANTTAG_g;
extern hid_t H5E_CANTUNCORK_g;
extern hid_t H5E_CANTUNDEPEND_g;
extern hid_t H5E_CANTUNLOCK_g;
extern hid_t H5E_CANTUNLOCKFILE_g;
extern hid_t H5E_CANTUNPIN_g;
extern hid_t H5E_CANTUNPROTECT_g;
extern hid_t H5E_CANTUNSERIALIZE_g;
extern hid_t H5E_CANTUPDATE_g;
extern hid_t H5E_CANTWAIT_g;
extern hid_t H5E_CLOSEERROR_g;
extern hid_t H5E_COMPLEN_g;
extern hid_t H5E_DUPCLASS_g;
extern hid_t H5E_EXISTS_g;
extern hid_t H5E_FCNTL_g;
extern hid_t H5E_FILEEXISTS_g;
extern hid_t H5E_FILEOPEN_g;
extern hid_t H5E_INCONSISTENTSTATE_g;
extern hid_t H5E_LINKCOUNT_g;
extern hid_t H5E_LOGGING_g;
extern hid_t H5E_MOUNT_g;
extern hid_t H5E_MPI_g;
extern hid_t H5E_MPIERRSTR_g;
extern hid_t H5E_NLINKS_g;
extern hid_t H5E_NOENCODER_g;
extern hid_t H5E_NOFILTER_g;
extern hid_t H5E_NOIDS_g;
extern hid_t H5E_NONE_MINOR_g;
extern hid_t H5E_NOSPACE_g;
extern hid_t H5E_NOTCACHED_g;
extern hid_t H5E_NOTFOUND_g;
extern hid_t H5E_NOTHDF5_g;
extern hid_t H5E_NOTREGISTERED_g;
extern hid_t H5E_NO_INDEPENDENT_g;
extern hid_t H5E_OBJOPEN_g;
extern hid_t H5E_OPENERROR_g;
extern hid_t H5E_OVERFLOW_g;
extern hid_t H5E_PATH_g;
extern hid_t H5E_PROTECT_g;
extern hid_t H5E_READERROR_g;
extern hid_t H5E_SEEKERROR_g;
extern hid_t H5E_SETDISALLOWED_g;
extern hid_t H5E_SETLOCAL_g;
extern hid_t H5E_SYSERRSTR_g;
extern hid_t H5E_SYSTEM_g;
extern hid_t H5E_TRAVERSE_g;
extern hid_t H5E_TRUNCATED_g;
extern hid_t H5E_UNINITIALIZED_g;
extern hid_t H5E_UNMOUNT_g;
extern hid_t H5E_UNSUPPORTED_g;
extern hid_t H5E_VERSION_g;
extern hid_t H5E_WRITEERROR_g;

#define H5E_ARGS (H5OPEN H5E_ARGS_g)
#define H5E_ATTR (H5OPEN H5E_ATTR_g)
#define H5E_BTREE (H5OPEN H5E_BTREE_g)
#define H5E_CACHE (H5OPEN H5E_CACHE_g)
#define H5E_CONTEXT (H5OPEN H5E_CONTEXT_g)
#define H5E_DATASET (H5OPEN H5E_DATASET_g)
#define H5E_DATASPACE (H5OPEN H5E_DATASPACE_g)
#define H5E_DATATYPE (H5OPEN H5E_DATATYPE_g)
#define H5E_EARRAY (H5OPEN H5E_EARRAY_g)
#define H5E_EFL (H5OPEN H5E_EFL_g)
#define H5E_ERROR (H5OPEN H5E_ERROR_g)
#define H5E_EVENTSET (H5OPEN H5E_EVENTSET_g)
#define H5E_FARRAY (H5OPEN H5E_FARRAY_g)
#define H5E_FILE (H5OPEN H5E_FILE_g)
#define H5E_FSPACE (H5OPEN H5E_FSPACE_g)
#define H5E_FUNC (H5OPEN H5E_FUNC_g)
#define H5E_HEAP (H5OPEN H5E_HEAP_g)
#define H5E_ID (H5OPEN H5E_ID_g)
#define H5E_INTERNAL (H5OPEN H5E_INTERNAL_g)
#define H5E_IO (H5OPEN H5E_IO_g)
#define H5E_LIB (H5OPEN H5E_LIB_g)
#define H5E_LINK (H5OPEN H5E_LINK_g)
#define H5E_MAP (H5OPEN H5E_MAP_g)
#define H5E_NONE_MAJOR (H5OPEN H5E_NONE_MAJOR_g)
#define H5E_OHDR (H5OPEN H5E_OHDR_g)
#define H5E_PAGEBUF (H5OPEN H5E_PAGEBUF_g)
#define H5E_PLINE (H5OPEN H5E_PLINE_g)
#define H5E_PLIST (H5OPEN H5E_PLIST_g)
#define H5E_PLUGIN (H5OPEN H5E_PLUGIN_g)
#define H5E_REFERENCE (H5OPEN H5E_REFERENCE_g)
#define H5E_RESOURCE (H5OPEN H5E_RESOURCE_g)
#define H5E_RS (H5OPEN H5E_RS_g)
#define H5E_RTREE (H5OPEN H5E_RTREE_g)
#define H5E_SLIST (H5OPEN H5E_SLIST_g)
#define H5E_SOHM (H5OPEN H5E_SOHM_g)
#define H5E_STORAGE (H5OPEN H5E_STORAGE_g)
#define H5E_SYM (H5OPEN H5E_SYM_g)
#define H5E_THREADSAFE (H5OPEN H5E_THREADSAFE_g)
#define H5E_TST (H5OPEN H5E_TST_g)
#define H5E_VFL (H5OPEN H5E_VFL_g)
#define H5E_VOL (H5OPEN H5E_VOL_g)
#define H5E_ALIGNMENT (H5OPEN H5E_ALIGNMENT_g)
#define H5E_ALREADYEXISTS (H5OPEN H5E_ALREADYEXISTS_g)
#define H5E_ALREADYINIT (H5OPEN H5E_ALREADYINIT_g)
#define H5E_BADFILE (H5OPEN H5E_BADFILE_g)
#define H5E_BADGROUP (H5OPEN H5E_BADGROUP_g)
#define H5E_BADID (H5OPEN H5E_BADID_g)
#define H5E_BADITER (H5OPEN H5E_BADITER_g)
#define H5E_BADMESG (H5OPEN H5E_BADMESG_g)
#define H5E_BADRANGE (H5OPEN H5E_BADRANGE_g)
#define H5E_BADSELECT (H5OPEN H5E_BADSELECT_g)
#define H5E_BADSIZE (H5OPEN H5E_BADSIZE_g)
#define H5E_BADTYPE (H5OPEN H5E_BADTYPE_g)
#define H5E_BADVALUE (H5OPEN H5E_BADVALUE_g)
#define H5E_CALLBACK (H5OPEN H5E_CALLBACK_g)
#define H5E_CANAPPLY (H5OPEN H5E_CANAPPLY_g)
#define H5E_CANTALLOC (H5OPEN H5E_CANTALLOC_g)
#define H5E_CANTAPPEND (H5OPEN H5E_CANTAPPEND_g)
#define H5E_CANTATTACH (H5OPEN H5E_CANTATTACH_g)
#define H5E_CANTCANCEL (H5OPEN H5E_CANTCANCEL_g)
#define H5E_CANTCLEAN (H5OPEN H5E_CANTCLEAN_g)
#define H5E_CANTCLIP (H5OPEN H5E_CANTCLIP_g)
#define H5E_CANTCLOSEFILE (H5OPEN H5E_CANTCLOSEFILE_g)
#define H5E_CANTCLOSEOBJ (H5OPEN H5E_CANTCLOSEOBJ_g)
#define H5E_CANTCOMPARE (H5OPEN H5E_CANTCOMPARE_g)
#define H5E_CANTCOMPUTE (H5OPEN H5E_CANTCOMPUTE_g)
#define H5E_CANTCONVERT (H5OPEN H5E_CANTCONVERT_g)
#define H5E_CANTCOPY (H5OPEN H5E_CANTCOPY_g)
#define H5E_CANTCORK (H5OPEN H5E_CANTCORK_g)
#define H5E_CANTCOUNT (H5OPEN H5E_CANTCOUNT_g)
#define H5E_CANTCREATE (H5OPEN H5E_CANTCREATE_g)
#define H5E_CANTDEC (H5OPEN H5E_CANTDEC_g)
#define H5E_CANTDECODE (H5OPEN H5E_CANTDECODE_g)
#define H5E_CANTDELETE (H5OPEN H5E_CANTDELETE_g)
#define H5E_CANTDELETEFILE (H5OPEN H5E_CANTDELETEFILE_g)
#define H5E_CANTDEPEND (H5OPEN H5E_CANTDEPEND_g)
#define H5E_CANTDIRTY (H5OPEN H5E_CANTDIRTY_g)
#define H5E_CANTENCODE (H5OPEN H5E_CANTENCODE_g)
#define H5E_CANTEXPUNGE (H5OPEN H5E_CANTEXPUNGE_g)
#define H5E_CANTEXTEND (H5OPEN H5E_CANTEXTEND_g)
#define H5E_CANTFILTER (H5OPEN H5E_CANTFILTER_g)
#define H5E_CANTFIND (H5OPEN H5E_CANTFIND_g)
#define H5E_CANTFLUSH (H5OPEN H5E_CANTFLUSH_g)
#define H5E_CANTFREE (H5OPEN H5E_CANTFREE_g)
#define H5E_CANTGATHER (H5OPEN H5E_CANTGATHER_g)
#define H5E_CANTGC (H5OPEN H5E_CANTGC_g)
#define H5E_CANTGET (H5OPEN H5E_CANTGET_g)
#define H5E_CANTGETSIZE (H5OPEN H5E_CANTGETSIZE_g)
#define H5E_CANTINC (H5OPEN H5E_CANTINC_g)
#define H5E_CANTINIT (H5OPEN H5E_CANTINIT_g)
#define H5E_CANTINS (H5OPEN H5E_CANTINS_g)
#define H5E_CANTINSERT (H5OPEN H5E_CANTINSERT_g)
#define H5E_CANTLIST (H5OPEN H5E_CANTLIST_g)
#define H5E_CANTLOAD (H5OPEN H5E_CANTLOAD_g)
#define H5E_CANTLOCK (H5OPEN H5E_CANTLOCK_g)
#define H5E_CANTLOCKFILE (H5OPEN H5E_CANTLOCKFILE_g)
#define H5E_CANTMARKCLEAN (H5OPEN H5E_CANTMARKCLEAN_g)
#define H5E_CANTMARKDIRTY (H5OPEN H5E_CANTMARKDIRTY_g)
#define H5E_CANTMARKSERIALIZED (H5OPEN H5E_CANTMARKSERIALIZED_g)
#define H5E_CANTMARKUNSERIALIZED (H5OPEN H5E_CANTMARKUNSERIALIZED_g)
#define H5E_CANTMERGE (H5OPEN H5E_CANTMERGE_g)
#define H5E_CANTMODIFY (H5OPEN H5E_CANTMODIFY_g)
#define H5E_CANTMOVE (H5OPEN H5E_CANTMOVE_g)
#define H5E_CANTNEXT (H5OPEN H5E_CANTNEXT_g)
#define H5E_CANTNOTIFY (H5OPEN H5E_CANTNOTIFY_g)
#define H5E_CANTOPENFILE (H5OPEN H5E_CANTOPENFILE_g)
#define H5E_CANTOPENOBJ (H5OPEN H5E_CANTOPENOBJ_g)
#define H5E_CANTOPERATE (H5OPEN H5E_CANTOPERATE_g)
#define H5E_CANTPACK (H5OPEN H5E_CANTPACK_g)
#define H5E_CANTPIN (H5OPEN H5E_CANTPIN_g)
#define H5E_CANTPROTECT (H5OPEN H5E_CANTPROTECT_g)
#define H5E_CANTPUT (H5OPEN H5E_CANTPUT_g)
#define H5E_CANTRECV (H5OPEN H5E_CANTRECV_g)
#define H5E_CANTREDISTRIBUTE (H5OPEN H5E_CANTREDISTRIBUTE_g)
#define H5E_CANTREGISTER (H5OPEN H5E_CANTREGISTER_g)
#define H5E_CANTRELEASE (H5OPEN H5E_CANTRELEASE_g)
#define H5E_CANTREMOVE (H5OPEN H5E_CANTREMOVE_g)
#define H5E_CANTRENAME (H5OPEN H5E_CANTRENAME_g)
#define H5E_CANTRESET (H5OPEN H5E_CANTRESET_g)
#define H5E_CANTRESIZE (H5OPEN H5E_CANTRESIZE_g)
#define H5E_CANTRESTORE (H5OPEN H5E_CANTRESTORE_g)
#define H5E_CANTREVIVE (H5OPEN H5E_CANTREVIVE_g)
#define H5E_CANTSELECT (H5OPEN H5E_CANTSELECT_g)
#define H5E_CANTSERIALIZE (H5OPEN H5E_CANTSERIALIZE_g)
#define H5E_CANTSET (H5OPEN H5E_CANTSET_g)
#define H5E_CANTSHRINK (H5OPEN H5E_CANTSHRINK_g)
#define H5E_CANTSORT (H5OPEN H5E_CANTSORT_g)
#define H5E_CANTSPLIT (H5OPEN H5E_CANTSPLIT_g)
#define H5E_CANTSWAP (H5OPEN H5E_CANTSWAP_g)
#define H5E_CANTTAG (H5OPEN H5E_CANTTAG_g)
#define H5E_CANTUNCORK (H5OPEN H5E_CANTUNCORK_g)
#define H5E_CANTUNDEPEND (H5OPEN H5E_CANTUNDEPEND_g)
#define H5E_CANTUNLOCK (H5OPEN H5E_CANTUNLOCK_g)
#define H5E_CANTUNLOCKFILE (H5OPEN H5E_CANTUNLOCKFILE_g)
#define H5E_CANTUNPIN (H5OPEN H5E_CANTUNPIN_g)
#define H5E_CANTUNPROTECT (H5OPEN H5E_CANTUNPROTECT_g)
#define H5E_CANTUNSERIALIZE (H5OPEN H5E_CANTUNSERIALIZE_g)
#define H5E_CANTUPDATE (H5OPEN H5E_CANTUPDATE_g)
#define H5E_CANTWAIT (H5OPEN H5E_CANTWAIT_g)
#define H5E_CLOSEERROR (H5OPEN H5E_CLOSEERROR_g)
#define H5E_COMPLEN (H5OPEN H5E_COMPLEN_g)
#define H5E_DUPCLASS (H5OPEN H5E_DUPCLASS_g)
#define H5E_EXISTS (H5OPEN H5E_EXISTS_g)
#define H5E_FCNTL (H5OPEN H5E_FCNTL_g)
#define H5E_FILEEXISTS (H5OPEN H5E_FILEEXISTS_g)
#define H5E_FILEOPEN (H5OPEN H5E_FILEOPEN_g)
#define H5E_INCONSISTENTSTATE (H5OPEN H5E_INCONSISTENTSTATE_g)
#define H5E_LINKCOUNT (H5OPEN H5E_LINKCOUNT_g)
#define H5E_LOGGING (H5OPEN H5E_LOGGING_g)
#define H5E_MOUNT (H5OPEN H5E_MOUNT_g)
#define H5E_MPI (H5OPEN H5E_MPI_g)
#define H5E_MPIERRSTR (H5OPEN H5E_MPIERRSTR_g)
#define H5E_NLINKS (H5OPEN H5E_NLINKS_g)
#define H5E_NOENCODER (H5OPEN H5E_NOENCODER_g)
#define H5E_NOFILTER (H5OPEN H5E_NOFILTER_g)
#define H5E_NOIDS (H5OPEN H5E_NOIDS_g)
#define H5E_NONE_MINOR (H5OPEN H5E_NONE_MINOR_g)
#define H5E_NOSPACE (H5OPEN H5E_NOSPACE_g)
#define H5E_NOTCACHED (H5OPEN H5E_NOTCACHED_g)
#define H5E_NOTFOUND (H5OPEN H5E_NOTFOUND_g)
#define H5E_NOTHDF5 (H5OPEN H5E_NOTHDF5_g)
#define H5E_NOTREGISTERED (H5OPEN H5E_NOTREGISTERED_g)
#define H5E_NO_INDEPENDENT (H5OPEN H5E_NO_INDEPENDENT_g)
#define H5E_OBJOPEN (H5OPEN H5E_OBJOPEN_g)
#define H5E_OPENERROR (H5OPEN H5E_OPENERROR_g)
#define H5E_OVERFLOW (H5OPEN H5E_OVERFLOW_g)
#define H5E_PATH (H5OPEN H5E_PATH_g)
#define H5E_PROTECT (H5OPEN H5E_PROTECT_g)
#define H5E_READERROR (H5OPEN H5E_READERROR_g)
#define H5E_SEEKERROR (H5OPEN H5E_SEEKERROR_g)
#define H5E_SETDISALLOWED (H5OPEN H5E_SETDISALLOWED_g)
#define H5E_SETLOCAL (H5OPEN H5E_SETLOCAL_g)
#define H5E_SYSERRSTR (H5OPEN H5E_SYSERRSTR_g)
#define H5E_SYSTEM (H5OPEN H5E_SYSTEM_g)
#define H5E_TRAVERSE (H5OPEN H5E_TRAVERSE_g)
#define H5E_TRUNCATED (H5OPEN H5E_TRUNCATED_g)
#define H5E_UNINITIALIZED (H5OPEN H5E_UNINITIALIZED_g)
#define H5E_UNMOUNT (H5OPEN H5E_UNMOUNT_g)
#define H5E_UNSUPPORTED (H5OPEN H5E_UNSUPPORTED_g)
#define H5E_VERSION (H5OPEN H5E_VERSION_g)
#define H5E_WRITEERROR (H5OPEN H5E_WRITEERROR_g)

/**
 * Always true, because the library needs no start. HDF5's macros read it.
 */
extern bool H5_libinit_g;

/**
 * Always false, because the library works until the process ends. HDF5's macros read it.
 */
extern bool H5_libterm_g;

/**
 * Packs the selected elements of `src_buf` into `dst_buf`, and calls `op` with each bufferful.
 * `dst_buf_size` rounds down to whole elements. `op` may be null if they all fit.
 */
herr_t H5Dgather(hid_t src_space_id,
                 const void *src_buf,
                 hid_t type_id,
                 size_t dst_buf_size,
                 void *dst_buf,
                 H5D_gather_func_t op,
                 void *op_data);

/**
 * Fills the selected elements of `dst_buf` from packed buffers, which `op` hands over until the
 * selection is complete. Each must hold whole elements, at least one and no more than are left.
 */
herr_t H5Dscatter(H5D_scatter_func_t op,
                  void *op_data,
                  hid_t type_id,
                  hid_t dst_space_id,
                  void *dst_buf);

/**
 * Sets the selected elements of `buf` to `*fill`, converted, or to zero bytes if `fill` is null.
 * Compound members that `fill` lacks become zero too.
 */
herr_t H5Dfill(const void *fill, hid_t fill_type_id, void *buf, hid_t buf_type_id, hid_t space_id);

/**
 * Calls `op` with the address and coordinates of each selected element of `buf`. If `op` returns
 * anything but zero, the walk stops and returns that value; a negative one is an error.
 */
herr_t H5Diterate(void *buf, hid_t type_id, hid_t space_id, H5D_operator_t op, void *operator_data);

/**
 * Copies a type. Close the copy with `H5Tclose`.
 */
hid_t H5Tcopy(hid_t type_id);

/**
 * Closes a type that is neither predefined nor locked.
 */
herr_t H5Tclose(hid_t type_id);

/**
 * Closes a type at once, as `H5Tclose` does. `es_id` is `H5ES_NONE`. A macro of the same name
 * supplies the first three arguments.
 */
herr_t H5Tclose_async(const char *app_file,
                      const char *app_func,
                      unsigned int app_line,
                      hid_t type_id,
                      hid_t es_id);

/**
 * Protects a type from changes and from `H5Tclose`, for good. Its copies are not locked.
 */
herr_t H5Tlock(hid_t type_id);

/**
 * Whether a type is stored in a file, which none is.
 */
htri_t H5Tcommitted(hid_t type_id);

/**
 * The bytes in one element, or 0 on failure.
 */
size_t H5Tget_size(hid_t type_id);

/**
 * Whether two types have the same properties, in whatever order their members were inserted.
 */
htri_t H5Tequal(hid_t type1_id, hid_t type2_id);

/**
 * Sets the size of a number, string, opaque type, compound or enum without members. A number that
 * no longer fits moves down and then loses precision, but a float's fields and a compound's
 * members must still fit. `H5T_VARIABLE` makes a string variable-length, and it then stays so.
 */
herr_t H5Tset_size(hid_t type_id, size_t size);

/**
 * Sets the byte order of every number and string in a type. `H5T_ORDER_NONE` is only for fixed-length
 * strings, and for opaque types and references, which have no order. Like the setters that follow, it
 * reaches through arrays, vlens, complex types and enums without members to their base.
 */
herr_t H5Tset_order(hid_t type_id,
                    H5T_order_t order);

/**
 * Sets how many bits carry a number's value. If it no longer fits, it moves down and then the size
 * grows. A float's fields must still fit.
 */
herr_t H5Tset_precision(hid_t type_id, size_t prec);

/**
 * Sets the number of unused bits below the value. The size grows if need be. A float's fields do
 * not move.
 */
herr_t H5Tset_offset(hid_t type_id, size_t offset);

/**
 * Sets what fills the unused bits below and above the value.
 */
herr_t H5Tset_pad(hid_t type_id, H5T_pad_t lsb, H5T_pad_t msb);

/**
 * Sets whether an integer is signed.
 */
herr_t H5Tset_sign(hid_t type_id, H5T_sign_t sign);

/**
 * Sets the bit of a float's sign, and the lowest bit and width of its exponent and its mantissa.
 * Bits count from the start of the element. The fields must end within the value, and not overlap.
 */
herr_t H5Tset_fields(hid_t type_id,
                     size_t spos,
                     size_t epos,
                     size_t esize,
                     size_t mpos,
                     size_t msize);

/**
 * Sets the bias of a float's exponent.
 */
herr_t H5Tset_ebias(hid_t type_id, size_t ebias);

/**
 * Sets how a float keeps the leading bit of its mantissa.
 */
herr_t H5Tset_norm(hid_t type_id, H5T_norm_t norm);

/**
 * Sets what fills the unused bits between a float's fields.
 */
herr_t H5Tset_inpad(hid_t type_id, H5T_pad_t pad);

/**
 * Sets a string's character set.
 */
herr_t H5Tset_cset(hid_t type_id, H5T_cset_t cset);

/**
 * Sets what follows a string that is shorter than its element.
 */
herr_t H5Tset_strpad(hid_t type_id, H5T_str_t strpad);

/**
 * Sets an opaque type's tag, which with its terminator fits in `H5T_OPAQUE_TAG_MAX` bytes.
 */
herr_t H5Tset_tag(hid_t type_id, const char *tag);

/**
 * Converts `nelmts` packed elements in place. `buf` has room for that many of the larger type.
 * A conversion of compounds needs a `background` of `nelmts` destination elements, which supplies
 * the members that the source lacks and may be overwritten. After a failure `buf` is as it was.
 */
herr_t H5Tconvert(hid_t src_id,
                  hid_t dst_id,
                  size_t nelmts,
                  void *buf,
                  void *background,
                  hid_t plist_id);

/**
 * Frees the variable-length data of the selected elements of `buf`, with the memory manager of
 * `plist_id`, and leaves them empty.
 */
herr_t H5Treclaim(hid_t type_id, hid_t space_id, hid_t plist_id, void *buf);

/**
 * The older name of `H5Treclaim`.
 */
herr_t H5Dvlen_reclaim(hid_t type_id, hid_t space_id, hid_t dxpl_id, void *buf);

/**
 * Makes an `H5T_COMPOUND`, `H5T_OPAQUE`, `H5T_STRING` or `H5T_ENUM` of `size` bytes. A string's
 * size may be `H5T_VARIABLE`. An enum is over the native signed integer of 1, 2, 4 or 8 bytes.
 */
hid_t H5Tcreate(H5T_class_t type_class, size_t size);

/**
 * Makes an enum over an integer type, with no members yet.
 */
hid_t H5Tenum_create(hid_t base_id);

/**
 * Makes the type of an `hvl_t` that points to elements of `base_id`.
 */
hid_t H5Tvlen_create(hid_t base_id);

/**
 * Makes a complex type whose real and imaginary parts are of this float type.
 */
hid_t H5Tcomplex_create(hid_t base_type_id);

/**
 * Makes an array type of 1 to 32 dimensions, slowest first. None of the sizes may be 0.
 */
hid_t H5Tarray_create2(hid_t base_id, unsigned int ndims, const hsize_t *dim);

/**
 * The older form of `H5Tarray_create2`. `perm` is ignored.
 */
hid_t H5Tarray_create1(hid_t base_id, int ndims, const hsize_t *dim, const int *perm);

/**
 * An array type's rank.
 */
int H5Tget_array_ndims(hid_t type_id);

/**
 * Writes an array type's sizes to `dims`, unless that is null, and returns its rank.
 */
int H5Tget_array_dims2(hid_t type_id, hsize_t *dims);

/**
 * The older form of `H5Tget_array_dims2`. `perm` is left alone.
 */
int H5Tget_array_dims1(hid_t type_id, hsize_t *dims, int *perm);

/**
 * A copy of the type that an enum, array, vlen or complex type is made over. For a variable-length
 * string, that is `unsigned char`.
 */
hid_t H5Tget_super(hid_t type_id);

/**
 * Makes the type that a C program would declare to hold this one. Each number becomes the smallest
 * native one that is as wide, or else the widest; `H5T_NATIVE_FLOAT16` is taken only if it holds
 * every value. A compound is laid out as a struct. Every `direction` gives the same type.
 */
hid_t H5Tget_native_type(hid_t type_id, H5T_direction_t direction);

/**
 * Writes a type to `buf` in HDF5's format. If `buf` is null or `*nalloc` bytes are too few, it
 * only sets `*nalloc` to the size needed. A type that the format cannot hold is an error.
 */
herr_t H5Tencode(hid_t obj_id, void *buf, size_t *nalloc);

/**
 * Makes a type from the encoding that `buf` starts with, reading at most `buf_size` bytes. Bytes
 * that are cut short or make no type are an error.
 */
hid_t H5Tdecode2(const void *buf, size_t buf_size);

/**
 * Makes a type from a whole encoding. It cannot know where `buf` ends, so for bytes that may be
 * cut short or damaged use `H5Tdecode2`.
 */
hid_t H5Tdecode1(const void *buf);

/**
 * Adds a copy of `member_id` to a compound, at byte `offset`. It must have a new name, lie within
 * the compound and overlap no other member.
 */
herr_t H5Tinsert(hid_t parent_id, const char *name, size_t offset, hid_t member_id);

/**
 * Closes the gaps in every compound that the type is or holds. The members of a compound that had
 * gaps are then numbered in the order of their offsets.
 */
herr_t H5Tpack(hid_t type_id);

/**
 * Adds a member to an enum. `value` points to one element of the enum's base type. Neither the
 * name nor the value may be taken.
 */
herr_t H5Tenum_insert(hid_t type_id, const char *name, const void *value);

/**
 * Writes the name of an enum's `value` to `name`, which has `size` bytes. The call fails and
 * leaves an empty string if no member has the value. It fails and leaves the first `size` bytes,
 * unterminated, if the name is too long.
 */
herr_t H5Tenum_nameof(hid_t type_id, const void *value, char *name, size_t size);

/**
 * Writes the value of an enum's member `name`, as one element of the enum's base type.
 */
herr_t H5Tenum_valueof(hid_t type_id, const char *name, void *value);

/**
 * How many members a compound or enum has.
 */
int H5Tget_nmembers(hid_t type_id);

/**
 * The name of a member of a compound or enum, or null on failure. Free it with `H5free_memory`.
 */
char *H5Tget_member_name(hid_t type_id, unsigned int membno);

/**
 * The number of the member `name` of a compound or enum. If there is none, returns -1 and reports
 * no error.
 */
int H5Tget_member_index(hid_t type_id, const char *name);

/**
 * The byte offset of a compound's member. A failure also gives 0.
 */
size_t H5Tget_member_offset(hid_t type_id, unsigned int membno);

/**
 * The class of a compound's member.
 */
H5T_class_t H5Tget_member_class(hid_t type_id, unsigned int membno);

/**
 * A copy of the type of a compound's member. Close it with `H5Tclose`.
 */
hid_t H5Tget_member_type(hid_t type_id, unsigned int membno);

/**
 * Writes the value of an enum's member, as one element of the enum's base type.
 */
herr_t H5Tget_member_value(hid_t type_id, unsigned int membno, void *value);

/**
 * The class of a type. Strings of both kinds are `H5T_STRING`.
 */
H5T_class_t H5Tget_class(hid_t type_id);

/**
 * Whether the type, or a base or member at any depth, is of the class `cls`. A variable-length
 * string that is a member of a compound counts as `H5T_VLEN` too.
 */
htri_t H5Tdetect_class(hid_t type_id, H5T_class_t cls);

/**
 * Whether the type is a variable-length string.
 */
htri_t H5Tis_variable_str(hid_t type_id);

/**
 * The byte order of the numbers in a type: `H5T_ORDER_MIXED` if they differ, and `H5T_ORDER_NONE`
 * if there are none. A string counts once it is given an order; until then, variable-length strings
 * without numbers beside them give the native one.
 */
H5T_order_t H5Tget_order(hid_t type_id);

/**
 * How many bits of a number or string carry its value, or 0 on failure. Like the queries that
 * follow, it looks through enums, arrays, vlens and complex types to their base.
 */
size_t H5Tget_precision(hid_t type_id);

/**
 * The number of unused bits below the value.
 */
int H5Tget_offset(hid_t type_id);

/**
 * Gives what fills the unused bits below and above the value. Either pointer may be null.
 */
herr_t H5Tget_pad(hid_t type_id, H5T_pad_t *lsb, H5T_pad_t *msb);

/**
 * Whether an integer is signed.
 */
H5T_sign_t H5Tget_sign(hid_t type_id);

/**
 * Gives the bit of a float's sign, and the lowest bit and width of its exponent and its mantissa.
 * Any of the pointers may be null.
 */
herr_t H5Tget_fields(hid_t type_id,
                     size_t *spos,
                     size_t *epos,
                     size_t *esize,
                     size_t *mpos,
                     size_t *msize);

/**
 * The bias of a float's exponent. A failure also gives 0.
 */
size_t H5Tget_ebias(hid_t type_id);

/**
 * How a float keeps the leading bit of its mantissa.
 */
H5T_norm_t H5Tget_norm(hid_t type_id);

/**
 * What fills the unused bits between a float's fields.
 */
H5T_pad_t H5Tget_inpad(hid_t type_id);

/**
 * A string's character set.
 */
H5T_cset_t H5Tget_cset(hid_t type_id);

/**
 * What follows a string that is shorter than its element.
 */
H5T_str_t H5Tget_strpad(hid_t type_id);

/**
 * An opaque type's tag, or null on failure. Free it with `H5free_memory`.
 */
char *H5Tget_tag(hid_t type_id);

/**
 * Forgets the errors on a stack.
 */
herr_t H5Eclear2(hid_t err_stack);

/**
 * `H5Eclear2` for this thread's stack.
 */
herr_t H5Eclear1(void);

/**
 * Forgets the latest `count` errors on a stack, or all if it has fewer.
 */
herr_t H5Epop(hid_t err_stack, size_t count);

/**
 * Counts the errors on a stack.
 */
ssize_t H5Eget_num(hid_t error_stack_id);

/**
 * Prints a stack to the open `stream`, or to standard error if that is null.
 */
herr_t H5Eprint2(hid_t err_stack, FILE *stream);

/**
 * `H5Eprint2` for this thread's stack.
 */
herr_t H5Eprint1(FILE *stream);

/**
 * Calls `func` for each error that is on a stack now. A positive return stops the walk and is
 * returned; a negative one is also an error.
 */
herr_t H5Ewalk2(hid_t err_stack, H5E_direction_t direction, H5E_walk2_t func, void *client_data);

/**
 * The older form of `H5Ewalk2`, for this thread's stack.
 */
herr_t H5Ewalk1(H5E_direction_t direction, H5E_walk1_t func, void *client_data);

/**
 * Makes a class for a program's or library's own errors. The three strings head them in print.
 */
hid_t H5Eregister_class(const char *cls_name, const char *lib_name, const char *version);

/**
 * Closes a class and its messages. Errors that are on a stack can still be printed.
 */
herr_t H5Eunregister_class(hid_t class_id);

/**
 * Returns the length of a class's name, and writes what fits in `size` bytes unless `name` is null.
 */
ssize_t H5Eget_class_name(hid_t class_id, char *name, size_t size);

/**
 * Makes a major or minor code in a class. Close it with `H5Eclose_msg`.
 */
hid_t H5Ecreate_msg(hid_t cls, H5E_type_t msg_type, const char *msg);

/**
 * Closes a code. Errors that are on a stack can still be printed.
 */
herr_t H5Eclose_msg(hid_t err_id);

/**
 * Returns the length of a code's text, and writes what fits in `size` bytes. Either pointer may be
 * null.
 */
ssize_t H5Eget_msg(hid_t msg_id, H5E_type_t *msg_type, char *msg, size_t size);

/**
 * The text of a major code, or null on failure. Free it with `H5free_memory`.
 */
char *H5Eget_major(hid_t maj);

/**
 * The text of a minor code, or null on failure. Free it with `H5free_memory`.
 */
char *H5Eget_minor(hid_t min);

/**
 * Makes `func` run, with `client_data`, when a call fails in this thread. Null runs nothing.
 * A stack other than `H5E_DEFAULT` only keeps them.
 */
herr_t H5Eset_auto2(hid_t estack_id, H5E_auto2_t func, void *client_data);

/**
 * Gives a stack's handler and its data. Either pointer may be null. It fails for a handler that
 * `H5Eset_auto1` has set, unless that is the default, `H5Eprint1`, which it gives as `H5Eprint2`.
 */
herr_t H5Eget_auto2(hid_t estack_id, H5E_auto2_t *func, void **client_data);

/**
 * The older form of `H5Eset_auto2`.
 */
herr_t H5Eset_auto1(H5E_auto1_t func, void *client_data);

/**
 * The older form of `H5Eget_auto2`.
 */
herr_t H5Eget_auto1(H5E_auto1_t *func, void **client_data);

/**
 * Sets `*is_stack`, unless it is null, to 0 if `H5Eset_auto1` set the handler and to 1 otherwise.
 */
herr_t H5Eauto_is_v2(hid_t err_stack, unsigned int *is_stack);

/**
 * The older form of `H5Epush2`, for this thread's stack and HDF5's class. `text` is no format.
 */
herr_t H5Epush1(const char *file,
                const char *func,
                unsigned int line,
                hid_t maj,
                hid_t min,
                const char *text);

/**
 * Makes an empty stack. Close it with `H5Eclose_stack`.
 */
hid_t H5Ecreate_stack(void);

/**
 * Closes a stack. For `H5E_DEFAULT`, forgets this thread's errors.
 */
herr_t H5Eclose_stack(hid_t stack_id);

/**
 * Moves this thread's errors to a new stack, which gets the same handler.
 */
hid_t H5Eget_current_stack(void);

/**
 * Replaces this thread's errors with those of a stack, and closes that stack.
 */
herr_t H5Eset_current_stack(hid_t err_stack_id);

/**
 * Copies a stack's errors onto another, up to 32 in all. Neither may be `H5E_DEFAULT`.
 */
herr_t H5Eappend_stack(hid_t dst_stack_id, hid_t src_stack_id, bool close_source_stack);

/**
 * Makes a stack ignore new errors until `H5Eresume_stack` has been called as often.
 */
herr_t H5Epause_stack(hid_t stack_id);

/**
 * Undoes one `H5Epause_stack`.
 */
herr_t H5Eresume_stack(hid_t stack_id);

/**
 * Tells whether a stack is paused.
 */
herr_t H5Eis_paused(hid_t stack_id, bool *is_paused);

/**
 * Whether the program holds a reference to an id. It holds none to a predefined one.
 */
htri_t H5Iis_valid(hid_t id);

/**
 * What an open or predefined id names, or else `H5I_BADID`. A plan's type is above `H5I_NTYPES`.
 */
H5I_type_t H5Iget_type(hid_t id);

/**
 * Adds a reference, so that the id takes one more close. Returns how many there are.
 */
int H5Iinc_ref(hid_t id);

/**
 * Drops a reference, and with the last one closes the id. Returns how many are left.
 */
int H5Idec_ref(hid_t id);

/**
 * Counts the references to an id.
 */
int H5Iget_ref(hid_t id);

/**
 * Fails for the library's types, as in HDF5, and programs cannot register others. False for 0.
 */
htri_t H5Itype_exists(H5I_type_t id_type);

/**
 * Fails for the library's types, as in HDF5, and programs cannot register others.
 */
herr_t H5Inmembers(H5I_type_t id_type, hsize_t *num_members);

/**
 * Does nothing: the library needs no start.
 */
herr_t H5open(void);

/**
 * Runs what `H5atclose` has registered, then closes every open id, plans too. Predefined ids stay
 * valid, and the library stays usable.
 */
herr_t H5close(void);

/**
 * Makes `func` run once, with `ctx`, at the next `H5close` or else at exit. The latest runs first.
 */
herr_t H5atclose(H5_atclose_func_t func, void *ctx);

/**
 * Keeps what `H5atclose` registers from running at exit. A second call returns a negative value.
 */
herr_t H5dont_atexit(void);

/**
 * Tells whether the functions that `H5atclose` registered are running.
 */
herr_t H5is_library_terminating(bool *is_terminating);

/**
 * Sets `*is_ts` to true: any thread may make any call.
 */
herr_t H5is_library_threadsafe(bool *is_ts);

/**
 * Has nothing to do, because the library keeps no free lists.
 */
herr_t H5garbage_collect(void);

/**
 * Accepts any limits, because the library keeps no free lists.
 */
herr_t H5set_free_list_limits(int reg_global_lim,
                              int reg_list_lim,
                              int arr_global_lim,
                              int arr_list_lim,
                              int blk_global_lim,
                              int blk_list_lim);

/**
 * Gives sizes of 0, because the library keeps no free lists. Any of the pointers may be null.
 */
herr_t H5get_free_list_sizes(size_t *reg_size,
                             size_t *arr_size,
                             size_t *blk_size,
                             size_t *fac_size);

/**
 * Gives the version of HDF5 that the library answers as. Any of the pointers may be null.
 */
herr_t H5get_libversion(unsigned int *majnum, unsigned int *minnum, unsigned int *relnum);

/**
 * Fails for a version of HDF5 whose headers do not fit the library: one before 1.10 or after 2.x.
 */
herr_t H5check_version(unsigned int majnum, unsigned int minnum, unsigned int relnum);

/**
 * Frees what the library has handed out, or does nothing if `mem` is null.
 */
herr_t H5free_memory(void *mem);

/**
 * Allocates `size` bytes, zeroed if `clear`. Returns null for a size of 0, and on failure.
 */
void *H5allocate_memory(size_t size, bool clear);

/**
 * Resizes `mem`, which may be null, as `realloc` does. A size of 0 frees it and returns null.
 */
void *H5resize_memory(void *mem, size_t size);

/**
 * Makes a list of the class `H5P_DATASET_XFER` or `H5P_FILE_ACCESS`. Close it with `H5Pclose`.
 */
hid_t H5Pcreate(hid_t cls_id);

/**
 * Copies a list or a class. The copy of `H5P_DEFAULT` is `H5P_DEFAULT`.
 */
hid_t H5Pcopy(hid_t plist_id);

/**
 * Closes a list. Closing `H5P_DEFAULT` or a default list does nothing.
 */
herr_t H5Pclose(hid_t plist_id);

/**
 * Whether two lists have the same class and values, or two classes are the same.
 */
htri_t H5Pequal(hid_t id1, hid_t id2);

/**
 * A new id for a list's class. Compare it with `H5Pequal`, and close it with `H5Pclose_class`.
 */
hid_t H5Pget_class(hid_t plist_id);

/**
 * Whether a list is of a class.
 */
htri_t H5Pisa_class(hid_t plist_id, hid_t pclass_id);

/**
 * Closes the id of a class. Closing a predefined one does nothing.
 */
herr_t H5Pclose_class(hid_t plist_id);

/**
 * `H5Sencode2` writes the versions that `low` calls for, and none above those of `high`, which is at
 * least `low` and `H5F_LIBVER_V18`.
 */
herr_t H5Pset_libver_bounds(hid_t plist_id,
                            H5F_libver_t low,
                            H5F_libver_t high);

/**
 * Gives the bounds of a file access list. Either pointer may be null.
 */
herr_t H5Pget_libver_bounds(hid_t plist_id, H5F_libver_t *low, H5F_libver_t *high);

/**
 * Makes `op` decide on each value that a conversion cannot keep. Null restores the usual results.
 */
herr_t H5Pset_type_conv_cb(hid_t dxpl_id, H5T_conv_except_func_t op, void *operate_data);

/**
 * Gives the exception callback and its data. Either pointer may be null.
 */
herr_t H5Pget_type_conv_cb(hid_t dxpl_id, H5T_conv_except_func_t *op, void **operate_data);

/**
 * Sets what allocates and frees variable-length data. Null means `malloc` or `free`.
 */
herr_t H5Pset_vlen_mem_manager(hid_t plist_id,
                               H5MM_allocate_t alloc_func,
                               void *alloc_info,
                               H5MM_free_t free_func,
                               void *free_info);

/**
 * Gives what `H5Pset_vlen_mem_manager` set. Any of the pointers may be null.
 */
herr_t H5Pget_vlen_mem_manager(hid_t plist_id,
                               H5MM_allocate_t *alloc_func,
                               void **alloc_info,
                               H5MM_free_t *free_func,
                               void **free_info);

/**
 * Keeps a size above 0 and two pointers for `H5Pget_buffer`. Conversions use none of them.
 */
herr_t H5Pset_buffer(hid_t plist_id, size_t size, void *tconv, void *bkg);

/**
 * Returns the size that `H5Pset_buffer` kept, or 0 on failure. Either pointer may be null.
 */
size_t H5Pget_buffer(hid_t plist_id, void **tconv, void **bkg);

/**
 * Keeps a size above 0 for `H5Pget_hyper_vector_size`. It has no other effect.
 */
herr_t H5Pset_hyper_vector_size(hid_t plist_id, size_t size);

/**
 * Gives the size that `H5Pset_hyper_vector_size` kept, unless `size` is null.
 */
herr_t H5Pget_hyper_vector_size(hid_t plist_id, size_t *size);

/**
 * Keeps a flag for `H5Pget_preserve`. Members that a source lacks are preserved either way.
 */
herr_t H5Pset_preserve(hid_t plist_id, bool status);

/**
 * Returns the flag that `H5Pset_preserve` kept.
 */
int H5Pget_preserve(hid_t plist_id);

/**
 * Writes a dataspace's extent and selection, but not its offset, to `buf` in HDF5's format. If
 * `buf` is null or `*nalloc` bytes are too few, it only sets `*nalloc` to the size needed. `fapl`
 * is `H5P_DEFAULT`, or a file access list whose low version bound allows shorter forms. A
 * selection that needs a form above its high bound is refused.
 */
herr_t H5Sencode2(hid_t obj_id, void *buf, size_t *nalloc, hid_t fapl);

/**
 * `H5Sencode2` with `H5P_DEFAULT`.
 */
herr_t H5Sencode1(hid_t obj_id, void *buf, size_t *nalloc);

/**
 * Makes a dataspace from a whole encoding. It cannot know where `buf` ends, so for bytes that may
 * be cut short or damaged use `h5slab_decode_space`.
 */
hid_t H5Sdecode(const void *buf);

/**
 * Makes a dataspace from the encoding that `buf` starts with, reading at most `buf_size` bytes.
 * Bytes that are cut short or make no dataspace are an error. HDF5 has no such call.
 */
hid_t h5slab_decode_space(const void *buf, size_t buf_size);

/**
 * Makes a dataspace with no dimensions. `H5S_SCALAR` has one element, `H5S_NULL` has none, and
 * `H5S_SIMPLE` has none until `H5Sset_extent_simple` gives it a shape.
 */
hid_t H5Screate(H5S_class_t space_class);

/**
 * Makes a dataspace of `rank` sizes, slowest dimension first, with everything selected. Rank 0
 * makes a scalar. `maxdims` is null or holds `rank` upper limits, which may be `H5S_UNLIMITED`.
 */
hid_t H5Screate_simple(int rank, const hsize_t *dims, const hsize_t *maxdims);

/**
 * Makes an independent dataspace with the same extent, selection and offset.
 */
hid_t H5Scopy(hid_t space_id);

/**
 * Gives up one reference to a dataspace. With the last one, the id stops being valid.
 */
herr_t H5Sclose(hid_t space_id);

/**
 * Gives a dataspace a new shape, as for `H5Screate_simple`, and clears its offset. Selected points
 * and hyperslabs stay if the rank does; otherwise everything becomes selected.
 */
herr_t H5Sset_extent_simple(hid_t space_id, int rank, const hsize_t *dims, const hsize_t *max);

/**
 * Turns a dataspace into one of class `H5S_NULL`, which has no elements.
 */
herr_t H5Sset_extent_none(hid_t space_id);

/**
 * Gives `dst_id` the class, sizes and upper limits of `src_id`. Its offset and its selected points
 * and hyperslabs stay if the rank does; otherwise everything becomes selected.
 */
herr_t H5Sextent_copy(hid_t dst_id, hid_t src_id);

/**
 * True if two dataspaces have the same class, sizes and upper limits.
 */
htri_t H5Sextent_equal(hid_t space1_id, hid_t space2_id);

/**
 * True for an array or a scalar, false for a dataspace of class `H5S_NULL`.
 */
htri_t H5Sis_simple(hid_t space_id);

/**
 * The rank of a dataspace.
 */
int H5Sget_simple_extent_ndims(hid_t space_id);

/**
 * Writes each dimension's size to `dims` and its upper limit to `maxdims`, and returns the rank.
 * Either array may be null.
 */
int H5Sget_simple_extent_dims(hid_t space_id, hsize_t *dims, hsize_t *maxdims);

/**
 * The number of elements in the extent, selected or not.
 */
hssize_t H5Sget_simple_extent_npoints(hid_t space_id);

/**
 * The class of a dataspace, or `H5S_NO_CLASS` on failure.
 */
H5S_class_t H5Sget_simple_extent_type(hid_t space_id);

/**
 * Makes an iterator over a selection, for elements of `elmt_size` bytes. The selection may pass its
 * extent only at the end of the first dimension. `flags` is 0 or `H5S_SEL_ITER_` flags. Changing or
 * closing the dataspace does not affect the iterator.
 */
hid_t H5Ssel_iter_create(hid_t space_id, size_t elmt_size, unsigned int flags);

/**
 * Lists the next contiguous runs, at most `maxseq` of them with at most `maxelmts` elements in
 * all: their byte offsets in `off` and their byte lengths in `len`. `nseq` and `nelmts` receive
 * the numbers of runs and of elements, which are 0 at the end.
 */
herr_t H5Ssel_iter_get_seq_list(hid_t sel_iter_id,
                                size_t maxseq,
                                size_t maxelmts,
                                size_t *nseq,
                                size_t *nelmts,
                                hsize_t *off,
                                size_t *len);

/**
 * Puts an iterator at the start of the selection of `space_id`. Its element size and flags stay.
 */
herr_t H5Ssel_iter_reset(hid_t sel_iter_id, hid_t space_id);

/**
 * Gives up one reference to a selection iterator.
 */
herr_t H5Ssel_iter_close(hid_t sel_iter_id);

/**
 * True if one call of `H5Sselect_hyperslab` could have made the selection, however it was made.
 * Fails unless hyperslabs are selected.
 */
htri_t H5Sis_regular_hyperslab(hid_t space_id);

/**
 * Writes the arguments of `H5Sselect_hyperslab` that make a regular selection: the caller's own,
 * if one call made it. Any of the arrays may be null.
 */
htri_t H5Sget_regular_hyperslab(hid_t space_id,
                                hsize_t *start,
                                hsize_t *stride,
                                hsize_t *count,
                                hsize_t *block);

/**
 * The number of blocks in a hyperslab selection that is not unlimited.
 */
hssize_t H5Sget_select_hyper_nblocks(hid_t space_id);

/**
 * Writes `numblocks` blocks from number `startblock` on, or as many as there are. Each is the
 * coordinates of its first corner and then those of its last, without the offset.
 */
herr_t H5Sget_select_hyper_blocklist(hid_t space_id,
                                     hsize_t startblock,
                                     hsize_t numblocks,
                                     hsize_t *buf);

/**
 * The number of points in a selection of points.
 */
hssize_t H5Sget_select_elem_npoints(hid_t space_id);

/**
 * Writes the coordinates of `numpoints` points from number `startpoint` on, or of as many as there
 * are, without the offset.
 */
herr_t H5Sget_select_elem_pointlist(hid_t space_id,
                                    hsize_t startpoint,
                                    hsize_t numpoints,
                                    hsize_t *buf);

/**
 * Like `H5Sselect_hyperslab`, but the result is a new dataspace and `space_id` stays as it is.
 */
hid_t H5Scombine_hyperslab(hid_t space_id,
                           H5S_seloper_t op,
                           const hsize_t *start,
                           const hsize_t *stride,
                           const hsize_t *count,
                           const hsize_t *block);

/**
 * Like `H5Smodify_select`, but the result is a new dataspace and `space1_id` stays as it is.
 */
hid_t H5Scombine_select(hid_t space1_id, H5S_seloper_t op, hid_t space2_id);

/**
 * Combines the selection of `space1_id`, by `op`, with that of `space2_id`, which has the same
 * rank. Each selects hyperslabs, all or none. Offsets play no part, and `op` is not
 * `H5S_SELECT_SET`.
 */
herr_t H5Smodify_select(hid_t space1_id, H5S_seloper_t op, hid_t space2_id);

/**
 * Gives `dst_id` the selection and the offset of `src_id`. Points and hyperslabs need equal ranks.
 */
herr_t H5Sselect_copy(hid_t dst_id, hid_t src_id);

/**
 * True if one selection is the other one moved, element by element in their order. If the ranks
 * differ, the last dimensions are paired and the others must each select one coordinate.
 */
htri_t H5Sselect_shape_same(hid_t space1_id, hid_t space2_id);

/**
 * Pairs the k-th selected element of `src_space_id` with the k-th of `dst_space_id`, and makes a
 * copy of `dst_space_id` that keeps those whose partners `src_intersect_space_id` selects too.
 * Offsets apply.
 */
hid_t H5Sselect_project_intersection(hid_t src_space_id,
                                     hid_t dst_space_id,
                                     hid_t src_intersect_space_id);

/**
 * Selects every element of the extent.
 */
herr_t H5Sselect_all(hid_t space_id);

/**
 * Selects nothing.
 */
herr_t H5Sselect_none(hid_t space_id);

/**
 * Selects `num_elem` points, which keep their order and may repeat. `coord` holds one point after
 * another, a coordinate for each dimension; it may be null if there are no points. `op` is
 * `H5S_SELECT_SET`, or `H5S_SELECT_APPEND` or `H5S_SELECT_PREPEND` to add to selected points.
 */
herr_t H5Sselect_elements(hid_t space_id, H5S_seloper_t op, size_t num_elem, const hsize_t *coord);

/**
 * Combines the selection, by `op`, with a hyperslab: in each dimension, `count` blocks of `block`
 * elements, `stride` apart, from `start` on. Each array holds a value for each dimension; a null
 * `stride` or `block` means ones. One count or block may be `H5S_UNLIMITED`.
 */
herr_t H5Sselect_hyperslab(hid_t space_id,
                           H5S_seloper_t op,
                           const hsize_t *start,
                           const hsize_t *stride,
                           const hsize_t *count,
                           const hsize_t *block);

/**
 * True if the selection, moved by its offset, lies within the extent.
 */
htri_t H5Sselect_valid(hid_t space_id);

/**
 * Sets the offset by which selected points and hyperslabs are moved, a value for each dimension.
 * Null clears it.
 */
herr_t H5Soffset_simple(hid_t space_id, const hssize_t *offset);

/**
 * Writes the offset that `H5Soffset_simple` set, a value for each dimension.
 */
herr_t h5slab_get_offset(hid_t space, hssize_t *offset);

/**
 * Subtracts `offset`, a value for each dimension, from the selected coordinates themselves. Fails
 * if nothing is selected or a coordinate would become negative.
 */
herr_t H5Sselect_adjust(hid_t space_id, const hssize_t *offset);

/**
 * True if the selection, moved by its offset, has an element in the box from `start` to `end`,
 * both included.
 */
htri_t H5Sselect_intersect_block(hid_t space_id, const hsize_t *start, const hsize_t *end);

/**
 * The number of selected elements. An unlimited selection gives `H5S_UNLIMITED`, which reads as -1.
 */
hssize_t H5Sget_select_npoints(hid_t space_id);

/**
 * Writes each dimension's lowest selected coordinate to `start` and its highest to `end`, with the
 * offset applied. Fails if nothing is selected or the offset makes a coordinate negative.
 */
herr_t H5Sget_select_bounds(hid_t space_id, hsize_t *start, hsize_t *end);

/**
 * The kind of the selection, or `H5S_SEL_ERROR` on failure.
 */
H5S_sel_type H5Sget_select_type(hid_t space_id);

/**
 * Adds an error to a stack, unless that is paused or holds 32. `msg` is a format for `printf`.
 */
herr_t H5Epush2(hid_t err_stack, const char *file, const char *func, unsigned line, hid_t cls_id,
                hid_t maj_id, hid_t min_id, const char *msg, ...);

#ifdef __cplusplus
}
#endif

#define H5SLAB_QUOTE_(text) #text
#define H5SLAB_DOTTED_(a, b, c) H5SLAB_QUOTE_(a) "." H5SLAB_QUOTE_(b) "." H5SLAB_QUOTE_(c)
#define H5SLAB_ORDINAL_(a, b, c) (((a) * 1000L + (b)) * 1000L + (c))
#define H5SLAB_THIS_ORDINAL_ H5SLAB_ORDINAL_(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)

#define H5_VERS_SUBRELEASE ""
#define H5_VERS_STR H5SLAB_DOTTED_(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)
#define H5_VERS_INFO "HDF5 library version: " H5_VERS_STR
#define H5_VERSION H5_VERS_STR
#define H5_VERSION_GE(a, b, c) (H5SLAB_THIS_ORDINAL_ >= H5SLAB_ORDINAL_(a, b, c))
#define H5_VERSION_LE(a, b, c) (H5SLAB_THIS_ORDINAL_ <= H5SLAB_ORDINAL_(a, b, c))
#define H5check() H5check_version(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)

/* As the size of a string: variable-length. */
#define H5T_VARIABLE SIZE_MAX

/* The offset of a struct's member, for H5Tinsert. */
#define HOFFSET(type, member) (offsetof(type, member))

#define H5Tclose_async(...) H5Tclose_async(__FILE__, __func__, __LINE__, __VA_ARGS__)

/* printf conversions for hsize_t. */
#define PRIdHSIZE PRId64
#define PRIiHSIZE PRIi64
#define PRIoHSIZE PRIo64
#define PRIuHSIZE PRIu64
#define PRIxHSIZE PRIx64
#define PRIXHSIZE PRIX64

/* The same for haddr_t and hid_t. */
#define PRIdHADDR PRId64
#define PRIoHADDR PRIo64
#define PRIuHADDR PRIu64
#define PRIxHADDR PRIx64
#define PRIXHADDR PRIX64
#define H5_PRINTF_HADDR_FMT "%" PRIuHADDR
#define PRIdHID PRId64
#define PRIoHID PRIo64
#define PRIxHID PRIx64
#define PRIXHID PRIX64

#define HSIZE_UNDEF UINT64_MAX
#define HADDR_UNDEF UINT64_MAX
#define HADDR_MAX (HADDR_UNDEF - 1)
#define H5_SIZEOF_HADDR_T 8
#define H5_SIZEOF_HID_T 8
#define H5_SIZEOF_HSIZE_T 8
#define H5_SIZEOF_HSSIZE_T 8

/* What the library can do. Programs take some of these for a promise about the compiler too. */
#define H5_HAVE_THREADSAFE 1
#ifndef __STDC_NO_COMPLEX__
#define H5_HAVE_COMPLEX_NUMBERS 1
#define H5_HAVE_C99_COMPLEX_NUMBERS 1
#endif
#ifdef __FLT16_MAX__
#define H5_HAVE__FLOAT16 1
#define H5_SIZEOF__FLOAT16 2
#else
#define H5_SIZEOF__FLOAT16 0
#endif

/* A name without a number means its latest form, unless H5_USE_nn_API or NAME_vers chooses. */
#if !defined(H5E_auto_t_vers) && (defined(H5_USE_16_API))
#define H5E_auto_t_vers 1
#elif !defined(H5E_auto_t_vers)
#define H5E_auto_t_vers 2
#endif
#if H5E_auto_t_vers == 1
#define H5E_auto_t H5E_auto1_t
#elif H5E_auto_t_vers == 2
#define H5E_auto_t H5E_auto2_t
#else
#error "H5E_auto_t_vers must be 1 or 2"
#endif

#if !defined(H5Eclear_vers) && (defined(H5_USE_16_API))
#define H5Eclear_vers 1
#elif !defined(H5Eclear_vers)
#define H5Eclear_vers 2
#endif
#if H5Eclear_vers == 1
#define H5Eclear H5Eclear1
#elif H5Eclear_vers == 2
#define H5Eclear H5Eclear2
#else
#error "H5Eclear_vers must be 1 or 2"
#endif

#if !defined(H5Eget_auto_vers) && (defined(H5_USE_16_API))
#define H5Eget_auto_vers 1
#elif !defined(H5Eget_auto_vers)
#define H5Eget_auto_vers 2
#endif
#if H5Eget_auto_vers == 1
#define H5Eget_auto H5Eget_auto1
#elif H5Eget_auto_vers == 2
#define H5Eget_auto H5Eget_auto2
#else
#error "H5Eget_auto_vers must be 1 or 2"
#endif

#if !defined(H5Eprint_vers) && (defined(H5_USE_16_API))
#define H5Eprint_vers 1
#elif !defined(H5Eprint_vers)
#define H5Eprint_vers 2
#endif
#if H5Eprint_vers == 1
#define H5Eprint H5Eprint1
#elif H5Eprint_vers == 2
#define H5Eprint H5Eprint2
#else
#error "H5Eprint_vers must be 1 or 2"
#endif

#if !defined(H5Epush_vers) && (defined(H5_USE_16_API))
#define H5Epush_vers 1
#elif !defined(H5Epush_vers)
#define H5Epush_vers 2
#endif
#if H5Epush_vers == 1
#define H5Epush H5Epush1
#elif H5Epush_vers == 2
#define H5Epush H5Epush2
#else
#error "H5Epush_vers must be 1 or 2"
#endif

#if !defined(H5Eset_auto_vers) && (defined(H5_USE_16_API))
#define H5Eset_auto_vers 1
#elif !defined(H5Eset_auto_vers)
#define H5Eset_auto_vers 2
#endif
#if H5Eset_auto_vers == 1
#define H5Eset_auto H5Eset_auto1
#elif H5Eset_auto_vers == 2
#define H5Eset_auto H5Eset_auto2
#else
#error "H5Eset_auto_vers must be 1 or 2"
#endif

#if !defined(H5Ewalk_vers) && (defined(H5_USE_16_API))
#define H5Ewalk_vers 1
#elif !defined(H5Ewalk_vers)
#define H5Ewalk_vers 2
#endif
#if H5Ewalk_vers == 1
#define H5Ewalk H5Ewalk1
#define H5E_error_t H5E_error1_t
#define H5E_walk_t H5E_walk1_t
#elif H5Ewalk_vers == 2
#define H5Ewalk H5Ewalk2
#define H5E_error_t H5E_error2_t
#define H5E_walk_t H5E_walk2_t
#else
#error "H5Ewalk_vers must be 1 or 2"
#endif

#if !defined(H5Sencode_vers) && (defined(H5_USE_16_API) || \
    defined(H5_USE_18_API) || \
    defined(H5_USE_110_API))
#define H5Sencode_vers 1
#elif !defined(H5Sencode_vers)
#define H5Sencode_vers 2
#endif
#if H5Sencode_vers == 1
#define H5Sencode H5Sencode1
#elif H5Sencode_vers == 2
#define H5Sencode H5Sencode2
#else
#error "H5Sencode_vers must be 1 or 2"
#endif

#if !defined(H5Tarray_create_vers) && (defined(H5_USE_16_API))
#define H5Tarray_create_vers 1
#elif !defined(H5Tarray_create_vers)
#define H5Tarray_create_vers 2
#endif
#if H5Tarray_create_vers == 1
#define H5Tarray_create H5Tarray_create1
#elif H5Tarray_create_vers == 2
#define H5Tarray_create H5Tarray_create2
#else
#error "H5Tarray_create_vers must be 1 or 2"
#endif

#if !defined(H5Tdecode_vers) && (defined(H5_USE_16_API) || \
    defined(H5_USE_18_API) || \
    defined(H5_USE_110_API) || \
    defined(H5_USE_112_API) || \
    defined(H5_USE_114_API))
#define H5Tdecode_vers 1
#elif !defined(H5Tdecode_vers)
#define H5Tdecode_vers 2
#endif
#if H5Tdecode_vers == 1
#define H5Tdecode H5Tdecode1
#elif H5Tdecode_vers == 2
#define H5Tdecode H5Tdecode2
#else
#error "H5Tdecode_vers must be 1 or 2"
#endif

#if !defined(H5Tget_array_dims_vers) && (defined(H5_USE_16_API))
#define H5Tget_array_dims_vers 1
#elif !defined(H5Tget_array_dims_vers)
#define H5Tget_array_dims_vers 2
#endif
#if H5Tget_array_dims_vers == 1
#define H5Tget_array_dims H5Tget_array_dims1
#elif H5Tget_array_dims_vers == 2
#define H5Tget_array_dims H5Tget_array_dims2
#else
#error "H5Tget_array_dims_vers must be 1 or 2"
#endif

/* These push an error that arose on this line, and then go on, return or jump. */
#define H5Epush_sim(func, cls, maj, min, text)                                                     \
    H5Epush2(H5E_DEFAULT, __FILE__, func, __LINE__, cls, maj, min, text)
#define H5Epush_ret(func, cls, maj, min, text, value)                                              \
    do {                                                                                           \
        H5Epush_sim(func, cls, maj, min, text);                                                    \
        return (value);                                                                            \
    } while (0)
#define H5Epush_goto(func, cls, maj, min, text, label)                                             \
    do {                                                                                           \
        H5Epush_sim(func, cls, maj, min, text);                                                    \
        goto label;                                                                                \
    } while (0)

/* Calls that fail between these two macros print nothing. Leave the block only through its end. */
#define H5E_BEGIN_TRY                                                                              \
    {                                                                                              \
        H5E_auto1_t h5slab_handler1_ = NULL;                                                       \
        H5E_auto2_t h5slab_handler2_ = NULL;                                                       \
        void *h5slab_data_ = NULL;                                                                 \
        unsigned h5slab_is_v2_ = 1;                                                                \
        (void)H5Eauto_is_v2(H5E_DEFAULT, &h5slab_is_v2_);                                          \
        (void)(h5slab_is_v2_ ? H5Eget_auto2(H5E_DEFAULT, &h5slab_handler2_, &h5slab_data_)         \
                             : H5Eget_auto1(&h5slab_handler1_, &h5slab_data_));                    \
        (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);

#define H5E_END_TRY                                                                                \
        (void)(h5slab_is_v2_ ? H5Eset_auto2(H5E_DEFAULT, h5slab_handler2_, h5slab_data_)           \
                             : H5Eset_auto1(h5slab_handler1_, h5slab_data_));                      \
    }

#endif
