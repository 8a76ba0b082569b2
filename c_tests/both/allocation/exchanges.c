/* One of two ranks runs out of memory in an exchange, or its transport fails in a run. */
#include "inputs.h"

#include "two_ranks.h"

enum { MANY_PARTS = 520 };

static h5slab_part_t have[2][MANY_PARTS], want[2];
static size_t have_count, want_count[2];
static const void *have_bufs[MANY_PARTS];
static void *const want_bufs[2] = {out, out + GRID / 2};
static h5slab_memory_t memories[MANY_PARTS];
static hid_t exchanges[2];
static long long results[2];

/* Returns the lower result. The ranks take turns, so their requests have one order. */
static long long on_both(void (*rank_part)(const h5slab_transport_t *)) {
    on_two_ranks(rank_part);
    return results[0] < results[1] ? results[0] : results[1];
}

static void create(const h5slab_transport_t *transport) {
    int rank = transport->rank;
    results[rank] = exchanges[rank] =
        h5slab_exchange_create(transport, have_count, have[rank], want_count[rank], &want[rank]);
    if (results[rank] >= 0) return;
    check_out_of_memory(HERE, "h5slab_exchange_create", results[rank]);
    CHECK_EQ(ranks[rank].closings, 1);
}

static int is_placed, refusals;

static void run(const h5slab_transport_t *transport) {
    int rank = transport->rank;
    CHECK_OK(h5slab_exchange_start(exchanges[rank], have_bufs, &want_bufs[rank],
                                   is_placed ? memories : NULL, NULL));
    results[rank] = h5slab_exchange_wait(exchanges[rank]);
    if (results[rank] >= 0) return;
    check_fails(HERE, "h5slab_exchange_wait", results[rank],
                (const char *const[]){"out of memory|own run failed", NULL});
    CHECK_OK(H5Eclear2(H5E_DEFAULT));
    refusals++;
}

static hid_t half_of(hid_t space, int rank) {
    hsize_t dims[2];
    CHECK_OK(H5Sget_simple_extent_dims(space, dims, NULL));
    space = keep(H5Screate_simple(2, dims, NULL));
    return with_slab(space, DIMS(rank * dims[0] / 2, 0), NULL, DIMS(dims[0] / 2, dims[1]));
}

static void set_buffers(void) {
    reset_grids();
    for (size_t i = 0; i < MANY_PARTS; i++) have_bufs[i] = in + i;
}

static void large_selections(void) {
    hid_t wanted = selection(0);
    set_buffers();
    have_count = want_count[0] = 1, want_count[1] = 0;
    for (int rank = 0; rank < 2; rank++) {
        *have[rank] = (h5slab_part_t){0, half_of(wanted, rank), H5S_ALL, H5T_NATIVE_INT};
        want[rank] = (h5slab_part_t){0, wanted, H5S_BLOCK, H5T_NATIVE_FLOAT};
    }
}

/* Each rank has one element of an array of two, and wants both. */
static void one_element_each(void) {
    hid_t both = keep(H5Screate_simple(1, DIMS(2), NULL));
    set_buffers();
    have_count = want_count[0] = want_count[1] = 1;
    for (int rank = 0; rank < 2; rank++) {
        hid_t own = keep(with_slab(H5Scopy(both), DIMS(rank), NULL, DIMS(1)));
        *have[rank] = (h5slab_part_t){0, own, H5S_BLOCK, H5T_NATIVE_INT};
        want[rank] = (h5slab_part_t){0, both, H5S_BLOCK, H5T_NATIVE_INT};
    }
}

static void large_types(void) {
    hid_t type = fresh(wide_record, 0), other = fresh(wide_record, 1);
    one_element_each();
    for (int rank = 0; rank < 2; rank++) have[rank]->type = type, want[rank].type = other;
}

