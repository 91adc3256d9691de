#include "authoring/links.h"

#include <stdlib.h>

#include "authoring/pruning.h"
#include "authoring/splice.h"

typedef struct {
    Scene *scene;
    Arena *arena;
    Links links;
    Map unique_nodes;
    Sections visited;
} Gatherer;

/* For the classes whose resources hold paths: the property that says where those start. */
static const struct {
    const char *type;
    const char *root_key;
} rooted[] = {
    {"AnimationPlayer", "root_node"},
    {"AnimationTree", "root_node"},
    {"MultiplayerSynchronizer", "root_path"},
};

static Map find_unique_nodes(Scene *scene)
{
    Map nodes = {0};
    VEC_EACH (section, &scene->file->document->sections) {
        SceneNode *node = span_is((*section)->tag, "node") ? (*section)->owner : NULL;
        if (node && scene_is_unique(node))
            map_put(scene->call->arena, &nodes, node->name, node);
    }
    return nodes;
}

/* Follows the path through the nodes that this file mentions, so that no other file is read. Past
 * them, or above the root, lies what no edit here can move. NULL if the path leads nowhere. */
static SceneNode *follow(SceneNode *node, const char *path, const Map *unique_nodes,
                         const char **rest)
{
    Span names = {path, strcspn(path, ":")};
    if (!names.length || *path == '/')
        return NULL;
    for (const char *start = path; names.length; start = names.data - 1) {
        Span name = span_take_until(&names, '/');
        SceneNode *next = !name.length || span_is(name, ".") ? node
                          : span_is(name, "..")              ? node->parent
                          : name.data[0] == '%' ? map_find(unique_nodes, span_from(name, 1))
                                                : scene_known_child(node, name);
        if (!next) {
            *rest = start == path ? text_format(node->scene->call->arena, "/%s", path) : start;
            bool goes_on = span_is(name, "..") || node->is_instance || !node->local;
            return goes_on && !(name.data[0] == '%' && start == path) ? node : NULL;
        }
        node = next;
    }
    *rest = path + strcspn(path, ":");
    return node;
}

static SceneNode *add_link(Gatherer *gatherer, Link link)
{
    link.target = link.base && link.path
                      ? follow(link.base, link.path, &gatherer->unique_nodes, &link.rest)
                      : NULL;
    if (link.target)
        VEC_PUSH(gatherer->arena, &gatherer->links, link);
    return link.target && *link.rest != '/' ? link.target : NULL;
}

static void add_mentions(Gatherer *gatherer, Link link, const Entry *entry)
{
    LiteralMentions mentions = literal_mentions(gatherer->arena, entry->value, "NodePath");
    /* A blend node's filters are paths, but stored as strings. */
    const Literal *filters = span_is(entry->key, "filters")
                                 ? literal_parse(gatherer->arena, entry->value, SIZE_MAX)
                                 : NULL;
    for (size_t i = 0; filters && i < filters->items.count; i++) {
        const Literal *filter = &filters->items.items[i];
        if (filter->kind == LITERAL_STRING && span_is(link.section->tag, "sub_resource"))
            VEC_PUSH(gatherer->arena, &mentions, (LiteralMention){filter->text, filter->string});
    }
    link.key = mentions.count ? span_copy(gatherer->arena, entry->key) : NULL;
    VEC_EACH (mention, &mentions) {
        link.text = mention->text;
        link.path = mention->argument;
        add_link(gatherer, link);
    }
}

static void add_embedded(Gatherer *gatherer, SceneNode *holder, SceneNode *base, Span value)
{
    Sections referents = {0};
    collect_referents(gatherer->scene->file, value, &referents);
    for (size_t i = 0; i < referents.count; i++) {
        Section *section = referents.items[i];
        if (section->marked)
            continue;
        section->marked = true;
        VEC_PUSH(gatherer->arena, &gatherer->visited, section);
        bool from_root = span_is(section_attribute(section, "type"), "\"ViewportTexture\"");
        Link link = {
            .section = section, .holder = holder, .base = from_root ? gatherer->scene->root : base};
        VEC_EACH (property, &section->properties)
            add_mentions(gatherer, link, property);
        collect_section_referents(gatherer->scene->file, section, &referents);
    }
}

static const char *root_key_of(SceneNode *node)
{
    Span type = section_attribute(node->section, "type");
    for (size_t i = 0; type.length > 2 && i < COUNT_OF(rooted); i++) {
        if (span_is((Span){type.data + 1, type.length - 2}, rooted[i].type))
            return rooted[i].root_key;
    }
    VEC_EACH (property, &node->section->properties) {
        if (span_starts_with(property->key, "libraries") || span_is(property->key, "tree_root"))
            return "root_node";
    }
    return NULL;
}

