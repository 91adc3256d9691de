#include "annotations/export_filters.h"

#include "format/document.h"
#include "project/paths.h"

static const char *const filters[] = {"addons/godot_mcp_annotations/*", ".godot-mcp/*"};

/* [preset.0], but not [preset.0.options]. */
static bool is_preset(Span tag)
{
    return span_starts_with(tag, "preset.") && span_count(tag, '.') == 1;
}

static bool has_filter(const char *list, const char *filter)
{
    for (Span rest = span_of(list); rest.length;) {
        if (span_is(span_trim(span_take_until(&rest, ',')), filter))
            return true;
    }
    return false;
}

static void add_to_preset(Call *call, Document *document, Section *preset)
{
    const char *list = section_property_string(call->arena, preset, "exclude_filter");
    list = list ? list : "";
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (has_filter(list, filters[i]))
            continue;
        list = text_format(call->arena, "%s%s%s", list, *list ? "," : "", filters[i]);
        section_set_property(document, preset, "exclude_filter",
                             span_of(literal_quote(call->arena, list)), SIZE_MAX);
    }
}

bool export_filters_add(Call *call, Source *presets, Span *content)
{
    const char *path = project_resolve(call, "res://export_presets.cfg", PATH_KIND_OUTPUT, NULL);
    if (!path || !source_claim(call, path, true, presets))
        return false;
    *content = presets->content;
    if (!presets->exists)
        return true;
    Document *document = document_parse(call, path, presets->content, DIALECT_CONFIG);
    if (!document)
        return false;
    VEC_EACH (section, &document->sections) {
        if (is_preset((*section)->tag))
            add_to_preset(call, document, *section);
    }
    *content = document_render(document);
    return true;
}
