/* What a wrapper tells the core about a call. */
#ifndef CALL_H
#define CALL_H

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>

/* When a call is collective, and the words for that in the manual. Those from TO_MODIFY to TO_WRITE
 * change an object, and those from TO_QUERY to TO_SEARCH only read. */
#define CONDITIONS(X)                                                                              \
    X(ALWAYS, "always")                                                                            \
    X(TO_MODIFY, "always")                                                                         \
    X(TO_MODIFY_QUIETLY, "always; see `file-order`")                                               \
    X(TO_DELETE, "always")                                                                         \
    X(TO_WRITE, "if the transfer is collective; see `independent-transfer`")                       \
    X(TO_READ, "if the transfer is collective; see `independent-transfer`")                        \
    X(TO_QUERY, "if metadata reads are collective")                                                \
    X(TO_QUERY_CHUNKS, "if metadata reads are collective, and the chunks have an index")           \
    X(TO_QUERY_EXTENSION, "if metadata reads are collective, and the superblock has an extension") \
    X(TO_READ_HEAP, "if metadata reads are collective, and the data has variable length")          \
    X(TO_SEARCH, "if metadata reads are collective, and it was not opened by name")                \
    X(FOR_READ_ONLY_FILE, "if the file is read-only")                                              \
    X(TO_CLOSE, "if it closes the file")                                                           \
    X(FOR_FILTERS, "if the dataset has a filter")                                                  \
    X(FOR_MPIO, "with the MPI-IO driver")                                                          \
    X(TO_COPY_COMMUNICATOR, "if it copies a communicator")                                         \
    X(FOR_OPEN_FILES, "if a file is open")                                                         \
    X(FOR_WRITABLE_FILES, "if a file is open for writing")                                         \
    X(NEVER, "never; the checker only follows the id")

#define CONDITION_NAME(name, words) name,
typedef enum { CONDITIONS(CONDITION_NAME) } condition_t;

typedef enum {
    IS_UNUSED,
    IS_CALLBACK,
    IS_LIST,
    IS_COMMUNICATOR,
    IS_COMMUNICATOR_OUT,
    IS_AT,   /* where the paths that follow start */
    IS_FROM, /* where a source's path starts, which may be in any file */
    /* What a transfer moves. Each is an array if the call has IS_OBJECTS. */
    IS_MEMORY_TYPE,
    IS_MEMORY_SPACE,
    IS_FILE_SPACE,
    IS_DATA,
    /* From here on, the ranks' arguments must match. */
    IS_OBJECT,
    FIRST_COMPARED = IS_OBJECT,
    IS_OBJECTS, /* as many as the argument before says */
    IS_IN_FILE, /* any id in the file */
    IS_CLOSED,
    IS_REFERENCE,
    IS_FAPL,
    IS_OTHER_OBJECT,
    IS_OTHER_FILE,
    IS_PATH,
    IS_FILE_NAME,
    IS_ATTRIBUTE,
    IS_TEXT,
    IS_NUMBER,
    IS_BYTES, /* as many as the next argument says */
    IS_TOKEN,
    IS_OLD_REFERENCE, /* of the kind that the argument before says */
    IS_DIMS,          /* one for each dimension of the first argument */
    IS_VALUE,         /* of the first argument, in the type that the argument before says */
    IS_DATATYPE,
    IS_DATASPACE,
    IS_REGION,
    IS_CACHE_CONFIG,
    IS_ACCESS,
    IS_ACPL,
    IS_DCPL,
    IS_DXPL,
    IS_FCPL,
    IS_GCPL,
    IS_LCPL,
    IS_OCPYPL,
    IS_TCPL
} kind_t;

typedef struct {
    const char *name;
    kind_t kind;
    const void *place; /* of the wrapper's own parameter */
    uint64_t number;   /* for IS_NUMBER, whose types vary */
} argument_t;

typedef struct {
    const char *name;
    condition_t condition;
    const void *caller;
    int count;
    const argument_t *arguments;
    /* For the core, from before the call to after it. */
    struct {
        struct deed *deed; /* null for a call that is of no interest */
        struct file *file;
        struct channel *channel;
        struct claim *claim;
        bool is_collective, is_independent_transfer, is_last_reference, calls_back;
    } found;
} call_t;

/* The core's two entries. */
typedef struct {
    void (*before)(call_t *call);
    void (*after)(call_t *call, int64_t result);
} core_t;

#if !H5_VERSION_GE(1, 12, 0)
typedef H5O_info_t H5O_info1_t;
typedef H5O_iterate_t H5O_iterate1_t;
#endif

