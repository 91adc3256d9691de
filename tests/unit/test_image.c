#include "unit.h"

#include <png.h>

#include "base/png_codec.h"

enum {
    SIDE = 9
};

static uint8_t *pixel_at(const Image *image, size_t x, size_t y)
{
    return image->pixels + (y * image->width + x) * IMAGE_CHANNELS;
}

static Image filled(size_t width, size_t height, uint8_t level)
{
    Image image = image_new(&arena, width, height);
    memset(image.pixels, level, width * height * IMAGE_CHANNELS);
    return image;
}

static void collect(png_structp png, png_bytep bytes, size_t length)
{
    buffer_add(png_get_io_ptr(png), (Span){(const char *)bytes, length});
}

/* A white diagonal on black, in any of the format's layouts. */
static Span diagonal(int colour, int depth, int interlace)
{
    Buffer out = {.arena = &arena};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &out, collect, NULL);
    png_set_IHDR(png, info, SIDE, SIDE, depth, colour, interlace, 0, 0);
    if (colour == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{0, 0, 0}, {255, 255, 255}}, 2);
        png_set_tRNS(png, info, (png_byte[]){0}, 1, NULL);
    }
    /* As in Godot, this must change no value. */
    png_set_gAMA(png, info, 1.0);
    png_write_info(png, info);
    png_set_packing(png);
    size_t size = (size_t)png_get_channels(png, info) * (depth == 16 ? 2 : 1);
    int white = colour == PNG_COLOR_TYPE_PALETTE ? 1 : (1 << MIN_OF(depth, 8)) - 1;
    png_bytep rows[SIDE];
    for (size_t y = 0; y < SIDE; y++) {
        rows[y] = ARENA_ARRAY(&arena, png_byte, SIDE * size);
        memset(rows[y] + y * size, white, size);
    }
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return buffer_span(&out);
}

static void check_layout(int colour, int depth, int interlace)
{
    Image image;
    assert_null(png_decode(&arena, diagonal(colour, depth, interlace), &image));
    bool has_alpha = colour == PNG_COLOR_TYPE_PALETTE || (colour & PNG_COLOR_MASK_ALPHA);
    const char *black = has_alpha ? "\0\0\0\0" : "\0\0\0\xFF";
    for (size_t y = 0; y < SIDE; y++) {
        for (size_t x = 0; x < SIDE; x++)
            assert_memory_equal(pixel_at(&image, x, y), x == y ? "\xFF\xFF\xFF\xFF" : black, 4);
    }
}

TEST(every_layout_of_png_is_read)
{
    static const struct {
        int colour, least_depth, most_depth;
    } layouts[] = {
        {PNG_COLOR_TYPE_GRAY, 1, 16}, {PNG_COLOR_TYPE_PALETTE, 1, 8}, {PNG_COLOR_TYPE_GA, 8, 16},
        {PNG_COLOR_TYPE_RGB, 8, 16},  {PNG_COLOR_TYPE_RGBA, 8, 16},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        for (int depth = layouts[i].least_depth; depth <= layouts[i].most_depth; depth *= 2) {
            check_layout(layouts[i].colour, depth, PNG_INTERLACE_NONE);
            check_layout(layouts[i].colour, depth, PNG_INTERLACE_ADAM7);
        }
    }
}

TEST(a_damaged_or_huge_png_is_refused)
{
    Image image;
    Span whole = diagonal(PNG_COLOR_TYPE_RGB, 8, PNG_INTERLACE_NONE);
    size_t end_of_pixels = whole.length - strlen("size"
                                                 "IEND"
                                                 "hash");
    for (size_t length = 0; length < end_of_pixels; length++)
        assert_non_null(png_decode(&arena, (Span){whole.data, length}, &image));
    assert_contains(png_decode(&arena, span_of("GIF89a and so on"), &image), "Not a PNG");
    Image wide = filled(IMAGE_MAX_SIDE + 1, 1, 0);
    assert_contains(png_decode(&arena, png_encode(&arena, &wide, false), &image), "16384");
}

TEST(pixels_survive_encoding)
{
    uint8_t raw[7 * 5 * IMAGE_CHANNELS];
    for (size_t i = 0; i < sizeof raw; i++)
        raw[i] = (uint8_t)(i * 37);
    for (int variant = 0; variant < 4; variant++) {
        Image image = image_from_raw(&arena, raw, 7, 5, IMAGE_CHANNELS, variant & 1), back;
        assert_int_equal(pixel_at(&image, 0, 0)[3], variant & 1 ? raw[3] : 255);
        assert_null(png_decode(&arena, png_encode(&arena, &image, variant & 2), &back));
        assert_memory_equal(back.pixels, image.pixels, sizeof raw);
    }
    Image opaque = image_from_raw(&arena, (const uint8_t *)"abcdef", 2, 1, 3, true);
    assert_memory_equal(opaque.pixels, "abc\377def\377", 8);
}

TEST(shrinking_keeps_the_shape_and_takes_the_mean)
{
    Image image = filled(3, 3, 0);
    *pixel_at(&image, 1, 1) = 180;
    Image small = image_shrink(&arena, &image, 2);
    assert_int_equal(*pixel_at(&small, 0, 0), 20);
    assert_int_equal(*pixel_at(&small, 1, 1), 20);
    assert_ptr_equal(image_shrink(&arena, &image, 3).pixels, image.pixels);

    image = filled(1920, 1080, 255);
    small = image_shrink(&arena, &image, 333);
    Image white = filled(333, 187, 255);
    assert_int_equal(small.height, white.height);
    assert_int_equal(image_compare(&small, &white, 0).changed_pixels, 0);
    image = filled(1, IMAGE_MAX_SIDE, 77);
    small = image_shrink(&arena, &image, 2);
    assert_true(small.width == 1 && small.height == 2 && *small.pixels == 77);
}

TEST(a_comparison_counts_and_marks_what_is_past_the_tolerance)
{
    Image image = filled(8, 6, 100), other = filled(8, 6, 100);
    pixel_at(&other, 5, 1)[0] = 103;
    pixel_at(&other, 2, 4)[3] = 90;
    ImageDifference found = image_compare(&image, &other, 2);
    assert_true(found.changed_pixels == 2 && found.largest_delta == 10);
    assert_true(found.left == 2 && found.top == 1 && found.right == 6 && found.bottom == 5);
    assert_int_equal(image_compare(&image, &other, 3).changed_pixels, 1);
    Image marked = image_mark_changes(&arena, &image, &other, 3);
    assert_memory_equal(pixel_at(&marked, 2, 4), "\xFF\0\xFF\xFF", 4);
    assert_memory_equal(pixel_at(&marked, 5, 1), "\x32\x32\x32\xFF", 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(every_layout_of_png_is_read),
        RUN(a_damaged_or_huge_png_is_refused),
        RUN(pixels_survive_encoding),
        RUN(shrinking_keeps_the_shape_and_takes_the_mean),
        RUN(a_comparison_counts_and_marks_what_is_past_the_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
