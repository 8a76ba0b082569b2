/* Property lists, through their getters. An encoding would not do: a list and its copy differ. */
#include <stdlib.h>
#include <string.h>

#include "../settings.h"
#include "describe.h"

enum { LONGEST_NAME = 4096 };

typedef struct {
    record_t *record;
    const char *label;
    hid_t list, datatype;
} reading_t;

static void add_name(text_t *text, const char *prefix, const char *const *names, size_t count, int value) {
    if (value >= 0 && (size_t)value < count)
        add(text, "%s%s", prefix, names[value]);
    else
        add(text, "%d", value);
}

#define ADD_NAME(text, value, prefix, ...)                                                         \
    add_name(text, prefix, (const char *const[]){__VA_ARGS__}, LENGTH(((const char *[]){__VA_ARGS__})), value)

/* ---- File access and creation ---- */

static void raw_cache(text_t *text, const reading_t *from) {
    size_t slots = 0, bytes = 0;
    double weight = 0;
    H5Pget_cache(from->list, NULL, &slots, &bytes, &weight);
    add(text, "%zu slots, %zu bytes, w0 %.17g", slots, bytes, weight);
}

static void version_bounds(text_t *text, const reading_t *from) {
    H5F_libver_t bounds[2] = {0};
    H5Pget_libver_bounds(from->list, &bounds[0], &bounds[1]);
    for (int i = 0; i < 2; i++)
        ADD_NAME(text, bounds[i], i ? " to H5F_LIBVER_" : "H5F_LIBVER_", "EARLIEST", "V18", "V110", "V112", "V114", "V200");
}

/* Without the trace file and the reports, which are each rank's own. */
void add_cache_config(text_t *text, const H5AC_cache_config_t *config) {
#define FIELD(name) {#name, (double)config->name}
    const struct { const char *name; double value; } fields[] = {
        FIELD(evictions_enabled), FIELD(set_initial_size), FIELD(initial_size), FIELD(min_clean_fraction),
        FIELD(max_size), FIELD(min_size), FIELD(epoch_length), FIELD(incr_mode), FIELD(lower_hr_threshold),
        FIELD(increment), FIELD(apply_max_increment), FIELD(max_increment), FIELD(flash_incr_mode),
        FIELD(flash_multiple), FIELD(flash_threshold), FIELD(decr_mode), FIELD(upper_hr_threshold),
        FIELD(decrement), FIELD(apply_max_decrement), FIELD(max_decrement), FIELD(epochs_before_eviction),
        FIELD(apply_empty_reserve), FIELD(empty_reserve), FIELD(dirty_bytes_threshold),
        FIELD(metadata_write_strategy)};
    for (size_t i = 0; i < LENGTH(fields); i++) add(text, "%s%s %.12g", i ? ", " : "", fields[i].name, fields[i].value);
}

static void metadata_cache(text_t *text, const reading_t *from) {
    H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    H5Pget_mdc_config(from->list, &config);
    add_cache_config(text, &config);
}

static void cache_image(text_t *text, const reading_t *from) {
    H5AC_cache_image_config_t config = {.version = H5AC__CURR_CACHE_IMAGE_CONFIG_VERSION};
    H5Pget_mdc_image_config(from->list, &config);
    add(text, "generate_image %d, save_resize_status %d, entry_ageout %d", config.generate_image,
        config.save_resize_status, config.entry_ageout);
}

static int compare_keys(const void *one, const void *other) { return strcmp(one, other); }

static void mpi_info(text_t *text, const reading_t *from) {
    MPI_Info info = MPI_INFO_NULL;
    int count = 0, is_set;
    H5Pget_fapl_mpio(from->list, NULL, &info);
    if (info != MPI_INFO_NULL) MPI_Info_get_nkeys(info, &count);
    char(*keys)[MPI_MAX_INFO_KEY + 1] = resized(NULL, (size_t)count, sizeof *keys), value[MPI_MAX_INFO_VAL + 1];
    for (int i = 0; i < count; i++) MPI_Info_get_nthkey(info, i, keys[i]);
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    add(text, "MPI_Info {");
    for (int i = 0; i < count; i++) {
        MPI_Info_get(info, keys[i], MPI_MAX_INFO_VAL, value, &is_set);
        add(text, "%s%s = %s", i ? ", " : "", keys[i], value);
    }
    add(text, "}");
    free(keys);
    if (info != MPI_INFO_NULL) MPI_Info_free(&info);
}

