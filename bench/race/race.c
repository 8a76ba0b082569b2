/* Races h5slab against HDF5, MPI datatype engines and a loop written for each layout, in one process.
 * Every contender's output is compared with the loop's before it is timed. See docs/performance.md. */
#include "race.h"
#include "harness.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef WORKLOADS
#define WORKLOADS "workloads.h"
#endif

enum { LOOP, HDF5, MPICH, OPENMPI, OURS, CONTENDERS };
static const char *const contender_name[] = {"loop", "hdf5", "mpich", "openmpi", "h5slab"};
enum { APART = 8192 }; /* bytes between two threads' buffers, so that they share no cache line */

/* ---- The contenders' entry points ---- */

static struct library {
    api api;
    void *(*peer_slab)(const slab *, size_t);
    void *(*peer_runs)(const runs *, size_t);
    void (*peer_pack)(void *, const void *, void *, size_t);
    void (*peer_unpack)(void *, const void *, void *, size_t);
} library[CONTENDERS];

static void call_if_present(void *handle, const char *name)
{
    void (*function)(void);
    *(void **)&function = handle ? dlsym(handle, name) : NULL;
    if (function)
        function();
}

static void load(int who, const char *path)
{
    struct library *l = &library[who];
    l->api = load_api(path);
#define BIND(f) *(void **)&l->f = dlsym(l->api.handle, #f)
    BIND(peer_slab), BIND(peer_runs), BIND(peer_pack), BIND(peer_unpack);
    call_if_present(l->api.handle, "peer_start");
}

/* ---- Workloads, and the loop a programmer would write for each ---- */

typedef void (*loop_fn)(const runs *, const void *restrict, void *restrict);
typedef struct {
    const char *name;
    enum { REGULAR, RAGGED_RUNS, POINT_LIST } shape;
    size_t from_size, to_size;
    const char *from_type, *to_type; /* NULL: no conversion */
    loop_fn gather, scatter;
    slab slab;
    hsize_t rows, columns, longest_run, longest_gap, points;
} workload;

