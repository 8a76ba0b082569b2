! HDF5's own module is left out, as only some compilers can read it; 0 is its H5S_ALL_F.
program hosted
   use, intrinsic :: iso_c_binding, only: c_int64_t
   use h5slab_ext
   implicit none
   integer :: grid(4, 3) = reshape([0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23], [4, 3]), hdferr
   real :: part(4)
   call h5dtransfer_f(0_c_int64_t, grid(1:4:2, 2:3), 0_c_int64_t, part, hdferr)
   if (hdferr /= 0) error stop
   print '(*(i0, :, 1x))', nint(part)
end program hosted
