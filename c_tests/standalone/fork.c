/* A child can use every id, whatever the parent's other threads were doing at the fork. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>

#include "team.h"

enum { FORKS = SCALED(60), POINTS = 2000 };

static hid_t space, type, plan;
static hsize_t backwards[POINTS];
static int ramp[POINTS], forkers_left;

static void do_nothing(void *unused) { (void)unused; }

/* Each of these spends much of its time under one of the library's locks. */
static void change_a_space(void) { with_points(space, POINTS, backwards); }
static void change_a_type(void) { CHECK_OK(H5Tset_sign(type, H5T_SGN_2)); }
static void count_references(void) { CHECK(H5Iget_ref(plan) == 1); }
static void open_and_close(void) { CHECK_OK(H5Sclose(H5Screate(H5S_SCALAR))); }

static void make_a_view(void) {
    int values[POINTS], wrong = 0;
    CHECK_OK(H5Soffset_simple(space, (const hssize_t[]){0}));
    CHECK_OK(H5Dgather(space, ramp, type, sizeof values, values, NULL, NULL));
    for (int i = 0; i < POINTS; i++) wrong += values[i] != POINTS - 1 - i;
    CHECK_EQ(wrong, 0);
}

static void use_everything(void) {
    make_a_view(), change_a_space(), change_a_type(), count_references(), open_and_close();
    CHECK_OK(H5Dplan_run(plan, source, destination));
    CHECK_ARRAY(int, destination, 0, 2, 4, UNSET);
    CHECK_OK(H5atclose(do_nothing, NULL));
    CHECK_OK(H5close());
    CHECK_FAILS(H5Sclose(space), "closed");
}

static void make_ids(void) {
    for (int i = 0; i < POINTS; i++) ramp[i] = i, backwards[i] = POINTS - 1 - (hsize_t)i;
    space = with_points(SPACE(POINTS), POINTS, backwards);
    type = CHECK_OK(H5Tcopy(H5T_NATIVE_INT));
    plan = CHECK_OK(H5Dplan_create(strided(0, 2, 3), type, H5S_BLOCK, type, H5P_DEFAULT));
}

static void (*chore)(void), (*in_child)(void);

/* Two members fork, perhaps at once, and two keep at the chore. */
static void fork_or_work(int member) {
    if (member >= 2) {
        for (int i = 1; LOAD(forkers_left) > 0; i++) {
            chore();
            if (i % 16 == 0) sched_yield();
        }
        return;
    }
    int status = 0;
    for (int i = 0; i < FORKS / 2 && status == 0; i++) status = status_of_child(in_child);
    CHECK_EQ(status, 0);
    ADD(forkers_left, -1);
}

static void fork_during(void (*work)(void), void (*then)(void)) {
    chore = work, in_child = then, forkers_left = 2;
    run_team(fork_or_work);
}

static void no_lock_stays_held(void) {
    void (*const chores[])(void) = {change_a_space, change_a_type, count_references, open_and_close,
                                    make_a_view};
    make_ids();
    for (size_t i = 0; i < LENGTH(chores); i++) {
        describe_case("chore %zu", i);
        fork_during(chores[i], use_everything);
    }
}

static void print_an_error(void) {
    CHECK(H5Sclose(-1) < 0);
    CHECK_OK(H5Eprint2(H5E_DEFAULT, NULL));
}

static void a_child_prints_while_the_parent_was_printing(void) {
    int usual = dup(STDERR_FILENO), null = open("/dev/null", O_WRONLY);
    CHECK_OK(dup2(null, STDERR_FILENO));
    fork_during(print_an_error, print_an_error);
    CHECK_OK(dup2(usual, STDERR_FILENO));
    close(usual), close(null);
}

static herr_t fork_now(const void *piece, size_t bytes, void *unused) {
    (void)piece, (void)bytes, (void)unused;
    CHECK_EQ(status_of_child(use_everything), 0);
    return 0;
}

static void a_callback_may_fork(void) {
    int values[POINTS / 2];
    make_ids();
    CHECK_OK(H5Dgather(space, ramp, type, sizeof values, values, fork_now, NULL));
    CHECK_EQ(values[0], POINTS / 2 - 1);
}

static int handlers_run;

static void handle_fork(void) {
    open_and_close();
    ADD(handlers_run, 1);
}

static void check_handlers_ran(void) { CHECK_EQ(handlers_run, 2); }

static void the_programs_fork_handlers_may_call_the_library(void) {
    CHECK_EQ(pthread_atfork(handle_fork, handle_fork, handle_fork), 0);
    CHECK_EQ(status_of_child(check_handlers_ran), 0);
    check_handlers_ran();
}

int main(void) {
    RUN_RACING_A_FORK(no_lock_stays_held);
    RUN_RACING_A_FORK(a_child_prints_while_the_parent_was_printing);
    RUN(a_callback_may_fork);
    RUN(the_programs_fork_handlers_may_call_the_library);
    return finish();
}
