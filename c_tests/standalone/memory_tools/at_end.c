/* Closes the library before the tool looks for leaks. A child that ends by `_exit` has only its
 * accesses checked, because it holds the memory of the parent's other threads. */
#include <hdf5.h>
#ifdef TEST_UNDER_VALGRIND
#include <valgrind/valgrind.h>
#endif

__attribute__((destructor)) static void close_the_library(void) {
    H5close();
#ifdef TEST_UNDER_VALGRIND
    VALGRIND_CLO_CHANGE("--leak-check=full");
#endif
}
