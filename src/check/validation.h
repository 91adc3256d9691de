/* Whether scripts and shaders compile, as a cold engine would have it. Only the files that a change
 * can affect go to the engine again. */
#pragma once

#include "check/code_graph.h"

typedef struct {
    /* These files; or without any, all of the project's code that `wants` accepts. */
    StringList paths;
    bool (*wants)(const char *path, const void *context);
    const void *context;
} Selection;

typedef struct {
    const char *path;
    DiagnosticList diagnostics;
    Counts counts;
} Verdict;

typedef struct {
    size_t selected;
    size_t checked;
    size_t compiled;
    /* The selected files that have diagnostics, and any file that they need which has errors.
     * Those with errors come first, the causes before their effects. */
    VEC(Verdict) verdicts;
    Counts counts;
    /* After a timeout, the file that the engine was at. */
    const char *unfinished;
    bool reports_warnings;
} Validation;

bool validation_run(Call *call, const Selection *selection, Validation *validation);
