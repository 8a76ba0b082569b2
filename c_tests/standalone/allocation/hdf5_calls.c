/* HDF5's own calls run out of memory. */
#include "../../both/allocation/inputs.h"

#define SCENARIO(name, inputs, statement) \
    static void name(void) {              \
        inputs;                           \
        (void)(statement);                \
    }

static hsize_t list[1 << 15];
static char encoding[1 << 18];

/* A selection's ORs are queued until it is used, so the same call takes two courses. */
static hid_t settled(hid_t space) {
    CHECK_OK(H5Sis_regular_hyperslab(space));
    return space;
}

static H5S_seloper_t op;

#define ONE hid_t space = selection(0)
#define TWO hid_t space = selection(0), other = selection(1)
#define SETTLED hid_t space = settled(selection(0)), other = settled(selection(1))
#define SLAB DIMS(0, 1), DIMS(1, 3), DIMS(2, 80), DIMS(1, 2)

SCENARIO(select_hyperslab, ONE, ATTEMPT(H5Sselect_hyperslab(space, op, SLAB)))
SCENARIO(combine_hyperslab, ONE, keep(ATTEMPT(H5Scombine_hyperslab(space, op, SLAB))))
SCENARIO(modify_select, SETTLED, ATTEMPT(H5Smodify_select(space, op, other)))
SCENARIO(combine_select, SETTLED, keep(ATTEMPT(H5Scombine_select(space, op, other))))
SCENARIO(copy_space, ONE, keep(ATTEMPT(H5Scopy(space))))
SCENARIO(copy_selection, TWO, ATTEMPT(H5Sselect_copy(space, other)))
SCENARIO(count_elements, ONE, note((uint64_t)ATTEMPT(H5Sget_select_npoints(space))))
SCENARIO(count_blocks, ONE, note((uint64_t)ATTEMPT(H5Sget_select_hyper_nblocks(space))))
SCENARIO(is_valid, ONE, note((uint64_t)ATTEMPT(H5Sselect_valid(space))))
SCENARIO(same_shape, TWO, note((uint64_t)ATTEMPT(H5Sselect_shape_same(space, other))))
SCENARIO(intersects, ONE,
         note((uint64_t)ATTEMPT(H5Sselect_intersect_block(space, DIMS(0, 255), DIMS(255, 255)))))
SCENARIO(project, SETTLED; hid_t window = keep(H5Scombine_hyperslab(space, H5S_SELECT_XOR, SLAB)),
                           keep(ATTEMPT(H5Sselect_project_intersection(space, other, window))))
SCENARIO(project_points, hid_t space = fresh(points, 0);
         hid_t other = fresh(points, 1),
         keep(ATTEMPT(H5Sselect_project_intersection(space, other, space))))
SCENARIO(select_points, hid_t space = fresh(points, 0),
         ATTEMPT(H5Sselect_elements(space, op, POINTS, point_list(1))))
SCENARIO(select_shared_points, hid_t space = keep(H5Scopy(fresh(points, 0))),
         ATTEMPT(H5Sselect_elements(space, op, POINTS, point_list(1))))

static void adjust(void) {
    ONE;
    CHECK_OK(H5Sset_extent_simple(space, 2, DIMS(GRID, GRID), NULL));
    (void)ATTEMPT(H5Sselect_adjust(space, (const hssize_t[]){-1, -2}));
}

/* Only some OR makes the queue grow. */
static void queue_one_more(void) {
    hid_t space = keep(empty_grid());
    for (unsigned i = 0; i <= 128; i++) add_block(space, i, scrambled(i) % 200, 1, 2);
    (void)ATTEMPT(H5Sselect_hyperslab(space, H5S_SELECT_OR, SLAB));
}

static void copy_prepended_points(void) {
    hid_t space = fresh(points, 0);
    CHECK_OK(H5Sselect_elements(space, H5S_SELECT_PREPEND, POINTS, point_list(1)));
    keep(ATTEMPT(H5Scopy(space)));
}

