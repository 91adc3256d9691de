/* get_scene_info. It reads the text; only script exports and binary scenes need the engine. */
#include <stdlib.h>

#include "authoring/file_values.h"
#include "authoring/wiring.h"
#include "content/clip_reading.h"
#include "engine/worker.h"
#include "generated/handlers.h"
#include "generated/messages.h"
#include "tools/page.h"

enum {
    NODE_VALUE_BYTES = 12000,
    /* For the connections, and again for the dependencies. */
    LIST_BYTES = 8000,
    PERSISTENT_CONNECTION = 2,
    /* A node's JSON with every string and list empty. */
    BARE_NODE_BYTES = 190,
};

typedef struct {
    Call *call;
    const GetSceneInfoArgs *args;
    Scene *scene;
    Page page;
    GetSceneInfoResult *result;
    /* By script path. */
    Map exports;
    bool engine_failed;
    ClipReader clips;
} Reading;

static const char *attribute(const SceneNode *node, const char *key)
{
    const char *text = section_attribute_string(node->scene->call->arena, node->section, key);
    return text ? text : "";
}

static const DescribedScript *ask_exports(Reading *reading, ScriptToDescribe script,
                                          Preparation preparation)
{
    DescribeExportsRequest request = {{&script, 1, 1}};
    DescribeExportsReply reply;
    Channel *worker = reading->scene->file->worker;
    if (!worker || preparation == PREPARE_ALL)
        worker = worker_for_project(reading->call, preparation);
    reading->scene->file->worker = worker;
    if (worker && ask_describe_exports(reading->call, worker, &request, &reply))
        return reply.scripts.items;
    reading->engine_failed = true;
    resource_file_warn(reading->scene->file, "script exports are not shown: %s",
                       call_recover(reading->call));
    return NULL;
}

static const DescribedScript *exports_of(Reading *reading, ScriptToDescribe script)
{
    Call *call = reading->call;
    const DescribedScript *described = map_get(&reading->exports, script.path);
    if (described || reading->engine_failed || call->read_only)
        return described;
    /* Importing takes seconds, so it is done only for a script that may be waiting for an asset. */
    described = ask_exports(reading, script, PREPARE_CACHES);
    if (described && !described->loads)
        described = ask_exports(reading, script, PREPARE_ALL);
    if (!described)
        return NULL;
    if (!described->loads)
        resource_file_warn(
            reading->scene->file, "%s does not load, so its exports are not shown%s", script.path,
            channel_describe_errors(call, reading->scene->file->worker, script.path, 0));
    VEC_EACH (export, &described->exports) {
        ValueReader values = {.arena = call->arena, .budget = NODE_VALUE_BYTES / 10};
        export->default_ = value_read(&values, span_of(export->default_->string));
    }
    map_put(call->arena, &reading->exports, script.path, described);
    return described;
}

static void read_script(Reading *reading, SceneNode *node, NodeInfo *info)
{
    const SceneNode *holder =
        reading->args->expand_instances ? scene_property_holder(node, "script") : node;
    const ResourceFile *file = holder ? holder->scene->file : NULL;
    const Section *section =
        holder ? resource_file_referent(file, section_property(holder->section, "script")) : NULL;
    if (!section)
        return;
    info->script_path = file_resource_path(file, section);
    if (!reading->args->max_properties)
        return;
    ScriptToDescribe script = {
        .path = span_is(section->tag, "ext_resource") ? resource_file_external_path(file, section)
                                                      : info->script_path,
        .source = section_property_string(reading->call->arena, section, "script/source"),
    };
    const DescribedScript *described = exports_of(reading, script);
    if (described)
        info->exported_properties = described->exports;
    info->exports_truncated =
        info->exported_properties.count > (size_t)reading->args->max_properties;
    if (info->exports_truncated)
        info->exported_properties.count = (size_t)reading->args->max_properties;
}

/* Its own first, then those that it has from other scenes. */
static void read_properties(Reading *reading, SceneNode *node, NodeInfo *info)
{
    Arena *arena = reading->call->arena;
    size_t budget = NODE_VALUE_BYTES;
    Map seen = {0};
    for (; node; node = reading->args->expand_instances ? scene_source(node) : NULL) {
        for (size_t i = 0; node->section && i < node->section->properties.count; i++) {
            const Entry *property = &node->section->properties.items[i];
            info->properties_truncated =
                info->properties.count == (size_t)reading->args->max_properties;
            if (info->properties_truncated)
                return;
            const char *name = span_copy(arena, property->key);
            if (!map_add(arena, &seen, name))
                continue;
            /* Clips and tiles have forms of their own. */
            bool shown = (info->animations.count && clips_are_under(property->key)) ||
                         span_is(property->key, "tile_map_data");
            const Json *value =
                file_value(node->scene->file, property->value, shown ? &(size_t){0} : &budget);
            VEC_PUSH(arena, &info->properties, (StoredProperty){.name = name, .value = value});
        }
    }
}

static size_t size_of(Arena *arena, const NodeInfo *info)
{
    if (info->properties.count || info->exported_properties.count || info->groups.count ||
        info->animations.count)
        return json_size(node_info_encode(arena, info));
    return BARE_NODE_BYTES + strlen(info->path) + strlen(info->name) + strlen(info->class_) +
           strlen(info->instance_path) + strlen(info->script_path) + strlen(info->owner_path);
}

static const char *owner_path(SceneNode *node, bool expanded)
{
    const SceneNode *owner = node;
    while (!owner->local)
        owner = owner->parent;
    if (!node->parent || (!node->local && !expanded))
        return "";
    return node->local ? "." : scene_path(owner);
}