static SceneNode *find_resource_base(Gatherer *gatherer, SceneNode *node)
{
    const char *key = root_key_of(node);
    if (!key)
        return node;
    SceneNode *holder = scene_property_holder(node, key);
    const char *path =
        holder ? section_property_string(gatherer->arena, holder->section, key) : "..";
    if (holder != node)
        return add_link(gatherer,
                        (Link){node->section, key, false, {0}, node, path, node, NULL, NULL});
    const char *rest;
    SceneNode *base = path ? follow(node, path, &gatherer->unique_nodes, &rest) : NULL;
    return base && !*rest ? base : NULL;
}

static void add_node_links(Gatherer *gatherer, SceneNode *node)
{
    SceneNode *resource_base = find_resource_base(gatherer, node);
    VEC_EACH (property, &node->section->properties) {
        SceneNode *base = span_is(property->key, "root_motion_track") ? resource_base : node;
        add_mentions(gatherer, (Link){.section = node->section, .holder = node, .base = base},
                     property);
        add_embedded(gatherer, node, resource_base, property->value);
    }
}

static SceneNode *add_header_link(Gatherer *gatherer, Section *section, const char *key,
                                  SceneNode *holder)
{
    Link link = {section,
                 key,
                 true,
                 section_attribute(section, key),
                 holder,
                 section_attribute_string(gatherer->arena, section, key),
                 gatherer->scene->root,
                 NULL,
                 NULL};
    size_t count = gatherer->links.count;
    add_link(gatherer, link);
    if (count == gatherer->links.count)
        return NULL;
    Link *added = &gatherer->links.items[count];
    added->holder = holder ? holder : added->target;
    return added->target;
}

static void add_connection_links(Gatherer *gatherer, Section *section)
{
    SceneNode *sender = add_header_link(gatherer, section, "from", NULL);
    SceneNode *receiver = add_header_link(gatherer, section, "to", sender);
    /* A bound path is an argument of the receiver's, which resolves it from itself. */
    Link link = {.section = section,
                 .in_header = true,
                 .holder = sender ? sender : receiver,
                 .base = receiver};
    add_mentions(gatherer, link,
                 &(Entry){.key = span_of("binds"), .value = section_attribute(section, "binds")});
}

Links links_gather(Scene *scene)
{
    Gatherer gatherer = {scene, scene->call->arena, {0}, find_unique_nodes(scene), {0}};
    VEC_EACH (entry, &scene->file->document->sections) {
        Section *section = *entry;
        if (span_is(section->tag, "node")) {
            add_node_links(&gatherer, section->owner);
            add_header_link(&gatherer, section, "owner", section->owner);
        } else if (span_is(section->tag, "connection")) {
            add_connection_links(&gatherer, section);
        } else if (span_is(section->tag, "editable")) {
            add_header_link(&gatherer, section, "path", NULL);
        }
    }
    VEC_EACH (section, &gatherer.visited)
        (*section)->marked = false;
    return gatherer.links;
}

/* A path that went by a unique name still does, if the target is at or below such a node. */
static const char *spell(const Link *link)
{
    Arena *arena = link->base->scene->call->arena;
    const SceneNode *anchor = *link->path == '%' ? link->target : NULL;
    while (anchor && !scene_is_unique(anchor))
        anchor = anchor->parent;
    const char *path = scene_relative_path(anchor ? anchor : link->base, link->target);
    if (anchor)
        path = text_format(arena, "%%%s%s%s", anchor->name, *path == '.' ? "" : "/",
                           *path == '.' ? "" : path);
    if (text_equal(path, ".") && *link->rest == '/')
        return link->rest + 1;
    return text_format(arena, "%s%s", path, link->rest);
}

/* Links in one value are neighbours in the list. Each has its new path, or NULL to stay. */
static void store(Document *document, const Link *links, const char *const *paths, size_t count)
{
    const Link *first = links;
    Span value = first->in_header ? section_attribute(first->section, first->key)
                                  : section_property(first->section, first->key);
    Buffer out = {.arena = document->arena};
    const char *at = value.data;
    for (size_t i = 0; i < count; i++) {
        if (!paths[i])
            continue;
        bool bare = links[i].text.length && links[i].text.data[0] == '"';
        buffer_add(&out, span_between(at, links[i].text.data));
        buffer_format(&out, bare ? "%s" : "NodePath(%s)", literal_quote(document->arena, paths[i]));
        at = links[i].text.data ? span_end(links[i].text) : NULL;
    }
    if (!out.length)
        return;
    if (at)
        buffer_add(&out, span_between(at, span_end(value)));
    if (first->in_header)
        section_set_attribute(document, first->section, first->key, buffer_text(&out));
    else
        section_set_property(document, first->section, first->key, buffer_span(&out), 0);
}