#if H5_VERSION_GE(1, 12, 0)
bool is_native(hid_t fapl) {
    hid_t id = H5I_INVALID_HID;
    int order = 0;
    H5Pget_vol_id(fapl, &id);
    H5VLcmp_connector_cls(&order, id, H5VL_NATIVE);
    H5VLclose(id);
    return order == 0;
}

static void connector(text_t *text, const reading_t *from) {
    add(text, is_native(from->list) ? "the native connector" : "another connector than the native one");
}
#else
bool is_native(hid_t fapl) { return (void)fapl, true; }
#endif

static void shared_indexes(text_t *text, const reading_t *from) {
    unsigned count = 0, flags, size;
    H5Pget_shared_mesg_nindexes(from->list, &count);
    for (unsigned i = 0; i < count && H5Pget_shared_mesg_index(from->list, i, &flags, &size) >= 0; i++)
        add(text, "%stypes 0x%x from %u bytes", i ? "; " : "", flags, size);
    if (!count) add(text, "none");
}

/* ---- Dataset creation ---- */

static void filters(text_t *text, const reading_t *from) {
    int count = H5Pget_nfilters(from->list);
    for (int i = 0; i < count; i++) {
        unsigned flags = 0, values[256]; /* HDF5 gives no more. */
        size_t given = LENGTH(values);
        H5Z_filter_t filter = H5Pget_filter2(from->list, (unsigned)i, &flags, &given, values, 0, NULL, NULL);
        add(text, "%s", i ? ", then " : "");
        ADD_NAME(text, filter, "", "none", "deflate", "shuffle", "fletcher32", "szip", "nbit", "scaleoffset");
        for (size_t v = 0; filter >= 0 && v < given && v < LENGTH(values); v++) add(text, " %u", values[v]);
        add(text, flags & H5Z_FLAG_OPTIONAL ? " (optional)" : " (mandatory)");
    }
    if (count <= 0) add(text, "no filter");
}

static void layout(text_t *text, const reading_t *from) {
    ADD_NAME(text, H5Pget_layout(from->list), "H5D_", "COMPACT", "CONTIGUOUS", "CHUNKED", "VIRTUAL");
}

static void chunk(text_t *text, const reading_t *from) {
    hsize_t dims[H5S_MAX_RANK];
    if (H5Pget_layout(from->list) == H5D_CHUNKED)
        add_dims(text, dims, H5Pget_chunk(from->list, H5S_MAX_RANK, dims));
    else
        add(text, "no chunks");
}

static void chunk_options(text_t *text, const reading_t *from) {
    unsigned options = 0;
    if (H5Pget_layout(from->list) == H5D_CHUNKED) H5Pget_chunk_opts(from->list, &options);
    add(text, "%u", options);
}

static void external_files(text_t *text, const reading_t *from) {
    int count = H5Pget_external_count(from->list);
    for (int i = 0; i < count; i++) {
        char name[LONGEST_NAME + 1] = "";
        off_t offset = 0;
        hsize_t size = 0;
        H5Pget_external(from->list, (unsigned)i, LONGEST_NAME, name, &offset, &size);
        add(text, "%s%ju bytes at %jd of ", i ? "; " : "", (uintmax_t)size, (intmax_t)offset), add_string(text, name);
    }
    if (count <= 0) add(text, "none");
}

static void virtual_mappings(text_t *text, const reading_t *from) {
    size_t count = 0;
    if (H5Pget_layout(from->list) == H5D_VIRTUAL) H5Pget_virtual_count(from->list, &count);
    for (size_t i = 0; i < count; i++) {
        char file[LONGEST_NAME] = "", dataset[LONGEST_NAME] = "";
        hid_t to = H5Pget_virtual_vspace(from->list, i), source = H5Pget_virtual_srcspace(from->list, i);
        H5Pget_virtual_filename(from->list, i, file, sizeof file);
        H5Pget_virtual_dsetname(from->list, i, dataset, sizeof dataset);
        add(text, "%s", i ? "; " : ""), add_selection(text, to);
        add(text, " are "), add_selection(text, source), add(text, " of %s in %s", dataset, file);
        H5Sclose(to), H5Sclose(source);
    }
    if (!count) add(text, "none");
}

