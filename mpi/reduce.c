/* Reductions over selections. Each piece is packed by a plan, reduced by MPI and unpacked by a
 * plan. The ranks compare their arguments first, so that a fault on one ends the call on all. */
#include <fenv.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"

typedef struct {
    hid_t space, type;
    void *buf;
    h5slab_memory_t memory;
} side_t;

typedef struct {
    const char *call;
    MPI_Comm comm;
    int op, root, rank, ranks;
    bool has_root, receives;

    hsize_t count, per_piece;
    size_t size;
    uint64_t digest;
    /* `whole` is from the source to the destination, and is never run. */
    hid_t whole, pack, unpack;
    /* Packing can fail on this rank, or after the comparison on any. */
    bool may_stop;
    /* `identity` is null unless a piece must start from it. */
    void *stage, *identity;
    /* Null, or room for all results, if storing a piece could spoil the source of a later one. */
    char *results;

    MPI_Datatype element;
    MPI_Op operation;
    /* For an operation that is not MPI's own: its plan. */
    hid_t combine;
    bool owns_element, owns_operation;
    /* The result has the same bits in whichever order MPI takes the ranks. */
    bool is_exact;
    /* Room for each rank's count and then its start, if a piece may be shared out. */
    int *shares;
} reduction_t;

/* A smaller slice is reduced on one rank, which takes fewer messages than sharing it out. */
enum { LEAST_SHARED_BYTES = 16 << 10 };
enum { SLICE_BYTES = 1 << 20 };

/* ---- The operation ---- */

/* MPI hands an operation nothing but the datatype, whose name therefore holds the plan's id. A key
 * for an attribute would have to be a global, made once among threads. */
static void combine_elements(void *in, void *inout, int *count, MPI_Datatype *element) {
    char name[MPI_MAX_OBJECT_NAME];
    int length, size;
    hsize_t position = 0;
    MPI_Type_get_name(*element, name, &length);
    MPI_Type_size(*element, &size);
    /* Cannot fail: it allocates nothing, and MPI's two buffers lie apart. */
    if (*count > 0)
        H5Dplan_next((hid_t)strtoll(name, NULL, 10), in, inout, &position,
                     (size_t)*count * (size_t)size);
}

/* `inout` comes from the higher ranks. */
static void keep_the_later(void *in, void *inout, int *count, MPI_Datatype *element) {
    (void)in, (void)inout, (void)count, (void)element;
}

/* MPI's own operations may use the network's hardware. Only these give our results everywhere: NaN
 * in a minimum, and overflow in narrow integers, depend on the MPI. */
static bool use_built_in(reduction_t *r, hid_t type) {
    const struct {
        hid_t type;
        MPI_Datatype element;
    } known[] = {{H5T_NATIVE_DOUBLE, MPI_DOUBLE},   {H5T_NATIVE_FLOAT, MPI_FLOAT},
                 {H5T_NATIVE_INT32, MPI_UINT32_T},  {H5T_NATIVE_INT64, MPI_UINT64_T},
                 {H5T_NATIVE_UINT32, MPI_UINT32_T}, {H5T_NATIVE_UINT64, MPI_UINT64_T}};
    if (r->op != H5SLAB_OP_SUM && r->op != H5SLAB_OP_PROD) return false;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (H5Tequal(type, known[i].type) > 0) {
            r->element = known[i].element;
            r->operation = r->op == H5SLAB_OP_SUM ? MPI_SUM : MPI_PROD;
            return true;
        }
    return false;
}

static bool make_operation(reduction_t *r, hid_t type) {
    if (use_built_in(r, type)) return true;
    h5slab_plan_options_t options = {
        .size = sizeof options, .dst = {.dims = &r->per_piece, .rank = 1}, .op = r->op};
    r->combine = h5slab_plan_create(H5S_BLOCK, type, H5S_ALL, type, &options);
    if (r->combine < 0) return false;

    char name[MPI_MAX_OBJECT_NAME];
    snprintf(name, sizeof name, "%lld", (long long)r->combine);
    bool commutes = r->op != H5SLAB_OP_REPLACE;
    r->owns_element = CALL_MPI(r->call, MPI_Type_contiguous, (int)r->size, MPI_BYTE, &r->element);
    r->owns_operation = r->owns_element && CALL_MPI(r->call, MPI_Type_commit, &r->element) &&
                        CALL_MPI(r->call, MPI_Type_set_name, r->element, name) &&
                        CALL_MPI(r->call, MPI_Op_create,
                                 commutes ? combine_elements : keep_the_later, commutes,
                                 &r->operation);
    return r->owns_operation;
}

