/* Exchanges that succeed. Each element's value is its row-major position in the global array. */
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "ranks.h"

enum { ROWS = 12, COLUMNS = 24 };

static hid_t box(hid_t space, hsize_t row, hsize_t column, hsize_t rows, hsize_t columns) {
    return with_slab(space, DIMS(row, column), NULL, DIMS(rows, columns));
}

static hid_t rows_of(int rank, int ranks) {
    return box(SPACE(ROWS, COLUMNS), rank * ROWS / ranks, 0, ROWS / ranks, COLUMNS);
}

static hid_t columns_of(int rank, int ranks) {
    return box(SPACE(ROWS, COLUMNS), 0, rank * COLUMNS / ranks, ROWS, COLUMNS / ranks);
}

/* The position of the k-th element of columns_of. */
static int in_columns(int k, int rank, int ranks) {
    int width = COLUMNS / ranks;
    return k / width * COLUMNS + rank * width + k % width;
}

static void set_control(const char *name, int64_t value) {
    int index;
    CHECK_OK(h5slab_cvar_get_index(name, &index));
    CHECK_OK(h5slab_cvar_write(index, value));
}

static herr_t run_one(hid_t exchange, const void *had, void *wanted) {
    return h5slab_exchange_run(exchange, &had, &wanted);
}

static void rows_become_columns_whatever_the_staging(void) {
    const int share = ROWS * COLUMNS / world_size;
    const h5slab_part_t have = {0, rows_of(world_rank, world_size), H5S_BLOCK, H5T_NATIVE_INT};
    const h5slab_part_t want = {0, columns_of(world_rank, world_size), H5S_BLOCK, H5T_NATIVE_INT};
    for (int64_t bytes = 8; bytes <= 8 << 20; bytes *= 16) {
        describe_case("%d bytes of staging on rank 0", (int)bytes);
        set_control("mpi_staging_bytes", bytes + 100 * world_rank);
        hid_t exchange = CHECK_OK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, 1, &want));
        for (int turn = 0; turn < 3; turn++) {
            int had[ROWS * COLUMNS], wanted[ROWS * COLUMNS];
            for (int k = 0; k < share; k++) had[k] = 1000 * turn + world_rank * share + k;
            CHECK_OK(run_one(exchange, had, wanted));
            for (int k = 0; k < share; k++)
                CHECK_EQ(wanted[k], 1000 * turn + in_columns(k, world_rank, world_size));
        }
        CHECK_OK(h5slab_exchange_close(exchange));
    }
}

/* Large enough for many messages that MPI does not buffer, sent from where they lie. */
static void a_large_block_moves_to_the_next_rank(void) {
    enum { COUNT = 1500000 };
    const int from = (world_rank + 1) % world_size;
    const h5slab_part_t have = {0, box(SPACE(world_size, COUNT), world_rank, 0, 1, COUNT),
                                H5S_BLOCK, H5T_NATIVE_INT};
    const h5slab_part_t want = {0, box(SPACE(world_size, COUNT), from, 0, 1, COUNT), H5S_BLOCK,
                                H5T_NATIVE_INT};
    int *had = malloc(COUNT * sizeof *had), *wanted = calloc(COUNT, sizeof *wanted), wrong = 0;
    for (int k = 0; k < COUNT; k++) had[k] = world_rank * COUNT + k;
    hid_t exchange = CHECK_OK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, 1, &want));
    CHECK_OK(run_one(exchange, had, wanted));
    for (int k = 0; k < COUNT; k++) wrong += wanted[k] != from * COUNT + k;
    CHECK_EQ(wrong, 0);
    CHECK_OK(h5slab_exchange_close(exchange));
    free(had);
    free(wanted);
}

