# Each file in ext/ is a test program of the module h5slab_ext. It is preprocessed and built twice:
# for `use h5slab`, and with TEST_HOSTED for `use hdf5` and `use h5slab_ext`.

# h5slab_add_fortran_test(NAME SOURCE DEFINITION LIBRARY...)
function(h5slab_add_fortran_test name source definition)
  add_executable(${name} "${source}")
  set_target_properties(${name} PROPERTIES
    Fortran_PREPROCESS ON
    Fortran_MODULE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}.modules")
  target_compile_definitions(${name} PRIVATE ${definition})
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS ext/*.[fF]90)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM stem)
  h5slab_add_fortran_test(fortran.ext.${stem} "${source}" "" h5slab::fortran)
endforeach()
h5slab_add_fortran_test(fortran.hdf5_interface hdf5_interface.F90 "" h5slab::fortran)

add_test(NAME examples.halo COMMAND halo)

if(H5SLAB_ONLY_FORTRAN_TESTS)
  return()
endif()

# A module file is read only by the compilers of its own generation, and those of Debian's gfortran
# match conda-forge's HDF5 1.14.
find_library(real_hdf5_fortran hdf5_fortran PATHS "${H5SLAB_HDF5_1_14_PREFIX}"
  PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH NO_CACHE REQUIRED)
add_library(libhdf5_fortran-1.14 INTERFACE)
target_include_directories(libhdf5_fortran-1.14 INTERFACE "${H5SLAB_HDF5_1_14_PREFIX}/include")
target_link_libraries(libhdf5_fortran-1.14 INTERFACE "${real_hdf5_fortran}" libhdf5-1.14)

h5slab_add_fortran_hosted(fortran_hosted-1.14 hosted-1.14 "${CMAKE_CURRENT_BINARY_DIR}/hosted")

foreach(source IN LISTS sources)
  cmake_path(GET source STEM stem)
  h5slab_add_fortran_test(fortran-hosted.ext.${stem} "${source}" TEST_HOSTED
    fortran_hosted-1.14 libhdf5_fortran-1.14)
endforeach()
h5slab_add_fortran_test(fortran-hosted.read read.F90 TEST_HOSTED
  fortran_hosted-1.14 libhdf5_fortran-1.14)

# hdf5_interface.F90 over HDF5 2.2, whose modules need a later gfortran. CMake has one compiler for
# each language, so the test itself compiles.
set(H5SLAB_GFORTRAN_PREFIX "$ENV{GFORTRAN_PREFIX}" CACHE PATH "A gfortran for HDF5 2.2's modules")
set(source "${CMAKE_CURRENT_SOURCE_DIR}/hdf5_interface.F90")
set(name libhdf5_fortran.hdf5_interface)
set(folder "${CMAKE_CURRENT_BINARY_DIR}/real")
file(MAKE_DIRECTORY "${folder}")
add_test(NAME ${name}.build WORKING_DIRECTORY "${folder}"
  COMMAND "${H5SLAB_GFORTRAN_PREFIX}/bin/gfortran" -DTEST_REAL_HDF5 "${source}" -o program
          "-I${H5SLAB_HDF5_PREFIX}/include" "-L${H5SLAB_HDF5_PREFIX}/lib"
          "-Wl,-rpath,${H5SLAB_HDF5_PREFIX}/lib" -lhdf5_fortran -lhdf5)
add_test(NAME ${name} WORKING_DIRECTORY "${folder}" COMMAND "${folder}/program")
set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name})
set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name})
