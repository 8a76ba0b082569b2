# It takes HDF5's header only, and opens the hosted library beside it when that is needed.
add_library(h5slab_preload MODULE preload.c lookup.c)
add_dependencies(h5slab_preload h5slab_hosted)
target_include_directories(h5slab_preload SYSTEM PRIVATE
  $<TARGET_PROPERTY:h5slab_hdf5,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(h5slab_preload PRIVATE _GNU_SOURCE
  "HOSTED_LIBRARY=\"$<TARGET_SONAME_FILE_NAME:h5slab_hosted>\"")
target_link_libraries(h5slab_preload PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(h5slab_preload PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN")
install(TARGETS h5slab_preload LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
