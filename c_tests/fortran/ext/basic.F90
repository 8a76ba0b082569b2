! Selections and types taken apart into basic elements.
#include "checks.inc"
module kept_runs
   use checks
   implicit none

   type(h5slab_basic_run_t), allocatable :: kept(:)

contains

   ! Keeps the runs, and returns the integer at op_data.
   integer(c_int) function keep(runs, num_runs, op_data) bind(C)
      integer(c_size_t), value :: num_runs
      type(h5slab_basic_run_t), intent(in) :: runs(num_runs)
      type(c_ptr), value :: op_data
      integer(c_int), pointer :: answer

      kept = [kept, runs]
      call c_f_pointer(op_data, answer)
      keep = answer
   end function
end module

program basic
   use kept_runs
   implicit none

   integer(hid_t) :: triple, record, found, pairs
   integer(c_int64_t) :: count, position
   integer(c_int), target :: answer
   logical :: uniform, same

   call start()
   call h5tarray_create_f(H5T_IEEE_F32LE, 1, [3_hsize_t], triple, e)
   call h5slab_basic_count_f(space([100000, 100000]), triple, count, uniform, e, found)
   call check(uniform .and. count == 30000000000_c_int64_t, 'a count past 2^32')
   call h5tequal_f(found, H5T_IEEE_F32LE, same, e)
   call check(same, 'the basic type')
   call h5tclose_f(found, e)

   call h5tcreate_f(H5T_COMPOUND_F, 16_size_t, record, e)
   call h5tinsert_f(record, 'place', 0_size_t, triple, e)
   call h5tinsert_f(record, 'tag', 14_size_t, H5T_STD_I16LE, e)
   pairs = space([4, 5], [1, 2], [2, 1])
   call h5slab_basic_count_f(pairs, record, count, uniform, e)
   call check(.not. uniform .and. count == 8, 'a mixed count')

   allocate (kept(0))
   position = 0
   answer = 5
   call h5slab_basic_runs_f(pairs, record, 3, keep, c_loc(answer), e, position)
   if (e /= 5 .or. position /= 7 .or. size(kept) /= 3) call fail('the walk did not stop')
   answer = 0
   call h5slab_basic_runs_f(pairs, record, 3, keep, c_loc(answer), e, position)
   call check(position == 8 .and. size(kept) == 4, 'a resumed walk')
   call check(all(kept%offset == [144, 158, 160, 174]) .and. all(kept%count == [3, 1, 3, 1]), 'runs')
   call h5slab_basic_runs_f(pairs, triple, 3, keep, c_loc(answer), e)
   call check(size(kept) == 5 .and. kept(5)%offset == 108 .and. kept(5)%count == 6, 'a joined run')

   call h5slab_basic_runs_f(pairs, record, -1, keep, c_loc(answer), e)
   call refused('max_runs')
   call h5slab_basic_count_f(record, record, count, uniform, e)
   call refused('dataspace')
end program
