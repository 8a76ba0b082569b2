/* Types, dataspaces and attribute values that the last rank gives in another way than the others.
 *
 *     values same|different FILE
 *
 * Before each different one, rank 0 prints "expect" and the words that the report must have. */
#include <math.h>

#include "program.h"

static bool is_odd;
static hid_t file, scalar;

typedef struct {
    char flag;
    double x;
    char name[8];
} record_t;

static hid_t text_type(size_t size) {
    hid_t type = H5Tcopy(H5T_C_S1);
    OK(H5Tset_size(type, size));
    return type;
}

static hid_t record_type(bool is_backwards) {
    const char *names[] = {"flag", "x", "name"};
    size_t offsets[] = {offsetof(record_t, flag), offsetof(record_t, x), offsetof(record_t, name)};
    hid_t types[] = {H5T_NATIVE_CHAR, H5T_NATIVE_DOUBLE, text_type(8)}, type = H5Tcreate(H5T_COMPOUND, sizeof(record_t));
    for (int i = 0, m = is_backwards ? 2 : 0; i < 3; i++, m += is_backwards ? -1 : 1)
        OK(H5Tinsert(type, names[m], offsets[m], types[m]));
    return type;
}

static hid_t enum_type(bool is_backwards) {
    hid_t type = H5Tenum_create(H5T_NATIVE_INT);
    for (int i = 0, value = is_backwards; i < 2; i++, value = !value) OK(H5Tenum_insert(type, value ? "on" : "off", &value));
    return type;
}

/* With this rank's own bytes in the padding, and after the end of the name. */
static record_t *records(double second_x) {
    static record_t two[2];
    memset(two, 'a' + rank, sizeof two);
    for (int i = 0; i < 2; i++) two[i].flag = 1, two[i].x = i ? second_x : 1, strcpy(two[i].name, "abc");
    return two;
}

static char *own_copy(const char *text) { return strcpy((char *)malloc(1000) + rank, text); }

static void write_value(hid_t stored, hid_t memory, hsize_t count, const void *values) {
    static char name[] = "a";
    hid_t attribute = OK(H5Acreate2(file, name, stored, H5Screate_simple(1, &count, NULL), DEFAULT, DEFAULT));
    OK(H5Awrite(attribute, memory, values));
    OK(H5Aclose(attribute));
    name[0]++;
}

static void create_filled(const char *name, hid_t type, hid_t given, const void *fill) {
    hid_t dcpl = H5Pcreate(H5P_DATASET_CREATE);
    OK(H5Pset_fill_value(dcpl, given, fill));
    OK(H5Pset_obj_track_times(dcpl, false));
    OK(H5Dclose(H5Dcreate2(file, name, type, H5Screate(H5S_NULL), DEFAULT, is_odd ? H5Pcopy(dcpl) : dcpl, DEFAULT)));
}

static void write_reference(const char *target) {
    H5R_ref_t reference;
    memset(&reference, rank, sizeof reference);
    OK(H5Rcreate_object(file, target, DEFAULT, &reference));
    write_value(H5T_STD_REF, H5T_STD_REF, 1, &reference);
    OK(H5Rdestroy(&reference));
}

static void same(void) {
    hid_t list = H5Tvlen_create(H5T_NATIVE_INT), text = text_type(H5T_VARIABLE), real = H5T_NATIVE_DOUBLE;
    write_value(record_type(is_odd), record_type(!is_odd), 2, records(2));
    write_value(H5Tarray_create2(record_type(is_odd), 1, (hsize_t[]){2}),
                H5Tarray_create2(record_type(false), 1, (hsize_t[]){2}), 1, records(2));
    write_value(enum_type(is_odd), enum_type(false), 2, (int[]){1, 0});
    write_value(real, is_odd ? H5T_NATIVE_INT : real, 1, is_odd ? (void *)(int[]){7} : (double[]){7});
    write_value(H5T_NATIVE_FLOAT, real, 1, (double[]){is_odd ? 0.1 : 0.1f});
    write_value(real, real, 1, (double[]){NAN});
    write_value(text, text, 2, (char *[]){own_copy("one"), own_copy("")});
    write_value(list, list, 2, (hvl_t[]){{1, own_copy("abcd")}, {0, own_copy("")}});
    write_reference("one");

    long double wide;
    memset(&wide, rank, sizeof wide);
    *(volatile long double *)&wide = 1.5;
    write_value(H5T_NATIVE_LDOUBLE, H5T_NATIVE_LDOUBLE, 1, &wide);

    hid_t only_flag = H5Tcreate(H5T_COMPOUND, 1);
    OK(H5Tinsert(only_flag, "flag", 0, H5T_NATIVE_CHAR));
    write_value(only_flag, record_type(false), 2, records(rank));

    create_filled("padded", record_type(is_odd), record_type(false), records(2));
    create_filled("converted", real, is_odd ? H5T_NATIVE_INT : real, is_odd ? (void *)(int[]){7} : (double[]){7});
    create_filled("text", text, text, (char *[]){own_copy("none")});

    hid_t space = H5Screate_simple(1, (hsize_t[]){9}, is_odd ? (hsize_t[]){9} : NULL);
    OK(H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){(hsize_t)rank}));
    OK(H5Dclose(H5Dcreate2(file, "selected", real, space, DEFAULT, is_odd ? H5Pcreate(H5P_DATASET_CREATE) : DEFAULT, DEFAULT)));
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){2}, NULL, (hsize_t[]){is_odd ? 1 : 4}, (hsize_t[]){is_odd ? 4 : 1}));
    OK(H5Rcreate(&(hobj_ref_t){0}, file, "selected", H5R_OBJECT, space));
    OK(H5Rcreate(&(hdset_reg_ref_t){{0}}, file, "selected", H5R_DATASET_REGION, space));
}

