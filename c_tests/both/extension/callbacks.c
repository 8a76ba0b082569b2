/* Every callback makes every kind of mischief, and fails, at each of its steps in turn. The call
 * must go on as if nothing had happened, or else stop there with an error. transport.c does the
 * same for the callbacks of exchanges. */
#include <stdlib.h>
#include <string.h>

#include "mischief.h"

enum { COUNT = 6, MOST_STEPS = 32 };

/* All that one call did. */
typedef struct {
    int steps;
    /* A sum over what each callback was given. */
    unsigned long long seen[MOST_STEPS];
    int can_fail[MOST_STEPS];
    int out[CELLS];
    long long result;
} transcript_t;

typedef struct {
    const char *name;
    long long (*run)(void);
    void (*make_types)(void);
    int always_fails;
} caller_t;

static hid_t ids[IDS];
static transcript_t *now;
static const caller_t *caller;
static int mischief, fails, chosen_step;
static const transcript_t *outer, *usual;
static int live_blocks;

static void perform(transcript_t *transcript);

static void see(unsigned long long value) {
    now->seen[now->steps] = now->seen[now->steps] * 1000003 + value;
}

static void see_bytes(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) see(((const unsigned char *)bytes)[i]);
}

static void check_same(const transcript_t *found) {
    CHECK_EQ(found->result < 0, usual->result < 0);
    CHECK_EQ(found->steps, usual->steps);
    check_elements(HERE, "seen", found->seen, usual->seen, sizeof *usual->seen, MOST_STEPS);
    check_elements(HERE, "out", found->out, usual->out, sizeof(int), CELLS);
}

/* Each callback ends with this. */
static herr_t step(int can_fail, hid_t lent) {
    if (now->steps == MOST_STEPS - 1) abort();
    now->can_fail[now->steps] = can_fail;
    if (now->steps++ != chosen_step || now != outer) return 0;
    ids[LENT_ID] = lent;
    make_mischief(mischief, ids);
    if (mischief == CALLS_AGAIN) {
        transcript_t inner;
        perform(&inner);
        check_same(&inner);
    }
    return fails ? -1 : 0;
}

#define STEP() step(1, H5I_INVALID_HID)

/* The callbacks. */

static herr_t take_piece(const void *piece, size_t bytes, void *unused) {
    (void)unused;
    see_bytes(piece, bytes);
    return STEP();
}

static herr_t give_piece(const void **piece, size_t *bytes, void *given) {
    *piece = &source[2 * (*(int *)given)++];
    *bytes = 2 * sizeof(int);
    return STEP();
}

static herr_t refill_piece(void *buffer, size_t *bytes, void *given) {
    const void *piece;
    herr_t status = give_piece(&piece, bytes, given);
    memcpy(buffer, piece, *bytes);
    return status;
}

static herr_t take_run(hsize_t *start, hsize_t length, void *unused) {
    see(length);
    return take_piece(start, 2 * sizeof *start, unused);
}

static herr_t take_box(const hsize_t *start, const hsize_t *count, void *unused) {
    see_bytes(start, 2 * sizeof *start);
    return take_piece(count, 2 * sizeof *count, unused);
}

static herr_t take_chunk(const h5slab_chunk_t *chunk, void *unused) {
    /* The chunk must outlast the mischief. */
    herr_t status = take_piece(chunk->origin, 2 * sizeof *chunk->origin, unused);
    if (status < 0) return status;
    hid_t plan = CHECK_OK(h5slab_chunk_plan(chunk, H5SLAB_SIDE_CHUNK, H5T_NATIVE_INT,
                                            H5SLAB_SIDE_MEMORY, H5T_NATIVE_INT, NULL));
    CHECK_OK(H5Dplan_run(plan, source, now->out));
    return H5Dplan_close(plan);
}

static herr_t take_basic_runs(const h5slab_basic_run_t *runs, size_t count, void *has_ids) {
    for (size_t i = 0; i < count; i++) see(runs[i].count << 32 | (hsize_t)runs[i].offset);
    return step(1, has_ids ? runs->basic_type : H5I_INVALID_HID);
}

static herr_t take_loops(const h5slab_loop_t *loops, size_t count, void *unused) {
    hid_t lent = H5I_INVALID_HID;
    (void)unused;
    for (size_t i = 0; i < count; i++) {
        see(loops[i].count << 32 | (hsize_t)loops[i].offset);
        if (loops[i].size) lent = loops[i].basic_type;
    }
    return step(1, lent);
}

