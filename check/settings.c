#include "settings.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "notice.h"

static bool refuse(const char *variable, const char *expected) {
    fprintf(stderr, PREFIX "%s is \"%s\", but must be %s\n", variable, getenv(variable), expected);
    return false;
}

static bool read_action(const char *variable, bool *aborts) {
    const char *value = getenv(variable);
    if (!value || !*value) return true;
    *aborts = !strcmp(value, "abort");
    return *aborts || !strcmp(value, "warn") || refuse(variable, "warn or abort");
}

static bool read_seconds(const char *variable, double *seconds) {
    char *value = getenv(variable), *end;
    if (!value || !*value) return true;
    /* The program may have chosen a locale with a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    *seconds = strtod_l(value, &end, plain);
    freelocale(plain);
    return (!*end && *seconds > 0) || refuse(variable, "a number of seconds above 0");
}

bool read_settings(settings_t *settings) {
    *settings = (settings_t){.timeout = 60, .aborts_on_mismatch = true};
    return read_seconds("H5SLAB_CHECK_TIMEOUT", &settings->timeout) &&
           read_action("H5SLAB_CHECK_ON_TIMEOUT", &settings->aborts_on_timeout) &&
           read_action("H5SLAB_CHECK_ON_MISMATCH", &settings->aborts_on_mismatch);
}
