/* Selections and types that are large in each way in which they can be. Each is closed after a
 * play. */
#ifndef INPUTS_H
#define INPUTS_H

#include "scenario.h"

enum { ROWS = 256, COLUMNS = 256, GRID = ROWS * COLUMNS, MEMBERS = 700, LONG_TEXT = 10000 };

/* Made anew each time, so that nothing is left from the last play. A host's ids keep nothing of
 * ours, and it makes them slowly. */
static inline hid_t fresh(hid_t (*make)(int), int seed) {
#ifdef TEST_HOSTED
    static struct {
        hid_t (*make)(int);
        int seed;
        hid_t id;
    } known[64], *entry;
    for (entry = known; entry->make && (entry->make != make || entry->seed != seed);) entry++;
    if (!entry->make) entry->make = make, entry->seed = seed, entry->id = CHECK_OK(make(seed));
    return keep(H5Iget_type(entry->id) == H5I_DATASPACE ? H5Scopy(entry->id) : H5Tcopy(entry->id));
#else
    return keep(CHECK_OK(make(seed)));
#endif
}

/* Scrambles the numbers below 2^16. */
static inline unsigned scrambled(unsigned number) {
    number = (number * 40503 + 7) & 0xffff;
    return ((number ^ number >> 7) * 26701) & 0xffff;
}

static inline hid_t empty_grid(void) {
    return with_none(H5Screate_simple(2, DIMS(ROWS, COLUMNS), NULL));
}

static inline void add_block(hid_t space, hsize_t row, hsize_t column, hsize_t rows,
                             hsize_t columns) {
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(row, column), NULL, DIMS(1, 1),
                                 DIMS(rows, columns)));
}

/* The selections of one shape have the same count, whatever the seed. */

enum { POINTS = 3000 };

static inline const hsize_t *point_list(int seed) {
    static hsize_t list[POINTS][2];
    for (unsigned i = 0; i < POINTS; i++) {
        unsigned at = scrambled(i + 1000 * (unsigned)seed);
        list[i][0] = at / COLUMNS, list[i][1] = at % COLUMNS;
    }
    return *list;
}

static inline hid_t points(int seed) { return with_points(empty_grid(), POINTS, point_list(seed)); }

/* Every row is different. */
static inline hid_t ragged_rows(int seed) {
    hid_t space = empty_grid();
    for (unsigned i = 0; i < 6 * ROWS; i++)
        add_block(space, i / 6, i % 6 * 40 + scrambled(i + 2000 * (unsigned)seed) % 30, 1,
                  1 + i % 5);
    return space;
}

/* Two long rows. */
static inline hid_t long_rows(int seed) {
    hid_t space = with_none(H5Screate_simple(2, DIMS(2, GRID / 2), NULL));
    for (unsigned i = 0; i < 1500; i++)
        add_block(space, i % 2, i * 20 + scrambled(i + 2000 * (unsigned)seed) % 10, 1, 1 + i % 7);
    return space;
}

/* Rows come in pairs that share their description. */
static inline hid_t paired_rows(int seed) {
    hid_t space = empty_grid();
    for (unsigned i = 0; i < 8 * ROWS / 2; i++)
        add_block(space, i / 8 * 2, i % 8 * 30 + scrambled(i + 2000 * (unsigned)seed) % 20, 2,
                  1 + i % 3);
    return space;
}

static hid_t (*shape)(int);

static inline hid_t selection(int seed) { return fresh(shape, seed); }

static inline long refuse_for_shapes(const char *name, void (*scenario)(void), int takes_points) {
    hid_t (*const shapes[])(int) = {ragged_rows, long_rows, paired_rows, points};
    long failures = 0;
    for (size_t i = 0; i < LENGTH(shapes) - !takes_points; i++) {
        char label[100];
        snprintf(label, sizeof label, "%s, shape %zu", name, i);
        shape = shapes[i];
        failures += refuse_each_request(label, scenario);
    }
    return failures;
}

