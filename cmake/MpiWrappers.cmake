# Takes the C and the Fortran wrapper from one MPI. FindMPI looks for each on its own.

# h5slab_match_mpi_wrapper(LANGUAGE OTHER_LANGUAGE STEM...)
#
# Unless it is set, sets MPI_LANGUAGE_COMPILER to the program beside the other language's wrapper
# whose name differs only in having one of the stems, as mpifort.mpich does from mpicc.mpich.
function(h5slab_match_mpi_wrapper language other)
  if(MPI_${language}_COMPILER OR NOT MPI_${other}_COMPILER)
    return()
  endif()
  find_program(h5slab_wrapper "${MPI_${other}_COMPILER}"
    HINTS ${MPI_HOME} ENV MPI_HOME PATH_SUFFIXES bin NO_CACHE)
  # FindMPI would look for a bare name beside whichever mpiexec it finds.
  if(h5slab_wrapper AND NOT IS_ABSOLUTE "${MPI_${other}_COMPILER}")
    set(MPI_${other}_COMPILER "${h5slab_wrapper}" CACHE FILEPATH "MPI compiler for ${other}" FORCE)
  endif()
  # A folder of links may mix MPIs, so the last match along the links wins.
  while(h5slab_wrapper)
    cmake_path(GET h5slab_wrapper PARENT_PATH folder)
    cmake_path(GET h5slab_wrapper FILENAME name)
    if(name MATCHES "^(.*)mpi(cc|fort|f90|f77)(.*)$")
      foreach(stem IN LISTS ARGN)
        set(candidate "${folder}/${CMAKE_MATCH_1}${stem}${CMAKE_MATCH_3}")
        if(EXISTS "${candidate}")
          set(MPI_${language}_COMPILER "${candidate}" CACHE FILEPATH "MPI compiler for ${language}" FORCE)
          break()
        endif()
      endforeach()
    endif()
    if(NOT IS_SYMLINK "${h5slab_wrapper}")
      break()
    endif()
    file(READ_SYMLINK "${h5slab_wrapper}" h5slab_wrapper)
    file(REAL_PATH "${folder}" folder)
    cmake_path(ABSOLUTE_PATH h5slab_wrapper BASE_DIRECTORY "${folder}" NORMALIZE)
  endwhile()
endfunction()

macro(h5slab_find_mpi_for_c)
  h5slab_match_mpi_wrapper(C Fortran mpicc)
  find_package(MPI QUIET COMPONENTS C)
endmacro()

macro(h5slab_find_mpi_for_fortran)
  h5slab_match_mpi_wrapper(Fortran C mpifort mpif90)
  find_package(MPI QUIET COMPONENTS C Fortran)
endmacro()
