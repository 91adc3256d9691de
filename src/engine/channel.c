#include "engine/channel.h"

#include "base/base64.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/suggest.h"
#include "engine/diagnostic.h"
#include "engine/scratch.h"
#include "format/wire.h"

enum {
    LENGTH_SIZE = 4,
    /* One write of this size is atomic. On Windows the engine cannot tell that a read came back
     * short, so a request must never arrive in parts. */
    LONGEST_FRAME = 4096,
    /* The engine copies replies into its log file, which we empty after this many bytes. */
    LOG_FILE_BYTES = 4 << 20,
    MOST_QUOTED_ERRORS = 4,
    ENDING_MS = 500,
};

static const char *in_folder(Call *call, const Channel *channel, const char *name)
{
    return path_join(call->arena, channel->folder, name);
}

static void fail_as_ended(Call *call, Channel *channel)
{
    call_set_error(call, ERR_ENGINE_FAILED,
                   "Godot ended without answering; mend the cause and call again. %s",
                   process_obituary(call->arena, channel->process));
}

/* After a failure in the engine's folder, which goes a moment before it is known to have ended. */
static void blame_ending(Call *call, Channel *channel)
{
    if (process_ends_within(channel->process, ENDING_MS))
        fail_as_ended(call, channel);
}

/* A length of zero sends the engine to the file. If it has died, the wait for its reply says so. */
static bool send_frame(Call *call, Channel *channel, const Json *message)
{
    Buffer body = {.arena = call->arena}, frame = {.arena = call->arena};
    wire_encode(&body, message);
    bool fits = body.length + LENGTH_SIZE <= LONGEST_FRAME;
    buffer_add_unsigned(&frame, fits ? body.length : 0, LENGTH_SIZE);
    if (fits)
        buffer_add(&frame, buffer_span(&body));
    else if (!channel_write_file(call, channel, "request", buffer_span(&body)))
        return false;
    process_send(channel->process, buffer_span(&frame));
    return true;
}

const char *channel_write_file(Call *call, Channel *channel, const char *name, Span content)
{
    const char *path = in_folder(call, channel, name);
    int error = file_write(path, content);
    if (!error)
        return path;
    call_set_error(call, ERR_IO_ERROR, "cannot write %s: %s; point TMPDIR at a folder with room",
                   path, uv_strerror(error));
    blame_ending(call, channel);
    return NULL;
}

bool channel_take_file(Call *call, const char *path, Span *content)
{
    int error = file_read(call->arena, path, content);
    file_remove(path);
    return !error ||
           call_fail(call, ERR_IO_ERROR, "cannot read %s: %s; point TMPDIR at a folder with room",
                     path, uv_strerror(error));
}

bool channel_prepare(Call *call, Channel *channel, const Godot *godot, const char *project,
                     const char *script, ProcessSpec *spec)
{
    if (godot->version_number < GODOT_VERSION(4, 4, 0))
        return call_fail(
            call, ERR_UNSUPPORTED,
            "this tool needs Godot 4.4 or later, and %s is %s; set GODOT_PATH to a newer one",
            godot->path, godot->version);
    const char *folder = scratch_new_folder(call, godot->path);
    if (!folder)
        return false;
    *channel = (Channel){0};
    channel->folder = text_copy(&channel->arena, folder);

    *spec = (ProcessSpec){.program = godot->path,
                          .folder = project ? project : folder,
                          .secret = random_token(call->arena),
                          .scratch_folder = folder};
    const char *fixed[] = {"--path",     spec->folder,
                           "--log-file", in_folder(call, channel, "log"),
                           "--script",   scratch_script(call->arena, script)};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(call->arena, &spec->arguments, fixed[i]);
    /* With no project at all, the engine would first set itself up as the project manager. */
    if (!project)
        file_write(in_folder(call, channel, "project.godot"), span_of("config_version=5\n"));
    return true;
}

bool channel_connect(Call *call, Channel *channel, Process *process, const ProcessSpec *spec)
{
    channel->process = process_retain(process);
    /* On stdin, because other users can read a command line. */
    Json *greeting = json_object(call->arena);
    json_put(call->arena, greeting, "secret", json_string(call->arena, spec->secret));
    json_put(call->arena, greeting, "folder", json_string(call->arena, channel->folder));
    return send_frame(call, channel, greeting);
}

bool channel_open(Call *call, Channel *channel, const Godot *godot, const char *project,
                  const char *script, const StringList *arguments)
{
    ProcessSpec spec;
    if (!channel_prepare(call, channel, godot, project, script, &spec))
        return false;
    VEC_EACH (argument, arguments)
        VEC_PUSH(call->arena, &spec.arguments, *argument);
    Process *process = process_give_to_call(call, process_start(call, &spec));
    if (process)
        return channel_connect(call, channel, process, &spec);
    channel_close(channel);
    return false;
}

void channel_close(Channel *channel)
{
    if (channel->process)
        process_stop(channel->process);
    process_release(channel->process);
    arena_free(&channel->arena);
    *channel = (Channel){0};
}

DiagnosticList channel_diagnostics(Call *call, Channel *channel, int64_t since)
{
    DiagnosticList diagnostics = process_diagnostics(call->arena, channel->process, since);
    VEC_EACH (diagnostic, &diagnostics) {
        if (text_equal(diagnostic->file, in_folder(call, channel, CHANNEL_CODE))) {
            diagnostic->file = CHANNEL_CODE;
            diagnostic->line--;
        }
        for (size_t i = diagnostic->backtrace.count; i--;) {
            if (strstr(diagnostic->backtrace.items[i], path_parent(call->arena, channel->folder)))
                VEC_REMOVE(&diagnostic->backtrace, i);
        }
    }
    return diagnostics;
}

