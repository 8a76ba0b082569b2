!> H5S: selections. Dimensions are in Fortran's order. A hyperslab's start is an offset, from 0;
!> points, corners and bounds are coordinates, from 1.
module h5slab_h5_selections
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_conventions
   use h5slab_h5_spaces
   use h5slab_notation
   implicit none
   private
   public :: h5sselect_all_f, h5sselect_none_f, h5sselect_valid_f, h5sselect_hyperslab_f
   public :: h5sselect_elements_f, h5soffset_simple_f, h5sselect_shape_same_f
   public :: h5sselect_intersect_block_f, h5sget_select_type_f, h5sget_select_npoints_f
   public :: h5sget_select_bounds_f, h5sis_regular_hyperslab_f, h5sget_regular_hyperslab_f
   public :: h5sget_select_hyper_nblocks_f, h5sget_select_hyper_blocklist_f
   public :: h5sget_select_elem_npoints_f, h5sget_select_elem_pointlist_f, h5ssel_iter_create_f
   public :: h5ssel_iter_get_seq_list_f, h5ssel_iter_reset_f, h5ssel_iter_close_f

   interface
      integer(c_int) function H5Sselect_all(space) bind(C, name='H5Sselect_all')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sselect_none(space) bind(C, name='H5Sselect_none')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sselect_valid(space) bind(C, name='H5Sselect_valid')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sselect_hyperslab(space, op, start, stride, count, block) &
         bind(C, name='H5Sselect_hyperslab')
         import
         integer(hid_t), value :: space
         integer(c_int), value :: op
         integer(hsize_t), intent(in) :: start(*), stride(*), count(*), block(*)
      end function
      integer(c_int) function H5Sselect_elements(space, op, count, coord) bind(C, &
         name='H5Sselect_elements')
         import
         integer(hid_t), value :: space
         integer(c_int), value :: op
         integer(size_t), value :: count
         integer(hsize_t), intent(in) :: coord(*)
      end function
      integer(c_int) function H5Soffset_simple(space, offset) bind(C, name='H5Soffset_simple')
         import
         integer(hid_t), value :: space
         integer(hssize_t), intent(in) :: offset(*)
      end function
      integer(c_int) function H5Sselect_shape_same(first, second) bind(C, &
         name='H5Sselect_shape_same')
         import
         integer(hid_t), value :: first, second
      end function
      integer(c_int) function H5Sselect_intersect_block(space, first, last) bind(C, &
         name='H5Sselect_intersect_block')
         import
         integer(hid_t), value :: space
         integer(hsize_t), intent(in) :: first(*), last(*)
      end function
      integer(c_int) function H5Sget_select_type(space) bind(C, name='H5Sget_select_type')
         import
         integer(hid_t), value :: space
      end function
      integer(hssize_t) function H5Sget_select_npoints(space) bind(C, name='H5Sget_select_npoints')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sget_select_bounds(space, first, last) bind(C, &
         name='H5Sget_select_bounds')
         import
         integer(hid_t), value :: space
         integer(hsize_t), intent(out) :: first(*), last(*)
      end function
      integer(c_int) function H5Sis_regular_hyperslab(space) bind(C, name='H5Sis_regular_hyperslab')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sget_regular_hyperslab(space, start, stride, count, block) &
         bind(C, name='H5Sget_regular_hyperslab')
         import
         integer(hid_t), value :: space
         integer(hsize_t), intent(out) :: start(*), stride(*), count(*), block(*)
      end function
      integer(hssize_t) function H5Sget_select_hyper_nblocks(space) bind(C, &
         name='H5Sget_select_hyper_nblocks')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sget_select_hyper_blocklist(space, first, count, buf) bind(C, &
         name='H5Sget_select_hyper_blocklist')
         import
         integer(hid_t), value :: space
         integer(hsize_t), value :: first, count
         integer(hsize_t), intent(out) :: buf(*)
      end function
      integer(hssize_t) function H5Sget_select_elem_npoints(space) bind(C, &
         name='H5Sget_select_elem_npoints')
         import
         integer(hid_t), value :: space
      end function
      integer(c_int) function H5Sget_select_elem_pointlist(space, first, count, buf) bind(C, &
         name='H5Sget_select_elem_pointlist')
         import
         integer(hid_t), value :: space
         integer(hsize_t), value :: first, count
         integer(hsize_t), intent(out) :: buf(*)
      end function
      integer(hid_t) function H5Ssel_iter_create(space, element_size, flags) bind(C, &
         name='H5Ssel_iter_create')
         import
         integer(hid_t), value :: space
         integer(size_t), value :: element_size
         integer(c_int), value :: flags
      end function
      integer(c_int) function H5Ssel_iter_get_seq_list(iterator, maxseq, maxelmts, nseq, nelmts, &
         off, len) bind(C, name='H5Ssel_iter_get_seq_list')
         import
         integer(hid_t), value :: iterator
         integer(size_t), value :: maxseq, maxelmts
         integer(size_t), intent(out) :: nseq, nelmts, len(*)
         integer(hsize_t), intent(out) :: off(*)
      end function
      integer(c_int) function H5Ssel_iter_reset(iterator, space) bind(C, name='H5Ssel_iter_reset')
         import
         integer(hid_t), value :: iterator, space
      end function
      integer(c_int) function H5Ssel_iter_close(iterator) bind(C, name='H5Ssel_iter_close')
         import
         integer(hid_t), value :: iterator
      end function
   end interface

