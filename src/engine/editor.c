#include "engine/editor.h"

#include <stdlib.h>

#include "base/hash.h"
#include "engine/scratch.h"
#include "generated/messages.h"
#include "project/project.h"

enum {
    POLL_MS = 20,
    PROGRESS_MS = 1000,
    /* Left over for the result. */
    RESERVED_MS = 500,
    /* For an editor that cannot say when it has loaded. One that cannot start has ended by then. */
    WATCH_MS = 1500,
    QUIT_PATIENCE_MS = 10000,
    FORCED_QUIT_PATIENCE_MS = 2000,
    EXIT_MS = 20000,
};

/* What a session does not keep of its editor. */
typedef struct Launch {
    struct Launch *next;
    Process *process;
    Arena arena;
    const char *project_root;
    const char *mailbox_name;
    /* Its mailbox opens when it has loaded, with or without the addon. */
    bool has_script;
} Launch;

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t mutex;
static Launch *launches;

static void initialise(void)
{
    uv_mutex_init(&mutex);
}

static uv_mutex_t *launches_mutex(void)
{
    uv_once(&once, initialise);
    return &mutex;
}

static void remember(Process *process, const char *project_root, const char *mailbox_name,
                     bool has_script)
{
    LOCK_SCOPE(launches_mutex());
    for (Launch **link = &launches; *link;) {
        Launch *old = *link;
        if (process_is_running(old->process)) {
            link = &old->next;
            continue;
        }
        *link = old->next;
        process_release(old->process);
        arena_free(&old->arena);
        free(old);
    }
    Launch *launch = heap_alloc(sizeof *launch);
    launch->process = process_retain(process);
    launch->project_root = text_copy(&launch->arena, project_root);
    launch->mailbox_name = text_copy(&launch->arena, mailbox_name);
    launch->has_script = has_script;
    launch->next = launches;
    launches = launch;
}

typedef struct {
    Process *process;
    const char *project_root;
    Mailbox mailbox;
} OwnEditor;

static OwnEditor describe(Call *call, const Launch *launch)
{
    return (OwnEditor){launch->process, text_copy(call->arena, launch->project_root),
                       mailbox_named(call->arena, launch->project_root, launch->mailbox_name)};
}

/* False unless the session has one running. */
static bool find_own(Call *call, OwnEditor *editor)
{
    Process *process = call->session ? session_process(call, SLOT_EDITOR) : NULL;
    if (!process || !process_is_running(process))
        return false;
    LOCK_SCOPE(launches_mutex());
    for (const Launch *launch = launches; launch; launch = launch->next) {
        if (launch->process != process)
            continue;
        *editor = describe(call, launch);
        return true;
    }
    return false;
}

/* One that any session has launched on the call's project. The reference is the call's. */
static bool find_loading(Call *call, OwnEditor *editor)
{
    LOCK_SCOPE(launches_mutex());
    for (const Launch *launch = launches; launch; launch = launch->next) {
        if (!launch->has_script || !text_equal(launch->project_root, call->project->root) ||
            !process_is_running(launch->process))
            continue;
        *editor = describe(call, launch);
        if (mailbox_is_open(&editor->mailbox))
            continue;
        process_give_to_call(call, process_retain(launch->process));
        return true;
    }
    return false;
}

/* gdscript/editor/main.gd needs Node.get_orphan_node_ids. Earlier editors have only the addon. */
static bool takes_script(const Godot *godot)
{
    return godot->version_number >= GODOT_VERSION(4, 5, 0);
}

static bool await_loading(Call *call, Process *process, const Mailbox *mailbox, uint64_t until_ms,
                          bool *loaded)
{
    /* Errors in the project do not fail the launch: the editor is where they get mended. */
    while (!process_ends_within(process, POLL_MS)) {
        *loaded = mailbox_is_open(mailbox);
        if (*loaded || clock_ms() >= until_ms)
            return true;
        if (!call_continue(call, "waiting for the editor to load"))
            return false;
        if (clock_ms() - MAX_OF(call->started_ms, call->progress_sent_ms) > PROGRESS_MS)
            call_progress(call, "waiting for the editor to load");
    }
    return call_fail(call, ERR_ENGINE_FAILED,
                     "the editor ended while loading; mend the cause and launch it again. %s",
                     process_obituary(call->arena, process));
}

