! A logical is only ever .true. or .false., bit for bit.
#include "checks.inc"
program logicals
   use, intrinsic :: iso_fortran_env, only: int8, int64, logical_kinds, real128
   use checks
   implicit none

   logical, parameter :: F = .false., T = .true.
   integer, parameter :: to_true(*) = [H5SLAB_OP_LAND_F, H5SLAB_OP_MIN_F, H5SLAB_OP_BAND_F]
   integer, parameter :: to_false(*) = [H5SLAB_OP_LOR_F, H5SLAB_OP_MAX_F, H5SLAB_OP_BXOR_F]
   logical :: wet(4), flag
   logical(c_bool) :: small(4)
   logical(8) :: wide(4)
   logical(logical_kinds(size(logical_kinds))) :: widest(4)
   integer :: total, i
   integer(hid_t) :: plan

#define MOVE(src, dst) call h5dtransfer_f(H5S_ALL_F, src, H5S_ALL_F, dst, e)
   call start()
   MOVE(int([0, -1, 2, 1], int8), wet)
   call check(is(wet, [F, T, T, T]), 'bytes')
   MOVE(([256_int64, 0_int64, 2_int64**32, -huge(0_int64)]), small(4:1:-1))
   call check(all(transfer(small, [0_int8]) == [1, 1, 0, 1]), 'long integers')
   MOVE(([0.25, -0.0, 0.0, -3.0]), wide)
   call check(all(transfer(wide, [0_int64]) == [1, 0, 0, 1]), 'reals')
   MOVE(([0.0_real128, tiny(1.0_real128), 0.0_real128, 0.0_real128]), widest)
   MOVE(widest, wet)
   call check(is(wet, [F, T, F, F]), 'the widest kinds')
   call h5dtransfer_f(H5S_ALL_F, [7, 0, -7, 0], H5S_ALL_F, wet, e, dst_type=H5T_NATIVE_INTEGER)
   call check(is(wet, [T, F, T, F]), 'logicals that are named as integers')
   call h5slab_fill_f(-1, H5S_ALL_F, wet(3:), e)
   call check(is(wet, [T, F, T, T]), 'a fill')
   call h5dtransfer_f(H5S_ALL_F, [2, 2, 0, 4], H5S_ALL_F, wet, e, op=H5SLAB_OP_BAND_F)
   call check(is(wet, [T, F, F, T]), 'a bitwise and')

   call h5dtransfer_f(H5S_ALL_F, [T, T, T, T], H5S_ALL_F, wet, e, op=H5SLAB_OP_SUM_F)
   call refused('not defined for logicals')
   call h5dplan_create_f(H5S_ALL_F, small, H5S_ALL_F, wet, plan, e, op=H5SLAB_OP_PROD_F)
   call refused('not defined for logicals')
   call h5slab_reduce_f(H5S_ALL_F, wet, flag, H5SLAB_OP_SUM_F, e)
   call refused('not defined for logicals')
   call check(is(wet, [T, F, F, T]), 'what the refusals leave')
   call h5slab_reduce_f(H5S_ALL_F, wet, total, H5SLAB_OP_SUM_F, e)
   call check(total == 2, 'a count')

   do i = 1, size(to_true)
      call h5slab_reduce_f(H5S_ALL_F, wet(2:1), flag, to_true(i), e)
      call check(is([flag], [T]), 'a reduction of nothing')
      call h5slab_reduce_f(H5S_ALL_F, wet(2:1), flag, to_false(i), e)
      call check(is([flag], [F]), 'a reduction of nothing')
      call h5slab_reduce_f(H5S_ALL_F, wet(:3), flag, to_true(i), e)
      call check(is([flag], [F]), 'a reduction')
      call h5slab_reduce_f(H5S_ALL_F, wet(:3), flag, to_false(i), e)
      call check(is([flag], [T]), 'a reduction')
   end do

contains

   logical function is(got, wanted)
      logical, intent(in) :: got(:), wanted(:)

      is = all(transfer(got, [0]) == transfer(wanted, [0]))
   end function
end program
