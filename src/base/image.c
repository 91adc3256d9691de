#include "base/image.h"

#include <stdlib.h>

enum {
    OPAQUE_ALPHA = 255,
    /* Weights add up to this. */
    WHOLE = 1 << 12,
};

Image image_new(Arena *arena, size_t width, size_t height)
{
    return (Image){width, height,
                   arena_alloc_uninitialised(arena, width * height * IMAGE_CHANNELS)};
}

Image image_from_raw(Arena *arena, const uint8_t *raw, size_t width, size_t height, size_t channels,
                     bool keep_alpha)
{
    Image image = image_new(arena, width, height);
    keep_alpha = keep_alpha && channels == IMAGE_CHANNELS;
    uint8_t *out = image.pixels;
    for (size_t i = width * height; i--; raw += channels, out += IMAGE_CHANNELS) {
        memcpy(out, raw, 3);
        out[3] = keep_alpha ? raw[3] : OPAQUE_ALPHA;
    }
    return image;
}

size_t image_longest_side(const Image *image)
{
    return MAX_OF(image->width, image->height);
}

/* The old rows or columns that a new one covers. */
typedef struct {
    size_t first;
    size_t count;
    uint16_t *weights;
} Cover;

static Cover *covers_of(Arena *arena, size_t from, size_t to)
{
    Cover *covers = ARENA_ARRAY(arena, Cover, to);
    for (size_t i = 0; i < to; i++) {
        /* Here an old pixel is `to` long and a new one `from`. */
        size_t start = i * from, first = start / to, count = (start + from - 1) / to + 1 - first;
        covers[i] = (Cover){first, count, ARENA_ARRAY(arena, uint16_t, count)};
        for (size_t j = 0, given = 0; j < count; j++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no image has a side of 0. */
            size_t reached = MIN_OF((first + j + 1) * to - start, from) * WHOLE / from;
            covers[i].weights[j] = (uint16_t)(reached - given);
            given = reached;
        }
    }
    return covers;
}

static void blend_rows(const Image *image, const Cover *cover, uint32_t *restrict sums)
{
    size_t length = image->width * IMAGE_CHANNELS;
    memset(sums, 0, length * sizeof *sums);
    for (size_t j = 0; j < cover->count; j++) {
        const uint8_t *restrict row = image->pixels + (cover->first + j) * length;
        uint16_t weight = cover->weights[j];
        for (size_t i = 0; i < length; i++)
            sums[i] += (uint32_t)row[i] * weight;
    }
}

static void blend_columns(const uint32_t *sums, const Cover *cover, uint8_t *pixel)
{
    uint32_t totals[IMAGE_CHANNELS] = {0};
    for (size_t j = 0; j < cover->count; j++) {
        for (size_t c = 0; c < IMAGE_CHANNELS; c++)
            totals[c] += sums[(cover->first + j) * IMAGE_CHANNELS + c] * cover->weights[j];
    }
    for (size_t c = 0; c < IMAGE_CHANNELS; c++)
        pixel[c] = (uint8_t)((totals[c] + WHOLE * WHOLE / 2) / (WHOLE * WHOLE));
}

Image image_shrink(Arena *arena, const Image *image, size_t longest_side)
{
    size_t longest = image_longest_side(image);
    if (longest <= longest_side)
        return *image;
    size_t width = (image->width * longest_side + longest / 2) / longest;
    size_t height = (image->height * longest_side + longest / 2) / longest;
    Image small = image_new(arena, MAX_OF(width, (size_t)1), MAX_OF(height, (size_t)1));

    CLEANUP(arena_free) Arena scratch = {0};
    const Cover *columns = covers_of(&scratch, image->width, small.width);
    const Cover *rows = covers_of(&scratch, image->height, small.height);
    uint32_t *sums = ARENA_ARRAY(&scratch, uint32_t, image->width * IMAGE_CHANNELS);
    for (size_t y = 0; y < small.height; y++) {
        blend_rows(image, &rows[y], sums);
        for (size_t x = 0; x < small.width; x++)
            blend_columns(sums, &columns[x], small.pixels + (y * small.width + x) * IMAGE_CHANNELS);
    }
    return small;
}

static int delta_of(const uint8_t *a, const uint8_t *b)
{
    int delta = 0;
    for (size_t c = 0; c < IMAGE_CHANNELS; c++)
        delta = MAX_OF(delta, abs(a[c] - b[c]));
    return delta;
}

ImageDifference image_compare(const Image *image, const Image *other, int tolerance)
{
    ImageDifference found = {.left = image->width, .top = image->height};
    size_t length = image->width * IMAGE_CHANNELS;
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *a = image->pixels + y * length, *b = other->pixels + y * length;
        if (memcmp(a, b, length) == 0)
            continue;
        for (size_t x = 0; x < image->width; x++) {
            int delta = delta_of(a + x * IMAGE_CHANNELS, b + x * IMAGE_CHANNELS);
            found.largest_delta = MAX_OF(found.largest_delta, delta);
            if (delta <= tolerance)
                continue;
            found.changed_pixels++;
            found.left = MIN_OF(found.left, x);
            found.top = MIN_OF(found.top, y);
            found.right = MAX_OF(found.right, x + 1);
            found.bottom = y + 1;
        }
    }
    return found;
}

Image image_mark_changes(Arena *arena, const Image *image, const Image *other, int tolerance)
{
    static const uint8_t magenta[IMAGE_CHANNELS] = {255, 0, 255, OPAQUE_ALPHA};
    Image marked = image_new(arena, image->width, image->height);
    for (size_t i = 0; i < image->width * image->height * IMAGE_CHANNELS; i += IMAGE_CHANNELS) {
        const uint8_t *pixel = image->pixels + i;
        uint8_t dim = (uint8_t)((pixel[0] + pixel[1] + pixel[2]) / 6);
        const uint8_t grey[IMAGE_CHANNELS] = {dim, dim, dim, OPAQUE_ALPHA};
        memcpy(marked.pixels + i, delta_of(pixel, other->pixels + i) > tolerance ? magenta : grey,
               IMAGE_CHANNELS);
    }
    return marked;
}
