! Controls and counters, by name.
#include "checks.inc"
program variables
   use, intrinsic :: iso_fortran_env, only: int64
   use checks
   implicit none

   character(20) :: name, text
   character(3) :: short
   character(:), allocatable :: description
   integer :: threads, a(3), b(3)
   integer(int64) :: wide
   integer(hid_t) :: plan

   call start()
   name = 'threads'
   call h5slab_cvar_write_f(name, 3, e)
   call check(e == 0, 'setting a name with trailing blanks')
   call h5slab_cvar_read_f('threads', threads, e)
   call check(threads == 3, 'an integer')
   call h5slab_cvar_read_f('threads', text, e)
   call check(text == '3', 'a number as text')

   text = 'portable'
   call h5slab_cvar_write_f('simd', text, e)
   call h5slab_cvar_read_f('simd', threads, e)
   call check(threads == 0, 'a word as a number')
   call h5slab_cvar_read_f('simd', text(3:10), e)
   call check(text == 'poportable', 'a word that just fits')
   a = [1, 2, 3]
   call h5dplan_create_f(H5S_ALL_F, a, H5S_ALL_F, b, plan, e)
   call h5slab_plan_describe_f(plan, description, e)
   call check(index(description, 'portable') > 0, 'the effect of a control')

   call h5slab_cvar_write_f('selection_bytes', 2_int64**33, e)
   call h5slab_cvar_read_f('selection_bytes', wide, e)
   call check(wide == 2_int64**33, 'a long integer')

   call h5slab_cvar_read_f('selection_bytes', threads, e)
   call refused('selection_bytes is 8589934592, too large for a value of 32 bits')
   call h5slab_cvar_read_f('simd', short, e)
   call refused('simd is "portable", which is longer than value')
   call h5slab_cvar_write_f('threads', -1, e)
   call refused('threads cannot be "-1": it accepts a whole number from 1 to 1024')
   call h5slab_cvar_write_f('simd', 'fast', e)
   call refused('simd cannot be "fast"')
   call h5slab_cvar_write_f('thread', 2, e)
   call refused('no control has the name "thread"')
   call h5slab_cvar_write_f('', '2', e)
   call refused('no control has the name ""')
   call h5slab_cvar_read_f('calls', threads, e)
   call refused('no control has the name "calls"')
   call h5slab_cvar_read_f('Simd', text, e)
   call refused('no control has the name "Simd"')
   call h5slab_cvar_read_f('threads', threads, e)
   call check(threads == 3, 'what the refusals leave')

   call h5dtransfer_f(H5S_ALL_F, a, H5S_ALL_F, b, e)
   call h5slab_pvar_reset_f('bytes_moved', e)
   call check(e == 0, 'a reset')
   call h5dtransfer_f(H5S_ALL_F, a(:2), H5S_ALL_F, b(:2), e)
   call h5slab_pvar_read_f('bytes_moved', wide, e)
   call check(wide == 8, 'a counter')
   call h5slab_pvar_reset_f('open_ids', e)
   call refused('open_ids')
   call h5slab_pvar_read_f('threads', wide, e)
   call refused('no counter has the name "threads"')
   call h5slab_pvar_reset_f('threads', e)
   call refused('no counter has the name "threads"')
end program
