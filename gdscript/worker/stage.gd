extends RefCounted
## A copy of a slice inside the tree, where global transforms and Control layout are right.
## It has no scripts, so none of the project's _ready functions runs.

const Slice = preload("slice.gd")

var root: Node

var _viewport: SubViewport = SubViewport.new()


func _init(slice: Slice) -> void:
	root = slice.instantiate()
	root.propagate_call("set_script", [null])
	var width: int = ProjectSettings.get_setting("display/window/size/viewport_width")
	var height: int = ProjectSettings.get_setting("display/window/size/viewport_height")
	_viewport.size = Vector2i(width, height)
	_viewport.process_mode = Node.PROCESS_MODE_DISABLED
	_viewport.add_child(root)
	var tree: SceneTree = Engine.get_main_loop()
	tree.root.add_child(_viewport)
	# Containers place their children at the end of a frame, and there will be none.
	for node: Node in _viewport.find_children("", "Container", true, false):
		node.notification(Container.NOTIFICATION_SORT_CHILDREN)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_viewport.free()
