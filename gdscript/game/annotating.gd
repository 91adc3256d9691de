extends RefCounted
## Puts the annotation overlay into a debug session. It works while the game is frozen too.

const Game = preload("game.gd")
const Inputs = preload("inputs.gd")
const Overlay = preload("../addon/overlay.gd")


func _init(game: Game) -> void:
	var overlay: Overlay = Overlay.new()
	overlay.set_meta("godot_mcp", true)
	overlay.capturing.connect(Callable(game.painter, "draw_again"))
	overlay.used.connect(game.settle)
	var inputs: Inputs = game.part(Inputs)
	inputs.divert = overlay.take_event
	game.tree.root.add_child.call_deferred(overlay, false, Node.INTERNAL_MODE_BACK)
