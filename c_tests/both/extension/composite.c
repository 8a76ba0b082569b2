/* Records, arrays, enumerations, strings and variable-length data through the extensions. */
#include "check.h"
#include "fixture.h"

#include <h5slab.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { RECORDS = 3001 };

typedef struct {
    int16_t id;
    double position[3];
    struct {
        float mass, charge;
    } body;
    char label[4];
} stored_t;

typedef struct {
    char label[6];
    struct {
        double charge;
    } body;
    int32_t kept;
    float position[3];
    int64_t id;
} wanted_t;

static hid_t string_type(size_t size, H5T_str_t pad) {
    hid_t type = H5Tcopy(H5T_C_S1);
    CHECK_OK(H5Tset_size(type, size));
    CHECK_OK(H5Tset_strpad(type, pad));
    return type;
}

static hid_t triple(hid_t type) {
    return H5Tarray_create2(type, 1, (hsize_t[]){3});
}

static hid_t record_of(size_t size, const char *name, size_t offset, hid_t member) {
    hid_t type = H5Tcreate(H5T_COMPOUND, size);
    CHECK_OK(H5Tinsert(type, name, offset, member));
    return type;
}

static hid_t stored_type(void) {
    hid_t body = record_of(2 * sizeof(float), "mass", 0, H5T_NATIVE_FLOAT);
    hid_t type = record_of(sizeof(stored_t), "id", HOFFSET(stored_t, id), H5T_NATIVE_INT16);
    CHECK_OK(H5Tinsert(body, "charge", sizeof(float), H5T_NATIVE_FLOAT));
    CHECK_OK(H5Tinsert(type, "body", HOFFSET(stored_t, body), body));
    CHECK_OK(H5Tinsert(type, "position", HOFFSET(stored_t, position), triple(H5T_NATIVE_DOUBLE)));
    CHECK_OK(H5Tinsert(type, "label", HOFFSET(stored_t, label), string_type(4, H5T_STR_SPACEPAD)));
    return type;
}

static hid_t wanted_type(void) {
    hid_t body = record_of(sizeof(double), "charge", 0, H5T_NATIVE_DOUBLE);
    hid_t type = record_of(sizeof(wanted_t), "id", HOFFSET(wanted_t, id), H5T_NATIVE_INT64);
    CHECK_OK(H5Tinsert(type, "body", HOFFSET(wanted_t, body), body));
    CHECK_OK(H5Tinsert(type, "kept", HOFFSET(wanted_t, kept), H5T_NATIVE_INT32));
    CHECK_OK(H5Tinsert(type, "position", HOFFSET(wanted_t, position), triple(H5T_NATIVE_FLOAT)));
    CHECK_OK(H5Tinsert(type, "label", HOFFSET(wanted_t, label), string_type(6, H5T_STR_NULLTERM)));
    return type;
}

static hid_t every(hsize_t stride, hsize_t count) {
    hid_t space = H5Screate_simple(1, (hsize_t[]){stride * count}, NULL);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){0}, &stride, &count, NULL));
    return space;
}

static void members_go_by_name_and_the_rest_is_kept(void) {
    static stored_t from[2 * RECORDS];
    static wanted_t to[2 * RECORDS], expected[2 * RECORDS];
    for (int i = 0; i < 2 * RECORDS; i++)
        from[i] = (stored_t){(int16_t)-i, {i, i + 0.5, -i}, {1, (float)i / 4}, {'a', 'b', ' ', ' '}};

    for (int strides = 0; strides < 4; strides++) {
        int from_stride = 1 + strides / 2, to_stride = 1 + strides % 2;
        describe_case("strides %d and %d", from_stride, to_stride);
        memset(to, 7, sizeof to);
        memset(expected, 7, sizeof expected);
        for (int k = 0; k < RECORDS; k++) {
            wanted_t *record = &expected[k * to_stride];
            const stored_t *source_record = &from[k * from_stride];
            memcpy(record->label, "ab\0\0\0", 6);
            record->body.charge = source_record->body.charge;
            record->id = source_record->id;
            for (int d = 0; d < 3; d++)
                record->position[d] = (float)source_record->position[d];
        }
        CHECK_OK(H5Dtransfer_convert(every((hsize_t)from_stride, RECORDS), from, stored_type(),
                                     every((hsize_t)to_stride, RECORDS), to, wanted_type(),
                                     H5P_DEFAULT));
        CHECK(memcmp(to, expected, sizeof to) == 0);
    }
}

static size_t below(size_t limit) {
    static unsigned state = 1;
    state = state * 1103515245 + 12345;
    return (state >> 8) % limit;
}

