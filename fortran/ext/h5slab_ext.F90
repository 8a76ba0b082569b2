! The calls that h5slab adds to HDF5's. No name here is one of the module hdf5.
!
! Whatever takes an array is bound straight to shim.c: on the way through a Fortran procedure,
! gfortran would copy a section such as p(:)%x.
module h5slab_ext
   use, intrinsic :: iso_c_binding, only: c_char, c_funloc, c_funptr, c_int, c_int64_t, c_ptr, c_size_t
   use h5slab_notation
   use h5slab_variables, only: h5slab_cvar_read_f, h5slab_cvar_write_f, h5slab_pvar_read_f, h5slab_pvar_reset_f
   implicit none
   private

   public :: h5d_gather_func_t, h5d_scatter_func_t, h5d_refill_func_t, h5s_select_iterate_t
   public :: h5dtransfer_f, h5slab_fill_f, h5slab_reduce_f, h5sselect_iterate_f
   public :: h5dgather_f, h5dscatter_f, h5dscatter_buffered_f
   public :: h5dplan_create_f, h5dplan_run_f, h5dplan_next_f, h5dplan_close_f
   public :: h5slab_plan_describe_f
   public :: h5slab_basic_run_t, h5slab_basic_runs_func_t, h5slab_basic_count_f, h5slab_basic_runs_f
   public :: h5slab_transfer_start_f, h5slab_plan_start_f
   public :: h5slab_request_test_f, h5slab_request_wait_f
   public :: h5slab_cvar_read_f, h5slab_cvar_write_f, h5slab_pvar_read_f, h5slab_pvar_reset_f

   integer, parameter :: id = c_int64_t

   integer, parameter, public :: H5SLAB_OP_REPLACE_F = 0
   integer, parameter, public :: H5SLAB_OP_SUM_F = 1
   integer, parameter, public :: H5SLAB_OP_PROD_F = 2
   integer, parameter, public :: H5SLAB_OP_MIN_F = 3
   integer, parameter, public :: H5SLAB_OP_MAX_F = 4
   integer, parameter, public :: H5SLAB_OP_LAND_F = 5
   integer, parameter, public :: H5SLAB_OP_LOR_F = 6
   integer, parameter, public :: H5SLAB_OP_LXOR_F = 7
   integer, parameter, public :: H5SLAB_OP_BAND_F = 8
   integer, parameter, public :: H5SLAB_OP_BOR_F = 9
   integer, parameter, public :: H5SLAB_OP_BXOR_F = 10
   integer, parameter, public :: H5SLAB_OP_MINLOC_F = 11
   integer, parameter, public :: H5SLAB_OP_MAXLOC_F = 12

   ! count neighbours of one basic type. offset is in bytes, and counts from 0.
   type, bind(C) :: h5slab_basic_run_t
      integer(c_int64_t) :: offset, count
      integer(id) :: basic_type
   end type

   ! A callback returns 0 to go on, or a negative value to fail.
   abstract interface
      integer(c_int) function h5d_gather_func_t(dst_buf, bytes_used, op_data) bind(C)
         import
         type(c_ptr), value :: dst_buf, op_data
         integer(c_size_t), value :: bytes_used
      end function

      integer(c_int) function h5d_scatter_func_t(src_buf, bytes_used, op_data) bind(C)
         import
         type(c_ptr), intent(out) :: src_buf
         integer(c_size_t), intent(out) :: bytes_used
         type(c_ptr), value :: op_data
      end function

      integer(c_int) function h5d_refill_func_t(src_buf, bytes_used, op_data) bind(C)
         import
         type(c_ptr), value :: src_buf, op_data
         integer(c_size_t), intent(out) :: bytes_used
      end function

      ! coords are the subscripts of the run's first element: in Fortran's order, and from 1.
      integer(c_int) function h5s_select_iterate_t(coords, length, op_data) bind(C)
         import
         integer(c_int64_t), intent(in) :: coords(*)
         integer(c_int64_t), value :: length
         type(c_ptr), value :: op_data
      end function

      integer(c_int) function h5slab_basic_runs_func_t(runs, num_runs, op_data) bind(C)
         import
         integer(c_size_t), value :: num_runs
         type(h5slab_basic_run_t), intent(in) :: runs(num_runs)
         type(c_ptr), value :: op_data
      end function
   end interface

   interface
      ! Converts the k-th selected element of src into the k-th selected element of dst, or
      ! combines it into that with op.
      subroutine h5dtransfer_f(src_space, src, dst_space, dst, hdferr, &
            src_type, dst_type, dxpl, op) bind(C, name='h5slab_f_transfer')
         import
         integer(id), value :: src_space, dst_space
         type(*), dimension(..), intent(in), target :: src
         type(*), dimension(..), intent(inout), target :: dst
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
         integer(c_int), intent(in), optional :: op
      end subroutine

      ! Combines the selected elements of buf into one result.
      subroutine h5slab_reduce_f(space, buf, result, op, hdferr, buf_type, result_type, dxpl) &
            bind(C, name='h5slab_f_reduce')
         import
         integer(id), value :: space
         type(*), dimension(..), intent(in), target :: buf
         type(*), dimension(..), intent(inout), target :: result
         integer(c_int), value :: op
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: buf_type, result_type, dxpl
      end subroutine

      ! Sets the selected elements of buf to fill_value, converted.
      subroutine h5slab_fill_f(fill_value, space, buf, hdferr, fill_type, buf_type, dxpl) &
            bind(C, name='h5slab_f_fill')
         import
         type(*), dimension(..), intent(in), target :: fill_value
         integer(id), value :: space
         type(*), dimension(..), intent(inout), target :: buf
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: fill_type, buf_type, dxpl
      end subroutine

      ! Packs the selected elements into dst_buf, and hands each bufferful to op.
      subroutine h5dgather_f(src_space, src, dst_buf, hdferr, op, op_data, &
            src_type, dst_type, dxpl) &
            bind(C, name='h5slab_f_gather')
         import
         integer(id), value :: src_space
         type(*), dimension(..), intent(in), target :: src
         type(*), dimension(..), intent(inout), target :: dst_buf
         integer(c_int), intent(out) :: hdferr
         procedure(h5d_gather_func_t), optional :: op
         type(c_ptr), intent(in), optional :: op_data
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
      end subroutine

      ! Unpacks the buffers that op hands over. They are of dst's type, unless src_type names one.
      subroutine h5dscatter_f(op, op_data, dst_space, dst, hdferr, src_type, dst_type, dxpl) &
            bind(C, name='h5slab_f_scatter')
         import
         procedure(h5d_scatter_func_t) :: op
         type(c_ptr), value :: op_data
         integer(id), value :: dst_space
         type(*), dimension(..), intent(inout), target :: dst
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
      end subroutine

      ! Unpacks src_buf each time that op has refilled it.
      subroutine h5dscatter_buffered_f(src_buf, dst_space, dst, op, op_data, hdferr, &
            src_type, dst_type, dxpl) bind(C, name='h5slab_f_scatter_buffered')
         import
         type(*), dimension(..), intent(inout), target :: src_buf, dst
         integer(id), value :: dst_space
         procedure(h5d_refill_func_t) :: op
         type(c_ptr), value :: op_data
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
      end subroutine

      ! Calls op for each run. A positive result stops the walk, and becomes hdferr.
      subroutine h5sselect_iterate_f(space, op, op_data, hdferr) &
            bind(C, name='h5slab_f_select_iterate')
         import
         integer(id), value :: space
         procedure(h5s_select_iterate_t) :: op
         type(c_ptr), value :: op_data
         integer(c_int), intent(out) :: hdferr
      end subroutine

      ! Plans what h5dtransfer_f would do. The arrays give only their types and sizes.
      subroutine h5dplan_create_f(src_space, src, dst_space, dst, plan, hdferr, &
            src_type, dst_type, dxpl, op) bind(C, name='h5slab_f_plan_create')
         import
         integer(id), value :: src_space, dst_space
         type(*), dimension(..), intent(in), target :: src, dst
         integer(id), intent(out) :: plan
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
         integer(c_int), intent(in), optional :: op
      end subroutine

      ! Moves all of a plan's elements.
      subroutine h5dplan_run_f(plan, src, dst, hdferr) &
            bind(C, name='h5slab_f_plan_run')
         import
         integer(id), value :: plan
         type(*), dimension(..), intent(in), target :: src
         type(*), dimension(..), intent(inout), target :: dst
         integer(c_int), intent(out) :: hdferr
      end subroutine

      ! Moves the next count elements, and adds them to position, which starts at 0.
      subroutine h5dplan_next_f(plan, src, dst, position, count, hdferr, max_bytes) &
            bind(C, name='h5slab_f_plan_next')
         import
         integer(id), value :: plan
         type(*), dimension(..), intent(in), target :: src
         type(*), dimension(..), intent(inout), target :: dst
         integer(c_int64_t), intent(inout) :: position
         integer(c_int64_t), intent(out) :: count
         integer(c_int), intent(out) :: hdferr
         integer(c_size_t), intent(in), optional :: max_bytes
      end subroutine

      ! Starts what h5dplan_run_f does.
      subroutine h5slab_plan_start_f(plan, src, dst, request, hdferr) &
            bind(C, name='h5slab_f_plan_start')
         import
         integer(id), value :: plan
         type(*), dimension(..), intent(in), target, asynchronous :: src
         type(*), dimension(..), intent(inout), target, asynchronous :: dst
         integer(id), intent(out) :: request
         integer(c_int), intent(out) :: hdferr
      end subroutine

      ! Starts what h5dtransfer_f does.
      subroutine h5slab_transfer_start_f(src_space, src, dst_space, dst, request, hdferr, &
            src_type, dst_type, dxpl, op) bind(C, name='h5slab_f_transfer_start')
         import
         integer(id), value :: src_space, dst_space
         type(*), dimension(..), intent(in), target, asynchronous :: src
         type(*), dimension(..), intent(inout), target, asynchronous :: dst
         integer(id), intent(out) :: request
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: src_type, dst_type, dxpl
         integer(c_int), intent(in), optional :: op
      end subroutine
   end interface