static void list_blocks(void) {
    ONE;
    memset(list, 0, sizeof list);
    (void)ATTEMPT(H5Sget_select_hyper_blocklist(space, 500, 400, list));
    note_bytes(list, sizeof list);
}

static void encode_space(void) {
    ONE;
    size_t size = sizeof encoding;
    memset(encoding, 0, size);
    (void)ATTEMPT(H5Sencode2(space, encoding, &size, H5P_DEFAULT));
    note_bytes(encoding, sizeof encoding);
}

static void decode_space(void) {
    CHECK_OK(H5Sencode2(selection(0), encoding, &(size_t){sizeof encoding}, H5P_DEFAULT));
    keep(ATTEMPT(H5Sdecode(encoding)));
}

/* No library writes blocks that cross. The encoding ends with their corners, four bytes a number.
 */
static void decode_crossing_blocks(void) {
    hid_t space = fresh(ragged_rows, 0);
    size_t size = 0, blocks = (size_t)H5Sget_select_hyper_nblocks(space);
    CHECK(H5Sencode1(space, NULL, &size) >= 0 && H5Sencode1(space, encoding, &size) >= 0);
    for (size_t i = 1; i <= blocks; i++) {
        unsigned char *last_row = (unsigned char *)encoding + size - 16 * i + 8;
        *last_row += *last_row < ROWS - 1;
    }
    keep(ATTEMPT(H5Sdecode(encoding)));
}

/* Answers about its subtrees are worth remembering, and each is used twice. */
static hid_t heavy_rows(int seed) {
    hid_t space = with_none(H5Screate_simple(2, DIMS(4 * 128, 5000), NULL));
    for (unsigned row = 0; row < 4 * 128; row++)
        for (unsigned i = 0; i < 70; i++) {
            unsigned pattern = row / 4 * 2 + row % 2;
            add_block(space, row,
                      i * 70 + (i && i < 69) * (scrambled(pattern * 70 + i + (unsigned)seed) % 30),
                      1, 1 + i % 7);
        }
    return space;
}

static void search_heavy_rows(void) {
    hid_t space = settled(fresh(heavy_rows, 0));
    note((uint64_t)ATTEMPT(H5Sselect_intersect_block(space, DIMS(0, 60), DIMS(4 * 128, 60))));
}

static hid_t one_long_row(int seed) {
    hid_t space = with_none(H5Screate_simple(2, DIMS(1, GRID), NULL));
    for (unsigned i = 0; i < 3000; i++)
        add_block(space, 0, i * 20 + scrambled(i + (unsigned)seed) % 10, 1, 1 + i % 7);
    return space;
}

static void note_iterator(hid_t iterator) {
    static size_t lengths[4000];
    size_t runs = 0, elements;
    if (iterator < 0) return;
    CHECK_OK(
        H5Ssel_iter_get_seq_list(iterator, LENGTH(lengths), GRID, &runs, &elements, list, lengths));
    note_bytes(list, runs * sizeof *list);
    CHECK_OK(H5Ssel_iter_close(iterator));
}

SCENARIO(create_iterator, ONE,
         note_iterator(ATTEMPT(H5Ssel_iter_create(space, 4, H5S_SEL_ITER_GET_SEQ_LIST_SORTED))))

static void reset_iterator(void) {
    TWO;
    hid_t iterator = CHECK_OK(H5Ssel_iter_create(space, 4, 0));
    (void)ATTEMPT(H5Ssel_iter_reset(iterator, other));
    note_iterator(iterator);
}

static herr_t increment(void *element, hid_t type, unsigned rank, const hsize_t *point,
                        void *unused) {
    (void)type, (void)rank, (void)point, (void)unused;
    return ++*(int *)element < 0;
}

#define WRITING(call) (reset_grids(), (void)ATTEMPT(call), note_out())

