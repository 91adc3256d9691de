#include "live/game.h"

#include <stdlib.h>

#include "engine/diagnostic.h"
#include "engine/session.h"
#include "format/value.h"
#include "generated/messages.h"

#define NS_PER_SECOND INT64_C(1000000000)
/* How often a frozen window is attended to, once no call has used the game for as long. */
#define IDLE_NS (NS_PER_SECOND / 10)
/* A game that is further behind than this slows down rather than catching up. */
#define LONGEST_LAG_NS NS_PER_SECOND

typedef struct Shared Shared;
struct Shared {
    Game game;
    /* Guarded by the mutex. */
    Shared *next;
    size_t references;
    size_t waiting_calls;
    bool held;
    uint64_t held_since_ms;
    int64_t released_ns;
    uv_cond_t released;
    /* Calls wake the clock only to change its pace. */
    uv_cond_t pace_changed;
    bool was_paused;

    /* The clock's own: when the next frame is due, or 0 after a pause. */
    int64_t due_ns;
};

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t mutex;
static Shared *kept_games;

static void initialise(void)
{
    uv_mutex_init(&mutex);
}

static int64_t now_ns(void)
{
    return (int64_t)uv_hrtime();
}

static void drop(void *resource)
{
    Shared *shared = resource;
    uv_mutex_lock(&mutex);
    bool is_last = --shared->references == 0;
    uv_mutex_unlock(&mutex);
    if (!is_last)
        return;
    channel_close(&shared->game.channel);
    uv_cond_destroy(&shared->released);
    uv_cond_destroy(&shared->pace_changed);
    free(shared);
}

static void let_go(void *resource)
{
    Shared *shared = resource;
    LOCK_SCOPE(&mutex);
    shared->held = false;
    shared->released_ns = now_ns();
    uv_cond_broadcast(&shared->released);
    if (!shared->game.paused || !shared->was_paused)
        uv_cond_signal(&shared->pace_changed);
    shared->was_paused = shared->game.paused;
}

Game *game_new(Call *call)
{
    uv_once(&once, initialise);
    Shared *shared = heap_alloc(sizeof *shared);
    shared->references = 1;
    shared->held = true;
    uv_cond_init(&shared->released);
    uv_cond_init(&shared->pace_changed);
    call_defer(call, drop, shared);
    call_defer(call, let_go, shared);
    return &shared->game;
}

/* Takes hold of the game once it has something to do, or gives false after a while. */
static bool await_turn(Shared *shared)
{
    LOCK_SCOPE(&mutex);
    int64_t wait = IDLE_NS;
    if (!shared->held && !shared->waiting_calls) {
        if (shared->game.paused)
            shared->due_ns = 0;
        wait = (shared->game.paused ? shared->released_ns + IDLE_NS : shared->due_ns) - now_ns();
    }
    if (wait > 0) {
        (void)uv_cond_timedwait(&shared->pace_changed, &mutex, (uint64_t)wait);
        return false;
    }
    shared->held = true;
    shared->held_since_ms = clock_ms();
    return true;
}

static void grant_frames(Call *call, Shared *shared)
{
    Game *game = &shared->game;
    int64_t now = now_ns(), period = NS_PER_SECOND / game->ticks_per_second;
    shared->due_ns = shared->due_ns ? MAX_OF(shared->due_ns, now - LONGEST_LAG_NS) : now;
    AdvanceGameRequest request = {.frames = (now - shared->due_ns) / period + 1, .real_time = true};
    AdvanceGameReply reply = {.frames = request.frames, .frame = game->frame};
    ask_advance_game(call, &game->channel, &request, &reply);
    shared->due_ns += reply.frames * period;
    game->frame = reply.frame;
}

static void take_turn(Shared *shared)
{
    CLEANUP(arena_free) Arena arena = {0};
    CLEANUP(call_end) Call call;
    call_begin(&call, &arena);
    /* It is for a call that waits on the game to find that it hangs. */
    call.deadline_ms = UINT64_MAX;
    Game *game = &shared->game;
    if (!game->paused)
        grant_frames(&call, shared);
    else if (!game->headless && !game->private_display)
        ask_idle_game(&call, &game->channel, &(IdleGameRequest){0}, &(IdleGameReply){0});
    let_go(shared);
}

static void unlist(Shared *shared)
{
    LOCK_SCOPE(&mutex);
    Shared **link = &kept_games;
    while (*link != shared)
        link = &(*link)->next;
    *link = shared->next;
}

static void keep_time(void *resource)
{
    Shared *shared = resource;
    while (process_is_running(shared->game.channel.process)) {
        if (await_turn(shared))
            take_turn(shared);
    }
    unlist(shared);
    drop(shared);
}

