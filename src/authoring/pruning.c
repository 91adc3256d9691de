#include "authoring/pruning.h"

static void collect_named(const ResourceFile *file, Span value, const char *name, const Map *table,
                          Sections *referents)
{
    LiteralMentions mentions = literal_mentions(file->call->arena, value, name);
    VEC_EACH (mention, &mentions) {
        Section *section = map_get(table, mention->argument);
        if (section)
            VEC_PUSH(file->call->arena, referents, section);
    }
}

void collect_referents(const ResourceFile *file, Span value, Sections *referents)
{
    if (!span_find(value, "Resource"))
        return;
    collect_named(file, value, "ExtResource", &file->externals, referents);
    collect_named(file, value, "SubResource", &file->embedded, referents);
}

void collect_section_referents(const ResourceFile *file, const Section *section,
                               Sections *referents)
{
    VEC_EACH (attribute, &section->attributes)
        collect_referents(file, attribute->value, referents);
    VEC_EACH (property, &section->properties)
        collect_referents(file, property->value, referents);
}

/* A resource's section has no other model, so its owner is free to hold this. */
static size_t *uses_of(Arena *arena, Section *section)
{
    if (!section->owner)
        section->owner = ARENA_NEW(arena, size_t);
    return section->owner;
}

void prune_released(ResourceFile *file)
{
    Arena *arena = file->call->arena;
    Sections candidates = {0}, used = {0};
    VEC_EACH (value, &file->released)
        collect_referents(file, *value, &candidates);
    if (!candidates.count)
        return;
    VEC_EACH (section, &file->document->sections)
        collect_section_referents(file, *section, &used);
    VEC_EACH (section, &used)
        ++*uses_of(arena, *section);

    for (size_t i = 0; i < candidates.count; i++) {
        Section *section = candidates.items[i];
        if (section->marked || *uses_of(arena, section))
            continue;
        section->marked = true;
        size_t first = candidates.count;
        collect_section_referents(file, section, &candidates);
        for (size_t j = first; j < candidates.count; j++)
            --*uses_of(arena, candidates.items[j]);
    }
    document_take_marked(file->document, false);
}
