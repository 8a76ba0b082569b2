/* The callbacks of a transport make mischief at each step of an exchange, and fail at each step of
 * its planning. A run that fails keeps memory, so that is left to allocation/exchanges.c. */
#include "mischief.h"
#include "two_ranks.h"

enum { HALF = CELLS / 2, NO_STEP = -1 };

static hid_t ids[2][IDS], running;
static int mischief, chosen_step, steps, planning_steps, fails;

static const char *step(int rank) {
    if (rank != 0 || steps++ != chosen_step) return NULL;
    make_mischief(mischief, ids[0]);
    if (mischief == CLOSES_LIBRARY) forget_ids(ids[1]);
    if (mischief == CALLS_AGAIN && running >= 0) {
        CHECK_FAILS(h5slab_exchange_test(running), "another call");
        CHECK_FAILS(h5slab_exchange_close(running), "another call");
    }
    return fails ? "the wire broke" : NULL;
}

/* Each rank has one half of a line, and wants every second element of all of it. */
static void play(const h5slab_transport_t *transport) {
    int rank = transport->rank;
    hid_t *own = ids[rank];
    long long wanted[HALF] = {0};
    forget_ids(own);
    for (int i = SPACE_ID; i <= OTHER_SPACE_ID; i++)
        own[i] = H5Screate_simple(1, DIMS(CELLS), NULL);
    own[SRC_TYPE_ID] = H5Tcopy(H5T_NATIVE_INT);
    own[DST_TYPE_ID] = H5Tcopy(H5T_NATIVE_LLONG);
    own[DXPL_ID] = H5Pcreate(H5P_DATASET_XFER);
    with_slab(own[SPACE_ID], DIMS(rank * HALF), NULL, DIMS(HALF));
    with_slab(own[OTHER_SPACE_ID], DIMS(rank), DIMS(2), DIMS(HALF));
    h5slab_part_t have = {0, own[SPACE_ID], H5S_ALL, own[SRC_TYPE_ID]};
    h5slab_part_t want = {0, own[OTHER_SPACE_ID], H5S_BLOCK, own[DST_TYPE_ID]};

    hid_t exchange = h5slab_exchange_create(transport, 1, &have, 1, &want);
    if (exchange < 0) {
        CHECK(fails);
        check_fails(
            HERE, "h5slab_exchange_create", exchange,
            (const char *const[]){"transport", rank ? "has left|wire broke" : "wire broke", NULL});
    } else {
        CHECK(!fails);
        if (rank == 0) running = exchange, planning_steps = steps;
        CHECK_OK(h5slab_exchange_run(exchange, (const void *[]){source}, (void *[]){wanted}));
        for (int i = 0; i < HALF; i++) CHECK_EQ(wanted[i], 2 * i + rank);
        H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
        CHECK(h5slab_exchange_close(exchange) >= 0 || mischief == CLOSES_LIBRARY);
    }
    close_ids(own);
}

static void exchange_once(void) {
    long long open_before = open_ids();
    describe_case("step %d, mischief %d%s", chosen_step, mischief, fails ? ", failing" : "");
    steps = 0;
    running = H5I_INVALID_HID;
    on_two_ranks(play);
    CHECK(ranks[0].closings == 1 && ranks[1].closings == 1);
    CHECK_EQ(open_ids(), open_before);
}

static void a_transport_may_make_mischief_or_fail_at_every_step(void) {
    before_transport_call = step;
    set_control("mpi_staging_bytes", 4096);
    for (int shares_memory = 0; shares_memory < 2; shares_memory++) {
        set_control("mpi_shared_memory", shares_memory);
        chosen_step = NO_STEP, mischief = NO_MISCHIEF, fails = 0;
        exchange_once();
        const int all = steps, planning = planning_steps;
        CHECK(0 < planning && planning < all);
        for (chosen_step = 0; chosen_step < all; chosen_step++)
            for (mischief = CLOSES_ALL; mischief <= NO_MISCHIEF; mischief++) {
                fails = mischief == NO_MISCHIEF && chosen_step < planning;
                exchange_once();
            }
    }
}

int main(void) {
    RUN(a_transport_may_make_mischief_or_fail_at_every_step);
    return finish();
}
