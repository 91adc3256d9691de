/* The calls that Godot's text formats know, such as Vector2(…), and their numbers of arguments. */
#pragma once

#include "format/literal.h"

/* The first call in the literal that the engine would refuse, or NULL. */
const Literal *constructors_find_invalid(const Literal *literal);
