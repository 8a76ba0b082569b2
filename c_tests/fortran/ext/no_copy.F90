! Peak memory does not grow on a section of 1 GiB.
#include "checks.inc"
program no_copy
   use checks
   implicit none

   type cell
      complex(c_double) :: z
      real(c_double) :: other
   end type
   integer, parameter :: n = 2**26
   type(cell), allocatable, asynchronous :: p(:)
   complex(c_double) :: ends(2)
   integer(hid_t) :: request, both_ends
   integer :: before

   call start()
   ! Only the pages at the two ends are ever touched, unless something copies the section.
   allocate (p(n))
   p(1) = cell((1, 2), 3)
   p(n) = cell((4, 5), 6)
   both_ends = space([n], [0], [2], [n - 1])
   before = peak_kib()

   call h5dtransfer_f(both_ends, p(n:1:-1)%z, H5S_ALL_F, ends, e)
   call check(all(nint(ends%re) == [4, 1]), 'reading')
   call h5slab_transfer_start_f(H5S_ALL_F, ends, both_ends, p(:)%z, request, e)
   call h5slab_request_wait_f(request, e)
   call check(nint(p(1)%z%re) == 4 .and. nint(p(1)%other) == 3, 'writing')
   call h5slab_fill_f((7, 8), both_ends, p(:)%z, e)
   call check(nint(p(n)%z%im) == 8, 'filling')
   call check(peak_kib() - before < 32*1024, 'the peak for a few elements')

   p%other = 0
   before = peak_kib()
   call h5slab_fill_f((1d0, 9d0), H5S_ALL_F, p(:)%z, e)
   call h5dtransfer_f(H5S_ALL_F, p(:n/2)%z, H5S_ALL_F, p(n:n/2 + 1:-1)%z, e)
   call check(nint(p(n - 5)%z%im) == 9, 'moving all of it')
   call check(peak_kib() - before < 32*1024, 'the peak for all elements')
end program
