/* The properties that are compared, by the name after H5Pset_ and H5Pget_. This table makes
 * core/properties.c and docs/check-rules.md.
 *
 *   CLASS(name, words)                        starts a class of list
 *   PLAIN(property, types of its numbers...)
 *   NAMED(property, type, prefix, the names of its values from 0)
 *   HIDDEN(property, HDF5's name for it)      it has no getter
 *   STRING(property)
 *   CUSTOM(function, setters)                 a report names the first */

CLASS(FILE_ACCESS, "file access")
PLAIN(alignment, hsize_t, hsize_t)
PLAIN(all_coll_metadata_ops, hbool_t)
PLAIN(coll_metadata_write, hbool_t)
PLAIN(evict_on_close, hbool_t)
NAMED(fclose_degree, H5F_close_degree_t, "H5F_CLOSE_", "DEFAULT", "WEAK", "SEMI", "STRONG")
PLAIN(gc_references, unsigned)
PLAIN(meta_block_size, hsize_t)
PLAIN(page_buffer_size, size_t, unsigned, unsigned)
PLAIN(sieve_buf_size, size_t)
PLAIN(small_data_block_size, hsize_t)
CUSTOM(raw_cache, "H5Pset_cache")
CUSTOM(version_bounds, "H5Pset_libver_bounds")
CUSTOM(metadata_cache, "H5Pset_mdc_config")
CUSTOM(cache_image, "H5Pset_mdc_image_config")
CUSTOM(mpi_info, "H5Pset_fapl_mpio, H5Pset_mpi_params")
#if H5_VERSION_GE(1, 12, 0)
CUSTOM(connector, "H5Pset_vol")
#endif

CLASS(FILE_CREATE, "file creation")
PLAIN(file_space_page_size, hsize_t)
PLAIN(file_space_strategy, H5F_fspace_strategy_t, hbool_t, hsize_t)
PLAIN(istore_k, unsigned)
PLAIN(shared_mesg_nindexes, unsigned)
PLAIN(shared_mesg_phase_change, unsigned, unsigned)
PLAIN(sizes, size_t, size_t)
PLAIN(sym_k, unsigned, unsigned)
PLAIN(userblock, hsize_t)
CUSTOM(shared_indexes, "H5Pset_shared_mesg_index")

CLASS(OBJECT_CREATE, "object creation")
PLAIN(attr_creation_order, unsigned)
PLAIN(attr_phase_change, unsigned, unsigned)
PLAIN(obj_track_times, hbool_t)
CUSTOM(filters, "H5Pset_filter, H5Pmodify_filter, H5Premove_filter, H5Pset_deflate, H5Pset_fletcher32, H5Pset_nbit, H5Pset_scaleoffset, H5Pset_shuffle, H5Pset_szip")

CLASS(GROUP_CREATE, "group creation")
PLAIN(est_link_info, unsigned, unsigned)
PLAIN(link_creation_order, unsigned)
PLAIN(link_phase_change, unsigned, unsigned)
PLAIN(local_heap_size_hint, size_t)

CLASS(DATASET_CREATE, "dataset creation")
NAMED(alloc_time, H5D_alloc_time_t, "H5D_ALLOC_TIME_", "DEFAULT", "EARLY", "LATE", "INCR")
PLAIN(dset_no_attrs_hint, hbool_t)
NAMED(fill_time, H5D_fill_time_t, "H5D_FILL_TIME_", "ALLOC", "NEVER", "IFSET")
CUSTOM(layout, "H5Pset_layout")
CUSTOM(chunk, "H5Pset_chunk")
CUSTOM(chunk_options, "H5Pset_chunk_opts")
CUSTOM(external_files, "H5Pset_external")
CUSTOM(virtual_mappings, "H5Pset_virtual")
CUSTOM(fill_value, "H5Pset_fill_value")

CLASS(STRING_CREATE, "link and attribute creation")
NAMED(char_encoding, H5T_cset_t, "H5T_CSET_", "ASCII", "UTF8")

CLASS(LINK_CREATE, "link creation")
PLAIN(create_intermediate_group, unsigned)

CLASS(OBJECT_COPY, "object copy")
PLAIN(copy_object, unsigned)
CUSTOM(merge_paths, "H5Padd_merge_committed_dtype_path")

CLASS(LINK_ACCESS, "link and object access")
PLAIN(all_coll_metadata_ops, hbool_t)
PLAIN(elink_acc_flags, unsigned)
STRING(elink_prefix)
PLAIN(nlinks, size_t)

CLASS(DATASET_ACCESS, "dataset access")
STRING(efile_prefix)
STRING(virtual_prefix)
PLAIN(virtual_printf_gap, hsize_t)
NAMED(virtual_view, H5D_vds_view_t, "H5D_VDS_", "FIRST_MISSING", "LAST_AVAILABLE")
CUSTOM(chunk_cache, "H5Pset_chunk_cache")

CLASS(DATASET_XFER, "transfer")
NAMED(dxpl_mpio, H5FD_mpio_xfer_t, "H5FD_MPIO_", "INDEPENDENT", "COLLECTIVE")
HIDDEN(dxpl_mpio_chunk_opt, "mpio_chunk_opt_hard")
HIDDEN(dxpl_mpio_chunk_opt_num, "mpio_chunk_opt_num")
HIDDEN(dxpl_mpio_chunk_opt_ratio, "mpio_chunk_opt_ratio")
HIDDEN(dxpl_mpio_collective_opt, "mpio_collective_opt")
#if H5_VERSION_GE(1, 14, 1)
NAMED(selection_io, H5D_selection_io_mode_t, "H5D_SELECTION_IO_MODE_", "DEFAULT", "OFF", "ON")
#endif
CUSTOM(split_ratios, "H5Pset_btree_ratios")
CUSTOM(buffer_size, "H5Pset_buffer")
CUSTOM(preserve, "H5Pset_preserve")
