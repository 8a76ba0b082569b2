/* Programs that lose data with no failed call. Those whose names start with ok_ lose none.
 *
 *     losses SCENE */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "program.h"

#define INT H5T_NATIVE_INT
#define WORLD MPI_COMM_WORLD
enum { N = 100000 };

static bool is_odd;
static int reductions, others;

/* With NO_LOCKS set, the file system refuses locks, as Lustre may. */
int fcntl(int file, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (getenv("NO_LOCKS") && (command == F_OFD_SETLK || command == F_OFD_GETLK)) return errno = ENOSYS, -1;
    return (int)syscall(SYS_fcntl, file, command, argument);
}

/* HDF5 makes no reduction of this kind, so these are the checker's. */
int MPI_Iallreduce(const void *own, void *all, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm, MPI_Request *request) {
    int size;
    MPI_Type_size(type, &size);
    count * size == 88 ? reductions++ : others++;
    return PMPI_Iallreduce(own, all, count, type, op, comm, request);
}

/* ---- Handles ---- */

static hid_t serial_list(void) {
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS);
    OK(H5Pset_file_locking(fapl, false, true));
    return fapl;
}

static hid_t create(void) { return OK(H5Fcreate("loss.h5", H5F_ACC_TRUNC, DEFAULT, mpio_list(WORLD))); }
static hid_t reopen(hid_t fapl) { return OK(H5Fopen("loss.h5", H5F_ACC_RDWR, fapl)); }
static void make_file(void) { OK(H5Fclose(create())), MPI_Barrier(WORLD); }

static hid_t own_group(hid_t file) {
    char name[16];
    snprintf(name, sizeof name, "rank%d", rank);
    return OK(H5Gcreate2(file, name, DEFAULT, DEFAULT, DEFAULT));
}

static void in_turns(void (*work)(void)) {
    for (int turn = 0; turn < ranks; turn++) {
        if (turn == rank) work();
        MPI_Barrier(WORLD);
    }
}

static void append(void) {
    hid_t file = reopen(rank % 2 ? mpio_list(MPI_COMM_SELF) : serial_list());
    OK(H5Gclose(own_group(file))), OK(H5Fclose(file));
}

static void ok_turns(void) { make_file(), in_turns(append); }

/* The reference keeps the file open, and a call that the checker does not see closes it. */
static void append_with_reference(void) {
    hid_t file = reopen(serial_list());
    H5R_ref_t reference;
    OK(H5Rcreate_object(file, "/", DEFAULT, &reference)), OK(H5Fclose(file)), OK(H5Rdestroy(&reference));
}

static void ok_turns_with_references(void) { make_file(), in_turns(append_with_reference), in_turns(append_with_reference); }

/* HDF5's own lock makes the ranks take turns. */
static void ok_turns_by_lock(void) {
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS), file;
    make_file(), OK(H5Pset_file_locking(fapl, true, false)), H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    while ((file = H5Fopen("loss.h5", H5F_ACC_RDWR, fapl)) < 0) usleep(100);
    OK(H5Gclose(own_group(file))), usleep(20000), OK(H5Fclose(file));
}

static void append_and_leak(void) {
    hid_t file = reopen(serial_list());
    own_group(file), OK(H5Fclose(file));
}

static void turns_with_a_leak(void) { make_file(), in_turns(append_and_leak); }

static void ok_twice_in_one_process(void) {
    make_file();
    if (!is_odd) return;
    hid_t one = reopen(serial_list()), two = reopen(serial_list()), three = OK(H5Freopen(one));
    OK(H5Fclose(one)), OK(H5Gclose(own_group(two))), OK(H5Fclose(two)), OK(H5Fclose(three));
}

static void ok_readers_and_copies_in_memory(void) {
    hid_t in_memory = serial_list();
    make_file(), OK(H5Pset_fapl_core(in_memory, 4096, false));
    hid_t file = is_odd ? OK(H5Fopen("loss.h5", H5F_ACC_RDONLY, mpio_list(MPI_COMM_SELF))) : reopen(in_memory);
    MPI_Barrier(WORLD), OK(H5Fclose(file));
}

/* The name is the same, but the first file has been moved away. */
static void ok_replaced(void) {
    hid_t file = create();
    MPI_Barrier(WORLD);
    if (is_odd) OK(rename("loss.h5", "old.h5")), OK(H5Fclose(H5Fcreate("loss.h5", H5F_ACC_TRUNC, DEFAULT, serial_list())));
    OK(H5Fclose(file));
}

static void second_handle(void) {
    make_file(), OK(symlink("loss.h5", "link.h5") < 0 && errno != EEXIST ? -1 : 0);
    hid_t shared = reopen(mpio_list(WORLD));
    if (is_odd) OK(H5Fclose(H5Fopen("link.h5", H5F_ACC_RDWR, mpio_list(MPI_COMM_SELF))));
    OK(H5Fclose(shared));
}

