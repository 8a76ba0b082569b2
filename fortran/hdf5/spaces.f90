!> H5S: dataspaces and their extents. The first dimension is the fastest, where C has it last.
module h5slab_h5_spaces
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_conventions
   use h5slab_notation
   implicit none
   private
   public :: h5screate_f, h5screate_simple_f, h5scopy_f, h5sclose_f, h5sset_extent_simple_f
   public :: h5sset_extent_none_f, h5sextent_copy_f, h5sextent_equal_f, h5sis_simple_f
   public :: h5sget_simple_extent_ndims_f, h5sget_simple_extent_npoints_f
   public :: h5sget_simple_extent_type_f, h5sget_simple_extent_dims_f, h5sencode_f, h5sdecode_f

   interface
      integer(hid_t) function H5Screate(class) bind(C, name='H5Screate')
         import
         integer(c_int), value :: class
      end function
      integer(hid_t) function H5Screate_simple(rank, dims, maxdims) bind(C, name='H5Screate_simple')
         import
         integer(c_int), value :: rank
         integer(hsize_t), intent(in) :: dims(*)
         integer(hsize_t), intent(in), optional :: maxdims(*)
      end function
      integer(hid_t) function H5Scopy(space) bind(C, name='H5Scopy')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sclose(space) bind(C, name='H5Sclose')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sset_extent_simple(space, rank, dims, maxdims) bind(C, &
         name='H5Sset_extent_simple')
         import
         integer(hid_t), value :: space
         integer(c_int), value :: rank
         integer(hsize_t), intent(in) :: dims(*), maxdims(*)
      end function
      integer(c_int) function H5Sset_extent_none(space) bind(C, name='H5Sset_extent_none')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sextent_copy(destination, source) bind(C, name='H5Sextent_copy')
         import
         integer(hid_t), value :: destination, source
      end function
      integer(c_int) function H5Sextent_equal(first, second) bind(C, name='H5Sextent_equal')
         import
         integer(hid_t), value :: first, second
      end function
      integer(c_int) function H5Sis_simple(space) bind(C, name='H5Sis_simple')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sget_simple_extent_ndims(space) bind(C, &
         name='H5Sget_simple_extent_ndims')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sget_simple_extent_dims(space, dims, maxdims) bind(C, &
         name='H5Sget_simple_extent_dims')
         import
         integer(hid_t), value :: space
         integer(hsize_t), intent(out) :: dims(*), maxdims(*)
      end function
      integer(hssize_t) function H5Sget_simple_extent_npoints(space) bind(C, &
         name='H5Sget_simple_extent_npoints')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sget_simple_extent_type(space) bind(C, &
         name='H5Sget_simple_extent_type')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sencode2(space, buf, nalloc, fapl) bind(C, name='H5Sencode2')
         import
         integer(hid_t), value :: space, fapl
         character(kind=c_char), intent(out), optional :: buf(*)
         integer(size_t), intent(inout) :: nalloc
      end function
      integer(hid_t) function h5slab_decode_space(buf, size) bind(C, name='h5slab_decode_space')
         import
         character(kind=c_char), intent(in) :: buf(*)
         integer(size_t), value :: size
      end function
   end interface

