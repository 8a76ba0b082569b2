/* A transfer that is split over threads gives what one thread would. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "brute_force.h"
#include "real_threads.h"

/* Copies of up to SMALL_BYTES take a short way, and no thread gets fewer elements than GRAIN. */
enum { SMALL_BYTES = 16384, GRAIN = 64, ROW_COUNT = 7, COLUMNS = 1031, COUNT = ROW_COUNT * COLUMNS };

static const int thread_counts[] = {1, 2, 3, 7};
static pthread_t caller;
/* How many threads this one has asked for, and the number from which it is refused. */
static __thread int started, refused_from = INT_MAX;

/* The library finds this in place of the system's. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument) {
    return started++ < refused_from ? create_real_thread(thread, attributes, body, argument) : EAGAIN;
}

/* Returns how many threads took part. */
static int run(trial_t *trial) {
    started = 0;
    CHECK_OK(H5Dplan_run(trial->plan, trial->src, trial->dst));
    return started + 1;
}

static void check_case(selection_t from, selection_t to, int pair) {
    char words[32];
    types_t types = types_of(pair);
    trial_t trial = trial_of(from, to, types, random_below(LINE));
    reset("bytes_moved");
    int used = run(&trial), wanted = (int)control("threads"), grains = (int)(to.count / GRAIN);
    CHECK_EQ(count_of("bytes_moved"), trial.output_bytes);
    if (types.convert || trial.output_bytes > SMALL_BYTES) {
        snprintf(words, sizeof words, "threads: %d\n", used);
        CHECK(plan_says(trial.plan, words));
        CHECK_EQ(used, to.kind == REPEATS ? 1 : wanted < grains ? wanted : grains);
    }
    check_and_close(&trial);
}

/* The cases with REPEATS as the destination show that the last point wins. */
static void results_do_not_depend_on_threads(void) {
    for (size_t i = 0; i < LENGTH(thread_counts); i++) {
        set_control("threads", thread_counts[i]);
        for_each_case(13, 37, check_case);
        for_each_case(ROW_COUNT, COLUMNS, check_case);
    }
    for_each_case(3, 43, check_case);
}

static trial_t usual_trial(void) {
    selection_t from = selection_of(RAGGED, ROW_COUNT, COLUMNS);
    selection_t to = selection_of(ROWS, ROW_COUNT, COLUMNS);
    trial_t trial = trial_of(from, to, types_of(WIDENED), 3);
    free(from.at), free(to.at);
    return trial;
}

static void each_thread_gets_thread_bytes(void) {
    trial_t trial = usual_trial();
    set_control("thread_bytes", (int64_t)trial.output_bytes / 3);
    CHECK_EQ(run(&trial), 3);
    set_control("thread_bytes", (int64_t)trial.output_bytes / 2 + 1);
    CHECK_EQ(run(&trial), 1);
    set_control("thread_bytes", 1);
    check_and_close(&trial);
}

static void the_caller_stands_in_for_refused_threads(void) {
    for (refused_from = 0; refused_from < 6; refused_from++) {
        trial_t trial = usual_trial();
        CHECK_EQ(run(&trial), 7);
        check_and_close(&trial);
    }
    refused_from = INT_MAX;
}

static int numbers[2 * COUNT];
/* How many elements the callbacks have seen. */
static size_t seen;

static hid_t even_numbers(void) {
    for (int i = 0; i < 2 * COUNT; i++) numbers[i] = i;
    seen = 0;
    started = 0;
    return with_slab(SPACE(2 * COUNT), DIMS(0), DIMS(2), DIMS(COUNT));
}

static void overlapping_sides_read_the_old_values(void) {
    hid_t from = even_numbers(), to = with_slab(SPACE(2 * COUNT), DIMS(COUNT), NULL, DIMS(COUNT));
    CHECK_OK(H5Dtransfer(from, numbers, H5T_NATIVE_INT, to, numbers));
    for (int i = 0; i < 2 * COUNT; i++) CHECK_EQ(numbers[i], i < COUNT ? i : 2 * (i - COUNT));
}

static herr_t take(const void *piece, size_t bytes, void *unused) {
    (void)unused;
    CHECK(pthread_equal(pthread_self(), caller));
    for (size_t i = 0; i < bytes / sizeof(double); i++)
        CHECK_EQ(((const double *)piece)[i], 2 * seen++);
    return 0;
}

static herr_t give(const void **piece, size_t *bytes, void *buffer) {
    size_t count = COUNT - seen < 2501 ? COUNT - seen : 2501;
    CHECK(pthread_equal(pthread_self(), caller));
    for (size_t i = 0; i < count; i++) ((double *)buffer)[i] = -(double)seen++;
    *piece = buffer;
    *bytes = count * sizeof(double);
    return 0;
}

static void pieces_are_split_but_handed_over_in_order(void) {
    static double buffer[2501];
    CHECK_OK(H5Dgather_convert(even_numbers(), numbers, H5T_NATIVE_INT, H5T_NATIVE_DOUBLE,
                               sizeof buffer, buffer, take, NULL, H5P_DEFAULT));
    CHECK_EQ(seen, COUNT);
    CHECK_EQ(started, 3 * 6);
    CHECK_OK(H5Dscatter_convert(give, buffer, H5T_NATIVE_DOUBLE, H5T_NATIVE_INT, even_numbers(),
                                numbers, H5P_DEFAULT));
    CHECK_EQ(started, 3 * 6);
    for (int i = 0; i < 2 * COUNT; i++) CHECK_EQ(numbers[i], i % 2 ? i : -i / 2);
}

