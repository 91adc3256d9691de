/* The build puts this before every file. A name that clashes with one of the macros of windows.h
 * then fails to compile, where a later include would silently change its value. */
#pragma once

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <math.h>
#include <uv.h>

#undef SEVERITY_ERROR
#undef far
#undef near
/* Headers that are included later still use these two. */
#undef FAR
#undef NEAR
#define FAR
#define NEAR

/* MinGW's own convert to float in a branch that is not taken, which -Wconversion refuses. */
#undef isfinite
#undef isnan
#undef isinf
#undef signbit
#define isinf __builtin_isinf
#define isfinite __builtin_isfinite
#define isnan __builtin_isnan
#define signbit __builtin_signbit
