/* Builds an MPI datatype from the loops of a selection. The core has split every loop that is too
 * long for an int, so no large-count call is needed. */
#include <limits.h>
#include <stdlib.h>

#include "common.h"
#include "names.h"

/* `length` of `type`, as MPI's constructors take them. */
typedef struct {
    int length;
    MPI_Datatype type;
} block_t;

/* The types of one turn, made once however many loops share it. */
typedef struct {
    MPI_Datatype plain;
    /* The same with an extent of `stride`, so that a block of them is a loop. */
    MPI_Datatype strided;
    hssize_t stride;
} turn_t;

typedef struct {
    hid_t space, type;
    int names;
    const h5slab_loop_t *loops;
    /* By the index of a turn's first part. */
    turn_t *turns;
    /* Every type on the way, to be freed at the end. */
    MPI_Datatype *made;
    size_t num_made, room;
    /* The last basic type that was looked up. */
    hid_t basic_id;
    MPI_Datatype basic;
    MPI_Datatype result;
    /* A failure is reported once the core has returned, which would otherwise report its own. */
    const char *failed_call;
    int code;
} builder_t;

static bool succeeded(builder_t *b, const char *what, int code) {
    if (code != MPI_SUCCESS) b->failed_call = what, b->code = code;
    return code == MPI_SUCCESS;
}

static bool allocated(builder_t *b, void *memory) {
    return succeeded(b, "allocating memory", memory ? MPI_SUCCESS : MPI_ERR_NO_MEM);
}

static bool make_room(builder_t *b) {
    if (b->num_made < b->room) return true;
    MPI_Datatype *grown = realloc(b->made, (2 * b->room + 16) * sizeof *grown);
    if (grown) b->made = grown, b->room = 2 * b->room + 16;
    return allocated(b, grown);
}

