/* Makes one call of Parallel HDF5, on some ranks or on all, between other work on a file.
 *
 *     calls all|first|last FILE CALL...
 *
 * With +reads among the calls, metadata reads are collective from there on. Run without the checker,
 * it is the experiment that shows whether a call is collective: it hangs, the files differ, or it
 * says that the call has broadcast something. */
#include "program.h"

static hid_t fapl, file, child, group, plain, chunked, attribute, type, unlinked, line, scalar;
static hid_t collective, events, text, note, texts, nameless, child_group, child_data, child_type;
static hdset_reg_ref_t old_region;
static int broadcasts;
static bool is_for_all;
static H5R_ref_t to_object, to_region, to_attribute;
static hobj_ref_t old_reference;
static H5O_info2_t group_info;
static char child_name[FILENAME_MAX];
static int values[8] = {1, 2, 3, 4, 5, 6, 7, 8};

int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
    return broadcasts++, PMPI_Bcast(buffer, count, datatype, root, comm);
}

static hid_t follow_link(const char *name, hid_t from, const void *data, size_t size, hid_t lapl,
                         hid_t dxpl) {
    (void)name, (void)data, (void)size, (void)dxpl;
    return H5Oopen(from, "/", lapl);
}

static void prepare(const char *name, const char *chosen, bool has_collective_reads) {
    hid_t chunks = H5Pcreate(H5P_DATASET_CREATE), integer = H5T_NATIVE_INT;
    fapl = mpio_list(MPI_COMM_WORLD);
    OK(H5Pset_fclose_degree(fapl, H5F_CLOSE_STRONG));
    OK(H5Pset_libver_bounds(fapl, H5F_LIBVER_V110, H5F_LIBVER_LATEST));
    OK(H5Pset_all_coll_metadata_ops(fapl, has_collective_reads));
    snprintf(child_name, sizeof child_name, "%s.child", name);
    line = H5Screate_simple(1, (hsize_t[]){8}, NULL), scalar = H5Screate(H5S_SCALAR);
    hid_t extended = H5Pcreate(H5P_FILE_CREATE);
    OK(H5Pset_file_space_strategy(extended, H5F_FSPACE_STRATEGY_FSM_AGGR, true, 1));
    child = OK(H5Fcreate(child_name, H5F_ACC_TRUNC, extended, fapl));
    OK(H5Dcreate2(child, "data", integer, line, DEFAULT, DEFAULT, DEFAULT));
    OK(H5Tcommit2(child, "type", H5Tcopy(integer), DEFAULT, DEFAULT, DEFAULT));
    OK(H5Gcreate2(child, "group", DEFAULT, DEFAULT, DEFAULT));
    OK(H5Fclose(child));
    file = OK(H5Fcreate(name, H5F_ACC_TRUNC, DEFAULT, fapl));
    collective = collective_list(), events = H5EScreate();

    OK(H5Pset_chunk(chunks, 1, (hsize_t[]){4}));
    OK(H5Pset_deflate(chunks, 1));
    hid_t growing = H5Screate_simple(1, (hsize_t[]){8}, (hsize_t[]){H5S_UNLIMITED});
    group = OK(H5Gcreate2(file, "group", DEFAULT, DEFAULT, DEFAULT));
    plain = OK(H5Dcreate2(file, "plain", integer, line, DEFAULT, DEFAULT, DEFAULT));
    chunked = OK(H5Dcreate2(file, "chunked", integer, growing, DEFAULT, chunks, DEFAULT));
    OK(H5Aclose(H5Acreate2(group, "old", integer, scalar, DEFAULT, DEFAULT)));
    attribute = OK(H5Acreate2(plain, "step", integer, scalar, DEFAULT, DEFAULT));
    OK(H5Tcommit2(file, "type", type = H5Tcopy(integer), DEFAULT, DEFAULT, DEFAULT));
    OK(H5Lcreate_soft("/plain", group, "link", DEFAULT, DEFAULT));
    OK(H5Oincr_refcount(group));
    unlinked = OK(H5Gcreate_anon(file, DEFAULT, DEFAULT));
    OK(H5Olink(unlinked, file, "linked", DEFAULT, DEFAULT));
    OK(H5Rcreate_object(file, "plain", DEFAULT, &to_object));
    OK(H5Rcreate_region(file, "plain", line, DEFAULT, &to_region));
    OK(H5Rcreate_attr(file, "plain", "step", DEFAULT, &to_attribute));
    OK(H5Rcreate(&old_reference, file, "plain", H5R_OBJECT, -1));
    OK(H5Rcreate(&old_region, file, "plain", H5R_DATASET_REGION, line));
    nameless = OK(H5Rdereference2(file, DEFAULT, H5R_OBJECT, &old_reference));
    OK(H5Tset_size(text = H5Tcopy(H5T_C_S1), H5T_VARIABLE));
    note = OK(H5Acreate2(plain, "note", text, scalar, DEFAULT, DEFAULT));
    OK(H5Awrite(note, text, (const char *[]){"words"}));
    texts = OK(H5Dcreate2(file, "texts", text, line, DEFAULT, DEFAULT, DEFAULT));
    OK(H5Dwrite(chunked, integer, H5S_ALL, H5S_ALL, collective, values));
    OK(H5Oget_info3(group, &group_info, H5O_INFO_BASIC));
    OK(H5Lregister(&(H5L_class_t){.version = H5L_LINK_CLASS_T_VERS, .id = H5L_TYPE_UD_MIN + 1,
                                  .trav_func = follow_link}));
    OK(H5Fflush(file, H5F_SCOPE_LOCAL)); /* After it, a collective read communicates again. */
    child = OK(H5Fopen(child_name, H5F_ACC_RDONLY, fapl));
    child_group = OK(H5Gopen2(child, "group", DEFAULT)), child_data = OK(H5Dopen2(child, "data", DEFAULT));
    child_type = OK(H5Topen2(child, "type", DEFAULT));
    if (!strcmp(chosen, "H5Funmount")) OK(H5Fmount(file, "linked", child, DEFAULT));
}

