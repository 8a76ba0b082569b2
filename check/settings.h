/* The checker's environment variables. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <stdbool.h>

typedef struct {
    double timeout; /* in seconds */
    bool aborts_on_timeout, aborts_on_mismatch;
} settings_t;

/* Prints the fault and returns false if a variable has a bad value. */
bool read_settings(settings_t *settings);

#endif
