/* The one libuv loop, on a thread of its own, that owns every child. It starts on first use. */
#pragma once

#include <uv.h>

/* Runs the task on the loop's thread, and returns when it has run. */
void loop_run(void (*task)(uv_loop_t *loop, void *context), void *context);
/* Before exit, when libuv closes its signal pipe: it aborts if the loop then sees a child end. */
void loop_end(void);
