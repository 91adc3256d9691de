#include "content/tile_names.h"

#include <inttypes.h>

#include "authoring/binary.h"
#include "authoring/file_values.h"

static const char *terrain_of(FoundResource tile_set, const Brush *brush, Map *opened)
{
    Arena *arena = tile_set.file->call->arena;
    const char *key = text_format(arena, "sources/%" PRId64, brush->source);
    FoundResource atlas;
    if (!file_follow(tile_set.file, section_property(tile_set.section, key), opened, &atlas))
        call_recover(tile_set.file->call);
    const char *tile =
        text_format(arena, "%" PRId64 ":%" PRId64 "/%" PRId64 "/terrain", brush->atlas.items[0],
                    brush->atlas.items[1], brush->alternative);
    Span terrain = section_property(atlas.section, tile);
    Span set = section_property(atlas.section, text_format(arena, "%s_set", tile));
    if (!terrain.data || !set.data)
        return NULL;
    key = text_format(arena, "terrain_set_%.*s/terrain_%.*s/name", SPAN_FORMAT(set),
                      SPAN_FORMAT(terrain));
    return section_property_string(arena, tile_set.section, key);
}

void name_tiles(SceneNode *node, MapKind kind, GetTilesResult *result)
{
    Call *call = node->scene->call;
    const char *key = kind == MAP_GRID ? "mesh_library" : "tile_set";
    const SceneNode *holder = scene_property_holder(node, key);
    if (!holder)
        return;
    ResourceFile *file = holder->scene->file;
    Span reference = section_property(holder->section, key);
    const Section *listed = resource_file_referent(file, reference);
    /* A binary one would take an engine, and may be large. */
    if (!listed || is_binary_path(file_resource_path(file, listed)))
        return;
    Map opened = {0};
    FoundResource tiles;
    if (!file_follow(file, reference, &opened, &tiles))
        call_recover(call);
    VEC_EACH (entry, &result->legend) {
        const Brush *brush = &entry->value.brush;
        const char *name =
            brush->item ? section_property_string(call->arena, tiles.section,
                                                  text_format(call->arena, "item/%" PRId64 "/name",
                                                              brush->item->integer))
                        : terrain_of(tiles, brush, &opened);
        if (name)
            VEC_PUSH(call->arena, &result->names, (GetTilesResultNamesEntry){entry->key, name});
    }
}
