# h5slab-check, and libh5slab_check to preload or to link in. They need no Rust.

file(GLOB core_sources CONFIGURE_DEPENDS core/*.c)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
add_compile_definitions(_GNU_SOURCE)
include_directories(SYSTEM $<TARGET_PROPERTY:h5slab_hdf5,INTERFACE_INCLUDE_DIRECTORIES>)
find_package(Threads REQUIRED)
set(system_libraries Threads::Threads ${CMAKE_DL_LIBS})

add_library(h5slab_check_objects OBJECT ${core_sources} settings.c)
add_library(h5slab_check_core MODULE $<TARGET_OBJECTS:h5slab_check_objects>)
target_link_libraries(h5slab_check_core PRIVATE h5slab_hdf5 ${system_libraries})
target_link_options(h5slab_check_core PRIVATE LINKER:--no-undefined)
set_target_properties(h5slab_check_core PROPERTIES LINKER_LANGUAGE C INSTALL_RPATH_USE_LINK_PATH ON)

add_library(h5slab_check MODULE wrappers.c preloaded.c notice.c ../launcher/lookup.c)
add_dependencies(h5slab_check h5slab_check_core)
target_compile_definitions(h5slab_check PRIVATE "CORE_LIBRARY=\"$<TARGET_FILE_NAME:h5slab_check_core>\"")
target_link_libraries(h5slab_check PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(h5slab_check PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")

h5slab_add_launcher(h5slab-check h5slab_check launcher.c notice.c rules_page.c settings.c)

add_library(h5slab_check_wrappers OBJECT wrappers.c linked.c notice.c)
target_compile_definitions(h5slab_check_wrappers PRIVATE LINKED_IN)
h5slab_add_archive(h5slab_check_static h5slab_check OBJECTS h5slab_check_objects h5slab_check_wrappers)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS rules.h)
file(STRINGS rules.h rows REGEX "^(RULE|BOTH)")
string(REGEX MATCHALL " H5[A-Za-z0-9_]+," calls "${rows}")
list(TRANSFORM calls REPLACE " (.*)," "--wrap=\\1")
list(JOIN calls , wrap_option)
# The archive may come before the library that calls it, such as HDF5's for Fortran.
set(wrap_option "-Wl,--undefined=__wrap_H5Fopen,${wrap_option}")
target_link_libraries(h5slab_check_static INTERFACE "${wrap_option}" ${system_libraries})
add_library(h5slab::check ALIAS h5slab_check_static)

install(TARGETS h5slab-check h5slab_check_static h5slab_check h5slab_check_core
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
foreach(file IN ITEMS h5slab_check-targets.cmake h5slab-check.pc)
  configure_file(${file}.in "${PROJECT_BINARY_DIR}/package/${file}" @ONLY)
endforeach()
install(FILES "${PROJECT_BINARY_DIR}/package/h5slab_check-targets.cmake" DESTINATION "${H5SLAB_INSTALL_CMAKEDIR}")
install(FILES "${PROJECT_BINARY_DIR}/package/h5slab-check.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
