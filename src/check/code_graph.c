#include "check/code_graph.h"

#include "base/hash.h"
#include "base/path.h"
#include "check/binaries.h"
#include "engine/diagnostic.h"

typedef struct {
    Call *call;
    Index *index;
    Map global_names;
    CodeGraph *graph;
    /* Of what each global name leads to. */
    uint64_t names_stamp;
} Builder;

static CodeFile *file_at(CodeGraph *graph, const char *path)
{
    CodeFile *file = map_get(&graph->by_path, path);
    if (!file) {
        file = ARENA_NEW(graph->arena, CodeFile);
        file->path = text_copy(graph->arena, path);
        map_put(graph->arena, &graph->by_path, file->path, file);
        VEC_PUSH(graph->arena, &graph->files, file);
    }
    return file;
}

static void add_need(CodeGraph *graph, CodeFile *user, const char *path)
{
    CodeFile *needed = file_at(graph, path);
    if (needed == user ||
        (needed->users.count && needed->users.items[needed->users.count - 1] == user))
        return;
    VEC_PUSH(graph->arena, &user->needs, needed);
    VEC_PUSH(graph->arena, &needed->users, user);
    user->stamp = fingerprint_mix(user->stamp, span_fingerprint(span_of(path)));
}

static bool has_code(const char *path, const Usages *usages)
{
    return usages->has_built_in_script || path_has_extension(path, "gd gdscript gdshader");
}

static Usages read_unwatched(Builder *builder, CodeFile *file)
{
    Call *call = builder->call;
    builder->graph->has_unwatched = true;
    if (!text_starts_with(file->path, "res://") || path_climbs(file->path))
        return (Usages){0};
    const char *disk_path = project_file(call, file->path);
    FileStatus status = file_status(disk_path);
    file->stamp = file_stamp(0, &status);
    Span text;
    if (!usages_are_in_text(file->path) || file_read(call->arena, disk_path, &text) != 0)
        return (Usages){0};
    /* Two quick writes can leave the same times. */
    file->stamp = fingerprint_mix(file->stamp, span_fingerprint(text));
    Usages usages = usages_scan(call->arena, file->path, text);
    file->has_code = has_code(file->path, &usages);
    return usages;
}

/* An imported scene loads the materials and scripts that its import settings name. */
static void link_import(Builder *builder, CodeFile *file)
{
    const char *path = text_format(builder->call->arena, "%s.import", file->path);
    IndexedFile *sidecar = index_find(builder->index, path);
    if (!sidecar)
        return;
    file->stamp = fingerprint_mix(file->stamp, sidecar->version);
    VEC_EACH (usage, &index_usages(builder->index, sidecar)->paths) {
        if (usage->kind == REFERENCE_KIND_PATH && !usage_is_import_record(path, usage))
            add_need(builder->graph, file, usage_target(builder->index, usage));
    }
}

static uint64_t interface_stamp(const Builder *builder, const Usages *usages)
{
    if (!usages->interface_fingerprint || usages->has_computed_preload)
        return 0;
    uint64_t stamp = fingerprint_mix(usages->interface_fingerprint, builder->names_stamp);
    VEC_EACH (usage, &usages->paths) {
        if (usage->reference.uid)
            stamp = fingerprint_mix(stamp,
                                    span_fingerprint(span_of(usage_target(builder->index, usage))));
    }
    return stamp;
}

static void link_file(Builder *builder, CodeFile *file)
{
    IndexedFile *indexed = index_find(builder->index, file->path);
    Usages usages =
        indexed ? *index_usages(builder->index, indexed) : read_unwatched(builder, file);
    if (indexed) {
        file->has_code = has_code(file->path, &usages);
        file->stamp = indexed->version;
        file->interface_stamp = interface_stamp(builder, &usages);
    }
    if (!file->has_code)
        link_import(builder, file);
    VEC_EACH (usage, &usages.paths) {
        if (usage_is_dependency(usage))
            add_need(builder->graph, file, usage_target(builder->index, usage));
    }
    /* That could be any file, so any change counts, and only a new engine forgets it. */
    if (usages.has_computed_preload) {
        file->stamp = fingerprint_mix(file->stamp, builder->graph->index_version);
        file->needs_new_engine = true;
    }
    VEC_EACH (name, &usages.names) {
        const GlobalName *global = map_get(&builder->global_names, name->name);
        if (global) {
            add_need(builder->graph, file, global->path);
            file->stamp = fingerprint_mix(file->stamp, name->line);
        }
    }
}

static uint64_t context_of(Call *call, Index *index, const Settings *settings)
{
    static const char *const unrelated[] = {"input",   "display", "layer_names",
                                            "physics", "audio",   "editor_plugins"};
    StringList skipped = string_list_of(unrelated, COUNT_OF(unrelated));
    Buffer text = {.arena = call->arena};
    VEC_EACH (section, &settings->document->sections) {
        if (string_list_has(&skipped, span_copy(call->arena, (*section)->tag)))
            continue;
        VEC_EACH (entry, &(*section)->properties)
            buffer_format(&text, "%.*s=%.*s\n", SPAN_FORMAT(entry->key), SPAN_FORMAT(entry->value));
    }
    uint64_t context = span_fingerprint(buffer_span(&text));
    VEC_EACH (file, index_files(index)) {
        if (text_equal((*file)->path, "res://override.cfg") ||
            path_has_extension((*file)->path, "gdextension so dll dylib"))
            context = fingerprint_mix(context, (*file)->version);
    }
    return context;
}

