!> H5T: the properties of numbers, strings and opaque types.
module h5slab_h5_atomic_types
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_conventions
   implicit none
   private
   public :: h5tget_order_f, h5tset_order_f, h5tget_precision_f, h5tset_precision_f
   public :: h5tget_offset_f, h5tset_offset_f, h5tget_sign_f, h5tset_sign_f, h5tget_ebias_f
   public :: h5tset_ebias_f, h5tget_norm_f, h5tset_norm_f, h5tget_inpad_f, h5tset_inpad_f
   public :: h5tget_cset_f, h5tset_cset_f, h5tget_strpad_f, h5tset_strpad_f, h5tget_pad_f
   public :: h5tset_pad_f, h5tget_fields_f, h5tset_fields_f, h5tis_variable_str_f, h5tget_tag_f
   public :: h5tset_tag_f

   interface
      integer(c_int) function H5Tget_order(type) bind(C, name='H5Tget_order')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_order(type, order) bind(C, name='H5Tset_order')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: order
      end function
      integer(size_t) function H5Tget_precision(type) bind(C, name='H5Tget_precision')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_precision(type, precision) bind(C, name='H5Tset_precision')
         import
         integer(hid_t), value :: type
         integer(size_t), value :: precision
      end function
      integer(c_int) function H5Tget_offset(type) bind(C, name='H5Tget_offset')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_offset(type, offset) bind(C, name='H5Tset_offset')
         import
         integer(hid_t), value :: type
         integer(size_t), value :: offset
      end function
      integer(c_int) function H5Tget_sign(type) bind(C, name='H5Tget_sign')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_sign(type, sign) bind(C, name='H5Tset_sign')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: sign
      end function
      integer(size_t) function H5Tget_ebias(type) bind(C, name='H5Tget_ebias')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_ebias(type, ebias) bind(C, name='H5Tset_ebias')
         import
         integer(hid_t), value :: type
         integer(size_t), value :: ebias
      end function
      integer(c_int) function H5Tget_norm(type) bind(C, name='H5Tget_norm')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_norm(type, norm) bind(C, name='H5Tset_norm')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: norm
      end function
      integer(c_int) function H5Tget_inpad(type) bind(C, name='H5Tget_inpad')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_inpad(type, padtype) bind(C, name='H5Tset_inpad')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: padtype
      end function
      integer(c_int) function H5Tget_cset(type) bind(C, name='H5Tget_cset')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_cset(type, cset) bind(C, name='H5Tset_cset')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: cset
      end function
      integer(c_int) function H5Tget_strpad(type) bind(C, name='H5Tget_strpad')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_strpad(type, strpad) bind(C, name='H5Tset_strpad')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: strpad
      end function
      integer(c_int) function H5Tget_pad(type, lsbpad, msbpad) bind(C, name='H5Tget_pad')
         import
         integer(hid_t), value :: type
         integer(c_int), intent(out) :: lsbpad, msbpad
      end function
      integer(c_int) function H5Tset_pad(type, lsbpad, msbpad) bind(C, name='H5Tset_pad')
         import
         integer(hid_t), value :: type
         integer(c_int), value :: lsbpad, msbpad
      end function
      integer(c_int) function H5Tget_fields(type, spos, epos, esize, mpos, msize) bind(C, &
         name='H5Tget_fields')
         import
         integer(hid_t), value :: type
         integer(size_t), intent(out) :: spos, epos, esize, mpos, msize
      end function
      integer(c_int) function H5Tset_fields(type, spos, epos, esize, mpos, msize) bind(C, &
         name='H5Tset_fields')
         import
         integer(hid_t), value :: type
         integer(size_t), value :: spos, epos, esize, mpos, msize
      end function
      integer(c_int) function H5Tis_variable_str(type) bind(C, name='H5Tis_variable_str')
         import
         integer(hid_t), value :: type
      end function
      type(c_ptr) function H5Tget_tag(type) bind(C, name='H5Tget_tag')
         import
         integer(hid_t), value :: type
      end function
      integer(c_int) function H5Tset_tag(type, tag) bind(C, name='H5Tset_tag')
         import
         integer(hid_t), value :: type
         character(kind=c_char), intent(in) :: tag(*)
      end function
   end interface

