/* Halos, pencils and columns from boxes, and several runs and exchanges at once. The engine's tests
 * try boxes of every kind. */
#include <stdlib.h>

#include "tuning.h"
#include "fixture.h"
#include "ranks.h"

enum { ROWS = 40, COLUMNS = 500, WIDTH = 2, FIELDS = 3, ROW = COLUMNS + 2 * WIDTH };

static const h5slab_exchange_options_t SUM = {sizeof SUM, H5SLAB_OP_SUM, 0};
static const hsize_t widths[] = {WIDTH, WIDTH}, shape[] = {ROWS, COLUMNS};
static const int both[] = {1, 1};
static hsize_t dims[2], start[2];
static int fields[FIELDS][ROWS + 2 * WIDTH][ROW];
static void *buffers[] = {fields[0], fields[1], fields[2]};

#define EACH_CELL(i, j)                          \
    for (int i = 0; i < ROWS + 2 * WIDTH; i++) \
        for (int j = 0; j < ROW; j++)

static h5slab_box_t block(unsigned field_count) {
    return (h5slab_box_t){.size = sizeof(h5slab_box_t), .type = H5T_NATIVE_INT, .rank = 2, .dims = dims,
                          .start = start, .count = shape, .fields = field_count, .width = widths,
                          .periodic = both};
}

static hid_t plan_halo(h5slab_box_t box, const h5slab_exchange_options_t *options) {
    return h5slab_mpi_exchange_plan_halo(MPI_COMM_WORLD, 1, &box, options);
}

static int is_ghost(int i, int j) { return i < WIDTH || i >= ROWS + WIDTH || j < WIDTH || j >= COLUMNS + WIDTH; }

static int value_at(int field, int i, int j) {
    const int rows = (int)dims[0], row = ((int)start[0] + i - WIDTH + rows) % rows;
    return FIELDS * (row * COLUMNS + (j - WIDTH + COLUMNS) % COLUMNS) + field;
}

static void set_interiors(void) {
    for (int f = 0; f < FIELDS; f++) EACH_CELL(i, j) fields[f][i][j] = is_ghost(i, j) ? UNSET : value_at(f, i, j);
}

static int wrong_cells(int field) {
    int wrong = 0;
    EACH_CELL(i, j) wrong += fields[field][i][j] != value_at(field, i, j);
    return wrong;
}

static void a_halo_and_its_reverse_take_one_call_each(void) {
    for (int shares = 0; shares < 2; shares++) {
        set_control("mpi_shared_memory", shares);
        hid_t halo = CHECK_OK(plan_halo(block(FIELDS), NULL)), reverse = CHECK_OK(plan_halo(block(FIELDS), &SUM));
        for (int step = 0; step < 2; step++) {
            set_interiors();
            CHECK_OK(h5slab_exchange_run(halo, (const void **)buffers, buffers));
            for (int f = 0; f < FIELDS; f++) CHECK_EQ(wrong_cells(f), 0);
        }
        CHECK_OK(h5slab_exchange_run(reverse, (const void **)buffers, buffers));
        int wrong = 0;
        EACH_CELL(i, j) {
            const int copies = (1 + (i < 2 * WIDTH || i >= ROWS)) * (1 + (j < 2 * WIDTH || j >= COLUMNS));
            wrong += fields[1][i][j] != (is_ghost(i, j) ? 1 : copies) * value_at(1, i, j);
        }
        CHECK_EQ(wrong, 0);
        CHECK_OK(h5slab_exchange_close(halo));
        CHECK_OK(h5slab_exchange_close(reverse));
    }
}

/* Rank 0 has one box of three fields, and the others have two boxes. */
static void ranks_may_group_their_fields_differently(void) {
    h5slab_box_t boxes[] = {block(world_rank == 0 ? 3 : 2), block(1)};
    boxes[0].array = 4, boxes[1].array = 6;
    hid_t halo = CHECK_OK(h5slab_mpi_exchange_plan_halo(MPI_COMM_WORLD, world_rank == 0 ? 1 : 2, boxes, NULL));
    set_interiors();
    CHECK_OK(h5slab_exchange_run(halo, (const void **)buffers, buffers));
    for (int f = 0; f < FIELDS; f++) CHECK_EQ(wrong_cells(f), 0);
    CHECK_OK(h5slab_exchange_close(halo));
    if (world_size > 1) CHECK_FAILS(plan_halo(block(world_rank == 0 ? 3 : 2), NULL), "of array 2", "no rank has");
}

