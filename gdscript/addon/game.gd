extends SceneTree
## The main loop of a game that is run from the editor. It adds the overlay, and nothing else.

const Overlay = preload("overlay.gd")


func _initialize() -> void:
	if DisplayServer.get_name() != "headless":
		root.add_child(Overlay.new(), false, Node.INTERNAL_MODE_BACK)