static int64_t closed(hid_t list) { return list < 0 ? list : H5Pclose(list); }

static int64_t freed(herr_t result, MPI_Comm *comm) {
    return result < 0 ? result : MPI_Comm_free(comm);
}

static int64_t destroyed(herr_t result, H5R_ref_t *reference) {
    return result < 0 ? result : H5Rdestroy(reference);
}

static const H5AC_cache_config_t *small_cache(void) {
    static H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    OK(H5Fget_mdc_config(file, &config));
    config.dirty_bytes_threshold = 1024;
    return &config;
}

static H5Z_filter_t registered_filter(void) {
    H5Z_class2_t filter = {.version = H5Z_CLASS_T_VERS, .id = 300, .name = "unused",
                           .filter = (H5Z_func_t)(void (*)(void))abort};
    OK(H5Zregister(&filter));
    return filter.id;
}

#define WITH(after, call, ...) if (!strcmp(chosen, #call)) return after(call(__VA_ARGS__));
#define ONE(call, ...) if (!strcmp(chosen, #call)) return call(__VA_ARGS__);
#define TWO(call, twin, ...) ONE(call, __VA_ARGS__) ONE(twin, __VA_ARGS__, events)
#define BY_NAME H5_INDEX_NAME, H5_ITER_INC
#define BY_INDEX BY_NAME, 0

static herr_t go_on(void) { return 0; }

