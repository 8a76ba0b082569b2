! Ranks: 2
#include "ranks.inc"
program datatypes
   use ranks
   implicit none

   type(MPI_Datatype) :: made, basic, mixed
   type(h5slab_mpi_run_t) :: runs(3)
   integer :: grid(6, 4), got(6)
   integer(c_int64_t) :: count, position, listed

   call start_ranks()

   grid = reshape(numbers(24), [6, 4]) + 100*me
   call h5slab_mpi_type_f(space([6, 4], [1, 1], [2, 3]), H5T_NATIVE_INTEGER, made, e)
   call MPI_Sendrecv(grid, 1, made, 1 - me, 0, got, 24, MPI_BYTE, 1 - me, 0, MPI_COMM_WORLD, &
         MPI_STATUS_IGNORE)
   call check(all(got == [8, 9, 14, 15, 20, 21] + 100*(1 - me)), 'a selection as a message')
   call MPI_Type_free(made)
   call h5slab_mpi_type_f(-1_hid_t, H5T_NATIVE_INTEGER, made, e)
   call refused('space')

   call MPI_Type_vector(3, 2, 5, MPI_REAL, made)
   call h5slab_mpi_basic_count_f(made, count, basic, e)
   call check(count == 6 .and. basic == MPI_REAL, 'the count of a vector')
   call MPI_Type_create_struct(2, [1, 2], [integer(MPI_ADDRESS_KIND) :: 0, 8], &
         [MPI_INTEGER, MPI_REAL], mixed)
   call h5slab_mpi_basic_count_f(mixed, count, basic, e)
   call check(basic == MPI_DATATYPE_NULL, 'a mixed type')

   position = 0
   call h5slab_mpi_runs_f(made, 1_c_int64_t, position, runs(3:1:-2), listed, e)
   call check(listed == 2 .and. position == 4, 'the first batch')
   call check(runs(3)%offset == 0 .and. runs(1)%offset == 20, 'its offsets')
   call check(runs(1)%count == 2 .and. runs(1)%basic_type == MPI_REAL, 'its second run')
   call h5slab_mpi_runs_f(made, 1_c_int64_t, position, runs, listed, e)
   call check(listed == 1 .and. runs(1)%offset == 40, 'the last batch')
   call h5slab_mpi_runs_f(made, 1_c_int64_t, position, runs, listed, e)
   call check(listed == 0, 'the end')
   call h5slab_mpi_runs_f(made, -1_c_int64_t, position, runs, listed, e)
   call refused('count: -1 is negative')

   call MPI_Type_free(made)
   call MPI_Type_free(mixed)

   call accumulate(H5SLAB_MPI_NAMES_C_F, MPI_INT)
   call accumulate(H5SLAB_MPI_NAMES_C_SIZED_F, MPI_INT32_T)
   call accumulate(H5SLAB_MPI_NAMES_FORTRAN_F, MPI_INTEGER)
   call accumulate(H5SLAB_MPI_NAMES_FORTRAN_SIZED_F, MPI_INTEGER4)
   call h5slab_mpi_type_f(space([4]), H5T_NATIVE_INTEGER, made, e, names=4)
   call refused('names is 4')
   call MPI_Finalize()

contains

   ! Adds three integers of the type `name` to every second one of the other rank's.
   subroutine accumulate(names, name)
      integer, intent(in) :: names
      type(MPI_Datatype), intent(in) :: name
      integer, asynchronous :: mine(3)
      integer, pointer, asynchronous :: sums(:)
      type(c_ptr) :: memory
      type(MPI_Win) :: window

      call h5slab_mpi_type_f(space([6], [0], [3], [2]), H5T_NATIVE_INTEGER, made, e, names)
      call h5slab_mpi_basic_count_f(made, count, basic, e)
      call check(count == 3 .and. basic == name, 'the chosen name')
      ! MPICH 4.0 accumulates wrongly into a window of 24 bytes.
      call MPI_Win_allocate(32_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, memory, window)
      call c_f_pointer(memory, sums, [6])
      sums = 10
      mine = numbers(3)
      call MPI_Win_fence(0, window)
      call MPI_Accumulate(mine, 3, name, 1 - me, 0_MPI_ADDRESS_KIND, 1, made, MPI_SUM, window)
      call MPI_Win_fence(0, window)
      call check(all(sums == [11, 10, 12, 10, 13, 10]), 'an accumulation')
      call MPI_Win_free(window)
      call MPI_Type_free(made)
   end subroutine
end program
