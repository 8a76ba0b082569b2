!> H5T: the members of compounds and enumerations, which are numbered from 0.
module h5slab_h5_members
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_conventions
   use h5slab_h5_predefined
   use h5slab_h5_types
   implicit none
   private
   public :: h5tinsert_f, h5tpack_f, h5tget_nmembers_f, h5tget_member_name_f
   public :: h5tget_member_index_f, h5tget_member_offset_f, h5tget_member_class_f
   public :: h5tget_member_type_f, h5tenum_create_f, h5tenum_nameof_f, h5tenum_valueof_f
   public :: h5tget_member_value_f, h5tenum_insert_f

   !> The bytes of an integer, and how many integers hold any value of an enumeration.
   integer, parameter :: integer_bytes = storage_size(0)/8, value_room = 16/integer_bytes

   interface h5tenum_insert_f
      module procedure insert_integer, insert_by_address
   end interface h5tenum_insert_f

   interface
      integer(c_int) function H5Tinsert(type, name, offset, member) bind(C, name='H5Tinsert')
         import
         integer(hid_t), value :: type, member
         character(kind=c_char), intent(in) :: name(*)
         integer(size_t), value :: offset
      end function
      integer(c_int) function H5Tpack(type) bind(C, name='H5Tpack')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tget_nmembers(type) bind(C, name='H5Tget_nmembers')
         import
         integer(hid_t), value :: type
      end function
      type(c_ptr) function H5Tget_member_name(type, number) bind(C, name='H5Tget_member_name')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: number
      end function
      integer(c_int) function H5Tget_member_index(type, name) bind(C, name='H5Tget_member_index')
         import
         integer(hid_t), value :: type
         character(kind=c_char), intent(in) :: name(*)
      end function
      integer(size_t) function H5Tget_member_offset(type, number) bind(C, &
         name='H5Tget_member_offset')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: number
      end function
      integer(c_int) function H5Tget_member_class(type, number) bind(C, name='H5Tget_member_class')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: number
      end function
      integer(hid_t) function H5Tget_member_type(type, number) bind(C, name='H5Tget_member_type')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: number
      end function
      integer(c_int) function H5Tget_member_value(type, number, value) bind(C, &
         name='H5Tget_member_value')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: number
         type(c_ptr), value :: value
      end function
      integer(hid_t) function H5Tenum_create(base) bind(C, name='H5Tenum_create')
         import
         integer(hid_t), value :: base
      end function
      integer(c_int) function H5Tenum_insert(type, name, value) bind(C, name='H5Tenum_insert')
         import
         integer(hid_t), value :: type
         character(kind=c_char), intent(in) :: name(*)
         type(c_ptr), value :: value
      end function
      integer(c_int) function H5Tenum_nameof(type, value, name, size) bind(C, name='H5Tenum_nameof')
         import
         integer(hid_t), value :: type
         type(c_ptr), value :: value
         character(kind=c_char), intent(out) :: name(*)
         integer(size_t), value :: size
      end function
      integer(c_int) function H5Tenum_valueof(type, name, value) bind(C, name='H5Tenum_valueof')
         import
         integer(hid_t), value :: type
         character(kind=c_char), intent(in) :: name(*)
         type(c_ptr), value :: value
      end function
   end interface

