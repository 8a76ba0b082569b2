/* The place in a Python script, through Python's stable interface if this process has one. */
#ifndef SCRIPT_H
#define SCRIPT_H

#include "record.h"

/* The script's own lines, without those of installed packages such as h5py. False if there are none. */
bool add_script_lines(text_t *text, int most);

#endif
