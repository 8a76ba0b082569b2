/* What a callback may do to the call that runs it. */
#ifndef MISCHIEF_H
#define MISCHIEF_H

#include <h5slab.h>

#include "tuning.h"

/* The ids of a call. LENT is one that the callback was given. */
enum {
    SPACE_ID,
    OTHER_SPACE_ID,
    SRC_TYPE_ID,
    DST_TYPE_ID,
    DXPL_ID,
    STACK_ID,
    PLAN_ID,
    LENT_ID,
    IDS
};

/* Each value below IDS closes that id. */
enum { CLOSES_ALL = IDS, CHANGES_ALL, CALLS_AGAIN, MAKES_AN_ERROR, CLOSES_LIBRARY, NO_MISCHIEF };

static inline void forget_ids(hid_t *ids) {
    for (int i = 0; i < IDS; i++) ids[i] = H5I_INVALID_HID;
}

static inline void close_id(hid_t *ids, int which) {
    hid_t id = ids[which];
    if (id < 0) return;
    CHECK_OK(which == PLAN_ID ? H5Dplan_close(id) : H5Idec_ref(id));
    for (int i = 0; i < IDS; i++)
        if (ids[i] == id) ids[i] = H5I_INVALID_HID;
}

static inline void close_ids(hid_t *ids) {
    for (int i = 0; i < LENT_ID; i++) close_id(ids, i);
}

/* All but CALLS_AGAIN, which depends on the call. */
static inline void make_mischief(int mischief, hid_t *ids) {
    if (mischief < IDS) close_id(ids, mischief);
    if (mischief == CLOSES_ALL) {
        close_ids(ids);
        /* Other objects take over the slots and the memory. */
        ids[SPACE_ID] = H5Screate(H5S_NULL);
        ids[SRC_TYPE_ID] = H5Tcreate(H5T_OPAQUE, 999);
        ids[DXPL_ID] = H5Pcreate(H5P_DATASET_XFER);
        CHECK_OK(H5Dtransfer(ids[SPACE_ID], NULL, ids[SRC_TYPE_ID], H5S_BLOCK, NULL));
    }
    if (mischief == CHANGES_ALL) {
        for (int i = SPACE_ID; i <= OTHER_SPACE_ID; i++) {
            CHECK_OK(H5Sselect_none(ids[i]));
            CHECK_OK(H5Sset_extent_simple(ids[i], 3, DIMS(1, 1, 1), NULL));
        }
        for (int i = SRC_TYPE_ID; i <= DST_TYPE_ID; i++)
            if (H5Tget_class(ids[i]) != H5T_ENUM) CHECK_OK(H5Tset_order(ids[i], H5T_ORDER_BE));
        CHECK_OK(H5Pset_type_conv_cb(ids[DXPL_ID], NULL, NULL));
        CHECK_OK(H5Pset_vlen_mem_manager(ids[DXPL_ID], NULL, NULL, NULL, NULL));
    }
    if (mischief == MAKES_AN_ERROR) CHECK_FAILS(H5Dplan_close(H5I_INVALID_HID), "id");
    if (mischief == CLOSES_LIBRARY) {
#ifdef TEST_HOSTED
        close_id(ids, PLAN_ID); /* The host does not know it. */
#endif
        CHECK_OK(H5close());
        forget_ids(ids);
    }
}

/* The library's own ids, and the types that it may have made in a host. */
static inline long long open_ids(void) {
    long long count = count_of("open_ids");
#ifdef TEST_HOSTED
    count += H5Fget_obj_count((hid_t)H5F_OBJ_ALL, H5F_OBJ_DATATYPE);
#endif
    return count;
}

#endif
