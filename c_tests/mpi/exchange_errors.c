/* Exchanges that fail because of the last rank. No rank may hang. Rank r has elements 8r to 8r + 7. */
#include <stdio.h>

#include "fixture.h"
#include "ranks.h"

static int is_last;
static char last_rank[32];

static h5slab_part_t block_of(int rank) {
    return (h5slab_part_t){0, strided(8 * (rank % world_size), 1, 8), H5S_BLOCK, H5T_NATIVE_INT};
}

/* Each rank wants the next one's block, but the last gives this pair. */
static hid_t create_with(h5slab_part_t have, h5slab_part_t want) {
    if (!is_last) have = block_of(world_rank), want = block_of(world_rank + 1);
    return h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, 1, &want);
}

/* The error stack names the call of the core library. */
#define CHECK_REFUSED(have, want, ...)                                      \
    check_fails(HERE, "h5slab_exchange_create()", create_with(have, want), \
                (const char *const[]){__VA_ARGS__, NULL})

static void an_element_that_nobody_has(void) {
    h5slab_part_t want = block_of(0);
    want.space = with_points(SPACE(CELLS), 3, DIMS(2, 50, 1));
    CHECK_REFUSED(block_of(world_rank), want, last_rank, "element [50]", "no rank has");
    want = block_of(0), want.array = 3;
    CHECK_REFUSED(block_of(world_rank), want, last_rank, "element [0] of array 3", "no rank has");
}

static void an_element_that_is_had_twice(void) {
    h5slab_part_t have = block_of(world_rank);
    CHECK_OK(H5Sselect_hyperslab(have.space, H5S_SELECT_OR, DIMS(5), NULL, DIMS(1), NULL));
    if (world_size > 1)
        CHECK_REFUSED(have, block_of(0), "element [5]", "twice", "rank 0", last_rank);
    have.space = with_points(SPACE(CELLS), 2, DIMS(60, 60));
    h5slab_part_t nothing = {0, with_none(SPACE(CELLS)), H5S_BLOCK, H5T_NATIVE_INT};
    h5slab_part_t both[] = {block_of(world_rank), is_last ? have : nothing};
    check_fails(HERE, "h5slab_exchange_create()",
                h5slab_mpi_exchange_create(MPI_COMM_WORLD, 2, both, 0, NULL),
                (const char *const[]){"element [60]", "twice", last_rank, NULL});
}

static void extents_that_differ(void) {
    h5slab_part_t want = block_of(0);
    want.space = with_none(SPACE(CELLS + 1));
    CHECK_REFUSED(block_of(world_rank), want, last_rank, "want[0]", "extents", "65", "64");
    want.space = SPACE(2, 2);
    CHECK_REFUSED(block_of(world_rank), want, "extents", "dimensions is 1", "but 2");
}

static void bad_parts(void) {
    const h5slab_part_t good = block_of(world_rank);
    h5slab_part_t bad = good;
    bad.space = H5I_INVALID_HID;
    CHECK_REFUSED(bad, good, last_rank, "have[0]: space");
    bad.space = strided(60, 1, 8);
    CHECK_REFUSED(good, bad, last_rank, "want[0]: space", "extent");
    bad = good, bad.mem_space = SPACE(7);
    CHECK_REFUSED(good, bad, last_rank, "selects 8", "selects 7");
    bad = good, bad.array = 1024;
    CHECK_REFUSED(good, bad, last_rank, "1024");
    bad = good, bad.type = good.space;
    CHECK_REFUSED(good, bad, last_rank, "want[0]: type");
    bad.type = H5T_C_S1;
    CHECK_REFUSED(good, bad, last_rank, "no conversion");
    bad.type = H5Tvlen_create(H5T_NATIVE_INT);
    CHECK_REFUSED(bad, good, last_rank, "pointers");
    CHECK_OK(H5Tclose(bad.type));
    check_fails(HERE, "h5slab_exchange_create()",
                h5slab_mpi_exchange_create(MPI_COMM_WORLD, is_last, NULL, 0, NULL),
                (const char *const[]){last_rank, "have is a null pointer", NULL});
    CHECK(h5slab_mpi_exchange_create(MPI_COMM_NULL, 0, NULL, 0, NULL) < 0);
}

static void staging_too_small_for_an_element(void) {
    int index;
    int64_t usual;
    CHECK_OK(h5slab_cvar_get_index("mpi_staging_bytes", &index));
    CHECK_OK(h5slab_cvar_read(index, &usual));
    if (is_last) CHECK_OK(h5slab_cvar_write(index, 7));
    CHECK_REFUSED(block_of(world_rank), block_of(0), "4 bytes", "mpi_staging_bytes", "7");
    CHECK_OK(h5slab_cvar_write(index, usual));
}

/* Gives the last rank these buffers, and checks that only it and the one that it sends to fail. */
static void check_refused_run(hid_t exchange, const void *had, void *wanted,
                              const h5slab_memory_t *memory, const char *words) {
    reset_arrays();
    if (!is_last) had = source, wanted = destination, memory = NULL;
    CHECK_OK(h5slab_exchange_start(exchange, &had, &wanted, NULL, memory));
    if (world_rank < world_size - 2) {
        CHECK_OK(h5slab_exchange_wait(exchange));
        CHECK_EQ(cells_changed(), 8);
    } else {
        CHECK_FAILS(h5slab_exchange_wait(exchange), is_last ? words : last_rank);
        CHECK_EQ(cells_changed(), 0);
    }
}

static void bad_buffers_fail_one_run(void) {
    hid_t exchange = CHECK_OK(create_with(block_of(world_rank), block_of(0)));
    const h5slab_memory_t too_short = {.dims = DIMS(7), .rank = 1};
    check_refused_run(exchange, NULL, destination, NULL, "have[0]: the buffer is a null");
    check_refused_run(exchange, source, NULL, NULL, "want[0]: the buffer is a null");
    check_refused_run(exchange, source, destination, &too_short, "too few");
    check_refused_run(exchange, source, source + 7, NULL, "overwrite");
    CHECK_OK(h5slab_exchange_run(exchange, (const void *[]){source}, (void *[]){source + 8}));
    CHECK_ARRAY(int, source + 7, 7, 0, 1, 2, 3, 4, 5, 6, 7, 16);
    CHECK_OK(h5slab_exchange_close(exchange));
}

static void bad_transports(void) {
    h5slab_transport_t transport = {0};
    CHECK_FAILS(h5slab_exchange_create(NULL, 0, NULL, 0, NULL), "transport", "null");
    CHECK_FAILS(h5slab_exchange_create(&transport, 0, NULL, 0, NULL), "size");
    transport.size = sizeof transport;
    CHECK_FAILS(h5slab_exchange_create(&transport, 0, NULL, 0, NULL), "callback", "null");
}

int main(void) {
    start_ranks();
    is_last = world_rank == world_size - 1;
    snprintf(last_rank, sizeof last_rank, "rank %d", world_size - 1);
    RUN(an_element_that_nobody_has);
    RUN(an_element_that_is_had_twice);
    RUN(extents_that_differ);
    RUN(bad_parts);
    RUN(staging_too_small_for_an_element);
    RUN(bad_buffers_fail_one_run);
    RUN(bad_transports);
    int index;
    CHECK_OK(h5slab_cvar_get_index("mpi_shared_memory", &index));
    CHECK_OK(h5slab_cvar_write(index, 0));
    RUN(bad_buffers_fail_one_run);
    return finish_ranks();
}
