/* h5slab_mpi_basic_count and h5slab_mpi_runs, judged by what MPI packs. Ranks: 1 */
#include "brute_force.h"
#include "ranks.h"

enum { DUP, CONTIGUOUS, VECTOR, HVECTOR, INDEXED, HINDEXED, INDEXED_BLOCK, HINDEXED_BLOCK, STRUCT,
       SUBARRAY, DARRAY, RESIZED, COMBINERS };
enum { BASICS = 8, MOST = 3 };

static MPI_Datatype basics[BASICS];

/* A type, and how many of each of `basics` it holds. */
typedef struct {
    MPI_Datatype type;
    int is_derived;
    MPI_Count tally[BASICS];
} sample_t;

static int between(int low, int high) { return low + (int)random_below((size_t)(high - low + 1)); }

static MPI_Count size_of(MPI_Datatype type) {
    MPI_Count size;
    MPI_Type_size_x(type, &size);
    return size;
}

/* Calls a constructor, or every other time its large-count form, which takes the second list. */
#if MPI_VERSION >= 4
#define MAKE(constructor, small, large) (random_below(2) ? constructor small : constructor##_c large)
#else
#define MAKE(constructor, small, large) constructor small
#endif
#define WIDE(array) ((const MPI_Count[]){(array)[0], (array)[1], (array)[2]})