static void two_arrays_get_periodic_halos_in_place_without_blocking(void) {
    const int rows = ROWS / world_size, first = world_rank * rows;
    int ints[ROWS + 2][COLUMNS];
    double doubles[ROWS + 2][COLUMNS];
    h5slab_part_t have[2], want[4];
    for (unsigned array = 0; array < 2; array++) {
        const hid_t type = array ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT;
        have[array] = (h5slab_part_t){array, rows_of(world_rank, world_size),
                                      box(SPACE(rows + 2, COLUMNS), 1, 0, rows, COLUMNS), type};
        for (int below = 0; below < 2; below++) {
            const int row = (first + (below ? rows : ROWS - 1)) % ROWS;
            want[2 * array + below] = (h5slab_part_t){
                array, box(SPACE(ROWS, COLUMNS), row, 0, 1, COLUMNS),
                box(SPACE(rows + 2, COLUMNS), below * (rows + 1), 0, 1, COLUMNS), type};
        }
    }
    for (int i = 0; i < rows + 2; i++)
        for (int j = 0; j < COLUMNS; j++) {
            ints[i][j] = i == 0 || i > rows ? UNSET : (first + i - 1) * COLUMNS + j;
            doubles[i][j] = ints[i][j] + 0.5;
        }
    hid_t exchange = CHECK_OK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, 2, have, 4, want));
    size_t counts[2];
    CHECK_OK(h5slab_exchange_get_counts(exchange, &counts[0], &counts[1]));
    CHECK_ARRAY(size_t, counts, 2, 4);

    const void *had[] = {ints, doubles};
    void *wanted[] = {ints, ints, doubles, doubles};
    CHECK_OK(h5slab_exchange_start(exchange, had, wanted, NULL, NULL));
    CHECK_FAILS(h5slab_exchange_start(exchange, had, wanted, NULL, NULL), "under way");
    CHECK_FAILS(h5slab_exchange_close(exchange), "under way");
    while (CHECK_OK(h5slab_exchange_test(exchange)) == 0) continue;
    CHECK_OK(h5slab_exchange_wait(exchange));
    for (int i = 0; i < rows + 2; i++)
        for (int j = 0; j < COLUMNS; j++) {
            const int position = (first + i - 1 + ROWS) % ROWS * COLUMNS + j;
            CHECK_EQ(ints[i][j], position);
            CHECK(doubles[i][j] == position + 0.5);
        }
    CHECK_OK(h5slab_exchange_close(exchange));
    CHECK_FAILS(h5slab_exchange_wait(exchange), "closed");
}

static void all_gather_within_the_array_that_holds_their_own_rows(void) {
    const h5slab_part_t have = {0, rows_of(world_rank, world_size), H5S_ALL, H5T_NATIVE_INT};
    const h5slab_part_t want = {0, SPACE(ROWS, COLUMNS), H5S_ALL, H5T_NATIVE_INT};
    int whole[ROWS * COLUMNS];
    for (int k = 0; k < ROWS * COLUMNS; k++)
        whole[k] = k / (ROWS * COLUMNS / world_size) == world_rank ? k : UNSET;
    hid_t exchange = CHECK_OK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, 1, &want));
    CHECK_OK(run_one(exchange, whole, whole));
    for (int k = 0; k < ROWS * COLUMNS; k++) CHECK_EQ(whole[k], k);
    CHECK_OK(h5slab_exchange_close(exchange));
}

