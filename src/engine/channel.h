/* Requests to our GDScript in an engine, and its replies. One thread uses a channel at a time.
 *
 * A request is a 32-bit length and a binary Variant on the engine's stdin. A reply is a line on
 * its stderr: the secret, then a Variant in base64. Either goes through a file when it is long. */
#pragma once

#include "engine/godot.h"
#include "engine/process.h"
#include "schema/decode.h"

typedef struct {
    Process *process;
    Arena arena;
    /* Private to this engine, for whatever else is too large for the pipes. */
    const char *folder;
    /* A request was sent whose reply has not been read. */
    bool pending;
    uint64_t asked_ms;
    /* If not 0, a request may outlast the call's deadline until it is this old. An engine that has
     * not answered by then is ended. */
    uint64_t patience_ms;
    /* A script error ends only the function that it is in, so a reply may follow work half done.
     * If this is set, such a request fails. */
    bool strict;
    size_t logged_bytes;
} Channel;

/* Starts the engine on one of the embedded scripts. Without `project`, it has no project. */
bool channel_open(Call *call, Channel *channel, const Godot *godot, const char *project,
                  const char *script, const StringList *arguments);
/* The same in two steps, for a caller that starts the engine itself from what it makes of `spec`.
 * Its last argument is the script. channel_connect takes a reference of its own. */
bool channel_prepare(Call *call, Channel *channel, const Godot *godot, const char *project,
                     const char *script, ProcessSpec *spec);
bool channel_connect(Call *call, Channel *channel, Process *process, const ProcessSpec *spec);
/* Ends an engine that has left a request unanswered, and sets the call's error to say so. */
void channel_end_hung(Call *call, Channel *channel);
/* Stops the engine. Takes a channel that is closed already. */
void channel_close(Channel *channel);

/* Leaves a file for the engine to read, and gives its path. NULL on failure. */
const char *channel_write_file(Call *call, Channel *channel, const char *name, Span content);
/* Reads and removes a file that the engine has left. */
bool channel_take_file(Call *call, const char *path, Span *content);

/* These two are for the generated ask_ functions in generated/messages.h. */
const Json *channel_ask(Call *call, Channel *channel, const char *operation, const Json *request);
bool channel_reject_reply(Call *call, const char *operation, const Decoder *decoder);
/* Sets the error that gdscript/common/reply.gd describes. Without a channel, no log is quoted. */
void channel_fail_as_told(Call *call, Channel *channel, const Json *failure, int64_t since);

/* The file that diagnostics name for a user's code that is in no file. */
#define CHANNEL_CODE "code"
/* As process_diagnostics, with our own scripts taken out of the picture. */
DiagnosticList channel_diagnostics(Call *call, Channel *channel, int64_t since);
/* The engine's errors in that file, or all of them for NULL, as a part of a message. */
const char *channel_describe_errors(Call *call, Channel *channel, const char *file, int64_t since);
