/* Which files use which, and moving files without breaking that. */
#include "base/path.h"
#include "check/binaries.h"
#include "check/move.h"
#include "format/uid.h"
#include "generated/handlers.h"
#include "project/paths.h"
#include "tools/page.h"

typedef struct {
    Call *call;
    Index *index;
    const char *path;
    Map global_names;
    /* Only those of the global names that lead to `path` or into it. */
    Map own_names;
    Page page;
} Search;

static bool is_within(const Search *search, const char *path)
{
    return text_starts_with(path, search->path) && path_after(path, strlen(search->path));
}

static bool is_missing(const Search *search, const char *target)
{
    return !index_find(search->index, target) &&
           (!text_starts_with(target, "res://") || path_climbs(target) ||
            !entry_exists(project_file(search->call, target)));
}

static void add(Search *search, ReferenceList *list, const char *holder, const Usage *usage,
                const char *target)
{
    Arena *arena = search->call->arena;
    if (!page_reaches(&search->page))
        return;
    Reference reference = usage_describe(arena, holder, usage, target);
    reference.has_missing = reference.missing =
        usage->kind != REFERENCE_KIND_COMPUTED && is_missing(search, target);
    if (page_takes(&search->page, json_size(reference_encode(arena, &reference))))
        VEC_PUSH(arena, list, reference);
}

/* What the file uses inside the searched path or, if it is inside itself, outside it. */
static void add_usages(Search *search, ReferenceList *list, IndexedFile *file, bool inwards)
{
    const Usages *usages = index_usages(search->index, file);
    VEC_EACH (usage, &usages->paths) {
        const char *target = usage_target(search->index, usage);
        bool leads_in = is_within(search, target);
        if ((inwards ? leads_in || usage_may_reach(usage, search->path) : !leads_in) &&
            !usage_is_import_record(file->path, usage))
            add(search, list, file->path, usage, target);
    }
    const Map *names = inwards ? &search->own_names : &search->global_names;
    for (size_t i = 0; names->count && i < usages->names.count; i++) {
        const NameUsage *name = &usages->names.items[i];
        const GlobalName *global = map_get(names, name->name);
        if (!global || is_within(search, global->path) != inwards)
            continue;
        Usage usage = {global->is_autoload ? REFERENCE_KIND_AUTOLOAD : REFERENCE_KIND_CLASS,
                       .line = name->line};
        add(search, list, file->path, &usage, global->path);
    }
}

static Map global_names(Call *call, const Settings *settings)
{
    INDEX_SCOPE(index, call);
    return project_global_names(call->arena, index, settings);
}

static void search_project(Search *search, FindReferencesResult *result)
{
    Arena *arena = search->call->arena;
    INDEX_SCOPE(index, search->call);
    search->index = index;
    for (size_t i = 0; i < search->global_names.capacity; i++) {
        const MapSlot *slot = &search->global_names.slots[i];
        if (slot->value && is_within(search, ((const GlobalName *)slot->value)->path))
            map_store(arena, &search->own_names, slot->key, slot->value);
    }
    IndexedFiles inside = {0};
    VEC_EACH (file, index_files(index)) {
        if (index_usages(index, *file)->unreadable)
            VEC_PUSH(arena, &result->unread, text_copy(arena, (*file)->path));
        if (is_within(search, (*file)->path))
            VEC_PUSH(arena, &inside, *file);
        else
            add_usages(search, &result->used_by, *file, true);
    }
    VEC_EACH (file, &inside)
        add_usages(search, &result->uses, *file, false);

    IndexedFile *file = index_find(index, search->path);
    result->uid = file ? uid_format(arena, index_uid(index, file)) : NULL;
    if (file && path_has_extension(file->path, "gd"))
        result->class_name = text_copy(arena, index_script_header(index, file)->class_name);
}

bool tool_find_references(Call *call, const FindReferencesArgs *args, FindReferencesResult *result)
{
    Settings settings;
    if (!settings_read(call, &settings) || !project_is_fully_indexed(call))
        return false;
    /* Without an engine, the binary files are listed as unread. */
    if (!binaries_survey(call) && !call_continue(call, "reading binary resources"))
        return false;
    call_recover(call);
    Search search = {call, .global_names = global_names(call, &settings),
                     .page = page_start(args->offset, INT64_MAX)};
    const GlobalName *named = map_get(&search.global_names, args->path);
    search.path = project_resolve(call, named ? named->path : args->path, PATH_KIND_PLACE, NULL);
    if (!search.path)
        return false;
    search_project(&search, result);
    result->path = search.path;
    result->exists = entry_exists(project_file(call, search.path));
    result->truncated = result->has_next_offset = search.page.truncated;
    result->next_offset = page_next_offset(&search.page);
    /* What still uses a deleted file is worth knowing. With no such thing, the path is a slip. */
    bool is_named = search.page.seen > (int64_t)result->used_by.count;
    VEC_EACH (reference, &result->used_by)
        is_named |= reference->kind != REFERENCE_KIND_COMPUTED;
    return result->exists || is_named || project_resolve(call, search.path, PATH_KIND_ENTRY, NULL);
}

bool tool_move_file(Call *call, const MoveFileArgs *args, MoveFileResult *result)
{
    return move_run(call, args, result);
}
