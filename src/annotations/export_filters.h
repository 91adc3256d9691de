/* Keeps the addon and the store out of exports, through each preset's exclude_filter. */
#pragma once

#include "project/source.h"

/* Reads export_presets.cfg, which need not exist, and gives its content with the filters. */
bool export_filters_add(Call *call, Source *presets, Span *content);
