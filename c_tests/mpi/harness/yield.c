/* Preloaded into MPICH's ranks. They spin while they wait, with no setting against it, so with more
 * ranks than cores each message would cost a time slice. */
#include <dlfcn.h>
#include <sched.h>

unsigned ucp_worker_progress(void *worker) {
    static unsigned (*progress)(void *);
    /* Python loads MPI privately, where RTLD_NEXT does not look. */
    if (!progress) *(void **)&progress = dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), __func__);
    unsigned events = progress(worker);
    if (events == 0) sched_yield();
    return events;
}
