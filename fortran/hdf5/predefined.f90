!> The predefined ids, which h5open_f sets.
module h5slab_h5_predefined
   use, intrinsic :: iso_c_binding
   use, intrinsic :: iso_fortran_env, only: real128
   use h5slab_h5_constants
   use h5slab_h5_types
   use h5slab_h5_atomic_types
   implicit none
   private
   public :: h5open_f, h5close_f, h5kind_to_type

   include 'h5slab_variables.inc'

   integer(hid_t), parameter :: unset = H5I_INVALID_HID_F
   integer(hid_t), public, protected :: H5P_DATASET_XFER_F = unset, H5P_FILE_ACCESS_F = unset
   integer(hid_t), public, protected :: H5T_NATIVE_INTEGER = unset, H5T_NATIVE_REAL = unset
   integer(hid_t), public, protected :: H5T_NATIVE_CHARACTER = unset, H5T_STRING = unset
   integer(hid_t), public, protected :: H5T_NATIVE_REAL_C_FLOAT = unset
   integer(hid_t), public, protected :: H5T_NATIVE_REAL_C_DOUBLE = unset
   integer(hid_t), public, protected :: H5T_NATIVE_REAL_C_LONG_DOUBLE = unset
   integer(hid_t), public, protected :: H5T_NATIVE_FLOAT_128 = unset
   integer(hid_t), public, protected :: &
      H5T_NATIVE_INTEGER_KIND(H5_FORTRAN_NUM_INTEGER_KINDS) = unset

   logical :: is_open = .false.

   interface
      integer(hid_t) function predefined_type(index) bind(C, name='h5slab_fortran_predefined_type')
         import
         integer(c_int), value :: index
      end function
      subroutine property_classes(transfer, file_access) &
         bind(C, name='h5slab_fortran_property_classes')
         import
         integer(hid_t), intent(out) :: transfer, file_access
      end subroutine
   end interface

contains

   subroutine h5open_f(error)
      integer, intent(out) :: error
      integer(hid_t) :: integer_128
      integer :: errors(9)
      error = 0
      if (is_open) return
      include 'h5slab_assignments.inc'
      call property_classes(H5P_DATASET_XFER_F, H5P_FILE_ACCESS_F)

      ! The types that C has no name for.
      call h5tcreate_f(H5T_STRING_F, -1_size_t, H5T_STRING, errors(1))
      call h5tcopy_f(H5T_NATIVE_INT64, integer_128, errors(2))
      call h5tset_precision_f(integer_128, 128_size_t, errors(3))
      call h5tcopy_f(H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT_128, errors(4))
      call h5tset_size_f(H5T_NATIVE_FLOAT_128, 16_size_t, errors(5))
      call h5tset_precision_f(H5T_NATIVE_FLOAT_128, 128_size_t, errors(6))
      call h5tset_fields_f(H5T_NATIVE_FLOAT_128, 127_size_t, 112_size_t, 15_size_t, 0_size_t, &
         112_size_t, errors(7))
      call h5tset_ebias_f(H5T_NATIVE_FLOAT_128, 16383_size_t, errors(8))
      ! A copy, as programs change this one's size.
      call h5tcopy_f(H5T_FORTRAN_S1, H5T_NATIVE_CHARACTER, errors(9))

      H5T_NATIVE_INTEGER_KIND = &
         [H5T_NATIVE_INT8, H5T_NATIVE_INT16, H5T_NATIVE_INT32, H5T_NATIVE_INT64, integer_128]
      H5T_NATIVE_REAL_C_FLOAT = H5T_NATIVE_FLOAT
      H5T_NATIVE_REAL_C_DOUBLE = H5T_NATIVE_DOUBLE
      H5T_NATIVE_REAL_C_LONG_DOUBLE = H5T_NATIVE_LDOUBLE
      H5T_NATIVE_INTEGER = h5kind_to_type(kind(0), H5_INTEGER_KIND)
      H5T_NATIVE_REAL = h5kind_to_type(kind(0.0), H5_REAL_KIND)
      H5T_NATIVE_DOUBLE = h5kind_to_type(kind(0d0), H5_REAL_KIND)
      error = minval(errors)
      is_open = error == 0
   end subroutine

   !> Closes what h5open_f made. The program's own ids stay valid, as in HDF5.
   subroutine h5close_f(error)
      integer, intent(out) :: error
      integer :: errors(4)
      error = 0
      if (.not. is_open) return
      is_open = .false.
      call h5tclose_f(H5T_STRING, errors(1))
      call h5tclose_f(H5T_NATIVE_INTEGER_KIND(H5_FORTRAN_NUM_INTEGER_KINDS), errors(2))
      call h5tclose_f(H5T_NATIVE_FLOAT_128, errors(3))
      call h5tclose_f(H5T_NATIVE_CHARACTER, errors(4))
      error = minval(errors)
   end subroutine

   !> The type of a kind of integer or real; H5I_INVALID_HID_F if there is none.
   integer(hid_t) function h5kind_to_type(ikind, flag) result(type_id)
      integer, intent(in) :: ikind, flag
      type_id = H5I_INVALID_HID_F
      select case (flag)
      case (H5_INTEGER_KIND)
         call choose(Fortran_INTEGER_AVAIL_KINDS, H5T_NATIVE_INTEGER_KIND)
      case (H5_REAL_KIND)
         call choose([c_float, c_double, c_long_double, real128], [H5T_NATIVE_REAL_C_FLOAT, &
            H5T_NATIVE_REAL_C_DOUBLE, H5T_NATIVE_REAL_C_LONG_DOUBLE, H5T_NATIVE_FLOAT_128])
      end select
   contains
      subroutine choose(kinds, types)
         integer, intent(in) :: kinds(:)
         integer(hid_t), intent(in) :: types(:)
         if (any(kinds == ikind)) type_id = types(findloc(kinds, ikind, 1))
      end subroutine
   end function
end module h5slab_h5_predefined