#define REFUSE_FOR_SELECTIONS(scenario) CHECK(refuse_for_shapes(#scenario, scenario, 1) > 0)
#define REFUSE_FOR_HYPERSLABS(scenario) CHECK(refuse_for_shapes(#scenario, scenario, 0) > 0)

static inline const char *long_text(void) {
    static char text[LONG_TEXT + 1];
    return memset(text, 'x', LONG_TEXT);
}

/* One name in each list is long. */
static inline const char *member_name(int index) {
    static char name[16];
    snprintf(name, sizeof name, "m%d", index);
    return index == 5 ? long_text() : name;
}

/* With seed 1, a type has the same names as with 0, but other numbers in other places. */

static inline hid_t wide_record(int seed) {
    const hid_t types[] = {H5T_NATIVE_SHORT, H5T_NATIVE_INT, H5T_NATIVE_LLONG};
    hid_t record = H5Tcreate(H5T_COMPOUND, 8 * MEMBERS);
    for (int i = 0; i < MEMBERS; i++)
        CHECK_OK(H5Tinsert(record, member_name(i), 8 * (size_t)(seed ? MEMBERS - 1 - i : i),
                           types[(i + seed * (i % 2)) % 3]));
    return record;
}

/* Each member is a compound of its own, and the whole is a member too. */
static inline hid_t nested_records(int seed) {
    enum { INNER = 150 };
    hid_t record = H5Tcreate(H5T_COMPOUND, 16 * INNER), outer = H5Tcreate(H5T_COMPOUND, 16 * INNER);
    for (int i = 0; i < INNER; i++) {
        hid_t inner = H5Tcreate(H5T_COMPOUND, 16),
              number = H5Tcopy(seed ? H5T_NATIVE_LLONG : H5T_NATIVE_INT);
        CHECK_OK(H5Tinsert(inner, member_name(i), 4 * (size_t)seed, number));
        CHECK_OK(H5Tinsert(record, member_name(i), 16 * (size_t)i, inner));
        CHECK(H5Tclose(inner) >= 0 && H5Tclose(number) >= 0);
    }
    CHECK(H5Tinsert(outer, long_text(), 0, record) >= 0 && H5Tclose(record) >= 0);
    return outer;
}

static inline hid_t wide_enum(int seed) {
    hid_t type = H5Tenum_create(H5T_NATIVE_LLONG);
    for (int i = 0; i < MEMBERS; i++)
        CHECK_OK(H5Tenum_insert(type, member_name(i), &(long long){seed ? 3 * (MEMBERS - i) : i}));
    return type;
}

static inline hid_t long_array(int seed) {
    return H5Tarray_create2(seed ? H5T_NATIVE_LLONG : H5T_NATIVE_INT, 1, DIMS(5000));
}

static hid_t (*type_kind)(int);

static inline hid_t large_type(int seed) { return fresh(type_kind, seed); }

static inline long refuse_for_types(const char *name, void (*scenario)(void), size_t count) {
    hid_t (*const kinds[])(int) = {wide_record, nested_records, long_array, wide_enum};
    long failures = 0;
    for (size_t i = 0; i < count; i++) {
        char label[100];
        snprintf(label, sizeof label, "%s, type %zu", name, i);
        type_kind = kinds[i];
        failures += refuse_each_request(label, scenario);
    }
    return failures;
}

#define REFUSE_FOR_RECORDS(scenario) CHECK(refuse_for_types(#scenario, scenario, 2) > 0)
#define REFUSE_FOR_NUMBERS(scenario) CHECK(refuse_for_types(#scenario, scenario, 3) > 0)
#define REFUSE_FOR_TYPES(scenario) CHECK(refuse_for_types(#scenario, scenario, 4) > 0)

/* `in` never changes. */
static int in[GRID], out[GRID];

static inline void reset_grids(void) {
    if (in[1] == 0)
        for (int i = 0; i < GRID; i++)
            in[i] = i % 2 ? (int)scrambled((unsigned)i) % 3 + 1 : i % 1000;
    memcpy(out, in + 1, sizeof in - sizeof *in);
    out[GRID - 1] = 0;
}

static inline void note_out(void) { note_bytes(out, sizeof out); }

#endif