static H5T_conv_ret_t handle(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type, void *src,
                             void *dst, void *unused) {
    size_t size = H5Tget_size(dst_type);
    (void)unused;
    see((unsigned)exception << 16 | H5Tget_order(dst_type) << 8 | size);
    see_bytes(src, H5Tget_size(src_type));
    herr_t status = step(1, src_type);
    memset(dst, 7, size);
    return status < 0 ? H5T_CONV_ABORT : H5T_CONV_HANDLED;
}

static void *allocate(size_t size, void *unused) {
    (void)unused;
    see(size);
    if (STEP() < 0) return NULL;
    live_blocks++;
    return malloc(size);
}

static void release(void *block, void *unused) {
    (void)unused;
    step(0, H5I_INVALID_HID);
    live_blocks--;
    free(block);
}

static herr_t on_error(hid_t stack, void *unused) {
    (void)unused;
    see(H5Eget_num(stack) > 0);
    /* An error in the handler would run it again. */
    H5Eset_auto2(stack, NULL, NULL);
    return step(0, H5I_INVALID_HID);
}

/* The types. */

static void same_ints(void) {
    ids[SRC_TYPE_ID] = H5Tcopy(H5T_NATIVE_INT);
    ids[DST_TYPE_ID] = H5Tcopy(H5T_NATIVE_INT);
}

/* Every element but the first two of `source` is too high. */
static void narrowing(void) {
    same_ints();
    CHECK_OK(H5Tset_precision(ids[DST_TYPE_ID], 2));
}

static void wrap_types(hid_t (*wrap)(hid_t)) {
    for (int i = SRC_TYPE_ID; i <= DST_TYPE_ID; i++) {
        hid_t inner = ids[i];
        ids[i] = CHECK_OK(wrap(inner));
        CHECK_OK(H5Tclose(inner));
    }
}

static hid_t record_of(hid_t member) {
    hid_t record = H5Tcreate(H5T_COMPOUND, H5Tget_size(member));
    CHECK_OK(H5Tinsert(record, "only", 0, member));
    return record;
}

/* The callback gets ids that are made for it. */
static void narrowing_records(void) {
    narrowing();
    wrap_types(record_of);
}

static void unmatched_enums(void) {
    same_ints();
    wrap_types(H5Tenum_create);
    CHECK_OK(H5Tenum_insert(ids[SRC_TYPE_ID], "one", &(int){1}));
    CHECK_OK(H5Tenum_insert(ids[DST_TYPE_ID], "one", &(int){2}));
}

static void nested_sequences(void) {
    narrowing();
    wrap_types(H5Tvlen_create);
    wrap_types(H5Tvlen_create);
}

/* The calls. */

#define SPACE_IN ids[SPACE_ID]
#define SPACE_OUT ids[OTHER_SPACE_ID]
#define TYPE_IN ids[SRC_TYPE_ID]
#define TYPE_OUT ids[DST_TYPE_ID]
#define DXPL ids[DXPL_ID]
#define OPTIONS (&(h5slab_plan_options_t){.size = sizeof(h5slab_plan_options_t), .dxpl = DXPL})
#define TWO_INTS 2 * sizeof(int), (int[2]){0}
#define CALLER(name, call) \
    static long long name(void) { return call; }

CALLER(gather_convert,
       H5Dgather_convert(SPACE_IN, source, TYPE_IN, TYPE_OUT, TWO_INTS, take_piece, NULL, DXPL))
CALLER(gather,
       h5slab_gather(SPACE_IN, source, TYPE_IN, TYPE_OUT, TWO_INTS, take_piece, NULL, OPTIONS))
CALLER(scatter_convert,
       H5Dscatter_convert(give_piece, &(int){0}, TYPE_IN, TYPE_OUT, SPACE_OUT, now->out, DXPL))
CALLER(scatter,
       h5slab_scatter(give_piece, &(int){0}, TYPE_IN, TYPE_OUT, SPACE_OUT, now->out, OPTIONS))
CALLER(refill_plain,
       H5Dscatter_buffered(TWO_INTS, TYPE_IN, SPACE_OUT, now->out, refill_piece, &(int){0}))
CALLER(refill_convert, h5slab_scatter_buffered(TWO_INTS, TYPE_IN, TYPE_OUT, SPACE_OUT, now->out,
                                               refill_piece, &(int){0}, OPTIONS))
