/* Accumulation beside one MPI: MPI_Reduce_local on contiguous data, and MPI_Pack of both sides,
 * MPI_Reduce_local and MPI_Unpack on strided data. Plans and MPI types are made off the clock. */
#include "harness.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { THEIRS, OURS, LARGEST_BYTES = 8 << 20 };

static api library;
static void *source, *output, *packed_source, *packed_output;

typedef struct {
    const char *name, *type;
    MPI_Datatype element;
    int op;
    MPI_Op mpi_op;
} operation;

/* Blocks of elements at a stride, alike on both sides. */
typedef struct {
    const char *name;
    int block, stride;
} shape;

typedef struct {
    const operation *o;
    int count, bytes;
    MPI_Datatype layout; /* null if contiguous */
    hid_t plan;
} job;

static void run(void *data, int who) {
    const job *j = data;
    int at[3] = {0};
    if (who == OURS) {
        library.H5Dplan_run(j->plan, source, output);
    } else if (j->layout == MPI_DATATYPE_NULL) {
        MPI_Reduce_local(source, output, j->count, j->o->element, j->o->mpi_op);
    } else {
        MPI_Pack(source, 1, j->layout, packed_source, j->bytes, &at[0], MPI_COMM_SELF);
        MPI_Pack(output, 1, j->layout, packed_output, j->bytes, &at[1], MPI_COMM_SELF);
        MPI_Reduce_local(packed_source, packed_output, j->count, j->o->element, j->o->mpi_op);
        MPI_Unpack(packed_output, j->bytes, &at[2], output, 1, j->layout, MPI_COMM_SELF);
    }
}

/* MPI's time over h5slab's, on arrays of `array_bytes`. */
static double ratio(const operation *o, const shape *s, size_t array_bytes) {
    hid_t type = predefined(&library, o->type);
    size_t size = library.H5Tget_size(type);
    hsize_t extent = array_bytes / size, stride = (hsize_t)s->stride, block = (hsize_t)s->block;
    hsize_t blocks = extent / stride;
    hid_t space = library.H5Screate_simple(1, &extent, NULL);
    library.H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){0}, &stride, &blocks, &block);
    h5slab_plan_options_t options = {.size = sizeof options, .op = o->op};
    job j = {o, (int)(blocks * block), (int)(blocks * block * size), MPI_DATATYPE_NULL,
             library.h5slab_plan_create(space, type, space, type, &options)};
    if (block < stride) {
        MPI_Type_vector((int)blocks, s->block, s->stride, o->element, &j.layout);
        MPI_Type_commit(&j.layout);
    }

    /* The contest's own check would start from bytes that are NaN, where the two may differ. */
    uint64_t results[2];
    fill_small_numbers(&library, type, extent + 1, source);
    for (int who = THEIRS; who <= OURS; who++) {
        memcpy(output, (char *)source + size, array_bytes);
        run(&j, who);
        results[who] = digest(output, array_bytes);
    }
    if (results[THEIRS] != results[OURS])
        die("WRONG RESULT, the contenders disagree", o->name);

    double best[2];
    hold_contest(&(contest){.name = o->name, .contenders = 2, .run = run, .data = &j,
                            .output = output, .rounds = 5, .round_seconds = 0.001},
                 best);
    if (block < stride)
        MPI_Type_free(&j.layout);
    library.H5Dplan_close(j.plan);
    library.H5Sclose(space);
    return best[THEIRS] / best[OURS];
}

int main(int argc, char **argv) {
    if (argc != 4)
        die("usage", "reduce LIBH5SLAB MPI_NAME FILTER");
    MPI_Init(NULL, NULL);
    library = load_api(argv[1]);
    source = allocate(LARGEST_BYTES + 8), output = allocate(LARGEST_BYTES);
    packed_source = allocate(LARGEST_BYTES), packed_output = allocate(LARGEST_BYTES);
    const operation operations[] = {
        {"sum double", "NATIVE_DOUBLE", MPI_DOUBLE, H5SLAB_OP_SUM, MPI_SUM},
        {"sum float", "NATIVE_FLOAT", MPI_FLOAT, H5SLAB_OP_SUM, MPI_SUM},
        {"max double", "NATIVE_DOUBLE", MPI_DOUBLE, H5SLAB_OP_MAX, MPI_MAX},
        {"min int32", "NATIVE_INT32", MPI_INT32_T, H5SLAB_OP_MIN, MPI_MIN},
        {"product int64", "NATIVE_INT64", MPI_INT64_T, H5SLAB_OP_PROD, MPI_PROD},
        {"xor uint16", "NATIVE_UINT16", MPI_UINT16_T, H5SLAB_OP_BXOR, MPI_BXOR}};
    const shape shapes[] = {{"contiguous", 1, 1}, {"1 of 2", 1, 2},   {"1 of 4", 1, 4},
                            {"1 of 17", 1, 17},   {"3 of 8", 3, 8},   {"5 of 12", 5, 12},
                            {"64 of 130", 64, 130}};
    const size_t sizes[] = {16 * KIB, 256 * KIB, 8 * MIB};

    printf("x %-26s %7s %7s %7s\n", argv[2], "16 KiB", "256 KiB", "8 MiB");
    for (const shape *s = shapes; s < shapes + LENGTH(shapes); s++) {
        double logs[LENGTH(sizes)] = {0};
        int rows = 0;
        for (const operation *o = operations; o < operations + LENGTH(operations); o++) {
            if (!strstr(o->name, argv[3]) && !strstr(s->name, argv[3]))
                continue;
            printf("%-12s %-15s", s->name, o->name);
            for (size_t i = 0; i < LENGTH(sizes); i++) {
                double found = ratio(o, s, sizes[i]);
                logs[i] += log(found);
                printf(" %7.2f", found);
            }
            rows += printf("\n");
        }
        if (rows)
            printf("%-12s %-15s %7.2f %7.2f %7.2f\n", s->name, "GEOMETRIC MEAN", exp(logs[0] / rows),
                   exp(logs[1] / rows), exp(logs[2] / rows));
    }
    MPI_Finalize();
    return 0;
}
