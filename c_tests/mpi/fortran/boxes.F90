#include "ranks.inc"
program boxes
   use ranks
   implicit none

   integer, parameter :: n = 5
   integer(hid_t) :: exchange

   call start_ranks()
   call halos_of_several_fields()
   call several_patches_on_a_rank()
   call transposed_pencils()
   call listed_columns()
   call holders_and_holes()
   call messages_count_as_fortran_does()
   call MPI_Finalize()

contains

   subroutine run_once(have, want)
      type(h5slab_part_t), intent(in) :: have(:), want(:)

      call check(exchange > 0, 'planning')
      call h5slab_exchange_run_f(exchange, have, want, e)
      call check(.true., 'running')
      call h5slab_exchange_close_f(exchange, e)
   end subroutine

   ! The first dimension wraps and is split; the second has ghost cells above only, outside the array.
   subroutine halos_of_several_fields()
      type particle
         real(c_double) :: x, y
      end type
      integer, target, asynchronous :: u(-1:n + 2, 4), v(-1:n + 2, 4), turned(4, n + 4)
      type(particle), target :: p(-1:n + 2, 4)
      integer :: expected(-1:n + 2, 4), i, j
      type(h5slab_box_t) :: box
      type(h5slab_part_t) :: fields(3)

      expected = reshape([((modulo(n*me + i - 1, n*world_size) + 100*j, i=-1, n + 2), j=1, 4)], shape(u))
      expected(:, 4) = -1
      u = -1
      u(1:n, :) = expected(1:n, :)
      v = u
      p%x = 0
      p%y = u
      box = h5slab_box([n*world_size, 3], [n*me + 1, 1], [n*me + n, 3], width=[2, 0], width_above=[2, 1], &
                       periodic=[.true., .false.])
      fields = [h5slab_field(u), h5slab_field(v), h5slab_field(p(:, :)%y)]
      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_WORLD, box, fields, exchange, e)
      call run_once(fields, fields)
      call check(all(u == expected .and. v == expected .and. nint(p%y) == expected), 'the halos')

      u = 1
      v = 2
      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_WORLD, box, fields(:1), exchange, e, op=H5SLAB_OP_SUM_F)
      call h5slab_exchange_start_f(exchange, fields(1:1), fields(1:1), e)
      call h5slab_exchange_start_f(exchange, fields(2:2), fields(2:2), e)
      call h5slab_exchange_wait_oldest_f(exchange, e)
      call check(all(u(:, 3) == [1, 1, 2, 2, 1, 2, 2, 1, 1]) .and. all(u(:, 4) == 1), 'the first sum')
      call h5slab_exchange_wait_f(exchange, e)
      call check(all(v == 2*u), 'the second sum')
      call h5slab_exchange_run_f(exchange, [h5slab_field(turned)], [h5slab_field(turned)], e)
      call refused("have(1): the array's shape is [4, 9], but that of its box with the ghost cells is [9, 4]")
      call h5slab_exchange_start_f(exchange, fields(1:1), fields(1:1), e)
      call h5slab_exchange_run_f(exchange, fields(1:1), fields(1:1), e)
      call refused('under way')
      call h5slab_exchange_close_f(exchange, e)
      call check(.true., 'closing')
   end subroutine

   ! More parts than the lists on the stack hold, in boxes of 64-bit numbers.
   subroutine several_patches_on_a_rank()
      integer(hsize_t), parameter :: patches = 40, one(1) = 1
      integer(hsize_t), target :: u(0:2, patches)
      integer(hsize_t) :: cells, at(patches)
      type(h5slab_box_t) :: list(patches)
      type(h5slab_part_t) :: fields(patches)
      integer :: b

      cells = patches*world_size
      u = -1
      do b = 1, int(patches)
         at(b) = (b - 1)*world_size + me + 1
         list(b) = h5slab_box([cells], at(b:b), at(b:b), width=one, periodic=[.true.])
         fields(b) = h5slab_field(u(:, b))
      end do
      u(1, :) = at
      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_WORLD, list, fields, exchange, e)
      call run_once(fields, fields)
      call check(all(u(0, :) == modulo(at - 2, cells) + 1 .and. u(2, :) == modulo(at, cells) + 1), 'the patches')

      u(0:2:2, :) = -1
      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_SELF, [h5slab_box([2], [1], [1], [1], [.true.]), &
            h5slab_box([2], [2], [2], [1], [.true.])], fields(:2), exchange, e)
      call run_once(fields(:2), fields(:2))
      call check(all(u(0, :2) == at(2:1:-1) .and. u(2, :2) == at(2:1:-1)), 'a constructor of boxes')
      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_SELF, reshape(list, [20, 2]), fields, exchange, e)
      call refused('box: it must be one box, or a list of one dimension')
   end subroutine

   subroutine transposed_pencils()
      integer, target :: slab(2*world_size, 4, 3), pencil(3*world_size, 2, 4), wider(3*world_size + 1, 2, 4)
      integer :: global(2*world_size, 4, 3*world_size), expected(3*world_size, 2, 4), dims(3)
      type(h5slab_part_t) :: have(1), want(1)

      dims = shape(global)
      global = reshape(numbers(size(global)), dims)
      slab = global(:, :, 3*me + 1:3*me + 3)
      expected = reshape(global(2*me + 1:2*me + 2, :, :), shape(expected), order=[2, 3, 1])
      have = h5slab_part(space(dims, [0, 0, 3*me], shape(slab)), H5S_ALL_F, slab)
      want = h5slab_part(space(dims, [2*me, 0, 0], [2, 4, dims(3)]), H5S_ALL_F, pencil, order=[3, 1, 2])
      call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, want, exchange, e)
      call h5slab_exchange_run_f(exchange, have, [h5slab_field(pencil)], e)
      call refused('want: part 1 was planned with an order')
      call run_once(have, want)
      call check(all(pencil == expected), 'a part in another order')

      pencil = -1
      wider = -1
      want = h5slab_field(pencil)
      call h5slab_mpi_exchange_plan_boxes_f(MPI_COMM_WORLD, &
            h5slab_box(dims, [1, 1, 3*me + 1], [dims(1), 4, 3*me + 3]), have, &
            h5slab_box(dims, [2*me + 1, 1, 1], [2*me + 2, 4, dims(3)], order=[3, 1, 2]), want, exchange, e)
      call h5slab_exchange_run_f(exchange, have, [h5slab_field(wider(2:, :, :))], e)
      call check(all(wider(2:, :, :) == expected) .and. all(wider(1, :, :) == -1), 'a section in another order')
      call run_once(have, want)
      call check(all(pencil == expected), 'a box in another order')
   end subroutine

   ! A mesh whose columns are dealt round backwards. The last two of each rank are ghosts.
   subroutine listed_columns()
      integer, target :: by_level(n + 2, 3), by_column(3, n + 2)
      integer :: ids(n + 2), expected(n + 2, 3), i
      type(h5slab_part_t) :: fields(1)

      ids = [((n - i)*world_size + me + 1, i=1, n), n*world_size, 1]
      expected = reshape([ids, 100 + ids, 200 + ids], shape(expected))
      by_level = expected
      by_level(n + 1:, :) = -1
      by_column = transpose(by_level)
      fields = h5slab_field(by_level)
      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_WORLD, &
            h5slab_box([n*world_size, 3], columns=ids, width_above=[2, 0]), fields, exchange, e)
      call run_once(fields, fields)
      fields = h5slab_field(by_column)
      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_WORLD, &
            h5slab_box([3, n*world_size], columns=ids, column_dim=2, width_above=[0, 2]), fields, exchange, e)
      call run_once(fields, fields)
      call check(all(by_level == expected .and. transpose(by_column) == expected), 'the ghost columns')
   end subroutine

   subroutine holders_and_holes()
      integer, target :: mine(1), both(2)
      type(h5slab_part_t) :: have(1), want(1)

      mine = me + 1
      both = 10
      have = h5slab_part(space([2], [0], [1]), H5S_ALL_F, mine)
      want = h5slab_part(space([2]), H5S_ALL_F, both)
      call h5slab_mpi_exchange_plan_f(MPI_COMM_WORLD, have, want, exchange, e, H5SLAB_OP_SUM_F, H5SLAB_ALLOW_HOLES_F)
      call run_once(have, want)
      call check(all(both == [10 + sum(numbers(world_size)), 10]), 'the sum')
      call h5slab_mpi_exchange_plan_f(MPI_COMM_WORLD, have, want, exchange, e, &
                                      flags=ior(H5SLAB_ALLOW_SHARED_F, H5SLAB_ALLOW_HOLES_F))
      call run_once(have, want)
      call check(all(both == [me + 1, 10]), "the rank's own")
   end subroutine

   subroutine refused_halo(box, words)
      type(h5slab_box_t), intent(in) :: box
      character(*), intent(in) :: words
      integer, target :: u(4, 3)

      call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_SELF, box, [h5slab_field(u)], exchange, e)
      call refused(words)
   end subroutine

   subroutine messages_count_as_fortran_does()
      integer, target :: u(4, 3), v(4, 3)
      type(h5slab_part_t) :: have(1), want(2)
      type(h5slab_box_t) :: unset
      type(MPI_Datatype) :: datatype

      have = h5slab_part(space([4, 3], [0, 0], [4, 2]), H5S_BLOCK_F, u)
      want = h5slab_part(space([4, 3], [1, 2], [1, 1]), H5S_BLOCK_F, v)
      call h5slab_mpi_exchange_plan_f(MPI_COMM_WORLD, have, want, exchange, e, flags=H5SLAB_ALLOW_SHARED_F)
      call refused('wants element (2, 3) of array 0')
      want(2) = h5slab_part(space([5, 3]), H5S_BLOCK_F, v)
      call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, want, exchange, e)
      call refused('want(2): the extents of array 0 differ: dimension 1 is 5')
      want = h5slab_part(space([4, 3], [0, 1], [4, 1]), H5S_BLOCK_F, u)
      call h5slab_mpi_exchange_create_f(MPI_COMM_SELF, [have, h5slab_part(space([4, 3], [0, 2], [4, 1]), &
            H5S_BLOCK_F, v)], [h5slab_part(space([4, 3], [0, 2], [4, 1]), H5S_BLOCK_F, u(:, 2)), want(1)], exchange, e)
      call h5slab_exchange_run_f(exchange, [have, h5slab_field(v)], [h5slab_field(u(:, 2)), want(1)], e)
      call refused('want(1) would overwrite elements of have(1)')
      call h5slab_exchange_close_f(exchange, e)
      call h5slab_mpi_type_f(space([4, 3], [0, 2], [1, 2]), H5T_NATIVE_INTEGER, datatype, e)
      call refused('dimension 2')
      call h5slab_mpi_exchange_create_f(MPI_COMM_SELF, [h5slab_part(space([4, 3]), H5S_ALL_F, u, [2, 2])], &
                                        exchange=exchange, hdferr=e)
      call refused('have: part 1 has an order that does not name each dimension once')

      call refused_halo(unset, 'box(1): it was not made by h5slab_box')
      call refused_halo(h5slab_box([4, 3], width=[1]), 'width has 1 values, but dims has 2')
      call refused_halo(h5slab_box([4, 3], first=[0, 1]), 'in dimension 1 it is 0:4, but the array is 1:4')
      call refused_halo(h5slab_box([4, 3], width=[0, -1]), 'width of dimension 2 is negative')
      call refused_halo(h5slab_box([4, 3], width=[0, 1]), 'dimension 2 of field 1 has 3 elements')
      call refused_halo(h5slab_box([13]), 'field 1 has 12 elements')
      call refused_halo(h5slab_box([4, 3], order=[1, 3]), 'order must name each')
      call refused_halo(h5slab_box([4, 3], order=[2, 2]), 'box(1): order must name each')
      call refused_halo(h5slab_box([4, 3], columns=[1, 0, 2, 3]), 'columns(2) is 0')
      call refused_halo(h5slab_box([4, 3], columns=[1, 2, 5, 3]), 'columns(3) is 5, but the array is 1:4')
      call refused_halo(h5slab_box([4, 3], columns=[1], column_dim=3), 'column_dim is 3')
   end subroutine
end program
