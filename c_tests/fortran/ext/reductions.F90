! Accumulation and reduction, judged by Fortran's own array operations.
#include "checks.inc"
program reductions
   use, intrinsic :: iso_fortran_env, only: int64, real128
   use checks
   implicit none

   integer :: a(6, 5), found(2), op, i
   integer, parameter :: ops(*) = [H5SLAB_OP_REPLACE_F, H5SLAB_OP_SUM_F, H5SLAB_OP_PROD_F, &
      H5SLAB_OP_MIN_F, H5SLAB_OP_MAX_F, H5SLAB_OP_LAND_F, H5SLAB_OP_LOR_F, H5SLAB_OP_LXOR_F, &
      H5SLAB_OP_BAND_F, H5SLAB_OP_BOR_F, H5SLAB_OP_BXOR_F]
   integer, parameter :: results(*) = [10, 22, 120, 10, 12, 1, 1, 0, 8, 14, 6]
   integer(int64) :: total
   real(c_double), asynchronous :: b(3, 10)
   real(c_double) :: wanted(3, 10)
   real(real128) :: thirds(2), quad
   complex :: z(3), product_of_z
   logical :: flags(4), flag
   integer(hid_t) :: plan, request, pair

   call start()
   a = reshape(mod(numbers(30)*7, 31), shape(a))

   do op = 1, size(ops)
      i = 12
      call h5dtransfer_f(H5S_ALL_F, 10, H5S_ALL_F, i, e, op=ops(op))
      call check(i == results(op), 'an operation on scalars')
   end do

   b = 0.5
   wanted = b
   wanted(:, 10:1:-2) = wanted(:, 10:1:-2) + 3*a(1:6:2, :)
   call h5dtransfer_f(H5S_ALL_F, a(1:6:2, :), H5S_ALL_F, b(:, 10:1:-2), e, op=H5SLAB_OP_SUM_F)
   call h5dplan_create_f(H5S_ALL_F, a(1:6:2, :), H5S_ALL_F, b(:, 1:5), plan, e, op=H5SLAB_OP_SUM_F)
   call h5dplan_run_f(plan, a(1:6:2, :), b(:, 10:1:-2), e)
   call h5slab_transfer_start_f(H5S_ALL_F, a(1:6:2, :), H5S_ALL_F, b(:, 10:1:-2), request, e, &
      op=H5SLAB_OP_SUM_F)
   call h5slab_request_wait_f(request, e)
   call check(all(nint(2*b) == nint(2*wanted)), 'sums between sections')

   call h5slab_reduce_f(H5S_ALL_F, a(2:5, 5:1:-2), total, H5SLAB_OP_SUM_F, e)
   call check(total == sum(a(2:5, 5:1:-2)), 'the sum of a section')
   call h5slab_reduce_f(space([6, 5], [1, 1], [2, 3]), a, i, H5SLAB_OP_MAX_F, e)
   call check(i == maxval(a(2:3, 2:4)), 'the maximum of a selection')

   call h5tarray_create_f(H5T_NATIVE_INTEGER, 1, [2_hsize_t], pair, e)
   call h5slab_reduce_f(H5S_ALL_F, a(2, :), found, H5SLAB_OP_MINLOC_F, e, result_type=pair)
   call check(all(found == [minval(a(2, :)), minloc(a(2, :)) - 1]), 'minloc')
   call h5slab_reduce_f(H5S_ALL_F, a(2, :), found, H5SLAB_OP_MAXLOC_F, e, result_type=pair)
   call check(all(found == [maxval(a(2, :)), maxloc(a(2, :)) - 1]), 'maxloc')

   z = [(1, 2), (3, -1), (0, 2)]
   call h5slab_reduce_f(H5S_ALL_F, z, product_of_z, H5SLAB_OP_PROD_F, e)
   call check(abs(product_of_z - product(z)) <= 0, 'a complex product')
   thirds = [1, 100]/3.0_real128
   call h5slab_reduce_f(H5S_ALL_F, thirds, quad, H5SLAB_OP_SUM_F, e)
   call check(abs(quad - (thirds(1) + thirds(2))) <= 0, 'a sum in quadruple precision')
   flags = [.true., .false., .true., .true.]
   call h5slab_reduce_f(H5S_ALL_F, flags(1::2), flag, H5SLAB_OP_LAND_F, e)
   call check(flag, 'a logical and')

   call h5slab_reduce_f(H5S_ALL_F, a, found, H5SLAB_OP_SUM_F, e)
   call refused('one element')
   call h5slab_reduce_f(H5S_ALL_F, z, product_of_z, H5SLAB_OP_BAND_F, e)
   call refused('not defined')
end program
