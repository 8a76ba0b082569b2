/* What all of libh5slab_mpi shares: errors and controls.
 * Ranks: 2 */
#include "../../mpi/common.c"

#include "ranks.h"

static int commit_nothing(void) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    return CALL_MPI("commit_nothing", MPI_Type_commit, &type) ? 0 : -1;
}

static int needs_mpi(void) { return h5slab_mpi_can_use("needs_mpi", MPI_COMM_SELF) ? 0 : -1; }

static int fail_then_close(hid_t space) {
    h5slab_mpi_fail("fail_then_close", "%s of %d", "100%s", 7);
    h5slab_mpi_close(H5Sclose, space);
    h5slab_mpi_close(H5Sclose, H5I_INVALID_HID);
    return -1;
}

static void mpi_must_be_initialized(void) { CHECK_FAILS(needs_mpi(), "not initialized"); }

static void mpi_must_not_be_finalized(void) { CHECK_FAILS(needs_mpi(), "is finalized"); }

static void errors_of_mpi_reach_the_stack(void) {
    CHECK_OK(needs_mpi());
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK_FAILS(commit_nothing(), "MPI_Type_commit failed", "invalid datatype");
}

static void closing_keeps_the_error(void) {
    hid_t space = H5Screate(H5S_SCALAR);
    CHECK_FAILS(fail_then_close(space), "100%s of 7");
    CHECK(H5Sclose(space) < 0);
}

static void controls_are_the_cores(void) {
    int index;
    CHECK_OK(h5slab_cvar_get_index("mpi_staging_bytes", &index));
    CHECK_OK(h5slab_cvar_write(index, 12345));
    CHECK_EQ(h5slab_mpi_control("test", "mpi_staging_bytes"), 12345);
    CHECK_FAILS(h5slab_mpi_control("h5slab_mpi_control", "absent"), "no control absent");
}

int main(void) {
    RUN(mpi_must_be_initialized);
    start_ranks();
    RUN(errors_of_mpi_reach_the_stack);
    RUN(closing_keeps_the_error);
    RUN(controls_are_the_cores);
    MPI_Finalize();
    RUN(mpi_must_not_be_finalized);
    return finish();
}
