find_file(H5SLAB_HEAD_SCAN ch2.nii.gz PATHS /usr/share/mricron/templates
  DOC "From Debian's mricron-data" REQUIRED)
find_file(H5SLAB_SLICE_SCAN s1045.ima.gz PATHS /usr/share/matplotlib/mpl-data/sample_data
  DOC "From Debian's python-matplotlib-data" REQUIRED)
foreach(level IN LISTS simd_levels)
  add_test(NAME examples.stream.${level} COMMAND stream)
  set_tests_properties(examples.stream.${level} PROPERTIES ENVIRONMENT H5SLAB_SIMD=${level})
  h5slab_add_python_test(examples.slice.${level} test_slice.py H5SLAB_SIMD=${level}
    "SLICE=$<TARGET_FILE:slice>" "HEAD_SCAN=${H5SLAB_HEAD_SCAN}" "SLICE_SCAN=${H5SLAB_SLICE_SCAN}")
endforeach()
