/* Stores that bypass the cache give the same bytes, and are used where they should be. */
#include "brute_force.h"

/* Copies of up to this size take a short way that never streams. */
enum { SMALL_BYTES = 16384 };

/* Only the kernels for AVX2 and AVX-512 have such stores. */
#ifdef __x86_64__
static int can_stream(void) { return control("simd") > 0; }
#else
static int can_stream(void) { return 0; }
#endif

/* Returns how many bytes were streamed. */
static size_t run(trial_t *trial) {
    reset("bytes_stream");
    reset("bytes_moved");
    CHECK_OK(H5Dplan_run(trial->plan, trial->src, trial->dst));
    CHECK_EQ(count_of("bytes_moved"), trial->output_bytes);
    return (size_t)count_of("bytes_stream");
}

static void check_case(selection_t from, selection_t to, int pair) {
    types_t types = types_of(pair);
    trial_t trial = trial_of(from, to, types, random_below(LINE));
    size_t streamed = run(&trial);
    if (types.convert || trial.output_bytes > SMALL_BYTES) {
        int is_packed = to.kind == PACKED || to.kind == ONE_RUN;
        int says_so = plan_says(trial.plan, "bypass the cache");
        CHECK_EQ(streamed, says_so ? trial.output_bytes : 0);
        if (is_packed && (from.kind == PACKED || from.kind == ONE_RUN))
            CHECK_EQ(says_so, can_stream() && pair != PARTIAL_RECORDS);
        if (to.kind == LATTICE || to.kind == POINTS) CHECK(!says_so);
    }
    check_and_close(&trial);
}

static void every_layout_and_conversion(void) {
    for_each_case(3, 3, check_case);
    for_each_case(7, 1031, check_case);
    set_control("threads", 3);
    set_control("thread_bytes", 1);
    for_each_case(131, 37, check_case);
    set_control("threads", 1);
}

static void check_streams(selection_t from, selection_t to, types_t types, size_t shift) {
    trial_t trial = trial_of(from, to, types, shift);
    CHECK_EQ(run(&trial), can_stream() ? trial.output_bytes : 0);
    CHECK_EQ(plan_says(trial.plan, "bypass the cache"), can_stream());
    check_and_close(&trial);
}

static void every_place_in_a_cache_line(void) {
    selection_t rows = selection_of(ROWS, 17, 1031), long_rows = selection_of(ROWS, 3, 2053);
    selection_t packed = selection_of(PACKED, 17, 1031), runs = selection_of(LONG_RAGGED, 17, 1031);
    selection_t packed_too = selection_of(ONE_RUN, 17, 1031), long_packed = selection_of(PACKED, 3, 2053);
    for (size_t shift = 0; shift < LINE; shift += (LINE / SCALED(LINE)) | 1) {
        describe_case("shift %zu", shift);
        check_streams(rows, packed, types_of(BYTES), shift);
        check_streams(packed, rows, types_of(BYTES), shift);
        check_streams(rows, runs, types_of(INTS), shift);
        check_streams(packed, packed_too, types_of(RECORDS), shift);
        check_streams(long_rows, long_packed, types_of(WIDENED), shift);
    }
    free(rows.at), free(packed.at), free(runs.at), free(packed_too.at);
    free(long_rows.at), free(long_packed.at);
}

/* From less than a line to just over two blocks. */
static void every_length_of_the_last_block(void) {
    for (size_t count = 1; count < 530; count++) {
        describe_case("%zu elements", count);
        selection_t from = selection_of(ONE_RUN, 1, count), to = selection_of(PACKED, 1, count);
        check_streams(from, to, types_of(WIDENED), random_below(LINE));
        free(from.at), free(to.at);
        close_owned_spaces();
    }
}

static void elements_of_any_size(void) {
    const hsize_t sizes[] = {63, 65, 511, 512, 513, 1023, 1024, 2049, 9001};
    selection_t from = selection_of(POINTS, 1, 301), to = selection_of(PACKED, 1, 301);
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        describe_case("%d bytes", (int)sizes[i]);
        hid_t type = CHECK_OK(H5Tarray_create2(H5T_NATIVE_UCHAR, 1, &sizes[i]));
        trial_t trial = trial_of(from, to, (types_t){type, type, NULL}, random_below(LINE));
        size_t streamed = run(&trial);
        CHECK_EQ(streamed, plan_says(trial.plan, "bypass the cache") ? trial.output_bytes : 0);
        check_and_close(&trial);
        CHECK_OK(H5Tclose(type));
    }
    free(from.at), free(to.at);
}

static void the_threshold_is_the_size_of_the_output(void) {
    selection_t from = selection_of(ONE_RUN, 7, 1031), to = selection_of(PACKED, 7, 1031);
    trial_t trial = trial_of(from, to, types_of(WIDENED), 0);
    set_control("stream_bytes", (int64_t)trial.output_bytes + 1);
    CHECK_EQ(run(&trial), 0);
    set_control("stream_bytes", (int64_t)trial.output_bytes);
    CHECK_EQ(run(&trial), can_stream() ? trial.output_bytes : 0);
    set_control("stream_bytes", 0);
    check_and_close(&trial);
    free(from.at), free(to.at);
}

static void pieces_are_streamed_too(void) {
    selection_t from = selection_of(ONE_RUN, 7, 1031), to = selection_of(PACKED, 7, 1031);
    trial_t trial = trial_of(from, to, types_of(WIDENED), 5);
    reset("bytes_stream");
    hsize_t position = 0;
    while (CHECK_OK(H5Dplan_next(trial.plan, trial.src, trial.dst + position * sizeof(double),
                                 &position, 5003)) > 0) {
    }
    CHECK_EQ(count_of("bytes_stream"), can_stream() ? trial.output_bytes : 0);
    check_and_close(&trial);
    free(from.at), free(to.at);
}

int main(void) {
    set_control("threads", 1);
    set_control("stream_bytes", 0);
    RUN(every_layout_and_conversion);
    RUN(every_place_in_a_cache_line);
    RUN(every_length_of_the_last_block);
    RUN(elements_of_any_size);
    RUN(the_threshold_is_the_size_of_the_output);
    RUN(pieces_are_streamed_too);
    return finish();
}
