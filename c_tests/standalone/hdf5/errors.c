/* A program's own error classes, codes and stacks. */
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include <stdlib.h>
#include <string.h>

static hid_t class, major, minor;
static H5E_auto2_t first_handler;

#define PUSH(stack, line, ...) H5Epush2(stack, "a.c", "work", line, class, major, minor, __VA_ARGS__)

static bool prints(hid_t stack, const char *part) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    CHECK_OK(H5Eprint2(stack, stream));
    fclose(stream);
    bool found = strstr(text, part) != NULL;
    free(text);
    return found;
}

static void push_formats_every_kind_of_argument(void) {
    CHECK_OK(PUSH(H5E_DEFAULT, 7, "%d %s %g %g %g %g %g %g %g %g %g %lld %Lg %g", -1, "two", 1., 2.,
                  3., 4., 5., 6., 7., 8., 9., 1LL << 40, 2.5L, 10.));
    CHECK(prints(H5E_DEFAULT, "App-DIAG: Error detected in libapp (1.5)"));
    CHECK(prints(H5E_DEFAULT,
                 "  #000: a.c line 7 in work(): -1 two 1 2 3 4 5 6 7 8 9 1099511627776 2.5 10\n"
                 "    major: Solver\n    minor: Diverged\n"));
    CHECK_OK(H5Epush1("b.c", "old", 3, H5E_ARGS, H5E_BADVALUE, "plain"));
    CHECK(prints(H5E_DEFAULT, "  #000: b.c line 3 in old(): plain\n"));
    CHECK_OK(H5Eclear1());
    CHECK_EQ(H5Eget_num(H5E_DEFAULT), 0);
    CHECK(H5Epush2(H5E_DEFAULT, "a.c", "work", 1, class, 7, minor, "no such code") < 0);
}

static herr_t append_line(int n, H5E_error1_t *error, void *lines) {
    (void)n;
    *(unsigned *)lines = *(unsigned *)lines * 10 + error->line;
    return 0;
}

static void stacks_move_and_keep_their_order(void) {
    unsigned lines = 0;
    hid_t more = CHECK_OK(H5Ecreate_stack());
    for (unsigned line = 3; line <= 5; line++)
        CHECK_OK(PUSH(more, line, "later"));
    CHECK_OK(H5Epop(more, 1));
    CHECK_OK(PUSH(H5E_DEFAULT, 1, "first"));
    CHECK_OK(PUSH(H5E_DEFAULT, 2, "second"));
    hid_t taken = CHECK_OK(H5Eget_current_stack());
    CHECK_EQ(H5Eget_num(H5E_DEFAULT), 0);
    CHECK_OK(H5Eappend_stack(taken, more, true));
    CHECK_OK(H5Eset_current_stack(taken));
    CHECK_OK(H5Ewalk1(H5E_WALK_UPWARD, append_line, &lines));
    CHECK_EQ(lines, 1234);
    CHECK_EQ(H5Iis_valid(more) + H5Iis_valid(taken), 0);
}

static void a_stack_fills_and_pauses(void) {
    hid_t stack = CHECK_OK(H5Ecreate_stack());
    for (unsigned line = 1; line <= 40; line++)
        CHECK_OK(PUSH(stack, line, "again"));
    CHECK_EQ(H5Eget_num(stack), 32);
    CHECK(prints(stack, "#000: a.c line 32 "));
    CHECK_OK(H5Epop(stack, 100));
    CHECK_EQ(H5Eget_num(stack), 0);
    CHECK_OK(H5Eclose_stack(stack));

    bool paused = false;
    CHECK_OK(H5Epause_stack(H5E_DEFAULT));
    CHECK(H5Eis_paused(H5E_DEFAULT, &paused) == 0 && paused);
    CHECK(H5Sclose(7) < 0 && H5Eget_num(H5E_DEFAULT) == 0);
    CHECK_OK(H5Eresume_stack(H5E_DEFAULT));
    CHECK(H5Eresume_stack(H5E_DEFAULT) < 0);
}

static void texts_are_cut_to_fit(void) {
    char text[5] = "????";
    H5E_type_t level;
    CHECK_EQ(H5Eget_msg(minor, &level, text, 4), 8);
    CHECK(level == H5E_MINOR && strcmp(text, "Div") == 0);
    CHECK_EQ(H5Eget_class_name(class, NULL, 0), 3);
    char *whole = H5Eget_major(major);
    CHECK(whole && strcmp(whole, "Solver") == 0);
    CHECK_OK(H5free_memory(whole));
    CHECK(H5Eget_major(minor) == NULL);
}

static void a_class_takes_its_codes_with_it(void) {
    hid_t other = CHECK_OK(H5Eregister_class("Other", "libother", "1"));
    hid_t code = CHECK_OK(H5Ecreate_msg(other, H5E_MAJOR, "Gone"));
    CHECK_OK(H5Eunregister_class(other));
    CHECK_EQ(H5Iis_valid(code), 0);
    CHECK_EQ(H5Iis_valid(major), 1);
}

static herr_t own_handler(void *data) { return data != NULL; }

static void the_default_handler_belongs_to_both_generations(void) {
    H5E_auto1_t old;
    H5E_auto2_t new;
    void *data;
    unsigned is_v2;
    CHECK_OK(H5Eset_auto2(H5E_DEFAULT, first_handler, NULL));
    H5E_BEGIN_TRY { CHECK(H5Sclose(H5I_INVALID_HID) < 0); } H5E_END_TRY
    CHECK_OK(H5Eget_auto1(&old, &data));
    CHECK(old == (H5E_auto1_t)H5Eprint1);
    CHECK_OK(H5Eset_auto1(own_handler, NULL));
    CHECK(H5Eget_auto2(H5E_DEFAULT, &new, &data) < 0);
    CHECK_OK(H5Eset_auto1(old, stderr));
    CHECK(H5Eauto_is_v2(H5E_DEFAULT, &is_v2) == 0 && !is_v2);
    CHECK_OK(H5Eget_auto2(H5E_DEFAULT, &new, &data));
    CHECK(new == first_handler && data == stderr);
    CHECK_OK(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    CHECK(H5Eget_auto1(&old, &data) < 0);
}

int main(void) {
    H5Eget_auto2(H5E_DEFAULT, &first_handler, NULL);
    class = H5Eregister_class("App", "libapp", "1.5");
    major = H5Ecreate_msg(class, H5E_MAJOR, "Solver");
    minor = H5Ecreate_msg(class, H5E_MINOR, "Diverged");
    RUN(push_formats_every_kind_of_argument);
    RUN(stacks_move_and_keep_their_order);
    RUN(a_stack_fills_and_pauses);
    RUN(texts_are_cut_to_fit);
    RUN(a_class_takes_its_codes_with_it);
    RUN(the_default_handler_belongs_to_both_generations);
    return finish();
}
