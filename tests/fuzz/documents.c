/* Scenes, resources and settings, down to their values, cells and clips. */
#include "authoring/file_values.h"
#include "base/diff.h"
#include "content/clip_reading.h"
#include "content/text_map.h"
#include "format/constructors.h"
#include "fuzz.h"

static void read_document(Call *call, Span input, Dialect dialect)
{
    Document *document = document_parse(call, "res://a", input, dialect);
    if (!document)
        return;
    REQUIRE(span_equal(document_render(document), input));
    VEC_EACH (section, &document->sections) {
        VEC_EACH (property, &(*section)->properties) {
            const Literal *literal = literal_parse(call->arena, property->value, SIZE_MAX);
            if (literal)
                constructors_find_invalid(literal);
            literal_mentions(call->arena, property->value, "NodePath");
            literal_with_crlf(call->arena, property->value);
        }
    }
    Section *last = document->sections.items[document->sections.count - 1];
    section_set_property(document, last, "added key", span_of("1"), 0);
    Span edited = document_render(document);
    REQUIRE(*diff_unified(call->arena, "a", input, edited, 1000) || last->properties.count);
    REQUIRE(document_parse(call, "res://a", edited, dialect));
}

static void read_node(Call *call, SceneNode *node, ClipReader *clips)
{
    size_t budget = 1000;
    for (size_t i = 0; node->section && i < node->section->properties.count; i++)
        file_value(node->scene->file, node->section->properties.items[i].value, &budget);
    clips_of_node(clips, node, true);
    MapKind kind;
    Cells cells = {.arena = call->arena}, again = cells;
    if (!map_kind_of(node, &kind) || !cells_read(node, kind, &cells))
        return;
    REQUIRE(text_map_draw(call, &cells, kind, &(GetTilesArgs){0}, &(GetTilesResult){0}));
    REQUIRE(kind == MAP_LAYERED ||
            (cells_decode(cells_encode(call->arena, &cells, kind), kind, &again) &&
             again.occupied == cells.occupied));
}

static void exercise(Call *call, Span input)
{
    project_adopt(call, SAMPLE_PROJECT);
    read_document(call, input, DIALECT_CONFIG);
    read_document(call, input, DIALECT_RESOURCE);
    ResourceFile *resource = resource_file_parse(call, "res://a.tres", input);
    if (resource)
        clips_of_resource(&(ClipReader){0}, resource);
    Scene *scene = scene_from_file(resource_file_parse(call, "res://a.tscn", input));
    SceneNodes nodes = scene ? scene_subtree(scene->root) : (SceneNodes){0};
    ClipReader clips = {0};
    VEC_EACH (node, &nodes)
        read_node(call, *node, &clips);
}
