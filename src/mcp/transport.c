#include "mcp/transport.h"

#include "base/call.h"
#include "base/files.h"

enum {
    STDIN = 0,
    STDOUT = 1,
};

static uv_mutex_t output_mutex;

typedef struct {
    Arena arena;
    Buffer text;
    bool too_long;
} PartialLine;

static void extend(PartialLine *line, Span part)
{
    line->text.arena = &line->arena;
    line->too_long |= line->text.length + part.length > TRANSPORT_MAX_LINE_BYTES;
    if (!line->too_long)
        buffer_add(&line->text, part);
}

static void deliver(PartialLine *line, void (*handle)(Span line))
{
    Span text = span_trim((Span){line->text.data, line->text.length});
    if (line->too_long || text.length)
        handle(line->too_long ? (Span){0} : text);
    arena_free(&line->arena);
    *line = (PartialLine){0};
}

/* With blocking reads, because libuv cannot poll a stdin that is a regular file. */
void transport_read(void (*handle)(Span line))
{
    uv_mutex_init(&output_mutex);
    static char chunk[1 << 16];
    PartialLine line = {0};
    for (int length; (length = descriptor_read(STDIN, chunk, sizeof chunk, -1)) > 0;) {
        for (Span rest = {chunk, (size_t)length}; rest.length;) {
            Span part = span_take_until(&rest, '\n');
            extend(&line, part);
            if (span_end(part) != rest.data)
                deliver(&line, handle);
        }
    }
    deliver(&line, handle);
}

void transport_send(const Json *message)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Buffer out = {.arena = &scratch};
    json_write(&out, message);
    buffer_add_char(&out, '\n');
    LOCK_SCOPE(&output_mutex);
    descriptor_write(STDOUT, buffer_span(&out));
}