contains

   subroutine h5sselect_all_f(space_id, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Sselect_all(space_id))
   end subroutine

   subroutine h5sselect_none_f(space_id, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Sselect_none(space_id))
   end subroutine

   subroutine h5sselect_valid_f(space_id, status, hdferr)
      integer(hid_t), intent(in) :: space_id
      logical, intent(out) :: status
      integer, intent(out) :: hdferr
      call answer(H5Sselect_valid(space_id), status, hdferr)
   end subroutine

   subroutine h5sselect_hyperslab_f(space_id, operator, start, count, hdferr, stride, block)
      integer(hid_t), intent(in) :: space_id
      integer, intent(in) :: operator
      integer(hsize_t), intent(in) :: start(*), count(*)
      integer, intent(out) :: hdferr
      integer(hsize_t), intent(in), optional :: stride(:), block(:)
      integer(hsize_t) :: c_stride(H5S_MAX_RANK_F), c_block(H5S_MAX_RANK_F)
      integer :: rank, notation
      call h5sget_simple_extent_ndims_f(space_id, rank, hdferr)
      if (hdferr < 0) return
      call reversed_or_ones('stride', stride, c_stride(:rank), hdferr)
      if (hdferr == 0) call reversed_or_ones('block', block, c_block(:rank), hdferr)
      if (hdferr < 0) return
      call use_fortran_notation(notation)
      hdferr = outcome(H5Sselect_hyperslab(space_id, operator, start(rank:1:-1), c_stride, &
         count(rank:1:-1), c_block))
      call restore_notation(notation)
   end subroutine

   subroutine reversed_or_ones(name, given, reversed, hdferr)
      character(*), intent(in) :: name
      integer(hsize_t), intent(in), optional :: given(:)
      integer(hsize_t), intent(out) :: reversed(:)
      integer, intent(out) :: hdferr
      hdferr = 0
      if (.not. present(given)) then
         reversed = 1
      else if (size(given) >= size(reversed)) then
         reversed = given(size(reversed):1:-1)
      else
         hdferr = refusal('h5sselect_hyperslab_f', name//' is shorter than the rank')
      end if
   end subroutine

   subroutine h5sselect_elements_f(space_id, operator, rank, num_elements, coord, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer, intent(in) :: operator, rank
      integer(size_t), intent(in) :: num_elements
      integer(hsize_t), intent(in) :: coord(rank, num_elements)
      integer, intent(out) :: hdferr
      character(*), parameter :: caller = 'h5sselect_elements_f'
      integer(hsize_t), allocatable :: c_coord(:, :)
      integer :: space_rank, status
      call h5sget_simple_extent_ndims_f(space_id, space_rank, hdferr)
      if (hdferr < 0) return
      if (rank /= space_rank) then
         hdferr = refusal(caller, 'rank is not the rank of the dataspace')
      else if (num_elements < 0) then
         hdferr = refusal(caller, 'num_elements is negative')
      else
         allocate (c_coord(rank, num_elements), stat=status)
         if (status /= 0) hdferr = refusal(caller, 'no memory for num_elements points')
      end if
      if (hdferr < 0 .or. .not. allocated(c_coord)) return
      c_coord(:, :) = coord(rank:1:-1, :) - 1
      hdferr = outcome(H5Sselect_elements(space_id, operator, num_elements, c_coord))
   end subroutine

   subroutine h5soffset_simple_f(space_id, offset, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hssize_t), intent(in) :: offset(*)
      integer, intent(out) :: hdferr
      integer :: rank
      call h5sget_simple_extent_ndims_f(space_id, rank, hdferr)
      if (hdferr < 0) return
      hdferr = outcome(H5Soffset_simple(space_id, offset(rank:1:-1)))
   end subroutine

   subroutine h5sselect_shape_same_f(space1_id, space2_id, same, hdferr)
      integer(hid_t), intent(in) :: space1_id, space2_id
      logical, intent(out) :: same
      integer, intent(out) :: hdferr
      call answer(H5Sselect_shape_same(space1_id, space2_id), same, hdferr)
   end subroutine

   !> Unlike its neighbours, HDF5's call takes the corners as C does: slowest first, and from 0.
   !> So its messages stay in C's notation.
   subroutine h5sselect_intersect_block_f(space_id, istart, iend, intersects, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hsize_t), intent(in) :: istart(*), iend(*)
      logical, intent(out) :: intersects
      integer, intent(out) :: hdferr
      call answer(H5Sselect_intersect_block(space_id, istart, iend), intersects, hdferr)
   end subroutine

   subroutine h5sget_select_type_f(space_id, type, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer, intent(out) :: type, hdferr
      type = H5Sget_select_type(space_id)
      hdferr = outcome(type)
   end subroutine

   subroutine h5sget_select_npoints_f(space_id, npoints, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hssize_t), intent(out) :: npoints
      integer, intent(out) :: hdferr
      npoints = H5Sget_select_npoints(space_id)
      hdferr = outcome(npoints)
   end subroutine

   subroutine h5sget_select_bounds_f(space_id, start, end, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hsize_t), intent(out) :: start(*), end(*)
      integer, intent(out) :: hdferr
      integer :: rank, notation
      call h5sget_simple_extent_ndims_f(space_id, rank, hdferr)
      if (hdferr < 0) return
      call use_fortran_notation(notation)
      hdferr = outcome(H5Sget_select_bounds(space_id, start, end))
      call restore_notation(notation)
      if (hdferr < 0) return
      call to_coordinates(start, rank, 1_hsize_t)
      call to_coordinates(end, rank, 1_hsize_t)
   end subroutine

   subroutine h5sis_regular_hyperslab_f(space_id, isregular, hdferr)
      integer(hid_t), intent(in) :: space_id
      logical, intent(out) :: isregular
      integer, intent(out) :: hdferr
      call answer(H5Sis_regular_hyperslab(space_id), isregular, hdferr)
   end subroutine

   subroutine h5sget_regular_hyperslab_f(space_id, start, stride, count, block, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hsize_t), intent(out) :: start(*), stride(*), count(*), block(*)
      integer, intent(out) :: hdferr
      integer :: rank
      call h5sget_simple_extent_ndims_f(space_id, rank, hdferr)
      if (hdferr < 0) return
      hdferr = outcome(H5Sget_regular_hyperslab(space_id, start, stride, count, block))
      if (hdferr < 0) return
      start(:rank) = start(rank:1:-1)
      stride(:rank) = stride(rank:1:-1)
      count(:rank) = count(rank:1:-1)
      block(:rank) = block(rank:1:-1)
   end subroutine

   subroutine h5sget_select_hyper_nblocks_f(space_id, num_blocks, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hssize_t), intent(out) :: num_blocks
      integer, intent(out) :: hdferr
      num_blocks = H5Sget_select_hyper_nblocks(space_id)
      hdferr = outcome(num_blocks)
   end subroutine

   !> Blocks are numbered from 0.
   subroutine h5sget_select_hyper_blocklist_f(space_id, startblock, num_blocks, buf, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hsize_t), intent(in) :: startblock, num_blocks
      integer(hsize_t), intent(out) :: buf(*)
      integer, intent(out) :: hdferr
      integer(hssize_t) :: total
      integer :: rank
      call h5sget_simple_extent_ndims_f(space_id, rank, hdferr)
      if (hdferr < 0) return
      call h5sget_select_hyper_nblocks_f(space_id, total, hdferr)
      if (hdferr < 0) return
      hdferr = outcome(H5Sget_select_hyper_blocklist(space_id, startblock, num_blocks, buf))
      if (hdferr == 0) call to_coordinates(buf, rank, 2*listed(total, startblock, num_blocks))
   end subroutine

   subroutine h5sget_select_elem_npoints_f(space_id, num_points, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hssize_t), intent(out) :: num_points
      integer, intent(out) :: hdferr
      num_points = H5Sget_select_elem_npoints(space_id)
      hdferr = outcome(num_points)
   end subroutine

   !> Points are numbered from 0.
   subroutine h5sget_select_elem_pointlist_f(space_id, startpoint, num_points, buf, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(hsize_t), intent(in) :: startpoint, num_points
      integer(hsize_t), intent(out) :: buf(*)
      integer, intent(out) :: hdferr
      integer(hssize_t) :: total
      integer :: rank
      call h5sget_simple_extent_ndims_f(space_id, rank, hdferr)
      if (hdferr < 0) return
      call h5sget_select_elem_npoints_f(space_id, total, hdferr)
      if (hdferr < 0) return
      hdferr = outcome(H5Sget_select_elem_pointlist(space_id, startpoint, num_points, buf))
      if (hdferr == 0) call to_coordinates(buf, rank, listed(total, startpoint, num_points))
   end subroutine

   !> How many entries C gives of a list of `total`. To C, a negative number is a huge one.
   pure integer(hsize_t) function listed(total, first, wanted)
      integer(hsize_t), intent(in) :: total, first, wanted
      listed = 0
      if (first >= 0) listed = max(total - first, 0_hsize_t)
      if (wanted >= 0) listed = min(listed, wanted)
   end function

   !> Rewrites C's points as Fortran's.
   subroutine to_coordinates(points, rank, count)
      integer, intent(in) :: rank
      integer(hsize_t), intent(in) :: count
      integer(hsize_t), intent(inout) :: points(rank, count)
      integer(hsize_t) :: i
      do i = 1, count
         points(:, i) = points(rank:1:-1, i) + 1
      end do
   end subroutine

   subroutine h5ssel_iter_create_f(space_id, elmt_size, flags, ds_iter_id, hdferr)
      integer(hid_t), intent(in) :: space_id
      integer(size_t), intent(in) :: elmt_size
      integer, intent(in) :: flags
      integer(hid_t), intent(out) :: ds_iter_id
      integer, intent(out) :: hdferr
      integer :: notation
      call use_fortran_notation(notation)
      ds_iter_id = H5Ssel_iter_create(space_id, elmt_size, flags)
      call restore_notation(notation)
      hdferr = outcome(ds_iter_id)
   end subroutine

   subroutine h5ssel_iter_get_seq_list_f(sel_iter_id, maxseq, maxbytes, nseq, nbytes, off, len, &
      hdferr)
      integer(hid_t), intent(in) :: sel_iter_id
      integer(size_t), intent(in) :: maxseq, maxbytes
      integer(size_t), intent(out) :: nseq, nbytes, len(*)
      integer(hsize_t), intent(out) :: off(*)
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Ssel_iter_get_seq_list(sel_iter_id, maxseq, maxbytes, nseq, nbytes, &
         off, len))
   end subroutine

   subroutine h5ssel_iter_reset_f(sel_iter_id, space_id, hdferr)
      integer(hid_t), intent(in) :: sel_iter_id, space_id
      integer, intent(out) :: hdferr
      integer :: notation
      call use_fortran_notation(notation)
      hdferr = outcome(H5Ssel_iter_reset(sel_iter_id, space_id))
      call restore_notation(notation)
   end subroutine

   subroutine h5ssel_iter_close_f(sel_iter_id, hdferr)
      integer(hid_t), intent(in) :: sel_iter_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Ssel_iter_close(sel_iter_id))
   end subroutine
end module h5slab_h5_selections
