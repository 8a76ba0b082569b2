! Peak memory does not grow when a few elements of a section of 256 MiB take part.
! Ranks: 2
#include "ranks.inc"
program no_copy
   use ranks
   implicit none

   type cell
      real(c_double) :: x, y
   end type
   integer, parameter :: n = 2**25
   type(cell), allocatable, target :: p(:)
   type(h5slab_part_t) :: have(1), want(1)
   integer(hid_t) :: ends, exchange
   integer :: before

   call start_ranks()
   ! Only the pages at the two ends are ever touched, unless something copies the section.
   allocate (p(n))
   p(1) = cell(0, 1 + me)
   p(n) = cell(0, 10 + me)
   ends = space([n], [0], [2], [n - 1])
   before = peak_kib()

   call h5slab_mpi_allreduce_f(ends, p(n:1:-1)%y, ends, p(:)%x, H5SLAB_OP_SUM_F, MPI_COMM_WORLD, e)
   call check(nint(p(1)%x) == 21 .and. nint(p(n)%x) == 3, 'a sum')

   have = h5slab_part(space([4], [2*me], [2]), ends, p(:)%y)
   want = h5slab_part(space([4], [2 - 2*me], [2]), ends, p(n:1:-1)%x)
   call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, want, exchange, e)
   call h5slab_exchange_run_f(exchange, have, want, e)
   call check(nint(p(n)%x) == 2 - me .and. nint(p(1)%x) == 11 - me, 'an exchange')
   call h5slab_exchange_close_f(exchange, e)
   call check(peak_kib() - before < 64*1024, 'the peak')
   call MPI_Finalize()
end program
