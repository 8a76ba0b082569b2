/* The library works in `atexit` handlers. Each case is a child of a process that has made no id. */
#define _GNU_SOURCE
#include <stdlib.h>

#include "team.h"

enum { LONG_COUNT = 1 << 18 };

static hid_t kept;
/* A digit for each step that has run. */
static long steps, steps_expected;

static void note(void *digit) { steps = steps * 10 + (*(const char *)digit - '0'); }

static void use_the_library(void) {
    double values[3];
    hid_t space = kept ? kept : strided(1, 2, 3);
    CHECK_OK(H5Dtransfer_convert(space, source, H5T_NATIVE_INT, H5S_BLOCK, values, H5T_NATIVE_DOUBLE,
                                 H5P_DEFAULT));
    CHECK_ARRAY(double, values, 1, 3, 5);
    CHECK_FAILS(H5Tclose(space), "not a datatype");
    kept = space;
    note("1");
}

static void register_late(void) { CHECK_OK(H5atclose(note, "3")); }

static void as_the_first_use(void) {
    steps_expected = 1;
    atexit(use_the_library);
}

static void before_and_after_the_first_use(void) {
    steps_expected = 1121;
    atexit(use_the_library);
    use_the_library();
    CHECK_OK(H5atclose(note, "2"));
    atexit(use_the_library);
}

static void to_register_more_after_closing(void) {
    steps_expected = 23;
    atexit(register_late);
    CHECK_OK(H5atclose(note, "2"));
}

static int from[LONG_COUNT];
static double to[LONG_COUNT];
static hid_t request;

static void complete_the_request(void) {
    CHECK_OK(h5slab_request_wait(request));
    CHECK_EQ(to[LONG_COUNT - 1], 7);
    note("4");
}

static void to_complete_a_request(void) {
    steps_expected = 4;
    atexit(complete_the_request);
    set_control("threads", 2), set_control("thread_bytes", 1);
    from[LONG_COUNT - 1] = 7;
    hid_t plan = H5Dplan_create(SPACE(LONG_COUNT), H5T_NATIVE_INT, H5S_ALL, H5T_NATIVE_DOUBLE, H5P_DEFAULT);
    request = CHECK_OK(h5slab_plan_start(plan, from, to));
}

static void *exit_from_here(void *unused) {
    (void)unused;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    use_the_library();
    exit(EXIT_FAILURE);
}

static void when_another_thread_exits(void) {
    pthread_t thread;
    steps_expected = 11;
    atexit(use_the_library);
    CHECK_EQ(pthread_create(&thread, NULL, exit_from_here, NULL), 0);
    pthread_join(thread, NULL);
}

static void judge(void) {
    CHECK_EQ(steps, steps_expected);
    _exit(finish());
}

static void (*scene)(void);

/* Only the last handler can turn the exit status into a success. */
static void play(void) {
    atexit(judge);
    scene();
    exit(EXIT_FAILURE);
}

#define CHECK_SCENE(name) (scene = name, describe_case(#name), CHECK_EQ(status_of_child(play), 0))

static void handlers_may_call_the_library(void) {
    CHECK_SCENE(as_the_first_use);
    CHECK_SCENE(before_and_after_the_first_use);
    CHECK_SCENE(to_register_more_after_closing);
    CHECK_SCENE(to_complete_a_request);
    CHECK_SCENE(when_another_thread_exits);
}

int main(void) {
    RUN(handlers_may_call_the_library);
    return finish();
}
