/* A transfer that does not overlap takes at most 256 KiB of heap and stack, whatever its size.
 * The heap is measured by standing in front of glibc's allocator, or by the sanitizer's hooks. */
#define _GNU_SOURCE
#include <errno.h>
#include <h5slab.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#ifdef TEST_UNDER_VALGRIND
#include <valgrind/memcheck.h>
#endif

#include "fixture.h"

enum { LIMIT = 256 * 1024, SIDE = 2048, STACK_PAINT = 0xa5 };

/* Only one thread runs at a time. */
static volatile long long heap, heap_peak;

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_allocated_size(const void *block);

void __sanitizer_malloc_hook(const void *block, size_t size) {
    (void)block;
    heap += size;
    if (heap > heap_peak) heap_peak = heap;
}

void __sanitizer_free_hook(const void *block) { heap -= __sanitizer_get_allocated_size(block); }
#else
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t), __libc_free(void *);

static void *counted(void *block) {
    heap += malloc_usable_size(block);
    if (heap > heap_peak) heap_peak = heap;
    return block;
}

void *malloc(size_t size) { return counted(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return counted(__libc_calloc(count, size)); }

void *realloc(void *block, size_t size) {
    heap -= malloc_usable_size(block);
    return counted(__libc_realloc(block, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = counted(__libc_memalign(alignment, size));
    return *block ? 0 : ENOMEM;
}

void free(void *block) {
    heap -= malloc_usable_size(block);
    __libc_free(block);
}
#endif

typedef struct {
    hid_t src_space, dst_space, dst_type;
    const int *src;
    void *dst;
} transfer_t;

static void *run_transfer(void *argument) {
    transfer_t *t = argument;
    CHECK_OK(H5Dtransfer_convert(t->src_space, t->src, H5T_NATIVE_INT, t->dst_space, t->dst,
                                 t->dst_type, H5P_DEFAULT));
    return NULL;
}

/* Runs on a painted stack, to see afterwards how deep it went. */
static long long scratch_of(transfer_t transfer) {
    static unsigned char stack[4 * LIMIT] __attribute__((aligned(4096)));
    memset(stack, STACK_PAINT, sizeof stack);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    CHECK_EQ(pthread_attr_setstack(&attributes, stack, sizeof stack), 0);
    long long before = heap_peak = heap;
    CHECK_EQ(pthread_create(&thread, &attributes, run_transfer, &transfer), 0);
    CHECK_EQ(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
#ifdef TEST_UNDER_VALGRIND
    VALGRIND_MAKE_MEM_DEFINED(stack, sizeof stack);
#endif

    size_t unused = 0;
    while (stack[unused] == STACK_PAINT) unused++;
    long long scratch = heap_peak - before + (long long)(sizeof stack - unused);
    describe_case("with %lld bytes of scratch", scratch);
    return scratch;
}

static int grid[SIDE][SIDE];
static double wide[SIDE][SIDE];

static void number_grid(void) {
    for (int i = 0; i < SIDE * SIDE; i++) grid[i / SIDE][i % SIDE] = i;
}

static hid_t columns(hsize_t start, hsize_t stride, hsize_t count) {
    return with_slab(SPACE(SIDE, SIDE), DIMS(0, start), DIMS(1, stride), DIMS(SIDE, count));
}

static hid_t checkerboard(hsize_t colour) {
    const hsize_t *stride = DIMS(2, 2), *count = DIMS(SIDE / 2, SIDE / 2);
    hid_t space = with_slab(SPACE(SIDE, SIDE), DIMS(0, colour), stride, count);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(1, 1 - colour), stride, count, NULL));
    return space;
}

static long long scratch_within_grid(hid_t from, hid_t to) {
    number_grid();
    return scratch_of((transfer_t){from, to, H5T_NATIVE_INT, *grid, grid});
}

/* If the library's allocations went uncounted, the other tests could not fail. */
static void the_measure_sees_the_library_allocate(void) {
    static hsize_t points[LIMIT];
    for (size_t i = 0; i < LENGTH(points); i++) points[i] = i * i % (SIDE * SIDE);
    long long before = heap;
    with_points(SPACE(SIDE * SIDE), LENGTH(points), points);
    CHECK(heap - before > LIMIT);
}

static void between_two_arrays_with_conversion(void) {
    number_grid();
    hid_t even_rows = with_slab(SPACE(SIDE, SIDE), DIMS(0, 0), DIMS(2, 1), DIMS(SIDE / 2, SIDE));
    transfer_t transfer = {even_rows, columns(1, 2, SIDE / 2), H5T_NATIVE_DOUBLE, *grid, wide};
    CHECK(scratch_of(transfer) <= LIMIT);
    CHECK(wide[SIDE - 1][SIDE - 1] == grid[SIDE - 2][SIDE - 1]);
}

static void between_alternate_columns_of_one_array(void) {
    CHECK(scratch_within_grid(columns(0, 2, SIDE / 2), columns(1, 2, SIDE / 2)) <= LIMIT);
    CHECK_EQ(grid[SIDE - 1][SIDE - 1], SIDE * SIDE - 2);
}

static void between_unlike_strides_of_one_array(void) {
    CHECK(scratch_within_grid(columns(0, 4, SIDE / 8), columns(1, 6, SIDE / 8)) <= LIMIT);
    CHECK_EQ(grid[SIDE - 1][7], (SIDE - 1) * SIDE + 4);
}

static void into_a_thick_periodic_halo(void) {
    CHECK(scratch_within_grid(columns(SIDE - 512, 1, 256), columns(0, 1, 256)) <= LIMIT);
    CHECK_EQ(grid[SIDE - 1][0], SIDE * SIDE - 512);
}

/* These layouts are irregular, and may grow with a side of the board but not with its area. */
static void between_the_colours_of_a_checkerboard(void) {
    hid_t black = checkerboard(0), white = checkerboard(1);
    CHECK(scratch_within_grid(black, white) <= LIMIT + 512 * SIDE);
    CHECK_EQ(grid[SIDE - 1][SIDE - 2], SIDE * SIDE - 1);
}

int main(void) {
    RUN(the_measure_sees_the_library_allocate);
    RUN(between_two_arrays_with_conversion);
    RUN(between_alternate_columns_of_one_array);
    RUN(between_unlike_strides_of_one_array);
    RUN(into_a_thick_periodic_halo);
    RUN(between_the_colours_of_a_checkerboard);
    return finish();
}
