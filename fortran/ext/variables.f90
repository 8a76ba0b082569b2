! Controls and counters, by name. h5slab_ext hands these calls on.
module h5slab_variables
   use, intrinsic :: iso_c_binding, only: c_char, c_int, c_int32_t, c_int64_t, c_null_char, c_size_t
   implicit none
   private

   public :: h5slab_cvar_read_f, h5slab_cvar_write_f, h5slab_pvar_read_f, h5slab_pvar_reset_f

   ! H5SLAB_VAR_TEXT_SIZE
   integer(c_size_t), parameter :: text_size = 256

   interface h5slab_cvar_read_f
      module procedure read_int32, read_int64, read_text
   end interface

   interface h5slab_cvar_write_f
      module procedure write_int32, write_int64, write_text
   end interface

   interface
      integer(c_int) function cvar_get_index(name, position) bind(C, name='h5slab_cvar_get_index')
         import
         character(kind=c_char), intent(in) :: name(*)
         integer(c_int), intent(out) :: position
      end function

      integer(c_int) function cvar_read(position, number) bind(C, name='h5slab_cvar_read')
         import
         integer(c_int), value :: position
         integer(c_int64_t), intent(out) :: number
      end function

      integer(c_int) function cvar_write(position, number) bind(C, name='h5slab_cvar_write')
         import
         integer(c_int), value :: position
         integer(c_int64_t), value :: number
      end function

      integer(c_int) function cvar_read_text(position, text, size) bind(C, name='h5slab_cvar_read_text')
         import
         integer(c_int), value :: position
         character(kind=c_char), intent(out) :: text(*)
         integer(c_size_t), value :: size
      end function

      integer(c_int) function cvar_write_text(position, text) bind(C, name='h5slab_cvar_write_text')
         import
         integer(c_int), value :: position
         character(kind=c_char), intent(in) :: text(*)
      end function

      integer(c_int) function pvar_get_index(name, position) bind(C, name='h5slab_pvar_get_index')
         import
         character(kind=c_char), intent(in) :: name(*)
         integer(c_int), intent(out) :: position
      end function

      integer(c_int) function pvar_read(position, number) bind(C, name='h5slab_pvar_read')
         import
         integer(c_int), value :: position
         integer(c_int64_t), intent(out) :: number
      end function

      integer(c_int) function pvar_reset(position) bind(C, name='h5slab_pvar_reset')
         import
         integer(c_int), value :: position
      end function

      integer(c_int) function report_error(message) bind(C, name='h5slab_report_error')
         import
         character(kind=c_char), intent(in) :: message(*)
      end function
   end interface

contains

   ! C is silent about an unknown name, as its tools probe for them.
   subroutine find_control(name, position, hdferr)
      character(*), intent(in) :: name
      integer(c_int), intent(out) :: position
      integer, intent(out) :: hdferr

      hdferr = 0
      if (cvar_get_index(trim(name)//c_null_char, position) < 0) &
         hdferr = report_error('no control has the name "'//trim(name)//'"'//c_null_char)
   end subroutine

   subroutine find_counter(name, position, hdferr)
      character(*), intent(in) :: name
      integer(c_int), intent(out) :: position
      integer, intent(out) :: hdferr

      hdferr = 0
      if (pvar_get_index(trim(name)//c_null_char, position) < 0) &
         hdferr = report_error('no counter has the name "'//trim(name)//'"'//c_null_char)
   end subroutine

   ! The hdferr of one of C's H5SLAB_ERR_ codes.
   pure integer function outcome(code)
      integer(c_int), intent(in) :: code

      outcome = merge(-1, 0, code < 0)
   end function

   subroutine read_int64(name, value, hdferr)
      character(*), intent(in) :: name
      integer(c_int64_t), intent(out) :: value
      integer, intent(out) :: hdferr
      integer(c_int) :: position

      value = 0
      call find_control(name, position, hdferr)
      if (hdferr == 0) hdferr = outcome(cvar_read(position, value))
   end subroutine

   subroutine read_int32(name, value, hdferr)
      character(*), intent(in) :: name
      integer(c_int32_t), intent(out) :: value
      integer, intent(out) :: hdferr
      integer(c_int64_t) :: wide
      character(:), allocatable :: digits

      value = 0
      call read_int64(name, wide, hdferr)
      if (wide <= huge(value)) then
         value = int(wide, c_int32_t)
      else
         call read_whole_text(name, digits, hdferr)
         hdferr = report_error(trim(name)//' is '//digits//', too large for a value of 32 bits'//c_null_char)
      end if
   end subroutine

   subroutine read_whole_text(name, text, hdferr)
      character(*), intent(in) :: name
      character(:), allocatable, intent(out) :: text
      integer, intent(out) :: hdferr
      character(text_size, c_char) :: terminated
      integer(c_int) :: position

      text = ''
      call find_control(name, position, hdferr)
      if (hdferr == 0) hdferr = outcome(cvar_read_text(position, terminated, text_size))
      if (hdferr == 0) text = terminated(:index(terminated, c_null_char) - 1)
   end subroutine

   subroutine read_text(name, value, hdferr)
      character(*), intent(in) :: name
      character(*), intent(out) :: value
      integer, intent(out) :: hdferr
      character(:), allocatable :: text

      value = ''
      call read_whole_text(name, text, hdferr)
      if (len(text) <= len(value)) then
         value = text
      else
         hdferr = report_error(trim(name)//' is "'//text//'", which is longer than value'//c_null_char)
      end if
   end subroutine

   subroutine write_int64(name, value, hdferr)
      character(*), intent(in) :: name
      integer(c_int64_t), intent(in) :: value
      integer, intent(out) :: hdferr
      integer(c_int) :: position

      call find_control(name, position, hdferr)
      if (hdferr == 0) hdferr = outcome(cvar_write(position, value))
   end subroutine

   subroutine write_int32(name, value, hdferr)
      character(*), intent(in) :: name
      integer(c_int32_t), intent(in) :: value
      integer, intent(out) :: hdferr

      call write_int64(name, int(value, c_int64_t), hdferr)
   end subroutine

   subroutine write_text(name, value, hdferr)
      character(*), intent(in) :: name, value
      integer, intent(out) :: hdferr
      integer(c_int) :: position

      call find_control(name, position, hdferr)
      if (hdferr == 0) hdferr = outcome(cvar_write_text(position, trim(value)//c_null_char))
   end subroutine

   subroutine h5slab_pvar_read_f(name, value, hdferr)
      character(*), intent(in) :: name
      integer(c_int64_t), intent(out) :: value
      integer, intent(out) :: hdferr
      integer(c_int) :: position

      value = 0
      call find_counter(name, position, hdferr)
      if (hdferr == 0) hdferr = outcome(pvar_read(position, value))
   end subroutine

   subroutine h5slab_pvar_reset_f(name, hdferr)
      character(*), intent(in) :: name
      integer, intent(out) :: hdferr
      integer(c_int) :: position

      call find_counter(name, position, hdferr)
      if (hdferr == 0) hdferr = outcome(pvar_reset(position))
   end subroutine
end module
