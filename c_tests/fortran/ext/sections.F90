! A section behaves as a contiguous copy of it would, and arrays that do not fit are refused.
#include "checks.inc"
program sections
   use checks
   implicit none

   type particle
      real(c_double) :: x
      integer :: tag
   end type
   integer :: a(100, 10), b(100, 10), want(100, 10), line(200), one, i
   integer, allocatable :: nothing(:)
   type(particle) :: p(7)

   call start()
   a = reshape(numbers(1000), shape(a))

   call h5dtransfer_f(H5S_ALL_F, a(1:100:5, 10:1:-1), H5S_ALL_F, line, e)
   call check(all(line == [a(1:100:5, 10:1:-1)]), 'a reversed section')

   p = [(particle(-1, i), i=1, 7)]
   call h5dtransfer_f(H5S_ALL_F, p(7:1:-1)%tag, H5S_ALL_F, p(:)%x, e)
   call check(all(nint(p%x) == 8 - numbers(7)) .and. all(p%tag == numbers(7)), 'components')

   b = a
   want = a
   want(2:41:2, :) = reshape(a(100:1:-1, 3:4), [20, 10])
   call h5dtransfer_f(H5S_ALL_F, b(100:1:-1, 3:4), H5S_ALL_F, b(2:41:2, :), e)
   call check(all(b == want), 'overlapping sections of different shapes')

   call h5dtransfer_f(H5S_ALL_F, a(3, 2), space([200], [8], [1]), line, e)
   call h5dtransfer_f(space([200], [8], [1]), line, H5S_ALL_F, one, e)
   call check(one == 103, 'scalars')

   b = 0
   do i = 4, 2, -2
      allocate (nothing(5:i))
      call h5dtransfer_f(H5S_ALL_F, nothing, H5S_ALL_F, b(:, 5:i), e)
      call check(all(b == 0), 'empty arrays')
      call h5dtransfer_f(space([3]), a, H5S_BLOCK_F, b(1, 5:i), e)
      call refused('too few')
      call h5dtransfer_f(space([3]), a, H5S_BLOCK_F, nothing, e)
      call refused('too few')
      deallocate (nothing)
   end do

   i = 3
   call h5dtransfer_f(space([3]), a, H5S_BLOCK_F, b(1, 5:i), e)
   call refused('too few')

   call h5dtransfer_f(H5S_ALL_F, a, H5S_ALL_F, b(:, :9), e)
   call refused('900')
   call h5dtransfer_f(space([10, 21]), a, space([210]), b(1:100:5, :), e)
   call refused('too few')
   call h5dtransfer_f(space([1001], [0], [2]), a, H5S_BLOCK_F, b, e)
   call refused('too few')
   call h5dtransfer_f(H5S_ALL_F, a, H5S_ALL_F, b, e, dst_type=H5T_STD_I16BE)
   call refused('have 4 bytes')
   call check(all(b == 0), 'what a refusal leaves')

   call assumed_size(a, line)
   call empty_like_assumed_size(5)

   want = 0
   want(99:1:-7, 2:4) = 3
   call h5slab_fill_f(3d0, H5S_ALL_F, b(99:1:-7, 2:4), e)
   call check(all(b == want), 'a fill of a section')
   call h5dfill_f(-5, space([200], [1], [100], [2]), line, e)
   call check(all(line(2::2) == -5) .and. line(1) == 5, 'h5dfill_f')
   call h5slab_fill_f([1, 2], H5S_ALL_F, b, e)
   call refused('one element')

   call random_cases()

