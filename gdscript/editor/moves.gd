@tool
extends RefCounted
## Makes the editor follow files that have moved, as it does when it moves them itself. Otherwise
## it would save what it has open under the old names.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Parts = preload("parts.gd")
const Resources = preload("resources.gd")

## New paths by old.
var renames: Dictionary = {}

var _parts: Parts


## The file itself, or those in the folder. Sidecars are left out.
static func files_in(path: String) -> PackedStringArray:
	if not DirAccess.dir_exists_absolute(path):
		return [path]
	var files: PackedStringArray = []
	for file: String in DirAccess.get_files_at(path):
		if file.get_extension() not in ["uid", "import"]:
			files.append(path.path_join(file))
	var folder: DirAccess = DirAccess.open(path)
	for inner: String in folder.get_directories() if folder else PackedStringArray():
		if not folder.is_link(inner):
			files.append_array(files_in(path.path_join(inner)))
	return files


func _init(parts: Parts, from: String, to: String) -> void:
	_parts = parts
	for path: String in files_in(to):
		renames[from + path.trim_prefix(to)] = path


func follow() -> void:
	for old: String in renames:
		_follow_resource(old, renames[old])
	var open: PackedStringArray = EditorInterface.get_open_scenes()
	var roots: Array[Node] = _parts.scene_roots()
	var out_of_reach: PackedStringArray = []
	for index: int in open.size():
		if renames.has(open[index]) and roots[index]:
			roots[index].scene_file_path = renames[open[index]]
		elif renames.has(open[index]):
			out_of_reach.append(open[index])
	await _parts.visit(out_of_reach, _follow_tab)
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	for old: String in renames:
		# A scan would take the class for a second one of that name.
		if old.get_extension() == "gd":
			files.update_file(old)
			files.update_file(renames[old])


## For the script editor, the inspector and plugins. Some of them then save the project's settings.
func tell_docks() -> void:
	for old: String in renames:
		EditorInterface.get_file_system_dock().files_moved.emit(old, renames[old])


func _follow_resource(old: String, path: String) -> void:
	var uid: int = ResourceLoader.get_resource_uid(path)
	if ResourceUID.has_id(uid):
		ResourceUID.set_id(uid, path)
	var cached: Resource = ResourceLoader.get_cached_ref(old)
	for resource: Resource in Resources.with_embedded(cached) if cached else []:
		if resource.resource_path.get_slice("::", 0) == old:
			resource.take_over_path(path + resource.resource_path.trim_prefix(old))


func _follow_tab(scene: String) -> void:
	EditorInterface.open_scene_from_path(scene)
	await _parts.settle()
	if _parts.current_scene() == scene:
		EditorInterface.get_edited_scene_root().scene_file_path = renames[scene]
