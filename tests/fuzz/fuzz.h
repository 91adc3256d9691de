/* What the fuzz targets share. Each defines `exercise`, and aborts if a promise is broken. */
#pragma once

#include <stdlib.h>

#include "base/call.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s\n", #condition), abort()))

/* As from a file or a pipe, a NUL follows the input. */
static void exercise(Call *call, Span input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    CLEANUP(arena_free) Arena arena = {0};
    Call call;
    call_begin(&call, &arena);
    call.read_only = true;
    exercise(&call, (Span){span_copy(&arena, (Span){(const char *)data, size}), size});
    call_end(&call);
    return 0;
}