/* Each element of the last array is a part. Rank 0 wants all of them. */
static void many_parts(void) {
    static hid_t elements[2 * MANY_PARTS];
    hid_t all = keep(H5Screate_simple(1, DIMS(LENGTH(elements)), NULL));
    set_buffers();
    have_count = MANY_PARTS, want_count[0] = 1, want_count[1] = 0;
    for (size_t i = 0; i < LENGTH(elements); i++) {
        if (!elements[i]) elements[i] = with_slab(H5Scopy(all), DIMS(i), NULL, DIMS(1));
        have[i % 2][i / 2] = (h5slab_part_t){1023, elements[i], H5S_BLOCK, H5T_NATIVE_INT};
    }
    want[0] = (h5slab_part_t){1023, all, H5S_BLOCK, H5T_NATIVE_INT};
}

/* A point that is listed n times is in n shares. */
static void repeated_point(void) {
    static const hsize_t zeros[100];
    one_element_each();
    want[0].space = keep(with_points(H5Scopy(want[0].space), LENGTH(zeros), zeros));
}

static void (*make_parts)(void);

static void run_and_close(void) {
    CHECK_OK(on_both(run));
    for (int rank = 0; rank < 2; rank++) CHECK_OK(h5slab_exchange_close(exchanges[rank]));
}

static void planning(void) {
    make_parts();
    if (ATTEMPT_NAMED("h5slab_exchange_create", on_both(create)) >= 0)
        run_and_close();
    else if (play != SKIPPED)
        CHECK(results[0] < 0 && results[1] < 0);
    note_out();
}

/* Each rank has every second column, backwards, and the other's as ghosts. */
static void plan_reverse_halo(const h5slab_transport_t *transport) {
    enum { OWN = 700, ALL = 2 * OWN };
    static hsize_t columns[ALL];
    const int rank = transport->rank;
    for (int k = 0; k < ALL; k++) columns[k] = ALL - 1 - 2 * (k % OWN) - (k / OWN + rank) % 2;
    const h5slab_box_t box = {.size = sizeof box, .type = H5T_NATIVE_INT, .rank = 2, .fields = 200,
                              .dims = DIMS(3, ALL), .count = DIMS(3, OWN), .width_above = DIMS(0, OWN),
                              .columns = columns, .column_dimension = 1};
    const h5slab_exchange_options_t sum = {sizeof sum, H5SLAB_OP_SUM, 0};
    results[rank] = exchanges[rank] = h5slab_exchange_plan_halo(transport, 1, &box, &sum);
    if (results[rank] < 0) check_out_of_memory(HERE, "h5slab_exchange_plan_halo", results[rank]);
}

static void planning_a_halo(void) {
    if (ATTEMPT_NAMED("h5slab_exchange_plan_halo", on_both(plan_reverse_halo)) >= 0)
        for (int rank = 0; rank < 2; rank++) CHECK_OK(h5slab_exchange_close(exchanges[rank]));
    else if (play != SKIPPED)
        CHECK(results[0] < 0 && results[1] < 0);
}

static void planning_fails_on_both_ranks(void) {
    set_control("mpi_staging_bytes", 1 << 16);
    set_control("mpi_shared_memory", 0);
    /* A failure leaves nothing that a second try could find, and planning takes long. */
    last_play = ONE_REFUSED;
    make_parts = large_selections;
    REFUSE_FOR_SELECTIONS(planning);
    make_parts = large_types;
    REFUSE_EACH(planning);
    make_parts = repeated_point;
    REFUSE_EACH(planning);
    make_parts = many_parts;
    REFUSE_EACH(planning);
    REFUSE_EACH(planning_a_halo);
}

/* The next run is as good as ever. */
static void a_run_fails_and_no_rank_waits(void) {
    static int right[GRID];
    many_parts();
    for (is_placed = 0; is_placed < 2; is_placed++) {
        const long blocks = live_blocks;
        long requests = 0;
        for (long refused = -1; refused < requests; refused++) {
            describe_case("%s, request %ld", is_placed ? "placed" : "not placed", refused);
            CHECK_OK(on_both(create));
            refusals = 0;
            refuse_requests(refused, refused);
            on_both(run);
            if (refused < 0) requests = large_requests, memcpy(right, out, sizeof out);
            stop_refusing();
            CHECK_EQ(refusals > 0, refused >= 0);
            reset_grids();
            run_and_close();
            CHECK_EQ(memcmp(out, right, sizeof out), 0);
        }
        CHECK(requests > 0);
        if (is_placed) CHECK_EQ(live_blocks, blocks);
    }
    is_placed = 0;
    close_kept();
}

