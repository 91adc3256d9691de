extends RefCounted
## Writes an input action as project.godot stores it.

const Keys = preload("../../common/keys.gd")
const Reply = preload("../../common/reply.gd")


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var events: Array = []
	for binding: Dictionary in args["events"]:
		if binding.has("key"):
			var name: String = binding["key"]
			binding["keycode"] = OS.find_keycode_from_string(name)
			if binding["keycode"] & ~KEY_CODE_MASK:
				var problem: String = "there is no key '%s'" % name
				return Reply.fail("INVALID_VALUE", problem, "give one key, and modifiers as fields")
			if binding["keycode"] == KEY_NONE:
				return Keys.unknown(name, 'give a name such as "A", "Space" or "Left"')
		var event: InputEvent = _event(binding)
		event.device = binding["device"]
		events.append(event)
	return Reply.ok({ "literal": var_to_str({ "deadzone": args["deadzone"], "events": events }) })


static func _event(binding: Dictionary) -> InputEvent:
	match binding["kind"]:
		"key":
			var key: InputEventKey = InputEventKey.new()
			key.keycode = binding.get("keycode", KEY_NONE)
			key.physical_keycode = binding.get("physicalKeycode", KEY_NONE)
			return _with_modifiers(key, binding)
		"mouse_button":
			var click: InputEventMouseButton = InputEventMouseButton.new()
			click.button_index = binding["button"]
			return _with_modifiers(click, binding)
		"joypad_button":
			var press: InputEventJoypadButton = InputEventJoypadButton.new()
			press.button_index = binding["button"]
			return press
	var motion: InputEventJoypadMotion = InputEventJoypadMotion.new()
	motion.axis = binding["axis"]
	motion.axis_value = binding["axisValue"]
	return motion


static func _with_modifiers(event: InputEventWithModifiers, binding: Dictionary) -> InputEvent:
	event.shift_pressed = binding["shift"]
	event.alt_pressed = binding["alt"]
	event.ctrl_pressed = binding["ctrl"]
	event.meta_pressed = binding["meta"]
	event.command_or_control_autoremap = binding["commandOrControl"]
	return event
