/* The extensions run out of memory. With a host, that includes reading its selections and types. */
#include "inputs.h"

#define INT H5T_NATIVE_INT
#define OPTIONS(...) (&(h5slab_plan_options_t){.size = sizeof(h5slab_plan_options_t), __VA_ARGS__})

/* A scenario that may write `out`. */
#define MOVE(name, inputs, call) \
    static void name(void) {     \
        reset_grids();           \
        inputs;                  \
        (void)ATTEMPT(call);     \
        note_out();              \
    }

#define ONE_SPACE hid_t space = selection(0)
#define TWO_SPACES hid_t space = selection(0), other = selection(1)
#define TWO_TYPES \
    hid_t type = large_type(0), other = large_type(1), space = keep(every_second_of_five())

static hid_t every_second_of_five(void) {
    return with_slab(H5Screate_simple(1, DIMS(5), NULL), DIMS(0), DIMS(2), DIMS(3));
}

static herr_t give_all(const void **piece, size_t *bytes, void *space) {
    *piece = in;
    *bytes = (size_t)H5Sget_select_npoints(*(hid_t *)space) * sizeof *in;
    return 0;
}

static const hssize_t transposed[] = {sizeof(int), ROWS * sizeof(int)};

MOVE(transfer, TWO_SPACES, H5Dtransfer(space, in, INT, other, out))
MOVE(transfer_in_place, TWO_SPACES, H5Dtransfer(space, out, INT, other, out))
MOVE(gather, ONE_SPACE,
     H5Dgather_convert(space, in, INT, H5T_NATIVE_FLOAT, sizeof out, out, NULL, NULL, H5P_DEFAULT))
MOVE(gather_in_place, ONE_SPACE,
     H5Dgather_convert(space, out, INT, INT, sizeof out, out, NULL, NULL, H5P_DEFAULT))
MOVE(scatter, ONE_SPACE,
     H5Dscatter_convert(give_all, &space, INT, H5T_NATIVE_FLOAT, space, out, H5P_DEFAULT))
MOVE(accumulate, TWO_SPACES,
     h5slab_transfer(space, out, INT, other, out, INT, OPTIONS(.op = H5SLAB_OP_SUM)))
MOVE(reduce, ONE_SPACE, h5slab_reduce(space, in, INT, out, INT, H5SLAB_OP_SUM, NULL))
MOVE(transpose_in_place, TWO_SPACES,
     h5slab_transfer(space, out, INT, other, out, INT,
                     OPTIONS(.src = {transposed, DIMS(ROWS, COLUMNS), 2, 0})))
MOVE(is_contiguous, ONE_SPACE, h5slab_select_contiguous(space, NULL))

MOVE(convert, TWO_TYPES, H5Dtransfer_convert(space, in, type, space, out, other, H5P_DEFAULT))
MOVE(convert_in_place, TWO_TYPES,
     H5Dtransfer_convert(space, out, type, H5S_BLOCK, out, other, H5P_DEFAULT))
MOVE(accumulate_types, TWO_TYPES,
     h5slab_transfer(space, in, type, space, out, other, OPTIONS(.op = H5SLAB_OP_SUM)))
MOVE(reduce_types, TWO_TYPES, h5slab_reduce(space, in, type, out, other, H5SLAB_OP_MAX, NULL))
MOVE(query_conversion, TWO_TYPES;
     (void)space, h5slab_query_conversion(type, other, (unsigned *)out))

static void transfer_on_threads(void) {
    set_control("threads", 2);
    set_control("thread_bytes", 1024);
    transfer();
    set_control("threads", 1);
}

static void note_plan(hid_t plan) {
    if (plan >= 0) CHECK(H5Dplan_run(plan, in, out) >= 0 && H5Dplan_close(plan) >= 0);
    note_out();
}

static void create_plan(void) {
    reset_grids();
    TWO_SPACES;
    note_plan(ATTEMPT(H5Dplan_create(space, INT, other, H5T_NATIVE_FLOAT, H5P_DEFAULT)));
}

static void create_plan_for_types(void) {
    reset_grids();
    TWO_TYPES;
    note_plan(ATTEMPT(H5Dplan_create(space, type, H5S_BLOCK, other, H5P_DEFAULT)));
}

