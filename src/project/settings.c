#include "project/settings.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "format/constructors.h"

enum {
    GODOT_4_CONFIG_VERSION = 5,
};

bool settings_read(Call *call, Settings *settings)
{
    if (!source_read(call, PROJECT_SETTINGS, &settings->source))
        return false;
    settings->document =
        document_parse(call, PROJECT_SETTINGS, settings->source.content, DIALECT_CONFIG);
    if (!settings->document)
        return false;
    Span version = settings_get(settings, "", "config_version");
    if (version.data && strtol(version.data, NULL, 10) < GODOT_4_CONFIG_VERSION)
        return call_fail(call, ERR_UNSUPPORTED,
                         "%s:%zu: config_version=%.*s marks a Godot 3 project; convert it by "
                         "opening it in Godot 4",
                         PROJECT_SETTINGS, document_line(settings->document, version),
                         SPAN_FORMAT(version));
    return true;
}

/* The section that holds the key, or else the last of that name, or else NULL. As in Godot, the
 * last of repeated sections and keys counts. */
static Section *settings_section(const Settings *settings, const char *section, const char *key)
{
    Section *last = NULL, *holder = NULL;
    VEC_EACH (candidate, &settings->document->sections) {
        if (!span_is((*candidate)->tag, section))
            continue;
        last = *candidate;
        if (section_property(last, key).data)
            holder = last;
    }
    return holder ? holder : last;
}

Span settings_get(const Settings *settings, const char *section, const char *key)
{
    return section_property(settings_section(settings, section, key), key);
}

const char *settings_get_string(const Settings *settings, const char *section, const char *key)
{
    return section_property_string(settings->document->arena,
                                   settings_section(settings, section, key), key);
}

SettingEntries settings_list(const Settings *settings, const char *section)
{
    SettingEntries entries = {0};
    VEC_EACH (candidate, &settings->document->sections) {
        if (!span_is((*candidate)->tag, section))
            continue;
        VEC_EACH (entry, &(*candidate)->properties)
            VEC_PUSH(settings->document->arena, &entries, entry);
    }
    return entries;
}

/* The engine gives up on the whole file at a value that it cannot read. */
static bool save(Call *call, Settings *settings, const Write *options, Written *written)
{
    VEC_EACH (section, &settings->document->sections) {
        VEC_EACH (entry, &(*section)->properties) {
            const Literal *bad =
                constructors_find_invalid(literal_parse(call->arena, entry->value, SIZE_MAX));
            if (bad)
                return call_fail(call, ERR_PARSE_ERROR,
                                 "%s:%zu: Godot cannot read %.*s; correct the file",
                                 PROJECT_SETTINGS, document_line(settings->document, bad->text),
                                 SPAN_FORMAT(utf8_prefix(bad->text, 80)));
        }
    }
    return source_save(call, &settings->source, document_render(settings->document), NULL, options,
                       written);
}

bool settings_set(Call *call, Settings *settings, const char *section, const char *key,
                  const char *literal, const Write *options, SettingSet *result)
{
    Document *document = settings->document;
    Section *holder = settings_section(settings, section, key);
    if (!holder) {
        holder = document_new_section(document, section);
        document_insert(document, document->sections.count, holder);
    }
    section_set_property(document, holder, key, span_of(literal), SIZE_MAX);
    result->section = section;
    result->key = key;
    result->expression = literal;
    result->configured_only = true;
    return save(call, settings, options, &result->written);
}

static bool fail_absent(Call *call, const Settings *settings, const char *section, const char *key)
{
    SettingEntries entries = settings_list(settings, section);
    StringList keys = {0};
    VEC_EACH (entry, &entries)
        VEC_PUSH(call->arena, &keys, span_copy(call->arena, (*entry)->key));
    return call_fail(call, ERR_SETTING_NOT_FOUND, "[%s] in project.godot has no '%s'; %s", section,
                     key, suggest(call->arena, key, &keys, "there is nothing to remove"));
}

bool settings_remove(Call *call, const char *section, const char *key, const Write *options,
                     SettingRemoved *result)
{
    Settings settings;
    if (!settings_read(call, &settings))
        return false;
    if (!settings_get(&settings, section, key).data)
        return fail_absent(call, &settings, section, key);
    VEC_EACH (entry, &settings.document->sections) {
        Section *holder = *entry;
        /* As in the editor, a section goes with its last entry. */
        if (span_is(holder->tag, section) &&
            section_remove_property(settings.document, holder, key))
            holder->marked =
                !holder->properties.count && !memchr(holder->close.data, ';', holder->close.length);
    }
    document_take_marked(settings.document, false);
    *result = (SettingRemoved){
        .section = section, .key = key, .removed = true, .defaults_may_apply = true};
    return save(call, &settings, options, &result->written);
}
