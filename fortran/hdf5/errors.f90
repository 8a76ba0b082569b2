!> H5E: error stacks, classes and messages.
module h5slab_h5_errors
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_conventions
   implicit none
   private
   public :: h5eclear_f, h5eset_auto_f, h5ewalk_f, h5eget_num_f, h5epop_f, h5epush_f
   public :: h5ecreate_stack_f, h5eclose_stack_f, h5eget_current_stack_f, h5eset_current_stack_f
   public :: h5eappend_stack_f, h5eregister_class_f, h5eunregister_class_f, h5ecreate_msg_f
   public :: h5eclose_msg_f, h5eget_class_name_f, h5eget_msg_f, h5eget_major_f, h5eget_minor_f
   public :: h5eprint_f

   interface h5eprint_f
      module procedure print_default_stack, print_stack
   end interface h5eprint_f

   interface
      integer(c_int) function H5Eclear2(stack) bind(C, name='H5Eclear2')
         import
         integer(hid_t), value :: stack
      end function
      integer(c_int) function H5Eprint2(stack, stream) bind(C, name='H5Eprint2')
         import
         integer(hid_t), value :: stack
         type(c_ptr), value :: stream
      end function
      integer(c_int) function append_errors(stack, path) bind(C, &
         name='h5slab_fortran_append_errors')
         import
         integer(hid_t), value :: stack
         character(kind=c_char), intent(in) :: path(*)
      end function
      integer(c_int) function H5Eset_auto2(stack, handler, data) bind(C, name='H5Eset_auto2')
         import
         integer(hid_t), value :: stack
         type(c_funptr), value :: handler
         type(c_ptr), value :: data
      end function
      integer(c_int) function H5Ewalk2(stack, direction, visit, data) bind(C, name='H5Ewalk2')
         import
         integer(hid_t), value :: stack
         integer(c_int), value :: direction
         type(c_funptr), value :: visit
         type(c_ptr), value :: data
      end function
      integer(size_t) function H5Eget_num(stack) bind(C, name='H5Eget_num')
         import
         integer(hid_t), value :: stack
      end function
      integer(c_int) function H5Epop(stack, count) bind(C, name='H5Epop')
         import
         integer(hid_t), value :: stack
         integer(size_t), value :: count
      end function
      integer(c_int) function push_error(stack, file, func, line, class, major, minor, text) &
         bind(C, name='h5slab_fortran_push_error')
         import
         integer(hid_t), value :: stack, class, major, minor
         character(kind=c_char), intent(in) :: file(*), func(*), text(*)
         integer(c_int), value :: line
      end function
      integer(hid_t) function H5Ecreate_stack() bind(C, name='H5Ecreate_stack')
         import
      end function
      integer(c_int) function H5Eclose_stack(stack) bind(C, name='H5Eclose_stack')
         import
         integer(hid_t), value :: stack
      end function
      integer(hid_t) function H5Eget_current_stack() bind(C, name='H5Eget_current_stack')
         import
      end function
      integer(c_int) function H5Eset_current_stack(stack) bind(C, name='H5Eset_current_stack')
         import
         integer(hid_t), value :: stack
      end function
      integer(c_int) function H5Eappend_stack(destination, source, close_source) bind(C, &
         name='H5Eappend_stack')
         import
         integer(hid_t), value :: destination, source
         logical(c_bool), value :: close_source
      end function
      integer(hid_t) function H5Eregister_class(name, library, version) bind(C, &
         name='H5Eregister_class')
         import
         character(kind=c_char), intent(in) :: name(*), library(*), version(*)
      end function
      integer(c_int) function H5Eunregister_class(class) bind(C, name='H5Eunregister_class')
         import
         integer(hid_t), value :: class
      end function
      integer(size_t) function H5Eget_class_name(class, name, size) bind(C, &
         name='H5Eget_class_name')
         import
         integer(hid_t), value :: class
         character(kind=c_char), intent(out) :: name(*)
         integer(size_t), value :: size
      end function
      integer(hid_t) function H5Ecreate_msg(class, type, text) bind(C, name='H5Ecreate_msg')
         import
         integer(hid_t), value :: class
         integer(c_int), value :: type
         character(kind=c_char), intent(in) :: text(*)
      end function
      integer(c_int) function H5Eclose_msg(message) bind(C, name='H5Eclose_msg')
         import
         integer(hid_t), value :: message
      end function
      integer(size_t) function H5Eget_msg(message, type, text, size) bind(C, name='H5Eget_msg')
         import
         integer(hid_t), value :: message
         integer(c_int), intent(out) :: type
         character(kind=c_char), intent(out) :: text(*)
         integer(size_t), value :: size
      end function
      type(c_ptr) function H5Eget_major(message) bind(C, name='H5Eget_major')
         import
         integer(hid_t), value :: message
      end function
      type(c_ptr) function H5Eget_minor(message) bind(C, name='H5Eget_minor')
         import
         integer(hid_t), value :: message
      end function
   end interface

