# libh5slab_mpi and libh5slab_mpi_hosted, and the Fortran module h5slab_mpi over each.

file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.c)
file(GLOB mpi_fortran_sources CONFIGURE_DEPENDS fortran/mpi/*.[fF]90 fortran/mpi/*.c)

# h5slab_add_mpi_library(TARGET BASE_TARGET MPI_TARGET)
#
# Makes the shared library TARGET from the object library TARGET_objects.
function(h5slab_add_mpi_library target base mpi)
  add_library(${target}_objects OBJECT ${mpi_sources})
  set_target_properties(${target}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${target}_objects PRIVATE ${base} ${mpi})

  add_library(${target} SHARED $<TARGET_OBJECTS:${target}_objects>)
  target_include_directories(${target} INTERFACE "${PROJECT_SOURCE_DIR}/mpi")
  target_link_libraries(${target} PUBLIC ${base} ${mpi} PRIVATE m)
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LINKER_LANGUAGE C
    INSTALL_RPATH "$ORIGIN"
    INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

# h5slab_add_mpi_fortran(TARGET MODULES LIBRARY...): h5slab_mpi over those libraries.
function(h5slab_add_mpi_fortran target modules)
  h5slab_add_fortran_library(${target} OVER ${ARGN} MODULES "${modules}"
    SOURCES ${mpi_fortran_sources} "${PROJECT_SOURCE_DIR}/fortran/ext/descriptor.c")
endfunction()

option(H5SLAB_BUILD_MPI "Build libh5slab_mpi if MPI is found" ON)
set(h5slab_mpi_fortran_note "needs libh5slab_fortran and libh5slab_mpi")
if(NOT H5SLAB_BUILD_MPI)
  set(h5slab_mpi_note "H5SLAB_BUILD_MPI is off")
  return()
endif()
h5slab_find_mpi_for_c()
if(NOT MPI_C_FOUND)
  set(h5slab_mpi_note "set MPI_C_COMPILER to an mpicc")
  return()
endif()
list(JOIN MPI_C_LIBRARIES " " mpi_libraries)
set(h5slab_mpi_note "for ${MPI_C_COMPILER} (${mpi_libraries})")

# The installed files name this MPI by its paths, as a search could find another.
set(c_mpi OTHER_INCLUDE_DIRS ${MPI_C_INCLUDE_DIRS} OTHER_LIBS ${MPI_C_LIBRARIES})
install(FILES mpi/h5slab_mpi.h TYPE INCLUDE)
h5slab_add_mpi_library(h5slab_mpi h5slab::h5slab MPI::MPI_C)
h5slab_install_shim(mpi
  DESCRIPTION "MPI datatypes, reductions and redistribution of array selections"
  REQUIRES h5slab SHARED h5slab::h5slab STATIC h5slab::static
  INCLUDE_SUBDIRS h5slab ${c_mpi}) # Our hdf5.h comes before one beside mpi.h.
if(TARGET h5slab::hosted)
  h5slab_add_mpi_library(h5slab_mpi_hosted h5slab::hosted MPI::MPI_C)
  h5slab_install_shim(mpi_hosted
    DESCRIPTION "h5slab's MPI calls, over the ids of HDF5 ${HDF5_VERSION}"
    REQUIRES h5slab-hosted SHARED h5slab::hosted STATIC h5slab::hosted_static ${c_mpi})
endif()

if(NOT TARGET h5slab::fortran)
  return()
endif()
h5slab_find_mpi_for_fortran()
if(NOT MPI_Fortran_FOUND OR NOT MPI_Fortran_HAVE_F08_MODULE)
  set(h5slab_mpi_fortran_note
    "set MPI_Fortran_COMPILER to an mpifort whose mpi_f08 ${CMAKE_Fortran_COMPILER} can read")
  return()
endif()
if(NOT MPI_C_LIBRARIES STREQUAL "")
  list(GET MPI_C_LIBRARIES 0 libmpi)
  if(NOT libmpi IN_LIST MPI_Fortran_LIBRARIES)
    string(CONCAT h5slab_mpi_fortran_note "${MPI_Fortran_COMPILER} does not link ${libmpi}, "
      "so set MPI_Fortran_COMPILER to the mpifort of ${MPI_C_COMPILER}")
    return()
  endif()
endif()
set(h5slab_mpi_fortran_note "for ${MPI_Fortran_COMPILER}")

# A shared MPI brings what it needs, such as a zlib, which could clash with the one beside HDF5.
set(f08_libraries ${MPI_Fortran_LIBRARIES})
list(FILTER f08_libraries INCLUDE REGEX "mpi[^/]*$|\\.a$")
add_library(h5slab_mpi_f08 INTERFACE)
target_include_directories(h5slab_mpi_f08 INTERFACE ${MPI_Fortran_INCLUDE_DIRS})
target_link_libraries(h5slab_mpi_f08 INTERFACE ${f08_libraries})
set(fortran_mpi OTHER_INCLUDE_DIRS ${MPI_Fortran_INCLUDE_DIRS} OTHER_LIBS ${f08_libraries})
h5slab_add_mpi_fortran(h5slab_mpi_fortran "${PROJECT_BINARY_DIR}/fortran/mpi"
  h5slab::fortran h5slab::mpi h5slab_mpi_f08)
h5slab_install_shim(mpi_fortran
  DESCRIPTION "The Fortran module h5slab_mpi"
  REQUIRES "h5slab-fortran h5slab-mpi"
  SHARED h5slab::fortran h5slab::mpi STATIC h5slab::fortran_static h5slab::mpi_static
  ${fortran_mpi})
if(TARGET h5slab::hosted)
  h5slab_add_mpi_fortran(h5slab_mpi_fortran_hosted "${PROJECT_BINARY_DIR}/fortran/mpi_hosted"
    h5slab::fortran_hosted h5slab::mpi_hosted h5slab_mpi_f08)
  h5slab_install_shim(mpi_fortran_hosted
    DESCRIPTION "The Fortran module h5slab_mpi, over the ids of HDF5 ${HDF5_VERSION}"
    REQUIRES "h5slab-fortran-hosted h5slab-mpi-hosted"
    SHARED h5slab::fortran_hosted h5slab::mpi_hosted
    STATIC h5slab::fortran_hosted_static h5slab::mpi_hosted_static
    ${fortran_mpi})
endif()
