#include "content/painting.h"

#include <inttypes.h>

#include "authoring/slice.h"
#include "base/utf8.h"
#include "content/text_map.h"
#include "generated/messages.h"

enum {
    MOST_PAINTED = 1 << 23,
    MOST_TERRAIN_CELLS = 100000,
    /* Joining looks three neighbours away, and in a half-offset layout one can be two rows off. */
    TERRAIN_REACH = 6,
    /* All cells are encoded alike, so the engine confirms a sample of the changed ones. */
    MOST_CONFIRMED = 256,
};

/* A distinct brush. */
typedef struct {
    const Brush *brush;
    Tile tile;
    /* Its place in the list of terrain strokes, plus one, or else 0. */
    size_t stroke;
} Paint;

typedef struct {
    Call *call;
    Arena *arena;
    SceneNode *node;
    MapKind kind;
    Cells cells;
    /* By the brush's JSON. */
    Map known;
    VEC(Paint *) paints;
    TerrainStrokeList strokes;
    /* In place of a tile, the index of the stroke that has the last word on that cell. */
    Cells terrain;
    uint64_t painted;
} Painter;

static bool erases(const Brush *brush)
{
    return brush->has_erase && brush->erase;
}

static const char *brush_problem(const Brush *brush, MapKind kind)
{
    bool has_tile = brush->has_atlas || brush->item;
    if (kind == MAP_GRID && (brush->has_atlas || brush->terrain || brush->has_source ||
                             brush->has_alternative || brush->flip_h || brush->flip_v))
        return "a GridMap has no atlas, terrain or flip; give item, with rotate or orientation";
    if (kind != MAP_GRID && (brush->item || brush->has_orientation))
        return "item and orientation are for a GridMap; give atlas or terrain";
    if (!has_tile && !brush->terrain && !erases(brush))
        return kind == MAP_GRID ? "it names no tile; give item or erase:true"
                                : "it names no tile; give atlas, terrain or erase:true";
    if (has_tile && erases(brush))
        return "it names a tile and erases; give one or the other";
    if (!has_tile && (brush->has_source || brush->has_alternative || brush->flip_h ||
                      brush->flip_v || brush->rotate || brush->orientation))
        return "only a single tile has a source, an alternative or a turn; give atlas or item";
    if (brush->rotate % 90 || (brush->has_rotate && brush->has_orientation))
        return "rotate must be a multiple of 90; give that or orientation, not both";
    if (brush->orientation >= TILE_ORIENTATIONS || brush->alternative >= TILE_FLIP_H)
        return "orientation ends at 23 and alternative at 4095; give a smaller one";
    return NULL;
}

/* NULL on failure. */
static Paint *paint_for(Painter *painter, const Brush *brush)
{
    CLEANUP(arena_free) Arena scratch = {0};
    const char *key = json_serialise(&scratch, brush_encode(&scratch, brush));
    Paint *paint = map_get(&painter->known, key);
    if (paint)
        return paint;
    const char *problem = brush_problem(brush, painter->kind);
    if (problem) {
        call_set_error(painter->call, ERR_INVALID_ARGUMENT, "%s: %s", key, problem);
        return NULL;
    }
    paint = ARENA_NEW(painter->arena, Paint);
    *paint = (Paint){brush, NO_TILE};
    if (brush->terrain) {
        VEC_PUSH(painter->arena, &painter->strokes, (TerrainStroke){brush->terrain, erases(brush)});
        paint->stroke = painter->strokes.count;
    }
    map_put(painter->arena, &painter->known, text_copy(painter->arena, key), paint);
    if (!erases(brush) || brush->terrain)
        VEC_PUSH(painter->arena, &painter->paints, paint);
    return paint;
}

/* The node with these cells alone. */
static bool cut(Painter *painter, const Cells *cells, Slice *slice)
{
    SlicePlan plan = slice_plan(painter->node, DETAIL_FULL);
    plan.replaced_key = map_key(painter->kind);
    plan.replacement = cells_encode(painter->arena, cells, painter->kind);
    return slice_write(&plan, "before", slice);
}

static bool find_tiles(Painter *painter)
{
    FindTilesRequest request = {0};
    VEC_EACH (paint, &painter->paints)
        VEC_PUSH(painter->arena, &request.brushes, *(*paint)->brush);
    FindTilesReply reply;
    if (!request.brushes.count)
        return true;
    if (!cut(painter, &(Cells){0}, &request.slice) ||
        !ask_find_tiles(painter->call, painter->node->scene->file->worker, &request, &reply))
        return false;
    for (size_t i = 0; i < MIN_OF(reply.ids.count, painter->paints.count); i++) {
        Paint *paint = painter->paints.items[i];
        if (!paint->stroke)
            paint->tile = tile_for_brush(paint->brush, reply.ids.items[i]);
    }
    return true;
}

static void put(Painter *painter, Place place, const Paint *paint)
{
    cells_set(&painter->cells, place, paint->tile);
    if (paint->stroke || painter->terrain.occupied)
        cells_set(&painter->terrain, place, paint->stroke ? paint->stroke - 1 : NO_TILE);
}