static int64_t ask(const char *chosen) {
    static long double room[64];
    void *out = room;
    const hsize_t origin[] = {0};
    const unsigned all = H5O_INFO_ALL;
#define VISIT(type) (type)(void (*)(void))go_on, NULL
#define LINK_QUERIES(v)                                                                            \
    ONE(H5Lget_info##v, group, "link", out, DEFAULT)                                               \
    ONE(H5Lget_info_by_idx##v, file, "group", BY_INDEX, out, DEFAULT)                              \
    ONE(H5Literate##v, group, BY_NAME, NULL, VISIT(H5L_iterate##v##_t))                            \
    ONE(H5Literate_by_name##v, file, "group", BY_NAME, NULL, VISIT(H5L_iterate##v##_t), DEFAULT)   \
    ONE(H5Lvisit##v, group, BY_NAME, VISIT(H5L_iterate##v##_t))                                    \
    ONE(H5Lvisit_by_name##v, file, "group", BY_NAME, VISIT(H5L_iterate##v##_t), DEFAULT)
#define OBJECT_QUERIES(v, visit_t, FIELDS)                                                         \
    ONE(H5Oget_info##v, group, out FIELDS)                                                         \
    ONE(H5Oget_info_by_name##v, file, "group", out FIELDS, DEFAULT)                                \
    ONE(H5Oget_info_by_idx##v, file, ".", BY_INDEX, out FIELDS, DEFAULT)                           \
    ONE(H5Ovisit##v, group, BY_NAME, VISIT(visit_t) FIELDS)                                        \
    ONE(H5Ovisit_by_name##v, file, "group", BY_NAME, VISIT(visit_t) FIELDS, DEFAULT)
#define ALL_FIELDS , all
    LINK_QUERIES(1) LINK_QUERIES(2)
    OBJECT_QUERIES(1, H5O_iterate1_t, ) OBJECT_QUERIES(2, H5O_iterate1_t, ALL_FIELDS) OBJECT_QUERIES(3, H5O_iterate2_t, ALL_FIELDS)
    ONE(H5Literate_async, group, BY_NAME, NULL, VISIT(H5L_iterate2_t), events)
    ONE(H5Oget_info_by_name_async, file, "group", out, all, DEFAULT, events)
    ONE(H5Oget_native_info, group, out, H5O_NATIVE_INFO_ALL)
    ONE(H5Oget_native_info_by_name, file, "group", out, H5O_NATIVE_INFO_ALL, DEFAULT)
    ONE(H5Oget_native_info_by_idx, file, ".", BY_INDEX, out, H5O_NATIVE_INFO_ALL, DEFAULT)
    ONE(H5Oexists_by_name, file, "group", DEFAULT)
    ONE(H5Oget_comment, group, out, sizeof room)
    ONE(H5Oget_comment_by_name, file, "group", out, sizeof room, DEFAULT)
    ONE(H5Iget_name, nameless, out, sizeof room)

    ONE(H5Lexists, file, "group", DEFAULT)
    ONE(H5Lexists_async, file, "group", out, DEFAULT, events)
    ONE(H5Lget_val, group, "link", out, sizeof room, DEFAULT)
    ONE(H5Lget_val_by_idx, file, "group", BY_INDEX, out, sizeof room, DEFAULT)
    ONE(H5Lget_name_by_idx, file, "group", BY_INDEX, out, sizeof room, DEFAULT)

    ONE(H5Fget_info1, child, out)
    ONE(H5Fget_info2, child, out)
    ONE(H5Fget_freespace, child)
    ONE(H5Fget_free_sections, child, H5FD_MEM_DEFAULT, 0, NULL)

    /* A copy of such a list is no collective call. */
    if (!strcmp(chosen, "H5Dget_create_plist")) {
        hid_t list = H5Dget_create_plist(plain);
        return rank ? list : H5Pcopy(list);
    }
    ONE(H5Dget_storage_size, chunked)
    ONE(H5Dget_space_status, chunked, out)
    ONE(H5Dget_num_chunks, chunked, H5S_ALL, out)
    ONE(H5Dget_chunk_info, chunked, H5S_ALL, 0, NULL, NULL, NULL, out)
    ONE(H5Dget_chunk_info_by_coord, chunked, origin, NULL, NULL, out)
    ONE(H5Dchunk_iter, chunked, DEFAULT, VISIT(H5D_chunk_iter_op_t))
    ONE(H5Dvlen_get_buf_size, texts, text, line, out)
    ONE(H5Dget_offset, plain)
    ONE(H5Dget_space, chunked)
    ONE(H5Dget_type, chunked)
    ONE(H5Dget_chunk_storage_size, chunked, origin, out)
    ONE(H5Dread_chunk1, chunked, DEFAULT, origin, &(uint32_t){0}, out)
    ONE(H5Dread_chunk2, chunked, DEFAULT, origin, &(uint32_t){0}, out, &(size_t){sizeof room})

    TWO(H5Aread, H5Aread_async, note, text, out)
    ONE(H5Aexists, group, "old")
    ONE(H5Aexists_async, group, "old", out, events)
    ONE(H5Aexists_by_name, file, "group", "old", DEFAULT)
    ONE(H5Aexists_by_name_async, file, "group", "old", out, DEFAULT, events)
    ONE(H5Aget_info_by_name, file, "group", "old", out, DEFAULT)
    ONE(H5Aget_info_by_idx, file, "group", BY_INDEX, out, DEFAULT)
    ONE(H5Aget_name_by_idx, file, "group", BY_INDEX, out, sizeof room, DEFAULT)
    ONE(H5Aget_num_attrs, group)
    ONE(H5Aiterate1, group, NULL, VISIT(H5A_operator1_t))
    ONE(H5Aiterate2, group, BY_NAME, NULL, VISIT(H5A_operator2_t))
    ONE(H5Aiterate_by_name, file, "group", BY_NAME, NULL, VISIT(H5A_operator2_t), DEFAULT)
    ONE(H5Aget_info, attribute, out)
    ONE(H5Aget_space, attribute)
    ONE(H5Aget_type, attribute)

    TWO(H5Gget_info, H5Gget_info_async, group, out)
    TWO(H5Gget_info_by_name, H5Gget_info_by_name_async, file, "group", out, DEFAULT)
    TWO(H5Gget_info_by_idx, H5Gget_info_by_idx_async, file, ".", H5_INDEX_NAME, H5_ITER_INC, 1, out, DEFAULT)
    ONE(H5Gget_create_plist, group)
    ONE(H5Gget_linkval, group, "link", sizeof room, out)
    ONE(H5Gget_comment, file, "group", sizeof room, out)
    ONE(H5Giterate, file, "group", NULL, VISIT(H5G_iterate_t))
    ONE(H5Gget_num_objs, group, out)
    ONE(H5Gget_objinfo, file, "group", true, out)
    ONE(H5Gget_objname_by_idx, group, 0, out, sizeof room)
    ONE(H5Gget_objtype_by_idx, group, 0)
    ONE(H5Tget_create_plist, type)

    ONE(H5Rget_region, file, H5R_DATASET_REGION, &old_region)
    ONE(H5Rget_obj_type1, file, H5R_OBJECT, &old_reference)
    ONE(H5Rget_obj_type2, file, H5R_OBJECT, &old_reference, out)
    ONE(H5Rget_obj_type3, &to_object, DEFAULT, out)
    ONE(H5Rget_name, file, H5R_OBJECT, &old_reference, out, sizeof room)
    ONE(H5Rget_obj_name, &to_object, DEFAULT, out, sizeof room)

    /* In a read-only file these communicate, and then fail. In any other they do nothing. */
    ONE(H5Drefresh, is_for_all ? plain : child_data)
    ONE(H5Grefresh, is_for_all ? group : child_group)
    ONE(H5Trefresh, is_for_all ? type : child_type)
    TWO(H5Orefresh, H5Orefresh_async, is_for_all ? group : child_group)
    fprintf(stderr, "no call is named %s\n", chosen);
    return MPI_Abort(MPI_COMM_WORLD, 2);
}

static int64_t make(const char *chosen) {
    const hid_t integer = H5T_NATIVE_INT, all = H5S_ALL;
    hid_t both[] = {plain, chunked}, integers[] = {integer, integer}, alls[] = {all, all};
    const void *sources[] = {values, values};
    void *targets[] = {values, values};
    char other_name[FILENAME_MAX + 24];
    hdset_reg_ref_t region;
    H5R_ref_t reference;
    MPI_Comm comm;
    snprintf(other_name, sizeof other_name, "%s.%.20s", child_name, chosen);

    TWO(H5Fcreate, H5Fcreate_async, other_name, H5F_ACC_TRUNC, DEFAULT, fapl)
    TWO(H5Fopen, H5Fopen_async, child_name, H5F_ACC_RDONLY, fapl)
    ONE(H5Fdelete, child_name, fapl)
    ONE(H5Fis_accessible, child_name, fapl)
    WITH(H5Fclose, H5Freopen, file)
    WITH(H5Fclose, H5Freopen_async, file, events)
    TWO(H5Fflush, H5Fflush_async, plain, H5F_SCOPE_LOCAL)
    ONE(H5Fmount, file, "group", child, DEFAULT)
    ONE(H5Funmount, file, "linked")
    ONE(H5Fset_mpi_atomicity, file, true)
    ONE(H5Fset_libver_bounds, file, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST)
    ONE(H5Fset_latest_format, file, true)
    ONE(H5Fset_mdc_config, file, small_cache())
    ONE(H5Fset_dset_no_attrs_hint, file, true)
    ONE(H5Fincrement_filesize, file, 4096)
    ONE(H5Fformat_convert, file)
    WITH(closed, H5Fget_access_plist, file)
    ONE(H5Zunregister, registered_filter())
    ONE(H5Pset_fapl_mpio, fapl, MPI_COMM_WORLD, MPI_INFO_NULL)
    ONE(H5Pset_mpi_params, fapl, MPI_COMM_WORLD, MPI_INFO_NULL)
    if (!strcmp(chosen, "H5Pget_fapl_mpio")) return freed(H5Pget_fapl_mpio(fapl, &comm, NULL), &comm);
    if (!strcmp(chosen, "H5Pget_mpi_params")) return freed(H5Pget_mpi_params(fapl, &comm, &(MPI_Info){0}), &comm);
    WITH(closed, H5Pcopy, fapl)
    ONE(H5Pclose, fapl)

    ONE(H5Dcreate1, file, "new", integer, line, DEFAULT)
    TWO(H5Dcreate2, H5Dcreate_async, file, "new", integer, line, DEFAULT, DEFAULT, DEFAULT)
    ONE(H5Dcreate_anon, file, integer, line, DEFAULT, DEFAULT)
    ONE(H5Dextend, chunked, (hsize_t[]){16})
    TWO(H5Dset_extent, H5Dset_extent_async, chunked, (hsize_t[]){16})
    TWO(H5Dwrite, H5Dwrite_async, chunked, integer, all, all, collective, values)
    TWO(H5Dread, H5Dread_async, chunked, integer, all, all, collective, values)
    TWO(H5Dwrite_multi, H5Dwrite_multi_async, 2, both, integers, alls, alls, collective, sources)
    TWO(H5Dread_multi, H5Dread_multi_async, 2, both, integers, alls, alls, collective, targets)
    ONE(H5Dwrite_chunk, chunked, DEFAULT, 1, (hsize_t[]){4}, 4 * sizeof(int), values)
    ONE(H5Dformat_convert, chunked)
    ONE(H5Dopen1, file, "plain")
    TWO(H5Dopen2, H5Dopen_async, file, "plain", DEFAULT)

    ONE(H5Acreate1, plain, "new", integer, scalar, DEFAULT)
    TWO(H5Acreate2, H5Acreate_async, plain, "new", integer, scalar, DEFAULT, DEFAULT)
    TWO(H5Acreate_by_name, H5Acreate_by_name_async, file, "plain", "new", integer, scalar, DEFAULT,
        DEFAULT, DEFAULT)
    TWO(H5Awrite, H5Awrite_async, attribute, integer, values)
    ONE(H5Adelete, group, "old")
    ONE(H5Adelete_by_name, file, "group", "old", DEFAULT)
    ONE(H5Adelete_by_idx, file, "group", BY_INDEX, DEFAULT)
    TWO(H5Arename, H5Arename_async, group, "old", "new")
    TWO(H5Arename_by_name, H5Arename_by_name_async, file, "group", "old", "new", DEFAULT)
    TWO(H5Aopen, H5Aopen_async, group, "old", DEFAULT)
    TWO(H5Aopen_by_name, H5Aopen_by_name_async, file, "group", "old", DEFAULT, DEFAULT)
    TWO(H5Aopen_by_idx, H5Aopen_by_idx_async, file, "group", BY_INDEX, DEFAULT, DEFAULT)
    ONE(H5Aopen_name, group, "old")
    ONE(H5Aopen_idx, group, 0)

    ONE(H5Gcreate1, file, "new", 0)
    TWO(H5Gcreate2, H5Gcreate_async, file, "new", DEFAULT, DEFAULT, DEFAULT)
    ONE(H5Gcreate_anon, file, DEFAULT, DEFAULT)
    ONE(H5Gopen1, file, "group")
    TWO(H5Gopen2, H5Gopen_async, file, "group", DEFAULT)
    ONE(H5Glink, file, H5G_LINK_HARD, "plain", "new")
    ONE(H5Glink2, file, "plain", H5G_LINK_HARD, group, "new")
    ONE(H5Gmove, group, "link", "new")
    ONE(H5Gmove2, group, "link", file, "new")
    ONE(H5Gunlink, group, "link")
    ONE(H5Gset_comment, file, "group", "words")
    ONE(H5Tcommit1, file, "new", H5Tcopy(integer))
    TWO(H5Tcommit2, H5Tcommit_async, file, "new", H5Tcopy(integer), DEFAULT, DEFAULT, DEFAULT)
    ONE(H5Tcommit_anon, file, H5Tcopy(integer), DEFAULT, DEFAULT)
    ONE(H5Topen1, file, "type")
    TWO(H5Topen2, H5Topen_async, file, "type", DEFAULT)

    TWO(H5Lcreate_hard, H5Lcreate_hard_async, file, "plain", H5L_SAME_LOC, "new", DEFAULT, DEFAULT)
    TWO(H5Lcreate_soft, H5Lcreate_soft_async, "plain", file, "new", DEFAULT, DEFAULT)
    ONE(H5Lcreate_external, "far.h5", "/", file, "new", DEFAULT, DEFAULT)
    ONE(H5Lcreate_ud, file, "new", H5L_TYPE_UD_MIN + 1, "abc", 3, DEFAULT, DEFAULT)
    ONE(H5Lcopy, group, "link", file, "new", DEFAULT, DEFAULT)
    ONE(H5Lmove, H5L_SAME_LOC, "link", group, "new", DEFAULT, DEFAULT)
    TWO(H5Ldelete, H5Ldelete_async, group, "link", DEFAULT)
    TWO(H5Ldelete_by_idx, H5Ldelete_by_idx_async, file, "group", BY_INDEX, DEFAULT)

    TWO(H5Ocopy, H5Ocopy_async, file, "type", group, "new", DEFAULT, DEFAULT)
    ONE(H5Olink, plain, group, "new", DEFAULT, DEFAULT)
    ONE(H5Oincr_refcount, group)
    ONE(H5Odecr_refcount, group)
    ONE(H5Oset_comment, group, "words")
    ONE(H5Oset_comment_by_name, file, "group", "words", DEFAULT)
    TWO(H5Oopen, H5Oopen_async, file, "group", DEFAULT)
    TWO(H5Oopen_by_idx, H5Oopen_by_idx_async, file, ".", BY_INDEX, DEFAULT)
    ONE(H5Oopen_by_token, file, group_info.token)
    ONE(H5Oopen_by_addr, file, old_reference)

    ONE(H5Rcreate, &region, file, "plain", H5R_DATASET_REGION, line)
    ONE(H5Rdereference1, file, H5R_OBJECT, &old_reference)
    ONE(H5Rdereference2, file, DEFAULT, H5R_OBJECT, &old_reference)
    TWO(H5Ropen_object, H5Ropen_object_async, &to_object, DEFAULT, DEFAULT)
    TWO(H5Ropen_region, H5Ropen_region_async, &to_region, DEFAULT, DEFAULT)
    TWO(H5Ropen_attr, H5Ropen_attr_async, &to_attribute, DEFAULT, DEFAULT)
    if (!strcmp(chosen, "H5Rcreate_object"))
        return destroyed(H5Rcreate_object(file, "plain", DEFAULT, &reference), &reference);
    if (!strcmp(chosen, "H5Rcreate_region"))
        return destroyed(H5Rcreate_region(file, "plain", line, DEFAULT, &reference), &reference);
    if (!strcmp(chosen, "H5Rcreate_attr"))
        return destroyed(H5Rcreate_attr(file, "plain", "step", DEFAULT, &reference), &reference);

    ONE(H5Dflush, chunked)
    ONE(H5Gflush, group)
    ONE(H5Tflush, type)
    TWO(H5Oflush, H5Oflush_async, group)
    ONE(H5Iinc_ref, group)
    if (!strcmp(chosen, "H5Iget_file_id")) return H5Idec_ref(H5Iget_file_id(group));

    /* None of these closes the file. */
    TWO(H5Dclose, H5Dclose_async, chunked)
    TWO(H5Aclose, H5Aclose_async, attribute)
    TWO(H5Gclose, H5Gclose_async, group)
    TWO(H5Tclose, H5Tclose_async, type)
    TWO(H5Oclose, H5Oclose_async, plain)
    ONE(H5Idec_ref, chunked)
    return ask(chosen);
}

/* More objects, whose addresses show whether the ranks still agree. */
static void finish(void) {
    hid_t small = H5Screate_simple(1, (hsize_t[]){(hsize_t)ranks}, NULL);
    OK(H5Sselect_elements(small, H5S_SELECT_SET, 1, (hsize_t[]){(hsize_t)rank}));
    for (char name[] = "tail_a"; name[5] <= 'h'; name[5]++) {
        hid_t tail = OK(H5Dcreate2(file, name, H5T_NATIVE_INT, small, DEFAULT, DEFAULT, DEFAULT));
        OK(H5Dwrite(tail, H5T_NATIVE_INT, scalar, small, collective, (int[]){rank + 1}));
        OK(H5Dclose(tail));
    }
    OK(H5Rdestroy(&to_object)), OK(H5Rdestroy(&to_region)), OK(H5Rdestroy(&to_attribute));
    OK(H5Fclose(child));
    OK(H5Fclose(file));
}

int main(int argc, char **argv) {
    start();
    is_for_all = !strcmp(argv[1], "all");
    bool takes_part = is_for_all || rank == (strcmp(argv[1], "first") ? ranks - 1 : 0);
    bool has_collective_reads = false;
    for (int i = 3; i < argc; i++) {
        if (!strcmp(argv[i], "+reads")) {
            has_collective_reads = true;
            continue;
        }
        prepare(argv[2], argv[i], has_collective_reads);
        broadcasts = 0;
        if (takes_part && make(argv[i]) < 0) printf("%s failed on rank %d\n", argv[i], rank);
        if (broadcasts && rank == 0) printf("%s has broadcast\n", argv[i]);
        finish();
    }
    return MPI_Finalize();
}
