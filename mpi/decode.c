/* Spells any MPI datatype as a list of loops, which the core counts and flattens. */
#include <stdlib.h>

#include "common.h"

/* Bounds the recursion. A combiner adds two or three of the loops that the core can nest. */
enum { MAX_NESTING = 256, BATCH = 256 };

typedef struct {
    const char *call;
    h5slab_loop_t *loops;
    size_t num_loops, loops_room;
    /* The predefined types that were met. A loop's basic_type is an index here. */
    MPI_Datatype *basics;
    size_t num_basics, basics_room;
    int depth;
} decoder_t;

/* The arguments that a type was made with. The numbers are in the order of the constructor's own,
 * whether MPI keeps them as ints, addresses or large counts. */
typedef struct {
    MPI_Datatype whole;
    int combiner;
    int64_t *numbers;
    MPI_Datatype *types;
    size_t num_types;
} contents_t;

typedef struct {
    size_t ints, addresses, counts, types;
    int combiner;
} envelope_t;

/* MPI_COMBINER_VALUE_INDEX need not be a macro. */
#define HAS_VALUE_INDEX (MPI_VERSION > 4 || (MPI_VERSION == 4 && MPI_SUBVERSION >= 1))

static const h5slab_loop_t NOTHING = {.count = 1};

/* `count` items, which keep those at `old`. After a failure, which is reported, `old` is intact. */
static void *allocate(decoder_t *d, void *old, size_t count, size_t size) {
    void *memory = count < SIZE_MAX / size ? realloc(old, count * size + 1) : NULL;
    if (!memory)
        h5slab_mpi_fail(d->call, "out of memory: could not allocate %zu times %zu bytes", count, size);
    return memory;
}

/* Offsets wrap here as they do in MPI. */
static int64_t times(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }

static h5slab_loop_t moved(h5slab_loop_t loop, int64_t bytes) {
    loop.offset = (hssize_t)((uint64_t)loop.offset + (uint64_t)bytes);
    return loop;
}

/* Lists `parts`, and makes *out one turn over them. */
static bool group(decoder_t *d, const h5slab_loop_t *parts, size_t count, h5slab_loop_t *out) {
    if (d->loops_room - d->num_loops < count) {
        size_t room = 2 * d->loops_room + count;
        h5slab_loop_t *grown = allocate(d, d->loops, room, sizeof *grown);
        if (!grown) return false;
        d->loops = grown, d->loops_room = room;
    }
    for (size_t i = 0; i < count; i++) d->loops[d->num_loops + i] = parts[i];
    *out = (h5slab_loop_t){.count = 1, .first = d->num_loops, .parts = count};
    d->num_loops += count;
    return true;
}

/* Makes *loop a single turn, which can then be repeated without a further entry. */
static bool as_turn(decoder_t *d, h5slab_loop_t *loop) {
    return loop->count == 1 || group(d, loop, 1, loop);
}

static bool repeat(decoder_t *d, h5slab_loop_t *loop, int64_t count, int64_t stride) {
    if (count == 1) return true;
    if (!as_turn(d, loop)) return false;
    loop->count = (hsize_t)count, loop->stride = stride;
    return true;
}

/* One element of a predefined type. */
static bool basic(decoder_t *d, MPI_Datatype type, h5slab_loop_t *out) {
    MPI_Count size;
    if (!CALL_MPI(d->call, MPI_Type_size_x, type, &size)) return false;
    *out = NOTHING;
    if (size == 0) return true;
    size_t index = 0;
    while (index < d->num_basics && d->basics[index] != type) index++;
    if (index == d->basics_room) {
        MPI_Datatype *grown = allocate(d, d->basics, index + 8, sizeof *grown);
        if (!grown) return false;
        d->basics = grown, d->basics_room = index + 8;
    }
    if (index == d->num_basics) d->basics[d->num_basics++] = type;
    out->size = (size_t)size, out->basic_type = (hid_t)index;
    return true;
}

/* A pair of MPI_MINLOC is predefined, but is a struct of two elements that ends with the index. */
static bool pair(decoder_t *d, MPI_Datatype type, MPI_Datatype value, MPI_Datatype index,
                 h5slab_loop_t *out) {
    h5slab_loop_t parts[2];
    MPI_Count lower, span;
    if (!basic(d, value, &parts[0]) || !basic(d, index, &parts[1]) ||
        !CALL_MPI(d->call, MPI_Type_get_true_extent_x, type, &lower, &span))
        return false;
    parts[1].offset = (hssize_t)span - (hssize_t)parts[1].size;
    return group(d, parts, 2, out);
}