Process *editor_launch(Call *call, const Godot *godot, bool *loaded)
{
    const char *root = call->project->root, *name = random_token(call->arena);
    ProcessSpec spec = {.program = godot->path, .folder = root, .outlives_server = true};
    const char *arguments[] = {"--editor", "--path", root};
    spec.arguments = string_list_of(arguments, COUNT_OF(arguments));
    VEC_PUSH(call->arena, &spec.environment,
             text_format(call->arena, MAILBOX_NAME_VARIABLE "=%s", name));
    uint64_t until_ms = clock_ms() + WATCH_MS;
    if (takes_script(godot)) {
        /* It unpacks the scripts. The editor reads them all as it starts, and needs no folder. */
        spec.scratch_folder = scratch_new_folder(call, godot->path);
        if (!spec.scratch_folder)
            return NULL;
        VEC_PUSH(call->arena, &spec.arguments, "--script");
        VEC_PUSH(call->arena, &spec.arguments, scratch_script(call->arena, "editor/main.gd"));
        until_ms = call->deadline_ms - RESERVED_MS;
    }
    Process *process = session_launch(call, SLOT_EDITOR, &spec);
    if (!process)
        return NULL;
    remember(process, root, name, takes_script(godot));
    Mailbox mailbox = mailbox_named(call->arena, root, name);
    return await_loading(call, process, &mailbox, until_ms, loaded) ? process : NULL;
}

bool editor_await(Call *call, Process **process, bool *loaded)
{
    OwnEditor editor;
    *process = find_loading(call, &editor) ? editor.process : NULL;
    return !*process || await_loading(call, editor.process, &editor.mailbox,
                                      call->deadline_ms - RESERVED_MS, loaded);
}

const char *editor_project(Call *call)
{
    OwnEditor editor;
    return find_own(call, &editor) ? editor.project_root : NULL;
}

bool editor_find(Call *call, Mailbox *mailbox)
{
    Process *loading;
    bool loaded = false;
    if (!editor_await(call, &loading, &loaded))
        return false;
    if (loading && !loaded)
        return call_fail(call, ERR_TIMEOUT, "the editor is still loading; call again");
    OwnEditor own;
    bool is_own = find_own(call, &own) && text_equal(own.project_root, call->project->root);
    Mailboxes open = mailbox_list(call);
    if (is_own && mailbox_is_open(&own.mailbox))
        *mailbox = own.mailbox;
    else if (open.count)
        *mailbox = open.items[0];
    else
        return call_fail(call, ERR_NOT_RUNNING,
                         "no editor that can be reached has %s open; use launch_editor (from Godot "
                         "4.5), or ensure_annotation_addon and have the person reload the project",
                         call->project->root);
    return true;
}

static bool ask_to_quit(Call *call, OwnEditor *editor, bool force)
{
    if (!mailbox_is_open(&editor->mailbox))
        return call_fail(call, ERR_UNSAVED_WORK,
                         "the editor cannot be reached and may hold unsaved work; have it saved "
                         "and closed, or pass force:true");
    editor->mailbox.patience_ms = force ? FORCED_QUIT_PATIENCE_MS : QUIT_PATIENCE_MS;
    if (ask_editor_quit(call, &editor->mailbox, &(EditorQuitRequest){force}, &(EditorQuitReply){0}))
        return true;
    /* It can be gone, with its reply, before that is read. */
    return call->error_code == ERR_NOT_RUNNING && call_recover(call);
}

bool editor_end(Call *call, bool force)
{
    OwnEditor editor;
    if (!find_own(call, &editor))
        return true;
    bool agreed = ask_to_quit(call, &editor, force);
    if (!agreed && !force)
        return false;
    call_recover(call);
    if (!agreed || !process_ends_within(editor.process, EXIT_MS)) {
        if (!force)
            return call_fail(call, ERR_TIMEOUT,
                             "the editor has not closed; see what it shows, or pass force:true");
        process_stop(editor.process);
    }
    mailbox_remove(&editor.mailbox);
    return true;
}
