#include "stored.h"

#include "samples.h"

#include <string.h>

static hid_t file_in_memory(H5F_libver_t oldest, size_t address_size) {
    hid_t creation = must(H5Pcreate(H5P_FILE_CREATE)), access = must(H5Pcreate(H5P_FILE_ACCESS));
    must(H5Pset_sizes(creation, address_size, 8));
    must(H5Pset_fapl_core(access, 1 << 16, 0));
    must(H5Pset_libver_bounds(access, oldest, H5F_LIBVER_LATEST));
    hid_t file = must(H5Fcreate("in memory", H5F_ACC_TRUNC, creation, access));
    must(H5Pclose(creation));
    must(H5Pclose(access));
    return file;
}

static hid_t through_attribute(hid_t type, hid_t space, hid_t (*get)(hid_t)) {
    hid_t file = file_in_memory(H5F_LIBVER_LATEST, 8);
    hid_t attribute = must(H5Acreate2(file, "a", type, space, H5P_DEFAULT, H5P_DEFAULT));
    hid_t result = must(get(attribute));
    must(H5Aclose(attribute));
    must(H5Fclose(file));
    return result;
}

hid_t space_from_file(hid_t space) { return through_attribute(H5T_STD_U8LE, space, H5Aget_space); }

hid_t type_from_file(hid_t type) {
    hid_t space = must(H5Screate(H5S_NULL)), result = through_attribute(type, space, H5Aget_type);
    must(H5Sclose(space));
    return result;
}

size_t type_in_file(hid_t type, size_t address_size, unsigned char *bytes) {
    /* In the earliest format an object's header takes 16 bytes, and that of a message 8. */
    enum { OBJECT_HEADER = 16, MESSAGE_HEADER = 8, DATATYPE_MESSAGE = 3 };
    static unsigned char image[1 << 16];
    hid_t file = file_in_memory(H5F_LIBVER_EARLIEST, address_size), named = must(H5Tcopy(type));
    H5O_info2_t info;
    haddr_t address;
    size_t size = 0;
    must(H5Tcommit2(file, "t", named, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    must(H5Oget_info3(named, &info, H5O_INFO_BASIC));
    must(H5VLnative_token_to_addr(file, info.token, &address));
    must(H5Fflush(file, H5F_SCOPE_LOCAL));
    must(H5Fget_file_image(file, image, sizeof image));
    must(H5Tencode(type, NULL, &size));
    must(image[address + OBJECT_HEADER] == DATATYPE_MESSAGE ? 0 : -1);
    bytes[0] = DATATYPE_MESSAGE;
    bytes[1] = 0;
    memcpy(bytes + 2, image + address + OBJECT_HEADER + MESSAGE_HEADER, size - 2);
    must(H5Tclose(named));
    must(H5Fclose(file));
    return size;
}
