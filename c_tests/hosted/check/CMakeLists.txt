# The checker needs a parallel HDF5, so its tests configure and build it themselves.
foreach(part IN ITEMS losses mistakes more_mistakes programs tables timeouts)
  h5slab_add_python_test(check.${part} test_${part}.py ${launchers}
    "CMAKE=${CMAKE_COMMAND}" "CC=${CMAKE_C_COMPILER}" "GFORTRAN_PREFIX=${H5SLAB_GFORTRAN_PREFIX}"
    "CHECKER_BUILD=${CMAKE_CURRENT_BINARY_DIR}"
    "HDF5_MPI_PREFIX=${H5SLAB_HDF5_MPI_PREFIX}" "PYTHON_MPI_PREFIX=${H5SLAB_PYTHON_MPI_PREFIX}")
  # Ranks that yield while they wait starve beside a busy test.
  set_tests_properties(check.${part} PROPERTIES RUN_SERIAL ON TIMEOUT 600)
endforeach()
