/* project.godot, as text. */
#pragma once

#include "format/document.h"
#include "project/source.h"

typedef struct {
    Source source;
    Document *document;
} Settings;

/* Refuses a project from before Godot 4. */
bool settings_read(Call *call, Settings *settings);
/* As written, with NULL data when it is not stored. */
Span settings_get(const Settings *settings, const char *section, const char *key);
const char *settings_get_string(const Settings *settings, const char *section, const char *key);

typedef VEC(const Entry *) SettingEntries;
SettingEntries settings_list(const Settings *settings, const char *section);

/* These two change that one entry, and save the file. */
bool settings_set(Call *call, Settings *settings, const char *section, const char *key,
                  const char *literal, const Write *options, SettingSet *result);
bool settings_remove(Call *call, const char *section, const char *key, const Write *options,
                     SettingRemoved *result);
