add_library(h5slab_memory_vol MODULE client.c connector.c names.c server.c store.c)
target_link_libraries(h5slab_memory_vol PRIVATE h5slab::hosted)
# HDF5 fixes the callbacks' parameters.
target_compile_options(h5slab_memory_vol PRIVATE -Wno-unused-parameter)
