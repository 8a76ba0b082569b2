/* Programs that try the conditions under which a call is collective. Those whose names start with
 * ok_ are correct.
 *
 *     scenes SCENE... */
#define _DEFAULT_SOURCE /* usleep, symlink */
#include <unistd.h>

#include "program.h"

static bool is_odd;

static hid_t create_with(const char *name, hid_t fapl) {
    hid_t file = OK(H5Fcreate(name, H5F_ACC_TRUNC, DEFAULT, fapl));
    OK(H5Pclose(fapl));
    return file;
}

static hid_t create(void) { return create_with("scene.h5", mpio_list(MPI_COMM_WORLD)); }

static hid_t create_weak(void) {
    hid_t fapl = mpio_list(MPI_COMM_WORLD);
    OK(H5Pset_fclose_degree(fapl, H5F_CLOSE_WEAK));
    return create_with("scene.h5", fapl);
}

static hid_t group_in(hid_t where, const char *name) { return OK(H5Gcreate2(where, name, DEFAULT, DEFAULT, DEFAULT)); }

static hid_t dataset_in(hid_t where, const char *name) {
    return OK(H5Dcreate2(where, name, H5T_NATIVE_INT, H5Screate(H5S_SCALAR), DEFAULT, DEFAULT, DEFAULT));
}

static void write_to(hid_t dataset, hid_t dxpl) {
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, dxpl, (int[]){1}));
}

static hid_t own_cache(void) {
    hid_t dapl = H5Pcreate(H5P_DATASET_ACCESS);
    OK(H5Pset_chunk_cache(dapl, 7, is_odd ? 2000 : 1000, 0.5));
    return dapl;
}

/* The first two ranks have one communicator, and the others another. */
static MPI_Comm half(void) {
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, rank >= 2, -rank, &comm);
    return comm;
}

static void ok_halves(void) {
    hid_t all = create(), own = create_with(rank < 2 ? "low.h5" : "high.h5", mpio_list(half()));
    if (rank < 2) OK(H5Gclose(group_in(own, "only_low")));
    OK(H5Gclose(group_in(all, "both")));
    OK(H5Dclose(dataset_in(own, rank < 2 ? "low" : "high")));
    OK(H5Fclose(own)), OK(H5Fclose(all));
}

static void ok_own_files(void) {
    char name[] = {(char)('a' + rank), 0};
    hid_t all = create(), own = create_with(name, is_odd ? mpio_list(MPI_COMM_SELF) : H5Pcreate(H5P_FILE_ACCESS));
    for (int i = 0; i <= rank; i++, name[0]++) OK(H5Gclose(group_in(own, name)));
    OK(H5Gclose(group_in(all, "shared")));
    if (!is_odd) OK(H5Ocopy(all, "shared", own, "copy", DEFAULT, DEFAULT));
    OK(H5Fclose(own)), OK(H5Fclose(all));
}

static void ok_references(void) {
    hid_t file = create(), one = dataset_in(file, "one"), two = dataset_in(file, "two");
    if (is_odd) OK(H5Fclose(H5Iget_file_id(one))), OK(H5Iinc_ref(file)), OK(H5Idec_ref(file));
    OK(H5Dclose(is_odd ? one : two)), OK(H5Oclose(is_odd ? two : one));
    OK(is_odd ? H5Idec_ref(file) : H5Fclose(file));
}

static void ok_weak(void) {
    hid_t file = create_weak(), data = dataset_in(file, "data");
    if (is_odd) OK(H5Dclose(data));
    OK(H5Fclose(file));
    if (!is_odd) OK(H5Fclose(H5Iget_file_id(data))), OK(H5Dclose(data));
}

static void ok_other_names(void) {
    hid_t file = create_with(is_odd ? "./scene.h5" : "scene.h5", mpio_list(MPI_COMM_WORLD)), group = group_in(file, "group");
    OK(H5Dclose(is_odd ? dataset_in(group, "./data") : dataset_in(file, "//group/data")));
    OK(H5Lcreate_hard(file, "group/data", file, "alias", DEFAULT, DEFAULT));
    hid_t data = OK(H5Oopen(file, is_odd ? "alias" : "group/data", DEFAULT)), again = OK(H5Freopen(file));
    write_to(data, collective_list());
    OK(H5Gclose(group_in(is_odd ? again : file, "second")));
    OK(H5Dclose(data)), OK(H5Gclose(group)), OK(H5Fclose(again)), OK(H5Fclose(file));
}