static void fill_value(text_t *text, const reading_t *from) {
    H5D_fill_value_t state = H5D_FILL_VALUE_ERROR;
    H5Pfill_value_defined(from->list, &state);
    ADD_NAME(text, state, "H5D_FILL_VALUE_", "UNDEFINED", "DEFAULT", "USER_DEFINED");
    if (state != H5D_FILL_VALUE_USER_DEFINED) return;

    void *value = zeroed(1, H5Tget_size(from->datatype));
    if (H5Pget_fill_value(from->list, from->datatype, value) >= 0) {
        text_t label = {0};
        hid_t one = H5Screate(H5S_SCALAR);
        add(&label, "%s, H5Pset_fill_value", from->label);
        record_values(from->record, label.bytes, from->datatype, from->datatype, value, 1);
        H5Treclaim(from->datatype, one, H5P_DEFAULT, value);
        H5Sclose(one), free(label.bytes);
    }
    free(value);
}

/* ---- Copies, access and transfers ---- */

/* There is no getter. In the list's encoding, the paths follow the property's name, up to an empty one. */
static void merge_paths(text_t *text, const reading_t *from) {
    static const char property[] = "merge committed dtype list";
    size_t size = 0;
    H5Pencode2(from->list, NULL, &size, H5P_DEFAULT);
    char *bytes = zeroed(size + 2, 1);
    H5Pencode2(from->list, bytes, &size, H5P_DEFAULT);
    add(text, "{");
    for (char *at = memmem(bytes, size, property, sizeof property); at && *(at += strlen(at) + 1);)
        add_string(text, at);
    add(text, "}");
    free(bytes);
}

static void chunk_cache(text_t *text, const reading_t *from) {
    size_t slots = 0, bytes = 0;
    double weight = 0;
    H5Pget_chunk_cache(from->list, &slots, &bytes, &weight);
    add(text, "%zu slots, %zu bytes, w0 %.17g", slots, bytes, weight);
}

static void split_ratios(text_t *text, const reading_t *from) {
    double ratios[3] = {0};
    H5Pget_btree_ratios(from->list, &ratios[0], &ratios[1], &ratios[2]);
    add(text, "%.17g, %.17g, %.17g", ratios[0], ratios[1], ratios[2]);
}

static void buffer_size(text_t *text, const reading_t *from) {
    add(text, "%zu bytes", H5Pget_buffer(from->list, NULL, NULL));
}

static void preserve(text_t *text, const reading_t *from) { add(text, "%d", H5Pget_preserve(from->list)); }

/* ---- The table ---- */

/* Null for a property that is ignored. */
static text_t *start_property(const reading_t *from, const char *setters) {
    int length = (int)strcspn(setters, ",");
    if (is_ignored(setters, NULL)) return NULL;
    set_rule(from->record, "%.*s", length, setters);
    return start_line(from->record, "%s, %.*s", from->label, length, setters);
}

/* Takes a harmless property out of the lines, in which it began at `start`. */
static void end_property(record_t *record, const char *setters, size_t start) {
    int index = -1;
#define HARMLESS(setter, when) if (!strcmp(setters, #setter)) index = HARMLESS_##setter;
#include "../harmless.h"
    if (index < 0 || record->detail == FULL) return;
    record->harmless[index] = digest_of(record->lines.bytes + start, record->lines.length - start);
    record->lines.length = start;
}

