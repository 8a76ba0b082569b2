/* program PLUGIN: loads and unloads a plugin that uses h5slab, which this program does not link. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plugin.h"

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _exit(1)))

static const char *path;
static void *plugin;
static const calls_t *calls;
static int64_t plan;
static int from[COUNT];
static double to[COUNT];
static pthread_barrier_t barrier;

static void load(void) {
    REQUIRE(plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL));
    REQUIRE(calls = dlsym(plugin, "calls"));
    REQUIRE(dlerror() == NULL);
}

static void unload(void) { REQUIRE(dlclose(plugin) == 0); }

static void check_plan(void) {
    from[COUNT - 1]++;
    REQUIRE(calls->run(plan, from, to) == 0 && to[COUNT - 1] == from[COUNT - 1]);
}

static void *use_and_outlive_the_plugin(void *unused) {
    REQUIRE((plan = calls->make_plan()) > 0);
    REQUIRE(calls->leave_an_error() < 0);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

/* No transfer runs here: a thread that has started a worker would keep the library loaded. */
static void threads_end_after_the_unloading(void) {
    pthread_barrier_init(&barrier, NULL, 2);
    for (int round = 0; round < 3; round++) {
        pthread_t thread;
        load();
        REQUIRE(pthread_create(&thread, NULL, use_and_outlive_the_plugin, NULL) == 0);
        pthread_barrier_wait(&barrier);
        unload();
        pthread_barrier_wait(&barrier);
        REQUIRE(pthread_join(thread, NULL) == 0);
    }
}

static void a_request_goes_on_meanwhile(void) {
    load();
    from[COUNT - 1] = -5;
    int64_t request = calls->start(plan, from, to);
    unload();
    load();
    REQUIRE(calls->wait(request) == 0 && to[COUNT - 1] == -5);
    unload();
}

static void a_fork_follows_the_unloading(void) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        load();
        check_plan();
        _exit(0);
    }
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    path = argv[1];
    setenv("H5SLAB_THREADS", "2", 1);
    threads_end_after_the_unloading();
    a_request_goes_on_meanwhile();
    a_fork_follows_the_unloading();
    return 0;
}
