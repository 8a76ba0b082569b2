cmake_minimum_required(VERSION 3.22)

file(STRINGS Cargo.toml version_line REGEX "^version = \"" LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Cargo.toml)

project(h5slab VERSION ${version} LANGUAGES C)

option(H5SLAB_BUILD_EXAMPLES "Build the programs in examples/" ${PROJECT_IS_TOP_LEVEL})
option(H5SLAB_BUILD_RUN "Build h5slab-run and libh5slab_preload" ${PROJECT_IS_TOP_LEVEL})
option(H5SLAB_BUILD_TESTS "Build the tests; scripts/test installs what they need" OFF)

# Without a build type, the C and Fortran parts would not be optimised.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL "")
  set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE RelWithDebInfo)
endif()

include(GNUInstallDirs)
include(cmake/Rust.cmake)
include(cmake/Archive.cmake)
include(cmake/Package.cmake)
include(cmake/CargoLibrary.cmake)

h5slab_add_cargo_library(h5slab
  PACKAGE h5slab
  SHARED h5slab::h5slab
  STATIC h5slab::static
  INCLUDE_SUBDIRS h5slab)
h5slab_install_pkg_config(h5slab
  DESCRIPTION "Gather, scatter and conversion of array selections, behind HDF5's C interface"
  LIBRARY h5slab
  INCLUDE_SUBDIRS h5slab
  PRIVATE_LIBS ${H5SLAB_RUST_SYSTEM_LIBS})
include(cmake/MpiWrappers.cmake)
include(cmake/Hdf5.cmake)
include(hosted/Hosted.cmake)
include(hosted/launcher/Launcher.cmake)
if(H5SLAB_BUILD_RUN)
  set(h5slab_run_note "for any shared HDF5 from 1.12 to 2.x")
  add_subdirectory(hosted/preload)
else()
  set(h5slab_run_note "H5SLAB_BUILD_RUN is off")
endif()
if(TARGET h5slab_hdf5 AND HDF5_IS_PARALLEL)
  set(h5slab_check_note "for HDF5 ${HDF5_VERSION}")
  add_subdirectory(hosted/check)
else()
  set(h5slab_check_note "set HDF5_ROOT to a parallel HDF5, with H5SLAB_BUILD_HOSTED on")
endif()
include(cmake/Fortran.cmake)
include(cmake/Mpi.cmake)
install(DIRECTORY include/ TYPE INCLUDE)
# Not in the folder for documents, which under FetchContent is the other project's.
file(GLOB licences LICENSE*)
install(FILES ${licences} DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/licenses/h5slab")

if(H5SLAB_BUILD_EXAMPLES OR H5SLAB_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(H5SLAB_BUILD_TESTS)
  enable_testing()
  add_subdirectory(c_tests)
endif()
include(cmake/Summary.cmake)
