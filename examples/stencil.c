/* Heat spreads on a periodic grid, of which each rank holds a block.
 *
 *     mpiexec -n 4 stencil [FILE]
 *
 * One exchange fills the halos at every step, and another collects the grid on rank 0, which writes
 * it to FILE as raw doubles. The result is the same, bit for bit, on any number of ranks. */
#include <h5slab_mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 61, COLUMNS = 47, STEPS = 50 };
static const hsize_t grid_shape[2] = {ROWS, COLUMNS};

/* This rank's cells. In memory, they have a halo of one cell all round. */
typedef struct {
    hsize_t start[2], count[2], padded[2];
} block_t;

/* h5slab has printed the cause of its own failures. */
static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "stencil: cannot %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static block_t block_of(int rank, int ranks) {
    int split[2] = {0, 0};
    MPI_Dims_create(ranks, 2, split);
    require(split[0] <= ROWS && split[1] <= COLUMNS, "give every rank a cell");
    const int place[2] = {rank / split[1], rank % split[1]};
    block_t block;
    for (int d = 0; d < 2; d++) {
        block.start[d] = grid_shape[d] * place[d] / split[d];
        block.count[d] = grid_shape[d] * (place[d] + 1) / split[d] - block.start[d];
        block.padded[d] = block.count[d] + 2;
    }
    return block;
}

static hid_t box(const hsize_t *shape, const hsize_t *start, const hsize_t *count) {
    hid_t space = H5Screate_simple(2, shape, NULL);
    require(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL) >= 0, "select");
    return space;
}

/* In each dimension, side -1 is the halo before the block, 0 the block, and 1 the halo after it. */
static h5slab_part_t part_of(const block_t *block, int row_side, int column_side) {
    const int side[2] = {row_side, column_side};
    hsize_t global[2], local[2], count[2];
    for (int d = 0; d < 2; d++) {
        local[d] = side[d] < 0 ? 0 : side[d] == 0 ? 1 : block->count[d] + 1;
        global[d] = (block->start[d] + grid_shape[d] + local[d] - 1) % grid_shape[d];
        count[d] = side[d] == 0 ? block->count[d] : 1;
    }
    return (h5slab_part_t){.space = box(grid_shape, global, count),
                           .mem_space = box(block->padded, local, count),
                           .type = H5T_NATIVE_DOUBLE};
}

static void close_part(const h5slab_part_t *part) {
    H5Sclose(part->space);
    H5Sclose(part->mem_space);
}

/* No rank names its neighbours: it says which cells it has, and which it wants. */
static hid_t plan_halo(const block_t *block) {
    h5slab_part_t have = part_of(block, 0, 0), want[8];
    size_t wanted = 0;
    for (int row = -1; row <= 1; row++)
        for (int column = -1; column <= 1; column++)
            if (row || column) want[wanted++] = part_of(block, row, column);
    hid_t exchange = h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, wanted, want);
    require(exchange >= 0, "plan the halo exchange");
    close_part(&have);
    for (size_t i = 0; i < wanted; i++) close_part(&want[i]);
    return exchange;
}

static void fill_halo(hid_t exchange, double *cells) {
    const void *have[1] = {cells};
    void *want[8] = {cells, cells, cells, cells, cells, cells, cells, cells};
    require(h5slab_exchange_run(exchange, have, want) >= 0, "fill the halo");
}

static void diffuse(const block_t *block, const double *old, double *next) {
    size_t width = block->padded[1];
    for (size_t i = 1; i <= block->count[0]; i++) {
        const double *row = old + i * width, *above = row - width, *below = row + width;
        for (size_t j = 1; j <= block->count[1]; j++) {
            double edges = above[j] + below[j] + row[j - 1] + row[j + 1];
            double corners = above[j - 1] + above[j + 1] + below[j - 1] + below[j + 1];
            next[i * width + j] = (4 * row[j] + 2 * edges + corners) / 16;
        }
    }
}

/* Only rank 0 wants anything. */
static void collect(const block_t *block, const double *cells, int rank, double *grid) {
    h5slab_part_t have = part_of(block, 0, 0);
    h5slab_part_t want = {.space = H5Screate_simple(2, grid_shape, NULL),
                          .mem_space = H5S_ALL,
                          .type = H5T_NATIVE_DOUBLE};
    hid_t exchange = h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, rank == 0, &want);
    const void *from[1] = {cells};
    void *to[1] = {grid};
    require(exchange >= 0 && h5slab_exchange_run(exchange, from, to) >= 0, "collect the grid");
    h5slab_exchange_close(exchange);
    H5Sclose(want.space);
    close_part(&have);
}

static void report(const double *grid, const char *path) {
    double total = 0, hottest = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        total += grid[i];
        if (grid[i] > hottest) hottest = grid[i];
    }
    printf("after %d steps: total %.3f, hottest %.6f\n", STEPS, total, hottest);
    if (!path) return;
    FILE *file = fopen(path, "wb");
    require(file && fwrite(grid, sizeof *grid * ROWS * COLUMNS, 1, file) == 1 && fclose(file) == 0,
            "write the file");
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    block_t block = block_of(rank, ranks);
    double *cells = calloc(block.padded[0] * block.padded[1], sizeof *cells);
    double *next = calloc(block.padded[0] * block.padded[1], sizeof *next);
    require(cells && next, "allocate the block");
    for (size_t i = 0; i < block.count[0]; i++)
        for (size_t j = 0; j < block.count[1]; j++)
            cells[(i + 1) * block.padded[1] + j + 1] =
                (double)((block.start[0] + i) * (block.start[1] + j) % 101);

    hid_t halo = plan_halo(&block);
    for (int step = 0; step < STEPS; step++) {
        fill_halo(halo, cells);
        diffuse(&block, cells, next);
        double *old = cells;
        cells = next;
        next = old;
    }
    h5slab_exchange_close(halo);

    static double grid[ROWS * COLUMNS];
    collect(&block, cells, rank, grid);
    if (rank == 0) report(grid, argv[1]);
    free(cells);
    free(next);
    MPI_Finalize();
    return 0;
}