contains

   subroutine h5tinsert_f(type_id, name, offset, field_id, hdferr)
      integer(hid_t), intent(in) :: type_id, field_id
      character(*), intent(in) :: name
      integer(size_t), intent(in) :: offset
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tinsert(type_id, c_text(name), offset, field_id))
   end subroutine

   subroutine h5tpack_f(type_id, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tpack(type_id))
   end subroutine

   subroutine h5tget_nmembers_f(type_id, num_members, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: num_members, hdferr
      num_members = H5Tget_nmembers(type_id)
      hdferr = outcome(num_members)
   end subroutine

   subroutine h5tget_member_name_f(type_id, index, member_name, namelen, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: index
      character(*), intent(out) :: member_name
      integer, intent(out) :: namelen, hdferr
      call take_text(H5Tget_member_name(type_id, index), member_name, namelen, hdferr)
   end subroutine

   subroutine h5tget_member_index_f(type_id, name, index, hdferr)
      integer(hid_t), intent(in) :: type_id
      character(*), intent(in) :: name
      integer, intent(out) :: index, hdferr
      index = H5Tget_member_index(type_id, c_text(name))
      hdferr = outcome(index)
   end subroutine

   subroutine h5tget_member_offset_f(type_id, member_no, offset, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: member_no
      integer(size_t), intent(out) :: offset
      integer, intent(out) :: hdferr
      ! C's offset is 0 on failure too, so the class tells whether there is such a member.
      offset = 0
      hdferr = outcome(H5Tget_member_class(type_id, member_no))
      if (hdferr == 0) offset = H5Tget_member_offset(type_id, member_no)
   end subroutine

   subroutine h5tget_member_class_f(type_id, member_no, class, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: member_no
      integer, intent(out) :: class, hdferr
      class = H5Tget_member_class(type_id, member_no)
      hdferr = outcome(class)
   end subroutine

   subroutine h5tget_member_type_f(type_id, field_idx, datatype, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: field_idx
      integer(hid_t), intent(out) :: datatype
      integer, intent(out) :: hdferr
      datatype = H5Tget_member_type(type_id, field_idx)
      hdferr = outcome(datatype)
   end subroutine

   subroutine h5tenum_create_f(parent_id, new_type_id, hdferr)
      integer(hid_t), intent(in) :: parent_id
      integer(hid_t), intent(out) :: new_type_id
      integer, intent(out) :: hdferr
      new_type_id = H5Tenum_create(parent_id)
      hdferr = outcome(new_type_id)
   end subroutine

   subroutine insert_by_address(type_id, name, value, hdferr)
      integer(hid_t), intent(in) :: type_id
      character(*), intent(in) :: name
      type(c_ptr), intent(in) :: value
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tenum_insert(type_id, c_text(name), value))
   end subroutine

   subroutine insert_integer(type_id, name, value, hdferr)
      integer(hid_t), intent(in) :: type_id
      character(*), intent(in) :: name
      integer, intent(in) :: value
      integer, intent(out) :: hdferr
      integer, target :: stored(value_room)
      call store_value('h5tenum_insert_f', type_id, value, stored, hdferr)
      if (hdferr == 0) call insert_by_address(type_id, name, c_loc(stored), hdferr)
   end subroutine

   !> Fails if the name is longer than `namelen`.
   subroutine h5tenum_nameof_f(type_id, value, namelen, name, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: value
      integer(size_t), intent(in) :: namelen
      character(*), intent(out) :: name
      integer, intent(out) :: hdferr
      integer, target :: stored(value_room)
      character(len(name) + 1, c_char) :: c_name
      name = ''
      call store_value('h5tenum_nameof_f', type_id, value, stored, hdferr)
      if (hdferr < 0) return
      hdferr = outcome(H5Tenum_nameof(type_id, c_loc(stored), c_name, max(0_size_t, min(namelen, &
         len(name, size_t))) + 1))
      if (hdferr == 0) name = c_name(:index(c_name, c_null_char) - 1)
   end subroutine

   subroutine h5tenum_valueof_f(type_id, name, value, hdferr)
      integer(hid_t), intent(in) :: type_id
      character(*), intent(in) :: name
      integer, intent(out) :: value, hdferr
      integer, target :: stored(value_room)
      call check_value_size('h5tenum_valueof_f', type_id, hdferr)
      if (hdferr == 0) hdferr = outcome(H5Tenum_valueof(type_id, c_text(name), c_loc(stored)))
      if (hdferr == 0) call load_value('h5tenum_valueof_f', type_id, stored, value, hdferr)
   end subroutine

   subroutine h5tget_member_value_f(type_id, member_no, value, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: member_no
      integer, intent(out) :: value, hdferr
      integer, target :: stored(value_room)
      call check_value_size('h5tget_member_value_f', type_id, hdferr)
      if (hdferr == 0) hdferr = outcome(H5Tget_member_value(type_id, member_no, c_loc(stored)))
      if (hdferr == 0) call load_value('h5tget_member_value_f', type_id, stored, value, hdferr)
   end subroutine

   subroutine check_value_size(caller, type_id, hdferr)
      character(*), intent(in) :: caller
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: hdferr
      integer(size_t) :: bytes
      call h5tget_size_f(type_id, bytes, hdferr)
      if (bytes > value_room*integer_bytes) hdferr = refusal(caller, 'the type has over 16 bytes')
   end subroutine

   !> An integer as a value of the enumeration.
   subroutine store_value(caller, type_id, value, stored, hdferr)
      character(*), intent(in) :: caller
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: value
      integer, intent(out) :: stored(value_room), hdferr
      integer :: back(value_room)
      stored = 0
      stored(1) = value
      call check_value_size(caller, type_id, hdferr)
      if (hdferr == 0) call convert_value(type_id, .true., stored, hdferr)
      back = stored
      if (hdferr == 0) call convert_value(type_id, .false., back, hdferr)
      if (hdferr == 0 .and. back(1) /= value) hdferr = refusal(caller, 'the type cannot hold value')
   end subroutine

   !> A value of the enumeration as an integer.
   subroutine load_value(caller, type_id, stored, value, hdferr)
      character(*), intent(in) :: caller
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: stored(value_room)
      integer, intent(out) :: value, hdferr
      integer(c_int64_t), target :: wide(2)
      integer(size_t) :: bytes
      value = stored(1)
      call h5tget_size_f(type_id, bytes, hdferr)
      if (bytes == integer_bytes) return
      wide = transfer(stored, wide)
      call h5tconvert_f(type_id, H5T_NATIVE_INT64, 1_size_t, c_loc(wide), hdferr)
      if (hdferr < 0) return
      if (wide(1) > huge(value) .or. wide(1) + 1 < -huge(value)) then
         hdferr = refusal(caller, 'an integer cannot hold the value')
      else
         value = int(wide(1))
      end if
   end subroutine

   !> HDF5 takes an integer's bytes as they are, so we do when the sizes agree, whatever the order.
   subroutine convert_value(type_id, to_enumeration, value, hdferr)
      integer(hid_t), intent(in) :: type_id
      logical, intent(in) :: to_enumeration
      integer, intent(inout), target :: value(value_room)
      integer, intent(out) :: hdferr
      integer(hid_t) :: base
      integer(size_t) :: bytes
      integer :: closed
      call h5tget_size_f(type_id, bytes, hdferr)
      if (bytes == integer_bytes) return
      call h5tget_super_f(type_id, base, hdferr)
      if (hdferr < 0) return
      call h5tconvert_f(merge(H5T_NATIVE_INT, base, to_enumeration), &
         merge(base, H5T_NATIVE_INT, to_enumeration), 1_size_t, c_loc(value), hdferr)
      call h5tclose_f(base, closed)
   end subroutine
end module h5slab_h5_members
