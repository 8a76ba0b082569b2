#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "describe.h"
#include "ids.h"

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

static void add_attribute_name(text_t *text, hid_t id) {
    if (H5Iget_type(id) != H5I_ATTR) return;
    char *name = name_from(get_attribute_name, id);
    add(text, "attribute "), add_string(text, name), add(text, " of ");
    free(name);
}

/* `known` is the location in words, or null to ask HDF5. */
static void add_joined(text_t *text, hid_t location, const char *known, const char *name) {
    bool is_absolute = name && *name == '/';
    if (!known && !name) add_attribute_name(text, location);
    size_t start = text->length;
    if (!is_absolute && known) {
        add(text, "%s", strcmp(known, "/") ? known : "");
    } else if (!is_absolute) {
        char *path = name_from(H5Iget_name, location);
        *path ? add_steps(text, path) : add_address(text, location);
        free(path);
    }
    add_steps(text, name);
    if (text->length == start) add(text, "/");
}

/* HDF5 would search the whole file for the name of an object that was opened without one. */
void add_path(text_t *text, hid_t location, const char *name) {
    entry_t entry = entry_of(location);
    add_joined(text, location, entry.is_nameless ? entry.name : NULL, name);
}

void add_known_path(text_t *text, hid_t location, const char *name) {
    entry_t entry = entry_of(location);
    add_joined(text, location, entry.is_opening ? "/" : entry.name, name);
}

void add_identity(text_t *text, hid_t location, const char *name) {
    if (!name) add_attribute_name(text, location);
    if (!name || *name != '/') add_address(text, location);
    add_steps(text, name);
}

const char *path_on_disk(const char *name) {
    size_t prefix = strcspn(name, ":/");
    return name[prefix] == ':' && access(name, F_OK) < 0 ? name + prefix + 1 : name;
}

/* Nodes number their devices differently, so only the inode tells a file. */
void add_file_identity(text_t *text, const char *name) {
    enum { MOST_LINKS = 40 };
    text_t path = {0};
    char target[PATH_MAX];
    struct stat status;
    add(&path, "%s", path_on_disk(name));
    /* A link may lead to a file that is about to be made. */
    for (ssize_t length, links = 0; links < MOST_LINKS && (length = readlink(path.bytes, target, sizeof target)) > 0; links++) {
        const char *slash = strrchr(path.bytes, '/');
        path.length = slash && *target != '/' ? (size_t)(slash + 1 - path.bytes) : 0;
        add_bytes(&path, target, (size_t)length);
    }
    bool exists = stat(path.bytes, &status) == 0;
    const char *slash = strrchr(path.bytes, '/');
    if (!exists) add(text, "%s in ", slash ? slash + 1 : path.bytes);
    if (exists || stat(dirname(path.bytes), &status) == 0) add(text, "inode %ju", (uintmax_t)status.st_ino);
    free(path.bytes);
}
