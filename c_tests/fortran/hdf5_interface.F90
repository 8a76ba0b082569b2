! HDF5's Fortran interface. With TEST_REAL_HDF5 this is built against HDF5's own module, which must
! pass too; what stands under `#ifndef TEST_REAL_HDF5` is where HDF5 has no sound answer.
#ifdef TEST_REAL_HDF5
#define MODULE_UNDER_TEST hdf5
#else
#define MODULE_UNDER_TEST h5slab
#endif
#define CHECK(condition) call check_at(__LINE__, condition)
#define OK call check_at(__LINE__, e == 0)
#define FAILED call check_at(__LINE__, e == -1)

module interface_checks
   use, intrinsic :: iso_c_binding
   use MODULE_UNDER_TEST
   implicit none
   logical, parameter :: little_endian = transfer(1, 0_c_int8_t) == 1
   integer :: e = 0, failures = 0, reports = 0
   character(80) :: last_description = ''
contains
   subroutine check_at(line, condition)
      integer, intent(in) :: line
      logical, intent(in) :: condition
      if (condition) return
      print '(a, i0, a, i0)', 'failed at line ', line, ', hdferr ', e
      failures = failures + 1
   end subroutine

   !> The last call succeeded, and gave these numbers.
   subroutine expect(line, found, expected)
      integer, intent(in) :: line, expected(:)
      integer(hsize_t), intent(in) :: found(:)
      call check_at(line, e == 0 .and. all(found == expected))
      if (any(found /= expected)) print '(a, *(1x, i0))', '  found', found
   end subroutine

   elemental integer(hsize_t) function h(number)
      integer, intent(in) :: number
      h = number
   end function

   logical function same_type(first, second)
      integer(hid_t), intent(in) :: first, second
      call h5tequal_f(first, second, same_type, e)
   end function

   integer(c_int) function count_report(stack, step) bind(C)
      integer(hid_t), value :: stack
      integer(c_int), intent(in) :: step
      if (stack == H5E_DEFAULT_F) reports = reports + step
      count_report = 0
   end function

   integer(c_int) function keep_description(number, record, line) bind(C)
      integer(c_int), value :: number
      type(h5e_error_t), intent(in) :: record
      integer(c_int), intent(out) :: line
      character(kind=c_char), pointer :: text(:)
      integer :: i
      keep_description = 0
      if (number /= 0) return
      line = record%line
      last_description = ''
      call c_f_pointer(record%desc, text, [len(last_description)])
      do i = 1, size(text)
         if (text(i) == c_null_char) exit
         last_description(i:i) = text(i)
      end do
   end function
end module interface_checks

program hdf5_interface
   use interface_checks
   implicit none
   integer(hid_t) :: s, other, t, u, list
   integer(hsize_t) :: a(2), b(2), c(2), d(2), buf(8), n
   integer(size_t) :: bytes
   integer :: i, j, k
   logical :: yes
   character(12) :: name
   character(400) :: encoding
   type(c_funptr) :: visitor, reporter

   visitor = c_funloc(keep_description)
   reporter = c_funloc(count_report)
   call h5open_f(error=e); OK
   call h5open_f(e); OK
   call h5eset_auto_f(printflag=0, hdferr=e); OK
   call library()
   call extents()
   call hyperslabs()
   call points()
   call predefined_types()
   call atomic_types()
   call compounds()
   call enumerations()
   call conversions()
   call encodings()
   call property_lists()
   call errors()
#ifndef TEST_REAL_HDF5
   call beyond_hdf5()
#endif
   call h5screate_f(H5S_SCALAR_F, s, e)
   call h5close_f(e); OK
   call h5open_f(e); OK
   call h5sclose_f(s, e); OK
   call h5tis_variable_str_f(H5T_STRING, yes, e); CHECK(yes)
   call h5close_f(e); OK
   if (failures > 0) error stop 1

