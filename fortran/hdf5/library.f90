!> The calls about the library as a whole.
module h5slab_h5_library
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_conventions
   implicit none
   private
   public :: h5dont_atexit_f, h5garbage_collect_f, h5get_libversion_f, h5check_version_f
   public :: h5get_free_list_sizes_f, h5offsetof

   interface
      integer(c_int) function H5dont_atexit() bind(C, name='H5dont_atexit')
         import
      end function
      integer(c_int) function H5garbage_collect() bind(C, name='H5garbage_collect')
         import
      end function
      integer(c_int) function H5get_libversion(major, minor, release) bind(C, &
         name='H5get_libversion')
         import
         integer(c_int), intent(out) :: major, minor, release
      end function
      integer(c_int) function H5check_version(major, minor, release) bind(C, name='H5check_version')
         import
         integer(c_int), value :: major, minor, release
      end function
      integer(c_int) function H5get_free_list_sizes(regular, arrays, blocks, factories) bind(C, &
         name='H5get_free_list_sizes')
         import
         integer(size_t), intent(out) :: regular, arrays, blocks, factories
      end function
   end interface

contains

   subroutine h5dont_atexit_f(error)
      integer, intent(out) :: error
      error = outcome(H5dont_atexit())
   end subroutine

   subroutine h5garbage_collect_f(error)
      integer, intent(out) :: error
      error = outcome(H5garbage_collect())
   end subroutine

   subroutine h5get_libversion_f(majnum, minnum, relnum, error)
      integer, intent(out) :: majnum, minnum, relnum, error
      error = outcome(H5get_libversion(majnum, minnum, relnum))
   end subroutine

   subroutine h5check_version_f(majnum, minnum, relnum, error)
      integer, intent(in) :: majnum, minnum, relnum
      integer, intent(out) :: error
      error = outcome(H5check_version(majnum, minnum, relnum))
   end subroutine

   subroutine h5get_free_list_sizes_f(reg_size, arr_size, blk_size, fac_size, error)
      integer(size_t), intent(out) :: reg_size, arr_size, blk_size, fac_size
      integer, intent(out) :: error
      error = outcome(H5get_free_list_sizes(reg_size, arr_size, blk_size, fac_size))
   end subroutine

   !> The bytes from `start` to `end`.
   integer(size_t) function h5offsetof(start, end)
      type(c_ptr), intent(in) :: start, end
      h5offsetof = transfer(end, 0_c_intptr_t) - transfer(start, 0_c_intptr_t)
   end function
end module h5slab_h5_library