static void opened_twice(void) {
    make_file();
    hid_t one = reopen(mpio_list(WORLD)), two = reopen(mpio_list(WORLD));
    OK(H5Fclose(two)), OK(H5Fclose(one));
}

static void halves(void) {
    MPI_Comm half;
    make_file(), MPI_Comm_split(WORLD, rank / 2, 0, &half);
    hid_t file = reopen(mpio_list(half));
    MPI_Barrier(WORLD), OK(H5Fclose(file));
}

static void after_mpi(void) {
    make_file(), MPI_Finalize();
    reopen(serial_list()), sleep(2), exit(0);
}

static void killed(void) { create(), MPI_Barrier(WORLD), raise(SIGKILL); }

/* ---- Writes ---- */

static hid_t file, data;
static int values[2 * N];

static hid_t line(hsize_t count) { return H5Screate_simple(1, &count, NULL); }

static hid_t part(hsize_t size, hsize_t first, hsize_t stride, hsize_t count) {
    hid_t space = line(size);
    OK(count ? H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, &stride, &count, NULL) : H5Sselect_none(space));
    return space;
}

static void begin(hsize_t size, H5D_layout_t layout) {
    hid_t dcpl = H5Pcreate(H5P_DATASET_CREATE);
    OK(H5Pset_layout(dcpl, layout));
    data = OK(H5Dcreate2(file = create(), "data", INT, line(size), DEFAULT, dcpl, DEFAULT));
    for (int i = 0; i < 2 * N; i++) values[i] = i;
}

static void end(void) { OK(H5Dclose(data)), OK(H5Fclose(file)); }

static void put(hsize_t first, hsize_t stride, hsize_t count, hid_t dxpl) {
    hsize_t size = (hsize_t)H5Sget_simple_extent_npoints(H5Dget_space(data));
    OK(H5Dwrite(data, INT, line(count), part(size, first, stride, count), dxpl, values));
}

static void one_element_differs(hsize_t count, int at, hid_t dxpl) {
    begin(N, H5D_CONTIGUOUS), values[at] += is_odd, put(0, 1, count, dxpl), end();
}

static void collective_one_element(void) { one_element_differs(N - 1, 77777, collective_list()); }
static void whole_one_element(void) { one_element_differs(N, 77777, DEFAULT); }
static void part_last_element(void) { one_element_differs(N - 1, N - 2, DEFAULT); }

/* Only the last two ranks meet. */
static void collective_pair(void) {
    begin(N, H5D_CONTIGUOUS), values[0] = rank;
    put((hsize_t)(rank - is_odd), (hsize_t)ranks, 10, collective_list()), end();
}

/* Too many ranks for a ballot, of which every second has its neighbour's offset. */
static void collective_neighbours(void) {
    begin(N, H5D_CONTIGUOUS), values[0] = rank, put((hsize_t)(rank / 2 * 10), 1, 10, collective_list()), end();
}

static void second_of_multi(void) {
    begin(N, H5D_CONTIGUOUS), values[0] = rank;
    hid_t both[] = {data, OK(H5Dcreate2(file, "second", INT, line(N), DEFAULT, DEFAULT, DEFAULT))};
    H5Dwrite_multi(2, both, (hid_t[]){INT, INT}, (hid_t[]){line(1), line(1)}, (hid_t[]){part(N, (hsize_t)rank, 1, 1), part(N, 5, 1, 1)},
                   collective_list(), (const void *[]){values, values});
}

static void one_among_many(void) {
    begin(N, H5D_CONTIGUOUS), values[0] = rank;
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < 500; i++) put((hsize_t)(i == 123 && is_odd ? i : 1000 * rank + i), 1, 1, DEFAULT);
        OK(H5Fflush(file, H5F_SCOPE_LOCAL));
    }
    end();
}

static void never_closed(void) { begin(N, H5D_CONTIGUOUS), values[0] = rank, put(3, 1, 2, DEFAULT); }

/* The same values, from other types and other places in memory, and by another description. */
static void ok_same_values(void) {
    static double spread[2 * N];
    begin(N, H5D_CONTIGUOUS);
    for (int i = 0; i < N; i++) spread[2 * i + 1] = i;
    for (int i = 0; i < 4; i++) {
        hsize_t count = N - (hsize_t)(i % 2);
        hid_t dxpl = i < 2 ? DEFAULT : collective_list(), block = line(N);
        OK(H5Sselect_hyperslab(block, H5S_SELECT_SET, (hsize_t[]){0}, NULL, (hsize_t[]){1}, &count));
        if (is_odd)
            OK(H5Dwrite(data, H5T_NATIVE_DOUBLE, part(2 * N, 1, 2, count), block, dxpl, spread));
        else
            OK(H5Dwrite(data, INT, rank ? H5S_BLOCK : H5S_ALL, part(N, 0, 1, count), dxpl, values));
    }
    end();
}

