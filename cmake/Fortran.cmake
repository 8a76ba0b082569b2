# libh5slab_fortran (the modules h5slab and h5slab_ext) and libh5slab_fortran_hosted (h5slab_ext).

option(H5SLAB_BUILD_FORTRAN "Build the Fortran modules if a compiler is found" ON)
if(NOT H5SLAB_BUILD_FORTRAN)
  set(h5slab_fortran_note "H5SLAB_BUILD_FORTRAN is off")
  return()
endif()
include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER)
  unset(CMAKE_Fortran_COMPILER CACHE) # So that the next run looks again.
  set(h5slab_fortran_note "set FC to a Fortran compiler")
  return()
endif()
enable_language(Fortran)

file(GLOB fortran_ext_sources CONFIGURE_DEPENDS fortran/ext/*.[fF]90 fortran/ext/*.c)
file(GLOB fortran_hdf5_sources CONFIGURE_DEPENDS fortran/hdf5/*.[fF]90 fortran/hdf5/*.c)

# The C compiler must read array descriptors with the Fortran compiler's header, but must not see
# the other headers that lie beside it.
execute_process(COMMAND "${CMAKE_Fortran_COMPILER}" -print-file-name=include
  OUTPUT_VARIABLE compiler_headers OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(REAL_PATH "${CMAKE_Fortran_COMPILER}" compiler) # Debian's flang is a link out of /usr/bin.
cmake_path(GET compiler PARENT_PATH compiler_bin)
find_file(H5SLAB_FORTRAN_BINDING_H ISO_Fortran_binding.h
  PATHS "${compiler_headers}" "${compiler_bin}/../include/flang" "${compiler_bin}/../include"
  DOC "The Fortran compiler's ISO_Fortran_binding.h" NO_DEFAULT_PATH)
if(NOT H5SLAB_FORTRAN_BINDING_H)
  set(h5slab_fortran_note
    "set H5SLAB_FORTRAN_BINDING_H to the ISO_Fortran_binding.h of ${CMAKE_Fortran_COMPILER}")
  return()
endif()
set(h5slab_fortran_note "for ${CMAKE_Fortran_COMPILER} ${CMAKE_Fortran_COMPILER_VERSION}")
file(CONFIGURE OUTPUT fortran/include/ISO_Fortran_binding.h
  CONTENT "#include \"@H5SLAB_FORTRAN_BINDING_H@\"\n" @ONLY)

# h5slab_add_fortran_library(TARGET OVER target... MODULES directory SOURCES file...)
#
# Makes the shared library TARGET from the object library TARGET_objects.
function(h5slab_add_fortran_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MODULES" "OVER;SOURCES")
  file(MAKE_DIRECTORY "${arg_MODULES}")
  add_library(${target}_objects OBJECT ${arg_SOURCES})
  set_target_properties(${target}_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    Fortran_MODULE_DIRECTORY "${arg_MODULES}")
  target_include_directories(${target}_objects
    PUBLIC "${arg_MODULES}"
    PRIVATE "${PROJECT_BINARY_DIR}/fortran/include")
  target_link_libraries(${target}_objects PRIVATE ${arg_OVER})

  add_library(${target} SHARED)
  target_link_libraries(${target} PUBLIC ${target}_objects ${arg_OVER})
  set_target_properties(${target} PROPERTIES
    SOVERSION ${PROJECT_VERSION_MAJOR}
    INSTALL_RPATH "$ORIGIN"
    INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

# h5slab_add_fortran_hosted(TARGET HOSTED_TARGET MODULES): h5slab_ext over a libh5slab_hosted.
function(h5slab_add_fortran_hosted target hosted modules)
  h5slab_add_fortran_library(${target} OVER ${hosted} MODULES "${modules}"
    SOURCES ${fortran_ext_sources})
  target_compile_definitions(${target}_objects PRIVATE H5SLAB_FORTRAN_HOSTED)
endfunction()

include(cmake/FortranNames.cmake)
h5slab_write_fortran_names("${PROJECT_BINARY_DIR}/fortran/include")
h5slab_add_fortran_library(h5slab_fortran OVER h5slab::h5slab
  MODULES "${PROJECT_BINARY_DIR}/fortran/standalone"
  SOURCES ${fortran_hdf5_sources} ${fortran_ext_sources})
h5slab_install_shim(fortran
  DESCRIPTION "The Fortran modules h5slab and h5slab_ext"
  REQUIRES h5slab SHARED h5slab::h5slab STATIC h5slab::static)

if(TARGET h5slab::hosted)
  h5slab_add_fortran_hosted(h5slab_fortran_hosted h5slab::hosted
    "${PROJECT_BINARY_DIR}/fortran/hosted")
  h5slab_install_shim(fortran_hosted
    DESCRIPTION "The Fortran module h5slab_ext, over the ids of HDF5 ${HDF5_VERSION}"
    REQUIRES h5slab-hosted SHARED h5slab::hosted STATIC h5slab::hosted_static)
endif()
