! Wraps a field's faces around into its halo, and packs a coarse plane as big-endian floats.
program halo
   use h5slab
   implicit none

   integer, parameter :: n = 8
   double precision :: u(0:n + 1, n, n)
   real :: coarse(n/2, n/2), wire(n/2, n/2)
   integer(hid_t) :: plan
   integer :: hdferr

   call h5open_f(hdferr)
   call random_number(u)

   ! One plan serves both faces, as each run takes the strides of its own sections.
   call h5dplan_create_f(H5S_ALL_F, u(n, :, :), H5S_ALL_F, u(0, :, :), plan, hdferr)
   if (hdferr == 0) call h5dplan_run_f(plan, u(n, :, :), u(0, :, :), hdferr)
   if (hdferr == 0) call h5dplan_run_f(plan, u(1, :, :), u(n + 1, :, :), hdferr)
   if (hdferr == 0) call h5dplan_close_f(plan, hdferr)
   if (hdferr /= 0) error stop 'the exchange failed'
   if (any(abs(u([0, n + 1], :, :) - u([n, 1], :, :)) > 0)) error stop 'the halo is wrong'

   call h5dgather_f(H5S_ALL_F, u(1:n:2, n:1:-2, 1), wire, hdferr, dst_type=H5T_IEEE_F32BE)
   if (hdferr == 0) call h5dtransfer_f(H5S_ALL_F, wire, H5S_ALL_F, coarse, hdferr, H5T_IEEE_F32BE)
   if (hdferr /= 0) error stop 'the conversion failed'
   if (any(abs(coarse - real(u(1:n:2, n:1:-2, 1))) > 0)) error stop 'the plane is wrong'

   print '(a, i0, a)', 'Filled two faces, and packed a plane of ', size(coarse), ' floats.'
   call h5close_f(hdferr)
end program
