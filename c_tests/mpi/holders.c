/* Exchanges in which an element has several holders, or none. */
#include "tuning.h"
#include "fixture.h"
#include "ranks.h"

enum { OWN = 4, MOST = 4 * OWN + 1 };

static int cells, has_left, has_right;

/* `count` elements of a line from `first`, which lie packed. */
static h5slab_part_t range(int extent, int first, int count) {
    hid_t space = with_slab(SPACE(extent), DIMS(first), NULL, DIMS(count));
    return (h5slab_part_t){0, space, H5S_BLOCK, H5T_NATIVE_INT};
}

static hid_t plan(h5slab_part_t have, h5slab_part_t want, int op, unsigned flags) {
    const h5slab_exchange_options_t options = {sizeof options, op, flags};
    return h5slab_mpi_exchange_plan(MPI_COMM_WORLD, 1, &have, 1, &want, &options);
}

static void run_once(hid_t exchange, const void *from, void *to) {
    CHECK_OK(h5slab_exchange_run(exchange, &from, &to));
    CHECK_OK(h5slab_exchange_close(exchange));
}

static void ghost_cells_are_summed_into_their_owners(void) {
    const h5slab_part_t padded = range(cells, OWN * world_rank - has_left, OWN + has_left + has_right);
    const h5slab_part_t own = range(cells, OWN * world_rank, OWN);
    int ones[OWN + 2] = {1, 1, 1, 1, 1, 1}, totals[OWN] = {10, 10, 10, 10};
    run_once(plan(padded, own, H5SLAB_OP_SUM, 0), ones, totals);
    CHECK_ARRAY(int, totals, 11 + has_left, 11, 11, 11 + has_right);

    /* Within one array, an element that is its own destination counts once. */
    run_once(plan(padded, own, H5SLAB_OP_SUM, 0), ones + !has_left, ones + 1);
    CHECK_ARRAY(int, ones, 1, 1 + has_left, 1, 1, 1 + has_right, 1);
}

static void shared_nodes_are_assembled_in_place(void) {
    const h5slab_part_t nodes = range(cells + 1, OWN * world_rank, OWN + 1);
    const int mine = 1 << world_rank;
    int forces[OWN + 1] = {mine, mine, mine, mine, mine};
    run_once(plan(nodes, nodes, H5SLAB_OP_SUM, 0), forces, forces);
    CHECK_ARRAY(int, forces, mine + has_left * mine / 2, mine, mine, mine, mine + has_right * mine * 2);
}

static void what_is_kept_for_that_is_bounded(void) {
    static int values[1000];
    set_control("mpi_staging_bytes", 3000);
    hid_t exchange = CHECK_OK(plan(range(1000, 0, 1000), range(1000, 0, 1000), H5SLAB_OP_MAX, 0));
    set_control("mpi_staging_bytes", 4 << 20);
    void *buffers[] = {values};
    if (world_size > 1)
        CHECK_FAILS(h5slab_exchange_run(exchange, (const void **)buffers, buffers), "mpi_staging_bytes is 3000");
    else
        CHECK_OK(h5slab_exchange_run(exchange, (const void **)buffers, buffers));
    CHECK_OK(h5slab_exchange_close(exchange));
}

static void a_shared_element_comes_from_the_rank_itself_or_the_lowest(void) {
    const h5slab_part_t nodes = range(cells + 1, OWN * world_rank, OWN + 1), line = range(cells + 1, 0, cells + 1);
    int mine[OWN + 1], all[MOST];
    for (int i = 0; i <= OWN; i++) mine[i] = world_rank;
    run_once(plan(nodes, line, 0, H5SLAB_ALLOW_SHARED), mine, all);
    for (int i = 0; i <= cells; i++) CHECK_EQ(all[i], i == OWN * world_rank ? world_rank : (i - 1) / OWN);
    if (world_size > 1) CHECK_FAILS(plan(nodes, line, 0, H5SLAB_ALLOW_HOLES), "element [4]", "had twice");
}

static void a_hole_is_left_as_it_is(void) {
    const h5slab_part_t sea = range(cells, OWN * world_rank, OWN - 1), line = range(cells, 0, cells);
    int mine[OWN] = {1, 2, 3}, all[MOST];
    for (int i = 0; i < cells; i++) all[i] = UNSET;
    run_once(plan(sea, line, 0, H5SLAB_ALLOW_HOLES), mine, all);
    for (int i = 0; i < cells; i++) CHECK_EQ(all[i], i % OWN == 3 ? UNSET : 1 + i % OWN);
    CHECK_FAILS(plan(sea, line, H5SLAB_OP_SUM, H5SLAB_ALLOW_SHARED), "no rank has");
}

static void bad_options_fail_on_every_rank(void) {
    h5slab_part_t own = range(cells, OWN * world_rank, OWN);
    const int is_last = !has_right;
    CHECK_FAILS(plan(own, own, is_last ? 99 : 0, 0), "op is 99");
    CHECK_FAILS(plan(own, own, 0, is_last ? 4 : 0), "flags is 4");
    const h5slab_exchange_options_t unsized = {is_last ? 0 : sizeof unsized, 0, 0};
    CHECK_FAILS(h5slab_mpi_exchange_plan(MPI_COMM_WORLD, 1, &own, 1, &own, &unsized), "options->size");
    if (world_size > 1) {
        CHECK_FAILS(plan(own, own, is_last ? H5SLAB_OP_MAX : H5SLAB_OP_SUM, 0), "options differ", "op");
        CHECK_FAILS(plan(own, own, 0, is_last ? H5SLAB_ALLOW_HOLES : 0), "options differ", "ALLOW_HOLES");
    }
    if (is_last) own.type = H5T_NATIVE_FLOAT;
    CHECK_FAILS(plan(own, own, H5SLAB_OP_BXOR, 0), "want[0]", "not defined");
}

int main(void) {
    start_ranks();
    cells = OWN * world_size, has_left = world_rank > 0, has_right = world_rank + 1 < world_size;
    RUN(ghost_cells_are_summed_into_their_owners);
    RUN(shared_nodes_are_assembled_in_place);
    RUN(what_is_kept_for_that_is_bounded);
    RUN(a_shared_element_comes_from_the_rank_itself_or_the_lowest);
    RUN(a_hole_is_left_as_it_is);
    RUN(bad_options_fail_on_every_rank);
    return finish_ranks();
}
