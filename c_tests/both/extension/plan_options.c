/* h5slab_plan_create, and an options struct that differs in size between releases. */
#include <h5slab.h>

#include "fixture.h"

static hid_t create(const h5slab_plan_options_t *options) {
    hid_t space = strided(1, 4, 2);
    return h5slab_plan_create(space, H5T_NATIVE_INT, H5S_BLOCK, H5T_NATIVE_FLOAT, options);
}

static void check_plan(hid_t plan) {
    float values[3] = {0};
    CHECK_OK(H5Dplan_run(CHECK_OK(plan), source, values));
    CHECK_ARRAY(float, values, 1, 5, 0);
    CHECK_OK(H5Dplan_close(plan));
}

static void defaults_give_what_the_short_form_gives(void) {
    h5slab_plan_options_t options = {.size = sizeof options};
    check_plan(create(&options));
    check_plan(create(NULL));
}

static void nothing_is_read_past_the_size(void) {
    h5slab_plan_options_t options = {.size = sizeof options.size, .dxpl = H5I_INVALID_HID};
    check_plan(create(&options));
    options.size = sizeof options;
    CHECK_FAILS(h5slab_plan_create(SPACE(2), H5T_NATIVE_INT, H5S_BLOCK, H5T_NATIVE_INT, &options),
                "dxpl");
}

static void a_later_struct_works_until_it_sets_a_new_member(void) {
    struct {
        h5slab_plan_options_t known;
        hsize_t new_member;
    } later = {.known.size = sizeof later};
    check_plan(create(&later.known));
    later.new_member = 1;
    CHECK_FAILS(h5slab_plan_create(SPACE(2), H5T_NATIVE_INT, H5S_BLOCK, H5T_NATIVE_INT,
                                   &later.known),
                "options");
}

static void a_size_left_at_zero_is_refused(void) {
    h5slab_plan_options_t options = {0};
    CHECK_FAILS(h5slab_plan_create(SPACE(2), H5T_NATIVE_INT, H5S_BLOCK, H5T_NATIVE_INT, &options),
                "size", "0");
}

int main(void) {
    RUN(defaults_give_what_the_short_form_gives);
    RUN(nothing_is_read_past_the_size);
    RUN(a_later_struct_works_until_it_sets_a_new_member);
    RUN(a_size_left_at_zero_is_refused);
    return finish();
}
