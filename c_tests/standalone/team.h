/* Threads and child processes that run checks. */
#ifndef TEAM_H
#define TEAM_H

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tuning.h"

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define ADD(place, amount) __atomic_fetch_add(&(place), amount, __ATOMIC_SEQ_CST)
#define SWAP(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_SEQ_CST)

enum { TEAM = 4 };

typedef struct {
    void (*work)(int member);
    int number;
    pthread_t thread;
} member_t;

static pthread_barrier_t team_barrier;

static inline void meet_the_team(void) { pthread_barrier_wait(&team_barrier); }

static inline void *be_member(void *argument) {
    member_t *member = argument;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    meet_the_team();
    member->work(member->number);
    return NULL;
}

static inline void run_team(void (*work)(int member)) {
    member_t members[TEAM];
    CHECK_EQ(pthread_barrier_init(&team_barrier, NULL, TEAM), 0);
    for (int i = 0; i < TEAM; i++) {
        members[i] = (member_t){.work = work, .number = i};
        CHECK_EQ(pthread_create(&members[i].thread, NULL, be_member, &members[i]), 0);
    }
    for (int i = 0; i < TEAM; i++) CHECK_EQ(pthread_join(members[i].thread, NULL), 0);
    pthread_barrier_destroy(&team_barrier);
}

/* Returns the child's status, which is 0 if `work` ends in time with no failed check. */
static inline int status_of_child(void (*work)(void)) {
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        work();
        _exit(finish());
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    return status;
}

#endif
