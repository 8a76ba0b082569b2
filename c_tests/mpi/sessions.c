/* Every call before MPI_Init and after MPI_Finalize: it works in a session, and an MPI that has no
 * sessions refuses it. In the session of a lone rank, MPICH 4.0 crashes in any MPI_Test.
 * Ranks: 1 2 3 */
#include "../../mpi/running.h"
#include "fixture.h"
#include "ranks.h"

static const char *state;

static herr_t keep_first(const h5slab_mpi_run_t *runs, size_t count, void *first) {
    *(h5slab_mpi_run_t *)first = runs[0];
    return (herr_t)count;
}

static void the_world_is_refused(void) {
    hid_t two = SPACE(2), type = H5T_NATIVE_INT;
    CHECK_FAILS(h5slab_mpi_allreduce(two, source, type, two, destination, type, H5SLAB_OP_SUM,
                                     MPI_COMM_WORLD, NULL), state);
    CHECK_FAILS(h5slab_mpi_reduce(two, source, type, two, destination, type, H5SLAB_OP_SUM, 0,
                                  MPI_COMM_SELF, NULL), state);
}

#if HAS_SESSIONS
static MPI_Session session;
static MPI_Comm comm;
static int rank, ranks;

static void open_session(const char *tag) {
    MPI_Group group;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, tag, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&group);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
}

static void close_session(void) {
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
}

static void datatypes_are_made_and_decoded(void) {
    MPI_Datatype made, basic;
    h5slab_mpi_run_t run;
    hsize_t count;
    CHECK_OK(h5slab_mpi_type(strided(1, 2, 3), H5T_NATIVE_INT, &made));
    MPI_Sendrecv(source, 1, made, rank, 0, destination, 3, MPI_INT, rank, 0, comm, MPI_STATUS_IGNORE);
    CHECK_ARRAY(int, destination, 1, 3, 5, UNSET);
    CHECK(h5slab_mpi_basic_count(made, &count, &basic) == 1 && count == 3 && basic == MPI_INT);
    CHECK(h5slab_mpi_runs(made, 1, NULL, 8, keep_first, &run) == 3 && run.offset == sizeof(int));
    MPI_Type_free(&made);
}

static void reductions_work(void) {
    hid_t odd = strided(1, 2, 2), type = H5T_NATIVE_INT;
    double mine = rank, most;
    CHECK_OK(h5slab_mpi_reduce(odd, source, type, H5S_BLOCK, destination, type, H5SLAB_OP_SUM, 0, comm, NULL));
    CHECK_ARRAY(int, destination, rank ? UNSET : ranks, rank ? UNSET : 3 * ranks);
    CHECK_OK(h5slab_mpi_allreduce(SPACE(1), &mine, H5T_NATIVE_DOUBLE, H5S_ALL, &most, H5T_NATIVE_DOUBLE,
                                  H5SLAB_OP_MAX, comm, NULL));
    CHECK(most == ranks - 1);
}

static void an_exchange_passes_elements_round(void) {
    hsize_t mine = 2 * (hsize_t)rank, next = 2 * (hsize_t)((rank + 1) % ranks);
    h5slab_part_t have = {.space = strided(mine, 1, 2), .mem_space = H5S_ALL, .type = H5T_NATIVE_INT};
    h5slab_part_t want = {.space = strided(next, 1, 2), .mem_space = H5S_BLOCK, .type = H5T_NATIVE_INT};
    source[mine] = 100 + rank;
    hid_t exchange = CHECK_OK(h5slab_mpi_exchange_create(comm, 1, &have, 1, &want));
    CHECK_OK(h5slab_exchange_run(exchange, (const void *[]){source}, (void *[]){destination}));
    CHECK_ARRAY(int, destination, 100 + (rank + 1) % ranks, (int)next + 1, UNSET);
    CHECK_OK(h5slab_exchange_close(exchange));
}

static void run_all(void) {
    RUN(the_world_is_refused);
    RUN(datatypes_are_made_and_decoded);
    RUN(reductions_work);
    RUN(an_exchange_passes_elements_round);
}

int main(void) {
    state = "not initialized";
    RUN(the_world_is_refused);
    open_session("first");
    run_all();
    start_ranks();
    MPI_Finalize();
    state = "finalized";
    run_all();
    close_session();
    /* MPICH 4.0 crashes if it starts again. */
#if !defined MPICH_NUMVERSION || MPICH_NUMVERSION >= 50000000
    open_session("second");
    run_all();
    close_session();
#endif
    return finish();
}
#else
static void the_other_calls_are_refused(void) {
    MPI_Datatype made;
    h5slab_mpi_run_t run;
    CHECK_FAILS(h5slab_mpi_type(SPACE(4), H5T_NATIVE_INT, &made), state);
    CHECK_FAILS(h5slab_mpi_basic_count(MPI_INT, NULL, NULL), state);
    CHECK_FAILS(h5slab_mpi_runs(MPI_INT, 1, NULL, 1, keep_first, &run), state);
    CHECK_FAILS(h5slab_mpi_exchange_create(MPI_COMM_WORLD, 0, NULL, 0, NULL), state);
}

int main(void) {
    state = "not initialized";
    RUN(the_world_is_refused);
    RUN(the_other_calls_are_refused);
    start_ranks();
    MPI_Finalize();
    state = "finalized";
    RUN(the_world_is_refused);
    RUN(the_other_calls_are_refused);
    return finish();
}
#endif
