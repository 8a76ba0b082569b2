! Makes a group and a dataset. The last rank gives them another name or shape, if the argument says so.
program groups
   use mpi
   use hdf5
   implicit none
   integer(hid_t) :: fapl, file, group, space, data
   integer(hsize_t) :: dims(3)
   integer :: rank, ranks, error
   character(4) :: name
   character(5) :: mistake

   call MPI_Init(error)
   call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
   call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
   call h5open_f(error)
   call h5pcreate_f(H5P_FILE_ACCESS_F, fapl, error)
   call h5pset_fapl_mpio_f(fapl, MPI_COMM_WORLD, MPI_INFO_NULL, error)
   call h5fcreate_f('groups.h5', H5F_ACC_TRUNC_F, file, error, access_prp=fapl)
   call get_command_argument(1, mistake)
   if (rank /= ranks - 1) mistake = ''
   name = merge('last', 'rest', mistake == 'name')
   call h5gcreate_f(file, name, group, error)
   dims = [2, 30, merge(401, 400, mistake == 'shape')]
   call h5screate_simple_f(3, dims, space, error)
   call h5dcreate_f(group, 'data', H5T_NATIVE_INTEGER, space, data, error)
   call h5dclose_f(data, error)
   call h5gclose_f(group, error)
   call h5fclose_f(file, error)
   if (error /= 0) error stop
   call h5close_f(error)
   call MPI_Finalize(error)
end program
