#define _GNU_SOURCE /* strcasestr */
#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#ifdef TEST_SIMD
#include <h5slab.h>
#endif

enum { STACK_TEXT = 4096 };

static const char *current_test;
static char current_case[256];
static int tests, failures;

__attribute__((format(printf, 2, 3))) static void report(place_t place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: %s%s%s: ", place.file, place.line, current_test,
            *current_case ? ", " : "", current_case);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    failures++;
}

static herr_t append_error(unsigned depth, const H5E_error2_t *error, void *text) {
    size_t used = strlen(text);
    (void)depth;
    snprintf((char *)text + used, STACK_TEXT - used, "\n    %s: %s", error->func_name, error->desc);
    return 0;
}

static const char *error_stack(void) {
    static char text[STACK_TEXT];
    *text = '\0';
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, append_error, text);
    return text;
}

/* Whether `text` has the start of `words`, up to any of `ends`. */
static int has_word(const char *text, const char *words, const char *ends) {
    char word[128];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(words, ends), words);
    return strcasestr(text, word) != NULL;
}

static int has_any(const char *text, const char *choices) {
    const char *bar = strchr(choices, '|');
    return has_word(text, choices, "|") || (bar && has_any(text, bar + 1));
}

void check_equal(place_t place, const char *what, long long actual, long long expected) {
    if (actual != expected) report(place, "%s is %lld, not %lld", what, actual, expected);
}

long long check_ok(place_t place, const char *call, long long result) {
    if (result < 0) report(place, "%s failed:%s", call, error_stack());
    return result;
}

void check_elements(place_t place, const char *what, const void *actual, const void *expected,
                    size_t size, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (memcmp((const char *)actual + i * size, (const char *)expected + i * size, size) != 0) {
            report(place, "%s is wrong at element %zu", what, i);
            return;
        }
    }
}

void check_fails(place_t place, const char *call, long long result, const char *const *words) {
    if (result >= 0) {
        report(place, "%s returned %lld, but must fail", call, result);
        return;
    }
    const char *stack = error_stack();
    if (!has_word(stack, call, "(")) report(place, "the message does not name %s:%s", call, stack);
    for (; *words; words++)
        if (!has_any(stack, *words)) report(place, "the message lacks \"%s\":%s", *words, stack);
}

void describe_case(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current_case, sizeof current_case, format, arguments);
    va_end(arguments);
}

/* H5SLAB_SIMD is a cap, so a program that is named for a level which the CPU lacks would run a lower one. */
static void skip_unless_the_level_runs(void) {
#ifdef TEST_SIMD
    enum { SKIPPED = 77 };
    const char *wanted = getenv("H5SLAB_SIMD");
    char level[H5SLAB_VAR_TEXT_SIZE] = "";
    int index;
    if (h5slab_cvar_get_index("simd", &index) || h5slab_cvar_read_text(index, level, sizeof level)) abort();
    if (!wanted || !strcmp(level, wanted)) return;
    printf("skipped: this CPU lacks %s, so no test has run those kernels\n", wanted);
    exit(SKIPPED);
#endif
}

void run_test(const char *name, void (*test)(void)) {
    if (tests == 0) skip_unless_the_level_runs();
    current_test = name;
    *current_case = '\0';
    tests++;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    reset_arrays();
    test();
    close_owned_spaces();
}

int finish(void) {
    printf("%d tests, %d failed checks\n", tests, failures);
    return tests > 0 && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
