# The tests, by the library that they test. Each C file in these folders is a test program; adding one
# needs no change here.
#
#   both/extension/         the extensions, with no other call than real HDF5 has
#   both/allocation/        the extensions out of memory; these replace malloc
#   both/large/             transfers past 2^32 elements or short of stack
#   standalone/             what holds for libh5slab alone
#   standalone/allocation/  HDF5's own calls out of memory
#   standalone/hdf5/        HDF5's own calls where we agree with HDF5: real HDF5 must pass them too
#   hosted/                 what holds for libh5slab_hosted alone
#   hosted/read/            h5slab_read, against H5Dread
#   hosted/register/        the engine's conversions, installed in HDF5

option(H5SLAB_ONLY_FORTRAN_TESTS "Build only the tests of libh5slab_fortran, for any compiler" OFF)
if(H5SLAB_ONLY_FORTRAN_TESTS)
  add_subdirectory(fortran)
  add_subdirectory(manual)
  return()
endif()

find_package(Threads REQUIRED)

set(simd_levels portable)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND simd_levels avx2 avx512 avx512vbmi)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  list(APPEND simd_levels neon)
endif()
file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)

# h5slab_add_c_tests(VARIANT LINK target FOLDERS folder... [SIMD level...] [LAUNCHER program])
#
# Builds the folders' tests with the headers and libraries of `target`, as VARIANT.FOLDER.FILE,
# and runs each once for each value of H5SLAB_SIMD. One that the CPU lacks is skipped, and the level
# "best" is whichever it has.
function(h5slab_add_c_tests variant)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LINK;LAUNCHER" "FOLDERS;SIMD")
  add_library(${variant}.harness STATIC ${harness_sources})
  target_include_directories(${variant}.harness PUBLIC harness)
  target_link_libraries(${variant}.harness PUBLIC ${arg_LINK} Threads::Threads m ${CMAKE_DL_LIBS})
  if(arg_SIMD)
    target_compile_definitions(${variant}.harness PRIVATE TEST_SIMD)
  endif()

  foreach(folder IN LISTS arg_FOLDERS)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    if(NOT sources)
      message(FATAL_ERROR "There are no tests in ${folder}")
    endif()
    cmake_path(GET folder FILENAME group)
    foreach(source IN LISTS sources)
      cmake_path(GET source STEM stem)
      set(name ${variant}.${group}.${stem})
      add_executable(${name} "${source}")
      target_link_libraries(${name} PRIVATE ${variant}.harness)
      set(command ${name})
      if(arg_LAUNCHER)
        set(command "${arg_LAUNCHER}" $<TARGET_FILE:${name}>)
      endif()
      if(NOT arg_SIMD)
        add_test(NAME ${name} COMMAND ${command})
      endif()
      foreach(level IN LISTS arg_SIMD)
        add_test(NAME ${name}.${level} COMMAND ${command})
        if(NOT level STREQUAL best)
          set_tests_properties(${name}.${level} PROPERTIES
            ENVIRONMENT H5SLAB_SIMD=${level} SKIP_RETURN_CODE 77)
        endif()
      endforeach()
    endforeach()
  endforeach()
endfunction()

h5slab_add_c_tests(h5slab LINK h5slab::h5slab
  FOLDERS both/extension standalone standalone/hdf5
  SIMD ${simd_levels})

if(CMAKE_CROSSCOMPILING)
  message(STATUS "Only the C tests of libh5slab are built: the others run on the building machine")
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  target_compile_definitions(h5slab.harness PUBLIC "TEST_EMULATOR=\"${emulator}\"")
  return()
endif()
option(H5SLAB_QUICK_TESTS "Build only the C tests of libh5slab, which need no other software" OFF)
if(H5SLAB_QUICK_TESTS)
  return()
endif()

set(H5SLAB_HDF5_PREFIX "$ENV{HDF5_PREFIX}" CACHE PATH "HDF5 2.2, for the tests")
set(H5SLAB_HDF5_1_14_PREFIX "$ENV{HDF5_1_14_PREFIX}" CACHE PATH "HDF5 1.14, for the tests")
set(H5SLAB_HDF5_1_14_3_PREFIX "$ENV{HDF5_1_14_3_PREFIX}" CACHE PATH "HDF5 1.14.3, for the tests")
set(H5SLAB_HDF5_1_12_PREFIX "$ENV{HDF5_1_12_PREFIX}" CACHE PATH "HDF5 1.12.0, for the tests")
set(H5SLAB_PYTHON_WHEELS_PREFIX "$ENV{PYTHON_WHEELS_PREFIX}" CACHE PATH "PyPI's h5py, netCDF4 and xarray")
set(H5SLAB_PYTHON_MPI_PREFIX "$ENV{PYTHON_MPI_PREFIX}" CACHE PATH "h5py and netCDF4 over a parallel HDF5")
find_program(H5SLAB_PYTHON python3 DOC "Python with NumPy and pytest, for the tests" REQUIRED)
foreach(prefix IN ITEMS H5SLAB_HDF5_PREFIX H5SLAB_HDF5_1_14_PREFIX H5SLAB_HDF5_1_14_3_PREFIX
                        H5SLAB_HDF5_1_12_PREFIX)
  if(NOT EXISTS "${${prefix}}/include/hdf5.h")
    message(FATAL_ERROR "The tests need an HDF5 in ${prefix}; scripts/test installs and sets it")
  endif()
