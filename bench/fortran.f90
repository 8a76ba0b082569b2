! h5dtransfer_f against the compiler's own assignment of the same sections.
program sections
   use, intrinsic :: iso_fortran_env, only: int64, real32, real64
   use h5slab
   implicit none

   character(*), parameter :: names(*) = [character(24) :: 'pack an x face', 'pack a y face', &
         'pack a z face', 'unpack an x face', 'unpack a y face', 'x halo in place', 'interior', &
         'every second', 'reversed rows', 'component', 'y face to real32']
   integer, parameter :: sizes(*) = [24, 50, 128, 250], rounds = 15
   type particle
      real(real64) :: x, y, z
   end type
   real(real64), allocatable :: u(:, :, :), out(:, :, :)
   real(real32), allocatable :: narrow(:, :, :)
   type(particle), allocatable :: p(:, :, :)
   real(real64) :: ratios(size(names), size(sizes))
   character(64) :: filter
   integer :: n, s, job, hdferr

   call get_command_argument(1, filter)
   call h5open_f(hdferr)
   ratios = 0
   print '(a24, a6, a10, 2a14, a8)', 'section', 'n', 'KiB', 'compiler ns', 'h5slab ns', 'ratio'
   do s = 1, size(sizes)
      n = sizes(s)
      allocate (u(n + 4, n, n), p(n, n, 4))
      do job = 1, size(names)
         if (index(names(job), trim(filter)) > 0) ratios(job, s) = contest()
      end do
      deallocate (u, p)
   end do
   if (all(ratios <= 0)) error stop 'no section has that name'
   print '(a, f6.2)', 'geometric mean', exp(sum(log(pack(ratios, ratios > 0)))/count(ratios > 0))

contains

   ! The shape that the job moves. Halos are two cells deep.
   function moved()
      integer :: moved(3)

      select case (job)
      case (1, 4, 6); moved = [2, n, n]
      case (2, 5, 11); moved = [n, 2, n]
      case (3); moved = [n, n, 2]
      case (7); moved = [n, n - 4, n - 4]
      case (8); moved = n/2
      case default; moved = [n, n, 4]
      end select
   end function

   subroutine assign()
      select case (job)
      case (1); out(:, :, :) = u(3:4, :, :)
      case (2); out(:, :, :) = u(3:n + 2, 3:4, :)
      case (3); out(:, :, :) = u(3:n + 2, :, 3:4)
      case (4); u(1:2, :, :) = out
      case (5); u(3:n + 2, 1:2, :) = out
      case (6); u(1:2, :, :) = u(n + 1:n + 2, :, :)
      case (7); out(:, :, :) = u(3:n + 2, 3:n - 2, 3:n - 2)
      case (8); out(:, :, :) = u(1:n:2, ::2, ::2)
      case (9); out(:, :, :) = u(n:1:-1, :, 1:4)
      case (10); out(:, :, :) = p%y
      case (11); narrow(:, :, :) = real(u(3:n + 2, 3:4, :), real32)
      end select
   end subroutine

   subroutine move()
      select case (job)
      case (1); call h5dtransfer_f(H5S_ALL_F, u(3:4, :, :), H5S_ALL_F, out, hdferr)
      case (2); call h5dtransfer_f(H5S_ALL_F, u(3:n + 2, 3:4, :), H5S_ALL_F, out, hdferr)
      case (3); call h5dtransfer_f(H5S_ALL_F, u(3:n + 2, :, 3:4), H5S_ALL_F, out, hdferr)
      case (4); call h5dtransfer_f(H5S_ALL_F, out, H5S_ALL_F, u(1:2, :, :), hdferr)
      case (5); call h5dtransfer_f(H5S_ALL_F, out, H5S_ALL_F, u(3:n + 2, 1:2, :), hdferr)
      case (6); call h5dtransfer_f(H5S_ALL_F, u(n + 1:n + 2, :, :), H5S_ALL_F, u(1:2, :, :), hdferr)
      case (7); call h5dtransfer_f(H5S_ALL_F, u(3:n + 2, 3:n - 2, 3:n - 2), H5S_ALL_F, out, hdferr)
      case (8); call h5dtransfer_f(H5S_ALL_F, u(1:n:2, ::2, ::2), H5S_ALL_F, out, hdferr)
      case (9); call h5dtransfer_f(H5S_ALL_F, u(n:1:-1, :, 1:4), H5S_ALL_F, out, hdferr)
      case (10); call h5dtransfer_f(H5S_ALL_F, p(:, :, :)%y, H5S_ALL_F, out, hdferr)
      case (11); call h5dtransfer_f(H5S_ALL_F, u(3:n + 2, 3:4, :), H5S_ALL_F, narrow, hdferr)
      end select
      if (hdferr /= 0) error stop 'h5dtransfer_f failed'
   end subroutine

   ! Leaves the result of one contender on known input.
   subroutine once(who)
      integer, intent(in) :: who
      integer :: i, j, k

      do concurrent(k=1:n, j=1:n, i=1:n + 4)
         u(i, j, k) = i + (n + 4)*(j + n*k)
      end do
      p%y = u(:n, :, :4)
      out(:, :, :) = -u(:size(out, 1), :size(out, 2), :size(out, 3))
      narrow(:, :, :) = 0
      call run(who)
   end subroutine

   subroutine run(who)
      integer, intent(in) :: who

      if (who == 1) call assign()
      if (who == 2) call move()
   end subroutine

   ! The compiler's time over h5slab's.
   real(real64) function contest()
      real(real64), allocatable :: u_wanted(:, :, :), out_wanted(:, :, :)
      real(real64) :: best(2)
      integer(int64) :: t0, t1, rate
      integer :: dims(3), round, who, i, calls

      dims = moved()
      allocate (out(dims(1), dims(2), dims(3)), narrow(dims(1), dims(2), dims(3)))
      call once(1)
      allocate (u_wanted, source=u)
      allocate (out_wanted, source=out + narrow)
      call once(2)
      if (any(abs(u - u_wanted) > 0) .or. any(abs(out + narrow - out_wanted) > 0)) &
            error stop 'the results differ: '//names(job)

      calls = max(1, 2**19/size(out))
      best = huge(best)
      do round = 1, rounds
         do who = 1, 2
            call system_clock(t0, rate)
            do i = 1, calls
               call run(who)
            end do
            call system_clock(t1)
            best(who) = min(best(who), 1d9*(t1 - t0)/rate/calls)
         end do
      end do
      contest = best(1)/best(2)
      print '(a24, i6, i10, 2f14.0, f8.2)', trim(names(job)), n, size(out)/128, best, contest
      deallocate (out, narrow)
   end function
end program
