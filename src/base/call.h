/* What every layer needs to know about the tool call that it is working for. */
#pragma once

#include <stdatomic.h>
#include <uv.h>

#include "base/text.h"
#include "base/vec.h"
#include "generated/errors.h"

enum {
    /* Inside the 60 s after which most clients give up. */
    CALL_DEFAULT_TIMEOUT_MS = 50000,
    /* The most text that a result may hold: some clients cut at 40,000 characters. */
    CALL_RESULT_BYTES = 39000,
};

typedef struct Call Call;

typedef struct {
    void (*release)(void *);
    void *resource;
} CallCleanup;

struct Call {
    Arena *arena;
    uint64_t started_ms;
    uint64_t deadline_ms;
    atomic_bool cancelled;

    /* Set by the dispatcher, for the tools that take them. */
    struct Project *project;
    struct Session *session;
    /* No project code may run and nothing in a project may be written. */
    bool read_only;

    ErrorCode error_code;
    const char *error;
    /* The result stands, but reports a failure: a test that did not pass. */
    bool verdict_failed;
    /* The text block, where it is not the result's JSON. */
    const char *text;
    /* PNG files that go with the result. */
    VEC(Span) images;
    /* They go to files rather than to a model, so none is scaled. */
    bool keeps_images_whole;

    void (*send_progress)(Call *call, const char *message);
    uint64_t progress_sent_ms;
    void *owner;
    VEC(CallCleanup) cleanups;
};

uint64_t clock_ms(void);

void call_begin(Call *call, Arena *arena);
/* Releases what call_defer was given, newest first. The arena is the caller's. */
void call_end(Call *call);
void call_defer(Call *call, void (*release)(void *), void *resource);
/* Whether call_defer was given this pair. */
bool call_holds(const Call *call, void (*release)(void *), const void *resource);

/* Counted from the call's start. Zero leaves the default. */
void call_set_timeout(Call *call, int64_t milliseconds);

/* Sets the error, worded as "what failed; what to do", and returns false. */
#define call_fail(call, code, ...) (call_set_error(call, code, __VA_ARGS__), false)
void call_set_error(Call *call, ErrorCode code, const char *format, ...) PRINTF_LIKE(3);
/* Puts "context: " before the error that is set, and returns false. */
#define call_fail_within(call, ...) (call_prefix_error(call, __VA_ARGS__), false)
void call_prefix_error(Call *call, const char *format, ...) PRINTF_LIKE(2);
/* Forgets the error that is set, and returns its text. */
const char *call_recover(Call *call);

/* Fails once the call is cancelled or past its deadline. `activity` follows "while". */
bool call_continue(Call *call, const char *activity);
/* Waits on the condition, but not so long that a cancellation goes unnoticed. A long
 * wait is reported as progress. */
bool call_wait(Call *call, uv_cond_t *condition, uv_mutex_t *mutex, const char *activity);
/* Tells the client what is going on, if it asked to be told. */
void call_progress(Call *call, const char *message);

/* Locks the mutex until the end of the enclosing block. */
#define LOCK_SCOPE(mutex) \
    CLEANUP(mutex_release) __attribute__((unused)) uv_mutex_t *scope_lock = mutex_take(mutex)
uv_mutex_t *mutex_take(uv_mutex_t *mutex);
void mutex_release(uv_mutex_t **mutex);
