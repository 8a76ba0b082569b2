# A user's Fortran project, with an installed h5slab.
cmake_minimum_required(VERSION 3.22)
project(fortran_consumer LANGUAGES Fortran)

find_package(h5slab REQUIRED COMPONENTS fortran fortran_hosted)
foreach(target IN ITEMS fortran fortran_static)
  add_executable(${target} standalone.f90)
  target_link_libraries(${target} PRIVATE h5slab::${target})
endforeach()
foreach(target IN ITEMS fortran_hosted fortran_hosted_static)
  add_executable(${target} hosted.f90)
  target_link_libraries(${target} PRIVATE h5slab::${target})
endforeach()