#define swap16 __builtin_bswap16
#define swap32 __builtin_bswap32
#define swap64 __builtin_bswap64
static inline double real(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define ALONG(d) for (hsize_t c##d = 0; c##d < s.count[d]; c##d++) for (hsize_t b##d = 0; b##d < s.block[d]; b##d++)
#define AT(d) (s.start[d] + c##d * s.stride[d] + b##d)
#define SLAB_LOOP(function, From, To, statement, ...)                                              \
    static void function(const runs *r, const void *restrict from, void *restrict to)              \
    {                                                                                              \
        static const slab s = __VA_ARGS__;                                                         \
        const From *restrict src = from;                                                           \
        To *restrict dst = to;                                                                     \
        size_t n = 0;                                                                              \
        (void)r;                                                                                   \
        ALONG(0) ALONG(1) ALONG(2) {                                                               \
            size_t i = (AT(0) * s.dims[1] + AT(1)) * s.dims[2] + AT(2);                            \
            statement;                                                                             \
            n++;                                                                                   \
        }                                                                                          \
    }
#define RUNS_LOOP(function, T, statement)                                                          \
    static void function(const runs *r, const void *restrict from, void *restrict to)              \
    {                                                                                              \
        const T *restrict src = from;                                                              \
        T *restrict dst = to;                                                                      \
        for (size_t k = 0; k < r->n; k++) {                                                        \
            statement;                                                                             \
        }                                                                                          \
    }

#define COPY(name, T, ...)                                                                         \
    SLAB_LOOP(gather_##name, T, T, dst[n] = src[i], __VA_ARGS__)                                   \
    SLAB_LOOP(scatter_##name, T, T, dst[i] = src[n], __VA_ARGS__)
#define CONVERT(name, From, from_type, To, to_type, by_hand, ...)                                  \
    SLAB_LOOP(gather_##name, From, To, From x = src[i]; dst[n] = (To)(by_hand), __VA_ARGS__)
#define RAGGED(name, T, ...)                                                                       \
    RUNS_LOOP(gather_##name, T, memcpy(dst, src + r->offset[k], r->length[k] * sizeof(T)); dst += r->length[k]) \
    RUNS_LOOP(scatter_##name, T, memcpy(dst + r->offset[k], src, r->length[k] * sizeof(T)); src += r->length[k])
#define POINTS(name, T, ...)                                                                       \
    RUNS_LOOP(gather_##name, T, dst[k] = src[r->offset[k]])                                        \
    RUNS_LOOP(scatter_##name, T, dst[r->offset[k]] = src[k])
#include WORKLOADS
#undef COPY
#undef CONVERT
#undef RAGGED
#undef POINTS

#define PLAIN(n, T) .name = #n, .from_size = sizeof(T), .to_size = sizeof(T), .gather = gather_##n, .scatter = scatter_##n
#define COPY(n, T, ...) {PLAIN(n, T), .shape = REGULAR, .slab = __VA_ARGS__},
#define RAGGED(n, T, r, c, run, gap) {PLAIN(n, T), .shape = RAGGED_RUNS, .rows = r, .columns = c, .longest_run = run, .longest_gap = gap},
#define POINTS(n, T, r, c, p) {PLAIN(n, T), .shape = POINT_LIST, .rows = r, .columns = c, .points = p},
#define CONVERT(n, From, from, To, to, by_hand, ...)                                               \
    {.name = #n, .from_size = sizeof(From), .to_size = sizeof(To), .from_type = from, .to_type = to, \
     .gather = gather_##n, .shape = REGULAR, .slab = __VA_ARGS__},
static const workload workloads[] = {
#include WORKLOADS
};

static runs make_runs(const workload *w)
{
    size_t most = w->shape == POINT_LIST ? w->points : w->rows * w->columns;
    runs r = {w->rows, w->columns, 0, calloc(most + 1, sizeof(hsize_t)), calloc(most + 1, sizeof(hsize_t))};
    uint64_t state = 1;
    for (; r.n < w->points; r.n++) {
        r.offset[r.n] = next_random(&state) % (w->rows * w->columns);
        r.length[r.n] = 1;
    }
    for (hsize_t row = 0; w->shape == RAGGED_RUNS && row < w->rows; row++)
        for (hsize_t column = 0;;) {
            column += 1 + next_random(&state) % w->longest_gap;
            hsize_t length = 1 + next_random(&state) % w->longest_run;
            if (column + length > w->columns)
                break;
            r.offset[r.n] = row * w->columns + column;
            r.length[r.n++] = length;
            column += length;
        }
    return r;
}

static hid_t make_space(const struct library *l, const workload *w, const runs *r)
{
    if (w->shape == REGULAR) {
        hid_t space = l->api.H5Screate_simple(3, w->slab.dims, NULL);
        l->api.H5Sselect_hyperslab(space, H5S_SELECT_SET, w->slab.start, w->slab.stride, w->slab.count, w->slab.block);
        return space;
    }
    hid_t space = l->api.H5Screate_simple(2, (hsize_t[]){r->rows, r->columns}, NULL);
    hsize_t *at = malloc(2 * r->n * sizeof *at);
    for (size_t k = 0; k < r->n; k++) {
        at[2 * k] = r->offset[k] / r->columns;
        at[2 * k + 1] = r->offset[k] % r->columns;
        if (w->shape == RAGGED_RUNS)
            l->api.H5Sselect_hyperslab(space, k ? H5S_SELECT_OR : H5S_SELECT_SET, at + 2 * k, NULL, (hsize_t[]){1, 1},
                                   (hsize_t[]){1, r->length[k]});
    }
    if (w->shape == POINT_LIST)
        l->api.H5Sselect_elements(space, H5S_SELECT_SET, r->n, at);
    free(at);
    return space;
}

/* Values that every destination type holds exactly, so that no contender meets a slow or disputed case. */
static void fill_values(const workload *w, unsigned char *array, size_t elements)
{
    uint64_t state = 7;
    const char *type = w->from_type ? w->from_type : "";
    for (size_t i = 0; i < elements; i++) {
        uint64_t bits = next_random(&state) % (w->from_type && w->from_size > 1 ? 30000 : UINT32_MAX);
        if (strstr(type, "F64"))
            memcpy(&bits, &(double){(double)bits}, 8);
        else if (strstr(type, "F32"))
            memcpy(&bits, &(float){(float)bits}, 4);
        if (strstr(type, "BE"))
            bits = swap64(bits) >> (64 - 8 * w->from_size);
        memcpy(array + i * w->from_size, &bits, w->from_size);
    }
}

/* ---- One heat: one operation of one workload, for every contender ---- */

enum operation { GATHER, SCATTER, GATHER_2_THREADS, BUILD, BUILD_AND_GATHER };
static const char *const operation_name[] = {"gather", "scatter", "gather2t", "build", "oneshot"};

typedef struct {
    const workload *w;
    enum operation operation;
    runs runs;
    size_t selected, elements, room; /* room: bytes of one packed buffer */
    unsigned char *array, *packed;
    hid_t space[CONTENDERS], from_type[CONTENDERS], to_type[CONTENDERS];
    void *mpi_type[CONTENDERS];
} heat;

static int hand_over_all(const void **buffer, size_t *bytes, void *data)
{
    const heat *h = data;
    *buffer = h->packed;
    *bytes = h->selected * h->w->to_size;
    return 0;
}

static void gather(const heat *h, int who, hid_t space, void *packed)
{
    const struct library *l = &library[who];
    if (who == LOOP)
        h->w->gather(&h->runs, h->array, packed);
    else if (l->peer_pack)
        l->peer_pack(h->mpi_type[who], h->array, packed, h->room);
    else if (h->w->from_type && l->api.H5Dgather_convert)
        l->api.H5Dgather_convert(space, h->array, h->from_type[who], h->to_type[who], h->room, packed, NULL, NULL, 0);
    else {
        l->api.H5Dgather(space, h->array, h->from_type[who], h->room, packed, NULL, NULL);
        if (h->w->from_type)
            l->api.H5Tconvert(h->from_type[who], h->to_type[who], h->selected, packed, NULL, 0);
    }
}

typedef struct {
    const heat *h;
    int who;
    long repeats;
} second_thread;

static void *gather_alongside(void *data)
{
    const second_thread *t = data;
    for (long i = 0; i < t->repeats; i++)
        gather(t->h, t->who, t->h->space[t->who], t->h->packed + t->h->room + APART);
    return NULL;
}

static void perform(heat *h, int who, long repeats)
{
    const struct library *l = &library[who];
    pthread_t thread;
    second_thread other = {h, who, repeats};
    if (h->operation == GATHER_2_THREADS)
        pthread_create(&thread, NULL, gather_alongside, &other);
    for (long i = 0; i < repeats; i++) {
        if (h->operation == GATHER || h->operation == GATHER_2_THREADS)
            gather(h, who, h->space[who], h->packed);
        else if (h->operation != SCATTER) {
            /* Counting the points makes a lazy implementation finish its selection. */
            hid_t space = make_space(l, h->w, &h->runs);
            if (h->operation == BUILD_AND_GATHER)
                gather(h, who, space, h->packed);
            else if (l->api.H5Sget_select_npoints(space) == (int64_t)h->selected)
                h->packed[0] = 1;
            l->api.H5Sclose(space);
        } else if (who == LOOP)
            h->w->scatter(&h->runs, h->packed, h->array);
        else if (l->peer_unpack)
            l->peer_unpack(h->mpi_type[who], h->packed, h->array, h->room);
        else
            l->api.H5Dscatter(hand_over_all, h, h->from_type[who], h->space[who], h->array);
        __asm__ volatile("" ::: "memory");
    }
    if (h->operation == GATHER_2_THREADS)
        pthread_join(thread, NULL);
}

static int takes_part(const heat *h, int who)
{
    if (who == HDF5 || who == OURS)
        return library[who].api.handle != NULL;
    if (h->operation == BUILD || h->operation == BUILD_AND_GATHER)
        return 0;
    return who == LOOP || (h->mpi_type[who] && h->operation != GATHER_2_THREADS);
}

static int gives_right_result(heat *h, int who)
{
    int scatters = h->operation == SCATTER;
    unsigned char *output = scatters ? h->array : h->packed;
    size_t size = scatters ? h->elements * h->w->from_size : h->selected * h->w->to_size;
    memset(output, 0xa5, size);
    perform(h, who, 1);
    if (h->operation == BUILD)
        return output[0] == 1;
    uint64_t got = digest(output, size);
    memset(output, 0xa5, size);
    (scatters ? h->w->scatter : h->w->gather)(&h->runs, scatters ? h->packed : h->array, output);
    return got == digest(output, size);
}

static double seconds(heat *h, int who, long repeats)
{
    double begin = now();
    perform(h, who, repeats);
    return now() - begin;
}

static int wrong_results;

/* Contenders take turns and the best round counts, which is what stays steady on a shared machine. */
static void run_heat(heat *h, enum operation operation)
{
    double best[CONTENDERS];
    long repeats[CONTENDERS] = {0};
    h->operation = operation;
    for (int who = 0; who < CONTENDERS; who++) {
        best[who] = INFINITY;
        if (!takes_part(h, who))
            continue;
        if (!gives_right_result(h, who)) {
            fprintf(stderr, "race: WRONG RESULT from %s in %s %s\n", contender_name[who], h->w->name, operation_name[operation]);
            wrong_results += who == OURS;
            continue;
        }
        /* Starting a thread takes long enough to end the calibration early, so one thread calibrates. */
        h->operation = operation == GATHER_2_THREADS ? GATHER : operation;
        for (repeats[who] = 1; seconds(h, who, repeats[who]) < (operation == GATHER_2_THREADS ? 0.01 : 0.002);)
            repeats[who] *= 2;
        h->operation = operation;
    }
    for (int round = 0; round < 7; round++)
        for (int who = 0; who < CONTENDERS; who++)
            if (repeats[who])
                best[who] = fmin(best[who], seconds(h, who, repeats[who]) / (double)repeats[who]);
    printf("%s\t%s\t%zu", h->w->name, operation_name[operation], h->selected * h->w->to_size);
    for (int who = 0; who < CONTENDERS; who++)
        printf(repeats[who] ? "\t%.1f" : "\t-", best[who] * 1e9);
    printf("\n");
    fflush(stdout);
}

static void run_workload(const workload *w)
{
    heat h = {.w = w, .runs = make_runs(w), .selected = w->shape == REGULAR, .elements = w->shape == REGULAR ? 1 : w->rows * w->columns};
    for (int d = 0; w->shape == REGULAR && d < 3; d++) {
        h.selected *= w->slab.count[d] * w->slab.block[d];
        h.elements *= w->slab.dims[d];
    }
    for (size_t k = 0; k < h.runs.n; k++)
        h.selected += h.runs.length[k];
    h.room = h.selected * (w->from_size > w->to_size ? w->from_size : w->to_size);
    h.array = malloc(h.elements * w->from_size);
    h.packed = malloc(2 * h.room + APART);
    fill_values(w, h.array, h.elements);

    char same_size[16];
    snprintf(same_size, sizeof same_size, "STD_U%zuLE", 8 * w->from_size);
    for (int who = 0; who < CONTENDERS; who++) {
        const struct library *l = &library[who];
        if (l->api.H5Dgather) {
            h.space[who] = make_space(l, w, &h.runs);
            h.from_type[who] = predefined(&l->api, w->from_type ? w->from_type : same_size);
            h.to_type[who] = predefined(&l->api, w->to_type ? w->to_type : same_size);
        } else if (l->peer_pack && !w->from_type)
            h.mpi_type[who] = w->shape == REGULAR ? l->peer_slab(&w->slab, w->from_size) : l->peer_runs(&h.runs, w->from_size);
    }

    run_heat(&h, GATHER);
    if (strstr(w->name, "tiny") || strstr(w->name, "tiles"))
        run_heat(&h, GATHER_2_THREADS);
    if (strstr(w->name, "tiny"))
        run_heat(&h, BUILD_AND_GATHER);
    if (w->scatter)
        run_heat(&h, SCATTER);
    if (w->shape != REGULAR)
        run_heat(&h, BUILD);

    for (int who = 0; who < CONTENDERS; who++)
        if (library[who].api.H5Dgather)
            library[who].api.H5Sclose(h.space[who]);
    free(h.array), free(h.packed), free(h.runs.offset), free(h.runs.length);
}

int main(int argc, char **argv)
{
    const char *only = "";
    for (int i = 1; i < argc; i++) {
        const char *path = strchr(argv[i], '=');
        if (!path)
            only = argv[i];
        for (int who = HDF5; path && who < CONTENDERS; who++)
            if (!strncmp(argv[i], contender_name[who], (size_t)(path - argv[i])))
                load(who, path + 1);
    }
    printf("workload\toperation\tbytes");
    for (int who = 0; who < CONTENDERS; who++)
        printf("\t%s", contender_name[who]);
    printf("\n");
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        if (strstr(workloads[i].name, only))
            run_workload(&workloads[i]);
    for (int who = 0; who < CONTENDERS; who++)
        call_if_present(library[who].api.handle, "peer_stop");
    return wrong_results != 0;
}
