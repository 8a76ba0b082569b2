/* Arrays with strides of their own. */
#include "brute_force.h"

enum { MOST_RANK = 4, ROOM = 1 << 22 };
static byte_t *src_block, *dst_block, *expected;

/* A selection, in an array of random shape, order of axes, padding and direction. */
typedef struct {
    selection_t selection;
    hsize_t dims[MOST_RANK];
    hssize_t strides[MOST_RANK];
    size_t rank, origin, bytes;
} view_t;

static size_t offset_of(const view_t *view, size_t k) {
    size_t rest = view->selection.at[k], offset = view->origin;
    for (size_t d = view->rank; d--; rest /= view->dims[d])
        offset += rest % view->dims[d] * (size_t)view->strides[d];
    return offset;
}

static view_t view_of(selection_t selection, size_t size) {
    view_t view = {.selection = selection, .rank = 1 + random_below(MOST_RANK), .bytes = size};
    size_t left = selection.kind == PACKED ? selection.count : selection.extent, order[MOST_RANK] = {0};
    if (selection.kind != PACKED && random_below(2)) {
        view.rank = (size_t)CHECK_OK(H5Sget_simple_extent_dims(selection.space, view.dims, NULL));
    } else {
        for (size_t d = view.rank; d--; left = (left + view.dims[d] - 1) / view.dims[d])
            view.dims[d] = d ? 1 + random_below(6) : left;
    }
    for (size_t d = 0, is_shuffled = random_below(2); d < view.rank; d++) {
        size_t other = is_shuffled ? random_below(d + 1) : d;
        order[d] = order[other];
        order[other] = view.rank - 1 - d;
    }
    for (size_t i = 0; i < view.rank; i++) {
        size_t d = order[i], stride = view.bytes + (size_t[]){0, 0, size, 3}[random_below(4)];
        int is_reversed = random_below(4) == 0;
        view.strides[d] = is_reversed ? -(hssize_t)stride : (hssize_t)stride;
        view.origin += is_reversed ? (view.dims[d] - 1) * stride : 0;
        view.bytes = view.dims[d] * stride;
    }
    CHECK(view.bytes <= ROOM);
    return view;
}

static h5slab_memory_t memory_of(const view_t *view) {
    return (h5slab_memory_t){view->strides, view->dims, view->rank, 0};
}

enum { AT_ONCE, BY_PLAN, IN_PIECES, PLACED_LATER, IN_ONE_BLOCK, WAYS };

static void check_case(selection_t from, selection_t to, int pair) {
    types_t types = types_of(pair);
    size_t src_size = H5Tget_size(types.src), dst_size = H5Tget_size(types.dst);
    size_t way = random_below(WAYS);
    view_t src = view_of(from, src_size), dst = view_of(to, dst_size);
    size_t bytes = src.bytes > dst.bytes ? src.bytes : dst.bytes;
    memcpy(dst_block, src_block + (way == IN_ONE_BLOCK ? 0 : 7), bytes);
    memcpy(expected, dst_block, bytes);
    for (size_t k = 0; k < from.count; k++) {
        if (types.convert) types.convert(src_block + offset_of(&src, k), expected + offset_of(&dst, k));
        else memcpy(expected + offset_of(&dst, k), src_block + offset_of(&src, k), dst_size);
    }

    h5slab_plan_options_t options = {.size = sizeof options, .src = memory_of(&src), .dst = memory_of(&dst)};
    const byte_t *in = (way == IN_ONE_BLOCK ? dst_block : src_block) + src.origin;
    byte_t *out = dst_block + dst.origin;
    hid_t plan = CHECK_OK(h5slab_plan_create(from.space, types.src, to.space, types.dst, &options));
    if (way == PLACED_LATER) {
        hid_t plain = CHECK_OK(H5Dplan_create(from.space, types.src, to.space, types.dst, H5P_DEFAULT));
        CHECK_OK(H5Dplan_close(plan));
        plan = CHECK_OK(h5slab_plan_place(plain, &options.src, &options.dst));
        CHECK_OK(H5Dplan_close(plain));
    }
    if (way == AT_ONCE) {
        CHECK_OK(h5slab_transfer(from.space, in, types.src, to.space, out, types.dst, &options));
    } else if (way == IN_PIECES) {
        hsize_t position = 0;
        while (CHECK_OK(H5Dplan_next(plan, in, out, &position, dst_size + random_below(900))) > 0) {
        }
    } else {
        CHECK_OK(H5Dplan_run(plan, in, out));
    }
    CHECK(memcmp(dst_block, expected, bytes) == 0);

    h5slab_paired_run_t run;
    for (hsize_t k = 0, next = 0; k < 40 && CHECK_OK(h5slab_plan_runs(plan, &next, SIZE_MAX, 1, &run)); k = next) {
        CHECK_EQ((size_t)run.src_offset + (run.count - 1) * src_size, offset_of(&src, next - 1) - src.origin);
        CHECK_EQ((size_t)run.dst_offset, offset_of(&dst, k) - dst.origin);
    }
    CHECK_OK(H5Dplan_close(plan));
}

