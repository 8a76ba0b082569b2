# Each C file here is a test program of libh5slab_mpi, and each file in fortran/ one of the module
# h5slab_mpi. It is built for each MPI, and runs on 1 to 4 ranks, or on those that a line such as
# "Ranks: 2 4" in a comment names.

# h5slab_add_wrapped_mpi(TARGET WRAPPER): the headers and libraries that a compiler wrapper adds.
function(h5slab_add_wrapped_mpi target wrapper)
  find_program(program ${wrapper} NO_CACHE REQUIRED)
  execute_process(COMMAND "${program}" -show OUTPUT_VARIABLE command COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(words UNIX_COMMAND "${command}")
  add_library(${target} INTERFACE)
  foreach(word IN LISTS words)
    if(word MATCHES "^-I(.+)")
      get_filename_component(folder "${CMAKE_MATCH_1}" REALPATH)
      target_include_directories(${target} SYSTEM INTERFACE "${folder}")
    elseif(word MATCHES "^-L(.+)")
      target_link_directories(${target} INTERFACE "${CMAKE_MATCH_1}")
    elseif(word MATCHES "^-l(mpi.*)")
      target_link_libraries(${target} INTERFACE "-l${CMAKE_MATCH_1}")
    endif()
  endforeach()
endfunction()
h5slab_add_wrapped_mpi(debian-mpich mpicc.mpich)
h5slab_add_wrapped_mpi(debian-openmpi mpicc.openmpi)
h5slab_add_wrapped_mpi(debian-mpich-fortran mpif90.mpich)
h5slab_add_wrapped_mpi(debian-openmpi-fortran mpif90.openmpi)

# MPICH 5, for what MPI 4.1 adds. Its prefix has an hdf5.h too, which must come after ours.
set(H5SLAB_HDF5_MPI_PREFIX "$ENV{HDF5_MPI_PREFIX}" CACHE PATH "A parallel HDF5 with its MPICH")
if(NOT EXISTS "${H5SLAB_HDF5_MPI_PREFIX}/bin/mpicc")
  message(FATAL_ERROR "The tests need an MPICH in H5SLAB_HDF5_MPI_PREFIX; scripts/test installs and sets it")
endif()
h5slab_add_wrapped_mpi(conda-mpich "${H5SLAB_HDF5_MPI_PREFIX}/bin/mpicc")

# The launchers keep to this machine, also as root and with more ranks than cores.
add_library(mpi_yield MODULE harness/yield.c)
target_link_libraries(mpi_yield PRIVATE ${CMAKE_DL_LIBS})
set(hydra_options -launcher fork -iface lo -genv UCX_TLS self,sm -genv MPIR_CVAR_CH4_NETMOD ucx
  -genv LD_PRELOAD $<TARGET_FILE:mpi_yield>)
set(launch_mpich mpiexec.mpich ${hydra_options})
set(launch_mpich5 "${H5SLAB_HDF5_MPI_PREFIX}/bin/mpiexec" ${hydra_options})
set(launch_openmpi mpiexec.openmpi --allow-run-as-root --oversubscribe --bind-to none
  --mca pml ob1 --mca btl self,vader --mca btl_vader_single_copy_mechanism none --mca osc sm
  --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1)

# The same for the tests in Python, with | between the words.
list(JOIN hydra_options | hydra_words)
list(JOIN launch_openmpi | openmpi_words)
set(launchers "HYDRA_OPTIONS=${hydra_words}" "LAUNCH_OPENMPI=${openmpi_words}")
set(launchers ${launchers} PARENT_SCOPE)
set(launch_mpich ${launch_mpich} PARENT_SCOPE)

# h5slab_run_on_ranks(PROGRAM SOURCE MPI): adds the tests PROGRAM.RANKS.
function(h5slab_run_on_ranks program source mpi)
  set(counts 1 2 3 4)
  file(STRINGS "${source}" line REGEX "Ranks: [0-9]" LIMIT_COUNT 1)
  if(line MATCHES "Ranks: ([0-9 ]+)")
    string(REGEX MATCHALL "[0-9]+" counts "${CMAKE_MATCH_1}")
  endif()
  foreach(count IN LISTS counts)
    add_test(NAME ${program}.${count} COMMAND ${launch_${mpi}} -n ${count} $<TARGET_FILE:${program}>)
    set_tests_properties(${program}.${count} PROPERTIES PROCESSORS ${count})
  endforeach()
endfunction()

# h5slab_add_mpi_tests(VARIANT BASE_TARGET HARNESS_TARGET MPI MPI_TARGET [FILE...]): libh5slab_mpi as
# VARIANT, and those C tests or else all as VARIANT.FILE.
function(h5slab_add_mpi_tests variant base harness mpi mpi_target)
  h5slab_add_mpi_library(${variant} ${base} ${mpi_target})
  add_library(${variant}.harness STATIC harness/ranks.c)
  target_include_directories(${variant}.harness PUBLIC harness)
  target_link_libraries(${variant}.harness PUBLIC ${variant} ${harness})

  file(GLOB sources CONFIGURE_DEPENDS *.c)
  if(ARGN)
    set(sources ${ARGN})
  endif()
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    add_executable(${variant}.${stem} "${source}")
    target_link_libraries(${variant}.${stem} PRIVATE ${variant}.harness)
    h5slab_run_on_ranks(${variant}.${stem} "${source}" ${mpi})
  endforeach()
endfunction()

h5slab_add_mpi_tests(mpi-mpich h5slab::h5slab h5slab.harness mpich debian-mpich)
h5slab_add_mpi_tests(mpi-openmpi h5slab::h5slab h5slab.harness openmpi debian-openmpi)
h5slab_add_mpi_tests(mpi-hosted hosted-1.14 hosted-1.14.harness mpich debian-mpich)
h5slab_add_mpi_tests(mpi-mpich5 h5slab::h5slab h5slab.harness mpich5 conda-mpich
  decode.c names.c same_bits.c sessions.c)
add_executable(mpi-mpich5.value_index mpi_4_1/value_index.c)
target_link_libraries(mpi-mpich5.value_index PRIVATE mpi-mpich5.harness)
h5slab_run_on_ranks(mpi-mpich5.value_index mpi_4_1/value_index.c mpich5)

# h5slab_add_mpi_fortran_tests(VARIANT MPI DEFINITION LIBRARY...): the module over VARIANT and those
# libraries, and its tests as VARIANT.fortran.FILE.
function(h5slab_add_mpi_fortran_tests variant mpi definition)
  h5slab_add_mpi_fortran(${variant}.fortran "${CMAKE_CURRENT_BINARY_DIR}/${variant}.modules"
    ${ARGN} ${variant} debian-${mpi}-fortran)
  file(GLOB sources CONFIGURE_DEPENDS fortran/*.F90)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    set(name ${variant}.fortran.${stem})
    add_executable(${name} "${source}")
    set_target_properties(${name} PROPERTIES
      Fortran_MODULE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}.modules")
    target_compile_definitions(${name} PRIVATE ${definition})
    target_link_libraries(${name} PRIVATE ${variant}.fortran)
    h5slab_run_on_ranks(${name} "${source}" ${mpi})
  endforeach()
endfunction()

h5slab_add_mpi_fortran_tests(mpi-mpich mpich TEST_SESSIONS h5slab::fortran)
h5slab_add_mpi_fortran_tests(mpi-openmpi openmpi "" h5slab::fortran)
h5slab_add_mpi_fortran_tests(mpi-hosted mpich "TEST_HOSTED;TEST_SESSIONS"
  fortran_hosted-1.14 libhdf5_fortran-1.14)

foreach(mpi IN ITEMS mpich openmpi)
  add_executable(stencil-${mpi} "${PROJECT_SOURCE_DIR}/examples/stencil.c")
  target_link_libraries(stencil-${mpi} PRIVATE mpi-${mpi})
  add_executable(pic-${mpi} "${PROJECT_SOURCE_DIR}/examples/pic.f90")
  target_link_libraries(pic-${mpi} PRIVATE mpi-${mpi}.fortran)
  list(JOIN launch_${mpi} | words)
  h5slab_add_python_test(examples.${mpi} test_examples.py
    "LAUNCH=${words}" "STENCIL=$<TARGET_FILE:stencil-${mpi}>" "PIC=$<TARGET_FILE:pic-${mpi}>")
endforeach()
