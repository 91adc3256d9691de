#include "project/plugins.h"

#define SECTION "editor_plugins"
#define KEY "enabled"

bool plugins_read(Call *call, Settings *settings, StringList *enabled)
{
    if (!settings_read(call, settings))
        return false;
    Span stored = settings_get(settings, SECTION, KEY);
    *enabled = literal_strings(call->arena, stored);
    return !stored.data ||
           literal_is_call(literal_parse(call->arena, stored, 0), "PackedStringArray") ||
           call_fail(call, ERR_PARSE_ERROR,
                     "%s:%zu: the enabled plugins are not a PackedStringArray; correct the file",
                     PROJECT_SETTINGS, document_line(settings->document, stored));
}

bool plugins_switch(Call *call, const char *path, bool enable, const Write *options,
                    Written *written)
{
    Settings settings;
    StringList enabled, wanted = {0};
    if (!plugins_read(call, &settings, &enabled))
        return false;
    if (string_list_has(&enabled, path) == enable)
        return source_save(call, &settings.source, settings.source.content, NULL, options, written);

    VEC_EACH (other, &enabled) {
        if (!text_equal(*other, path))
            VEC_PUSH(call->arena, &wanted, *other);
    }
    if (enable)
        VEC_PUSH(call->arena, &wanted, path);
    SettingSet set = {0};
    const char *literal =
        text_format(call->arena, "PackedStringArray(%s)", literal_quote_all(call->arena, &wanted));
    bool saved = settings_set(call, &settings, SECTION, KEY, literal, options, &set);
    *written = set.written;
    return saved;
}
