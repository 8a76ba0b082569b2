/* Ordinary-use cases for the in-memory part of HDF5: dataspaces, selections, datatype conversion,
 * gather, scatter, fill and iterate.
 *
 * Arguments name the cases to run; without any, all run. Reasons for a failure go to stderr.
 *
 * Each case asserts the right answer, whether or not HDF5 gives it. A case named wish_* asserts
 * something users expect that HDF5 does not promise. Every case runs in its own process, so ids
 * are closed only inside loops. A little-endian host is assumed. */
#define _POSIX_C_SOURCE 200809L
#include <hdf5.h>

#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The slow tools take a sample of the long loops. */
#if defined(TEST_UNDER_VALGRIND) || defined(__SANITIZE_ADDRESS__)
enum { SAMPLE_STEP = 97 };
#else
enum { SAMPLE_STEP = 1 };
#endif

#define V(...) ((const hsize_t[]){__VA_ARGS__})
#define LEN(a) (sizeof(a) / sizeof((a)[0]))
#define CHECK(c) \
    do { \
        if (!(c)) { \
            fprintf(stderr, "  line %d: %s\n", __LINE__, #c); \
            return 1; \
        } \
    } while (0)
#define EQ(got, want) \
    do { \
        long long got_ = (long long)(got), want_ = (long long)(want); \
        if (got_ != want_) { \
            fprintf(stderr, "  line %d: %s is %lld (0x%llx), want %lld (0x%llx)\n", __LINE__, #got, got_, \
                    (unsigned long long)got_, want_, (unsigned long long)want_); \
            return 1; \
        } \
    } while (0)
#define OK(call) CHECK((call) >= 0)

/* ---- helpers ---- */

enum { MAXN = 4096 };
static int ramp[MAXN]; /* ramp[i] == i, so gathering from it lists the selected positions */

static hid_t slab(int rank, const hsize_t *dims, const hsize_t *start, const hsize_t *stride,
                  const hsize_t *count, const hsize_t *block)
{
    hid_t s = H5Screate_simple(rank, dims, NULL);
    return H5Sselect_hyperslab(s, H5S_SELECT_SET, start, stride, count, block) < 0 ? -1 : s;
}

static hid_t points(int rank, const hsize_t *dims, size_t n, const hsize_t *coords)
{
    hid_t s = H5Screate_simple(rank, dims, NULL);
    return H5Sselect_elements(s, H5S_SELECT_SET, n, coords) < 0 ? -1 : s;
}

/* 0 when the selection visits exactly these row-major positions, in this order. */
static int visits(hid_t s, const int *want, size_t n)
{
    int got[MAXN];
    EQ(H5Sget_select_npoints(s), n);
    OK(H5Dgather(s, ramp, H5T_NATIVE_INT, sizeof got, got, NULL, NULL));
    for (size_t i = 0; i < n; i++)
        EQ(got[i], want[i]);
    return 0;
}
#define VISITS(s, ...) \
    CHECK(!visits(s, (const int[]){__VA_ARGS__}, sizeof((const int[]){__VA_ARGS__}) / sizeof(int)))

/* One axis of a regular hyperslab. */
typedef struct { hsize_t start, stride, count, block; } axis;

static int on_axis(axis a, hsize_t x)
{
    return x >= a.start && (x - a.start) / a.stride < a.count && (x - a.start) % a.stride < a.block;
}

static int set_op(H5S_seloper_t op, int a, int b)
{
    switch (op) {
    case H5S_SELECT_OR: return a || b;
    case H5S_SELECT_AND: return a && b;
    case H5S_SELECT_XOR: return a != b;
    case H5S_SELECT_NOTB: return a && !b;
    default: return b && !a;
    }
}

/* 0 when a 1-D selection's count, contents, bounds and block list all agree with the mask. */
static int is_mask(hid_t s, const char *mask, int len)
{
    int want[MAXN];
    size_t n = 0;
    hsize_t lo, hi, blocks[MAXN], covered = 0;
    for (int i = 0; i < len; i++)
        if (mask[i])
            want[n++] = i;
    if (visits(s, want, n))
        return 1;
    if (n == 0)
        return 0;
    OK(H5Sget_select_bounds(s, &lo, &hi));
    EQ(lo, want[0]);
    EQ(hi, want[n - 1]);
    hssize_t nb = H5Sget_select_hyper_nblocks(s);
    CHECK(nb > 0 && nb <= MAXN / 2);
    OK(H5Sget_select_hyper_blocklist(s, 0, (hsize_t)nb, blocks));
    for (hssize_t b = 0; b < nb; b++)
        for (hsize_t x = blocks[2 * b]; x <= blocks[2 * b + 1]; x++, covered++)
            CHECK(x < (hsize_t)len && mask[x]);
    EQ(covered, n);
    return 0;
}

/* Applies op to every pair of small 1-D strided slabs. how: 0 in place, 1 H5Scombine_select,
 * 2 H5Smodify_select, 3 H5Scombine_hyperslab. Pairs with an empty result are left out unless how is 0. */
static int every_pair(H5S_seloper_t op, int how)
{
    enum { W = 32 };
    axis all[256];
    int n = 0;
    for (hsize_t start = 0; start < 9; start++)
        for (hsize_t stride = 2; stride <= 4; stride++)
            for (hsize_t count = 1; count <= 3; count++)
                for (hsize_t block = 1; block <= 2; block++)
                    all[n++] = (axis){start, stride, count, block};
    for (int i = 0; i < n * n; i += SAMPLE_STEP) {
        axis a = all[i / n], b = all[i % n];
        char mask[W];
        int any = 0;
        for (hsize_t x = 0; x < W; x++)
            any |= mask[x] = (char)set_op(op, on_axis(a, x), on_axis(b, x));
        if (how && !any)
            continue;
        hid_t sa = slab(1, V(W), &a.start, &a.stride, &a.count, &a.block);
        hid_t sb = slab(1, V(W), &b.start, &b.stride, &b.count, &b.block), r = sa;
        if (how == 0)
            OK(H5Sselect_hyperslab(sa, op, &b.start, &b.stride, &b.count, &b.block));
        else if (how == 1)
            OK(r = H5Scombine_select(sa, op, sb));
        else if (how == 2)
            OK(H5Smodify_select(sa, op, sb));
        else
            OK(r = H5Scombine_hyperslab(sa, op, &b.start, &b.stride, &b.count, &b.block));
        if (is_mask(r, mask, W)) {
            fprintf(stderr, "  op %d on (start,stride,count,block) (%d,%d,%d,%d) and (%d,%d,%d,%d)\n", (int)op,
                    (int)a.start, (int)a.stride, (int)a.count, (int)a.block, (int)b.start, (int)b.stride,
                    (int)b.count, (int)b.block);
            return 1;
        }
        if (r != sa)
            H5Sclose(r);
        H5Sclose(sa);
        H5Sclose(sb);
    }
    return 0;
}

static int every_op(int how)
{
    return every_pair(H5S_SELECT_OR, how) | every_pair(H5S_SELECT_AND, how) | every_pair(H5S_SELECT_XOR, how) |
           every_pair(H5S_SELECT_NOTB, how) | every_pair(H5S_SELECT_NOTA, how);
}

typedef struct { const void *data; size_t bytes; } feed;

static herr_t feed_once(const void **src, size_t *bytes, void *arg)
{
    *src = ((feed *)arg)->data;
    *bytes = ((feed *)arg)->bytes;
    return 0;
}

typedef struct { int n, value[16]; hsize_t coord[16][2]; } trail;

static herr_t note(void *elem, hid_t type, unsigned rank, const hsize_t *at, void *arg)
{
    trail *t = arg;
    (void)type;
    if (t->n == 16 || rank > 2)
        return -1;
    for (unsigned d = 0; d < rank; d++)
        t->coord[t->n][d] = at[d];
    t->value[t->n++] = *(int *)elem;
    return 0;
}

static hid_t encode_decode(hid_t s)
{
    size_t n = 0;
    void *buf = NULL;
    for (int pass = 0; pass < 2; pass++) {
#if H5_VERSION_GE(1, 12, 0)
        herr_t rc = H5Sencode2(s, buf, &n, H5P_DEFAULT);
#else
        herr_t rc = H5Sencode(s, buf, &n);
#endif
        if (rc < 0 || (!buf && !(buf = calloc(1, n))))
            return -1;
    }
    hid_t back = H5Sdecode(buf);
    free(buf);
    return back;
}

static hid_t ieee(size_t bytes, size_t exp_bits, size_t frac_bits)
{
    hid_t t = H5Tcopy(H5T_IEEE_F64LE);
    if (bytes > 8 && (H5Tset_size(t, bytes) < 0 || H5Tset_precision(t, 8 * bytes) < 0))
        return -1;
    if (H5Tset_fields(t, exp_bits + frac_bits, frac_bits, exp_bits, 0, frac_bits) < 0 ||
        H5Tset_size(t, bytes) < 0 || H5Tset_ebias(t, ((size_t)1 << (exp_bits - 1)) - 1) < 0)
        return -1;
    return t;
}
#define HALF ieee(2, 5, 10)

/* Converts one value and returns the result's bits, low byte first whatever the type's byte order. */
static uint64_t convert1(hid_t from, const void *value, size_t value_size, hid_t to)
{
    unsigned char buf[32] = {0};
    int host_is_big = H5Tget_order(H5T_NATIVE_INT) == H5T_ORDER_BE;
    size_t in = H5Tget_size(from), out = H5Tget_size(to);
    uint64_t bits = 0;
    for (size_t i = 0; i < in; i++)
        buf[H5Tget_order(from) == H5T_ORDER_BE ? in - 1 - i : i] =
            ((const unsigned char *)value)[host_is_big ? value_size - 1 - i : i];
    if (H5Tconvert(from, to, 1, buf, NULL, H5P_DEFAULT) < 0) {
        fprintf(stderr, "  H5Tconvert failed\n");
        _exit(1);
    }
    for (size_t i = 0; i < out && i < 8; i++)
        bits |= (uint64_t)buf[H5Tget_order(to) == H5T_ORDER_BE ? out - 1 - i : i] << (8 * i);
    return bits;
}
#define CONV(from, ctype, value, to) convert1(from, &(ctype){value}, sizeof(ctype), to)

static uint64_t bits_of(double d)
{
    uint64_t u;
    memcpy(&u, &d, sizeof u);
    return u;
}

static hid_t big_endian(hid_t t)
{
    t = H5Tcopy(t);
    return H5Tset_order(t, H5T_ORDER_BE) < 0 ? -1 : t;
}

static hid_t text(size_t size, H5T_str_t pad, H5T_cset_t cset)
{
    hid_t t = H5Tcopy(H5T_C_S1);
    return H5Tset_size(t, size) < 0 || H5Tset_strpad(t, pad) < 0 || H5Tset_cset(t, cset) < 0 ? -1 : t;
}

/* ---- set operations ---- */

/* The union of two strided slabs is the set union, whichever of them starts first. */
static int or_strided_pairs(void) { return every_pair(H5S_SELECT_OR, 0); }

/* H5Scombine_select follows the same set algebra. */
static int combine_select_pairs(void) { return every_op(1); }

/* H5Scombine_hyperslab follows the same set algebra. */
static int combine_hyperslab_pairs(void) { return every_op(3); }

/* One element united with a strided slab that starts on it gives that slab: {3} OR {3,7,11}. */
static int or_block_then_stride(void)
{
    hid_t s = slab(1, V(12), V(3), NULL, V(1), NULL);
    OK(H5Sselect_hyperslab(s, H5S_SELECT_OR, V(3), V(4), V(3), NULL));
    return is_mask(s, (const char[12]){[3] = 1, [7] = 1, [11] = 1}, 12);
}

/* With a slab that lies apart, H5Scombine_hyperslab keeps both parts for OR and the first for NOTB. */
static int combine_hyperslab_apart(void)
{
    hid_t s = slab(1, V(10), V(0), NULL, V(1), V(3));
    hid_t both = H5Scombine_hyperslab(s, H5S_SELECT_OR, V(8), NULL, V(1), V(2));
    hid_t first = H5Scombine_hyperslab(s, H5S_SELECT_NOTB, V(8), NULL, V(1), V(2));
    return is_mask(both, (const char[10]){1, 1, 1, [8] = 1, 1}, 10) | is_mask(first, (const char[10]){1, 1, 1}, 10);
}

/* "None" and "all" are ordinary sets: none OR x is x, and all AND x is x. */
static int wish_combine_none_and_all(void)
{
    hid_t x = slab(1, V(9), V(2), NULL, V(3), NULL), none = slab(1, V(9), V(0), NULL, V(0), NULL), r;
    OK(r = H5Scombine_select(none, H5S_SELECT_OR, x));
    VISITS(r, 2, 3, 4);
    OK(r = H5Scombine_select(H5Screate_simple(1, V(9), NULL), H5S_SELECT_AND, x));
    VISITS(r, 2, 3, 4);
    return 0;
}

/* A union is visited in row-major order, not in the order its pieces were added. */
static int union_is_row_major(void)
{
    hid_t s = slab(2, V(3, 4), V(0, 3), NULL, V(3, 1), NULL);
    OK(H5Sselect_hyperslab(s, H5S_SELECT_OR, V(0, 0), NULL, V(3, 1), NULL));
    VISITS(s, 0, 3, 4, 7, 8, 11);
    return 0;
}

/* n blocks of one element and one block of n elements are the same selection and the same shape. */
static int count_or_block_same(void)
{
    hid_t a = slab(2, V(4, 5), V(1, 1), NULL, V(2, 3), NULL), b = slab(2, V(4, 5), V(1, 1), NULL, V(1, 1), V(2, 3));
    VISITS(a, 6, 7, 8, 11, 12, 13);
    VISITS(b, 6, 7, 8, 11, 12, 13);
    EQ(H5Sselect_shape_same(a, b), 1);
    return 0;
}

/* Evenly spaced rows added one at a time, in any order, are reported as one regular hyperslab. */
static int union_found_regular(void)
{
    hsize_t start[2], stride[2], count[2], block[2];
    hid_t s = slab(2, V(12, 4), V(7, 0), NULL, V(1, 4), NULL);
    OK(H5Sselect_hyperslab(s, H5S_SELECT_OR, V(1, 0), NULL, V(1, 4), NULL));
    OK(H5Sselect_hyperslab(s, H5S_SELECT_OR, V(4, 0), NULL, V(1, 4), NULL));
    EQ(H5Sis_regular_hyperslab(s), 1);
    OK(H5Sget_regular_hyperslab(s, start, stride, count, block));
    VISITS(slab(2, V(12, 4), start, stride, count, block), 4, 5, 6, 7, 16, 17, 18, 19, 28, 29, 30, 31);
    return 0;
}

/* ---- projection ---- */

/* Copying a 3-D strided selection to a 2-D one tile by tile gives what one direct copy gives:
 * the k-th selected source element lands on the k-th selected destination element. */
static int project_tile_by_tile(void)
{
    const axis f[3] = {{2, 5, 5, 3}, {2, 8, 3, 5}, {0, 2, 2, 2}}, m[2] = {{2, 35, 2, 30}, {1, 17, 1, 15}};
    static int want[MAXN], got[MAXN], order[MAXN], piece[MAXN];
    hid_t src = slab(3, V(25, 25, 4), V(2, 2, 0), V(5, 8, 2), V(5, 3, 2), V(3, 5, 2));
    hid_t dst = slab(2, V(75, 25), V(2, 1), V(35, 17), V(2, 1), V(30, 15));
    int n = 0, k = 0;
    for (hsize_t i = 0; i < 2500; i++)
        if (on_axis(f[0], i / 100) && on_axis(f[1], i / 4 % 25) && on_axis(f[2], i % 4))
            order[n++] = (int)i;
    for (hsize_t i = 0; i < 75 * 25; i++)
        if (on_axis(m[0], i / 25) && on_axis(m[1], i % 25))
            want[i] = order[k++];
    for (hsize_t t = 0; t < 16; t++) {
        hsize_t at[3] = {t / 4 * 7, t / 2 % 2 * 20, t % 2 * 3};
        hsize_t size[3] = {at[0] == 21 ? 4 : 7, at[1] ? 5 : 20, at[2] ? 1 : 3};
        hid_t tile = slab(3, V(25, 25, 4), at, NULL, size, NULL), part = H5Scopy(src), to;
        OK(to = H5Sselect_project_intersection(src, dst, tile));
        OK(H5Sselect_hyperslab(part, H5S_SELECT_AND, at, NULL, size, NULL));
        EQ(H5Sget_select_npoints(to), H5Sget_select_npoints(part));
        OK(H5Dgather(part, ramp, H5T_NATIVE_INT, sizeof piece, piece, NULL, NULL));
        feed in = {piece, (size_t)H5Sget_select_npoints(part) * sizeof(int)};
        OK(H5Dscatter(feed_once, &in, H5T_NATIVE_INT, to, got));
    }
    for (int i = 0; i < MAXN; i++)
        EQ(got[i], want[i]);
    return 0;
}

/* Projection works when the source is a point list (a boolean mask): points 2 and 3 of 4 fall in the window. */
static int project_point_source(void)
{
    hid_t r = H5Sselect_project_intersection(points(1, V(10), 4, V(1, 4, 6, 9)), H5Screate_simple(1, V(4), NULL),
                                             slab(1, V(10), V(3), NULL, V(5), NULL));
    OK(r);
    VISITS(r, 1, 2);
    return 0;
}

/* ---- points, empty, scalar, null ---- */

/* Points keep the order given and their repeats, through append, prepend, iteration and encoding. */
static int points_order_and_repeats(void)
{
    trail t = {0};
    hid_t s = points(2, V(3, 4), 3, V(2, 1, 0, 3, 2, 1));
    OK(H5Sselect_elements(s, H5S_SELECT_APPEND, 1, V(0, 0)));
    OK(H5Sselect_elements(s, H5S_SELECT_PREPEND, 2, V(1, 2, 1, 1)));
    VISITS(s, 6, 5, 9, 3, 9, 0);
    VISITS(encode_decode(s), 6, 5, 9, 3, 9, 0);
    EQ(H5Diterate(ramp, H5T_NATIVE_INT, s, note, &t), 0);
    EQ(t.n, 6);
    for (int i = 0; i < 6; i++) {
        EQ(t.value[i], ((const int[]){6, 5, 9, 3, 9, 0})[i]);
        EQ(t.coord[i][0] * 4 + t.coord[i][1], t.value[i]);
    }
    return 0;
}

/* An empty index list selects nothing rather than being an error. */
static int wish_empty_point_list(void)
{
    hid_t s = points(1, V(5), 0, V(0));
    OK(s);
    EQ(H5Sget_select_npoints(s), 0);
    return 0;
}

/* A count of zero selects nothing and is valid even when its start lies outside; OR can grow it again. */
static int zero_count_outside_extent(void)
{
    hid_t s = slab(2, V(3, 4), V(50, 0), NULL, V(0, 4), NULL);
    EQ(H5Sget_select_npoints(s), 0);
    EQ(H5Sselect_valid(s), 1);
    OK(H5Sselect_hyperslab(s, H5S_SELECT_OR, V(1, 1), NULL, V(1, 2), NULL));
    VISITS(s, 5, 6);
    return 0;
}

/* A scalar space has one element and can be deselected; a null space has none; both survive encoding. */
static int scalar_and_null(void)
{
    hid_t one = H5Screate(H5S_SCALAR), nil = encode_decode(H5Screate(H5S_NULL));
    VISITS(encode_decode(one), 0);
    CHECK(H5Sselect_hyperslab(one, H5S_SELECT_SET, V(0), NULL, V(1), NULL) < 0);
    OK(H5Sselect_none(one));
    OK(one = encode_decode(one));
    EQ(H5Sget_simple_extent_type(one), H5S_SCALAR);
    EQ(H5Sget_select_npoints(one), 0);
    EQ(H5Sget_simple_extent_type(nil), H5S_NULL);
    EQ(H5Sget_select_npoints(nil), 0);
    return 0;
}

/* ---- offsets, unlimited, large ---- */

/* An offset moves the selection, and a NULL offset puts it back. */
static int offset_null_resets(void)
{
    hid_t s = slab(1, V(10), V(1), V(3), V(2), NULL);
    OK(H5Soffset_simple(s, (const hssize_t[]){4}));
    VISITS(s, 5, 8);
    OK(H5Soffset_simple(s, NULL));
    VISITS(s, 1, 4);
    return 0;
}

/* An unlimited count reads back as given, before and after encoding. */
static int unlimited_round_trip(void)
{
    hsize_t start[2], stride[2], count[2], block[2];
    hid_t s = slab(2, V(10, 4), V(1, 0), V(3, 1), V(H5S_UNLIMITED, 1), V(2, 4));
    for (int pass = 0; pass < 2; pass++, s = encode_decode(s)) {
        OK(H5Sget_regular_hyperslab(s, start, stride, count, block));
        CHECK(start[0] == 1 && stride[0] == 3 && count[0] == H5S_UNLIMITED && block[0] == 2);
        EQ(count[1] * block[1], 4);
    }
    return 0;
}

/* Every tenth element of 5e10 is counted, bounded and probed without being spelled out. */
static int huge_stride_queries(void)
{
    hsize_t lo, hi, last[2];
    hid_t s = slab(1, V(50000000000), V(3), V(10), V(5000000000), NULL);
    EQ(H5Sget_select_npoints(s), 5000000000);
    EQ(H5Sget_select_hyper_nblocks(s), 5000000000);
    OK(H5Sget_select_bounds(s, &lo, &hi));
    CHECK(lo == 3 && hi == 49999999993);
    EQ(H5Sselect_intersect_block(s, V(40000000004), V(40000000012)), 0);
    EQ(H5Sselect_intersect_block(s, V(40000000004), V(40000000013)), 1);
    OK(H5Sget_select_hyper_blocklist(s, 2, 1, last));
    CHECK(last[0] == 23 && last[1] == 23);
    return 0;
}

#if H5_VERSION_GE(1, 12, 0)
/* Coordinates past 2^32 survive encoding, for points and for an irregular union. */
static int encode_past_32_bits(void)
{
    const hsize_t G = (hsize_t)1 << 32;
    hsize_t got[4];
    hid_t s = slab(1, V(4 * G), V(5), NULL, V(1), V(G + 1)), p;
    OK(H5Sselect_hyperslab(s, H5S_SELECT_OR, V(3 * G), NULL, V(1), V(2)));
    OK(s = encode_decode(s));
    EQ(H5Sget_select_npoints(s), G + 3);
    OK(H5Sget_select_hyper_blocklist(s, 0, 2, got));
    CHECK(got[0] == 5 && got[1] == G + 5 && got[2] == 3 * G && got[3] == 3 * G + 1);
    OK(p = encode_decode(points(1, V(4 * G), 2, V(2 * G + 1, 7))));
    OK(H5Sget_select_elem_pointlist(p, 0, 2, got));
    CHECK(got[0] == 2 * G + 1 && got[1] == 7);
    return 0;
}

/* With the "sorted" flag each batch of offsets rises, and together the batches give every point once. */
static int iterator_sorted_points(void)
{
    hsize_t off[8];
    size_t len[8], nseq, nelem;
    unsigned seen = 0, total = 0;
    hid_t it = H5Ssel_iter_create(points(1, V(16), 5, V(9, 2, 14, 0, 6)), 1, H5S_SEL_ITER_GET_SEQ_LIST_SORTED);
    do {
        OK(H5Ssel_iter_get_seq_list(it, 8, 8, &nseq, &nelem, off, len));
        for (size_t i = 0; i < nseq; i++, total++) {
            CHECK(off[i] < 16 && len[i] == 1 && (i == 0 || off[i] > off[i - 1]));
            seen |= 1u << off[i];
        }
    } while (nseq && total <= 5);
    EQ(total, 5);
    EQ(seen, 1 << 9 | 1 << 2 | 1 << 14 | 1 << 0 | 1 << 6);
    return 0;
}
#endif

/* ---- scatter, fill, threads ---- */

/* A reader widens packed values in place and then scatters them; too much input is refused. */
static int convert_then_scatter(void)
{
    union { int32_t narrow[8]; double wide[4]; } buf = {{-1, 20, 300}};
    double out[6] = {0};
    hid_t s = slab(1, V(6), V(1), V(2), V(3), NULL);
    OK(H5Tconvert(H5T_NATIVE_INT32, H5T_NATIVE_DOUBLE, 3, &buf, NULL, H5P_DEFAULT));
    OK(H5Dscatter(feed_once, &(feed){&buf, 24}, H5T_NATIVE_DOUBLE, s, out));
    CHECK(out[0] == 0 && out[1] == -1 && out[2] == 0 && out[3] == 20 && out[4] == 0 && out[5] == 300);
    CHECK(H5Dscatter(feed_once, &(feed){&buf, 32}, H5T_NATIVE_DOUBLE, s, out) < 0);
    return 0;
}

/* A NaN fill value gives the same integer whatever the byte order of the buffer. */
static int wish_nan_fill_one_answer(void)
{
    uint32_t little = 1, big = 1;
    hid_t s = H5Screate(H5S_SCALAR);
    OK(H5Dfill(&(double){NAN}, H5T_NATIVE_DOUBLE, &little, H5T_STD_I32LE, s));
    OK(H5Dfill(&(double){NAN}, H5T_NATIVE_DOUBLE, &big, H5T_STD_I32BE, s));
    EQ(little, __builtin_bswap32(big));
    return 0;
}

static int thread_round(int i)
{
    int at = i % 50;
    hid_t s = slab(1, V(64), V((hsize_t)at), V(5), V(2), NULL), t = big_endian(H5T_NATIVE_INT);
    OK(H5Sselect_hyperslab(s, H5S_SELECT_OR, V(60), NULL, V(1), NULL));
    VISITS(s, at, at + 5, 60);
    EQ(CONV(t, int, i, H5T_NATIVE_DOUBLE), bits_of(i));
    return H5Sclose(s) < 0 || H5Tclose(t) < 0;
}

static void *thread_main(void *failed)
{
    for (int i = 0; i < 1000 / SAMPLE_STEP && !*(int *)failed; i++)
        *(int *)failed = thread_round(i);
    return NULL;
}

/* Threads that each use their own spaces and types get right answers with no lock of their own. */
static int threads_own_objects(void)
{
    pthread_t id[4];
    int failed[4] = {0};
    for (int i = 0; i < 4; i++)
        EQ(pthread_create(&id[i], NULL, thread_main, &failed[i]), 0);
    for (int i = 0; i < 4; i++)
        pthread_join(id[i], NULL);
    return failed[0] | failed[1] | failed[2] | failed[3];
}

/* ---- numbers ---- */

/* A double just under a power of two rounds up to that power in half precision, not to half of it. */
static int half_rounds_up_to_power(void)
{
    hid_t types[2] = {HALF, big_endian(HALF)};
    for (int t = 0; t < 2; t++)
        for (int e = -13; e <= 15; e++)
            EQ(CONV(H5T_NATIVE_DOUBLE, double, ldexp(0.99999, e), types[t]), (e + 15) << 10);
    return 0;
}

/* An exact tie goes to the even neighbour, as in a C cast, whatever the byte order of the target. */
static int wish_float_ties_to_even(void)
{
    EQ(CONV(H5T_NATIVE_DOUBLE, double, 1 + ldexp(1, -24), H5T_IEEE_F32LE), 0x3f800000);
    EQ(CONV(H5T_NATIVE_DOUBLE, double, 1 + ldexp(1, -24), H5T_IEEE_F32BE), 0x3f800000);
    EQ(CONV(H5T_NATIVE_DOUBLE, double, 2049, big_endian(HALF)), 0x6800);
    return 0;
}

/* An integer too large for half precision becomes infinity; half to integer drops the fraction. */
static int half_and_integers(void)
{
    hid_t h = big_endian(HALF);
    EQ(CONV(H5T_NATIVE_INT, int, 65504, h), 0x7bff);
    EQ(CONV(H5T_NATIVE_INT, int, 70000, h), 0x7c00);
    EQ(CONV(H5T_NATIVE_INT, int, -1000000, h), 0xfc00);
    EQ(CONV(h, uint16_t, 0x7bff, H5T_NATIVE_INT64), 65504);
    EQ(CONV(h, uint16_t, 0xc180, H5T_NATIVE_INT64), -2);
    return 0;
}

#ifdef H5T_FLOAT_F8E4M3
/* In 8-bit E4M3 the top exponent holds finite values (0x78 is 256, 0x7e is 448), not infinities. */
static int fp8_e4m3_top_values(void)
{
    EQ(CONV(H5T_FLOAT_F8E4M3, uint8_t, 0x77, H5T_NATIVE_DOUBLE), bits_of(240));
    EQ(CONV(H5T_FLOAT_F8E4M3, uint8_t, 0x78, H5T_NATIVE_DOUBLE), bits_of(256));
    EQ(CONV(H5T_FLOAT_F8E4M3, uint8_t, 0x7e, H5T_NATIVE_DOUBLE), bits_of(448));
    EQ(CONV(H5T_NATIVE_DOUBLE, double, 448, H5T_FLOAT_F8E4M3), 0x7e);
    return 0;
}
#endif

/* Big-endian integers keep their value, and one that does not fit stops at the target's limit. */
static int big_endian_integers(void)
{
    union { unsigned char bytes[8]; int32_t value[2]; } b = {{0, 1, 2, 3, 0xff, 0xff, 0xff, 0xfe}};
    OK(H5Tconvert(H5T_STD_I32BE, H5T_NATIVE_INT32, 2, &b, NULL, H5P_DEFAULT));
    CHECK(b.value[0] == 0x010203 && b.value[1] == -2);
    EQ(CONV(H5T_STD_I32BE, int32_t, -2, H5T_NATIVE_INT64), -2);
    EQ(CONV(H5T_STD_I32BE, int32_t, 70000, H5T_NATIVE_INT16), 32767);
    EQ(CONV(H5T_STD_I32BE, int32_t, -2, H5T_NATIVE_UINT16), 0);
    return 0;
}

/* The limit also holds when only signedness and byte order differ and the width is the same. */
static int big_endian_sign_change(void)
{
    EQ(CONV(H5T_STD_I32LE, int32_t, -2, H5T_STD_U32LE), 0);
    EQ(CONV(H5T_STD_I32BE, int32_t, -2, H5T_STD_U32LE), 0);
    EQ(CONV(H5T_STD_U16BE, uint16_t, 40000, H5T_STD_I16LE), 32767);
    return 0;
}

/* Field positions count from the start of the element, so a float may sit at a bit offset. */
static int float_fields_at_offset(void)
{
    hid_t t = H5Tcopy(H5T_IEEE_F32LE);
    OK(H5Tset_offset(t, 8));
    OK(H5Tset_fields(t, 39, 31, 8, 8, 23));
    EQ(CONV(t, uint64_t, 0x3fc0000000, H5T_NATIVE_DOUBLE), bits_of(1.5));
    return 0;
}

/* ---- compounds, enums, strings ---- */

typedef struct { int32_t a, b, c; } abc;

static hid_t abc_type(void)
{
    hid_t t = H5Tcreate(H5T_COMPOUND, sizeof(abc));
    H5Tinsert(t, "a", 0, H5T_NATIVE_INT32);
    H5Tinsert(t, "b", 4, H5T_NATIVE_INT32);
    H5Tinsert(t, "c", 8, H5T_NATIVE_INT32);
    return t;
}

/* Updates field b of four records, taken per records at a time, and expects a and c to stay. */
static int update_b(hsize_t per)
{
    union { int16_t b[4]; abc rec[4]; } buf = {{-1, -2, -3, -4}};
    abc old[4] = {{10, 0, 20}, {11, 0, 21}, {12, 0, 22}, {13, 0, 23}};
    hid_t from = H5Tcreate(H5T_COMPOUND, 2), to = abc_type();
    OK(H5Tinsert(from, "b", 0, H5T_NATIVE_INT16));
    if (per > 1) {
        from = H5Tarray_create2(from, 1, &per);
        to = H5Tarray_create2(to, 1, &per);
    }
    OK(H5Tconvert(from, to, 4 / per, &buf, old, H5P_DEFAULT));
    for (int i = 0; i < 4; i++) {
        EQ(buf.rec[i].a, 10 + i);
        EQ(buf.rec[i].b, -1 - i);
        EQ(buf.rec[i].c, 20 + i);
    }
    return 0;
}

/* Fields that the source lacks keep the values in the background buffer. */
static int compound_subset_keeps_rest(void) { return update_b(1); }

/* A packed record with a sequence at an odd address converts like an aligned one. */
static int packed_record_with_vlen(void)
{
    typedef struct { double x; hvl_t seq; } wide;
    union { unsigned char bytes[2 * sizeof(wide)]; wide rec[2]; } buf = {{0}};
    wide bkg[2] = {{0}};
    int16_t items[3] = {5, -6, 7};
    const size_t size = 1 + sizeof(hvl_t) + 4;
    hid_t from = H5Tcreate(H5T_COMPOUND, size), to = H5Tcreate(H5T_COMPOUND, sizeof(wide));
    OK(H5Tinsert(from, "seq", 1, H5Tvlen_create(H5T_NATIVE_INT16)));
    OK(H5Tinsert(from, "x", 1 + sizeof(hvl_t), H5T_NATIVE_FLOAT));
    OK(H5Tinsert(to, "x", HOFFSET(wide, x), H5T_NATIVE_DOUBLE));
    OK(H5Tinsert(to, "seq", HOFFSET(wide, seq), H5Tvlen_create(H5T_NATIVE_INT32)));
    for (size_t i = 0; i < 2; i++) {
        memcpy(buf.bytes + i * size + 1, &(hvl_t){2, items + i}, sizeof(hvl_t));
        memcpy(buf.bytes + i * size + 1 + sizeof(hvl_t), &(float){0.5f + (float)i}, 4);
    }
    OK(H5Tconvert(from, to, 2, &buf, bkg, H5P_DEFAULT));
    for (int i = 0; i < 2; i++) {
        CHECK(buf.rec[i].x == 0.5 + i && buf.rec[i].seq.len == 2);
        EQ(((int32_t *)buf.rec[i].seq.p)[0], items[i]);
        EQ(((int32_t *)buf.rec[i].seq.p)[1], items[i + 1]);
        free(buf.rec[i].seq.p);
    }
    return 0;
}

/* A record type holding a variable-length string is unchanged by H5Tencode and H5Tdecode. */
static int type_encode_vlen_string(void)
{
    unsigned char buf[512];
    size_t n = sizeof buf;
    hid_t t = H5Tcreate(H5T_COMPOUND, sizeof(char *) + 4), back;
    OK(H5Tinsert(t, "name", 0, text(H5T_VARIABLE, H5T_STR_NULLTERM, H5T_CSET_UTF8)));
    OK(H5Tinsert(t, "id", sizeof(char *), H5T_STD_I32BE));
    OK(H5Tencode(t, buf, &n));
#if H5_VERSION_GE(2, 0, 0)
    OK(back = H5Tdecode2(buf, n));
#else
    OK(back = H5Tdecode(buf));
#endif
    EQ(H5Tget_size(back), H5Tget_size(t));
    EQ(H5Tequal(t, back), 1);
    EQ(H5Tget_cset(H5Tget_member_type(back, 0)), H5T_CSET_UTF8);
    return 0;
}

/* ASCII is a subset of UTF-8, so an ASCII string converts to a UTF-8 one. */
static int wish_ascii_to_utf8(void)
{
    char buf[8] = "wxyz";
    OK(H5Tconvert(text(4, H5T_STR_NULLPAD, H5T_CSET_ASCII), text(8, H5T_STR_NULLPAD, H5T_CSET_UTF8), 1, buf, NULL,
                  H5P_DEFAULT));
    return memcmp(buf, "wxyz\0\0\0", 8) != 0;
}

/* Variable-length string types that differ in character set are different types, as fixed ones are. */
static int vlen_string_cset_compared(void)
{
    EQ(H5Tequal(text(4, H5T_STR_NULLTERM, H5T_CSET_ASCII), text(4, H5T_STR_NULLTERM, H5T_CSET_UTF8)), 0);
    hid_t ascii = text(H5T_VARIABLE, H5T_STR_NULLTERM, H5T_CSET_ASCII);
    EQ(H5Tequal(ascii, text(H5T_VARIABLE, H5T_STR_NULLTERM, H5T_CSET_UTF8)), 0);
    return 0;
}

/* ---- runner ---- */

#define CASE(f) {#f, f}
static const struct { const char *name; int (*run)(void); } cases[] = {
    CASE(or_strided_pairs),
    CASE(combine_select_pairs),
    CASE(combine_hyperslab_pairs),
    CASE(or_block_then_stride),
    CASE(combine_hyperslab_apart),
    CASE(wish_combine_none_and_all),
    CASE(union_is_row_major),
    CASE(count_or_block_same),
    CASE(union_found_regular),
    CASE(project_tile_by_tile),
    CASE(project_point_source),
    CASE(points_order_and_repeats),
    CASE(wish_empty_point_list),
    CASE(zero_count_outside_extent),
    CASE(scalar_and_null),
    CASE(offset_null_resets),
    CASE(unlimited_round_trip),
    CASE(huge_stride_queries),
#if H5_VERSION_GE(1, 12, 0)
    CASE(encode_past_32_bits),
    CASE(iterator_sorted_points),
#endif
    CASE(convert_then_scatter),
    CASE(wish_nan_fill_one_answer),
    CASE(threads_own_objects),
    CASE(half_rounds_up_to_power),
    CASE(wish_float_ties_to_even),
    CASE(half_and_integers),
#ifdef H5T_FLOAT_F8E4M3
    CASE(fp8_e4m3_top_values),
#endif
    CASE(big_endian_integers),
    CASE(big_endian_sign_change),
    CASE(float_fields_at_offset),
    CASE(compound_subset_keeps_rest),
    CASE(packed_record_with_vlen),
    CASE(type_encode_vlen_string),
    CASE(wish_ascii_to_utf8),
    CASE(vlen_string_cset_compared),
};

static int passes(const char *name)
{
    size_t i = 0;
    int status;
    while (i < LEN(cases) && strcmp(cases[i].name, name))
        i++;
    if (i == LEN(cases)) {
        fprintf(stderr, "  no such case in this build\n");
        return 0;
    }
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        exit(cases[i].run() != 0);
    }
    if (child < 0 || waitpid(child, &status, 0) != child)
        return 0;
    if (WIFSIGNALED(status))
        fprintf(stderr, "  killed by signal %d\n", WTERMSIG(status));
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

int main(int argc, char **argv)
{
    int total = argc > 1 ? argc - 1 : (int)LEN(cases), passed = 0;
    for (int i = 0; i < MAXN; i++)
        ramp[i] = i;
    for (int i = 0; i < total; i++) {
        const char *name = argc > 1 ? argv[i + 1] : cases[i].name;
        int ok = passes(name);
        printf("%s %s\n", ok ? "ok" : "FAIL", name);
        fflush(stdout);
        passed += ok;
    }
    printf("%d passed, %d failed\n", passed, total - passed);
    return passed != total;
}