/* ---- This rank's arguments ---- */

static bool refuse(const reduction_t *r, const char *message) {
    h5slab_mpi_fail(r->call, "%s", message);
    return false;
}

static bool has_own_count(const side_t *side) {
    return side->space != H5S_BLOCK && (side->space != H5S_ALL || side->memory.dims);
}

/* The plan from `side` to the stage or, if `unpacks`, back. */
static hid_t plan_for(const reduction_t *r, side_t side, const side_t *other, hid_t stage_type,
                      bool unpacks, h5slab_plan_options_t options) {
    hid_t line = H5I_INVALID_HID;
    if (side.space == H5S_BLOCK) {
        if ((side.space = line = H5Screate_simple(1, &r->count, NULL)) < 0) return line;
    } else if (!has_own_count(&side) && (side.space = other->space) == H5S_ALL) {
        side.memory.dims = other->memory.dims;
        side.memory.rank = other->memory.rank;
    }
    options.src = options.dst = (h5slab_memory_t){0};
    *(unpacks ? &options.dst : &options.src) = side.memory;
    hid_t plan = unpacks
                     ? h5slab_plan_create(H5S_BLOCK, stage_type, side.space, side.type, &options)
                     : h5slab_plan_create(side.space, side.type, H5S_BLOCK, stage_type, &options);
    h5slab_mpi_close(H5Sclose, line);
    return plan;
}

/* Lets the core check the two sides, and finds the count and the size. */
static bool measure(reduction_t *r, const side_t *src, const side_t *dst,
                    h5slab_plan_options_t options) {
    hid_t dst_space = dst->space;
    options.src = src->memory;
    options.dst = dst->memory;
    if (!r->receives && has_own_count(src)) {
        dst_space = H5S_BLOCK;
        options.dst = (h5slab_memory_t){0};
    }
    h5slab_plan_info_t info = {0};
    r->whole = h5slab_plan_create(src->space, src->type, dst_space, dst->type, &options);
    bool ok = r->whole >= 0 && h5slab_plan_get_info(r->whole, &info) >= 0;
    r->count = info.count;
    r->size = info.dst_size;
    return ok;
}

/* The value that changes no other. Members that the source lacks keep it. */
static bool make_identity(reduction_t *r, hid_t type) {
    if (!(r->identity = calloc(1, r->size))) return refuse(r, "out of memory for one element");
    h5slab_plan_options_t nothing = {.size = sizeof nothing,
                                     .src = {.dims = &(hsize_t){0}, .rank = 1}};
    return h5slab_reduce(H5S_ALL, NULL, type, r->identity, type, r->op, &nothing) >= 0;
}

static bool is_shared_out(const reduction_t *r, hsize_t count) {
    return !r->has_root && !r->is_exact && count >= (hsize_t)r->ranks &&
           count * r->size >= LEAST_SHARED_BYTES;
}