SCENARIO(gather, ONE, WRITING(H5Dgather(space, in, H5T_NATIVE_INT, sizeof out, out, NULL, NULL)))
SCENARIO(fill, ONE, WRITING(H5Dfill(&(float){3}, H5T_NATIVE_FLOAT, out, H5T_NATIVE_INT, space)))
SCENARIO(iterate, ONE, WRITING(H5Diterate(out, H5T_NATIVE_INT, space, increment, NULL)))

static void selections(void) {
    const H5S_seloper_t set_ops[] = {H5S_SELECT_AND, H5S_SELECT_XOR, H5S_SELECT_NOTB,
                                     H5S_SELECT_NOTA, H5S_SELECT_OR};
    for (size_t i = 0; i < LENGTH(set_ops); i++) {
        op = set_ops[i];
        if (op != H5S_SELECT_OR) REFUSE_FOR_HYPERSLABS(select_hyperslab);
        if (op == H5S_SELECT_XOR) REFUSE_FOR_HYPERSLABS(combine_hyperslab);
        REFUSE_FOR_HYPERSLABS(modify_select);
    }
    REFUSE_FOR_HYPERSLABS(combine_select);
    REFUSE_EACH(queue_one_more);
    REFUSE_FOR_HYPERSLABS(copy_space);
    REFUSE_FOR_HYPERSLABS(copy_selection);
    REFUSE_FOR_HYPERSLABS(count_elements);
    REFUSE_FOR_HYPERSLABS(count_blocks);
    REFUSE_FOR_HYPERSLABS(is_valid);
    REFUSE_FOR_HYPERSLABS(same_shape);
    REFUSE_FOR_HYPERSLABS(intersects);
    REFUSE_FOR_HYPERSLABS(project);
    REFUSE_FOR_HYPERSLABS(list_blocks);
    REFUSE_FOR_SELECTIONS(adjust);
    REFUSE_FOR_SELECTIONS(encode_space);
    REFUSE_FOR_SELECTIONS(decode_space);
    REFUSE_FOR_SELECTIONS(create_iterator);
    REFUSE_FOR_SELECTIONS(reset_iterator);
    REFUSE_FOR_SELECTIONS(gather);
    REFUSE_FOR_SELECTIONS(fill);
    REFUSE_FOR_SELECTIONS(iterate);
    const H5S_seloper_t point_ops[] = {H5S_SELECT_SET, H5S_SELECT_APPEND, H5S_SELECT_PREPEND};
    for (size_t i = 0; i < LENGTH(point_ops); i++) {
        op = point_ops[i];
        REFUSE_EACH(select_points);
        REFUSE_EACH(select_shared_points);
    }
    REFUSE_EACH(copy_prepended_points);
    REFUSE_EACH(project_points);
    REFUSE_EACH(decode_crossing_blocks);
    /* It does without. */
    CHECK_EQ(refuse_each_request("search_heavy_rows", search_heavy_rows), 0);
    CHECK(requests_made > 0);
    shape = one_long_row;
    REFUSE_EACH(list_blocks);
}

#define TYPE hid_t type = large_type(0)
#define TYPES hid_t type = large_type(0), other = large_type(1)

static hid_t grown(hid_t record) {
    CHECK_OK(H5Tset_size(record, 9 * MEMBERS));
    return record;
}

SCENARIO(insert_member, hid_t type = grown(large_type(0)),
         ATTEMPT(H5Tinsert(type, long_text() + 1, 8 * MEMBERS, H5T_NATIVE_INT)))
SCENARIO(insert_into_copy, hid_t type = grown(keep(H5Tcopy(large_type(0)))),
         ATTEMPT(H5Tinsert(type, "more", 8 * MEMBERS, H5T_NATIVE_INT)))
SCENARIO(insert_constant, hid_t type = fresh(wide_enum, 0),
         ATTEMPT(H5Tenum_insert(type, long_text() + 1, &(long long){-1})))
SCENARIO(insert_constant_into_copy, hid_t type = keep(H5Tcopy(fresh(wide_enum, 0))),
         ATTEMPT(H5Tenum_insert(type, "more", &(long long){-1})))
