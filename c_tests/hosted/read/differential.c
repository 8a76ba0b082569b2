/* Random reads against H5Dread, between random writes. Usage: differential [FIRST_SEED [SEEDS]] */
#define _GNU_SOURCE
#include <math.h>

#include "files.h"

enum { SEEDS = 260, STEPS = 6, MOST_RANK = 4 };
enum { CONTIGUOUS, PLAIN, FILTERED, OTHER_FILTER, STORAGES };
enum { READ_ONLY, WRITABLE, OTHER_DRIVER, MODES };

static int reads[STORAGES][MODES], taken[STORAGES][MODES];
static long first_seed = 1, seeds = SEEDS;

static hsize_t below(hsize_t bound) { return (hsize_t)lrand48() % bound; }
static int one_in(hsize_t times) { return below(times) == 0; }

/* ---- Types. Their values are from 0 to 100, or NaN, which HDF5 converts rightly. ---- */

static hid_t random_number(void) {
    const hid_t bases[] = {H5T_STD_I8LE,  H5T_STD_U8LE,  H5T_STD_I16LE,  H5T_STD_U16LE,  H5T_STD_I32LE,  H5T_STD_U32LE,
                           H5T_STD_I64LE, H5T_STD_U64LE, H5T_IEEE_F32LE, H5T_IEEE_F64LE, H5T_IEEE_F32LE, H5T_IEEE_F64LE};
    hid_t type = H5Tcopy(bases[below(LENGTH(bases))]);
    if (one_in(3)) CHECK_OK(H5Tset_order(type, H5T_ORDER_BE));
    return type;
}

static hid_t random_like(hid_t model);

/* Takes the members' types. */
static hid_t record_of(int count, char *const *names, const hid_t *members) {
    size_t offsets[8], size = 0;
    int is_padded = one_in(2);
    for (int i = 0; i < count; i++) {
        offsets[i] = size + (is_padded ? below(4) : 0);
        size = offsets[i] + H5Tget_size(members[i]);
    }
    hid_t record = H5Tcreate(H5T_COMPOUND, size + (is_padded ? below(4) : 0));
    for (int i = 0; i < count; i++) CHECK_OK(H5Tinsert(record, names[i], offsets[i], members[i])), H5Tclose(members[i]);
    return record;
}

static hid_t array_of(hid_t element) {
    hid_t array = H5Tarray_create2(element, 1, DIMS(3));
    return H5Tclose(element), array;
}

static hid_t random_text(void) {
    hid_t text = H5Tcopy(H5T_C_S1);
    CHECK_OK(H5Tset_size(text, 2 + below(5)));
    CHECK_OK(H5Tset_strpad(text, (H5T_str_t)below(3)));
    return text;
}

static hid_t random_type(int depth) {
    hid_t members[4];
    int count = 1 + (int)below(4);
    switch (depth < 2 ? below(depth ? 10 : 7) : 9) {
    case 0: return array_of(random_type(depth + 1));
    case 1: return depth ? random_text() : random_number();
    case 2:
    case 3:
        for (int i = 0; i < count; i++) members[i] = random_type(depth + 1);
        return record_of(count, (char *[]){"a", "b", "c", "d"}, members);
    default: return random_number();
    }
}

/* Some of the members, in another order, perhaps with one more. */
static hid_t record_like(hid_t model) {
    char *names[5];
    hid_t members[5];
    int all = H5Tget_nmembers(model), count = 1 + (int)below((hsize_t)all), first = one_in(2) ? 0 : (int)below(4);
    for (int i = 0; i < count; i++) {
        hid_t member = H5Tget_member_type(model, (unsigned)((first + i) % all));
        names[i] = H5Tget_member_name(model, (unsigned)((first + i) % all));
        members[i] = random_like(member);
        H5Tclose(member);
    }
    names[count] = "other", members[count] = random_number();
    int more = one_in(4);
    if (!more) H5Tclose(members[count]);
    hid_t record = record_of(count + more, names, members);
    while (count-- > 0) H5free_memory(names[count]);
    return record;
}

