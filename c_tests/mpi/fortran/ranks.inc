#include "../../fortran/ext/checks.inc"
! What every test here uses.
module ranks
   use checks
   use mpi_f08
   use h5slab_mpi
   implicit none

   integer :: me, world_size

contains

   subroutine start_ranks()
      call MPI_Init()
      call MPI_Comm_rank(MPI_COMM_WORLD, me)
      call MPI_Comm_size(MPI_COMM_WORLD, world_size)
      call start()
   end subroutine
end module
