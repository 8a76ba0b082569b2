/* The calls on control and performance variables, and their tables in docs/tuning.md. */
#define _POSIX_C_SOURCE 200809L
#include <ctype.h>
#include <h5slab.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

enum { TEXT = H5SLAB_VAR_TEXT_SIZE, LINE = 1024 };

/* A call returns `code`, and the error stack has the words. */
#define CHECK_REFUSED(call, code, ...) (CHECK_EQ(call, code), CHECK_FAILS(call, __VA_ARGS__))

/* The values of `simd`, and how a message lists them. */
#if defined __x86_64__
static const char *const levels[] = {"portable", "avx2", "avx512", "avx512vbmi"};
#define LEVELS "portable, avx2, avx512 or avx512vbmi (0 to 3)"
#elif defined __aarch64__
static const char *const levels[] = {"portable", "neon"};
#define LEVELS "portable or neon (0 to 1)"
#else
static const char *const levels[] = {"portable"};
#define LEVELS "portable (0)"
#endif

/* What starts a cross-compiled program. */
#ifndef TEST_EMULATOR
#define TEST_EMULATOR ""
#endif

static const char *program;

static int control(const char *name) {
    int index = -1;
    CHECK_EQ(h5slab_cvar_get_index(name, &index), H5SLAB_SUCCESS);
    return index;
}

