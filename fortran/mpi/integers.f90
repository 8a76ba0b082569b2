! The calls of h5slab_mpi for the integer handles of the module mpi. C gets the same from both.
module h5slab_mpi_integers
   use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_ptr
   use mpi, only: MPI_IN_PLACE
   use mpi_f08, only: MPI_Datatype
   use h5slab_mpi_boxes
   use h5slab_mpi_parts
   implicit none
   private

   public :: h5slab_mpi_type_f, h5slab_mpi_basic_count_f, h5slab_mpi_runs_f
   public :: h5slab_mpi_allreduce_f, h5slab_mpi_reduce_f
   public :: h5slab_mpi_exchange_create_f, h5slab_mpi_exchange_plan_f
   public :: h5slab_mpi_exchange_plan_boxes_f, h5slab_mpi_exchange_plan_halo_f, address

   integer, parameter :: id = c_int64_t

   ! count neighbours of one predefined type, offset bytes from the start of the buffer.
   type, bind(C), public :: h5slab_mpi_run_t
      integer(c_int64_t) :: offset, count
      type(MPI_Datatype) :: basic_type
   end type

   interface h5slab_mpi_type_f
      subroutine type_of(space, type_id, datatype, hdferr, names) &
            bind(C, name='h5slab_f_mpi_type_by_integer')
         import
         integer(id), value :: space, type_id
         integer(c_int), intent(inout) :: datatype
         integer(c_int), intent(out) :: hdferr
         integer(c_int), intent(in), optional :: names
      end subroutine
   end interface

   interface h5slab_mpi_basic_count_f
      subroutine basic_count(datatype, count, basic_type, hdferr) &
            bind(C, name='h5slab_f_mpi_basic_count_by_integer')
         import
         integer(c_int), intent(in) :: datatype
         integer(c_int64_t), intent(out) :: count
         integer(c_int), intent(out) :: basic_type, hdferr
      end subroutine
   end interface

   interface h5slab_mpi_runs_f
      subroutine list_runs(datatype, count, position, runs, num_runs, hdferr) &
            bind(C, name='h5slab_f_mpi_runs_by_integer')
         import
         integer(c_int), intent(in) :: datatype
         integer(c_int64_t), value :: count
         integer(c_int64_t), intent(inout) :: position
         type(h5slab_mpi_run_t), intent(out) :: runs(:)
         integer(c_int64_t), intent(out) :: num_runs
         integer(c_int), intent(out) :: hdferr
      end subroutine
   end interface

   interface h5slab_mpi_allreduce_f
      subroutine allreduce(src_space, src, dst_space, dst, op, comm, hdferr, &
            src_type, dst_type, dxpl) bind(C, name='h5slab_f_mpi_allreduce_by_integer')
         import
         integer(id), value :: src_space, dst_space
         type(*), dimension(..), intent(in), target :: src
         type(*), dimension(..), intent(inout), target :: dst
         integer(c_int), value :: op
         integer(c_int), intent(in) :: comm
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
      end subroutine
   end interface

   interface h5slab_mpi_reduce_f
      subroutine reduce(src_space, src, dst_space, dst, op, root, comm, hdferr, &
            src_type, dst_type, dxpl) bind(C, name='h5slab_f_mpi_reduce_by_integer')
         import
         integer(id), value :: src_space, dst_space
         type(*), dimension(..), intent(in), target :: src
         type(*), dimension(..), intent(inout), target :: dst
         integer(c_int), value :: op
         integer(c_int), intent(in) :: root, comm
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
      end subroutine
   end interface

   interface h5slab_mpi_exchange_create_f
      module procedure exchange_create
   end interface

   interface h5slab_mpi_exchange_plan_f
      module procedure exchange_plan
   end interface

   interface h5slab_mpi_exchange_plan_boxes_f
      module procedure exchange_plan_boxes
   end interface

   interface h5slab_mpi_exchange_plan_halo_f
      module procedure exchange_plan_halo
   end interface

   interface
      type(c_ptr) function address(variable) bind(C, name='h5slab_f_address')
         import
         type(*), intent(in), target :: variable
      end function
   end interface

contains

   ! For reduce.c. In MPICH it is another variable than that of mpi_f08.
   type(c_ptr) function in_place() bind(C, name='h5slab_f_in_place_by_integer')
      in_place = address(MPI_IN_PLACE)
   end function

   subroutine exchange_create(comm, have, want, exchange, hdferr)
      integer, intent(in) :: comm
      type(h5slab_part_t), intent(in), optional :: have(:), want(:)
      integer(id), intent(out) :: exchange
      integer, intent(out) :: hdferr

      call plan_exchange(comm, have, want, exchange, hdferr)
   end subroutine

   subroutine exchange_plan(comm, have, want, exchange, hdferr, op, flags)
      integer, intent(in) :: comm
      type(h5slab_part_t), intent(in), optional :: have(:), want(:)
      integer(id), intent(out) :: exchange
      integer, intent(out) :: hdferr
      integer, intent(in), optional :: op, flags

      call plan_exchange(comm, have, want, exchange, hdferr, op, flags)
   end subroutine

   subroutine exchange_plan_boxes(comm, have_box, have, want_box, want, exchange, hdferr, op, flags)
      integer, intent(in) :: comm
      type(h5slab_box_t), intent(in), optional :: have_box(..), want_box(..)
      type(h5slab_part_t), intent(in), optional :: have(:), want(:)
      integer(id), intent(out) :: exchange
      integer, intent(out) :: hdferr
      integer, intent(in), optional :: op, flags

      call plan_boxes(comm, .false., have_box, have, want_box, want, exchange, hdferr, op, flags)
   end subroutine

   subroutine exchange_plan_halo(comm, box, fields, exchange, hdferr, op, flags)
      integer, intent(in) :: comm
      type(h5slab_box_t), intent(in) :: box(..)
      type(h5slab_part_t), intent(in) :: fields(:)
      integer(id), intent(out) :: exchange
      integer, intent(out) :: hdferr
      integer, intent(in), optional :: op, flags

      call plan_boxes(comm, .true., box, fields, exchange=exchange, hdferr=hdferr, op=op, flags=flags)
   end subroutine
end module
