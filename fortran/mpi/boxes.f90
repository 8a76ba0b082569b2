! Boxes of global arrays, as box.c reads them.
module h5slab_mpi_boxes
   use, intrinsic :: iso_c_binding, only: c_int64_t, c_loc, c_ptr
   implicit none
   private

   public :: h5slab_box, given_box_t, boxes_t, lay_out

   integer, parameter :: wide = c_int64_t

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
      integer :: listed, i

      listed = 0
      if (present(boxes)) listed = size(boxes)
      ! Its own bounds, as gfortran 12 gives an array constructor a lower bound of 0 here.
      allocate (all(listed))
      if (present(boxes)) then
         select rank (boxes)
         rank (0)
            all(1) = boxes
         rank (1)
            all(:) = boxes
         rank default
            listed = -1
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
      laid_out = boxes_t(listed, c_loc(list), c_loc(columns))
   end subroutine
end module
