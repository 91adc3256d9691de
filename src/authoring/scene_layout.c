#include "authoring/scene_layout.h"

#include <inttypes.h>

enum {
    FEW_IDS = 4,
};

static Document *document_of(const SceneNode *node)
{
    return node->scene->file->document;
}

static SceneNode *node_of(const Section *section)
{
    return span_is(section->tag, "node") ? section->owner : NULL;
}

/* The position after the last section of the subtree, or 0 if it has none in the document. */
static size_t position_past(const SceneNode *node)
{
    const Sections *sections = &document_of(node)->sections;
    size_t position = sections->count;
    while (position && !scene_is_within(node_of(sections->items[position - 1]), node))
        position--;
    return position;
}

static const Section *first_section(const SceneNode *node)
{
    const Section *section = node->section;
    for (size_t i = 0; !section && i < node->children.count; i++)
        section = first_section(node->children.items[i]);
    return section;
}

/* Before the next sibling that the file mentions, or else at the end of the parent's subtree. */
static size_t position_for(const SceneNode *node)
{
    const SceneNodes *siblings = &node->parent->children;
    for (size_t i = scene_child_index(node) + 1; i < siblings->count; i++) {
        const Section *next = first_section(siblings->items[i]);
        if (next)
            return document_position(document_of(node), next);
    }
    size_t position = position_past(node->parent);
    return position ? position : position_for(node->parent);
}

void layout_place(SceneNode *node, const Sections *sections)
{
    document_insert_all(document_of(node), position_for(node), sections);
}

Sections layout_lift(SceneNode *node)
{
    SceneNodes nodes = scene_subtree(node);
    VEC_EACH (member, &nodes) {
        if ((*member)->section)
            (*member)->section->marked = true;
    }
    return document_take_marked(document_of(node), true);
}

/* Searching the text is quicker for the first few, and a set of the file's ids for any more. */
static bool id_is_taken(Scene *scene, const char *id)
{
    const Document *document = scene->file->document;
    if (scene->unique_ids.count == FEW_IDS) {
        VEC_EACH (section, &document->sections) {
            Span listed = section_attribute(*section, "unique_id");
            if (listed.data)
                map_store(document->arena, &scene->unique_ids, listed, listed.data);
        }
    }
    bool in_text = scene->unique_ids.count < FEW_IDS && span_find(document->source, id);
    return in_text || !map_add(document->arena, &scene->unique_ids, id);
}

const char *layout_fresh_unique_id(const SceneNode *node)
{
    for (unsigned attempt = 0;; attempt++) {
        uint64_t bits = resource_file_derive_id(node->scene->file, scene_path(node), attempt);
        const char *id = text_format(node->scene->call->arena, "%" PRIu64, bits % INT32_MAX + 1);
        if (!id_is_taken(node->scene, id))
            return id;
    }
}

static const char *unique_id_for(SceneNode *node)
{
    if (!section_attribute(node->scene->root->section, "unique_id").data)
        return NULL;
    if (node->local)
        return layout_fresh_unique_id(node);
    /* With the original's id, an override survives a rename in the other scene. */
    for (const SceneNode *original = node->source; original; original = original->source) {
        Span id = original->section ? section_attribute(original->section, "unique_id") : (Span){0};
        if (id.data)
            return span_copy(document_of(node)->arena, id);
    }
    return NULL;
}

static void set_index(SceneNode *node, size_t index)
{
    Document *document = document_of(node);
    section_set_attribute_string(document, node->section, "index",
                                 text_format(document->arena, "%zu", index));
}

Section *layout_add_section(SceneNode *node)
{
    Document *document = document_of(node);
    Section *section = document_new_section(document, "node");
    section_set_attribute_string(document, section, "name", node->name);
    section_set_attribute_string(document, section, "parent", scene_path(node->parent));
    section_set_attribute(document, section, "unique_id", unique_id_for(node));
    const Section *inner = first_section(node);
    document_insert(document, inner ? document_position(document, inner) : position_for(node),
                    section);
    section->owner = node;
    return node->section = section;
}

Section *layout_override(SceneNode *node)
{
    if (!node->section) {
        layout_add_section(node);
        set_index(node, scene_child_index(node));
    }
    layout_make_editable(node);
    return node->section;
}

void layout_drop_empty_override(SceneNode *node)
{
    if (node->local || !node->section || node->section->properties.count ||
        section_attribute(node->section, "groups").data)
        return;
    node->section->marked = true;
    document_take_marked(document_of(node), false);
    node->section = NULL;
}

/* Whether some scene in the node's chain of origins instances it, rather than inherits it. */
static bool is_instance_root(const SceneNode *node)
{
    for (; node && node->parent; node = node->source) {
        if (node->is_instance)
            return true;
    }
    return false;
}

static void mark_editable(SceneNode *instance)
{
    Document *document = document_of(instance);
    const char *path = scene_path(instance);
    for (size_t i = document->sections.count; i-- && !node_of(document->sections.items[i]);) {
        const Section *section = document->sections.items[i];
        if (span_is(section->tag, "editable") &&
            text_equal(section_attribute_string(document->arena, section, "path"), path))
            return;
    }
    Section *section = document_new_section(document, "editable");
    section_set_attribute_string(document, section, "path", path);
    layout_add_trailing(instance->scene, section);
}

/* Whether the node is a part of the instance's scene, and not one that was added under it. */
static bool comes_from(const SceneNode *node, const SceneNode *instance)
{
    while (!instance->is_instance || !instance->parent) {
        if (node->local || !instance->source)
            return false;
        node = node->source;
        instance = instance->source;
    }
    return !node->local;
}

void layout_make_editable(SceneNode *node)
{
    SceneNodes instances = {0};
    for (SceneNode *above = node; !above->local && above->parent->parent; above = above->parent) {
        if (is_instance_root(above->parent) && comes_from(node, above->parent))
            VEC_INSERT(document_of(node)->arena, &instances, 0, above->parent);
    }
    VEC_EACH (instance, &instances)
        mark_editable(*instance);
}

void layout_add_trailing(Scene *scene, Section *section)
{
    const Sections *sections = &scene->file->document->sections;
    size_t position = sections->count;
    while (span_is(section->tag, "connection") &&
           span_is(sections->items[position - 1]->tag, "editable"))
        position--;
    document_insert(scene->file->document, position, section);
}

static void update_parents(SceneNode *node)
{
    const char *path = node->children.count ? scene_path(node) : NULL;
    VEC_EACH (child, &node->children) {
        if ((*child)->section)
            section_set_attribute_string(document_of(node), (*child)->section, "parent", path);
        update_parents(*child);
    }
}

void layout_update_paths(SceneNode *node)
{
    section_set_attribute_string(document_of(node), node->section, "name", node->name);
    if (!node->parent)
        return;
    section_set_attribute_string(document_of(node), node->section, "parent",
                                 scene_path(node->parent));
    update_parents(node);
}

/* Without an index a node goes last, so it needs one only ahead of another scene's node. */
void layout_update_indexes(SceneNode *parent)
{
    bool needed = false;
    for (size_t i = parent->children.count; i--;) {
        SceneNode *child = parent->children.items[i];
        needed = needed || (!child->local && child->source);
        if (child->local && (needed || section_attribute(child->section, "index").data))
            set_index(child, i);
    }
}
