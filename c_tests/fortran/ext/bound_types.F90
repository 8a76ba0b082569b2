! The ways that docs/fortran.md gives to move a type that has type-bound procedures.
#include "checks.inc"
module bodies
   implicit none

   type :: state
      real :: x
      integer :: id
   end type

   type, extends(state) :: body
      integer, allocatable :: history(:)
   contains
      procedure :: label
   end type

contains

   integer function label(self)
      class(body), intent(in) :: self

      label = self%id + size(self%history)
   end function
end module

program bound_types
   use bodies
   use checks
   implicit none

   type(body) :: p(4)
   type(body), allocatable :: q(:)
   type(state) :: packed(2)
   double precision :: x(4)
   integer :: i

   call start()
   allocate (q(4))
   do i = 1, 4
      p(i) = body(real(i), 10*i, [i])
      q(i) = body(0, 0, [i, i])
   end do
   call h5dtransfer_f(H5S_ALL_F, p(4:1:-2)%state, H5S_ALL_F, packed, e)
   call check(all(packed%id == [40, 20]), 'packing the parent')
   call h5dtransfer_f(H5S_ALL_F, p(4:1:-1)%state, H5S_ALL_F, q(:)%state, e)
   call check(all([(q(i)%label(), i=1, 4)] == [42, 32, 22, 12]), 'from parent to parent')
   call check(all([(q(i)%history(2), i=1, 4)] == [1, 2, 3, 4]), 'the allocatable member')
   call h5dtransfer_f(H5S_ALL_F, q(:)%x, H5S_ALL_F, x, e)
   call check(all(nint(x) == [4, 3, 2, 1]), 'one member')
   call through_a_class(q)

contains

   subroutine through_a_class(any)
      class(body), intent(inout) :: any(:)

      select type (any)
      type is (body)
         call h5dtransfer_f(H5S_ALL_F, packed, H5S_ALL_F, any(2:3)%state, e)
      end select
      call check(all(q%id == [40, 40, 20, 10]), 'a polymorphic array')
   end subroutine
end program
