! h5slab's MPI calls, for mpi_f08.
!
! Whatever takes an array is bound straight to the C files here: on the way through a Fortran
! procedure, gfortran would copy a section such as p(:)%x.
module h5slab_mpi
   use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_ptr
   use mpi_f08, only: MPI_Comm, MPI_Datatype, MPI_IN_PLACE
   implicit none
   private

   public :: h5slab_mpi_type_f, h5slab_mpi_basic_count_f, h5slab_mpi_runs_f
   public :: h5slab_mpi_allreduce_f, h5slab_mpi_reduce_f
   public :: h5slab_part, h5slab_mpi_exchange_create_f, h5slab_exchange_run_f
   public :: h5slab_exchange_start_f, h5slab_exchange_test_f, h5slab_exchange_wait_f
   public :: h5slab_exchange_close_f

   integer, parameter :: id = c_int64_t

   ! For h5slab_mpi_type_f: MPI_INT, MPI_INT32_T, MPI_INTEGER or MPI_INTEGER4, and their like.
   integer(c_int), parameter, public :: H5SLAB_MPI_NAMES_C_F = 0, H5SLAB_MPI_NAMES_C_SIZED_F = 1, &
         H5SLAB_MPI_NAMES_FORTRAN_F = 2, H5SLAB_MPI_NAMES_FORTRAN_SIZED_F = 3

   ! count neighbours of one predefined type, offset bytes from the start of the buffer.
   type, bind(C), public :: h5slab_mpi_run_t
      integer(c_int64_t) :: offset, count
      type(MPI_Datatype) :: basic_type
   end type

   ! A part of a global array, and where it lies in this rank's memory. h5slab_part makes one.
   type, bind(C), public :: h5slab_part_t
      private
      integer(c_int64_t) :: words(62) = 0
   end type

   ! Makes a committed datatype of the selected elements. Free it with MPI_Type_free.
   ! An optional argument would break the programs that were compiled without it.
   interface h5slab_mpi_type_f
      subroutine h5slab_mpi_type_f(space, type_id, datatype, hdferr) &
            bind(C, name='h5slab_f_mpi_type')
         import
         integer(id), value :: space, type_id
         type(MPI_Datatype), intent(inout) :: datatype
         integer(c_int), intent(out) :: hdferr
      end subroutine

      subroutine type_with_names(space, type_id, datatype, hdferr, names) &
            bind(C, name='h5slab_f_mpi_type_with_names')
         import
         integer(id), value :: space, type_id
         type(MPI_Datatype), intent(inout) :: datatype
         integer(c_int), intent(out) :: hdferr
         integer(c_int), value :: names
      end subroutine
   end interface

   interface
      ! Counts the basic elements in one datatype. basic_type is MPI_DATATYPE_NULL if they differ.
      subroutine h5slab_mpi_basic_count_f(datatype, count, basic_type, hdferr) &
            bind(C, name='h5slab_f_mpi_basic_count')
         import
         type(MPI_Datatype), intent(in) :: datatype
         integer(c_int64_t), intent(out) :: count
         type(MPI_Datatype), intent(out) :: basic_type
         integer(c_int), intent(out) :: hdferr
      end subroutine

      ! Lists the next runs of count datatypes, none at the end. position starts at 0.
      subroutine h5slab_mpi_runs_f(datatype, count, position, runs, num_runs, hdferr) &
            bind(C, name='h5slab_f_mpi_runs')
         import
         type(MPI_Datatype), intent(in) :: datatype
         integer(c_int64_t), value :: count
         integer(c_int64_t), intent(inout) :: position
         type(h5slab_mpi_run_t), intent(out) :: runs(:)
         integer(c_int64_t), intent(out) :: num_runs
         integer(c_int), intent(out) :: hdferr
      end subroutine

      ! Collective. Combines the ranks' k-th selected elements of src into the k-th of dst. With
      ! MPI_IN_PLACE as src, a rank's source is its destination.
      subroutine h5slab_mpi_allreduce_f(src_space, src, dst_space, dst, op, comm, hdferr, &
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

      ! The same with a result on root alone. On the other ranks, dst gives only its type.
      subroutine h5slab_mpi_reduce_f(src_space, src, dst_space, dst, op, root, comm, hdferr, &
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

      ! The k-th element of space, in the global array, is the k-th of mem_space in buf. The part
      ! keeps the address of buf, which must therefore be a target.
      function h5slab_part(space, mem_space, buf, array, buf_type) bind(C, name='h5slab_f_part')
         import
         type(h5slab_part_t) :: h5slab_part
         integer(id), value :: space, mem_space
         type(*), dimension(..), target, asynchronous :: buf
         integer(c_int), intent(in), optional :: array
         integer(id), intent(in), optional :: buf_type
      end function

      ! Collective. Plans how every rank gets the parts that it wants from those that have them.
      subroutine h5slab_mpi_exchange_create_f(comm, have, want, exchange, hdferr) &
            bind(C, name='h5slab_f_exchange_create')
         import
         type(MPI_Comm), intent(in) :: comm
         type(h5slab_part_t), intent(in), optional :: have(:), want(:)
         integer(id), intent(out) :: exchange
         integer(c_int), intent(out) :: hdferr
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

   interface
      type(c_ptr) function address(variable) bind(C, name='h5slab_f_address')
         import
         type(*), intent(in), target :: variable
      end function

      integer(c_int) function exchange_test(exchange) bind(C, name='h5slab_exchange_test')
         import
         integer(id), value :: exchange
      end function

      integer(c_int) function exchange_wait(exchange) bind(C, name='h5slab_exchange_wait')
         import
         integer(id), value :: exchange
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

   ! Makes progress. done means that the run is over, also if it has failed.
   subroutine h5slab_exchange_test_f(exchange, done, hdferr)
      integer(id), intent(in) :: exchange
      logical, intent(out) :: done
      integer, intent(out) :: hdferr
      integer :: outcome

      outcome = exchange_test(exchange)
      done = outcome /= 0
      hdferr = min(outcome, 0)
   end subroutine

   subroutine h5slab_exchange_wait_f(exchange, hdferr)
      integer(id), intent(in) :: exchange
      integer, intent(out) :: hdferr

      hdferr = exchange_wait(exchange)
   end subroutine

   subroutine h5slab_exchange_close_f(exchange, hdferr)
      integer(id), intent(in) :: exchange
      integer, intent(out) :: hdferr

      hdferr = exchange_close(exchange)
   end subroutine
end module
