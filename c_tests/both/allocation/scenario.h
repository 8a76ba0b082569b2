/* A scenario is a function that makes some inputs, makes one call in ATTEMPT, and notes what it can
 * observe. It is played once for each large request of that call, which is refused. A call that
 * then fails must name the cause and leave what a play without the call leaves. One that succeeds,
 * at once or when it is repeated, must leave what an undisturbed play leaves. No play may leak. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include "allocator.h"

#include <h5slab.h>
#include <limits.h>
#include <stdio.h>

#include "tuning.h"

typedef enum { SKIPPED, UNDISTURBED, ONE_REFUSED, ALL_REFUSED_THEN_REPEATED } play_t;

static play_t play, last_play = ALL_REFUSED_THEN_REPEATED;
static long chosen_request, requests_made, refused_calls;
static long long attempt_result;
static uint64_t noted;

/* The value is the call's. */
#define ATTEMPT(call) ATTEMPT_NAMED(#call, call)
#define ATTEMPT_NAMED(name, call)                                                         \
    (play == SKIPPED                                    ? -1                              \
     : (begin_attempt(), end_attempt(HERE, name, call)) ? attempt_result = CHECK_OK(call) \
                                                        : attempt_result)

static inline herr_t find_allocation_code(unsigned depth, const H5E_error2_t *error, void *found) {
    (void)depth;
    *(int *)found |= error->maj_num == H5E_RESOURCE && error->min_num == H5E_CANTALLOC;
    return 0;
}

static inline void check_out_of_memory(place_t place, const char *call, long long result) {
    /* Ranks tell each other only the words. */
    int has_code = strstr(call, "h5slab_exchange_") != NULL;
    check_fails(place, call, result, (const char *const[]){"out of memory", NULL});
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, find_allocation_code, &has_code);
    check_equal(place, "whether the code is H5E_CANTALLOC", has_code, 1);
}

#define CHECK_OUT_OF_MEMORY(call) check_out_of_memory(HERE, #call, call)

static inline void begin_attempt(void) {
    if (play == UNDISTURBED)
        refuse_requests(-1, -1);
    else
        refuse_requests(chosen_request, play == ONE_REFUSED ? chosen_request : LONG_MAX);
}

/* Returns whether to repeat the call. */
static inline int end_attempt(place_t place, const char *call, long long result) {
    requests_made = stop_refusing();
    attempt_result = result;
    if (play == UNDISTURBED) check_ok(place, call, result);
    if (play == UNDISTURBED || result >= 0) return 0;
    refused_calls++;
    check_out_of_memory(place, call, result);
    return play == ALL_REFUSED_THEN_REPEATED;
}

static inline void note(uint64_t value) {
    noted = ((noted << 5 | noted >> 59) ^ value) * 0x9e3779b97f4a7c15u + 1;
}

static inline void note_bytes(const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        if (size - at >= 8)
            memcpy(&word, (const char *)bytes + at, 8);
        else
            memcpy(&word, (const char *)bytes + at, size - at);
        note(word);
    }
}

static inline herr_t note_run(hsize_t *start, hsize_t length, void *rank) {
    note_bytes(start, (size_t)*(int *)rank * sizeof *start);
    note(length);
    return 0;
}

static hid_t kept[16];
static size_t kept_count;

/* A dataspace or type that is noted and closed at the end of the play. A failure is passed on. */
static inline hid_t keep(hid_t id) {
    if (kept_count == LENGTH(kept)) abort();
    return id < 0 ? id : (kept[kept_count++] = id);
}

static inline void note_and_close(hid_t id) {
    static char encoding[1 << 20];
    size_t size = sizeof encoding;
    if (H5Iget_type(id) == H5I_DATASPACE) {
        int rank = H5Sget_simple_extent_ndims(id);
        note((uint64_t)H5Sget_select_npoints(id));
        CHECK_OK(H5Sselect_iterate(id, note_run, &rank));
    } else {
        CHECK_OK(H5Tencode(id, NULL, &size));
        CHECK(size <= sizeof encoding && H5Tencode(id, memset(encoding, 0, size), &size) >= 0);
        note_bytes(encoding, size);
    }
    CHECK_OK(H5Idec_ref(id));
}

static inline void close_kept(void) {
    while (kept_count > 0) note_and_close(kept[--kept_count]);
}

static inline uint64_t play_once(void (*scenario)(void), play_t kind) {
    play = kind;
    noted = 0;
    scenario();
    close_kept();
    CHECK_OK(H5Eclear2(H5E_DEFAULT));
    return noted;
}

/* Returns how many calls failed. */
static inline long refuse_each_request(const char *name, void (*scenario)(void)) {
    describe_case("%s", name);
    /* The tables of ids grow once, and stay. */
    play_once(scenario, UNDISTURBED);
    const uint64_t without = play_once(scenario, SKIPPED), with = play_once(scenario, UNDISTURBED);
    const long requests = requests_made, blocks = live_blocks;
    const long long open_ids = count_of("open_ids");
    refused_calls = 0;
    /* In case of an abort. */
    printf("%s: %ld requests\n", name, requests);
    fflush(stdout);
    for (chosen_request = 0; chosen_request < requests; chosen_request++)
        for (play_t kind = ONE_REFUSED; kind <= last_play; kind++) {
            describe_case("%s, request %ld%s", name, chosen_request,
                          kind == ONE_REFUSED ? "" : " on");
            uint64_t found = play_once(scenario, kind);
            CHECK(requests_made > chosen_request);
            CHECK(found == (attempt_result < 0 ? without : with));
            CHECK_EQ(count_of("open_ids"), open_ids);
            CHECK_EQ(live_blocks, blocks);
        }
    return refused_calls;
}

/* A scenario in which no call fails tests nothing. */
#define REFUSE_EACH(scenario) CHECK(refuse_each_request(#scenario, scenario) > 0)

#endif
