/* CPU time and peak memory of each job at a usual size and at ten times that. Each measurement is a
 * process of its own, so that one job's freed memory does not hide another's peak. */
#include "harness.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define OK(call) checked(call, #call)
#define DIMS(...) ((const hsize_t[]){__VA_ARGS__})

enum { ROUNDS = 3, MOST_SECONDS = 4, PITCH = 16, WIDTH = 64 * PITCH };
enum order { RISING, FALLING, RANDOM };

typedef struct {
    double seconds, mib;
} cost;

static cost started;

static hid_t checked(hid_t result, const char *call) {
    if (result < 0)
        die("a call failed", call);
    return result;
}

static cost used(void) {
    struct timespec time;
    struct rusage usage;
    /* Under a CPU limit, Linux advances the clock of a process only in ticks. */
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    getrusage(RUSAGE_SELF, &usage);
    return (cost){(double)time.tv_sec + (double)time.tv_nsec * 1e-9, (double)usage.ru_maxrss / 1024};
}

/* What a job did before this is left out of its time, but not of its memory. */
static void start_clock(void) { started.seconds = used().seconds; }

static hsize_t *numbers(size_t n, enum order order) {
    hsize_t *list = allocate(n * sizeof *list);
    uint64_t state = 1;
    for (size_t i = 0; i < n; i++) {
        size_t other = order == RANDOM ? next_random(&state) % (i + 1) : i;
        list[i] = list[other];
        list[other] = order == FALLING ? n - 1 - i : i;
    }
    return list;
}

/* Dataspaces: room for n runs, each in a stretch of PITCH elements, as a line or in rows. */

static hid_t line(size_t n) { return OK(H5Screate_simple(1, DIMS(n * PITCH), NULL)); }

static hid_t rows(size_t n) { return OK(H5Screate_simple(2, DIMS(n * PITCH / WIDTH + 1, WIDTH), NULL)); }

/* The runs are uneven, so that no stride describes them. */
static void select_run(hid_t space, int rank, H5S_seloper_t op, hsize_t number) {
    uint64_t state = number + 1, bits = next_random(&state);
    hsize_t at = number * PITCH + 1 + bits % 7, length = 1 + bits / 7 % 7;
    OK(H5Sselect_hyperslab(space, op, rank == 1 ? &at : DIMS(at / WIDTH, at % WIDTH), NULL,
                           rank == 1 ? &length : DIMS(1, length), NULL));
}

static void gather_once(hid_t space) {
    size_t count = (size_t)OK(H5Sget_select_npoints(space));
    void *array = allocate((size_t)H5Sget_simple_extent_npoints(space));
    OK(H5Dgather(space, array, H5T_NATIVE_UCHAR, count, allocate(count), NULL, NULL));
}

static hid_t runs(size_t n) {
    hid_t space = line(n);
    for (size_t i = 0; i < n; i++)
        select_run(space, 1, i ? H5S_SELECT_OR : H5S_SELECT_SET, i);
    OK(H5Sget_select_hyper_nblocks(space));
    return space;
}

static hid_t points(size_t n) {
    hid_t space = OK(H5Screate_simple(1, DIMS(n), NULL));
    OK(H5Sselect_elements(space, H5S_SELECT_SET, n, numbers(n, RANDOM)));
    return space;
}

static hid_t lattice(size_t n) {
    hid_t space = line(n);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0), DIMS(PITCH), DIMS(n), DIMS(3)));
    return space;
}

static void ask_count(hid_t space) {
    hsize_t low[2], high[2];
    OK(H5Sget_select_npoints(space));
    OK(H5Sget_select_bounds(space, low, high));
    OK(H5Sselect_valid(space));
}

static void ask_box(hid_t space) { OK(H5Sselect_intersect_block(space, DIMS(500, 500), DIMS(600, 600))); }

static void ask_blocks(hid_t space) { OK(H5Sget_select_hyper_nblocks(space)); }

static void ask_point(hid_t space) { OK(H5Sget_select_elem_pointlist(space, 0, 1, &(hsize_t){0})); }

typedef struct job {
    const char *name;
    size_t usual;
    void (*run)(const struct job *, size_t n);
    /* What the jobs that share a `run` differ in. */
    hid_t (*make)(size_t n);
    H5S_seloper_t op;
    enum order order;
    void (*between)(hid_t);
    hid_t (*step)(hid_t space, H5S_seloper_t op, hid_t run);
} job;

static void make_and_gather(const job *j, size_t n) { gather_once(j->make(n)); }

