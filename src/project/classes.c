#include "project/classes.h"

#include "base/map.h"
#include "base/path.h"

enum {
    /* Scripts can extend each other in a ring. */
    LONGEST_CHAIN = 100,
};

static const char *named_base(Arena *arena, Index *index, IndexedFile *file)
{
    const ScriptHeader *header = index_script_header(index, file);
    for (int i = 0; header->base_path && i < LONGEST_CHAIN; i++) {
        file = index_follow(
            index, (FileReference){.path = path_rebase(arena, file->path, header->base_path)});
        if (!file)
            break;
        header = index_script_header(index, file);
        if (header->class_name)
            return header->class_name;
    }
    return header->base_class ? header->base_class : "RefCounted";
}

ProjectClasses project_classes(Arena *arena, Index *index)
{
    ProjectClasses classes = {0};
    Map seen = {0};
    VEC_EACH (file, index_files(index)) {
        if (!path_has_extension((*file)->path, "gd"))
            continue;
        const ScriptHeader *header = index_script_header(index, *file);
        if (header->class_name && map_add(arena, &seen, header->class_name))
            VEC_PUSH(arena, &classes,
                     (ProjectClass){header->class_name, (*file)->path,
                                    named_base(arena, index, *file), header});
    }
    return classes;
}

static void add_global(Arena *arena, Map *names, Span name, const char *path, bool is_autoload)
{
    GlobalName *global = ARENA_NEW(arena, GlobalName);
    *global = (GlobalName){text_copy(arena, path), is_autoload};
    map_put(arena, names, span_copy(arena, name), global);
}

Map project_global_names(Arena *arena, Index *index, const Settings *settings)
{
    Map names = {0};
    SettingEntries autoloads = settings_list(settings, "autoload");
    VEC_EACH (entry, &autoloads) {
        const char *stored = literal_string(arena, (*entry)->value);
        if (!stored || *stored != '*')
            continue;
        const IndexedFile *file = index_follow(index, (FileReference){.path = stored + 1});
        add_global(arena, &names, (*entry)->key, file ? file->path : stored + 1, true);
    }
    ProjectClasses classes = project_classes(arena, index);
    VEC_EACH (class, &classes)
        add_global(arena, &names, span_of(class->name), class->path, false);
    return names;
}

const char *project_base_script(Arena *arena, Index *index, const Map *global_names,
                                const char *path, const ScriptHeader *header)
{
    if (header->base_path) {
        const char *base = path_rebase(arena, path, header->base_path);
        const IndexedFile *file = index_follow(index, (FileReference){.path = base});
        return file ? text_copy(arena, file->path) : NULL;
    }
    const GlobalName *base = header->base_class ? map_get(global_names, header->base_class) : NULL;
    return base ? base->path : NULL;
}
