/* A plan in words. */
#include "check.h"

#include <h5slab.h>
#include <string.h>

static hid_t every_third_to_floats(void) {
    hid_t space = H5Screate_simple(1, (hsize_t[]){3000}, NULL);
    CHECK_OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){1}, (hsize_t[]){3},
                                 (hsize_t[]){1000}, NULL));
    return H5Dplan_create(space, H5T_NATIVE_DOUBLE, H5S_BLOCK, H5T_NATIVE_FLOAT, H5P_DEFAULT);
}

static void the_text_names_layouts_conversion_and_kernels(void) {
    char text[1000];
    hssize_t length = h5slab_plan_describe(every_third_to_floats(), text, sizeof text);
    CHECK_EQ(length, strlen(text));
    CHECK(strstr(text, "source: 1000 times at stride 3: a run of 1, from element 1"));
    CHECK(strstr(text, "destination: packed"));
    CHECK(strstr(text, "conversion: f64 to f32"));
    /* The other levels convert these in one pass. */
    if (strstr(text, "(portable)") || strstr(text, "(neon)")) {
        CHECK(strstr(text, "schedule: staged in blocks of 512\n  in: 1000 times by 24 and 8 bytes"));
        CHECK(strstr(text, "kernels: permute, convert") || strstr(text, "kernels: strided, convert"));
    } else {
        CHECK(strstr(text, "schedule: 1000 times by 24 and 4 bytes: a pattern of runs of 4 bytes"));
        CHECK(strstr(text, "kernels: convert ("));
    }
}

static void a_short_buffer_gets_the_start(void) {
    char text[8] = "#######";
    hid_t plan = every_third_to_floats();
    CHECK_EQ(h5slab_plan_describe(plan, text, 5), h5slab_plan_describe(plan, NULL, 0));
    CHECK_ARRAY(char, text, 'e', 'l', 'e', 'm', 0, '#');
    CHECK_FAILS(h5slab_plan_describe(plan, NULL, 5), "text");
}

int main(void) {
    RUN(the_text_names_layouts_conversion_and_kernels);
    RUN(a_short_buffer_gets_the_start);
    return finish();
}
