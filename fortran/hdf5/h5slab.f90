!> HDF5's Fortran interface for dataspaces and datatypes, with h5slab's extensions.
module h5slab
   ! Programs count on `use hdf5` for c_ptr and c_loc too.
   use, intrinsic :: iso_c_binding
   use h5slab_h5_constants
   use h5slab_h5_predefined
   use h5slab_h5_library
   use h5slab_h5_errors
   use h5slab_h5_ids
   use h5slab_h5_properties
   use h5slab_h5_spaces
   use h5slab_h5_selections
   use h5slab_h5_types
   use h5slab_h5_atomic_types
   use h5slab_h5_members
   use h5slab_fill
   use h5slab_ext
   implicit none
   public
end module h5slab
