#include "engine/diagnostic.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/utf8.h"

enum {
    LONGEST_MESSAGE = 1000,
    MOST_FRAMES = 12,
};

static const struct {
    const char *prefix;
    Severity severity;
} openers[] = {
    {"SCRIPT ERROR", SEVERITY_ERROR},
    {"SHADER ERROR", SEVERITY_ERROR},
    {"USER SCRIPT ERROR", SEVERITY_ERROR},
    {"USER ERROR", SEVERITY_ERROR},
    {"ERROR", SEVERITY_ERROR},
    {"Error", SEVERITY_ERROR},
    {"Parse Error", SEVERITY_ERROR},
    {"Failed to", SEVERITY_ERROR},
    {"USER WARNING", SEVERITY_WARNING},
    {"WARNING", SEVERITY_WARNING},
    {"Warning", SEVERITY_WARNING},
};

/* What the engine says of its own shutdown, or of falling back to another driver. */
static const char *const noise[] = {
    "leaked at exit",
    "still in use at exit",
    "Pages in use exist at exit",
    "were leaked",
    "was leaked",
    "shaders of type",
    "(drivers/alsa/",
    "(drivers/pulseaudio/",
    "(drivers/gles3/storage/utilities.cpp",
    "(drivers/vulkan/rendering_context_driver_vulkan.cpp",
    "All audio drivers failed",
    "Could not set V-Sync mode",
    "switching to OpenGL",
    "Started the engine as `root`",
};

static bool is_noise(Span line)
{
    for (size_t i = 0; i < COUNT_OF(noise); i++) {
        if (span_find(line, noise[i]))
            return true;
    }
    return false;
}

/* Reads "path:line" from the start of the text. */
static bool read_location(Arena *arena, const char *text, Diagnostic *diagnostic)
{
    for (const char *at = text; *at && *at != '"' && *at != '\''; at++) {
        if (*at == ':' && at > text && at[-1] != ':' && is_digit(at[1])) {
            diagnostic->file = span_copy(arena, span_between(text, at));
            diagnostic->line = strtoll(at + 1, NULL, 10);
            return diagnostic->has_line = true;
        }
    }
    return false;
}

/* The engine's own sources have relative paths, and are passed over. */
static void find_location(Arena *arena, const char *line, Diagnostic *diagnostic)
{
    /* A shader's error has a line, but no file. */
    const char *bare = strstr(line, " (:");
    if (bare && text_starts_with(line, "at:") && !diagnostic->has_line) {
        diagnostic->line = strtoll(bare + strlen(" (:"), NULL, 10);
        diagnostic->has_line = true;
    }
    for (const char *at = line; *at && !diagnostic->has_line; at++) {
        bool starts_word = at == line || strchr(" ('\"", at[-1]);
        if (starts_word && (text_starts_with(at, "res://") || path_is_absolute(at)))
            read_location(arena, at, diagnostic);
    }
}

bool diagnostic_begin(Arena *arena, Span line, Diagnostic *diagnostic)
{
    line = span_trim(line);
    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        size_t length = strlen(openers[i].prefix);
        if (!span_starts_with(line, openers[i].prefix) ||
            (length < line.length && line.data[length] != ':' && line.data[length] != ' '))
            continue;
        bool labelled = length < line.length && line.data[length] == ':';
        Span message = labelled ? span_trim(span_from(line, length + 1)) : line;
        *diagnostic = (Diagnostic){
            .severity = openers[i].severity,
            .message = utf8_abbreviate(arena, span_copy(arena, message), LONGEST_MESSAGE),
            .count = 1,
        };
        diagnostic->has_noise = diagnostic->noise = is_noise(line);
        find_location(arena, diagnostic->message, diagnostic);
        return true;
    }
    return false;
}

bool diagnostic_continue(Arena *arena, Span line, Diagnostic *diagnostic)
{
    if (!line.length || !is_blank(line.data[0]))
        return false;
    line = span_trim(line);
    bool is_frame = line.length > 1 && line.data[0] == '[' && is_digit(line.data[1]);
    if (!is_frame && !span_starts_with(line, "at:"))
        return span_find(line, "backtrace (most recent call first)");
    const char *text = span_copy(arena, line);
    find_location(arena, text, diagnostic);
    if (is_frame && diagnostic->backtrace.count < MOST_FRAMES)
        VEC_PUSH(arena, &diagnostic->backtrace, text);
    if (!is_frame && is_noise(line))
        diagnostic->has_noise = diagnostic->noise = true;
    /* A script that pushes an error means it, whatever its words. */
    if (is_frame)
        diagnostic->has_noise = diagnostic->noise = false;
    return true;
}

Diagnostic diagnostic_copy(Arena *arena, const Diagnostic *diagnostic)
{
    Diagnostic copy = *diagnostic;
    copy.message = text_copy(arena, diagnostic->message);
    copy.file = text_copy(arena, diagnostic->file);
    copy.backtrace = (StringList){0};
    VEC_EACH (frame, &diagnostic->backtrace)
        VEC_PUSH(arena, &copy.backtrace, text_copy(arena, *frame));
    return copy;
}

const char *diagnostic_describe(Arena *arena, const Diagnostic *diagnostic)
{
    if (!diagnostic->file)
        return diagnostic->message;
    return text_format(arena, "%s:%" PRId64 ": %s", diagnostic->file, diagnostic->line,
                       diagnostic->message);
}
