extends RefCounted
## Turns the mouse's kinds of input into events.

const Game = preload("game.gd")
const Inputs = preload("inputs.gd")
const Nodes = preload("nodes.gd")
const Reply = preload("../common/reply.gd")
const Screen = preload("screen.gd")

var _game: Game
var _inputs: Inputs
var _from_picture: Transform2D


func _init(game: Game, picture_size: int) -> void:
	_game = game
	_inputs = game.part(Inputs)
	_from_picture = game.view.to_picture(picture_size).affine_inverse()


func queue(input: Dictionary) -> Dictionary:
	var button: int = input.get("button", MOUSE_BUTTON_LEFT)
	if input.has("x") != input.has("y"):
		return Reply.fail("INVALID_ARGUMENT", "only one of x and y is given", "give both")
	var result: Dictionary = Reply.ok({})
	if input.has("x"):
		_move(_from_picture * Vector2(input["x"], input["y"]), input["kind"] == "mouse_motion")
	elif input["kind"] == "click":
		result = _aim_at_path(input["nodePath"]) if input.has("nodePath") else _aim(input["text"])
		if not result.has("ok"):
			return result
	match input["kind"]:
		"mouse_button":
			_switch(button, input["pressed"])
		"click":
			_click(button)
		"wheel":
			for notch: int in absi(input["delta"]):
				_click(MOUSE_BUTTON_WHEEL_DOWN if input["delta"] > 0 else MOUSE_BUTTON_WHEEL_UP)
		"drag":
			_drag(button, _from_picture * Vector2(input["toX"], input["toY"]), input["frames"])
	return result


func _aim_at_path(path: String) -> Dictionary:
	var node: Node = Nodes.find(_game, path)
	return _aim_at(node) if node else Nodes.missing(_game, path)


## Of several Controls with the text, a button comes first, and then the one on top.
func _aim(text: String) -> Dictionary:
	var best: Control = null
	var known: PackedStringArray = []
	for control: Control in Screen.controls(_game.tree.root):
		var shown: String = Screen.text_of(control).strip_edges()
		if shown:
			known.append(shown)
		if shown.nocasecmp_to(text) == 0 and (control is BaseButton or best is not BaseButton):
			best = control
	if best != null:
		return _aim_at(best)
	var problem: String = "no visible Control has the text '%s'" % text
	return Reply.unknown("NODE_NOT_FOUND", problem, "get_ui_elements lists them", text, known)


func _aim_at(node: Node) -> Dictionary:
	var path: String = Nodes.address(_game, node)
	var centre: Vector2 = Screen.centre_of(node)
	var is_inside: bool = Rect2(Vector2.ZERO, _game.tree.root.size).has_point(centre)
	if not is_inside or not node.call("is_visible_in_tree"):
		var problem: String = "%s is hidden or off the screen, where no player could click" % path
		return Reply.fail("NOT_ALLOWED", problem, "bring it into view first")
	_move(centre, false)
	return Reply.ok({ "target": path })


func _drag(button: int, to: Vector2, frames: int) -> void:
	var from: Vector2 = _inputs.pointer
	_switch(button, true)
	for frame: int in frames:
		_inputs.wait_a_frame()
		_move(from.lerp(to, (frame + 1.0) / frames), true)
	_switch(button, false)


func _move(to: Vector2, even_if_there: bool) -> void:
	if to == _inputs.pointer and not even_if_there:
		return
	var motion: InputEventMouseMotion = InputEventMouseMotion.new()
	motion.relative = to - _inputs.pointer
	motion.screen_relative = motion.relative
	_inputs.pointer = to
	_add(motion)


func _click(button: int) -> void:
	_switch(button, true)
	_switch(button, false)


func _switch(button: int, pressed: bool) -> void:
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.button_index = button as MouseButton
	event.pressed = pressed
	var bit: int = 1 << (button - 1)
	_inputs.buttons = _inputs.buttons | bit if pressed else _inputs.buttons & ~bit
	_add(event)


func _add(event: InputEventMouse) -> void:
	event.position = _inputs.pointer
	event.global_position = _inputs.pointer
	event.button_mask = _inputs.buttons
	_inputs.add(event)