static hid_t random_like(hid_t model) {
    if (one_in(3)) return H5Tcopy(model);
    switch (H5Tget_class(model)) {
    case H5T_COMPOUND: return record_like(model);
    case H5T_STRING: return random_text();
    case H5T_ARRAY: {
        hid_t element = H5Tget_super(model), array = array_of(random_like(element));
        return H5Tclose(element), array;
    }
    default: return random_number();
    }
}

/* Sets `count` elements, `stride` bytes apart. */
static void fill(hid_t type, unsigned char *at, size_t count, size_t stride) {
    size_t size = H5Tget_size(type);
    H5T_class_t class = H5Tget_class(type);
    int parts = class == H5T_COMPOUND ? H5Tget_nmembers(type) : class == H5T_ARRAY ? 3 : 0;
    for (unsigned i = 0; i < (unsigned)parts; i++) {
        hid_t part = class == H5T_ARRAY ? H5Tget_super(type) : H5Tget_member_type(type, i);
        fill(part, at + (class == H5T_ARRAY ? i * size / 3 : H5Tget_member_offset(type, i)), count, stride);
        H5Tclose(part);
    }
    if (parts) return;
    double values[128];
    for (int i = 0; i < 128; i++) values[i] = i > 120 && class == H5T_FLOAT ? (i % 2 ? NAN : -NAN) : i % 101;
    if (class == H5T_STRING)
        for (size_t i = 0; i < sizeof values; i++) ((char *)values)[i] = "abc \0"[below(5)];
    else
        CHECK_OK(H5Tconvert(H5T_NATIVE_DOUBLE, type, 128, values, NULL, H5P_DEFAULT));
    for (size_t i = 0; i < count; i++) memcpy(at + i * stride, (char *)values + below(128) * size, size);
}

static unsigned char *random_values(hid_t type, size_t count) {
    size_t size = H5Tget_size(type);
    unsigned char *values = malloc(count * size + 1);
    memset(values, (int)below(256), count * size);
    fill(type, values, count, size);
    return values;
}

/* ---- Selections ---- */

/* Gives the shape of what it selects. */
static void select_slab(hid_t space, H5S_seloper_t op, int is_box, hsize_t *shape) {
    hsize_t dims[MOST_RANK], start[MOST_RANK], stride[MOST_RANK], count[MOST_RANK], block[MOST_RANK];
    int rank = H5Sget_simple_extent_dims(space, dims, NULL);
    for (int i = 0; i < rank; i++) {
        start[i] = one_in(2) ? 0 : below((dims[i] + 1) / 2);
        hsize_t room = dims[i] - start[i];
        if (one_in(3)) room -= below((room + 1) / 2);
        block[i] = is_box || one_in(2) ? room : 1 + below(room < 3 ? room : 3);
        stride[i] = block[i] + below(3);
        count[i] = 1 + (room - block[i]) / stride[i];
        shape[i] = count[i] * block[i];
    }
    CHECK_OK(H5Sselect_hyperslab(space, op, start, stride, count, block));
}

/* They are all different if `step` and the number of elements have no common factor. */
static void select_points(hid_t space, size_t count, hsize_t step) {
    hsize_t dims[MOST_RANK], all = (hsize_t)H5Sget_simple_extent_npoints(space), flat = 0;
    size_t rank = (size_t)H5Sget_simple_extent_dims(space, dims, NULL);
    hsize_t *points = malloc(count * rank * sizeof *points);
    for (size_t i = 0; i < count; i++) {
        hsize_t rest = flat = (flat + (step ? step : below(one_in(50) ? all : 4))) % all;
        for (size_t axis = rank; axis-- > 0; rest /= dims[axis]) points[i * rank + axis] = rest % dims[axis];
    }
    CHECK_OK(H5Sselect_elements(space, H5S_SELECT_SET, count, points));
    free(points);
}

