!> H5P: transfer and file access property lists.
module h5slab_h5_properties
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_conventions
   implicit none
   private
   public :: h5pcreate_f, h5pcopy_f, h5pclose_f, h5pequal_f, h5pget_class_f, h5pisa_class_f
   public :: h5pclose_class_f, h5pset_libver_bounds_f, h5pget_libver_bounds_f, h5pset_buffer_f
   public :: h5pget_buffer_f, h5pset_hyper_vector_size_f, h5pget_hyper_vector_size_f
   public :: h5pset_preserve_f, h5pget_preserve_f

   interface
      integer(hid_t) function H5Pcreate(class) bind(C, name='H5Pcreate')
         import
         integer(hid_t), value :: class
      end function
      integer(hid_t) function H5Pcopy(list) bind(C, name='H5Pcopy')
         import
         integer(hid_t), value :: list
      end function
      integer(c_int) function H5Pclose(list) bind(C, name='H5Pclose')
         import
         integer(hid_t), value :: list
      end function
      integer(c_int) function H5Pequal(first, second) bind(C, name='H5Pequal')
         import
         integer(hid_t), value :: first, second
      end function
      integer(hid_t) function H5Pget_class(list) bind(C, name='H5Pget_class')
         import
         integer(hid_t), value :: list
      end function
      integer(c_int) function H5Pisa_class(list, class) bind(C, name='H5Pisa_class')
         import
         integer(hid_t), value :: list, class
      end function
      integer(c_int) function H5Pclose_class(class) bind(C, name='H5Pclose_class')
         import
         integer(hid_t), value :: class
      end function
      integer(c_int) function H5Pset_libver_bounds(list, low, high) bind(C, &
         name='H5Pset_libver_bounds')
         import
         integer(hid_t), value :: list
         integer(c_int), value :: low, high
      end function
      integer(c_int) function H5Pget_libver_bounds(list, low, high) bind(C, &
         name='H5Pget_libver_bounds')
         import
         integer(hid_t), value :: list
         integer(c_int), intent(out) :: low, high
      end function
      integer(c_int) function H5Pset_buffer(list, size, conversion, background) bind(C, &
         name='H5Pset_buffer')
         import
         integer(hid_t), value :: list
         integer(size_t), value :: size
         type(c_ptr), value :: conversion, background
      end function
      integer(size_t) function H5Pget_buffer(list, conversion, background) bind(C, &
         name='H5Pget_buffer')
         import
         integer(hid_t), value :: list
         type(c_ptr), value :: conversion, background
      end function
      integer(c_int) function H5Pset_hyper_vector_size(list, size) bind(C, &
         name='H5Pset_hyper_vector_size')
         import
         integer(hid_t), value :: list
         integer(size_t), value :: size
      end function
      integer(c_int) function H5Pget_hyper_vector_size(list, size) bind(C, &
         name='H5Pget_hyper_vector_size')
         import
         integer(hid_t), value :: list
         integer(size_t), intent(out) :: size
      end function
      integer(c_int) function H5Pset_preserve(list, flag) bind(C, name='H5Pset_preserve')
         import
         integer(hid_t), value :: list
         logical(c_bool), value :: flag
      end function
      integer(c_int) function H5Pget_preserve(list) bind(C, name='H5Pget_preserve')
         import
         integer(hid_t), value :: list
      end function
   end interface

contains

   subroutine h5pcreate_f(class, prp_id, hdferr)
      integer(hid_t), intent(in) :: class
      integer(hid_t), intent(out) :: prp_id
      integer, intent(out) :: hdferr
      prp_id = H5Pcreate(class)
      hdferr = outcome(prp_id)
   end subroutine

   subroutine h5pcopy_f(prp_id, new_prp_id, hdferr)
      integer(hid_t), intent(in) :: prp_id
      integer(hid_t), intent(out) :: new_prp_id
      integer, intent(out) :: hdferr
      new_prp_id = H5Pcopy(prp_id)
      hdferr = outcome(new_prp_id)
   end subroutine

   subroutine h5pclose_f(prp_id, hdferr)
      integer(hid_t), intent(in) :: prp_id
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Pclose(prp_id))
   end subroutine

   subroutine h5pequal_f(plist1_id, plist2_id, flag, hdferr)
      integer(hid_t), intent(in) :: plist1_id, plist2_id
      logical, intent(out) :: flag
      integer, intent(out) :: hdferr
      call answer(H5Pequal(plist1_id, plist2_id), flag, hdferr)
   end subroutine

   subroutine h5pget_class_f(prp_id, classtype, hdferr)
      integer(hid_t), intent(in) :: prp_id
      integer(hid_t), intent(out) :: classtype
      integer, intent(out) :: hdferr
      classtype = H5Pget_class(prp_id)
      hdferr = outcome(classtype)
   end subroutine

   subroutine h5pisa_class_f(plist, pclass, flag, hdferr)
      integer(hid_t), intent(in) :: plist, pclass
      logical, intent(out) :: flag
      integer, intent(out) :: hdferr
      call answer(H5Pisa_class(plist, pclass), flag, hdferr)
   end subroutine

   subroutine h5pclose_class_f(class, hdferr)
      integer(hid_t), intent(in) :: class
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Pclose_class(class))
   end subroutine

   subroutine h5pset_libver_bounds_f(fapl_id, low, high, hdferr)
      integer(hid_t), intent(in) :: fapl_id
      integer, intent(in) :: low, high
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Pset_libver_bounds(fapl_id, low, high))
   end subroutine

   subroutine h5pget_libver_bounds_f(fapl_id, low, high, hdferr)
      integer(hid_t), intent(in) :: fapl_id
      integer, intent(out) :: low, high, hdferr
      hdferr = outcome(H5Pget_libver_bounds(fapl_id, low, high))
   end subroutine

   subroutine h5pset_buffer_f(plist_id, size, hdferr)
      integer(hid_t), intent(in) :: plist_id
      integer(hsize_t), intent(in) :: size
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Pset_buffer(plist_id, size, c_null_ptr, c_null_ptr))
   end subroutine

   subroutine h5pget_buffer_f(plist_id, size, hdferr)
      integer(hid_t), intent(in) :: plist_id
      integer(hsize_t), intent(out) :: size
      integer, intent(out) :: hdferr
      size = H5Pget_buffer(plist_id, c_null_ptr, c_null_ptr)
      hdferr = merge(-1, 0, size == 0)
   end subroutine

   subroutine h5pset_hyper_vector_size_f(plist_id, size, hdferr)
      integer(hid_t), intent(in) :: plist_id
      integer(size_t), intent(in) :: size
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Pset_hyper_vector_size(plist_id, size))
   end subroutine

   subroutine h5pget_hyper_vector_size_f(plist_id, size, hdferr)
      integer(hid_t), intent(in) :: plist_id
      integer(size_t), intent(out) :: size
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Pget_hyper_vector_size(plist_id, size))
   end subroutine

   subroutine h5pset_preserve_f(prp_id, flag, hdferr)
      integer(hid_t), intent(in) :: prp_id
      logical, intent(in) :: flag
      integer, intent(out) :: hdferr
      hdferr = outcome(H5Pset_preserve(prp_id, logical(flag, c_bool)))
   end subroutine

   subroutine h5pget_preserve_f(prp_id, flag, hdferr)
      integer(hid_t), intent(in) :: prp_id
      logical, intent(out) :: flag
      integer, intent(out) :: hdferr
      call answer(H5Pget_preserve(prp_id), flag, hdferr)
   end subroutine
end module h5slab_h5_properties