/* Calls a constructor, and sets *out to its type, which the builder owns. */
#define MAKE(b, out, constructor, ...)                                                    \
    (make_room(b) &&                                                                      \
     succeeded(b, #constructor, constructor(__VA_ARGS__, &(b)->made[(b)->num_made])) && \
     (*(out) = (b)->made[(b)->num_made++], true))

static bool basic_type(builder_t *b, const h5slab_loop_t *loop, MPI_Datatype *out) {
    if (b->basic_id != loop->basic_type) {
        b->basic_id = loop->basic_type;
        b->basic = h5slab_mpi_name_of(loop->basic_type, b->names);
        if (b->basic == MPI_DATATYPE_NULL && loop->size == 1) b->basic = MPI_BYTE;
        /* Strings and opaque types come as single bytes, so the size is a number's. */
        if (b->basic == MPI_DATATYPE_NULL &&
            !MAKE(b, &b->basic, MPI_Type_contiguous, (int)loop->size, MPI_BYTE))
            return false;
    }
    *out = b->basic;
    return true;
}

static bool is_run(const h5slab_loop_t *loop) {
    return loop->size > 0 && (loop->count == 1 || loop->stride == (hssize_t)loop->size);
}

static bool sequence(builder_t *b, const h5slab_loop_t *parts, size_t count, MPI_Datatype *out);

static bool turn_type(builder_t *b, const h5slab_loop_t *loop, MPI_Datatype *out) {
    if (loop->size > 0) return basic_type(b, loop, out);
    turn_t *turn = &b->turns[loop->first];
    if (turn->plain == MPI_DATATYPE_NULL &&
        !sequence(b, b->loops + loop->first, loop->parts, &turn->plain))
        return false;
    *out = turn->plain;
    return true;
}

/* A loop without its offset: a run, a single turn, or a vector. */
static bool block_of(builder_t *b, const h5slab_loop_t *loop, block_t *out) {
    if (is_run(loop) || loop->count == 1) {
        out->length = (int)loop->count;
        return turn_type(b, loop, &out->type);
    }
    const h5slab_loop_t *only = loop->parts == 1 ? &b->loops[loop->first] : NULL;
    block_t inside = {1, MPI_DATATYPE_NULL};
    /* Open MPI 4.1 multiplies a vector's count by its block length in an int. */
    bool is_block = only && only->offset == 0 && is_run(only) && loop->count * only->count <= INT_MAX;
    bool is_made = is_block ? block_of(b, only, &inside) : turn_type(b, loop, &inside.type);
    out->length = 1;
    return is_made && MAKE(b, &out->type, MPI_Type_create_hvector, (int)loop->count, inside.length,
                           (MPI_Aint)loop->stride, inside.type);
}

/* The same for one of many loops, so that ragged runs of records share one type. */
static bool shared_block_of(builder_t *b, const h5slab_loop_t *loop, block_t *out) {
    if (loop->size > 0 || loop->stride == 0) return block_of(b, loop, out);
    turn_t *turn = &b->turns[loop->first];
    if (turn->stride != loop->stride) {
        MPI_Datatype plain;
        if (!turn_type(b, loop, &plain) ||
            !MAKE(b, &turn->strided, MPI_Type_create_resized, plain, 0, (MPI_Aint)loop->stride))
            return false;
        turn->stride = loop->stride;
    }
    *out = (block_t){(int)loop->count, turn->strided};
    return true;
}

static bool single(builder_t *b, const h5slab_loop_t *loop, MPI_Datatype *out) {
    block_t block;
    MPI_Aint offset = (MPI_Aint)loop->offset;
    if (!block_of(b, loop, &block)) return false;
    if (offset != 0)
        return MAKE(b, out, MPI_Type_create_hindexed, 1, &block.length, &offset, block.type);
    *out = block.type;
    return block.length == 1 || MAKE(b, out, MPI_Type_contiguous, block.length, block.type);
}

static bool sequence(builder_t *b, const h5slab_loop_t *parts, size_t count, MPI_Datatype *out) {
    if (count == 0) return MAKE(b, out, MPI_Type_contiguous, 0, MPI_BYTE);
    if (count == 1) return single(b, parts, out);

    int *lengths = malloc(count * sizeof *lengths);
    MPI_Aint *offsets = malloc(count * sizeof *offsets);
    MPI_Datatype *types = malloc(count * sizeof *types);
    bool ok = allocated(b, lengths) && allocated(b, offsets) && allocated(b, types);
    bool has_one_type = true, has_one_length = true;
    for (size_t i = 0; ok && i < count; i++) {
        block_t block;
        if (!(ok = shared_block_of(b, &parts[i], &block))) break;
        lengths[i] = block.length, offsets[i] = (MPI_Aint)parts[i].offset, types[i] = block.type;
        has_one_type &= types[i] == types[0];
        has_one_length &= lengths[i] == lengths[0];
    }
    if (ok && !has_one_type)
        ok = MAKE(b, out, MPI_Type_create_struct, (int)count, lengths, offsets, types);
    else if (ok && !has_one_length)
        ok = MAKE(b, out, MPI_Type_create_hindexed, (int)count, lengths, offsets, types[0]);
    else if (ok)
        ok = MAKE(b, out, MPI_Type_create_hindexed_block, (int)count, lengths[0], offsets, types[0]);
    free(lengths), free(offsets), free(types);
    return ok;
}

static herr_t build(const h5slab_loop_t *loops, size_t count, void *builder) {
    builder_t *b = builder;
    b->loops = loops;
    b->turns = malloc(count * sizeof *b->turns);
    if (!allocated(b, b->turns)) return 0;
    for (size_t i = 0; i < count; i++) b->turns[i] = (turn_t){MPI_DATATYPE_NULL, MPI_DATATYPE_NULL, 0};

    /* The core has checked both ids, and that the product fits. */
    MPI_Aint extent = H5Sget_simple_extent_npoints(b->space) * (MPI_Aint)H5Tget_size(b->type);
    MPI_Datatype selected;
    if (single(b, &loops[count - 1], &selected) &&
        MAKE(b, &b->result, MPI_Type_create_resized, selected, 0, extent) &&
        succeeded(b, "MPI_Type_commit", MPI_Type_commit(&b->result)))
        b->num_made--;
    while (b->num_made > 0) MPI_Type_free(&b->made[--b->num_made]);
    free(b->made), free(b->turns);
    return 0;
}

static herr_t make_type(const char *call, hid_t space, hid_t type, int names, MPI_Datatype *out) {
    if (!out) return h5slab_mpi_fail(call, "out is a null pointer");
    if (names < H5SLAB_MPI_NAMES_C || names > H5SLAB_MPI_NAMES_FORTRAN_SIZED)
        return h5slab_mpi_fail(call, "names is %d; it must be one of the H5SLAB_MPI_NAMES_ values", names);
    if (!h5slab_mpi_is_running(call)) return -1;
    int64_t max_count = h5slab_mpi_control(call, "mpi_max_count");
    builder_t b = {.space = space, .type = type, .names = names, .basic_id = H5I_INVALID_HID};
    if (max_count < 0) return -1;
    if (h5slab_mpi_traced(call, h5slab_select_loops(space, type, (hsize_t)max_count, build, &b)))
        return -1;
    if (b.failed_call && !h5slab_mpi_ok(call, b.failed_call, b.code)) return -1;
    *out = b.result;
    return 0;
}

herr_t h5slab_mpi_type(hid_t space, hid_t type, MPI_Datatype *out) {
    return make_type(__func__, space, type, H5SLAB_MPI_NAMES_C, out);
}

herr_t h5slab_mpi_type_with_names(hid_t space, hid_t type, int names, MPI_Datatype *out) {
    return make_type(__func__, space, type, names, out);
}
