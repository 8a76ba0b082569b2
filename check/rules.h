/* The calls that the checker knows. This table makes the wrappers, the linker's --wrap options and
 * docs/check-rules.md. call.h has the conditions and the kinds of argument.
 *
 *   RULE(result, call, condition, arguments...)
 *   BOTH(result, call, its asynchronous twin from HDF5 1.14 on, condition, arguments...)
 *   FREE(calls, why they need no check) */

/* Files */
BOTH(hid_t, H5Fcreate, H5Fcreate_async, FOR_MPIO, FILE_NAME(name), NUMBER(unsigned, flags), FCPL(fcpl), FAPL(fapl))
BOTH(hid_t, H5Fopen, H5Fopen_async, FOR_MPIO, FILE_NAME(name), NUMBER(unsigned, flags), FAPL(fapl))
BOTH(hid_t, H5Freopen, H5Freopen_async, ALWAYS, IN_FILE(file))
BOTH(herr_t, H5Fflush, H5Fflush_async, ALWAYS, IN_FILE(file), NUMBER(H5F_scope_t, scope))
RULE(herr_t, H5Fmount, ALWAYS, AT(location), PATH(name), OTHER_FILE(child), UNUSED(hid_t, fmpl))
RULE(herr_t, H5Funmount, ALWAYS, AT(location), PATH(name))
RULE(herr_t, H5Fset_mpi_atomicity, ALWAYS, IN_FILE(file), NUMBER(hbool_t, flag))
RULE(herr_t, H5Fset_libver_bounds, ALWAYS, IN_FILE(file), NUMBER(H5F_libver_t, low), NUMBER(H5F_libver_t, high))
RULE(herr_t, H5Fset_mdc_config, ALWAYS, IN_FILE(file), CACHE_CONFIG(config))
RULE(herr_t, H5Fset_dset_no_attrs_hint, ALWAYS, IN_FILE(file), NUMBER(hbool_t, minimize))
RULE(herr_t, H5Fformat_convert, ALWAYS, IN_FILE(file))
RULE(hid_t, H5Fget_access_plist, ALWAYS, IN_FILE(file))
RULE(herr_t, H5Zunregister, FOR_WRITABLE_FILES, NUMBER(H5Z_filter_t, filter))
RULE(herr_t, H5close, FOR_OPEN_FILES, NOTHING)

/* Access lists, each of which has its own copy of a communicator */
RULE(herr_t, H5Pset_fapl_mpio, ALWAYS, LIST(fapl), COMMUNICATOR(comm), UNUSED(MPI_Info, info))
RULE(herr_t, H5Pget_fapl_mpio, TO_COPY_COMMUNICATOR, LIST(fapl), COMMUNICATOR_OUT(comm), UNUSED(MPI_Info *, info))
RULE(hid_t, H5Pcopy, TO_COPY_COMMUNICATOR, LIST(list))
RULE(herr_t, H5Pclose, NEVER, CLOSED(list))

/* Datasets */
BOTH(hid_t, H5Dcreate2, H5Dcreate_async, TO_MODIFY, AT(location), PATH(name), DATATYPE(datatype), DATASPACE(dataspace), LCPL(lcpl), DCPL(dcpl), ACCESS(dapl))
RULE(hid_t, H5Dcreate_anon, TO_MODIFY, IN_FILE(file), DATATYPE(datatype), DATASPACE(dataspace), DCPL(dcpl), ACCESS(dapl))
BOTH(herr_t, H5Dset_extent, H5Dset_extent_async, TO_MODIFY, OBJECT(dataset), DIMS(dims))
BOTH(herr_t, H5Dwrite, H5Dwrite_async, TO_WRITE, OBJECT(dataset), UNUSED(hid_t, type), UNUSED(hid_t, memory_space), UNUSED(hid_t, file_space), DXPL(dxpl), UNUSED(const void *, buf))
BOTH(herr_t, H5Dread, H5Dread_async, TO_READ, OBJECT(dataset), UNUSED(hid_t, type), UNUSED(hid_t, memory_space), UNUSED(hid_t, file_space), DXPL(dxpl), UNUSED(void *, buf))
RULE(herr_t, H5Dwrite_chunk, FOR_FILTERS, OBJECT(dataset), UNUSED(hid_t, dxpl), NUMBER(uint32_t, filters), DIMS(offset), NUMBER(size_t, size), UNUSED(const void *, buf))
RULE(herr_t, H5Dformat_convert, TO_MODIFY, OBJECT(dataset))
BOTH(hid_t, H5Dopen2, H5Dopen_async, TO_OPEN, AT(location), PATH(name), ACCESS(dapl))
BOTH(herr_t, H5Dclose, H5Dclose_async, TO_CLOSE, CLOSED(dataset))

