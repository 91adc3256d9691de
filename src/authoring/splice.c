#include "authoring/splice.h"

#include "authoring/scene_layout.h"

Section *splice_target(const Splice *splice)
{
    return splice->node ? splice->node->section : document_find(splice->file->document, "resource");
}

void splice_mark_node_path(Document *document, Section *section, const char *key, bool holds_nodes)
{
    StringList keys = literal_strings(document->arena, section_attribute(section, "node_paths")),
               kept = {0};
    if (string_list_has(&keys, key) == holds_nodes)
        return;
    VEC_EACH (listed, &keys) {
        if (!text_equal(*listed, key))
            VEC_PUSH(document->arena, &kept, *listed);
    }
    if (holds_nodes)
        VEC_PUSH(document->arena, &kept, key);
    const char *list = text_format(document->arena, "PackedStringArray(%s)",
                                   literal_quote_all(document->arena, &kept));
    section_set_attribute(document, section, "node_paths", kept.count ? list : NULL);
}

size_t splice_script_position(const Section *section)
{
    size_t position = section_find_property(section, span_of("script"));
    while (position && span_starts_with(section->properties.items[position - 1].key, "metadata/"))
        position--;
    return position;
}

static const char *external_type(const SliceChanges *changes, const char *path)
{
    VEC_EACH (external, &changes->externals) {
        if (text_equal(external->path, path))
            return external->type;
    }
    return "Resource";
}

/* Replaces the worker's paths and temporary ids with the file's own ids. */
static bool give_ids(Splice *splice, const SliceChanges *changes, Span *literal)
{
    Arena *arena = splice->file->call->arena;
    LiteralMentions mentions = literal_mentions(arena, *literal, "ExtResource");
    VEC_EACH (mention, &mentions) {
        mention->argument = resource_file_add_external(splice->file, mention->argument,
                                                       external_type(changes, mention->argument));
        if (!mention->argument)
            return false;
    }
    *literal = literal_rewrite(arena, *literal, "ExtResource", &mentions);
    mentions = literal_mentions(arena, *literal, "SubResource");
    VEC_EACH (mention, &mentions) {
        const char *id = map_get(&splice->new_ids, mention->argument);
        mention->argument = id ? id : mention->argument;
    }
    *literal = literal_rewrite(arena, *literal, "SubResource", &mentions);
    return true;
}

/* Properties are applied in the file's order, so a new one goes where the engine lists it. */
static size_t position_for(const Section *section, const Map *ranks, const char *key)
{
    const char *const *rank = map_get(ranks, key);
    size_t position = section->properties.count;
    for (size_t i = position; rank && i--;) {
        const char *const *other = map_find(ranks, section->properties.items[i].key);
        if (other && other < rank)
            break;
        position = other ? i : position;
    }
    return position;
}

static bool splice_section(Splice *splice, const SliceChanges *changes, const SectionChanges *edit,
                           Section *section)
{
    Document *document = splice->file->document;
    Map ranks = {0};
    VEC_EACH (key, &edit->order)
        map_put(document->arena, &ranks, *key, key);
    VEC_EACH (change, &edit->changes) {
        Span literal = change->literal ? span_of(change->literal) : (Span){0};
        if (literal.data && !give_ids(splice, changes, &literal))
            return false;
        resource_file_set(splice->file, section, change->key, literal,
                          position_for(section, &ranks, change->key));
        if (span_is(section->tag, "node"))
            splice_mark_node_path(document, section, change->key, change->holds_nodes);
    }
    return true;
}

/* The earliest embedded resource that the changes touch. New resources must come before it. */
static const Section *first_user(const Splice *splice, const SliceChanges *changes)
{
    const Document *document = splice->file->document;
    const Section *first = NULL;
    VEC_EACH (edit, &changes->sections) {
        const Section *section = map_get(&splice->file->embedded, edit->id);
        if (section &&
            (!first || document_position(document, section) < document_position(document, first)))
            first = section;
    }
    return first;
}

static void warn_if_shared(Splice *splice, const Section *resource, const char *id)
{
    ResourceFile *file = splice->file;
    const char *quoted = literal_quote(file->call->arena, id);
    Span rest = file->document->source;
    size_t mentions = 0;
    for (const char *found; (found = span_find(rest, quoted)); mentions++)
        rest = span_between(found + 1, span_end(rest));
    /* One of them is the resource's own header. */
    if (mentions > 2)
        resource_file_warn(file,
                           "the embedded %s is used in %zu places, and all of them see the change; "
                           "set a whole new one to change only this",
                           section_attribute_string(file->call->arena, resource, "type"),
                           mentions - 1);
}

bool splice_changes(Splice *splice, const SliceChanges *changes)
{
    ResourceFile *file = splice->file;
    const Section *user = first_user(splice, changes);
    VEC_EACH (edit, &changes->sections) {
        Section *section;
        if (edit->type) {
            section = resource_file_add_embedded(file, edit->type, user);
            map_put(file->call->arena, &splice->new_ids, edit->id,
                    section_attribute_string(file->call->arena, section, "id"));
        } else if (*edit->id) {
            section = map_get(&file->embedded, edit->id);
            warn_if_shared(splice, section, edit->id);
        } else {
            section = splice->node ? layout_override(splice->node) : splice_target(splice);
        }
        if (!splice_section(splice, changes, edit, section))
            return false;
    }
    return true;
}
