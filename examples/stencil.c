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

static h5slab_box_t box_of(const block_t *block) {
    static const hsize_t width[2] = {1, 1};
    static const int periodic[2] = {1, 1};
    return (h5slab_box_t){.size = sizeof(h5slab_box_t),
                          .type = H5T_NATIVE_DOUBLE,
                          .rank = 2,
                          .dims = grid_shape,
                          .start = block->start,
                          .count = block->count,
                          .width = width,
                          .periodic = periodic};
}

static void run(hid_t exchange, const void *from, void *to) {
    require(h5slab_exchange_run(exchange, &from, &to) >= 0, "run an exchange");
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
    const h5slab_box_t have = box_of(block);
    const h5slab_box_t want = {.size = sizeof want, .type = H5T_NATIVE_DOUBLE, .rank = 2, .dims = grid_shape};
    hid_t exchange = h5slab_mpi_exchange_plan_boxes(MPI_COMM_WORLD, 1, &have, rank == 0, &want, NULL);
    require(exchange >= 0, "plan to collect the grid");
    run(exchange, cells, grid);
    h5slab_exchange_close(exchange);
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

    /* No rank names its neighbours: it only says which cells it has. */
    const h5slab_box_t box = box_of(&block);
    hid_t halo = h5slab_mpi_exchange_plan_halo(MPI_COMM_WORLD, 1, &box, NULL);
    require(halo >= 0, "plan the halo");
    for (int step = 0; step < STEPS; step++) {
        run(halo, cells, cells);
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
