/* Errors go on the host's stack and to its handler, and plans run without its lock. */
#include <h5slab.h>
#include <pthread.h>
#include <unistd.h>

#include "fixture.h"

static int handled, records;

static herr_t count(hid_t stack, void *data) {
    handled += data == &handled;
    records = (int)H5Eget_num(stack);
    return 0;
}

static herr_t count_old(void *data) { return count(H5E_DEFAULT, data); }

static herr_t convert(hid_t space, hid_t type, hid_t dxpl) {
    return H5Dtransfer_convert(space, source, H5T_NATIVE_INT, H5S_ALL, destination, type, dxpl);
}

static void the_handler_runs_once_for_each_failure(void) {
    hid_t below = with_offset(strided(0, 1, 4), (hssize_t[]){-2}), line = SPACE(4);
    CHECK_OK(H5Eset_auto2(H5E_DEFAULT, count, &handled));
    handled = 0;
    CHECK_FAILS(convert(below, H5T_NATIVE_INT, 0), "offset is -2");
    CHECK_FAILS(convert(line, H5T_C_S1, 0), "no conversion");
    CHECK_FAILS(convert(H5T_NATIVE_INT, H5T_NATIVE_INT, 0), "not a dataspace");
    CHECK_FAILS(convert(line, H5T_NATIVE_INT, H5P_FILE_ACCESS_DEFAULT), "dxpl");
    CHECK_FAILS(H5Dplan_close(line), "not a plan");
    CHECK_EQ(handled, 5);
    CHECK_EQ(records, 1);
    CHECK_OK(convert(line, H5T_NATIVE_INT, H5P_DATASET_XFER_DEFAULT));
    CHECK_EQ(H5Eget_num(H5E_DEFAULT), 0);
    CHECK_EQ(handled, 5);
}

static void so_does_a_handler_of_the_older_form(void) {
    CHECK_OK(H5Eset_auto1(count_old, &handled));
    handled = 0;
    CHECK_FAILS(H5Dplan_close(-1), "not a plan");
    CHECK_EQ(handled, 1);
}

static herr_t push_and_fail(const void *piece, size_t bytes, void *data) {
    (void)piece, (void)bytes, (void)data;
    H5Epush2(H5E_DEFAULT, "file", "push_and_fail", 1, H5E_ERR_CLS, H5E_IO, H5E_WRITEERROR, "wire");
    return -1;
}

static void a_callback_keeps_its_own_errors(void) {
    hid_t type = H5T_NATIVE_INT, line = SPACE(4);
    CHECK_FAILS(H5Dgather_convert(line, source, type, type, 8, destination, push_and_fail, NULL, 0),
                "callback", "wire");
}

static void *run_plan(void *plan) {
    CHECK_EQ(H5Dplan_run(*(hid_t *)plan, source, destination), 0);
    return NULL;
}

/* The host holds its lock during this callback. */
static herr_t wait_for_a_worker(const void *piece, size_t bytes, void *plan) {
    pthread_t worker;
    (void)piece, (void)bytes;
    return pthread_create(&worker, NULL, run_plan, plan) || pthread_join(worker, NULL) ? -1 : 0;
}

static void a_plan_runs_while_the_host_is_locked(void) {
    int one;
    hid_t plan = H5Dplan_create(strided(1, 2, 3), H5T_NATIVE_INT, H5S_BLOCK, H5T_NATIVE_UINT, 0);
    alarm(60);
    CHECK_OK(H5Dgather(SPACE(1), source, H5T_NATIVE_INT, sizeof one, &one, wait_for_a_worker, &plan));
    alarm(0);
    CHECK_ARRAY(int, destination, 1, 3, 5, UNSET);
    CHECK_OK(H5Dplan_close(plan));
}

int main(void) {
    RUN(the_handler_runs_once_for_each_failure);
    RUN(so_does_a_handler_of_the_older_form);
    RUN(a_callback_keeps_its_own_errors);
    RUN(a_plan_runs_while_the_host_is_locked);
    return finish();
}
