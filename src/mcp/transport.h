/* One JSON-RPC message a line, on stdin and stdout. */
#pragma once

#include "base/json.h"

enum {
    TRANSPORT_MAX_LINE_BYTES = 64 << 20,
};

/* Hands over each line until stdin ends. One that is too long comes with NULL data. */
void transport_read(void (*handle)(Span line));
/* Any thread may send, once reading has begun. */
void transport_send(const Json *message);
