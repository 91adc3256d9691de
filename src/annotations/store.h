/* The captures that people have submitted, which only gdscript/addon/store.gd makes.
 * docs/editor.md has the format. Users keep them for good, so schemaVersion 1 must stay readable.
 */
#pragma once

#include "base/image.h"
#include "project/source.h"

#define STORE_FOLDER ".godot-mcp/annotations"

enum {
    STORE_ID_LENGTH = 32,
};

typedef struct {
    const char *id;
    CaptureFormat format;
    VEC(Annotation) annotations;
    /* status.json, which may not exist. */
    Source statuses;
} Capture;

/* The names in the store, sorted. None if there is no store. */
bool store_list(Call *call, StringList *names);
bool store_is_capture_id(const char *name);
/* Refuses links, and files larger than that. */
bool store_read_file(Call *call, const char *name, uint64_t most_bytes, Span *content);

bool store_read_capture(Call *call, const char *id, Capture *capture);
bool store_read_image(Call *call, const Capture *capture, const char *file, Image *image);
/* NULL on failure. */
Annotation *store_find(Call *call, const char *annotation_id, Capture *capture);
/* Gives the annotation as it is afterwards. The caller holds the project's lock. */
const Annotation *store_set_status(Call *call, const char *annotation_id, AnnotationStatus status,
                                   const char *revision, const Write *options, Written *written);
