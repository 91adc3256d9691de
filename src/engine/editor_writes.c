/* Left alone, an editor discards the person's work when it reloads, or ours when it saves. */
#include "base/files.h"
#include "base/path.h"
#include "engine/editor.h"
#include "generated/messages.h"
#include "project/source.h"

enum {
    PATIENCE_MS = 15000,
};

/* The editor sees no hidden folder. res://godot is .godot, in a project that does not hide it. */
static bool is_hidden(Call *call, const char *path)
{
    return strstr(path, "/.") || (text_starts_with(path, "res://godot/") &&
                                  file_exists(project_file(call, "res://godot/.gdignore")));
}

/* Nobody edits a sidecar in the editor, and it finds a changed one at its next scan. */
static Mailboxes editors_concerned(Call *call, const FileChanges *changes, FileChanges *shown)
{
    *shown = (FileChanges){.from = changes->from, .to = changes->to};
    Mailboxes editors = mailbox_list(call);
    for (size_t i = 0; editors.count && i < changes->paths.count; i++) {
        const char *path = changes->paths.items[i];
        if (!is_hidden(call, path) && !path_has_extension(path, "uid import"))
            VEC_PUSH(call->arena, &shown->paths, path);
    }
    VEC_EACH (editor, &editors)
        editor->patience_ms = PATIENCE_MS;
    return shown->paths.count || shown->from ? editors : (Mailboxes){0};
}

static bool permit(Call *call, const FileChanges *changes)
{
    EditorPermitRequest request;
    Mailboxes editors = editors_concerned(call, changes, &request.changes);
    VEC_EACH (editor, &editors) {
        if (ask_editor_permit(call, editor, &request, &(EditorPermitReply){0}))
            continue;
        if (call->error_code == ERR_UNSAVED_WORK)
            return false;
        if (call->error_code != ERR_NOT_RUNNING)
            return call_fail_within(call, "there may be unsaved work, so nothing was changed");
        call_recover(call);
    }
    return true;
}

static const char *announce(Call *call, const FileChanges *changes)
{
    const char *warning = NULL;
    EditorRefreshRequest request;
    Mailboxes editors = editors_concerned(call, changes, &request.changes);
    VEC_EACH (editor, &editors) {
        EditorRefreshReply reply = {0};
        editor->leaves_request = true;
        if (ask_editor_refresh(call, editor, &request, &reply)) {
            warning = reply.warning ? reply.warning : warning;
            continue;
        }
        const char *error = call_recover(call);
        if (call->error_code != ERR_NOT_RUNNING)
            warning = text_format(call->arena, "The open editor may not show this yet: %s", error);
    }
    return warning;
}

void editor_observe_writes(void)
{
    static const SourceObserver observer = {permit, announce};
    source_observe(&observer);
}
