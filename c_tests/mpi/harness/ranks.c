#include "ranks.h"

int world_rank, world_size;

void start_ranks(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
}

int finish_ranks(void) {
    MPI_Finalize();
    return finish();
}