static bool named(decoder_t *d, MPI_Datatype type, h5slab_loop_t *out) {
    const struct {
        MPI_Datatype pair, value, index;
    } pairs[] = {
        {MPI_FLOAT_INT, MPI_FLOAT, MPI_INT},
        {MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT},
        {MPI_LONG_INT, MPI_LONG, MPI_INT},
        {MPI_2INT, MPI_INT, MPI_INT},
        {MPI_SHORT_INT, MPI_SHORT, MPI_INT},
        {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT},
        {MPI_2REAL, MPI_REAL, MPI_REAL},
        {MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION},
        {MPI_2INTEGER, MPI_INTEGER, MPI_INTEGER},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (type == pairs[i].pair) return pair(d, type, pairs[i].value, pairs[i].index, out);
    return basic(d, type, out);
}

/* MPI 4 refuses the older calls for a type that a large-count constructor made. */
static int get_envelope(MPI_Datatype type, envelope_t *out) {
#if MPI_VERSION >= 4
    MPI_Count ints = 0, addresses = 0, counts = 0, types = 0;
    int code = MPI_Type_get_envelope_c(type, &ints, &addresses, &counts, &types, &out->combiner);
#else
    int ints = 0, addresses = 0, counts = 0, types = 0;
    int code = MPI_Type_get_envelope(type, &ints, &addresses, &types, &out->combiner);
#endif
    out->ints = (size_t)ints, out->addresses = (size_t)addresses;
    out->counts = (size_t)counts, out->types = (size_t)types;
    return code;
}

static int get_contents(MPI_Datatype type, const envelope_t *n, int *ints, MPI_Aint *addresses,
                        MPI_Count *counts, MPI_Datatype *types) {
#if MPI_VERSION >= 4
    return MPI_Type_get_contents_c(type, (MPI_Count)n->ints, (MPI_Count)n->addresses,
                                   (MPI_Count)n->counts, (MPI_Count)n->types, ints, addresses,
                                   counts, types);
#else
    (void)counts;
    return MPI_Type_get_contents(type, (int)n->ints, (int)n->addresses, (int)n->types, ints,
                                 addresses, types);
#endif
}

static bool has_no_parts(int combiner) {
    return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_REAL ||
           combiner == MPI_COMBINER_F90_COMPLEX || combiner == MPI_COMBINER_F90_INTEGER;
}

static bool is_predefined(int combiner) {
#if HAS_VALUE_INDEX
    if (combiner == MPI_COMBINER_VALUE_INDEX) return true;
#endif
    return has_no_parts(combiner);
}

static void free_contents(contents_t *c) {
    for (size_t i = 0; i < c->num_types; i++) {
        envelope_t n;
        if (get_envelope(c->types[i], &n) == MPI_SUCCESS && !is_predefined(n.combiner))
            MPI_Type_free(&c->types[i]);
    }
    free(c->numbers), free(c->types);
}

/* The caller frees *c, also after a failure. */
static bool read_contents(decoder_t *d, MPI_Datatype type, const envelope_t *n, contents_t *c) {
    int *ints = NULL;
    MPI_Aint *addresses = NULL;
    MPI_Count *counts = NULL;
    *c = (contents_t){.whole = type, .combiner = n->combiner};
    bool ok = (ints = allocate(d, NULL, n->ints, sizeof *ints)) &&
              (addresses = allocate(d, NULL, n->addresses, sizeof *addresses)) &&
              (counts = allocate(d, NULL, n->counts, sizeof *counts)) &&
              (c->types = allocate(d, NULL, n->types, sizeof *c->types)) &&
              (c->numbers = allocate(d, NULL, n->ints + n->addresses + n->counts, sizeof(int64_t))) &&
              h5slab_mpi_ok(d->call, "MPI_Type_get_contents",
                            get_contents(type, n, ints, addresses, counts, c->types));
    if (ok) {
        size_t before_counts = n->combiner == MPI_COMBINER_SUBARRAY ? 1
                               : n->combiner == MPI_COMBINER_DARRAY ? 3
                                                                    : 0;
        int64_t *next = c->numbers;
        for (size_t i = 0; i < before_counts; i++) *next++ = ints[i];
        for (size_t i = 0; i < n->counts; i++) *next++ = counts[i];
        for (size_t i = before_counts; i < n->ints; i++) *next++ = ints[i];
        for (size_t i = 0; i < n->addresses; i++) *next++ = addresses[i];
        c->num_types = n->types;
    }
    free(ints), free(addresses), free(counts);
    return ok;
}

static bool decode(decoder_t *d, MPI_Datatype type, h5slab_loop_t *out);

/* One of `type` as a single turn, with its extent as the stride. */
static bool element(decoder_t *d, MPI_Datatype type, h5slab_loop_t *out) {
    MPI_Count lower, extent;
    if (!decode(d, type, out) || !as_turn(d, out) ||
        !CALL_MPI(d->call, MPI_Type_get_extent_x, type, &lower, &extent))
        return false;
    out->stride = extent;
    return true;
}

/* The combiners that list blocks: a count, one length or a length each, and the displacements. */
static bool blocks(decoder_t *d, const contents_t *c, h5slab_loop_t *out) {
    bool has_one_length =
        c->combiner == MPI_COMBINER_INDEXED_BLOCK || c->combiner == MPI_COMBINER_HINDEXED_BLOCK;
    bool is_in_extents =
        c->combiner == MPI_COMBINER_INDEXED_BLOCK || c->combiner == MPI_COMBINER_INDEXED;
    size_t count = (size_t)c->numbers[0];
    const int64_t *lengths = c->numbers + 1, *offsets = lengths + (has_one_length ? 1 : count);
    h5slab_loop_t one = NOTHING, *parts = allocate(d, NULL, count, sizeof *parts);
    bool ok = parts != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        if (i == 0 || (c->combiner == MPI_COMBINER_STRUCT && c->types[i] != c->types[i - 1]))
            ok = element(d, c->types[i], &one);
        parts[i] = moved(one, times(offsets[i], is_in_extents ? one.stride : 1));
        parts[i].count = (hsize_t)lengths[has_one_length ? 0 : i];
    }
    ok = ok && group(d, parts, count, out);
    free(parts);
    return ok;
}

