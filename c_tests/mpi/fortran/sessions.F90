! Without MPI_Init. An MPI that has no sessions must refuse every call. Ranks: 2
#include "ranks.inc"
program sessions
   use ranks
   implicit none

   type(MPI_Datatype) :: made, basic
   integer(c_int64_t) :: count
   integer, target :: mine(2), got(2)
#ifdef TEST_SESSIONS
   type(MPI_Session) :: session
   type(MPI_Group) :: group
   type(MPI_Comm) :: comm
   type(h5slab_part_t) :: have(1), want(1)
   integer(hid_t) :: exchange
#endif

   call start()
   mine = 1
   call h5slab_mpi_allreduce_f(H5S_ALL_F, mine, H5S_ALL_F, got, H5SLAB_OP_SUM_F, MPI_COMM_WORLD, e)
   call refused('not initialized')

#ifdef TEST_SESSIONS
   call MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session)
   call MPI_Group_from_session_pset(session, 'mpi://WORLD', group)
   call MPI_Comm_create_from_group(group, 'h5slab', MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, comm)
   call MPI_Comm_rank(comm, me)

   call h5slab_mpi_type_f(space([6], [0], [3], [2]), H5T_NATIVE_INTEGER, made, e, &
         H5SLAB_MPI_NAMES_FORTRAN_F)
   call h5slab_mpi_basic_count_f(made, count, basic, e)
   call check(count == 3 .and. basic == MPI_INTEGER, 'a datatype')
   call MPI_Type_free(made)

   mine = [1, 10]*(me + 1)
   got = mine
   call h5slab_mpi_allreduce_f(H5S_ALL_F, MPI_IN_PLACE, H5S_ALL_F, got, H5SLAB_OP_SUM_F, comm, e)
   call check(all(got == [3, 30]), 'a sum')

   have = [h5slab_part(space([4], [2*me], [2]), H5S_ALL_F, mine)]
   want = [h5slab_part(space([4], [2 - 2*me], [2]), H5S_ALL_F, got)]
   call h5slab_mpi_exchange_create_f(comm, have, want, exchange, e)
   call h5slab_exchange_run_f(exchange, have, want, e)
   call check(all(got == [1, 10]*(2 - me)), 'an exchange')
   call h5slab_exchange_close_f(exchange, e)

   call MPI_Comm_free(comm)
   call MPI_Group_free(group)
   call MPI_Session_finalize(session)
#else
   call h5slab_mpi_type_f(space([6]), H5T_NATIVE_INTEGER, made, e)
   call refused('not initialized')
   call h5slab_mpi_basic_count_f(MPI_INTEGER, count, basic, e)
   call refused('not initialized')
   call start_ranks()
   call MPI_Finalize()
   call h5slab_mpi_basic_count_f(MPI_INTEGER, count, basic, e)
   call refused('finalized')
#endif
end program
