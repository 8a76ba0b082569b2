/* The exchanges of one communicator share a private one. Ranks: 2 */
#include "tuning.h"
#include "fixture.h"
#include "ranks.h"

/* More than MPICH has communicators, and more than one of ours has tags. */
enum { MANY = 2500, MORE_THAN_THE_TAGS = 33000 };

static hid_t elements[2];

static hid_t plan_swap(MPI_Comm comm) {
    const h5slab_part_t have = {0, elements[world_rank], H5S_BLOCK, H5T_NATIVE_INT};
    const h5slab_part_t want = {0, elements[!world_rank], H5S_BLOCK, H5T_NATIVE_INT};
    return CHECK_OK(h5slab_mpi_exchange_create(comm, 1, &have, 1, &want));
}

/* The ranks start them in opposite orders, so only their tags keep them apart. */
static void swap_and_close(const hid_t *exchanges, int count) {
    static int mine[MANY], theirs[MANY];
    for (int k = 0; k < count; k++) {
        const int i = world_rank ? k : count - 1 - k;
        mine[i] = 2 * i + world_rank;
        CHECK_OK(h5slab_exchange_start(exchanges[i], (const void *[]){&mine[i]}, (void *[]){&theirs[i]}, NULL, NULL));
    }
    for (int i = 0; i < count; i++) {
        CHECK_OK(h5slab_exchange_wait(exchanges[i]));
        CHECK_EQ(theirs[i], 2 * i + !world_rank);
        CHECK_OK(h5slab_exchange_close(exchanges[i]));
    }
}

static void thousands_are_open_at_once(void) {
    static hid_t exchanges[MANY];
    MPI_Comm alone, between;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank, 0, &alone);
    MPI_Intercomm_create(alone, 0, MPI_COMM_WORLD, !world_rank, 0, &between);
    for (int is_inter = 0; is_inter < 2; is_inter++) {
        for (int i = 0; i < MANY; i++) exchanges[i] = plan_swap(is_inter ? between : MPI_COMM_WORLD);
        swap_and_close(exchanges, MANY);
    }
    MPI_Comm_free(&between), MPI_Comm_free(&alone);
}

static void tags_do_not_run_out(void) {
    hid_t exchanges[2] = {plan_swap(MPI_COMM_WORLD)};
    for (int i = 0; i < MORE_THAN_THE_TAGS; i++)
        CHECK(h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, NULL, 0, NULL) < 0);
    exchanges[1] = plan_swap(MPI_COMM_WORLD);
    swap_and_close(exchanges, 2);
}

static void closing_the_last_gives_the_communicator_back(void) {
    for (int i = 0; i < MANY; i++) {
        MPI_Comm comm;
        MPI_Comm_split(MPI_COMM_WORLD, 0, i % 2 ? -world_rank : world_rank, &comm);
        hid_t exchange = plan_swap(comm);
        MPI_Comm_free(&comm);
        swap_and_close(&exchange, 1);
    }
}

static void a_freed_handle_may_come_back_with_other_ranks(void) {
    hid_t exchanges[4];
    for (int i = 0; i < 4; i++) {
        MPI_Comm comm;
        MPI_Comm_split(MPI_COMM_WORLD, 0, i < 2 ? -world_rank : world_rank, &comm);
        exchanges[i] = plan_swap(comm);
        MPI_Comm_free(&comm);
    }
    swap_and_close(exchanges, 4);
}

static void one_rank_may_close_before_the_next_is_planned(void) {
    hid_t first = plan_swap(MPI_COMM_WORLD);
    if (world_rank == 0) CHECK_OK(h5slab_exchange_close(first));
    hid_t second = plan_swap(MPI_COMM_WORLD);
    if (world_rank != 0) CHECK_OK(h5slab_exchange_close(first));
    swap_and_close(&second, 1);
}

static void with_elements(void (*test)(void)) {
    for (int i = 0; i < 2; i++) elements[i] = with_slab(SPACE(2), DIMS(i), NULL, DIMS(1));
    test();
}

static void they_are_shared(void) {
    set_control("mpi_shared_memory", 0);
    with_elements(thousands_are_open_at_once);
    with_elements(tags_do_not_run_out);
    with_elements(closing_the_last_gives_the_communicator_back);
    with_elements(a_freed_handle_may_come_back_with_other_ranks);
    with_elements(one_rank_may_close_before_the_next_is_planned);
}

int main(void) {
    start_ranks();
    RUN(they_are_shared);
    return finish_ranks();
}
