! Ranks: 2
#include "ranks.inc"
program datatypes
   use ranks
   implicit none

   type(MPI_Datatype) :: made, basic, mixed
   type(h5slab_mpi_run_t) :: runs(3)
   integer :: grid(6, 4), got(6)
   integer(c_int64_t) :: count, position, listed

   call start()
   call h5slab_mpi_basic_count_f(MPI_INTEGER, count, basic, e)
   call refused('not initialized')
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
   call MPI_Finalize()
end program
