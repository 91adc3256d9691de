/* modify_scene, and the tools that are one of its operations. */
#include "authoring/properties.h"
#include "authoring/structure.h"
#include "authoring/wiring.h"
#include "generated/handlers.h"

static bool apply_between(const Operation *operation, SceneNode *node)
{
    bool reparents = operation->op == OP_REPARENT_NODE;
    SceneNode *other = scene_find(node->scene, reparents ? operation->parent_node_path
                                                         : operation->target_node_path);
    if (!other)
        return false;
    if (reparents)
        return structure_reparent(node, other);
    return (operation->op == OP_CONNECT_SIGNAL ? wiring_connect : wiring_disconnect)(
        node, operation->signal, other, operation->method);
}

/* `created` is set by the operations that make a node. */
static bool apply(Scene *scene, const Operation *operation, SceneNode **created)
{
    SceneNode *node = scene_find(scene, operation->node_path);
    if (!node)
        return false;
    switch (operation->op) {
    case OP_ADD_NODE:
        node = *created = structure_add(node, operation->node_type, operation->new_name);
        break;
    case OP_INSTANCE_SCENE:
        node = *created =
            structure_instance(node, operation->instance_scene_path, operation->new_name);
        break;
    case OP_DUPLICATE_NODE:
        node = *created = structure_duplicate(node, operation->new_name);
        break;
    case OP_SET_PROPERTIES:
        break;
    case OP_RESET_PROPERTIES:
        return properties_reset(node, &operation->names);
    case OP_ATTACH_SCRIPT:
        return properties_set_script(scene->file, node, operation->script_path);
    case OP_RENAME_NODE:
        return structure_rename(node, operation->new_name);
    case OP_MOVE_NODE:
        return structure_move(node, operation->index);
    case OP_REMOVE_NODE:
        return structure_remove(node, operation->force);
    case OP_REPARENT_NODE:
    case OP_CONNECT_SIGNAL:
    case OP_DISCONNECT_SIGNAL:
        return apply_between(operation, node);
    case OP_ADD_GROUP:
        wiring_add_group(node, operation->group);
        return true;
    case OP_REMOVE_GROUP:
        return wiring_remove_group(node, operation->group);
    }
    return node &&
           (!operation->properties || properties_set(scene->file, node, operation->properties));
}

static bool save(Scene *scene, const Write *options, SceneEdited *result)
{
    result->success = true;
    result->scene_path = scene->file->source.path;
    return resource_file_save(scene->file, options, &result->written);
}

/* The hash is checked first too, so that an edit of a changed file fails for that reason. */
static Scene *open_expecting(Call *call, const char *path, const Write *options)
{
    Scene *scene = scene_open(call, path);
    return scene && source_expect(call, &scene->file->source, options->expected_hash) ? scene
                                                                                      : NULL;
}

static bool modify(Call *call, const char *path, const OperationList *operations, bool numbered,
                   const Write *options, SceneModified *result)
{
    Scene *scene = open_expecting(call, path, options);
    if (!scene)
        return false;
    for (size_t i = 0; i < operations->count; i++) {
        const Operation *operation = &operations->items[i];
        SceneNode *created = NULL;
        if (!call_continue(call, "editing; nothing was saved") ||
            !apply(scene, operation, &created))
            return numbered &&
                   call_fail_within(call, "operations[%zu] (%s)", i, op_names[operation->op]);
        Json *echo = operation_encode(call->arena, operation);
        if (created)
            json_put(call->arena, echo, "createdNodePath",
                     json_string(call->arena, scene_path(created)));
        VEC_PUSH(call->arena, &result->operations, echo);
    }
    return save(scene, options, &result->scene_edited);
}

static bool modify_once(Call *call, const char *path, Operation operation, const Write *options,
                        SceneModified *result)
{
    return modify(call, path, &(OperationList){&operation, 1, 1}, false, options, result);
}

/* For the tools whose result does not echo the operation. */
static bool edit_once(Call *call, const char *path, Operation operation, const Write *options,
                      SceneEdited *result)
{
    SceneModified modified = {0};
    bool edited = modify_once(call, path, operation, options, &modified);
    *result = modified.scene_edited;
    return edited;
}

bool tool_modify_scene(Call *call, const ModifySceneArgs *args, SceneModified *result)
{
    return modify(call, args->scene_path, &args->operations, true, &args->write, result);
}

bool tool_set_node_properties(Call *call, const SetNodePropertiesArgs *args, SceneModified *result)
{
    Operation operation = {
        .op = OP_SET_PROPERTIES, .node_path = args->node_path, .properties = args->properties};
    return modify_once(call, args->scene_path, operation, &args->write, result);
}

bool tool_instance_scene(Call *call, const InstanceSceneArgs *args, SceneModified *result)
{
    Operation operation = {.op = OP_INSTANCE_SCENE,
                           .node_path = args->node_path,
                           .new_name = args->new_name,
                           .instance_scene_path = args->instance_scene_path};
    return modify_once(call, args->scene_path, operation, &args->write, result);
}

bool tool_duplicate_node(Call *call, const DuplicateNodeArgs *args, SceneModified *result)
{
    Operation operation = {
        .op = OP_DUPLICATE_NODE, .node_path = args->node_path, .new_name = args->new_name};
    return modify_once(call, args->scene_path, operation, &args->write, result);
}

bool tool_attach_script(Call *call, const AttachScriptArgs *args, SceneEdited *result)
{
    Operation operation = {
        .op = OP_ATTACH_SCRIPT, .node_path = args->node_path, .script_path = args->script_path};
    return edit_once(call, args->scene_path, operation, &args->write, result);
}

bool tool_load_sprite(Call *call, const LoadSpriteArgs *args, LoadSpriteResult *result)
{
    Operation operation = {
        .op = OP_SET_PROPERTIES,
        .node_path = args->node_path,
        .properties =
            properties_one(call->arena, "texture", json_string(call->arena, args->texture_path))};
    result->texture_path = args->texture_path;
    return edit_once(call, args->scene_path, operation, &args->write, &result->scene_edited);
}

bool tool_add_node(Call *call, const AddNodeArgs *args, AddNodeResult *result)
{
    Operation operation = {.op = OP_ADD_NODE,
                           .node_path = args->parent_node_path,
                           .node_type = args->node_type,
                           .new_name = args->node_name,
                           .properties = args->properties};
    Scene *scene = open_expecting(call, args->scene_path, &args->write);
    SceneNode *created = NULL;
    if (!scene || !apply(scene, &operation, &created))
        return false;
    result->node_path = scene_path(created);
    result->node_type = args->node_type;
    return save(scene, &args->write, &result->scene_edited);
}

bool tool_set_node_reference(Call *call, const SetNodeReferenceArgs *args, SceneEdited *result)
{
    Scene *scene = open_expecting(call, args->scene_path, &args->write);
    SceneNode *node = scene ? scene_find(scene, args->node_path) : NULL;
    const SceneNode *target = node ? scene_find(scene, args->target_node_path) : NULL;
    if (!target)
        return false;
    Json *path = json_object(call->arena);
    json_put(call->arena, path, "type", json_string(call->arena, "NodePath"));
    json_put(call->arena, path, "value",
             json_string(call->arena, scene_relative_path(node, target)));
    return properties_set(scene->file, node, properties_one(call->arena, args->property, path)) &&
           save(scene, &args->write, result);
}
