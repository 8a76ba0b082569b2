/* Threads write to interleaved parts of one array. One that wrote a neighbour's byte, even with the
 * value that it had just read there, would now and then undo the neighbour's work. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>

#include "team.h"

enum { REGULAR, IRREGULAR, POINTS, KINDS };
enum { SCATTER, TRANSFER, FILL, CONVERT, ACCUMULATE, WAYS };
enum { BLOCKS = 96, ROUNDS = SCALED(100) };

typedef unsigned char byte_t;

static struct {
    int kind, way;
    size_t size, block;
    hid_t type, other_type;
    byte_t *array;
} job;

/* In the irregular case, the members take their turns in another order in every row. */
static hsize_t start_of(int member, hsize_t row) {
    hsize_t turn = job.kind == IRREGULAR ? row * row / 7 : 0;
    return (row * TEAM + ((hsize_t)member + turn) % TEAM) * job.block;
}

static hid_t part_of(int member) {
    hid_t space = with_none(H5Screate_simple(1, DIMS(BLOCKS * TEAM * job.block), NULL));
    for (hsize_t row = BLOCKS; row-- > 0;) {
        for (hsize_t i = 0; job.kind == POINTS && i < job.block; i++)
            CHECK_OK(H5Sselect_elements(space, H5S_SELECT_APPEND, 1, DIMS(start_of(member, row) + i)));
        if (job.kind != POINTS)
            CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(start_of(member, row)), NULL,
                                         DIMS(job.block), NULL));
    }
    return space;
}

static int wrong_bytes(int member, int value) {
    int wrong = 0;
    for (hsize_t row = 0; row < BLOCKS; row++) {
        const byte_t *block = job.array + start_of(member, row) * job.size;
        for (size_t i = 0; i < job.block * job.size; i++) wrong += block[i] != value;
    }
    return wrong;
}

static int value_of(int member, int round) { return member + round; }

/* Every byte of an element is the same, so byte order and a sum without carries keep it so. */
static void write_own_part(int member) {
    size_t bytes = BLOCKS * job.block * job.size;
    byte_t *packed = malloc(bytes);
    hid_t part = part_of(member), type = job.type;
    h5slab_plan_options_t sum = {.size = sizeof sum, .op = H5SLAB_OP_SUM};
    meet_the_team();
    for (int round = 1; round <= ROUNDS; round++) {
        int value = value_of(member, round);
        feeder_t feeder = {.next = packed, .sizes = {bytes}};
        memset(packed, job.way == ACCUMULATE && round > 1 ? 1 : value, bytes);
        switch (job.way) {
        case SCATTER: CHECK_OK(H5Dscatter(feed, &feeder, type, part, job.array)); break;
        case TRANSFER: CHECK_OK(H5Dtransfer(H5S_BLOCK, packed, type, part, job.array)); break;
        case FILL: CHECK_OK(H5Dfill(packed, type, job.array, type, part)); break;
        case CONVERT:
            CHECK_OK(H5Dscatter_convert(feed, &feeder, job.other_type, type, part, job.array, H5P_DEFAULT));
            break;
        default: CHECK_OK(h5slab_transfer(H5S_BLOCK, packed, type, part, job.array, type, &sum));
        }
        CHECK_EQ(wrong_bytes(member, value), 0);
    }
    CHECK_OK(H5Sclose(part));
    free(packed);
}

static void check_job(void) {
    describe_case("kind %d, way %d, blocks of %zu x %zu bytes", job.kind, job.way, job.block, job.size);
    job.array = calloc(BLOCKS * TEAM * job.block, job.size);
    run_team(write_own_part);
    for (int i = 0; i < TEAM; i++) CHECK_EQ(wrong_bytes(i, value_of(i, ROUNDS)), 0);
    free(job.array);
}

static void nothing_is_lost(void) {
    const hid_t types[][2] = {{H5T_NATIVE_UINT8, H5T_NATIVE_INT8},
                              {H5T_STD_U16LE, H5T_STD_U16BE},
                              {H5T_STD_U32LE, H5T_STD_U32BE},
                              {H5T_STD_U64LE, H5T_STD_U64BE}};
    const size_t blocks[] = {1, 3, 9};
    for (size_t i = 0; i < LENGTH(types) * LENGTH(blocks); i++) {
        job.type = types[i % LENGTH(types)][0], job.other_type = types[i % LENGTH(types)][1];
        job.size = H5Tget_size(job.type), job.block = blocks[i / LENGTH(types)];
        for (job.kind = 0; job.kind < KINDS; job.kind++)
            for (job.way = 0; job.way < WAYS; job.way++) check_job();
    }
}

/* Those stores write whole cache lines, and each block here ends within one. */
static void nor_by_stores_that_bypass_the_cache(void) {
    set_control("stream_bytes", 1);
    job.type = H5T_STD_U32LE, job.other_type = H5T_STD_U32BE;
    job.size = 4, job.block = 263, job.kind = REGULAR;
    for (job.way = 0; job.way < WAYS; job.way++) check_job();
}

int main(void) {
    RUN(nothing_is_lost);
    RUN(nor_by_stores_that_bypass_the_cache);
    return finish();
}
