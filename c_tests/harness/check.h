/* Checks for the C tests. A failed check is printed and counted, and the test goes on. */
#ifndef CHECK_H
#define CHECK_H

#include <hdf5.h>
#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define HERE ((place_t){__FILE__, __LINE__})

#define CHECK(condition) check_equal(HERE, #condition, !!(condition), 1)
#define CHECK_EQ(actual, expected) \
    check_equal(HERE, #actual, (long long)(actual), (long long)(expected))

/* A call returns zero or more, which is also the value of the check. */
#define CHECK_OK(call) check_ok(HERE, #call, call)

/* The array `actual`, of elements of `type`, starts with the given values. */
#define CHECK_ARRAY(type, actual, ...)                                             \
    check_elements(HERE, #actual, actual, (const type[]){__VA_ARGS__}, sizeof(type), \
                   LENGTH(((const type[]){__VA_ARGS__})))

/* A call fails, and the error stack names the call and has each of the words, in any case.
 * "a|b" accepts either. */
#define CHECK_FAILS(call, ...) \
    check_fails(HERE, #call, call, (const char *const[]){__VA_ARGS__, NULL})

/* Runs `void test(void)` with fresh arrays (fixture.h). main ends with `return finish();`. */
#define RUN(test) run_test(#test, test)

/* A number of rounds, which is smaller under the slow tools. */
#if defined(TEST_UNDER_VALGRIND)
#define SCALED(rounds) (((rounds) + 29) / 30)
#elif defined(__SANITIZE_ADDRESS__)
#define SCALED(rounds) (((rounds) + 3) / 4)
#else
#define SCALED(rounds) (rounds)
#endif

/* For a test that needs more bits than a double has. Valgrind computes long double, and int64 to
 * float, through a double. */
#ifdef TEST_UNDER_VALGRIND
#include <stdio.h>
#define RUN_PRECISE(test) ((void)test, puts("left out under valgrind: " #test))
#else
#define RUN_PRECISE(test) RUN(test)
#endif

/* For a test that forks while other threads free memory or end. AddressSanitizer does not take the
 * lock of its quarantine at a fork, so the child may wait for it for ever. */
#ifdef __SANITIZE_ADDRESS__
#include <stdio.h>
#define RUN_RACING_A_FORK(test) ((void)test, puts("left out under AddressSanitizer: " #test))
#else
#define RUN_RACING_A_FORK(test) RUN(test)
#endif

typedef struct {
    const char *file;
    int line;
} place_t;

void check_equal(place_t place, const char *what, long long actual, long long expected);
long long check_ok(place_t place, const char *call, long long result);
void check_elements(place_t place, const char *what, const void *actual, const void *expected,
                    size_t size, size_t count);
void check_fails(place_t place, const char *call, long long result, const char *const *words);

/* Names the current case of a loop in the failures that follow. */
__attribute__((format(printf, 1, 2))) void describe_case(const char *format, ...);

void run_test(const char *name, void (*test)(void));
int finish(void);

#endif
