#include "site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../preload/lookup.h"

enum { MOST_FRAMES = 5 };

/* Adds what addr2line says, such as "main at app.c:12", or nothing. */
static void ask_addr2line(text_t *answer, char *file, char *address) {
    char *command[] = {"addr2line", "--pretty-print", "--functions", "--demangle", "-e", file, address, NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0) return;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    bool has_started = !posix_spawnp(&child, *command, &actions, NULL, command, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char bytes[1024];
    for (ssize_t size; (size = read(ends[0], bytes, sizeof bytes)) > 0;) add_bytes(answer, bytes, (size_t)size);
    close(ends[0]);
    if (has_started) waitpid(child, NULL, 0);
}

bool add_frame(text_t *text, const void *address) {
    const char *const passed_over[] = {"/libhdf5", "/libmpi.", "/libmpich", "/libopen-pal", "/libc.so"};
    Dl_info info;
    struct link_map *library;
    if (!dladdr1(address, &info, (void **)&library, RTLD_DL_LINKMAP)) return false;
    for (size_t i = 0; i < LENGTH(passed_over); i++)
        if (strstr(library->l_name, passed_over[i])) return false;

    char program[32], offset[32];
    text_t answer = {0};
    snprintf(program, sizeof program, "/proc/%d/exe", (int)getpid());
    /* A return address is the instruction after the call. */
    snprintf(offset, sizeof offset, "%#jx", (uintmax_t)((uintptr_t)address - 1 - library->l_addr));
    ask_addr2line(&answer, *library->l_name ? library->l_name : program, offset);
    const char *words = string_of(&answer), *place = strstr(words, " at "), *line = strrchr(words, ':');
    if (place && line && atoi(line + 1) > 0)
        add(text, "    in %.*s:%d\n", (int)(line - words), words, atoi(line + 1));
    else if (place && *words != '?')
        add(text, "    in %.*s at %s+%s\n", (int)(place - words), words, info.dli_fname, offset);
    else
        add(text, "    at %s+%s\n", info.dli_fname, offset);
    free(answer.bytes);
    return true;
}

/* Functions of Python's stable interface, if this process has one. */
#define PYTHON(result, name, ...) ((result(*)(__VA_ARGS__))as_function(dlsym(RTLD_DEFAULT, #name)))

/* The script's own lines, without those of installed packages such as h5py. */
static bool add_python_frames(text_t *text) {
    if (!PYTHON(void *, PyFrame_GetCode, void *) || !PYTHON(int, Py_IsInitialized, void)()) return false;
    void (*release)(void *) = PYTHON(void, Py_DecRef, void *);
    int lock = PYTHON(int, PyGILState_Ensure, void)(), shown = 0;
    void *frame = PYTHON(void *, PyEval_GetFrame, void)();
    PYTHON(void, Py_IncRef, void *)(frame);
    while (frame && shown < MOST_FRAMES) {
        void *code = PYTHON(void *, PyFrame_GetCode, void *)(frame);
        void *name = PYTHON(void *, PyObject_GetAttrString, void *, const char *)(code, "co_filename");
        void *encoded = name ? PYTHON(void *, PyUnicode_EncodeFSDefault, void *)(name) : NULL;
        const char *file = encoded ? PYTHON(const char *, PyBytes_AsString, void *)(encoded) : "?";
        if (!strstr(file, "-packages/"))
            add(text, "    at %s:%d\n", file, PYTHON(int, PyFrame_GetLineNumber, void *)(frame)), shown++;
        void *outer = PYTHON(void *, PyFrame_GetBack, void *)(frame);
        release(encoded), release(name), release(code), release(frame);
        frame = outer;
    }
    release(frame);
    PYTHON(void, PyGILState_Release, int)(lock);
    return shown > 0;
}

void add_site(text_t *text, const void *caller) {
    if (add_python_frames(text)) return;
    void *frames[64];
    int count = backtrace(frames, LENGTH(frames)), at = 0;
    while (at < count && frames[at] != caller) at++;
    if (at == count) add_frame(text, caller);
    /* The outermost frame is the program's entry point. */
    for (int shown = 0; at < count - 1 && shown < MOST_FRAMES; at++) shown += add_frame(text, frames[at]);
}