static herr_t start_on(hid_t halo, int field) {
    return h5slab_exchange_start(halo, (const void **)&buffers[field], &buffers[field], NULL, NULL);
}

static void several_runs_are_under_way_at_once(void) {
    hid_t halo = CHECK_OK(plan_halo(block(1), NULL));
    set_interiors();
    for (int f = 0; f < FIELDS; f++) CHECK_OK(start_on(halo, f));
    CHECK_OK(h5slab_exchange_wait_oldest(halo));
    CHECK_EQ(wrong_cells(0), 0);
    CHECK_FAILS(h5slab_exchange_close(halo), "under way");
    CHECK_OK(h5slab_exchange_wait(halo));
    CHECK_EQ(wrong_cells(1) + wrong_cells(2), 0);

    /* A rank that reuses a busy buffer hangs nobody, and the first run is not harmed. */
    set_interiors();
    CHECK_OK(start_on(halo, 0));
    if (world_rank == 0)
        CHECK_FAILS(h5slab_exchange_start(halo, (const void **)buffers, buffers, NULL, NULL), "under way");
    else
        CHECK_OK(start_on(halo, 1));
    CHECK_OK(h5slab_exchange_wait_oldest(halo));
    CHECK_EQ(wrong_cells(0), 0);
    if (world_rank > 0 && (world_rank == 1 || world_rank == world_size - 1))
        CHECK_FAILS(h5slab_exchange_wait(halo), "rank 0 sent no data");
    else
        CHECK_OK(h5slab_exchange_wait(halo));

    /* A blocking run that is refused so leaves nothing under way. */
    CHECK_OK(start_on(halo, 0));
    CHECK_FAILS(h5slab_exchange_run(halo, (const void **)buffers, buffers), "under way");
    CHECK_OK(h5slab_exchange_close(halo));
}

/* No check could walk these arrays, which are never touched: a lone box has no neighbour. */
static void interleaved_fields_are_told_apart_at_once(void) {
    const hsize_t side = 100000, cube[] = {side, side, side}, ones[] = {1, 1, 1};
    const hssize_t strides[] = {8 * (side + 2) * (side + 2), 8 * (side + 2), 8};
    const h5slab_memory_t memory = {.strides = strides};
    const h5slab_box_t box = {.size = sizeof box, .type = H5T_NATIVE_INT, .rank = 3, .dims = cube, .width = ones};
    hid_t halo = CHECK_OK(h5slab_mpi_exchange_plan_halo(MPI_COMM_SELF, 1, &box, NULL));
    for (int f = 0; f < 2; f++) {
        void *field = &fields[0][0][f];
        CHECK_OK(h5slab_exchange_start(halo, (const void **)&field, &field, &memory, &memory));
    }
    CHECK_OK(h5slab_exchange_wait(halo));
    CHECK_OK(h5slab_exchange_close(halo));
}

static void slabs_become_transposed_pencils(void) {
    static double pencil[COLUMNS * 4 * ROWS];
    const hsize_t first = COLUMNS * world_rank / world_size, count = COLUMNS * (world_rank + 1) / world_size - first;
    const h5slab_box_t slab = block(1);
    const h5slab_box_t turned = {.size = sizeof turned, .type = H5T_NATIVE_DOUBLE, .rank = 2, .dims = dims,
                                 .start = DIMS(0, first), .count = DIMS(dims[0], count),
                                 .order = (unsigned[]){1, 0}};
    hid_t exchange = CHECK_OK(h5slab_mpi_exchange_plan_boxes(MPI_COMM_WORLD, 1, &slab, 1, &turned, NULL));
    set_interiors();
    CHECK_OK(h5slab_exchange_run(exchange, (const void **)buffers, (void *[]){pencil}));
    int wrong = 0;
    for (hsize_t k = 0; k < count * dims[0]; k++)
        wrong += pencil[k] != FIELDS * (k % dims[0] * COLUMNS + first + k / dims[0]);
    CHECK_EQ(wrong, 0);
    CHECK_OK(h5slab_exchange_close(exchange));
}