static void store_all(Document *document, const Links *links, const char *const *paths)
{
    for (size_t first = 0, end = 0; first < links->count; first = end) {
        const Link *link = &links->items[first];
        while (end < links->count && links->items[end].section == link->section &&
               text_equal(links->items[end].key, link->key))
            end++;
        store(document, link, paths + first, end - first);
    }
}

void links_rewrite(Scene *scene, const Links *links)
{
    Map unique_nodes = links->count ? find_unique_nodes(scene) : (Map){0};
    const char **paths = ARENA_ARRAY(scene->call->arena, const char *, links->count);
    for (size_t i = 0; i < links->count; i++) {
        const Link *link = &links->items[i];
        const char *rest = NULL;
        if (follow(link->base, link->path, &unique_nodes, &rest) != link->target ||
            !text_equal(rest, link->rest))
            paths[i] = spell(link);
    }
    store_all(scene->file->document, links, paths);
}

/* An animation's tracks/3/path, or a replication config's properties/3/path. */
static bool is_list_entry(const Link *link)
{
    const char *slash = strchr(link->key, '/');
    return span_is(link->section->tag, "sub_resource") && slash && is_digit(slash[1]) &&
           text_ends_with(link->key, "/path");
}

const char *link_describe(const Link *link)
{
    Arena *arena = link->base->scene->call->arena;
    const char *holder = scene_path(link->holder);
    if (span_is(link->section->tag, "connection"))
        return text_format(arena, "the connection of %s from '%s'",
                           section_attribute_string(arena, link->section, "signal"), holder);
    if (is_list_entry(link))
        return text_format(arena, "the %s %s in '%s'",
                           text_starts_with(link->key, "tracks/") ? "animation track" : "entry",
                           link->path, holder);
    return text_format(arena, "%s of '%s'", link->key, holder);
}

/* Entries are numbered without gaps, so the later ones move down. */
static void remove_list_entry(ResourceFile *file, Section *section, const char *key)
{
    Arena *arena = file->call->arena;
    const char *list = span_copy(arena, (Span){key, strcspn(key, "/") + 1});
    long removed = strtol(key + strlen(list), NULL, 10);
    for (size_t i = section->properties.count; i--;) {
        Entry *property = &section->properties.items[i];
        const char *old_key = span_copy(arena, property->key);
        char *rest = NULL;
        long number =
            text_starts_with(old_key, list) ? strtol(old_key + strlen(list), &rest, 10) : -1;
        if (number == removed) {
            VEC_PUSH(arena, &file->released, property->value);
            VEC_REMOVE(&section->properties, i);
        } else if (number > removed) {
            const char *new_key = text_format(arena, "%s%ld%s", list, number - 1, rest);
            property->head =
                span_of(text_replace(arena, span_copy(arena, property->head), old_key, new_key));
            property->key = span_of(new_key);
        }
    }
}

/* No line says the same, unless another scene gives it a value. */
static bool is_emptied_node_export(const Link *link)
{
    StringList keys = literal_strings(link->base->scene->call->arena,
                                      section_attribute(link->section, "node_paths"));
    return string_list_has(&keys, link->key) && !scene_source(link->holder) &&
           span_is(section_property(link->section, link->key), "NodePath(\"\")");
}

void links_cut(Scene *scene, const Links *links)
{
    ResourceFile *file = scene->file;
    const char **paths = ARENA_ARRAY(scene->call->arena, const char *, links->count);
    for (size_t i = 0; i < links->count; i++)
        paths[i] = "";
    store_all(file->document, links, paths);
    for (size_t i = links->count; i--;) {
        const Link *link = &links->items[i];
        if (span_is(link->section->tag, "connection")) {
            resource_file_discard(file, link->section);
        } else if (is_list_entry(link)) {
            remove_list_entry(file, link->section, link->key);
        } else if (is_emptied_node_export(link)) {
            resource_file_set(file, link->section, link->key, (Span){0}, 0);
            splice_mark_node_path(file->document, link->section, link->key, false);
        }
    }
}
