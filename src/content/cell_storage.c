#include "content/cell_storage.h"

#include <stdlib.h>

#include "authoring/scene_layout.h"
#include "authoring/splice.h"
#include "base/base64.h"

/* All three kinds take 12 bytes for a cell: its place, then its tile. */
enum {
    CELL_BYTES = 12,
    /* Before a TileMapLayer's cells. The only version is 0. */
    VERSION_BYTES = 2,
};

bool map_kind_of(SceneNode *node, MapKind *kind)
{
    static const char *const classes[] = {"TileMapLayer", "TileMap", "GridMap"};
    const char *type = scene_node_type(node);
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        *kind = (MapKind)i;
        if (text_equal(type, classes[i]))
            return true;
    }
    return call_fail(node->scene->call, ERR_INVALID_VALUE,
                     "'%s' is a %s, which has no tiles; give a TileMapLayer or a GridMap",
                     scene_path(node), *type ? type : "node of an unreadable scene");
}

const char *map_key(MapKind kind)
{
    return kind == MAP_GRID ? "data" : "tile_map_data";
}

/* The content of the first packed array in the literal. A tree of its numbers would be far larger
 * than the map. */
static bool unpack(Arena *arena, Span literal, const char *type, size_t width, Span *bytes)
{
    const char *end = span_end(literal), *at = span_find(literal, type);
    if (!at || !(at = memchr(at, '(', (size_t)(end - at))))
        return false;
    at = literal_skip_space(at + 1, end);
    if (*at == '"') {
        const char *close = memchr(at + 1, '"', (size_t)(end - at - 1));
        return close && base64_decode(arena, span_between(at + 1, close), bytes);
    }
    Buffer out = {.arena = arena};
    while (*at != ')') {
        char *after;
        buffer_add_unsigned(&out, (uint64_t)strtoll(at, &after, 10), width);
        if (after == at)
            return false;
        at = literal_skip_space(after, end);
        at = *at == ',' ? literal_skip_space(at + 1, end) : at;
    }
    *bytes = buffer_span(&out);
    return true;
}

static int16_t read_coordinate(const char *bytes)
{
    return (int16_t)read_unsigned(bytes, 2);
}

static bool decode(Span literal, MapKind kind, int16_t layer, Cells *cells)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Span bytes;
    if (kind == MAP_GRID && !span_find(literal, "\"cells\""))
        return true;
    if (!(kind == MAP_LAYER ? unpack(&scratch, literal, "PackedByteArray", 1, &bytes)
                            : unpack(&scratch, literal, "PackedInt32Array", 4, &bytes)))
        return false;
    if (kind == MAP_LAYER && bytes.length) {
        if (bytes.length < VERSION_BYTES || read_unsigned(bytes.data, VERSION_BYTES) != 0)
            return false;
        bytes = span_from(bytes, VERSION_BYTES);
    }
    if (bytes.length % CELL_BYTES)
        return false;
    cells_reserve(cells, bytes.length / CELL_BYTES);
    for (const char *at = bytes.data; at < span_end(bytes); at += CELL_BYTES) {
        Place place = {read_coordinate(at), read_coordinate(at + 2), layer};
        Tile tile = read_unsigned(at + 4, 8);
        if (kind == MAP_GRID) {
            place.z = read_coordinate(at + 4);
            tile = read_unsigned(at + 8, 4);
        } else if (tile_part(tile, 0) == UINT16_MAX) {
            tile = NO_TILE;
        }
        cells_set(cells, place, tile);
    }
    return true;
}

bool cells_decode(Span literal, MapKind kind, Cells *cells)
{
    return decode(literal, kind, 0, cells);
}

static bool read_property(SceneNode *node, const char *key, MapKind kind, int16_t layer,
                          Cells *cells)
{
    const SceneNode *holder = scene_property_holder(node, key);
    Span literal = holder ? section_property(holder->section, key) : (Span){0};
    if (!holder || decode(literal, kind, layer, cells))
        return true;
    const ResourceFile *file = holder->scene->file;
    return call_fail(node->scene->call, ERR_PARSE_ERROR,
                     "%s:%zu: %s is damaged or from a newer Godot; restore the line, or paint with "
                     "clear:true",
                     file->source.path, document_line(file->document, literal), key);
}

