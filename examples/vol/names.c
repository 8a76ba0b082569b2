#include "names.h"

#include <stdlib.h>
#include <string.h>

herr_t check_writable(const file_t *file) {
    return file->intent & H5F_ACC_RDWR ? 0 : FAILURE("the file \"%s\" is read-only", file->name);
}

/* Moves past each "/" and ".", and gives the length of the name that follows: 0 at the end. */
static size_t next_name(const char **path) {
    for (;; ++*path) {
        size_t length = strcspn(*path += strspn(*path, "/"), "/");
        if (length != 1 || **path != '.') return length;
    }
}

/* Goes as far along `*path` as there are nodes, and leaves the rest of it. */
static node_t *follow(node_t *from, const char **path) {
    if (**path == '/') from = &from->file->root;
    for (size_t length; (length = next_name(path)); *path += length) {
        node_t *node = from->file->root.next;
        while (node && (node->parent != from || strncmp(node->name, *path, length) ||
                        node->name[length]))
            node = node->next;
        if (!node) break;
        from = node;
    }
    return from;
}

node_t *names_find(node_t *from, const char *path) {
    node_t *node = follow(from, &path);
    return *path ? NULL : node;
}

herr_t names_link(node_t *from, const char *path, hid_t lcpl, node_t *anonymous) {
    const char *name = path;
    node_t *group = follow(from, &name), *top = group;
    size_t length = next_name(&name);
    const char *rest = name + length;
    unsigned creates_groups = 0;
    while (top->parent) top = top->parent;
    if (anonymous->parent || anonymous == top || anonymous == &from->file->root ||
        anonymous->file != from->file)
        return FAILURE("only an anonymous object of the same file can be linked, outside itself");
    if (check_writable(from->file) < 0 || H5Pget_create_intermediate_group(lcpl, &creates_groups) < 0)
        return -1;
    if (!length) return FAILURE("\"%s\" exists", path);
    bool is_last = !next_name(&rest);
    if (group->store || !(is_last || creates_groups))
        return FAILURE("there is no group to hold \"%s\"", path);

    node_t *node = is_last ? anonymous : names_create(group, NULL, lcpl, NULL);
    if (!node || !(node->name = calloc(1, length + 1))) return FAILURE("no memory");
    memcpy(node->name, name, length);
    node->parent = group;
    return is_last ? 0 : names_link(node, rest, lcpl, anonymous);
}

node_t *names_create(node_t *from, const char *path, hid_t lcpl, store_t *store) {
    file_t *file = from->file;
    if (check_writable(file) < 0) return NULL;
    node_t *node = malloc(sizeof *node);
    if (!node) return NO_OBJECT("no memory");
    *node = (node_t){.file = file, .store = store};
    if (path && names_link(from, path, lcpl, node) < 0) {
        free(node);
        return NULL;
    }
    node->next = file->root.next;
    return file->root.next = node;
}

void names_clear(file_t *file) {
    for (node_t *node; (node = file->root.next); free(node)) {
        file->root.next = node->next;
        if (node->store) store_destroy(node->store);
        free(node->name);
    }
}
