/* h5slab_plan_runs and h5slab_plan_count_runs. */
#include "brute_force.h"

static void check_case(selection_t from, selection_t to, int pair) {
    if (pair != WIDENED) return;
    trial_t trial = trial_of(from, to, types_of(pair), 0);
    size_t max_runs = 1 + random_below(300), max_bytes = random_below(2) ? SIZE_MAX : 100, k = 0;
    h5slab_paired_run_t runs[300];
    hsize_t position = 0;
    for (long long listed;
         (listed = CHECK_OK(h5slab_plan_runs(trial.plan, &position, max_bytes, max_runs, runs))) > 0;) {
        size_t first = k;
        CHECK(listed <= (long long)max_runs);
        for (const h5slab_paired_run_t *run = runs; run < runs + listed; run++) {
            if (run > runs) CHECK(from.at[k] != from.at[k - 1] + 1 || to.at[k] != to.at[k - 1] + 1);
            for (hsize_t i = 0; i < run->count; i++, k++) {
                CHECK_EQ((hsize_t)run->src_offset + i * sizeof(int), from.at[k] * sizeof(int));
                CHECK_EQ((hsize_t)run->dst_offset + i * sizeof(double), to.at[k] * sizeof(double));
            }
        }
        CHECK_EQ(position, k);
        CHECK((k - first) * (from.kind == PACKED ? sizeof(int) : sizeof(double)) <= max_bytes);
    }
    CHECK_EQ(k, from.count);
    for (int is_part = 0; is_part < 2; is_part++) {
        size_t first = is_part * random_below(k), end = is_part ? first + 1 + random_below(k - first) : k;
        size_t bytes = (end - first) * (from.kind == PACKED ? sizeof(int) : sizeof(double)), count = 1;
        for (size_t i = first + 1; i < end; i++)
            count += from.at[i] != from.at[i - 1] + 1 || to.at[i] != to.at[i - 1] + 1;
        CHECK_EQ(h5slab_plan_count_runs(trial.plan, first, is_part ? bytes : SIZE_MAX), count);
    }
    CHECK_EQ(h5slab_plan_count_runs(trial.plan, k, SIZE_MAX), 0);
    CHECK_OK(H5Dplan_run(trial.plan, trial.src, trial.dst));
    check_and_close(&trial);
}

static void every_pair_of_layouts(void) {
    for_each_case(3, 3, check_case);
    for_each_case(7, 331, check_case);
}

static void regular_runs_are_counted_without_being_listed(void) {
    const hsize_t size = TWO_TO(20);
    hid_t space = with_slab(SPACE(2 * size, 2 * size), DIMS(0, 0), DIMS(2, 2), DIMS(size, size));
    hid_t plan = CHECK_OK(H5Dplan_create(space, H5T_NATIVE_INT, H5S_ALL, H5T_NATIVE_INT, H5P_DEFAULT));
    CHECK_EQ(h5slab_plan_count_runs(plan, 0, SIZE_MAX), size * size);
    CHECK_EQ(h5slab_plan_count_runs(plan, 5, SIZE_MAX), size * size - 5);
    CHECK_FAILS(h5slab_plan_count_runs(plan, size * size + 1, SIZE_MAX), "position");
    CHECK_OK(H5Dplan_close(plan));
}

static void refusals(void) {
    hid_t plan = CHECK_OK(H5Dplan_create(strided(0, 2, 4), H5T_NATIVE_INT, H5S_BLOCK, H5T_NATIVE_INT, H5P_DEFAULT));
    h5slab_paired_run_t run;
    hsize_t position = 0;
    CHECK_FAILS(h5slab_plan_runs(plan, &position, 64, 0, &run), "max_runs");
    CHECK_FAILS(h5slab_plan_runs(plan, &position, 3, 1, &run), "small");
    CHECK_FAILS(h5slab_plan_runs(plan, &position, 64, 1, NULL), "runs", "null");
    CHECK_FAILS(h5slab_plan_runs(plan, NULL, 64, 1, &run), "position", "null");
    CHECK_EQ(position, 0);
    CHECK_FAILS(h5slab_plan_runs(plan, &(hsize_t){5}, 64, 1, &run), "position");
    CHECK_OK(H5Dplan_close(plan));
}

int main(void) {
    RUN(every_pair_of_layouts);
    RUN(regular_runs_are_counted_without_being_listed);
    RUN(refusals);
    return finish();
}
