/* A call and its place, kept in a form that needs no HDF5 and outlasts the call. */
#ifndef DEED_H
#define DEED_H

#include "../call.h"
#include "site.h"

typedef struct deed {
    int holders;
    text_t title;
    size_t without_file; /* the length of the title up to the file's name */
    site_t site;
} deed_t;

/* The caller is its first holder. */
deed_t *deed_of(const call_t *call);

/* Both take null. */
deed_t *hold_deed(deed_t *deed);
void release_deed(deed_t *deed);

#endif
