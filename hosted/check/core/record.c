#include "record.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../notice.h"

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs(PREFIX, stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(2);
}

void *resized(void *old, size_t count, size_t size) {
    void *bytes = reallocarray(old, count ? count : 1, size ? size : 1);
    if (!bytes) give_up("out of memory for %zu times %zu bytes", count, size);
    return bytes;
}

void *zeroed(size_t count, size_t size) { return memset(resized(NULL, count, size), 0, count * size); }

/* Also for a zero byte after them. */
static void make_room(text_t *text, size_t length) {
    if (text->length + length < text->room) return;
    text->room = 2 * (text->length + length) + 256;
    text->bytes = resized(text->bytes, text->room, 1);
}

void add_bytes(text_t *text, const void *bytes, size_t length) {
    make_room(text, length);
    if (length) memcpy(text->bytes + text->length, bytes, length);
    text->bytes[text->length += length] = 0;
}

void add_and_close_file(text_t *text, int file) {
    char bytes[4096];
    if (file < 0) return;
    for (ssize_t size; (size = read(file, bytes, sizeof bytes)) > 0;) add_bytes(text, bytes, (size_t)size);
    close(file);
}

static void add_formatted(text_t *text, const char *format, va_list arguments) {
    for (size_t length = 0;; ) {
        va_list copy;
        make_room(text, length);
        va_copy(copy, arguments);
        length = (size_t)vsnprintf(text->bytes + text->length, text->room - text->length, format, copy);
        va_end(copy);
        if (length < text->room - text->length) {
            text->length += length;
            return;
        }
    }
}

void add(text_t *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(text, format, arguments);
    va_end(arguments);
}

void add_quoted(text_t *text, const char *bytes, size_t length) {
    add_bytes(text, "\"", 1);
    for (const char *at = bytes; at < bytes + length; at++) {
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\')
            add(text, "\\x%02x", (unsigned)*at);
        else
            add_bytes(text, at, 1);
    }
    add_bytes(text, "\"", 1);
}

void add_string(text_t *text, const char *string) {
    if (string)
        add_quoted(text, string, strlen(string));
    else
        add(text, "a null pointer");
}

void add_hex(text_t *text, const void *bytes, size_t length) {
    add(text, "bytes");
    for (size_t i = 0; bytes && i < length; i++) add(text, " %02x", ((const unsigned char *)bytes)[i]);
}

const char *string_of(const text_t *text) { return text->bytes ? text->bytes : ""; }

uint64_t mixed(uint64_t digest, uint64_t word) {
    digest = (digest ^ digest >> 29) * UINT64_C(0x9e3779b97f4a7c15) + word;
    digest = (digest ^ digest >> 32) * UINT64_C(0xd1342543de82ef95);
    return digest ^ digest >> 32;
}

/* In four lanes, so that the multiplications overlap. */
uint64_t digest_of(const void *bytes, size_t length) {
    uint64_t lanes[] = {1, 2, 3, 4}, words[LENGTH(lanes)], digest = length;
    for (size_t at = 0; at < length; at += sizeof words) {
        if (length - at >= sizeof words)
            memcpy(words, (const char *)bytes + at, sizeof words);
        else
            memcpy(memset(words, 0, sizeof words), (const char *)bytes + at, length - at);
        for (size_t i = 0; i < LENGTH(lanes); i++) lanes[i] = mixed(lanes[i], words[i]);
    }
    for (size_t i = 0; i < LENGTH(lanes); i++) digest = mixed(digest, lanes[i]);
    return digest;
}

void set_rule(record_t *record, const char *format, ...) {
    if (record->detail != FULL) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(record->rule, sizeof record->rule, format, arguments);
    va_end(arguments);
}

void add_record(record_t *record, const record_t *more) {
    add_bytes(&record->lines, more->lines.bytes, more->lines.length);
    for (int i = 0; i < HARMLESS_COUNT; i++)
        if (more->harmless[i]) record->harmless[i] = mixed(record->harmless[i], more->harmless[i]);
}

text_t *start_line(record_t *record, const char *label, ...) {
    va_list arguments;
    va_start(arguments, label);
    if (record->detail == FULL) add(&record->lines, "%c%s", 0, record->rule);
    add_bytes(&record->lines, "", 1);
    add_formatted(&record->lines, label, arguments);
    add_bytes(&record->lines, "", 1);
    va_end(arguments);
    return &record->lines;
}
