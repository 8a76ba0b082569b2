# Each block of C or Fortran in the README and docs/ is a whole program. It must end well, and print
# what the comment after its printf says. test_snippets.py runs the blocks of shell.

# h5slab_add_manual_program(NAME LANGUAGE CODE)
function(h5slab_add_manual_program name language code)
  set(launch "")
  set(source ${name}.c)
  set(library h5slab::h5slab)
  set(mpi_library mpi-mpich)
  if(language STREQUAL "fortran")
    set(source ${name}.f90)
    set(library h5slab::fortran)
    set(mpi_library mpi-mpich.fortran)
  endif()
  if(code MATCHES "h5slab_hosted")
    set(library hosted-2.2)
  elseif(code MATCHES "h5slab_mpi")
    set(library ${mpi_library})
    set(launch ${launch_mpich} -n 2)
  endif()
  if(H5SLAB_ONLY_FORTRAN_TESTS AND NOT library STREQUAL "h5slab::fortran")
    return()
  endif()
  set(expected "")
  if(code MATCHES "printf\\([^\n]*/\\* ([^\n]*) \\*/")
    set(expected "${CMAKE_MATCH_1}")
  endif()

  file(CONFIGURE OUTPUT ${source} CONTENT "@code@" @ONLY)
  add_executable(manual.${name} "${CMAKE_CURRENT_BINARY_DIR}/${source}")
  set_target_properties(manual.${name} PROPERTIES
    Fortran_MODULE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}.modules")
  target_link_libraries(manual.${name} PRIVATE ${library})
  add_test(NAME manual.${name}
    COMMAND sh -xc "printed=$(\"$@\") && test \"$printed\" = \"$0\"" "${expected}"
            ${launch} $<TARGET_FILE:manual.${name}>)
endfunction()

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  cmake_path(GET page STEM stem)
  file(READ "${page}" rest)
  set(number 0)
  while(rest MATCHES "\n```(c|fortran)\n([^`]*)```(.*)")
    set(rest "${CMAKE_MATCH_3}")
    math(EXPR number "${number} + 1")
    h5slab_add_manual_program(${stem}-${number} ${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
  endwhile()
endforeach()

# The package tests build it too.
set(readme_example "${CMAKE_CURRENT_BINARY_DIR}/README-1.c")
set(readme_example "${readme_example}" PARENT_SCOPE)

if(NOT H5SLAB_ONLY_FORTRAN_TESTS)
  h5slab_add_python_test(manual.pages test_pages.py)

  # This Python has pip's build backend.
  set(H5SLAB_PYTHON "${H5SLAB_PYTHON_WHEELS_PREFIX}/bin/python")
  h5slab_add_python_test(manual.snippets test_snippets.py ${launchers}
    "H5SLAB_BUILD=${PROJECT_BINARY_DIR}" "PROGRAM=${readme_example}"
    "PYTHON_MPI_PREFIX=${H5SLAB_PYTHON_MPI_PREFIX}"
    "CARGO_PROFILE=${H5SLAB_CARGO_PROFILE}" "CARGO_TARGET_DIR=${H5SLAB_CARGO_TARGET_DIR}")
  set_tests_properties(manual.snippets PROPERTIES RESOURCE_LOCK cargo)
endif()
