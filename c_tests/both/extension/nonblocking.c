/* Requests: started by one call, and completed by tests, a wait or a worker. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "real_threads.h"
#include "tuning.h"

enum { STEP = (256 << 10) / sizeof(int), STEPS = 8, COUNT = STEP * STEPS };

static int from[2 * COUNT], to[2 * COUNT], refuse_threads;

/* The library finds this in place of the system's. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument) {
    return refuse_threads ? EAGAIN : create_real_thread(thread, attributes, body, argument);
}

static hid_t every(hsize_t start, hsize_t stride) {
    return with_slab(SPACE(2 * COUNT), &start, &stride, DIMS(COUNT));
}

static void prepare(int threads) {
    set_control("threads", threads);
    reset("bytes_moved");
    for (int i = 0; i < 2 * COUNT; i++) from[i] = i, to[i] = UNSET;
}

/* Starts on a plan that is closed at once. */
static hid_t start(hid_t src_space, hid_t dst_space, hid_t dst_type, hid_t dxpl, int *dst) {
    hid_t plan = CHECK_OK(H5Dplan_create(src_space, H5T_NATIVE_INT, dst_space, dst_type, dxpl));
    hid_t request = CHECK_OK(h5slab_plan_start(plan, from, dst));
    CHECK_OK(H5Dplan_close(plan));
    return request;
}

static hid_t start_gather(int threads) {
    prepare(threads);
    return start(every(1, 2), H5S_BLOCK, H5T_NATIVE_INT, H5P_DEFAULT, to);
}

static void check_gathered(int count) {
    int wrong = 0;
    for (int i = 0; i < 2 * COUNT; i++) wrong += to[i] != (i < count ? 2 * i + 1 : UNSET);
    CHECK_EQ(wrong, 0);
}

static void check_steps(hid_t request) {
    for (int step = 1; step <= STEPS; step++) {
        CHECK_EQ(h5slab_request_test(request), step == STEPS);
        check_gathered(step * STEP);
    }
    CHECK_EQ(count_of("bytes_moved"), COUNT * sizeof(int));
    CHECK_FAILS(h5slab_request_test(request), "request", "closed");
}

static void each_test_takes_a_step(void) { check_steps(start_gather(1)); }

static void tests_do_the_work_without_a_thread(void) {
    refuse_threads = 1;
    check_steps(start_gather(3));
    refuse_threads = 0;
}

static void a_worker_needs_no_call(void) {
    const int64_t usual = control("thread_bytes"), worth_a_thread[] = {usual, INT32_MAX};
    for (int i = 0; i < 2; i++) {
        set_control("thread_bytes", worth_a_thread[i]);
        hid_t request = start_gather(2);
        for (int naps = 0; naps < 60000 && count_of("bytes_moved") == 0; naps++) usleep(1000);
        CHECK_EQ(count_of("bytes_moved"), COUNT * sizeof(int));
        CHECK_OK(h5slab_request_wait(request));
        check_gathered(COUNT);
        CHECK_FAILS(h5slab_request_wait(request), "request", "closed");
    }
    set_control("thread_bytes", usual);
}

static void overlap_acts_as_a_copy(void) {
    for (int variant = 0; variant < 6; variant++) {
        int wrong = 0, done, tests = 0, threads = 1 + variant % 2;
        prepare(threads);
        hid_t src = variant < 2 ? H5S_BLOCK : every(0, variant < 4 ? 1 : 2);
        int *dst = variant < 4 ? from + 1 : from;
        hid_t request = start(src, every(0, 2), H5T_NATIVE_UINT, H5P_DEFAULT, dst);
        do done = h5slab_request_test(request), tests++;
        while (done == 0);
        CHECK_EQ(done, 1);
        CHECK(threads > 1 || tests == 2 * STEPS);
        for (int i = 0; i < 2 * COUNT; i++) wrong += from[i] != (variant < 4 && i % 2 ? i / 2 : i);
        CHECK_EQ(wrong, 0);
    }
}

static struct {
    hid_t request;
    pthread_t thread;
    H5T_conv_ret_t verdict;
    int calls;
} callback;

