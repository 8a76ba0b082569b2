foreach(subject IN ITEMS spaces types conversions encodings)
  h5slab_add_python_test(differential.${subject} test_${subject}.py
    "H5SLAB_LIBRARY=$<TARGET_FILE:h5slab::h5slab>"
    "HDF5_LIBRARY=$<TARGET_FILE:libhdf5>"
    "HDF5_PREFIX=${H5SLAB_HDF5_PREFIX}")
endforeach()
