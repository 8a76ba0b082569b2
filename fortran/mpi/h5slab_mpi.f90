! h5slab's MPI calls. Those here take the handles of mpi_f08.
!
! Whatever takes an array is bound straight to the C files here: on the way through a Fortran
! procedure, gfortran would copy a section such as p(:)%x.
module h5slab_mpi
   use, intrinsic :: iso_c_binding, only: c_bool, c_int, c_int64_t, c_ptr
   use mpi_f08, only: MPI_Comm, MPI_Datatype, MPI_IN_PLACE
   use h5slab_mpi_boxes, only: h5slab_box, h5slab_box_t
   use h5slab_mpi_integers, only: address, h5slab_mpi_allreduce_f, h5slab_mpi_basic_count_f, &
         h5slab_mpi_exchange_create_f, h5slab_mpi_exchange_plan_boxes_f, h5slab_mpi_exchange_plan_f, &
         h5slab_mpi_exchange_plan_halo_f, h5slab_mpi_reduce_f, h5slab_mpi_run_t, h5slab_mpi_runs_f, &
         h5slab_mpi_type_f
   use h5slab_mpi_parts, only: H5SLAB_ALLOW_HOLES_F, H5SLAB_ALLOW_SHARED_F, h5slab_exchange_run_f, &
         h5slab_exchange_start_f, h5slab_field, h5slab_part, h5slab_part_t, plan_boxes, plan_exchange
   implicit none
   private

   public :: h5slab_mpi_type_f, h5slab_mpi_basic_count_f, h5slab_mpi_runs_f
   public :: h5slab_mpi_allreduce_f, h5slab_mpi_reduce_f, h5slab_mpi_run_t
   public :: h5slab_part_t, h5slab_part, h5slab_field, h5slab_box_t, h5slab_box
   public :: H5SLAB_ALLOW_SHARED_F, H5SLAB_ALLOW_HOLES_F
   public :: h5slab_mpi_exchange_create_f, h5slab_mpi_exchange_plan_f
   public :: h5slab_mpi_exchange_plan_boxes_f, h5slab_mpi_exchange_plan_halo_f
   public :: h5slab_exchange_run_f, h5slab_exchange_start_f, h5slab_exchange_test_f
   public :: h5slab_exchange_wait_f, h5slab_exchange_wait_oldest_f, h5slab_exchange_close_f

   integer, parameter :: id = c_int64_t

   ! For h5slab_mpi_type_f: MPI_INT, MPI_INT32_T, MPI_INTEGER or MPI_INTEGER4, and their like.
   integer(c_int), parameter, public :: H5SLAB_MPI_NAMES_C_F = 0, H5SLAB_MPI_NAMES_C_SIZED_F = 1, &
         H5SLAB_MPI_NAMES_FORTRAN_F = 2, H5SLAB_MPI_NAMES_FORTRAN_SIZED_F = 3

   ! Makes a committed datatype of the selected elements. Free it with MPI_Type_free.
   ! An optional argument would break the programs that were compiled without it.
   interface h5slab_mpi_type_f
      subroutine f08_type(space, type_id, datatype, hdferr) &
            bind(C, name='h5slab_f_mpi_type')
         import
         integer(id), value :: space, type_id
         type(MPI_Datatype), intent(inout) :: datatype
         integer(c_int), intent(out) :: hdferr
      end subroutine

      subroutine f08_type_with_names(space, type_id, datatype, hdferr, names) &
            bind(C, name='h5slab_f_mpi_type_with_names')
         import
         integer(id), value :: space, type_id
         type(MPI_Datatype), intent(inout) :: datatype
         integer(c_int), intent(out) :: hdferr
         integer(c_int), value :: names
      end subroutine
   end interface

   ! Counts the basic elements in one datatype. basic_type is MPI_DATATYPE_NULL if they differ.
   interface h5slab_mpi_basic_count_f
      subroutine f08_basic_count(datatype, count, basic_type, hdferr) &
            bind(C, name='h5slab_f_mpi_basic_count')
         import
         type(MPI_Datatype), intent(in) :: datatype
         integer(c_int64_t), intent(out) :: count
         type(MPI_Datatype), intent(out) :: basic_type
         integer(c_int), intent(out) :: hdferr
      end subroutine
   end interface

   ! Lists the next runs of count datatypes, none at the end. position starts at 0.
   interface h5slab_mpi_runs_f
      subroutine f08_runs(datatype, count, position, runs, num_runs, hdferr) &
            bind(C, name='h5slab_f_mpi_runs')
         import
         type(MPI_Datatype), intent(in) :: datatype
         integer(c_int64_t), value :: count
         integer(c_int64_t), intent(inout) :: position
         type(h5slab_mpi_run_t), intent(out) :: runs(:)
         integer(c_int64_t), intent(out) :: num_runs
         integer(c_int), intent(out) :: hdferr
      end subroutine
   end interface

   ! Collective. Combines the ranks' k-th selected elements of src into the k-th of dst. With
   ! MPI_IN_PLACE as src, a rank's source is its destination.
   interface h5slab_mpi_allreduce_f
      subroutine f08_allreduce(src_space, src, dst_space, dst, op, comm, hdferr, &
            src_type, dst_type, dxpl) bind(C, name='h5slab_f_mpi_allreduce')
         import
         integer(id), value :: src_space, dst_space
         type(*), dimension(..), intent(in), target :: src
         type(*), dimension(..), intent(inout), target :: dst
         integer(c_int), value :: op
         type(MPI_Comm), intent(in) :: comm
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
      end subroutine
   end interface

   ! The same with a result on root alone. On the other ranks, dst gives only its type.
   interface h5slab_mpi_reduce_f
      subroutine f08_reduce(src_space, src, dst_space, dst, op, root, comm, hdferr, &
            src_type, dst_type, dxpl) bind(C, name='h5slab_f_mpi_reduce')
         import
         integer(id), value :: src_space, dst_space
         type(*), dimension(..), intent(in), target :: src
         type(*), dimension(..), intent(inout), target :: dst
         integer(c_int), value :: op
         integer(c_int), intent(in) :: root
         type(MPI_Comm), intent(in) :: comm
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
      end subroutine
   end interface

   ! Collective. Plans how every rank gets the parts that it wants from those that have them.
   interface h5slab_mpi_exchange_create_f
      subroutine f08_exchange_create(comm, have, want, exchange, hdferr) &
            bind(C, name='h5slab_f_exchange_create')
         import
         type(MPI_Comm), intent(in) :: comm
         type(h5slab_part_t), intent(in), optional :: have(:), want(:)
         integer(id), intent(out) :: exchange
         integer(c_int), intent(out) :: hdferr
      end subroutine
   end interface

   ! The same with options.
   interface h5slab_mpi_exchange_plan_f
      module procedure f08_exchange_plan
   end interface

   ! The same for the fields of one box, or of a list of boxes, on each side.
   interface h5slab_mpi_exchange_plan_boxes_f
      module procedure f08_exchange_plan_boxes
   end interface

   ! Collective. Plans to fill the ghost cells of the fields, or with op to combine them into the
   ! cells that would fill them.
   interface h5slab_mpi_exchange_plan_halo_f
      module procedure f08_exchange_plan_halo
   end interface

   interface
      integer(c_int) function exchange_test(exchange) bind(C, name='h5slab_f_exchange_test')
         import
         integer(id), value :: exchange
      end function

      integer(c_int) function exchange_wait(exchange, is_for_all) bind(C, name='h5slab_f_exchange_wait')
         import
         integer(id), value :: exchange
         logical(c_bool), value :: is_for_all
      end function

      integer(c_int) function exchange_close(exchange) bind(C, name='h5slab_exchange_close')
         import
         integer(id), value :: exchange
      end function
   end interface

