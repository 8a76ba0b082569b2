/* Cuts a region out of a raw array file, and writes it as another element type. */
#define _POSIX_C_SOURCE 200809L
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <h5slab.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "usage: slice INPUT HEADER_BYTES TYPE SHAPE REGION OUTPUT_TYPE OUTPUT\n"
    "  TYPE    int8 to int64, uint8 to uint64, float32 or float64, in this machine's byte\n"
    "          order unless le or be follows\n"
    "  SHAPE   the length of each dimension, slowest first: 181,217,181\n"
    "  REGION  for each dimension an index or start:stop:step, stop excluded: 90,:,10:170:2\n"
    "example: slice scan.raw 0 uint16be 256,256 64:192,::2 float32 part.raw\n";

typedef unsigned long long number_t;

/* The output has this name until it is complete. */
static char *volatile partial_path;

__attribute__((noreturn, format(printf, 1, 2))) static void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("slice: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    if (partial_path) unlink(partial_path);
    exit(EXIT_FAILURE);
}

static void interrupted(int signal_number) {
    if (partial_path) unlink(partial_path);
    _exit(128 + signal_number);
}

/* A take_ function consumes its token at *text and returns 1, or returns 0 if it is absent. */
static int take_char(const char **text, char wanted) {
    if (**text != wanted) return 0;
    ++*text;
    return 1;
}

static int take_number(const char **text, number_t *value) {
    if (!isdigit((unsigned char)**text)) return 0;
    char *end;
    errno = 0;
    *value = strtoull(*text, &end, 10);
    if (errno) fail("the number %.*s overflows 64 bits", (int)(end - *text), *text);
    *text = end;
    return 1;
}

static hid_t parse_type(const char *text) {
    const struct {
        const char *name;
        hid_t native, little, big;
    } types[] = {
        {"int8", H5T_NATIVE_INT8, H5T_STD_I8LE, H5T_STD_I8BE},
        {"int16", H5T_NATIVE_INT16, H5T_STD_I16LE, H5T_STD_I16BE},
        {"int32", H5T_NATIVE_INT32, H5T_STD_I32LE, H5T_STD_I32BE},
        {"int64", H5T_NATIVE_INT64, H5T_STD_I64LE, H5T_STD_I64BE},
        {"uint8", H5T_NATIVE_UINT8, H5T_STD_U8LE, H5T_STD_U8BE},
        {"uint16", H5T_NATIVE_UINT16, H5T_STD_U16LE, H5T_STD_U16BE},
        {"uint32", H5T_NATIVE_UINT32, H5T_STD_U32LE, H5T_STD_U32BE},
        {"uint64", H5T_NATIVE_UINT64, H5T_STD_U64LE, H5T_STD_U64BE},
        {"float32", H5T_NATIVE_FLOAT, H5T_IEEE_F32LE, H5T_IEEE_F32BE},
        {"float64", H5T_NATIVE_DOUBLE, H5T_IEEE_F64LE, H5T_IEEE_F64BE},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        size_t length = strlen(types[i].name);
        if (strncmp(text, types[i].name, length) != 0) continue;
        if (strcmp(text + length, "") == 0) return types[i].native;
        if (strcmp(text + length, "le") == 0) return types[i].little;
        if (strcmp(text + length, "be") == 0) return types[i].big;
    }
    fail("unknown type '%s': give int8 to int64, uint8 to uint64, float32 or float64, "
         "optionally followed by le or be", text);
}

static number_t parse_header_bytes(const char *text) {
    const char *rest = text;
    number_t bytes;
    if (!take_number(&rest, &bytes) || *rest) fail("header size '%s' is not a byte count", text);
    return bytes;
}

/* Returns the rank. */
static int parse_shape(const char *text, hsize_t *shape) {
    const char *rest = text;
    int rank = 0;
    do {
        number_t length;
        if (rank == H5S_MAX_RANK) fail("shape '%s' has more than %d dimensions", text, rank);
        if (!take_number(&rest, &length) || length == 0 || (*rest && *rest != ','))
            fail("shape '%s' is not a list of positive lengths, such as 256,256", text);
        shape[rank++] = length;
    } while (take_char(&rest, ','));
    return rank;
}

