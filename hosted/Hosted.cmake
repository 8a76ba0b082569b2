# libh5slab_hosted. Cargo makes one archive, which suits every HDF5; CMake links it with one.

h5slab_add_cargo_archive(h5slab_hosted H5SLAB_HOSTED_ARCHIVE)

# h5slab_link_hosted(TARGET HDF5_TARGET DIRECTORY): makes DIRECTORY/libh5slab_hosted.so.
function(h5slab_link_hosted target hdf5 directory)
  set(exports "${PROJECT_SOURCE_DIR}/hosted/exports.map")
  add_library(${target}_versions OBJECT "${PROJECT_SOURCE_DIR}/hosted/versions.c")
  set_target_properties(${target}_versions PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${target}_versions PRIVATE ${hdf5})

  add_library(${target} SHARED $<TARGET_OBJECTS:${target}_versions>)
  add_dependencies(${target} h5slab_hosted_cargo)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME h5slab_hosted
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY "${directory}"
    LINKER_LANGUAGE C
    LINK_DEPENDS "${exports}"
    INSTALL_RPATH_USE_LINK_PATH ON)
  target_include_directories(${target} INTERFACE "${PROJECT_SOURCE_DIR}/include")
  # HDF5 unloads a connector when it closes, but plans and registered conversions must outlive that.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete
    "LINKER:--version-script=${exports}" LINKER:--gc-sections LINKER:--no-undefined)
  target_link_libraries(${target}
    PRIVATE -Wl,--whole-archive "${H5SLAB_HOSTED_ARCHIVE}" -Wl,--no-whole-archive
    PUBLIC ${hdf5}
    PRIVATE ${H5SLAB_RUST_SYSTEM_LIBS})
endfunction()

if(NOT TARGET h5slab_hdf5 OR HDF5_VERSION VERSION_LESS 1.12)
  return()
endif()
set(h5slab_hosted_note "for HDF5 ${HDF5_VERSION} (${libhdf5})")
h5slab_link_hosted(h5slab_hosted h5slab_hdf5 "${PROJECT_BINARY_DIR}/lib")
add_library(h5slab::hosted ALIAS h5slab_hosted)

h5slab_add_archive(h5slab_hosted_static h5slab_hosted
  OBJECTS h5slab_hosted_versions CARGO h5slab_hosted_cargo "${H5SLAB_HOSTED_ARCHIVE}")
target_include_directories(h5slab_hosted_static INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(h5slab_hosted_static INTERFACE h5slab_hdf5 ${H5SLAB_RUST_SYSTEM_LIBS})
add_library(h5slab::hosted_static ALIAS h5slab_hosted_static)

install(TARGETS h5slab_hosted h5slab_hosted_static)
set(targets "${PROJECT_BINARY_DIR}/package/h5slab_hosted-targets.cmake")
configure_file("${CMAKE_CURRENT_LIST_DIR}/hosted-targets.cmake.in" "${targets}" @ONLY)
install(FILES "${targets}" DESTINATION "${H5SLAB_INSTALL_CMAKEDIR}")
h5slab_install_pkg_config(h5slab-hosted
  DESCRIPTION "h5slab's extensions, over the ids of HDF5 ${HDF5_VERSION}"
  LIBRARY h5slab_hosted
  OTHER_INCLUDE_DIRS ${hdf5_include_dirs}
  OTHER_LIBS ${hdf5_libraries}
  PRIVATE_LIBS ${H5SLAB_RUST_SYSTEM_LIBS})
