/* A thread that notices a timeout, and answers for its rank. It neither communicates nor calls HDF5. */
#ifndef WATCHDOG_H
#define WATCHDOG_H

void start_watchdog(void);

#endif
