#include "project/usages.h"

#include "base/path.h"
#include "format/script_interface.h"

const Usages *index_usages(Index *index, IndexedFile *file)
{
    static const Usages none = {0}, unknown = {.unreadable = true};
    if (file->usages)
        return file->usages;
    if (path_has_extension(file->path, BINARY_RESOURCE_EXTENSIONS))
        return &unknown;
    if (!usages_are_in_text(file->path))
        return file->usages = &none;

    CLEANUP(arena_free) Arena scratch = {0};
    Span text;
    if (file_read(&scratch, index_disk_path(&scratch, index, file->path), &text) != 0)
        return &unknown;
    Usages found = usages_scan(&file->arena, file->path, text);
    if (path_has_extension(file->path, "gd"))
        found.interface_fingerprint = script_interface_fingerprint(text);
    else if (!found.paths.count && !found.has_built_in_script)
        return file->usages = &none;
    Usages *kept = ARENA_NEW(&file->arena, Usages);
    *kept = found;
    return file->usages = kept;
}

const char *usage_target(Index *index, const Usage *usage)
{
    const IndexedFile *file = usage->reference.uid ? index_follow(index, usage->reference) : NULL;
    return file ? file->path : usage->reference.path ? usage->reference.path : usage->reference.uid;
}

bool usage_is_dependency(const Usage *usage)
{
    return usage->kind == REFERENCE_KIND_RESOURCE || usage->kind == REFERENCE_KIND_PRELOAD ||
           usage->kind == REFERENCE_KIND_EXTENDS || usage->kind == REFERENCE_KIND_INCLUDE;
}

bool usage_is_import_record(const char *holder, const Usage *usage)
{
    const char *path = usage->reference.path;
    if (!path || !path_has_extension(holder, "import"))
        return false;
    return strstr(path, "godot/imported/") || path_has_extension(path, "translation") ||
           (text_starts_with(holder, path) && text_equal(holder + strlen(path), ".import"));
}

bool usage_may_reach(const Usage *usage, const char *path)
{
    const char *pattern = usage->reference.path;
    if (usage->kind != REFERENCE_KIND_COMPUTED)
        return false;
    size_t fixed = strcspn(pattern, "%{*?");
    /* A pattern that ends in one extension cannot give a file with another. */
    const char *ending = strrchr(pattern + fixed, '.'), *own = strrchr(path_name(path), '.');
    if (ending && own && !strpbrk(ending, "%{}*?/") && !text_equal(ending, own))
        return false;
    return strncmp(path, pattern, fixed) == 0;
}

Reference usage_describe(Arena *arena, const char *holder, const Usage *usage, const char *target)
{
    return (Reference){.file = text_copy(arena, holder),
                       .has_line = usage->line,
                       .line = (int64_t)usage->line,
                       .kind = usage->kind,
                       .target = text_copy(arena, target)};
}
