/* Project settings, the main scene and autoloads. */
#include "project/settings.h"
#include "base/path.h"
#include "base/suggest.h"
#include "engine/worker.h"
#include "format/value.h"
#include "generated/handlers.h"
#include "generated/messages.h"
#include "project/classes.h"
#include "project/paths.h"

#define MAIN_SCENE "application/run/main_scene"

enum {
    SETTING_BYTES = 12000,
    /* Within this many edits of a built-in name, a new name is taken for a slip. */
    NEAR_MISS = 2,
};

typedef struct {
    const char *section;
    const char *key;
} SettingName;

static SettingName split(Arena *arena, const char *setting)
{
    Span rest = span_of(setting), section = span_take_until(&rest, '/');
    return (SettingName){span_copy(arena, section), rest.data};
}

static bool refuse_managed(Call *call, SettingName name)
{
    const char *tools =
        text_equal(name.section, "input")      ? "set_input_action or remove_input_action"
        : text_equal(name.section, "autoload") ? "register_autoload or unregister_autoload"
                                               : NULL;
    return !tools ||
           call_fail(call, ERR_INVALID_ARGUMENT,
                     "setting: the section '%s' has tools of its own; use %s", name.section, tools);
}

bool tool_get_project_setting(Call *call, const GetProjectSettingArgs *args,
                              GetProjectSettingResult *result)
{
    Settings settings;
    if (!settings_read(call, &settings))
        return false;
    SettingName name = split(call->arena, args->setting);
    Span stored = settings_get(&settings, name.section, name.key);
    if (stored.data) {
        result->expression = span_copy(call->arena, stored);
        result->value =
            value_read(&(ValueReader){.arena = call->arena, .budget = SETTING_BYTES}, stored);
    }
    result->setting = args->setting;
    result->stored = stored.data;
    result->source_hash = source_hash(call, &settings.source);
    result->serialized_only = true;
    return true;
}

/* A slip of the keys, the right name in the wrong part of its section, or one without its start. */
static bool is_near_miss(const char *given, const char *known)
{
    size_t section = strcspn(given, "/") + 1;
    bool same_section = strncmp(given, known, section) == 0;
    size_t length = strlen(given), known_length = strlen(known);
    return (MAX_OF(length, known_length) - MIN_OF(length, known_length) <= NEAR_MISS &&
            suggest_distance(given, known) <= NEAR_MISS) ||
           (same_section && suggest_distance(path_name(given), path_name(known)) <= 1) ||
           (known_length > length && text_ends_with(known, given) &&
            known[known_length - length - 1] == '/');
}

static bool refuse_near_miss(Call *call, const char *setting, const StringList *built_in)
{
    StringList near = {0};
    VEC_EACH (known, built_in) {
        if (is_near_miss(setting, *known))
            VEC_PUSH(call->arena, &near, *known);
    }
    return !near.count ||
           call_fail(call, ERR_SETTING_NOT_FOUND,
                     "Godot has no setting '%s'; %s For a setting of your own, pass custom:true",
                     setting,
                     suggest(call->arena, setting, &near,
                             text_format(call->arena, "did you mean '%s'?", near.items[0])));
}

/* A path that is stored as a UID is kept so, if it leads to the same file. */
static const char *file_literal(Call *call, const char *stored, const char *prefix,
                                const char *path)
{
    bool same = stored && text_starts_with(stored, prefix) &&
                text_equal(project_follow(call, stored + strlen(prefix), NULL), path);
    return literal_quote(call->arena,
                         same ? stored : text_format(call->arena, "%s%s", prefix, path));
}

static bool set_main_scene(Call *call, Settings *settings, const char *path, const Write *options,
                           SettingSet *result)
{
    SettingName name = split(call->arena, MAIN_SCENE);
    const char *literal =
        file_literal(call, settings_get_string(settings, name.section, name.key), "", path);
    return settings_set(call, settings, name.section, name.key, literal, options, result);
}

bool tool_set_main_scene(Call *call, const SetMainSceneArgs *args, SceneEdited *result)
{
    Settings settings;
    SettingSet set = {0};
    if (!settings_read(call, &settings) ||
        !set_main_scene(call, &settings, args->scene_path, &args->write, &set))
        return false;
    *result =
        (SceneEdited){.success = true, .scene_path = args->scene_path, .written = set.written};
    return true;
}

bool tool_set_project_setting(Call *call, const SetProjectSettingArgs *args, SettingSet *result)
{
    SettingName name = split(call->arena, args->setting);
    Settings settings;
    if (!refuse_managed(call, name) || !settings_read(call, &settings))
        return false;
    if (text_equal(args->setting, MAIN_SCENE) && json_text(args->value)) {
        const char *path = project_resolve(call, args->value->string, PATH_KIND_FILE, "tscn scn");
        return path && set_main_scene(call, &settings, path, &args->write, result);
    }

    Span stored = settings_get(&settings, name.section, name.key);
    EncodeSettingRequest request = {
        .name = args->setting,
        .value = args->value,
        .stored_type = literal_type_name(literal_parse(call->arena, stored, 1)),
        .list_names = !stored.data && !args->custom,
    };
    EncodeSettingReply reply;
    Channel *worker = worker_without_project(call);
    return worker && ask_encode_setting(call, worker, &request, &reply) &&
           refuse_near_miss(call, args->setting, &reply.built_in_names) &&
           settings_set(call, &settings, name.section, name.key, reply.literal, &args->write,
                        result);
}

bool tool_remove_project_setting(Call *call, const RemoveProjectSettingArgs *args,
                                 SettingRemoved *result)
{
    SettingName name = split(call->arena, args->setting);
    return refuse_managed(call, name) &&
           settings_remove(call, name.section, name.key, &args->write, result);
}

static bool require_free_global_name(Call *call, const char *name)
{
    CheckGlobalNameReply reply;
    Channel *worker = worker_without_project(call);
    if (!worker || !ask_check_global_name(call, worker, &(CheckGlobalNameRequest){name}, &reply))
        return false;
    if (reply.taken)
        return call_fail(call, ERR_NAME_TAKEN, "'%s' is one of Godot's own names; choose another",
                         name);
    INDEX_SCOPE(index, call);
    ProjectClasses classes = project_classes(call->arena, index);
    VEC_EACH (class, &classes) {
        if (text_equal(class->name, name))
            return call_fail(
                call, ERR_NAME_TAKEN,
                "'%s' is the class_name of %s, which would then not compile; choose another", name,
                class->path);
    }
    return true;
}

bool tool_register_autoload(Call *call, const RegisterAutoloadArgs *args, SettingSet *result)
{
    Settings settings;
    if (!settings_read(call, &settings))
        return false;
    const char *stored = settings_get_string(&settings, "autoload", args->name);
    const char *literal =
        file_literal(call, stored, args->singleton ? "*" : "", args->resource_path);
    if (stored && !args->replace && !text_equal(literal, literal_quote(call->arena, stored)))
        return call_fail(call, ERR_NAME_TAKEN,
                         "the autoload '%s' is %s already; pass replace:true to change it",
                         args->name, stored);
    result->resource_validation = "path-only";
    return (stored || require_free_global_name(call, args->name)) &&
           settings_set(call, &settings, "autoload", args->name, literal, &args->write, result);
}

bool tool_unregister_autoload(Call *call, const UnregisterAutoloadArgs *args,
                              SettingRemoved *result)
{
    return settings_remove(call, "autoload", args->name, &args->write, result);
}
