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
static Mailboxes editors_concerned(Call *call, const char *path)
{
    if (is_hidden(call, path) || path_has_extension(path, "uid import"))
        return (Mailboxes){0};
    Mailboxes editors = mailbox_list(call);
    VEC_EACH (editor, &editors)
        editor->patience_ms = PATIENCE_MS;
    return editors;
}

static bool permit(Call *call, const char *path)
{
    Mailboxes editors = editors_concerned(call, path);
    VEC_EACH (editor, &editors) {
        if (ask_editor_permit(call, editor, &(EditorPermitRequest){path}, &(EditorPermitReply){0}))
            continue;
        if (call->error_code == ERR_UNSAVED_WORK)
            return false;
        if (call->error_code != ERR_NOT_RUNNING)
            return call_fail_within(call, "%s may have unsaved changes, and was not changed", path);
        call_recover(call);
    }
    return true;
}

static const char *announce(Call *call, const char *path)
{
    const char *warning = NULL;
    Mailboxes editors = editors_concerned(call, path);
    VEC_EACH (editor, &editors) {
        EditorRefreshReply reply = {0};
        editor->leaves_request = true;
        if (ask_editor_refresh(call, editor, &(EditorRefreshRequest){path}, &reply)) {
            warning = reply.warning ? reply.warning : warning;
            continue;
        }
        const char *error = call_recover(call);
        if (call->error_code != ERR_NOT_RUNNING)
            warning =
                text_format(call->arena, "The open editor may not show %s yet: %s", path, error);
    }
    return warning;
}

void editor_observe_writes(void)
{
    static const SourceObserver observer = {permit, announce};
    source_observe(&observer);
}