/* Selects in `space`, and makes a dataspace for memory. */
static hid_t random_selections(hid_t space) {
    hsize_t shape[MOST_RANK], larger[MOST_RANK], ones[] = {1, 1, 1, 1}, kind = below(6);
    int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    if (kind == 1) select_points(space, 1 + below(1500), 0);
    if (kind == 2)
        for (int i = 0; i < 3; i++) select_slab(space, i ? H5S_SELECT_XOR : H5S_SELECT_SET, 1, shape);
    if (kind > 2) select_slab(space, H5S_SELECT_SET, kind == 3, shape);
    hsize_t count = (hsize_t)H5Sget_select_npoints(space), twice = 2 * count + 1;
    hid_t memory;
    switch (count ? below(kind == 1 || kind == 2 ? 4 : 7) : 0) {
    case 0: return H5Scopy(space);
    case 1: return H5Screate_simple(1, &count, NULL);
    case 2: return with_slab(H5Screate_simple(1, &twice, NULL), ones, DIMS(2), &count);
    case 3: return select_points(memory = H5Screate_simple(1, &twice, NULL), count, count), memory;
    case 4:
        for (int i = 0; i < rank; i++) larger[i] = shape[i] + 2;
        return with_slab(H5Screate_simple(rank, larger, NULL), ones, NULL, shape);
    default: return H5Screate_simple(rank, shape, NULL);
    }
}

/* ---- Datasets ---- */

static hid_t random_creation(int storage, int rank, const hsize_t *dims, hid_t type) {
    hid_t list = H5Pcreate(H5P_DATASET_CREATE);
    hsize_t chunk[MOST_RANK];
    for (int i = 0; i < rank; i++) chunk[i] = one_in(4) ? dims[i] : (dims[i] + 4) / 5 + below((dims[i] + 1) / 2);
    if (storage != CONTIGUOUS) CHECK_OK(H5Pset_chunk(list, rank, chunk));
    for (hsize_t left = storage >= FILTERED ? 1 + below(4) : 0; left > 0; left--)
        CHECK_OK(one_in(3) ? H5Pset_shuffle(list) : one_in(3) ? H5Pset_fletcher32(list) : H5Pset_deflate(list, (unsigned)below(3)));
    if (storage == OTHER_FILTER) CHECK_OK(H5Pset_filter(list, 400, H5Z_FLAG_OPTIONAL, 0, NULL));
    if (storage >= FILTERED && one_in(5)) CHECK_OK(H5Pset_chunk_opts(list, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS));
    unsigned char *value = random_values(type, 1);
    if (one_in(2)) CHECK_OK(H5Pset_fill_value(list, type, value));
    if (one_in(6)) CHECK_OK(H5Pset_fill_time(list, H5D_FILL_TIME_NEVER));
    free(value);
    return list;
}

static hid_t open_set(hid_t file, size_t cache_bytes) {
    hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    CHECK_OK(H5Pset_chunk_cache(access, 521, cache_bytes, 0.75));
    hid_t set = CHECK_OK(H5Dopen2(file, "x", access));
    return H5Pclose(access), set;
}

static void write_some(hid_t set, int is_all) {
    hsize_t shape[MOST_RANK];
    hid_t type = H5Dget_type(set), space = H5Dget_space(set);
    int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    if (!is_all) select_slab(space, H5S_SELECT_SET, 1, shape);
    hid_t memory = H5Screate_simple(rank, shape, NULL);
    unsigned char *values = random_values(type, (size_t)H5Sget_select_npoints(space));
    CHECK_OK(H5Dwrite(set, type, memory, space, H5P_DEFAULT, values));
    free(values), H5Sclose(memory), H5Sclose(space), H5Tclose(type);
}

static int read_some(hid_t set) {
    hid_t stored = H5Dget_type(set), type = random_like(stored), space = H5Dget_space(set);
    hid_t memory = random_selections(space), list = one_in(4) ? H5Pcreate(H5P_DATASET_XFER) : H5P_DEFAULT;
    hid_t spaces[] = {memory, H5Sget_select_type(space) == H5S_SEL_ALL && one_in(2) ? H5S_ALL : space};
    if (one_in(8)) spaces[0] = H5S_ALL;
    size_t bytes = (size_t)H5Sget_simple_extent_npoints(spaces[0] ? memory : space) * H5Tget_size(type);
    int is_taken = reads_alike(set, type, spaces[0], spaces[1], list, bytes, EITHER);
    if (list) H5Pclose(list);
    H5Sclose(memory), H5Sclose(space), H5Tclose(type), H5Tclose(stored);
    return is_taken;
}