/* Attributes */
BOTH(hid_t, H5Acreate2, H5Acreate_async, TO_MODIFY, OBJECT(object), ATTRIBUTE(name), DATATYPE(datatype), DATASPACE(dataspace), ACPL(acpl), ACCESS(aapl))
BOTH(hid_t, H5Acreate_by_name, H5Acreate_by_name_async, TO_MODIFY, AT(location), PATH(object), ATTRIBUTE(name), DATATYPE(datatype), DATASPACE(dataspace), ACPL(acpl), ACCESS(aapl), UNUSED(hid_t, lapl))
BOTH(herr_t, H5Awrite, H5Awrite_async, TO_MODIFY, OBJECT(attribute), UNUSED(hid_t, type), VALUE(value))
RULE(herr_t, H5Adelete, TO_MODIFY, OBJECT(object), ATTRIBUTE(name))
RULE(herr_t, H5Adelete_by_name, TO_MODIFY, AT(location), PATH(object), ATTRIBUTE(name), UNUSED(hid_t, lapl))
RULE(herr_t, H5Adelete_by_idx, TO_MODIFY, AT(location), PATH(object), INDEX, UNUSED(hid_t, lapl))
BOTH(herr_t, H5Arename, H5Arename_async, TO_MODIFY, OBJECT(object), ATTRIBUTE(name), TEXT(new_name))
BOTH(herr_t, H5Arename_by_name, H5Arename_by_name_async, TO_MODIFY, AT(location), PATH(object), ATTRIBUTE(name), TEXT(new_name), UNUSED(hid_t, lapl))
BOTH(hid_t, H5Aopen, H5Aopen_async, TO_OPEN, OBJECT(object), ATTRIBUTE(name), ACCESS(aapl))
BOTH(hid_t, H5Aopen_by_name, H5Aopen_by_name_async, TO_OPEN, AT(location), PATH(object), ATTRIBUTE(name), ACCESS(aapl), ACCESS(lapl))
BOTH(hid_t, H5Aopen_by_idx, H5Aopen_by_idx_async, TO_OPEN, AT(location), PATH(object), INDEX, ACCESS(aapl), ACCESS(lapl))
BOTH(herr_t, H5Aclose, H5Aclose_async, TO_CLOSE, CLOSED(attribute))

/* Groups and committed datatypes */
BOTH(hid_t, H5Gcreate2, H5Gcreate_async, TO_MODIFY, AT(location), PATH(name), LCPL(lcpl), GCPL(gcpl), ACCESS(gapl))
RULE(hid_t, H5Gcreate_anon, TO_MODIFY, IN_FILE(file), GCPL(gcpl), ACCESS(gapl))
BOTH(hid_t, H5Gopen2, H5Gopen_async, TO_OPEN, AT(location), PATH(name), ACCESS(gapl))
BOTH(herr_t, H5Gclose, H5Gclose_async, TO_CLOSE, CLOSED(group))
BOTH(herr_t, H5Tcommit2, H5Tcommit_async, TO_MODIFY, AT(location), PATH(name), DATATYPE(datatype), LCPL(lcpl), TCPL(tcpl), ACCESS(tapl))
RULE(herr_t, H5Tcommit_anon, TO_MODIFY, IN_FILE(file), DATATYPE(datatype), TCPL(tcpl), ACCESS(tapl))
BOTH(hid_t, H5Topen2, H5Topen_async, TO_OPEN, AT(location), PATH(name), ACCESS(tapl))
BOTH(herr_t, H5Tclose, H5Tclose_async, TO_CLOSE, CLOSED(datatype))

