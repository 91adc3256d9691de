/* The Model Context Protocol, in both its eras: with a handshake, and stateless. */
#pragma once

#include "mcp/policy.h"

/* Serves until stdin ends. */
void server_run(const Policy *policy);
