foreach(example IN ITEMS slice stream)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE h5slab::h5slab)
endforeach()

if(TARGET h5slab::hosted)
  add_subdirectory(vol)
endif()

if(TARGET h5slab::fortran)
  add_executable(halo halo.f90)
  target_link_libraries(halo PRIVATE h5slab::fortran)
endif()

if(TARGET h5slab::mpi)
  add_executable(stencil stencil.c)
  target_link_libraries(stencil PRIVATE h5slab::mpi)
endif()

if(TARGET h5slab::mpi_fortran)
  add_executable(pic pic.f90)
  target_link_libraries(pic PRIVATE h5slab::mpi_fortran)
endif()
