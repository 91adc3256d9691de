/* The list of enabled editor plugins in project.godot. */
#pragma once

#include "project/settings.h"

bool plugins_read(Call *call, Settings *settings, StringList *enabled);
/* `path` is the plugin.cfg's. Saves the file. */
bool plugins_switch(Call *call, const char *path, bool enable, const Write *options,
                    Written *written);