contains

   subroutine h5screate_f(classtype, space_id, hdferr)
      integer, intent(in) :: classtype
      integer(hid_t), intent(out) :: space_id
      integer, intent(out) :: hdferr
      space_id = H5Screate(classtype)
      hdferr = outcome(space_id)
   end subroutine

   subroutine h5screate_simple_f(rank, dims, space_id, hdferr, maxdims)
      integer, intent(in) :: rank
      integer(hsize_t), intent(in) :: dims(rank)
      integer(hid_t), intent(out) :: space_id
      integer, intent(out) :: hdferr
      integer(hsize_t), intent(in), optional :: maxdims(rank)
      integer :: notation
      call use_fortran_notation(notation)
      if (present(maxdims)) then
         space_id = H5Screate_simple(rank, dims(rank:1:-1), maxdims(rank:1:-1))
      else
         space_id = H5Screate_simple(rank, dims(rank:1:-1))
      end if
      call restore_notation(notation)
      hdferr = outcome(space_id)
   end subroutine

   subroutine h5scopy_f(space_id, new_space_id, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hid_t), intent(out) :: new_space_id
      integer, intent(out) :: hdferr
      new_space_id = H5Scopy(space_id)
      hdferr = outcome(new_space_id)
   end subroutine

   subroutine h5sclose_f(space_id, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Sclose(space_id))
   end subroutine

   subroutine h5sset_extent_simple_f(space_id, rank, current_size, maximum_size, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer, intent(in) :: rank
      integer(hsize_t), intent(in) :: current_size(rank), maximum_size(rank)
      integer, intent(out) :: hdferr
      integer :: notation
      call use_fortran_notation(notation)
      hdferr = outcome(H5Sset_extent_simple(space_id, rank, current_size(rank:1:-1), &
         maximum_size(rank:1:-1)))
      call restore_notation(notation)
   end subroutine

   subroutine h5sset_extent_none_f(space_id, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Sset_extent_none(space_id))
   end subroutine

   subroutine h5sextent_copy_f(dest_space_id, source_space_id, hdferr)
      integer(hid_t), intent(in) :: dest_space_id, source_space_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Sextent_copy(dest_space_id, source_space_id))
   end subroutine

   subroutine h5sextent_equal_f(space1_id, space2_id, equal, hdferr)
      integer(hid_t), intent(in) :: space1_id, space2_id
      logical, intent(out) :: equal
      integer, intent(out) :: hdferr
      call answer(H5Sextent_equal(space1_id, space2_id), equal, hdferr)
   end subroutine

   subroutine h5sis_simple_f(space_id, status, hdferr)
      integer(hid_t), intent(in) :: space_id
      logical, intent(out) :: status
      integer, intent(out) :: hdferr
      call answer(H5Sis_simple(space_id), status, hdferr)
   end subroutine

   subroutine h5sget_simple_extent_ndims_f(space_id, rank, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer, intent(out) :: rank, hdferr
      rank = H5Sget_simple_extent_ndims(space_id)
      hdferr = outcome(rank)
   end subroutine

   subroutine h5sget_simple_extent_npoints_f(space_id, npoints, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hsize_t), intent(out) :: npoints
      integer, intent(out) :: hdferr
      npoints = H5Sget_simple_extent_npoints(space_id)
      hdferr = outcome(npoints)
   end subroutine

   subroutine h5sget_simple_extent_type_f(space_id, classtype, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer, intent(out) :: classtype, hdferr
      classtype = H5Sget_simple_extent_type(space_id)
      hdferr = outcome(classtype)
   end subroutine

   !> On success `hdferr` is the rank.
   subroutine h5sget_simple_extent_dims_f(space_id, dims, maxdims, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hsize_t), intent(out) :: dims(*), maxdims(*)
      integer, intent(out) :: hdferr
      integer(hsize_t) :: c_dims(H5S_MAX_RANK_F), c_maxdims(H5S_MAX_RANK_F)
      hdferr = H5Sget_simple_extent_dims(space_id, c_dims, c_maxdims)
      dims(:hdferr) = c_dims(hdferr:1:-1)
      maxdims(:hdferr) = c_maxdims(hdferr:1:-1)
   end subroutine

   !> Sets `nalloc` to the size of the encoding, which is written if `nalloc` was at least that.
   subroutine h5sencode_f(obj_id, buf, nalloc, hdferr, fapl_id)
      integer(hid_t), intent(in) :: obj_id
      character(*), intent(inout) :: buf
      integer(size_t), intent(inout) :: nalloc
      integer, intent(out) :: hdferr
      integer(hid_t), intent(in), optional :: fapl_id
      integer(hid_t) :: fapl
      integer(size_t) :: needed
      fapl = H5P_DEFAULT_F
      if (present(fapl_id)) fapl = fapl_id
      needed = 0
      hdferr = outcome(H5Sencode2(obj_id, nalloc=needed, fapl=fapl))
      if (hdferr == 0) hdferr = check_encoding_room('h5sencode_f', needed, nalloc, len(buf, size_t))
      if (hdferr < 0) return
      if (nalloc >= needed) hdferr = outcome(H5Sencode2(obj_id, buf, needed, fapl))
      nalloc = needed
   end subroutine

   subroutine h5sdecode_f(buf, obj_id, hdferr)
      character(*), intent(in) :: buf
      integer(hid_t), intent(out) :: obj_id
      integer, intent(out) :: hdferr
      integer :: notation
      call use_fortran_notation(notation)
      obj_id = h5slab_decode_space(buf, len(buf, size_t))
      call restore_notation(notation)
      hdferr = outcome(obj_id)
   end subroutine
end module h5slab_h5_spaces
