#include "content/clip_parts.h"

#include <math.h>

#include "authoring/file_values.h"

enum {
    /* The least JSON that a key and a frame take. */
    KEY_BYTES = 20,
    FRAME_BYTES = 6,
    BEZIER_NUMBERS = 5,
};

typedef struct {
    const ResourceFile *file;
    Arena *arena;
    size_t budget;
} Reading;

double clip_number(Arena *arena, Span literal, double otherwise)
{
    const Literal *parsed = literal.data ? literal_parse(arena, literal, 1) : NULL;
    return parsed ? parsed->number : otherwise;
}

static const Literal *item_at(const Literal *list, size_t index)
{
    return list && index < list->items.count ? &list->items.items[index] : NULL;
}

static double number_at(const Literal *list, size_t index, double otherwise)
{
    return item_at(list, index) ? item_at(list, index)->number : otherwise;
}

static const Json *numbers_from(Arena *arena, const Literal *list, size_t first, size_t count)
{
    Json *numbers = json_array(arena);
    for (size_t i = 0; i < count; i++)
        json_push(arena, numbers, json_number(arena, number_at(list, first + i, 0)));
    return count == 1 ? numbers->members.items[0].value : numbers;
}

static const Json *value_of(Reading *reading, const Literal *literal)
{
    return literal ? file_value(reading->file, literal->text, &reading->budget) : json_null();
}

/* A file as its path alone. */
static const Json *resource_of(Reading *reading, const Literal *literal)
{
    const Section *section = literal ? resource_file_referent(reading->file, literal->text) : NULL;
    return section && span_is(section->tag, "ext_resource")
               ? json_string(reading->arena, resource_file_external_path(reading->file, section))
               : value_of(reading, literal);
}

static const Json *method_call(Reading *reading, const Literal *stored)
{
    const Json *name = value_of(reading, literal_get(stored, "method"));
    const Literal *arguments = literal_get(stored, "args");
    if (!arguments || !arguments->items.count)
        return name;
    Json *call = json_object(reading->arena), *values = json_array(reading->arena);
    VEC_EACH (argument, &arguments->items)
        json_push(reading->arena, values, value_of(reading, argument));
    json_put(reading->arena, call, "method", name);
    json_put(reading->arena, call, "args", values);
    return call;
}

static const Json *sound(Reading *reading, const Literal *stored)
{
    const Literal *start = literal_get(stored, "start_offset"),
                  *end = literal_get(stored, "end_offset");
    const Json *stream = resource_of(reading, literal_get(stored, "stream"));
    if (!start || !end || (start->number == 0 && end->number == 0))
        return stream;
    Json *trimmed = json_object(reading->arena);
    json_put(reading->arena, trimmed, "stream", stream);
    json_put(reading->arena, trimmed, "startOffset", json_number(reading->arena, start->number));
    json_put(reading->arena, trimmed, "endOffset", json_number(reading->arena, end->number));
    return trimmed;
}

static const Json *key_value(Reading *reading, TrackType type, const Literal *table, size_t index)
{
    const Literal *values = literal_get(table, "values");
    const Literal *stored = item_at(values ? values : literal_get(table, "clips"), index);
    if (type == TRACK_TYPE_BEZIER)
        return numbers_from(reading->arena, literal_get(table, "points"), index * BEZIER_NUMBERS,
                            BEZIER_NUMBERS);
    if (stored && type == TRACK_TYPE_METHOD)
        return method_call(reading, stored);
    return stored && type == TRACK_TYPE_AUDIO ? sound(reading, stored)
                                              : resource_of(reading, stored);
}

static bool spend(Reading *reading, size_t bytes)
{
    reading->budget -= MIN_OF(reading->budget, bytes);
    return reading->budget;
}

/* A 3D track is one list of numbers: each key's time, its easing and its value. */
static bool read_keys(Reading *reading, const Literal *table, Track *track)
{
    static const size_t widths[] = {[TRACK_TYPE_POSITION_3D] = 3,
                                    [TRACK_TYPE_ROTATION_3D] = 4,
                                    [TRACK_TYPE_SCALE_3D] = 3,
                                    [TRACK_TYPE_BLEND_SHAPE] = 1,
                                    [TRACK_TYPE_ANIMATION] = 0};
    size_t width = widths[track->type], stride = width ? width + 2 : 1;
    const Literal *times = width ? table : literal_get(table, "times");
    for (size_t i = 0; times && i + stride <= times->items.count; i += stride) {
        TrackKey key = {
            .time = number_at(times, i, 0),
            .easing = width ? number_at(table, i + 1, 1)
                            : number_at(literal_get(table, "transitions"), i, 1),
            .value = width ? numbers_from(reading->arena, table, i + 2, width)
                           : key_value(reading, track->type, table, i),
        };
        key.has_easing = key.easing != 1;
        VEC_PUSH(reading->arena, &track->keys, key);
        if (!spend(reading, KEY_BYTES))
            return false;
    }
    return true;
}

static bool read_type(const char *name, Track *track)
{
    for (size_t i = 0; i < COUNT_OF(track_type_names); i++) {
        track->type = (TrackType)i;
        track->has_type = track->type != TRACK_TYPE_VALUE;
        if (text_equal(name, track_type_names[i]))
            return true;
    }
    return false;
}

