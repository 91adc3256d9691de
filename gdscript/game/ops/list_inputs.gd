extends RefCounted
## Tells what a player could press now.

const Game = preload("../game.gd")
const Nodes = preload("../nodes.gd")
const Reply = preload("../../common/reply.gd")
const Screen = preload("../screen.gd")

const _NAVIGATION: Array[String] = [
	"ui_accept", "ui_cancel", "ui_left", "ui_right", "ui_up", "ui_down"
]


static func run(game: Game, _args: Dictionary) -> Dictionary:
	var actions: PackedStringArray = []
	for action: String in InputMap.get_actions():
		if not action.begins_with("ui_") or action in _NAVIGATION:
			actions.append(action)
	actions.sort()
	var window: Rect2 = Rect2(Vector2.ZERO, game.tree.root.size)
	var buttons: PackedStringArray = []
	for control: Control in Screen.controls(game.tree.root):
		var button: BaseButton = control as BaseButton
		# A LinkButton's address would open in the person's browser.
		if button == null or button.disabled or button.get("uri"):
			continue
		if window.has_point(Screen.centre_of(button)):
			buttons.append(Nodes.address(game, button))
	return Reply.ok({ "actions": actions, "buttons": buttons })
