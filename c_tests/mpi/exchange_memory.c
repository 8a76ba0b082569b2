/* The memory that an exchange shares within a machine. Ranks: 2 4 */
#define _XOPEN_SOURCE 700
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "fixture.h"
#include "ranks.h"

enum { COUNT = 1 << 22, DEFAULT_STAGING = 4 << 20, SLACK = 128 << 10 };

static int had[COUNT], wanted[COUNT];

/* The size of the segments that this process has mapped. None may have a name any more. */
static size_t bytes_mapped(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[512];
    size_t start, end, bytes = 0;
    while (fgets(line, sizeof line, maps))
        if (strstr(line, "/dev/shm/h5slab-") && sscanf(line, "%zx-%zx", &start, &end) == 2) {
            CHECK(strstr(line, "(deleted)") != NULL);
            bytes += end - start;
        }
    fclose(maps);
    return bytes;
}

static h5slab_part_t row_of(int rank) {
    hid_t row = with_slab(SPACE(world_size, COUNT), DIMS(rank % world_size, 0), NULL, DIMS(1, COUNT));
    return (h5slab_part_t){0, row, H5S_BLOCK, H5T_NATIVE_INT};
}

static hid_t create_shift(void) {
    const h5slab_part_t have = row_of(world_rank), want = row_of(world_rank + 1);
    return CHECK_OK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, 1, &want));
}

static void check_shift(hid_t exchange) {
    int wrong = 0;
    for (int k = 0; k < COUNT; k++) had[k] = world_rank * COUNT + k, wanted[k] = UNSET;
    CHECK_OK(h5slab_exchange_run(exchange, (const void *[]){had}, (void *[]){wanted}));
    for (int k = 0; k < COUNT; k++) wrong += wanted[k] != (world_rank + 1) % world_size * COUNT + k;
    CHECK_EQ(wrong, 0);
}

static void it_is_bounded_and_goes_with_the_exchange(void) {
    hid_t exchange = create_shift();
    check_shift(exchange);
    CHECK(bytes_mapped() > 0);
    CHECK(bytes_mapped() <= (size_t)world_size * (DEFAULT_STAGING / 2 + SLACK));
    CHECK_OK(h5slab_exchange_close(exchange));
    CHECK_EQ(bytes_mapped(), 0);
}

/* A limit on the size of files stands in for a full /dev/shm. */
static void messages_serve_when_one_rank_finds_no_room(void) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (int poor = 0; poor < world_size; poor += world_size - 1) {
        describe_case("rank %d has no room", poor);
        const struct rlimit small = {1 << 20, usual.rlim_max};
        if (world_rank == poor) CHECK_OK(setrlimit(RLIMIT_FSIZE, &small));
        hid_t exchange = create_shift();
        CHECK_OK(setrlimit(RLIMIT_FSIZE, &usual));
        CHECK_EQ(bytes_mapped(), 0);
        check_shift(exchange);
        CHECK_OK(h5slab_exchange_close(exchange));
    }
}

/* As when one rank exits on an error, which closes its ids. */
static void closing_waits_for_no_other_rank(void) {
    hid_t exchange = create_shift();
    if (world_rank == 0) CHECK_OK(h5slab_exchange_close(exchange));
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank != 0) CHECK_OK(h5slab_exchange_close(exchange));
    CHECK_EQ(bytes_mapped(), 0);
}

int main(void) {
    start_ranks();
    RUN(it_is_bounded_and_goes_with_the_exchange);
    RUN(messages_serve_when_one_rank_finds_no_room);
    RUN(closing_waits_for_no_other_rank);
    return finish_ranks();
}