/* Planning could not spell out so many levels. */
static void a_list_of_columns_costs_its_length(void) {
    enum { LENGTH = 3000 };
    static hsize_t list[LENGTH];
    const hsize_t levels = 100000000, all = LENGTH * (hsize_t)world_size;
    for (hsize_t k = 0; k < LENGTH; k++) list[k] = (world_rank * LENGTH + k) * 1009 % all;
    for (unsigned along = 0; along < 2; along++) {
        hsize_t extent[2], own[2], first[2] = {0, 0};
        extent[along] = all, own[along] = LENGTH, first[along] = world_rank * LENGTH;
        extent[!along] = own[!along] = levels;
        const h5slab_box_t have = {.size = sizeof have, .type = H5T_NATIVE_DOUBLE, .rank = 2, .dims = extent,
                                   .start = first, .count = own};
        h5slab_box_t want = have;
        want.columns = list, want.column_dimension = along;
        CHECK_OK(h5slab_exchange_close(
            CHECK_OK(h5slab_mpi_exchange_plan_boxes(MPI_COMM_WORLD, 1, &have, 1, &want, NULL))));
    }
}

#define CHECK_REFUSED(change, ...)                               \
    do {                                                         \
        h5slab_box_t box = block(1);                             \
        if (world_rank == world_size - 1) change;                \
        CHECK_FAILS(plan_halo(box, NULL), __VA_ARGS__);          \
    } while (0)

static void a_bad_box_fails_on_every_rank(void) {
    const hsize_t past[] = {0, 1}, huge[] = {1 << 30, 1 << 30}, endless[] = {0, ~0ull / 2}, one[] = {ROWS, 1};
    const hsize_t list[] = {0, 0, COLUMNS, 0, 0}, fewer[] = {ROWS - 1, COLUMNS};
    const unsigned twice[] = {1, 1};
    CHECK_REFUSED(box.size = 3, "boxes[0]", "sizeof(h5slab_box_t)");
    CHECK_REFUSED(box.rank = 0, "at least one dimension");
    CHECK_REFUSED(box.rank = 33, "limit is 32");
    CHECK_REFUSED(box.dims = NULL, "dims is a null pointer");
    CHECK_REFUSED(box.type = H5I_INVALID_HID, "type");
    CHECK_REFUSED(box.fields = 1025, "below 1024");
    CHECK_REFUSED(box.start = past, "dimension 1", "500 elements from [1]");
    CHECK_REFUSED(box.order = twice, "each of the 2 dimensions once");
    CHECK_REFUSED(box.width = huge, "limit of 65536");
    CHECK_REFUSED(box.width = endless, "overflow");
    CHECK_REFUSED((box.columns = list, box.column_dimension = 2), "column_dimension");
    CHECK_REFUSED((box.columns = list, box.column_dimension = 1, box.count = one), "columns[2]", "[500]");
    CHECK_REFUSED(box.count = fewer, "no rank has");
    h5slab_box_t gap = block(1);
    gap.count = fewer;
    CHECK_FAILS(plan_halo(gap, &SUM), "no rank has");
}

int main(void) {
    start_ranks();
    dims[0] = ROWS * (hsize_t)world_size, dims[1] = COLUMNS, start[0] = ROWS * (hsize_t)world_rank;
    RUN(a_halo_and_its_reverse_take_one_call_each);
    RUN(ranks_may_group_their_fields_differently);
    RUN(several_runs_are_under_way_at_once);
    RUN(interleaved_fields_are_told_apart_at_once);
    RUN(slabs_become_transposed_pencils);
    RUN(a_list_of_columns_costs_its_length);
    RUN(a_bad_box_fails_on_every_rank);
    return finish_ranks();
}