static bool read_layers(SceneNode *node, Cells *cells)
{
    Call *call = node->scene->call;
    Map seen = {0};
    for (SceneNode *holder = node; holder; holder = scene_source(holder)) {
        for (size_t i = 0; holder->section && i < holder->section->properties.count; i++) {
            const char *key = span_copy(call->arena, holder->section->properties.items[i].key);
            if (!text_starts_with(key, "layer_") || !text_ends_with(key, "/tile_data") ||
                !map_add(call->arena, &seen, key))
                continue;
            if (!span_is(section_property(holder->section, "format"), "2") &&
                !scene_property_holder(scene_source(holder), "format"))
                return call_fail(
                    call, ERR_UNSUPPORTED,
                    "'%s' has its tiles in Godot 3's format; save the scene in Godot 4",
                    scene_path(node));
            int16_t layer = (int16_t)strtol(key + strlen("layer_"), NULL, 10);
            if (!read_property(node, key, MAP_LAYERED, layer, cells))
                return false;
        }
    }
    return true;
}

bool cells_read(SceneNode *node, MapKind kind, Cells *cells)
{
    return kind == MAP_LAYERED ? read_layers(node, cells)
                               : read_property(node, map_key(kind), kind, 0, cells);
}

static void add_int32(Buffer *out, uint64_t bits)
{
    char digits[16], *at = digits + sizeof digits;
    int64_t number = (int32_t)bits;
    uint64_t rest = (uint64_t)llabs(number);
    /* printf would take most of the time of a large map. */
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--at = '-';
    if (out->data[out->length - 1] != '(')
        buffer_add_text(out, ", ");
    buffer_add(out, span_between(at, digits + sizeof digits));
}

Span cells_encode(Arena *arena, const Cells *cells, MapKind kind)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Buffer out = {.arena = arena}, bytes = {.arena = &scratch};
    buffer_add_text(&out,
                    kind == MAP_GRID ? "{\n\"cells\": PackedInt32Array(" : "PackedByteArray(");
    buffer_reserve(kind == MAP_GRID ? &out : &bytes, VERSION_BYTES + cells->occupied * CELL_BYTES);
    buffer_add_unsigned(&bytes, 0, VERSION_BYTES);
    VEC_EACH (cell, &cells->list) {
        if (cell->tile == NO_TILE)
            continue;
        uint64_t xy = tile_of((uint16_t)cell->place.x, (uint16_t)cell->place.y, 0, 0);
        if (kind == MAP_GRID) {
            add_int32(&out, xy);
            add_int32(&out, (uint16_t)cell->place.z);
            add_int32(&out, cell->tile);
        } else {
            buffer_add_unsigned(&bytes, xy, 4);
            buffer_add_unsigned(&bytes, cell->tile, 8);
        }
    }
    if (kind != MAP_GRID && cells->occupied) {
        Span text = span_of(base64_encode(&scratch, buffer_span(&bytes)));
        buffer_reserve(&out, text.length + strlen("\"\")"));
        buffer_add_char(&out, '"');
        buffer_add(&out, text);
        buffer_add_char(&out, '"');
    }
    buffer_add_text(&out, kind == MAP_GRID ? ")\n}" : ")");
    return buffer_span(&out);
}

void cells_write(SceneNode *node, MapKind kind, const Cells *cells)
{
    ResourceFile *file = node->scene->file;
    const char *key = map_key(kind);
    Section *section = layout_override(node);
    bool needs_line =
        cells->occupied || kind == MAP_GRID || scene_property_holder(scene_source(node), key);
    size_t position = MIN_OF(splice_script_position(section),
                             section_find_property(section, span_of("tile_set")));
    Span literal = needs_line ? cells_encode(file->call->arena, cells, kind) : (Span){0};
    resource_file_set(file, section, key, literal, position);
    layout_drop_empty_override(node);
}
