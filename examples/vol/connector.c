/* The callbacks that HDF5 calls. It refuses each operation whose callback is left out. */
#include "client.h"
#include "names.h"

#include <H5PLextern.h>
#include <stdlib.h>
#include <string.h>

static file_t *files;

#define UNSUPPORTED(args) FAILURE("operation %d is not supported", (int)(args)->op_type)

typedef struct {
    const file_t *file;
    hid_t *ids;
    size_t room, count;
} census_t;

static herr_t count_id(hid_t id, void *data) {
    census_t *census = data;
    const void *object = H5VLobject(id);
    const node_t *node = &census->file->root;
    while (node && node != object) node = node->next;
    if ((node || object == census->file) && census->count < census->room) {
        if (census->ids) census->ids[census->count] = id;
        census->count++;
    }
    return 0;
}

/* Counts the ids that are open in a file, up to `room`, and lists them if `ids` is not null. */
static size_t open_ids(const file_t *file, unsigned types, size_t room, hid_t *ids) {
    census_t census = {file, ids, room, 0};
    if (types & H5F_OBJ_FILE) H5Iiterate(H5I_FILE, count_id, &census);
    if (types & H5F_OBJ_GROUP) H5Iiterate(H5I_GROUP, count_id, &census);
    if (types & H5F_OBJ_DATASET) H5Iiterate(H5I_DATASET, count_id, &census);
    return census.count;
}

static bool is_open(const file_t *file) { return open_ids(file, H5F_OBJ_ALL, 1, NULL); }

/* The link that leads to a file, or the null one at which to add it. */
static file_t **find_file(const char *name) {
    file_t **link = &files;
    while (*link && strcmp((*link)->name, name)) link = &(*link)->next;
    return link;
}

static void delete_file(file_t **link) {
    file_t *file = *link;
    *link = file->next;
    names_clear(file);
    free(file);
}

static void *file_create(const char *name, unsigned flags, hid_t fcpl, hid_t fapl, hid_t dxpl,
                         void **request) {
    file_t *file = *find_file(name);
    if (file && !(flags & H5F_ACC_TRUNC)) return NO_OBJECT("the file \"%s\" exists", name);
    if (file && is_open(file)) return NO_OBJECT("the file \"%s\" is open", name);
    if (!file) {
        if (!(file = calloc(1, sizeof *file + strlen(name) + 1))) return NO_OBJECT("no memory");
        strcpy(file->name, name);
        file->root.file = file;
        file->next = files;
        files = file;
    }
    names_clear(file);
    file->intent = H5F_ACC_RDWR;
    return file;
}

static void *file_open(const char *name, unsigned flags, hid_t fapl, hid_t dxpl, void **request) {
    file_t *file = *find_file(name);
    if (!file) return NO_OBJECT("there is no file \"%s\"", name);
    if (is_open(file) && file->intent != (flags & H5F_ACC_RDWR))
        return NO_OBJECT("the file \"%s\" is open in another mode", name);
    file->intent = flags & H5F_ACC_RDWR;
    return file;
}

static herr_t file_get(void *object, H5VL_file_get_args_t *args, hid_t dxpl, void **request) {
    const file_t *file = object;
    const H5VL_file_get_obj_ids_args_t *list = &args->args.get_obj_ids;
    switch (args->op_type) {
    case H5VL_FILE_GET_INTENT:
        *args->args.get_intent.flags = file->intent;
        return 0;
    case H5VL_FILE_GET_OBJ_COUNT:
        *args->args.get_obj_count.count =
            open_ids(file, args->args.get_obj_count.types, SIZE_MAX, NULL);
        return 0;
    case H5VL_FILE_GET_OBJ_IDS:
        *list->count = open_ids(file, list->types, list->max_objs, list->oid_list);
        return 0;
    default:
        return UNSUPPORTED(args);
    }
}

static herr_t file_specific(void *object, H5VL_file_specific_args_t *args, hid_t dxpl,
                            void **request) {
    file_t **link;
    switch (args->op_type) {
    case H5VL_FILE_FLUSH:
        return 0;
    case H5VL_FILE_REOPEN:
        *args->args.reopen.file = object;
        return 0;
    case H5VL_FILE_IS_ACCESSIBLE:
        *args->args.is_accessible.accessible = *find_file(args->args.is_accessible.filename) != NULL;
        return 0;
    case H5VL_FILE_DELETE:
        link = find_file(args->args.del.filename);
        if (!*link || is_open(*link)) return FAILURE("only a closed file can be deleted");
        delete_file(link);
        return 0;
    default:
        return UNSUPPORTED(args);
    }
}

