# Finds cargo and the rustc that goes with it, and refuses a Rust that is too old.

file(STRINGS Cargo.toml oldest_rust REGEX "^rust-version = \"")
string(REGEX MATCH "[0-9.]+" oldest_rust "${oldest_rust}")
set(advice "Install one with rustup or from conda-forge, and put its cargo on the PATH or in H5SLAB_CARGO.")

# h5slab_refuse_rust(PROBLEM): stops, and lets the next run search again.
function(h5slab_refuse_rust problem)
  unset(H5SLAB_CARGO CACHE)
  message(FATAL_ERROR "h5slab needs Rust ${oldest_rust} or later, but ${problem}\n${advice}")
endfunction()

# The PATH comes first, so that a Rust loaded as an environment module wins.
find_program(H5SLAB_CARGO cargo PATHS ENV CARGO_HOME "$ENV{HOME}/.cargo" PATH_SUFFIXES bin)
if(NOT H5SLAB_CARGO)
  h5slab_refuse_rust("there is no cargo.")
endif()

# Left to itself, cargo would take the PATH's rustc, which may belong to another Rust.
set(h5slab_rustc "$ENV{RUSTC}")
if(NOT h5slab_rustc)
  unset(h5slab_rustc)
  cmake_path(GET H5SLAB_CARGO PARENT_PATH cargo_folder)
  find_program(h5slab_rustc rustc PATHS "${cargo_folder}" ENV PATH NO_DEFAULT_PATH NO_CACHE)
  if(NOT h5slab_rustc)
    h5slab_refuse_rust("there is no rustc beside ${H5SLAB_CARGO} or on the PATH.")
  endif()
endif()

foreach(tool IN ITEMS "${H5SLAB_CARGO}" "${h5slab_rustc}")
  execute_process(COMMAND "${tool}" --version WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    RESULT_VARIABLE status OUTPUT_VARIABLE answer ERROR_VARIABLE complaint)
  if(NOT answer MATCHES "^[a-z]+ ([0-9.]+)")
    h5slab_refuse_rust("${tool} --version fails (${status}). ${complaint}")
  endif()
  set(h5slab_rust_version ${CMAKE_MATCH_1})
  if(h5slab_rust_version VERSION_LESS oldest_rust)
    h5slab_refuse_rust("${tool} is ${h5slab_rust_version}.")
  endif()
endforeach()