static void add_points(const job *j, size_t n) {
    hid_t space = OK(H5Screate_simple(1, DIMS(n), NULL));
    hsize_t *list = numbers(n, RANDOM);
    for (size_t i = 0; i < n; i++) {
        OK(H5Sselect_elements(space, j->op, 1, list + i));
        if (j->between)
            j->between(space);
    }
    gather_once(space);
}

static void add_runs(const job *j, size_t n) {
    hid_t space = j->make(n);
    int rank = H5Sget_simple_extent_ndims(space);
    hsize_t *list = numbers(n, j->order);
    if (j->op != H5S_SELECT_NOTB)
        OK(H5Sselect_none(space));
    for (size_t i = 0; i < n; i++) {
        select_run(space, rank, j->op, list[i]);
        if (j->between)
            j->between(space);
    }
    gather_once(space);
}

static void add_and_cut(const job *j, size_t n) {
    hid_t space = j->make(n);
    hsize_t *list = numbers(n, RANDOM);
    for (size_t i = 0; i < n; i++) {
        select_run(space, 1, i ? H5S_SELECT_OR : H5S_SELECT_SET, list[i]);
        if (i % 2)
            select_run(space, 1, H5S_SELECT_NOTB, list[i / 2]);
        OK(H5Sget_select_npoints(space));
    }
    gather_once(space);
}

static void add_spaces(const job *j, size_t n) {
    hid_t space = line(n), pair = line(n);
    hsize_t *list = numbers(n, RANDOM);
    OK(H5Sselect_none(space));
    for (size_t i = 0; i + 1 < n; i += 2) {
        select_run(pair, 1, H5S_SELECT_SET, list[i]);
        select_run(pair, 1, H5S_SELECT_OR, list[i + 1]);
        OK(H5Smodify_select(space, j->op, pair));
    }
    gather_once(space);
}

/* As wrappers build a selection: each step gives a new dataspace. */
static void chain(const job *j, size_t n) {
    hid_t space = j->make(n), run = j->make(n);
    int rank = H5Sget_simple_extent_ndims(space);
    hsize_t *list = numbers(n, j->order);
    if (j->op != H5S_SELECT_NOTB)
        OK(H5Sselect_none(space));
    for (size_t i = 0; i < n; i++) {
        select_run(run, rank, H5S_SELECT_SET, list[i]);
        hid_t next = OK(j->step(space, j->op, run));
        OK(H5Sclose(space));
        space = next;
    }
    gather_once(space);
}

static hid_t combine_slab(hid_t space, H5S_seloper_t op, hid_t run) {
    hsize_t start[2], stride[2], count[2], block[2];
    OK(H5Sget_regular_hyperslab(run, start, stride, count, block));
    return H5Scombine_hyperslab(space, op, start, stride, count, block);
}

static hid_t combine_reversed(hid_t space, H5S_seloper_t op, hid_t run) { return H5Scombine_select(run, op, space); }

static hid_t copy_and_modify(hid_t space, H5S_seloper_t op, hid_t run) {
    hid_t copy = OK(H5Scopy(space));
    OK(H5Smodify_select(copy, op, run));
    return copy;
}

static void list_singly(const job *j, size_t n) {
    hid_t space = j->make(n);
    hsize_t *list = numbers(n, RANDOM), item[2];
    start_clock();
    for (size_t i = 0; i < n; i++)
        OK((j->make == points ? H5Sget_select_elem_pointlist : H5Sget_select_hyper_blocklist)(space, list[i], 1, item));
}

static void iterate_singly(const job *j, size_t n) {
    hid_t space = j->make(n);
    start_clock();
    hid_t iterator = OK(H5Ssel_iter_create(space, 1, 0));
    for (size_t listed = 1, elements, length; listed;)
        OK(H5Ssel_iter_get_seq_list(iterator, 1, SIZE_MAX, &listed, &elements, &(hsize_t){0}, &length));
}

static void move_in_pieces(const job *j, size_t n) {
    hid_t space = j->make(n);
    void *src = allocate(n * PITCH), *dst = allocate(n * PITCH);
    start_clock();
    hid_t plan = OK(H5Dplan_create(space, H5T_NATIVE_UCHAR, space, H5T_NATIVE_SCHAR, H5P_DEFAULT));
    for (hsize_t position = 0; OK(H5Dplan_next(plan, src, dst, &position, 4));)
        continue;
}

static void encode_space(const job *j, size_t n) {
    hid_t space = j->make(n);
    size_t size = 0;
    start_clock();
    OK(H5Sencode2(space, NULL, &size, H5P_DEFAULT));
    void *bytes = allocate(size);
    OK(H5Sencode2(space, bytes, &size, H5P_DEFAULT));
    OK(H5Sselect_shape_same(space, OK(H5Sdecode(bytes))));
}

