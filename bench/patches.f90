! Fills the ghost cells of periodic patches on one rank, and sums them back, by an exchange and by
! plain loops. It prints the loops' time over the exchange's.
program patches
   use, intrinsic :: iso_fortran_env, only: real64
   use mpi_f08
   use h5slab
   use h5slab_mpi
   implicit none

   ! The patches along each edge of the domain, and the cells along each edge of a patch.
   integer, parameter :: cases(2, 9) = reshape([1, 8, 2, 8, 6, 8, 12, 8, 4, 16, 1, 32, 3, 32, 2, 64, 1, 128], [2, 9])
   integer, parameter :: w = 2, rounds = 40
   real(real64), allocatable, target :: u(:, :, :, :), v(:, :, :, :)
   type(h5slab_part_t), allocatable :: have(:), want(:)
   type(h5slab_box_t), allocatable :: boxes(:)
   integer, allocatable :: neighbours(:, :, :, :)
   integer(hid_t) :: exchange
   real(real64) :: by_parts, by_boxes
   integer :: p, m, case, hdferr

   call MPI_Init()
   call h5open_f(hdferr)
   print '(2a8, 3a10)', 'patches', 'edge', 'parts', 'halo', 'reverse'
   do case = 1, size(cases, 2)
      p = cases(1, case)
      m = cases(2, case)
      call describe()
      call h5slab_mpi_exchange_create_f(MPI_COMM_SELF, have, want, exchange, hdferr)
      by_parts = contest(want, .false.)
      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_SELF, boxes, have, exchange, hdferr)
      by_boxes = contest(have, .false.)
      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_SELF, boxes, have, exchange, hdferr, op=H5SLAB_OP_SUM_F)
      print '(2i8, 3f10.2)', p**3, m, by_parts, by_boxes, contest(have, .true.)
      deallocate (u, v, have, want, boxes, neighbours)
   end do
   call MPI_Finalize()

contains

   integer(hid_t) function cube(edge, start, count) result(space)
      integer, intent(in) :: edge, start(3), count(3)

      call h5screate_simple_f(3, spread(int(edge, hsize_t), 1, 3), space, hdferr)
      call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, int(start, hsize_t), int(count, hsize_t), hdferr)
   end function

   ! Each patch is a box, and also a part that is had with a wanted part for each of its 26 sides.
   subroutine describe()
      integer :: patch, wanted, i, j, k, corner(3), side(3), start(3), count(3)

      allocate (u(m + 2*w, m + 2*w, m + 2*w, p**3), have(p**3), want(26*p**3), boxes(p**3))
      allocate (neighbours(-1:1, -1:1, -1:1, p**3))
      allocate (v, mold=u)
      wanted = 0
      do patch = 1, p**3
         corner = m*mod((patch - 1)/[1, p, p*p], p)
         boxes(patch) = h5slab_box(spread(p*m, 1, 3), corner + 1, corner + m, [w, w, w], spread(.true., 1, 3))
         have(patch) = h5slab_part(cube(p*m, corner, [m, m, m]), cube(m + 2*w, [w, w, w], [m, m, m]), u(:, :, :, patch))
         do k = -1, 1; do j = -1, 1; do i = -1, 1
            side = [i, j, k]
            neighbours(i, j, k, patch) = 1 + sum(modulo(corner/m + side, p)*[1, p, p*p])
            if (all(side == 0)) cycle
            start = merge(0, w + m*side, side < 0)
            count = merge(m, w, side == 0)
            wanted = wanted + 1
            want(wanted) = h5slab_part(cube(p*m, modulo(corner + start - w, p*m), count), &
                                       cube(m + 2*w, start, count), u(:, :, :, patch))
         end do; end do; end do
      end do
   end subroutine

   subroutine loops(a, sums)
      real(real64), intent(inout) :: a(m + 2*w, m + 2*w, m + 2*w, p**3)
      logical, intent(in) :: sums
      integer :: patch, owner, x, y, z, i, j, k, first(-1:1), last(-1:1)

      first = [1, w + 1, w + m + 1]
      last = [w, w + m, m + 2*w]
      do patch = 1, p**3
         do z = -1, 1; do y = -1, 1; do x = -1, 1
            owner = neighbours(x, y, z, patch)
            if (x == 0 .and. y == 0 .and. z == 0) cycle
            if (sums) then
               do k = first(z), last(z); do j = first(y), last(y); do i = first(x), last(x)
                  a(i - m*x, j - m*y, k - m*z, owner) = a(i - m*x, j - m*y, k - m*z, owner) + a(i, j, k, patch)
               end do; end do; end do
            else
               do k = first(z), last(z); do j = first(y), last(y); do i = first(x), last(x)
                  a(i, j, k, patch) = a(i - m*x, j - m*y, k - m*z, owner)
               end do; end do; end do
            end if
         end do; end do; end do
      end do
   end subroutine

   real(real64) function contest(wanted, sums)
      type(h5slab_part_t), intent(in) :: wanted(:)
      logical, intent(in) :: sums
      real(real64) :: times(0:2), best(2)
      integer :: round

      call random_number(u)
      u = aint(1000*u)
      v = u
      best = huge(best)
      do round = 1, rounds
         times(0) = MPI_Wtime()
         call h5slab_exchange_run_f(exchange, have, wanted, hdferr)
         times(1) = MPI_Wtime()
         call loops(v, sums)
         times(2) = MPI_Wtime()
         best = min(best, times(1:) - times(:1))
      end do
      if (hdferr /= 0 .or. any(nint(u) /= nint(v))) error stop 'WRONG RESULT, the contenders disagree'
      call h5slab_exchange_close_f(exchange, hdferr)
      contest = best(2)/best(1)
   end function
end program
