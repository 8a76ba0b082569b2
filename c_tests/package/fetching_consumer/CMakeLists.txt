# A user's project in one LANGUAGE, which fetches h5slab. Each program is named after its target.
cmake_minimum_required(VERSION 3.22)
project(fetching_consumer LANGUAGES ${LANGUAGE})

include(FetchContent)
FetchContent_Declare(h5slab GIT_REPOSITORY "${URL}" GIT_TAG main)
FetchContent_MakeAvailable(h5slab)

function(add_programs source)
  foreach(target IN LISTS ARGN)
    add_executable(${target}_program "${source}")
    target_link_libraries(${target}_program PRIVATE h5slab::${target})
  endforeach()
endfunction()

if(LANGUAGE STREQUAL Fortran)
  add_programs(../fortran_consumer/standalone.f90 fortran fortran_static)
  add_programs(../fortran_consumer/hosted.f90 fortran_hosted fortran_hosted_static)
else()
  set_source_files_properties("${PROGRAM}" PROPERTIES LANGUAGE ${LANGUAGE})
  add_programs("${PROGRAM}" h5slab static hosted hosted_static)
endif()
