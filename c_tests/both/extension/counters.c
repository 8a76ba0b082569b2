/* Counters are exact, whichever thread made the calls and whenever. */
#define _POSIX_C_SOURCE 200809L
#include <h5slab.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tuning.h"

enum { THREADS = 8, ROUNDS = 20, RUNS = 1000 };

static hid_t plan;
static pthread_key_t key;

static hid_t new_plan(void) {
    return CHECK_OK(H5Dplan_create(strided(0, 2, 8), H5T_NATIVE_INT, strided(0, 1, 8),
                                   H5T_NATIVE_INT, H5P_DEFAULT));
}

static void run_once(void *unused) {
    int out[CELLS];
    (void)unused;
    if (H5Dplan_run(plan, source, out) < 0) abort();
}

static void plans_and_ids_are_counted(void) {
    hid_t space = strided(0, 2, 8);
    long long open = count_of("open_ids");
    reset("plans_built");
    hid_t made = H5Dplan_create(space, H5T_NATIVE_INT, space, H5T_NATIVE_INT, H5P_DEFAULT);
    CHECK(H5Dplan_create(space, -1, space, H5T_NATIVE_INT, H5P_DEFAULT) < 0);
    CHECK_EQ(count_of("plans_built"), 1);
    CHECK_EQ(h5slab_pvar_reset(counter("open_ids")), H5SLAB_ERR_NO_RESET);
    CHECK_EQ(count_of("open_ids"), open + 1);
    CHECK_OK(H5Dplan_close(made));
    CHECK(H5Dplan_close(made) < 0);
    CHECK_EQ(count_of("open_ids"), open);
    CHECK_EQ(count_of("plans_built"), 1);
}

/* Since the last check, `bytes` were moved, and `kernel` alone moved them. */
static void check_kernel(const char *kernel, size_t bytes) {
    const char *kernels[] = {"bytes_memcpy", "bytes_strided", "bytes_permute", "bytes_points",
                             "bytes_ragged", "bytes_stream",  "bytes_convert"};
    for (size_t i = 0; i < LENGTH(kernels); i++) {
        describe_case("%s after %zu %s", kernels[i], bytes, kernel);
        if (bytes) CHECK_EQ(count_of(kernels[i]), strcmp(kernels[i], kernel) ? 0 : bytes);
        reset(kernels[i]);
    }
    if (bytes) CHECK_EQ(count_of("bytes_moved"), bytes);
    reset("bytes_moved");
}

static void check_copies(hid_t space, const char *kernel) {
    size_t bytes = (size_t)H5Sget_select_npoints(space) * sizeof(int);
    feeder_t feeder = {source, {bytes}, 0, 0};
#ifndef TEST_HOSTED /* There these two are the host's own. */
    CHECK_OK(H5Dgather(space, source, H5T_NATIVE_INT, sizeof destination, destination, NULL, NULL));
    check_kernel(kernel, bytes);
    CHECK_OK(H5Dscatter(feed, &feeder, H5T_NATIVE_INT, space, destination));
    check_kernel(kernel, bytes);
    feeder = (feeder_t){source, {bytes}, 0, 0};
#endif
    int staging[CELLS];
    CHECK_OK(H5Dscatter_buffered(bytes, staging, H5T_NATIVE_INT, space, destination, refill, &feeder));
    check_kernel(kernel, bytes);
    CHECK_OK(H5Dtransfer(space, source, H5T_NATIVE_INT, H5S_BLOCK, destination));
    check_kernel(kernel, bytes);
}

static void bytes_are_counted_by_kernel(void) {
    double converted[CELLS];
    /* The portable kernels never permute. */
    int64_t simd = control("simd");
    set_control("simd", 0);
    check_kernel("", 0);
    check_copies(strided(3, 1, 8), "bytes_memcpy");
    check_copies(SPACE(4, 5), "bytes_memcpy");
    check_copies(strided(0, 2, 16), "bytes_strided");
    check_copies(with_points(SPACE(CELLS), 4, DIMS(9, 2, 40, 7)), "bytes_points");
    CHECK_OK(H5Dgather_convert(strided(0, 1, 8), source, H5T_NATIVE_INT, H5T_NATIVE_DOUBLE,
                               sizeof converted, converted, NULL, NULL, H5P_DEFAULT));
    check_kernel("bytes_convert", 8 * sizeof(double));
    set_control("simd", simd);
}

