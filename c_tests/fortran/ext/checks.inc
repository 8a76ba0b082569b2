! What every test here uses.
module checks
   use, intrinsic :: iso_c_binding
#ifdef TEST_HOSTED
   use hdf5
   use h5slab_ext
#else
   use h5slab
#endif
   implicit none

   integer :: e
   character(:), allocatable, private :: messages

   type, bind(C), private :: error_t
      integer(c_int64_t) :: ids(3)
      integer(c_int) :: line
      type(c_ptr) :: func, file, description
   end type

contains

   subroutine start()
      call h5open_f(e)
      call h5eset_auto_f(0, e)
   end subroutine

   subroutine fail(why)
      character(*), intent(in) :: why

      print '(a)', why, error_text()
      error stop
   end subroutine

   ! The last call succeeded, and `holds`.
   subroutine check(holds, what)
      logical, intent(in) :: holds
      character(*), intent(in) :: what

      if (e /= 0) call fail(what//' failed')
      if (.not. holds) call fail(what//' is wrong')
   end subroutine

   ! The last call failed, and the error stack says `words`.
   subroutine refused(words)
      character(*), intent(in) :: words

      if (e /= -1) call fail('not refused: '//words)
      if (index(error_text(), words) == 0) call fail('no error says '//words)
      e = 0
   end subroutine

   function error_text() result(text)
      character(:), allocatable :: text
      interface
         integer(c_int) function walk(stack, direction, visit, data) bind(C, name='H5Ewalk2')
            import
            integer(c_int64_t), value :: stack
            integer(c_int), value :: direction
            type(c_funptr), value :: visit
            type(c_ptr), value :: data
         end function
      end interface

      messages = ''
      if (walk(0_c_int64_t, 0, c_funloc(note_error), c_null_ptr) < 0) error stop 'H5Ewalk2 failed'
      text = messages
   end function

   integer(c_int) function note_error(n, error) bind(C)
      integer(c_int), value :: n
      type(error_t), intent(in) :: error
      character(kind=c_char), pointer :: letters(:)
      integer :: i

      if (n > 0) messages = messages//'; '
      call c_f_pointer(error%description, letters, [huge(0)])
      i = 1
      do while (letters(i) /= c_null_char)
         messages = messages//letters(i)
         i = i + 1
      end do
      note_error = 0
   end function

   ! A dataspace, with a hyperslab if `first` is given. Offsets count from 0.
   integer(hid_t) function space(dims, first, count, stride)
      integer, intent(in) :: dims(:)
      integer, intent(in), optional :: first(:), count(:), stride(:)
      integer(hsize_t) :: steps(size(dims))
      integer :: status

      call h5screate_simple_f(size(dims), int(dims, hsize_t), space, status)
      steps = 1
      if (present(stride)) steps = stride
      if (present(first)) call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, int(first, hsize_t), &
            int(count, hsize_t), status, steps)
      if (status /= 0) error stop 'no dataspace'
   end function

   function numbers(n)
      integer, intent(in) :: n
      integer :: numbers(n), i

      numbers = [(i, i=1, n)]
   end function

   integer function peak_kib()
      character(80) :: line
      integer :: unit

      open (newunit=unit, file='/proc/self/status', action='read')
      line = ''
      do while (line(:6) /= 'VmHWM:')
         read (unit, '(a)') line
      end do
      close (unit)
      read (line(7:), *) peak_kib
   end function
end module