static void random_arrays(void) {
    for (int round = 0; round < 3; round++) for_each_case(4, 6, check_case);
    for_each_case(12, 90, check_case);
}

static void transposes(void) {
    const size_t shapes[][3] = {{1, 530, 157}, {3, 67, 1024}, {600, 3, 100}, {1, 9, 4096}};
    for (size_t s = 0; s < LENGTH(shapes); s++)
        for (int turn = 0; turn < SCALED(TYPE_PAIRS); turn++) {
            int pair = ((int)s + turn) % TYPE_PAIRS;
            describe_case("shape %zu, types %d", s, pair);
            types_t types = types_of(pair);
            size_t a = shapes[s][0], b = shapes[s][1], c = shapes[s][2];
            size_t src_size = H5Tget_size(types.src), size = H5Tget_size(types.dst);
            memset(dst_block, 9, ROOM), memset(expected, 9, ROOM);
            for (size_t k = 0; k < a * b * c; k++) {
                byte_t *to = expected + (k % c * a * b + k / c % b * a + k / c / b) * size;
                if (types.convert) types.convert(src_block + k * src_size, to);
                else memcpy(to, src_block + k * src_size, size);
            }
            hssize_t fortran_order[] = {(hssize_t)size, (hssize_t)(a * size), (hssize_t)(a * b * size)};
            h5slab_plan_options_t options = {.size = sizeof options, .dst.strides = fortran_order};
            hid_t plan = CHECK_OK(h5slab_plan_create(SPACE(a, b, c), types.src, H5S_ALL, types.dst, &options));
            hsize_t position = 0;
            for (size_t piece = 1; position < a * b * c; piece = piece * 7 + 5)
                if (CHECK_OK(H5Dplan_next(plan, src_block, dst_block, &position, piece * size)) <= 0) break;
            CHECK(memcmp(dst_block, expected, ROOM) == 0);
            if (s == 0 && pair != PARTIAL_RECORDS) CHECK(plan_says(plan, "tiles"));
            CHECK_OK(H5Dplan_close(plan));
        }
}

static void whole_arrays_with_reversed_rows(void) {
    const hid_t types[] = {H5T_STD_U8LE, H5T_STD_U16LE, H5T_STD_U32LE, H5T_STD_U64LE};
    for (size_t t = 0, size = 1; t < LENGTH(types); t++, size *= 2)
        for (size_t width = 1; width < 70; width++) {
            describe_case("%zu elements of %zu bytes", width, size);
            size_t row = width * size;
            memset(dst_block, 9, 4 * row), memset(expected, 9, 4 * row);
            for (size_t k = 0; k < 3 * width; k++)
                memcpy(expected + k * size, src_block + k / width * 600 + row - (k % width + 1) * size, size);
            h5slab_plan_options_t options = {.size = sizeof options};
            options.src = (h5slab_memory_t){(hssize_t[]){600, -(hssize_t)size}, DIMS(3, width), 2, size};
            CHECK_OK(h5slab_transfer(H5S_ALL, src_block + row - size, types[t], H5S_BLOCK, dst_block, types[t], &options));
            CHECK(memcmp(dst_block, expected, 4 * row) == 0);
        }
}

static herr_t copy_ints(hid_t src_space, h5slab_memory_t src, hid_t dst_space, h5slab_memory_t dst) {
    h5slab_plan_options_t options = {.size = sizeof options, .src = src, .dst = dst};
    return h5slab_transfer(src_space, source, H5T_NATIVE_INT, dst_space, destination, H5T_NATIVE_INT, &options);
}

#define STRIDES(...) ((const hssize_t[]){__VA_ARGS__})
#define MEMORY(...) ((h5slab_memory_t){__VA_ARGS__})