static void ok_external_link(void) {
    hid_t far = create_with("far.h5", mpio_list(MPI_COMM_WORLD)), file = create_weak();
    OK(H5Gclose(group_in(far, "group"))), OK(H5Fclose(far));
    OK(H5Lcreate_external("far.h5", "group", file, "link", DEFAULT, DEFAULT));
    hid_t group = OK(H5Gopen2(file, "link", DEFAULT));
    if (is_odd) OK(H5Fclose(H5Iget_file_id(group)));
    OK(H5Dclose(dataset_in(group, "data"))), OK(H5Gclose(group)), OK(H5Fclose(file));
}

static void ok_only_read(void) {
    hid_t file = create();
    OK(H5Dclose(dataset_in(file, "data")));
    hid_t data = OK(H5Dopen2(file, "data", own_cache()));
    OK(H5Dread(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, collective_list(), &(int){0}));
    if (is_odd) write_to(data, DEFAULT);
    OK(H5Dclose(data)), OK(H5Fclose(file));
}

static void ok_own_chunks(void) {
    hid_t file = create(), dcpl = H5Pcreate(H5P_DATASET_CREATE), line = H5Screate_simple(1, (hsize_t[]){9}, NULL);
    OK(H5Pset_chunk(dcpl, 1, (hsize_t[]){1}));
    hid_t data = OK(H5Dcreate2(file, "data", H5T_NATIVE_INT, line, DEFAULT, dcpl, DEFAULT));
    OK(H5Dwrite_chunk(data, DEFAULT, 0, (hsize_t[]){(hsize_t)rank}, sizeof rank, &rank));
    OK(H5Dclose(data)), OK(H5Fclose(file));
}

static void ok_restart(void) {
    group_in(create(), "left_open");
    OK(H5close());
    hid_t own = create_with((char[]){(char)('a' + rank), 0}, mpio_list(MPI_COMM_SELF));
    if (is_odd) OK(H5Gclose(group_in(own, "alone")));
    OK(H5Fclose(own));
}

static void ok_left_open(void) { group_in(create(), "group"); }

static void ok_finishes_early(void) {
    OK(H5Fclose(create()));
    if (is_odd) usleep(1500000);
}

/* Two names of one file, and a link to a file that is yet to be made. */
static void ok_linked_names(void) {
    if (rank == 0) OK(symlink("scene.h5", "soft.h5"));
    MPI_Barrier(MPI_COMM_WORLD);
    OK(H5Fclose(create_with(is_odd ? "soft.h5" : "scene.h5", mpio_list(MPI_COMM_WORLD))));
    if (rank == 0) OK(link("scene.h5", "hard.h5"));
    MPI_Barrier(MPI_COMM_WORLD);
    OK(H5Fclose(H5Fopen(is_odd ? "ufs:hard.h5" : "ufs:scene.h5", H5F_ACC_RDWR, mpio_list(MPI_COMM_WORLD))));
}

/* Has /data and /plain. The chunks of /data have an index of the oldest kind, or one with a header. */
static hid_t with_collective_reads(H5F_libver_t format) {
    hid_t fapl = mpio_list(MPI_COMM_WORLD), dcpl = H5Pcreate(H5P_DATASET_CREATE), line = H5Screate_simple(1, (hsize_t[]){4}, (hsize_t[]){H5S_UNLIMITED});
    OK(H5Pset_all_coll_metadata_ops(fapl, true)), OK(H5Pset_libver_bounds(fapl, format, H5F_LIBVER_LATEST));
    OK(H5Pset_chunk(dcpl, 1, (hsize_t[]){2}));
    hid_t file = create_with("scene.h5", fapl);
    OK(H5Dclose(H5Dcreate2(file, "data", H5T_NATIVE_INT, line, DEFAULT, dcpl, DEFAULT)));
    OK(H5Dclose(dataset_in(file, "plain"))), OK(H5Fflush(file, H5F_SCOPE_LOCAL));
    return file;
}

/* None of this reads metadata together. */
static void ok_alone_with_collective_reads(void) {
    hid_t file = with_collective_reads(H5F_LIBVER_EARLIEST), data = OK(H5Dopen2(file, "data", DEFAULT));
    hid_t plain = OK(H5Dopen2(file, "plain", DEFAULT));
    hid_t number = OK(H5Acreate2(plain, "number", H5T_NATIVE_INT, H5Screate(H5S_SCALAR), DEFAULT, DEFAULT));
    int values[4] = {0};
    OK(H5Fflush(file, H5F_SCOPE_LOCAL));
    if (is_odd) {
        OK(H5Dwrite(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, values));
        OK(H5Dread(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, values));
        OK(H5Dread(plain, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, values));
        OK(H5Dget_storage_size(plain)), OK(H5Iget_name(data, NULL, 0)), OK(H5Aread(number, H5T_NATIVE_INT, values));
        OK(H5Fget_info2(file, &(H5F_info2_t){0})), OK(H5Drefresh(plain));
    }
    OK(H5Aclose(number)), OK(H5Dclose(data)), OK(H5Dclose(plain)), OK(H5Fclose(file));
}