static void build(Call *call, CodeGraph *graph, const Settings *settings, const StringList *extra)
{
    INDEX_SCOPE(index, call);
    Builder builder = {call, index, project_global_names(call->arena, index, settings), graph};
    for (size_t i = 0; i < builder.global_names.capacity; i++) {
        const MapSlot *slot = &builder.global_names.slots[i];
        const GlobalName *global = slot->value;
        if (global)
            builder.names_stamp +=
                fingerprint_mix(slot->hash, span_fingerprint(span_of(global->path)));
    }
    graph->index_version = index_version(index);
    graph->context = fingerprint_mix(context_of(call, index, settings), graph->engine_stamp);
    VEC_EACH (file, index_files(index)) {
        if (path_has_extension((*file)->path, "gd gdshader tscn tres") &&
            has_code((*file)->path, index_usages(index, *file)))
            file_at(graph, (*file)->path);
    }
    graph->own_count = graph->files.count;
    VEC_EACH (path, extra)
        file_at(graph, *path);
    for (size_t i = 0; i < graph->files.count; i++)
        link_file(&builder, graph->files.items[i]);

    for (size_t i = 0; i < builder.global_names.capacity; i++) {
        const GlobalName *global = builder.global_names.slots[i].value;
        CodeFile *file = global ? map_get(&graph->by_path, global->path) : NULL;
        /* Scripts take an autoloaded scene's type from the node made when the engine started. */
        if (file && global->is_autoload && !path_has_extension(file->path, "gd"))
            file->needs_new_engine = true;
    }
}

/* Then its users' verdicts stand for as long as it compiles, and the engine can reload it in place.
 */
static bool changed_only_inside(const CodeFile *file, const CodeFile *former)
{
    return file->interface_stamp && file->interface_stamp == former->interface_stamp &&
           former->judged && !former->group;
}

/* Keeps each verdict unless the file has changed, or anything that it can see of another. */
static void inherit_verdicts(Arena *scratch, CodeGraph *graph, const CodeGraph *old)
{
    bool same_context = old && old->context == graph->context;
    CodeFiles changed = {0};
    graph->walks++;
    VEC_EACH (file, &graph->files) {
        const CodeFile *former = same_context ? map_get(&old->by_path, (*file)->path) : NULL;
        if (!former || (former->stamp != (*file)->stamp && !changed_only_inside(*file, former))) {
            (*file)->walk = graph->walks;
            VEC_PUSH(scratch, &changed, *file);
        }
    }
    for (size_t i = 0; i < changed.count; i++) {
        CodeFile *file = changed.items[i];
        file->outdated = true;
        VEC_EACH (user, &file->users) {
            if ((*user)->walk != graph->walks)
                VEC_PUSH(scratch, &changed, *user);
            (*user)->walk = graph->walks;
        }
    }
    VEC_EACH (entry, &graph->files) {
        CodeFile *file = *entry;
        if (file->outdated)
            continue;
        const CodeFile *former = map_get(&old->by_path, file->path);
        file->outdated = former->outdated;
        file->judged = former->judged && former->stamp == file->stamp;
        file->group = former->group;
        VEC_EACH (diagnostic, &former->diagnostics)
            VEC_PUSH(graph->arena, &file->diagnostics, diagnostic_copy(graph->arena, diagnostic));
    }
}

static bool is_current(Call *call, const CodeGraph *graph, uint64_t engine_stamp,
                       const StringList *extra)
{
    if (!graph || graph->has_unwatched || graph->engine_stamp != engine_stamp)
        return false;
    VEC_EACH (path, extra) {
        if (!map_get(&graph->by_path, *path))
            return false;
    }
    INDEX_SCOPE(index, call);
    return graph->index_version == index_version(index);
}

CodeGraph *code_graph_get(Call *call, uint64_t engine_stamp, const StringList *extra)
{
    Memo *memo = project_memo(call, MEMO_VALIDATION);
    if (!memo || is_current(call, memo->data, engine_stamp, extra))
        return memo ? memo->data : NULL;
    Settings settings;
    if (!settings_read(call, &settings) || !binaries_survey(call))
        return NULL;
    Arena old_arena = memo->arena;
    memo->arena = (Arena){0};
    CodeGraph *graph = ARENA_NEW(&memo->arena, CodeGraph);
    *graph = (CodeGraph){.arena = &memo->arena, .engine_stamp = engine_stamp};
    build(call, graph, &settings, extra);
    inherit_verdicts(call->arena, graph, memo->data);
    arena_free(&old_arena);
    return memo->data = graph;
}

void code_graph_taint(Arena *arena, CodeFile *file)
{
    CodeFiles pending = {0};
    file->tainted = true;
    VEC_PUSH(arena, &pending, file);
    while (pending.count) {
        const CodeFile *needed = pending.items[--pending.count];
        VEC_EACH (user, &needed->users) {
            if (!(*user)->tainted)
                VEC_PUSH(arena, &pending, *user);
            (*user)->tainted = true;
        }
    }
}

CodeFiles code_graph_closure(Arena *arena, CodeGraph *graph, const CodeFiles *files)
{
    typedef struct {
        const CodeFiles *list;
        size_t next;
    } Frame;
    CodeFiles order = {0};
    VEC(Frame) stack = {0};
    VEC_PUSH(arena, &stack, (Frame){files, 0});
    graph->walks++;
    while (stack.count) {
        Frame *top = &stack.items[stack.count - 1];
        if (top->next == top->list->count) {
            if (--stack.count)
                VEC_PUSH(arena, &order, top[-1].list->items[top[-1].next - 1]);
            continue;
        }
        CodeFile *file = top->list->items[top->next++];
        if (file->walk != graph->walks)
            VEC_PUSH(arena, &stack, (Frame){&file->needs, 0});
        file->walk = graph->walks;
    }
    return order;
}
