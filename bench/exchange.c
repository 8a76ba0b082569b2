/* Exchanges on 2 ranks, beside the usual way to write each with MPI's derived types. */
#include <h5slab_mpi.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum { RANKS = 2, ROUNDS = 50, MOST_FIELDS = 4 };
enum { OURS, THEIRS };
static const double ROUND_SECONDS = 0.002;

static int rank;

typedef struct {
    hsize_t start[3], count[3];
} box_t;

typedef struct job {
    hid_t exchange;
    void (*by_mpi)(struct job *);
    const void *had[MOST_FIELDS];
    void *wanted[2 * MOST_FIELDS];
    MPI_Datatype sent[2], received[2];
    void *output;
    size_t output_bytes;
} job_t;

static hid_t space_of(const hsize_t *dims, box_t box) {
    hid_t space = H5Screate_simple(3, dims, NULL);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, box.start, NULL, box.count, NULL);
    return space;
}

/* The box in each of `fields` arrays that follow one another. */
static MPI_Datatype type_of(const hsize_t *dims, box_t box, int fields) {
    int sizes[4] = {fields}, counts[4] = {fields}, starts[4] = {0};
    for (int d = 0; d < 3; d++)
        sizes[d + 1] = dims[d], counts[d + 1] = box.count[d], starts[d + 1] = box.start[d];
    const int skip = fields == 1;
    MPI_Datatype type;
    MPI_Type_create_subarray(4 - skip, sizes + skip, counts + skip, starts + skip, MPI_ORDER_C,
                             MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static box_t along(box_t box, int dimension, hsize_t start, hsize_t count) {
    box.start[dimension] = start, box.count[dimension] = count;
    return box;
}

/* The slower rank's time. */
static double seconds_a_run(job_t *job, int who, long repeats) {
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = -now();
    for (long i = 0; i < repeats; i++)
        if (who == THEIRS)
            job->by_mpi(job);
        else if (h5slab_exchange_run(job->exchange, job->had, job->wanted) < 0)
            die("the exchange failed", "see above");
    seconds = (seconds + now()) / (double)repeats;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

/* As hold_contest, but both ranks must repeat a call equally often. */
static void compare(const char *name, job_t *job) {
    uint64_t digests[2];
    double best[2] = {INFINITY, INFINITY};
    for (int who = 0; who < 2; who++) {
        fill_pattern(job->output, job->output_bytes, 10 + rank);
        seconds_a_run(job, who, 1);
        digests[who] = digest(job->output, job->output_bytes);
    }
    if (digests[OURS] != digests[THEIRS]) die("WRONG RESULT, the contenders disagree", name);
    for (int round = 0; round < ROUNDS; round++)
        for (int who = 0; who < 2; who++) {
            long repeats = 1 + (long)(ROUND_SECONDS / best[who]);
            best[who] = fmin(best[who], seconds_a_run(job, who, repeats));
        }
    if (rank == 0)
        printf("%-24s %12.1f %12.1f %7.2f\n", name, 1e6 * best[OURS], 1e6 * best[THEIRS],
               best[THEIRS] / best[OURS]);
    fflush(stdout);
    h5slab_exchange_close(job->exchange);
    for (int i = 0; i < 2; i++) MPI_Type_free(&job->sent[i]), MPI_Type_free(&job->received[i]);
    free(job->output);
}

static void all_to_all(job_t *job) {
    const int ones[RANKS] = {1, 1}, zeros[RANKS] = {0};
    MPI_Alltoallw(job->had[0], ones, zeros, job->sent, job->output, ones, zeros, job->received,
                  MPI_COMM_WORLD);
}

/* A cube of doubles that is split along dimension 0 becomes split along `to`. */
static void resplit(const char *name, hsize_t side, int to) {
    const hsize_t dims[] = {side, side, side}, half = side / RANKS;
    const box_t whole = {{0}, {side, side, side}};
    const box_t had = along(whole, 0, 0, half), wanted = along(whole, to, 0, half);
    const size_t bytes = half * side * side * sizeof(double);
    void *input = allocate(bytes);
    fill_pattern(input, bytes, rank);
    job_t job = {.by_mpi = all_to_all, .had = {input}, .output_bytes = bytes};
    job.output = job.wanted[0] = allocate(bytes);
    for (int peer = 0; peer < RANKS; peer++) {
        job.sent[peer] = type_of(had.count, along(had, to, peer * half, half), 1);
        job.received[peer] = type_of(wanted.count, along(wanted, 0, peer * half, half), 1);
    }
    const h5slab_part_t have = {0, space_of(dims, along(whole, 0, rank * half, half)), H5S_BLOCK,
                                H5T_NATIVE_DOUBLE};
    const h5slab_part_t want = {0, space_of(dims, along(whole, to, rank * half, half)), H5S_BLOCK,
                                H5T_NATIVE_DOUBLE};
    job.exchange = h5slab_mpi_exchange_create(MPI_COMM_WORLD, 1, &have, 1, &want);
    compare(name, &job);
    free(input);
}

static void swap_faces(job_t *job) {
    MPI_Request requests[4];
    MPI_Status statuses[4];
    for (int end = 0; end < 2; end++)
        MPI_Irecv(job->output, 1, job->received[end], !rank, end, MPI_COMM_WORLD, &requests[end]);
    for (int end = 0; end < 2; end++)
        MPI_Isend(job->output, 1, job->sent[end], !rank, !end, MPI_COMM_WORLD, &requests[2 + end]);
    MPI_Waitall(4, requests, statuses);
}

/* Each rank has `fields` cubes of doubles with ghost cells all round, and fills the two faces across
 * `split`, along which the domain is periodic. */
static void halo(const char *name, hsize_t side, int split, int fields) {
    enum { DEPTH = 2 };
    const hsize_t padded = side + 2 * DEPTH, local[] = {padded, padded, padded};
    const size_t field_bytes = padded * padded * padded * sizeof(double);
    hsize_t dims[] = {side, side, side};
    dims[split] *= RANKS;
    const box_t own = along((box_t){{0}, {side, side, side}}, split, rank * side, side);
    const box_t interior = {{DEPTH, DEPTH, DEPTH}, {side, side, side}};
    job_t job = {.by_mpi = swap_faces, .output_bytes = fields * field_bytes};
    job.output = allocate(job.output_bytes);
    h5slab_part_t have[MOST_FIELDS], want[2 * MOST_FIELDS];
    for (int end = 0; end < 2; end++) {
        const box_t ghosts = along(interior, split, end * (side + DEPTH), DEPTH);
        const box_t theirs = along(own, split, !rank * side + !end * (side - DEPTH), DEPTH);
        job.sent[end] = type_of(local, along(interior, split, end ? side : DEPTH, DEPTH), fields);
        job.received[end] = type_of(local, ghosts, fields);
        for (int field = 0; field < fields; field++) {
            want[2 * field + end] = (h5slab_part_t){field, space_of(dims, theirs),
                                                    space_of(local, ghosts), H5T_NATIVE_DOUBLE};
            job.wanted[2 * field + end] = (char *)job.output + field * field_bytes;
        }
    }
    for (int field = 0; field < fields; field++) {
        have[field] = (h5slab_part_t){field, space_of(dims, own), space_of(local, interior),
                                      H5T_NATIVE_DOUBLE};
        job.had[field] = job.wanted[2 * field];
    }
    job.exchange = h5slab_mpi_exchange_create(MPI_COMM_WORLD, fields, have, 2 * fields, want);
    compare(name, &job);
}

int main(int argc, char **argv) {
    const char *filter = argc > 1 ? argv[1] : "";
    const int sides[] = {16, 64, 200};
    char name[64];
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks != RANKS) die("wrong number of ranks", "run it on 2");
    if (rank == 0) printf("%-24s %12s %12s %7s\n", "case", "h5slab, us", "MPI, us", "ratio");
#define IS_CHOSEN(...) (snprintf(name, sizeof name, __VA_ARGS__), strstr(name, filter))
    for (size_t i = 0; i < LENGTH(sides); i++) {
        for (int to = 1; to < 3; to++)
            if (IS_CHOSEN("resplit_%c_%d", "zyx"[to], sides[i])) resplit(name, sides[i], to);
        for (int split = 0; split < 3; split++)
            if (IS_CHOSEN("halo_%c_%d", "zyx"[split], sides[i])) halo(name, sides[i], split, 1);
        if (IS_CHOSEN("halo_fields_%d", sides[i])) halo(name, sides[i], 1, MOST_FIELDS);
    }
    return MPI_Finalize();
}
