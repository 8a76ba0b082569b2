/* A reduction and an exchange of more than 2^32 elements. Ranks: 2 */
#include "mappings.h"
#include "ranks.h"

#define COUNT (TWO_TO(32) + 5)

static void every_element_is_reduced(void) {
    CHECK_OK(h5slab_mpi_reduce(SPACE(COUNT), pattern + world_rank, H5T_NATIVE_UCHAR, H5S_BLOCK, canvas,
                               H5T_NATIVE_UCHAR, H5SLAB_OP_SUM, 0, MPI_COMM_WORLD, NULL));
    CHECK_CANVAS(world_rank == 0 ? COUNT : 0, pattern_at(at) + pattern_at(at + 1));
}

static void every_element_is_redistributed(void) {
    h5slab_part_t all = {0, SPACE(COUNT), H5S_BLOCK, H5T_NATIVE_UCHAR};
    hid_t exchange = h5slab_mpi_exchange_create(MPI_COMM_WORLD, world_rank == 0, &all, world_rank == 1, &all);
    CHECK_OK(h5slab_exchange_run(exchange, (const void *[]){pattern}, (void *[]){canvas}));
    CHECK_CANVAS(world_rank == 1 ? COUNT : 0, pattern_at(at));
    CHECK_OK(h5slab_exchange_close(exchange));
}

int main(void) {
    start_ranks();
    map_pattern(COUNT + 1);
    map_canvas(TWO_TO(32));
    RUN(every_element_is_reduced);
    RUN(every_element_is_redistributed);
    return finish_ranks();
}
