! Messages number dimensions and elements as the caller's language does.
#include "checks.inc"
module c_caller
   use checks
   implicit none

   character(*), parameter :: in_fortran = 'dimension 1 selects up to subscript 5 but the extent is 4'
   character(*), parameter :: in_c = 'dimension 2 selects up to 4 but the extent is 4'
   integer(hid_t) :: outside
   integer :: a(4, 3, 2) = 0, b(24) = 0, calls = 0

contains

   subroutine fail_in_c()
      interface
         integer(c_int) function c_transfer(src_space, src, type_id, dst_space, dst) bind(C, name='H5Dtransfer')
            import
            integer(c_int64_t), value :: src_space, type_id, dst_space
            integer(c_int) :: src(*), dst(*)
         end function
      end interface

      e = c_transfer(outside, a, H5T_NATIVE_INTEGER, H5S_BLOCK_F, b)
      call refused(in_c)
   end subroutine

   integer(c_int) function fail_in_both(buffer, bytes, op_data) bind(C)
      type(c_ptr), value :: buffer, op_data
      integer(c_size_t), value :: bytes

      call fail_in_c()
      call h5dtransfer_f(outside, a, H5S_BLOCK_F, b, e)
      call refused(in_fortran)
      call fail_in_c()
      calls = calls + 1
      fail_in_both = merge(0, -1, c_associated(buffer) .and. .not. c_associated(op_data) .and. bytes > 0)
   end function

   ! The handler of H5Eset_auto2.
   integer(c_int) function handler(stack, data) bind(C)
      integer(c_int64_t), value :: stack
      type(c_ptr), value :: data

      if (stack /= 0 .or. c_associated(data)) call fail('the handler has the wrong arguments')
      if (index(error_text(), in_fortran) == 0) call fail('the handler sees the wrong error')
      call h5eset_auto_f(0, e)
      call fail_in_c()
      calls = calls + 1
      handler = 0
   end function

   integer(c_int) function never_hands_over(buffer, bytes, op_data) bind(C)
      type(c_ptr), intent(out) :: buffer
      integer(c_size_t), intent(out) :: bytes
      type(c_ptr), value :: op_data

      buffer = op_data
      bytes = 0
      never_hands_over = -1
   end function

   integer(c_int) function never_refills(buffer, bytes, op_data) bind(C)
      type(c_ptr), value :: buffer, op_data
      integer(c_size_t), intent(out) :: bytes

      bytes = 0
      never_refills = merge(-1, -2, c_associated(buffer, op_data))
   end function

   integer(c_int) function never_visits(coords, length, op_data) bind(C)
      integer(c_int64_t), intent(in) :: coords(*)
      integer(c_int64_t), value :: length
      type(c_ptr), value :: op_data

      never_visits = merge(-1, -2, coords(1) > length .or. c_associated(op_data))
   end function

   integer(c_int) function never_takes_runs(runs, num_runs, op_data) bind(C)
      integer(c_size_t), value :: num_runs
      type(h5slab_basic_run_t), intent(in) :: runs(num_runs)
      type(c_ptr), value :: op_data

      never_takes_runs = merge(-1, -2, size(runs) > 0 .or. c_associated(op_data))
   end function
end module

program notation
   use c_caller
   implicit none

   call start()
   outside = space([4, 3, 2], [3, 0, 0], [2, 1, 1])
   call every_call_with_a_dataspace()
   call points_and_offsets()
   call callbacks_keep_c()
   call a_plan_in_words()
#ifndef TEST_HOSTED
   call hdf5s_own_calls()
#endif

contains

   subroutine only_fortran_says(words)
      character(*), intent(in) :: words

      call refused(words)
      call fail_in_c()
   end subroutine

   subroutine every_call_with_a_dataspace()
      integer(hid_t) :: id
      integer(hsize_t) :: count
      logical :: uniform

      call fail_in_c()
      call h5dtransfer_f(outside, a, H5S_BLOCK_F, b, e)
      call only_fortran_says(in_fortran)
      call h5slab_reduce_f(outside, a, b(1), H5SLAB_OP_SUM_F, e)
      call only_fortran_says(in_fortran)
      call h5slab_fill_f(1, outside, a, e)
      call only_fortran_says(in_fortran)
      call h5dgather_f(outside, a, b, e)
      call only_fortran_says(in_fortran)
      call h5dscatter_f(never_hands_over, c_null_ptr, outside, a, e)
      call only_fortran_says(in_fortran)
      call h5dscatter_buffered_f(b, outside, a, never_refills, c_null_ptr, e)
      call only_fortran_says(in_fortran)
      call h5sselect_iterate_f(outside, never_visits, c_null_ptr, e)
      call only_fortran_says(in_fortran)
      call h5slab_basic_count_f(outside, H5T_NATIVE_INTEGER, count, uniform, e)
      call only_fortran_says(in_fortran)
      call h5slab_basic_runs_f(outside, H5T_NATIVE_INTEGER, 1, never_takes_runs, c_null_ptr, e)
      call only_fortran_says(in_fortran)
      call h5dplan_create_f(H5S_BLOCK_F, b, outside, a, id, e)
      call only_fortran_says(in_fortran)
      call h5slab_transfer_start_f(outside, a, H5S_BLOCK_F, b, id, e)
      call only_fortran_says(in_fortran)
   end subroutine

   subroutine points_and_offsets()
      integer(hid_t) :: id

      id = space([4, 3, 2])
      call h5sselect_elements_f(id, H5S_SELECT_SET_F, 3, 1_size_t, reshape([1_hsize_t, 1_hsize_t, 7_hsize_t], [3, 1]), e)
      call h5dgather_f(id, a, b, e)
      call refused('dimension 3 selects up to subscript 7 but the extent is 2')
      call h5sselect_elements_f(id, H5S_SELECT_SET_F, 3, 1_size_t, reshape([0_hsize_t, 1_hsize_t, 1_hsize_t], [3, 1]), e)
      call h5dgather_f(id, a, b, e)
      call refused('dimension 1 selects subscript 0 but the first is 1')
      call h5sselect_elements_f(id, H5S_SELECT_SET_F, 3, 1_size_t, reshape([2_hsize_t, 1_hsize_t, 1_hsize_t], [3, 1]), e)
      call h5soffset_simple_f(id, [-2_hssize_t, 0_hssize_t, 0_hssize_t], e)
      call h5dgather_f(id, a, b, e)
      call refused('dimension 1 selects from subscript 2 but the offset is -2')
   end subroutine

   subroutine callbacks_keep_c()
      interface
         integer(c_int) function set_auto(stack, func, data) bind(C, name='H5Eset_auto2')
            import
            integer(c_int64_t), value :: stack
            type(c_funptr), value :: func
            type(c_ptr), value :: data
         end function
      end interface
      integer :: staging(12), status

      call h5dgather_f(H5S_ALL_F, a, staging, status, fail_in_both, c_null_ptr)
      call check(status == 0 .and. calls == 2, 'a gather whose callback fails in both languages')
      e = set_auto(0_c_int64_t, c_funloc(handler), c_null_ptr)
      call h5dtransfer_f(outside, a, H5S_BLOCK_F, b, status)
      call check(status == -1 .and. calls == 3, 'a handler that fails in C')
   end subroutine

   subroutine a_plan_in_words()
      character(:), allocatable :: text
      integer(hid_t) :: plan

      call h5dplan_create_f(space([4, 3, 2], [1, 0, 0], [2, 2, 1]), a, H5S_BLOCK_F, b, plan, e)
      call h5slab_plan_describe_f(plan, text, e)
      call check(index(text, 'from element 2 of an array of [4, 3, 2]') > 0, text)
      call fail_in_c()
   end subroutine

