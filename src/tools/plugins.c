/* Editor plugins: those that are installed, and those that are enabled. */
#include "project/plugins.h"
#include "base/path.h"
#include "engine/mailbox.h"
#include "generated/handlers.h"
#include "project/paths.h"
#include "tools/page.h"

static bool is_plugin_path(const char *path)
{
    const char *folders = path + strlen("res://addons/");
    return text_starts_with(path, "res://addons/") && text_ends_with(folders, "/plugin.cfg") &&
           !strpbrk(folders, ":\\") && !path_climbs(folders) && !strstr(folders - 1, "/./") &&
           !strstr(folders - 1, "//");
}

static bool read_plugin(Call *call, PluginInfo *plugin)
{
    Source source;
    const char *path = project_resolve(call, plugin->plugin_path, PATH_KIND_FILE, "cfg");
    const Document *document = path && source_read(call, path, &source)
                                   ? document_parse(call, path, source.content, DIALECT_CONFIG)
                                   : NULL;
    if (!document)
        return false;
    PluginInfo read = *plugin;
    const struct {
        const char *key, **value;
    } fields[] = {{"name", &read.name},
                  {"description", &read.description},
                  {"author", &read.author},
                  {"version", &read.version},
                  {"script", &read.script}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        *fields[i].value =
            section_property_string(call->arena, document_find(document, "plugin"), fields[i].key);
        if (!*fields[i].value)
            return call_fail(call, ERR_PARSE_ERROR, "%s has no %s in its [plugin] section; add it",
                             path, fields[i].key);
    }
    read.script_path =
        project_resolve(call, path_rebase(call->arena, path, read.script), PATH_KIND_FILE, "gd cs");
    if (!read.script_path)
        return call_fail_within(call, "the plugin's script");
    *plugin = read;
    return true;
}

static StringList with_installed(Call *call, const StringList *enabled)
{
    StringList paths = {0};
    VEC_EACH (path, enabled) {
        if (!string_list_has(&paths, *path))
            VEC_PUSH(call->arena, &paths, *path);
    }
    INDEX_SCOPE(index, call);
    VEC_EACH (file, index_files(index)) {
        if (!(*file)->linked && is_plugin_path((*file)->path) &&
            !string_list_has(enabled, (*file)->path))
            VEC_PUSH(call->arena, &paths, text_copy(call->arena, (*file)->path));
    }
    string_list_sort(&paths);
    return paths;
}

bool tool_get_editor_plugins(Call *call, const GetEditorPluginsArgs *args,
                             GetEditorPluginsResult *result)
{
    Settings settings;
    StringList enabled;
    if (!plugins_read(call, &settings, &enabled))
        return false;
    StringList paths = with_installed(call, &enabled);
    Page page = page_start(args->offset, INT64_MAX);
    VEC_EACH (path, &paths) {
        if (!page_reaches(&page))
            continue;
        PluginInfo plugin = {.plugin_path = *path,
                             .configured_enabled = string_list_has(&enabled, *path)};
        if (!read_plugin(call, &plugin))
            plugin.error = call_recover(call);
        if (page_takes(&page, json_size(plugin_info_encode(call->arena, &plugin))))
            VEC_PUSH(call->arena, &result->plugins, plugin);
    }
    result->truncated = result->has_next_offset = page.truncated;
    result->next_offset = page_next_offset(&page);
    result->configured_only = true;
    result->source_hash = source_hash(call, &settings.source);
    return true;
}

static bool switch_plugin(Call *call, const char *given, bool enable, const Write *options,
                          PluginSwitched *result)
{
    const char *path =
        text_starts_with(given, "res://") ? given : path_join(call->arena, "res://", given);
    if (!is_plugin_path(path))
        return call_fail(call, ERR_INVALID_PATH,
                         "'%s' is not a plugin's path; give addons/<name>/plugin.cfg", given);
    if ((enable && !read_plugin(call, &(PluginInfo){.plugin_path = path})) ||
        !plugins_switch(call, path, enable, options, &result->written))
        return false;
    const Written *written = &result->written;
    bool followed =
        written->saved && written->changed && !written->warnings.count && mailbox_list(call).count;
    result->plugin_path = path;
    result->configured_enabled = enable;
    result->configured_only = !followed;
    result->activation = followed ? "applied_in_editor" : "editor_reload_required";
    result->next_action = followed ? "None: the open editor has followed the change."
                                   : "If the editor is open, save its work and reload the project.";
    return true;
}

bool tool_enable_editor_plugin(Call *call, const EnableEditorPluginArgs *args,
                               PluginSwitched *result)
{
    return switch_plugin(call, args->plugin_path, true, &args->write, result);
}

bool tool_disable_editor_plugin(Call *call, const DisableEditorPluginArgs *args,
                                PluginSwitched *result)
{
    return switch_plugin(call, args->plugin_path, false, &args->write, result);
}
