/* Programs that try the conditions under which a call is collective. Those whose names start with
 * ok_ are correct.
 *
 *     scenes SCENE... */
#define _DEFAULT_SOURCE /* usleep */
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
    hid_t own = create_with(is_odd ? "odd.h5" : "even.h5", mpio_list(MPI_COMM_SELF));
    if (is_odd) OK(H5Gclose(group_in(own, "alone")));
    OK(H5Fclose(own));
}

static void ok_left_open(void) { group_in(create(), "group"); }

static void ok_finishes_early(void) {
    OK(H5Fclose(create()));
    if (is_odd) usleep(1500000);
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

static void wrong_cache(void) {
    hid_t file = create();
    OK(H5Dclose(dataset_in(file, "data")));
    write_to(H5Dopen2(file, "data", own_cache()), collective_list());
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
        abort();
    }
    return MPI_Finalize();
}