/* Random records whose members are dropped, copied, reversed or widened, in another order. */
static void bytes_find_their_places_in_any_record(void) {
    enum { MOST = 24, LARGEST = MOST * 16, MOST_RECORDS = 150 };
    enum { DROPPED, COPIED, REVERSED, WIDENED, FATES };
    const hid_t little[] = {H5T_STD_U8LE, H5T_STD_U16LE, H5T_STD_U32LE, H5T_STD_U64LE};
    const hid_t big[] = {H5T_STD_U8BE, H5T_STD_U16BE, H5T_STD_U32BE, H5T_STD_U64BE};
    static unsigned char from[MOST_RECORDS * LARGEST], got[sizeof from], right[sizeof from];
    for (size_t i = 0; i < sizeof from; i++) from[i] = (unsigned char)below(256);
    for (int trial = 0; trial < 400; trial++) {
        size_t members = 1 + below(trial % 2 ? MOST : 5), records = 1 + below(MOST_RECORDS);
        size_t kind[MOST], fate[MOST], src_at[MOST], dst_at[MOST], src_size = 0, dst_size = 0;
        size_t gaps = 1 + below(2) * 4, turn = below(members);
        for (size_t m = 0; m < members; m++) {
            kind[m] = below(4), fate[m] = m == turn ? REVERSED : below(FATES);
            src_at[m] = src_size, src_size += ((size_t)1 << kind[m]) + below(gaps);
        }
        for (size_t i = 0; i < members; i++) {
            size_t m = (i + turn) % members;
            dst_at[m] = dst_size;
            if (fate[m] != DROPPED) dst_size += (fate[m] == WIDENED ? 8 : 1u << kind[m]) + below(gaps);
        }
        hid_t src = H5Tcreate(H5T_COMPOUND, src_size), dst = H5Tcreate(H5T_COMPOUND, dst_size);
        memset(got, 0xa5, sizeof got), memset(right, 0xa5, sizeof right);
        for (size_t m = 0; m < members; m++) {
            const char name[] = {(char)('a' + m), 0};
            const hid_t wanted[FATES] = {0, little[kind[m]], big[kind[m]], H5T_STD_U64LE};
            size_t size = (size_t)1 << kind[m];
            CHECK_OK(H5Tinsert(src, name, src_at[m], little[kind[m]]));
            if (fate[m] == DROPPED) continue;
            CHECK_OK(H5Tinsert(dst, name, dst_at[m], wanted[fate[m]]));
            for (size_t r = 0; r < records; r++) {
                unsigned char *to = right + r * dst_size + dst_at[m];
                if (fate[m] == WIDENED) memset(to, 0, 8);
                for (size_t b = 0; b < size; b++)
                    to[fate[m] == REVERSED ? size - 1 - b : b] = from[r * src_size + src_at[m] + b];
            }
        }
        hid_t space = H5Screate_simple(1, (hsize_t[]){records}, NULL);
        CHECK_OK(H5Dtransfer_convert(space, from, src, space, got, dst, H5P_DEFAULT));
        CHECK_EQ(memcmp(got, right, sizeof got), 0);
        H5Sclose(space), H5Tclose(src), H5Tclose(dst);
    }
}

static void a_member_that_cannot_convert_is_named(void) {
    int from = 1, to = 2;
    hid_t number = record_of(4, "100%s", 0, H5T_NATIVE_INT32);
    hid_t text = record_of(4, "100%s", 0, string_type(4, H5T_STR_NULLPAD));
    CHECK_FAILS(H5Dtransfer_convert(every(1, 1), &from, number, H5S_ALL, &to, text, H5P_DEFAULT),
                "100%s", "string");
    CHECK_EQ(to, 2);
}

static void enumerations_go_by_name(void) {
    hid_t from = H5Tenum_create(H5T_NATIVE_INT8), to = H5Tenum_create(H5T_NATIVE_INT32);
    int8_t values[] = {-1, 5, 9, 100};
    int32_t got[4];
    CHECK_OK(H5Tenum_insert(from, "red", &(int8_t){5}));
    CHECK_OK(H5Tenum_insert(from, "green", &(int8_t){-1}));
    CHECK_OK(H5Tenum_insert(to, "green", &(int32_t){70000}));
    CHECK_OK(H5Tenum_insert(to, "red", &(int32_t){3}));
    CHECK_OK(H5Dtransfer_convert(every(1, 4), values, from, H5S_ALL, got, to, H5P_DEFAULT));
    CHECK_ARRAY(int32_t, got, 70000, 3, -1, -1);
    CHECK_OK(H5Dtransfer_convert(every(1, 4), values, from, H5S_ALL, got, H5T_NATIVE_INT32, 0));
    CHECK_ARRAY(int32_t, got, -1, 5, 9, 100);
}

