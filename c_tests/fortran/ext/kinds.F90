! Every kind that the compiler has is known for what it is, and not only by its size.
#include "checks.inc"
#define MOVE(src, dst) call h5dtransfer_f(H5S_ALL_F, src, H5S_ALL_F, dst, e)
program kinds
   use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real_kinds
   use checks
   implicit none

   ! flang has two kinds of two bytes. With gfortran, these are real and double precision.
   integer, parameter :: half = real_kinds(1), other_half = real_kinds(2)
   integer, parameter :: numbers_in(3) = [0, 256, -2]
   logical(int16) :: l2(3)
   logical(int32) :: l4(3)
   logical(int64) :: l8(3)
   integer(int16) :: i2(3)
   real(half) :: h(4)
   real(other_half) :: o(4)
   complex(half) :: hc(2)
   complex(other_half) :: oc(2)
   double precision :: reals(4)
   complex :: pairs(2)
   character(2, selected_char_kind('ISO_10646')) :: wide(2)
   integer(hid_t) :: plan

   call start()
   MOVE(numbers_in, l2)
   call check(all(transfer(l2, [0_int16]) == [0, 1, 1]), 'logicals of 2 bytes')
   MOVE(numbers_in, l4)
   call check(all(transfer(l4, [0_int32]) == [0, 1, 1]), 'logicals of 4 bytes')
   MOVE(numbers_in, l8)
   call check(all(transfer(l8, [0_int64]) == [0, 1, 1]), 'logicals of 8 bytes')
   call h5dplan_create_f(H5S_ALL_F, numbers_in, H5S_ALL_F, l2, plan, e)
   call h5dplan_run_f(plan, numbers_in, i2, e)
   call refused('the array is integer, but the type that was planned is logical')

   ! The compiler's own constants are the reference, bit for bit.
   MOVE(([1.5d0, -0.1d0, 1024d0, 2d0**(-14)]), h)
   call check(all(transfer(h, [0_int8]) == transfer(real([1.5d0, -0.1d0, 1024d0, 2d0**(-14)], half), [0_int8])), &
      'to the first kind of real')
   MOVE(([1.5d0, -0.1d0, 1d30, 2d0**(-100)]), o)
   call check(all(transfer(o, [0_int8]) == transfer(real([1.5d0, -0.1d0, 1d30, 2d0**(-100)], other_half), [0_int8])), &
      'to the second kind of real')
   MOVE(([1.5, -3.0, 0.25, 96.0]), h)
   MOVE(h(4:1:-1), o)
   MOVE(o, reals)
   call check(all(nint(4*reals) == [384, 1, -12, 6]), 'between the two')
   MOVE(([(1.5, -3.0), (0.25, 96.0)]), hc)
   MOVE(hc, oc)
   MOVE(oc, pairs)
   call check(all(abs(pairs - [(1.5, -3.0), (0.25, 96.0)]) <= 0), 'complex numbers of the two')

   wide = ['ab', 'cd']
   call h5dplan_create_f(H5S_ALL_F, h(:2), H5S_ALL_F, h(3:), plan, e)
   call h5dplan_run_f(plan, o(:2), h(3:), e)
   call refused('the array is real, but the type that was planned is real of another kind')
   call h5dplan_run_f(plan, oc, h(3:), e)
   call refused('the array is complex')
   call h5dplan_run_f(plan, wide, h(3:), e)
   call refused('the array is character')
end program