/* Checks a box, and counts it against the limit. */
static bool admit(Painter *painter, const IntegerList *at, const int64_t size[3], Place *corner)
{
    if (at->count != (painter->kind == MAP_GRID ? 3 : 2))
        return call_fail(painter->call, ERR_INVALID_ARGUMENT, "the position does not fit; give %s",
                         painter->kind == MAP_GRID ? "[x,y,z] in a GridMap" : "[x,y] in a layer");
    int64_t first[3] = {at->items[0], at->items[1], at->count == 3 ? at->items[2] : 0};
    for (size_t i = 0; i < 3; i++) {
        if (first[i] + size[i] - 1 > INT16_MAX)
            return call_fail(painter->call, ERR_LIMIT_EXCEEDED,
                             "it reaches cell %" PRId64 "; Godot stores only -32768 to 32767",
                             first[i] + size[i] - 1);
    }
    painter->painted += (uint64_t)(size[0] * size[1] * size[2]);
    *corner = (Place){(int16_t)first[0], (int16_t)first[1], (int16_t)first[2]};
    return painter->painted <= MOST_PAINTED ||
           call_fail(painter->call, ERR_LIMIT_EXCEEDED,
                     "the call covers more than %d cells; paint less at once, or use clear:true",
                     MOST_PAINTED);
}

static Place moved(Place place, int64_t x, int64_t y, int64_t z)
{
    return (Place){(int16_t)(place.x + x), (int16_t)(place.y + y), (int16_t)(place.z + z)};
}

static bool paint_stroke(Painter *painter, const Stroke *stroke)
{
    int64_t size[3] = {1, 1, 1};
    for (size_t i = 0; i < stroke->size.count; i++)
        size[i] = stroke->size.items[i];
    Place corner;
    if (!admit(painter, &stroke->at, size, &corner))
        return false;
    if (stroke->has_size && stroke->size.count != stroke->at.count)
        return call_fail(painter->call, ERR_INVALID_ARGUMENT,
                         "size does not fit; give as many numbers as for at");
    const Paint *paint = paint_for(painter, &stroke->brush);
    if (paint->tile != NO_TILE)
        cells_reserve(&painter->cells, (size_t)(size[0] * size[1] * size[2]));
    for (int64_t z = 0; z < size[2]; z++) {
        for (int64_t y = 0; y < size[1]; y++) {
            for (int64_t x = 0; x < size[0]; x++)
                put(painter, moved(corner, x, y, z), paint);
        }
    }
    return true;
}

static bool paint_strokes(Painter *painter, const char *name, const StrokeList *strokes)
{
    for (size_t i = 0; i < strokes->count; i++) {
        if (!paint_stroke(painter, &strokes->items[i]))
            return call_fail_within(painter->call, "%s[%zu]", name, i);
    }
    return true;
}

static bool paint_rows(Painter *painter, const SetTilesArgs *args, const Map *legend)
{
    bool grid = painter->kind == MAP_GRID;
    IntegerList origin =
        args->has_origin ? args->origin : (IntegerList){(int64_t[]){0, 0, 0}, grid ? 3 : 2, 0};
    int64_t width = 0, height = (int64_t)args->rows.count;
    VEC_EACH (row, &args->rows)
        width = MAX_OF(width, (int64_t)utf8_count(span_of(*row)));
    Place corner;
    if (!admit(painter, &origin, (int64_t[]){width, grid ? 1 : height, grid ? height : 1}, &corner))
        return call_fail_within(painter->call, "origin and rows");

    for (int64_t y = 0; y < height; y++) {
        Span rest = span_of(args->rows.items[y]);
        for (int64_t x = 0; rest.length; x++) {
            Span character = {rest.data, MAX_OF(utf8_character_length(rest), (size_t)1)};
            rest = span_from(rest, character.length);
            const Paint *paint = map_find(legend, character);
            if (paint)
                put(painter, moved(corner, x, grid ? 0 : y, grid ? y : 0), paint);
            else if (!span_is(character, " "))
                return call_fail(painter->call, ERR_INVALID_ARGUMENT,
                                 "rows[%" PRId64 "] has '%.*s', which the legend lacks; add it, or "
                                 "use '.' to erase or ' ' to keep",
                                 y, SPAN_FORMAT(character));
        }
    }
    return true;
}

static bool gather_paints(Painter *painter, const SetTilesArgs *args, Map *legend)
{
    static const Paint eraser = {.tile = NO_TILE};
    map_put(painter->arena, legend, ".", &eraser);
    VEC_EACH (entry, &args->legend) {
        if (utf8_count(span_of(entry->key)) != 1)
            return call_fail(painter->call, ERR_INVALID_ARGUMENT,
                             "legend: '%s' is not one character; give one for each tile",
                             entry->key);
        const Paint *paint = paint_for(painter, &entry->value.brush);
        if (!paint)
            return false;
        map_put(painter->arena, legend, entry->key, paint);
    }
    const StrokeList *lists[] = {&args->fills, &args->cells};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VEC_EACH (stroke, lists[i]) {
            if (!paint_for(painter, &stroke->brush))
                return false;
        }
    }
    return true;
}

