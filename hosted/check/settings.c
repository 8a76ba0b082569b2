#include "settings.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "call.h"
#include "notice.h"

settings_t settings;

static bool refuse(const char *variable, const char *expected) {
    fprintf(stderr, PREFIX "%s is \"%s\", but must be %s\n", variable, getenv(variable), expected);
    return false;
}

static bool read_action(const char *variable, bool *aborts) {
    const char *value = getenv(variable);
    if (!value || !*value) return true;
    *aborts = !strcmp(value, "abort");
    return *aborts || !strcmp(value, "warn") || refuse(variable, "warn or abort");
}

static bool read_seconds(const char *variable, double *seconds) {
    char *value = getenv(variable), *end;
    if (!value || !*value) return true;
    /* The program may have chosen a locale with a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    *seconds = strtod_l(value, &end, plain);
    freelocale(plain);
    return (!*end && *seconds > 0) || refuse(variable, "a number of seconds above 0");
}

static bool read_folder(const char *variable, char **folder) {
    const char *value = getenv(variable), *temporary = getenv("TMPDIR");
    if (value && *value)
        return ((*folder = realpath(value, NULL)) && !access(*folder, W_OK | X_OK)) || refuse(variable, "a writable folder");
    *folder = realpath(!access(".", W_OK) ? "." : temporary && *temporary ? temporary : "/tmp", NULL);
    return true;
}

/* The length of the first name in a list that has commas between them. */
static size_t first_length(const char *names) { return strcspn(names, ","); }

/* Whether the first of `names` is the first of `calls`, or that and "." and `argument`. */
static bool is_named(const char *names, const char *calls, const char *argument) {
    size_t length = first_length(calls);
    if (strncmp(names, calls, length)) return false;
    if (!argument) return first_length(names) == length;
    return names[length] == '.' && is_named(names + length + 1, argument, NULL);
}

static bool is_rule(const char *names) {
#define NAMED_ARGUMENT(type, name, kind, how) kind >= FIRST_COMPARED ? #name : NULL
#define CALL(name, ...)                                                                            \
    {                                                                                              \
        static const char *const arguments[] = {NULL, EACH(NAMED_ARGUMENT, __VA_ARGS__)};          \
        for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++)                          \
            if (is_named(names, name, arguments[i])) return true;                                  \
    }
#define RULE(result, name, when, ...) CALL(#name, __VA_ARGS__)
#define BOTH(result, name, twin, when, ...) CALL(#name, __VA_ARGS__) CALL(#twin, __VA_ARGS__)
#define FREE(calls, why)
#include "rules.h"
#define CLASS(name, words)
#define CUSTOM(function, setters) if (is_named(names, setters, NULL)) return true;
#define STRING(property) CUSTOM(, "H5Pset_" #property)
#define PLAIN(property, ...) STRING(property)
#define NAMED PLAIN
#define HIDDEN PLAIN
#include "properties.h"
#define OTHER(constant, name, words) CUSTOM(, name)
    OTHER_RULES(OTHER)
    return false;
}

static const char *after_first(const char *names) {
    names += first_length(names);
    return names + strspn(names, ", ");
}

static bool read_rules(const char *variable, char **rules) {
    const char *value = getenv(variable);
    for (const char *names = value; names && *names; names = after_first(names)) {
        if (is_rule(names)) continue;
        fprintf(stderr, PREFIX "no rule is named \"%.*s\"\n", (int)first_length(names), names);
        return refuse(variable, "names from a report, with commas between them");
    }
    return !value || (*rules = strdup(value));
}

bool is_listed(const char *names, const char *rule, const char *argument) {
    for (; names && *names; names = after_first(names))
        if (is_named(names, rule, argument)) return true;
    return false;
}

bool is_ignored(const char *rule, const char *argument) { return is_listed(settings.ignored, rule, argument); }

bool read_settings(void) {
    settings = (settings_t){.timeout = 60, .aborts_on_mismatch = true};
    return read_seconds("H5SLAB_CHECK_TIMEOUT", &settings.timeout) &&
           read_action("H5SLAB_CHECK_ON_TIMEOUT", &settings.aborts_on_timeout) &&
           read_action("H5SLAB_CHECK_ON_MISMATCH", &settings.aborts_on_mismatch) &&
           read_rules("H5SLAB_CHECK_IGNORE", &settings.ignored) &&
           read_folder("H5SLAB_CHECK_FOLDER", &settings.folder);
}
