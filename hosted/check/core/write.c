#include "write.h"

#include <stdlib.h>
#include <string.h>

#include "describe.h"

enum { PIECE_BYTES = 1 << 17, SAMPLES = 256, FEW = 2048 };

/* ---- Values ---- */

typedef struct {
    hid_t stored, memory;
    size_t size;         /* of an element in memory */
    size_t count, seen;  /* of elements */
    size_t wanted, kept; /* of samples, which are spread evenly from the first element to the last */
    text_t samples;
    uint64_t digest;
} hashing_t;

static void hash_elements(hashing_t *hashing, const void *elements, size_t count) {
    record_t record = {.detail = BRIEF};
    record_values(&record, "", hashing->stored, hashing->memory, elements, count);
    hashing->digest = mixed(hashing->digest, digest_of(record.lines.bytes, record.lines.length));
    free(record.lines.bytes);
}

static herr_t take_piece(const void *piece, size_t bytes, void *data) {
    hashing_t *hashing = data;
    size_t count = bytes / hashing->size;
    if (!hashing->wanted) hash_elements(hashing, piece, count);
    for (; hashing->kept < hashing->wanted; hashing->kept++) {
        size_t at = hashing->kept * (hashing->count - 1) / (hashing->wanted - 1) - hashing->seen;
        if (at >= count) break;
        add_bytes(&hashing->samples, (const char *)piece + at * hashing->size, hashing->size);
    }
    hashing->seen += count;
    return 0;
}

/* `space` selects the `count` elements in `data`, or is H5S_ALL if they are packed. Never 0. */
static uint64_t digest_of_values(hid_t dataset, hid_t memory, hid_t space, const char *data, size_t count, bool is_sample) {
    hashing_t hashing = {H5Dget_type(dataset), memory, H5Tget_size(memory), count, .wanted = is_sample && count > SAMPLES ? SAMPLES : 0};
    /* Pieces end at the same elements whatever the type in memory. */
    size_t piece = PIECE_BYTES / H5Tget_size(hashing.stored) + 1;
    size_t bytes = count * hashing.size, room = (piece < count ? piece : count) * hashing.size;
    if (space == H5S_ALL || H5Sget_select_type(space) == H5S_SEL_ALL) {
        for (size_t at = 0; at < bytes; at += room) take_piece(data + at, bytes - at < room ? bytes - at : room, &hashing);
    } else {
        void *buffer = resized(NULL, room, 1);
        H5Dgather(space, data, memory, room, buffer, take_piece, &hashing);
        free(buffer);
    }
    if (hashing.wanted) hash_elements(&hashing, hashing.samples.bytes, hashing.kept);
    free(hashing.samples.bytes), H5Tclose(hashing.stored);
    return hashing.digest | 1;
}

/* ---- Selections ---- */

static bool is_packed(hid_t memory_space) {
#ifdef H5S_BLOCK
    return memory_space == H5S_BLOCK;
#else
    return (void)memory_space, false;
#endif
}

/* An id of its own, or a negative one, as for a selection in the transfer list. */
static hid_t file_space_of(const transfer_t *transfer) {
    if (transfer->file_space == H5S_ALL) return H5Dget_space(transfer->dataset);
    return H5Iget_type(transfer->file_space) == H5I_DATASPACE && H5Iinc_ref(transfer->file_space) > 0 ? transfer->file_space : H5I_INVALID_HID;
}

static hid_t memory_space_of(const transfer_t *transfer) {
    return is_packed(transfer->memory_space) ? H5S_ALL : transfer->memory_space == H5S_ALL ? transfer->file_space : transfer->memory_space;
}

static bool is_sound(const transfer_t *transfer, hid_t file_space, hssize_t count) {
    hid_t memory_space = memory_space_of(transfer);
    return count > 0 && transfer->data && H5Tget_size(transfer->type) && H5Sselect_valid(file_space) > 0 &&
           (memory_space == H5S_ALL || (H5Sget_select_npoints(memory_space) == count && H5Sselect_valid(memory_space) > 0));
}

/* Values are compared as they are given, which says something only under the same transform. */
static uint64_t digest_of_transform(hid_t dxpl) {
    char formula[1024];
    ssize_t length = dxpl == H5P_DEFAULT ? -1 : H5Pget_data_transform(dxpl, formula, sizeof formula);
    return length > 0 ? digest_of(formula, strnlen(formula, sizeof formula)) : 0;
}

void hash_write(write_t *write, bool is_sample) {
    const transfer_t *transfer = &write->transfer;
    write->values = digest_of_values(transfer->dataset, transfer->type, memory_space_of(transfer), transfer->data, write->count, is_sample);
}

/* Each rank keeps its own copy, so what counts is how the writes have left that. */
static void hash_compact(write_t *write) {
    hid_t dataset = write->transfer.dataset, type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    size_t count = (size_t)H5Sget_simple_extent_npoints(space);
    char *content = zeroed(count, H5Tget_size(type));
    H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, content);
    write->values = digest_of_values(dataset, type, H5S_ALL, content, count, false);
    free(content), H5Tclose(type), H5Sclose(space);
}

bool take_write(write_t *write, transfer_t transfer, manner_t manner, deed_t *deed) {
    if (is_ignored(manner == TO_COMPACT ? COMPACT_WRITE : OVERLAPPING_WRITE, NULL)) return false;
    uint64_t dataset = mixed(entry_of(transfer.dataset).storage.identity, manner);
    hid_t space = file_space_of(&transfer);
    hssize_t count = H5Sget_select_npoints(space);
    bool is_taken = is_sound(&transfer, space, count);
    if (is_taken) {
        uint64_t place = manner == TO_COMPACT ? 0 : mixed(digest_of_selection(space), digest_of_transform(transfer.dxpl));
        *write = (write_t){manner, (int64_t)(dataset >> 1), (int64_t)(mixed(dataset, place) >> 1), .deed = hold_deed(deed),
                           .transfer = transfer, .count = (size_t)count};
        add_bounds(&write->elements, space);
        bool is_whole = count == H5Sget_simple_extent_npoints(space);
        if (manner == TO_COMPACT)
            hash_compact(write);
        else if (manner == INDEPENDENT)
            hash_write(write, !is_whole);
        else if (is_whole && count <= FEW) /* That is cheaper than a second round of messages. */
            hash_write(write, false);
    }
    if (space >= 0) H5Sclose(space);
    return is_taken;
}

void release_write(write_t *write) { release_deed(write->deed), free(write->elements.bytes); }
