# A user's project. It links an installed checker into PROGRAM, ahead of the parallel HDF5 in HDF5.
cmake_minimum_required(VERSION 3.22)
project(check_consumer LANGUAGES C)

find_package(h5slab REQUIRED COMPONENTS check)
add_executable(program "${PROGRAM}")
target_include_directories(program PRIVATE "${HDF5}/include")
target_link_libraries(program PRIVATE h5slab::check "${HDF5}/lib/libhdf5.so" "${HDF5}/lib/libmpi.so")
