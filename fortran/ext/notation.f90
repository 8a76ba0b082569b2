! Brackets a C call whose messages can name a dimension or an element.
module h5slab_notation
   use, intrinsic :: iso_c_binding, only: c_int
   implicit none
   private

   public :: use_fortran_notation, restore_notation

   interface
      integer(c_int) function request(fortran) bind(C, name='h5slab_use_fortran_notation')
         import
         integer(c_int), value :: fortran
      end function
   end interface

contains

   subroutine use_fortran_notation(before)
      integer, intent(out) :: before

      before = request(1)
   end subroutine

   subroutine restore_notation(before)
      integer, intent(in) :: before
      integer :: ignored

      ignored = request(before)
   end subroutine
end module
