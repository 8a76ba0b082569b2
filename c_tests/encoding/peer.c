/* Writes or reads the samples' encodings with the library that it is linked to.
 *
 *   peer write   prints a line for each encoding: space or type, sample, form, bytes in hex
 *   peer read    decodes such lines, compares each with its sample, and prints how many there were
 *
 * With REAL_HDF5 defined it also writes the forms that need a file. */
#define _DEFAULT_SOURCE
#include "samples.h"
#include "stored.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ROOM = 1 << 16, MOST_NUMBERS = 1024 };

static char kind[16], sample[64], form[64];
static unsigned char bytes[ROOM];
static hid_t expected;

hid_t must(hid_t result) {
    if (result < 0) {
        fprintf(stderr, "failed at or after: %s %s %s\n", kind, sample, form);
        exit(1);
    }
    return result;
}

static void require(int condition) { must(condition ? 0 : -1); }

static void print(const char *what, const char *name, const char *how, size_t size) {
    printf("%s %s %s ", what, name, how);
    for (size_t i = 0; i < size; i++) printf("%02x", bytes[i]);
    putchar('\n');
}

static void print_space(const char *name, const char *how, hid_t space, hid_t access) {
    size_t size = 0;
    must(H5Sencode2(space, NULL, &size, access));
    require(size <= ROOM);
    must(H5Sencode2(space, bytes, &size, access));
    print("space", name, how, size);
}

static void print_type(const char *name, const char *how, hid_t type) {
    size_t size = 0;
    must(H5Tencode(type, NULL, &size));
    require(size <= ROOM);
    must(H5Tencode(type, bytes, &size));
    print("type", name, how, size);
    must(H5Tclose(type));
}

static void write_space(const char *name, hid_t space) {
    hid_t access = must(H5Pcreate(H5P_FILE_ACCESS));
    print_space(name, "default", space, H5P_DEFAULT);
    must(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_LATEST));
    print_space(name, "from-1.10", space, access);
    must(H5Pset_libver_bounds(access, H5F_LIBVER_V112, H5F_LIBVER_LATEST));
    print_space(name, "from-1.12", space, access);
#ifdef REAL_HDF5
    if (H5Sget_select_type(space) == H5S_SEL_ALL) {
        hid_t stored = space_from_file(space);
        print_space(name, "from-file", stored, H5P_DEFAULT);
        must(H5Sclose(stored));
    }
#endif
    must(H5Pclose(access));
    must(H5Sclose(space));
}

static void write_type(const char *name, hid_t type) {
#ifdef REAL_HDF5
    print_type(name, "from-file", type_from_file(type));
    print("type", name, "in-file-4", type_in_file(type, 4, bytes));
    print("type", name, "in-file-8", type_in_file(type, 8, bytes));
#endif
    print_type(name, "default", type);
}

/* Numbers that are equal for equal selections of one rank. The rest of `numbers` is zeroed. */
static void describe_selection(hid_t space, hsize_t numbers[MOST_NUMBERS]) {
    int rank = (int)must(H5Sget_simple_extent_ndims(space));
    H5S_sel_type selected = H5Sget_select_type(space);
    memset(numbers, 0, MOST_NUMBERS * sizeof *numbers);
    *numbers++ = (hsize_t)must(selected);
    if (selected == H5S_SEL_HYPERSLABS && must(H5Sis_regular_hyperslab(space))) {
        hsize_t *stride = numbers + rank, *count = stride + rank, *block = count + rank;
        must(H5Sget_regular_hyperslab(space, numbers, stride, count, block));
        for (int i = 0; i < rank; i++) {
            if (count[i] != 1 && (count[i] == H5S_UNLIMITED || stride[i] != block[i])) continue;
            block[i] *= count[i];
            count[i] = stride[i] = 1;
        }
        return;
    }
    *numbers++ = (hsize_t)must(H5Sget_select_npoints(space));
    if (selected == H5S_SEL_POINTS) {
        require(numbers[-1] * (hsize_t)rank < MOST_NUMBERS - 2);
        must(H5Sget_select_elem_pointlist(space, 0, numbers[-1], numbers));
    } else if (selected == H5S_SEL_HYPERSLABS) {
        hsize_t blocks = (hsize_t)must(H5Sget_select_hyper_nblocks(space));
        require(2 * blocks * (hsize_t)rank < MOST_NUMBERS - 2);
        must(H5Sget_select_hyper_blocklist(space, 0, blocks, numbers));
    }
}

static void check_space(hid_t decoded) {
    hsize_t found[MOST_NUMBERS], wanted[MOST_NUMBERS];
    require(H5Sget_simple_extent_type(decoded) == H5Sget_simple_extent_type(expected));
    require(H5Sextent_equal(decoded, expected) > 0);
    describe_selection(decoded, found);
    describe_selection(expected, wanted);
    require(memcmp(found, wanted, sizeof found) == 0);
    must(H5Sclose(decoded));
}

static void check_type(hid_t decoded) {
    require(H5Tequal(decoded, expected) > 0);
    must(H5Tclose(decoded));
}

static void keep_if_named(const char *name, hid_t id) {
    if (strcmp(name, sample) == 0) expected = id;
    else must(H5Idec_ref(id));
}

/* Each encoding ends where the readable memory does, so a decoder that reads on crashes. */
static void read_lines(void) {
    unsigned char *end = mmap(NULL, 2 * ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    int lines = 0;
    require(end != MAP_FAILED && mprotect(end += ROOM, ROOM, PROT_NONE) == 0);
    for (; scanf("%15s %63s %63s %65535s", kind, sample, form, (char *)bytes) == 4; lines++) {
        size_t size = strlen((char *)bytes) / 2;
        unsigned char *start = end - size;
        int is_space = strcmp(kind, "space") == 0;
        for (size_t i = 0; i < size; i++) sscanf((char *)bytes + 2 * i, "%2hhx", start + i);
        expected = H5I_INVALID_HID;
        (is_space ? each_space : each_type)(keep_if_named);
        must(expected);
        if (is_space) {
            check_space(must(H5Sdecode(start)));
#ifndef REAL_HDF5
            check_space(must(h5slab_decode_space(start, size)));
#endif
        } else {
#if H5_VERSION_GE(2, 0, 0)
            check_type(must(H5Tdecode1(start)));
            check_type(must(H5Tdecode2(start, size)));
#else
            check_type(must(H5Tdecode(start)));
#endif
        }
        must(H5Idec_ref(expected));
    }
    printf("%d\n", lines);
}

int main(int argc, char **argv) {
    require(argc == 2);
    if (strcmp(argv[1], "write") == 0) {
        each_space(write_space);
        each_type(write_type);
    } else {
        read_lines();
    }
    return 0;
}
