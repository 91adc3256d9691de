#include "engine/output.h"

static void take_line(Output *output, LogStream stream, Span line)
{
    if (stream == LOG_STDOUT && output->filter && output->filter(output->filter_context, line))
        return;
    const char *mark =
        output->secret && stream == LOG_STDERR ? span_find(line, output->secret) : NULL;
    if (mark) {
        Span reply = span_trim(span_between(mark + strlen(output->secret), span_end(line)));
        output->reply_length = MIN_OF(reply.length, sizeof output->reply);
        memcpy(output->reply, reply.data, output->reply_length);
        output->has_reply = true;
        line = span_between(line.data, mark);
    }
    if (line.length)
        log_add_line(output->log, stream, line);
}

static void flush(Output *output, LogStream stream)
{
    take_line(output, stream, (Span){output->partial[stream].data, output->partial[stream].length});
    output->partial[stream].length = 0;
}

void output_add(Output *output, LogStream stream, Span bytes)
{
    size_t *length = &output->partial[stream].length;
    while (bytes.length) {
        Span part = span_take_until(&bytes, '\n');
        bool ends_line = span_end(part) != bytes.data;
        if (ends_line && !*length) {
            take_line(output, stream, part);
            continue;
        }
        part.length = MIN_OF(part.length, OUTPUT_LINE_CAPACITY - *length);
        memcpy(output->partial[stream].data + *length, part.data, part.length);
        *length += part.length;
        if (ends_line)
            flush(output, stream);
    }
}

void output_finish(Output *output)
{
    flush(output, LOG_STDOUT);
    /* An engine that dies as it answers leaves a part of a reply, which is none. */
    Span last = {output->partial[LOG_STDERR].data, output->partial[LOG_STDERR].length};
    const char *mark = output->secret ? span_find(last, output->secret) : NULL;
    if (mark)
        output->partial[LOG_STDERR].length = (size_t)(mark - last.data);
    flush(output, LOG_STDERR);
}
