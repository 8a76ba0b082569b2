#include "refusals.h"

static arguments_t good_arguments(void) {
    reset_arrays();
    return (arguments_t){
        .src_space = strided(0, 2, 8),
        .dst_space = strided(1, 3, 8),
        .src_type = H5T_NATIVE_INT,
        .dst_type = H5T_NATIVE_INT,
        .dxpl = H5P_DEFAULT,
        .src_buf = source,
        .dst_buf = destination,
        .piece_bytes = 3 * sizeof(int),
        .feeder = {.next = source, .sizes = {3 * sizeof(int), 3 * sizeof(int), 2 * sizeof(int)}},
    };
}

static hid_t closed_space(void) {
    hid_t space = H5Scopy(strided(0, 1, 8));
    CHECK_OK(H5Sclose(space));
    return space;
}

static hid_t closed_type(void) {
    hid_t type = H5Tcopy(H5T_NATIVE_INT);
    CHECK_OK(H5Tclose(type));
    return type;
}

/* The extent counts its elements in 64 bits, but the last row starts beyond 2^64 bytes. */
static hid_t overflowing_space(void) {
    return with_slab(SPACE(3ULL << 30, 1ULL << 31), DIMS((3ULL << 30) - 1, 0), NULL, DIMS(1, 8));
}

/* Runs `call` with one field of good arguments spoiled, if it takes those in `needs`. */
#define SPOILED(needs, field, value, afterwards, ...)                                         \
    if ((call.takes & (needs)) == (needs)) {                                                  \
        describe_case("%s with %s = %s", call.name, #field, #value);                          \
        arguments_t arguments = good_arguments();                                             \
        arguments.field = value;                                                              \
        check_fails(HERE, call.name, call.run(&arguments),                                    \
                    (const char *const[]){__VA_ARGS__, NULL});                                \
        afterwards;                                                                           \
    }

static void check_nothing_happened(const arguments_t *arguments) {
    CHECK_EQ(cells_changed(), 0);
    CHECK_EQ(arguments->collector.calls + arguments->feeder.calls, 0);
}

#define REFUSED(needs, field, value, ...) \
    SPOILED(needs, field, value, check_nothing_happened(&arguments), __VA_ARGS__)

#define REFUSED_SPACES(needs, field)                                                           \
    REFUSED(needs, field, closed_space(), "space")                                             \
    REFUSED(needs, field, H5T_NATIVE_INT, "dataspace")                                         \
    REFUSED(needs, field, H5I_INVALID_HID, "space", "-1")                                      \
    REFUSED(needs, field, strided(56, 2, 8), "70", "extent", "64")                             \
    REFUSED(needs, field, with_points(SPACE(CELLS), 8, DIMS(0, 1, 2, 3, 4, 5, 6, 99)), "99", "64") \
    REFUSED(needs, field, with_offset(strided(0, 1, 8), (hssize_t[]){60}), "67", "64")         \
    REFUSED(needs, field, with_offset(strided(0, 1, 8), (hssize_t[]){-1}), "-1")               \
    REFUSED(needs, field, overflowing_space(), "overflow")

#define REFUSED_TYPES(needs, field)              \
    REFUSED(needs, field, closed_type(), "type") \
    REFUSED(needs, field, SPACE(1), "datatype")

static void check_bad_arguments(call_t call) {
    REFUSED(SRC_BUF, src_buf, NULL, "buf", "null")
    REFUSED(DST_BUF, dst_buf, NULL, "buf", "null")
    REFUSED_SPACES(SRC_SPACE, src_space)
    REFUSED_SPACES(DST_SPACE, dst_space)
    REFUSED_TYPES(SRC_TYPE, src_type)
    REFUSED_TYPES(DST_TYPE, dst_type)
    REFUSED(DXPL, dxpl, SPACE(1), "dxpl")
    REFUSED(SRC_SPACE | DST_SPACE, src_space, strided(0, 1, 13), "13", "8")
    REFUSED(SRC_SPACE | DST_SPACE, dst_space, strided(0, 1, 13), "13", "8")
    REFUSED(SRC_SPACE | DST_SPACE, dst_space, with_none(SPACE(CELLS)), "0", "8")
    REFUSED(PIECE_BYTES, piece_bytes, sizeof(int) - 1, "3", "4")
    REFUSED(PIECE_BYTES, piece_bytes, 0, "0")
}

/* The first piece has arrived, and nothing of the second. */
static void check_scatter_stopped(const arguments_t *arguments) {
    CHECK_EQ(arguments->feeder.calls, 2);
    CHECK_ARRAY(int, destination, UNSET, 0, UNSET, UNSET, 1, UNSET, UNSET, 2);
    CHECK_EQ(cells_changed(), 3);
}

#define STOPPED(field, value, ...) \
    SPOILED(FEEDER, field, value, check_scatter_stopped(&arguments), __VA_ARGS__)

static void check_bad_callbacks(call_t call) {
    SPOILED(COLLECTOR, collector.failing_call, 2, CHECK_EQ(arguments.collector.calls, 2),
            "callback")
    STOPPED(feeder.failing_call, 2, "callback")
    STOPPED(feeder.sizes[1], 0, "callback", "0|no")
    STOPPED(feeder.sizes[1], sizeof(int) + 3, "callback", "7")
    STOPPED(feeder.sizes[1], 6 * sizeof(int), "callback", "6|24")
}

void check_refusals(call_t call) {
    describe_case("%s with good arguments", call.name);
    arguments_t arguments = good_arguments();
    check_ok(HERE, call.name, call.run(&arguments));
    check_bad_arguments(call);
    check_bad_callbacks(call);
}
