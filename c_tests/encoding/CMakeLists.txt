# One program, built with each library, writes and reads the same samples.

add_executable(peer-h5slab peer.c spaces.c types.c)
target_link_libraries(peer-h5slab PRIVATE h5slab::h5slab)

function(h5slab_add_real_peer name prefix)
  find_library(library hdf5 PATHS "${prefix}" PATH_SUFFIXES lib lib64
    NO_DEFAULT_PATH NO_CACHE REQUIRED)
  add_executable(${name} peer.c spaces.c types.c stored.c)
  target_compile_definitions(${name} PRIVATE REAL_HDF5)
  target_include_directories(${name} SYSTEM PRIVATE "${prefix}/include")
  target_link_libraries(${name} PRIVATE "${library}")
endfunction()
h5slab_add_real_peer(peer-hdf5-2.2 "${H5SLAB_HDF5_PREFIX}")
h5slab_add_real_peer(peer-hdf5-1.14 "${H5SLAB_HDF5_1_14_PREFIX}")

h5slab_add_python_test(encoding test_encoding.py "PEERS=$<TARGET_FILE_DIR:peer-h5slab>")
