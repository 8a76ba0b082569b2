!> H5I: identifiers.
module h5slab_h5_ids
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_conventions
   implicit none
   private
   public :: h5iis_valid_f, h5iget_type_f, h5iget_ref_f, h5iinc_ref_f, h5idec_ref_f

   interface
      integer(c_int) function H5Iis_valid(id) bind(C, name='H5Iis_valid')
         import
         integer(hid_t), value :: id
      end function
      integer(c_int) function H5Iget_type(id) bind(C, name='H5Iget_type')
         import
         integer(hid_t), value :: id
      end function
      integer(c_int) function H5Iget_ref(id) bind(C, name='H5Iget_ref')
         import
         integer(hid_t), value :: id
      end function
      integer(c_int) function H5Iinc_ref(id) bind(C, name='H5Iinc_ref')
         import
         integer(hid_t), value :: id
      end function
      integer(c_int) function H5Idec_ref(id) bind(C, name='H5Idec_ref')
         import
         integer(hid_t), value :: id
      end function
   end interface

contains

   subroutine h5iis_valid_f(id, valid, hdferr)
      integer(hid_t), intent(in) :: id
      logical, intent(out) :: valid
      integer, intent(out) :: hdferr
      call answer(H5Iis_valid(id), valid, hdferr)
   end subroutine

   subroutine h5iget_type_f(obj_id, type, hdferr)
      integer(hid_t), intent(in) :: obj_id
      integer, intent(out) :: type, hdferr
      type = H5Iget_type(obj_id)
      hdferr = outcome(type)
   end subroutine

   subroutine h5iget_ref_f(obj_id, ref_count, hdferr)
      integer(hid_t), intent(in) :: obj_id
      integer, intent(out) :: ref_count, hdferr
      ref_count = H5Iget_ref(obj_id)
      hdferr = outcome(ref_count)
   end subroutine

   subroutine h5iinc_ref_f(obj_id, ref_count, hdferr)
      integer(hid_t), intent(in) :: obj_id
      integer, intent(out) :: ref_count, hdferr
      ref_count = H5Iinc_ref(obj_id)
      hdferr = outcome(ref_count)
   end subroutine

   subroutine h5idec_ref_f(obj_id, ref_count, hdferr)
      integer(hid_t), intent(in) :: obj_id
      integer, intent(out) :: ref_count, hdferr
      ref_count = H5Idec_ref(obj_id)
      hdferr = outcome(ref_count)
   end subroutine
end module h5slab_h5_ids