SCENARIO(pack, TYPE, ATTEMPT(H5Tpack(type)))
SCENARIO(set_order, TYPE, ATTEMPT(H5Tset_order(type, H5T_ORDER_BE)))
SCENARIO(native_type, TYPE, keep(ATTEMPT(H5Tget_native_type(type, H5T_DIR_DEFAULT))))
SCENARIO(fill_types, TYPES; hid_t space = keep(H5Screate_simple(1, DIMS(3), NULL)),
                            WRITING(H5Dfill(in, type, out, other, space)))
SCENARIO(fill_zeros, TYPE;
         hid_t space = keep(with_points(H5Screate_simple(1, DIMS(3), NULL), 2, DIMS(2, 0))),
         WRITING(H5Dfill(NULL, type, out, type, space)))
SCENARIO(convert, TYPES;
         memset(list, 0, sizeof list), WRITING(H5Tconvert(type, other, 3, out, list, H5P_DEFAULT)))

static void encode_type(void) {
    TYPE;
    size_t size = sizeof encoding;
    memset(encoding, 0, size);
    (void)ATTEMPT(H5Tencode(type, encoding, &size));
    note_bytes(encoding, sizeof encoding);
}

static void decode_type(void) {
    CHECK_OK(H5Tencode(large_type(0), encoding, &(size_t){sizeof encoding}));
    keep(ATTEMPT(H5Tdecode2(encoding, sizeof encoding)));
}

static long long note_and_free(char *text) {
    if (!text) return -1;
    note_bytes(text, strlen(text));
    free(text);
    return 0;
}

SCENARIO(get_name, hid_t type = fresh(wide_record, 0),
         ATTEMPT_NAMED("H5Tget_member_name", note_and_free(H5Tget_member_name(type, 5))))
SCENARIO(allocate_memory, (void)0,
         ATTEMPT_NAMED("H5allocate_memory", note_and_free(H5allocate_memory(LONG_TEXT, 1))))

static void convert_sequences(void) {
    hid_t type = keep(H5Tvlen_create(H5T_NATIVE_INT)),
          other = keep(H5Tvlen_create(H5T_NATIVE_LLONG));
    hvl_t lists[300];
    for (size_t i = 0; i < LENGTH(lists); i++) lists[i] = (hvl_t){i % 100 == 1 ? 1000 : 1, in + i};
    if (ATTEMPT(H5Tconvert(type, other, LENGTH(lists), lists, NULL, H5P_DEFAULT)) < 0) {
        note_bytes(lists, sizeof lists);
        return;
    }
    for (size_t i = 0; i < LENGTH(lists); i++) {
        note_bytes(lists[i].p, lists[i].len * sizeof(long long));
        free(lists[i].p);
    }
}

static void types(void) {
    REFUSE_FOR_RECORDS(insert_member);
    REFUSE_FOR_RECORDS(insert_into_copy);
    REFUSE_EACH(insert_constant);
    REFUSE_EACH(insert_constant_into_copy);
    REFUSE_FOR_RECORDS(pack);
    REFUSE_FOR_RECORDS(set_order);
    REFUSE_FOR_TYPES(native_type);
    REFUSE_FOR_TYPES(encode_type);
    REFUSE_FOR_TYPES(decode_type);
    REFUSE_FOR_TYPES(fill_types);
    REFUSE_FOR_TYPES(fill_zeros);
    REFUSE_FOR_TYPES(convert);
    REFUSE_EACH(convert_sequences);
    REFUSE_EACH(get_name);
    REFUSE_EACH(allocate_memory);
}

static herr_t note_error(unsigned depth, const H5E_error2_t *error, void *unused) {
    (void)depth, (void)unused;
    note(strlen(error->desc) + strlen(error->file_name) + strlen(error->func_name));
    return 0;
}

#define PUSH_LONG_ERROR(stack, class, code) \
    H5Epush2(stack, long_text(), long_text(), 1, class, code, code, "%s", long_text())

