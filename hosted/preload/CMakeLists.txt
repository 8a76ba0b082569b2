# h5slab-run and libh5slab_preload. They need no HDF5 to build.

h5slab_add_cargo_archive(h5slab_preload archive)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
add_library(h5slab_preload MODULE preload.c hosts.c ../launcher/lookup.c module.c)
add_dependencies(h5slab_preload h5slab_preload_cargo)
target_compile_definitions(h5slab_preload PRIVATE _GNU_SOURCE)
target_link_libraries(h5slab_preload PRIVATE "${archive}" ${H5SLAB_RUST_SYSTEM_LIBS})
target_link_options(h5slab_preload PRIVATE LINKER:-z,nodelete
  "LINKER:--version-script=${exports}" LINKER:--gc-sections LINKER:--no-undefined)
set_target_properties(h5slab_preload PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}"
  LINK_DEPENDS "${exports}")

h5slab_add_launcher(h5slab-run h5slab_preload launcher.c)
add_executable(h5slab::run ALIAS h5slab-run)

# In a wheel, pip puts these two folders at bin/ and at the top of the environment.
set(programs "${CMAKE_INSTALL_BINDIR}")
set(libraries "${CMAKE_INSTALL_LIBDIR}")
if(SKBUILD)
  set(programs "${SKBUILD_SCRIPTS_DIR}")
  set(libraries "${SKBUILD_DATA_DIR}/${CMAKE_INSTALL_LIBDIR}")
endif()
install(TARGETS h5slab-run h5slab_preload
  RUNTIME DESTINATION "${programs}" COMPONENT run
  LIBRARY DESTINATION "${libraries}" COMPONENT run)
