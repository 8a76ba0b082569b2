/* h5slab_check_reduction. */
#include <h5slab.h>
#include <stdint.h>
#include <string.h>

#include "fixture.h"

static hid_t types[64];
static size_t num_types;

static hid_t kept(hid_t type) { return types[num_types++] = CHECK_OK(type); }

static hid_t copy(hid_t type) { return kept(H5Tcopy(type)); }

static void close_types(void) {
    while (num_types > 0) CHECK_OK(H5Tclose(types[--num_types]));
}

static uint64_t digest_of(hid_t type) {
    h5slab_plan_options_t known = {.size = sizeof known};
    uint64_t digest = 0;
    CHECK_OK(h5slab_check_reduction(type, NULL, &known, &digest));
    return digest;
}

static hid_t record(size_t size, const char *a, size_t at_a, hid_t of_a, const char *b, size_t at_b,
                    hid_t of_b) {
    hid_t type = kept(H5Tcreate(H5T_COMPOUND, size));
    CHECK_OK(H5Tinsert(type, a, at_a, of_a));
    CHECK_OK(H5Tinsert(type, b, at_b, of_b));
    return type;
}

static hid_t labels(const char *a, int of_a, const char *b, int of_b) {
    hid_t type = kept(H5Tenum_create(H5T_NATIVE_INT));
    CHECK_OK(H5Tenum_insert(type, a, &of_a));
    CHECK_OK(H5Tenum_insert(type, b, &of_b));
    return type;
}

static void every_property_counts(void) {
    const hid_t i32 = H5T_STD_I32LE, f32 = H5T_IEEE_F32LE;
    copy(i32), copy(H5T_STD_U32LE), copy(H5T_STD_I32BE), copy(H5T_STD_I64LE), copy(H5T_STD_B32LE);
    CHECK_OK(H5Tset_precision(copy(i32), 20));
    hid_t narrow = types[num_types - 1];
    CHECK_OK(H5Tset_offset(copy(narrow), 4));
    CHECK_OK(H5Tset_pad(copy(narrow), H5T_PAD_ZERO, H5T_PAD_ONE));

    copy(f32), copy(H5T_IEEE_F32BE);
    CHECK_OK(H5Tset_ebias(copy(f32), 100));
    CHECK_OK(H5Tset_fields(copy(f32), 31, 22, 9, 0, 22));
    CHECK_OK(H5Tset_fields(copy(f32), 31, 0, 8, 8, 23));
    CHECK_OK(H5Tset_fields(copy(f32), 0, 24, 8, 1, 23));
    CHECK_OK(H5Tset_norm(copy(f32), H5T_NORM_NONE));

    copy(H5T_C_S1), copy(H5T_STD_REF_OBJ), copy(H5T_STD_REF_DSETREG);
    CHECK_OK(H5Tset_strpad(copy(H5T_C_S1), H5T_STR_SPACEPAD));
    CHECK_OK(H5Tset_cset(copy(H5T_C_S1), H5T_CSET_UTF8));
    CHECK_OK(H5Tset_tag(kept(H5Tcreate(H5T_OPAQUE, 4)), "one"));
    CHECK_OK(H5Tset_tag(kept(H5Tcreate(H5T_OPAQUE, 4)), "other"));

    labels("no", 0, "yes", 1), labels("no", 1, "yes", 0), labels("off", 0, "on", 1);
    kept(H5Tarray_create2(i32, 2, DIMS(2, 3))), kept(H5Tarray_create2(i32, 2, DIMS(3, 2)));
    kept(H5Tarray_create2(i32, 1, DIMS(6))), kept(H5Tarray_create2(f32, 1, DIMS(6)));

    hid_t xy = record(8, "x", 0, i32, "y", 4, i32), yx = record(8, "y", 0, i32, "x", 4, i32);
    record(8, "x", 0, i32, "z", 4, i32), record(12, "x", 0, i32, "y", 4, i32);
    record(12, "x", 0, i32, "y", 8, i32);
    record(8, "x", 0, f32, "y", 4, i32), record(8, "x", 0, i32, "y", 4, f32);
    record(16, "a", 0, xy, "b", 8, yx), record(16, "a", 0, yx, "b", 8, xy);

    for (size_t i = 0; i < num_types; i++)
        for (size_t k = 0; k < i; k++) {
            describe_case("types %zu and %zu", k, i);
            CHECK(digest_of(types[i]) != digest_of(types[k]));
        }
    close_types();
}

