! Callbacks, plans and requests, with pieces that end in the middle of a section's row.
#include "checks.inc"
module callbacks
   use checks
   implicit none

   integer, target :: stream(200)
   integer :: runs(3, 4)

contains

   ! Each callback counts in op_data what it has handled.
   integer(c_int) function take(buffer, bytes, op_data) bind(C)
      type(c_ptr), value :: buffer, op_data
      integer(c_size_t), value :: bytes
      real(c_double), pointer :: piece(:)
      integer, pointer :: done

      call c_f_pointer(op_data, done)
      call c_f_pointer(buffer, piece, [bytes/8])
      stream(done + 1:done + size(piece)) = nint(piece)
      done = done + size(piece)
      take = 0
   end function

   integer(c_int) function hand(buffer, bytes, op_data) bind(C)
      type(c_ptr), intent(out) :: buffer
      integer(c_size_t), intent(out) :: bytes
      type(c_ptr), value :: op_data
      integer, pointer :: done

      call c_f_pointer(op_data, done)
      buffer = c_loc(stream(done + 1))
      bytes = 4*min(7, size(stream) - done)
      done = done + int(bytes/4)
      hand = 0
   end function

   integer(c_int) function refill(buffer, bytes, op_data) bind(C)
      type(c_ptr), value :: buffer, op_data
      integer(c_size_t), intent(out) :: bytes
      real(c_double), pointer :: piece(:)
      integer, pointer :: done

      call c_f_pointer(op_data, done)
      call c_f_pointer(buffer, piece, [min(7, size(stream) - done)])
      piece = stream(done + 1:done + size(piece))
      done = done + size(piece)
      bytes = 8*size(piece)
      refill = 0
   end function

   integer(c_int) function visit(coords, length, op_data) bind(C)
      integer(c_int64_t), intent(in) :: coords(*)
      integer(c_int64_t), value :: length
      type(c_ptr), value :: op_data
      integer, pointer :: done

      call c_f_pointer(op_data, done)
      done = done + 1
      runs(:, done) = int([coords(:2), length])
      visit = merge(9, 0, done == 2)
   end function
end module

program pieces
   use callbacks
   implicit none

   integer, asynchronous :: a(100, 10), b(100, 10)
   integer :: want(100, 10), line(200)
   integer, target :: done
   real(c_double) :: staging(7)
   integer(c_int8_t) :: raw(800)
   integer(hid_t) :: plan, request
   integer(hsize_t) :: position, count
   character(:), allocatable :: text
   logical :: is_over

   call start()
   a = reshape(numbers(1000), shape(a))
   line = [a(1:100:5, 10:1:-1)]
   want = 0
   want(1:100:5, 10:1:-1) = a(1:100:5, 10:1:-1)

   done = 0
   call h5dgather_f(space([8, 25]), a(1:100:5, 10:1:-1), staging, e, take, c_loc(done))
   call check(done == 200 .and. all(stream == line), 'a gather in pieces')
   call h5dgather_f(H5S_ALL_F, a(1:100:5, 10:1:-1), raw, e, dst_type=H5T_NATIVE_INTEGER)
   call check(all(transfer(raw, line) == line), 'a gather into bytes')
   call h5dgather_f(H5S_ALL_F, a(:0, :), staging(:0), e)
   call check(.true., 'an empty gather')
   call h5dgather_f(H5S_ALL_F, a, staging, e)
   call refused('too small')
   call h5dgather_f(space([2]), a, staging(::2), e)
   call refused('contiguous')
   call h5dgather_f(space([2]), a, staging, e, dst_type=H5T_STD_I16BE)
   call refused('have 8 bytes')

   call reset()
   call h5dscatter_f(hand, c_loc(done), space([200]), b(1:100:5, 10:1:-1), e)
   call check(all(b == want), 'a scatter')
   call reset()
   call h5dscatter_buffered_f(staging, H5S_ALL_F, b(1:100:5, 10:1:-1), refill, c_loc(done), e)
   call check(all(b == want), 'a buffered scatter')
   call h5dscatter_buffered_f(staging(7:1:-1), H5S_ALL_F, b, refill, c_loc(done), e)
   call refused('contiguous')
   call h5dscatter_f(hand, c_loc(done), space([1001]), b, e)
   call refused('too few')

   call reset()
   call h5sselect_iterate_f(space([9, 6], [4, 1], [3, 4]), visit, c_loc(done), e)
   e = e - 9
   call check(done == 2 .and. all([runs(:, :2)] == [5, 2, 3, 5, 3, 3]), 'runs')

   call h5dplan_create_f(space([8, 25]), line, H5S_BLOCK_F, staging, plan, e)
   call h5slab_plan_describe_f(plan, text, e)
   call check(index(text, '200') > 0 .and. index(text, c_null_char) == 0, 'a description')
   position = 0
   do while (position < 200)
      call h5dplan_next_f(plan, a(1:100:5, 10:1:-1), staging, position, count, e)
      call check(count == min(7_hsize_t, 200 - position + count), 'the size of a piece')
      call check(all(nint(staging(:count)) == line(position - count + 1:position)), 'a piece')
   end do
   call h5dplan_next_f(plan, line, staging, position, count, e)
   call check(count == 0, 'the end')
   call h5dplan_next_f(plan, line, staging(::2), position, count, e)
   call refused('contiguous')
   call h5dplan_run_f(plan, line, staging, e)
   call refused('too few')
   position = 0
   call h5dplan_next_f(plan, line, staging, position, count, e, max_bytes=7_size_t)
   call refused('max_bytes')
   call h5dplan_close_f(plan, e)
   call h5dplan_run_f(plan, line, staging, e)
   call refused('plan')

   call h5dplan_create_f(H5S_ALL_F, line, H5S_ALL_F, b(::5, :), plan, e)
   call reset()
   call h5dplan_run_f(plan, line, b(1:100:5, 10:1:-1), e)
   call check(all(b == want), 'a plan on other strides')

   call reset()
   call h5slab_plan_start_f(plan, a(1:100:5, :), b(1:100:5, :), request, e)
   call h5dplan_close_f(plan, e)
   call h5slab_request_wait_f(request, e)
   call check(all(b == want), 'a request that outlives its plan')
   call h5slab_request_wait_f(request, e)
   call refused('request')

   call reset()
   call h5slab_transfer_start_f(H5S_ALL_F, a(96:1:-5, :), H5S_ALL_F, b(96:1:-5, :), request, e)
   is_over = .false.
   do while (.not. is_over)
      call h5slab_request_test_f(request, is_over, e)
   end do
   call check(all(b == want), 'a tested request')

contains

   subroutine reset()
      done = 0
      b = 0
   end subroutine
end program
