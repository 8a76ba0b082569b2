/* Chunks that are written directly, rightly and wrongly, and files that are cut short. */
#define _GNU_SOURCE
#include <signal.h>
#include <sys/resource.h>

#include "files.h"

enum { ROWS = 64, COLUMNS = 100, CHUNK_ROWS = 16, CHUNK_BYTES = CHUNK_ROWS * COLUMNS * 4, BYTES = ROWS * COLUMNS * 4 };

static unsigned char chunk[4 * BYTES];
static int numbers[ROWS * COLUMNS];

/* Puts the stored bytes of a chunk of so many rows in `chunk`, and counts them. */
static size_t stored_chunk(hid_t file, hsize_t rows, const char *filters) {
    hid_t set = new_grid(file, "model", H5T_NATIVE_INT, chunks_of(rows, COLUMNS, filters), rows, COLUMNS);
    hsize_t size = 0;
    uint32_t skipped;
    CHECK_OK(H5Dget_chunk_storage_size(set, DIMS(0, 0), &size));
#if H5_VERS_MAJOR >= 2
    CHECK_OK(H5Dread_chunk2(set, H5P_DEFAULT, DIMS(0, 0), &skipped, chunk, &(size_t){sizeof chunk}));
#else
    CHECK_OK(H5Dread_chunk(set, H5P_DEFAULT, DIMS(0, 0), &skipped, chunk));
#endif
    return size;
}

/* Opens a dataset whose third chunk is `chunk`. */
static hid_t with_chunk(hid_t *file, const char *filters, uint32_t skipped, size_t size) {
    hid_t set = new_grid(*file, "x", H5T_NATIVE_INT, chunks_of(CHUNK_ROWS, COLUMNS, filters), ROWS, COLUMNS);
    *file = reopened(*file, H5F_ACC_RDWR, H5P_DEFAULT);
    set = H5Dopen2(*file, "x", H5P_DEFAULT);
    /* HDF5 keeps a chunk's old mask unless its size changes. */
    CHECK_OK(H5Dwrite_chunk(set, H5P_DEFAULT, skipped, DIMS(2 * CHUNK_ROWS, 0), size + 1, chunk));
    CHECK_OK(H5Dwrite_chunk(set, H5P_DEFAULT, skipped, DIMS(2 * CHUNK_ROWS, 0), size, chunk));
    *file = reopened(*file, H5F_ACC_RDONLY, H5P_DEFAULT);
    return H5Dopen2(*file, "x", H5P_DEFAULT);
}

static void expect_damage(hid_t file, const char *filters, size_t size, const char *words) {
    hid_t set = with_chunk(&file, filters, 0, size);
    for (int threads = 1; threads <= 3; threads += 2) {
        set_control("threads", threads);
        set_control("thread_bytes", 1);
        CHECK_FAILS(h5slab_read(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers), "[32, 0]", words);
    }
    hid_t before = with_slab(SPACE(ROWS, COLUMNS), DIMS(0, 0), NULL, DIMS(2 * CHUNK_ROWS, COLUMNS));
    reads_alike(set, H5T_NATIVE_INT, H5S_ALL, before, H5P_DEFAULT, BYTES, TAKEN);
    close_all(file);
}

static void skipped_filters_stay_skipped(void) {
    const char *const applied[] = {"sdf", "df", "sf", "f", "sd", "d", "s", ""};
    for (uint32_t skipped = 0; skipped < 8; skipped++) {
        describe_case("mask %u", skipped);
        hid_t file = new_file(), set = with_chunk(&file, "sdf", skipped, stored_chunk(file, CHUNK_ROWS, applied[skipped]));
        reads_alike(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, BYTES, TAKEN);
        CHECK_OK(h5slab_read(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers));
        CHECK_ARRAY(int, numbers + 2 * CHUNK_ROWS * COLUMNS - 1, 199, 0, 1, 2);
        close_all(file);
    }
}

static void bytes_after_a_deflate_stream_are_ignored(void) {
    hid_t file = new_file(), set = with_chunk(&file, "d", 0, stored_chunk(file, CHUNK_ROWS, "d") + 3 * CHUNK_BYTES);
    reads_alike(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, BYTES, TAKEN);
    close_all(file);
}

static void damaged_chunks_are_errors(void) {
    hid_t file = new_file();
    size_t size = stored_chunk(file, CHUNK_ROWS, "f");
    chunk[100] ^= 1;
    expect_damage(file, "f", size, "checksum is wrong");
    expect_damage(new_file(), "f", 3, "no checksum");
    file = new_file();
    expect_damage(file, "d", stored_chunk(file, CHUNK_ROWS, "d") - 5, "inflate");
    file = new_file();
    expect_damage(file, "d", stored_chunk(file, CHUNK_ROWS + 1, "d"), "past the size");
    file = new_file();
    expect_damage(file, "sd", stored_chunk(file, CHUNK_ROWS - 1, "sd"), "size of a chunk");
}

