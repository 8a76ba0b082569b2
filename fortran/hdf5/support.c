/* What the module h5slab cannot reach from Fortran: macros, streams and a variadic function. */
#include <errno.h>
#include <hdf5.h>
#include <string.h>

hid_t h5slab_fortran_predefined_type(int index)
{
    const hid_t ids[] = {
#include "h5slab_c_ids.inc"
    };
    return ids[index];
}

void h5slab_fortran_property_classes(hid_t *transfer, hid_t *file_access)
{
    *transfer = H5P_DATASET_XFER;
    *file_access = H5P_FILE_ACCESS;
}

herr_t h5slab_fortran_push_error(hid_t stack, const char *file, const char *function, int line,
                                 hid_t error_class, hid_t major, hid_t minor, const char *text)
{
    return H5Epush2(stack, file, function, (unsigned)line, error_class, major, minor, "%s", text);
}

static herr_t fail(const char *function, hid_t major, hid_t minor, const char *reason)
{
    H5E_auto2_t handler = NULL;
    void *data = NULL;
    H5Eget_auto2(H5E_DEFAULT, &handler, &data);
    H5Eclear2(H5E_DEFAULT);
    h5slab_fortran_push_error(H5E_DEFAULT, "h5slab.f90", function, 0, H5E_ERR_CLS, major, minor,
                              reason);
    if (handler)
        handler(H5E_DEFAULT, data);
    return -1;
}

/* Fails as a call of the library does: with a record on the stack, and the automatic report. */
herr_t h5slab_fortran_refuse_argument(const char *function, const char *reason)
{
    return fail(function, H5E_ARGS, H5E_BADVALUE, reason);
}

herr_t h5slab_fortran_append_errors(hid_t stack, const char *path)
{
    FILE *file = fopen(path, "a");
    if (!file)
        return fail("h5eprint_f", H5E_FILE, H5E_CANTOPENFILE, strerror(errno));
    herr_t status = H5Eprint2(stack, file);
    if (fclose(file) != 0)
        return fail("h5eprint_f", H5E_IO, H5E_WRITEERROR, strerror(errno));
    return status;
}
