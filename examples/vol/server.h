/* The far side of the network. Only bytes reach it and leave it: a request for part of a chunk, and
 * then that part's elements as a stream, a packet at a time. */
#ifndef SERVER_H
#define SERVER_H

#include "store.h"

enum { PACKET_BYTES = 4096 };

typedef struct {
    hsize_t origin[H5S_MAX_RANK];
    bool is_write;
    unsigned char selection[]; /* From H5Sencode2, within the chunk. */
} request_t;

/* What the server remembers while it serves a request. */
typedef struct {
    store_t *store;
    chunk_t *written; /* Null in a read. */
    hid_t stream;
} session_t;

herr_t server_begin(session_t *session, store_t *store, const request_t *request);
/* Fills a packet of a read, and gives its size: 0 at the end. */
hssize_t server_send(session_t *session, void *packet);
/* Takes a packet of a write. */
herr_t server_receive(session_t *session, const void *packet, size_t size);
/* Fails if a write was cut short or refused. It has then changed no element. */
herr_t server_end(session_t *session);

#endif
