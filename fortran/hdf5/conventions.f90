!> How results, errors and text cross between C and HDF5's Fortran interface.
module h5slab_h5_conventions
   use, intrinsic :: iso_c_binding
   implicit none
   private
   public :: outcome, answer, refusal, c_text, take_text, check_encoding_room

   !> The hdferr of a C result that is negative on failure.
   interface outcome
      module procedure outcome_of_int, outcome_of_int64
   end interface outcome

   interface
      integer(c_int) function refuse_argument(caller, reason) &
         bind(C, name='h5slab_fortran_refuse_argument')
         import
         character(kind=c_char), intent(in) :: caller(*), reason(*)
      end function
      integer(c_size_t) function strlen(text) bind(C, name='strlen')
         import
         type(c_ptr), value :: text
      end function
      integer(c_int) function H5free_memory(memory) bind(C, name='H5free_memory')
         import
         type(c_ptr), value :: memory
      end function
   end interface

contains

   pure integer function outcome_of_int(status)
      integer(c_int), intent(in) :: status
      outcome_of_int = merge(0, -1, status >= 0)
   end function

   pure integer function outcome_of_int64(status)
      integer(c_int64_t), intent(in) :: status
      outcome_of_int64 = merge(0, -1, status >= 0)
   end function

   !> Splits an htri_t.
   subroutine answer(truth, flag, hdferr)
      integer(c_int), intent(in) :: truth
      logical, intent(out) :: flag
      integer, intent(out) :: hdferr
      flag = truth > 0
      hdferr = outcome(truth)
   end subroutine

   !> Reports a bad argument that C cannot see, and gives the hdferr.
   integer function refusal(caller, reason)
      character(*), intent(in) :: caller, reason
      refusal = refuse_argument(c_text(caller), c_text(reason))
   end function

   !> Trailing blanks are padding.
   pure function c_text(text)
      character(*), intent(in) :: text
      character(len_trim(text) + 1, c_char) :: c_text
      c_text = trim(text)//c_null_char
   end function

   !> Copies and frees a string that the library returned, or null on failure. `length` is its whole
   !> length, also when `text` is too short for it.
   subroutine take_text(string, text, length, hdferr)
      type(c_ptr), intent(in) :: string
      character(*), intent(out) :: text
      integer, intent(out) :: length, hdferr
      character(kind=c_char), pointer :: characters(:)
      integer :: i
      text = ''
      length = 0
      hdferr = -1
      if (.not. c_associated(string)) return
      length = int(strlen(string))
      call c_f_pointer(string, characters, [length])
      do i = 1, min(length, len(text))
         text(i:i) = characters(i)
      end do
      hdferr = outcome(H5free_memory(string))
   end subroutine

   !> An encoding is written when `claimed` bytes hold it; refuses if they do and `buf` does not.
   integer function check_encoding_room(caller, needed, claimed, room) result(hdferr)
      character(*), intent(in) :: caller
      integer(c_size_t), intent(in) :: needed, claimed, room
      hdferr = 0
      if (claimed >= needed .and. room < needed) &
         hdferr = refusal(caller, 'buf is shorter than nalloc, and than the encoding')
   end function
end module h5slab_h5_conventions
