/* Where in the program a call was made. */
#ifndef SITE_H
#define SITE_H

#include "record.h"

/* A few indented lines, for the call under way that returns to `caller` and for those around it. */
void add_site(text_t *text, const void *caller);

/* One such line, for any return address. False if that lies in HDF5, MPI or the C library. */
bool add_frame(text_t *text, const void *address);

#endif