/* What the engine makes of these cells, once it has painted the strokes. */
static bool load(Painter *painter, const Cells *cells, TerrainStrokeList strokes, Cells *loaded)
{
    LoadCellsRequest request = {.key = map_key(painter->kind), .terrains = strokes};
    LoadCellsReply reply;
    *loaded = (Cells){.arena = painter->arena};
    if (!cut(painter, cells, &request.slice) ||
        !ask_load_cells(painter->call, painter->node->scene->file->worker, &request, &reply))
        return false;
    return cells_decode(span_of(reply.literal), painter->kind, loaded) ||
           call_fail(painter->call, ERR_UNSUPPORTED,
                     "this Godot stores tiles in a newer form; update godot-mcp");
}

static bool join_terrains(Painter *painter)
{
    if (painter->terrain.occupied > MOST_TERRAIN_CELLS)
        return call_fail(
            painter->call, ERR_LIMIT_EXCEEDED,
            "more than %d cells are of a terrain, which Godot joins slowly; paint them "
            "in parts, or fill the inside with an atlas tile",
            MOST_TERRAIN_CELLS);
    Cells around = {.arena = painter->arena}, joined;
    VEC_EACH (cell, &painter->terrain.list) {
        if (cell->tile == NO_TILE)
            continue;
        IntegerList *places = &painter->strokes.items[cell->tile].cells;
        VEC_PUSH(painter->arena, places, cell->place.x);
        VEC_PUSH(painter->arena, places, cell->place.y);
        for (int y = -TERRAIN_REACH; y <= TERRAIN_REACH; y++) {
            for (int x = -TERRAIN_REACH; x <= TERRAIN_REACH; x++) {
                Place place = moved(cell->place, x, y, 0);
                cells_set(&around, place, cells_get(&painter->cells, place));
            }
        }
    }
    if (!load(painter, &around, painter->strokes, &joined))
        return false;
    VEC_EACH (cell, &around.list)
        cells_set(&painter->cells, cell->place, NO_TILE);
    VEC_EACH (cell, &joined.list)
        cells_set(&painter->cells, cell->place, cell->tile);
    return true;
}

/* The cells that were there before keep their places at the start of the list. */
static bool confirm_changes(Painter *painter, const Tile *before, size_t before_count,
                            int64_t *changed)
{
    Cells sample = {.arena = painter->arena}, loaded;
    size_t count = painter->cells.list.count, stride = 1 + count / MOST_CONFIRMED;
    for (size_t i = 0; i < count; i++) {
        const Cell *cell = &painter->cells.list.items[i];
        if (cell->tile != (i < before_count ? before[i] : NO_TILE) &&
            (size_t)(*changed)++ % stride == 0)
            cells_set(&sample, cell->place, cell->tile);
    }
    if (!sample.occupied)
        return true;
    if (!load(painter, &sample, (TerrainStrokeList){0}, &loaded))
        return false;
    VEC_EACH (cell, &sample.list) {
        if (cells_get(&loaded, cell->place) != cell->tile)
            return call_fail(
                painter->call, ERR_VALUE_NOT_KEPT,
                "Godot would not load cell %d, %d as it was painted; check whether the "
                "node's script changes its cells",
                cell->place.x, cell->place.y);
    }
    return true;
}

bool paint(SceneNode *node, MapKind kind, const SetTilesArgs *args, SetTilesResult *result)
{
    Call *call = node->scene->call;
    CLEANUP(arena_free) Arena scratch = {0};
    Painter painter = {
        call, &scratch, node, kind, .cells.arena = &scratch, .terrain.arena = &scratch};
    bool damaged = !cells_read(node, kind, &painter.cells);
    if (damaged && !args->clear)
        return false;
    if (damaged)
        call_recover(call);

    size_t count = painter.cells.list.count;
    Tile *before = ARENA_ARRAY(&scratch, Tile, count);
    for (size_t i = 0; i < count; i++) {
        before[i] = painter.cells.list.items[i].tile;
        if (args->clear)
            cells_set(&painter.cells, painter.cells.list.items[i].place, NO_TILE);
    }
    Map legend = {0};
    if (!gather_paints(&painter, args, &legend) || !find_tiles(&painter) ||
        !paint_strokes(&painter, "fills", &args->fills) || !paint_rows(&painter, args, &legend) ||
        !paint_strokes(&painter, "cells", &args->cells) ||
        (painter.terrain.occupied && !join_terrains(&painter)) ||
        !confirm_changes(&painter, before, count, &result->changed_cells))
        return false;
    result->cell_count = (int64_t)painter.cells.occupied;
    if (result->changed_cells || damaged)
        cells_write(node, kind, &painter.cells);
    return true;
}
