/* Traps, flushing and rounding modes change no result, and each call leaves them and the flags as
 * they were. Other tests show that the results under the default environment are right. */
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "environment.h"
#include "tuning.h"

enum { SIDE = 40, COUNT = SIDE * SIDE / 2, WIDEST = 32, BYTES = SIDE * SIDE * WIDEST };

static unsigned char from[BYTES], start[BYTES], expected[BYTES], to[BYTES];

static hid_t short_float(size_t exponent, size_t mantissa) {
    hid_t type = H5Tcopy(H5T_NATIVE_FLOAT);
    size_t bits = exponent + mantissa + 1;
    CHECK_OK(H5Tset_fields(type, bits - 1, mantissa, exponent, 0, mantissa));
    CHECK_OK(H5Tset_precision(type, bits));
    CHECK_OK(H5Tset_size(type, bits / 8));
    CHECK_OK(H5Tset_ebias(type, ((size_t)1 << (exponent - 1)) - 1));
    return type;
}

static hid_t record_of(hid_t first, hid_t second) {
    hid_t type = H5Tcreate(H5T_COMPOUND, 16);
    CHECK_OK(H5Tinsert(type, "first", 0, first));
    CHECK_OK(H5Tinsert(type, "second", 8, second));
    return type;
}

/* Random bytes among many of all zeros or ones, which makes subnormals, NaNs and extremes common. */
static void fill_with_hard_values(unsigned char *bytes) {
    static uint64_t state = 1;
    for (size_t i = 0; i < BYTES; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        const unsigned char choices[] = {0, 0, 0, 0xff, 0xff, 0x7f, 0x80, (unsigned char)(state >> 40)};
        bytes[i] = choices[state >> 61];
    }
}

typedef struct {
    hid_t src_space, src_type, dst_space, dst_type;
    h5slab_plan_options_t options;
} job_t;

static herr_t transfer(const job_t *job) {
    return h5slab_transfer(job->src_space, from, job->src_type, job->dst_space, to, job->dst_type,
                           &job->options);
}

static herr_t reduce(const job_t *job) {
    return h5slab_reduce(job->src_space, from, job->src_type, to, job->dst_type,
                         (int)job->options.op, NULL);
}

static herr_t request(const job_t *job) {
    hid_t plan = h5slab_plan_create(job->src_space, job->src_type, job->dst_space, job->dst_type,
                                    &job->options);
    return h5slab_request_wait(h5slab_plan_start(plan, from, to)) | H5Dplan_close(plan);
}

static void check_everywhere(herr_t (*run)(const job_t *), job_t job) {
    job.options.size = sizeof job.options;
    memcpy(to, start, BYTES);
    CHECK_OK(run(&job));
    memcpy(expected, to, BYTES);
    for (int environment = 0; environment < ENVIRONMENTS; environment++) {
        memcpy(to, start, BYTES);
        uint64_t before = enter_environment(environment);
        herr_t status = run(&job);
        uint64_t after = environment_now();
        leave_environment();
        CHECK_OK(status);
        CHECK_EQ(after, before);
        CHECK_EQ(memcmp(to, expected, BYTES) ? environment : -1, -1);
    }
}

static H5T_conv_ret_t unhandled(H5T_conv_except_t kind, hid_t src_type, hid_t dst_type, void *src,
                                void *dst, void *data) {
    (void)kind, (void)src_type, (void)dst_type, (void)src, (void)dst, (void)data;
    return H5T_CONV_UNHANDLED;
}

static hid_t half_of_a_square(hsize_t rows, hsize_t step) {
    return with_slab(SPACE(SIDE, SIDE), DIMS(0, 0), DIMS(SIDE / rows, step), DIMS(rows, SIDE / step));
}