/* The ranks have interleaved elements, and want points and a union, both moved by an offset. */
static void parts_may_be_irregular_or_empty(void) {
    const hsize_t count = (CELLS - world_rank + world_size - 1) / world_size;
    hid_t united = with_slab(SPACE(CELLS), DIMS(0), NULL, DIMS(2));
    CHECK_OK(H5Sselect_hyperslab(united, H5S_SELECT_OR, DIMS(10), NULL, DIMS(3), NULL));
    const hssize_t offset = world_rank;
    const h5slab_part_t have = {0, strided(world_rank, world_size, count), H5S_ALL, H5T_NATIVE_INT};
    const h5slab_part_t want[] = {
        {0, with_offset(with_points(SPACE(CELLS), 5, DIMS(40, 3, 4, 40, 17)), &offset), H5S_BLOCK,
         H5T_NATIVE_INT},
        {0, with_none(SPACE(CELLS)), H5S_BLOCK, H5T_NATIVE_INT},
        {0, with_offset(united, &offset), with_points(SPACE(CELLS), 5, DIMS(9, 8, 7, 6, 5)),
         H5T_NATIVE_INT}};
    hid_t exchange = CHECK_OK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, 3, want));
    const void *had = source;
    void *wanted[] = {destination, NULL, destination};
    CHECK_OK(h5slab_exchange_run(exchange, &had, wanted));
    CHECK_EQ(cells_changed(), 10);
    for (int k = 0; k < 10; k++) destination[k] -= world_rank;
    CHECK_ARRAY(int, destination, 40, 3, 4, 40, 17, 12, 11, 10, 1, 0);
    CHECK_OK(h5slab_exchange_close(exchange));
}

static void buffers_may_have_strides_in_one_run_and_none_in_the_next(void) {
    const int share = ROWS * COLUMNS / world_size, width = COLUMNS / world_size;
    const h5slab_part_t have = {0, rows_of(world_rank, world_size), H5S_BLOCK, H5T_NATIVE_INT};
    const h5slab_part_t want = {0, columns_of(world_rank, world_size), SPACE(ROWS, width),
                                H5T_NATIVE_INT};
    int had[ROWS * COLUMNS], wanted[COLUMNS][2 * ROWS];
    const hssize_t backwards = -(hssize_t)sizeof(int);
    const hssize_t transposed[] = {2 * sizeof(int), sizeof wanted[0]};
    const h5slab_memory_t have_memory = {.strides = &backwards};
    const h5slab_memory_t want_memory = {.strides = transposed};
    for (int k = 0; k < share; k++) had[share - 1 - k] = world_rank * share + k;
    memset(wanted, UNSET, sizeof wanted);

    hid_t exchange = CHECK_OK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, 1, &want));
    const void *from = &had[share - 1];
    void *to = wanted;
    CHECK_OK(h5slab_exchange_start(exchange, &from, &to, &have_memory, &want_memory));
    CHECK_OK(h5slab_exchange_wait(exchange));
    for (int k = 0; k < share; k++) {
        CHECK_EQ(wanted[k % width][k / width * 2], in_columns(k, world_rank, world_size));
        CHECK_EQ(wanted[k % width][k / width * 2 + 1], UNSET);
    }
    int packed[ROWS * COLUMNS];
    for (int k = 0; k < share; k++) had[k] = world_rank * share + k;
    CHECK_OK(run_one(exchange, had, packed));
    for (int k = 0; k < share; k++) CHECK_EQ(packed[k], in_columns(k, world_rank, world_size));
    CHECK_OK(h5slab_exchange_close(exchange));
}

static void big_endian_doubles_reach_consumers_of_floats(void) {
    for (int producers = 1; producers < world_size; producers++) {
        describe_case("%d producers", producers);
        const int produces = world_rank < producers;
        MPI_Comm group, both;
        int rank, ranks;
        MPI_Comm_split(MPI_COMM_WORLD, produces, 0, &group);
        MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, produces ? producers : 0, 0, &both);
        MPI_Comm_rank(group, &rank);
        MPI_Comm_size(group, &ranks);
        const int share = ROWS * COLUMNS / ranks;
        double had[ROWS * COLUMNS];
        float wanted[ROWS * COLUMNS];
        hid_t exchange;
        if (produces) {
            const h5slab_part_t have = {0, rows_of(rank, ranks), H5S_BLOCK, H5T_IEEE_F64BE};
            for (int k = 0; k < share; k++) had[k] = rank * share + k + 0.25;
            CHECK_OK(H5Tconvert(H5T_NATIVE_DOUBLE, H5T_IEEE_F64BE, share, had, NULL, H5P_DEFAULT));
            exchange = CHECK_OK(h5slab_mpi_exchange_create(both, 1, &have, 0, NULL));
            CHECK_OK(h5slab_exchange_run(exchange, (const void *[]){had}, NULL));
        } else {
            const h5slab_part_t want = {0, columns_of(rank, ranks), H5S_BLOCK, H5T_NATIVE_FLOAT};
            exchange = CHECK_OK(h5slab_mpi_exchange_create(both, 0, NULL, 1, &want));
            CHECK_OK(h5slab_exchange_run(exchange, NULL, (void *[]){wanted}));
            for (int k = 0; k < share; k++) CHECK(wanted[k] == in_columns(k, rank, ranks) + 0.25f);
        }
        CHECK_OK(h5slab_exchange_close(exchange));
        MPI_Comm_free(&both);
        MPI_Comm_free(&group);
    }
}

