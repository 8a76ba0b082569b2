# The tests of libh5slab again, as valgrind.* and asan.*. Valgrind checks the library as it is
# built, on the AVX2 kernels, since it has no AVX-512. AddressSanitizer needs a build of its own,
# and takes the other kernels.

set(tools "${CMAKE_CURRENT_LIST_DIR}")

# h5slab_add_memory_tool(TOOL OVERRUN text LEAK text [SIMD level...])
#
# Runs the tests through the script TOOL, built with the target TOOL. Those that plant a fault pass
# only if the tool fails them, with a report that has `text`.
function(h5slab_add_memory_tool tool)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OVERRUN;LEAK" "SIMD")
  add_library(${tool}.at_end OBJECT "${tools}/at_end.c")
  target_link_libraries(${tool}.at_end PRIVATE ${tool})
  add_library(${tool}.closing INTERFACE)
  target_link_libraries(${tool}.closing INTERFACE ${tool} $<TARGET_OBJECTS:${tool}.at_end>)
  add_dependencies(${tool}.closing ${tool}.at_end)
  h5slab_add_c_tests(${tool} LINK ${tool}.closing LAUNCHER "${tools}/${tool}"
    FOLDERS both/extension standalone standalone/hdf5 SIMD ${arg_SIMD})

  add_executable(${tool}.planted "${tools}/planted.c")
  target_link_libraries(${tool}.planted PRIVATE ${tool}.closing)
  foreach(fault IN ITEMS OVERRUN LEAK)
    add_test(NAME ${tool}.planted.${fault}
      COMMAND sh -c [["$@" || echo failed]] sh "${tools}/${tool}" $<TARGET_FILE:${tool}.planted> ${fault})
    set_tests_properties(${tool}.planted.${fault} PROPERTIES
      PASS_REGULAR_EXPRESSION "${arg_${fault}}.*\nfailed\n")
  endforeach()
endfunction()

add_library(valgrind INTERFACE)
target_link_libraries(valgrind INTERFACE h5slab::h5slab)
target_compile_definitions(valgrind INTERFACE TEST_UNDER_VALGRIND)
h5slab_add_memory_tool(valgrind OVERRUN "Invalid write" LEAK "definitely lost")

# As a user's CI runs it: with no H5close and nothing suppressed.
add_executable(valgrind.left_open "${tools}/left_open.c")
target_link_libraries(valgrind.left_open PRIVATE h5slab::h5slab)
add_test(NAME valgrind.left_open
  COMMAND valgrind --quiet --leak-check=full --error-exitcode=99 $<TARGET_FILE:valgrind.left_open>)

# The runtime is Rust's, since it matches Rust's instrumentation and GCC 12's hangs after a fork.
cmake_path(REPLACE_FILENAME H5SLAB_CARGO rustc OUTPUT_VARIABLE rustc)
foreach(fact IN ITEMS host-tuple target-libdir)
  execute_process(COMMAND "${rustc}" --print ${fact} OUTPUT_VARIABLE rust_${fact}
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(GLOB asan_runtime "${rust_target-libdir}/librustc*_rt.asan.a")
if(NOT asan_runtime)
  message(FATAL_ERROR "The tests need a Rust that has AddressSanitizer's runtime, as rustup's does")
endif()

# The second line only shortens the build. Without -Cdebuginfo=0, reports have line numbers.
string(JOIN " " asan_flags -Zsanitizer=address -Zexternal-clangrt -Cforce-frame-pointers
  -Zub-checks=no -Cdebuginfo=0 -Cllvm-args=-asan-instrumentation-with-call-threshold=0)
# RUSTC_BOOTSTRAP would make cargo rebuild other crates in the usual folder.
set(asan_folder "${H5SLAB_CARGO_TARGET_DIR}/asan")
set(asan_library "${asan_folder}/${rust_host-tuple}/debug/libh5slab.so")
add_custom_target(asan_cargo
  COMMAND "${CMAKE_COMMAND}" -E env RUSTC_BOOTSTRAP=1 CARGO_INCREMENTAL=0 "RUSTFLAGS=${asan_flags}"
    "${H5SLAB_CARGO}" rustc --locked --package h5slab --lib --crate-type cdylib
    --target ${rust_host-tuple} --target-dir "${asan_folder}"
  BYPRODUCTS "${asan_library}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  VERBATIM)

add_library(asan INTERFACE)
add_dependencies(asan asan_cargo)
target_include_directories(asan INTERFACE
  $<TARGET_PROPERTY:h5slab::h5slab,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(asan INTERFACE -fsanitize=address -fno-omit-frame-pointer)
target_link_options(asan INTERFACE -rdynamic
  "LINKER:--whole-archive,${asan_runtime},--no-whole-archive")
target_link_libraries(asan INTERFACE "${asan_library}" ${H5SLAB_RUST_SYSTEM_LIBS})
h5slab_add_memory_tool(asan OVERRUN "heap-buffer-overflow.*\nWRITE of size 4 " LEAK "Direct leak"
  SIMD portable best)