const char *channel_describe_errors(Call *call, Channel *channel, const char *file, int64_t since)
{
    if (!channel)
        return "";
    DiagnosticList diagnostics = channel_diagnostics(call, channel, since);
    StringList lines = {0};
    VEC_EACH (diagnostic, &diagnostics) {
        bool concerned =
            !file || text_equal(diagnostic->file, file) || strstr(diagnostic->message, file);
        if (concerned && diagnostic->severity == SEVERITY_ERROR && lines.count < MOST_QUOTED_ERRORS)
            VEC_PUSH(call->arena, &lines, diagnostic_describe(call->arena, diagnostic));
    }
    if (!lines.count)
        return "";
    return text_format(call->arena, "\nGodot said:\n%s",
                       string_list_join(call->arena, &lines, "\n"));
}

void channel_end_hung(Call *call, Channel *channel)
{
    process_stop(channel->process);
    call_set_error(call, ERR_TIMEOUT,
                   "%s, and ended the game, which was stuck within a frame; look for an endless "
                   "loop in its scripts, and start it again. %s",
                   call->error, process_obituary(call->arena, channel->process));
}

static bool await_reply(Call *call, Channel *channel, Span *line)
{
    uint64_t deadline = call->deadline_ms;
    if (channel->patience_ms)
        call->deadline_ms = MAX_OF(deadline, channel->asked_ms + channel->patience_ms);
    bool answered = process_receive(call, channel->process, "waiting for Godot", line);
    call->deadline_ms = deadline;
    if (answered || call->error_code != ERR_TIMEOUT)
        return answered;
    if (channel->patience_ms)
        channel_end_hung(call, channel);
    else
        call_set_error(call, ERR_TIMEOUT, "%s; look for an endless loop in the project's scripts",
                       call->error);
    return false;
}

static const Json *receive(Call *call, Channel *channel)
{
    Span line, bytes = {0};
    if (!await_reply(call, channel, &line))
        return NULL;
    channel->pending = false;
    if (!line.data) {
        fail_as_ended(call, channel);
        return NULL;
    }
    if (line.length) {
        base64_decode(call->arena, line, &bytes);
    } else if (!channel_take_file(call, in_folder(call, channel, "reply"), &bytes)) {
        blame_ending(call, channel);
        return NULL;
    }
    channel->logged_bytes += line.length + LENGTH_SIZE;
    if (channel->logged_bytes > LOG_FILE_BYTES) {
        file_empty(in_folder(call, channel, "log"));
        channel->logged_bytes = 0;
    }
    const Json *reply = bytes.length ? wire_decode(call->arena, bytes) : NULL;
    if (!reply)
        call_set_error(call, ERR_INTERNAL, "Godot's reply is unreadable; check for a full disk");
    return reply;
}

static ErrorCode code_named(const char *name)
{
    for (int code = 0; code < ERR_COUNT; code++) {
        if (text_equal(name, error_code_names[code]))
            return (ErrorCode)code;
    }
    return ERR_INTERNAL;
}

/* A script error leaves no failure at all. */
void channel_fail_as_told(Call *call, Channel *channel, const Json *failure, int64_t since)
{
    const char *problem = json_text(json_get(failure, "problem"));
    const char *remedy = json_text(json_get(failure, "remedy"));
    if (!problem || !remedy) {
        call_set_error(call, ERR_ENGINE_FAILED,
                       "the request failed inside Godot; mend the cause and call again.%s",
                       channel_describe_errors(call, channel, NULL, since));
        return;
    }
    const Json *known = json_get(failure, "known");
    if (json_is(known, JSON_ARRAY)) {
        StringList names = {0};
        VEC_EACH (name, &known->members)
            VEC_PUSH(call->arena, &names, name->value->string);
        remedy = suggest(call->arena, json_text(json_get(failure, "given")), &names, remedy);
    }
    /* A broken file is reported when it is first loaded, which may be long ago. */
    const char *culprit = json_text(json_get(failure, "culprit"));
    const char *errors = channel_describe_errors(call, channel, culprit, culprit ? 0 : since);
    call_set_error(call, code_named(json_text(json_get(failure, "code"))), "%s; %s%s", problem,
                   remedy, culprit || json_get(failure, "quote") ? errors : "");
}

const Json *channel_ask(Call *call, Channel *channel, const char *operation, const Json *request)
{
    if (channel->pending && !receive(call, channel))
        return NULL;
    Json *message = json_object(call->arena);
    json_put(call->arena, message, "op", json_string(call->arena, operation));
    json_put(call->arena, message, "args", request);
    int64_t since = process_log_cursor(channel->process);
    if (!send_frame(call, channel, message))
        return NULL;
    channel->pending = true;
    channel->asked_ms = clock_ms();
    const Json *reply = receive(call, channel), *result = json_get(reply, "ok");
    if (result && channel->strict && process_has_own_fault(channel->process, since))
        result = NULL;
    if (reply && !result)
        channel_fail_as_told(call, channel, json_get(reply, "error"), since);
    return result;
}

bool channel_reject_reply(Call *call, const char *operation, const Decoder *decoder)
{
    return call_fail(call, ERR_INTERNAL,
                     "Godot's reply to %s is malformed (%s); report this as a bug", operation,
                     decode_failure(decoder));
}
