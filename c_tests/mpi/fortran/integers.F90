#include "../../fortran/ext/checks.inc"
! Every call that takes a handle, with the integers of the module mpi. Ranks: 1 3
program integer_handles
   use checks
   use mpi
   use h5slab_mpi
   implicit none

   integer, target :: u(0:2), total(2), everyone(0:3)
   integer :: me, ranks, datatype, basic_type, bytes, status
   integer(hid_t) :: exchange
   integer(c_int64_t) :: count, position
   type(h5slab_mpi_run_t) :: runs(3)
   type(h5slab_box_t) :: box
   type(h5slab_part_t) :: have(1), want(1)

   call MPI_Init(status)
   call MPI_Comm_rank(MPI_COMM_WORLD, me, status)
   call MPI_Comm_size(MPI_COMM_WORLD, ranks, status)
   call start()

   call h5slab_mpi_type_f(space([6], [0], [2], [3]), H5T_NATIVE_INTEGER, datatype, e, H5SLAB_MPI_NAMES_FORTRAN_F)
   call MPI_Type_size(datatype, bytes, status)
   call check(bytes == 8, 'the datatype')
   call h5slab_mpi_basic_count_f(datatype, count, basic_type, e)
   call check(count == 2 .and. basic_type == MPI_INTEGER, 'the count')
   position = 0
   call h5slab_mpi_runs_f(datatype, 1_c_int64_t, position, runs, count, e)
   call check(count == 2 .and. runs(2)%offset == 12 .and. runs(2)%basic_type%MPI_VAL == MPI_INTEGER, 'the runs')
   call MPI_Type_free(datatype, status)

   u = [1, 5, 2]
   call h5slab_mpi_reduce_f(H5S_ALL_F, u(::2), H5S_ALL_F, total, H5SLAB_OP_SUM_F, 0, MPI_COMM_WORLD, e)
   call check(me > 0 .or. all(total == [ranks, 2*ranks]), 'the reduction')
   call h5slab_mpi_allreduce_f(H5S_ALL_F, MPI_IN_PLACE, H5S_ALL_F, u(::2), H5SLAB_OP_SUM_F, MPI_COMM_WORLD, e)
   call check(all(u == [ranks, 5, 2*ranks]), 'the reduction in place')

   u = me
   box = h5slab_box([ranks], [me + 1], [me + 1], width=[1], periodic=[.true.])
   have = h5slab_field(u)
   call h5slab_mpi_exchange_plan_halo_f(MPI_COMM_WORLD, box, have, exchange, e)
   call run_once(have, have)
   call check(all(u == modulo(me + [-1, 0, 1], ranks)), 'the halo')

   want = h5slab_part(space([ranks]), H5S_ALL_F, everyone(:ranks - 1))
   call h5slab_mpi_exchange_plan_boxes_f(MPI_COMM_WORLD, box, have, h5slab_box([ranks]), want, exchange, e)
   call gather(0)
   have = h5slab_part(space([ranks], [me], [1]), H5S_ALL_F, u(1))
   call h5slab_mpi_exchange_create_f(MPI_COMM_WORLD, have, want, exchange, e)
   call gather(0)
   call h5slab_mpi_exchange_plan_f(MPI_COMM_WORLD, have, want, exchange, e, op=H5SLAB_OP_SUM_F)
   call gather(10)
   call MPI_Finalize(status)

contains

   subroutine run_once(from, to)
      type(h5slab_part_t), intent(in) :: from(:), to(:)

      call h5slab_exchange_run_f(exchange, from, to, e)
      call check(.true., 'running')
      call h5slab_exchange_close_f(exchange, e)
   end subroutine

   subroutine gather(kept)
      integer, intent(in) :: kept

      everyone = 10
      call run_once(have, want)
      call check(all(everyone(:ranks - 1) == kept + numbers(ranks) - 1), 'the gathered ranks')
   end subroutine
end program
