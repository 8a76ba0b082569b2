/* glibc takes a thread's own variables out of its stack, and Fortran's threadprivate arrays can be
 * larger than a worker's whole stack. */
#define _GNU_SOURCE
#include "real_threads.h"
#include "tuning.h"

enum { COUNT = 100000 };

static __thread volatile char large[3 << 20];
static int started;

/* The library finds this in place of the system's. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument) {
    int status = create_real_thread(thread, attributes, body, argument);
    started += status == 0;
    return status;
}

static void workers_start_and_have_room(void) {
    static int numbers[2 * COUNT];
    static double even[COUNT];
    large[sizeof large - 1] = 1;
    for (int i = 0; i < 2 * COUNT; i++) numbers[i] = i;
    set_control("threads", 3), set_control("thread_bytes", 1);
    hid_t space = with_slab(SPACE(2 * COUNT), DIMS(0), DIMS(2), DIMS(COUNT));
    CHECK_OK(H5Dtransfer_convert(space, numbers, H5T_NATIVE_INT, H5S_BLOCK, even, H5T_NATIVE_DOUBLE,
                                 H5P_DEFAULT));
    CHECK_EQ(started, 2);
    for (int i = 0; i < COUNT; i++) CHECK_EQ(even[i], 2 * i);
}

int main(void) {
    RUN(workers_start_and_have_room);
    return finish();
}