static H5T_conv_ret_t on_overflow(H5T_conv_except_t kind, hid_t src_type, hid_t dst_type, void *src,
                                  void *dst, void *unused) {
    (void)src_type, (void)dst_type, (void)unused;
    CHECK(pthread_equal(pthread_self(), caller));
    CHECK_EQ(kind, H5T_CONV_EXCEPT_RANGE_HI);
    CHECK_EQ(*(int *)src, 256 + 2 * seen++);
    *(byte_t *)dst = 1;
    return H5T_CONV_HANDLED;
}

static void exceptions_are_raised_in_order(void) {
    static byte_t out[COUNT];
    hid_t dxpl = CHECK_OK(H5Pcreate(H5P_DATASET_XFER));
    CHECK_OK(H5Pset_type_conv_cb(dxpl, on_overflow, NULL));
    CHECK_OK(H5Dtransfer_convert(even_numbers(), numbers, H5T_NATIVE_INT, H5S_BLOCK, out,
                                 H5T_NATIVE_UCHAR, dxpl));
    CHECK_EQ(seen, COUNT - 128);
    for (int i = 0; i < COUNT; i++) CHECK_EQ(out[i], i < 128 ? 2 * i : 1);
    CHECK_OK(H5Pclose(dxpl));
}

static void *allocate(size_t bytes, void *blocks) {
    CHECK(pthread_equal(pthread_self(), caller));
    if (seen == COUNT) abort();
    return ((void **)blocks)[seen++] = malloc(bytes);
}

static void release(void *block, void *unused) {
    (void)unused;
    free(block);
}

static void sequences_are_allocated_in_order(void) {
    static hvl_t in[2 * COUNT], out[COUNT];
    static void *blocks[COUNT];
    hid_t ints = H5Tvlen_create(H5T_NATIVE_INT), doubles = H5Tvlen_create(H5T_NATIVE_DOUBLE);
    hid_t dxpl = CHECK_OK(H5Pcreate(H5P_DATASET_XFER));
    CHECK_OK(H5Pset_vlen_mem_manager(dxpl, allocate, blocks, release, NULL));
    for (size_t i = 0; i < 2 * COUNT; i++) in[i] = (hvl_t){1 + i % 3, numbers + i / 2};
    for (size_t i = 0; i < 2 * LENGTH(thread_counts); i++) {
        set_control("threads", thread_counts[i / 2]);
        CHECK_OK(H5Dtransfer_convert(even_numbers(), in, ints, H5S_BLOCK, out, doubles,
                                     i % 2 ? dxpl : H5P_DEFAULT));
        for (size_t k = 0; k < COUNT; k++) {
            CHECK_EQ(out[k].len, in[2 * k].len);
            for (size_t j = 0; j < out[k].len; j++) CHECK_EQ(((double *)out[k].p)[j], k + j);
            if (i % 2) CHECK(out[k].p == blocks[k]);
            free(out[k].p);
        }
    }
    CHECK_OK(H5Pclose(dxpl));
    CHECK_OK(H5Tclose(ints));
    CHECK_OK(H5Tclose(doubles));
}

/* A child runs the parent's plan, closes it, and runs one of its own. */
static void check_child(trial_t *inherited) {
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        int is_right = run(inherited) == 7 && is_as_expected(inherited);
        is_right &= H5Dplan_close(inherited->plan) >= 0;
        trial_t own = usual_trial();
        _exit(!(is_right && run(&own) == 7 && is_as_expected(&own)));
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 0);
}

static void a_child_has_threads_of_its_own(void) {
    trial_t trial = usual_trial();
    check_child(&trial);
    CHECK_EQ(run(&trial), 7);
    check_and_close(&trial);
}

static int runs, is_over;

static void *keep_running(void *argument) {
    const trial_t *trial = argument;
    byte_t *out = malloc(trial->dst_block_bytes);
    while (!__atomic_load_n(&is_over, __ATOMIC_SEQ_CST)) {
        if (H5Dplan_run(trial->plan, trial->src, out) < 0) abort();
        __atomic_add_fetch(&runs, 1, __ATOMIC_SEQ_CST);
    }
    free(out);
    return NULL;
}

static void a_fork_may_interrupt_another_threads_transfer(void) {
    pthread_t thread;
    trial_t trial = usual_trial();
    CHECK_EQ(pthread_create(&thread, NULL, keep_running, &trial), 0);
    while (__atomic_load_n(&runs, __ATOMIC_SEQ_CST) == 0) sched_yield();
    for (int i = 0; i < 40; i++) check_child(&trial);
    __atomic_store_n(&is_over, 1, __ATOMIC_SEQ_CST);
    pthread_join(thread, NULL);
    CHECK_EQ(run(&trial), 7);
    check_and_close(&trial);
}

int main(void) {
    caller = pthread_self();
    set_control("thread_bytes", 1);
    RUN(results_do_not_depend_on_threads);
    set_control("threads", 7);
    RUN(each_thread_gets_thread_bytes);
    RUN(the_caller_stands_in_for_refused_threads);
    RUN(overlapping_sides_read_the_old_values);
    RUN(pieces_are_split_but_handed_over_in_order);
    RUN(exceptions_are_raised_in_order);
    RUN(sequences_are_allocated_in_order);
    RUN(a_child_has_threads_of_its_own);
    RUN_RACING_A_FORK(a_fork_may_interrupt_another_threads_transfer);
    return finish();
}