static void make_array(int combiner, MPI_Datatype old, MPI_Datatype *out) {
    int rank = between(1, MOST), order = random_below(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN, all = 1;
    int sizes[MOST], lengths[MOST], starts[MOST], ways[MOST], blocks[MOST], owners[MOST];
    for (int d = 0; d < MOST; d++) {
        sizes[d] = between(1, 12 / rank), lengths[d] = between(1, sizes[d]);
        starts[d] = between(0, sizes[d] - lengths[d]);
        ways[d] = (int[]){MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}[between(0, 2)];
        owners[d] = ways[d] == MPI_DISTRIBUTE_NONE ? 1 : between(1, 3);
        int least = ways[d] == MPI_DISTRIBUTE_BLOCK ? (sizes[d] - 1) / owners[d] + 1 : 1;
        blocks[d] = random_below(2) ? MPI_DISTRIBUTE_DFLT_DARG : least + between(0, 2);
        if (d < rank) all *= owners[d];
    }
    int me = between(0, all - 1);
    if (combiner == SUBARRAY)
        MAKE(MPI_Type_create_subarray, (rank, sizes, lengths, starts, order, old, out),
             (rank, WIDE(sizes), WIDE(lengths), WIDE(starts), order, old, out));
    else
        MAKE(MPI_Type_create_darray, (all, me, rank, sizes, ways, blocks, owners, order, old, out),
             (all, me, rank, WIDE(sizes), ways, blocks, owners, order, old, out));
}

static void combine(int combiner, int n, const int *lengths, const MPI_Datatype *olds, MPI_Datatype *out) {
    MPI_Datatype old = olds[0];
    int steps[MOST], length = lengths[0];
    MPI_Aint bytes[MOST], extent = between(1, 50);
    for (int i = 0; i < MOST; i++) steps[i] = between(-4, 6), bytes[i] = between(-40, 90);
    /* Open MPI 4.1 takes a stride of -1 bytes for the extent. */
    MPI_Aint stride = 2 * bytes[0];
    int step = size_of(old) == 1 && steps[0] == -1 ? 2 : steps[0];
    switch (combiner) {
    case DUP: MPI_Type_dup(old, out); break;
    case CONTIGUOUS: MAKE(MPI_Type_contiguous, (n, old, out), (n, old, out)); break;
    case VECTOR: MAKE(MPI_Type_vector, (n, length, step, old, out), (n, length, step, old, out)); break;
    case HVECTOR:
        MAKE(MPI_Type_create_hvector, (n, length, stride, old, out), (n, length, stride, old, out));
        break;
    case INDEXED:
        MAKE(MPI_Type_indexed, (n, lengths, steps, old, out), (n, WIDE(lengths), WIDE(steps), old, out));
        break;
    case HINDEXED:
        MAKE(MPI_Type_create_hindexed, (n, lengths, bytes, old, out),
             (n, WIDE(lengths), WIDE(bytes), old, out));
        break;
    case INDEXED_BLOCK:
        MAKE(MPI_Type_create_indexed_block, (n, length, steps, old, out), (n, length, WIDE(steps), old, out));
        break;
    case HINDEXED_BLOCK:
        MAKE(MPI_Type_create_hindexed_block, (n, length, bytes, old, out), (n, length, WIDE(bytes), old, out));
        break;
    case STRUCT:
        MAKE(MPI_Type_create_struct, (n, lengths, bytes, olds, out), (n, WIDE(lengths), WIDE(bytes), olds, out));
        break;
    case RESIZED:
        MAKE(MPI_Type_create_resized, (old, bytes[0], extent, out), (old, bytes[0], extent, out));
        break;
    default: make_array(combiner, old, out);
    }
}

static void release(sample_t *sample) {
    if (sample->is_derived) MPI_Type_free(&sample->type);
}

/* Only the outermost type may be empty, as the MPIs give an empty part no agreed extent. */
static sample_t random_sample(int depth, int kinds, int may_be_empty) {
    sample_t made = {MPI_DATATYPE_NULL, depth > 0, {0}};
    if (depth == 0) {
        int kind = between(0, kinds - 1);
        made.type = basics[kind], made.tally[kind] = 1;
        if (kind <= 1 && random_below(4) == 0) made.type = kind ? MPI_SHORT_INT : MPI_2INT, made.tally[0]++;
        return made;
    }
    int combiner = between(0, COMBINERS - 1), n = between(!may_be_empty, MOST), lengths[MOST];
    int parts = combiner == STRUCT ? MOST : 1;
    sample_t olds[MOST];
    MPI_Datatype types[MOST];
    for (int i = 0; i < MOST; i++) lengths[i] = between(i == 0 && !may_be_empty, 3);
    for (int i = 0; i < parts; i++)
        olds[i] = random_sample(i ? between(0, depth - 1) : depth - 1, kinds, 0), types[i] = olds[i].type;
    for (;;) {
        combine(combiner, n, lengths, types, &made.type);
        if (may_be_empty || size_of(made.type) > 0) break;
        MPI_Type_free(&made.type);
    }
    for (int i = 0; i < parts; i++) {
        MPI_Count repeats = combiner == STRUCT ? (i < n) * lengths[i] : size_of(made.type) / size_of(types[0]);
        for (int kind = 0; kind < BASICS; kind++) made.tally[kind] += repeats * olds[i].tally[kind];
        release(&olds[i]);
    }
    return made;
}

/* Packs runs from `buffer`, and stops after every `stop_every` batches. */
typedef struct {
    const byte_t *buffer;
    byte_t *next, *end;
    size_t max_runs, batches, stop_every, wrong;
    MPI_Count tally[BASICS];
    h5slab_mpi_run_t last;
} packer_t;

static herr_t pack(const h5slab_mpi_run_t *runs, size_t count, void *data) {
    packer_t *p = data;
    p->wrong += count == 0 || count > p->max_runs;
    for (const h5slab_mpi_run_t *run = runs; run < runs + count; p->last = *run++) {
        MPI_Count size = size_of(run->basic_type), bytes = size * (MPI_Count)run->count;
        if (bytes > p->end - p->next) return -1;
        p->wrong += run->basic_type == p->last.basic_type &&
                    run->offset == p->last.offset + size * (MPI_Count)p->last.count;
        memcpy(p->next, p->buffer + run->offset, (size_t)bytes);
        p->next += bytes;
        for (int kind = 0; kind < BASICS; kind++)
            if (run->basic_type == basics[kind]) p->tally[kind] += (MPI_Count)run->count;
    }
    return ++p->batches % p->stop_every == 0;
}

static void check_count(const sample_t *sample) {
    MPI_Count total = 0;
    MPI_Datatype basic, expected = MPI_DATATYPE_NULL;
    hsize_t count;
    for (int kind = 0; kind < BASICS; kind++) total += sample->tally[kind];
    for (int kind = 0; kind < BASICS; kind++)
        if (sample->tally[kind] == total) expected = basics[kind];
    CHECK_EQ(h5slab_mpi_basic_count(sample->type, &count, &basic), expected != MPI_DATATYPE_NULL);
    CHECK_EQ(count, total);
    CHECK(total == 0 ? basic != MPI_DATATYPE_NULL : basic == expected);
}

static void random_types_pack_as_mpi_does(void) {
    enum { REACH = 1 << 22 };
    byte_t *block = noise(2 * REACH);
    int judged = 0;
    for (int round = 0; round < 4000; round++) {
        describe_case("round %d", round);
        sample_t sample = random_sample(round % 5, between(1, BASICS), round % 7 == 0);
        check_count(&sample);
        int count = between(1, 3), position = 0;
        MPI_Count lower, extent, first, span, bytes = count * size_of(sample.type);
        MPI_Type_get_extent_x(sample.type, &lower, &extent);
        MPI_Type_get_true_extent_x(sample.type, &first, &span);
        if (bytes == 0 || (bytes < 50000 && llabs(first) + span + count * llabs(extent) < REACH)) {
            byte_t *expected = malloc((size_t)bytes + 1), *packed = malloc((size_t)bytes + 1);
            if (sample.is_derived) MPI_Type_commit(&sample.type);
            if (bytes > 0)
                MPI_Pack(block + REACH, count, sample.type, expected, (int)bytes, &position, MPI_COMM_SELF);
            packer_t p = {block + REACH, packed, packed + bytes, (size_t)between(1, 5), 0,
                          1 + (size_t)bytes / 50, 0, {0}, {0, 0, MPI_DATATYPE_NULL}};
            hsize_t done = 0;
            while (CHECK_OK(h5slab_mpi_runs(sample.type, (hsize_t)count, &done, p.max_runs, pack, &p)) > 0) {}
            CHECK(p.wrong == 0 && p.next == p.end && memcmp(packed, expected, (size_t)bytes) == 0);
            for (int kind = 0; kind < BASICS; kind++) CHECK_EQ(p.tally[kind], count * sample.tally[kind]);
            free(expected), free(packed);
            judged++;
        }
        release(&sample);
    }
    CHECK(judged > 3800);
    free(block);
}

static herr_t keep_first(const h5slab_mpi_run_t *runs, size_t count, void *first) {
    *(h5slab_mpi_run_t *)first = runs[0];
    return (herr_t)count;
}

static void counts_have_64_bits(void) {
    MPI_Datatype row, plane, basic;
    hsize_t count, position = TWO_TO(39) + 3;
    h5slab_mpi_run_t run;
    MPI_Type_contiguous(1 << 20, MPI_FLOAT, &row);
    MPI_Type_vector(1 << 20, 1, 2, row, &plane);
    CHECK(h5slab_mpi_basic_count(plane, &count, &basic) == 1 && count == TWO_TO(40) && basic == MPI_FLOAT);
    CHECK_EQ(h5slab_mpi_runs(plane, 1, &position, 1, keep_first, &run), 1);
    CHECK(run.offset == (hssize_t)TWO_TO(42) + 12 && run.count == TWO_TO(20) - 3);
    CHECK_EQ(h5slab_mpi_runs(row, TWO_TO(35), NULL, 9, keep_first, &run), 1);
    CHECK_EQ(run.count, TWO_TO(55));
    CHECK_FAILS(h5slab_mpi_runs(row, TWO_TO(50), NULL, 9, keep_first, &run), "overflows");
    MPI_Type_free(&row);
    MPI_Type_free(&plane);
#if MPI_VERSION >= 4
    MPI_Type_contiguous_c((MPI_Count)TWO_TO(33), MPI_INT, &row);
    CHECK(h5slab_mpi_basic_count(row, &count, &basic) == 1 && count == TWO_TO(33) && basic == MPI_INT);
    MPI_Type_free(&row);
#endif
}

static void empty_types_count_nothing(void) {
    MPI_Datatype none, around, basic;
    hsize_t count = 1;
    MPI_Type_contiguous(0, MPI_DOUBLE, &none);
    CHECK(h5slab_mpi_basic_count(none, &count, &basic) == 1 && count == 0 && basic == MPI_DOUBLE);
    MPI_Type_create_struct(2, (int[]){5, 3}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){none, MPI_INT}, &around);
    CHECK(h5slab_mpi_basic_count(around, &count, &basic) == 1 && count == 3 && basic == MPI_INT);
    MPI_Type_free(&none);
    MPI_Type_free(&around);
}

