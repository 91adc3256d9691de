/* Installing, removing and reporting on the annotation addon. */
#include "annotations/addon.h"

#include "annotations/export_filters.h"
#include "annotations/presence.h"
#include "annotations/store.h"
#include "generated/handlers.h"
#include "project/plugins.h"

static const char reload_advice[] =
    "Have the person save their work and reload the project in the editor, or use launch_editor.";

static void add_diff(Call *call, Written *written, const char *diff)
{
    written->changed = true;
    written->diff = text_format(call->arena, "%s%s", written->diff, diff);
}

/* A dry run of the switch, which finds what would fail before anything is written. */
static bool rehearse(Call *call, bool enable, const Write *options, AddonChanged *result)
{
    Write rehearsal = {.dry_run = true, .expected_hash = options->expected_hash};
    result->dry_run = options->dry_run;
    result->enabled = result->configured_enabled = enable;
    return plugins_switch(call, ADDON_PLUGIN, enable, &rehearsal, &result->written);
}

/* Even a cancelled call puts back what it has changed, and keeps the error that stopped it. */
static void restore_presets(Call *call, const Source *presets, Span written)
{
    Call undoing;
    call_begin(&undoing, call->arena);
    undoing.project = call->project;
    source_replace(&undoing, &(Source){.path = presets->path, .exists = true, .content = written},
                   presets->content);
    call_end(&undoing);
}

static bool install(Call *call, const Addon *addon, const Source *presets, Span filtered,
                    const Write *options, AddonChanged *result)
{
    if (!addon->current && (!source_permit(call, ADDON_FOLDER) || !addon_swap(call, true)))
        return false;
    bool filters = result->export_exclusions_updated;
    bool has_filters = !filters || source_replace(call, presets, filtered);
    if (has_filters && plugins_switch(call, ADDON_PLUGIN, true, options, &result->written)) {
        addon_keep(call);
        return true;
    }
    if (filters && has_filters)
        restore_presets(call, presets, filtered);
    if (!addon->current)
        addon_restore(call);
    return false;
}

bool tool_ensure_annotation_addon(Call *call, const EnsureAnnotationAddonArgs *args,
                                  AddonChanged *result)
{
    Addon addon;
    Source presets;
    Span filtered;
    PresenceList presences = {0};
    if (!addon_inspect(call, &addon) || !rehearse(call, true, &args->write, result) ||
        !export_filters_add(call, &presets, &filtered) || !presence_list(call, &presences))
        return false;
    if (addon.newer)
        return call_fail(call, ERR_NOT_ALLOWED,
                         "the project has addon %s, which is newer than this program's %s; update "
                         "godot-mcp, or call remove_annotation_addon first",
                         addon.version, addon_bundled_version(call));
    if (!source_expect(call, &presets, args->expected_export_hash))
        return call_fail_within(call, "expectedExportHash");
    result->export_source_hash = source_hash(call, &presets);
    result->export_exclusions_updated = !span_equal(filtered, presets.content);
    if (!args->write.dry_run && !install(call, &addon, &presets, filtered, &args->write, result))
        return false;
    if (result->export_exclusions_updated)
        add_diff(call, &result->written,
                 source_diff(call, presets.path, presets.content, filtered));
    result->written.changed |= !addon.current;

    /* An editor that can be reached has just started the addon. */
    if (!presence_list(call, &presences))
        call_recover(call);
    result->version = addon_bundled_version(call);
    result->editor_ready = presence_has_editor(&presences, result->version);
    result->activation = result->editor_ready ? "active" : "editor_reload_required";
    result->next_action = result->editor_ready
                              ? "The person can open Annotations in the editor's bottom panel."
                              : reload_advice;
    return true;
}

bool tool_remove_annotation_addon(Call *call, const RemoveAnnotationAddonArgs *args,
                                  AddonChanged *result)
{
    Addon addon;
    if (!addon_inspect(call, &addon) || !rehearse(call, false, &args->write, result))
        return false;
    if (!args->write.dry_run) {
        if (!source_permit(call, ADDON_FOLDER) || !addon_swap(call, false))
            return false;
        if (!plugins_switch(call, ADDON_PLUGIN, false, &args->write, &result->written)) {
            addon_restore(call);
            return false;
        }
        addon_keep(call);
    }
    result->written.changed |= addon.installed;
    result->activation = "disabled_in_configuration";
    result->next_action = "If an editor still shows the panel, reload the project there.";
    return true;
}

bool tool_get_annotation_status(Call *call, const GetAnnotationStatusArgs *args,
                                GetAnnotationStatusResult *result)
{
    (void)args;
    Addon addon;
    Settings settings;
    StringList enabled;
    if (!addon_inspect(call, &addon) || !plugins_read(call, &settings, &enabled) ||
        !presence_list(call, &result->presences))
        return false;
    result->installed = addon.installed;
    result->version = addon.version;
    result->enabled = string_list_has(&enabled, ADDON_PLUGIN);
    result->editor_ready =
        result->enabled && presence_has_editor(&result->presences, addon.version);
    result->storage = STORE_FOLDER;
    result->transport = "Files in the project. Submitting tells nobody, so call list_annotations.";
    if (result->enabled && !result->editor_ready)
        result->next_action = addon.installed ? reload_advice : "Call ensure_annotation_addon.";
    return true;
}
