! The arguments of an exchange, and the calls that take none of MPI's handles.
!
! Whatever takes an array is bound straight to the C files here: on the way through a Fortran
! procedure, gfortran would copy a section such as p(:)%x.
module h5slab_mpi_parts
   use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_loc, c_ptr
   implicit none
   private

   public :: h5slab_part, h5slab_field, h5slab_box, plan_exchange, plan_boxes
   public :: h5slab_exchange_run_f, h5slab_exchange_start_f, h5slab_exchange_test_f
   public :: h5slab_exchange_wait_f, h5slab_exchange_wait_oldest_f, h5slab_exchange_close_f

   integer, parameter :: id = c_int64_t, wide = c_int64_t

   integer, parameter, public :: H5SLAB_ALLOW_SHARED_F = 1
   integer, parameter, public :: H5SLAB_ALLOW_HOLES_F = 2

   ! A part of a global array, and where it lies in this rank's memory.
   type, bind(C), public :: h5slab_part_t
      private
      integer(c_int64_t) :: words(62) = 0
   end type

   ! These three are described in box.h and plan.c.
   type, bind(C) :: numbers_t
      integer(c_int64_t) :: length = -1, values(15) = 0
   end type

   type, bind(C) :: given_box_t
      type(numbers_t) :: dims, first, last, width, width_above, periodic, order
      integer(c_int64_t) :: column_count = -1, column_dim = 1, corners = 1
   end type

   type, bind(C) :: boxes_t
      integer(c_int64_t) :: count
      type(c_ptr) :: list, columns
   end type

   ! A box of a global array, with any ghost cells around it.
   type, public :: h5slab_box_t
      private
      type(given_box_t) :: given
      integer(wide), allocatable :: columns(:)
   end type

   ! Subscripts count from 1. The numbers are all default integers, or all of 64 bits.
   interface h5slab_box
      module procedure box_of_default_integers, box_of_wide_integers
   end interface

   interface
      ! The k-th element of space, in the global array, is the k-th of mem_space in buf. The part
      ! keeps the address of buf, which must therefore be a target.
      function h5slab_part(space, mem_space, buf, array, buf_type, order) &
            bind(C, name='h5slab_f_part')
         import
         type(h5slab_part_t) :: h5slab_part
         integer(id), value :: space, mem_space
         type(*), dimension(..), target, asynchronous :: buf
         integer(c_int), intent(in), optional :: array, order(:)
         integer(id), intent(in), optional :: buf_type
      end function

      ! A part with a buffer alone: for a box, or for any run.
      function h5slab_field(buf, buf_type) bind(C, name='h5slab_f_field')
         import
         type(h5slab_part_t) :: h5slab_field
         type(*), dimension(..), target, asynchronous :: buf
         integer(id), intent(in), optional :: buf_type
      end function

      subroutine plan_exchange(comm, have, want, exchange, hdferr, op, flags, have_boxes, want_boxes) &
            bind(C, name='h5slab_f_exchange_plan')
         import
         integer(c_int), intent(in) :: comm
         type(h5slab_part_t), intent(in), optional :: have(:), want(:)
         integer(id), intent(out) :: exchange
         integer(c_int), intent(out) :: hdferr
         integer(c_int), intent(in), optional :: op, flags
         type(boxes_t), intent(in), optional :: have_boxes, want_boxes
      end subroutine

      ! Moves the data. Of the parts, only the buffers count.
      subroutine h5slab_exchange_run_f(exchange, have, want, hdferr) &
            bind(C, name='h5slab_f_exchange_run')
         import
         integer(id), value :: exchange
         type(h5slab_part_t), intent(in), optional :: have(:), want(:)
         integer(c_int), intent(out) :: hdferr
      end subroutine

      ! Starts what h5slab_exchange_run_f does. Test or wait also if it fails.
      subroutine h5slab_exchange_start_f(exchange, have, want, hdferr) &
            bind(C, name='h5slab_f_exchange_start')
         import
         integer(id), value :: exchange
         type(h5slab_part_t), intent(in), optional :: have(:), want(:)
         integer(c_int), intent(out) :: hdferr
      end subroutine

      ! Ends every run that is under way.
      subroutine h5slab_exchange_wait_f(exchange, hdferr) bind(C, name='h5slab_f_exchange_wait')
         import
         integer(id), value :: exchange
         integer(c_int), intent(out) :: hdferr
      end subroutine

      ! Ends the one that was started first.
      subroutine h5slab_exchange_wait_oldest_f(exchange, hdferr) &
            bind(C, name='h5slab_f_exchange_wait_oldest')
         import
         integer(id), value :: exchange
         integer(c_int), intent(out) :: hdferr
      end subroutine

      integer(c_int) function exchange_test(exchange) bind(C, name='h5slab_f_exchange_test')
         import
         integer(id), value :: exchange
      end function

      integer(c_int) function exchange_close(exchange) bind(C, name='h5slab_exchange_close')
         import
         integer(id), value :: exchange
      end function
   end interface

