/* One message of more than 2^32 elements, in datatypes from h5slab_mpi_type. Ranks: 2 */
#include "mappings.h"
#include "ranks.h"

enum { WIDTH = 10000, PITCH = 10240, ROWS = 429497 };
#define COUNT ((hsize_t)ROWS * WIDTH)

static void rows_arrive_as_one_run(void) {
    hid_t space = world_rank == 0 ? with_slab(SPACE(ROWS, PITCH), DIMS(0, 0), NULL, DIMS(ROWS, WIDTH))
                                  : with_slab(SPACE(COUNT + 3), DIMS(3), NULL, DIMS(COUNT));
    MPI_Datatype type;
    CHECK(COUNT > TWO_TO(32));
    CHECK_OK(h5slab_mpi_type(space, H5T_NATIVE_UCHAR, &type));
    if (world_rank == 0) {
        map_pattern((hsize_t)ROWS * PITCH);
        MPI_Send(pattern, 1, type, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Status status;
        MPI_Count received;
        map_canvas(TWO_TO(32));
        MPI_Recv(canvas, 1, type, 0, 0, MPI_COMM_WORLD, &status);
        MPI_Get_elements_x(&status, type, &received);
        CHECK_EQ(received, COUNT);
        CHECK_CANVAS(COUNT + 3, at < 3 ? UNTOUCHED : pattern_at((at - 3) / WIDTH * PITCH + (at - 3) % WIDTH));
    }
    MPI_Type_free(&type);
}

int main(void) {
    start_ranks();
    RUN(rows_arrive_as_one_run);
    return finish_ranks();
}