static bool prepare(reduction_t *r, side_t *src, side_t *dst, const h5slab_plan_options_t *given) {
    h5slab_plan_options_t options = {.size = sizeof options};
    if (h5slab_check_reduction(dst->type, given, &options, &r->digest) < 0) return false;
    src->memory = options.src;
    dst->memory = options.dst;
    if (src->buf == MPI_IN_PLACE) *src = *dst;
    if (r->has_root && (r->root < 0 || r->root >= r->ranks)) {
        h5slab_mpi_fail(r->call, "root is %d, but the communicator has %d ranks", r->root, r->ranks);
        return false;
    }

    unsigned flags;
    if (!measure(r, src, dst, options) || h5slab_query_conversion(src->type, dst->type, &flags) < 0)
        return false;
    if (r->size > INT_MAX) return refuse(r, "dst_type is larger than the limit of INT_MAX bytes");
    if (r->count > 0 && !src->buf) return refuse(r, "the source's buffer is a null pointer");
    if (r->count > 0 && r->receives && !dst->buf) return refuse(r, "dst_buf is a null pointer");

    int64_t bytes = h5slab_mpi_control(r->call, "mpi_staging_bytes");
    if (bytes < 0) return false;
    size_t stages = r->has_root ? 2 : 1;
    r->per_piece = (hsize_t)(bytes < INT_MAX ? bytes : INT_MAX) / stages / r->size;
    if (r->per_piece > r->count) r->per_piece = r->count;
    if (r->per_piece == 0) r->per_piece = 1;
    if (!make_operation(r, dst->type)) return false;
    if (!(r->stage = malloc(stages * r->per_piece * r->size)))
        return refuse(r, "out of memory for mpi_staging_bytes");
    r->is_exact = r->op == H5SLAB_OP_REPLACE || (H5Tget_class(dst->type) == H5T_INTEGER &&
                                                 H5Tget_precision(dst->type) == CHAR_BIT * r->size);
    if (is_shared_out(r, r->per_piece) && !(r->shares = calloc(2 * (size_t)r->ranks, sizeof(int))))
        return refuse(r, "out of memory for a list of the ranks");

    if (r->receives && (r->unpack = plan_for(r, *dst, src, dst->type, true, options)) < 0)
        return false;
    /* A lone rank's truth values must become 0 and 1 too. */
    if (r->op == H5SLAB_OP_LAND || r->op == H5SLAB_OP_LOR || r->op == H5SLAB_OP_LXOR)
        options.op = r->op;
    if ((options.op || flags & H5SLAB_KEEPS_DST) && !make_identity(r, dst->type)) return false;
    r->may_stop = flags & H5SLAB_CONVERTS;
    return (r->pack = plan_for(r, *src, dst, dst->type, false, options)) >= 0;
}

static void release(reduction_t *r) {
    if (r->owns_operation) MPI_Op_free(&r->operation);
    if (r->owns_element) MPI_Type_free(&r->element);
    h5slab_mpi_close(H5Dplan_close, r->whole);
    h5slab_mpi_close(H5Dplan_close, r->pack);
    h5slab_mpi_close(H5Dplan_close, r->unpack);
    h5slab_mpi_close(H5Dplan_close, r->combine);
    free(r->stage);
    free(r->identity);
    free(r->results);
    free(r->shares);
}

/* ---- Comparing the ranks ---- */

/* A rank that has failed keeps its own message. */
static bool nobody_failed(const reduction_t *r, bool ok, int64_t first_failed, const char *how) {
    if (ok && first_failed != INT_MAX)
        h5slab_mpi_fail(r->call, "rank %d %s; its error stack has the cause", (int)first_failed, how);
    return first_failed == INT_MAX;
}

static bool all_succeeded(const reduction_t *r, bool ok, const char *how_not) {
    int failed = ok ? INT_MAX : r->rank;
    return CALL_MPI(r->call, MPI_Allreduce, MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, r->comm) &&
           nobody_failed(r, ok, failed, how_not);
}

static bool agree(reduction_t *r, bool ok) {
    enum { COUNT, OP, ROOT, TYPE, FAILED, PER_PIECE, MAY_STOP, VALUES };
    static const char *const names[] = {"the number of elements", "op", "root"};
    /* The minimum of a value's complement gives its maximum. */
    int64_t least[2][VALUES] = {{[COUNT] = (int64_t)r->count,
                                 [OP] = r->op,
                                 [ROOT] = r->has_root ? r->root : -1,
                                 [TYPE] = (int64_t)(r->digest >> 1),
                                 [FAILED] = ok ? INT_MAX : r->rank,
                                 [PER_PIECE] = (int64_t)r->per_piece,
                                 [MAY_STOP] = r->may_stop}};
    for (int i = 0; i < VALUES; i++) least[1][i] = ~least[0][i];
    if (!CALL_MPI(r->call, MPI_Allreduce, MPI_IN_PLACE, least, 2 * VALUES, MPI_INT64_T, MPI_MIN,
                  r->comm) ||
        !nobody_failed(r, ok, least[0][FAILED], "has a bad argument"))
        return false;
    for (int i = COUNT; i <= ROOT; i++)
        if (least[0][i] != ~least[1][i]) {
            h5slab_mpi_fail(r->call, "%s differs between the ranks, from %lld to %lld", names[i],
                            (long long)least[0][i], (long long)~least[1][i]);
            return false;
        }
    r->per_piece = (hsize_t)least[0][PER_PIECE];
    r->may_stop = ~least[1][MAY_STOP];
    return least[0][TYPE] == ~least[1][TYPE] || refuse(r, "dst_type differs between the ranks");
}

