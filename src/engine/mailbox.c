#include "engine/mailbox.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "engine/channel.h"
#include "format/wire.h"
#include "project/project.h"

#define FOLDERS ".godot/mcp-editors"

enum {
    FIELD_SIZE = 8,
    /* A pid means nothing across a sandbox's wall, so a recent sign of life is enough. */
    FRESH_SECONDS = 5,
    ROUNDING_SECONDS = 2,
    LONGEST_PAUSE_MS = 4,
    PROGRESS_MS = 1000,
};

static int64_t seconds_since(int64_t time)
{
    return llabs(file_clock() / 1000000000 - time);
}

bool mailbox_is_open(const Mailbox *mailbox)
{
    CLEANUP(arena_free) Arena scratch = {0};
    const char *path = path_join(&scratch, mailbox->folder, "alive");
    Span sign;
    if (!system_claim_folder(mailbox->folder) ||
        file_read_start(&scratch, path, (size_t)2 * FIELD_SIZE, &sign) != 0 ||
        sign.length < (size_t)2 * FIELD_SIZE)
        return false;
    int64_t age = seconds_since((int64_t)(read_unsigned(sign.data, FIELD_SIZE) & INT64_MAX));
    int pid = (int)(read_unsigned(sign.data + FIELD_SIZE, FIELD_SIZE) & INT32_MAX);
    /* A blocked editor gives no sign. Pids are used again, but by a process younger than the sign.
     */
    return age <= FRESH_SECONDS || system_process_age(pid) + ROUNDING_SECONDS >= (double)age;
}

Mailbox mailbox_named(Arena *arena, const char *project_root, const char *name)
{
    return (Mailbox){.folder = path_join(arena, path_join(arena, project_root, FOLDERS), name)};
}

void mailbox_remove(const Mailbox *mailbox)
{
    CLEANUP(arena_free) Arena scratch = {0};
    folder_remove_tree(mailbox->folder);
    folder_remove_if_empty(path_parent(&scratch, mailbox->folder));
}

/* An editor that is only slow makes its folder again. */
static bool is_abandoned(const Mailbox *mailbox)
{
    return system_claim_folder(mailbox->folder) &&
           seconds_since(file_status(mailbox->folder).modified / 1000000000) > FRESH_SECONDS;
}

Mailboxes mailbox_list(Call *call)
{
    Mailboxes open = {0};
    StringList names = {0};
    const char *folders = path_join(call->arena, call->project->root, FOLDERS);
    if (file_link_status(folders).kind == FILE_FOLDER)
        folder_list(call->arena, folders, &names);
    VEC_EACH (name, &names) {
        Mailbox mailbox = mailbox_named(call->arena, call->project->root, *name);
        if (mailbox_is_open(&mailbox))
            VEC_PUSH(call->arena, &open, mailbox);
        else if (!call->read_only && is_abandoned(&mailbox))
            mailbox_remove(&mailbox);
    }
    return open;
}

static bool fail_as_gone(Call *call)
{
    return call_fail(call, ERR_NOT_RUNNING, "the editor has closed; launch_editor opens one");
}

static bool post(Call *call, const Mailbox *mailbox, const char *path, const Json *message)
{
    Buffer bytes = {.arena = call->arena};
    wire_encode(&bytes, message);
    const char *draft = text_format(call->arena, "%sing", path);
    int error = file_write(draft, buffer_span(&bytes));
    error = error ? error : file_rename(draft, path);
    if (!error)
        return true;
    file_remove(draft);
    if (!mailbox_is_open(mailbox))
        return fail_as_gone(call);
    return call_fail(call, ERR_IO_ERROR, "cannot write to the editor in %s: %s; fix that folder",
                     mailbox->folder, uv_strerror(error));
}

static bool await_reply(Call *call, const Mailbox *mailbox, const char *path)
{
    const char *activity = "waiting for the editor";
    uint64_t started = clock_ms();
    for (;;) {
        /* In this order, since an editor may answer and then go. */
        bool open = mailbox_is_open(mailbox);
        if (file_exists(path))
            return true;
        if (!open)
            return fail_as_gone(call);
        if (!call_continue(call, activity))
            return false;
        uint64_t waited = clock_ms() - started;
        if (mailbox->patience_ms && waited > mailbox->patience_ms)
            return call_fail(call, ERR_TIMEOUT,
                             "the open editor has been busy for %" PRIu64
                             " s; call again when it responds or, if none is open, delete %s",
                             waited / 1000, mailbox->folder);
        if (clock_ms() - MAX_OF(started, call->progress_sent_ms) > PROGRESS_MS)
            call_progress(call, activity);
        uv_sleep((unsigned)MIN_OF(1 + waited / 50, (uint64_t)LONGEST_PAUSE_MS));
    }
}

const Json *mailbox_ask(Call *call, Mailbox *mailbox, const char *operation, const Json *request)
{
    Json *message = json_object(call->arena);
    json_put(call->arena, message, "op", json_string(call->arena, operation));
    json_put(call->arena, message, "args", request);
    /* The editor serves them in the order of their names. */
    const char *stem = text_format(call->arena, "%s/%020" PRId64 "-%.8s", mailbox->folder,
                                   file_clock(), random_token(call->arena));
    const char *request_path = text_format(call->arena, "%s.request", stem);
    const char *reply_path = text_format(call->arena, "%s.reply", stem);
    if (!post(call, mailbox, request_path, message))
        return NULL;
    if (!await_reply(call, mailbox, reply_path)) {
        if (!mailbox->leaves_request)
            file_remove(request_path);
        return NULL;
    }
    Span bytes;
    if (!channel_take_file(call, reply_path, &bytes))
        return NULL;
    const Json *reply = wire_decode(call->arena, bytes), *result = json_get(reply, "ok");
    if (!result)
        channel_fail_as_told(call, NULL, json_get(reply, "error"), 0);
    return result;
}
