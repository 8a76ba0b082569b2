# The connector of examples/vol, built for each HDF5 into a plugin folder of its own.
file(GLOB connector_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/vol/*.c")
foreach(version IN ITEMS 2.2 1.14)
  set(name vol-${version})
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${version}")
  add_library(${name} MODULE ${connector_sources})
  target_link_libraries(${name} PRIVATE hosted-${version})
  target_compile_options(${name} PRIVATE -Wno-unused-parameter)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${folder}")

  add_executable(${name}.against_native against_native.c)
  target_link_libraries(${name}.against_native PRIVATE hosted-${version}.harness)
  add_dependencies(${name}.against_native ${name})
  add_test(NAME ${name}.against_native COMMAND ${name}.against_native WORKING_DIRECTORY "${folder}")
  set_tests_properties(${name}.against_native PROPERTIES
    ENVIRONMENT "HDF5_PLUGIN_PATH=${folder};HDF5_VOL_CONNECTOR=h5slab_memory")
endforeach()

# This Python's h5py is on the HDF5 that the connector is linked with.
set(H5SLAB_PYTHON "${H5SLAB_HDF5_PREFIX}/bin/python")
h5slab_add_python_test(vol-2.2.h5py test_h5py.py "HDF5_PLUGIN_PATH=${CMAKE_CURRENT_BINARY_DIR}/2.2")
