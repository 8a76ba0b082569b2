/* A call's arguments in words that are the same whenever their values are. */
#ifndef RECORD_H
#define RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define FORMAT(at) __attribute__((format(printf, at, at + 1)))

/* Ends the job, as the other ranks would otherwise wait for this one. */
__attribute__((noreturn)) FORMAT(1) void give_up(const char *format, ...);

/* Like realloc for `count` of `size`, but it never returns null. */
void *resized(void *old, size_t count, size_t size);

/* Zeroed, it is empty. Its owner frees `bytes`. */
typedef struct {
    char *bytes;
    size_t length, room;
} text_t;

void add_bytes(text_t *text, const void *bytes, size_t length);
FORMAT(2) void add(text_t *text, const char *format, ...);
void add_quoted(text_t *text, const char *bytes, size_t length);
/* The same for a string, which may be null. */
void add_string(text_t *text, const char *string);
void add_hex(text_t *text, const void *bytes, size_t length);
const char *string_of(const text_t *text);

uint64_t digest_of(const void *bytes, size_t length);

typedef enum {
    BRIEF,       /* A digest stands for what is long or the same in every call. */
    BY_IDENTITY, /* The same, but with objects and files by what they are and not by their names. */
    FULL         /* For a report. */
} detail_t;

/* Lines of a label and a value, each after a zero byte. Where two records part ways in their
 * labels, an earlier value differs. */
typedef struct {
    text_t lines;
    detail_t detail;
} record_t;

/* Returns the text to add the line's value to. */
FORMAT(2) text_t *start_line(record_t *record, const char *label, ...);

#endif
