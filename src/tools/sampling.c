/* Measuring a game while stepping it. */
#include "generated/handlers.h"
#include "generated/messages.h"
#include "live/profile.h"
#include "live/stepping.h"
#include "live/summary.h"

enum {
    VALUE_BYTES = 2000,
    MOST_SLOW_FRAMES = 5,
};

typedef bool (*Sampler)(Call *call, Game *game, const void *args, Sample *sample, Sampled *result);

static void summarise(Arena *arena, Sampled *result)
{
    const Json *first = result->samples.items[0].values;
    VEC_EACH (named, &first->members) {
        Json *values = json_array(arena);
        VEC_EACH (sample, &result->samples)
            json_push(arena, values, json_get(sample->values, named->key));
        __typeof__(result->summaries.items) entry = VEC_ADD(arena, &result->summaries);
        entry->key = named->key;
        entry->value = summary_of(arena, values);
    }
}

static bool sample(Call *call, const Sampling *options, Sampler sampler, const void *args,
                   Sampled *result)
{
    call_set_timeout(call, options->timeout_ms);
    Game *game = game_of_session(call);
    if (!game)
        return false;
    game->paused = true;
    AdvanceGameRequest interval = {.frames = options->interval_frames,
                                   .physics = options->kind == FRAME_KIND_PHYSICS};
    while (!result->timed_out) {
        if (!sampler(call, game, args, VEC_ADD(call->arena, &result->samples), result))
            return false;
        if (++result->sample_count == options->samples)
            break;
        AdvanceGameReply done;
        result->has_timed_out = result->timed_out = !stepping_advance(call, game, interval, &done);
        if (result->timed_out && !stepping_ran_out(call, game))
            return false;
        result->advanced_frames += done.frames;
    }
    summarise(call->arena, result);
    result->interval_frames = options->interval_frames;
    result->kind = frame_kind_names[options->kind];
    result->game_state = game_state(game);
    return true;
}

static bool is_wanted(const SamplePerformanceArgs *args, MonitorName name)
{
    VEC_EACH (wanted, &args->monitors) {
        if (*wanted == name)
            return true;
    }
    return !args->monitors.count;
}

static bool sample_monitors(Call *call, Game *game, const void *args, Sample *sample,
                            Sampled *result)
{
    ReadMonitorsReply reply;
    if (!ask_read_monitors(call, &game->channel, &(ReadMonitorsRequest){0}, &reply))
        return false;
    Json *values = json_object(call->arena);
    result->metrics.count = 0;
    VEC_EACH (monitor, &reply.monitors) {
        if (!is_wanted(args, monitor->name))
            continue;
        const char *name = monitor_name_names[monitor->name];
        json_put(call->arena, values, name,
                 monitor->available ? json_number(call->arena, monitor->value) : json_null());
        VEC_PUSH(call->arena, &result->metrics, (Metric){name, monitor->unit, monitor->available});
    }
    *sample = (Sample){values, reply.moment};
    return true;
}

bool tool_sample_performance(Call *call, const SamplePerformanceArgs *args,
                             SamplePerformanceResult *result)
{
    result->sampled.source = "performance";
    return sample(call, &args->sampling, sample_monitors, args, &result->sampled);
}

static bool sample_properties(Call *call, Game *game, const void *given, Sample *sample,
                              Sampled *result)
{
    (void)result;
    const SampleNodePropertiesArgs *args = given;
    ReadPropertiesRequest request = {.node_path = args->node_path, .properties = args->properties};
    ReadPropertiesReply reply;
    if (!ask_read_properties(call, &game->channel, &request, &reply))
        return false;
    Json *values = json_object(call->arena);
    VEC_EACH (property, &reply.properties)
        json_put(call->arena, values, property->key,
                 game_value(call, json_text(property->value.value), VALUE_BYTES));
    *sample = (Sample){values, reply.moment};
    return true;
}

bool tool_sample_node_properties(Call *call, const SampleNodePropertiesArgs *args,
                                 SampleNodePropertiesResult *result)
{
    result->node_path = args->node_path;
    result->sampled.source = "properties";
    return sample(call, &args->sampling, sample_properties, args, &result->sampled);
}

static int compare_by_time(const void *a, const void *b)
{
    const SlowFrame *left = a, *right = b;
    return (left->ms < right->ms) - (left->ms > right->ms);
}

bool tool_profile_scripts(Call *call, const ProfileScriptsArgs *args, ProfileScriptsResult *result)
{
    call_set_timeout(call, args->timeout_ms);
    Game *game = game_of_session(call);
    if (!game)
        return false;
    game->paused = true;
    AdvanceGameReply done;
    if (!profile_frames(call, game, args->frames, &done, &result->functions))
        return false;
    result->frames = done.frames;
    result->has_timed_out = result->timed_out = done.frames < args->frames;
    result->truncated = result->functions.count > (size_t)args->limit;
    result->functions.count = MIN_OF(result->functions.count, (size_t)args->limit);
    VEC_SORT(&done.times, compare_by_time);
    result->slowest_frames = done.times;
    result->slowest_frames.count = MIN_OF(done.times.count, (size_t)MOST_SLOW_FRAMES);
    result->game_state = game_state(game);
    return true;
}
