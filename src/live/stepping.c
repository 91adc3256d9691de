#include "live/stepping.h"

#include <inttypes.h>

#include "base/hash.h"
#include "engine/diagnostic.h"
#include "generated/messages.h"

enum {
    PROGRESS_INTERVAL_MS = 1000,
    MOST_AWAITED_FRAMES = 100000,
    HASH_DIGITS = 16,
};

bool stepping_advance(Call *call, Game *game, AdvanceGameRequest request, AdvanceGameReply *done)
{
    *done = (AdvanceGameReply){0};
    int64_t wanted = request.frames;
    do {
        AdvanceGameReply slice;
        request.frames = wanted - done->frames;
        if (!call_continue(call, "running frames") ||
            !ask_advance_game(call, &game->channel, &request, &slice)) {
            game->frame_is_stale = true;
            return false;
        }
        game->frame = slice.frame;
        done->frames += slice.frames;
        done->reached = slice.reached;
        VEC_EACH (time, &slice.times)
            VEC_PUSH(call->arena, &done->times, *time);
        if (clock_ms() - MAX_OF(call->started_ms, call->progress_sent_ms) >= PROGRESS_INTERVAL_MS)
            call_progress(call, text_format(call->arena, "at frame %" PRId64, game->frame));
    } while (done->frames < wanted && !done->reached);
    return true;
}

bool stepping_ran_out(Call *call, const Game *game)
{
    return call->error_code == ERR_TIMEOUT && process_is_running(game->channel.process) &&
           call_recover(call);
}

/* An error ends the code as if it had returned null, and shows only in the log. */
static bool check_finished(Call *call, Game *game, int64_t since)
{
    DiagnosticList diagnostics = game_diagnostics(call, game, since);
    VEC_EACH (diagnostic, &diagnostics) {
        if (diagnostic->severity == SEVERITY_ERROR && text_equal(diagnostic->file, CHANNEL_CODE))
            return call_fail(call, ERR_SCRIPT_ERROR,
                             "%s; mend the code, of which the lines before have run",
                             diagnostic_describe(call->arena, diagnostic));
    }
    return true;
}

bool stepping_evaluate(Call *call, Game *game, const char *code, const char *node_path,
                       const char **value)
{
    int64_t since = game_log_cursor(game);
    RunCodeReply reply;
    if (!ask_run_code(call, &game->channel, &(RunCodeRequest){.code = code, .node_path = node_path},
                      &reply))
        return false;
    if (!reply.finished) {
        AdvanceGameRequest request = {
            .frames = MOST_AWAITED_FRAMES, .has_until_awaited = true, .until_awaited = true};
        AdvanceGameReply done;
        if (!stepping_advance(call, game, request, &done) ||
            !ask_run_code(call, &game->channel, &(RunCodeRequest){0}, &reply))
            return call_fail_within(call, "the code awaits");
    }
    *value = reply.value;
    if (text_equal(reply.value, "null") && !check_finished(call, game, since))
        return false;
    return reply.finished ||
           call_fail(call, ERR_LIMIT_EXCEEDED,
                     "the code still awaits after %d frames; await what will happen",
                     MOST_AWAITED_FRAMES);
}

const char *stepping_state(Call *call, Game *game)
{
    ReadStateReply reply;
    return ask_read_state(call, &game->channel, &(ReadStateRequest){0}, &reply) ? reply.state
                                                                                : NULL;
}

const char *stepping_state_hash(Arena *arena, const char *state)
{
    return span_copy(arena, (Span){hash_sha256(arena, span_of(state)), HASH_DIGITS});
}