static bool read_field(Reading *reading, Span field, Span value, Track *track)
{
    Arena *arena = reading->arena;
    if (span_is(field, "path")) {
        track->path = literal_string(arena, value);
        return track->path;
    }
    if (span_is(field, "enabled")) {
        track->has_enabled = span_is(value, "false");
    } else if (span_is(field, "loop_wrap")) {
        track->has_loop_wrap = span_is(value, "false");
    } else if (span_is(field, "interp")) {
        double mode = clip_number(arena, value, -1);
        if (!(mode >= 0 && mode <= TRACK_INTERPOLATION_CUBIC_ANGLE))
            return false;
        track->interpolation = (TrackInterpolation)mode;
        track->has_interpolation = track->interpolation != TRACK_INTERPOLATION_LINEAR;
    } else if (span_is(field, "keys")) {
        /* Text of four times the budget cannot fit, and is not worth parsing. */
        const Literal *table =
            value.length / 4 < reading->budget ? literal_parse(arena, value, SIZE_MAX) : NULL;
        const Literal *update = table ? literal_get(table, "update") : NULL;
        track->has_update =
            update && update->integer >= 0 && update->integer <= TRACK_UPDATE_CAPTURE;
        if (track->has_update)
            track->update = (TrackUpdate)update->integer;
        return table && read_keys(reading, table, track);
    }
    return !span_is(field, "compressed_track");
}

bool clip_read_tracks(const ResourceFile *file, const Section *animation, size_t bytes,
                      TrackList *tracks)
{
    Reading reading = {file, file->call->arena, bytes};
    Track *track = NULL;
    /* As in the engine, a track starts with its type. */
    VEC_EACH (property, &animation->properties) {
        Span field = property->key;
        if (!span_is(span_take_until(&field, '/'), "tracks"))
            continue;
        span_take_until(&field, '/');
        if (span_is(field, "type")) {
            track = VEC_ADD(reading.arena, tracks);
            track->path = "";
            if (!read_type(literal_string(reading.arena, property->value), track))
                return false;
        } else if (!track || !read_field(&reading, field, property->value, track)) {
            return false;
        }
    }
    return true;
}

/* Adds the frame as a cell, if it is a whole one of the same sheet and size as those before it. */
static bool add_cell(Reading *reading, const Literal *texture, SpriteFrames *frames)
{
    const Section *cut = texture ? resource_file_referent(reading->file, texture->text) : NULL;
    if (!cut || cut->properties.count != 2)
        return false;
    const Section *sheet = resource_file_referent(reading->file, section_property(cut, "atlas"));
    const Literal *region = literal_parse(reading->arena, section_property(cut, "region"), 4);
    if (!sheet || !span_is(sheet->tag, "ext_resource") || !region)
        return false;
    const char *path = resource_file_external_path(reading->file, sheet);
    IntegerList cell = {0}, size = {0};
    for (size_t axis = 0; axis < 2; axis++) {
        double start = number_at(region, axis, -1), extent = number_at(region, axis + 2, 0);
        if (!(start >= 0 && extent >= 1 && start + extent <= INT16_MAX) || fmod(extent, 1) != 0 ||
            fmod(start, extent) != 0 ||
            (frames->cells.count && (int64_t)extent != frames->frame_size.items[axis]))
            return false;
        VEC_PUSH(reading->arena, &cell, (int64_t)(start / extent));
        VEC_PUSH(reading->arena, &size, (int64_t)extent);
    }
    if (frames->cells.count && !text_equal(path, frames->texture_path))
        return false;
    frames->texture_path = path;
    frames->frame_size = size;
    VEC_PUSH(reading->arena, &frames->cells, cell);
    return true;
}

SpriteFrames *clip_read_frames(const ResourceFile *file, const Literal *animation, size_t bytes)
{
    Reading reading = {file, file->call->arena, bytes};
    const Literal *list = literal_get(animation, "frames"),
                  *speed = literal_get(animation, "speed");
    if (!list || !speed || !spend(&reading, list->items.count * FRAME_BYTES))
        return NULL;
    SpriteFrames *frames = ARENA_NEW(reading.arena, SpriteFrames);
    bool from_sheet = list->items.count, even = true;
    VEC_EACH (frame, &list->items)
        from_sheet = from_sheet && add_cell(&reading, literal_get(frame, "texture"), frames);
    if (!from_sheet)
        *frames = (SpriteFrames){.has_textures = true};
    VEC_EACH (frame, &list->items) {
        const Literal *duration = literal_get(frame, "duration");
        VEC_PUSH(reading.arena, &frames->durations, duration ? duration->number : 1);
        even = even && (!duration || duration->number == 1);
        if (!from_sheet)
            VEC_PUSH(reading.arena, &frames->textures,
                     resource_of(&reading, literal_get(frame, "texture")));
    }
    if (even)
        frames->durations.count = 0;
    frames->has_fps = true;
    frames->fps = speed->number;
    return reading.budget ? frames : NULL;
}