/* Links */
BOTH(herr_t, H5Lcreate_hard, H5Lcreate_hard_async, TO_MODIFY, FROM(start), PATH(target), AT(location), PATH(name), LCPL(lcpl), UNUSED(hid_t, lapl))
BOTH(herr_t, H5Lcreate_soft, H5Lcreate_soft_async, TO_MODIFY, TEXT(target), AT(location), PATH(name), LCPL(lcpl), UNUSED(hid_t, lapl))
RULE(herr_t, H5Lcreate_external, TO_MODIFY, TEXT(target_file), TEXT(target), AT(location), PATH(name), LCPL(lcpl), UNUSED(hid_t, lapl))
RULE(herr_t, H5Lcreate_ud, TO_MODIFY, AT(location), PATH(name), NUMBER(H5L_type_t, link_type), BYTES(data), NUMBER(size_t, size), LCPL(lcpl), UNUSED(hid_t, lapl))
RULE(herr_t, H5Lcopy, TO_MODIFY, FROM(start), PATH(name), AT(location), PATH(new_name), LCPL(lcpl), UNUSED(hid_t, lapl))
RULE(herr_t, H5Lmove, TO_MODIFY, FROM(start), PATH(name), AT(location), PATH(new_name), LCPL(lcpl), UNUSED(hid_t, lapl))
BOTH(herr_t, H5Ldelete, H5Ldelete_async, TO_MODIFY, AT(location), PATH(name), UNUSED(hid_t, lapl))
BOTH(herr_t, H5Ldelete_by_idx, H5Ldelete_by_idx_async, TO_MODIFY, AT(location), PATH(group), INDEX, UNUSED(hid_t, lapl))

/* Any object */
BOTH(herr_t, H5Ocopy, H5Ocopy_async, TO_MODIFY, FROM(start), PATH(name), AT(location), PATH(new_name), OCPYPL(ocpypl), LCPL(lcpl))
RULE(herr_t, H5Olink, TO_MODIFY, OTHER_OBJECT(object), AT(location), PATH(name), LCPL(lcpl), UNUSED(hid_t, lapl))
RULE(herr_t, H5Oincr_refcount, TO_MODIFY, OBJECT(object))
RULE(herr_t, H5Odecr_refcount, TO_MODIFY, OBJECT(object))
RULE(herr_t, H5Oset_comment, TO_MODIFY, OBJECT(object), TEXT(comment))
RULE(herr_t, H5Oset_comment_by_name, TO_MODIFY, AT(location), PATH(name), TEXT(comment), UNUSED(hid_t, lapl))
BOTH(hid_t, H5Oopen, H5Oopen_async, TO_OPEN, AT(location), PATH(name), ACCESS(lapl))
BOTH(hid_t, H5Oopen_by_idx, H5Oopen_by_idx_async, TO_OPEN, AT(location), PATH(group), INDEX, ACCESS(lapl))
BOTH(herr_t, H5Oclose, H5Oclose_async, TO_CLOSE, CLOSED(object))

/* References */
RULE(herr_t, H5Rcreate, ALWAYS, UNUSED(void *, reference), AT(location), PATH(name), NUMBER(H5R_type_t, kind), REGION(selection))
RULE(hid_t, H5Rdereference2, TO_OPEN, IN_FILE(file), ACCESS(oapl), NUMBER(H5R_type_t, kind), OLD_REFERENCE(reference))

/* Ids */
BOTH(herr_t, H5Fclose, H5Fclose_async, TO_CLOSE, CLOSED(file))
RULE(int, H5Idec_ref, TO_CLOSE, CLOSED(id))
RULE(hid_t, H5Iget_file_id, NEVER, IN_FILE(file))