static hid_t parse_region(const char *text, int rank, const hsize_t *shape) {
    hsize_t starts[H5S_MAX_RANK], steps[H5S_MAX_RANK], counts[H5S_MAX_RANK];
    const char *rest = text;
    for (int d = 0; d < rank; d++) {
        number_t length = shape[d], start = 0, stop = length, step = 1;
        int has_start = take_number(&rest, &start), is_range = take_char(&rest, ':');
        if (is_range) {
            take_number(&rest, &stop);
            if (take_char(&rest, ':')) take_number(&rest, &step);
        }
        if (!(has_start || is_range) || (*rest && *rest != ','))
            fail("region '%s': dimension %d is neither an index nor start:stop:step", text, d);
        if (take_char(&rest, ',') != (d < rank - 1))
            fail("region '%s' must have %d dimensions, as the shape has", text, rank);
        if (start >= length || stop > length)
            fail("region '%s': dimension %d reaches %llu but its length is %llu", text, d,
                 start >= length ? start : stop, length);
        if (!is_range) stop = start + 1;
        if (step == 0) fail("region '%s': dimension %d has a step of 0", text, d);
        if (start >= stop) fail("region '%s': dimension %d is empty", text, d);
        starts[d] = start;
        counts[d] = (stop - start - 1) / step + 1;
        steps[d] = counts[d] > 1 ? step : 1;
    }
    hid_t space = H5Screate_simple(rank, shape, NULL);
    if (space < 0 || H5Sselect_hyperslab(space, H5S_SELECT_SET, starts, steps, counts, NULL) < 0)
        fail("cannot select region '%s'", text);
    return space;
}

static size_t file_bytes_needed(number_t header_bytes, hid_t type, int rank, const hsize_t *shape) {
    size_t bytes = H5Tget_size(type);
    for (int d = 0; d < rank; d++) {
        if (shape[d] > SIZE_MAX / bytes) fail("the shape's size in bytes overflows");
        bytes *= shape[d];
    }
    if (header_bytes > SIZE_MAX - bytes) fail("the size of the header and the array overflows");
    return header_bytes + bytes;
}

/* With a mapping, only the pages that the region touches are read. */
static const char *map_input(const char *path, size_t bytes, struct stat *status) {
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0 || fstat(file, status) != 0) fail("cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status->st_mode)) fail("%s is not a regular file", path);
    if ((number_t)status->st_size < bytes)
        fail("%s is too short: it has %llu bytes but the header and shape need %zu", path,
             (number_t)status->st_size, bytes);
    const char *mapping = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    if (mapping == MAP_FAILED) fail("cannot map %s: %s", path, strerror(errno));
    close(file);
    return mapping;
}

static FILE *create_partial_output(const char *path, const struct stat *input) {
    struct stat old;
    if (lstat(path, &old) == 0) {
        if (!S_ISREG(old.st_mode)) fail("%s exists and is not a regular file", path);
        if (old.st_dev == input->st_dev && old.st_ino == input->st_ino)
            fail("%s is the input file", path);
    }
    size_t size = strlen(path) + 32;
    char *name = malloc(size);
    if (!name) fail("out of memory");
    snprintf(name, size, "%s.%ld.partial", path, (long)getpid());
    FILE *file = fopen(name, "wbx");
    if (!file) fail("cannot write %s: %s", path, strerror(errno));
    partial_path = name;
    signal(SIGINT, interrupted);
    signal(SIGTERM, interrupted);
    signal(SIGXFSZ, SIG_IGN); /* A file size limit then fails the write, as a full disk does. */
    return file;
}

static herr_t write_piece(const void *piece, size_t bytes, void *file) {
    if (fwrite(piece, 1, bytes, file) == bytes) return 0;
    perror("slice");
    return -1;
}

int main(int argc, char **argv) {
    if (argc != 8) {
        fputs(usage, stderr);
        return 2;
    }
    const char *input_path = argv[1], *output_path = argv[7];
    number_t header_bytes = parse_header_bytes(argv[2]);
    hid_t type = parse_type(argv[3]), output_type = parse_type(argv[6]);
    hsize_t shape[H5S_MAX_RANK];
    int rank = parse_shape(argv[4], shape);
    size_t file_bytes = file_bytes_needed(header_bytes, type, rank, shape);
    hid_t region = parse_region(argv[5], rank, shape);

    struct stat input;
    const char *array = map_input(input_path, file_bytes, &input) + header_bytes;
    FILE *output = create_partial_output(output_path, &input);

    static char buffer[64 * 1024];
    if (H5Dgather_convert(region, array, type, output_type, sizeof buffer, buffer, write_piece,
                          output, H5P_DEFAULT) < 0)
        fail("cannot write %s", output_path);
    if (fclose(output) != 0 || rename(partial_path, output_path) != 0)
        fail("cannot write %s: %s", output_path, strerror(errno));
    H5Sclose(region);
    return EXIT_SUCCESS;
}
