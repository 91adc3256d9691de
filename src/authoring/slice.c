#include "authoring/slice.h"

#include "authoring/pruning.h"
#include "engine/worker.h"

enum {
    /* A longer value is data such as tiles or polygons, and says nothing of a node's place. */
    LONGEST_PLACE_VALUE = 300,
};

typedef struct {
    ResourceFile *file;
    Arena *arena;
    Buffer nodes;
    Sections pending;
    Map details;
    const SlicePlan *plan;
} Cutter;

SlicePlan slice_plan(SceneNode *target, SliceDetail detail)
{
    return (SlicePlan){.file = target->scene->file, .target = target, .target_detail = detail};
}

void slice_include(SlicePlan *plan, const SceneNode *node, SliceDetail detail)
{
    VEC_PUSH(plan->file->call->arena, &plan->others, (SliceMember){node, detail});
}

static Span address_key(Arena *arena, const void *pointer)
{
    return (Span){memcpy(arena_alloc(arena, sizeof pointer), &pointer, sizeof pointer),
                  sizeof pointer};
}

static bool keeps(const Entry *property, SliceDetail detail)
{
    if (detail == DETAIL_FULL || span_is(property->key, "theme"))
        return true;
    if (span_is(property->key, "script"))
        return detail == DETAIL_SCRIPT;
    return property->value.length <= LONGEST_PLACE_VALUE && !span_find(property->value, "Resource");
}

static void add_properties(Cutter *cutter, Buffer *out, const Section *section, SliceDetail detail,
                           const char *left_out)
{
    VEC_EACH (property, &section->properties) {
        if (!keeps(property, detail) || (left_out && span_is(property->key, left_out)))
            continue;
        buffer_add(out, property->head);
        buffer_add(out, property->value);
        buffer_add_char(out, '\n');
        collect_referents(cutter->file, property->value, &cutter->pending);
    }
}

static void add_attribute(Cutter *cutter, const Section *section, const char *key)
{
    Span value = section_attribute(section, key);
    if (!value.data)
        return;
    buffer_format(&cutter->nodes, " %s=%.*s", key, SPAN_FORMAT(value));
    collect_referents(cutter->file, value, &cutter->pending);
}

static bool has_lost_its_scene(const SceneNode *node)
{
    const char *path = scene_instance_path(node);
    return path && !(text_starts_with(path, "res://") &&
                     file_exists(project_file(node->scene->call, path)));
}

/* `stand_in` is true below an instance whose scene is missing: plain nodes then hold its place. */
static void add_node(Cutter *cutter, const SceneNode *node, SliceDetail detail, bool stand_in)
{
    const char *replaced = node == cutter->plan->target ? cutter->plan->replaced_key : NULL;
    if (!node->section && !stand_in && !replaced)
        return;
    buffer_format(&cutter->nodes, "[node name=%s", literal_quote(cutter->arena, node->name));
    if (node->parent)
        buffer_format(&cutter->nodes, " parent=%s",
                      literal_quote(cutter->arena, scene_path(node->parent)));
    if (stand_in) {
        buffer_add_text(&cutter->nodes, " type=\"Node\"]\n");
        return;
    }
    add_attribute(cutter, node->section, "type");
    add_attribute(cutter, node->section, "instance");
    add_attribute(cutter, node->section, "index");
    const char *placeholder =
        section_attribute_string(cutter->arena, node->section, "instance_placeholder");
    if (placeholder)
        buffer_format(&cutter->nodes, " instance=Resource(%s)",
                      literal_quote(cutter->arena, placeholder));
    if (detail == DETAIL_FULL)
        add_attribute(cutter, node->section, "node_paths");
    buffer_add_text(&cutter->nodes, "]\n");
    if (node->section)
        add_properties(cutter, &cutter->nodes, node->section, detail, replaced);
    if (replaced)
        buffer_format(&cutter->nodes, "%s = %.*s\n", replaced,
                      SPAN_FORMAT(cutter->plan->replacement));
}

static bool is_stand_in(const SceneNode *node)
{
    while (!node->local)
        node = node->parent;
    return has_lost_its_scene(node);
}

