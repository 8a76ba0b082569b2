!> H5T: making, comparing, encoding and converting datatypes.
module h5slab_h5_types
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_conventions
   use h5slab_notation
   implicit none
   private
   public :: h5tcreate_f, h5tcopy_f, h5tclose_f, h5tequal_f, h5tcommitted_f, h5tget_class_f
   public :: h5tget_size_f, h5tset_size_f, h5tget_super_f, h5tget_native_type_f, h5tvlen_create_f
   public :: h5tarray_create_f, h5tget_array_ndims_f, h5tget_array_dims_f, h5tencode_f
   public :: h5tdecode_f, h5tconvert_f, h5dvlen_reclaim_f

   interface
      integer(hid_t) function H5Tcreate(class, size) bind(C, name='H5Tcreate')
         import
         integer(c_int), value :: class
         integer(size_t), value :: size
      end function
      integer(hid_t) function H5Tcopy(type) bind(C, name='H5Tcopy')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tclose(type) bind(C, name='H5Tclose')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tequal(first, second) bind(C, name='H5Tequal')
         import
         integer(hid_t), value :: first, second
      end function
      integer(c_int) function H5Tcommitted(type) bind(C, name='H5Tcommitted')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tget_class(type) bind(C, name='H5Tget_class')
         import
         integer(hid_t), value :: type
      end function
      integer(size_t) function H5Tget_size(type) bind(C, name='H5Tget_size')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_size(type, size) bind(C, name='H5Tset_size')
         import
         integer(hid_t), value :: type
         integer(size_t), value :: size
      end function
      integer(hid_t) function H5Tget_super(type) bind(C, name='H5Tget_super')
         import
         integer(hid_t), value :: type
      end function
      integer(hid_t) function H5Tget_native_type(type, direction) bind(C, name='H5Tget_native_type')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: direction
      end function
      integer(hid_t) function H5Tvlen_create(base) bind(C, name='H5Tvlen_create')
         import
         integer(hid_t), value :: base
      end function
      integer(hid_t) function H5Tarray_create2(base, rank, dims) bind(C, name='H5Tarray_create2')
         import
         integer(hid_t), value :: base
         integer(c_int), value :: rank
         integer(hsize_t), intent(in) :: dims(*)
      end function
      integer(c_int) function H5Tget_array_ndims(type) bind(C, name='H5Tget_array_ndims')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tget_array_dims2(type, dims) bind(C, name='H5Tget_array_dims2')
         import
         integer(hid_t), value :: type
         integer(hsize_t), intent(out) :: dims(*)
      end function
      integer(c_int) function H5Tencode(type, buf, nalloc) bind(C, name='H5Tencode')
         import
         integer(hid_t), value :: type
         character(kind=c_char), intent(out), optional :: buf(*)
         integer(size_t), intent(inout) :: nalloc
      end function
      integer(hid_t) function H5Tdecode2(buf, size) bind(C, name='H5Tdecode2')
         import
         character(kind=c_char), intent(in) :: buf(*)
         integer(size_t), value :: size
      end function
      integer(c_int) function H5Tconvert(source, destination, count, buf, background, list) &
         bind(C, name='H5Tconvert')
         import
         integer(hid_t), value :: source, destination, list
         integer(size_t), value :: count
         type(c_ptr), value :: buf, background
      end function
      integer(c_int) function H5Treclaim(type, space, list, buf) bind(C, name='H5Treclaim')
         import
         integer(hid_t), value :: type, space, list
         type(c_ptr), value :: buf
      end function
   end interface

