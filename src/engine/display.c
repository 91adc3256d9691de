#include "engine/display.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "engine/search.h"
#include "platform/system.h"

enum {
    LEAST_WIDTH = 1920,
    LEAST_HEIGHT = 1080,
    POLL_MS = 2,
    COOKIE_BYTES = 16,
};

bool display_is_available(Arena *arena)
{
    return !system_display_problem() || search_program(arena, "Xvfb");
}

bool display_require(Call *call)
{
    return display_is_available(call->arena) ||
           call_fail(call, ERR_NO_DISPLAY,
                     "there is no display to draw on; install Xvfb (the package xvfb), or %s",
                     system_display_problem());
}

/* One entry for any address and display number. Each field has a 16-bit length, big-endian. */
static Span authority(Arena *arena)
{
    static const char head[] = "\xFF\xFF\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10";
    Buffer file = {.arena = arena};
    buffer_add(&file, (Span){head, sizeof head - 1});
    for (size_t i = 0; i < COOKIE_BYTES / sizeof(uint64_t); i++)
        buffer_add_unsigned(&file, random_bits(), sizeof(uint64_t));
    return buffer_span(&file);
}

/* Xvfb prints the number that it has taken once it is ready. */
static const char *await_number(Call *call, Process *xvfb)
{
    while (call_continue(call, "starting Xvfb")) {
        bool ended = process_ends_within(xvfb, POLL_MS);
        Report report;
        process_report(call->arena, xvfb, &(LogQuery){.most_bytes = CALL_RESULT_BYTES}, &report);
        if (ended) {
            call_set_error(call, ERR_NO_DISPLAY, "Xvfb did not start; mend it, or %s. %s",
                           system_display_problem(), process_obituary(call->arena, xvfb));
            return NULL;
        }
        if (report.output.count)
            return report.output.items[0];
    }
    process_stop(xvfb);
    return NULL;
}

bool display_provide(Call *call, int64_t width, int64_t height, ProcessSpec *spec)
{
    if (!system_display_problem())
        return true;
    if (!display_require(call))
        return false;
    const char *key = path_join(call->arena, spec->scratch_folder, "xauthority");
    int error = file_write(key, authority(call->arena));
    if (error)
        return call_fail(call, ERR_IO_ERROR,
                         "cannot write %s: %s; point TMPDIR at a folder with room", key,
                         uv_strerror(error));
    const char *screen = text_format(call->arena, "%" PRId64 "x%" PRId64 "x24",
                                     MAX_OF(width, LEAST_WIDTH), MAX_OF(height, LEAST_HEIGHT));
    /* That leaves the abstract socket, which is no file that a killed server would leave behind. */
    const char *arguments[] = {"-displayfd", "1",   "-screen",   "0",    screen,    "-auth", key,
                               "-nolisten",  "tcp", "-nolisten", "unix", "-noreset"};
    ProcessSpec server = {.program = search_program(call->arena, "Xvfb"),
                          .arguments = string_list_of(arguments, COUNT_OF(arguments))};
    Process *xvfb = process_give_to_call(call, process_start(call, &server));
    const char *number = xvfb ? await_number(call, xvfb) : NULL;
    if (!number)
        return false;
    spec->companion = xvfb;
    VEC_PUSH(call->arena, &spec->environment, text_format(call->arena, "DISPLAY=:%s", number));
    VEC_PUSH(call->arena, &spec->environment, text_format(call->arena, "XAUTHORITY=%s", key));
    return true;
}
