/* The input actions in project.godot. */
#include <inttypes.h>

#include "base/map.h"
#include "engine/worker.h"
#include "generated/handlers.h"
#include "generated/messages.h"
#include "project/settings.h"
#include "tools/page.h"

#define DEFAULT_DEADZONE 0.5

enum {
    MOST_EVENTS = 32,
};

static double number_in(const Literal *object, const char *key, double otherwise)
{
    const Literal *value = literal_get(object, key);
    if (value && value->kind == LITERAL_BOOL)
        return (double)value->integer;
    return value ? value->number : otherwise;
}

static int64_t integer_in(const Literal *object, const char *key)
{
    const Literal *value = literal_get(object, key);
    return value ? value->integer : 0;
}

static void read_modifiers(const Literal *event, StoredBinding *binding)
{
    binding->has_ctrl = binding->has_shift = binding->has_alt = binding->has_meta =
        binding->has_command_or_control = true;
    binding->command_or_control = integer_in(event, "command_or_control_autoremap");
    binding->ctrl = !binding->command_or_control && integer_in(event, "ctrl_pressed");
    binding->meta = !binding->command_or_control && integer_in(event, "meta_pressed");
    binding->shift = integer_in(event, "shift_pressed");
    binding->alt = integer_in(event, "alt_pressed");
}

/* Gives the property that a binding cannot express, or NULL. The editor also stores how an event
 * happened to be pressed, such as its character or position, but matching ignores those. */
static const char *read_fields(const Literal *event, const char *class_name, StoredBinding *binding)
{
    if (text_equal(class_name, "InputEventKey")) {
        binding->kind = STORED_BINDING_KIND_KEY;
        binding->has_keycode = (binding->keycode = integer_in(event, "keycode"));
        binding->has_physical_keycode =
            (binding->physical_keycode = integer_in(event, "physical_keycode"));
        read_modifiers(event, binding);
        if (binding->has_keycode == binding->has_physical_keycode)
            return binding->has_keycode ? "physical_keycode" : "key_label";
        return integer_in(event, "location") ? "location" : NULL;
    }
    if (text_equal(class_name, "InputEventJoypadMotion")) {
        binding->kind = STORED_BINDING_KIND_JOYPAD_MOTION;
        binding->has_axis = binding->has_axis_value = true;
        binding->axis = integer_in(event, "axis");
        binding->axis_value = number_in(event, "axis_value", 0);
        return binding->axis_value == 1 || binding->axis_value == -1 ? NULL : "axis_value";
    }
    bool is_mouse = text_equal(class_name, "InputEventMouseButton");
    binding->has_button = is_mouse || text_equal(class_name, "InputEventJoypadButton");
    binding->button = integer_in(event, "button_index");
    binding->kind = is_mouse ? STORED_BINDING_KIND_MOUSE_BUTTON : STORED_BINDING_KIND_JOYPAD_BUTTON;
    if (is_mouse)
        read_modifiers(event, binding);
    return !binding->has_button                ? "class"
           : integer_in(event, "double_click") ? "double_click"
                                               : NULL;
}

static StoredBinding read_binding(const Literal *event)
{
    bool is_object = literal_is_call(event, "Object") && event->items.count;
    const char *class_name = is_object ? event->items.items[0].string : literal_type_name(event);
    StoredBinding binding = {.device = integer_in(event, "device")};
    binding.unsupported_property = read_fields(event, class_name, &binding);
    if (binding.unsupported_property) {
        binding.kind = STORED_BINDING_KIND_UNSUPPORTED;
        binding.class_ = class_name;
        binding.reason = "set_input_action cannot reproduce it, and would replace it";
    }
    return binding;
}

