/* An edit that the engine makes. The worker changes a slice and tells which stored properties that
 * affected; those lines are spliced in; the worker loads the result and compares.
 *
 * Begin, offer the user's values, cut, send a message that holds `request`, and finish. */
#pragma once

#include "authoring/slice.h"

typedef struct {
    SlicePlan plan;
    EditRequest request;
    Map seen;
} SliceEdit;

/* `node` is NULL for a resource file's own properties. */
bool slice_edit_begin(SliceEdit *edit, ResourceFile *file, SceneNode *node);
/* Makes ready the files and nodes that the value's strings could name. */
void slice_edit_offer(SliceEdit *edit, const Json *json);
bool slice_edit_cut(SliceEdit *edit);
bool slice_edit_finish(SliceEdit *edit, SliceChanges changes);
