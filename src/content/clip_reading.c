#include "content/clip_reading.h"

#include "authoring/file_values.h"
#include "base/path.h"
#include "content/clip_parts.h"

enum {
    ALL_CLIPS_BYTES = 8000,
    ONE_CLIP_BYTES = 22000,
    /* For the names of the clips that do not fit. */
    NAMES_BYTES = 4000,
    LOOP_PING_PONG = 2,
};

typedef struct {
    ClipReader *reader;
    /* The file that was asked about. */
    ResourceFile *file;
    const char *autoplay;
    ShownClipList clips;
} Listing;

bool clips_are_in(const char *class_name)
{
    return text_equal(class_name, "Animation") || text_equal(class_name, "AnimationLibrary") ||
           text_equal(class_name, "SpriteFrames");
}

static bool is_library_key(Span key)
{
    return span_is(key, "libraries") || span_starts_with(key, "libraries/");
}

bool clips_are_under(Span key)
{
    return is_library_key(key) || span_is(key, "sprite_frames") || span_is(key, "_data") ||
           span_is(key, "animations") || span_starts_with(key, "tracks/");
}

static FoundResource follow(Listing *listing, ResourceFile *file, Span reference)
{
    FoundResource found;
    if (!file_follow(file, reference, &listing->reader->files, &found))
        resource_file_warn(listing->file, "some clips are not shown: %s", call_recover(file->call));
    return found;
}

static bool is_wanted(const Listing *listing, const char *name)
{
    return name && (!listing->reader->only || text_equal(listing->reader->only, name));
}

static size_t room(const Listing *listing)
{
    size_t most = listing->reader->only ? ONE_CLIP_BYTES : ALL_CLIPS_BYTES;
    return most - MIN_OF(most, listing->reader->bytes);
}

static void add(Listing *listing, Clip clip, bool whole)
{
    Arena *arena = listing->file->call->arena;
    clip.has_autoplay = clip.autoplay = text_equal(clip.name, listing->autoplay);
    ShownClip shown = {.clip = clip};
    if (!whole || json_size(shown_clip_encode(arena, &shown)) > room(listing)) {
        shown.clip.tracks.count = shown.clip.has_tracks = false;
        shown.clip.frames = NULL;
        shown.has_truncated = shown.truncated = true;
    }
    if (shown.truncated && listing->reader->bytes > ALL_CLIPS_BYTES + NAMES_BYTES) {
        resource_file_warn(listing->file, "there are more clips; name one with animation");
        return;
    }
    listing->reader->bytes += json_size(shown_clip_encode(arena, &shown)) + 1;
    VEC_PUSH(arena, &listing->clips, shown);
}

static void add_animation(Listing *listing, const char *name, FoundResource found)
{
    if (!found.section) {
        add(listing, (Clip){.name = name}, false);
        return;
    }
    Arena *arena = listing->file->call->arena;
    double loop_mode = clip_number(arena, section_property(found.section, "loop_mode"), 0);
    Clip clip = {
        .name = name,
        .has_length = true,
        .length = clip_number(arena, section_property(found.section, "length"), 1),
        .has_loop = true,
        .loop = loop_mode != 0,
        .has_ping_pong = loop_mode == LOOP_PING_PONG,
        .ping_pong = loop_mode == LOOP_PING_PONG,
        .has_tracks = true,
    };
    bool whole = clip_read_tracks(found.file, found.section, room(listing), &clip.tracks);
    add(listing, clip, whole);
}

static void add_library(Listing *listing, const char *prefix, FoundResource library)
{
    Arena *arena = listing->file->call->arena;
    Span text = section_property(library.section, "_data");
    const Literal *data = text.data ? literal_parse(arena, text, SIZE_MAX) : NULL;
    for (size_t i = 0; data && i + 1 < data->items.count; i += 2) {
        const char *key = data->items.items[i].string;
        const char *name = key && *prefix ? text_format(arena, "%s/%s", prefix, key) : key;
        if (is_wanted(listing, name))
            add_animation(listing, name,
                          follow(listing, library.file, data->items.items[i + 1].text));
    }
}

/* Before Godot 4.6, one property held them all. */
static void add_libraries(Listing *listing, ResourceFile *file, const Entry *property)
{
    Arena *arena = file->call->arena;
    if (!span_is(property->key, "libraries")) {
        add_library(listing, span_copy(arena, span_from(property->key, strlen("libraries/"))),
                    follow(listing, file, property->value));
        return;
    }
    const Literal *all = literal_parse(arena, property->value, SIZE_MAX);
    for (size_t i = 0; all && i + 1 < all->items.count; i += 2) {
        if (all->items.items[i].string)
            add_library(listing, all->items.items[i].string,
                        follow(listing, file, all->items.items[i + 1].text));
    }
}

static void add_sprite_frames(Listing *listing, FoundResource found)
{
    Arena *arena = listing->file->call->arena;
    Span text = section_property(found.section, "animations");
    const Literal *all = text.data ? literal_parse(arena, text, SIZE_MAX) : NULL;
    for (size_t i = 0; all && i < all->items.count; i++) {
        const Literal *animation = &all->items.items[i];
        const Literal *name = literal_get(animation, "name"),
                      *loop = literal_get(animation, "loop");
        if (!name || !is_wanted(listing, name->string))
            continue;
        Clip clip = {.name = name->string, .has_loop = true, .loop = !loop || loop->integer};
        clip.frames = clip_read_frames(found.file, animation, room(listing));
        add(listing, clip, clip.frames);
    }
}

ShownClipList clips_of_node(ClipReader *reader, SceneNode *node, bool inherited)
{
    Listing listing = {reader, node->scene->file};
    Arena *arena = node->scene->call->arena;
    reader->bytes = 0;
    Map seen = {0};
    for (SceneNode *holder = node; holder; holder = inherited ? scene_source(holder) : NULL) {
        for (size_t i = 0; holder->section && i < holder->section->properties.count; i++) {
            const Entry *property = &holder->section->properties.items[i];
            bool is_frames = span_is(property->key, "sprite_frames");
            if ((!is_frames && !is_library_key(property->key)) ||
                !map_add(arena, &seen, span_copy(arena, property->key)))
                continue;
            const SceneNode *starter = scene_property_holder(node, "autoplay");
            if (starter)
                listing.autoplay = section_property_string(arena, starter->section, "autoplay");
            if (is_frames)
                add_sprite_frames(&listing, follow(&listing, holder->scene->file, property->value));
            else
                add_libraries(&listing, holder->scene->file, property);
        }
    }
    return listing.clips;
}

ShownClipList clips_of_resource(ClipReader *reader, ResourceFile *file)
{
    Listing listing = {reader, file};
    Arena *arena = file->call->arena;
    FoundResource found = {file, document_find(file->document, "resource")};
    const char *type = section_attribute_string(arena, file->header, "type");
    if (text_equal(type, "SpriteFrames"))
        add_sprite_frames(&listing, found);
    else if (text_equal(type, "AnimationLibrary"))
        add_library(&listing, "", found);
    else
        add_animation(&listing, path_stem(arena, file->source.path), found);
    return listing.clips;
}
