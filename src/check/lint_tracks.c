/* Animation tracks that lead to no node or property. */
#include "base/path.h"
#include "check/lint_private.h"

typedef struct {
    const ResourceFile *file;
    const Section *section; /* NULL if it cannot be read */
} Stored;

/* The embedded resource, or the main one of the text file, that a mention names. */
static Stored follow(Lint *lint, const ResourceFile *file, Span mention)
{
    const Section *referent = resource_file_referent(file, mention);
    if (!referent || span_is(referent->tag, "sub_resource"))
        return (Stored){file, referent};
    const char *path = resource_file_external_path(file, referent);
    ResourceFile *other = map_get(&lint->animation_files, path);
    if (!other && path_has_extension(path, "tres") && text_starts_with(path, "res://") &&
        !path_climbs(path)) {
        other = resource_file_open(lint->call, path);
        call_recover(lint->call);
        map_put(lint->arena, &lint->animation_files, path, other);
    }
    return (Stored){other, other ? document_find(other->document, "resource") : NULL};
}

typedef VEC(Stored) StoredList;

static void add_mentioned(Lint *lint, const ResourceFile *file, Span value, StoredList *list)
{
    static const char *const kinds[] = {"SubResource", "ExtResource"};
    for (size_t i = 0; value.data && i < COUNT_OF(kinds); i++) {
        LiteralMentions mentions = literal_mentions(lint->arena, value, kinds[i]);
        VEC_EACH (mention, &mentions) {
            Stored stored = follow(lint, file, mention->text);
            if (stored.section)
                VEC_PUSH(lint->arena, list, stored);
        }
    }
}

static void check_track(Lint *lint, SceneNode *root, Stored animation, const Entry *entry,
                        bool sets_property)
{
    const char *path = literal_string(lint->arena, entry->value);
    if (!path)
        return;
    const char *file = animation.file->source.path;
    Place place = {file, lint_line(lint, animation.file->document, entry->head), path};
    Suspicion *suspicion =
        lint_suspicion(lint, text_format(lint->arena, "%s:%zu", file, place.line));
    if (suspicion->cleared)
        return;
    SceneNode *node;
    const char *missing;
    NodeSearch search = lint_find_node(lint, root, path, &node, &missing);
    const char *scene = root->scene->file->source.path;
    if (search == NODE_MISSING) {
        lint_raise(lint, suspicion,
                   lint_finding(
                       lint, LINT_RULE_DEAD_TRACK, place,
                       "the track '%s' leads to no node in %s; %s", path, scene,
                       lint_suggest_child(lint, node, missing, "correct its path, or remove it")));
        return;
    }
    suspicion->cleared = true;
    /* Another scene that plays a shared animation may have the property. */
    const char *colon = strchr(path, ':');
    if (search != NODE_FOUND || !sets_property || !colon || !text_equal(file, scene))
        return;
    Span property = {colon + 1, strcspn(colon + 1, ":")};
    Finding *finding =
        lint_is_plain_property(property)
            ? lint_doubt_member(lint, MEMBER_KIND_PROPERTY, node, span_copy(lint->arena, property))
            : NULL;
    if (finding)
        *finding = lint_finding(lint, LINT_RULE_DEAD_TRACK, place,
                                "the track '%s' sets a property that its node does not have", path);
}

/* A track's type and whether it is enabled come before its path. */
static void check_animation(Lint *lint, SceneNode *root, Stored animation)
{
    bool enabled = true, sets_property = false;
    VEC_EACH (entry, &animation.section->properties) {
        if (!span_starts_with(entry->key, "tracks/"))
            continue;
        Span field = span_from(entry->key, strlen("tracks/"));
        span_take_until(&field, '/');
        if (span_is(field, "type")) {
            enabled = true;
            sets_property =
                span_is(entry->value, "\"value\"") || span_is(entry->value, "\"bezier\"");
        } else if (span_is(field, "enabled")) {
            enabled = !span_is(entry->value, "false");
        } else if (span_is(field, "path") && enabled) {
            check_track(lint, root, animation, entry, sets_property);
        }
    }
}

void lint_tracks(Lint *lint, SceneNode *player)
{
    const SceneNode *holder = scene_property_holder(player, "root_node");
    const char *root_path =
        holder ? section_property_string(lint->arena, holder->section, "root_node") : "..";
    SceneNode *root = root_path && *root_path != '/' ? scene_resolve(player, root_path) : NULL;
    if (!root)
        return;
    StoredList libraries = {0}, animations = {0};
    for (SceneNode *node = player; node; node = scene_source(node)) {
        for (size_t i = 0; node->section && i < node->section->properties.count; i++) {
            const Entry *entry = &node->section->properties.items[i];
            if (span_starts_with(entry->key, "libraries"))
                add_mentioned(lint, node->scene->file, entry->value, &libraries);
        }
    }
    VEC_EACH (library, &libraries)
        add_mentioned(lint, library->file, section_property(library->section, "_data"),
                      &animations);
    VEC_EACH (animation, &animations)
        check_animation(lint, root, *animation);
}
