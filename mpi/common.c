#include "common.h"

#include <stdarg.h>
#include <stdio.h>

#include "running.h"

herr_t h5slab_mpi_fail(const char *call, const char *format, ...) {
    char message[MPI_MAX_ERROR_STRING + 1024];
    int start = snprintf(message, sizeof message, "%s: ", call);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + start, sizeof message - (size_t)start, format, arguments);
    va_end(arguments);
    return h5slab_report_error(message);
}

herr_t h5slab_mpi_traced(const char *call, herr_t result) {
    if (result < 0)
        H5Epush2(H5E_DEFAULT, __FILE__, call, __LINE__, H5E_ERR_CLS, H5E_ARGS, H5E_BADVALUE,
                 "a step of this call failed");
    return result;
}

bool h5slab_mpi_ok(const char *call, const char *what, int code) {
    if (code == MPI_SUCCESS) return true;
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(code, text, &length);
    h5slab_mpi_fail(call, "%s failed: %.*s", what, length, text);
    return false;
}

bool h5slab_mpi_is_running(const char *call) {
    const char *why = why_mpi_is_down();
    return !why || h5slab_mpi_fail(call, "MPI is %s", why) >= 0;
}

bool h5slab_mpi_can_use(const char *call, MPI_Comm comm) {
    if (!h5slab_mpi_is_running(call)) return false;
    if (comm == MPI_COMM_NULL) return h5slab_mpi_fail(call, "comm is MPI_COMM_NULL") >= 0;
    const char *why = comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF ? why_world_is_down() : NULL;
    return !why || h5slab_mpi_fail(call, "comm is MPI_COMM_%s, but MPI is %s",
                                   comm == MPI_COMM_WORLD ? "WORLD" : "SELF", why) >= 0;
}

bool h5slab_mpi_can_free(void) {
    int is_finalized;
    return MPI_Finalized(&is_finalized) == MPI_SUCCESS && !is_finalized;
}

int64_t h5slab_mpi_control(const char *call, const char *name) {
    int index;
    int64_t value;
    if (h5slab_cvar_get_index(name, &index) < 0 || h5slab_cvar_read(index, &value) < 0)
        return h5slab_mpi_fail(call, "this release of h5slab has no control %s", name);
    return value;
}

void h5slab_mpi_close(herr_t (*close)(hid_t), hid_t id) {
    if (id < 0) return;
    hid_t errors = H5Eget_num(H5E_DEFAULT) > 0 ? H5Eget_current_stack() : H5I_INVALID_HID;
    close(id);
    if (errors >= 0) H5Eset_current_stack(errors);
}
