#include "live/scenario.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "project/paths.h"
#include "project/source.h"

enum {
    MOST_FRAMES_IN_STEP = 1000000,
};

bool scenario_read(Call *call, const char *path, Scenario *scenario)
{
    Source source;
    if (!source_read(call, path, &source))
        return false;
    const char *problem;
    const Json *json = json_parse(call->arena, utf8_without_bom(source.content), &problem);
    if (!json)
        return call_fail(call, ERR_PARSE_ERROR, "%s: %s; mend its JSON", path, problem);
    const Json *format = json_get(json, "format");
    if (json_is_numeric(format) && json_as_number(format) > SCENARIO_FORMAT)
        return call_fail(call, ERR_UNSUPPORTED, "%s has a newer format than %d; update godot-mcp",
                         path, SCENARIO_FORMAT);
    Decoder decoder = {.arena = call->arena, .lenient = true};
    if (!scenario_decode(&decoder, json, scenario))
        return call_fail(call, ERR_INVALID_ARGUMENT, "%s: %s", path, decode_failure(&decoder));
    VEC_EACH (named, &decoder.paths) {
        *named->value = project_resolve(call, *named->value, named->kind, named->extensions);
        if (!*named->value)
            return call_fail_within(call, "in %s", path);
    }
    return true;
}

Span scenario_write(Arena *arena, const Scenario *scenario)
{
    Buffer out = {.arena = arena};
    const Json *json = scenario_encode(arena, scenario), *steps = json_get(json, "steps");
    buffer_add_text(&out, "{\n");
    VEC_EACH (member, &json->members) {
        if (member->value != steps)
            buffer_format(&out, "  \"%s\": %s,\n", member->key,
                          json_serialise(arena, member->value));
    }
    buffer_add_text(&out, "  \"steps\": [");
    VEC_EACH (step, &steps->members) {
        buffer_add_text(&out, step == steps->members.items ? "\n    " : ",\n    ");
        json_write(&out, step->value);
    }
    buffer_add_text(&out, "\n  ]\n}\n");
    return buffer_span(&out);
}

bool scenario_fits_result(Arena *arena, const Scenario *scenario)
{
    return json_size(scenario_encode(arena, scenario)) <= SCENARIO_RESULT_BYTES;
}

Scenario *scenario_for(Arena *arena, const Game *game)
{
    Scenario *scenario = ARENA_NEW(arena, Scenario);
    scenario->format = SCENARIO_FORMAT;
    scenario->playtest_options = (PlaytestOptions){
        .scene_path = text_copy(arena, game->scene),
        .has_headless = true,
        .headless = game->headless,
        .has_seed = true,
        .seed = game->seed,
    };
    return scenario;
}

Step scenario_input_step(Arena *arena, const Json *event)
{
    Json *json = json_object(arena);
    json_put(arena, json, "op", json_string(arena, step_op_names[STEP_OP_INPUT]));
    json_put(arena, json, "event", event);
    Step step;
    if (!step_decode(&(Decoder){.arena = arena}, json, &step))
        abort();
    return step;
}

void scenario_add_frames(Arena *arena, StepList *steps, int64_t frames)
{
    while (frames > 0) {
        int64_t part = MIN_OF(frames, MOST_FRAMES_IN_STEP);
        Step *last = steps->count ? &steps->items[steps->count - 1] : NULL;
        if (!last || last->op != STEP_OP_INPUT || last->has_frames) {
            last = VEC_ADD(arena, steps);
            last->op = STEP_OP_FRAMES;
        }
        last->has_frames = true;
        last->frames = part;
        frames -= part;
    }
}