/* ---- The pieces ---- */

/* A single piece needs no such care, as all of it is read before any is stored. */
static bool protect_source(reduction_t *r, const void *src, const void *dst) {
    htri_t overlaps = r->receives ? h5slab_plan_overlaps(r->whole, src, dst) : 0;
    if (overlaps > 0 && !(r->results = malloc(r->count * r->size)))
        return refuse(r, "out of memory for the results, which overlap the source");
    return overlaps >= 0;
}

/* The next `bytes` of a plan's array if MPI can work on them where they lie, or else the stage. */
static void *place_of(const reduction_t *r, hid_t plan, void *buf, hsize_t first, size_t bytes) {
    h5slab_paired_run_t run;
    if (r->owns_operation || r->may_stop || h5slab_plan_runs(plan, &first, bytes, 1, &run) != 1 ||
        run.count * r->size != bytes)
        return r->stage;
    char *start = (char *)buf + (plan == r->pack ? run.src_offset : run.dst_offset);
    return (uintptr_t)start % r->size == 0 ? start : r->stage;
}

static bool pack_piece(const reduction_t *r, const void *src, void *work, hsize_t first,
                       size_t bytes) {
    for (size_t at = 0; r->identity && at < bytes; at += r->size)
        memcpy((char *)work + at, r->identity, r->size);
    bool ok = H5Dplan_next(r->pack, src, work, &first, bytes) >= 0;
    return r->may_stop ? all_succeeded(r, ok, "could not convert its elements") : ok;
}

/* In MPI_Allreduce several ranks compute the same element, each in an order of its own, and that
 * shows in the sign of a zero, in which NaN wins and in padding. So all take each element from one
 * rank. MPI_Reduce_scatter would move less, but Open MPI allocates two copies for it in every call,
 * which can take ten times as long. */
static bool allreduce(const reduction_t *r, void *work, int count) {
    if (!r->is_exact && !is_shared_out(r, (hsize_t)count))
        return CALL_MPI(r->call, MPI_Reduce, r->rank ? work : MPI_IN_PLACE, r->rank ? NULL : work,
                        count, r->element, r->operation, 0, r->comm) &&
               CALL_MPI(r->call, MPI_Bcast, work, count, r->element, 0, r->comm);
    if (!CALL_MPI(r->call, MPI_Allreduce, MPI_IN_PLACE, work, count, r->element, r->operation, r->comm))
        return false;
    if (r->is_exact) return true;

    int *counts = r->shares, *starts = counts + r->ranks;
    for (int rank = 0, start = 0; rank < r->ranks; start += counts[rank++]) {
        starts[rank] = start;
        counts[rank] = count / r->ranks + (rank < count % r->ranks);
    }
    return CALL_MPI(r->call, MPI_Allgatherv, MPI_IN_PLACE, 0, r->element, work, counts, starts,
                    r->element, r->comm);
}

/* MPI allocates about as much as it is given. Were that as large as the stage, glibc would return both
 * to the system after each call, and faulting them in again takes longer than the reduction. */
static bool allreduce_in_slices(const reduction_t *r, char *work, int count) {
    int most = r->size < SLICE_BYTES ? (int)(SLICE_BYTES / r->size) : 1;
    for (int slice; count > 0; count -= slice, work += (size_t)slice * r->size) {
        slice = count < most ? count : most;
        if (!allreduce(r, work, slice)) return false;
    }
    return true;
}

/* MPI's own sums and products are to round as ours do, whatever traps and modes the program has set.
 * Without a root, `own` is `work`. */