CALLER(iterate_runs, H5Sselect_iterate(SPACE_IN, take_run, NULL))
CALLER(boxes, h5slab_select_boxes(SPACE_IN, take_box, NULL))
CALLER(chunks, h5slab_split_by_chunk(SPACE_IN, SPACE_OUT, 2, DIMS(2, 2), take_chunk, NULL))
CALLER(basic_runs, h5slab_basic_runs(SPACE_IN, TYPE_IN, NULL, 1, take_basic_runs, ids))
CALLER(loops, h5slab_select_loops(SPACE_IN, TYPE_IN, 100, take_loops, NULL))
CALLER(loops_runs, h5slab_loops_runs(&(h5slab_loop_t){.count = 3, .stride = 8, .size = 4}, 1, NULL,
                                     1, take_basic_runs, NULL))
CALLER(transfer,
       H5Dtransfer_convert(SPACE_IN, source, TYPE_IN, SPACE_OUT, now->out, TYPE_OUT, DXPL))
CALLER(run_plan, H5Dplan_run(ids[PLAN_ID], source, now->out))
CALLER(next_piece, H5Dplan_next(ids[PLAN_ID], source, now->out, &(hsize_t){0}, 1000))
CALLER(wait_request, h5slab_request_wait(h5slab_plan_start(ids[PLAN_ID], source, now->out)))
CALLER(test_request, h5slab_request_test(h5slab_plan_start(ids[PLAN_ID], source, now->out)))
CALLER(reduce, h5slab_reduce(SPACE_IN, source, TYPE_IN, now->out, TYPE_OUT, H5SLAB_OP_MAX, OPTIONS))

static long long refused_transfer(void) {
    CHECK_OK(H5Eset_auto2(H5E_DEFAULT, on_error, NULL));
    return H5Dtransfer(SPACE_IN, source, TYPE_IN, SPACE_OUT, NULL);
}

static hvl_t inner_lists[] = {{1, &source[5]}, {2, &source[1]}, {1, &source[9]}};
static const hvl_t nested_lists[] = {{2, inner_lists}, {1, inner_lists + 2}};

/* Notes and frees what the call has finished, with no call that could disturb its error. */
static void take_lists(hvl_t *lists) {
    for (size_t i = 0, at = 0; i < LENGTH(nested_lists); i++) {
        hvl_t *inner = lists[i].p;
        for (size_t j = 0; j < lists[i].len; at += inner[j++].len) {
            memcpy(&now->out[at], inner[j].p, inner[j].len * sizeof(int));
            free(inner[j].p);
        }
        live_blocks -= (int)lists[i].len + (inner != NULL);
        free(inner);
    }
}

static long long copy_lists(void) {
    hvl_t copies[LENGTH(nested_lists)] = {{0, NULL}};
    CHECK_OK(H5Sselect_all(SPACE_IN));
    CHECK_OK(H5Sset_extent_simple(SPACE_IN, 1, DIMS(LENGTH(copies)), NULL));
    herr_t status =
        H5Dtransfer_convert(SPACE_IN, nested_lists, TYPE_IN, H5S_BLOCK, copies, TYPE_OUT, DXPL);
    take_lists(copies);
    return status;
}

static H5T_conv_ret_t refuse_two(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type,
                                 void *src, void *dst, void *unused) {
    (void)exception, (void)src_type, (void)dst_type, (void)dst, (void)unused;
    return *(int *)src == 2 ? H5T_CONV_ABORT : H5T_CONV_UNHANDLED;
}

/* Frees the half-made first element. */
static long long undo_lists(void) {
    CHECK_OK(H5Pset_type_conv_cb(DXPL, refuse_two, NULL));
    return copy_lists();
}

#ifndef TEST_HOSTED
static herr_t take_element(void *element, hid_t type, unsigned rank, const hsize_t *point,
                           void *unused) {
    (void)unused;
    see_bytes(element, sizeof(int));
    see_bytes(point, rank * sizeof *point);
    return step(1, type == TYPE_IN ? type : H5I_INVALID_HID);
}

static herr_t take_error(unsigned number, const H5E_error2_t *error, void *unused) {
    (void)number, (void)unused;
    /* The strings must outlast the mischief. */
    herr_t status = STEP();
    if (status == 0) see_bytes(error->desc, strlen(error->desc));
    return status;
}

static herr_t take_older_error(int number, H5E_error1_t *error, void *unused) {
    return take_error((unsigned)number, &(H5E_error2_t){.desc = error->desc}, unused);
}

static herr_t on_older_error(void *unused) { return on_error(H5E_DEFAULT, unused); }

static long long refused_gather(void) {
    CHECK_OK(H5Eset_auto1(on_older_error, NULL));
    return H5Dgather(SPACE_IN, NULL, TYPE_IN, TWO_INTS, take_piece, NULL);
}

