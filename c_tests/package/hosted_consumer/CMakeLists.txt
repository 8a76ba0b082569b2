# A user's project. It builds PROGRAM over a real HDF5, with an installed h5slab.
cmake_minimum_required(VERSION 3.22)
project(hosted_consumer LANGUAGES C)

find_package(h5slab REQUIRED COMPONENTS hosted)
add_executable(shared "${PROGRAM}")
add_executable(static "${PROGRAM}")
target_link_libraries(shared PRIVATE h5slab::hosted)
target_link_libraries(static PRIVATE h5slab::hosted_static)
