extends SceneTree
## The game's main loop. For a project that has its own, the server changes the first line to
## extend that, so nothing here may override a function.

@warning_ignore("unused_private_class_variable")
var _godot_mcp: RefCounted = _start_godot_mcp()


func _start_godot_mcp() -> RefCounted:
	var loader: GDScript = preload("../common/loader.gd")
	var path: String = loader.resource_path.get_base_dir().get_base_dir().path_join("game/game.gd")
	var bridge: GDScript = loader.call("load_quietly", path)
	return bridge.new(self)