/* libuv can detach a thread only from 1.50 on, so each clock is joined by the next to start. */
typedef struct Clock Clock;
struct Clock {
    Clock *next;
    uv_thread_t thread;
    Shared *shared;
    atomic_bool finished;
};

static Clock *clocks;

static void run_clock(void *resource)
{
    Clock *clock = resource;
    keep_time(clock->shared);
    atomic_store(&clock->finished, true);
}

static void join_finished_clocks(void)
{
    for (Clock **link = &clocks, *clock; (clock = *link);) {
        if (!atomic_load(&clock->finished)) {
            link = &clock->next;
            continue;
        }
        *link = clock->next;
        uv_thread_join(&clock->thread);
        free(clock);
    }
}

void game_keep(Game *game)
{
    Shared *shared = (Shared *)game;
    LOCK_SCOPE(&mutex);
    join_finished_clocks();
    shared->references++;
    shared->next = kept_games;
    kept_games = shared;
    Clock *clock = heap_alloc(sizeof *clock);
    clock->shared = shared;
    clock->next = clocks;
    clocks = clock;
    if (uv_thread_create(&clock->thread, run_clock, clock))
        abort();
}

static Shared *find(Call *call, const Process *process)
{
    uv_once(&once, initialise);
    LOCK_SCOPE(&mutex);
    for (Shared *shared = kept_games; shared; shared = shared->next) {
        if (shared->game.channel.process == process) {
            shared->references++;
            call_defer(call, drop, shared);
            return shared;
        }
    }
    return NULL;
}

/* Only the clock can be holding it, since the calls of a session take turns. */
static bool take_hold(Call *call, Shared *shared)
{
    uint64_t deadline = call->deadline_ms;
    LOCK_SCOPE(&mutex);
    call->deadline_ms = MAX_OF(deadline, shared->held_since_ms + shared->game.channel.patience_ms);
    shared->waiting_calls++;
    while (shared->held && call_wait(call, &shared->released, &mutex, "waiting for the game"))
        continue;
    shared->waiting_calls--;
    call->deadline_ms = deadline;
    if (shared->held)
        return false;
    shared->held = true;
    call_defer(call, let_go, shared);
    return true;
}

static bool count_frames(Call *call, Game *game)
{
    AdvanceGameReply reply;
    if (!ask_advance_game(call, &game->channel, &(AdvanceGameRequest){0}, &reply))
        return false;
    game->frame = reply.frame;
    game->frame_is_stale = false;
    return true;
}

Game *game_of_session(Call *call)
{
    Process *process = session_process(call, SLOT_GAME);
    Shared *shared = process ? find(call, process) : NULL;
    if (shared && !take_hold(call, shared)) {
        if (call->error_code == ERR_TIMEOUT)
            channel_end_hung(call, &shared->game.channel);
        return NULL;
    }
    bool ended = process && !process_is_running(process);
    if (shared && !ended)
        return !shared->game.frame_is_stale || count_frames(call, &shared->game) ? &shared->game
                                                                                 : NULL;
    if (ended)
        call_set_error(call, ERR_NOT_RUNNING, "the game has ended; call start_debug_session. %s",
                       process_obituary(call->arena, process));
    else
        call_set_error(call, ERR_NOT_RUNNING, "%s; call start_debug_session first",
                       process ? "this session's game is not under control" : "there is no game");
    return NULL;
}

GameState game_state(const Game *game)
{
    return (GameState){.paused = game->paused, .frame = game->frame};
}

const Json *game_value(Call *call, const char *literal, size_t most_bytes)
{
    ValueReader reader = {.arena = call->arena, .budget = most_bytes};
    return value_read(&reader, span_of(literal ? literal : "null"));
}

int64_t game_log_cursor(const Game *game)
{
    return process_log_cursor(game->channel.process);
}

DiagnosticList game_diagnostics(Call *call, Game *game, int64_t since)
{
    DiagnosticList all = channel_diagnostics(call, &game->channel, since), meant = {0};
    VEC_EACH (diagnostic, &all) {
        if (!diagnostic->noise)
            VEC_PUSH(call->arena, &meant, *diagnostic);
    }
    return meant;
}

const char *game_first_error(Call *call, Game *game, int64_t since)
{
    DiagnosticList diagnostics = game_diagnostics(call, game, since);
    VEC_EACH (diagnostic, &diagnostics) {
        if (diagnostic->severity == SEVERITY_ERROR)
            return diagnostic_describe(call->arena, diagnostic);
    }
    return NULL;
}