typedef struct {
    int live, allowed;
} heap_t;

static void *allocate(size_t bytes, void *data) {
    heap_t *heap = data;
    if (heap->allowed-- <= 0)
        return NULL;
    heap->live++;
    return malloc(bytes);
}

static void release(void *memory, void *data) {
#ifdef TEST_HOSTED
    /* HDF5's own H5Treclaim also frees null strings. */
    if (!memory) return;
#endif
    ((heap_t *)data)->live--;
    free(memory);
}

typedef struct {
    char *name;
    hvl_t words[3];
} entry_t;

static hid_t entry_type(void) {
    hid_t text = string_type(H5T_VARIABLE, H5T_STR_NULLTERM);
    hid_t type = record_of(sizeof(entry_t), "name", HOFFSET(entry_t, name), text);
    CHECK_OK(H5Tinsert(type, "words", HOFFSET(entry_t, words), triple(H5Tvlen_create(text))));
    return type;
}

static char one[] = "one", two[] = "two", empty[] = "";
static char *words[] = {one, NULL, two};
static entry_t entries[2] = {{one, {{3, words}, {0, NULL}, {1, words}}},
                             {empty, {{0, words}, {1, words + 2}, {0, NULL}}}};
enum { BLOCKS_IN_FIRST = 6, BLOCKS = 9 };

static void transfers_share_and_conversions_copy(void) {
    entry_t to[2];
    hid_t type = entry_type(), space = every(1, 2);
    CHECK_OK(H5Dtransfer(space, entries, type, H5S_ALL, to));
    CHECK(to[0].name == one && to[0].words[0].p == words);

    CHECK_OK(H5Dtransfer_convert(space, entries, type, H5S_ALL, to, type, H5P_DEFAULT));
    char **copied = to[0].words[0].p;
    CHECK(to[0].name != one && !strcmp(to[0].name, "one"));
    CHECK(to[1].name != empty && !strcmp(to[1].name, ""));
    CHECK(copied != words && copied[1] == NULL && copied[2] != two && !strcmp(copied[2], "two"));
    CHECK(to[1].words[0].len == 0 && to[1].words[0].p == NULL);
    CHECK_OK(H5Treclaim(type, space, H5P_DEFAULT, to));
}

static void a_failed_allocation_leaves_whole_elements_and_no_leak(void) {
    hid_t type = entry_type(), dxpl = H5Pcreate(H5P_DATASET_XFER);
    heap_t heap;
    CHECK_OK(H5Pset_vlen_mem_manager(dxpl, allocate, &heap, release, &heap));
    for (hsize_t stride = 1; stride <= 2; stride++) {
        hid_t plan = H5Dplan_create(H5S_BLOCK, type, every(stride, 2), type, dxpl);
        for (int allowed = 0; allowed <= BLOCKS; allowed++) {
            entry_t to[4] = {{0}};
            hsize_t position = 0;
            describe_case("stride %d, %d allocations", (int)stride, allowed);
            heap = (heap_t){0, allowed};
            if (allowed < BLOCKS)
                CHECK_FAILS(H5Dplan_next(plan, entries, to, &position, sizeof entries), "memory");
            else
                CHECK_EQ(H5Dplan_next(plan, entries, to, &position, sizeof entries), 2);
            CHECK_EQ(position, (allowed >= BLOCKS_IN_FIRST) + (allowed == BLOCKS));
            if (position)
                CHECK_OK(H5Treclaim(type, every(stride, position), dxpl, to));
            CHECK_EQ(heap.live, 0);
        }
        CHECK_OK(H5Dplan_close(plan));
    }
}

static herr_t hand_over_three(const void **piece, size_t *bytes, void *data) {
    char ***next = data;
    *piece = *next, *bytes = 3 * sizeof **next, *next += 3;
    return 0;
}

