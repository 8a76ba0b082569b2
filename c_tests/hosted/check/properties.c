/* Writes a file with one property set on some ranks.
 *
 *     properties none|all|last FILE SETTER... */
#include "program.h"

static hid_t fapl, fcpl, gcpl, dcpl, dapl, lcpl, acpl, ocpypl, dxpl, line;

static MPI_Info hints(void) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "cb_buffer_size", "65536");
    return info;
}

static H5AC_cache_config_t *small_cache(void) {
    static H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    OK(H5Pget_mdc_config(fapl, &config));
    config.dirty_bytes_threshold = 1024;
    return &config;
}

static hid_t unfiltered(void) { return OK(H5Premove_filter(dcpl, H5Z_FILTER_ALL)), dcpl; }
static hid_t contiguous(void) { return OK(H5Pset_layout(unfiltered(), H5D_CONTIGUOUS)), dcpl; }

#define SET(setter, ...) if (!strcmp(chosen, #setter)) return setter(__VA_ARGS__);

static herr_t set(const char *chosen) {
    SET(H5Pset_alignment, fapl, 1, 4096)
    SET(H5Pset_all_coll_metadata_ops, fapl, true)
    SET(H5Pset_coll_metadata_write, fapl, true)
    SET(H5Pset_evict_on_close, fapl, true)
    SET(H5Pset_fclose_degree, fapl, H5F_CLOSE_STRONG)
    SET(H5Pset_gc_references, fapl, 1)
    SET(H5Pset_meta_block_size, fapl, 8192)
    SET(H5Pset_page_buffer_size, fapl, 1 << 20, 0, 0)
    SET(H5Pset_sieve_buf_size, fapl, 100)
    SET(H5Pset_small_data_block_size, fapl, 8192)
    SET(H5Pset_cache, fapl, 0, 7, 1000, 0.5)
    SET(H5Pset_libver_bounds, fapl, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST)
    SET(H5Pset_mdc_config, fapl, small_cache())
    SET(H5Pset_mdc_image_config, fapl, &(H5AC_cache_image_config_t){H5AC__CURR_CACHE_IMAGE_CONFIG_VERSION, true, false, -1})
    SET(H5Pset_vol, fapl, H5VL_PASSTHRU, &(H5VL_pass_through_info_t){H5VLget_connector_id_by_name("native"), NULL})

    SET(H5Pset_file_space_page_size, fcpl, 8192)
    SET(H5Pset_file_space_strategy, fcpl, H5F_FSPACE_STRATEGY_NONE, false, 1)
    SET(H5Pset_istore_k, fcpl, 7)
    SET(H5Pset_shared_mesg_nindexes, fcpl, 2)
    SET(H5Pset_shared_mesg_phase_change, fcpl, 7, 5)
    SET(H5Pset_shared_mesg_index, fcpl, 0, H5O_SHMESG_DTYPE_FLAG, 8)
    SET(H5Pset_sizes, fcpl, 4, 4)
    SET(H5Pset_sym_k, fcpl, 7, 7)
    SET(H5Pset_userblock, fcpl, 512)

    SET(H5Pset_attr_creation_order, dcpl, H5P_CRT_ORDER_TRACKED)
    SET(H5Pset_attr_phase_change, gcpl, 3, 2)
    SET(H5Pset_obj_track_times, dcpl, true)
    SET(H5Pset_est_link_info, gcpl, 9, 9)
    SET(H5Pset_link_creation_order, gcpl, H5P_CRT_ORDER_TRACKED)
    SET(H5Pset_link_phase_change, fcpl, 3, 2)
    SET(H5Pset_local_heap_size_hint, gcpl, 999)

    SET(H5Pset_filter, dcpl, 300, H5Z_FLAG_OPTIONAL, 1, (unsigned[]){5})
    SET(H5Pmodify_filter, dcpl, H5Z_FILTER_DEFLATE, H5Z_FLAG_OPTIONAL, 1, (unsigned[]){9})
    SET(H5Premove_filter, dcpl, H5Z_FILTER_DEFLATE)
    SET(H5Pset_deflate, unfiltered(), 9)
    SET(H5Pset_fletcher32, dcpl)
    SET(H5Pset_nbit, unfiltered())
    SET(H5Pset_scaleoffset, unfiltered(), H5Z_SO_INT, 0)
    SET(H5Pset_shuffle, dcpl)
    SET(H5Pset_szip, unfiltered(), H5_SZIP_NN_OPTION_MASK, 8)
    SET(H5Pset_alloc_time, dcpl, H5D_ALLOC_TIME_EARLY)
    SET(H5Pset_dset_no_attrs_hint, dcpl, true)
    SET(H5Pset_fill_time, dcpl, H5D_FILL_TIME_ALLOC)
    SET(H5Pset_layout, unfiltered(), H5D_CONTIGUOUS)
    SET(H5Pset_chunk, dcpl, 1, (hsize_t[]){32})
    SET(H5Pset_chunk_opts, dcpl, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS)
    SET(H5Pset_external, contiguous(), "outside.raw", 0, 4096)
    SET(H5Pset_virtual, contiguous(), line, "source.h5", "data", line)
    SET(H5Pset_fill_value, dcpl, H5T_NATIVE_DOUBLE, (double[]){5})

    SET(H5Pset_char_encoding, acpl, H5T_CSET_UTF8)
    SET(H5Pset_create_intermediate_group, lcpl, 1)
    SET(H5Pset_copy_object, ocpypl, H5O_COPY_WITHOUT_ATTR_FLAG)
    SET(H5Padd_merge_committed_dtype_path, ocpypl, "/group/type")

    SET(H5Pset_elink_acc_flags, dapl, H5F_ACC_RDONLY)
    SET(H5Pset_elink_prefix, dapl, "links")
    SET(H5Pset_nlinks, dapl, 3)
    SET(H5Pset_efile_prefix, dapl, "files")
    SET(H5Pset_virtual_prefix, dapl, "sources")
    SET(H5Pset_virtual_printf_gap, dapl, 3)
    SET(H5Pset_virtual_view, dapl, H5D_VDS_FIRST_MISSING)
    SET(H5Pset_chunk_cache, dapl, 7, 1000, 0.5)

    SET(H5Pset_dxpl_mpio, dxpl, H5FD_MPIO_INDEPENDENT)
    SET(H5Pset_dxpl_mpio_chunk_opt, dxpl, H5FD_MPIO_CHUNK_MULTI_IO)
    SET(H5Pset_dxpl_mpio_chunk_opt_num, dxpl, 1000)
    SET(H5Pset_dxpl_mpio_chunk_opt_ratio, dxpl, 0)
    SET(H5Pset_dxpl_mpio_collective_opt, dxpl, H5FD_MPIO_INDIVIDUAL_IO)
    SET(H5Pset_selection_io, dxpl, H5D_SELECTION_IO_MODE_OFF)
    SET(H5Pset_btree_ratios, dxpl, 0.25, 0.5, 0.75)
    SET(H5Pset_buffer, dxpl, 4096, NULL, NULL)
    SET(H5Pset_preserve, dxpl, true)
    fprintf(stderr, "no setter is named %s\n", chosen);
    return -1;
}

