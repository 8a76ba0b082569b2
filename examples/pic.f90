! One particle-in-cell step on a periodic grid, of which each rank holds a block.
!
!     mpiexec -n 4 pic [FILE]
!
! The particles deposit their charge, some of it in ghost cells. A reverse halo adds that to the cells'
! owners, a halo hands the totals back, and the particles are pushed down the slope of the density.
! Rank 0 writes the density to FILE as raw doubles. Positions are sixteenths of a cell, so no sum is
! rounded, and the result is the same, bit for bit, on any number of ranks.
program pic
   use, intrinsic :: iso_fortran_env, only: real64
   use mpi_f08
   use h5slab
   use h5slab_mpi
   implicit none

   type particle
      real(real64) :: place(2) = 0, velocity(2) = 0
   end type
   integer, parameter :: cells(2) = [37, 24], particle_count = 5000
   type(particle), allocatable :: particles(:)
   real(real64), allocatable, target :: density(:, :)
   type(h5slab_box_t) :: block
   type(h5slab_part_t) :: fields(1)
   integer(hid_t) :: halo, reverse_halo
   integer :: me, first(2), last(2), hdferr

   call MPI_Init()
   call h5open_f(hdferr)
   call take_a_block()
   call take_its_particles()
   allocate (density(first(1) - 1:last(1) + 1, first(2) - 1:last(2) + 1), source=0.0_real64)

   block = h5slab_box(cells, first, last, width=[1, 1], periodic=[.true., .true.])
   fields = h5slab_field(density)
   call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_WORLD, block, fields, halo, hdferr)
   call stop_on_failure()
   call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_WORLD, block, fields, reverse_halo, hdferr, &
                                        op=H5SLAB_OP_SUM_F)
   call stop_on_failure()

   call deposit()
   call h5slab_exchange_run_f(reverse_halo, fields, fields, hdferr)
   call stop_on_failure()
   call h5slab_exchange_run_f(halo, fields, fields, hdferr)
   call stop_on_failure()
   call push()

   call report()
   call h5slab_exchange_close_f(halo, hdferr)
   call h5slab_exchange_close_f(reverse_halo, hdferr)
   call MPI_Finalize()

contains

   ! h5slab has printed the cause.
   subroutine stop_on_failure()
      if (hdferr /= 0) call MPI_Abort(MPI_COMM_WORLD, 1)
   end subroutine

   subroutine take_a_block()
      integer :: ranks, split(2), place(2)

      call MPI_Comm_rank(MPI_COMM_WORLD, me)
      call MPI_Comm_size(MPI_COMM_WORLD, ranks)
      split = 0
      call MPI_Dims_create(ranks, 2, split)
      place = [mod(me, split(1)), me/split(1)]
      first = cells*place/split + 1
      last = cells*(place + 1)/split
   end subroutine

   subroutine take_its_particles()
      type(particle), allocatable :: everyone(:)
      integer :: i

      allocate (everyone(particle_count))
      do i = 1, particle_count
         everyone(i)%place = 1 + mod([i*i, 7*i + i/3], 16*cells)/16.0_real64
      end do
      particles = pack(everyone, [(all(everyone(i)%place >= first .and. everyone(i)%place < last + 1), &
                                   i=1, particle_count)])
   end subroutine

   ! Each particle shares its charge among the four nodes around it.
   subroutine deposit()
      real(real64) :: x, y
      integer :: p, i, j

      do p = 1, size(particles)
         call locate(particles(p), i, j, x, y)
         density(i:i + 1, j) = density(i:i + 1, j) + [1 - x, x]*(1 - y)
         density(i:i + 1, j + 1) = density(i:i + 1, j + 1) + [1 - x, x]*y
      end do
   end subroutine

   subroutine push()
      real(real64) :: x, y, slope(2)
      integer :: p, i, j

      do p = 1, size(particles)
         call locate(particles(p), i, j, x, y)
         slope = [sum((density(i + 1, j:j + 1) - density(i, j:j + 1))*[1 - y, y]), &
                  sum((density(i:i + 1, j + 1) - density(i:i + 1, j))*[1 - x, x])]
         particles(p)%velocity = particles(p)%velocity - slope/8
      end do
   end subroutine

   ! The node before a particle, and how far it is past that.
   subroutine locate(one, i, j, x, y)
      type(particle), intent(in) :: one
      integer, intent(out) :: i, j
      real(real64), intent(out) :: x, y

      i = floor(one%place(1))
      j = floor(one%place(2))
      x = one%place(1) - i
      y = one%place(2) - j
   end subroutine

   ! Only rank 0 wants the whole grid: the other ranks' boxes are empty.
   subroutine report()
      real(real64), allocatable, target :: grid(:, :)
      type(h5slab_part_t) :: whole(1)
      real(real64) :: energy
      integer(hid_t) :: collect
      integer :: unit
      character(4096) :: path

      allocate (grid(merge(cells(1), 0, me == 0), cells(2)))
      whole = h5slab_field(grid)
      call h5slab_mpi_exchange_plan_boxes_f(MPI_COMM_WORLD, block, fields, &
                                            h5slab_box(cells, last=shape(grid)), whole, collect, hdferr)
      call stop_on_failure()
      call h5slab_exchange_run_f(collect, fields, whole, hdferr)
      call stop_on_failure()
      call h5slab_exchange_close_f(collect, hdferr)
      energy = sum(particles%velocity(1)**2 + particles%velocity(2)**2)/2
      call MPI_Allreduce(MPI_IN_PLACE, energy, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
      if (me /= 0) return

      print '(a, f0.1, a, g0)', 'charge ', sum(grid), ', energy ', energy
      call get_command_argument(1, path)
      if (path == '') return
      open (newunit=unit, file=path, access='stream', status='replace')
      write (unit) grid
      close (unit)
   end subroutine
end program
