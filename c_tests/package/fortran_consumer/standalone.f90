! The README's example.
program standalone
   use h5slab
   implicit none
   integer :: grid(4, 3) = reshape([0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23], [4, 3]), hdferr
   integer(hsize_t), parameter :: start(2) = [0, 1], stride(2) = [2, 1], counts(2) = [2, 2]
   integer(hid_t) :: space
   real :: part(4)
   call h5open_f(hdferr)
   call h5screate_simple_f(2, shape(grid, hsize_t), space, hdferr)
   call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, start, counts, hdferr, stride)
   call h5dtransfer_f(space, grid, H5S_BLOCK_F, part, hdferr)
   if (hdferr /= 0) error stop
   print '(*(i0, :, 1x))', nint(part)
end program standalone