static void any_flipped_bit_fails_as_in_hdf5(void) {
    srand48(1);
    for (int round = 0; round < 60; round++) {
        const char *filters = (const char *[]){"d", "fsd", "sdf"}[round % 3];
        hid_t file = new_file();
        size_t size = stored_chunk(file, CHUNK_ROWS, filters), at = round < 18 ? (size_t)round / 3 : (size_t)lrand48() % size;
        chunk[at] ^= (unsigned char)(1 << lrand48() % 8);
        describe_case("%s, byte %zu of %zu", filters, at, size);
        hid_t set = with_chunk(&file, filters, 0, size);
        reads_alike(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, BYTES, EITHER);
        close_all(file);
    }
}

/* The sums of all ones are multiples of 65535, and an odd length leaves half a word. */
static void checksums_agree_at_their_corners(void) {
    for (hsize_t length = 8190; length < 8196; length++)
        for (int byte = 0; byte <= 0xff; byte += 0x55) {
            hid_t file = new_file(), list = chunks_of(3, length, "f");
            memset(chunk, byte, 3 * length);
            hid_t set = H5Dcreate2(file, "x", H5T_NATIVE_UCHAR, SPACE(3, length), H5P_DEFAULT, list, H5P_DEFAULT);
            CHECK_OK(H5Dwrite(set, H5T_NATIVE_UCHAR, H5S_ALL, H5S_ALL, H5P_DEFAULT, chunk));
            file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT);
            reads_alike(H5Dopen2(file, "x", H5P_DEFAULT), H5T_NATIVE_UCHAR, H5S_ALL, H5S_ALL, H5P_DEFAULT, 3 * length, TAKEN);
            close_all(file);
        }
}

static void the_oldest_form_of_a_checksum_passes(void) {
    hid_t file = new_file();
    CHECK_EQ(stored_chunk(file, CHUNK_ROWS, "f"), CHUNK_BYTES + 4);
    unsigned char sum[4];
    memcpy(sum, chunk + CHUNK_BYTES, 4);
    for (int i = 0; i < 4; i++) chunk[CHUNK_BYTES + i] = sum[i ^ 1];
    reads_alike(with_chunk(&file, "f", 0, CHUNK_BYTES + 4), H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, BYTES, TAKEN);
    close_all(file);
}

/* The file goes back to where the dataset's last half starts, after HDF5 has read its index. */
static void a_file_that_is_cut_while_open_reads_as_in_hdf5(void) {
    const char *const filters[] = {NULL, "", "sd", "f"};
    for (size_t i = 0; i < LENGTH(filters); i++) {
        describe_case("storage %zu", i);
        hid_t file = new_file(), list = filters[i] ? chunks_of(CHUNK_ROWS, COLUMNS, filters[i]) : H5P_DEFAULT;
        hsize_t stored = H5Dget_storage_size(new_grid(file, "x", H5T_STD_I32BE, list, ROWS, COLUMNS)), size = 0;
        file = reopened(file, H5F_ACC_RDONLY, H5P_DEFAULT);
        hid_t set = H5Dopen2(file, "x", H5P_DEFAULT);
        CHECK_EQ(H5Dget_storage_size(set), stored);
        CHECK_OK(H5Fget_filesize(file, &size));
        CHECK_OK(truncate(scratch(), (off_t)(size - stored / 2)));
        reads_alike(set, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, BYTES, EITHER);
        if (i == 2) CHECK(h5slab_read(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers) < 0);
        close_all(file);
    }
}

/* A limit on the file's size stands for a disk that is full while the read flushes a changed chunk. */
static void a_failed_flush_is_an_error_or_loses_nothing(void) {
    const char *const filters[] = {"d", "", "n"};
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < LENGTH(filters); i++) {
        describe_case("filters \"%s\"", filters[i]);
        hid_t file = new_file(), access = H5Pcreate(H5P_DATASET_ACCESS), list = chunks_of(CHUNK_ROWS, COLUMNS, filters[i]);
        CHECK_OK(H5Pset_chunk_cache(access, 521, 2 * CHUNK_BYTES, 0.75));
        hid_t set = H5Dcreate2(file, "x", H5T_STD_I32BE, SPACE(ROWS, COLUMNS), H5P_DEFAULT, list, access);
        for (int at = 0; at < ROWS * COLUMNS; at++) numbers[at] = at + 1;
        CHECK_OK(H5Dwrite(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers));
        struct rlimit before;
        CHECK_OK(getrlimit(RLIMIT_FSIZE, &before));
        static double read[ROWS * COLUMNS];
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, before.rlim_max});
        herr_t status = h5slab_read(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, read);
        ssize_t records = H5Eget_num(H5E_DEFAULT);
        CHECK_OK(setrlimit(RLIMIT_FSIZE, &before));
        int wrong = 0;
        for (int at = 0; at < ROWS * COLUMNS; at++) wrong += (int)read[at] != at + 1;
        CHECK(status < 0 ? records > 0 : wrong == 0);
        close_all(file);
    }
}

int main(void) {
    RUN(skipped_filters_stay_skipped);
    RUN(bytes_after_a_deflate_stream_are_ignored);
    RUN(damaged_chunks_are_errors);
    RUN(any_flipped_bit_fails_as_in_hdf5);
    RUN(checksums_agree_at_their_corners);
    RUN(the_oldest_form_of_a_checksum_passes);
    RUN(a_file_that_is_cut_while_open_reads_as_in_hdf5);
    RUN(a_failed_flush_is_an_error_or_loses_nothing);
    unlink(scratch());
    return finish();
}