static void each_vector_level_permutes_small_strides(void) {
    enum { PIXELS = 1000 };
    static unsigned char image[3 * PIXELS], green[PIXELS];
    char level[H5SLAB_VAR_TEXT_SIZE], kernels[2 * sizeof level], text[1000];
    int is_vector = control("simd") > 0;
    hid_t space = SPACE(3 * PIXELS);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(1), DIMS(3), DIMS(PIXELS), NULL));
    plan = H5Dplan_create(space, H5T_NATIVE_UCHAR, H5S_BLOCK, H5T_NATIVE_UCHAR, H5P_DEFAULT);
    CHECK_OK(h5slab_cvar_read_text(control_index("simd"), level, sizeof level));
    snprintf(kernels, sizeof kernels, "kernels: %s (%s)", is_vector ? "permute" : "strided", level);
    CHECK_OK(h5slab_plan_describe(plan, text, sizeof text));
    CHECK(strstr(text, kernels));

    for (size_t i = 0; i < sizeof image; i++) image[i] = (unsigned char)(i % 251);
    check_kernel("", 0);
    CHECK_OK(H5Dplan_run(plan, image, green));
    check_kernel(is_vector ? "bytes_permute" : "bytes_strided", PIXELS);
    for (size_t i = 0; i < PIXELS; i++) CHECK_EQ(green[i], image[3 * i + 1]);
    CHECK_OK(H5Dplan_close(plan));
}

/* Given null, makes its first call only as it ends. */
static void *work(void *busy) {
    pthread_setspecific(key, &key);
    for (int i = 0; busy && i < RUNS; i++) run_once(NULL);
    return NULL;
}

static void threads_are_counted_to_their_end(void) {
    plan = new_plan();
    CHECK_EQ(pthread_key_create(&key, run_once), 0);
    reset("calls");
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            CHECK_EQ(pthread_create(&threads[i], NULL, work, i ? &key : NULL), 0);
        for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    }
    CHECK_EQ(count_of("calls"), ROUNDS * ((THREADS - 1) * RUNS + THREADS));
    reset("calls");
    run_once(NULL);
    CHECK_EQ(count_of("calls"), 1);
    CHECK_OK(H5Dplan_close(plan));
}

static void *close_plan(void *unused) {
    H5Dplan_close(plan);
    return unused;
}

static void another_thread_may_close_an_id(void) {
    pthread_t thread;
    plan = new_plan();
    long long open = count_of("open_ids");
    CHECK_EQ(pthread_create(&thread, NULL, close_plan, NULL), 0);
    pthread_join(thread, NULL);
    CHECK_EQ(count_of("open_ids"), open - 1);
}

static void exit_with_count(void) {
    run_once(NULL);
    _exit((int)count_of("calls"));
}

static void a_child_counts_on_into_atexit(void) {
    int status;
    plan = new_plan();
    reset("calls");
    run_once(NULL);
    pid_t child = fork();
    if (child == 0) {
        atexit(exit_with_count);
        run_once(NULL);
        exit(0);
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(WEXITSTATUS(status), 3);
    CHECK_EQ(count_of("calls"), 1);
    CHECK_OK(H5Dplan_close(plan));
}

int main(void) {
    RUN(plans_and_ids_are_counted);
    RUN(bytes_are_counted_by_kernel);
    RUN(each_vector_level_permutes_small_strides);
    RUN(threads_are_counted_to_their_end);
    RUN(another_thread_may_close_an_id);
    RUN(a_child_counts_on_into_atexit);
    return finish();
}
