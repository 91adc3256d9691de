/* Cuts out of a file the few sections that an edit needs, for the worker to load. An edit then
 * costs the same in a scene of any size, and what is broken elsewhere does not matter. */
#pragma once

#include "authoring/scene.h"

typedef enum {
    /* Enough to place its children: no script and no resources. */
    DETAIL_PLACE,
    /* And enough to tell its class and its members. */
    DETAIL_SCRIPT,
    DETAIL_FULL,
} SliceDetail;

typedef struct {
    const SceneNode *node;
    SliceDetail detail;
} SliceMember;

typedef struct {
    ResourceFile *file;
    /* NULL for a resource. */
    SceneNode *target;
    SliceDetail target_detail;
    /* Besides the target and everyone's ancestors. */
    VEC(SliceMember) others;
    /* Every node, in full. */
    bool whole;
    /* One of the target's properties to give another value. */
    const char *replaced_key;
    Span replacement;
} SlicePlan;

SlicePlan slice_plan(SceneNode *target, SliceDetail detail);
void slice_include(SlicePlan *plan, const SceneNode *node, SliceDetail detail);
/* Writes the slice for the worker, under a name that tells it from the call's other slices. */
bool slice_write(const SlicePlan *plan, const char *name, Slice *slice);
