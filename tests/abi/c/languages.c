/* Compiled as C99 and as C++, over our hdf5.h and over HDF5's. It is not run. */
#include <H5Spublic.h>
#include <H5Tpublic.h>
#ifdef H5SLAB_RFC_API /* Either header may come first. */
#include <h5slab_bindings.h>
#endif
#include <h5slab.h>
#include <h5slab.h>

#if !H5_VERSION_GE(1, 14, 0) || H5_VERSION_LE(1, 12, 99) || H5_VERSION_GE(3, 0, 0) ||              \
    !H5_VERSION_GE(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE) ||                               \
    !H5_VERSION_LE(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)
#error "the version macros compare wrongly"
#endif

#ifdef H5SLAB_RFC_API
herr_t (*scatter)(size_t, void *, hid_t, hid_t, void *, H5D_refill_func_t, void *) = H5Dscatter;
#else
herr_t (*scatter)(H5D_scatter_func_t, void *, hid_t, hid_t, void *) = H5Dscatter;
#endif

herr_t (*push)(hid_t, const char *, const char *, unsigned, hid_t, hid_t, hid_t, const char *,
               ...) = H5Epush;

#ifndef __cplusplus
enum H5S_class_t (*extent_type)(hid_t) = H5Sget_simple_extent_type;
#endif

h5slab_plan_options_t plan_options = H5SLAB_PLAN_OPTIONS_INIT;
h5slab_exchange_options_t exchange_options = H5SLAB_EXCHANGE_OPTIONS_INIT;
h5slab_box_t box = H5SLAB_BOX_INIT;
h5slab_transport_t transport = H5SLAB_TRANSPORT_INIT;

/* One name from each standard header that hdf5.h brings along. */
struct standard_names {
    va_list arguments;
    bool flag;
    ptrdiff_t difference;
    uint8_t byte;
    imaxdiv_t quotient;
    off_t offset;
    char bits[CHAR_BIT];
};

int main(void)
{
    hid_t *predefined = &H5T_NATIVE_INT_g;
    hsize_t count = 1;
    herr_t status = H5check();

    H5E_BEGIN_TRY
    {
        status = H5Tclose(*predefined);
    }
    H5E_END_TRY
    printf("%s %s %" PRIuHSIZE "\n", H5_VERS_INFO, H5_VERSION, count);
    return status + H5Eprint(H5E_DEFAULT, stdout);
}
