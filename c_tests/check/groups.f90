! Makes a group, which the last rank names differently if there is an argument.
program groups
   use mpi
   use hdf5
   implicit none
   integer(hid_t) :: fapl, file, group
   integer :: rank, ranks, error
   character(4) :: name

   call MPI_Init(error)
   call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
   call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
   call h5open_f(error)
   call h5pcreate_f(H5P_FILE_ACCESS_F, fapl, error)
   call h5pset_fapl_mpio_f(fapl, MPI_COMM_WORLD, MPI_INFO_NULL, error)
   call h5fcreate_f('groups.h5', H5F_ACC_TRUNC_F, file, error, access_prp=fapl)
   name = merge('last', 'rest', rank == ranks - 1 .and. command_argument_count() > 0)
   call h5gcreate_f(file, name, group, error)
   call h5gclose_f(group, error)
   call h5fclose_f(file, error)
   if (error /= 0) error stop
   call h5close_f(error)
   call MPI_Finalize(error)
end program
