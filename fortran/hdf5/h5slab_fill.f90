! HDF5's h5dfill_f. It is apart from h5slab_ext, because the module hdf5 has its own.
module h5slab_fill
   use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_ptr
   use h5slab_notation
   implicit none
   private

   public :: h5dfill_f

   interface h5dfill_f
      subroutine fill_array(fill_value, space_id, buf, hdferr) bind(C, name='h5slab_f_fill_typed')
         import
         type(*), dimension(..), intent(in), target :: fill_value
         integer(c_int64_t), value :: space_id
         type(*), dimension(..), intent(inout), target :: buf
         integer(c_int), intent(out) :: hdferr
      end subroutine

      module procedure fill_address
   end interface

contains

   subroutine fill_address(fill_value, fill_type_id, buf, buf_type_id, space_id, hdferr)
      type(c_ptr), intent(in) :: fill_value, buf
      integer(c_int64_t), intent(in) :: fill_type_id, buf_type_id, space_id
      integer, intent(out) :: hdferr
      integer :: notation
      interface
         integer(c_int) function c_fill(fill, fill_type, buf, buf_type, space) &
               bind(C, name='H5Dfill')
            import
            type(c_ptr), value :: fill, buf
            integer(c_int64_t), value :: fill_type, buf_type, space
         end function
      end interface

      call use_fortran_notation(notation)
      hdferr = c_fill(fill_value, fill_type_id, buf, buf_type_id, space_id)
      call restore_notation(notation)
   end subroutine
end module