static H5T_conv_ret_t on_exception(H5T_conv_except_t kind, hid_t src_type, hid_t dst_type,
                                   void *src, void *dst, void *data) {
    (void)kind, (void)src_type, (void)dst_type, (void)src, (void)dst, (void)data;
    callback.calls++;
    CHECK(pthread_equal(pthread_self(), callback.thread));
    CHECK_FAILS(h5slab_request_test(callback.request), "own callback");
    CHECK_FAILS(h5slab_request_wait(callback.request), "own callback");
    return callback.verdict;
}

static void callbacks_run_in_the_wait(void) {
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER);
    CHECK_OK(H5Pset_type_conv_cb(dxpl, on_exception, NULL));
    for (int aborts = 0; aborts < 2; aborts++) {
        prepare(4);
        from[2 * (STEP + 5) + 1] = -7;
        callback.thread = pthread_self(), callback.calls = 0;
        callback.verdict = aborts ? H5T_CONV_ABORT : H5T_CONV_UNHANDLED;
        callback.request = start(every(1, 2), H5S_BLOCK, H5T_NATIVE_UINT, dxpl, to);
        check_gathered(0);
        if (aborts) {
            CHECK_FAILS(h5slab_request_wait(callback.request), "abort");
        } else {
            CHECK_OK(h5slab_request_wait(callback.request));
            CHECK_EQ(to[STEP + 5], 0);
            to[STEP + 5] = 2 * (STEP + 5) + 1;
        }
        check_gathered(aborts ? STEP + 5 : COUNT);
        CHECK_EQ(callback.calls, 1);
        CHECK_FAILS(h5slab_request_test(callback.request), "closed");
    }
    CHECK_OK(H5Pclose(dxpl));
}

static void *test_to_the_end(void *request) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    while (h5slab_request_test(*(hid_t *)request) == 0) {}
    return NULL;
}

static void two_threads_move_each_element_once(void) {
    pthread_t threads[2];
    hid_t request = start_gather(1);
    for (int i = 0; i < 2; i++) CHECK_EQ(pthread_create(&threads[i], NULL, test_to_the_end, &request), 0);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    check_gathered(COUNT);
    CHECK_EQ(count_of("bytes_moved"), COUNT * sizeof(int));
}

static void a_child_is_refused(void) {
    hid_t request = start_gather(2);
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(h5slab_request_wait(request) >= 0);
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 0);
    CHECK_OK(h5slab_request_wait(request));
    check_gathered(COUNT);
}

static void bad_arguments(void) {
    hid_t type = H5T_NATIVE_INT, none = with_none(SPACE(4));
    hid_t plan = H5Dplan_create(SPACE(4), type, H5S_BLOCK, type, H5P_DEFAULT);
    hid_t empty = H5Dplan_create(none, type, H5S_BLOCK, type, H5P_DEFAULT);
    CHECK_FAILS(h5slab_plan_start(plan, NULL, to), "src_buf");
    CHECK_FAILS(h5slab_plan_start(plan, from, NULL), "dst_buf");
    CHECK_FAILS(h5slab_plan_start(none, from, to), "not a plan");
    CHECK_FAILS(h5slab_request_wait(plan), "not a request");
    CHECK_EQ(h5slab_request_test(h5slab_plan_start(empty, NULL, NULL)), 1);
    CHECK_OK(H5Dplan_close(plan));
    CHECK_OK(H5Dplan_close(empty));
}

static void nothing_is_written_after_close(void) {
    for (int threads = 1; threads <= 3; threads++) {
        hid_t request = start_gather(threads);
        close_owned_spaces();
        CHECK_OK(H5close());
        memset(to, 0xff, sizeof to);
        CHECK_OK(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
        CHECK_FAILS(h5slab_request_wait(request), "closed");
        usleep(20000);
        check_gathered(0);
    }
}

int main(void) {
    RUN(each_test_takes_a_step);
    RUN(tests_do_the_work_without_a_thread);
    RUN(a_worker_needs_no_call);
    RUN(overlap_acts_as_a_copy);
    RUN(callbacks_run_in_the_wait);
    RUN(two_threads_move_each_element_once);
    RUN_RACING_A_FORK(a_child_is_refused);
    RUN(bad_arguments);
    RUN(nothing_is_written_after_close);
    return finish();
}
