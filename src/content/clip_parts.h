/* An Animation's track tables and a SpriteFrames' frame lists, read from their text. */
#pragma once

#include "authoring/resource_file.h"

double clip_number(Arena *arena, Span literal, double otherwise);
/* False if they would take more than about `bytes` of JSON, or are compressed. */
bool clip_read_tracks(const ResourceFile *file, const Section *animation, size_t bytes,
                      TrackList *tracks);
/* `animation` is an element of the `animations` property. NULL if they would take more. */
SpriteFrames *clip_read_frames(const ResourceFile *file, const Literal *animation, size_t bytes);
