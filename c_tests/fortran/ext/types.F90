! Types come from the arrays, unless they are named.
#include "checks.inc"
program types
   use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64, real128
   use checks
   implicit none

   type pair
      integer(int32) :: a, b
   end type
   type single
      real(real64) :: b
   end type
   integer, parameter :: values(3) = [-100, 0, 77], int128 = selected_int_kind(30)
   integer(int8) :: i1(3)
   integer(int16) :: i2(3)
   integer(int32) :: i4(3)
   integer(int64) :: i8(3)
   integer(int128) :: i16(3)
   real(real32) :: r4(3)
   real(real64) :: r8(3)
   real(c_long_double) :: long(3)
   real(real128) :: r16(3)
   complex(real32) :: c4(2)
   complex(real64) :: c8(2)
   complex(c_long_double) :: long_complex(2)
   complex(real128) :: c16(2)
   logical :: l4(2)
   logical(c_bool) :: l1(2)
   character(5) :: words(2)
   character(2, selected_char_kind('ISO_10646')) :: wide(2), wide_copy(2)
   type(pair) :: pairs(3), copies(3)
   type(single) :: singles(3)
   integer(hid_t) :: pair_type, single_type

#define MOVE(src, dst) call h5dtransfer_f(H5S_ALL_F, src, H5S_ALL_F, dst, e)
   call start()
   i1 = int(values, int8)
   MOVE(i1, i2)
   call check(all(i2 == values), 'int16')
   MOVE(i2, r4)
   call check(all(nint(r4) == values), 'real32')
   MOVE(r4, i8)
   call check(all(i8 == values), 'int64')
   MOVE(i8, i16)
   call check(all(i16 == values), 'int128')
   MOVE(i16, long)
   call check(all(abs(long - values) <= 0), 'long double')
   MOVE(long, r16)
   call check(all(abs(r16 - values) <= 0), 'real128')
   MOVE(r16, r8)
   call check(all(nint(r8) == values), 'real64')
   MOVE(r8, i4)
   call check(all(i4 == values), 'int32')

   c4 = [(1, -2), (3, 4)]
   MOVE(c4, c16)
   call check(all(abs(c16%re - c4%re) + abs(c16%im - c4%im) <= 0), 'complex real128')
   MOVE(c16, long_complex)
   call check(all(abs(long_complex%re - c4%re) + abs(long_complex%im - c4%im) <= 0), 'complex long double')
   MOVE(long_complex, c8)
   call check(all(abs(c8 - c4) <= 0), 'complex real64')
   MOVE(c8%im, i4(:2))
   call check(all(i4(:2) == [-2, 4]), 'imaginary parts')

   l4 = [.true., .false.]
   MOVE(l4, l1)
   call check(logical(l1(1) .and. .not. l1(2)), 'logical')

   MOVE((['abc', 'de ']), words)
   call check(all(words == ['abc  ', 'de   ']), 'longer strings')
   MOVE((['xyz', 'uvw']), words(:) (2:3))
   call check(all(words == ['axy', 'duv']), 'substrings')
   wide = ['ab', 'cd']
   MOVE(wide(2:1:-1), wide_copy)
   call check(all(wide_copy == wide(2:1:-1)), 'wide characters')
   MOVE(words, r8)
   call check_failed()
   MOVE(words, words(:) (2:1))
   call refused('no bytes')

   call h5dtransfer_f(H5S_ALL_F, [1d0, 2d0, 3d0], H5S_ALL_F, i2, e, dst_type=H5T_STD_I16BE)
   call check(all(transfer(i2, i1) == [0, 1, 0, 2, 0, 3]), 'big-endian')

   pairs = [pair(1, 2), pair(3, 4), pair(5, 6)]
   MOVE(pairs(3:1:-1), copies)
   call check(all(copies%b == [6, 4, 2]), 'a derived type')
   MOVE(pairs, r8)
   call refused('name it')
   call h5tcreate_f(H5T_COMPOUND_F, 8_size_t, pair_type, e)
   call h5tinsert_f(pair_type, 'a', 0_size_t, H5T_NATIVE_INTEGER, e)
   call h5tinsert_f(pair_type, 'b', 4_size_t, H5T_NATIVE_INTEGER, e)
   call h5tcreate_f(H5T_COMPOUND_F, 8_size_t, single_type, e)
   call h5tinsert_f(single_type, 'b', 0_size_t, H5T_NATIVE_DOUBLE, e)
   call h5dtransfer_f(H5S_ALL_F, pairs, H5S_ALL_F, singles, e, pair_type, single_type)
   call check(all(nint(singles%b) == [2, 4, 6]), 'compounds')

contains

   ! Closing the string's type must not clear the stack.
   subroutine check_failed()
      if (len(error_text()) == 0) error stop 'the error stack is empty'
      call refused('')
   end subroutine
end program