static void a_rank_may_have_many_parts(void) {
    enum { COUNT = ROWS * COLUMNS };
    h5slab_part_t have[COUNT];
    const void *had[COUNT];
    int values[COUNT], wanted[COUNT], count = 0;
    for (int k = world_rank; k < COUNT; k += world_size, count++) {
        hid_t space = H5Screate_simple(1, DIMS(COUNT), NULL);
        have[count] = (h5slab_part_t){0, with_slab(space, DIMS(k), NULL, DIMS(1)), H5S_BLOCK,
                                      H5T_NATIVE_INT};
        values[count] = k;
        had[count] = &values[count];
    }
    const h5slab_part_t want = {0, SPACE(COUNT), H5S_ALL, H5T_NATIVE_INT};
    hid_t exchange = CHECK_OK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, count, have, 1, &want));
    for (int k = 0; k < count; k++) CHECK_OK(H5Sclose(have[k].space));
    CHECK_OK(h5slab_exchange_run(exchange, had, (void *[]){wanted}));
    for (int k = 0; k < COUNT; k++) CHECK_EQ(wanted[k], k);
    CHECK_OK(h5slab_exchange_close(exchange));
}

/* Rank 0 waits for rank 1 to take its data, and rank 1 first waits for a message from rank 0. */
static void other_messages_move_while_a_run_waits(void) {
    enum { BYTES = 4 << 20 };
    const h5slab_part_t part = {0, SPACE(CELLS), H5S_ALL, H5T_NATIVE_INT};
    hid_t exchange = CHECK_OK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, world_rank == 0, &part,
                                                         world_rank == 1, &part));
    char *bytes = calloc(BYTES, 1);
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_OK(h5slab_exchange_start(exchange, (const void *[]){source}, (void *[]){destination}, NULL,
                                   NULL));
    if (world_rank == 0 && world_size > 1)
        MPI_Isend(bytes, BYTES, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
    if (world_rank == 1) MPI_Recv(bytes, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK_OK(h5slab_exchange_wait(exchange));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(cells_changed(), world_rank == 1 ? CELLS : 0);
    CHECK_OK(h5slab_exchange_close(exchange));
    free(bytes);
}

static void run_all(void) {
    RUN(other_messages_move_while_a_run_waits);
    RUN(a_large_block_moves_to_the_next_rank);
    RUN(two_arrays_get_periodic_halos_in_place_without_blocking);
    RUN(all_gather_within_the_array_that_holds_their_own_rows);
    RUN(parts_may_be_irregular_or_empty);
    RUN(buffers_may_have_strides_in_one_run_and_none_in_the_next);
    RUN(big_endian_doubles_reach_consumers_of_floats);
    RUN(a_rank_may_have_many_parts);
    RUN(rows_become_columns_whatever_the_staging);
}

int main(void) {
    start_ranks();
    run_all();
    /* One rank is enough to put all data into messages, as between machines. */
    if (world_rank == 0) set_control("mpi_shared_memory", 0);
    run_all();
    return finish_ranks();
}
