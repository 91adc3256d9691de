/* A child process with its log. Any thread may use one while it holds a reference. */
#pragma once

#include "base/call.h"
#include "engine/output.h"

typedef struct Process Process;

typedef struct {
    const char *program;
    StringList arguments;
    const char *folder; /* NULL for the server's own */
    /* NAME=value, in addition to the server's own or in their place. */
    StringList environment;
    /* With a secret, the child reads requests on stdin, and marks its replies on stderr with it. */
    const char *secret;
    /* Removed once the child has ended. May be NULL. */
    const char *scratch_folder;
    /* It is left running when the server ends, and so writes to files instead of pipes. */
    bool outlives_server;
    /* Another child, which is stopped when this one ends. May be NULL. */
    Process *companion;
} ProcessSpec;

/* The caller gets a reference. NULL on failure. */
Process *process_start(Call *call, const ProcessSpec *spec);
/* Waits for the child to exit, and stops it if the call cannot. The reference is the call's. */
Process *process_run(Call *call, const ProcessSpec *spec, const char *activity);
Process *process_retain(Process *process);
/* Takes NULL. Releasing the last reference does not stop the child. */
void process_release(Process *process);
/* Gives a reference to the call, which releases it at its end. */
Process *process_give_to_call(Call *call, Process *process);

bool process_is_running(Process *process);
/* Whether it ended within that time. */
bool process_ends_within(Process *process, uint64_t milliseconds);
/* Ends it and its descendants, by force after a second, and waits for that. */
void process_stop(Process *process);
/* Stops it after that long, as timed out. Zero takes the limit off. False if it is too late. */
bool process_limit_time(Process *process, uint64_t milliseconds);

void process_report(Arena *arena, Process *process, const LogQuery *query, Report *report);
int64_t process_log_cursor(Process *process);
bool process_has_own_fault(Process *process, int64_t since);
DiagnosticList process_diagnostics(Arena *arena, Process *process, int64_t since);
/* Returns once the log has what the child wrote to stdout before its last reply. */
void process_catch_up(void);
/* Offers the filter each line of stdout, on another thread, until it is given NULL. */
void process_filter_output(Process *process, OutputFilter filter, void *context);
void process_forget_diagnostics(Process *process);
/* How it ended and its last lines, for an error message. */
const char *process_obituary(Arena *arena, Process *process);

void process_send(Process *process, Span bytes);
/* True with NULL data if the child ends without a reply. */
bool process_receive(Call *call, Process *process, const char *activity, Span *reply);
