/* What is kept between reads: when it serves, when it must not, and how much memory it takes. */
#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>

#include "files.h"

enum { ROWS = 128, COLUMNS = 4096, CHUNK_ROWS = 2, CHUNK_BYTES = CHUNK_ROWS * COLUMNS * 4, CACHE_BYTES = 1 << 18 };

static int row[COLUMNS];

static hid_t open_set(hid_t file, const char *name) {
    hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    CHECK_OK(H5Pset_chunk_cache(access, 521, CACHE_BYTES, 0.75));
    hid_t set = CHECK_OK(H5Dopen2(file, name, access));
    return H5Pclose(access), set;
}

static hid_t deflated_file(void) {
    hid_t file = new_file();
    new_grid(file, "x", H5T_NATIVE_INT, chunks_of(CHUNK_ROWS, COLUMNS, "sd"), ROWS, COLUMNS);
    return reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT);
}

/* Gives its first number. */
static int read_row(hid_t set, hsize_t at) {
    hid_t space = with_slab(H5Dget_space(set), DIMS(at, 0), NULL, DIMS(1, COLUMNS));
    hid_t line = H5Screate_simple(1, DIMS(COLUMNS), NULL);
    CHECK_OK(h5slab_read(set, H5T_NATIVE_INT, line, space, H5P_DEFAULT, row));
    H5Sclose(space), H5Sclose(line);
    return row[0];
}

static size_t heap_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

static void row_after_row_decodes_each_chunk_once(void) {
    hid_t file = deflated_file(), set = open_set(file, "x");
    read_row(set, ROWS - 1);
    reset("chunks_decoded"), reset("reads");
    size_t before = heap_bytes();
    for (hsize_t at = 0; at < ROWS; at++) CHECK_EQ(read_row(set, at), at * COLUMNS % 1000);
    CHECK_EQ(count_of("reads"), ROWS);
    CHECK_EQ(count_of("chunks_decoded"), ROWS / CHUNK_ROWS);
    CHECK(heap_bytes() - before > CACHE_BYTES / 2 && heap_bytes() - before <= CACHE_BYTES);
    close_all(file);
}

static void a_closed_datasets_chunks_go_when_another_is_read(void) {
    hid_t file = deflated_file();
    size_t before = 0;
    for (int round = 0; round < 40; round++) {
        hid_t set = open_set(file, "x");
        for (hsize_t at = 0; at < ROWS; at += 2 * CHUNK_ROWS) read_row(set, at);
        CHECK_OK(H5Dclose(set));
        if (round == 0) before = heap_bytes();
    }
    CHECK(heap_bytes() < before + CACHE_BYTES / 2);
    close_all(file);
}

static long peak_kib(void) {
    char line[100];
    long kib = -1;
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status) && sscanf(line, "VmHWM: %ld", &kib) != 1) continue;
    return fclose(status), kib;
}

static void a_large_read_takes_little_memory(void) {
    enum { SIDE = 3000 };
    for (int is_chunked = 0; is_chunked < 2; is_chunked++) {
        hid_t file = new_file();
        new_grid(file, "x", H5T_NATIVE_INT, is_chunked ? chunks_of(100, 200, "d") : H5P_DEFAULT, SIDE, SIDE);
        hid_t set = open_set(file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT), "x");
        short *all = memset(malloc(SIDE * SIDE * sizeof *all), 1, SIDE * SIDE * sizeof *all);
        malloc_trim(0);
        FILE *marks = fopen("/proc/self/clear_refs", "w");
        CHECK(marks && fputs("5", marks) >= 0 && fclose(marks) == 0);
        long before = peak_kib();
        set_control("threads", 3), reset("reads");
        CHECK_OK(h5slab_read(set, H5T_NATIVE_SHORT, H5S_ALL, H5S_ALL, H5P_DEFAULT, all));
        CHECK(count_of("reads") == 1 && all[SIDE * SIDE - 1] == 999);
        CHECK(before > 0 && peak_kib() - before < 8 << 10);
        set_control("threads", 1);
        free(all), close_all(file);
    }
}

/* Makes every number of the first row `value`, in a process that shares nothing with our HDF5. */
static void rewrite_elsewhere(int value) {
    char digits[12];
    int status = -1;
    snprintf(digits, sizeof digits, "%d", value);
    const char *path = scratch();
    if (fork() == 0) _exit(execl("/proc/self/exe", "kept", path, digits, (char *)NULL));
    CHECK(wait(&status) > 0 && status == 0);
}

static int rewrite(const char *path, int value) {
    for (int i = 0; i < COLUMNS; i++) row[i] = value;
    hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT), set = H5Dopen2(file, "x", H5P_DEFAULT);
    hid_t first = with_slab(H5Dget_space(set), DIMS(0, 0), NULL, DIMS(1, COLUMNS));
    return H5Dwrite(set, H5T_NATIVE_INT, SPACE(COLUMNS), first, H5P_DEFAULT, row) < 0 || H5close() < 0;
}

