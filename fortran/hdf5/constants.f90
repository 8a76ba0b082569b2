!> HDF5's kinds, constants and structures.
module h5slab_h5_constants
   use, intrinsic :: iso_c_binding
   use, intrinsic :: iso_fortran_env, only: real128
   implicit none
   private

   integer, parameter, public :: hid_t = c_int64_t, hsize_t = c_int64_t, hssize_t = c_int64_t
   integer, parameter, public :: haddr_t = c_int64_t, size_t = c_size_t
   integer, parameter, public :: off_t = c_int64_t, time_t = c_int64_t

   include 'h5slab_constants.inc'

   integer(hsize_t), parameter, public :: H5S_UNLIMITED_F = -1
   integer(haddr_t), parameter, public :: HADDR_UNDEF_F = -1
   integer, parameter, public :: H5_INTEGER_KIND = 0, H5_REAL_KIND = 1
   integer, parameter, public :: H5_FORTRAN_NUM_INTEGER_KINDS = 5
   integer, parameter, public :: Fortran_INTEGER_AVAIL_KINDS(H5_FORTRAN_NUM_INTEGER_KINDS) = &
      [c_int8_t, c_int16_t, c_int32_t, c_int64_t, selected_int_kind(38)]
   integer, parameter, public :: Fortran_INTEGER = kind(0), Fortran_REAL = kind(0.0)
   integer, parameter, public :: Fortran_DOUBLE = kind(0d0), Fortran_REAL_C_FLOAT = c_float
   integer, parameter, public :: Fortran_REAL_C_DOUBLE = c_double, Fortran_REAL_C_FLOAT128 = real128
   integer, parameter, public :: Fortran_REAL_C_LONG_DOUBLE = c_long_double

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