static int steps, failing_step;

static const char *fail_at_step(int rank) {
    return rank == 0 && steps++ == failing_step ? long_text() : NULL;
}

static void run_over_failing_transport(const h5slab_transport_t *transport) {
    int rank = transport->rank;
    results[rank] = h5slab_exchange_run(exchanges[rank], have_bufs, &want_bufs[rank]);
    if (results[rank] < 0) {
        check_fails(HERE, "h5slab_exchange_run", results[rank],
                    (const char *const[]){rank ? "has left" : "xxx...", NULL});
        CHECK_FAILS(h5slab_exchange_run(exchanges[rank], have_bufs, &want_bufs[rank]),
                    "can only be closed");
    }
    CHECK_OK(h5slab_exchange_close(exchanges[rank]));
    CHECK_EQ(ranks[rank].closings, 1);
}

/* Only staging memory that the transport may still be using stays allocated: two blocks a rank. */
static void the_transport_fails_at_each_step_of_a_run(void) {
    shape = ragged_rows;
    large_selections();
    want_count[1] = 1;
    set_control("mpi_staging_bytes", 4096);
    for (int shares_memory = 0; shares_memory < 2; shares_memory++) {
        set_control("mpi_shared_memory", shares_memory);
        int all = 0;
        for (failing_step = -1; failing_step < all; failing_step++) {
            describe_case("sharing %d, step %d", shares_memory, failing_step);
            const long blocks = live_blocks;
            CHECK_OK(on_both(create));
            steps = 0, before_transport_call = fail_at_step;
            on_both(run_over_failing_transport);
            before_transport_call = NULL;
            CHECK_EQ(results[0] < 0, failing_step >= 0);
            if (failing_step < 0)
                all = steps;
            else
                CHECK(live_blocks <= blocks + 4);
        }
        CHECK(all > 10);
    }
    close_kept();
}

/* The rank that asks for an id first takes the last. */
static void no_rank_has_an_exchange_unless_both_have(void) {
    static hid_t open[1000];
    size_t count = 0;
    one_element_each();
    refuse_requests(0, LONG_MAX);
    set_control("mpi_shared_memory", 0);
    want_count[0] = want_count[1] = 0;
    while (count < LENGTH(open) && on_both(create) >= 0)
        open[count++] = exchanges[0], open[count++] = exchanges[1];
    CHECK(count > 0 && count < LENGTH(open));
    CHECK_OK(h5slab_exchange_close(open[--count]));
    on_both(create);
    stop_refusing();
    CHECK(results[0] < 0 && results[1] < 0);
    while (count > 0) CHECK_OK(h5slab_exchange_close(open[--count]));
    close_kept();
}

static void claim_many_ranks(const h5slab_transport_t *transport) {
    h5slab_transport_t claimed = *transport;
    claimed.ranks = 1000;
    create(&claimed);
}

static void there_is_no_room_to_list_the_letters(void) {
    one_element_each();
    for (long rank = 0; rank < 2; rank++) {
        refuse_requests(rank, rank);
        on_both(claim_many_ranks);
        CHECK(stop_refusing() == 2 && results[0] < 0 && results[1] < 0);
    }
    close_kept();
}

int main(void) {
    RUN(planning_fails_on_both_ranks);
    RUN(a_run_fails_and_no_rank_waits);
    RUN(the_transport_fails_at_each_step_of_a_run);
    RUN(there_is_no_room_to_list_the_letters);
    RUN(no_rank_has_an_exchange_unless_both_have);
    return finish();
}