static void add_node(Reading *reading, SceneNode *node)
{
    bool expand = reading->args->expand_instances;
    const Section *instanced =
        node->is_instance ? resource_file_referent(node->scene->file,
                                                   section_attribute(node->section, "instance"))
                          : NULL;
    NodeInfo info = {
        .path = scene_path(node),
        .name = node->name,
        .class_ = expand ? scene_node_type(node) : attribute(node, "type"),
        .instance_path = instanced ? file_resource_path(node->scene->file, instanced)
                                   : attribute(node, "instance_placeholder"),
        .script_path = "",
        .owner_path = owner_path(node, expand),
        .groups = wiring_groups(node, expand),
    };
    read_script(reading, node, &info);
    if (reading->args->max_properties || reading->args->animation)
        info.animations = clips_of_node(&reading->clips, node, expand);
    read_properties(reading, node, &info);
    if (page_takes(&reading->page, size_of(reading->call->arena, &info)))
        VEC_PUSH(reading->call->arena, &reading->result->nodes, info);
}

static void add_subtree(Reading *reading, SceneNode *node)
{
    bool expand = reading->args->expand_instances;
    if (expand)
        scene_expand(node);
    if (node->problem && node->is_instance)
        resource_file_warn(reading->scene->file, "'%s' is not expanded: %s", scene_path(node),
                           node->problem);
    bool wanted = !reading->args->animation || clips_of_node(&reading->clips, node, expand).count;
    if (wanted && (node->section || (expand && node->source)) && page_reaches(&reading->page))
        add_node(reading, node);
    for (size_t i = 0; i < node->children.count && !reading->page.truncated; i++)
        add_subtree(reading, node->children.items[i]);
}

static int64_t number_attribute(const Section *section, const char *key, int64_t otherwise)
{
    Span value = section_attribute(section, key);
    return value.data ? strtoll(value.data, NULL, 10) : otherwise;
}

static bool is_in_subtree(const char *path, const char *top)
{
    return path && (text_equal(top, ".") ||
                    (text_starts_with(path, top) && strchr("/", path[strlen(top)])));
}

static void add_connection(Reading *reading, const Section *section, const char *top, Page *room)
{
    Arena *arena = reading->call->arena;
    Span binds = section_attribute(section, "binds");
    size_t budget = LIST_BYTES / 4;
    ConnectionInfo info = {
        .source = section_attribute_string(arena, section, "from"),
        .signal = section_attribute_string(arena, section, "signal"),
        .target = section_attribute_string(arena, section, "to"),
        .method = section_attribute_string(arena, section, "method"),
        .flags = number_attribute(section, "flags", PERSISTENT_CONNECTION),
        .binds = file_value(reading->scene->file, binds.data ? binds : span_of("[]"), &budget),
        .unbinds = number_attribute(section, "unbinds", 0),
    };
    if ((is_in_subtree(info.source, top) || is_in_subtree(info.target, top)) &&
        page_takes(room, json_size(connection_info_encode(arena, &info))))
        VEC_PUSH(arena, &reading->result->connections, info);
}

static void add_dependency(Reading *reading, const Section *section, Page *room)
{
    Arena *arena = reading->call->arena;
    const char *uid = section_attribute_string(arena, section, "uid");
    const char *path = resource_file_stored_path(reading->scene->file, section);
    const char *dependency = uid ? text_format(arena, "%s::::%s", uid, path) : path;
    if (page_takes(room, strlen(dependency) + 2))
        VEC_PUSH(arena, &reading->result->dependencies, dependency);
}

static void add_lists(Reading *reading, const char *top)
{
    Page connections = {.bytes_left = LIST_BYTES}, dependencies = {.bytes_left = LIST_BYTES};
    VEC_EACH (section, &reading->scene->file->document->sections) {
        if (span_is((*section)->tag, "connection") && !connections.truncated)
            add_connection(reading, *section, top, &connections);
        else if (span_is((*section)->tag, "ext_resource") && !dependencies.truncated)
            add_dependency(reading, *section, &dependencies);
    }
    if (connections.truncated)
        resource_file_warn(reading->scene->file,
                           "there are more connections; give a nodePath to see those of a subtree");
    reading->result->truncated = connections.truncated || dependencies.truncated;
    reading->page.bytes_left -=
        (size_t)2 * LIST_BYTES - connections.bytes_left - dependencies.bytes_left;
}

bool tool_get_scene_info(Call *call, const GetSceneInfoArgs *args, GetSceneInfoResult *result)
{
    Scene *scene = scene_open(call, args->scene_path);
    SceneNode *top = scene ? scene_find(scene, args->node_path) : NULL;
    if (!top)
        return false;
    Reading reading = {call,   args,
                       scene,  page_start(args->offset, args->max_nodes),
                       result, .clips.only = args->animation};
    if (!args->offset && !args->animation)
        add_lists(&reading, scene_path(top));
    add_subtree(&reading, top);
    if (args->animation && !reading.page.seen)
        return call_fail(call, ERR_MEMBER_NOT_FOUND,
                         "no node there has a clip '%s'; leave out animation to list them",
                         args->animation);

    const Section *base =
        resource_file_referent(scene->file, section_attribute(scene->root->section, "instance"));
    result->scene_path = args->scene_path;
    result->source_hash = source_hash(call, &scene->file->source);
    result->base_scene = base ? file_resource_path(scene->file, base) : "";
    result->serialized_only = true;
    result->has_next_offset = reading.page.truncated;
    result->next_offset = page_next_offset(&reading.page);
    result->truncated |= reading.page.truncated;
    result->warnings = scene->file->warnings;
    return true;
}