static herr_t plan_chunk(const h5slab_chunk_t *chunk, void *) {
    return H5Dplan_close(h5slab_chunk_plan(chunk, H5SLAB_SIDE_CHUNK, H5T_NATIVE_INT, H5SLAB_SIDE_MEMORY,
                                           H5T_NATIVE_INT, NULL));
}

static void split(const job *j, size_t n) {
    hid_t space = j->make(n);
    start_clock();
    OK(h5slab_split_by_chunk(space, H5S_BLOCK, 1, DIMS(4 * PITCH), plan_chunk, NULL));
}

/* As a connector that does without h5slab_split_by_chunk. */
static void project_each_chunk(const job *j, size_t n) {
    hid_t space = j->make(n), chunk = line(n);
    hid_t packed = OK(H5Screate_simple(1, DIMS((hsize_t)H5Sget_select_npoints(space)), NULL));
    start_clock();
    for (hsize_t size = 4 * PITCH, at = 0; at < n * PITCH; at += size) {
        OK(H5Sselect_intersect_block(space, &at, DIMS(at + size - 1)));
        OK(H5Sselect_hyperslab(chunk, H5S_SELECT_SET, &at, NULL, &size, NULL));
        OK(H5Sclose(H5Scombine_select(space, H5S_SELECT_AND, chunk)));
        OK(H5Sclose(H5Sselect_project_intersection(space, packed, chunk)));
    }
}

/* Ids. */

static void open_and_close(const job *j, size_t n) {
    hid_t *ids = allocate(n * sizeof *ids), space = lattice(4), type = H5T_NATIVE_INT;
    hsize_t *list = numbers(n, j->order);
    for (size_t i = 0; i < n; i++) {
        ids[i] = OK(i % 4 == 0   ? H5Scopy(space)
                    : i % 4 == 1 ? H5Tcopy(type)
                    : i % 4 == 2 ? H5Ssel_iter_create(ids[i - 2], 1, 0)
                                 : H5Dplan_create(ids[i - 3], ids[i - 2], H5S_BLOCK, type, H5P_DEFAULT));
    }
    for (size_t i = 0; !j->between && i < n; i++)
        OK(H5Idec_ref(ids[list[i]]));
    if (j->between)
        j->between(H5I_INVALID_HID);
}

static void close_library(hid_t) { OK(H5close()); }

/* Types. */

static const char *name_of(hsize_t number) {
    static char name[32];
    snprintf(name, sizeof name, "member %zu", (size_t)number);
    return name;
}

/* Members of 4 bytes, at every eighth byte. The kinds take turns. */
static hid_t compound_of(size_t n, enum order order, hid_t even, hid_t odd, void (*between)(hid_t)) {
    hid_t type = OK(H5Tcreate(H5T_COMPOUND, 8 * n));
    hsize_t *list = numbers(n, order);
    for (size_t i = 0; i < n; i++) {
        OK(H5Tinsert(type, name_of(list[i]), 8 * list[i], list[i] % 2 ? odd : even));
        if (between)
            between(type);
    }
    return type;
}

static hid_t enum_of(size_t n, enum order order, int step, void (*between)(hid_t)) {
    hid_t type = OK(H5Tenum_create(H5T_NATIVE_INT));
    hsize_t *list = numbers(n, order);
    for (size_t i = 0; i < n; i++) {
        OK(H5Tenum_insert(type, name_of(list[i]), &(int){(int)list[i] * step}));
        if (between)
            between(type);
    }
    return type;
}

static hid_t compound(size_t n) { return compound_of(n, RANDOM, H5T_NATIVE_INT, H5T_NATIVE_FLOAT, NULL); }

static hid_t enumeration(size_t n) { return enum_of(n, RANDOM, 1, NULL); }

static void ask_members(hid_t type) { OK(H5Tget_nmembers(type)); }

static void grow(hid_t type) { OK(H5Tset_size(type, H5Tget_size(type) + 8)); }

static void insert_members(const job *j, size_t n) {
    if (j->make == compound)
        compound_of(n, j->order, H5T_NATIVE_INT, H5T_NATIVE_FLOAT, j->between);
    else
        enum_of(n, j->order, 1, j->between);
}

