add_executable(unloading.program program.c)
target_link_libraries(unloading.program PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

foreach(library IN ITEMS h5slab static)
  add_library(unloading.${library} MODULE plugin.c)
  target_link_libraries(unloading.${library} PRIVATE h5slab::${library})
  add_test(NAME unloading.${library} COMMAND unloading.program $<TARGET_FILE:unloading.${library}>)
endforeach()

# A static program takes from the archive only what it refers to, and must get the fork handlers.
add_executable(static.fork ../fork.c ${harness_sources})
target_include_directories(static.fork PRIVATE ../../harness)
target_link_libraries(static.fork PRIVATE h5slab::static)
add_test(NAME static.fork COMMAND static.fork)
