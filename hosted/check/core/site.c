#include "site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "script.h"

enum { MOST_SHOWN = 5 };
/* What starts a line that is not yet resolved. */
enum { FRAME_MARK = 1, FORTRAN_MARK = 2 };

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
    add_and_close_file(answer, ends[0]);
    if (has_started) waitpid(child, NULL, 0);
}

/* Adds a readable line for "FILE+OFFSET", and returns whether that code is Fortran. */
static bool add_resolved(text_t *text, char *file, char *offset) {
    text_t answer = {0};
    ask_addr2line(&answer, file, offset);
    const char *words = string_of(&answer), *place = strstr(words, " at "), *line = strrchr(words, ':');
    if (place && line && atoi(line + 1) > 0)
        add(text, "    in %.*s:%d\n", (int)(line - words), words, atoi(line + 1));
    else if (place && *words != '?')
        add(text, "    in %.*s at %s+%s\n", (int)(place - words), words, file, offset);
    else
        add(text, "    at %s+%s\n", file, offset);
    const char *extension = strrchr(words, '.');
    bool is_fortran = strstr(words, "_MOD_") || strstr(words, "MAIN__") || (extension && !strncasecmp(extension, ".f", 2));
    free(answer.bytes);
    return is_fortran;
}

bool resolve_sites(text_t *text, char *report) {
    bool is_fortran = false;
    for (char *line; (line = strsep(&report, "\n")) && (*line || report);) {
        char *plus = strrchr(line, '+');
        if (*line == FORTRAN_MARK)
            is_fortran = true;
        else if (*line == FRAME_MARK && plus)
            *plus = 0, is_fortran |= add_resolved(text, line + 1, plus + 1);
        else
            add(text, "%s\n", line);
    }
    return is_fortran;
}

/* The file of the library that an address lies in: empty for the program, and null if there is none. */
static const char *library_at(const void *address, Dl_info *info, uintptr_t *base) {
    struct link_map *library;
    if (!dladdr1(address, info, (void **)&library, RTLD_DL_LINKMAP)) return NULL;
    *base = library->l_addr;
    return library->l_name;
}

static bool is_passed_over(const char *library) {
    const char *const names[] = {"/libhdf5", "/libnetcdf", "/libmpi", "/libopen-pal", "/libc.so"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (strstr(library, names[i])) return true;
    return false;
}

site_t site_of(const void *caller) {
    site_t site = {.count = 0};
    if (add_script_lines(&site.script, MOST_SHOWN)) return site;
    int count = backtrace(site.frames, MOST_FRAMES), at = 0;
    while (at < count && site.frames[at] != caller) at++;
    /* The outermost frame is the program's entry point. */
    site.count = at < count - 1 ? count - 1 - at : 1;
    if (at < count) memmove(site.frames, site.frames + at, (size_t)site.count * sizeof *site.frames);
    site.frames[0] = (void *)caller;
    return site;
}

void add_site(text_t *text, const site_t *site) {
    const char *inner = NULL; /* the function of the frame before */
    add(text, "%s", string_of(&site->script));
    for (int at = 0, shown = 0; at < site->count && shown < MOST_SHOWN; at++) {
        Dl_info info;
        uintptr_t base;
        const char *library = library_at(site->frames[at], &info, &base);
        if (!library) continue;
        if (strstr(basename(library), "fortran") || strstr(basename(library), "netcdff")) add(text, "%c\n", FORTRAN_MARK);
        if (is_passed_over(library)) {
            inner = info.dli_sname;
            continue;
        }
        /* The program knows its call by that name, such as H5LTmake_dataset. */
        if (!shown++ && inner && (!strncmp(inner, "H5", 2) || !strncmp(inner, "nc_", 3))) add(text, "    within %s\n", inner);
        char *file = realpath(*library ? library : "/proc/self/exe", NULL);
        /* A return address is the instruction after the call. */
        add(text, "%c%s+%#jx\n", FRAME_MARK, file ? file : info.dli_fname, (uintmax_t)((uintptr_t)site->frames[at] - 1 - base));
        free(file);
    }
}