static void add_with_ancestors(Cutter *cutter, const SceneNode *node)
{
    SliceMember *member = map_find(&cutter->details, (Span){(const char *)&node, sizeof(void *)});
    if (member && !member->node)
        return;
    if (node->parent)
        add_with_ancestors(cutter, node->parent);
    add_node(cutter, node, member ? member->detail : DETAIL_PLACE, is_stand_in(node));
    /* A member without its node has been written. */
    static const SliceMember written = {0};
    map_store(cutter->arena, &cutter->details, address_key(cutter->arena, node), &written);
}

static void add_nodes(Cutter *cutter)
{
    const SlicePlan *plan = cutter->plan;
    SlicePlan all = {.file = plan->file};
    slice_include(&all, plan->target, plan->target_detail);
    VEC_EACH (member, &plan->others)
        slice_include(&all, member->node, member->detail);
    if (plan->whole) {
        SceneNodes nodes = scene_subtree(plan->target->scene->root);
        all.others.count = 0;
        VEC_EACH (node, &nodes)
            slice_include(&all, *node, plan->target_detail);
    }
    VEC_EACH (member, &all.others) {
        Span key = address_key(cutter->arena, member->node);
        const SliceMember *known = map_find(&cutter->details, key);
        if (!known || known->detail < member->detail)
            map_store(cutter->arena, &cutter->details, key, member);
    }
    VEC_EACH (member, &all.others)
        add_with_ancestors(cutter, member->node);
}

static void add_external(Cutter *cutter, Buffer *out, const Section *section, Slice *slice)
{
    Call *call = cutter->file->call;
    const char *path = resource_file_external_path(cutter->file, section);
    buffer_format(out, "[ext_resource type=%.*s path=%s id=%.*s]\n",
                  SPAN_FORMAT(section_attribute(section, "type")),
                  literal_quote(cutter->arena, path),
                  SPAN_FORMAT(section_attribute(section, "id")));
    VEC_PUSH(call->arena, &slice->externals, path);
    worker_note_use(call, cutter->file->worker, path);
}

static void add_resources(Cutter *cutter, Buffer *out, Slice *slice)
{
    size_t left = 0;
    for (size_t i = 0; i < cutter->pending.count; i++) {
        Section *section = cutter->pending.items[i];
        if (section->marked)
            continue;
        section->marked = true;
        left++;
        collect_section_referents(cutter->file, section, &cutter->pending);
    }
    /* In the file's order, where each comes before its users. */
    for (Section **next = cutter->file->document->sections.items; left; next++) {
        Section *section = *next;
        if (!section->marked)
            continue;
        section->marked = false;
        left--;
        if (span_is(section->tag, "ext_resource"))
            add_external(cutter, out, section, slice);
        else
            section_render(out, section);
    }
}

bool slice_write(const SlicePlan *plan, const char *name, Slice *slice)
{
    ResourceFile *file = plan->file;
    Call *call = file->call;
    if (plan->target && is_stand_in(plan->target) && plan->target_detail != DETAIL_PLACE) {
        scene_expand(plan->target);
        return call_fail(call, ERR_BROKEN_DEPENDENCY,
                         "'%s' comes from a scene that cannot be read: %s",
                         scene_path(plan->target), plan->target->problem);
    }
    Channel *worker = resource_file_worker(file);
    if (!worker)
        return false;

    CLEANUP(arena_free) Arena scratch = {0};
    Cutter cutter = {.file = file, .arena = &scratch, .nodes = {.arena = &scratch}, .plan = plan};
    Buffer out = {.arena = &scratch};
    *slice = (Slice){.node = plan->target ? scene_path(plan->target) : NULL};
    if (plan->target) {
        buffer_add_text(&out, "[gd_scene format=4]\n");
        add_nodes(&cutter);
    } else {
        buffer_format(&out, "[gd_resource type=%.*s format=4]\n",
                      SPAN_FORMAT(section_attribute(file->header, "type")));
        buffer_add_text(&cutter.nodes, "[resource]\n");
        add_properties(&cutter, &cutter.nodes, document_find(file->document, "resource"),
                       DETAIL_FULL, NULL);
    }
    add_resources(&cutter, &out, slice);
    buffer_add(&out, buffer_span(&cutter.nodes));
    const char *file_name = text_format(&scratch, "%s.%s", name, plan->target ? "tscn" : "tres");
    slice->file = channel_write_file(call, worker, file_name, buffer_span(&out));
    return slice->file;
}