static void check_routes(hid_t src, hid_t dst) {
    hid_t line = SPACE(COUNT), rows = half_of_a_square(SIDE / 2, 1), teeth = half_of_a_square(SIDE, 2);
    hssize_t size = (hssize_t)H5Tget_size(dst), columns_first[] = {size, size * SIDE};
    check_everywhere(transfer, (job_t){line, src, H5S_BLOCK, dst, {0}});
    check_everywhere(transfer, (job_t){teeth, src, H5S_BLOCK, dst, {0}});
    check_everywhere(transfer, (job_t){H5S_BLOCK, src, rows, dst, {0}});
    check_everywhere(transfer, (job_t){rows, src, rows, dst, {0}});
    check_everywhere(transfer, (job_t){rows, src, teeth, dst, {0}});
    check_everywhere(transfer,
                     (job_t){SPACE(SIDE, SIDE), src, H5S_ALL, dst, {.dst.strides = columns_first}});
    close_owned_spaces();
}

static void conversions_of_every_kind_of_number(void) {
    hid_t shorts[] = {short_float(5, 10), short_float(8, 7), short_float(5, 2)};
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER);
    const hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT,  H5T_IEEE_F32BE,   WIDE_FLOAT,
                           shorts[0],         shorts[1],         shorts[2],        H5T_NATIVE_INT16,
                           H5T_NATIVE_INT32,  H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64};
    CHECK_OK(H5Pset_type_conv_cb(dxpl, unhandled, NULL));
    for (size_t i = 0; i < LENGTH(types); i++)
        for (size_t j = 0; j < LENGTH(types); j++) {
            describe_case("type %zu to type %zu", i, j);
            check_everywhere(transfer, (job_t){SPACE(COUNT), types[i], H5S_BLOCK, types[j], {0}});
            check_everywhere(transfer, (job_t){SPACE(99), types[i], H5S_BLOCK, types[j], {.dxpl = dxpl}});
            close_owned_spaces();
        }
    for (size_t i = 0; i < LENGTH(shorts); i++) H5Tclose(shorts[i]);
    H5Pclose(dxpl);
}

static void conversions_on_every_route(void) {
    hid_t src = record_of(H5T_NATIVE_DOUBLE, H5T_NATIVE_DOUBLE);
    hid_t dst = record_of(H5T_NATIVE_FLOAT, H5T_NATIVE_FLOAT);
    int64_t stream_bytes = control("stream_bytes");
    check_routes(src, dst);
    check_routes(H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT);
    check_routes(H5T_NATIVE_FLOAT, H5T_NATIVE_INT);
    set_control("stream_bytes", 0);
    check_routes(H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE);
    set_control("stream_bytes", stream_bytes);
    H5Tclose(src), H5Tclose(dst);
}

static void conversions_on_worker_threads(void) {
    job_t job = {SPACE(COUNT), H5T_NATIVE_DOUBLE, H5S_BLOCK, H5T_NATIVE_FLOAT, {0}};
    set_control("threads", 2);
    set_control("thread_bytes", 512);
    check_everywhere(transfer, job);
    check_everywhere(request, job);
    set_control("threads", 1);
}

static void operations(void) {
    hid_t half = short_float(5, 10), pair = record_of(H5T_NATIVE_DOUBLE, H5T_NATIVE_INT64);
    hid_t line = SPACE(COUNT), teeth = half_of_a_square(SIDE, 2);
    hid_t repeats = with_points(SPACE(9), 5, DIMS(3, 1, 3, 8, 3));
    const hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT, H5T_IEEE_F64BE, WIDE_FLOAT, half};
    const int ops[] = {H5SLAB_OP_SUM, H5SLAB_OP_PROD, H5SLAB_OP_MIN, H5SLAB_OP_MAX};
    for (size_t t = 0; t < LENGTH(types); t++)
        for (size_t o = 0; o < LENGTH(ops); o++) {
            describe_case("type %zu, operation %d", t, ops[o]);
            h5slab_plan_options_t op = {.op = ops[o]};
            check_everywhere(transfer, (job_t){teeth, types[t], teeth, types[t], op});
            check_everywhere(transfer, (job_t){H5S_BLOCK, types[t], repeats, types[t], op});
            check_everywhere(transfer, (job_t){line, H5T_NATIVE_DOUBLE, H5S_BLOCK, types[t], op});
            check_everywhere(reduce, (job_t){line, types[t], 0, types[t], op});
        }
    check_everywhere(transfer, (job_t){line, pair, line, pair, {.op = H5SLAB_OP_MINLOC}});
    check_everywhere(reduce, (job_t){line, H5T_NATIVE_DOUBLE, 0, pair, {.op = H5SLAB_OP_MAXLOC}});
    H5Tclose(half), H5Tclose(pair);
}

