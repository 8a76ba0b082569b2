!> HDF5's kinds, constants and structures.
module h5slab_h5_constants
   use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_ptr, c_size_t
   implicit none
   private

   integer, parameter, public :: hid_t = c_int64_t, hsize_t = c_int64_t, hssize_t = c_int64_t
   integer, parameter, public :: haddr_t = c_int64_t, size_t = c_size_t

   include 'h5slab_constants.inc'

   integer(hsize_t), parameter, public :: H5S_UNLIMITED_F = -1
   integer(haddr_t), parameter, public :: HADDR_UNDEF_F = -1
   integer, parameter, public :: H5_INTEGER_KIND = 0, H5_REAL_KIND = 1
   integer, parameter, public :: H5_FORTRAN_NUM_INTEGER_KINDS = 5

   type, bind(C), public :: hvl_t
      integer(size_t) :: len
      type(c_ptr) :: p
   end type hvl_t

   type, bind(C), public :: h5e_error_t
      integer(hid_t) :: cls_id, maj_num, min_num
      integer(c_int) :: line
      type(c_ptr) :: func_name, file_name, desc
   end type h5e_error_t
end module h5slab_h5_constants
