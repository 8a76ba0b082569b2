/* Elements as a stream of bytes, and back. */
#include "../../encoding/fixed/streams.h"
#include "brute_force.h"

#include <stdio.h>

#define INT H5T_NATIVE_INT
#define OPTIONS(...) (&(h5slab_plan_options_t){.size = sizeof(h5slab_plan_options_t), __VA_ARGS__})

enum { HEADER = 36, ROOM = 1 << 18, LIMIT = 1 << 22 };

static struct {
    byte_t bytes[ROOM];
    size_t size;
} wire;

static void serialize(hid_t space, const void *buf, hid_t type, hid_t as, size_t piece) {
    hsize_t size = 0;
    hid_t stream = CHECK_OK(h5slab_serialize_open(space, buf, type, as, NULL, &size));
    long long got;
    wire.size = 0;
    while ((got = CHECK_OK(h5slab_serialize_next(stream, wire.bytes + wire.size, piece))) > 0) {
        wire.size += (size_t)got;
        CHECK((size_t)got == piece || wire.size == size);
    }
    CHECK_EQ(wire.size, size);
    CHECK_OK(h5slab_serial_close(stream));
}

static void deserialize(hid_t space, void *buf, hid_t type, const h5slab_plan_options_t *options,
                        size_t piece) {
    hid_t stream = CHECK_OK(h5slab_deserialize_open(space, buf, type, options, LIMIT));
    for (size_t at = 0; at < wire.size; at += piece) {
        size_t size = wire.size - at < piece ? wire.size - at : piece;
        CHECK_EQ(h5slab_deserialize_next(stream, wire.bytes + at, size, NULL), at + size == wire.size);
    }
    CHECK_OK(h5slab_serial_close(stream));
}

/* The wire is refused at once, with these words. */
static void refuse(hid_t space, void *buf, hid_t type, hid_t dxpl, size_t limit, const char *words) {
    hid_t stream = CHECK_OK(h5slab_deserialize_open(space, buf, type, OPTIONS(.dxpl = dxpl), limit));
    CHECK_FAILS(h5slab_deserialize_next(stream, wire.bytes, wire.size, NULL), words);
    CHECK_FAILS(h5slab_deserialize_next(stream, wire.bytes, 1, NULL), "earlier");
    CHECK_FAILS(h5slab_serial_close(stream), "earlier");
    CHECK_FAILS(h5slab_serial_close(stream), "closed");
}

static void load(const char *digits) {
    wire.size = strlen(digits) / 2;
    for (size_t i = 0; i < wire.size; i++) CHECK_EQ(sscanf(digits + 2 * i, "%2hhx", wire.bytes + i), 1);
}

static void check_wire(const char *digits) {
    static char found[1024];
    for (size_t i = 0; i < wire.size && 2 * i + 2 < sizeof found; i++)
        sprintf(found + 2 * i, "%02x", wire.bytes[i]);
    CHECK_EQ(strcmp(found, digits), 0);
}

/* Counts the blocks that are out. */
static int blocks, blocks_left;
static void *counted_allocate(size_t size, void *unused) {
    (void)unused;
    return blocks_left-- == 0 ? NULL : (blocks++, malloc(size));
}
static void counted_free(void *block, void *unused) {
    (void)unused;
    blocks -= block != NULL;
    free(block);
}

typedef struct {
    short number;
    char *names[2];
    hvl_t lists;
    double weight;
} record_t;

static int three[] = {1, 2, 3}, large[] = {70000};
static hvl_t lists[] = {{3, three}, {0, NULL}, {1, large}};
static char long_word[131], *words[] = {"plain", "", NULL, "Zo\xc3\xab", long_word};
static const record_t records[] = {{1, {"plain", ""}, {3, lists}, 0.5},
                                   {-2, {NULL, "Zo\xc3\xab"}, {0, NULL}, -8.25}};
static hid_t text, record_in_memory, counting;

