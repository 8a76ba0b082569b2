/* For the tests that stand in front of pthread_create. */
#ifndef REAL_THREADS_H
#define REAL_THREADS_H

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

/* AddressSanitizer's own stand-in is part of the program, and must see every thread. */
static inline int create_real_thread(pthread_t *thread, const pthread_attr_t *attributes,
                                     void *(*body)(void *), void *argument) {
    int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
#ifdef __SANITIZE_ADDRESS__
    void *found = dlsym(RTLD_DEFAULT, "__interceptor_pthread_create");
#else
    void *found = dlsym(RTLD_NEXT, "pthread_create");
#endif
    memcpy(&create, &found, sizeof create);
    return create(thread, attributes, body, argument);
}

#endif
