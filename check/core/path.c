#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "describe.h"

static char *name_from(ssize_t (*get)(hid_t, char *, size_t), hid_t id) {
    size_t room = 128;
    for (char *name = NULL;;) {
        name = resized(name, room, 1);
        *name = 0;
        ssize_t length = get(id, name, room);
        if (length < (ssize_t)room) return name;
        room = (size_t)length + 1;
    }
}

static ssize_t get_attribute_name(hid_t id, char *name, size_t room) {
    return H5Aget_name(id, room, name);
}

/* HDF5 passes over empty steps and ".", and takes ".." for a name like any other. */
static void add_steps(text_t *text, const char *path) {
    while (path && *(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        if (length != 1 || *path != '.') add_bytes(text, "/", 1), add_bytes(text, path, length);
        path += length;
    }
}

static void add_address(text_t *text, hid_t object) {
#if H5_VERSION_GE(1, 12, 0)
    H5O_info2_t info = {0};
    char *address = NULL;
    H5Oget_info3(object, &info, H5O_INFO_BASIC);
    H5Otoken_to_str(object, &info.token, &address);
    add(text, "the object at address %s", address ? address : "?");
    H5free_memory(address);
#else
    H5O_info_t info = {0};
    H5Oget_info2(object, &info, H5O_INFO_BASIC);
    add(text, "the object at address %ju", (uintmax_t)info.addr);
#endif
}

void add_path(text_t *text, hid_t location, const char *name) {
    size_t start = text->length;
    if (!name || *name != '/') {
        char *path = name_from(H5Iget_name, location);
        if (*path)
            add_steps(text, path);
        else
            add_address(text, location);
        free(path);
    }
    add_steps(text, name);
    if (text->length == start) add(text, "/");
}

static void add_attribute_name(text_t *text, hid_t id) {
    if (H5Iget_type(id) != H5I_ATTR) return;
    char *name = name_from(get_attribute_name, id);
    add(text, "attribute "), add_string(text, name), add(text, " of ");
    free(name);
}

void add_object(text_t *text, hid_t object) {
    add_attribute_name(text, object);
    add_path(text, object, NULL);
}

void add_identity(text_t *text, hid_t location, const char *name) {
    if (!name) add_attribute_name(text, location);
    if (!name || *name != '/') add_address(text, location);
    add_steps(text, name);
}

void add_real_file_name(text_t *text, const char *name) {
    text_t copy = {0};
    add(&copy, "%s", name);
    const char *slash = strrchr(name, '/');
    char *folder = realpath(dirname(copy.bytes), NULL);
    if (folder)
        add(text, "%s/%s", folder, slash ? slash + 1 : name);
    else
        add(text, "%s", name);
    free(folder), free(copy.bytes);
}
