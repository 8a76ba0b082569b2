# A user's project. It builds PROGRAM with an installed h5slab.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C CXX)

find_package(h5slab 0.1 REQUIRED)
find_package(h5slab REQUIRED) # As when two parts of a project ask for it.

configure_file("${PROGRAM}" program.cpp COPYONLY)
add_executable(shared "${PROGRAM}")
add_executable(static "${PROGRAM}")
add_executable(from_cxx "${PROJECT_BINARY_DIR}/program.cpp")
add_executable(static_from_cxx "${PROJECT_BINARY_DIR}/program.cpp")
target_link_libraries(shared PRIVATE h5slab::h5slab)
target_link_libraries(static PRIVATE h5slab::static)
target_link_libraries(from_cxx PRIVATE h5slab::h5slab)
target_link_libraries(static_from_cxx PRIVATE h5slab::static)