/* *loop starts as one element. */
static bool subarray(decoder_t *d, const int64_t *numbers, h5slab_loop_t *loop) {
    int64_t rank = numbers[0], pitch = loop->stride;
    const int64_t *sizes = numbers + 1, *lengths = sizes + rank, *starts = lengths + rank;
    bool is_row_major = starts[rank] == MPI_ORDER_C;
    for (int64_t step = 0; step < rank; step++) {
        int64_t dim = is_row_major ? rank - 1 - step : step;
        if (!repeat(d, loop, lengths[dim], pitch)) return false;
        *loop = moved(*loop, times(starts[dim], pitch));
        pitch = times(pitch, sizes[dim]);
    }
    return true;
}

/* Repeats *loop over what one of `owners` gets of `size` indices, dealt round in blocks. */
static bool dealt(decoder_t *d, h5slab_loop_t *loop, int64_t size, int64_t block, int64_t owner,
                  int64_t owners, int64_t pitch) {
    int64_t whole = block > 0 ? size / block : 0;
    int64_t mine = whole / owners + (owner < whole % owners);
    int64_t rest = owner == whole % owners ? size - whole * block : 0;
    if (!as_turn(d, loop)) return false;
    h5slab_loop_t parts[] = {moved(*loop, times(times(owner, block), pitch)),
                             moved(*loop, times(whole * block, pitch))};
    return repeat(d, &parts[0], mine > 0 ? block : 0, pitch) &&
           repeat(d, &parts[0], mine, times(times(owners, block), pitch)) &&
           repeat(d, &parts[1], rest, pitch) && group(d, parts, 2, loop);
}

/* *loop starts as one element. */
static bool darray(decoder_t *d, const int64_t *numbers, h5slab_loop_t *loop) {
    int64_t rank = numbers[2], pitch = loop->stride;
    const int64_t *sizes = numbers + 3, *ways = sizes + rank, *given = ways + rank;
    const int64_t *owners = given + rank;
    bool is_row_major = owners[rank] == MPI_ORDER_C;
    for (int64_t step = 0; step < rank; step++) {
        int64_t dim = is_row_major ? rank - 1 - step : step, size = sizes[dim];
        /* The grid of processes is row-major in either order. */
        int64_t owner = numbers[1];
        for (int64_t later = dim + 1; later < rank; later++) owner /= owners[later];
        int64_t block = ways[dim] == MPI_DISTRIBUTE_NONE         ? size
                        : given[dim] != MPI_DISTRIBUTE_DFLT_DARG ? given[dim]
                        : ways[dim] == MPI_DISTRIBUTE_CYCLIC     ? 1
                                                                 : (size - 1) / owners[dim] + 1;
        if (!dealt(d, loop, size, block, owner % owners[dim], owners[dim], pitch)) return false;
        pitch = times(pitch, size);
    }
    return true;
}

