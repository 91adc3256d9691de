#include "authoring/mentions.h"

#include "authoring/dependencies.h"
#include "base/path.h"

typedef struct {
    SceneNode *node;
    bool keeps_name;
} Search;

/* Whether the name at that offset is a segment of a path: after $, %, a slash or a quote. */
static bool is_segment(const Search *search, Span line, const char *found)
{
    const char *after = found + strlen(search->node->name);
    if (found == line.data || (after < span_end(line) && (is_word(*after) || *after == '(')))
        return false;
    if (found[-1] == '%')
        return !search->keeps_name;
    if (found[-1] == '"' || found[-1] == '\'')
        return after < span_end(line) && strchr("\"'/:", *after);
    return found[-1] == '$' ||
           (found[-1] == '/' && !span_find(span_between(line.data, found), "res://"));
}

/* In a scene or resource, only these lines hold paths. A local node's own name is not one. */
static Span path_part(Span line)
{
    static const char *const starts[] = {"NodePath(", " parent=", " from=", "[editable"};
    bool is_override = span_starts_with(line, "[node") && !span_find(line, " type=") &&
                       !span_find(line, " instance=");
    for (size_t i = 0; !is_override && i < COUNT_OF(starts); i++) {
        const char *start = span_find(line, starts[i]);
        if (start)
            return span_between(start, span_end(line));
    }
    return is_override ? line : (Span){line.data, 0};
}

static void search_text(const Search *search, const char *path, Span text, bool is_script)
{
    SceneNode *node = search->node;
    if (!span_find(text, node->name))
        return;
    for (size_t number = 1; text.length; number++) {
        Span line = span_take_until(&text, '\n');
        line = is_script ? span_take_until(&line, '#') : path_part(line);
        Span rest = line;
        for (const char *found; (found = span_find(rest, node->name));
             rest = span_between(found + 1, span_end(line))) {
            if (is_segment(search, line, found)) {
                resource_file_warn(node->scene->file,
                                   "%s:%zu may refer to '%s' and was not changed", path, number,
                                   scene_path(node));
                break;
            }
        }
    }
}

static void search_file(const Search *search, const char *path)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Span text;
    if (text_starts_with(path, "res://") && !path_climbs(path) &&
        file_read(&scratch, project_file(search->node->scene->call, path), &text) == 0)
        search_text(search, path, text, path_has_extension(path, "gd cs"));
}

void mentions_warn(SceneNode *node, bool keeps_name)
{
    Search search = {node, keeps_name};
    ResourceFile *file = node->scene->file;
    Arena *arena = file->call->arena;
    VEC_EACH (entry, &file->document->sections) {
        const Section *section = *entry;
        if (span_is(section->tag, "node"))
            break;
        const char *source = section_property_string(arena, section, "script/source");
        const char *path =
            span_is(section->tag, "ext_resource") ? resource_file_external_path(file, section) : "";
        if (source)
            search_text(&search,
                        text_format(arena, "%s::%s", file->source.path,
                                    section_attribute_string(arena, section, "id")),
                        span_of(source), true);
        else if (path_has_extension(path, "gd cs tres"))
            search_file(&search, path);
    }
    StringList users =
        node->parent ? dependencies_scenes_using(file->call, file->source.path) : (StringList){0};
    VEC_EACH (path, &users)
        search_file(&search, *path);
}
