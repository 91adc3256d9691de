#include "live/capture.h"

#include <math.h>

#include "base/png_codec.h"
#include "generated/messages.h"
#include "project/source.h"

/* A picture's bytes fall a little more slowly than its area. */
#define SHRINK_MARGIN 0.92

bool capture_frame(Call *call, Game *game, Arena *arena, Image *frame)
{
    if (game->headless)
        return call_fail(call, ERR_NO_DISPLAY,
                         "a headless game draws nothing; start it again without headless");
    GrabFrameReply reply;
    if (!ask_grab_frame(call, &game->channel, &(GrabFrameRequest){0}, &reply))
        return false;
    CLEANUP(arena_free) Arena scratch = {0};
    Span raw;
    int error = file_read(&scratch, reply.file, &raw);
    file_remove(reply.file);
    size_t width = (size_t)reply.width, height = (size_t)reply.height,
           channels = (size_t)reply.channels;
    if (error || raw.length != width * height * channels)
        return call_fail(call, ERR_IO_ERROR,
                         "the frame did not arrive whole in %s; point TMPDIR at a folder with room",
                         reply.file);
    *frame = image_from_raw(arena, (const uint8_t *)raw.data, width, height, channels,
                            reply.transparent);
    return true;
}

size_t capture_attach(Call *call, const Image *image, size_t longest_side, size_t most_bytes)
{
    if (call->keeps_images_whole)
        longest_side = most_bytes = SIZE_MAX;
    for (;;) {
        CLEANUP(arena_free) Arena scratch = {0};
        Image shown = image_shrink(&scratch, image, longest_side);
        Span png = png_encode(&scratch, &shown, false);
        longest_side = image_longest_side(&shown);
        if (png.length <= most_bytes) {
            VEC_PUSH(call->arena, &call->images, (Span){span_copy(call->arena, png), png.length});
            return longest_side;
        }
        double factor = sqrt((double)most_bytes / (double)png.length) * SHRINK_MARGIN;
        longest_side = (size_t)((double)longest_side * factor) + 1;
    }
}

bool capture_save(Call *call, const char *path, bool overwrite, Span content)
{
    CLEANUP(project_unlock) ProjectLock lock = {0};
    Source source;
    return project_lock(call, &lock) && source_claim(call, path, overwrite, &source) &&
           ((source.exists && span_equal(source.content, content)) ||
            source_replace(call, &source, content));
}
