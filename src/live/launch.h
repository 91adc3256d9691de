/* Starts the call's project under our bridge. */
#pragma once

#include "live/game.h"
#include "live/survey.h"

typedef struct {
    /* NULL for the autoloads alone. */
    const char *scene;
    bool headless;
    int64_t seed;
    /* No person plays: it makes no sound, takes no real input and has a private user://. */
    bool unattended;
    bool copies_user_data;
    /* It takes the place of the game in the call's session. */
    bool in_session;
    /* "path:signal", to count from the start. */
    StringList signals;
    /* Further scripts for the bridge, by their paths in gdscript/. Each is made with new(game)
     * before the scene enters the tree. A node that one adds should have the meta "godot_mcp". */
    StringList extensions;
    /* NULL to have one made. */
    const Survey *survey;
} Launch;

/* NULL, with an error, if the project has none. */
const char *launch_main_scene(Call *call);
/* `game` is set once the engine has started, and may then be asked for its logs even after a
 * failure. On success it is frozen after its first frame. */
bool launch_game(Call *call, const Launch *launch, Game **game);
