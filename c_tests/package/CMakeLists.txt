set(environment ${launchers}
  "CMAKE=${CMAKE_COMMAND}"
  "CC=${CMAKE_C_COMPILER}"
  "FC=${CMAKE_Fortran_COMPILER}"
  "H5SLAB_SOURCE=${PROJECT_SOURCE_DIR}"
  "H5SLAB_BUILD=${PROJECT_BINARY_DIR}"
  "H5SLAB_LIBDIR=${CMAKE_INSTALL_LIBDIR}"
  "HDF5_PREFIX=${H5SLAB_HDF5_PREFIX}"
  "HDF5_MPI_PREFIX=${H5SLAB_HDF5_MPI_PREFIX}"
  "CARGO_PROFILE=${H5SLAB_CARGO_PROFILE}"
  "CARGO_TARGET_DIR=${H5SLAB_CARGO_TARGET_DIR}"
  "PROGRAM=${readme_example}")
h5slab_add_python_test(package test_package.py ${environment})
foreach(part IN ITEMS archives configure fortran hosted imports interface mpi mpi_wrappers parallel_hdf5 release)
  h5slab_add_python_test(package.${part} test_${part}.py ${environment})
endforeach()
set_tests_properties(package.parallel_hdf5 PROPERTIES RESOURCE_LOCK cargo)
# It compiles the library from nothing, so it starts first.
set_tests_properties(package.release PROPERTIES TIMEOUT 900 COST 1000)
