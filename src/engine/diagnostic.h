/* Recognises the engine's errors and warnings in its output. */
#pragma once

#include "generated/types.h"

/* False unless the line opens a diagnostic. */
bool diagnostic_begin(Arena *arena, Span line, Diagnostic *diagnostic);
/* False unless the line is the location or backtrace of the diagnostic before it. */
bool diagnostic_continue(Arena *arena, Span line, Diagnostic *diagnostic);
Diagnostic diagnostic_copy(Arena *arena, const Diagnostic *diagnostic);
/* "res://a.gd:3: message" */
const char *diagnostic_describe(Arena *arena, const Diagnostic *diagnostic);