static void indexed_write_alone(void) {
    hid_t data = OK(H5Dopen2(with_collective_reads(H5F_LIBVER_LATEST), "data", DEFAULT));
    if (is_odd) H5Dwrite(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, (int[4]){0});
}

static herr_t ask_about(hid_t group, const char *name, const H5L_info2_t *info, void *data) {
    (void)info, (void)data;
    return is_odd ? H5Oget_info_by_name3(group, name, &(H5O_info2_t){0}, H5O_INFO_BASIC, DEFAULT) : 0;
}

static void asked_in_a_callback(void) {
    hid_t file = with_collective_reads(H5F_LIBVER_LATEST);
    group_in(group_in(file, "outer"), "inner");
    H5Literate_by_name2(file, "outer", H5_INDEX_NAME, H5_ITER_INC, NULL, ask_about, NULL, DEFAULT);
}

static void asked_with_a_list(void) {
    hid_t file = create(), lapl = H5Pcreate(H5P_LINK_ACCESS);
    OK(H5Pset_all_coll_metadata_ops(lapl, is_odd));
    H5Lexists(file, "data", lapl);
}

typedef enum { ALIKE, UNLIKE, AFTER_A_FLUSH, WITH_A_WRITE } turns_t;

static void take_files_in_turn(turns_t turns) {
    hid_t files[] = {create(), create_with("other.h5", mpio_list(MPI_COMM_WORLD))};
    hid_t data[] = {dataset_in(files[0], "data"), dataset_in(files[1], "data")};
    for (int i = 0; i < 2 && turns == AFTER_A_FLUSH; i++) OK(H5Fflush(files[i], H5F_SCOPE_LOCAL));
    for (int i = 0; i < 2; i++) {
        int at = i ^ is_odd;
        if (turns == WITH_A_WRITE) write_to(data[at], collective_list());
        OK(H5Gclose(group_in(files[at], "one")));
        if (at == 0) OK(H5Gclose(group_in(files[at], turns == UNLIKE && is_odd ? "odd" : "two")));
    }
    for (int i = 0; i < 2; i++) OK(H5Dclose(data[i])), OK(H5Fclose(files[i]));
}

static void files_in_turn(void) { take_files_in_turn(ALIKE); }
static void files_in_turn_unlike(void) { take_files_in_turn(UNLIKE); }
static void files_in_turn_after_a_flush(void) { take_files_in_turn(AFTER_A_FLUSH); }
static void files_in_turn_with_a_write(void) { take_files_in_turn(WITH_A_WRITE); }

static void open_with_own_cache(unsigned flags) {
    hid_t fapl = mpio_list(MPI_COMM_WORLD);
    H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    OK(H5Fclose(create())), OK(H5Pget_mdc_config(fapl, &config));
    config.max_size += (size_t)rank;
    OK(H5Pset_mdc_config(fapl, &config)), OK(H5Fclose(H5Fopen("scene.h5", flags, fapl)));
}

static void cache_of_a_reader(void) { open_with_own_cache(H5F_ACC_RDONLY); }
static void cache_of_a_writer(void) { open_with_own_cache(H5F_ACC_RDWR); }

static void own_buffers(void) {
    hid_t file = create(), data = dataset_in(file, "data"), dxpl = collective_list();
    for (size_t size = 1000; size < 4000; size += 1000) OK(H5Pset_buffer(dxpl, size + (size_t)rank, NULL, NULL)), write_to(data, dxpl);
    OK(H5Dclose(data)), OK(H5Fclose(file));
}

static void failure_then_barrier(void) {
    hid_t file = create();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    if (is_odd) H5Dopen2(file, "missing", DEFAULT), MPI_Barrier(MPI_COMM_WORLD);
    group_in(file, "group");
}

/* HDF5 closes the file when MPI ends, and the ranks then disagree on what to write. */
static void hang_in_finalize(void) {
    hid_t file = create(), old = dataset_in(file, "old");
    write_to(old, collective_list());
    if (!is_odd) OK(H5Dclose(old));
    OK(H5Ldelete(file, "old", DEFAULT)), write_to(dataset_in(file, "new"), collective_list());
}

static void ok_works_after_mpi(void) {
    create(), MPI_Finalize();
    usleep(1500000), exit(0);
}

static void slow(void) {
    hid_t file = create();
    if (is_odd) usleep(2500000);
    OK(H5Gclose(group_in(file, "late"))), OK(H5Fclose(file));
}

static void three_ways(void) {
    hid_t file = create();
    if (is_odd) MPI_Barrier(MPI_COMM_WORLD);
    rank ? group_in(file, "group") : dataset_in(file, "data");
}

