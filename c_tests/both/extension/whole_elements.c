/* A conversion that fails leaves each element finished or untouched, however many parts it has. */
#include <h5slab.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

enum { UNTOUCHED = 0xa5, TOO_LARGE = 999 };

static H5T_conv_ret_t give_up(H5T_conv_except_t kind, hid_t src_type, hid_t dst_type, void *src,
                              void *dst, void *data) {
    (void)kind, (void)src_type, (void)dst_type, (void)src, (void)dst, (void)data;
    return H5T_CONV_ABORT;
}

/* These take over `part`. */
static hid_t twice(hid_t part) {
    size_t size = H5Tget_size(part);
    hid_t record = H5Tcreate(H5T_COMPOUND, 2 * size);
    CHECK_OK(H5Tinsert(record, "p", 0, part));
    CHECK_OK(H5Tinsert(record, "q", size, part));
    H5Tclose(part);
    return record;
}

static hid_t times(hsize_t count, hid_t part) {
    hid_t array = H5Tarray_create2(part, 1, &count);
    H5Tclose(part);
    return array;
}

static hid_t shaped(int shape, hid_t number) {
    number = H5Tcopy(number);
    switch (shape) {
    case 0: return twice(number);
    case 1: return times(3, number);
    case 2: return times(3, twice(number));
    case 3: return twice(times(700, number));
    default: return twice(times(5000, number)); /* larger than any block */
    }
}

static void after_an_abort(void) {
    enum { ELEMENTS = 9, FAILING = 7 };
    hid_t dxpl = H5Pcreate(H5P_DATASET_XFER);
    CHECK_OK(H5Pset_type_conv_cb(dxpl, give_up, NULL));
    for (int shape = 0; shape < 5; shape++)
        for (size_t step = 1; step <= 2; step++) {
            describe_case("shape %d, step %zu", shape, step);
            hid_t src = shaped(shape, H5T_NATIVE_INT), dst = shaped(shape, H5T_NATIVE_SCHAR);
            size_t each = H5Tget_size(dst), wrong = 0;
            int *values = calloc(ELEMENTS * each, sizeof *values);
            unsigned char *result = memset(malloc(ELEMENTS * step * each), UNTOUCHED, ELEMENTS * step * each);
            hid_t places = with_slab(SPACE(ELEMENTS * step), DIMS(0), DIMS(step), DIMS(ELEMENTS));
            hid_t plan = CHECK_OK(H5Dplan_create(H5S_BLOCK, src, places, dst, dxpl));
            hsize_t position = 0;
            values[(FAILING + 1) * each - 1] = TOO_LARGE;
            CHECK_FAILS(H5Dplan_next(plan, values, result, &position, SIZE_MAX), "aborted");
            CHECK_EQ(position, FAILING);
            for (size_t at = 0; at < ELEMENTS * step * each; at++) {
                int is_finished = at / each % step == 0 && at / each / step < FAILING;
                wrong += result[at] != (is_finished ? 0 : UNTOUCHED);
            }
            CHECK_EQ(wrong, 0);
            free(values), free(result);
            H5Dplan_close(plan), H5Tclose(src), H5Tclose(dst);
        }
    H5Pclose(dxpl);
}

static int allowed, held;

static void *allocate(size_t bytes, void *data) {
    (void)data;
    return allowed-- > 0 ? (held++, malloc(bytes)) : NULL;
}

static void release(void *memory, void *data) {
    (void)data;
    held--, free(memory);
}

static void after_a_refused_allocation(void) {
    const char *words[] = {"one", "two", "three", "four"};
    char old[] = "old", *result[] = {old, old, old, old};
    hid_t text = H5Tcopy(H5T_C_S1), dxpl = H5Pcreate(H5P_DATASET_XFER);
    CHECK_OK(H5Tset_size(text, H5T_VARIABLE));
    CHECK_OK(H5Pset_vlen_mem_manager(dxpl, allocate, NULL, release, NULL));
    const hid_t types[] = {twice(H5Tcopy(text)), times(2, text)};
    for (size_t i = 0; i < LENGTH(types); i++) {
        allowed = 3;
        CHECK_FAILS(H5Dtransfer_convert(SPACE(2), words, types[i], H5S_ALL, result, types[i], dxpl),
                    "out of memory");
        CHECK(!strcmp(result[0], "one") && !strcmp(result[1], "two"));
        CHECK(result[2] == old && result[3] == old);
        release(result[0], NULL), release(result[1], NULL);
        CHECK_EQ(held, 0);
        H5Tclose(types[i]);
    }
    H5Pclose(dxpl);
}

int main(void) {
    RUN(after_an_abort);
    RUN(after_a_refused_allocation);
    return finish();
}