static void push_errors(hid_t stack) {
    CHECK_OK(H5Eclear2(stack));
    for (int i = 0; i < 3; i++)
        CHECK_OK(H5Epush2(stack, "file", "function", 1, H5E_ERR_CLS, H5E_ARGS, H5E_BADVALUE,
                          "error %d", i));
}

CALLER(gather_bytes, H5Dgather(SPACE_IN, source, TYPE_IN, TWO_INTS, take_piece, NULL))
CALLER(scatter_bytes, H5Dscatter(give_piece, &(int){0}, TYPE_IN, SPACE_OUT, now->out))
CALLER(iterate, H5Diterate(source, TYPE_IN, SPACE_IN, take_element, NULL))
CALLER(walk_stack,
       (push_errors(ids[STACK_ID]), H5Ewalk2(ids[STACK_ID], H5E_WALK_UPWARD, take_error, NULL)))
CALLER(walk_own,
       (push_errors(H5E_DEFAULT), H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, take_error, NULL)))

CALLER(walk_older, (push_errors(H5E_DEFAULT), H5Ewalk1(H5E_WALK_UPWARD, take_older_error, NULL)))

static long long convert(void) {
    int values[] = {4, 1, 5, 6};
    herr_t status = H5Tconvert(TYPE_IN, TYPE_OUT, LENGTH(values), values, (int[4]){0}, DXPL);
    if (status < 0)
        CHECK_ARRAY(int, values, 4, 1, 5, 6);
    else
        memcpy(now->out, values, sizeof values);
    return status;
}

static long long reclaim(void) {
    hvl_t *inner = malloc(2 * sizeof *inner), list = {2, inner};
    for (int i = 0; i < 2; i++) inner[i] = (hvl_t){1, malloc(sizeof(int))};
    live_blocks += 3;
    CHECK_OK(H5Sset_extent_simple(SPACE_IN, 1, DIMS(1), NULL));
    return H5Treclaim(TYPE_IN, SPACE_IN, DXPL, &list);
}
#endif

static const caller_t callers[] = {
    {"H5Dgather_convert", gather_convert, narrowing, 0},
    {"h5slab_gather", gather, same_ints, 0},
    {"H5Dscatter_convert", scatter_convert, narrowing, 0},
    {"h5slab_scatter", scatter, same_ints, 0},
    {"H5Dscatter_buffered", refill_plain, same_ints, 0},
    {"h5slab_scatter_buffered", refill_convert, narrowing_records, 0},
    {"H5Sselect_iterate", iterate_runs, same_ints, 0},
    {"h5slab_select_boxes", boxes, same_ints, 0},
    {"h5slab_split_by_chunk", chunks, same_ints, 0},
    {"h5slab_basic_runs", basic_runs, narrowing_records, 0},
    {"h5slab_select_loops", loops, same_ints, 0},
    {"h5slab_loops_runs", loops_runs, same_ints, 0},
    {"H5Dtransfer_convert", transfer, narrowing, 0},
    {"H5Dtransfer_convert", transfer, unmatched_enums, 0},
    {"H5Dtransfer_convert", copy_lists, nested_sequences, 0},
    {"H5Dtransfer_convert", undo_lists, nested_sequences, 1},
    {"H5Dplan_run", run_plan, narrowing_records, 0},
    {"H5Dplan_next", next_piece, narrowing, 0},
    {"h5slab_request_wait", wait_request, narrowing, 0},
    {"h5slab_request_test", test_request, narrowing, 0},
    {"h5slab_reduce", reduce, narrowing, 0},
    {"H5Dtransfer", refused_transfer, same_ints, 1},
#ifndef TEST_HOSTED
    {"H5Dgather", gather_bytes, same_ints, 0},
    {"H5Dscatter", scatter_bytes, same_ints, 0},
    {"H5Diterate", iterate, same_ints, 0},
    {"H5Tconvert", convert, narrowing, 0},
    {"H5Tconvert", convert, narrowing_records, 0},
    {"H5Treclaim", reclaim, nested_sequences, 0},
    {"H5Ewalk2", walk_stack, same_ints, 0},
    {"H5Ewalk2", walk_own, same_ints, 0},
    {"H5Ewalk1", walk_older, same_ints, 0},
    {"H5Dgather", refused_gather, same_ints, 1},
#endif
};

