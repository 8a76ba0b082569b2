/* A file's groups and datasets, and the paths that lead to them. */
#ifndef NAMES_H
#define NAMES_H

#include "store.h"

typedef struct node {
    struct node *next;   /* All the nodes of a file form a list, which starts at its root. */
    struct node *parent; /* Null for the root, and until an anonymous node is linked. */
    struct file *file;
    store_t *store; /* Null for a group. */
    char *name;
} node_t;

typedef struct file {
    struct file *next;
    node_t root;
    unsigned intent;
    char name[];
} file_t;

herr_t check_writable(const file_t *file);

/* A path that does not start with "/" starts at `from`. Null, with no error, if nothing is there. */
node_t *names_find(node_t *from, const char *path);
/* Makes a dataset that owns `store`, or a group if that is null. With no path it is anonymous. */
node_t *names_create(node_t *from, const char *path, hid_t lcpl, store_t *store);
herr_t names_link(node_t *from, const char *path, hid_t lcpl, node_t *anonymous);
/* Frees all but the root. */
void names_clear(file_t *file);

#endif
