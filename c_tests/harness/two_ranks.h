/* A transport between two threads. They take turns, so a test runs the same way each time and needs
 * no thread-safe HDF5. It allocates nothing. */
#ifndef TWO_RANKS_H
#define TWO_RANKS_H

#include <h5slab.h>
#include <pthread.h>
#include <string.h>

#include "fixture.h"

enum { SHARED_BYTES = 1 << 18 };

typedef struct {
    void *bytes;
    size_t size;
    int is_complete;
} message_t;

/* Messages in the order in which they were started. */
typedef struct {
    message_t *list[H5SLAB_TRANSPORT_SLOTS];
    size_t started, matched;
} queue_t;

typedef struct {
    int number, has_left, meetings, closings;
    /* What it brings to a collective call. */
    const void *offer;
    size_t offer_count;
    message_t slots[H5SLAB_TRANSPORT_SLOTS];
    queue_t sends, receives;
} rank_t;

static rank_t ranks[2];
static int turn;
static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_passed = PTHREAD_COND_INITIALIZER;
static void (*play_rank)(const h5slab_transport_t *);

/* If set, each call but `close` starts with this, and fails with any cause that it returns. */
static const char *(*before_transport_call)(int rank);

#define ENTER_TRANSPORT(context)                                                            \
    rank_t *self = context, *other = &ranks[!self->number];                                 \
    const char *cause = before_transport_call ? before_transport_call(self->number) : NULL; \
    (void)other;                                                                            \
    if (cause) return cause

static const char *let_the_other_run(const rank_t *self) {
    if (ranks[!self->number].has_left) return "the other rank has left";
    turn = !self->number;
    pthread_cond_signal(&turn_passed);
    while (turn != self->number) pthread_cond_wait(&turn_passed, &turn_lock);
    return NULL;
}

static const char *meet(rank_t *self, const void *offer, size_t count) {
    const char *cause = NULL;
    if (offer) self->offer = offer;
    if (self->meetings++ % 2 == 0) self->offer_count = count;
    while (!cause && ranks[!self->number].meetings < self->meetings)
        cause = let_the_other_run(self);
    return cause;
}

static const char *minimum(void *context, int64_t *values, size_t count) {
    ENTER_TRANSPORT(context);
    if ((cause = meet(self, values, count))) return cause;
    if (other->offer_count != count) return "the ranks are in different calls";
    const int64_t *others = other->offer;
    for (size_t i = 0; i < count; i++)
        if (others[i] < values[i]) values[i] = others[i];
    return meet(self, NULL, 0);
}

static const char *deliver(void *context, const h5slab_letter_t *letters, size_t count,
                           h5slab_room_func_t room, void *inbox) {
    ENTER_TRANSPORT(context);
    if ((cause = meet(self, letters, count))) return cause;
    for (int from = 0; from < 2; from++) {
        const h5slab_letter_t *letter = ranks[from].offer;
        for (size_t left = ranks[from].offer_count; left > 0; left--, letter++) {
            void *to = letter->peer == self->number ? room(inbox, from, letter->size) : NULL;
            if (to) memcpy(to, letter->bytes, letter->size);
        }
    }
    return meet(self, NULL, 0);
}

static char shared_memory[2][SHARED_BYTES] __attribute__((aligned(128)));

static const char *share(void *context, size_t size) {
    ENTER_TRANSPORT(context);
    if (size > SHARED_BYTES) return "there is too little shared memory";
    memset(shared_memory[self->number], 0, size);
    return NULL;
}

static const char *shared_by(void *context, int rank, void **memory) {
    ENTER_TRANSPORT(context);
    *memory = shared_memory[rank];
    return NULL;
}

static const char *start_message(queue_t *queue, message_t *slot, void *bytes, size_t size) {
    *slot = (message_t){bytes, size, 0};
    queue->list[queue->started++ % H5SLAB_TRANSPORT_SLOTS] = slot;
    return NULL;
}

static const char *start_send(void *context, int slot, int peer, const void *bytes, size_t size) {
    ENTER_TRANSPORT(context);
    CHECK_EQ(peer, other->number);
    return start_message(&self->sends, &self->slots[slot], (void *)bytes, size);
}

static const char *start_receive(void *context, int slot, int peer, void *bytes, size_t size) {
    ENTER_TRANSPORT(context);
    CHECK_EQ(peer, other->number);
    return start_message(&self->receives, &self->slots[slot], bytes, size);
}

static void match_messages(queue_t *sends, queue_t *receives) {
    while (sends->matched < sends->started && receives->matched < receives->started) {
        message_t *from = sends->list[sends->matched++ % H5SLAB_TRANSPORT_SLOTS];
        message_t *to = receives->list[receives->matched++ % H5SLAB_TRANSPORT_SLOTS];
        CHECK(from->size <= to->size);
        memcpy(to->bytes, from->bytes, from->size);
        *to = (message_t){NULL, from->size, 1};
        *from = (message_t){NULL, 0, 1};
    }
}

static const char *test_message(void *context, int slot, hssize_t *size) {
    ENTER_TRANSPORT(context);
    if (!other->has_left) {
        match_messages(&self->sends, &other->receives);
        match_messages(&other->sends, &self->receives);
    }
    if (!self->slots[slot].is_complete) return let_the_other_run(self);
    *size = (hssize_t)self->slots[slot].size;
    return NULL;
}

static const char *progress(void *context) {
    ENTER_TRANSPORT(context);
    return let_the_other_run(self);
}

static void close_transport(void *context) { ((rank_t *)context)->closings++; }

static void *run_rank(void *context) {
    rank_t *self = context;
    const h5slab_transport_t transport = {.size = sizeof transport,
                                          .context = self,
                                          .rank = self->number,
                                          .ranks = 2,
                                          .minimum = minimum,
                                          .deliver = deliver,
                                          .share = share,
                                          .shared_by = shared_by,
                                          .send = start_send,
                                          .receive = start_receive,
                                          .test = test_message,
                                          .progress = progress,
                                          .close = close_transport};
    pthread_mutex_lock(&turn_lock);
    while (turn != self->number) pthread_cond_wait(&turn_passed, &turn_lock);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    play_rank(&transport);
    self->has_left = 1;
    turn = !self->number;
    pthread_cond_signal(&turn_passed);
    pthread_mutex_unlock(&turn_lock);
    return NULL;
}

/* Plays `part` as each rank. Rank 0 starts, on this thread. */
static void on_two_ranks(void (*part)(const h5slab_transport_t *)) {
    pthread_t second;
    ranks[0] = (rank_t){.number = 0};
    ranks[1] = (rank_t){.number = 1};
    turn = 0;
    play_rank = part;
    CHECK_EQ(pthread_create(&second, NULL, run_rank, &ranks[1]), 0);
    run_rank(&ranks[0]);
    CHECK_EQ(pthread_join(second, NULL), 0);
}

#endif
