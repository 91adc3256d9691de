/* Prints the milliseconds to compare two 1920x1080 PNGs that differ all over, from their bytes, and
 * then those for libpng alone to decode them. */
#include <png.h>
#include <stdio.h>
#include <uv.h>

#include "base/png_codec.h"

enum {
    WIDTH = 1920,
    HEIGHT = 1080
};

/* Gradients with a little grain, which pack about as well as a rendered frame. */
static Span picture(Arena *arena, uint32_t grain)
{
    Image image = image_new(arena, WIDTH, HEIGHT);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * IMAGE_CHANNELS; i++) {
        size_t x = i / IMAGE_CHANNELS % WIDTH, y = i / IMAGE_CHANNELS / WIDTH,
               c = i % IMAGE_CHANNELS;
        grain = grain * 1664525 + 1013904223;
        image.pixels[i] = (uint8_t)(c == 3 ? UINT8_MAX : (x * c + y) / 16 + (grain >> 29 == 0));
    }
    return png_encode(arena, &image, true);
}

static double since(uint64_t began)
{
    return (double)(uv_hrtime() - began) / 1e6;
}

int main(void)
{
    CLEANUP(arena_free) Arena arena = {0};
    Span files[] = {picture(&arena, 1), picture(&arena, 2)};
    Image images[2];
    uint64_t began = uv_hrtime();
    for (size_t i = 0; i < 2; i++)
        png_decode(&arena, files[i], &images[i]);
    bool fine = image_compare(&images[0], &images[1], 0).changed_pixels;
    double compared = since(began);

    began = uv_hrtime();
    for (size_t i = 0; i < 2; i++) {
        png_image header = {.version = PNG_IMAGE_VERSION};
        png_image_begin_read_from_memory(&header, files[i].data, files[i].length);
        header.format = PNG_FORMAT_RGBA;
        fine &=
            png_image_finish_read(&header, NULL, image_new(&arena, WIDTH, HEIGHT).pixels, 0, NULL);
    }
    printf("%f %f\n", compared, since(began));
    return !fine;
}
