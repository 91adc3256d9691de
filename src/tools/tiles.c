/* set_tiles and get_tiles. */
#include "content/painting.h"
#include "content/text_map.h"
#include "content/tile_names.h"
#include "generated/handlers.h"

bool tool_set_tiles(Call *call, const SetTilesArgs *args, SetTilesResult *result)
{
    if (!args->has_rows && !args->has_fills && !args->has_cells && !args->clear)
        return call_fail(call, ERR_INVALID_ARGUMENT,
                         "there is nothing to paint; give rows, fills, cells or clear");
    Scene *scene = scene_open(call, args->scene_path);
    if (!scene || !source_expect(call, &scene->file->source, args->write.expected_hash))
        return false;
    SceneNode *node = scene_find(scene, args->node_path);
    MapKind kind;
    if (!node || !map_kind_of(node, &kind))
        return false;
    if (kind == MAP_LAYERED)
        return call_fail(call, ERR_UNSUPPORTED,
                         "'%s' is a TileMap, which Godot has replaced; add a TileMapLayer with the "
                         "same tile_set, and copy each layer with get_tiles and set_tiles",
                         scene_path(node));
    result->scene_edited.success = true;
    result->scene_edited.scene_path = args->scene_path;
    return paint(node, kind, args, result) &&
           resource_file_save(scene->file, &args->write, &result->scene_edited.written);
}

bool tool_get_tiles(Call *call, const GetTilesArgs *args, GetTilesResult *result)
{
    Scene *scene = scene_open(call, args->scene_path);
    SceneNode *node = scene ? scene_find(scene, args->node_path) : NULL;
    MapKind kind;
    Cells cells = {.arena = call->arena};
    if (!node || !map_kind_of(node, &kind) || !cells_read(node, kind, &cells))
        return false;
    result->source_hash = source_hash(call, &scene->file->source);
    if (!text_map_draw(call, &cells, kind, args, result))
        return false;
    name_tiles(node, kind, result);
    return true;
}
