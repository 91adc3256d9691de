#include "content/text_map.h"

#include "base/utf8.h"

enum {
    TURNS = 4,
    /* Of a result's text. */
    MAP_BYTES = 32000,
    WIDEST = 400,
    /* After the ASCII symbols come ideographs, of which there are enough. */
    FIRST_EXTRA_SYMBOL = 0x4E00,
};

/* By quarter turns clockwise. A flip is applied after the turn. */
static const int turn_flags[TURNS] = {0, TILE_TRANSPOSE | TILE_FLIP_H, TILE_FLIP_H | TILE_FLIP_V,
                                      TILE_TRANSPOSE | TILE_FLIP_V};
/* The same about a GridMap's y axis, seen from above. */
static const int turn_orientations[TURNS] = {0, 22, 10, 16};

Tile tile_for_brush(const Brush *brush, int64_t id)
{
    int64_t turn = (brush->rotate / 90 % TURNS + TURNS) % TURNS;
    if (brush->item)
        return tile_of(id, brush->has_rotate ? turn_orientations[turn] : brush->orientation, 0, 0);
    int flags =
        turn_flags[turn] ^ (brush->flip_h ? TILE_FLIP_H : 0) ^ (brush->flip_v ? TILE_FLIP_V : 0);
    return tile_of(id, brush->atlas.items[0], brush->atlas.items[1], brush->alternative | flags);
}

static IntegerList integers(Arena *arena, const int64_t *items, size_t count)
{
    IntegerList list = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &list, items[i]);
    return list;
}

static Brush brush_for_tile(Arena *arena, Tile tile, MapKind kind)
{
    Brush brush = {0};
    int flags = tile_part(tile, 3) & (TILE_FLIP_H | TILE_FLIP_V | TILE_TRANSPOSE);
    int orientation = tile_part(tile, 1) & 31;
    int turn = kind == MAP_GRID ? 0 : !!(flags & TILE_TRANSPOSE);
    for (int i = 0; i < TURNS; i++) {
        if (kind == MAP_GRID ? turn_orientations[i] == orientation : turn_flags[i] == flags)
            turn = i;
    }
    brush.has_rotate = turn;
    brush.rotate = (int64_t)turn * 90;
    if (kind == MAP_GRID) {
        brush.item = json_integer(arena, tile_part(tile, 0));
        brush.has_orientation = turn_orientations[turn] != orientation;
        brush.orientation = orientation;
        return brush;
    }
    brush.atlas = integers(arena, (int64_t[]){tile_part(tile, 1), tile_part(tile, 2)}, 2);
    brush.source = tile_part(tile, 0);
    brush.has_source = brush.source;
    brush.alternative = tile_part(tile, 3) & (TILE_FLIP_H - 1);
    brush.has_alternative = brush.alternative;
    brush.has_flip_h = brush.flip_h = (flags ^ turn_flags[turn]) & TILE_FLIP_H;
    brush.has_flip_v = brush.flip_v = (flags ^ turn_flags[turn]) & TILE_FLIP_V;
    return brush;
}

/* With the row in y and the layer in z. It is its own inverse. */
static Place flattened(Place place, MapKind kind)
{
    return kind == MAP_GRID ? (Place){place.x, place.z, place.y} : place;
}

static IntegerList list_layers(Arena *arena, const Cells *cells, MapKind kind)
{
    bool *used = ARENA_ARRAY(arena, bool, UINT16_MAX + 1);
    VEC_EACH (cell, &cells->list)
        used[flattened(cell->place, kind).z - INT16_MIN] |= cell->tile != NO_TILE;
    IntegerList layers = {0};
    for (int i = 0; i <= UINT16_MAX; i++) {
        if (used[i])
            VEC_PUSH(arena, &layers, i + INT16_MIN);
    }
    return layers;
}