#ifdef H5SLAB_FORTRAN_HOSTED
   public :: h5slab_read_f

   ! Does what h5dread_f does, in either of its forms. buf may also be a type(c_ptr).
   interface h5slab_read_f
      subroutine read_array(dset_id, mem_type_id, buf, hdferr, &
            mem_space_id, file_space_id, xfer_prp) bind(C, name='h5slab_f_read')
         import
         integer(id), value :: dset_id, mem_type_id
         type(*), dimension(..), target :: buf
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: mem_space_id, file_space_id, xfer_prp
      end subroutine

      subroutine read_array_with_dims(dset_id, mem_type_id, buf, dims, hdferr, &
            mem_space_id, file_space_id, xfer_prp) bind(C, name='h5slab_f_read_dims')
         import
         integer(id), value :: dset_id, mem_type_id
         type(*), dimension(..), intent(inout), target :: buf
         integer(c_int64_t), intent(in) :: dims(*)
         integer(c_int), intent(out) :: hdferr
         integer(id), intent(in), optional :: mem_space_id, file_space_id, xfer_prp
      end subroutine
   end interface
#endif

   interface
      integer(c_int64_t) function plan_describe(plan, text, size) &
            bind(C, name='h5slab_plan_describe')
         import
         integer(id), value :: plan
         character(kind=c_char), intent(out) :: text(*)
         integer(c_size_t), value :: size
      end function

      integer(c_int) function basic_count(space, type_id, count, basic_type) &
            bind(C, name='h5slab_basic_count')
         import
         integer(id), value :: space, type_id
         integer(c_int64_t), intent(inout) :: count
         integer(id), intent(out), optional :: basic_type
      end function

      integer(c_int) function basic_runs(space, type_id, position, max_runs, op, op_data) &
            bind(C, name='h5slab_basic_runs')
         import
         integer(id), value :: space, type_id
         integer(c_int64_t), intent(inout), optional :: position
         integer(c_size_t), value :: max_runs
         type(c_funptr), value :: op
         type(c_ptr), value :: op_data
      end function

      integer(c_int) function plan_close(plan) bind(C, name='H5Dplan_close')
         import
         integer(id), value :: plan
      end function

      integer(c_int) function request_test(request) bind(C, name='h5slab_request_test')
         import
         integer(id), value :: request
      end function

      integer(c_int) function request_wait(request) bind(C, name='h5slab_request_wait')
         import
         integer(id), value :: request
      end function
   end interface

