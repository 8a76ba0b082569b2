/* Reads what the loader has done with a loaded program or library. */
#ifndef MODULE_H
#define MODULE_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uintptr_t base, start, end;
    const ElfW(Dyn) *dynamic;
    const char *file; /* empty for the program */
} module_t;

/* False if no module holds the address. */
bool find_module(const void *address, module_t *module);

/* Calls `visit` with each name that the module refers to, and the address that the loader has given it
 * so far. Stops at the first result that is not null, and returns it. */
void *visit_references(const module_t *module, void *(*visit)(const char *name, void *address, void *data),
                       void *data);

#endif
