/* Preprocessed with each H5_USE_nn_API, to compare what these names become. */
#include <hdf5.h>

NAMES H5E_auto_t H5E_error_t H5E_walk_t H5Eclear H5Eget_auto H5Eprint H5Epush H5Eset_auto H5Ewalk
H5Sencode H5Tarray_create H5Tdecode H5Tget_array_dims