contains

   subroutine assumed_size(src, dst)
      integer, intent(in) :: src(100, *)
      integer, intent(inout) :: dst(*)

      call h5dtransfer_f(space([100, 10], [4, 0], [1, 10]), src, H5S_ALL_F, dst, e)
      call refused('dst: H5S_ALL_F needs the array''s size')
      call h5dtransfer_f(space([100, 10], [4, 0], [1, 10]), src, H5S_BLOCK_F, dst, e)
      call check(all(dst(:10) == src(5, :10)), 'assumed-size arrays')
   end subroutine

   subroutine empty_like_assumed_size(i)
      integer, intent(in) :: i
      integer :: zeros(10), square(3, 10), three(3)
      integer(hid_t) :: id

      zeros = 0
      square = 0
      three = 7
#ifdef __flang__
      ! flang tells the two apart.
      call h5dplan_create_f(H5S_ALL_F, three, H5S_ALL_F, square(:, i:i - 2), id, e)
      call refused('the destination selects 0')
      call h5slab_fill_f(1, H5S_ALL_F, zeros(i:i - 2), e)
#else
      call h5dtransfer_f(H5S_ALL_F, three, H5S_ALL_F, zeros(i:i - 2), e)
      call refused('dst: H5S_ALL_F')
      call h5dtransfer_f(H5S_ALL_F, three, H5S_ALL_F, square(:, i:i - 2), e)
      call refused('give H5S_BLOCK_F')
      call h5dtransfer_f(H5S_ALL_F, zeros(i:i - 2), H5S_ALL_F, three, e)
      call refused('src: H5S_ALL_F')
      call h5slab_fill_f(1, H5S_ALL_F, zeros(i:i - 2), e)
      call refused('buf: H5S_ALL_F')
      call h5dplan_create_f(H5S_ALL_F, three, H5S_ALL_F, zeros(i:i - 2), id, e)
      call refused('dst: H5S_ALL_F')
      call h5slab_transfer_start_f(H5S_ALL_F, three, H5S_ALL_F, zeros(i:i - 2), id, e)
      call refused('dst: H5S_ALL_F')
#endif
      call check(all(zeros == 0) .and. all(square == 0) .and. all(three == 7), 'empty sections')
   end subroutine

   integer function below(n)
      integer, intent(in) :: n
      integer(c_int64_t), save :: state = 1

      state = mod(48271*state, 2147483647_c_int64_t)
      below = int(mod(state, int(n, c_int64_t)))
   end function

   ! The first, last and step of a section of 12 elements.
   function triplet() result(t)
      integer :: t(3)

      t(1) = 1 + below(4)
      t(2) = 12 - below(4)
      t(3) = 1 + below(3)
      if (below(2) == 0) t = [t(2), t(1), -t(3)]
   end function

   ! Dataspaces of rank 2 and 1 on two sections of rank 3 of one array, against real copies.
   subroutine random_cases()
      integer :: cube(12, 12, 12), expected(12, 12, 12), t(3, 6)
      integer :: round, k, rows, columns, take, first
      integer, allocatable :: from(:), to(:), table(:, :)

      allocate (from(0), to(0), table(0, 0))
      do round = 1, 500
         cube = reshape(numbers(size(cube)), shape(cube))
         expected = cube
         do k = 1, 6
            t(:, k) = triplet()
         end do
#define SECTION(k) t(1,k):t(2,k):t(3,k), t(1,k+1):t(2,k+1):t(3,k+1), t(1,k+2):t(2,k+2):t(3,k+2)
         from = [cube(SECTION(1))]
         to = [cube(SECTION(4))]
         rows = 2 + below(6)
         columns = min(size(from), size(to))/rows
         take = 1 + below(rows - 1)
         first = below(size(to) - take*columns + 1)
         table = reshape(from, [rows, columns])
         to(first + 1:first + take*columns) = [table(2:take + 1, :)]
         expected(SECTION(4)) = &
               reshape(to, shape(cube(SECTION(4))))
         call h5dtransfer_f(space([rows, columns], [1, 0], [take, columns]), &
               cube(SECTION(1)), &
               space([size(to)], [first], [take*columns]), &
               cube(SECTION(4)), e)
         call check(all(cube == expected), 'a random case')
      end do
   end subroutine
end program
