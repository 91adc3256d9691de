extends ResourceFormatLoader
## The last loader to be asked, and only while a slice loads. It stands in for files that are
## missing or unreadable, such as C# scripts, which would fail every scene that uses them.

const _MARK: StringName = &"godot_mcp_stand_in"
const _SCENE_EXTENSIONS: Array[String] = ["tscn", "scn", "glb", "gltf", "fbx", "blend", "dae"]

var active: bool = false


static func is_stand_in(resource: Resource) -> bool:
	return resource.has_meta(_MARK)


func _recognize_path(path: String, _type: StringName) -> bool:
	return active and path.begins_with("res://")


func _exists(_path: String) -> bool:
	return false


func _load(_path: String, original_path: String, _threads: bool, _cache_mode: int) -> Variant:
	var resource: Resource = Resource.new()
	if original_path.get_extension() in _SCENE_EXTENSIONS:
		var scene: PackedScene = PackedScene.new()
		var root: Node = Node.new()
		scene.pack(root)
		root.free()
		resource = scene
	resource.set_meta(_MARK, true)
	return resource
