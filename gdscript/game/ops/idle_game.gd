extends RefCounted
## Keeps a frozen game's window alive.

const Game = preload("../game.gd")
const Inputs = preload("../inputs.gd")
const Reply = preload("../../common/reply.gd")


static func run(game: Game, _args: Dictionary) -> Dictionary:
	var inputs: Inputs = game.part(Inputs)
	var before: Array = _window_state(game.tree.root)
	inputs.attend_to_window()
	if _window_state(game.tree.root) != before:
		game.settle()
	else:
		game.painter.call("show")
	return Reply.ok({})


static func _window_state(window: Window) -> Array:
	return [window.size, window.position, window.has_focus(), window.can_draw()]
