! HDF5's own module is left out, as only some compilers can read it; 0 is its H5S_ALL_F.
program sum_over_ranks
   use, intrinsic :: iso_c_binding, only: c_int64_t
   use mpi_f08
   use h5slab_ext
   use h5slab_mpi
   implicit none
   integer(c_int64_t), parameter :: whole = 0
   integer :: rank, values(2), hdferr

   call MPI_Init()
   call MPI_Comm_rank(MPI_COMM_WORLD, rank)
   call h5dtransfer_f(whole, [1.0, 10.0]*(rank + 1), whole, values, hdferr)
   call h5slab_mpi_allreduce_f(whole, MPI_IN_PLACE, whole, values, H5SLAB_OP_SUM_F, MPI_COMM_WORLD, &
         hdferr)
   if (rank == 0) print '(2(i0, 1x), i0)', values, hdferr
   call MPI_Finalize()
end program
