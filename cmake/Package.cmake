# What find_package and pkg-config read. Each path in those files is relative to the file itself,
# so an installation can be moved.

include(CMakePackageConfigHelpers)

set(H5SLAB_INSTALL_CMAKEDIR "${CMAKE_INSTALL_LIBDIR}/cmake/h5slab")
set(config "${PROJECT_BINARY_DIR}/package/h5slab-config")
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/h5slab-config.cmake.in" "${config}.cmake"
  INSTALL_DESTINATION "${H5SLAB_INSTALL_CMAKEDIR}"
  PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file("${config}-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${config}.cmake" "${config}-version.cmake" DESTINATION "${H5SLAB_INSTALL_CMAKEDIR}")

# h5slab_install_pkg_config(NAME DESCRIPTION text LIBRARY name [REQUIRES package]
#                           [INCLUDE_SUBDIRS dir...] [PRIVATE_LIBS name...]
#                           [OTHER_INCLUDE_DIRS path...] [OTHER_LIBS path...])
function(h5slab_install_pkg_config name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION;LIBRARY;REQUIRES"
    "INCLUDE_SUBDIRS;PRIVATE_LIBS;OTHER_INCLUDE_DIRS;OTHER_LIBS")
  file(RELATIVE_PATH libdir_to_includedir
    "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  set(cflags "-I\${includedir}")
  foreach(subdir IN LISTS arg_INCLUDE_SUBDIRS)
    string(APPEND cflags " -I\${includedir}/${subdir}")
  endforeach()
  foreach(dir IN LISTS arg_OTHER_INCLUDE_DIRS)
    string(APPEND cflags " \"-I${dir}\"")
  endforeach()
  set(other_libs "")
  foreach(library IN LISTS arg_OTHER_LIBS)
    string(APPEND other_libs " \"${library}\"")
  endforeach()
  list(TRANSFORM arg_PRIVATE_LIBS PREPEND -l)
  list(JOIN arg_PRIVATE_LIBS " " private_libs)

  set(file "${PROJECT_BINARY_DIR}/package/${name}.pc")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in" "${file}" @ONLY)
  install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# h5slab_install_shim(NAME DESCRIPTION text REQUIRES packages SHARED target... STATIC target...
#                     [INCLUDE_SUBDIRS dir...] [OTHER_INCLUDE_DIRS path...] [OTHER_LIBS path...])
#
# Adds a static variant of h5slab_NAME from h5slab_NAME_objects. Installs the two as h5slab::NAME,
# over SHARED, and h5slab::NAME_static, over STATIC, with a pkg-config file and any Fortran modules.
function(h5slab_install_shim name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION;REQUIRES"
    "SHARED;STATIC;INCLUDE_SUBDIRS;OTHER_INCLUDE_DIRS;OTHER_LIBS")
  set(target h5slab_${name})
  list(APPEND arg_SHARED ${arg_OTHER_LIBS})
  list(APPEND arg_STATIC ${arg_OTHER_LIBS})
  set(language C)
  if(name MATCHES fortran)
    get_target_property(modules ${target}_objects Fortran_MODULE_DIRECTORY)
    set(language Fortran)
    list(APPEND arg_INCLUDE_SUBDIRS h5slab/${name})
    install(DIRECTORY "${modules}/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/h5slab/${name}"
      FILES_MATCHING PATTERN *.mod)
  endif()
  list(TRANSFORM arg_INCLUDE_SUBDIRS PREPEND "\${h5slab_INCLUDE_DIR}/" OUTPUT_VARIABLE include_dirs)
  list(APPEND include_dirs ${arg_OTHER_INCLUDE_DIRS})

  h5slab_add_archive(${target}_static ${target} LANGUAGE ${language} OBJECTS ${target}_objects)
  target_include_directories(${target}_static INTERFACE
    $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${target}_static INTERFACE ${arg_STATIC})
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  add_library(h5slab::${name} ALIAS ${target})
  add_library(h5slab::${name}_static ALIAS ${target}_static)

  install(TARGETS ${target} ${target}_static)
  set(targets "${PROJECT_BINARY_DIR}/package/${target}-targets.cmake")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shim-targets.cmake.in" "${targets}" @ONLY)
  install(FILES "${targets}" DESTINATION "${H5SLAB_INSTALL_CMAKEDIR}")
  string(REPLACE _ - package ${target})
  h5slab_install_pkg_config(${package}
    DESCRIPTION "${arg_DESCRIPTION}"
    LIBRARY ${target}
    REQUIRES "${arg_REQUIRES}"
    INCLUDE_SUBDIRS ${arg_INCLUDE_SUBDIRS}
    OTHER_INCLUDE_DIRS ${arg_OTHER_INCLUDE_DIRS}
    OTHER_LIBS ${arg_OTHER_LIBS})
endfunction()