static void how_a_type_was_made_does_not_count(void) {
    hid_t answer = labels("no", 0, "yes", 1), reversed = labels("yes", 1, "no", 0);
    hid_t inner = record(12, "x", 0, answer, "y", 4, H5T_NATIVE_DOUBLE);
    hid_t inner_too = record(12, "y", 4, H5T_NATIVE_DOUBLE, "x", 0, reversed);
    CHECK(digest_of(record(16, "a", 0, inner, "b", 12, H5T_NATIVE_INT)) ==
          digest_of(record(16, "b", 12, H5T_NATIVE_INT, "a", 0, inner_too)));

    hid_t edited = copy(H5T_NATIVE_UINT);
    CHECK_OK(H5Tset_sign(edited, H5T_SGN_2));
    CHECK(digest_of(edited) == digest_of(H5T_NATIVE_INT));
    CHECK(digest_of(copy(H5T_NATIVE_DOUBLE)) == digest_of(H5T_NATIVE_DOUBLE));
    close_types();
}

typedef struct {
    h5slab_plan_options_t options;
    int64_t more;
} newer_t;

static void options_pass_between_releases(void) {
    const size_t older = offsetof(h5slab_plan_options_t, dst);
    const hid_t type = H5T_NATIVE_INT;
    newer_t given = {{.size = sizeof given, .src.rank = 3, .dst.rank = 4}, 0}, known;
    uint64_t digest;
    memset(&known, 0xff, sizeof known);
    known.options.size = sizeof known;
    CHECK_OK(h5slab_check_reduction(type, &given.options, &known.options, &digest));
    CHECK(memcmp(&known, &given, sizeof known) == 0);

    known.options.size = older;
    CHECK_FAILS(h5slab_check_reduction(type, &given.options, &known.options, &digest), "known holds");
    given.options.size = older, given.options.src.rank = 5;
    CHECK_OK(h5slab_check_reduction(type, &given.options, &known.options, &digest));
    CHECK(known.options.size == older && known.options.src.rank == 5 && known.options.dst.rank == 4);
    known.options.size = sizeof known;
    CHECK_OK(h5slab_check_reduction(type, &given.options, &known.options, &digest));
    CHECK(known.options.size == sizeof known && known.options.dst.rank == 0);

    given.options.size = sizeof given, given.more = 1;
    CHECK_FAILS(h5slab_check_reduction(type, &given.options, &known.options, &digest), "this release");
}

static void bad_arguments_are_refused(void) {
    h5slab_plan_options_t known = {.size = sizeof known}, unsized = {0};
    h5slab_plan_options_t with_op = {.size = sizeof with_op, .op = H5SLAB_OP_SUM};
    hid_t type = H5T_NATIVE_INT;
    uint64_t digest = 7;
    CHECK_FAILS(h5slab_check_reduction(type, &with_op, &known, &digest), "options->op is set");
    CHECK_FAILS(h5slab_check_reduction(type, &unsized, &known, &digest), "options->size is 0");
    CHECK_FAILS(h5slab_check_reduction(type, NULL, &unsized, &digest), "known->size is 0");
    CHECK_FAILS(h5slab_check_reduction(type, NULL, NULL, &digest), "known", "null");
    CHECK_FAILS(h5slab_check_reduction(type, NULL, &known, NULL), "digest", "null");
    CHECK_FAILS(h5slab_check_reduction(SPACE(2), NULL, &known, &digest), "dst_type");
    hid_t list = kept(H5Tvlen_create(type));
    CHECK_FAILS(h5slab_check_reduction(list, NULL, &known, &digest), "variable-length");
    CHECK_EQ(digest, 7);
    close_types();
}

int main(void) {
    RUN(every_property_counts);
    RUN(how_a_type_was_made_does_not_count);
    RUN(options_pass_between_releases);
    RUN(bad_arguments_are_refused);
    return finish();
}
