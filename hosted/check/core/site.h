/* Where in the program a call was made. */
#ifndef SITE_H
#define SITE_H

#include "record.h"

enum { MOST_FRAMES = 32 };

/* Its owner frees the script's bytes. */
typedef struct {
    text_t script; /* a Python program's lines, in the place of frames */
    int count;
    void *frames[MOST_FRAMES];
} site_t;

/* Of the call under way that returns to `caller`. */
site_t site_of(const void *caller);

/* A few lines that are the same on all ranks at that place. They name no source line yet, as finding
 * one starts a program, which only the rank that prints should do. */
void add_site(text_t *text, const site_t *site);

/* Adds a report with those lines made readable, and spoils it. Returns whether any is of Fortran. */
bool resolve_sites(text_t *text, char *report);

#endif