contains

   subroutine h5tcreate_f(class, size, type_id, hdferr)
      integer, intent(in) :: class
      integer(size_t), intent(in) :: size
      integer(hid_t), intent(out) :: type_id
      integer, intent(out) :: hdferr
      type_id = H5Tcreate(class, size)
      hdferr = outcome(type_id)
   end subroutine

   subroutine h5tcopy_f(type_id, new_type_id, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(hid_t), intent(out) :: new_type_id
      integer, intent(out) :: hdferr
      new_type_id = H5Tcopy(type_id)
      hdferr = outcome(new_type_id)
   end subroutine

   subroutine h5tclose_f(type_id, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tclose(type_id))
   end subroutine

   subroutine h5tequal_f(type1_id, type2_id, flag, hdferr)
      integer(hid_t), intent(in) :: type1_id, type2_id
      logical, intent(out) :: flag
      integer, intent(out) :: hdferr
      call answer(H5Tequal(type1_id, type2_id), flag, hdferr)
   end subroutine

   subroutine h5tcommitted_f(dtype_id, committed, hdferr)
      integer(hid_t), intent(in) :: dtype_id
      logical, intent(out) :: committed
      integer, intent(out) :: hdferr
      call answer(H5Tcommitted(dtype_id), committed, hdferr)
   end subroutine

   subroutine h5tget_class_f(type_id, class, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: class, hdferr
      class = H5Tget_class(type_id)
      hdferr = outcome(class)
   end subroutine

   subroutine h5tget_size_f(type_id, size, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(out) :: size
      integer, intent(out) :: hdferr
      size = H5Tget_size(type_id)
      hdferr = merge(-1, 0, size == 0)
   end subroutine

   subroutine h5tset_size_f(type_id, size, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(in) :: size
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_size(type_id, size))
   end subroutine

   subroutine h5tget_super_f(type_id, base_type_id, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(hid_t), intent(out) :: base_type_id
      integer, intent(out) :: hdferr
      base_type_id = H5Tget_super(type_id)
      hdferr = outcome(base_type_id)
   end subroutine

   subroutine h5tget_native_type_f(dtype_id, direction, native_dtype_id, hdferr)
      integer(hid_t), intent(in) :: dtype_id
      integer, intent(in) :: direction
      integer(hid_t), intent(out) :: native_dtype_id
      integer, intent(out) :: hdferr
      native_dtype_id = H5Tget_native_type(dtype_id, direction)
      hdferr = outcome(native_dtype_id)
   end subroutine

   subroutine h5tvlen_create_f(type_id, vltype_id, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(hid_t), intent(out) :: vltype_id
      integer, intent(out) :: hdferr
      vltype_id = H5Tvlen_create(type_id)
      hdferr = outcome(vltype_id)
   end subroutine

   subroutine h5tarray_create_f(base_id, rank, dims, type_id, hdferr)
      integer(hid_t), intent(in) :: base_id
      integer, intent(in) :: rank
      integer(hsize_t), intent(in) :: dims(*)
      integer(hid_t), intent(out) :: type_id
      integer, intent(out) :: hdferr
      integer :: notation
      call use_fortran_notation(notation)
      type_id = H5Tarray_create2(base_id, rank, dims(rank:1:-1))
      call restore_notation(notation)
      hdferr = outcome(type_id)
   end subroutine

   subroutine h5tget_array_ndims_f(type_id, ndims, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: ndims, hdferr
      ndims = H5Tget_array_ndims(type_id)
      hdferr = outcome(ndims)
   end subroutine

   subroutine h5tget_array_dims_f(type_id, dims, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(hsize_t), intent(out) :: dims(*)
      integer, intent(out) :: hdferr
      integer :: rank
      rank = H5Tget_array_dims2(type_id, dims)
      dims(:rank) = dims(rank:1:-1)
      hdferr = outcome(rank)
   end subroutine

   !> Sets `nalloc` to the size of the encoding, which is written if `nalloc` was at least that.
   subroutine h5tencode_f(obj_id, buf, nalloc, hdferr)
      integer(hid_t), intent(in) :: obj_id
      character(*), intent(inout) :: buf
      integer(size_t), intent(inout) :: nalloc
      integer, intent(out) :: hdferr
      integer(size_t) :: needed
      needed = 0
      hdferr = outcome(H5Tencode(obj_id, nalloc=needed))
      if (hdferr == 0) hdferr = check_encoding_room('h5tencode_f', needed, nalloc, len(buf, size_t))
      if (hdferr < 0) return
      if (nalloc >= needed) hdferr = outcome(H5Tencode(obj_id, buf, needed))
      nalloc = needed
   end subroutine

   subroutine h5tdecode_f(buf, obj_id, hdferr, buf_size)
      character(*), intent(in) :: buf
      integer(hid_t), intent(out) :: obj_id
      integer, intent(out) :: hdferr
      integer(size_t), intent(in), optional :: buf_size
      integer(size_t) :: readable
      integer :: notation
      readable = len(buf, size_t)
      if (present(buf_size)) readable = max(0_size_t, min(readable, buf_size))
      call use_fortran_notation(notation)
      obj_id = H5Tdecode2(buf, readable)
      call restore_notation(notation)
      hdferr = outcome(obj_id)
   end subroutine

   subroutine h5tconvert_f(src_id, dst_id, nelmts, buf, hdferr, background, plist_id)
      integer(hid_t), intent(in) :: src_id, dst_id
      integer(size_t), intent(in) :: nelmts
      type(c_ptr), intent(in) :: buf
      integer, intent(out) :: hdferr
      type(c_ptr), intent(in), optional :: background
      integer(hid_t), intent(in), optional :: plist_id
      type(c_ptr) :: c_background
      integer(hid_t) :: list
      c_background = c_null_ptr
      if (present(background)) c_background = background
      list = H5P_DEFAULT_F
      if (present(plist_id)) list = plist_id
      hdferr = outcome(H5Tconvert(src_id, dst_id, nelmts, buf, c_background, list))
   end subroutine

   subroutine h5dvlen_reclaim_f(type_id, space_id, plist_id, buf, hdferr)
      integer(hid_t), intent(in) :: type_id, space_id, plist_id
      type(c_ptr), intent(in) :: buf
      integer, intent(out) :: hdferr
      integer :: notation
      call use_fortran_notation(notation)
      hdferr = outcome(H5Treclaim(type_id, space_id, plist_id, buf))
      call restore_notation(notation)
   end subroutine
end module h5slab_h5_types
