#include "ranks.inc"
program exchanges
   use ranks
   implicit none

   type particle
      real(c_double) :: x, y
      integer :: tag
   end type
   integer, parameter :: n = 6
   integer(hid_t) :: exchange

   call start_ranks()
   call receiving_from_every_rank()
   call several_arrays_in_one_halo()
   call derived_types_and_named_types()
   call one_ranks_mistake_hangs_nobody()
   call MPI_Finalize()

contains

   ! This rank's n elements of a line, or those of the rank `ahead` places on.
   integer(hid_t) function share(ahead)
      integer, intent(in) :: ahead

      share = space([n*world_size], [n*modulo(me + ahead, world_size)], [n])
   end function

   ! Slabs to pencils, from a reversed section into a strided one of another type.
   subroutine receiving_from_every_rank()
      integer, target :: slab(2*world_size, 3)
      real, target :: pencil(4, 6*world_size), other(2, 3*world_size)
      integer :: global(2*world_size, 3*world_size), expected(4, 6*world_size)
      type(h5slab_part_t) :: have(1), want(1)
      integer(hid_t) :: wanted

      global = reshape(numbers(size(global)), shape(global))
      slab(:, 3:1:-1) = global(:, 3*me + 1:3*me + 3)
      pencil = -1
      expected = -1
      expected(4:1:-2, ::2) = global(2*me + 1:2*me + 2, :)
      wanted = space(shape(global), [2*me, 0], [2, 3*world_size])
      have = h5slab_part(space(shape(global), [0, 3*me], shape(slab)), H5S_ALL_F, slab(:, 3:1:-1))
      want = h5slab_part(wanted, H5S_ALL_F, pencil(4:1:-2, ::2))
      call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, want, exchange, e)
      call check(exchange > 0, 'planning')
      call h5slab_exchange_run_f(exchange, have, want, e)
      call check(all(nint(pencil) == expected), 'the pencil')

      call h5slab_exchange_run_f(exchange, have, [h5slab_part(wanted, H5S_ALL_F, other)], e)
      call check(all(nint(other) == global(2*me + 1:2*me + 2, :)), 'a run on another array')
      call h5slab_exchange_close_f(exchange, e)
      call check(.true., 'closing')
   end subroutine

   subroutine several_arrays_in_one_halo()
      type(particle), target, asynchronous :: p(0:n + 1)
      integer, target, asynchronous :: u(3, 0:n + 1)
      type(h5slab_part_t) :: have(2), want(4)
      integer(hid_t) :: before, after
      integer :: i, first, last, step
      logical :: done

      first = modulo(n*me - 1, n*world_size)
      last = modulo(n*me + n, n*world_size)
      before = space([n*world_size], [first], [1])
      after = space([n*world_size], [last], [1])
      have(1) = h5slab_part(share(0), space([n + 2], [1], [n]), p(:)%y)
      have(2) = h5slab_part(share(0), H5S_ALL_F, u(2, 1:n), array=1)
      want(4:1:-1) = [h5slab_part(before, space([n + 2], [0], [1]), p(:)%y), &
                      h5slab_part(after, H5S_ALL_F, p(n + 1)%y), &
                      h5slab_part(before, H5S_BLOCK_F, u(2, :), array=1), &
                      h5slab_part(after, H5S_ALL_F, u(2, n + 1:), array=1)]
      call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, want(4:1:-1), exchange, e)
      call check(exchange > 0, 'planning a halo')

      do step = 1, 2
         p = particle(-1, -1, -1)
         u = -1
         do i = 1, n
            p(i)%y = step*(n*me + i)
            u(2, i) = 1000*step + n*me + i
         end do
         call h5slab_exchange_start_f(exchange, have, want(4:1:-1), e)
         call check(.true., 'starting')
         if (step == 1) call h5slab_exchange_wait_f(exchange, e)
         done = step == 1
         do while (.not. done)
            call h5slab_exchange_test_f(exchange, done, e)
         end do
         call check(all(nint([p(0)%y, p(n + 1)%y]) == step*[first + 1, last + 1]), 'the halo of p')
         call check(all(u(2, [0, n + 1]) == 1000*step + [first + 1, last + 1]), 'the halo of u')
         call check(all(nint(p%x) == -1) .and. all(p%tag == -1) .and. all(u(1:3:2, :) == -1), 'the rest')
      end do
      call h5slab_exchange_close_f(exchange, e)
   end subroutine

   ! Rank 0 wants everything, and the others leave the list out.
   subroutine derived_types_and_named_types()
      type(particle), target :: p(n), all_p(2*n*world_size)
      integer(c_int8_t), target :: big(n)
      integer, target :: all_big(n*world_size)
      type(h5slab_part_t) :: have(2), want(2)
      integer :: i

      p = [(particle(0, 0, n*me + i), i=1, n)]
      all_p = particle(0, 0, 0)
      big = -1
      have = [h5slab_part(share(0), H5S_ALL_F, p), &
              h5slab_part(share(0), H5S_ALL_F, big, array=1, buf_type=H5T_STD_U8LE)]
      want = [h5slab_part(space([n*world_size]), H5S_ALL_F, all_p(::2)), &
              h5slab_part(space([n*world_size]), H5S_ALL_F, all_big, array=1)]
      if (me == 0) then
         call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, want, exchange, e)
         call h5slab_exchange_run_f(exchange, have, want, e)
         call check(all(all_p(::2)%tag == numbers(n*world_size)), 'a derived type')
         call check(all(all_big == 255) .and. all(all_p(2::2)%tag == 0), 'a named type')
      else
         call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, exchange=exchange, hdferr=e)
         call h5slab_exchange_run_f(exchange, have, hdferr=e)
         call check(.true., 'a rank that wants nothing')
      end if
      call h5slab_exchange_close_f(exchange, e)
   end subroutine

   subroutine one_ranks_mistake_hangs_nobody()
      integer, target :: mine(n), next(n)
      real, target :: reals(n)
      type(h5slab_part_t) :: have(1), want(1), unset(1)

      mine = me
      have = h5slab_part(share(0), H5S_ALL_F, mine)
      want = h5slab_part(share(1), H5S_ALL_F, next)
      call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, merge(unset, want, me == 0), exchange, e)
      call refused(trim(merge('want: part 1 was not made', 'rank 0                   ', me == 0)))
      call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, &
            [h5slab_part(share(1), H5S_ALL_F, next(:n - merge(1, 0, me == 0)))], exchange, e)
      call refused('rank 0')
      call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, &
            [h5slab_part(share(1), H5S_ALL_F, next, array=-1)], exchange, e)
      call refused('array is -1')
      call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, &
            [h5slab_part(share(1), H5S_ALL_F, next(me + 2:me))], exchange, e)
      call refused('want: H5S_ALL_F')

      call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, want, exchange, e)
      call check(exchange > 0, 'planning after the refusals')
      ! The last rank is the one that rank 0 sends to.
      call h5slab_exchange_run_f(exchange, have(:merge(0, 1, me == 0)), want, e)
      if (me == 0) then
         call refused('have: there are 0 parts, but the exchange was made with 1')
      else if (me == world_size - 1) then
         call refused('rank 0')
      end if

      next = -1
      call h5slab_exchange_run_f(exchange, have, [h5slab_part(share(1), H5S_ALL_F, next(2:))], e)
      if (e /= -1 .or. any(next /= -1)) call fail('an array that is too small was not refused')
      reals = -1
      call h5slab_exchange_run_f(exchange, have, [h5slab_part(share(1), H5S_ALL_F, reals)], e)
      call refused('want: the array is real, but the type that was planned is integer')
      call check(all(nint(reals) == -1), 'an array of another type')
      call h5slab_exchange_run_f(exchange, have, want, e)
      call check(all(next == modulo(me + 1, world_size)), 'a run after the failures')
      call h5slab_exchange_close_f(exchange, e)
      call h5slab_exchange_run_f(exchange, have, want, e)
      call refused('exchange')
   end subroutine
end program
