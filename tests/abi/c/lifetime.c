/* The error stack and H5close, from a thread's first call to the end of the process.
 * Compiled against each hdf5.h, and linked with libh5slab alone. */
#define _POSIX_C_SOURCE 200809L
#include <hdf5.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define MESSAGE "H5Tclose: id 7 is not a datatype"

static void check(bool holds, const char *condition, int line)
{
    if (!holds) {
        fprintf(stderr, "lifetime.c:%d: %s\n", line, condition);
        _Exit(1);
    }
}

static void fail_a_call(void)
{
    CHECK(H5Tclose(7) < 0);
    CHECK(H5Eget_num(H5E_DEFAULT) == 1);
}

static void fail_then_succeed(void)
{
    fail_a_call();
    CHECK(H5Tget_size(H5T_STD_I16BE) == 2);
    CHECK(H5Eget_num(H5E_DEFAULT) == 0);
}

static herr_t count1(void *count)
{
    return ++*(int *)count;
}

static herr_t count2(hid_t stack, void *count)
{
    CHECK(H5Eget_num(stack) == 1);
    CHECK(H5Eclear2(stack) == 0);
    return count1(count);
}

static void the_first_handler_prints(void)
{
    H5E_auto2_t first;
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);

    CHECK(H5Eget_auto2(H5E_DEFAULT, &first, NULL) == 0);
    CHECK(H5Eset_auto2(H5E_DEFAULT, first, stream) == 0);
    fail_a_call();
    CHECK(H5Eset_auto2(H5E_DEFAULT, NULL, NULL) == 0);
    fail_a_call();
    fclose(stream);
    CHECK(strcmp(text, "HDF5-DIAG: Error detected in HDF5 (2.2.0) thread 1:\n"
                       "  #000: h5slab line 0 in H5Tclose(): " MESSAGE "\n"
                       "    major: Invalid arguments to routine\n"
                       "    minor: Inappropriate type\n") == 0);
    free(text);
}

static void try_silences_and_restores_either_handler(void)
{
    for (int version = 1; version <= 2; version++) {
        int count = 0;
        CHECK((version == 1 ? H5Eset_auto1(count1, &count)
                            : H5Eset_auto2(H5E_DEFAULT, count2, &count)) == 0);
        H5E_BEGIN_TRY
        {
            fail_a_call();
        }
        H5E_END_TRY
        CHECK(count == 0 && H5Eget_num(H5E_DEFAULT) == 1);
        CHECK(H5Tclose(7) < 0 && count == 1);
    }
    CHECK(H5Eset_auto2(H5E_DEFAULT, NULL, NULL) == 0);
}

static herr_t visit(unsigned n, const H5E_error2_t *error, void *status)
{
    fail_then_succeed(); /* empties the stack that is being walked */
    CHECK(n == 0 && strcmp(error->desc, MESSAGE) == 0 && strcmp(error->func_name, "H5Tclose") == 0);
    CHECK(error->cls_id == H5E_ERR_CLS && error->maj_num == H5E_ARGS);
    CHECK(error->min_num == H5E_BADTYPE);
    return *(herr_t *)status;
}

static herr_t name_first(unsigned n, const H5E_error2_t *error, void *name)
{
    (void)n;
    return strcmp(error->func_name, name) == 0 ? 1 : 2;
}

static void a_walk_has_an_order_and_may_call_back(void)
{
    for (herr_t status = -3; status <= 3; status += 3) {
        fail_a_call();
        CHECK(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, visit, &status) == status);
        CHECK(H5Eget_num(H5E_DEFAULT) == (status < 0));
    }
    fail_a_call();
    CHECK(H5check_version(1, 8, 23) < 0 && H5Eget_num(H5E_DEFAULT) == 2);
    CHECK(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, name_first, "H5Tclose") == 1);
    CHECK(H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, name_first, "H5check_version") == 1);
    for (int i = 0; i < 100; i++)
        CHECK(H5check_version(3, 0, 0) < 0);
    CHECK(H5Eget_num(H5E_DEFAULT) == 32);
    CHECK(H5Eget_num(7) < 0 && H5Eget_num(H5E_DEFAULT) == 1);
}

static void after_the_threads_own_destructors(void *ran)
{
    fail_then_succeed();
    *(bool *)ran = true;
}

static pthread_key_t key;

static void *second_thread(void *ran)
{
    H5E_auto2_t handler = NULL;

    CHECK(H5Eget_num(H5E_DEFAULT) == 0);
    CHECK(H5Eget_auto2(H5E_DEFAULT, &handler, NULL) == 0 && handler != NULL);
    CHECK(H5Eset_auto2(H5E_DEFAULT, NULL, NULL) == 0);
    fail_then_succeed();
    fail_a_call();
    CHECK(pthread_setspecific(key, ran) == 0);
    return NULL;
}

static void each_thread_has_its_own_stack(void)
{
    pthread_t thread;
    bool ran = false;

    fail_a_call();
    CHECK(pthread_key_create(&key, after_the_threads_own_destructors) == 0);
    CHECK(pthread_create(&thread, NULL, second_thread, &ran) == 0);
    CHECK(pthread_join(thread, NULL) == 0 && ran);
    CHECK(H5Eget_num(H5E_DEFAULT) == 1);
    fail_then_succeed();
}

static void the_library_works_after_close(void)
{
    enum { COUNT = 300 };
    hid_t before[COUNT], after;
    unsigned major, minor;

    for (int i = 0; i < COUNT; i++) {
        before[i] = H5Tcopy(H5T_IEEE_F32BE);
        CHECK(H5Tequal(before[i], H5T_IEEE_F32BE) > 0);
    }
    CHECK(H5Tclose(before[5]) == 0 && H5close() == 0 && H5close() == 0);
    after = H5Tcopy(H5T_STD_U64LE);
    for (int i = 0; i < COUNT; i++)
        CHECK(H5Tget_size(before[i]) == 0 && H5Tclose(before[i]) < 0);
    CHECK(H5Tget_size(after) == 8 && H5Tequal(after, H5T_STD_U64BE) == 0 && H5Tclose(after) == 0);
    CHECK(H5Tclose(H5T_STD_U64LE) < 0);
    CHECK(H5check() == 0 && H5get_libversion(&major, &minor, NULL) == 0);
    CHECK(major == 2 && minor == 2);
}

static void at_exit(void)
{
    CHECK(H5Eget_num(H5E_DEFAULT) == 1); /* main's last error */
    fail_then_succeed();
    the_library_works_after_close();
}

int main(void)
{
    CHECK(atexit(at_exit) == 0);
    the_first_handler_prints();
    try_silences_and_restores_either_handler();
    a_walk_has_an_order_and_may_call_back();
    each_thread_has_its_own_stack();
    the_library_works_after_close();
    fail_a_call();
    return 0;
}