contains

   ! For reduce.c.
   type(c_ptr) function in_place() bind(C, name='h5slab_f_in_place')
      in_place = address(MPI_IN_PLACE)
   end function

   subroutine f08_exchange_plan(comm, have, want, exchange, hdferr, op, flags)
      type(MPI_Comm), intent(in) :: comm
      type(h5slab_part_t), intent(in), optional :: have(:), want(:)
      integer(id), intent(out) :: exchange
      integer, intent(out) :: hdferr
      integer, intent(in), optional :: op, flags

      call plan_exchange(comm%MPI_VAL, have, want, exchange, hdferr, op, flags)
   end subroutine

   subroutine f08_exchange_plan_boxes(comm, have_box, have, want_box, want, exchange, hdferr, op, flags)
      type(MPI_Comm), intent(in) :: comm
      type(h5slab_box_t), intent(in), optional :: have_box(..), want_box(..)
      type(h5slab_part_t), intent(in), optional :: have(:), want(:)
      integer(id), intent(out) :: exchange
      integer, intent(out) :: hdferr
      integer, intent(in), optional :: op, flags

      call plan_boxes(comm%MPI_VAL, .false., have_box, have, want_box, want, exchange, hdferr, op, flags)
   end subroutine

   subroutine f08_exchange_plan_halo(comm, box, fields, exchange, hdferr, op, flags)
      type(MPI_Comm), intent(in) :: comm
      type(h5slab_box_t), intent(in) :: box(..)
      type(h5slab_part_t), intent(in) :: fields(:)
      integer(id), intent(out) :: exchange
      integer, intent(out) :: hdferr
      integer, intent(in), optional :: op, flags

      call plan_boxes(comm%MPI_VAL, .true., box, fields, exchange=exchange, hdferr=hdferr, op=op, flags=flags)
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

   ! Ends every run that is under way.
   subroutine h5slab_exchange_wait_f(exchange, hdferr)
      integer(id), intent(in) :: exchange
      integer, intent(out) :: hdferr

      hdferr = exchange_wait(exchange, .true._c_bool)
   end subroutine

   ! Ends the one that was started first.
   subroutine h5slab_exchange_wait_oldest_f(exchange, hdferr)
      integer(id), intent(in) :: exchange
      integer, intent(out) :: hdferr

      hdferr = exchange_wait(exchange, .false._c_bool)
   end subroutine

   subroutine h5slab_exchange_close_f(exchange, hdferr)
      integer(id), intent(in) :: exchange
      integer, intent(out) :: hdferr

      hdferr = exchange_close(exchange)
   end subroutine
end module