static void one_dataset(long seed) {
    srand48(seed);
    int storage = (int)(seed % STORAGES), mode = (int)(seed / STORAGES % MODES), rank = 1 + (int)below(MOST_RANK);
    hid_t type = random_type(0), access = H5Pcreate(H5P_FILE_ACCESS), creation = H5Pcreate(H5P_FILE_CREATE);
    hsize_t dims[MOST_RANK], most[MOST_RANK];
    double elements = (storage == CONTIGUOUS && one_in(3) ? 900e3 : 150e3) / (4 + (double)H5Tget_size(type));
    for (int i = 0; i < rank; i++) {
        dims[i] = 1 + (hsize_t)(pow(elements, 1.0 / rank) * (0.5 + drand48()));
        most[i] = storage != CONTIGUOUS && one_in(2) ? H5S_UNLIMITED : dims[i];
    }
    if (one_in(2)) CHECK_OK(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_LATEST));
    if (one_in(3)) CHECK_OK(H5Pset_userblock(creation, 1024));
    set_control("threads", 1 + (int64_t)below(3));
    set_control("thread_bytes", 1024);
    set_control("stream_bytes", one_in(2) ? 0 : 1 << 30);

    hid_t file = CHECK_OK(H5Fcreate(scratch(), H5F_ACC_TRUNC, creation, access));
    hid_t list = random_creation(storage, rank, dims, type), space = H5Screate_simple(rank, dims, most);
    H5D_fill_time_t fill_time;
    unsigned has_plain_edges = 0;
    if (storage != CONTIGUOUS) CHECK_OK(H5Pget_chunk_opts(list, &has_plain_edges));
    CHECK_OK(H5Pget_fill_time(list, &fill_time));
    hid_t set = CHECK_OK(H5Dcreate2(file, "x", type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    write_some(set, storage == CONTIGUOUS || !one_in(4));
    if (mode == OTHER_DRIVER) CHECK_OK(one_in(2) ? H5Pset_fapl_core(access, 4096, 0) : H5Pset_fapl_stdio(access));
    file = reopened(file, mode == WRITABLE ? H5F_ACC_RDWR : H5F_ACC_RDONLY, access);
    size_t cache_bytes = (size_t)1 << (10 + 4 * below(4));
    set = open_set(file, cache_bytes);
    /* The writes go through other ids. */
    hid_t other_file = mode == WRITABLE ? CHECK_OK(H5Fopen(scratch(), H5F_ACC_RDWR, access)) : -1;
    hid_t other_set = mode == WRITABLE ? open_set(other_file, cache_bytes) : -1;
    for (int step = 0; step < STEPS; step++) {
        describe_case("seed %ld, step %d", seed, step);
        /* HDF5 damages unfiltered edges when the dataset grows. */
        if (mode == WRITABLE && !has_plain_edges && one_in(3)) {
            for (int i = 0; i < rank; i++) dims[i] += most[i] == H5S_UNLIMITED ? below(dims[i] / 4 + 2) : 0;
            if (storage != CONTIGUOUS) CHECK_OK(H5Dset_extent(other_set, dims));
        }
        /* What a partial write leaves in a chunk that is never filled is not defined. */
        if (mode == WRITABLE) write_some(other_set, fill_time == H5D_FILL_TIME_NEVER);
        reads[storage][mode]++, taken[storage][mode] += read_some(set);
    }
    if (mode == WRITABLE) H5Dclose(other_set), H5Fclose(other_file);
    close_all(file);
    H5Sclose(space), H5Tclose(type), H5Pclose(list), H5Pclose(access), H5Pclose(creation);
}

static void reads_agree_and_many_are_ours(void) {
    for (long seed = first_seed; seed < first_seed + seeds; seed++) one_dataset(seed);
    for (int storage = 0; storage < STORAGES; storage++)
        for (int mode = 0; mode < MODES; mode++) {
            describe_case("storage %d, mode %d", storage, mode);
            printf("storage %d, mode %d: took %d of %d\n", storage, mode, taken[storage][mode], reads[storage][mode]);
            CHECK(6 * taken[storage][mode] > reads[storage][mode]);
        }
    CHECK(count_of("chunks_decoded") > 4 * seeds);
    unlink(scratch());
}

int main(int argc, char **argv) {
    if (argc > 1) first_seed = atol(argv[1]);
    if (argc > 2) seeds = atol(argv[2]);
    RUN(reads_agree_and_many_are_ours);
    return finish();
}
