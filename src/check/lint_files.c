/* The rules about which files there are. */
#include "base/path.h"
#include "check/lint_private.h"
#include "format/uid.h"

#define ADDONS "res://addons/"
#define USABLE_EXTENSIONS "gd tscn tres gdshader gdshaderinc " BINARY_RESOURCE_EXTENSIONS

typedef struct {
    Lint *lint;
    Index *index;
    /* These two are made on first need. */
    Map by_lower_case;
    Map by_name;
} Files;

static void make_tables(Files *files)
{
    Arena *arena = files->lint->arena;
    if (files->by_name.count)
        return;
    VEC_EACH (file, index_files(files->index)) {
        map_put(arena, &files->by_lower_case, text_lower(arena, (*file)->path), (*file)->path);
        map_put(arena, &files->by_name, path_name((*file)->path), (*file)->path);
    }
}

static bool must_exist(const Usage *usage)
{
    return usage_is_dependency(usage) || usage->kind == REFERENCE_KIND_LOAD ||
           usage->kind == REFERENCE_KIND_SETTING;
}

/* A fresh clone lacks what imports make. */
static bool is_generated(const char *path)
{
    return text_starts_with(path, "res://.godot/") || path_has_extension(path, "translation");
}

/* As in: if ResourceLoader.exists(path): load(path) */
static bool may_be_optional(const Usages *usages, const Usage *usage)
{
    for (size_t i = 0; usage->kind == REFERENCE_KIND_LOAD && i < usages->paths.count; i++) {
        const Usage *other = &usages->paths.items[i];
        if (other->kind == REFERENCE_KIND_PATH &&
            text_equal(other->reference.path, usage->reference.path))
            return true;
    }
    return false;
}

static void check_usage(Files *files, const char *holder, const Usages *usages, const Usage *usage)
{
    Lint *lint = files->lint;
    bool is_unread = usage->kind == REFERENCE_KIND_PATH && text_equal(holder, PROJECT_SETTINGS);
    if (usage->kind == REFERENCE_KIND_COMPUTED || is_unread ||
        path_has_extension(holder, "import") || index_follow(files->index, usage->reference))
        return;
    Place place = {holder, usage->line};
    const char *path = usage->reference.path;
    if (!path) {
        if (must_exist(usage))
            lint_report(lint, lint_finding(lint, LINT_RULE_MISSING_FILE, place,
                                           "no file has the UID %s; give a res:// path",
                                           usage->reference.uid));
        return;
    }
    make_tables(files);
    const char *actual = map_get(&files->by_lower_case, text_lower(lint->arena, path));
    const char *namesake = map_get(&files->by_name, path_name(path));
    if (actual)
        lint_report(lint, lint_finding(lint, LINT_RULE_PATH_CASE, place,
                                       "%s is spelt %s on disk, so it fails on Linux and in any "
                                       "export; use that spelling",
                                       path, actual));
    else if (must_exist(usage) && !is_generated(path) && !may_be_optional(usages, usage) &&
             !lint_file_exists(lint, path))
        lint_report(lint,
                    lint_finding(lint, LINT_RULE_MISSING_FILE, place, "%s does not exist; %s", path,
                                 namesake ? text_format(lint->arena, "did you mean '%s'?", namesake)
                                          : "restore it, or correct the path"));
}

static void check_uid(Files *files, IndexedFile *file)
{
    Lint *lint = files->lint;
    int64_t uid = index_uid(files->index, file);
    const IndexedFile *first = uid == UID_NONE ? file : index_find_uid(files->index, uid);
    if (first != file)
        lint_report(lint, lint_finding(lint, LINT_RULE_DUPLICATE_UID, (Place){file->path},
                                       "%s has %s too, so Godot may load either for the other; "
                                       "remove the UID from the copy, and call update_project_uids",
                                       first->path, uid_format(lint->arena, uid)));
}

static void find_unused(Files *files)
{
    Lint *lint = files->lint;
    Map used = {0}, patterns = {0};
    VEC(const Usage *) computed = {0};
    map_add(lint->arena, &used, "res://default_bus_layout.tres");
    VEC_EACH (file, index_files(files->index)) {
        const char *holder = (*file)->path;
        const Usages *usages = index_usages(files->index, *file);
        VEC_EACH (usage, &usages->paths) {
            const char *target = usage_target(files->index, usage);
            /* An addon that can load any file says nothing about those of the game. */
            bool is_general = text_starts_with(holder, ADDONS) && !text_starts_with(target, ADDONS);
            if (usage->kind == REFERENCE_KIND_COMPUTED && !is_general &&
                map_add(lint->arena, &patterns, target))
                VEC_PUSH(lint->arena, &computed, usage);
            if (!usage_is_import_record(holder, usage) && !text_equal(target, holder))
                map_add(lint->arena, &used, target);
        }
        VEC_EACH (name, &usages->names) {
            const GlobalName *global = map_get(&lint->global_names, name->name);
            if (global && !text_equal(global->path, holder))
                map_add(lint->arena, &used, global->path);
        }
    }
    VEC_EACH (file, index_files(files->index)) {
        const char *path = (*file)->path;
        bool is_used = map_get(&used, path) || path_has_extension(path, "csv") ||
                       !(path_has_extension(path, USABLE_EXTENSIONS) ||
                         index_find(files->index, text_format(lint->arena, "%s.import", path)));
        for (size_t i = 0; !is_used && i < computed.count; i++)
            is_used = usage_may_reach(computed.items[i], path);
        if (!is_used)
            lint_report(
                lint, lint_finding(lint, LINT_RULE_UNUSED_FILE, (Place){path},
                                   "no other file names it; remove it, unless it is run directly"));
    }
}

void lint_files(Lint *lint, LintRules rules)
{
    INDEX_SCOPE(index, lint->call);
    Files files = {lint, index};
    VEC_EACH (file, index_files(index)) {
        check_uid(&files, *file);
        const Usages *usages = index_usages(index, *file);
        if (usages->unreadable)
            lint_report(lint,
                        lint_finding(lint, LINT_RULE_UNREADABLE_FILE, (Place){(*file)->path},
                                     "it cannot be read; restore it, or check its permissions"));
        VEC_EACH (usage, &usages->paths)
            check_usage(&files, (*file)->path, usages, usage);
    }
    if (rules & LINT_BIT(LINT_RULE_UNUSED_FILE))
        find_unused(&files);
}
