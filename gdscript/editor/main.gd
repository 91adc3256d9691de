@tool
extends SceneTree
## The main loop of an editor that the server launches. It adds the mailbox, and nothing else.

const Loader: GDScript = preload("../common/loader.gd")


## For an editor the engine makes a plain tree before it loads this script, and then forgets it.
## That one would stay the tree that the engine's own code talks to, so it goes before ours is made.
static func _static_init() -> void:
	if not Engine.is_editor_hint() or Engine.get_main_loop() != null:
		return
	var orphans: Array = ClassDB.class_call_static("Node", "get_orphan_node_ids")
	for id: int in orphans:
		var window: Window = instance_from_id(id) as Window
		if window == null or window.name != &"root":
			continue
		for connection: Dictionary in window.close_requested.get_connections():
			var callable: Callable = connection["callable"]
			if callable.get_object() is SceneTree:
				callable.get_object().free()
				return


func _initialize() -> void:
	# The engine goes on as something else when it cannot read the project.
	if not Engine.is_editor_hint():
		quit(1)
		return
	var own_script: Script = get_script()
	var path: String = own_script.resource_path.get_base_dir().path_join("mailbox.gd")
	var script: GDScript = Loader.call("load_quietly", path)
	var mailbox: Node = script.new()
	mailbox.set("opens_main_scene", true)
	root.add_child(mailbox, false, Node.INTERNAL_MODE_BACK)