static void bad_arguments_are_refused(void) {
    h5slab_mpi_run_t run;
    CHECK_FAILS(h5slab_mpi_basic_count(MPI_DATATYPE_NULL, NULL, NULL), "MPI_DATATYPE_NULL");
    CHECK_FAILS(h5slab_mpi_runs(MPI_INT, 1, NULL, 1, NULL, NULL), "op", "null");
    CHECK_FAILS(h5slab_mpi_runs(MPI_INT, 1, NULL, 0, keep_first, &run), "max_runs");
    CHECK_FAILS(h5slab_mpi_runs(MPI_INT, 4, &(hsize_t){5}, 1, keep_first, &run), "position");
    MPI_Datatype nested[258] = {MPI_INT};
    for (int i = 1; i < 258; i++) MPI_Type_contiguous(1, nested[i - 1], &nested[i]);
    CHECK_EQ(h5slab_mpi_basic_count(nested[256], NULL, NULL), 1);
    CHECK_FAILS(h5slab_mpi_basic_count(nested[257], NULL, NULL), "256 deep");
    for (int i = 1; i < 258; i++) MPI_Type_free(&nested[i]);
}

int main(void) {
    start_ranks();
    memcpy(basics, (MPI_Datatype[]){MPI_INT, MPI_SHORT, MPI_DOUBLE, MPI_CHAR, MPI_C_FLOAT_COMPLEX},
           5 * sizeof *basics);
    MPI_Type_create_f90_real(6, MPI_UNDEFINED, &basics[5]);
    MPI_Type_create_f90_complex(15, MPI_UNDEFINED, &basics[6]);
    MPI_Type_create_f90_integer(12, &basics[7]);
    RUN(random_types_pack_as_mpi_does);
    RUN(counts_have_64_bits);
    RUN(empty_types_count_nothing);
    RUN(bad_arguments_are_refused);
    return finish_ranks();
}
