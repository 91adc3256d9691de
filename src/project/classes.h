/* The classes that a project's GDScript files name with class_name. */
#pragma once

#include "project/index.h"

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