static void push_error(void) {
    hid_t stack = H5Ecreate_stack();
    refuses_any_caller = 1;
    (void)ATTEMPT_NAMED("H5Epush2", PUSH_LONG_ERROR(stack, H5E_ERR_CLS, H5E_ARGS));
    refuses_any_caller = 0;
    CHECK(H5Ewalk2(stack, H5E_WALK_UPWARD, note_error, NULL) >= 0 && H5Eclose_stack(stack) >= 0);
}

static void register_class(void) {
    hid_t class = ATTEMPT(H5Eregister_class(long_text(), long_text(), long_text()));
    if (class >= 0)
        CHECK(H5Eget_class_name(class, NULL, 0) == LONG_TEXT && H5Eunregister_class(class) >= 0);
}

static void create_message(void) {
    hid_t code = ATTEMPT(H5Ecreate_msg(H5E_ERR_CLS, H5E_MAJOR, long_text()));
    if (code >= 0) CHECK(H5Eget_msg(code, NULL, NULL, 0) == LONG_TEXT && H5Eclose_msg(code) >= 0);
}

static void errors(void) {
    REFUSE_EACH(push_error);
    REFUSE_EACH(register_class);
    REFUSE_EACH(create_message);
}

static void stacks_of_long_errors_are_copied_and_printed_in_little_memory(void) {
    hid_t class = H5Eregister_class(long_text(), long_text(), long_text());
    hid_t code = H5Ecreate_msg(class, H5E_MAJOR, long_text()), other = H5Ecreate_stack();
    FILE *file = tmpfile();
    CHECK_OK(PUSH_LONG_ERROR(H5E_DEFAULT, class, code));
    refuse_requests(0, LONG_MAX);
    hid_t stack = CHECK_OK(H5Eget_current_stack());
    CHECK_OK(H5Eappend_stack(other, stack, 1));
    CHECK_OK(H5Eset_current_stack(other));
    CHECK_OK(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_error, NULL));
    CHECK_OK(H5Eprint2(H5E_DEFAULT, file));
    CHECK_EQ(stop_refusing(), 0);
    CHECK_EQ(ftell(file) / LONG_TEXT, 8);
    CHECK(fclose(file) == 0 && H5Eunregister_class(class) >= 0);
}

static void an_error_in_a_member_with_a_long_name_needs_little_memory(void) {
    hid_t numbers = H5Tcreate(H5T_COMPOUND, 4), bytes = H5Tcreate(H5T_COMPOUND, 4),
          opaque = H5Tcreate(H5T_OPAQUE, 4);
    hid_t space = SPACE(1);
    CHECK_OK(H5Tinsert(numbers, long_text(), 0, H5T_NATIVE_INT));
    CHECK_OK(H5Tinsert(bytes, long_text(), 0, opaque));
    refuse_requests(0, LONG_MAX);
    CHECK_FAILS(h5slab_query_conversion(numbers, bytes, &(unsigned){0}), "xxx...", "no conversion");
    CHECK_FAILS(h5slab_reduce(space, in, bytes, out, bytes, H5SLAB_OP_SUM, NULL), "xxx...");
    CHECK_EQ(stop_refusing(), 0);
    CHECK(H5Tclose(numbers) >= 0 && H5Tclose(bytes) >= 0 && H5Tclose(opaque) >= 0);
}

static H5T_conv_ret_t never_called(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type,
                                   void *src, void *dst, void *unused) {
    (void)exception, (void)src_type, (void)dst_type, (void)src, (void)dst, (void)unused;
    abort();
}

static herr_t no_loops(const h5slab_loop_t *loops, size_t count, void *unused) {
    (void)loops, (void)count, (void)unused;
    abort();
}

static void count_closings(void *count) { ++*(int *)count; }