contains

   pure integer(hid_t) function stack_or_default(stack)
      integer(hid_t), intent(in), optional :: stack
      stack_or_default = H5E_DEFAULT_F
      if (present(stack)) stack_or_default = stack
   end function

   subroutine h5eclear_f(hdferr, estack_id)
      integer, intent(out) :: hdferr
      integer(hid_t), intent(in), optional :: estack_id
      hdferr = outcome(H5Eclear2(stack_or_default(estack_id)))
   end subroutine

   subroutine print_default_stack(hdferr, name)
      integer, intent(out) :: hdferr
      character(*), intent(in), optional :: name
      call print_stack(H5E_DEFAULT_F, hdferr, name)
   end subroutine

   !> Appends to the file `name`, or else writes to standard error.
   subroutine print_stack(err_stack, hdferr, name)
      integer(hid_t), intent(in) :: err_stack
      integer, intent(out) :: hdferr
      character(*), intent(in), optional :: name
      if (present(name)) then
         hdferr = outcome(append_errors(err_stack, c_text(name)))
      else
         hdferr = outcome(H5Eprint2(err_stack, c_null_ptr))
      end if
   end subroutine

   !> A `printflag` of 0 turns the automatic report off; 1 turns it on, through `func` if given.
   subroutine h5eset_auto_f(printflag, hdferr, estack_id, func, client_data)
      integer, intent(in) :: printflag
      integer, intent(out) :: hdferr
      integer(hid_t), intent(in), optional :: estack_id
      type(c_funptr), intent(in), optional :: func
      type(c_ptr), intent(in), optional :: client_data
      type(c_funptr) :: handler
      type(c_ptr) :: data
      if (printflag /= 0 .and. printflag /= 1) then
         hdferr = refusal('h5eset_auto_f', 'printflag is neither 0 nor 1')
         return
      end if
      handler = c_null_funptr
      data = c_null_ptr
      if (printflag == 1 .and. present(func)) then
         handler = func
         if (present(client_data)) data = client_data
      else if (printflag == 1) then
         handler = c_funloc(H5Eprint2)
      end if
      hdferr = outcome(H5Eset_auto2(stack_or_default(estack_id), handler, data))
   end subroutine

   subroutine h5ewalk_f(err_stack, direction, op, op_data, hdferr)
      integer(hid_t), intent(in) :: err_stack
      integer, intent(in) :: direction
      type(c_funptr), intent(in) :: op
      type(c_ptr), intent(in) :: op_data
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Ewalk2(err_stack, direction, op, op_data))
   end subroutine

   subroutine h5eget_num_f(error_stack_id, count, hdferr)
      integer(hid_t), intent(in) :: error_stack_id
      integer(size_t), intent(out) :: count
      integer, intent(out) :: hdferr
      count = H5Eget_num(error_stack_id)
      hdferr = outcome(count)
   end subroutine

   subroutine h5epop_f(err_stack_id, count, hdferr)
      integer(hid_t), intent(in) :: err_stack_id
      integer(size_t), intent(in) :: count
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Epop(err_stack_id, count))
   end subroutine

   !> Each `%s` in `msg` stands for the next of the arguments. All other text is taken as it is.
   subroutine h5epush_f(err_stack, file, func, line, cls_id, maj_id, min_id, msg, hdferr, arg1, &
      arg2, arg3, arg4, arg5, arg6, arg7, arg8, arg9, arg10, arg11, arg12, arg13, arg14, arg15, &
      arg16, arg17, arg18, arg19, arg20)
      integer(hid_t), intent(in) :: err_stack, cls_id, maj_id, min_id
      character(*), intent(in) :: file, func, msg
      integer, intent(in) :: line
      integer, intent(out) :: hdferr
      character(*), intent(in), optional :: arg1, arg2, arg3, arg4, arg5, arg6, arg7, arg8, &
         arg9, arg10, arg11, arg12, arg13, arg14, arg15, arg16, arg17, arg18, arg19, arg20
      character(:), allocatable :: text
      integer :: done
      text = ''
      done = 0
      call fill(arg1); call fill(arg2); call fill(arg3); call fill(arg4)
      call fill(arg5); call fill(arg6); call fill(arg7); call fill(arg8)
      call fill(arg9); call fill(arg10); call fill(arg11); call fill(arg12)
      call fill(arg13); call fill(arg14); call fill(arg15); call fill(arg16)
      call fill(arg17); call fill(arg18); call fill(arg19); call fill(arg20)
      hdferr = outcome(push_error(err_stack, c_text(file), c_text(func), line, cls_id, maj_id, &
         min_id, c_text(text//msg(done + 1:))))
   contains
      subroutine fill(argument)
         character(*), intent(in), optional :: argument
         integer :: at, length
         at = index(msg(done + 1:), '%s')
         if (at == 0 .or. .not. present(argument)) return
         ! HDF5 needs its arguments to end with a null, so programs add one.
         length = index(c_text(argument), c_null_char) - 1
         text = text//msg(done + 1:done + at - 1)//argument(:length)
         done = done + at + 1
      end subroutine
   end subroutine

   subroutine h5ecreate_stack_f(err_stack_id, hdferr)
      integer(hid_t), intent(out) :: err_stack_id
      integer, intent(out) :: hdferr
      err_stack_id = H5Ecreate_stack()
      hdferr = outcome(err_stack_id)
   end subroutine

   subroutine h5eclose_stack_f(err_stack_id, hdferr)
      integer(hid_t), intent(in) :: err_stack_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Eclose_stack(err_stack_id))
   end subroutine

   subroutine h5eget_current_stack_f(err_stack_id, hdferr)
      integer(hid_t), intent(out) :: err_stack_id
      integer, intent(out) :: hdferr
      err_stack_id = H5Eget_current_stack()
      hdferr = outcome(err_stack_id)
   end subroutine

   subroutine h5eset_current_stack_f(err_stack_id, hdferr)
      integer(hid_t), intent(in) :: err_stack_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Eset_current_stack(err_stack_id))
   end subroutine

   subroutine h5eappend_stack_f(dst_stack_id, src_stack_id, close_source_stack, hdferr)
      integer(hid_t), intent(in) :: dst_stack_id, src_stack_id
      logical, intent(in) :: close_source_stack
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Eappend_stack(dst_stack_id, src_stack_id, logical(close_source_stack, &
         c_bool)))
   end subroutine

   subroutine h5eregister_class_f(cls_name, lib_name, version, class_id, hdferr)
      character(*), intent(in) :: cls_name, lib_name, version
      integer(hid_t), intent(out) :: class_id
      integer, intent(out) :: hdferr
      class_id = H5Eregister_class(c_text(cls_name), c_text(lib_name), c_text(version))
      hdferr = outcome(class_id)
   end subroutine

   subroutine h5eunregister_class_f(class_id, hdferr)
      integer(hid_t), intent(in) :: class_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Eunregister_class(class_id))
   end subroutine

   subroutine h5ecreate_msg_f(class_id, msg_type, msg, err_id, hdferr)
      integer(hid_t), intent(in) :: class_id
      integer, intent(in) :: msg_type
      character(*), intent(in) :: msg
      integer(hid_t), intent(out) :: err_id
      integer, intent(out) :: hdferr
      err_id = H5Ecreate_msg(class_id, msg_type, c_text(msg))
      hdferr = outcome(err_id)
   end subroutine

   subroutine h5eclose_msg_f(err_id, hdferr)
      integer(hid_t), intent(in) :: err_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Eclose_msg(err_id))
   end subroutine

   subroutine h5eget_class_name_f(class_id, name, hdferr, size)
      integer(hid_t), intent(in) :: class_id
      ! No intent, so that a call that only asks for the size can give "".
      character(*) :: name
      integer, intent(out) :: hdferr
      integer(size_t), intent(inout), optional :: size
      character(len(name) + 1, c_char) :: c_name
      integer(size_t) :: length
      length = H5Eget_class_name(class_id, c_name, len(c_name, size_t))
      call give_text(c_name, length, name, hdferr, size)
   end subroutine

   subroutine h5eget_msg_f(msg_id, msg_type, msg, hdferr, msg_size)
      integer(hid_t), intent(in) :: msg_id
      integer, intent(out) :: msg_type, hdferr
      ! No intent, as for the name of a class.
      character(*) :: msg
      integer(size_t), intent(inout), optional :: msg_size
      character(len(msg) + 1, c_char) :: c_msg
      integer(size_t) :: length
      length = H5Eget_msg(msg_id, msg_type, c_msg, len(c_msg, size_t))
      call give_text(c_msg, length, msg, hdferr, msg_size)
   end subroutine

   !> `limit` bounds the characters given, and becomes the whole length. With 0, `text` is kept.
   subroutine give_text(c_string, length, text, hdferr, limit)
      character(*), intent(in) :: c_string
      integer(size_t), intent(in) :: length
      character(*), intent(inout) :: text
      integer, intent(out) :: hdferr
      integer(size_t), intent(inout), optional :: limit
      integer(size_t) :: wanted
      hdferr = outcome(length)
      if (hdferr < 0) return
      wanted = len(text, size_t)
      if (present(limit)) then
         wanted = min(wanted, limit)
         limit = length
      end if
      if (wanted > 0) text = c_string(:min(wanted, length))
   end subroutine

   subroutine h5eget_major_f(error_no, name, namelen, hdferr)
      integer(hid_t), intent(in) :: error_no
      character(*), intent(out) :: name
      integer(size_t), intent(in) :: namelen
      integer, intent(out) :: hdferr
      integer :: length
      name = ''
      call take_text(H5Eget_major(error_no), name(:min(namelen, len(name, size_t))), length, hdferr)
   end subroutine

   subroutine h5eget_minor_f(error_no, name, hdferr)
      integer(hid_t), intent(in) :: error_no
      character(*), intent(out) :: name
      integer, intent(out) :: hdferr
      integer :: length
      call take_text(H5Eget_minor(error_no), name, length, hdferr)
   end subroutine
end module h5slab_h5_errors