contains

   ! Counts the basic elements of a selection. If they are uniform, the caller closes basic_type.
   subroutine h5slab_basic_count_f(space, type_id, count, uniform, hdferr, basic_type)
      integer(id), intent(in) :: space, type_id
      integer(c_int64_t), intent(out) :: count
      logical, intent(out) :: uniform
      integer, intent(out) :: hdferr
      integer(id), intent(out), optional :: basic_type
      integer :: outcome, notation

      count = 0
      call use_fortran_notation(notation)
      outcome = basic_count(space, type_id, count, basic_type)
      call restore_notation(notation)
      uniform = outcome > 0
      hdferr = min(outcome, 0)
   end subroutine

   ! Hands op batches of runs, and advances position, which starts at 0, by their basic elements.
   ! A positive result stops the walk, and becomes hdferr.
   subroutine h5slab_basic_runs_f(space, type_id, max_runs, op, op_data, hdferr, position)
      integer(id), intent(in) :: space, type_id
      integer, intent(in) :: max_runs
      procedure(h5slab_basic_runs_func_t) :: op
      type(c_ptr), intent(in) :: op_data
      integer, intent(out) :: hdferr
      integer(c_int64_t), intent(inout), optional :: position
      integer :: notation

      call use_fortran_notation(notation)
      hdferr = basic_runs(space, type_id, position, int(max(max_runs, 0), c_size_t), c_funloc(op), &
         op_data)
      call restore_notation(notation)
   end subroutine

   ! Describes a plan in words, as it would run on contiguous arrays.
   subroutine h5slab_plan_describe_f(plan, text, hdferr)
      integer(id), intent(in) :: plan
      character(:), allocatable, intent(out) :: text
      integer, intent(out) :: hdferr
      character(:, c_char), allocatable :: terminated
      character(kind=c_char) :: nothing(1)
      integer(c_int64_t) :: length
      integer :: notation

      text = ''
      call use_fortran_notation(notation)
      length = plan_describe(plan, nothing, 0_c_size_t)
      if (length >= 0) then
         allocate (character(length + 1, c_char) :: terminated)
         length = plan_describe(plan, terminated, len(terminated, c_size_t))
         text = terminated(:min(length, len(terminated, c_int64_t) - 1))
      end if
      call restore_notation(notation)
      hdferr = merge(-1, 0, length < 0)
   end subroutine

   subroutine h5dplan_close_f(plan, hdferr)
      integer(id), intent(in) :: plan
      integer, intent(out) :: hdferr

      hdferr = plan_close(plan)
   end subroutine

   ! Makes progress. done means that the request is over and released, also if it has failed.
   subroutine h5slab_request_test_f(request, done, hdferr)
      integer(id), intent(in) :: request
      logical, intent(out) :: done
      integer, intent(out) :: hdferr
      integer :: outcome

      outcome = request_test(request)
      done = outcome /= 0
      hdferr = min(outcome, 0)
   end subroutine

   ! Completes a request and releases it.
   subroutine h5slab_request_wait_f(request, hdferr)
      integer(id), intent(in) :: request
      integer, intent(out) :: hdferr

      hdferr = request_wait(request)
   end subroutine
end module
