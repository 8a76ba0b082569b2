/* libh5slab_preload: stands in front of H5Dread and H5Dwrite, for a program that cannot be rebuilt. It
 * links with no HDF5, and binds to whichever one a call was meant for. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hosts.h"

/* Null unless a report is asked for. */
static tally_t *tally;

__attribute__((constructor)) static void open_tally(void) {
    const char *path = secure_getenv(TALLY_VARIABLE);
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0) return;
    if (lseek(file, 0, SEEK_END) == sizeof *tally) {
        void *shared = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        tally = shared == MAP_FAILED ? NULL : shared;
    }
    close(file);
}

static uint64_t add(uint64_t *count, uint64_t more) { return __atomic_fetch_add(count, more, __ATOMIC_RELAXED); }

static void count(direction_t direction, int outcome, uint64_t bytes) {
    if (outcome == TAKEN) {
        add(&tally->of[direction].taken, 1);
        add(&tally->of[direction].bytes, bytes);
    } else if (outcome == FAILED) {
        add(&tally->of[direction].failed, 1);
    } else if (add(&tally->of[direction].left[outcome], 1) == 0) {
        snprintf(tally->words[outcome], sizeof *tally->words, "%s",
                 outcome == UNSUPPORTED ? "an HDF5 that h5slab does not work with" : h5slab_private_reason(outcome));
    }
}

static inline herr_t stand_in(direction_t direction, const void *caller, const call_t *call) {
    const host_t *host = host_of(caller, call);
    if (!host) return -1;
    uint64_t bytes = 0;
    int outcome = !host->binding       ? UNSUPPORTED
                  : direction == READS ? h5slab_private_read(host->binding, call, &bytes)
                                       : h5slab_private_write(host->binding, call, &bytes);
    if (tally) count(direction, outcome, bytes);
    if (outcome < 0) return outcome == TAKEN ? 0 : -1;
    return host->real[direction](call->dset, call->mem_type, call->mem_space, call->file_space, call->dxpl, call->buf);
}

herr_t H5Dread(hid_t dset, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl, void *buf) {
    return stand_in(READS, __builtin_return_address(0), &(call_t){dset, mem_type, mem_space, file_space, dxpl, buf});
}

herr_t H5Dwrite(hid_t dset, hid_t mem_type, hid_t mem_space, hid_t file_space, hid_t dxpl, const void *buf) {
    return stand_in(WRITES, __builtin_return_address(0), &(call_t){dset, mem_type, mem_space, file_space, dxpl, buf});
}
