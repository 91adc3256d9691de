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