static void a_source_may_repeat_and_a_destination_interleave(void) {
    CHECK_OK(copy_ints(H5S_ALL, MEMORY(STRIDES(0, 4), DIMS(3, 2), 2, 4), H5S_ALL,
                       MEMORY(STRIDES(8, 12), DIMS(3, 2), 2, 4)));
    CHECK_ARRAY(int, destination, 0, UNSET, 0, 1, 0, 1, UNSET, 1, UNSET);
}

static void disjoint_parts_of_one_array_move_in_pieces(void) {
    hid_t to = with_points(SPACE(2, 3), 3, DIMS(0, 0, 1, 2, 1, 1));
    hid_t from = with_points(SPACE(2, 3), 3, DIMS(0, 1, 0, 2, 1, 0));
    h5slab_memory_t transposed = {.strides = STRIDES(4, 8)};
    h5slab_plan_options_t options = {.size = sizeof options, .src = transposed, .dst = transposed};
    hid_t plan = CHECK_OK(h5slab_plan_create(from, H5T_NATIVE_INT, to, H5T_NATIVE_INT, &options));
    for (hsize_t position = 0; CHECK_OK(H5Dplan_next(plan, source, source, &position, 4)) > 0;) {
    }
    CHECK_ARRAY(int, source, 2, 1, 2, 1, 4, 4, 6);
    CHECK_FAILS(h5slab_plan_place(plan, &transposed, NULL), "src", "strides");
    CHECK_OK(H5Dplan_close(plan));
}

static void a_plan_tells_its_sides(void) {
    h5slab_plan_info_t info;
    hid_t plan = CHECK_OK(H5Dplan_create(strided(0, 2, 5), H5T_NATIVE_SHORT, H5S_BLOCK, H5T_NATIVE_DOUBLE, H5P_DEFAULT));
    CHECK_OK(h5slab_plan_get_info(plan, &info));
    CHECK(info.count == 5 && info.src_size == 2 && info.dst_size == 8);
    CHECK(!info.src_is_packed && info.dst_is_packed);
    CHECK_FAILS(h5slab_plan_get_info(plan, NULL), "info", "null");
    CHECK_OK(H5Dplan_close(plan));
}

#define h5slab_transfer_to(space, ...) copy_ints(space, MEMORY(0), H5S_ALL, MEMORY(__VA_ARGS__))
#define CHECK_REFUSED(call, ...) \
    check_fails(HERE, "h5slab_transfer", call, (const char *const[]){__VA_ARGS__, NULL})

static void refusals_change_nothing(void) {
    CHECK_REFUSED(h5slab_transfer_to(SPACE(2, 3), .strides = STRIDES(8, 4)), "dst", "overlap");
    CHECK_REFUSED(h5slab_transfer_to(SPACE(2, 3), .strides = STRIDES(0, 4)), "overlap");
    CHECK_REFUSED(h5slab_transfer_to(SPACE(4), .strides = STRIDES(-3)), "overlap");
    CHECK_REFUSED(h5slab_transfer_to(SPACE(4, 3), .strides = STRIDES(16, 24)), "overlap");
    CHECK_REFUSED(h5slab_transfer_to(SPACE(4), .strides = STRIDES(LLONG_MIN)), "overflow");
    CHECK_REFUSED(h5slab_transfer_to(SPACE(4), .element_size = 8), "8 bytes", "4");
    CHECK_REFUSED(h5slab_transfer_to(SPACE(4), .dims = DIMS(1), .rank = 33), "rank", "32");
    CHECK_REFUSED(copy_ints(SPACE(7), MEMORY(.dims = DIMS(2, 3), .rank = 2), H5S_BLOCK, MEMORY(0)), "src", "6", "7");
    CHECK_REFUSED(copy_ints(H5S_BLOCK, MEMORY(0), H5S_ALL, MEMORY(STRIDES(8, 4), DIMS(2, 3), 2, 4)), "overlap");
    CHECK_EQ(cells_changed(), 0);
}

int main(void) {
    src_block = noise(ROOM + 7), dst_block = noise(ROOM), expected = noise(ROOM);
    RUN(random_arrays);
    RUN(transposes);
    RUN(whole_arrays_with_reversed_rows);
    RUN(a_source_may_repeat_and_a_destination_interleave);
    RUN(disjoint_parts_of_one_array_move_in_pieces);
    RUN(a_plan_tells_its_sides);
    RUN(refusals_change_nothing);
    free(src_block), free(dst_block), free(expected);
    return finish();
}