static hid_t plan_of_selections(void) {
    reset_grids();
    TWO_SPACES;
    return CHECK_OK(H5Dplan_create(space, INT, other, INT, H5P_DEFAULT));
}

static void run_plan_in_place(void) {
    hid_t plan = plan_of_selections();
    (void)ATTEMPT(H5Dplan_run(plan, out, out));
    note_out();
    note_plan(plan);
}

static void start_plan_in_place(void) {
    hid_t plan = plan_of_selections(), request = ATTEMPT(h5slab_plan_start(plan, out, out));
    if (request >= 0) CHECK_OK(h5slab_request_wait(request));
    note_out();
    note_plan(plan);
}

/* What the callbacks have seen counts only if the call succeeds. */
static uint64_t seen;
#define WALK(call) \
    if (ATTEMPT_NAMED(#call, (seen = 0, call)) >= 0) note(seen)

static herr_t see(uint64_t value) {
    seen = seen * 1000003 + value + 1;
    return 0;
}

static herr_t see_run(hsize_t *start, hsize_t length, void *unused) {
    (void)unused;
    return see(start[0] << 40 | start[1] << 20 | length);
}

static herr_t see_box(const hsize_t *start, const hsize_t *count, void *unused) {
    (void)unused;
    return see(start[0] << 48 | start[1] << 32 | count[0] << 16 | count[1]);
}

static herr_t see_chunk(const h5slab_chunk_t *chunk, void *unused) {
    static int packed[GRID];
    (void)unused;
    hid_t plan = h5slab_chunk_plan(chunk, H5SLAB_SIDE_MEMORY, INT, H5SLAB_SIDE_PACKED, INT, NULL);
    if (plan < 0) return -1;
    CHECK(H5Dplan_run(plan, in, packed) >= 0 && H5Dplan_close(plan) >= 0);
    for (hsize_t i = 0; i < chunk->count; i++) see((uint64_t)packed[i]);
    return see(chunk->origin[0] << 32 | chunk->origin[1]);
}

static herr_t see_basic_runs(const h5slab_basic_run_t *runs, size_t count, void *unused) {
    (void)unused;
    for (size_t i = 0; i < count; i++) see(runs[i].count << 32 | (hsize_t)runs[i].offset);
    return 0;
}

static herr_t see_loops(const h5slab_loop_t *loops, size_t count, void *unused) {
    (void)unused;
    for (size_t i = 0; i < count; i++) see(loops[i].count << 32 | (hsize_t)loops[i].offset);
    return 0;
}

static void iterate(void) {
    ONE_SPACE;
    WALK(H5Sselect_iterate(space, see_run, NULL));
}

static void boxes(void) {
    ONE_SPACE;
    WALK(h5slab_select_boxes(space, see_box, NULL));
}

static herr_t see_hyperslab(const hsize_t *start, const hsize_t *stride, const hsize_t *count,
                            const hsize_t *block, void *unused) {
    return see_box(start, count, unused) + see_box(stride, block, unused);
}

static void hyperslabs(void) {
    ONE_SPACE;
    WALK(h5slab_select_hyperslabs(space, see_hyperslab, NULL));
}

static herr_t see_chunk_space(const h5slab_chunk_t *chunk, void *unused) {
    (void)unused;
    hid_t part = h5slab_chunk_space(chunk, H5SLAB_SIDE_MEMORY);
    if (part < 0) return -1;
    see((uint64_t)H5Sget_select_npoints(part));
    return H5Sclose(part);
}

static void chunk_spaces(void) {
    TWO_SPACES;
    WALK(h5slab_split_by_chunk(space, other, 2, DIMS(ROWS - 3, GRID), see_chunk_space, NULL));
}

static void plan_intersection(void) {
    reset_grids();
    TWO_SPACES;
    note_plan(ATTEMPT(h5slab_plan_intersection(space, H5S_BLOCK, INT, other, H5S_ALL, INT, NULL)));
}

static char stream_bytes[1 << 20];

/* Three sequences of strings, which need large blocks of each kind. */
static hid_t open_paragraphs(hid_t *type, hid_t *space, int is_attempt) {
    static const char *lines[600];
    static hvl_t paragraphs[3];
    hid_t text = keep(H5Tcopy(H5T_C_S1));
    CHECK_OK(H5Tset_size(text, H5T_VARIABLE));
    *type = keep(H5Tvlen_create(text)), *space = keep(H5Screate_simple(1, DIMS(3), NULL));
    for (size_t i = 0; i < LENGTH(lines); i++) lines[i] = i == 7 ? long_text() : "a line";
    for (int i = 0; i < 3; i++) paragraphs[i] = (hvl_t){LENGTH(lines) - 10, lines + 5 * i};
    hid_t wide = keep(H5Tcopy(text));
    CHECK_OK(H5Tset_cset(wide, H5T_CSET_UTF8));
    wide = keep(H5Tvlen_create(wide));
    return is_attempt ? ATTEMPT(h5slab_serialize_open(*space, paragraphs, *type, wide, NULL, NULL))
                      : h5slab_serialize_open(*space, paragraphs, *type, *type, NULL, NULL);
}

static size_t drain(hid_t stream) {
    long long size = CHECK_OK(h5slab_serialize_next(stream, stream_bytes, sizeof stream_bytes));
    CHECK(size < (long long)sizeof stream_bytes && h5slab_serial_close(stream) >= 0);
    return (size_t)size;
}

static void serialize(void) {
    hid_t type, space, stream = open_paragraphs(&type, &space, 1);
    if (stream >= 0) note_bytes(stream_bytes, drain(stream));
}

/* A stream that has failed takes no more, so the call is not repeated. */
static void deserialize(void) {
    hid_t type, space;
    size_t size = drain(open_paragraphs(&type, &space, 0));
    hvl_t read[3] = {{0, NULL}};
    hid_t stream = CHECK_OK(h5slab_deserialize_open(space, read, type, NULL, SIZE_MAX));
    int is_whole = ATTEMPT(h5slab_deserialize_next(stream, stream_bytes, size, NULL)) > 0;
    CHECK_EQ(h5slab_serial_close(stream), is_whole - 1);
    for (int i = 0; i < 3; i++) note(read[i].len);
    CHECK_OK(H5Treclaim(type, space, H5P_DEFAULT, read));
}

static void many_chunks(void) {
    TWO_SPACES;
    WALK(h5slab_split_by_chunk(space, other, 2, DIMS(1, 128), see_chunk, NULL));
}

static void large_chunks(void) {
    TWO_SPACES;
    WALK(h5slab_split_by_chunk(space, other, 2, DIMS(ROWS - 3, GRID), see_chunk, NULL));
}

static void basic_runs(void) {
    ONE_SPACE;
    WALK(h5slab_basic_runs(space, INT, NULL, 1000, see_basic_runs, NULL));
}

static void basic_runs_of_types(void) {
    hid_t type = large_type(0), space = keep(every_second_of_five());
    WALK(h5slab_basic_runs(space, type, NULL, 10, see_basic_runs, NULL));
}

static void loops(void) {
    ONE_SPACE;
    WALK(h5slab_select_loops(space, INT, 100, see_loops, NULL));
}

static void loops_of_types(void) {
    hid_t type = large_type(0), space = keep(every_second_of_five());
    WALK(h5slab_select_loops(space, type, 2, see_loops, NULL));
}

static void count_basics(void) {
    hid_t type = large_type(0), space = keep(every_second_of_five());
    hsize_t count = 0;
    (void)ATTEMPT(h5slab_basic_count(space, type, &count, NULL));
    note(count);
}

static void runs_of_loops(void) {
    enum { GROUPS = 300 };
    static h5slab_loop_t list[2 * GROUPS + 1];
    for (int i = 0; i < GROUPS; i++) {
        list[i] = (h5slab_loop_t){.count = 2, .stride = 8, .size = 4, .basic_type = i};
        list[GROUPS + i] = (h5slab_loop_t){
            .offset = 100 * i, .count = 2, .stride = 20, .first = (size_t)i, .parts = 1};
    }
    list[2 * GROUPS] = (h5slab_loop_t){.count = 1, .first = GROUPS, .parts = GROUPS};
    WALK(h5slab_loops_runs(list, LENGTH(list), NULL, 10, see_basic_runs, NULL));
}

static void resolve_spaces(void) {
    TWO_SPACES;
    hid_t memory = H5I_INVALID_HID, file = H5I_INVALID_HID;
    (void)ATTEMPT(h5slab_resolve_spaces(space, other, space, &memory, &file));
    keep(memory);
    keep(file);
}

/* A failure leaves whole elements, and the position says how many. */
static void copy_sequences_and_resume(void) {
    typedef struct {
        hvl_t list;
        const char *text;
    } item_t;
    item_t from[3], to[3] = {{{0, NULL}, NULL}};
    hid_t list = keep(H5Tvlen_create(INT)), text = keep(H5Tcopy(H5T_C_S1));
    hid_t type = keep(H5Tcreate(H5T_COMPOUND, sizeof(item_t)));
    hid_t space = keep(H5Screate_simple(1, DIMS(3), NULL));
    CHECK_OK(H5Tset_size(text, H5T_VARIABLE));
    CHECK_OK(H5Tinsert(type, "list", offsetof(item_t, list), list));
    CHECK_OK(H5Tinsert(type, "text", offsetof(item_t, text), text));
    for (int i = 0; i < 3; i++) from[i] = (item_t){{2000, in + i}, long_text() + i};
    hid_t plan = CHECK_OK(H5Dplan_create(space, type, space, type, H5P_DEFAULT));
    hsize_t position = 0;
    (void)ATTEMPT(H5Dplan_next(plan, from, to, &position, sizeof to));
    CHECK_OK(H5Dplan_next(plan, from, to, &position, sizeof to));
    for (int i = 0; i < 3; i++) {
        CHECK(to[i].list.len == 2000 && memcmp(to[i].list.p, in + i, 2000 * sizeof *in) == 0);
        CHECK_EQ(strcmp(to[i].text, from[i].text), 0);
    }
    CHECK(H5Treclaim(type, space, H5P_DEFAULT, to) >= 0 && H5Dplan_close(plan) >= 0);
}

#ifdef TEST_HOSTED
static H5T_conv_ret_t count_members(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type,
                                    void *src, void *dst, void *unused) {
    (void)exception, (void)src, (void)unused;
    *(long long *)dst = H5Tget_nmembers(src_type) + H5Tget_nmembers(dst_type);
    return H5T_CONV_HANDLED;
}

/* The callback's ids are checked against the host's types, or made in the host. */
static void lend_types(void) {
    hid_t type = fresh(wide_enum, 0), other = wide_enum(1), dxpl = H5Pcreate(H5P_DATASET_XFER);
    long long value = 0;
    CHECK_OK(H5Pset_type_conv_cb(dxpl, count_members, NULL));
    hid_t plan =
        CHECK_OK(H5Dplan_create(keep(H5Screate(H5S_SCALAR)), type, H5S_BLOCK, other, dxpl));
    CHECK(H5Tclose(other) >= 0 && H5Pclose(dxpl) >= 0);
    (void)ATTEMPT(H5Dplan_run(plan, &(long long){-1}, &value));
    note((uint64_t)value);
    CHECK_OK(H5Dplan_close(plan));
}

/* A type with an empty tag is handed back to the host, to see whether it has lost one. */
static hid_t with_untagged_member(int seed) {
    hid_t type = wide_record(seed), opaque = H5Tcreate(H5T_OPAQUE, 8);
    CHECK_OK(H5Tset_size(type, 8 * MEMBERS + 8));
    CHECK(H5Tinsert(type, "opaque", 8 * MEMBERS, opaque) >= 0 && H5Tclose(opaque) >= 0);
    return type;
}

/* Few blocks and many runs, which are read as blocks. */
static hid_t tall_blocks(int seed) {
    hid_t space = with_none(H5Screate_simple(2, DIMS(GRID / 4, 4000), NULL));
    for (unsigned i = 0; i < 200; i++)
        add_block(space, 0, i * 20 + scrambled(i + (unsigned)seed) % 9, 400, 1 + i % 5);
    return space;
}
#endif

static hid_t huge_integer(int seed) {
    hid_t type = H5Tcopy(H5T_STD_U8LE);
    CHECK_OK(H5Tset_precision(type, 8 * (size_t)(6000 - 1000 * seed)));
    return type;
}

static hid_t huge_enum(int seed) {
    hid_t base = huge_integer(seed), type = H5Tenum_create(base);
    CHECK(H5Tenum_insert(type, "one", in + 1) >= 0 && H5Tclose(base) >= 0);
    return type;
}

static H5T_conv_ret_t mark_exception(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type,
                                     void *src, void *dst, void *unused) {
    (void)exception, (void)src_type, (void)src, (void)unused;
    memset(dst, 7, H5Tget_size(dst_type));
    return H5T_CONV_HANDLED;
}

static void convert_with_exception(void) {
    hid_t type = large_type(0), other = large_type(1), space = keep(H5Screate(H5S_SCALAR));
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER);
    CHECK_OK(H5Pset_type_conv_cb(dxpl, mark_exception, NULL));
    reset_grids();
    if (ATTEMPT(H5Dtransfer_convert(space, in, type, space, out, other, dxpl)) >= 0)
        CHECK_EQ(*out, 0x07070707);
    note_out();
    CHECK_OK(H5Pclose(dxpl));
}

static hid_t different_members(int unused) {
    hid_t record = H5Tcreate(H5T_COMPOUND, 16 * MEMBERS);
    (void)unused;
    for (int i = 0; i < MEMBERS; i++) {
        hid_t number = H5Tcopy(H5T_STD_U8LE);
        CHECK(H5Tset_size(number, 16) >= 0 && H5Tset_precision(number, 1 + (size_t)i % 64) >= 0);
        CHECK_OK(H5Tset_offset(number, (size_t)i / 64));
        CHECK(H5Tinsert(record, member_name(i), 16 * (size_t)i, number) >= 0 &&
              H5Tclose(number) >= 0);
    }
    return record;
}

static void locate_maximum(void) {
    hid_t pair = keep(H5Tcreate(H5T_COMPOUND, 2 * sizeof(int))), space = strided(0, 2, 9);
    CHECK(H5Tinsert(pair, "value", 0, INT) >= 0 &&
          H5Tinsert(pair, "location", sizeof(int), INT) >= 0);
    reset_grids();
    (void)ATTEMPT(h5slab_reduce(space, in, INT, out, pair, H5SLAB_OP_MAXLOC, NULL));
    note_out();
    close_owned_spaces();
}

/* Offsets that need 64 bits. */
static hid_t distant_points(int seed) {
    return with_points(H5Screate_simple(2, DIMS(ROWS, TWO_TO(32)), NULL), POINTS, point_list(seed));
}

/* Whether the points cover their chunk is found by sorting them. */
static void covered_chunk(void) {
    static hsize_t list[POINTS][2];
    for (hsize_t i = 0; i < POINTS; i++) list[i][1] = i * 7 % POINTS;
    hid_t space = keep(with_points(H5Screate_simple(2, DIMS(1, POINTS), NULL), POINTS, *list));
    WALK(h5slab_split_by_chunk(space, H5S_BLOCK, 2, DIMS(1, POINTS), see_chunk, NULL));
}

static void selections(void) {
    REFUSE_FOR_SELECTIONS(transfer);
    REFUSE_FOR_SELECTIONS(transfer_in_place);
    REFUSE_FOR_SELECTIONS(transfer_on_threads);
    REFUSE_FOR_SELECTIONS(gather);
    REFUSE_FOR_SELECTIONS(gather_in_place);
    REFUSE_FOR_SELECTIONS(scatter);
    REFUSE_FOR_SELECTIONS(accumulate);
    REFUSE_FOR_SELECTIONS(reduce);
    REFUSE_FOR_SELECTIONS(transpose_in_place);
    REFUSE_FOR_SELECTIONS(is_contiguous);
    REFUSE_FOR_SELECTIONS(create_plan);
    REFUSE_FOR_SELECTIONS(run_plan_in_place);
    REFUSE_FOR_SELECTIONS(start_plan_in_place);
    REFUSE_FOR_SELECTIONS(iterate);
    REFUSE_FOR_SELECTIONS(boxes);
    REFUSE_FOR_SELECTIONS(hyperslabs);
    REFUSE_FOR_SELECTIONS(chunk_spaces);
    REFUSE_FOR_SELECTIONS(plan_intersection);
    REFUSE_FOR_SELECTIONS(many_chunks);
    REFUSE_FOR_SELECTIONS(large_chunks);
    REFUSE_FOR_SELECTIONS(basic_runs);
    REFUSE_FOR_SELECTIONS(loops);
    REFUSE_FOR_SELECTIONS(resolve_spaces);
    REFUSE_EACH(covered_chunk);
    REFUSE_EACH(locate_maximum);
    shape = distant_points;
    REFUSE_EACH(iterate);
#ifdef TEST_HOSTED
    shape = tall_blocks;
    REFUSE_EACH(is_contiguous);
#endif
}

static void types(void) {
    REFUSE_FOR_TYPES(convert);
    REFUSE_FOR_TYPES(convert_in_place);
    REFUSE_FOR_TYPES(query_conversion);
    REFUSE_FOR_TYPES(create_plan_for_types);
    REFUSE_FOR_NUMBERS(accumulate_types);
    REFUSE_FOR_NUMBERS(reduce_types);
    REFUSE_FOR_RECORDS(basic_runs_of_types);
    REFUSE_FOR_RECORDS(loops_of_types);
    REFUSE_FOR_RECORDS(count_basics);
    REFUSE_EACH(runs_of_loops);
    REFUSE_EACH(copy_sequences_and_resume);
    REFUSE_EACH(serialize);
    last_play = ONE_REFUSED;
    REFUSE_EACH(deserialize);
    last_play = ALL_REFUSED_THEN_REPEATED;
    type_kind = huge_integer;
    REFUSE_EACH(convert_with_exception);
    type_kind = huge_enum;
    REFUSE_EACH(convert_with_exception);
    type_kind = different_members;
    REFUSE_EACH(basic_runs_of_types);
#ifdef TEST_HOSTED
    REFUSE_EACH(lend_types);
    type_kind = with_untagged_member;
    REFUSE_EACH(convert);
#endif
}

static void refusals_of_long_text_need_little_memory(void) {
    refuse_requests(0, LONG_MAX);
    CHECK_FAILS(h5slab_report_error(long_text()), "xxx...");
    CHECK_FAILS(h5slab_cvar_write_text(control_index("threads"), long_text()), "xxx...");
    CHECK(h5slab_cvar_get_index(long_text(), &(int){0}) < 0);
    CHECK_EQ(stop_refusing(), 0);
}

/* No more plans can have an id, but those that have one still run, and the next can have its slot.
 */
static void the_table_of_plans_cannot_grow(void) {
    static hid_t plans[1000], requests[1000];
    size_t count = 0, started = 0;
    hid_t space = strided(0, 2, 4);
    refuse_requests(0, LONG_MAX);
    while (count < LENGTH(plans) &&
           (plans[count] = H5Dplan_create(space, INT, H5S_BLOCK, INT, H5P_DEFAULT)) >= 0)
        count++;
    CHECK_OUT_OF_MEMORY(H5Dplan_create(space, INT, H5S_BLOCK, INT, H5P_DEFAULT));
    while (started < LENGTH(requests) &&
           (requests[started] = h5slab_plan_start(*plans, source, out)) >= 0)
        started++;
    /* With threads, a small request is complete when it starts. */
    set_control("threads", 2);
    CHECK_OUT_OF_MEMORY(h5slab_plan_start(*plans, source, destination));
    CHECK_EQ(cells_changed(), 0);
    set_control("threads", 1);
    while (started > 0) CHECK_OK(h5slab_request_wait(requests[--started]));
    CHECK_OK(H5Dplan_close(*plans));
    *plans = CHECK_OK(H5Dplan_create(space, INT, H5S_BLOCK, INT, H5P_DEFAULT));
    stop_refusing();
    while (count > 0) {
        reset_arrays();
        CHECK(H5Dplan_run(plans[--count], source, destination) >= 0 &&
              H5Dplan_close(plans[count]) >= 0);
        CHECK_ARRAY(int, destination, 0, 2, 4, 6, UNSET);
    }
}

int main(void) {
    RUN(selections);
    RUN(types);
    RUN(refusals_of_long_text_need_little_memory);
    RUN(the_table_of_plans_cannot_grow);
    return finish();
}