static bool read_action(Call *call, const Settings *settings, const Entry *entry,
                        StoredAction *action)
{
    const Literal *stored = literal_parse(call->arena, entry->value, SIZE_MAX),
                  *events = literal_get(stored, "events");
    *action = (StoredAction){.action = span_copy(call->arena, entry->key),
                             .deadzone = number_in(stored, "deadzone", DEFAULT_DEADZONE)};
    if (!events || events->kind != LITERAL_ARRAY)
        return call_fail(
            call, ERR_PARSE_ERROR,
            "%s:%zu: the action '%s' has no list of events; replace it with set_input_action",
            PROJECT_SETTINGS, document_line(settings->document, entry->value), action->action);
    action->events_truncated = events->items.count > MOST_EVENTS;
    for (size_t i = 0; i < MIN_OF(events->items.count, (size_t)MOST_EVENTS); i++)
        VEC_PUSH(call->arena, &action->events, read_binding(&events->items.items[i]));
    return true;
}

static void name_keys(Call *call, GetInputActionsResult *result)
{
    NameKeysRequest request = {0};
    Map seen = {0};
    VEC_EACH (action, &result->actions) {
        VEC_EACH (event, &action->events) {
            int64_t code = event->keycode ? event->keycode : event->physical_keycode;
            const char *digits = text_format(call->arena, "%" PRId64, code);
            if (code && map_add(call->arena, &seen, digits)) {
                VEC_PUSH(call->arena, &request.codes, code);
                VEC_ADD(call->arena, &result->key_names)->key = digits;
            }
        }
    }
    NameKeysReply reply = {0};
    Channel *worker = request.codes.count ? worker_without_project(call) : NULL;
    if (!worker || !ask_name_keys(call, worker, &request, &reply))
        call_recover(call);
    result->key_names.count = MIN_OF(result->key_names.count, reply.names.count);
    for (size_t i = 0; i < result->key_names.count; i++)
        result->key_names.items[i].value = reply.names.items[i];
}

bool tool_get_input_actions(Call *call, const GetInputActionsArgs *args,
                            GetInputActionsResult *result)
{
    Settings settings;
    if (!settings_read(call, &settings))
        return false;
    SettingEntries entries = settings_list(&settings, "input");
    Page page = page_start(args->offset, args->limit);
    VEC_EACH (entry, &entries) {
        StoredAction action;
        if ((args->action && !span_is((*entry)->key, args->action)) || !page_reaches(&page))
            continue;
        if (!read_action(call, &settings, *entry, &action))
            return false;
        if (page_takes(&page, json_size(stored_action_encode(call->arena, &action))))
            VEC_PUSH(call->arena, &result->actions, action);
    }
    name_keys(call, result);
    result->total = page.seen;
    result->truncated = result->has_next_offset = page.truncated;
    result->next_offset = page_next_offset(&page);
    result->configured_only = true;
    result->source_hash = source_hash(call, &settings.source);
    result->section = "input";
    result->key = args->action;
    return true;
}

static bool check_bindings(Call *call, const BindingList *bindings)
{
    for (size_t i = 0; i < bindings->count; i++) {
        const Binding *binding = &bindings->items[i];
        if (binding->command_or_control && (binding->ctrl || binding->meta))
            return call_fail(call, ERR_INVALID_ARGUMENT,
                             "events[%zu]: commandOrControl stands for ctrl or meta; give only it",
                             i);
        if (binding->has_axis_value && !binding->axis_value)
            return call_fail(call, ERR_INVALID_ARGUMENT,
                             "events[%zu].axisValue: 0 is no direction; give -1 or 1", i);
    }
    return true;
}

bool tool_set_input_action(Call *call, const SetInputActionArgs *args, SettingSet *result)
{
    Settings settings;
    if (!check_bindings(call, &args->events) || !settings_read(call, &settings))
        return false;
    const Literal *stored =
        literal_parse(call->arena, settings_get(&settings, "input", args->action), SIZE_MAX);
    EncodeActionRequest request = {
        args->has_deadzone ? args->deadzone : number_in(stored, "deadzone", DEFAULT_DEADZONE),
        args->events};
    EncodeActionReply reply;
    Channel *worker = worker_without_project(call);
    return worker && ask_encode_action(call, worker, &request, &reply) &&
           settings_set(call, &settings, "input", args->action, reply.literal, &args->write,
                        result);
}

bool tool_remove_input_action(Call *call, const RemoveInputActionArgs *args, SettingRemoved *result)
{
    return settings_remove(call, "input", args->action, &args->write, result);
}
