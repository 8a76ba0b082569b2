# h5slab_add_launcher(NAME LIBRARY SOURCE...): a program that runs another with LIBRARY preloaded. It
# finds that from its own folder, in the build as in an installation.
function(h5slab_add_launcher name library)
  add_executable(${name} ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/launch.c")
  add_dependencies(${name} ${library})
  file(RELATIVE_PATH bindir_to_libdir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE "LAUNCHER=\"${name}\""
    "LIBRARY_FROM_HERE=\"${bindir_to_libdir}/$<TARGET_FILE_NAME:${library}>\"")
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
endfunction()