static void wrong_half(void) { group_in(create_with(rank < 2 ? "low.h5" : "high.h5", mpio_list(half())), is_odd ? "odd" : "even"); }

static void wrong_file(void) {
    hid_t one = create(), other = create_with("other.h5", mpio_list(MPI_COMM_WORLD));
    group_in(is_odd ? other : one, "group");
}

static void wrong_dataset(void) {
    hid_t file = create(), one = dataset_in(file, "one"), two = dataset_in(file, "two"), types[] = {H5T_NATIVE_INT, H5T_NATIVE_INT};
    H5Dwrite_multi(2, (hid_t[]){is_odd ? two : one, is_odd ? one : two}, types, (hid_t[]){H5S_ALL, H5S_ALL},
                   (hid_t[]){H5S_ALL, H5S_ALL}, collective_list(), (const void *[]){&rank, &rank});
}

static void write_through(hid_t dapl) {
    hid_t file = create();
    OK(H5Dclose(dataset_in(file, "data")));
    hid_t data = OK(H5Dopen2(file, "data", dapl));
    write_to(data, collective_list());
    OK(H5Dclose(data)), OK(H5Fclose(file));
}

static void wrong_cache(void) { write_through(own_cache()); }

static void wrong_prefix(void) {
    hid_t dapl = H5Pcreate(H5P_DATASET_ACCESS);
    OK(H5Pset_efile_prefix(dapl, is_odd ? "odd" : "even"));
    write_through(dapl);
}

static void wrong_name(void) { create_with(is_odd ? "odd.h5" : "even.h5", mpio_list(MPI_COMM_WORLD)); }

static void own_names(void) { group_in(create(), (char[]){(char)('a' + rank), 0}); }

static void no_driver(void) {
    hid_t fapl = mpio_list(MPI_COMM_WORLD);
    H5Fcreate(is_odd ? "own.h5" : "scene.h5", H5F_ACC_TRUNC, DEFAULT, is_odd ? DEFAULT : fapl);
}

static void first_call_alone(void) {
    if (!is_odd) create();
    MPI_Barrier(half());
}

static void object_left_open(void) {
    hid_t file = create(), data = dataset_in(file, "data");
    if (!is_odd) OK(H5Dclose(data));
    H5Fclose(file);
}

static void last_object_alone(void) {
    hid_t file = create_weak(), data = dataset_in(file, "data");
    OK(H5Fclose(file));
    if (!is_odd) OK(H5Dclose(data));
}

static void extra_reference(void) {
    hid_t file = create();
    if (is_odd) OK(H5Iinc_ref(file));
    OK(H5Fclose(file));
}

static void library_closed_alone(void) {
    create();
    if (is_odd) H5close();
}

static herr_t add_to(hid_t group, const char *name, const H5L_info2_t *info, void *data) {
    (void)name, (void)info, (void)data;
    return group_in(group, is_odd ? "odd" : "even"), 1;
}

static void in_a_callback(void) {
    hid_t file = create();
    group_in(group_in(file, "outer"), "inner");
    H5Literate_by_name2(file, "outer", H5_INDEX_NAME, H5_ITER_INC, NULL, add_to, NULL, DEFAULT);
}

int main(int argc, char **argv) {
    start();
    is_odd = rank == ranks - 1;
    for (int i = 1; i < argc; i++) {
#define SCENE(name) !strcmp(argv[i], #name) ? name() :
        SCENE(ok_halves) SCENE(ok_own_files) SCENE(ok_references) SCENE(ok_weak) SCENE(ok_other_names)
        SCENE(ok_external_link) SCENE(ok_only_read) SCENE(ok_own_chunks) SCENE(ok_restart) SCENE(ok_left_open) SCENE(ok_finishes_early)
        SCENE(slow) SCENE(three_ways) SCENE(wrong_half) SCENE(wrong_file) SCENE(wrong_dataset)
        SCENE(wrong_cache) SCENE(wrong_name) SCENE(own_names) SCENE(no_driver) SCENE(first_call_alone) SCENE(object_left_open)
        SCENE(last_object_alone) SCENE(extra_reference) SCENE(library_closed_alone) SCENE(in_a_callback)
        SCENE(ok_linked_names) SCENE(ok_alone_with_collective_reads) SCENE(ok_works_after_mpi) SCENE(indexed_write_alone)
        SCENE(asked_in_a_callback) SCENE(asked_with_a_list) SCENE(files_in_turn) SCENE(files_in_turn_unlike)
        SCENE(files_in_turn_after_a_flush) SCENE(files_in_turn_with_a_write) SCENE(cache_of_a_reader) SCENE(cache_of_a_writer)
        SCENE(own_buffers) SCENE(wrong_prefix) SCENE(failure_then_barrier) SCENE(hang_in_finalize)
        abort();
    }
    return MPI_Finalize();
}
