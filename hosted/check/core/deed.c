#include "deed.h"

#include <stdlib.h>

#include "arguments.h"

deed_t *deed_of(const call_t *call) {
    deed_t *deed = resized(NULL, 1, sizeof *deed);
    *deed = (deed_t){.holders = 1, .site = site_of(call->caller)};
    deed->without_file = add_title(&deed->title, call);
    return deed;
}

deed_t *hold_deed(deed_t *deed) {
    if (deed) __atomic_add_fetch(&deed->holders, 1, __ATOMIC_RELAXED);
    return deed;
}

void release_deed(deed_t *deed) {
    if (!deed || __atomic_sub_fetch(&deed->holders, 1, __ATOMIC_ACQ_REL)) return;
    free(deed->title.bytes), free(deed->site.script.bytes), free(deed);
}