static void make_lists(const char *chosen, bool is_set) {
    /* These two setters are collective, so every rank calls them. */
    bool by_params = !strcmp(chosen, "H5Pset_mpi_params"), by_driver = !strcmp(chosen, "H5Pset_fapl_mpio");
    fapl = H5Pcreate(H5P_FILE_ACCESS), fcpl = H5Pcreate(H5P_FILE_CREATE), gcpl = H5Pcreate(H5P_GROUP_CREATE);
    dcpl = H5Pcreate(H5P_DATASET_CREATE), dapl = H5Pcreate(H5P_DATASET_ACCESS), dxpl = collective_list();
    lcpl = H5Pcreate(H5P_LINK_CREATE), acpl = H5Pcreate(H5P_ATTRIBUTE_CREATE), ocpypl = H5Pcreate(H5P_OBJECT_COPY);
    line = H5Screate_simple(1, (hsize_t[]){100}, NULL);
    OK(H5Pset_fapl_mpio(fapl, MPI_COMM_WORLD, is_set && by_driver ? hints() : MPI_INFO_NULL));
    if (by_params) OK(H5Pset_mpi_params(fapl, MPI_COMM_WORLD, is_set ? hints() : MPI_INFO_NULL));
    OK(H5Pset_shared_mesg_nindexes(fcpl, 1));
    OK(H5Pset_chunk(dcpl, 1, (hsize_t[]){16}));
    OK(H5Pset_deflate(dcpl, 1));
    OK(H5Pset_obj_track_times(dcpl, false));
    if (is_set && !by_params && !by_driver) succeeded(set(chosen), chosen);
}

/* HDF5 refuses some properties with MPI-IO, so nothing here must succeed. */
static void write_file(const char *name) {
    const hid_t integer = H5T_NATIVE_INT, one = H5Screate(H5S_SCALAR), own = H5Scopy(line);
    OK(H5Sselect_elements(own, H5S_SELECT_SET, 1, (hsize_t[]){(hsize_t)rank * 20}));
    hid_t file = H5Fcreate(name, H5F_ACC_TRUNC, fcpl, fapl);
    hid_t group = H5Gcreate2(file, "group", lcpl, gcpl, DEFAULT);
    hid_t data = H5Dcreate2(group, "data", integer, line, DEFAULT, dcpl, dapl);
    H5Aclose(H5Acreate2(data, "step", integer, one, acpl, DEFAULT));
    H5Dwrite(data, integer, one, own, dxpl, (int[]){rank + 1});
    H5Gclose(H5Gcreate2(file, "empty", DEFAULT, DEFAULT, DEFAULT));
    H5Ocopy(file, "empty", file, "copy", ocpypl, DEFAULT);
    H5Dclose(data), H5Gclose(group);
    if (H5Fclose(file) < 0) printf("rank %d could not write the file\n", rank);
}

int main(int argc, char **argv) {
    start();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    for (int i = 3; i < argc; i++) {
        make_lists(argv[i], !strcmp(argv[1], "all") || (!strcmp(argv[1], "last") && rank == ranks - 1));
        write_file(argv[2]);
    }
    return MPI_Finalize();
}