/* Each argument in rules.h becomes (type, name, kind, how it is passed on). */
#define AN_ID(name, kind) (hid_t, name, kind, BY_PLACE)
#define A_STRING(name, kind) (const char *, name, kind, BY_PLACE)
#define ACCESS(name) AN_ID(name, IS_ACCESS)
#define ACPL(name) AN_ID(name, IS_ACPL)
#define AT(name) AN_ID(name, IS_AT)
#define ATTRIBUTE(name) A_STRING(name, IS_ATTRIBUTE)
#define BYTES(name) (const void *, name, IS_BYTES, BY_PLACE)
#if H5_VERSION_GE(1, 14, 0)
#define CACHE_CONFIG(name) (const H5AC_cache_config_t *, name, IS_CACHE_CONFIG, BY_PLACE)
#else
#define CACHE_CONFIG(name) (H5AC_cache_config_t *, name, IS_CACHE_CONFIG, BY_PLACE)
#endif
#define CALLBACK(type) (type, visit, IS_CALLBACK, BY_PLACE), UNUSED(void *, data)
#define CLOSED(name) AN_ID(name, IS_CLOSED)
#define COMMUNICATOR(name) (MPI_Comm, name, IS_COMMUNICATOR, BY_PLACE)
#define COMMUNICATOR_OUT(name) (MPI_Comm *, name, IS_COMMUNICATOR_OUT, BY_PLACE)
#define DATASPACE(name) AN_ID(name, IS_DATASPACE)
#define DATATYPE(name) AN_ID(name, IS_DATATYPE)
#define DCPL(name) AN_ID(name, IS_DCPL)
#define DIMS(name) (const hsize_t *, name, IS_DIMS, BY_PLACE)
#define DXPL(name) AN_ID(name, IS_DXPL)
#define EVENTS UNUSED(hid_t, events)
#define FAPL(name) AN_ID(name, IS_FAPL)
#define FCPL(name) AN_ID(name, IS_FCPL)
#define FIELDS NUMBER(unsigned, fields)
#define FILE_NAME(name) A_STRING(name, IS_FILE_NAME)
#define FROM(name) AN_ID(name, IS_FROM)
#define GCPL(name) AN_ID(name, IS_GCPL)
#define INDEX ORDER, NUMBER(hsize_t, index)
#define IN_FILE(name) AN_ID(name, IS_IN_FILE)
#define LCPL(name) AN_ID(name, IS_LCPL)
#define LIST(name) AN_ID(name, IS_LIST)
#define MEMORY_TYPE (hid_t, type, IS_MEMORY_TYPE, BY_PLACE)
#define NOTHING (void, , IS_UNUSED, BY_NOTHING)
#define NUMBER(type, name) (type, name, IS_NUMBER, BY_NUMBER)
#define OBJECT(name) AN_ID(name, IS_OBJECT)
#define OBJECTS(name) (hid_t *, name, IS_OBJECTS, BY_PLACE)
#define OCPYPL(name) AN_ID(name, IS_OCPYPL)
#define OLD_REFERENCE(name) (const void *, name, IS_OLD_REFERENCE, BY_PLACE)
#define ORDER NUMBER(H5_index_t, index_type), NUMBER(H5_iter_order_t, order)
#define ORIGIN UNUSED(const char *, source), UNUSED(const char *, function), UNUSED(unsigned, line)
#define OTHER_FILE(name) AN_ID(name, IS_OTHER_FILE)
#define OTHER_OBJECT(name) AN_ID(name, IS_OTHER_OBJECT)
#define OUT(type) UNUSED(type *, out)
#define OUT_TEXT OUT(char), UNUSED(size_t, room)
#define PATH(name) A_STRING(name, IS_PATH)
#define REFERENCE(name) (H5R_ref_t *, name, IS_REFERENCE, BY_PLACE)
#define REGION(name) AN_ID(name, IS_REGION)
#define TCPL(name) AN_ID(name, IS_TCPL)
#define TEXT(name) A_STRING(name, IS_TEXT)
#define TOKEN(name) (H5O_token_t, name, IS_TOKEN, BY_PLACE)
#define TRANSFER(id, pointer)                                                                      \
    (id, type, IS_MEMORY_TYPE, BY_PLACE), (id, memory_space, IS_MEMORY_SPACE, BY_PLACE),           \
    (id, file_space, IS_FILE_SPACE, BY_PLACE), DXPL(dxpl), (pointer, data, IS_DATA, BY_PLACE)
#define UNUSED(type, name) (type, name, IS_UNUSED, BY_PLACE)
#define VALUE(name) (const void *, name, IS_VALUE, BY_PLACE)

/* EACH(F, a, b) is `F a, F b`, for up to twelve arguments. */
#define EACH(F, ...) THIRTEENTH(__VA_ARGS__, E12, E11, E10, E9, E8, E7, E6, E5, E4, E3, E2, E1, )(F, __VA_ARGS__)
#define THIRTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, chosen, ...) chosen
#define E1(F, a) F a
#define E2(F, a, ...) F a, E1(F, __VA_ARGS__)
#define E3(F, a, ...) F a, E2(F, __VA_ARGS__)
#define E4(F, a, ...) F a, E3(F, __VA_ARGS__)
#define E5(F, a, ...) F a, E4(F, __VA_ARGS__)
#define E6(F, a, ...) F a, E5(F, __VA_ARGS__)
#define E7(F, a, ...) F a, E6(F, __VA_ARGS__)
#define E8(F, a, ...) F a, E7(F, __VA_ARGS__)
#define E9(F, a, ...) F a, E8(F, __VA_ARGS__)
#define E10(F, a, ...) F a, E9(F, __VA_ARGS__)
#define E11(F, a, ...) F a, E10(F, __VA_ARGS__)
#define E12(F, a, ...) F a, E11(F, __VA_ARGS__)

#endif
