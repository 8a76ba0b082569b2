/* A mapped file, and not MPI_Win_allocate_shared. A window cannot be refused safely when /dev/shm is
 * full, and freeing one waits for all ranks, so a rank that exits on an error would hang. */
#define _POSIX_C_SOURCE 200809L
#include "segment.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common.h"

/* Each rank reserves its own pages: they are then near it, and touching them cannot raise SIGBUS. */
static void *reserve_and_map(int file, uint64_t offset, size_t own, uint64_t all) {
    if (file < 0 || all > PTRDIFF_MAX || posix_fallocate(file, (off_t)offset, (off_t)own) != 0)
        return MAP_FAILED;
    return mmap(NULL, (size_t)all, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

static int map_on(MPI_Comm machine, int rank, int ranks, size_t size, segment_t *segment) {
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t stride = (size + page - 1) / page * page;
    int code = MPI_Allreduce(MPI_IN_PLACE, &stride, 1, MPI_UINT64_T, MPI_MAX, machine);
    if (code != MPI_SUCCESS) return code;

    char path[] = "/dev/shm/h5slab-XXXXXX";
    int file = rank == 0 ? mkstemp(path) : -1;
    if (file < 0) path[0] = '\0';
    code = MPI_Bcast(path, sizeof path, MPI_CHAR, 0, machine);
    if (code == MPI_SUCCESS && rank != 0) file = open(path, O_RDWR | O_CLOEXEC);
    const uint64_t all = stride * (uint64_t)ranks;
    void *start = reserve_and_map(file, stride * (uint64_t)rank, size, all);
    int all_have_it = start != MAP_FAILED;
    if (code == MPI_SUCCESS)
        code = MPI_Allreduce(MPI_IN_PLACE, &all_have_it, 1, MPI_INT, MPI_MIN, machine);
    if (file >= 0) close(file);
    if (file >= 0 && rank == 0) unlink(path);

    if (code == MPI_SUCCESS && all_have_it)
        *segment = (segment_t){start, (size_t)all, (size_t)stride, MPI_GROUP_NULL, MPI_GROUP_NULL};
    else if (start != MAP_FAILED)
        munmap(start, (size_t)all);
    return code;
}

int h5slab_mpi_segment_create(MPI_Comm comm, size_t size, segment_t *segment) {
    MPI_Comm machine;
    int rank, ranks;
    segment->start = NULL;
    int code = MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    if (code != MPI_SUCCESS) return code;
    if ((code = MPI_Comm_rank(machine, &rank)) == MPI_SUCCESS &&
        (code = MPI_Comm_size(machine, &ranks)) == MPI_SUCCESS && ranks > 1)
        code = map_on(machine, rank, ranks, size, segment);
    if (segment->start && (code = MPI_Comm_group(comm, &segment->everyone)) == MPI_SUCCESS)
        code = MPI_Comm_group(machine, &segment->machine);
    MPI_Comm_free(&machine);
    return code;
}

int h5slab_mpi_segment_find(const segment_t *segment, int rank, void **memory) {
    int on_machine;
    if (!segment->start) return MPI_SUCCESS;
    int code = MPI_Group_translate_ranks(segment->everyone, 1, &rank, segment->machine, &on_machine);
    if (code == MPI_SUCCESS && on_machine != MPI_UNDEFINED)
        *memory = segment->start + (size_t)on_machine * segment->stride;
    return code;
}

void h5slab_mpi_segment_free(segment_t *segment) {
    if (!segment->start) return;
    munmap(segment->start, segment->size);
    if (!h5slab_mpi_can_free()) return;
    if (segment->everyone != MPI_GROUP_NULL) MPI_Group_free(&segment->everyone);
    if (segment->machine != MPI_GROUP_NULL) MPI_Group_free(&segment->machine);
}