static void look_up_members(const job *j, size_t n) {
    hid_t type = j->make(n);
    char name[32];
    start_clock();
    for (unsigned i = 0, value; i < n; i++) {
        OK(H5Tget_member_index(type, name_of(i)));
        OK(H5free_memory(H5Tget_member_name(type, i)));
        if (j->make == compound) {
            OK(H5Tclose(H5Tget_member_type(type, i)));
        } else {
            OK(H5Tenum_valueof(type, name_of(i), &value));
            OK(H5Tenum_nameof(type, &value, name, sizeof name));
        }
    }
}

static void copy_and_compare(const job *j, size_t n) {
    hid_t type = j->make(n), twin = j->make(n);
    start_clock();
    hid_t copy = OK(H5Tcopy(type));
    OK(H5Tequal(copy, twin));
    if (j->make == compound) {
        OK(H5Tpack(copy));
        OK(H5Tget_native_type(type, H5T_DIR_DEFAULT));
    }
}

static void encode_type(const job *j, size_t n) {
    hid_t type = j->make(n);
    size_t size = 0;
    start_clock();
    OK(H5Tencode(type, NULL, &size));
    void *bytes = allocate(size);
    OK(H5Tencode(type, bytes, &size));
    OK(H5Tdecode2(bytes, size));
}

static void convert(const job *j, size_t n) {
    int is_compound = j->make == compound;
    hid_t from = j->make(n), to = is_compound ? compound_of(n, FALLING, H5T_STD_I32BE, H5T_NATIVE_INT, NULL)
                                              : enum_of(n, FALLING, 1001, NULL);
    size_t count = is_compound ? 10 : n, bytes = count * H5Tget_size(from);
    void *elements = allocate(bytes), *background = allocate(bytes);
    start_clock();
    OK(H5Tconvert(from, to, count, elements, background, H5P_DEFAULT));
}

#define OR H5S_SELECT_OR
static const job jobs[] = {
    {"points set at once", 200000, make_and_gather, .make = points},
    {"points appended", 50000, add_points, .op = H5S_SELECT_APPEND},
    {"points prepended", 50000, add_points, .op = H5S_SELECT_PREPEND},
    {"points appended, counted between", 20000, add_points, .op = H5S_SELECT_APPEND, .between = ask_count},
    {"points prepended, counted between", 20000, add_points, .op = H5S_SELECT_PREPEND, .between = ask_count},
    {"points appended, listed between", 20000, add_points, .op = H5S_SELECT_APPEND, .between = ask_point},
    {"points prepended, listed between", 10000, add_points, .op = H5S_SELECT_PREPEND, .between = ask_point},
    {"points listed singly", 50000, list_singly, .make = points},
    {"points iterated singly", 50000, iterate_singly, .make = points},
    {"points moved in pieces", 50000, move_in_pieces, .make = points},
    {"points encoded and decoded", 200000, encode_space, .make = points},
    {"runs ORed rising", 20000, add_runs, line, OR, .order = RISING},
    {"runs ORed falling", 20000, add_runs, line, OR, .order = FALLING},
    {"runs ORed at random", 20000, add_runs, line, OR, .order = RANDOM},
    {"runs ORed at random in rows", 20000, add_runs, rows, OR, .order = RANDOM},
    {"runs ORed rising, counted between", 5000, add_runs, line, OR, RISING, .between = ask_count},
    {"runs ORed falling, counted between", 5000, add_runs, line, OR, FALLING, .between = ask_count},
    {"runs ORed at random, counted between", 5000, add_runs, line, OR, RANDOM, .between = ask_count},
    {"runs ORed in rows, counted between", 5000, add_runs, rows, OR, RANDOM, .between = ask_count},
    {"runs ORed, a box tested between", 5000, add_runs, line, OR, RANDOM, .between = ask_box},
    {"runs ORed, blocks counted between", 500, add_runs, line, OR, RANDOM, .between = ask_blocks},
    {"runs ORed as dataspaces", 5000, add_spaces, .op = OR},
    {"runs XORed", 5000, add_runs, line, H5S_SELECT_XOR, .order = RANDOM},
    {"runs XORed as dataspaces", 5000, add_spaces, .op = H5S_SELECT_XOR},
    {"runs cut out by NOTB", 5000, add_runs, line, H5S_SELECT_NOTB, .order = RANDOM},
    {"runs ORed and cut out in turn", 5000, add_and_cut, .make = line},
    {"runs cut out, bounds asked between", 500, add_runs, line, H5S_SELECT_NOTB, RANDOM, .between = ask_count},
    {"chain of H5Scombine_hyperslab", 2000, chain, rows, OR, RISING, .step = combine_slab},
    {"chain of H5Scombine_select", 2000, chain, rows, OR, RANDOM, .step = H5Scombine_select},
    {"chain of the same, reversed", 2000, chain, line, OR, RANDOM, .step = combine_reversed},
    {"chain of H5Scopy", 2000, chain, line, OR, FALLING, .step = copy_and_modify},
    {"chain of XORs, reversed", 2000, chain, rows, H5S_SELECT_XOR, RANDOM, .step = combine_reversed},
    {"chain of NOTBs", 2000, chain, line, H5S_SELECT_NOTB, RANDOM, .step = combine_slab},
    {"runs listed singly", 20000, list_singly, .make = runs},
    {"runs iterated singly", 20000, iterate_singly, .make = runs},
    {"runs moved in pieces", 20000, move_in_pieces, .make = runs},
    {"runs encoded and decoded", 20000, encode_space, .make = runs},
    {"lattice listed singly", 20000, list_singly, .make = lattice},
    {"lattice iterated singly", 50000, iterate_singly, .make = lattice},
    {"chunks of points", 100000, split, .make = points},
    {"chunks of runs", 20000, split, .make = runs},
    {"chunks of a lattice", 20000, split, .make = lattice},
    {"chunks of runs, each projected", 5000, project_each_chunk, .make = runs},
    {"ids closed rising", 20000, open_and_close, .order = RISING},
    {"ids closed at random", 20000, open_and_close, .order = RANDOM},
    {"ids closed by H5close", 20000, open_and_close, .between = close_library},
    {"compound members inserted", 5000, insert_members, compound, .order = RANDOM},
    {"compound members, counted between", 5000, insert_members, compound, .between = ask_members},
    {"compound members, resized between", 5000, insert_members, compound, .between = grow},
    {"compound members looked up", 5000, look_up_members, .make = compound},
    {"compound copied, compared, packed", 5000, copy_and_compare, .make = compound},
    {"compound encoded and decoded", 5000, encode_type, .make = compound},
    {"compound converted", 5000, convert, .make = compound},
    {"enum members inserted", 5000, insert_members, enumeration, .order = RANDOM},
    {"enum members, counted between", 5000, insert_members, enumeration, .between = ask_members},
    {"enum members looked up", 5000, look_up_members, .make = enumeration},
    {"enum copied and compared", 5000, copy_and_compare, .make = enumeration},
    {"enum encoded and decoded", 5000, encode_type, .make = enumeration},
    {"enum converted", 5000, convert, .make = enumeration},
};

