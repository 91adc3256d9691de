extends RefCounted
## Turns a kind of input into the events that a player's device would send.

const Game = preload("../game.gd")
const Inputs = preload("../inputs.gd")
const Keys = preload("../../common/keys.gd")
const Reply = preload("../../common/reply.gd")

const _TYPED_KEYS: Dictionary = { "\n": KEY_ENTER, "\t": KEY_TAB }


static func run(game: Game, args: Dictionary) -> Dictionary:
	var inputs: Inputs = game.part(Inputs)
	var input: Dictionary = args["input"]
	var reply: Dictionary = Reply.ok({})
	match input["kind"]:
		"action":
			reply = _queue_action(inputs, input)
		"key":
			reply = _queue_key(inputs, input)
		"text":
			_queue_text(inputs, input["text"])
		"joypad_button", "joypad_motion":
			inputs.add(_joypad_event(input))
		"raw":
			reply = _queue_raw(game, inputs, input["raw"])
		_:
			var pointing: Object = game.script("pointing.gd").new(game, args["pictureSize"])
			reply = pointing.call("queue", input)
	if reply.has("ok"):
		reply["ok"]["frames"] = inputs.frames_queued()
	return reply


static func _queue_action(inputs: Inputs, input: Dictionary) -> Dictionary:
	var name: String = input["action"]
	var pressed: bool = input["pressed"]
	if not InputMap.has_action(name):
		var problem: String = "the game has no input action '%s'" % name
		var known: PackedStringArray = InputMap.get_actions()
		return Reply.unknown("INVALID_VALUE", problem, "get_input_actions lists them", name, known)
	var held: InputEvent = inputs.held_actions.get(name)
	var event: InputEvent = _action_event(name, input["strength"])
	if held != null and (not pressed or held.get_class() != event.get_class()):
		var release: InputEvent = held.duplicate()
		release.set("pressed", false)
		inputs.add(release)
		inputs.held_actions.erase(name)
	if pressed or held == null:
		event.set("pressed", pressed)
		inputs.add(event)
	if pressed:
		inputs.held_actions[name] = event
	return Reply.ok({})


## The action's own key or button where that will do, since shortcuts ignore an InputEventAction.
static func _action_event(name: String, strength: float) -> InputEvent:
	for bound: InputEvent in InputMap.action_get_events(name) if strength == 1.0 else []:
		var key: InputEventKey = bound as InputEventKey
		if key != null:
			var code: int = maxi(key.keycode, key.physical_keycode)
			code = code if code else key.key_label as int
			var made: InputEventKey = _key_event(code | key.get_modifiers_mask())
			made.location = key.location
			made.device = maxi(key.device, 0)
			return made
		if bound is InputEventJoypadButton:
			var press: InputEvent = bound.duplicate()
			press.device = maxi(press.device, 0)
			return press
	var action: InputEventAction = InputEventAction.new()
	action.action = name
	action.strength = strength
	action.set_meta(&"godot_mcp", true)
	return action


static func _queue_key(inputs: Inputs, input: Dictionary) -> Dictionary:
	var code: int = input.get("keycode", OS.find_keycode_from_string(input.get("key", "")))
	if not code & KEY_CODE_MASK:
		return Keys.unknown(str(input.get("key", code)), 'give one such as "Space" or "Ctrl+S"')
	var event: InputEventKey = _key_event(code)
	event.pressed = input["pressed"]
	inputs.add(event)
	return Reply.ok({})


static func _key_event(code: int) -> InputEventKey:
	var event: InputEventKey = InputEventKey.new()
	event.keycode = (code & KEY_CODE_MASK) as Key
	event.physical_keycode = event.keycode
	event.key_label = event.keycode
	event.shift_pressed = code & KEY_MASK_SHIFT != 0
	event.alt_pressed = code & KEY_MASK_ALT != 0
	event.ctrl_pressed = code & KEY_MASK_CTRL != 0
	event.meta_pressed = code & KEY_MASK_META != 0
	var is_command: bool = event.ctrl_pressed or event.meta_pressed
	if event.keycode and event.keycode < KEY_SPECIAL and not is_command:
		var letter: String = char(event.keycode)
		event.unicode = (letter if event.shift_pressed else letter.to_lower()).unicode_at(0)
	return event


static func _queue_text(inputs: Inputs, text: String) -> void:
	for letter: String in text:
		for pressed: bool in [true, false]:
			var event: InputEventKey = _key_event(_TYPED_KEYS.get(letter, KEY_NONE))
			event.unicode = 0 if letter in _TYPED_KEYS else letter.unicode_at(0)
			event.pressed = pressed
			inputs.add(event)


static func _joypad_event(input: Dictionary) -> InputEvent:
	if input["kind"] == "joypad_button":
		var press: InputEventJoypadButton = InputEventJoypadButton.new()
		press.button_index = input["button"]
		press.pressed = input["pressed"]
		return press
	var motion: InputEventJoypadMotion = InputEventJoypadMotion.new()
	motion.axis = input["axis"]
	motion.axis_value = input["axisValue"]
	return motion


static func _queue_raw(game: Game, inputs: Inputs, described: Dictionary) -> Dictionary:
	var reader: Object = game.script("../common/assignment.gd").new()
	var wanted: Dictionary = { "type": TYPE_OBJECT, "class_name": "InputEvent" }
	var event: Variant = reader.call("read", described, wanted)
	if reader.get("failure"):
		return reader.get("failure")
	if event is InputEventMouse:
		inputs.pointer = event["position"]
	inputs.add(event)
	return Reply.ok({})