static long long value_of(int index) {
    int64_t value = -1;
    CHECK_EQ(h5slab_cvar_read(index, &value), H5SLAB_SUCCESS);
    return value;
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

/* The part of docs/tuning.md from `heading` to the next one. */
static const char *manual_section(const char *heading) {
    static char text[1 << 15];
    char path[4096];
    snprintf(path, sizeof path, "%.*s../../../docs/tuning.md",
             (int)(strlen(__FILE__) - strlen("variables.c")), __FILE__);
    FILE *file = fopen(path, "r");
    CHECK(file);
    if (!file) return "";
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    char *start = strstr(text, heading), *end = start ? strstr(start, "\n## ") : NULL;
    if (end) *end = '\0';
    return start ? start : "";
}

static void the_manual_lists_every_control(void) {
    const char *table = manual_section("## Controls");
    int count = 0;
    CHECK_OK(h5slab_cvar_get_num(&count));
    CHECK_EQ(occurrences(table, "\n| `"), count);
    for (int i = 0; i < count; i++) {
        char name[TEXT], description[TEXT], to[32] = "or more", row[LINE];
        int64_t least, greatest;
        CHECK_OK(h5slab_cvar_get_info(i, name, TEXT, description, TEXT, &least, &greatest));
        describe_case("%s", name);
        CHECK_EQ(control(name), i);
        if (greatest < INT64_MAX) snprintf(to, sizeof to, "to %lld", (long long)greatest);
        if (i == control("simd"))
            snprintf(row, LINE, "| `simd` | %s |", description);
        else
            snprintf(row, LINE, "| `%s` | %s | %lld %s | %lld |", name, description,
                     (long long)least, to, value_of(i));
        CHECK(strstr(table, row));
    }
}

static void the_manual_lists_every_counter(void) {
    const char *table = manual_section("## Counters");
    int count = 0;
    CHECK_OK(h5slab_pvar_get_num(&count));
    CHECK_EQ(occurrences(table, "\n| `"), count);
    for (int i = 0; i < count; i++) {
        char name[TEXT], description[TEXT], row[LINE];
        int var_class, found = -1;
        CHECK_OK(h5slab_pvar_get_info(i, name, TEXT, description, TEXT, &var_class));
        describe_case("%s", name);
        CHECK_OK(h5slab_pvar_get_index(name, &found));
        CHECK_EQ(found, i);
        snprintf(row, LINE, "| `%s` | %s | %s |", name, description,
                 var_class == H5SLAB_PVAR_CLASS_LEVEL ? "level" : "counter");
        CHECK(strstr(table, row));
    }
}

static void controls_take_their_range_and_no_more(void) {
    int count = 0;
    CHECK_OK(h5slab_cvar_get_num(&count));
    for (int i = 0; i < count; i++) {
        char name[TEXT];
        int64_t least, greatest, before = value_of(i);
        CHECK_OK(h5slab_cvar_get_info(i, name, TEXT, NULL, 0, &least, &greatest));
        describe_case("%s", name);
        CHECK_OK(h5slab_cvar_write(i, greatest));
        if (i != control("simd")) CHECK_EQ(value_of(i), greatest);
        CHECK_OK(h5slab_cvar_write(i, least));
        CHECK_REFUSED(h5slab_cvar_write(i, least - 1), H5SLAB_ERR_INVALID_VALUE, name, "accepts");
        if (greatest < INT64_MAX)
            CHECK_REFUSED(h5slab_cvar_write(i, greatest + 1), H5SLAB_ERR_INVALID_VALUE, name);
        const char *nonsense[] = {"", "%s", "1.5", "4 MiB", "9223372036854775808", "\xff"};
        for (size_t k = 0; k < LENGTH(nonsense); k++)
            CHECK_REFUSED(h5slab_cvar_write_text(i, nonsense[k]), H5SLAB_ERR_INVALID_VALUE, name);
        CHECK_EQ(value_of(i), least);
        CHECK_OK(h5slab_cvar_write(i, before));
    }
}

static void simd_is_a_cap_with_words(void) {
    int simd = control("simd");
    long long widest = value_of(simd);
    for (int level = 0; level < (int)LENGTH(levels); level++) {
        char text[TEXT], listed[TEXT];
        snprintf(listed, TEXT, "`%s` (%d)", levels[level], level);
        CHECK(strstr(manual_section("## Controls"), listed));
        long long granted = level < widest ? level : widest;
        CHECK_OK(h5slab_cvar_write_text(simd, levels[level]));
        CHECK_EQ(value_of(simd), granted);
        CHECK_OK(h5slab_cvar_read_text(simd, text, TEXT));
        CHECK_EQ(strcmp(text, levels[granted]), 0);
    }
    CHECK_FAILS(h5slab_cvar_write_text(simd, "sse"), "simd", "sse", LEVELS);
#ifdef __AARCH64EL__
    CHECK_EQ(widest, 1);
#endif
}

static herr_t count_report(hid_t stack, void *reports) {
    (void)stack;
    return ++*(int *)reports;
}

static void probing_is_quiet_and_keeps_the_error_stack(void) {
    int index = 77, reports = 0;
    CHECK(H5Dplan_close(-1) < 0);
    H5Eset_auto2(H5E_DEFAULT, count_report, &reports);
    CHECK_EQ(h5slab_cvar_get_index("calls", &index), H5SLAB_ERR_INVALID_NAME);
    CHECK_EQ(h5slab_pvar_get_index("threads", &index), H5SLAB_ERR_INVALID_NAME);
    CHECK_EQ(index, 77);
    CHECK_EQ(value_of(control("threads")), 1);
    CHECK_EQ(reports, 0);
    CHECK(H5Eget_num(H5E_DEFAULT) > 0);
    CHECK_EQ(h5slab_pvar_reset(-1), H5SLAB_ERR_INVALID_INDEX);
    CHECK_EQ(reports, 1);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static void bad_arguments_change_nothing(void) {
    char name[TEXT] = "kept", small[8] = "kept";
    int count, threads = control("threads");
    int64_t value = 5;
    CHECK_OK(h5slab_cvar_get_num(&count));
    CHECK_REFUSED(h5slab_cvar_read(count, &value), H5SLAB_ERR_INVALID_INDEX, "index");
    CHECK_REFUSED(h5slab_pvar_read(-1, &value), H5SLAB_ERR_INVALID_INDEX, "-1");
    CHECK_REFUSED(h5slab_cvar_get_num(NULL), H5SLAB_ERR_INVALID, "num is a null");
    CHECK_REFUSED(h5slab_cvar_get_index(NULL, &count), H5SLAB_ERR_INVALID, "name");
    CHECK_REFUSED(h5slab_pvar_get_index("calls", NULL), H5SLAB_ERR_INVALID, "index is a null");
    CHECK_REFUSED(h5slab_pvar_read(0, NULL), H5SLAB_ERR_INVALID, "value");
    CHECK_REFUSED(h5slab_cvar_read_text(threads, NULL, 9), H5SLAB_ERR_INVALID, "null");
    CHECK_REFUSED(h5slab_cvar_read_text(threads, small, 1), H5SLAB_ERR_INVALID, "needs 2");
    CHECK_REFUSED(h5slab_cvar_get_info(threads, name, TEXT, small, 8, &value, NULL),
                  H5SLAB_ERR_INVALID, "description has 8");
    CHECK(value == 5 && !strcmp(name, "kept") && !strcmp(small, "kept"));
    CHECK_OK(h5slab_cvar_get_info(threads, small, 8, NULL, 0, NULL, NULL));
    CHECK_EQ(strcmp(small, "threads"), 0);
}

/* All that this program prints when it is started with `settings` to read the control `name`. */
static const char *started_with(const char *settings, const char *name) {
    static char output[LINE];
    char command[4096];
    describe_case("%s", settings);
    snprintf(command, sizeof command, "%s %s '%s' %s 2>&1", settings, TEST_EMULATOR, program, name);
    FILE *child = popen(command, "r");
    output[fread(output, 1, LINE - 1, child)] = '\0';
    CHECK_EQ(pclose(child), 0);
    return output;
}

static void the_environment_sets_controls(void) {
    CHECK(!strcmp(started_with("H5SLAB_THREADS=12", "threads"), "12"));
    CHECK(!strcmp(started_with("H5SLAB_THREADS=", "threads"), "1"));
    CHECK(!strcmp(started_with("H5SLAB_STREAM_BYTES=0", "stream_bytes"), "0"));
    CHECK(!strcmp(started_with("H5SLAB_SIMD=portable", "simd"), "portable"));
    CHECK(!strcmp(started_with("H5SLAB_THREADS=0", "threads"),
                  "h5slab: ignoring H5SLAB_THREADS=\"0\": it accepts a whole number from 1 to "
                  "1024\n1"));
    CHECK(!strcmp(started_with("H5SLAB_SIMD=sse", "threads"),
                  "h5slab: ignoring H5SLAB_SIMD=\"sse\": it accepts " LEVELS "\n1"));
}

/* The tests start from the defaults. */
static void clear_environment(void) {
    char variable[TEXT + 7] = "H5SLAB_";
    int count = 0;
    h5slab_cvar_get_num(&count);
    for (int i = 0; i < count; i++) {
        h5slab_cvar_get_info(i, variable + 7, TEXT, NULL, 0, NULL, NULL);
        for (char *letter = variable; *letter; letter++) *letter = (char)toupper(*letter);
        unsetenv(variable);
    }
}

int main(int argc, char **argv) {
    if (argc == 2) {
        char text[TEXT];
        return h5slab_cvar_read_text(control(argv[1]), text, TEXT) || fputs(text, stdout) < 0;
    }
    program = argv[0];
    clear_environment();
    RUN(the_manual_lists_every_control);
    RUN(the_manual_lists_every_counter);
    RUN(controls_take_their_range_and_no_more);
    RUN(simd_is_a_cap_with_words);
    RUN(probing_is_quiet_and_keeps_the_error_stack);
    RUN(bad_arguments_change_nothing);
    RUN(the_environment_sets_controls);
    return finish();
}