#ifndef TEST_HOSTED
static herr_t convert_in_place(const job_t *job) {
    size_t count = (size_t)H5Sget_select_npoints(job->src_space);
    return H5Tconvert(job->src_type, job->dst_type, count, to, NULL, H5P_DEFAULT);
}

static herr_t fill(const job_t *job) {
    return H5Dfill(&(double){DBL_MAX}, job->src_type, to, job->dst_type, job->dst_space);
}

static void the_calls_of_hdf5(void) {
    hid_t src = H5T_NATIVE_DOUBLE, dst = H5T_NATIVE_FLOAT;
    check_everywhere(convert_in_place, (job_t){SPACE(30), src, 0, dst, {0}});
    check_everywhere(convert_in_place, (job_t){SPACE(COUNT), src, 0, dst, {0}});
    check_everywhere(fill, (job_t){0, src, SPACE(COUNT), dst, {0}});
}
#endif

static uint64_t programs;
static int calls, calls_in_another;

/* Each callback changes the environment, which the next one must find, and the program at the end. */
static void look_and_change(void) {
    calls_in_another += environment_now() != programs;
    programs = enter_environment(calls++ % ENVIRONMENTS);
}

static H5T_conv_ret_t on_exception(H5T_conv_except_t kind, hid_t src_type, hid_t dst_type, void *src,
                                   void *dst, void *data) {
    look_and_change();
    return unhandled(kind, src_type, dst_type, src, dst, data);
}

static void *on_allocation(size_t bytes, void *data) {
    (void)data;
    look_and_change();
    return malloc(bytes);
}

static herr_t on_piece(const void *piece, size_t bytes, void *data) {
    (void)piece, (void)bytes, (void)data;
    look_and_change();
    return 0;
}

static void callbacks_see_the_programs_environment(void) {
    static double values[20] = {0.1, DBL_MAX, [19] = -DBL_MAX};
    hvl_t lists[3] = {{20, values}, {20, values}, {20, values}}, copies[3];
    hid_t src = H5Tvlen_create(H5T_NATIVE_DOUBLE), dst = H5Tvlen_create(H5T_NATIVE_FLOAT);
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER), three = SPACE(3);
    CHECK_OK(H5Pset_type_conv_cb(dxpl, on_exception, NULL));
    CHECK_OK(H5Pset_vlen_mem_manager(dxpl, on_allocation, NULL, NULL, NULL));
    programs = enter_environment(DOWNWARD);
    herr_t status = H5Dgather_convert(three, lists, src, dst, sizeof copies, copies, on_piece, NULL, dxpl);
    uint64_t after = environment_now();
    leave_environment();
    CHECK_OK(status);
    CHECK_EQ(calls, 3 + 3 * 2 + 1);
    CHECK_EQ(calls_in_another, 0);
    CHECK_EQ(after, programs);
    for (int i = 0; status == 0 && i < 3; i++) {
        CHECK_ARRAY(float, copies[i].p, 0.1f, INFINITY, 0);
        free(copies[i].p);
    }
    H5Tclose(src), H5Tclose(dst), H5Pclose(dxpl);
}

/* Valgrind emulates neither traps, flushing nor flags. */
int main(void) {
    fill_with_hard_values(from);
    fill_with_hard_values(start);
    RUN_PRECISE(conversions_of_every_kind_of_number);
    RUN_PRECISE(conversions_on_every_route);
    RUN_PRECISE(conversions_on_worker_threads);
    RUN_PRECISE(operations);
#ifndef TEST_HOSTED
    RUN_PRECISE(the_calls_of_hdf5);
#endif
    RUN(callbacks_see_the_programs_environment);
    return finish();
}
