/* A process's newest output, and every distinct error and warning in all of it. Not thread-safe. */
#pragma once

#include "generated/types.h"

enum {
    LOG_MAX_BYTES = 1 << 20,
    LOG_MAX_LINES = 20000,
    LOG_MAX_LINE_BYTES = 4096,
    LOG_MAX_DIAGNOSTICS = 2000,
};

typedef enum {
    LOG_STDOUT,
    LOG_STDERR,
} LogStream;

typedef struct {
    /* Start at this cursor and go forward. Without it, the newest lines are taken. */
    bool has_since;
    int64_t since;
    /* Leave out the lines, and the diagnostics of any other severity. */
    bool has_severity;
    Severity severity;
    size_t most_lines; /* of each stream; 0 for no limit */
    size_t most_bytes;
} LogQuery;

typedef struct Log Log;

Log *log_new(void);
void log_free(Log *log);
void log_add_line(Log *log, LogStream stream, Span line);
/* Makes room for as many distinct diagnostics as at first. */
void log_forget_diagnostics(Log *log);
/* Where the next line will be. */
int64_t log_cursor(const Log *log);
/* Whether a script from outside the project, which is one of ours, has been stopped by an error. */
bool log_has_own_fault(const Log *log, int64_t since);
/* Fills in all of the report but the state of the process. */
void log_report(Arena *arena, const Log *log, const LogQuery *query, Report *report);
/* Copies of the diagnostics that occurred at the cursor or after, in order of first occurrence. */
DiagnosticList log_diagnostics(Arena *arena, const Log *log, int64_t since);
