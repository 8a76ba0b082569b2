! A plan runs only on arrays of the types that it was made with.
#include "checks.inc"
program planned_types
   use, intrinsic :: iso_fortran_env, only: int8, int64, real64, real128
   use checks
   implicit none

   real(real64) :: from(2), to(2)
   integer(int64) :: integers(2)
   complex :: pairs(2)
   real(real128) :: quadruples(2)
   real(c_long_double) :: longs(2)
   integer(int8) :: bytes(16)
   integer(hid_t) :: plan, request
   integer(int64) :: position, count

   call start()
   from = [1, 2]
   integers = 0
   pairs = 0
   position = 0
   call h5dplan_create_f(space([2]), from, H5S_BLOCK_F, to, plan, e)
   call h5dplan_run_f(plan, from, integers, e)
   call refused('dst: the array is integer, but the type that was planned is real')
   call h5dplan_run_f(plan, pairs, to, e)
   call refused('src: the array is complex')
   call h5dplan_next_f(plan, from, integers, position, count, e)
   call refused('dst: the array is integer')
   call h5slab_plan_start_f(plan, from, integers, request, e)
   call refused('dst: the array is integer')
   call check(all(integers == 0) .and. position == 0, 'what the refusals leave')
   call h5dplan_next_f(plan, from, bytes, position, count, e)
   call check(all(nint(transfer(bytes, to)) == [1, 2]), 'a piece as raw bytes')

   call h5dplan_create_f(H5S_ALL_F, from, H5S_ALL_F, integers, plan, e, dst_type=H5T_IEEE_F64BE)
   call h5dplan_run_f(plan, from, integers, e)
   call check(all(transfer(integers(1), bytes(:8)) == [63, -16, 0, 0, 0, 0, 0, 0]), 'a named type')

   position = 0
   call h5dplan_create_f(space([2]), from, H5S_BLOCK_F, bytes, plan, e, dst_type=H5T_NATIVE_DOUBLE)
   call h5dplan_next_f(plan, from, to, position, count, e)
   call check(all(nint(to) == [1, 2]), 'a plan that was made with raw bytes')

   call h5dplan_create_f(H5S_ALL_F, from, H5S_ALL_F, quadruples, plan, e)
   call h5dplan_run_f(plan, from, longs, e)
   if (c_long_double == real128) then
      call check(all(nint(longs) == [1, 2]), 'one kind by two names')
   else
      call refused('dst: the array is real, but the type that was planned is real of another kind')
   end if
end program
