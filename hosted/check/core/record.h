/* A call's arguments in words that are the same whenever their values are. */
#ifndef RECORD_H
#define RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define FORMAT(at) __attribute__((format(printf, at, at + 1)))

/* Ends the process, which makes mpiexec end the job. */
__attribute__((noreturn)) FORMAT(1) void give_up(const char *format, ...);

/* Like realloc for `count` of `size`, but it never returns null. */
void *resized(void *old, size_t count, size_t size);

/* The same for calloc. */
void *zeroed(size_t count, size_t size);

/* Zeroed, it is empty. Its owner frees `bytes`. */
typedef struct {
    char *bytes;
    size_t length, room;
} text_t;

void add_bytes(text_t *text, const void *bytes, size_t length);
/* All that is left to read, and closes the descriptor. A negative one adds nothing. */
void add_and_close_file(text_t *text, int file);
FORMAT(2) void add(text_t *text, const char *format, ...);
void add_quoted(text_t *text, const char *bytes, size_t length);
/* The same for a string, which may be null. */
void add_string(text_t *text, const char *string);
void add_hex(text_t *text, const void *bytes, size_t length);
const char *string_of(const text_t *text);

uint64_t digest_of(const void *bytes, size_t length);
/* A digest of the two, in this order. */
uint64_t mixed(uint64_t digest, uint64_t word);

typedef enum {
    BRIEF,       /* A digest stands for what is long or the same in every call. */
    BY_IDENTITY, /* The same, but with objects and files by what they are and not by their names. */
    FULL         /* For a report. */
} detail_t;

enum {
#define HARMLESS(setter, when) HARMLESS_##setter,
#include "../harmless.h"
#undef HARMLESS
    HARMLESS_COUNT
};

/* Lines of a label and a value, each after a zero byte. In full, the line's rule comes before them.
 * Where two records part ways in their labels, an earlier value differs. */
typedef struct {
    text_t lines;
    detail_t detail;
    char rule[64];                     /* of the lines that are started next */
    uint64_t harmless[HARMLESS_COUNT]; /* Unless in full, these properties' digests are kept apart. */
} record_t;

FORMAT(2) void set_rule(record_t *record, const char *format, ...);

/* Both are of the same detail. */
void add_record(record_t *record, const record_t *more);

/* Returns the text to add the line's value to. */
FORMAT(2) text_t *start_line(record_t *record, const char *label, ...);

#endif
