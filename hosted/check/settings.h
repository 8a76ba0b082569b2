/* The checker's environment variables. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <stdbool.h>

/* The rules that are not named after a call or a property. */
#define OTHER_RULES(X)                                                                             \
    X(SAME_FILE, "same-file", "one file open for writing through unrelated handles")               \
    X(OVERLAPPING_WRITE, "overlapping-write", "different values written to the same selection")    \
    X(COMPACT_WRITE, "compact-write", "a compact dataset that the ranks leave different")          \
    X(INDEPENDENT_TRANSFER, "independent-transfer",                                                \
      "an independent read or write that opens a chunk index collectively, on some ranks only")    \
    X(FILE_ORDER, "file-order", "the same calls on several files, in another order of files")      \
    X(TIMEOUT, "timeout", "a call that ranks do not reach, or that does not return")

#define RULE_CONSTANT(constant, name, words) static const char constant[] = name;
OTHER_RULES(RULE_CONSTANT)

/* When a property in harmless.h may differ. Each case includes those after it. */
#define HARMLESS_CASES(X)                                                                          \
    X(AT_ALL_TIMES, "always")                                                                      \
    X(TO_READERS, "if the call only reads")                                                        \
    X(TO_LONE_READERS, "if the call only reads, and metadata reads are not collective")

#define CASE_NAME(name, words) name,
typedef enum { HARMLESS_CASES(CASE_NAME) } harmless_t;

typedef struct {
    double timeout; /* in seconds */
    bool aborts_on_timeout, aborts_on_mismatch;
    char *ignored, *folder; /* Either may be null. */
} settings_t;

extern settings_t settings;

/* Prints the fault and returns false if a variable has a bad value. */
bool read_settings(void);

/* The rule is the first name in `rule`. With an `argument`, it is for that argument of a call. */
bool is_ignored(const char *rule, const char *argument);
/* The same for any `names` with commas between them, or null. */
bool is_listed(const char *names, const char *rule, const char *argument);

#endif
