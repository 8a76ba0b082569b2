! The parts of an exchange, and the calls that take lists of them.
!
! Whatever takes an array is bound straight to the C files here: on the way through a Fortran
! procedure, gfortran would copy a section such as p(:)%x.
module h5slab_mpi_parts
   use, intrinsic :: iso_c_binding, only: c_int, c_int64_t
   use h5slab_mpi_boxes
   implicit none
   private

   public :: h5slab_part, h5slab_field, h5slab_exchange_run_f, h5slab_exchange_start_f
   public :: plan_exchange, plan_boxes

   integer, parameter :: id = c_int64_t

   integer, parameter, public :: H5SLAB_ALLOW_SHARED_F = 1
   integer, parameter, public :: H5SLAB_ALLOW_HOLES_F = 2

   ! A part of a global array, and where it lies in this rank's memory.
   type, bind(C), public :: h5slab_part_t
      private
      integer(c_int64_t) :: words(62) = 0
   end type

   ! The k-th element of space, in the global array, is the k-th of mem_space in buf. The part keeps
   ! the address of buf, which must therefore be a target.
   interface h5slab_part
      function h5slab_part(space, mem_space, buf, array, buf_type) bind(C, name='h5slab_f_part')
         import
         type(h5slab_part_t) :: h5slab_part
         integer(id), value :: space, mem_space
         type(*), dimension(..), target, asynchronous :: buf
         integer(c_int), intent(in), optional :: array
         integer(id), intent(in), optional :: buf_type
      end function

      ! Dimension i of buf runs along dimension order(i) of the global array, and of mem_space.
      function part_in_order(space, mem_space, buf, order, array, buf_type) &
            bind(C, name='h5slab_f_part_in_order')
         import
         type(h5slab_part_t) :: part_in_order
         integer(id), value :: space, mem_space
         type(*), dimension(..), target, asynchronous :: buf
         integer(c_int), intent(in) :: order(:)
         integer(c_int), intent(in), optional :: array
         integer(id), intent(in), optional :: buf_type
      end function
   end interface

   interface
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
   end interface

contains

   subroutine plan_boxes(comm, is_halo, have_box, have, want_box, want, exchange, hdferr, op, flags)
      integer, intent(in) :: comm
      logical, intent(in) :: is_halo
      type(h5slab_box_t), intent(in), optional :: have_box(..), want_box(..)
      type(h5slab_part_t), intent(in), optional :: have(:), want(:)
      integer(id), intent(out) :: exchange
      integer, intent(out) :: hdferr
      integer, intent(in), optional :: op, flags
      type(given_box_t), allocatable, target :: have_list(:), want_list(:)
      integer(c_int64_t), allocatable, target :: have_columns(:), want_columns(:)
      type(boxes_t) :: had, wanted

      call lay_out(have_box, have_list, have_columns, had)
      call lay_out(want_box, want_list, want_columns, wanted)
      if (is_halo) then
         call plan_exchange(comm, have, want, exchange, hdferr, op, flags, had)
      else
         call plan_exchange(comm, have, want, exchange, hdferr, op, flags, had, wanted)
      end if
   end subroutine
end module
