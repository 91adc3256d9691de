/* The markup of Godot's class reference. */
#pragma once

#include "base/text.h"

/* Plain text, with code in backticks. Of an example in two languages, the GDScript is kept. */
const char *bbcode_to_text(Arena *arena, const char *markup);
/* Of plain text. */
const char *bbcode_first_sentence(Arena *arena, const char *text);
