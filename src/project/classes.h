/* The classes that a project's GDScript files name with class_name. */
#pragma once

#include "base/map.h"
#include "project/settings.h"

typedef struct {
    const char *name;
    const char *path;
    /* The nearest ancestor that has a name: a class of the engine's, or another of these. */
    const char *base;
    const ScriptHeader *header;
} ProjectClass;

typedef VEC(ProjectClass) ProjectClasses;

/* In path order. Of two scripts with one name, the first. Lasts until the index is refreshed. */
ProjectClasses project_classes(Arena *arena, Index *index);

typedef struct {
    const char *path;
    bool is_autoload;
} GlobalName;

/* A GlobalName for each class and each autoload that scripts can name. */
Map project_global_names(Arena *arena, Index *index, const Settings *settings);
/* The script that this one extends, or NULL if that is a class of the engine's or unknown. */
const char *project_base_script(Arena *arena, Index *index, const Map *global_names,
                                const char *path, const ScriptHeader *header);
