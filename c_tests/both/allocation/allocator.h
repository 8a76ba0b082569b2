/* Takes the place of glibc's malloc and its kin, to refuse the library's large requests and to
 * count its blocks. Tools that replace malloc themselves cannot run these programs. */
#ifndef ALLOCATOR_H
#define ALLOCATOR_H

#define _GNU_SOURCE /* dl_iterate_phdr */
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* No fixed-size request of these tests is larger, and their inputs need several times as much. */
enum { LARGEST_FIXED = 4096 };

/* Large requests are numbered from 0. Those from `first_refused` to `last_refused` fail. */
static long large_requests, first_refused = -1, last_refused = -1, live_blocks;
static uintptr_t library_start, library_end;
/* Set for calls that have the C library allocate for them. */
static int refuses_any_caller;

void *__libc_realloc(void *, size_t), *__libc_memalign(size_t, size_t);
void __libc_free(void *);

static int note_library(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    const char *name = strrchr(object->dlpi_name, '/');
    if (!name || !strstr(name, "libh5slab")) return 0;
    library_start = object->dlpi_addr;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        uintptr_t end = library_start + object->dlpi_phdr[i].p_vaddr + object->dlpi_phdr[i].p_memsz;
        if (end > library_end) library_end = end;
    }
    return 1;
}

__attribute__((constructor)) static void find_library(void) {
    if (!dl_iterate_phdr(note_library, NULL)) abort();
}

/* A host's own requests always succeed, since HDF5 is not under test. */
static int is_library(void *caller) {
    return library_start <= (uintptr_t)caller && (uintptr_t)caller < library_end;
}

static int refuses(size_t size, void *caller) {
    if (size <= LARGEST_FIXED || !(is_library(caller) || refuses_any_caller)) return 0;
    long number = __atomic_fetch_add(&large_requests, 1, __ATOMIC_RELAXED);
    if (number < first_refused || number > last_refused) return 0;
    errno = ENOMEM;
    return 1;
}

/* Each block has a word added at its end, which marks it if it is the library's. */
static uintptr_t *mark_of(void *block) {
    return (uintptr_t *)((char *)block + malloc_usable_size(block)) - 1;
}

static void *marked(void *block, int is_counted) {
    if (!block) return NULL;
    *mark_of(block) = is_counted ? ~(uintptr_t)block : 0;
    __atomic_fetch_add(&live_blocks, is_counted, __ATOMIC_RELAXED);
    return block;
}

static int unmark(void *block) {
    int was_counted = block && *mark_of(block) == ~(uintptr_t)block;
    if (was_counted) *mark_of(block) = 0;
    __atomic_fetch_sub(&live_blocks, was_counted, __ATOMIC_RELAXED);
    return was_counted;
}

static void *obtain(size_t alignment, size_t size, void *caller) {
    if (size > PTRDIFF_MAX || refuses(size, caller)) return NULL;
    return marked(__libc_memalign(alignment, size + sizeof(uintptr_t)), is_library(caller));
}

#define CALLER __builtin_return_address(0)

void *malloc(size_t size) { return obtain(1, size, CALLER); }
void *memalign(size_t alignment, size_t size) { return obtain(alignment, size, CALLER); }
void *aligned_alloc(size_t alignment, size_t size) { return obtain(alignment, size, CALLER); }

int posix_memalign(void **block, size_t alignment, size_t size) {
    return (*block = obtain(alignment, size, CALLER)) ? 0 : ENOMEM;
}

void *calloc(size_t count, size_t size) {
    void *block = __builtin_mul_overflow(count, size, &size) ? NULL : obtain(1, size, CALLER);
    return block ? memset(block, 0, size) : NULL;
}

/* As in glibc, a block can always shrink. */
void *realloc(void *block, size_t size) {
    if (!block) return obtain(1, size, CALLER);
    if (size > PTRDIFF_MAX || (size > malloc_usable_size(block) && refuses(size, CALLER)))
        return NULL;
    int is_counted = unmark(block);
    void *moved = __libc_realloc(block, size + sizeof(uintptr_t));
    marked(moved ? moved : block, is_counted);
    return moved;
}

void free(void *block) {
    unmark(block);
    __libc_free(block);
}

static inline void refuse_requests(long first, long last) {
    large_requests = 0, first_refused = first, last_refused = last;
}

/* Returns how many large requests there have been. */
static inline long stop_refusing(void) {
    first_refused = last_refused = -1;
    return large_requests;
}

#endif
