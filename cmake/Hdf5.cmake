# Finds the HDF5 for the hosted library and the checker, and its MPI, as the target h5slab_hdf5.

# h5slab_mpi_sonames(VARIABLE TAG LIBRARY...): the MPI libraries that those name as NEEDED or SONAME.
function(h5slab_mpi_sonames variable tag)
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p ${ARGN} OUTPUT_VARIABLE headers ERROR_QUIET)
  string(REGEX MATCHALL "${tag} +libmpi(ch)?\\.so[0-9.]*" names "${headers}")
  list(TRANSFORM names REPLACE "${tag} +" "")
  set(${variable} "${names}" PARENT_SCOPE)
endfunction()

option(H5SLAB_BUILD_HOSTED "Build libh5slab_hosted if HDF5 1.12 or later is found" ON)
if(NOT H5SLAB_BUILD_HOSTED)
  set(h5slab_hosted_note "H5SLAB_BUILD_HOSTED is off")
  return()
endif()

# HDF5's own package file gives the names of targets, and the installed files need paths.
set(HDF5_NO_FIND_PACKAGE_CONFIG_FILE ON)
find_package(HDF5 QUIET COMPONENTS C)
set(h5slab_hosted_note "set HDF5_ROOT to an HDF5 1.12 or later")
set(hdf5_include_dirs ${HDF5_C_INCLUDE_DIRS})
set(hdf5_libraries ${HDF5_C_LIBRARIES})
# FindHDF5 misses a parallel HDF5 whose settings say "ON" instead of "yes".
find_file(hdf5_settings H5pubconf.h PATHS ${hdf5_include_dirs} NO_DEFAULT_PATH NO_CACHE)
if(hdf5_settings)
  file(STRINGS "${hdf5_settings}" HDF5_IS_PARALLEL REGEX "^#define H5_HAVE_PARALLEL ")
endif()

# An older one serves the checker alone, so it is taken only when asked for.
set(oldest 1.12)
if(HDF5_ROOT AND HDF5_IS_PARALLEL)
  set(oldest 1.10.8)
endif()
if(NOT HDF5_FOUND OR HDF5_VERSION VERSION_LESS oldest)
  if(HDF5_ROOT)
    message(FATAL_ERROR "HDF5_ROOT is ${HDF5_ROOT}, which has no HDF5 ${oldest} or later")
  endif()
  return()
endif()

list(GET hdf5_libraries 0 libhdf5)
if(HDF5_IS_PARALLEL)
  # Its hdf5.h includes mpi.h. An MPI beside it is more likely its own than the PATH's is.
  if(NOT DEFINED MPI_HOME AND NOT DEFINED ENV{MPI_HOME})
    get_filename_component(MPI_HOME "${libhdf5}/../.." ABSOLUTE)
  endif()
  h5slab_find_mpi_for_c()

  # With another MPI, everything would link, and crash in the first call that takes a communicator.
  h5slab_mpi_sonames(needed NEEDED "${libhdf5}")
  h5slab_mpi_sonames(found SONAME ${MPI_C_LIBRARIES})
  if(found)
    list(REMOVE_ITEM needed ${found})
  endif()
  if(NOT MPI_C_FOUND OR (found AND needed))
    set(advice "set MPI_C_COMPILER, in a new build folder, to the mpicc that ${libhdf5} was built with")
    if(HDF5_ROOT)
      message(FATAL_ERROR "HDF5 needs the MPI ${needed}, but CMake found [${found}]: ${advice}")
    endif()
    set(h5slab_hosted_note "${advice}")
    return()
  endif()
  list(APPEND hdf5_include_dirs ${MPI_C_INCLUDE_DIRS})
  list(APPEND hdf5_libraries ${MPI_C_LIBRARIES})
endif()
add_library(h5slab_hdf5 INTERFACE)
target_include_directories(h5slab_hdf5 SYSTEM INTERFACE ${hdf5_include_dirs})
target_link_libraries(h5slab_hdf5 INTERFACE ${hdf5_libraries})
