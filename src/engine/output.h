/* Cuts a child's streams into lines for its log, and picks out the channel's replies. */
#pragma once

#include "engine/log.h"

enum {
    /* Longer replies come through a file, and longer lines are cut. */
    OUTPUT_LINE_CAPACITY = 1 << 15,
};

/* True to keep the line out of the log. */
typedef bool (*OutputFilter)(void *context, Span line);

typedef struct {
    Log *log;
    OutputFilter filter;
    void *filter_context;
    /* What a reply starts with, or NULL. */
    const char *secret;
    struct {
        size_t length;
        char data[OUTPUT_LINE_CAPACITY];
    } partial[2];

    bool has_reply;
    size_t reply_length;
    char reply[OUTPUT_LINE_CAPACITY];
} Output;

void output_add(Output *output, LogStream stream, Span bytes);
/* Takes in the last lines, which may have no line end. */
void output_finish(Output *output);