static void measure(Arena *arena, const Cells *cells, MapKind kind, int64_t layer,
                    GetTilesResult *result)
{
    int left = INT16_MAX, top = INT16_MAX, right = INT16_MIN, bottom = INT16_MIN;
    VEC_EACH (cell, &cells->list) {
        Place place = flattened(cell->place, kind);
        if (cell->tile == NO_TILE || place.z != layer)
            continue;
        result->cell_count++;
        left = MIN_OF(left, place.x);
        top = MIN_OF(top, place.y);
        right = MAX_OF(right, place.x);
        bottom = MAX_OF(bottom, place.y);
    }
    result->bounds =
        integers(arena,
                 result->cell_count ? (int64_t[]){left, top, right - left + 1, bottom - top + 1}
                                    : (int64_t[]){0, 0, 0, 0},
                 4);
}

typedef struct {
    Arena *arena;
    MapKind kind;
    LegendMap *legend;
    /* By tile. */
    Map symbols;
    size_t bytes;
} Drawing;

static const char *symbol_for(Drawing *drawing, Tile tile)
{
    static const char plain[] = "#=+*%@&$~^ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789!?<>/|()[]{}:;_-";
    Span key = {(const char *)&tile, sizeof tile};
    const char *known = tile == NO_TILE ? "." : map_find(&drawing->symbols, key);
    if (known)
        return known;
    Arena *arena = drawing->arena;
    Buffer symbol = {.arena = arena};
    size_t index = drawing->legend->count;
    utf8_add(&symbol, (uint32_t)(index < sizeof plain - 1 ? (size_t)plain[index]
                                                          : FIRST_EXTRA_SYMBOL + index));
    LegendEntry entry = {buffer_text(&symbol), {brush_for_tile(arena, tile, drawing->kind)}};
    VEC_PUSH(arena, drawing->legend, entry);
    map_store(arena, &drawing->symbols, (Span){span_copy(arena, key), key.length}, entry.key);
    drawing->bytes += json_size(brush_encode(arena, &entry.value.brush)) + sizeof "\"…\":";
    return entry.key;
}

bool text_map_draw(Call *call, const Cells *cells, MapKind kind, const GetTilesArgs *args,
                   GetTilesResult *result)
{
    Arena *arena = call->arena;
    result->has_layers = kind != MAP_LAYER;
    if (result->has_layers)
        result->layers = list_layers(arena, cells, kind);
    else if (args->layer)
        return call_fail(call, ERR_INVALID_ARGUMENT,
                         "layer: a TileMapLayer is one layer; give another node for another");
    int64_t layer =
        args->has_layer || !result->layers.count ? args->layer : result->layers.items[0];
    measure(arena, cells, kind, layer, result);

    const int64_t *region = args->has_region ? args->region.items : result->bounds.items;
    int64_t left = region[0], top = region[1], width = region[2], height = region[3];
    if (width < 0 || height < 0 || MAX_OF(left, top) > INT16_MAX ||
        MAX_OF(left + width, top + height) > INT16_MAX + 1)
        return call_fail(call, ERR_INVALID_ARGUMENT,
                         "region has a negative size or ends past cell 32767; give [x,y,w,h]");
    result->origin = kind == MAP_GRID ? integers(arena, (int64_t[]){left, layer, top}, 3)
                                      : integers(arena, (int64_t[]){left, top}, 2);

    Drawing drawing = {arena, kind, &result->legend};
    for (int64_t y = top; y < top + height; y++) {
        size_t legend_count = result->legend.count;
        Buffer row = {.arena = arena};
        for (int64_t x = left; x < left + MIN_OF(width, WIDEST); x++) {
            Place place = flattened((Place){(int16_t)x, (int16_t)y, (int16_t)layer}, kind);
            buffer_add_text(&row, symbol_for(&drawing, cells_get(cells, place)));
        }
        drawing.bytes += row.length + sizeof "\"\"";
        if (drawing.bytes > MAP_BYTES && result->rows.count) {
            result->legend.count = legend_count;
            break;
        }
        VEC_PUSH(arena, &result->rows, buffer_text(&row));
    }
    result->truncated = width > WIDEST || (int64_t)result->rows.count < height;
    return true;
}
