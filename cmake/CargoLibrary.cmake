# Builds libraries with cargo and presents them as CMake targets.

set(H5SLAB_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(H5SLAB_CARGO_PROFILE release CACHE STRING "Cargo's profile: release, or dev for overflow checks")

set(H5SLAB_CARGO_BUILD "${CMAKE_COMMAND}" -E env "RUSTC=${h5slab_rustc}"
    "${H5SLAB_CARGO}" build --profile ${H5SLAB_CARGO_PROFILE} --locked
    --target-dir "${H5SLAB_CARGO_TARGET_DIR}")
string(REGEX REPLACE "^dev$" debug profile_folder "${H5SLAB_CARGO_PROFILE}")
set(H5SLAB_CARGO_OUTPUT_DIR "${H5SLAB_CARGO_TARGET_DIR}/${profile_folder}")
if(CMAKE_CROSSCOMPILING)
  set(H5SLAB_CARGO_TARGET "${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu" CACHE STRING
      "Rust's name for the machine to build for")
  list(APPEND H5SLAB_CARGO_BUILD --target ${H5SLAB_CARGO_TARGET}
       --config "target.${H5SLAB_CARGO_TARGET}.linker='${CMAKE_C_COMPILER}'")
  set(H5SLAB_CARGO_OUTPUT_DIR "${H5SLAB_CARGO_TARGET_DIR}/${H5SLAB_CARGO_TARGET}/${profile_folder}")
endif()

# What Rust's standard library needs when it is linked statically.
set(H5SLAB_RUST_SYSTEM_LIBS util rt pthread m dl)

# h5slab_add_cargo_archive(NAME VARIABLE): the target NAME_cargo, which has cargo build libNAME.a at
# the path that it puts in VARIABLE.
function(h5slab_add_cargo_archive name variable)
  set(archive "${PROJECT_BINARY_DIR}/from-cargo/lib${name}.a")
  string(REPLACE _ - package ${name})
  add_custom_target(${name}_cargo
    COMMAND ${H5SLAB_CARGO_BUILD} --package ${package}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${H5SLAB_CARGO_OUTPUT_DIR}/lib${name}.a" "${archive}"
    BYPRODUCTS "${archive}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
  set(${variable} "${archive}" PARENT_SCOPE)
endfunction()

# h5slab_add_cargo_library(NAME PACKAGE package SHARED target STATIC target
#                          [INCLUDE_SUBDIRS dir...])
#
# Builds and installs libNAME.so and libNAME.a. One generated file defines the two targets both
# here and in the installed package, so add_subdirectory and find_package give the same.
function(h5slab_add_cargo_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACKAGE;SHARED;STATIC" "INCLUDE_SUBDIRS")
  set(h5slab_LIBRARY_DIR "${PROJECT_BINARY_DIR}/lib")
  set(h5slab_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include")
  set(built "${H5SLAB_CARGO_OUTPUT_DIR}/lib${name}")
  set(staged "${h5slab_LIBRARY_DIR}/lib${name}")
  set(archive "${PROJECT_BINARY_DIR}/from-cargo/lib${name}.a")
  set(major ${PROJECT_VERSION_MAJOR})

  # Cargo knows what is out of date, so it runs in every build.
  file(MAKE_DIRECTORY "${h5slab_LIBRARY_DIR}" "${PROJECT_BINARY_DIR}/from-cargo")
  add_custom_target(${name}_cargo ALL
    COMMAND ${H5SLAB_CARGO_BUILD} --package ${arg_PACKAGE}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}.a" "${archive}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}.so" "${staged}.so.${major}"
    COMMAND "${CMAKE_COMMAND}" -E create_symlink "lib${name}.so.${major}" "${staged}.so"
    BYPRODUCTS "${archive}" "${staged}.so.${major}" "${staged}.so"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
  h5slab_add_archive(${name}_archive ${name} CARGO ${name}_cargo "${archive}")

  set(include_dirs "\${h5slab_INCLUDE_DIR}")
  foreach(subdir IN LISTS arg_INCLUDE_SUBDIRS)
    list(APPEND include_dirs "\${h5slab_INCLUDE_DIR}/${subdir}")
  endforeach()
  set(targets "${PROJECT_BINARY_DIR}/${name}-targets.cmake")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cargo-targets.cmake.in" "${targets}" @ONLY)
  include("${targets}")
  set_target_properties(${arg_SHARED} ${arg_STATIC} PROPERTIES IMPORTED_GLOBAL TRUE)
  add_dependencies(${arg_SHARED} ${name}_cargo)
  add_dependencies(${arg_STATIC} ${name}_archive)

  install(PROGRAMS "${staged}.so.${major}" TYPE LIB)
  install(FILES "${staged}.so" "${staged}.a" TYPE LIB)
  install(FILES "${targets}" DESTINATION "${H5SLAB_INSTALL_CMAKEDIR}")
endfunction()