static hid_t record_of(hid_t number, hid_t item, hid_t weight) {
    hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(record_t)), names = H5Tarray_create2(text, 1, DIMS(2));
    hid_t inner = H5Tvlen_create(item), outer = H5Tvlen_create(inner);
    CHECK_OK(H5Tinsert(type, "number", offsetof(record_t, number), number));
    CHECK_OK(H5Tinsert(type, "names", offsetof(record_t, names), names));
    CHECK_OK(H5Tinsert(type, "lists", offsetof(record_t, lists), outer));
    if (weight >= 0) CHECK_OK(H5Tinsert(type, "weight", offsetof(record_t, weight), weight));
    H5Tclose(names), H5Tclose(inner), H5Tclose(outer);
    return type;
}

static int is_same_text(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

static void check_record(const record_t *got, const record_t *wanted) {
    CHECK(got->number == wanted->number && got->weight == wanted->weight);
    CHECK(is_same_text(got->names[0], wanted->names[0]) && is_same_text(got->names[1], wanted->names[1]));
    CHECK_EQ(got->lists.len, wanted->lists.len);
    for (size_t i = 0; i < got->lists.len; i++) {
        const hvl_t *a = (hvl_t *)got->lists.p + i, *b = (hvl_t *)wanted->lists.p + i;
        CHECK(a->len == b->len && (!a->len || !memcmp(a->p, b->p, a->len * sizeof(int))));
    }
}

static void fixed_streams_are_written_and_read(void) {
    const hid_t orders[] = {record_of(H5T_STD_I16LE, H5T_STD_I32LE, H5T_IEEE_F64LE),
                            record_of(H5T_STD_I16BE, H5T_STD_I32BE, H5T_IEEE_F64BE)};
    for (size_t piece = 1; piece < 600; piece += 1 + piece / 4) {
        describe_case("pieces of %zu", piece);
        serialize(with_none(SPACE(3)), NULL, INT, H5T_STD_I32LE, piece);
        check_wire(FIXED_NOTHING);
        deserialize(with_none(SPACE(3)), NULL, INT, NULL, piece);

        reset_arrays();
        serialize(strided(1, 1, 3), source, INT, H5T_STD_I16BE, piece);
        check_wire(FIXED_NUMBERS);
        deserialize(strided(0, 2, 3), destination, INT, NULL, piece);
        CHECK_ARRAY(int, destination, 1, UNSET, 2, UNSET, 3, UNSET);

        char *got[5];
        serialize(SPACE(5), words, text, text, piece);
        check_wire(FIXED_WORDS);
        deserialize(SPACE(5), got, text, NULL, piece);
        for (int i = 0; i < 5; i++) CHECK(is_same_text(got[i], words[i])), free(got[i]);

        for (int is_big = 0; is_big < 2; is_big++) {
            record_t read[2];
            serialize(SPACE(2), records, record_in_memory, orders[is_big], piece);
            check_wire(is_big ? FIXED_RECORDS_BE : FIXED_RECORDS_LE);
            deserialize(SPACE(2), read, record_in_memory, OPTIONS(.dxpl = counting), piece);
            check_record(read, records), check_record(read + 1, records + 1);
            CHECK_OK(H5Treclaim(record_in_memory, SPACE(2), counting, read));
            CHECK_EQ(blocks, 0);
        }
        close_owned_spaces();
    }
    H5Tclose(orders[0]), H5Tclose(orders[1]);
}

static hid_t as_space(selection_t side) { return side.kind == PACKED ? SPACE(side.count) : side.space; }

/* A stream in either type must do what a transfer does. */
static void check_case(selection_t from, selection_t to, int pair) {
    types_t types = types_of(pair);
    trial_t trial = trial_of(from, to, types, 0);
    serialize(as_space(from), trial.src, types.src, random_below(2) ? types.src : types.dst,
              1 + random_below(5000));
    deserialize(as_space(to), trial.dst, types.dst, NULL, 1 + random_below(5000));
    check_and_close(&trial);
}

static void any_selection_and_conversion(void) { for_each_case(9, 471, check_case); }

static void many_batches_of_strings(void) {
    enum { COUNT = 9000 };
    static char *written[COUNT], *read[COUNT], fixed[COUNT][8];
    hid_t short_text = H5Tcopy(H5T_C_S1);
    H5Tset_size(short_text, 8);
    for (int i = 0; i < COUNT; i++) sprintf(written[i] = fixed[i], "%d", i * i % 99991);
    for (int is_fixed = 0; is_fixed < 2; is_fixed++) {
        serialize(SPACE(COUNT), is_fixed ? (void *)fixed : written, is_fixed ? short_text : text, text, 777);
        deserialize(SPACE(COUNT), read, text, NULL, 4096);
        for (int i = 0; i < COUNT; i++) CHECK(is_same_text(read[i], written[i])), free(read[i]);
    }
    H5Tclose(short_text);
}

static void members_that_the_source_lacks_stay_as_they_are(void) {
    hid_t lighter = record_of(H5T_NATIVE_SHORT, INT, -1), found = H5I_INVALID_HID;
    record_t read[2] = {{.weight = 0.5}, {.weight = -8.25}};
    serialize(SPACE(2), records, lighter, record_in_memory, 64);
    CHECK_OK(h5slab_serial_peek(wire.bytes, wire.size, NULL, NULL, &found));
    CHECK(H5Tequal(found, lighter) > 0);
    deserialize(SPACE(2), read, record_in_memory, NULL, 64);
    check_record(read, records), check_record(read + 1, records + 1);
    CHECK_OK(H5Treclaim(record_in_memory, SPACE(2), H5P_DEFAULT, read));
    H5Tclose(lighter), H5Tclose(found);
}

static void arrays_with_strides(void) {
    const h5slab_memory_t backwards = {(hssize_t[]){-(hssize_t)sizeof(int)}, DIMS(3), 1, 0};
    hid_t stream = CHECK_OK(h5slab_serialize_open(H5S_ALL, source + 9, INT, INT, OPTIONS(.src = backwards), NULL));
    wire.size = (size_t)CHECK_OK(h5slab_serialize_next(stream, wire.bytes, ROOM));
    CHECK_OK(h5slab_serial_close(stream));
    deserialize(H5S_ALL, destination + 3, INT, OPTIONS(.dst = backwards), ROOM);
    CHECK_ARRAY(int, destination, UNSET, 7, 8, 9, UNSET);
}

static void peeking(void) {
    hsize_t size = 0, count = 0;
    hid_t type = H5I_INVALID_HID;
    load(FIXED_NUMBERS);
    CHECK_EQ(h5slab_serial_peek(NULL, 0, &size, &count, &type), HEADER);
    long long length = CHECK_OK(h5slab_serial_peek(wire.bytes, HEADER, &size, &count, &type));
    CHECK(length == (long long)wire.size - 10 && size == 0 && type < 0);
    CHECK_EQ(h5slab_serial_peek(wire.bytes, (size_t)length, &size, &count, &type), length);
    CHECK(size == wire.size && count == 3 && H5Tequal(type, H5T_STD_I16BE) > 0);
    H5Tclose(type);
    CHECK_FAILS(h5slab_serial_peek("HDF", 3, NULL, NULL, NULL), "not a stream");
}

static void streams_back_to_back(void) {
    size_t used = 0;
    load(FIXED_NUMBERS FIXED_NOTHING);
    refuse(SPACE(3), destination, INT, H5P_DEFAULT, LIMIT, "follow the stream's end");
    CHECK_EQ(cells_changed(), 0);
    hid_t stream = CHECK_OK(h5slab_deserialize_open(SPACE(3), destination, INT, NULL, LIMIT));
    CHECK_EQ(h5slab_deserialize_next(stream, wire.bytes, wire.size, &used), 1);
    CHECK_EQ(used, strlen(FIXED_NUMBERS) / 2);
    CHECK_EQ(h5slab_deserialize_next(stream, wire.bytes, 5, &used), 1);
    CHECK_EQ(used, 0);
    CHECK_OK(h5slab_serial_close(stream));
    CHECK_ARRAY(int, destination, 1, 2, 3, UNSET);
}

static void each_cut_and_each_flipped_bit_is_refused(void) {
    static const record_t untouched[2];
    static record_t read[2];
    hid_t space = SPACE(2);
    load(FIXED_RECORDS_BE);
    for (size_t at = 0; at < wire.size; at++) {
        describe_case("byte %zu", at);
        hid_t stream = CHECK_OK(h5slab_deserialize_open(space, read, record_in_memory, NULL, LIMIT));
        CHECK_EQ(h5slab_deserialize_next(stream, wire.bytes, at, NULL), 0);
        CHECK_FAILS(h5slab_serial_close(stream), "cut short");
        for (int bit = 0; bit < SCALED(8); bit++) {
            wire.bytes[at] ^= 128 >> bit;
            refuse(space, read, record_in_memory, counting, LIMIT, "damaged|not a stream");
            wire.bytes[at] ^= 128 >> bit;
        }
    }
    CHECK(blocks == 0 && !memcmp(read, untouched, sizeof read));
}

static void put(size_t at, int width, uint64_t value) {
    for (int i = 0; i < width; i++) wire.bytes[at + i] = (byte_t)(value >> 8 * i);
}

static void put_checksum(size_t from, size_t to) {
    uint32_t sum = ~0u;
    for (size_t bit = 8 * from; bit < 8 * to; bit++)
        sum = sum >> 1 ^ ((sum ^ wire.bytes[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
    put(to, 4, ~sum);
}

/* A stream of one element with right checksums, which says that it has `missing` more bytes. */
static void forge(hid_t type, const char *values, size_t size, uint64_t missing) {
    serialize(with_none(SPACE(1)), NULL, type, type, ROOM);
    size_t start = wire.size - 4;
    memcpy(wire.bytes + start, values, size);
    wire.size += size;
    put(8, 8, wire.size + missing), put(16, 8, 1);
    put_checksum(0, HEADER - 4), put_checksum(start, start + size);
}

static void false_lengths_are_refused_before_they_are_believed(void) {
    hid_t list = H5Tvlen_create(H5T_NATIVE_UCHAR), doubles = H5Tvlen_create(H5T_NATIVE_DOUBLE), one = SPACE(1);
    forge(text, "\x03no", 3, 0);
    char *word = NULL;
    deserialize(one, &word, text, NULL, 2);
    CHECK(is_same_text(word, "no")), free(word);
    const struct {
        hid_t type;
        const char *values;
        size_t size;
        uint64_t missing;
        const char *words;
    } cases[] = {
        {text, "\x04no", 3, 0, "past its end"},
        {text, "\x02no", 3, 0, "end before"},
        {text, "\x03n\0", 3, 0, "zero byte"},
        {text, "\x83\0no", 4, 0, "too many bytes"},
        {text, "\x83", 1, 0, "past its end"},
        {list, "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", 10, 0, "too many bytes"},
        {list, "\xff\xff\xff\xff\xff\xff\xff\xff\x7f", 9, 0, "past its end"},
        {list, "\x80\x80\x80\x80\x80\x01", 6, TWO_TO(40), "limit of 4194304"},
        {text, "\x80\x80\x80\x80\x80\x01", 6, TWO_TO(40), "limit of 4194304"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        describe_case("case %zu", i);
        forge(cases[i].type, cases[i].values, cases[i].size, cases[i].missing);
        refuse(one, destination, cases[i].type, H5P_DEFAULT, LIMIT, cases[i].words);
    }
    /* A million bytes are within the limit, but not as doubles. */
    forge(list, "\x80\x80\x40", 3, TWO_TO(20));
    refuse(one, destination, doubles, H5P_DEFAULT, LIMIT, "limit");
    put(24, 4, LIMIT / 8), put_checksum(0, HEADER - 4);
    refuse(one, destination, list, H5P_DEFAULT, LIMIT, "limit");
    put(4, 4, 2), put_checksum(0, HEADER - 4);
    refuse(one, destination, list, H5P_DEFAULT, LIMIT, "version is 2");
    CHECK_EQ(cells_changed(), 0);
    H5Tclose(list), H5Tclose(doubles);
}

static int exceptions;
static H5T_conv_ret_t answer(H5T_conv_except_t kind, hid_t from, hid_t to, void *src, void *dst, void *verdict) {
    (void)kind, (void)from, (void)to, (void)src, (void)dst;
    exceptions++;
    return *(H5T_conv_ret_t *)verdict;
}

static void a_conversion_that_stops_writes_nothing(void) {
    static const record_t untouched[2];
    static record_t read[2];
    hid_t narrow = record_of(H5T_NATIVE_SHORT, H5T_NATIVE_SHORT, H5T_NATIVE_DOUBLE), dxpl = H5Pcopy(counting);
    hid_t backwards = with_points(SPACE(2), 2, DIMS(1, 0));
    H5T_conv_ret_t verdict = H5T_CONV_ABORT;
    H5Pset_type_conv_cb(dxpl, answer, &verdict);
    serialize(backwards, records, record_in_memory, record_in_memory, ROOM);
    refuse(backwards, read, narrow, dxpl, LIMIT, "aborted");
    for (int granted = 0; granted < 6; granted++) {
        blocks_left = granted;
        refuse(backwards, read, record_in_memory, counting, LIMIT, "out of memory");
    }
    blocks_left = -1;
    CHECK(blocks == 0 && !memcmp(read, untouched, sizeof read));

    for (int aborts = 0; aborts < 2; aborts++) {
        verdict = aborts ? H5T_CONV_ABORT : H5T_CONV_UNHANDLED, exceptions = 0;
        hid_t stream = CHECK_OK(h5slab_serialize_open(backwards, records, record_in_memory, narrow, OPTIONS(.dxpl = dxpl), NULL));
        if (aborts) CHECK_FAILS(h5slab_serialize_next(stream, wire.bytes, ROOM), "aborted");
        else CHECK_OK(h5slab_serialize_next(stream, wire.bytes, ROOM));
        if (aborts) CHECK_FAILS(h5slab_serial_close(stream), "earlier");
        else CHECK_OK(h5slab_serial_close(stream));
        CHECK(exceptions == 1 && blocks == 0);
    }
    H5Tclose(narrow), H5Pclose(dxpl);
}

static void a_repeated_point_keeps_only_its_last_value(void) {
    hid_t again = with_points(SPACE(2), 5, DIMS(1, 0, 1, 0, 1));
    serialize(SPACE(5), words, text, text, ROOM);
    for (int is_stream = 0; is_stream < 2; is_stream++) {
        char *read[2];
        if (is_stream) deserialize(again, read, text, OPTIONS(.dxpl = counting), ROOM);
        else CHECK_OK(H5Dtransfer_convert(SPACE(5), words, text, again, read, text, counting));
        CHECK(is_same_text(read[0], words[3]) && is_same_text(read[1], words[4]));
        CHECK_OK(H5Treclaim(text, SPACE(2), counting, read));
        CHECK_EQ(blocks, 0);
    }
}

static void a_source_that_changes_is_noticed(void) {
    for (int grows = 0; grows < 2; grows++) {
        char word[] = "ab\0d", *pointer = word;
        hid_t stream = CHECK_OK(h5slab_serialize_open(SPACE(1), &pointer, text, text, NULL, NULL));
        word[1 + grows] = grows ? 'c' : 0;
        CHECK_FAILS(h5slab_serialize_next(stream, wire.bytes, ROOM), "changed");
        CHECK_FAILS(h5slab_serial_close(stream), "earlier");
    }
}

static void refusals(void) {
    hid_t space = SPACE(3), empty = H5Tcreate(H5T_COMPOUND, 4);
    CHECK_FAILS(h5slab_serialize_open(space, NULL, INT, INT, NULL, NULL), "buf", "null");
    CHECK_FAILS(h5slab_serialize_open(space, source, INT, space, NULL, NULL), "stream_type");
    CHECK_FAILS(h5slab_serialize_open(space, source, INT, text, NULL, NULL), "no conversion");
    CHECK_FAILS(h5slab_serialize_open(H5S_ALL, source, INT, INT, NULL, NULL), "dataspace");
    CHECK_FAILS(h5slab_serialize_open(space, source, empty, empty, NULL, NULL), "member");
    CHECK_FAILS(h5slab_serialize_open(SPACE(1), source, H5T_STD_REF, H5T_STD_REF, NULL, NULL), "H5T_STD_REF");
    CHECK_FAILS(h5slab_deserialize_open(space, source, INT, OPTIONS(.op = H5SLAB_OP_SUM), 9), "op");
    CHECK_FAILS(h5slab_serial_close(space), "not a stream");
    load(FIXED_NUMBERS);
    refuse(SPACE(4), destination, INT, H5P_DEFAULT, LIMIT, "3 elements but the selection has 4");
    refuse(space, destination, text, H5P_DEFAULT, LIMIT, "no conversion");
    refuse(space, destination, INT, H5P_DEFAULT, 17, "limit of 17");

    hid_t out = CHECK_OK(h5slab_serialize_open(space, source, INT, INT, NULL, NULL));
    hid_t in = CHECK_OK(h5slab_deserialize_open(space, destination, INT, NULL, 18));
    CHECK_FAILS(h5slab_serialize_next(out, wire.bytes, 0), "max_bytes");
    CHECK_FAILS(h5slab_serialize_next(in, wire.bytes, 1), "deserializing");
    CHECK_FAILS(h5slab_deserialize_next(out, wire.bytes, 1, NULL), "for serializing");
    CHECK_FAILS(h5slab_deserialize_next(in, NULL, 1, NULL), "bytes", "null");
    CHECK_EQ(cells_changed(), 0);
    CHECK_EQ(h5slab_deserialize_next(in, wire.bytes, wire.size, NULL), 1);
    CHECK(h5slab_serial_close(out) >= 0 && h5slab_serial_close(in) >= 0);
    H5Tclose(empty);
}

int main(void) {
    memset(long_word, 'x', sizeof long_word - 1);
    text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, H5T_VARIABLE), H5Tset_cset(text, H5T_CSET_UTF8);
    record_in_memory = record_of(H5T_NATIVE_SHORT, INT, H5T_NATIVE_DOUBLE);
    counting = H5Pcreate(H5P_DATASET_XFER), blocks_left = -1;
    H5Pset_vlen_mem_manager(counting, counted_allocate, NULL, counted_free, NULL);
    RUN(fixed_streams_are_written_and_read);
    RUN(any_selection_and_conversion);
    RUN(many_batches_of_strings);
    RUN(members_that_the_source_lacks_stay_as_they_are);
    RUN(arrays_with_strides);
    RUN(peeking);
    RUN(streams_back_to_back);
    RUN(each_cut_and_each_flipped_bit_is_refused);
    RUN(false_lengths_are_refused_before_they_are_believed);
    RUN(a_conversion_that_stops_writes_nothing);
    RUN(a_repeated_point_keeps_only_its_last_value);
    RUN(a_source_that_changes_is_noticed);
    RUN(refusals);
    H5Tclose(text), H5Tclose(record_in_memory), H5Pclose(counting);
    return finish();
}
