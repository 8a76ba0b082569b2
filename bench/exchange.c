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
    void *wanted[MOST_FIELDS];
    MPI_Datatype sent[2], received[2];
    void *output;
    /* For a reverse halo: where the faces arrive, and the cells that they are added to. */
    double *faces;
    box_t edges[2];
    hsize_t padded;
    size_t output_bytes;
} job_t;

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

/* Checks that the two agree, and then times them in turn. Both ranks repeat a call equally often. */
static void compare(const char *name, job_t *job) {
    uint64_t digests[2];
    double best[2] = {INFINITY, INFINITY};
    for (int who = 0; who < 2; who++) {
        for (size_t k = 0; k < job->output_bytes / sizeof(double); k++)
            ((double *)job->output)[k] = (double)(k * RANKS + rank);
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
    free(job->output), free(job->faces);
}

static void all_to_all(job_t *job) {
    const int ones[RANKS] = {1, 1}, zeros[RANKS] = {0};
    MPI_Alltoallw(job->had[0], ones, zeros, job->sent, job->output, ones, zeros, job->received,
                  MPI_COMM_WORLD);
}

/* Half of a cube's first dimension from `first`, and all of the others, in an array that has the first
 * dimension last. */
static MPI_Datatype turned_type(const hsize_t *shape, hsize_t first) {
    MPI_Datatype plane, narrow, type;
    const int half = shape[0] / RANKS;
    MPI_Type_vector(shape[1] * shape[2], 1, shape[0], MPI_DOUBLE, &plane);
    MPI_Type_create_resized(plane, 0, sizeof(double), &narrow);
    MPI_Type_indexed(1, &half, (int[]){first}, narrow, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&plane), MPI_Type_free(&narrow);
    return type;
}

/* A cube of doubles that is split along dimension 0 becomes split along `to`. If it `turns`, dimension
 * 0 becomes the fastest. */
static void resplit(const char *name, hsize_t side, int to, int turns) {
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
        job.received[peer] = turns ? turned_type(wanted.count, peer * half)
                                   : type_of(wanted.count, along(wanted, 0, peer * half, half), 1);
    }
    const box_t from = along(whole, 0, rank * half, half), into = along(whole, to, rank * half, half);
    const h5slab_box_t have = {.size = sizeof have, .type = H5T_NATIVE_DOUBLE, .rank = 3, .dims = dims,
                               .start = from.start, .count = from.count};
    h5slab_box_t want = have;
    const unsigned order[] = {1, 2, 0};
    want.start = into.start, want.count = into.count, want.order = turns ? order : NULL;
    job.exchange = h5slab_mpi_exchange_plan_boxes(MPI_COMM_WORLD, 1, &have, 1, &want, NULL);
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

/* MPI cannot add what it receives, so the ghost cells arrive packed and a loop adds them. */
static void sum_faces(job_t *job) {
    MPI_Request requests[4];
    MPI_Status statuses[4];
    const hsize_t *count = job->edges[0].count, cells = count[0] * count[1] * count[2], n = job->padded;
    for (int end = 0; end < 2; end++)
        MPI_Irecv(job->faces + end * cells, (int)cells, MPI_DOUBLE, !rank, end, MPI_COMM_WORLD, &requests[end]);
    for (int end = 0; end < 2; end++)
        MPI_Isend(job->output, 1, job->received[end], !rank, !end, MPI_COMM_WORLD, &requests[2 + end]);
    MPI_Waitall(4, requests, statuses);
    const double *restrict next = job->faces;
    for (int end = 0; end < 2; end++)
        for (hsize_t i = 0; i < count[0]; i++)
            for (hsize_t j = 0; j < count[1]; j++) {
                const hsize_t *at = job->edges[end].start;
                double *restrict row = (double *)job->output + ((at[0] + i) * n + at[1] + j) * n + at[2];
                for (hsize_t k = 0; k < count[2]; k++) row[k] += *next++;
            }
}

/* Each rank has `fields` cubes of doubles with ghost cells all round, and fills the two faces across
 * `split`, along which the domain is periodic. With an `op`, it sums them back. */
static void halo(const char *name, hsize_t side, int split, unsigned fields, int op) {
    enum { DEPTH = 2 };
    const hsize_t padded = side + 2 * DEPTH, local[] = {padded, padded, padded};
    const size_t field_bytes = padded * padded * padded * sizeof(double);
    hsize_t dims[] = {side, side, side};
    int periodic[] = {0, 0, 0};
    dims[split] *= RANKS, periodic[split] = 1;
    const box_t own = along((box_t){{0}, {side, side, side}}, split, rank * side, side);
    const box_t interior = {{DEPTH, DEPTH, DEPTH}, {side, side, side}};
    job_t job = {.by_mpi = op ? sum_faces : swap_faces, .output_bytes = fields * field_bytes, .padded = padded};
    job.output = allocate(job.output_bytes);
    job.faces = allocate(2 * DEPTH * side * side * sizeof(double));
    for (int end = 0; end < 2; end++) {
        job.edges[end] = along(interior, split, end ? side : DEPTH, DEPTH);
        job.sent[end] = type_of(local, job.edges[end], fields);
        job.received[end] = type_of(local, along(interior, split, end * (side + DEPTH), DEPTH), fields);
    }
    for (unsigned field = 0; field < fields; field++)
        job.had[field] = job.wanted[field] = (char *)job.output + field * field_bytes;
    const h5slab_box_t box = {.size = sizeof box, .type = H5T_NATIVE_DOUBLE, .rank = 3, .dims = dims,
                              .start = own.start, .count = own.count, .fields = fields,
                              .width = interior.start, .periodic = periodic};
    const h5slab_exchange_options_t options = {.size = sizeof options, .op = op};
    job.exchange = h5slab_mpi_exchange_plan_halo(MPI_COMM_WORLD, 1, &box, &options);
    compare(name, &job);
}

/* Plans to fetch shuffled columns from even blocks, for so many levels and fields. */
static void plan_columns(const char *name, hsize_t levels, unsigned fields) {
    enum { COLUMNS = 50000, OWN = COLUMNS / RANKS };
    static hsize_t list[COLUMNS];
    srand(1);
    for (int k = 0; k < COLUMNS; k++) {
        const int other = rand() % (k + 1);
        list[k] = list[other], list[other] = k;
    }
    const hsize_t dims[] = {levels, COLUMNS}, start[] = {0, rank * OWN}, count[] = {levels, OWN};
    const h5slab_box_t have = {.size = sizeof have, .type = H5T_NATIVE_DOUBLE, .rank = 2, .dims = dims,
                               .start = start, .count = count, .fields = fields};
    h5slab_box_t want = have;
    want.columns = list + rank * OWN, want.column_dimension = 1;
    double best = INFINITY;
    for (int round = 0; round < 5; round++) {
        const double begun = now();
        hid_t exchange = h5slab_mpi_exchange_plan_boxes(MPI_COMM_WORLD, 1, &have, 1, &want, NULL);
        best = fmin(best, now() - begun);
        if (h5slab_exchange_close(exchange) < 0) die("planning failed", "see above");
    }
    if (rank == 0) printf("%-24s %12.1f\n", name, 1e6 * best);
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
            if (IS_CHOSEN("resplit_%c_%d", "zyx"[to], sides[i])) resplit(name, sides[i], to, 0);
        if (IS_CHOSEN("transpose_%d", sides[i])) resplit(name, sides[i], 1, 1);
        for (int split = 0; split < 3; split++)
            if (IS_CHOSEN("halo_%c_%d", "zyx"[split], sides[i])) halo(name, sides[i], split, 1, 0);
        if (IS_CHOSEN("halo_fields_%d", sides[i])) halo(name, sides[i], 1, MOST_FIELDS, 0);
        for (int split = 0; split < 3; split++)
            if (IS_CHOSEN("reverse_%c_%d", "zyx"[split], sides[i]))
                halo(name, sides[i], split, 1, H5SLAB_OP_SUM);
    }
    for (unsigned fields = 1; fields <= 10; fields *= 10)
        for (int levels = 60; levels <= 6000; levels *= 100)
            if (IS_CHOSEN("plan_columns_%dx%u", levels, fields)) plan_columns(name, levels, fields);
    return MPI_Finalize();
}
