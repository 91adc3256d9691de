/* Pictures in memory: scaling and comparing them. */
#pragma once

#include "base/text.h"

enum {
    IMAGE_CHANNELS = 4,
    IMAGE_MAX_SIDE = 16384,
};

/* Rows of 8-bit RGBA, from the top. */
typedef struct {
    size_t width;
    size_t height;
    uint8_t *pixels;
} Image;

typedef struct {
    size_t changed_pixels;
    int largest_delta;
    /* Around the changed pixels. The right and the bottom lie just outside. */
    size_t left, top, right, bottom;
} ImageDifference;

/* Its pixels are not set. */
Image image_new(Arena *arena, size_t width, size_t height);
/* From rows of 3 or 4 channels. */
Image image_from_raw(Arena *arena, const uint8_t *raw, size_t width, size_t height, size_t channels,
                     bool keep_alpha);
size_t image_longest_side(const Image *image);
/* The image itself if it is no larger. Each new pixel is the mean of the area that it covers. */
Image image_shrink(Arena *arena, const Image *image, size_t longest_side);

/* These take images of one size. A pixel has changed if a channel differs beyond the tolerance. */
ImageDifference image_compare(const Image *image, const Image *other, int tolerance);
/* Changed pixels are magenta, and the rest a dim grey of the first image. */
Image image_mark_changes(Arena *arena, const Image *image, const Image *other, int tolerance);