contains

   subroutine library()
      call h5get_libversion_f(majnum=i, minnum=j, relnum=k, error=e); OK
      CHECK(i == 2 .and. j == 2)
      call h5check_version_f(i, j, k, e); OK
      call h5garbage_collect_f(e); OK
      call h5get_free_list_sizes_f(a(1), a(2), b(1), b(2), e); OK
      call h5screate_f(classtype=H5S_NULL_F, space_id=s, hdferr=e); OK
      call h5iget_type_f(obj_id=s, type=i, hdferr=e); CHECK(i == H5I_DATASPACE_F)
      call h5iinc_ref_f(obj_id=s, ref_count=i, hdferr=e)
      call expect(__LINE__, [h(i)], [2])
      call h5idec_ref_f(s, i, e)
      call expect(__LINE__, [h(i)], [1])
      call h5iget_ref_f(s, i, e)
      call expect(__LINE__, [h(i)], [1])
      call h5iis_valid_f(id=s, valid=yes, hdferr=e); CHECK(yes)
      call h5sclose_f(s, e); OK
      call h5iis_valid_f(s, yes, e); CHECK(e == 0 .and. .not. yes)
      call h5sclose_f(s, e); FAILED
      call h5iget_type_f(s, i, e); FAILED
   end subroutine

   subroutine extents()
      call h5screate_simple_f(2, h([10, 6]), s, e, maxdims=[H5S_UNLIMITED_F, h(7)]); OK
      call h5sget_simple_extent_dims_f(space_id=s, dims=a, maxdims=b, hdferr=e); CHECK(e == 2)
      call h5sget_simple_extent_ndims_f(s, i, e)
      call expect(__LINE__, [h(i), a, b], [2, 10, 6, -1, 7])
      call h5sget_simple_extent_npoints_f(s, n, e)
      call expect(__LINE__, [n], [60])
      call h5sget_simple_extent_type_f(s, i, e); CHECK(i == H5S_SIMPLE_F)
      call h5sis_simple_f(s, status=yes, hdferr=e); CHECK(yes)
      call h5scopy_f(s, new_space_id=other, hdferr=e); OK
      call h5sextent_equal_f(s, other, yes, e); CHECK(yes)
      call h5sset_extent_simple_f(other, 2, current_size=h([3, 4]), maximum_size=h([5, 9]), &
         hdferr=e)
      call h5sextent_equal_f(s, other, yes, e); CHECK(e == 0 .and. .not. yes)
      call h5sextent_copy_f(dest_space_id=s, source_space_id=other, hdferr=e); OK
      call h5sget_simple_extent_dims_f(s, a, b, e); CHECK(all([a, b] == [3, 4, 5, 9]))
      call h5sset_extent_none_f(s, e); OK
      call h5sget_simple_extent_type_f(s, i, e); CHECK(i == H5S_NULL_F)
      call h5screate_simple_f(2, h([10, 6]), s, e, h([10, 5])); FAILED
      call h5sget_simple_extent_dims_f(H5T_NATIVE_REAL, a, b, e); FAILED
   end subroutine

   subroutine hyperslabs()
      integer(size_t) :: runs, lengths(8)
      call h5screate_simple_f(rank=2, dims=h([10, 6]), space_id=s, hdferr=e)
      call h5sselect_hyperslab_f(s, operator=H5S_SELECT_SET_F, start=h([1, 2]), count=h([2, 1]), &
         hdferr=e, stride=h([4, 1]), block=h([3, 2])); OK
      call h5sget_select_type_f(s, i, e); CHECK(i == H5S_SEL_HYPERSLABS_F)
      call h5sget_select_npoints_f(s, n, e)
      call expect(__LINE__, [n], [12])
      call h5sget_select_bounds_f(s, start=a, end=b, hdferr=e)
      call expect(__LINE__, [a, b], [2, 3, 8, 4])
      call h5sis_regular_hyperslab_f(s, yes, e); CHECK(yes)
      call h5sget_regular_hyperslab_f(s, a, b, c, d, e)
      call expect(__LINE__, [a, b, c, d], [1, 2, 4, 1, 2, 1, 3, 2])
      call h5sget_select_hyper_nblocks_f(s, n, e)
      call expect(__LINE__, [n], [2])
      call h5sget_select_hyper_blocklist_f(s, h(0), h(2), buf, e)
      call expect(__LINE__, buf, [2, 3, 4, 4, 6, 3, 8, 4])
      call h5sget_select_hyper_blocklist_f(s, startblock=h(1), num_blocks=h(1), buf=buf, hdferr=e)
      call expect(__LINE__, buf(:4), [6, 3, 8, 4])
      ! This one call keeps C's order, and counts from 0.
      call h5sselect_intersect_block_f(s, h([2, 1]), h([2, 1]), yes, e); CHECK(yes)
      call h5sselect_intersect_block_f(s, h([0, 4]), h([5, 4]), yes, e); CHECK(.not. yes)

      call h5ssel_iter_create_f(s, elmt_size=h(4), flags=0, ds_iter_id=other, hdferr=e); OK
      call h5ssel_iter_get_seq_list_f(other, h(3), h(100), runs, bytes, buf, lengths, e)
      call expect(__LINE__, [runs, bytes, buf(:3), lengths(:3)], [3, 9, 84, 100, 124, 12, 12, 12])
      call h5ssel_iter_reset_f(other, s, e); OK
      call h5ssel_iter_get_seq_list_f(other, h(1), h(100), runs, bytes, buf, lengths, e)
      call expect(__LINE__, [runs, buf(1)], [1, 84])
      call h5ssel_iter_close_f(other, e); OK

      call h5scopy_f(s, other, e)
      call h5soffset_simple_f(s, h([2, -1]), e); OK
      call h5sget_select_bounds_f(s, a, b, e)
      call expect(__LINE__, [a, b], [4, 2, 10, 3])
      call h5sselect_valid_f(s, yes, e); CHECK(yes)
      call h5sselect_shape_same_f(s, other, yes, e); CHECK(yes)
      call h5sselect_hyperslab_f(other, H5S_SELECT_OR_F, h([0, 5]), h([3, 2]), e); OK
      call h5sget_select_npoints_f(other, n, e)
      call expect(__LINE__, [n], [18])
      call h5sselect_valid_f(other, yes, e); CHECK(e == 0 .and. .not. yes)
      call h5sselect_none_f(s, e); OK
      call h5sget_select_npoints_f(s, n, e)
      call expect(__LINE__, [n], [0])
      call h5sselect_all_f(s, e); OK
      call h5sget_select_type_f(s, i, e); CHECK(i == H5S_SEL_ALL_F)
   end subroutine

   subroutine points()
      call h5screate_simple_f(2, h([10, 6]), s, e)
      call h5sselect_elements_f(s, H5S_SELECT_SET_F, 2, h(2), reshape(h([10, 1, 3, 6]), [2, 2]), e)
      call h5sselect_elements_f(s, H5S_SELECT_PREPEND_F, rank=2, num_elements=h(1), &
         coord=reshape(h([1, 2]), [2, 1]), hdferr=e); OK
      call h5sselect_valid_f(s, yes, e); CHECK(yes)
      call h5sget_select_elem_npoints_f(s, n, e)
      call expect(__LINE__, [n], [3])
      call h5sget_select_elem_pointlist_f(s, h(0), h(3), buf, e)
      call expect(__LINE__, buf(:6), [1, 2, 10, 1, 3, 6])
      call h5sget_select_elem_pointlist_f(s, startpoint=h(2), num_points=h(1), buf=buf, hdferr=e)
      call expect(__LINE__, buf(:2), [3, 6])
      call h5sget_select_hyper_nblocks_f(s, n, e); FAILED
   end subroutine

   subroutine predefined_types()
      integer, parameter :: kinds(5) = [1, 2, 4, 8, 16]
      CHECK(all(Fortran_INTEGER_AVAIL_KINDS == kinds))
      CHECK(Fortran_INTEGER == kind(0) .and. Fortran_REAL == kind(0.0))
      CHECK(Fortran_DOUBLE == kind(0d0) .and. Fortran_REAL_C_DOUBLE == c_double)
      CHECK(Fortran_REAL_C_FLOAT == c_float .and. Fortran_REAL_C_LONG_DOUBLE == c_long_double)
      CHECK(precision(0.0_Fortran_REAL_C_FLOAT128) == 33 .and. off_t == 8 .and. time_t == 8)
      do i = 1, size(kinds)
         call h5tget_precision_f(h5kind_to_type(kinds(i), H5_INTEGER_KIND), bytes, e)
         call expect(__LINE__, [bytes], [8*kinds(i)])
      end do
      CHECK(same_type(H5T_NATIVE_INTEGER, H5T_NATIVE_INTEGER_KIND(3)))
      CHECK(same_type(H5T_NATIVE_INTEGER, H5T_STD_I32LE) .eqv. little_endian)
      CHECK(same_type(H5T_NATIVE_INTEGER, H5T_STD_I32BE) .neqv. little_endian)
      CHECK(same_type(H5T_NATIVE_REAL, H5T_IEEE_F32LE) .eqv. little_endian)
      CHECK(same_type(H5T_NATIVE_DOUBLE, h5kind_to_type(ikind=kind(0d0), flag=H5_REAL_KIND)))
      t = h5kind_to_type(c_long_double, H5_REAL_KIND)
      CHECK(same_type(t, H5T_NATIVE_REAL_C_LONG_DOUBLE))
      call h5tget_class_f(H5T_NATIVE_CHARACTER, i, e); CHECK(i == H5T_STRING_F)
      call h5tget_strpad_f(H5T_NATIVE_CHARACTER, i, e); CHECK(i == H5T_STR_SPACEPAD_F)
      call h5tget_size_f(H5T_NATIVE_CHARACTER, bytes, e)
      call expect(__LINE__, [bytes], [1])
      call h5tget_strpad_f(H5T_STRING, i, e); CHECK(i == H5T_STR_NULLTERM_F)
      call h5tcommitted_f(H5T_STD_B8LE, yes, e); CHECK(e == 0 .and. .not. yes)
      call h5tget_native_type_f(H5T_IEEE_F64BE, H5T_DIR_ASCEND_F, t, e); OK
      CHECK(same_type(t, H5T_NATIVE_DOUBLE))
   end subroutine

   subroutine atomic_types()
      call h5tcopy_f(H5T_STD_I32LE, t, e); OK
      call h5tset_order_f(t, H5T_ORDER_BE_F, e); OK
      call h5tset_sign_f(t, H5T_SGN_NONE_F, e); OK
      CHECK(same_type(t, H5T_STD_U32BE))
      call h5tget_order_f(t, i, e); CHECK(i == H5T_ORDER_BE_F)
      call h5tget_sign_f(t, i, e); CHECK(e == 0 .and. i == H5T_SGN_NONE_F)
      call h5tset_precision_f(t, h(12), e); OK
      call h5tset_offset_f(t, h(3), e); OK
      call h5tget_offset_f(t, bytes, e)
      call expect(__LINE__, [bytes], [3])
      call h5tset_pad_f(t, lsbpad=H5T_PAD_ONE_F, msbpad=H5T_PAD_ZERO_F, hdferr=e); OK
      call h5tget_pad_f(t, i, j, e)
      call expect(__LINE__, h([i, j]), [H5T_PAD_ONE_F, H5T_PAD_ZERO_F])
      call h5tget_ebias_f(t, bytes, e); FAILED
      call h5tclose_f(t, e); OK
      call h5tget_size_f(t, bytes, e); FAILED

      call h5tcopy_f(H5T_IEEE_F32LE, t, e)
      call h5tset_fields_f(t, spos=h(31), epos=h(24), esize=h(7), mpos=h(1), msize=h(23), hdferr=e)
      call h5tget_fields_f(t, buf(1), buf(2), buf(3), buf(4), buf(5), e)
      call expect(__LINE__, buf(:5), [31, 24, 7, 1, 23])
      call h5tset_ebias_f(t, h(63), e); OK
      call h5tget_ebias_f(t, bytes, e)
      call expect(__LINE__, [bytes], [63])
      call h5tset_norm_f(t, H5T_NORM_MSBSET_F, e); OK
      call h5tget_norm_f(t, i, e)
      call expect(__LINE__, [h(i)], [H5T_NORM_MSBSET_F])
      call h5tset_inpad_f(t, padtype=H5T_PAD_ONE_F, hdferr=e); OK
      call h5tget_inpad_f(t, i, e)
      call expect(__LINE__, [h(i)], [H5T_PAD_ONE_F])

      call h5tcopy_f(H5T_C_S1, t, e)
      call h5tset_size_f(t, h(9), e); OK
      call h5tset_cset_f(t, H5T_CSET_UTF8_F, e); OK
      call h5tset_strpad_f(t, H5T_STR_NULLPAD_F, e); OK
      call h5tget_cset_f(t, i, e)
      call expect(__LINE__, [h(i)], [H5T_CSET_UTF8_F])
      call h5tget_strpad_f(t, i, e)
      call expect(__LINE__, [h(i)], [H5T_STR_NULLPAD_F])

      call h5tcreate_f(class=H5T_OPAQUE_F, size=h(5), type_id=t, hdferr=e); OK
      call h5tset_tag_f(t, 'a tag   ', e); OK
      name = repeat('?', len(name))
      call h5tget_tag_f(t, tag=name, taglen=i, hdferr=e); CHECK(name == 'a tag' .and. i == 5)
   end subroutine

   subroutine compounds()
      type :: particle
         integer(c_int8_t) :: flag
         real(c_double) :: position(3, 2)
      end type
      type(particle), target :: p(2)
      call h5tarray_create_f(H5T_NATIVE_DOUBLE, rank=2, dims=h([3, 2]), type_id=u, hdferr=e); OK
      call h5tget_array_ndims_f(u, i, e)
      call expect(__LINE__, [h(i)], [2])
      call h5tget_array_dims_f(u, a, e)
      call expect(__LINE__, a, [3, 2])
      call h5tcreate_f(H5T_COMPOUND_F, h5offsetof(c_loc(p(1)), c_loc(p(2))), t, e); OK
      call h5tinsert_f(t, 'flag  ', h(0), H5T_STD_I8LE, e); OK
      call h5tinsert_f(t, name='position', offset=h5offsetof(c_loc(p(1)), c_loc(p(1)%position)), &
         field_id=u, hdferr=e); OK
      call h5tinsert_f(t, 'flag', h(1), H5T_STD_I8LE, e); FAILED
      call h5tget_nmembers_f(t, i, e)
      call expect(__LINE__, [h(i)], [2])
      name = ''
      call h5tget_member_name_f(t, index=0, member_name=name, namelen=i, hdferr=e)
      CHECK(e == 0 .and. name == 'flag' .and. i == 4)
      call h5tget_member_name_f(t, 2, name, i, e); FAILED
      call h5tget_member_index_f(t, 'position ', i, e)
      call expect(__LINE__, [h(i)], [1])
      call h5tget_member_offset_f(t, member_no=0, offset=bytes, hdferr=e)
      call expect(__LINE__, [bytes], [0])
      call h5tget_member_offset_f(t, 1, bytes, e)
      call expect(__LINE__, [bytes], [8])
      call h5tget_member_class_f(t, 1, i, e); CHECK(i == H5T_ARRAY_F)
      call h5tget_member_type_f(t, field_idx=1, datatype=other, hdferr=e)
      CHECK(same_type(other, u))
      call h5tpack_f(t, e); OK
      call h5tget_size_f(t, bytes, e)
      call expect(__LINE__, [bytes], [49])
   end subroutine

   subroutine enumerations()
      integer, target :: seven
      seven = 7
      call h5tenum_create_f(parent_id=H5T_NATIVE_INTEGER, new_type_id=t, hdferr=e); OK
      call h5tenum_insert_f(t, name='cold ', value=-3, hdferr=e); OK
      call h5tenum_insert_f(t, 'hot', c_loc(seven), e); OK
      call h5tenum_valueof_f(t, 'hot  ', i, e)
      call expect(__LINE__, [h(i)], [7])
      call h5tget_member_value_f(t, 0, i, e)
      call expect(__LINE__, [h(i)], [-3])
      call h5tenum_nameof_f(t, value=-3, namelen=h(len(name)), name=name, hdferr=e)
      CHECK(e == 0 .and. name == 'cold')
      call h5tenum_nameof_f(t, 5, h(len(name)), name, e); FAILED
      call h5tget_super_f(t, u, e); CHECK(same_type(u, H5T_NATIVE_INTEGER))
   end subroutine

   subroutine conversions()
      integer, target :: numbers(3)
      type(hvl_t), target :: sequence
      type(c_ptr) :: address
      numbers = [1, -2, 300]
      address = c_loc(numbers)
      call h5tconvert_f(H5T_NATIVE_INTEGER, H5T_NATIVE_REAL, nelmts=h(3), buf=address, hdferr=e)
      call expect(__LINE__, h(nint(transfer(numbers, [0.0]))), [1, -2, 300])

      call h5tvlen_create_f(H5T_NATIVE_INTEGER, t, e); OK
      call h5tvlen_create_f(H5T_NATIVE_DOUBLE, vltype_id=u, hdferr=e); OK
      numbers = [4, 5, 6]
      sequence = hvl_t(3, c_loc(numbers))
      address = c_loc(sequence)
      buf = 0
      call convert_sequence(address, buf)
      CHECK(sequence%len == 3 .and. .not. c_associated(sequence%p, c_loc(numbers)))
      call h5screate_f(H5S_SCALAR_F, s, e)
      call h5dvlen_reclaim_f(u, s, H5P_DEFAULT_F, address, e); OK
   end subroutine

   subroutine convert_sequence(address, room)
      type(c_ptr), intent(inout) :: address
      integer(hsize_t), intent(inout), target :: room(8)
      call h5tconvert_f(t, u, h(1), address, e, c_loc(room), plist_id=H5P_DEFAULT_F); OK
   end subroutine

   subroutine encodings()
      call h5screate_simple_f(2, h([10, 6]), s, e)
      call h5sselect_hyperslab_f(s, H5S_SELECT_SET_F, h([1, 2]), h([4, 3]), e)
      bytes = 0
      call h5sencode_f(s, encoding, bytes, e); CHECK(e == 0 .and. bytes > 0)
      call h5sencode_f(obj_id=s, buf=encoding, nalloc=bytes, hdferr=e, fapl_id=H5P_DEFAULT_F); OK
      call h5sdecode_f(encoding, other, e); OK
      call h5sget_select_bounds_f(other, a, b, e)
      call expect(__LINE__, [a, b], [2, 3, 5, 5])

      ! The encoding shows that C sees the dimensions reversed.
      call h5tarray_create_f(H5T_STD_I8LE, 2, h([3, 2]), t, e)
      bytes = 0
      call h5tencode_f(t, encoding, bytes, e); CHECK(e == 0 .and. bytes > 0)
      call h5tencode_f(t, encoding, bytes, e); OK
      CHECK(index(encoding(:bytes), transfer([2, 3], '12345678')) > 0)
      call h5tdecode_f(encoding, u, e); CHECK(same_type(t, u))
      call h5tdecode_f(encoding, u, e, buf_size=bytes); CHECK(same_type(t, u))
   end subroutine

   subroutine property_lists()
      call h5pcreate_f(H5P_DATASET_XFER_F, list, e); OK
      call h5pisa_class_f(list, H5P_DATASET_XFER_F, yes, e); CHECK(yes)
      call h5pget_class_f(list, classtype=other, hdferr=e); OK
      call h5pequal_f(other, H5P_DATASET_XFER_F, yes, e); CHECK(yes)
      call h5pclose_class_f(other, e); OK
      call h5pset_buffer_f(list, h(4096), e); OK
      call h5pset_hyper_vector_size_f(list, h(17), e); OK
      call h5pset_preserve_f(list, .true., e); OK
      call h5pcopy_f(list, other, e); OK
      call h5pclose_f(list, e); OK
      call h5pget_buffer_f(other, n, e)
      call expect(__LINE__, [n], [4096])
      call h5pget_hyper_vector_size_f(other, bytes, e)
      call expect(__LINE__, [bytes], [17])
      call h5pget_preserve_f(other, yes, e); CHECK(yes)
      call h5pcreate_f(H5P_FILE_ACCESS_F, list, e); OK
      call h5pset_libver_bounds_f(list, H5F_LIBVER_V112_F, H5F_LIBVER_LATEST_F, e); OK
      call h5pget_libver_bounds_f(list, i, j, e)
      call expect(__LINE__, h([i, j]), [H5F_LIBVER_V112_F, H5F_LIBVER_LATEST_F])
   end subroutine

   subroutine errors()
      integer(hid_t) :: class, major, minor, stack
      integer(c_int), target :: number
      type(c_ptr) :: address
      character(40) :: file
      address = c_loc(number)
      call h5eregister_class_f('Mine', lib_name='solver', version='1', class_id=class, hdferr=e); OK
      call h5ecreate_msg_f(class, H5E_MAJOR_F, 'Grids', major, e); OK
      call h5ecreate_msg_f(class, H5E_MINOR_F, 'Too coarse', minor, e); OK
      call h5eget_class_name_f(class, name, e); CHECK(name == 'Mine')
      bytes = 0
      call h5eget_class_name_f(class, name, e, size=bytes)
      call expect(__LINE__, [bytes], [4])
      bytes = 0
      call h5eget_class_name_f(class, "", e, bytes)
      call expect(__LINE__, [bytes], [4])
      bytes = 0
      call h5eget_msg_f(minor, i, "", e, bytes)
      call expect(__LINE__, [bytes], [10])
      call h5eget_msg_f(minor, i, name, e); CHECK(name == 'Too coarse' .and. i == H5E_MINOR_F)
      bytes = 3
      call h5eget_msg_f(minor, i, name, e, msg_size=bytes)
      call expect(__LINE__, [bytes], [10])
      CHECK(name(:3) == 'Too')
      bytes = len(name)
      call h5eget_major_f(major, name, bytes, e); CHECK(name == 'Grids')
      call h5eget_minor_f(minor, name, e); CHECK(name == 'Too coarse')

      call h5ecreate_stack_f(stack, e); OK
      call h5epush_f(stack, 'a.f90', 'refine', 12, class, major, minor, '%s of %s', e, &
         'x'//c_null_char, 'grid'//c_null_char)
      call h5ewalk_f(stack, H5E_WALK_UPWARD_F, visitor, address, e); OK
      CHECK(last_description == 'x of grid' .and. number == 12)
      call h5ecreate_stack_f(other, e)
      call h5eappend_stack_f(other, stack, .false., e); OK
      call h5eappend_stack_f(stack, other, close_source_stack=.true., hdferr=e); OK
      call h5eget_num_f(stack, bytes, e)
      call expect(__LINE__, [bytes], [2])
      call h5epop_f(stack, h(1), e); OK
      call h5eset_current_stack_f(stack, e); OK
      write (file, '(a, i0, a)') 'errors-', stack, '.txt'
      call h5eprint_f(e, name=trim(file)); OK
      open (newunit=k, file=file, status='old')
      read (k, '(/a)') encoding
      close (k, status='delete')
      CHECK(index(encoding, 'a.f90 line 12 in refine(): x of grid') > 0)
      call h5eget_current_stack_f(stack, e); OK
      call h5eget_num_f(stack, bytes, e)
      call expect(__LINE__, [bytes], [1])
      call h5eclear_f(e, estack_id=stack); OK
      call h5eget_num_f(stack, bytes, e)
      call expect(__LINE__, [bytes], [0])
      call h5eprint_f(stack, e); OK
      call h5eclose_stack_f(stack, e); OK
      call h5eclose_msg_f(minor, e); OK
      call h5eunregister_class_f(class, e); OK

      number = 5
      call h5eset_auto_f(1, e, H5E_DEFAULT_F, reporter, address); OK
      call h5sclose_f(H5T_NATIVE_REAL, e); CHECK(reports == 5)
      call h5eset_auto_f(0, e)
      call h5sclose_f(H5T_NATIVE_REAL, e); CHECK(reports == 5)
      call h5eclear_f(e); OK
      call h5eget_num_f(H5E_DEFAULT_F, bytes, e)
      call expect(__LINE__, [bytes], [0])
   end subroutine

#ifndef TEST_REAL_HDF5
   logical function refused_for(reason)
      character(*), intent(in) :: reason
      integer(c_int), target :: line
      refused_for = e == -1
      last_description = ''
      call h5ewalk_f(H5E_DEFAULT_F, H5E_WALK_UPWARD_F, visitor, c_loc(line), e)
      refused_for = refused_for .and. index(last_description, reason) > 0
   end function

   subroutine beyond_hdf5()
      integer, parameter :: quad = selected_real_kind(33)
      integer(c_int64_t), target :: large
      real(quad), target :: wide
      wide = -1234.25_quad
      call h5tconvert_f(h5kind_to_type(quad, H5_REAL_KIND), H5T_NATIVE_INTEGER, h(1), &
         c_loc(wide), e)
      call expect(__LINE__, [h(transfer(wide, 0))], [-1234])
      call h5screate_simple_f(2, h([10, 6]), s, e)
      call h5sselect_hyperslab_f(s, H5S_SELECT_SET_F, h([0, 0]), h([1, 1]), e, block=[h(2)])
      CHECK(refused_for('block is shorter'))
      call h5sselect_elements_f(s, H5S_SELECT_SET_F, 1, h(2), h([1, 2]), e)
      CHECK(refused_for('rank is not'))
      call h5sselect_elements_f(s, H5S_SELECT_SET_F, 2, h(1), h([4, 2]), e)
      buf = -7
      call h5sget_select_elem_pointlist_f(s, h(0), h(4), buf, e)
      call expect(__LINE__, buf(:4), [4, 2, -7, -7])
      name = 'untouched'
      bytes = len(encoding)
      call h5sencode_f(s, name, bytes, e); CHECK(refused_for('buf is shorter'))
      call h5tencode_f(H5T_NATIVE_REAL, name, bytes, e); CHECK(refused_for('buf is shorter'))
      CHECK(name == 'untouched')
      call h5sencode_f(s, encoding, bytes, e); OK
      call h5sdecode_f(encoding(:bytes - 1), other, e); FAILED
      call h5eprint_f(e, 'no such folder/errors.txt'); CHECK(refused_for('No such file'))
      CHECK(h5kind_to_type(3, H5_REAL_KIND) == H5I_INVALID_HID_F)

      call h5tenum_create_f(H5T_STD_I8LE, t, e)
      call h5tenum_insert_f(t, 'low', -100, e); OK
      call h5tenum_valueof_f(t, 'low', i, e)
      call expect(__LINE__, [h(i)], [-100])
      call h5tenum_insert_f(t, 'high', 200, e); CHECK(refused_for('cannot hold'))
      call h5tget_member_name_f(t, 0, name(:2), i, e); CHECK(name == 'lotouched' .and. i == 3)
      call h5tget_member_index_f(t, 'speed', i, e); FAILED
      call h5tget_member_offset_f(t, 5, bytes, e); FAILED
      call h5tenum_create_f(H5T_NATIVE_INT64, t, e)
      large = 2_c_int64_t**40
      call h5tenum_insert_f(t, 'small', -1, e); OK
      call h5tenum_insert_f(t, 'large', c_loc(large), e); OK
      call h5tenum_nameof_f(t, -1, h(5), name, e); CHECK(name == 'small')
      call h5tenum_valueof_f(t, 'large', i, e); CHECK(refused_for('cannot hold'))
   end subroutine
#endif
end program hdf5_interface
