/* A game that runs under our bridge. It moves only when it is granted frames: by the call that
 * holds it or, in a debug session, by a thread that follows the wall clock. */
#pragma once

#include "engine/channel.h"
#include "generated/types.h"

enum {
    /* The longest side of a screenshot, unless another is asked for. */
    GAME_PICTURE_SIZE = 1280,
};

/* The fields are for the call that holds the game. */
typedef struct {
    Channel channel;
    const char *root;
    const char *scene;
    bool headless;
    bool private_display;
    int64_t seed;
    int64_t ticks_per_second;
    /* How many frames have ended. */
    int64_t frame;
    /* Stepping was cut short, so more may have ended. */
    bool frame_is_stale;
    bool paused;
    /* The longest side of the screenshot that input's coordinates refer to. */
    int64_t picture_size;
} Game;

/* It is the call's, and ends with the call unless game_keep is called. */
Game *game_new(Call *call);
/* Lets it run on after the call, for game_of_session to find. */
void game_keep(Game *game);
/* The session's game, held between two frames for the rest of the call. NULL on failure. */
Game *game_of_session(Call *call);

GameState game_state(const Game *game);
/* A Value from a literal of the engine's, in about that many bytes of JSON. */
const Json *game_value(Call *call, const char *literal, size_t most_bytes);
int64_t game_log_cursor(const Game *game);
/* Those since the cursor, but for the engine's own notices. */
DiagnosticList game_diagnostics(Call *call, Game *game, int64_t since);
/* The first error since the cursor, described. NULL if there is none. */
const char *game_first_error(Call *call, Game *game, int64_t since);