#ifndef TEST_HOSTED
   subroutine hdf5s_own_calls()
      integer(hsize_t), parameter :: zeros(3) = 0, ones(3) = 1, dims(3) = [4, 3, 2], less(3) = [3, 3, 2]
      integer(hsize_t) :: first(3), last(3)
      integer(hid_t) :: id, good, iterator
      integer(size_t) :: length
      integer, target :: value(24)
      character(200) :: bytes
      logical :: meets

      call h5screate_simple_f(3, dims, id, e, less)
      call only_fortran_says('dimension 1 has size 4 but its maximum is 3')
      call h5screate_simple_f(3, [4_hsize_t, 3_hsize_t, H5S_UNLIMITED_F], id, e)
      call only_fortran_says('the size of dimension 3 is unlimited')
      good = space([4, 3, 2])
      call h5sset_extent_simple_f(good, 3, dims, less, e)
      call only_fortran_says('dimension 1 has size 4')
      call h5sselect_hyperslab_f(good, H5S_SELECT_SET_F, zeros, ones, e, stride=less - 2)
      call only_fortran_says('the stride of dimension 3 is 0')
      call h5sselect_hyperslab_f(good, H5S_SELECT_SET_F, zeros, dims, e, block=dims - less + 1)
      call only_fortran_says('the blocks of dimension 1 overlap: block is 2 but stride is 1')
      call h5tarray_create_f(H5T_NATIVE_INTEGER, 3, dims - 2, id, e)
      call only_fortran_says('dimension 3 of the array is 0')

      value = 0
      call h5dfill_f(1, outside, a, e)
      call only_fortran_says(in_fortran)
      call h5dfill_f(c_loc(value), H5T_NATIVE_INTEGER, c_loc(value), H5T_NATIVE_INTEGER, outside, e)
      call only_fortran_says(in_fortran)
      call h5tvlen_create_f(H5T_NATIVE_INTEGER, id, e)
      call h5dvlen_reclaim_f(id, outside, H5P_DEFAULT_F, c_loc(value), e)
      call only_fortran_says(in_fortran)
      call h5ssel_iter_create_f(outside, 4_size_t, 0, iterator, e)
      call only_fortran_says(in_fortran)
      call h5ssel_iter_create_f(good, 4_size_t, 0, iterator, e)
      call h5ssel_iter_reset_f(iterator, outside, e)
      call only_fortran_says(in_fortran)

      id = space([4, 3, 2], [0, 0, 1], [1, 1, 1])
      call h5soffset_simple_f(id, [0_hssize_t, 0_hssize_t, -2_hssize_t], e)
      call h5sget_select_bounds_f(id, first, last, e)
      call only_fortran_says('dimension 3 selects from subscript 2 but the offset is -2')
      call h5sselect_intersect_block_f(good, dims - less, zeros, meets, e)
      call refused('in dimension 0 the block starts at 1 but ends at 0')

      ! The first 77 in each encoding is the size of dimension 1.
      length = len(bytes)
      call h5sencode_f(space([77, 3, 2]), bytes, length, e)
      bytes(index(bytes, achar(77)):index(bytes, achar(77))) = achar(78)
      call h5sdecode_f(bytes, id, e)
      call only_fortran_says('dimension 1 has size 78 but its maximum is 77')
      length = len(bytes)
      call h5tarray_create_f(H5T_NATIVE_INTEGER, 3, [77_hsize_t, 3_hsize_t, 2_hsize_t], id, e)
      call h5tencode_f(id, bytes, length, e)
      bytes(index(bytes, achar(77)):index(bytes, achar(77))) = achar(0)
      call h5tdecode_f(bytes, id, e)
      call only_fortran_says('dimension 1 of the array is 0')
   end subroutine
#endif
end program