static void expect(const char *words) {
    if (rank == 0) fprintf(stderr, "expect %s\n", words);
}

/* The name is taken, so HDF5 refuses the call on every rank and the file stays whole. */
static void try_to_create(hid_t type, hid_t space) {
    H5E_BEGIN_TRY { H5Dcreate2(file, "one", type, space, DEFAULT, DEFAULT, DEFAULT); } H5E_END_TRY
}

static void different(void) {
    hid_t list = H5Tvlen_create(H5T_NATIVE_INT), text = text_type(H5T_VARIABLE), real = H5T_NATIVE_DOUBLE;
    static int many[5000];
    many[4321] = is_odd;
    expect("value[4321]: | ranks 0-1: 0 | rank 2: 1");
    write_value(H5T_NATIVE_INT, H5T_NATIVE_INT, 5000, many);
    expect("value.x[1]: | ranks 0-1: 2 | rank 2: 2.0000000000000004");
    write_value(record_type(false), record_type(false), 2, records(is_odd ? nextafter(2, 3) : 2));
    expect("ranks 0-1: 0 | rank 2: -0");
    write_value(real, real, 1, (double[]){is_odd ? -0.0 : 0.0});
    expect("rank 0: 0 | rank 1: 1 | rank 2: 2");
    write_value(H5T_STD_U64BE, H5T_NATIVE_INT, 1, &rank);
    expect("ranks 0, 2: \"off\" | rank 1: \"on\"");
    write_value(enum_type(false), enum_type(false), 1, (int[]){rank % 2});
    expect("value[1]: | \"%s%n\" | rank 2: \"a\\x0abc\"");
    write_value(text, text, 2, (const char *[]){"same", is_odd ? "a\nbc" : "%s%n"});
    expect("value[2]: | ranks 0-1: 3 | rank 2: 4");
    write_value(list, list, 2, (hvl_t[]){{1, (int[]){1}}, {2, (int[]){2, 3 + is_odd}}});
    expect("rank 2: reference");
    write_reference(is_odd ? "two" : "one");

    expect("H5T_STD_I32LE | rank 2: integer H5T_STD_I32BE");
    try_to_create(is_odd ? H5T_STD_I32BE : H5T_STD_I32LE, scalar);
    expect("H5T_STD_I32LE | rank 2: integer H5T_STD_U32LE");
    try_to_create(is_odd ? H5T_STD_U32LE : H5T_STD_I32LE, scalar);
    hid_t pair = H5Tcreate(H5T_COMPOUND, 16), committed = H5Tcopy(real), wide_text = text_type(4);
    OK(H5Tinsert(pair, "x", is_odd ? 8 : 0, real));
    expect("\"x\" at 0 | \"x\" at 8");
    try_to_create(pair, scalar);
    OK(H5Tset_cset(wide_text, is_odd ? H5T_CSET_UTF8 : H5T_CSET_ASCII));
    expect("ASCII | UTF-8");
    try_to_create(wide_text, scalar);
    OK(H5Tcommit2(file, "type", committed, DEFAULT, DEFAULT, DEFAULT));
    expect("committed");
    try_to_create(is_odd ? committed : real, scalar);
    OK(H5Tclose(committed));
    expect("ranks 0-1: dims 4 | rank 2: dims 4, maxdims unlimited");
    try_to_create(real, H5Screate_simple(1, (hsize_t[]){4}, (hsize_t[]){is_odd ? H5S_UNLIMITED : 4}));
    expect("ranks 0-1: scalar | rank 2: null");
    try_to_create(real, is_odd ? H5Screate(H5S_NULL) : scalar);
    expect("not a datatype | not a dataspace");
    try_to_create(is_odd ? -1 : real, is_odd ? real : scalar);
}

int main(int argc, char **argv) {
    start();
    is_odd = rank == ranks - 1, scalar = H5Screate(H5S_SCALAR);
    file = OK(H5Fcreate(argv[argc - 1], H5F_ACC_TRUNC, DEFAULT, mpio_list(MPI_COMM_WORLD)));
    OK(H5Gclose(H5Gcreate2(file, "one", DEFAULT, DEFAULT, DEFAULT)));
    OK(H5Gclose(H5Gcreate2(file, "two", DEFAULT, DEFAULT, DEFAULT)));
    strcmp(argv[1], "same") ? different() : same();
    OK(H5Fclose(file));
    return MPI_Finalize();
}
