/* What h5slab-run and h5slab-check need to run a program with a library preloaded. The build defines
 * LAUNCHER as the launcher's name, and LIBRARY_FROM_HERE as the library's path from its folder. */
#ifndef LAUNCH_H
#define LAUNCH_H

#include <stdbool.h>

enum { BAD_USAGE = 2, CANNOT_START = 126, NOT_FOUND = 127 };

/* Otherwise ends the launcher with errno's message. */
void require(bool is_done, const char *what);

void preload_library(void);

/* Makes an empty file whose name starts with `name`, and gives its path. */
char *make_temporary(const char *name);

/* Replaces the launcher with the program. */
__attribute__((noreturn)) void become(char **command);

/* Runs the program, passes signals on to it, and gives its status as waitpid does. If it does not
 * start, this removes the file `temporary` and ends the launcher. */
int supervise(char **command, const char *temporary);

/* Ends as a program with that status did. */
int end_as(int status);

#endif