static void the_tables_of_ids_cannot_grow(void) {
    hid_t space = H5Screate_simple(1, DIMS(1), NULL), spare = H5Scopy(space),
          dxpl = H5Pcreate(H5P_DATASET_XFER);
    hid_t wide = H5Tarray_create2(H5T_NATIVE_INT, 1, DIMS(1)),
          narrow = H5Tarray_create2(H5T_NATIVE_SCHAR, 1, DIMS(1));
    hid_t memory = 0, file = 0;
    int tries = 10000, registered = 0, closings = 0;
    CHECK_OK(H5Pset_type_conv_cb(dxpl, never_called, NULL));
    refuse_requests(0, LONG_MAX);
#define EXHAUST(call)                    \
    while (--tries > 0 && (call) >= 0) { \
    }                                    \
    CHECK_OUT_OF_MEMORY(call)
    EXHAUST(H5Scopy(space));
    EXHAUST(H5Tcopy(wide));
    EXHAUST(H5Pcopy(dxpl));
    EXHAUST(H5Ssel_iter_create(space, 1, 0));
    EXHAUST(H5Ecreate_stack());
    EXHAUST(H5Ecreate_msg(H5E_ERR_CLS, H5E_MINOR, "code"));
    while (--tries > 0 && H5atclose(count_closings, &closings) >= 0) registered++;
    CHECK_OUT_OF_MEMORY(H5atclose(count_closings, &closings));

    /* Calls that need ids of their own, or two. */
    CHECK_OK(H5Sclose(spare));
    const long long open_ids = count_of("open_ids");
    CHECK_OUT_OF_MEMORY(h5slab_resolve_spaces(space, H5S_ALL, H5S_ALL, &memory, &file));
    CHECK(memory == 0 && file == 0);
    CHECK_OUT_OF_MEMORY(h5slab_select_loops(space, wide, 2, no_loops, NULL));
    CHECK_OUT_OF_MEMORY(
        H5Dtransfer_convert(space, &(int){999}, wide, space, destination, narrow, dxpl));
    CHECK_EQ(count_of("open_ids"), open_ids);
    CHECK_EQ(cells_changed(), 0);
    CHECK_OK(H5Dtransfer(space, source + 7, wide, H5S_BLOCK, destination));
    CHECK_EQ(*destination, 7);
    stop_refusing();
    CHECK(H5Tcopy(wide) >= 0 && H5Scopy(space) >= 0 && H5Scopy(space) >= 0);

    refuse_requests(0, LONG_MAX);
    CHECK_OK(H5close());
    CHECK_EQ(stop_refusing(), 0);
    CHECK_EQ(closings, registered);
    CHECK_EQ(count_of("open_ids"), 0);
}

static void a_fill_of_repeated_points_leaks_nothing(void) {
    static hsize_t again[10000];
    const char *word = "fill";
    char *filled[3];
    hid_t text = H5Tcopy(H5T_C_S1);
    for (size_t i = 0; i < LENGTH(again); i++) again[i] = i * i % 7 % 3;
    hid_t points = with_points(SPACE(3), LENGTH(again), again), all = SPACE(3);
    CHECK_OK(H5Tset_size(text, H5T_VARIABLE));
    long blocks = 0;
    /* The first round leaves what the ids keep. */
    for (int round = 0; round < 2; round++) {
        blocks = live_blocks;
        CHECK_OK(H5Dfill(&word, text, filled, text, points));
        CHECK(!strcmp(filled[0], word) && !strcmp(filled[1], word) && !strcmp(filled[2], word));
        CHECK_OK(H5Treclaim(text, all, H5P_DEFAULT, filled));
    }
    CHECK_EQ(live_blocks, blocks);
    CHECK_OK(H5Tclose(text));
}

int main(void) {
    RUN(a_fill_of_repeated_points_leaks_nothing);
    RUN(selections);
    RUN(types);
    RUN(errors);
    RUN(stacks_of_long_errors_are_copied_and_printed_in_little_memory);
    RUN(an_error_in_a_member_with_a_long_name_needs_little_memory);
    RUN(the_tables_of_ids_cannot_grow);
    return finish();
}
