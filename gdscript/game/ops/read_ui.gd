extends RefCounted
## Lists visible Controls.

const Game = preload("../game.gd")
const Nodes = preload("../nodes.gd")
const Reply = preload("../../common/reply.gd")
const Screen = preload("../screen.gd")

const _LONGEST_TEXT: int = 1000


static func run(game: Game, args: Dictionary) -> Dictionary:
	var top: Node = Nodes.find(game, args.get("nodePath", "/root"))
	if top == null:
		return Nodes.missing(game, args["nodePath"])
	var to_picture: Transform2D = game.view.to_picture(args["pictureSize"])
	var elements: Array = []
	var end: int = args["offset"] + args["limit"]
	for control: Control in Screen.controls(top).slice(args["offset"], end):
		var area: Rect2 = to_picture * Screen.area_of(control)
		var element: Dictionary = _state_of(control)
		element["path"] = Nodes.address(game, control)
		element["class"] = control.get_class()
		element["rect"] = [area.position.x, area.position.y, area.size.x, area.size.y].map(roundi)
		elements.append(element)
	return Reply.ok({ "elements": elements })


static func _state_of(control: Control) -> Dictionary:
	var state: Dictionary = {}
	var text: String = Screen.text_of(control)
	if text:
		state["text"] = text if text.length() <= _LONGEST_TEXT else text.left(_LONGEST_TEXT) + "…"
	if control.has_focus():
		state["focused"] = true
	var button: BaseButton = control as BaseButton
	if button != null:
		state["disabled"] = button.disabled
		state["pressed"] = button.button_pressed
	if control is LineEdit or control is TextEdit or control is Slider or control is SpinBox:
		state["disabled"] = not control.get("editable")
	if control is Range and is_finite((control as Range).value):
		state["value"] = (control as Range).value
	return state