static bool reduce_over_ranks(const reduction_t *r, const void *own, void *work, int count) {
    fenv_t program;
    bool computes = r->element == MPI_DOUBLE || r->element == MPI_FLOAT;
    if (computes) fegetenv(&program), fesetenv(FE_DFL_ENV);
    bool ok = r->has_root ? CALL_MPI(r->call, MPI_Reduce, own, work, count, r->element, r->operation,
                                     r->root, r->comm)
                          : allreduce_in_slices(r, work, count);
    if (computes) fesetenv(&program);
    return ok;
}

static bool reduce_piece(const reduction_t *r, void *src, void *dst, hsize_t first, int count) {
    size_t bytes = (size_t)count * r->size;
    void *own = place_of(r, r->pack, src, first, bytes);
    void *work = r->results    ? r->results + first * r->size
                 : r->receives ? place_of(r, r->unpack, dst, first, bytes)
                               : NULL;
    bool ok;
    if (r->has_root) {
        /* MPICH 4.0 crashes on MPI_IN_PLACE at another root than 0, so the two sides lie apart. */
        uintptr_t from = (uintptr_t)own, to = (uintptr_t)work;
        bool packs = own == r->stage || (from > to ? from - to : to - from) < bytes;
        if (packs) own = (char *)r->stage + bytes;
        ok = (!packs || pack_piece(r, src, own, first, bytes)) && reduce_over_ranks(r, own, work, count);
    } else {
        ok = ((work == own && work != r->stage) || pack_piece(r, src, work, first, bytes)) &&
             reduce_over_ranks(r, work, work, count);
    }
    return ok && (work != r->stage || H5Dplan_next(r->unpack, work, dst, &first, bytes) >= 0);
}

static herr_t run(reduction_t r, side_t src, side_t dst, const h5slab_plan_options_t *options) {
    int is_inter;
    if (!h5slab_mpi_can_use(r.call, r.comm)) return -1;
    if (!CALL_MPI(r.call, MPI_Comm_test_inter, r.comm, &is_inter) ||
        !CALL_MPI(r.call, MPI_Comm_rank, r.comm, &r.rank) ||
        !CALL_MPI(r.call, MPI_Comm_size, r.comm, &r.ranks))
        return -1;
    if (is_inter) return h5slab_mpi_fail(r.call, "comm is an intercommunicator");

    r.receives = !r.has_root || r.rank == r.root;
    r.whole = r.pack = r.unpack = r.combine = H5I_INVALID_HID;
    bool ok = prepare(&r, &src, &dst, options);
    ok = agree(&r, ok);
    if (ok && r.count > r.per_piece)
        ok = all_succeeded(&r, protect_source(&r, src.buf, dst.buf), "ran out of memory");
    for (hsize_t first = 0; ok && first < r.count; first += r.per_piece) {
        hsize_t left = r.count - first;
        ok = reduce_piece(&r, src.buf, dst.buf, first,
                          (int)(left < r.per_piece ? left : r.per_piece));
    }
    if (ok && r.results) ok = H5Dplan_run(r.unpack, r.results, dst.buf) >= 0;
    release(&r);
    return h5slab_mpi_traced(r.call, ok ? 0 : -1);
}

herr_t h5slab_mpi_allreduce(hid_t src_space, const void *src_buf, hid_t src_type, hid_t dst_space,
                            void *dst_buf, hid_t dst_type, int op, MPI_Comm comm,
                            const h5slab_plan_options_t *options) {
    return run((reduction_t){.call = __func__, .comm = comm, .op = op},
               (side_t){.space = src_space, .type = src_type, .buf = (void *)src_buf},
               (side_t){.space = dst_space, .type = dst_type, .buf = dst_buf}, options);
}

herr_t h5slab_mpi_reduce(hid_t src_space, const void *src_buf, hid_t src_type, hid_t dst_space,
                         void *dst_buf, hid_t dst_type, int op, int root, MPI_Comm comm,
                         const h5slab_plan_options_t *options) {
    return run(
        (reduction_t){.call = __func__, .comm = comm, .op = op, .root = root, .has_root = true},
        (side_t){.space = src_space, .type = src_type, .buf = (void *)src_buf},
        (side_t){.space = dst_space, .type = dst_type, .buf = dst_buf}, options);
}