#if H5_VERSION_GE(1, 12, 0)
RULE(herr_t, H5Fdelete, FOR_MPIO, FILE_NAME(name), FAPL(fapl))
RULE(htri_t, H5Fis_accessible, FOR_MPIO, FILE_NAME(name), FAPL(fapl))
RULE(herr_t, H5Pset_mpi_params, ALWAYS, LIST(fapl), COMMUNICATOR(comm), UNUSED(MPI_Info, info))
RULE(herr_t, H5Pget_mpi_params, TO_COPY_COMMUNICATOR, LIST(fapl), COMMUNICATOR_OUT(comm), UNUSED(MPI_Info *, info))
RULE(hid_t, H5Oopen_by_token, TO_OPEN, IN_FILE(file), TOKEN(token))
BOTH(hid_t, H5Ropen_object, H5Ropen_object_async, TO_OPEN, REFERENCE(reference), UNUSED(hid_t, rapl), ACCESS(oapl))
BOTH(hid_t, H5Ropen_region, H5Ropen_region_async, TO_OPEN, REFERENCE(reference), UNUSED(hid_t, rapl), ACCESS(oapl))
BOTH(hid_t, H5Ropen_attr, H5Ropen_attr_async, TO_OPEN, REFERENCE(reference), UNUSED(hid_t, rapl), ACCESS(aapl))
#endif
#if H5_VERSION_GE(1, 14, 0)
BOTH(herr_t, H5Dwrite_multi, H5Dwrite_multi_async, TO_WRITE, NUMBER(size_t, count), OBJECTS(datasets), UNUSED(hid_t *, types), UNUSED(hid_t *, memory_spaces), UNUSED(hid_t *, file_spaces), DXPL(dxpl), UNUSED(const void **, bufs))
BOTH(herr_t, H5Dread_multi, H5Dread_multi_async, TO_READ, NUMBER(size_t, count), OBJECTS(datasets), UNUSED(hid_t *, types), UNUSED(hid_t *, memory_spaces), UNUSED(hid_t *, file_spaces), DXPL(dxpl), UNUSED(void **, bufs))
#endif

FREE("`H5Iinc_ref`", "it only moves the close that ends the file")
FREE("`H5Rcreate_object`, `H5Rcreate_region`, `H5Rcreate_attr`", "they only read")
FREE("`H5Drefresh`, `H5Grefresh`, `H5Trefresh`, `H5Orefresh`, `H5Orefresh_async`", "they only read")
FREE("`H5Dflush`, `H5Gflush`, `H5Tflush`, `H5Oflush`, `H5Oflush_async`, `H5Fincrement_filesize`", "HDF5 refuses them with MPI-IO")

#ifndef H5_NO_DEPRECATED_SYMBOLS
RULE(herr_t, H5Fset_latest_format, ALWAYS, IN_FILE(file), NUMBER(hbool_t, latest))
RULE(hid_t, H5Dcreate1, TO_MODIFY, AT(location), PATH(name), DATATYPE(datatype), DATASPACE(dataspace), DCPL(dcpl))
RULE(herr_t, H5Dextend, TO_MODIFY, OBJECT(dataset), DIMS(dims))
RULE(hid_t, H5Dopen1, TO_OPEN, AT(location), PATH(name))
RULE(hid_t, H5Acreate1, TO_MODIFY, OBJECT(object), ATTRIBUTE(name), DATATYPE(datatype), DATASPACE(dataspace), ACPL(acpl))
RULE(hid_t, H5Aopen_name, TO_OPEN, OBJECT(object), ATTRIBUTE(name))
RULE(hid_t, H5Aopen_idx, TO_OPEN, OBJECT(object), NUMBER(unsigned, index))
RULE(hid_t, H5Gcreate1, TO_MODIFY, AT(location), PATH(name), NUMBER(size_t, size_hint))
RULE(hid_t, H5Gopen1, TO_OPEN, AT(location), PATH(name))
RULE(herr_t, H5Glink, TO_MODIFY, AT(location), NUMBER(H5G_link_t, link_type), TEXT(target), PATH(name))
RULE(herr_t, H5Glink2, TO_MODIFY, FROM(start), PATH(target), NUMBER(H5G_link_t, link_type), AT(location), PATH(name))
RULE(herr_t, H5Gmove, TO_MODIFY, AT(location), PATH(name), PATH(new_name))
RULE(herr_t, H5Gmove2, TO_MODIFY, FROM(start), PATH(name), AT(location), PATH(new_name))
RULE(herr_t, H5Gunlink, TO_MODIFY, AT(location), PATH(name))
RULE(herr_t, H5Gset_comment, TO_MODIFY, AT(location), PATH(name), TEXT(comment))
RULE(herr_t, H5Tcommit1, TO_MODIFY, AT(location), PATH(name), DATATYPE(datatype))
RULE(hid_t, H5Topen1, TO_OPEN, AT(location), PATH(name))
RULE(hid_t, H5Oopen_by_addr, TO_OPEN, IN_FILE(file), NUMBER(haddr_t, address))
RULE(hid_t, H5Rdereference1, TO_OPEN, IN_FILE(file), NUMBER(H5R_type_t, kind), OLD_REFERENCE(reference))
#endif