static node_t *node_at(void *object, const H5VL_loc_params_t *location) {
    return location->obj_type == H5I_FILE ? &((file_t *)object)->root : object;
}

/* HDF5 passes a bad access property list on. */
static bool is_bad_list(hid_t list) { return list < 0 && FAILURE("the property list is invalid"); }

static void *group_create(void *object, const H5VL_loc_params_t *location, const char *name,
                          hid_t lcpl, hid_t gcpl, hid_t gapl, hid_t dxpl, void **request) {
    return is_bad_list(gapl) ? NULL : names_create(node_at(object, location), name, lcpl, NULL);
}

static void *group_open(void *object, const H5VL_loc_params_t *location, const char *name,
                        hid_t gapl, hid_t dxpl, void **request) {
    if (is_bad_list(gapl)) return NULL;
    node_t *node = names_find(node_at(object, location), name);
    return node && !node->store ? node : NO_OBJECT("there is no group \"%s\"", name);
}

static void *dataset_create(void *object, const H5VL_loc_params_t *location, const char *name,
                            hid_t lcpl, hid_t type, hid_t space, hid_t dcpl, hid_t dapl, hid_t dxpl,
                            void **request) {
    store_t *store = is_bad_list(dapl) ? NULL : store_create(type, space, dcpl);
    node_t *node = store ? names_create(node_at(object, location), name, lcpl, store) : NULL;
    if (store && !node) KEEPING_ERRORS(store_destroy(store));
    return node;
}

static void *dataset_open(void *object, const H5VL_loc_params_t *location, const char *name,
                          hid_t dapl, hid_t dxpl, void **request) {
    if (is_bad_list(dapl)) return NULL;
    node_t *node = names_find(node_at(object, location), name);
    return node && node->store ? node : NO_OBJECT("there is no dataset \"%s\"", name);
}

/* h5py's file["x"] = values makes an anonymous dataset, and then links it with H5Olink. */
static herr_t link_create(H5VL_link_create_args_t *args, void *object,
                          const H5VL_loc_params_t *location, hid_t lcpl, hid_t lapl, hid_t dxpl,
                          void **request) {
    if (args->op_type != H5VL_LINK_CREATE_HARD) return UNSUPPORTED(args);
    const H5VL_loc_params_t *target = &args->args.hard.curr_loc_params;
    if (target->type != H5VL_OBJECT_BY_SELF) return FAILURE("an object has only one link");
    return names_link(node_at(object, location), location->loc_data.loc_by_name.name, lcpl,
                      node_at(args->args.hard.curr_obj, target));
}

static herr_t tell_if_exists(void *object, const H5VL_loc_params_t *location, hbool_t *exists) {
    *exists = names_find(node_at(object, location), location->loc_data.loc_by_name.name) != NULL;
    return 0;
}

static herr_t link_specific(void *object, const H5VL_loc_params_t *location,
                            H5VL_link_specific_args_t *args, hid_t dxpl, void **request) {
    if (args->op_type != H5VL_LINK_EXISTS) return UNSUPPORTED(args);
    return tell_if_exists(object, location, args->args.exists.exists);
}

static herr_t object_specific(void *object, const H5VL_loc_params_t *location,
                              H5VL_object_specific_args_t *args, hid_t dxpl, void **request) {
    if (args->op_type != H5VL_OBJECT_EXISTS) return UNSUPPORTED(args);
    return tell_if_exists(object, location, args->args.exists.exists);
}

static herr_t dataset_read(size_t count, void *objects[], hid_t mem_types[], hid_t mem_spaces[],
                           hid_t file_spaces[], hid_t dxpl, void *bufs[], void **request) {
    for (size_t i = 0; i < count; i++) {
        const node_t *dataset = objects[i];
        if (client_read(dataset->store, mem_types[i], mem_spaces[i], file_spaces[i], dxpl,
                        bufs[i]) < 0)
            return -1;
    }
    return 0;
}

static herr_t dataset_write(size_t count, void *objects[], hid_t mem_types[], hid_t mem_spaces[],
                            hid_t file_spaces[], hid_t dxpl, const void *bufs[], void **request) {
    for (size_t i = 0; i < count; i++) {
        const node_t *dataset = objects[i];
        if (check_writable(dataset->file) < 0 ||
            client_write(dataset->store, mem_types[i], mem_spaces[i], file_spaces[i], dxpl,
                         bufs[i]) < 0)
            return -1;
    }
    return 0;
}