contains

   pure type(numbers_t) function numbers(values)
      integer(wide), intent(in) :: values(:)
      integer :: kept

      kept = min(size(values), size(numbers%values))
      numbers%length = size(values)
      numbers%values(:kept) = values(:kept)
   end function

   pure function box_of_wide_integers(dims, first, last, width, periodic, width_above, corners, &
         order, columns, column_dim) result(box)
      integer(wide), intent(in) :: dims(:)
      integer(wide), intent(in), optional :: first(:), last(:), width(:), width_above(:), columns(:)
      logical, intent(in), optional :: periodic(:), corners
      integer, intent(in), optional :: order(:), column_dim
      type(h5slab_box_t) :: box

      box%given%dims = numbers(dims)
      if (present(first)) box%given%first = numbers(first)
      if (present(last)) box%given%last = numbers(last)
      if (present(width)) box%given%width = numbers(width)
      if (present(width_above)) box%given%width_above = numbers(width_above)
      if (present(periodic)) box%given%periodic = numbers(merge(1_wide, 0_wide, periodic))
      if (present(corners)) box%given%corners = merge(1, 0, corners)
      if (present(order)) box%given%order = numbers(int(order, wide))
      if (present(column_dim)) box%given%column_dim = column_dim
      if (present(columns)) box%given%column_count = size(columns, kind=wide)
      if (present(columns)) box%columns = columns
   end function

   pure function box_of_default_integers(dims, first, last, width, periodic, width_above, corners, &
         order, columns, column_dim) result(box)
      integer, intent(in) :: dims(:)
      integer, intent(in), optional :: first(:), last(:), width(:), width_above(:), columns(:)
      logical, intent(in), optional :: periodic(:), corners
      integer, intent(in), optional :: order(:), column_dim
      type(h5slab_box_t) :: box

      box = box_of_wide_integers(int(dims, wide), periodic=periodic, corners=corners, order=order, &
                                 column_dim=column_dim)
      if (present(first)) box%given%first = numbers(int(first, wide))
      if (present(last)) box%given%last = numbers(int(last, wide))
      if (present(width)) box%given%width = numbers(int(width, wide))
      if (present(width_above)) box%given%width_above = numbers(int(width_above, wide))
      if (present(columns)) box%given%column_count = size(columns, kind=wide)
      if (present(columns)) box%columns = columns
   end function

   ! Lays one box, or a list of them, out for C. The two arrays are never empty, so they have addresses.
   subroutine lay_out(boxes, list, columns, laid_out)
      type(h5slab_box_t), intent(in), optional :: boxes(..)
      type(given_box_t), allocatable, target, intent(out) :: list(:)
      integer(wide), allocatable, target, intent(out) :: columns(:)
      type(boxes_t), intent(out) :: laid_out
      type(h5slab_box_t), allocatable :: all(:)
      integer(wide) :: done
      integer :: i

      allocate (all(0))
      if (present(boxes)) then
         select rank (boxes)
         rank (0)
            deallocate (all)
            allocate (all(1), source=boxes)
         rank (1)
            all = boxes
         end select
      end if
      allocate (list(size(all) + 1), columns(sum(max(all%given%column_count, 0_wide)) + 1))
      done = 0
      do i = 1, size(all)
         list(i) = all(i)%given
         if (list(i)%column_count <= 0) cycle
         columns(done + 1:done + list(i)%column_count) = all(i)%columns
         done = done + list(i)%column_count
      end do
      laid_out = boxes_t(size(all), c_loc(list), c_loc(columns))
   end subroutine

   subroutine plan_boxes(comm, is_halo, have_box, have, want_box, want, exchange, hdferr, op, flags)
      integer, intent(in) :: comm
      logical, intent(in) :: is_halo
      type(h5slab_box_t), intent(in), optional :: have_box(..), want_box(..)
      type(h5slab_part_t), intent(in), optional :: have(:), want(:)
      integer(id), intent(out) :: exchange
      integer, intent(out) :: hdferr
      integer, intent(in), optional :: op, flags
      type(given_box_t), allocatable, target :: have_list(:), want_list(:)
      integer(wide), allocatable, target :: have_columns(:), want_columns(:)
      type(boxes_t) :: had, wanted

      call lay_out(have_box, have_list, have_columns, had)
      call lay_out(want_box, want_list, want_columns, wanted)
      if (is_halo) then
         call plan_exchange(comm, have, want, exchange, hdferr, op, flags, had)
      else
         call plan_exchange(comm, have, want, exchange, hdferr, op, flags, had, wanted)
      end if
   end subroutine

   ! Makes progress. done means that all runs are over, also if one has failed.
   subroutine h5slab_exchange_test_f(exchange, done, hdferr)
      integer(id), intent(in) :: exchange
      logical, intent(out) :: done
      integer, intent(out) :: hdferr
      integer :: outcome

      outcome = exchange_test(exchange)
      done = outcome /= 0
      hdferr = min(outcome, 0)
   end subroutine

   subroutine h5slab_exchange_close_f(exchange, hdferr)
      integer(id), intent(in) :: exchange
      integer, intent(out) :: hdferr

      hdferr = exchange_close(exchange)
   end subroutine
end module