static void open_call_ids(void) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    forget_ids(ids);
    SPACE_IN = with_slab(H5Screate_simple(2, DIMS(8, 8), NULL), DIMS(1, 1), NULL, DIMS(1, 3));
    CHECK_OK(
        H5Sselect_hyperslab(SPACE_IN, H5S_SELECT_OR, DIMS(3, 0), DIMS(1, 3), DIMS(1, 3), NULL));
    SPACE_OUT =
        with_points(H5Screate_simple(1, DIMS(CELLS), NULL), COUNT, DIMS(9, 3, 4, 40, 0, 17));
    caller->make_types();
    DXPL = H5Pcreate(H5P_DATASET_XFER);
    CHECK_OK(H5Pset_type_conv_cb(DXPL, handle, NULL));
    CHECK_OK(H5Pset_vlen_mem_manager(DXPL, allocate, NULL, release, NULL));
    ids[STACK_ID] = H5Ecreate_stack();
    ids[PLAN_ID] = CHECK_OK(H5Dplan_create(SPACE_IN, TYPE_IN, SPACE_OUT, TYPE_OUT, DXPL));
}

static void perform(transcript_t *transcript) {
    transcript_t *earlier = now;
    memset(now = transcript, 0, sizeof *transcript);
    transcript->result = caller->run();
    now = earlier;
}

/* After a failure the callback is called no more, except to free, and each element is old or right.
 */
static void check_stopped(const transcript_t *found) {
    check_fails(HERE, caller->name, found->result, (const char *const[]){"callback|memory", NULL});
    for (int i = 0; i < found->steps; i++)
        CHECK(i <= chosen_step ? found->seen[i] == usual->seen[i] : !found->can_fail[i]);
    for (int i = 0; i < CELLS; i++) CHECK(found->out[i] == 0 || found->out[i] == usual->out[i]);
}

static void try_mischief(void) {
    transcript_t found, again;
    long long open_before = open_ids();
    open_call_ids();
    outer = &found;
    perform(&found);
    outer = NULL;
    if (fails && usual->can_fail[chosen_step])
        check_stopped(&found);
    else
        check_same(&found);
    if (mischief == NO_MISCHIEF) {
        perform(&again);
        check_same(&again);
    }
    close_ids(ids);
    CHECK_EQ(live_blocks, 0);
    CHECK_EQ(open_ids(), open_before);
}

static void every_callback_may_make_mischief_and_fail_at_every_step(void) {
    for (caller = callers; caller < callers + LENGTH(callers); caller++) {
        transcript_t undisturbed;
        describe_case("%s", caller->name);
        open_call_ids();
        perform(&undisturbed);
        close_ids(ids);
        usual = &undisturbed;
        CHECK(usual->steps > 0);
        CHECK_EQ(usual->result < 0, caller->always_fails);
        for (chosen_step = 0; chosen_step < usual->steps; chosen_step++)
            for (mischief = 0; mischief <= NO_MISCHIEF; mischief++)
                for (fails = 0; fails < 2; fails++) {
                    describe_case("caller %d, %s, step %d, mischief %d%s", (int)(caller - callers),
                                  caller->name, chosen_step, mischief, fails ? ", failing" : "");
                    try_mischief();
                }
    }
}

static int handler_runs;

static herr_t fail_once_more(hid_t stack, void *unused) {
    (void)stack, (void)unused;
    return ++handler_runs == 1 ? H5Dplan_close(H5I_INVALID_HID) : 0;
}

static void a_failure_in_the_handler_runs_it_again(void) {
    CHECK_OK(H5Eset_auto2(H5E_DEFAULT, fail_once_more, NULL));
    CHECK(H5Sselect_iterate(H5I_INVALID_HID, take_run, NULL) < 0);
    CHECK_EQ(handler_runs, 2);
}

#ifndef TEST_HOSTED
static void close_again(void *runs) {
    if (++*(int *)runs == 1) CHECK_OK(H5atclose(close_again, runs));
    CHECK_OK(H5close());
    CHECK_OK(H5Screate(H5S_SCALAR));
}

static void a_function_at_close_may_add_another_and_close_again(void) {
    int runs = 0;
    CHECK_OK(H5atclose(close_again, &runs));
    CHECK_OK(H5close());
    CHECK_EQ(runs, 2);
    CHECK_EQ(open_ids(), 0);
}
#endif

int main(void) {
    RUN(every_callback_may_make_mischief_and_fail_at_every_step);
    RUN(a_failure_in_the_handler_runs_it_again);
#ifndef TEST_HOSTED
    RUN(a_function_at_close_may_add_another_and_close_again);
#endif
    return finish();
}
