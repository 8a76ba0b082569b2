#include "script.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "../../launcher/lookup.h"

#define FUNCTIONS(X)                                                                               \
    X(int, Py_IsInitialized, void)                                                                 \
    X(void, Py_IncRef, void *)                                                                     \
    X(void, Py_DecRef, void *)                                                                     \
    X(void *, PyGILState_GetThisThreadState, void)                                                 \
    X(int, PyGILState_Ensure, void)                                                                \
    X(void, PyGILState_Release, int)                                                               \
    X(int, PyGC_Disable, void)                                                                     \
    X(int, PyGC_Enable, void)                                                                      \
    X(void *, PyEval_GetFrame, void)                                                               \
    X(void *, PyFrame_GetBack, void *)                                                             \
    X(void *, PyFrame_GetCode, void *)                                                             \
    X(int, PyFrame_GetLineNumber, void *)                                                          \
    X(void *, PyObject_GetAttrString, void *, const char *)                                        \
    X(void *, PyUnicode_EncodeFSDefault, void *)                                                   \
    X(const char *, PyBytes_AsString, void *)

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
FUNCTIONS(DECLARE)

static void find_functions(void) {
#define FIND(result, name, ...) name = (result(*)(__VA_ARGS__))as_function(dlsym(RTLD_DEFAULT, #name));
    FUNCTIONS(FIND)
}

bool add_script_lines(text_t *text, int most) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_functions);
    /* A thread that Python does not know may be one that the holder of its lock waits for. */
    if (!PyFrame_GetCode || !Py_IsInitialized() || !PyGILState_GetThisThreadState()) return false;
    int lock = PyGILState_Ensure(), shown = 0;
    /* A collection could close ids behind the checker's back. */
    bool was_collecting = PyGC_Disable && PyGC_Disable();
    void *frame = PyEval_GetFrame();
    Py_IncRef(frame);
    while (frame && shown < most) {
        void *code = PyFrame_GetCode(frame), *name = PyObject_GetAttrString(code, "co_filename");
        void *encoded = name ? PyUnicode_EncodeFSDefault(name) : NULL;
        const char *file = encoded ? PyBytes_AsString(encoded) : "?";
        if (!strstr(file, "-packages/")) add(text, "    at %s:%d\n", file, PyFrame_GetLineNumber(frame)), shown++;
        void *outer = PyFrame_GetBack(frame);
        Py_DecRef(encoded), Py_DecRef(name), Py_DecRef(code), Py_DecRef(frame);
        frame = outer;
    }
    Py_DecRef(frame);
    if (was_collecting) PyGC_Enable();
    PyGILState_Release(lock);
    return shown > 0;
}
