#include "base/png_codec.h"

#include <png.h>
#include <stdlib.h>

enum {
    FAST_LEVEL = 1,
    COMPACT_LEVEL = 6,
};

typedef struct {
    Arena *arena;
    Span rest;
    const char *problem;
} Reading;

static void on_error(png_structp png, png_const_charp message)
{
    Reading *reading = png_get_error_ptr(png);
    reading->problem = text_copy(reading->arena, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep into, size_t length)
{
    Reading *reading = png_get_io_ptr(png);
    if (length > reading->rest.length)
        png_error(png, "it ends too early");
    memcpy(into, reading->rest.data, length);
    reading->rest = span_from(reading->rest, length);
}

static void read_image(png_structp png, png_infop info, Reading *reading, Image *image)
{
    if (setjmp(png_jmpbuf(png)))
        return;
    png_set_read_fn(png, reading, read_bytes);
    png_read_info(png, info);
    size_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (MAX_OF(width, height) > IMAGE_MAX_SIDE)
        png_error(png, "a side is longer than 16384 pixels");
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *image = image_new(reading->arena, width, height);
    while (passes--) {
        for (size_t y = 0; y < height; y++)
            png_read_row(png, image->pixels + y * width * IMAGE_CHANNELS, NULL);
    }
}

const char *png_decode(Arena *arena, Span file, Image *image)
{
    Reading reading = {arena, file, NULL};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info)
        abort();
    read_image(png, info, &reading, image);
    png_destroy_read_struct(&png, &info, NULL);
    return reading.problem;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t length)
{
    buffer_add(png_get_io_ptr(png), (Span){(const char *)bytes, length});
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static bool is_opaque(const Image *image)
{
    uint8_t all = UINT8_MAX;
    for (size_t i = 0; i < image->width * image->height; i++)
        all &= image->pixels[i * IMAGE_CHANNELS + 3];
    return all == UINT8_MAX;
}

/* Only a lack of memory can fail here, at which libpng aborts as the arena does. */
Span png_encode(Arena *arena, const Image *image, bool compact)
{
    Buffer out = {.arena = arena};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        abort();
    bool opaque = is_opaque(image);
    png_set_write_fn(png, &out, write_bytes, flush_nothing);
    png_set_compression_level(png, compact ? COMPACT_LEVEL : FAST_LEVEL);
    png_set_filter(png, 0, compact ? PNG_ALL_FILTERS : PNG_FILTER_UP);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (opaque)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < image->height; y++)
        png_write_row(png, image->pixels + y * image->width * IMAGE_CHANNELS);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return buffer_span(&out);
}