contains

   subroutine h5tget_order_f(type_id, order, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: order, hdferr
      order = H5Tget_order(type_id)
      hdferr = outcome(order)
   end subroutine

   subroutine h5tset_order_f(type_id, order, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: order
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_order(type_id, order))
   end subroutine

   subroutine h5tget_precision_f(type_id, precision, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(out) :: precision
      integer, intent(out) :: hdferr
      precision = H5Tget_precision(type_id)
      hdferr = merge(-1, 0, precision == 0)
   end subroutine

   subroutine h5tset_precision_f(type_id, precision, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(in) :: precision
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_precision(type_id, precision))
   end subroutine

   subroutine h5tget_offset_f(type_id, offset, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(out) :: offset
      integer, intent(out) :: hdferr
      offset = H5Tget_offset(type_id)
      hdferr = outcome(offset)
   end subroutine

   subroutine h5tset_offset_f(type_id, offset, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(in) :: offset
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_offset(type_id, offset))
   end subroutine

   subroutine h5tget_sign_f(type_id, sign, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: sign, hdferr
      sign = H5Tget_sign(type_id)
      hdferr = outcome(sign)
   end subroutine

   subroutine h5tset_sign_f(type_id, sign, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: sign
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_sign(type_id, sign))
   end subroutine

   subroutine h5tget_ebias_f(type_id, ebias, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(out) :: ebias
      integer, intent(out) :: hdferr
      ebias = H5Tget_ebias(type_id)
      hdferr = merge(-1, 0, ebias == 0)
   end subroutine

   subroutine h5tset_ebias_f(type_id, ebias, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(in) :: ebias
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_ebias(type_id, ebias))
   end subroutine

   subroutine h5tget_norm_f(type_id, norm, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: norm, hdferr
      norm = H5Tget_norm(type_id)
      hdferr = outcome(norm)
   end subroutine

   subroutine h5tset_norm_f(type_id, norm, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: norm
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_norm(type_id, norm))
   end subroutine

   subroutine h5tget_inpad_f(type_id, padtype, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: padtype, hdferr
      padtype = H5Tget_inpad(type_id)
      hdferr = outcome(padtype)
   end subroutine

   subroutine h5tset_inpad_f(type_id, padtype, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: padtype
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_inpad(type_id, padtype))
   end subroutine

   subroutine h5tget_cset_f(type_id, cset, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: cset, hdferr
      cset = H5Tget_cset(type_id)
      hdferr = outcome(cset)
   end subroutine

   subroutine h5tset_cset_f(type_id, cset, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: cset
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_cset(type_id, cset))
   end subroutine

   subroutine h5tget_strpad_f(type_id, strpad, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: strpad, hdferr
      strpad = H5Tget_strpad(type_id)
      hdferr = outcome(strpad)
   end subroutine

   subroutine h5tset_strpad_f(type_id, strpad, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: strpad
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_strpad(type_id, strpad))
   end subroutine

   subroutine h5tget_pad_f(type_id, lsbpad, msbpad, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(out) :: lsbpad, msbpad, hdferr
      hdferr = outcome(H5Tget_pad(type_id, lsbpad, msbpad))
   end subroutine

   subroutine h5tset_pad_f(type_id, lsbpad, msbpad, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer, intent(in) :: lsbpad, msbpad
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_pad(type_id, lsbpad, msbpad))
   end subroutine

   subroutine h5tget_fields_f(type_id, spos, epos, esize, mpos, msize, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(out) :: spos, epos, esize, mpos, msize
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tget_fields(type_id, spos, epos, esize, mpos, msize))
   end subroutine

   subroutine h5tset_fields_f(type_id, spos, epos, esize, mpos, msize, hdferr)
      integer(hid_t), intent(in) :: type_id
      integer(size_t), intent(in) :: spos, epos, esize, mpos, msize
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_fields(type_id, spos, epos, esize, mpos, msize))
   end subroutine

   subroutine h5tis_variable_str_f(type_id, status, hdferr)
      integer(hid_t), intent(in) :: type_id
      logical, intent(out) :: status
      integer, intent(out) :: hdferr
      call answer(H5Tis_variable_str(type_id), status, hdferr)
   end subroutine

   subroutine h5tget_tag_f(type_id, tag, taglen, hdferr)
      integer(hid_t), intent(in) :: type_id
      character(*), intent(out) :: tag
      integer, intent(out) :: taglen, hdferr
      call take_text(H5Tget_tag(type_id), tag, taglen, hdferr)
   end subroutine

   subroutine h5tset_tag_f(type_id, tag, hdferr)
      integer(hid_t), intent(in) :: type_id
      character(*), intent(in) :: tag
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Tset_tag(type_id, c_text(tag)))
   end subroutine
end module h5slab_h5_atomic_types