static herr_t dataset_get(void *object, H5VL_dataset_get_args_t *args, hid_t dxpl, void **request) {
    const store_t *store = ((node_t *)object)->store;
    switch (args->op_type) {
    case H5VL_DATASET_GET_SPACE:
        return (args->args.get_space.space_id = H5Scopy(store->space)) < 0 ? -1 : 0;
    case H5VL_DATASET_GET_TYPE:
        return (args->args.get_type.type_id = H5Tcopy(store->type)) < 0 ? -1 : 0;
    case H5VL_DATASET_GET_DCPL:
        return (args->args.get_dcpl.dcpl_id = H5Pcopy(store->dcpl)) < 0 ? -1 : 0;
    case H5VL_DATASET_GET_STORAGE_SIZE:
        *args->args.get_storage_size.storage_size = store->chunks * store->chunk_bytes;
        return 0;
    default:
        return UNSUPPORTED(args);
    }
}

static herr_t dataset_specific(void *object, H5VL_dataset_specific_args_t *args, hid_t dxpl,
                               void **request) {
    const node_t *dataset = object;
    if (args->op_type != H5VL_DATASET_SET_EXTENT) return UNSUPPORTED(args);
    if (check_writable(dataset->file) < 0) return -1;
    return store_resize(dataset->store, args->args.set_extent.size);
}

/* h5py opens every name as an object, and then asks for its file. */
static void *object_open(void *object, const H5VL_loc_params_t *location, H5I_type_t *opened_type,
                         hid_t dxpl, void **request) {
    if (location->type != H5VL_OBJECT_BY_NAME) return NO_OBJECT("objects are opened by name");
    const char *name = location->loc_data.loc_by_name.name;
    node_t *node = names_find(node_at(object, location), name);
    if (!node) return NO_OBJECT("there is no object \"%s\"", name);
    *opened_type = node->store ? H5I_DATASET : H5I_GROUP;
    return node;
}

static herr_t object_get(void *object, const H5VL_loc_params_t *location,
                         H5VL_object_get_args_t *args, hid_t dxpl, void **request) {
    if (args->op_type != H5VL_OBJECT_GET_FILE) return UNSUPPORTED(args);
    *args->args.get_file.file = node_at(object, location)->file;
    return 0;
}

/* Objects outlive their ids. */
static herr_t close_object(void *object, hid_t dxpl, void **request) { return 0; }

static herr_t query_optional(void *object, H5VL_subclass_t subclass, int operation,
                             uint64_t *flags) {
    *flags = 0;
    return 0;
}

static const H5VL_class_t connector;

static herr_t get_class(void *object, H5VL_get_conn_lvl_t level, const H5VL_class_t **class) {
    *class = &connector;
    return 0;
}

static herr_t get_capabilities(const void *info, uint64_t *flags) {
    *flags = connector.cap_flags;
    return 0;
}

static herr_t terminate(void) {
    while (files) delete_file(&files);
    return 0;
}

static const H5VL_class_t connector = {
    .version = H5VL_VERSION,
    .value = 410, /* HDF5 keeps 256 to 511 for testing. */
    .name = "h5slab_memory",
    .cap_flags = H5VL_CAP_FLAG_FILE_BASIC | H5VL_CAP_FLAG_GROUP_BASIC |
                 H5VL_CAP_FLAG_DATASET_BASIC | H5VL_CAP_FLAG_DATASET_MORE |
                 H5VL_CAP_FLAG_FILL_VALUES | H5VL_CAP_FLAG_STORAGE_SIZE,
    .terminate = terminate,
    .file_cls = {.create = file_create,
                 .open = file_open,
                 .get = file_get,
                 .specific = file_specific,
                 .close = close_object},
    .group_cls = {.create = group_create, .open = group_open, .close = close_object},
    .dataset_cls = {.create = dataset_create,
                    .open = dataset_open,
                    .read = dataset_read,
                    .write = dataset_write,
                    .get = dataset_get,
                    .specific = dataset_specific,
                    .close = close_object},
    .link_cls = {.create = link_create, .specific = link_specific},
    .object_cls = {.open = object_open, .get = object_get, .specific = object_specific},
    .introspect_cls = {.get_conn_cls = get_class,
                       .get_cap_flags = get_capabilities,
                       .opt_query = query_optional},
};

H5PL_type_t H5PLget_plugin_type(void) { return H5PL_TYPE_VOL; }

const void *H5PLget_plugin_info(void) { return &connector; }
