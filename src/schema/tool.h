/* The dispatch table, which is generated from the tools' schemas. */
#pragma once

#include "base/call.h"
#include "schema/decode.h"

typedef enum {
    ACCESS_READ,    /* runs no project code */
    ACCESS_INSPECT, /* reads, and asks the engine for more unless the server is read-only */
    ACCESS_CLEANUP, /* ends what the server started */
    ACCESS_EXECUTE, /* runs project code */
    ACCESS_WRITE,   /* edits project files, holding the project's lock */
} ToolAccess;

typedef enum {
    SESSION_NONE,
    SESSION_START,
    SESSION_USE,
    SESSION_CLOSE,
} SessionUse;

typedef struct {
    const char *name;
    const char *toolset;
    bool core;
    ToolAccess access;
    SessionUse session;
    /* Both give NULL on failure. */
    void *(*decode)(Decoder *in, const Json *arguments);
    Json *(*run)(Call *call, const void *arguments);
    /* Its entry in tools/list, serialised. */
    const char *listing;
} Tool;

typedef struct {
    const char *json;
    const char *markdown;
} ToolDocuments;

extern const Tool tools[];
extern const size_t tool_count;
/* In the order of `tools`. */
extern const ToolDocuments tool_documents[];
/* A serialised JSON object. */
extern const char error_code_meanings[];

extern const char *const toolsets[];
extern const size_t toolset_count;