static void a_point_repeated_in_a_later_piece_leaks_nothing(void) {
    char *letters[] = {"a", "b", "c", "d", "e", "f"};
    hid_t type = string_type(H5T_VARIABLE, H5T_STR_NULLTERM), dxpl = H5Pcreate(H5P_DATASET_XFER);
    hid_t again = with_points(SPACE(2), 6, DIMS(0, 1, 1, 0, 0, 1));
    const char *kept[] = {[3] = "ac", "dc", "ec", "ef"};
    heap_t heap;
    CHECK_OK(H5Pset_vlen_mem_manager(dxpl, allocate, &heap, release, &heap));
    for (int allowed = 3; allowed <= 6; allowed++) {
        char *to[2], **next = letters;
        describe_case("%d allocations", allowed);
        heap = (heap_t){0, allowed};
        herr_t status = H5Dscatter_convert(hand_over_three, &next, type, type, again, to, dxpl);
        CHECK_EQ(status, allowed == 6 ? 0 : -1);
        CHECK(*to[0] == kept[allowed][0] && *to[1] == kept[allowed][1]);
        CHECK_OK(H5Treclaim(type, every(1, 2), dxpl, to));
        CHECK_EQ(heap.live, 0);
    }
}

static void a_point_repeated_in_a_later_step_leaks_nothing(void) {
    /* More pointers than one step of a request moves. */
    enum { POINTS = 40000 };
    static hsize_t zeros[POINTS];
    static char *from[POINTS];
    for (int i = 0; i < POINTS; i++) from[i] = i == POINTS - 1 ? two : one;
    char *to;
    heap_t heap = {0, POINTS};
    hid_t type = string_type(H5T_VARIABLE, H5T_STR_NULLTERM), dxpl = H5Pcreate(H5P_DATASET_XFER);
    CHECK_OK(H5Pset_vlen_mem_manager(dxpl, allocate, &heap, release, &heap));
    hid_t plan = H5Dplan_create(H5S_BLOCK, type, with_points(SPACE(1), POINTS, zeros), type, dxpl);
    CHECK_OK(h5slab_request_wait(h5slab_plan_start(plan, from, &to)));
    CHECK(!strcmp(to, "two"));
    CHECK_OK(H5Treclaim(type, every(1, 1), dxpl, &to));
    CHECK_EQ(heap.live, 0);
    CHECK_OK(H5Dplan_close(plan));
}

static H5T_conv_ret_t stop(H5T_conv_except_t exception, hid_t src_type, hid_t dst_type, void *src,
                           void *dst, void *data) {
    (void)src, (void)dst, (void)data;
    CHECK_EQ(exception, H5T_CONV_EXCEPT_RANGE_HI);
    CHECK(H5Tget_size(src_type) == 4 && H5Tget_size(dst_type) == 1);
    return H5T_CONV_ABORT;
}

static void an_abort_counts_the_finished_records(void) {
    int32_t from[4][3] = {{1, 2, 3}, {4, 5, 6}, {7, 300, 9}, {1, 1, 1}};
    hid_t wide = record_of(12, "v", 0, triple(H5T_NATIVE_INT32));
    hid_t narrow = record_of(3, "v", 0, triple(H5T_NATIVE_INT8));
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER);
    CHECK_OK(H5Pset_type_conv_cb(dxpl, stop, NULL));
    hid_t plan = H5Dplan_create(every(1, 4), wide, every(2, 4), narrow, dxpl);
    int8_t to[8][3] = {{0}};
    hsize_t position = 0;
    CHECK_FAILS(H5Dplan_next(plan, from, to, &position, sizeof to), "abort");
    CHECK_EQ(position, 2);
    CHECK_ARRAY(int8_t, to, 1, 2, 3, 0, 0, 0, 4, 5, 6);
    CHECK_ARRAY(int8_t, to[6], 0, 0, 0);
    CHECK_OK(H5Dplan_close(plan));
}

static void fill_gives_each_element_its_own_string(void) {
    char *to[4] = {NULL, one, NULL, one};
    hid_t type = string_type(H5T_VARIABLE, H5T_STR_NULLTERM), space = every(2, 2);
    CHECK_OK(H5Dfill(&words[2], type, to, type, space));
    CHECK(to[0] != to[2] && to[0] != two && to[1] == one && to[3] == one);
    CHECK(!strcmp(to[0], "two") && !strcmp(to[2], "two"));
    CHECK_OK(H5Treclaim(type, space, H5P_DEFAULT, to));
}

int main(void) {
    RUN(members_go_by_name_and_the_rest_is_kept);
    RUN(bytes_find_their_places_in_any_record);
    RUN(a_member_that_cannot_convert_is_named);
    RUN(enumerations_go_by_name);
    RUN(transfers_share_and_conversions_copy);
    RUN(a_failed_allocation_leaves_whole_elements_and_no_leak);
    RUN(a_point_repeated_in_a_later_piece_leaks_nothing);
    RUN(a_point_repeated_in_a_later_step_leaks_nothing);
    RUN(an_abort_counts_the_finished_records);
    RUN(fill_gives_each_element_its_own_string);
    return finish();
}
