! h5slab_read_f, in each form of h5dread_f.
#include "ext/checks.inc"
program read
   use checks
   implicit none

   character(*), parameter :: path = 'fortran-read.h5'
   integer, parameter :: NX = 60, NY = 200
   integer(hsize_t), parameter :: dims(2) = [NX, NY]
   integer :: stored(NX, NY)
   double precision, target :: whole(NX, NY), half(NX/2, NY), wide(2*NX, NY)
   integer(hid_t) :: file, set, list, odd
   integer(c_int64_t) :: reads
   type(c_ptr) :: address

   call start()
   stored = reshape(numbers(NX*NY), [NX, NY])
   call h5fcreate_f(path, H5F_ACC_TRUNC_F, file, e)
   call h5pcreate_f(H5P_DATASET_CREATE_F, list, e)
   call h5pset_chunk_f(list, 2, [25_hsize_t, 64_hsize_t], e)
   call h5pset_deflate_f(list, 1, e)
   call h5dcreate_f(file, 'x', H5T_STD_I32BE, space([NX, NY]), set, e, list)
   call h5dwrite_f(set, H5T_NATIVE_INTEGER, stored, dims, e)
   call reopen(H5F_ACC_RDONLY_F)
   odd = space([NX, NY], [0, 0], [NX/2, NY], [2, 1])

   call h5slab_read_f(set, H5T_NATIVE_DOUBLE, whole, e)
   call check(all(nint(whole) == stored), 'a whole dataset')
   call h5slab_pvar_read_f('reads', reads, e)
   call check(reads == 1, 'the number of reads that h5slab took')
   call h5slab_read_f(set, H5T_NATIVE_DOUBLE, half, dims, e, space([NX/2, NY]), odd)
   call check(all(nint(half) == stored(1::2, :)), 'the form with dims')
   half = 0
   address = c_loc(half)
   call h5slab_read_f(set, H5T_NATIVE_DOUBLE, address, e, file_space_id=odd, mem_space_id=H5S_BLOCK_F)
   call check(all(nint(half) == stored(1::2, :)), 'the form with an address')

   wide = -1
   call h5slab_read_f(set, H5T_NATIVE_DOUBLE, wide(1::2, NY:1:-1), e, file_space_id=odd)
   call check(all(nint(wide(1::4, NY:1:-1)) == stored(1::2, :)), 'a section')
   call check(count(nint(wide) == -1) == 3*NX*NY/2, 'what a section skips')

   half = -1
   call h5slab_read_f(set, H5T_NATIVE_DOUBLE, half, e)
   call refused('too few for 12000 elements of 8 bytes')
   call h5slab_read_f(set, H5T_NATIVE_DOUBLE, half, e, file_space_id=odd)
   call refused('too few for 12000 elements')
   call check(all(nint(half) == -1), 'an array that is refused')
   call h5slab_read_f(file, H5T_NATIVE_DOUBLE, whole, e, odd, odd)
   call refused('dataset')
   call a_damaged_chunk_has_subscripts()

contains

   subroutine reopen(access)
      integer, intent(in) :: access

      call h5dclose_f(set, e)
      call h5fclose_f(file, e)
      call h5fopen_f(path, access, file, e)
      call h5dopen_f(file, 'x', set, e)
   end subroutine

   subroutine a_damaged_chunk_has_subscripts()
      interface
         integer(c_int) function write_chunk(set, dxpl, skipped, origin, size, bytes) bind(C, name='H5Dwrite_chunk')
            import
            integer(c_int64_t), value :: set, dxpl
            integer(c_int32_t), value :: skipped
            integer(c_int64_t), intent(in) :: origin(*)
            integer(c_size_t), value :: size
            character(kind=c_char), intent(in) :: bytes(*)
         end function
      end interface
      integer :: threads

      call reopen(H5F_ACC_RDWR_F)
      e = write_chunk(set, H5P_DEFAULT_F, 0, [64_hsize_t, 25_hsize_t], 7_c_size_t, 'damaged')
      call h5slab_cvar_write_f('thread_bytes', 1, e)
      do threads = 1, 4
         ! A second read would go through the cache of HDF5.
         call reopen(H5F_ACC_RDONLY_F)
         call h5slab_cvar_write_f('threads', threads, e)
         call h5slab_read_f(set, H5T_NATIVE_DOUBLE, whole, e)
         call refused('the chunk that starts at (26, 65) is damaged')
      end do
   end subroutine
end program
