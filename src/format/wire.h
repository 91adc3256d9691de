/* JSON values in Godot's binary Variant encoding, which is how they cross the channel.
 * Godot's own JSON rounds integers and floats and writes control characters unescaped. */
#pragma once

#include "base/json.h"

void wire_encode(Buffer *out, const Json *json);
/* NULL if the bytes are malformed, or hold a type that JSON lacks. */
const Json *wire_decode(Arena *arena, Span bytes);