/* With a checksum alone, the chunk keeps its place and its size. */
static void another_process_changes_the_file(void) {
    hid_t file = new_file();
    new_grid(file, "x", H5T_NATIVE_INT, chunks_of(CHUNK_ROWS, COLUMNS, "f"), ROWS, COLUMNS);
    hid_t set = open_set(file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT), "x");
    for (int value = 1; value <= 5; value++) {
        reset("chunks_decoded"), reset("reads");
        for (int i = 0; i < 3; i++) CHECK_EQ(read_row(set, 0), value - 1);
        if (value < 4) CHECK(count_of("reads") == 3 && count_of("chunks_decoded") == 1);
        rewrite_elsewhere(value);
        if (value < 3) settle(scratch());
        CHECK_OK(H5Drefresh(set));
    }
    close_all(file);
}

static void a_mounted_file_is_read_from_itself(void) {
    char parent_path[60];
    snprintf(parent_path, sizeof parent_path, "%s.parent", scratch());
    hid_t parent = H5Fcreate(parent_path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT), child = new_file();
    CHECK_OK(H5Gclose(H5Gcreate2(parent, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    CHECK_OK(H5Lcreate_external(scratch(), "x", parent, "linked", H5P_DEFAULT, H5P_DEFAULT));
    new_grid(parent, "y", H5T_STD_I32BE, H5P_DEFAULT, 2 * ROWS, COLUMNS);
    new_grid(child, "x", H5T_STD_I16BE, H5P_DEFAULT, ROWS, COLUMNS);
    close_all(parent);
    parent = H5Fopen(parent_path, H5F_ACC_RDONLY, H5P_DEFAULT), child = reopened(child, H5F_ACC_RDONLY, H5P_DEFAULT);
    CHECK_OK(H5Fmount(parent, "g", child, H5P_DEFAULT));
    for (int i = 0; i < 3; i++) {
        hid_t set = open_set(parent, (const char *[]){"g/x", "y", "linked"}[i]);
        reads_alike(set, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, 2 * ROWS * COLUMNS * 4, TAKEN);
        CHECK_OK(H5Dclose(set));
    }
    CHECK_OK(H5Funmount(parent, "g"));
    close_all(parent), close_all(child), unlink(parent_path);
}

static void ids_that_come_again_after_h5close_are_other_datasets(void) {
    hid_t ids[2];
    for (int round = 0; round < 2; round++) {
        close_owned_spaces();
        CHECK_OK(H5close());
        hid_t file = new_file();
        new_grid(file, "x", round ? H5T_STD_I16BE : H5T_NATIVE_INT, chunks_of(8 + round, 500, round ? "d" : "sd"), ROWS, COLUMNS);
        ids[round] = open_set(file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT), "x");
        reads_alike(ids[round], H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, ROWS * COLUMNS * 4, TAKEN);
    }
    CHECK_EQ(ids[0], ids[1]);
    close_owned_spaces();
    CHECK_OK(H5close());
}

enum { TURNS = 60, SMALL_ROWS = 16 };

static void *keep_writing(void *set) {
    static int numbers[SMALL_ROWS * COLUMNS];
    for (int turn = 0; turn < TURNS; turn++) {
        for (size_t i = 0; i < LENGTH(numbers); i++) numbers[i] = turn;
        if (H5Dwrite(*(hid_t *)set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers) < 0) return set;
    }
    return NULL;
}

static void a_read_never_sees_half_of_another_threads_write(void) {
    static double seen[SMALL_ROWS * COLUMNS];
    hid_t file = new_file(), list = chunks_of(CHUNK_ROWS, COLUMNS, "d"), access = H5Pcreate(H5P_DATASET_ACCESS);
    CHECK_OK(H5Pset_chunk_cache(access, 521, 2 * CHUNK_BYTES, 0.75));
    hid_t set = H5Dcreate2(file, "x", H5T_NATIVE_INT, SPACE(SMALL_ROWS, COLUMNS), H5P_DEFAULT, list, access);
    CHECK_OK(H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, seen));
    pthread_t writer;
    void *failed;
    reset("reads");
    CHECK_EQ(pthread_create(&writer, NULL, keep_writing, &set), 0);
    for (int turn = 0; turn < TURNS; turn++) {
        CHECK_OK(h5slab_read(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, seen));
        CHECK(!memcmp(seen, seen + 1, sizeof seen - sizeof *seen));
    }
    CHECK(pthread_join(writer, &failed) == 0 && !failed);
    CHECK_EQ(count_of("reads"), TURNS);
    close_all(file);
}

int main(int argc, char **argv) {
    if (argc == 3) return rewrite(argv[1], atoi(argv[2]));
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
    RUN(row_after_row_decodes_each_chunk_once);
    RUN(a_closed_datasets_chunks_go_when_another_is_read);
    RUN(a_large_read_takes_little_memory);
    RUN(another_process_changes_the_file);
    RUN(a_mounted_file_is_read_from_itself);
    RUN(ids_that_come_again_after_h5close_are_other_datasets);
    RUN(a_read_never_sees_half_of_another_threads_write);
    unlink(scratch());
    return finish();
}