static bool combined(decoder_t *d, const contents_t *c, h5slab_loop_t *out) {
    const int64_t *n = c->numbers;
    switch (c->combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED:
        return decode(d, c->types[0], out);
    case MPI_COMBINER_CONTIGUOUS:
        return element(d, c->types[0], out) && repeat(d, out, n[0], out->stride);
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR: {
        if (!element(d, c->types[0], out)) return false;
        int64_t stride = times(n[2], c->combiner == MPI_COMBINER_VECTOR ? out->stride : 1);
        return repeat(d, out, n[1], out->stride) && repeat(d, out, n[0], stride);
    }
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
    case MPI_COMBINER_STRUCT:
        return blocks(d, c, out);
    case MPI_COMBINER_SUBARRAY:
        return element(d, c->types[0], out) && subarray(d, n, out);
    case MPI_COMBINER_DARRAY:
        return element(d, c->types[0], out) && darray(d, n, out);
#if HAS_VALUE_INDEX
    case MPI_COMBINER_VALUE_INDEX:
        return pair(d, c->whole, c->types[0], c->types[1], out);
#endif
    default:
        return h5slab_mpi_fail(d->call, "the type has the unknown combiner %d", c->combiner) >= 0;
    }
}

static bool decode(decoder_t *d, MPI_Datatype type, h5slab_loop_t *out) {
    envelope_t n;
    if (!h5slab_mpi_ok(d->call, "MPI_Type_get_envelope", get_envelope(type, &n))) return false;
    if (has_no_parts(n.combiner)) return named(d, type, out);
    if (d->depth == MAX_NESTING)
        return h5slab_mpi_fail(d->call, "the type is nested more than %d deep", MAX_NESTING) >= 0;
    contents_t contents;
    d->depth++;
    bool ok = read_contents(d, type, &n, &contents) && combined(d, &contents, out);
    d->depth--;
    free_contents(&contents);
    return ok;
}

/* Leaves `count` of `type` as the last loop. The caller frees the lists, also after a failure. */
static bool decode_whole(decoder_t *d, MPI_Datatype type, hsize_t count) {
    h5slab_loop_t whole;
    if (!h5slab_mpi_is_running(d->call)) return false;
    if (type == MPI_DATATYPE_NULL) return h5slab_mpi_fail(d->call, "type is MPI_DATATYPE_NULL") >= 0;
    if (!element(d, type, &whole)) return false;
    whole.count = count;
    return group(d, &whole, 1, &whole);
}

htri_t h5slab_mpi_basic_count(MPI_Datatype type, hsize_t *count, MPI_Datatype *basic_type) {
    decoder_t d = {.call = __func__};
    hsize_t total = 0;
    hid_t index;
    htri_t is_uniform = -1;
    if (decode_whole(&d, type, 1))
        is_uniform =
            h5slab_mpi_traced(__func__, h5slab_loops_count(d.loops, d.num_loops, &total, &index));
    if (is_uniform >= 0) {
        MPI_Datatype found = is_uniform ? d.basics[index] : MPI_DATATYPE_NULL;
        if (total == 0) is_uniform = 1, found = d.num_basics == 1 ? d.basics[0] : MPI_BYTE;
        if (count) *count = total;
        if (basic_type) *basic_type = found;
    }
    free(d.loops), free(d.basics);
    return is_uniform;
}

typedef struct {
    const MPI_Datatype *basics;
    h5slab_mpi_runs_func_t op;
    void *op_data;
} relay_t;

static herr_t relay(const h5slab_basic_run_t *runs, size_t count, void *data) {
    const relay_t *to = data;
    h5slab_mpi_run_t batch[BATCH];
    for (size_t i = 0; i < count; i++)
        batch[i] = (h5slab_mpi_run_t){runs[i].offset, runs[i].count, to->basics[runs[i].basic_type]};
    return to->op(batch, count, to->op_data);
}

herr_t h5slab_mpi_runs(MPI_Datatype type, hsize_t count, hsize_t *position, size_t max_runs,
                       h5slab_mpi_runs_func_t op, void *op_data) {
    if (!op) return h5slab_mpi_fail(__func__, "op is a null pointer");
    decoder_t d = {.call = __func__};
    herr_t result = -1;
    if (decode_whole(&d, type, count)) {
        relay_t to = {d.basics, op, op_data};
        size_t batch = max_runs < BATCH ? max_runs : BATCH;
        result = h5slab_mpi_traced(
            __func__, h5slab_loops_runs(d.loops, d.num_loops, position, batch, relay, &to));
    }
    free(d.loops), free(d.basics);
    return result;
}