/* The bounds and the counts are equal, and so are the values of the elements that they share. */
static void ok_other_selections(void) {
    begin(N, H5D_CONTIGUOUS);
    hsize_t points[] = {0, (hsize_t)rank + 1, 99}, turned[] = {(hsize_t)is_odd, (hsize_t)!is_odd};
    hid_t listed = line(N), joined = part(N, 0, 99, 2), pair = line(N);
    OK(H5Sselect_elements(listed, H5S_SELECT_SET, 3, points)), OK(H5Sselect_elements(pair, H5S_SELECT_SET, 2, turned));
    OK(H5Sselect_hyperslab(joined, H5S_SELECT_OR, points + 1, NULL, (hsize_t[]){1}, NULL));
    for (int i = 0; i < 2; i++) {
        hid_t dxpl = i ? DEFAULT : collective_list();
        OK(H5Dwrite(data, INT, line(3), listed, dxpl, (int[]){0, rank + 1, 99}));
        OK(H5Dwrite(data, INT, line(3), joined, dxpl, (int[]){0, rank + 1, 99}));
        OK(H5Dwrite(data, INT, line(2), pair, dxpl, (int[]){is_odd, !is_odd}));
    }
    end();
}

/* Only a rank's last write counts, and a collective call comes between the ranks' writes. */
static void ok_overwritten(void) {
    begin(N, H5D_CONTIGUOUS);
    values[0] = rank, put(0, 1, 4, DEFAULT), values[0] = 0, put(0, 1, 4, DEFAULT), values[0] = rank;
    for (int turn = 0; turn < ranks; turn++) {
        OK(H5Fflush(file, H5F_SCOPE_LOCAL));
        if (turn == rank) put(0, 1, 4, DEFAULT);
    }
    end();
}

static void compact_own_parts(void) { begin(100, H5D_COMPACT), values[0] = 5, put((hsize_t)rank, 1, 1, collective_list()), end(); }

static void compact_alone(void) {
    begin(100, H5D_COMPACT), end();
    data = OK(H5Dopen2(file = reopen(mpio_list(WORLD)), "data", DEFAULT));
    if (is_odd) put(0, 1, 100, DEFAULT);
    end();
}

static void ok_compact_in_pieces(void) {
    begin(100, H5D_COMPACT);
    for (int i = 0; i < 100; i++) values[i] = 7;
    is_odd ? (put(1, 2, 50, DEFAULT), put(0, 2, 50, DEFAULT)) : put(0, 1, 100, DEFAULT);
    put(0, 1, 10, collective_list()), end();
}

/* Five calls that agree, with writes that do not meet or that write the same. */
static void ok_one_reduction_each(void) {
    begin(N, H5D_CONTIGUOUS);
    reductions = others = 0, values[0] = rank;
    put(1000 * (hsize_t)rank, 1, 1000, collective_list()), put((hsize_t)rank, (hsize_t)ranks, 1000, collective_list());
    put((hsize_t)rank, 1, 1, DEFAULT), OK(H5Fflush(file, H5F_SCOPE_LOCAL));
    values[0] = 0, put(0, 1, N, DEFAULT), put(0, 1, rank ? 0 : N, collective_list()), end();
    if (reductions != 5 || others) fprintf(stderr, "%d ballots and %d other reductions\n", reductions, others);
}

int main(int argc, char **argv) {
    start();
    is_odd = rank == ranks - 1;
#define SCENE(name) argc > 1 && !strcmp(argv[1], #name) ? name() :
    SCENE(ok_turns) SCENE(ok_turns_with_references) SCENE(ok_turns_by_lock) SCENE(turns_with_a_leak) SCENE(ok_twice_in_one_process)
    SCENE(ok_readers_and_copies_in_memory) SCENE(ok_replaced) SCENE(second_handle) SCENE(opened_twice) SCENE(halves) SCENE(killed)
    SCENE(after_mpi)
    SCENE(collective_one_element) SCENE(whole_one_element) SCENE(part_last_element) SCENE(collective_pair) SCENE(collective_neighbours)
    SCENE(second_of_multi) SCENE(one_among_many) SCENE(never_closed) SCENE(ok_same_values) SCENE(ok_other_selections)
    SCENE(ok_overwritten) SCENE(compact_own_parts) SCENE(compact_alone) SCENE(ok_compact_in_pieces) SCENE(ok_one_reduction_each)
    abort();
    return MPI_Finalize();
}