endforeach()

# Objects compiled against HDF5's own headers link with libh5slab alone, and run.
function(h5slab_add_real_header_tests variant prefix)
  add_library(${variant} INTERFACE)
  target_include_directories(${variant} SYSTEM INTERFACE "${prefix}/include")
  target_include_directories(${variant} INTERFACE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${variant} INTERFACE $<LINK_ONLY:h5slab::h5slab>)
  h5slab_add_c_tests(${variant} LINK ${variant} FOLDERS both/extension standalone/hdf5)
endfunction()
h5slab_add_real_header_tests(header-2.2 "${H5SLAB_HDF5_PREFIX}")
h5slab_add_real_header_tests(header-1.14 "${H5SLAB_HDF5_1_14_PREFIX}")

# h5slab_add_real_hdf5(TARGET VERSION PREFIX): the HDF5 in PREFIX as TARGET, and libh5slab_hosted
# over it as hosted-VERSION, with its tests.
function(h5slab_add_real_hdf5 target version prefix)
  find_library(real_hdf5 hdf5 PATHS "${prefix}" PATH_SUFFIXES lib lib64
    NO_DEFAULT_PATH NO_CACHE REQUIRED)
  add_library(${target} SHARED IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${real_hdf5}"
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
  h5slab_link_hosted(hosted-${version} ${target} "${CMAKE_CURRENT_BINARY_DIR}/hosted-${version}")
  h5slab_add_c_tests(hosted-${version} LINK hosted-${version}
    FOLDERS both/extension hosted hosted/read hosted/register)
  target_compile_definitions(hosted-${version}.harness PUBLIC TEST_HOSTED)
endfunction()
h5slab_add_real_hdf5(libhdf5 2.2 "${H5SLAB_HDF5_PREFIX}")
h5slab_add_real_hdf5(libhdf5-1.14 1.14 "${H5SLAB_HDF5_1_14_PREFIX}")
# It keeps the names that an error record is given, where later releases copy them.
h5slab_add_real_hdf5(libhdf5-1.14.3 1.14.3 "${H5SLAB_HDF5_1_14_3_PREFIX}")
h5slab_add_real_hdf5(libhdf5-1.12 1.12 "${H5SLAB_HDF5_1_12_PREFIX}")
# A static HDF5's conversions lie among the program's own.
set(H5SLAB_HDF5_STATIC_PREFIX "$ENV{HDF5_STATIC_PREFIX}" CACHE PATH "An HDF5 with libhdf5.a, for the tests")
set(name hosted-static.read.registered)
add_executable(${name} hosted/read/registered.c ${harness_sources} ../hosted/versions.c)
add_dependencies(${name} h5slab_hosted_cargo)
target_include_directories(${name} SYSTEM PRIVATE "${H5SLAB_HDF5_STATIC_PREFIX}/include")
target_include_directories(${name} PRIVATE harness ../include)
target_link_directories(${name} PRIVATE "${H5SLAB_HDF5_STATIC_PREFIX}/lib")
target_link_libraries(${name} PRIVATE "${H5SLAB_HOSTED_ARCHIVE}" "${H5SLAB_HDF5_STATIC_PREFIX}/lib/libhdf5.a"
  z sz curl crypto ${H5SLAB_RUST_SYSTEM_LIBS})
add_test(NAME ${name} COMMAND ${name})
h5slab_add_c_tests(libhdf5 LINK libhdf5 FOLDERS standalone/hdf5)
# Of the real ones, only 1.14 is built with H5T_NATIVE_FLOAT16.
add_executable(libhdf5-1.14.native_half standalone/native_half.c ${harness_sources})
target_include_directories(libhdf5-1.14.native_half PRIVATE harness)
target_compile_definitions(libhdf5-1.14.native_half PRIVATE TEST_REAL_HDF5)
target_link_libraries(libhdf5-1.14.native_half PRIVATE libhdf5-1.14)
add_test(NAME libhdf5-1.14.native_half COMMAND libhdf5-1.14.native_half)
h5slab_add_c_tests(once LINK h5slab::h5slab FOLDERS both/large both/allocation standalone/allocation)
h5slab_add_c_tests(once-hosted LINK hosted-2.2 FOLDERS both/large both/allocation)
target_compile_definitions(once-hosted.harness PUBLIC TEST_HOSTED)

# h5slab_add_python_test(NAME FILE [VARIABLE=value...]): runs FILE with pytest.
function(h5slab_add_python_test name file)
  add_test(NAME ${name} COMMAND "${H5SLAB_PYTHON}" -B -m pytest -q -p no:cacheprovider
    "--basetemp=${CMAKE_CURRENT_BINARY_DIR}/${name}.tmp" "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()

add_subdirectory(encoding)
add_subdirectory(standalone/differential)
add_subdirectory(manual/examples)
add_subdirectory(fortran)
add_subdirectory(mpi)
add_subdirectory(manual)
add_subdirectory(package)
add_subdirectory(hosted/check)
add_subdirectory(hosted/preload)
add_subdirectory(hosted/vol)
add_subdirectory(standalone/unloading)
include(standalone/memory_tools/tools.cmake)
