/* Looking at a game that is under control, without moving it. */
#include "generated/handlers.h"
#include "generated/messages.h"
#include "live/game.h"
#include "tools/page.h"

enum {
    PROPERTIES_BYTES = 30000,
    LEAST_VALUE_BYTES = 400,
};

bool tool_get_runtime_tree(Call *call, const GetRuntimeTreeArgs *args, GetRuntimeTreeResult *result)
{
    Game *game = game_of_session(call);
    ReadTreeRequest request = {args->node_path, args->class_, args->group,
                               args->max_depth, args->offset, args->max_nodes + 1};
    ReadTreeReply reply;
    if (!game || !ask_read_tree(call, &game->channel, &request, &reply))
        return false;
    Page page = page_start(0, args->max_nodes);
    VEC_EACH (node, &reply.nodes) {
        if (page_reaches(&page) &&
            page_takes(&page, json_size(runtime_node_encode(call->arena, node))))
            VEC_PUSH(call->arena, &result->nodes, *node);
    }
    result->truncated = page.truncated || reply.deeper;
    result->has_next_offset = page.truncated;
    result->next_offset = args->offset + page_next_offset(&page);
    result->game_state = game_state(game);
    return true;
}

bool tool_get_ui_elements(Call *call, const GetUiElementsArgs *args, GetUiElementsResult *result)
{
    Game *game = game_of_session(call);
    if (!game)
        return false;
    ReadUiRequest request = {args->node_path, game->picture_size, args->offset, args->limit + 1};
    ReadUiReply reply;
    if (!ask_read_ui(call, &game->channel, &request, &reply))
        return false;
    Page page = page_start(0, args->limit);
    VEC_EACH (element, &reply.elements) {
        if (page_reaches(&page) &&
            page_takes(&page, json_size(ui_element_encode(call->arena, element))))
            VEC_PUSH(call->arena, &result->elements, *element);
    }
    result->truncated = result->has_next_offset = page.truncated;
    result->next_offset = args->offset + page_next_offset(&page);
    result->game_state = game_state(game);
    return true;
}

bool tool_get_node_properties(Call *call, const GetNodePropertiesArgs *args,
                              GetNodePropertiesResult *result)
{
    Game *game = game_of_session(call);
    ReadPropertiesRequest request = {.node_path = args->node_path, .properties = args->properties};
    ReadPropertiesReply reply;
    if (!game || !ask_read_properties(call, &game->channel, &request, &reply))
        return false;
    VEC_EACH (property, &reply.properties) {
        size_t share = MAX_OF(PROPERTIES_BYTES / reply.properties.count, (size_t)LEAST_VALUE_BYTES);
        property->value.value = game_value(call, json_text(property->value.value), share);
    }
    *result = (GetNodePropertiesResult){reply.node_path, reply.properties,
                                        .game_state = game_state(game)};
    return true;
}

bool tool_get_performance_monitors(Call *call, const GetPerformanceMonitorsArgs *args,
                                   GetPerformanceMonitorsResult *result)
{
    (void)args;
    Game *game = game_of_session(call);
    ReadMonitorsReply reply;
    if (!game || !ask_read_monitors(call, &game->channel, &(ReadMonitorsRequest){0}, &reply))
        return false;
    *result = (GetPerformanceMonitorsResult){reply.monitors, reply.moment.sampled_at_ms,
                                             .game_state = game_state(game)};
    return true;
}