static void record_class(unsigned wanted, const reading_t *from) {
    unsigned current = 0;
#define CLASS(name, words) current = name;
#define PROPERTY(setters, ...)                                                                     \
    if (current == wanted) {                                                                       \
        size_t start = from->record->lines.length;                                                 \
        text_t *text = start_property(from, setters);                                              \
        if (text) {                                                                                \
            __VA_ARGS__;                                                                           \
            end_property(from->record, setters, start);                                            \
        }                                                                                          \
    }
#define CUSTOM(function, setters) PROPERTY(setters, function(text, from))
#define HIDDEN(property, name)                                                                     \
    PROPERTY("H5Pset_" #property, unsigned a = 0; H5Pget(from->list, name, &a); add(text, "%u", a))
#define STRING(property)                                                                           \
    PROPERTY("H5Pset_" #property, char a[LONGEST_NAME]; *a = 0;                                    \
             H5Pget_##property(from->list, a, sizeof a); add_string(text, a))
#define NAMED(property, A, ...)                                                                    \
    PROPERTY("H5Pset_" #property, A a = 0; H5Pget_##property(from->list, &a); ADD_NAME(text, a, __VA_ARGS__))
#define ONE(get, A) A a = 0; get(from->list, &a); add(text, "%ju", (uintmax_t)a)
#define TWO(get, A, B) A a = 0; B b = 0; get(from->list, &a, &b); add(text, "%ju, %ju", (uintmax_t)a, (uintmax_t)b)
#define THREE(get, A, B, C)                                                                        \
    A a = 0; B b = 0; C c = 0; get(from->list, &a, &b, &c);                                        \
    add(text, "%ju, %ju, %ju", (uintmax_t)a, (uintmax_t)b, (uintmax_t)c)
#define FOURTH(a, b, c, chosen, ...) chosen
#define PLAIN(property, ...)                                                                       \
    PROPERTY("H5Pset_" #property, FOURTH(__VA_ARGS__, THREE, TWO, ONE, )(H5Pget_##property, __VA_ARGS__))
#include "../properties.h"
}

/* A class in brief: one digest in the place of its lines. */
typedef struct {
    uint64_t digest;
    record_t record;
} summary_t;

static summary_t summary_of_class(unsigned class, reading_t from) {
    record_t record = {.detail = BRIEF};
    from.record = &record, from.label = "";
    record_class(class, &from);
    uint64_t digest = digest_of(record.lines.bytes, record.lines.length);
    free(record.lines.bytes), record.lines = (text_t){0};
    return (summary_t){digest, record};
}

/* HDF5's class, and a default list that has its properties. */
static void find_class(unsigned class, hid_t *id, hid_t *defaults) {
#define CASE(name, like) case name: *id = H5P_##name, *defaults = H5P_##like##_DEFAULT; break;
    switch (class) {
        CASE(FILE_ACCESS, FILE_ACCESS) CASE(FILE_CREATE, FILE_CREATE) CASE(OBJECT_CREATE, GROUP_CREATE)
        CASE(GROUP_CREATE, GROUP_CREATE) CASE(DATASET_CREATE, DATASET_CREATE) CASE(STRING_CREATE, LINK_CREATE)
        CASE(LINK_CREATE, LINK_CREATE) CASE(OBJECT_COPY, OBJECT_COPY) CASE(LINK_ACCESS, LINK_ACCESS)
        CASE(DATASET_ACCESS, DATASET_ACCESS) CASE(DATASET_XFER, DATASET_XFER)
    }
}

void record_list(record_t *record, const char *label, unsigned classes, hid_t list, hid_t datatype) {
    static __thread summary_t default_summaries[CLASS_COUNT];
    for (; classes; classes &= classes - 1) {
        unsigned class = classes & -classes;
        summary_t summary = default_summaries[__builtin_ctz(class)];
        if (list != H5P_DEFAULT || record->detail == FULL || !summary.digest) {
            hid_t id = H5I_INVALID_HID, defaults = H5I_INVALID_HID;
            find_class(class, &id, &defaults);
            bool is_given = list != H5P_DEFAULT && H5Pisa_class(list, id) > 0;
            reading_t from = {record, label, is_given ? list : defaults, datatype};
            if (record->detail == FULL) {
                record_class(class, &from);
                continue;
            }
            if (is_given || !summary.digest) summary = summary_of_class(class, from);
            if (!is_given) default_summaries[__builtin_ctz(class)] = summary;
        }
        add_bytes(&record->lines, &summary.digest, sizeof summary.digest);
        add_record(record, &summary.record);
    }
}
