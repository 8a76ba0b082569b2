foreach(version IN ITEMS 2.2 1.14 1.14.3)
  foreach(stem IN ITEMS conversions threads)
    set(name hosted-${version}.register.${stem})
    add_executable(${name} ${stem}.c)
    target_link_libraries(${name} PRIVATE hosted-${version}.harness)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endforeach()

foreach(hdf5 IN ITEMS libhdf5 libhdf5-1.14)
  add_executable(unchanged-${hdf5} unchanged.c)
  target_link_libraries(unchanged-${hdf5} PRIVATE ${hdf5})
endforeach()

add_executable(preload.threads threads.c)
target_link_libraries(preload.threads PRIVATE libhdf5 Threads::Threads)
add_test(NAME preload.threads COMMAND preload.threads)
set_tests_properties(preload.threads PROPERTIES ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:h5slab_preload>")

# The Python that has h5py on the same HDF5.
set(H5SLAB_PYTHON "${H5SLAB_HDF5_PREFIX}/bin/python")
h5slab_add_python_test(preload test_preload.py
  "LD_PRELOAD=$<TARGET_FILE:h5slab_preload>"
  "ON_THE_SAME_HDF5=$<TARGET_FILE:unchanged-libhdf5>"
  "ON_ANOTHER_HDF5=$<TARGET_FILE:unchanged-libhdf5-1.14>")
