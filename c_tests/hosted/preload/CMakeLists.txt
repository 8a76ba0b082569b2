# One libh5slab_preload, under programs on each HDF5 and under PyPI's wheels.

foreach(hdf5 IN ITEMS libhdf5 libhdf5-1.14 libhdf5-1.12)
  add_executable(program-${hdf5} program.c)
  add_library(plugin-${hdf5} MODULE program.c)
  foreach(target IN ITEMS program-${hdf5} plugin-${hdf5})
    target_link_libraries(${target} PRIVATE ${hdf5} Threads::Threads m)
    add_dependencies(${target} h5slab-run)
  endforeach()
endforeach()
# Such a program holds HDF5's variables itself.
target_link_options(program-libhdf5-1.14 PRIVATE -no-pie)
target_compile_options(program-libhdf5-1.14 PRIVATE -fno-pie)

set(H5SLAB_PYTHON "${H5SLAB_PYTHON_WHEELS_PREFIX}/bin/python")
foreach(part IN ITEMS c_programs h5py_suite launcher samples writes)
  h5slab_add_python_test(preload.${part} test_${part}.py ${launchers}
    "H5SLAB_RUN=$<TARGET_FILE:h5slab-run>" "PROGRAMS=${CMAKE_CURRENT_BINARY_DIR}"
    "HDF5_MPI_PREFIX=${H5SLAB_HDF5_MPI_PREFIX}" "PYTHON_MPI_PREFIX=${H5SLAB_PYTHON_MPI_PREFIX}")
endforeach()