/* The fastest of a few rounds. The time is negative if the job was killed. */
static cost measure(const job *j, size_t n) {
    cost best = {-1, 0}, spent;
    for (int round = 0, ends[2], status; round < ROUNDS && best.seconds < 0.5; round++) {
        fflush(stdout);
        OK(pipe(ends));
        if (OK(fork()) == 0) {
            OK(setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS}));
            j->run(j, 64); /* Brings in the code, whose pages are no part of the job. */
            started = used();
            j->run(j, n);
            spent = used();
            spent.seconds -= started.seconds, spent.mib -= started.mib;
            _exit(write(ends[1], &spent, sizeof spent) != sizeof spent);
        }
        OK(wait(&status));
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
            return (cost){-1, 0};
        if (status != 0 || read(ends[0], &spent, sizeof spent) != sizeof spent)
            die("a job failed", j->name);
        close(ends[0]), close(ends[1]);
        if (round == 0 || spent.seconds < best.seconds)
            best = spent;
    }
    return best;
}

int main(int argc, char **argv) {
    if (argc != 2)
        die("usage", "scale FILTER");
    printf("%-38s %7s %8s %8s %6s %7s %7s %6s\n", "", "n", "ms", "at 10 n", "ratio", "MiB", "at 10 n", "ratio");
    for (const job *j = jobs; j < jobs + LENGTH(jobs); j++) {
        if (!strstr(j->name, argv[1]))
            continue;
        cost usual = measure(j, j->usual), large = measure(j, 10 * j->usual);
        printf("%-38s %7zu %8.2f ", j->name, j->usual, usual.seconds * 1e3);
        if (large.seconds < 0) {
            printf("killed: it needs over %d s, or too much memory\n", MOST_SECONDS);
            continue;
        }
        printf("%8.2f %6.1f %7.1f %7.1f", large.seconds * 1e3, large.seconds / usual.seconds, usual.mib, large.mib);
        /* The peak is known only to some pages. */
        usual.mib < 0.5 ? printf("\n") : printf(" %6.1f\n", large.mib / usual.mib);
    }
    return 0;
}
