#include "ranks.inc"
program reductions
   use ranks
   implicit none

   type particle
      real(c_double) :: x, y
      integer :: tag
   end type
   integer :: total

   call start_ranks()
   total = world_size*(world_size + 1)/2
   call both_buffers_are_sections()
   call in_place()
   call on_a_root()
   call logicals()
   call one_ranks_mistake_hangs_nobody()
   call MPI_Finalize()

contains

   subroutine both_buffers_are_sections()
      integer :: a(6, 4)
      type(particle) :: p(12)
      complex :: z(3), zs(3)

      a = reshape(numbers(24), shape(a))*(me + 1)
      p = particle(-1, -1, -1)
      call h5slab_mpi_allreduce_f(H5S_ALL_F, a(::2, 4:1:-1), H5S_ALL_F, p(:)%y, H5SLAB_OP_SUM_F, &
            MPI_COMM_WORLD, e)
      call check(all(nint(p%y) == total*[19, 21, 23, 13, 15, 17, 7, 9, 11, 1, 3, 5]), 'a sum')
      call check(all(nint(p%x) == -1) .and. all(p%tag == -1), 'the other components')

      call h5slab_mpi_allreduce_f(space([3, 4], [1, 0], [1, 2]), a(::2, 4:1:-1), &
            space([12], [3], [2]), p(12:1:-1)%x, H5SLAB_OP_MAX_F, MPI_COMM_WORLD, e)
      call check(all(nint(p(7:10)%x) == [-1, 15*world_size, 21*world_size, -1]), 'selections')

      z = cmplx(numbers(3), me + 1)
      call h5slab_mpi_allreduce_f(H5S_ALL_F, z(3:1:-1), H5S_ALL_F, zs, H5SLAB_OP_SUM_F, &
            MPI_COMM_WORLD, e)
      call check(all(nint(zs%re) == world_size*[3, 2, 1] .and. nint(zs%im) == total), 'complex')
      call h5slab_mpi_allreduce_f(H5S_ALL_F, a(5:4, :), H5S_ALL_F, p(2:1)%y, H5SLAB_OP_SUM_F, &
            MPI_COMM_WORLD, e)
      call check(nint(p(2)%y) == 21*total, 'empty sections')
   end subroutine

   subroutine in_place()
      integer :: a(4), one

      a = me + 1
      call h5slab_mpi_allreduce_f(H5S_ALL_F, MPI_IN_PLACE, H5S_ALL_F, a(::2), H5SLAB_OP_SUM_F, &
            MPI_COMM_WORLD, e)
      call check(all(a == [total, me + 1, total, me + 1]), 'a section in place')
      one = me + 1
      call h5slab_mpi_allreduce_f(H5S_ALL_F, MPI_IN_PLACE, H5S_ALL_F, one, H5SLAB_OP_SUM_F, &
            MPI_COMM_WORLD, e)
      call check(one == total, 'a scalar in place')
   end subroutine

   subroutine on_a_root()
      integer(c_int8_t) :: small(4)
      integer :: sums(3, 2), root

      root = world_size - 1
      small = -1
      sums = 0
      call h5slab_mpi_reduce_f(H5S_ALL_F, small(::3), H5S_ALL_F, sums(2, :), H5SLAB_OP_SUM_F, root, &
            MPI_COMM_WORLD, e, src_type=H5T_STD_U8LE)
      call check(all(sums(2, :) == merge(255*world_size, 0, me == root)), 'the root alone')
      call check(all(sums(::2, :) == 0), 'the gaps')
   end subroutine

   subroutine logicals()
      logical :: flags(2)

      call h5slab_mpi_allreduce_f(H5S_ALL_F, [me + 2, 0], H5S_ALL_F, flags, H5SLAB_OP_MAX_F, &
            MPI_COMM_WORLD, e)
      call check(all(transfer(flags, [0]) == transfer([.true., .false.], [0])), 'logicals')
      call h5slab_mpi_allreduce_f(H5S_ALL_F, MPI_IN_PLACE, H5S_ALL_F, flags, H5SLAB_OP_SUM_F, &
            MPI_COMM_WORLD, e)
      call refused('not defined for logicals')
   end subroutine

   subroutine one_ranks_mistake_hangs_nobody()
      type(particle) :: p(2)
      integer :: a(2), b(2)

      a = 1
      b = 0
      p = particle(0, 0, 0)
      if (me == 0) then
         call h5slab_mpi_allreduce_f(H5S_ALL_F, p, H5S_ALL_F, b, H5SLAB_OP_SUM_F, MPI_COMM_WORLD, e)
         call refused('src: to convert a derived type')
      else
         call h5slab_mpi_allreduce_f(H5S_ALL_F, a, H5S_ALL_F, b, H5SLAB_OP_SUM_F, MPI_COMM_WORLD, e)
         call refused('rank 0')
      end if
      call h5slab_mpi_allreduce_f(H5S_ALL_F, a, H5S_ALL_F, b(:1), H5SLAB_OP_SUM_F, MPI_COMM_WORLD, e)
      if (e /= -1 .or. any(b /= 0)) call fail('a destination that is too small was not refused')
      call h5slab_mpi_allreduce_f(H5S_ALL_F, a, H5S_ALL_F, b(me + 2:me), H5SLAB_OP_SUM_F, &
            MPI_COMM_WORLD, e)
      call refused('dst: H5S_ALL_F')
      call h5slab_mpi_allreduce_f(space([2, 1, 1], [1, 0, 0], [2, 1, 1]), a, H5S_ALL_F, b, H5SLAB_OP_SUM_F, &
            MPI_COMM_WORLD, e)
      call refused('dimension 1 selects up to subscript 3 but the extent is 2')
   end subroutine
end program
