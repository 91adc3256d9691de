/* A game's frames as images, as parts of a result and as files. */
#pragma once

#include "base/image.h"
#include "live/game.h"

enum {
    /* For all the images of a result, which in base64 and with its text stays under 1 MB. */
    CAPTURE_RESULT_BYTES = 700000,
};

/* Draws the current frame. Its pixels go into the given arena. */
bool capture_frame(Call *call, Game *game, Arena *arena, Image *frame);
/* Adds the image to the result, scaled to fit both limits, and gives its longest side then. */
size_t capture_attach(Call *call, const Image *image, size_t longest_side, size_t most_bytes);
/* Saves a whole file in the call's project, under its lock. */
bool capture_save(Call *call, const char *path, bool overwrite, Span content);
