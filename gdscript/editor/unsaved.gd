@tool
extends RefCounted
## Finds the work that exists only in the editor's memory.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Parts = preload("parts.gd")
const Resources = preload("resources.gd")

const UNTITLED: String = "(a scene that has no file yet)"
const DRAFT: String = "(annotations that are not submitted)"
## Its members have has_draft().
const DRAFT_GROUP: StringName = &"godot_mcp_drafts"
const SCENE_EXTENSIONS: Array[String] = ["tscn", "scn"]
const SHADER_EXTENSIONS: Array[String] = ["gdshader", "gdshaderinc"]
const _MARK: String = "(*)"

var _parts: Parts


static func has_changes(buffer: TextEdit) -> bool:
	return buffer != null and buffer.get_version() != buffer.get_saved_version()


func _init(parts: Parts) -> void:
	_parts = parts


func everything() -> PackedStringArray:
	var paths: PackedStringArray = in_tabs()
	var top: EditorFileSystemDirectory = EditorInterface.get_resource_filesystem().get_filesystem()
	_add_resources(top, has_person_edited(), paths)
	if has_draft():
		paths.append(DRAFT)
	return paths


func has_draft() -> bool:
	return _parts.tree.get_nodes_in_group(DRAFT_GROUP).any(
		func(panel: Node) -> bool: return panel.call("has_draft")
	)


## The tabs that would suffer from a change to those files: their own, and scenes that show them.
## Each leads to a file that it would suffer from.
func endangered_by(paths: PackedStringArray) -> Dictionary:
	var endangered: Dictionary = {}
	var unsaved: PackedStringArray = in_tabs()
	var showing: Dictionary = scenes_showing(paths) if unsaved else {}
	for tab: String in unsaved:
		var scene: String = "" if tab == UNTITLED else tab
		if tab in paths:
			endangered[tab] = tab
		elif showing.has(scene):
			endangered[tab] = showing[scene]
	return endangered


## Scenes, scripts, shaders and text files.
func in_tabs() -> PackedStringArray:
	var paths: PackedStringArray = scenes()
	var buffers: Dictionary = _parts.script_buffers()
	for script: Script in buffers:
		if has_changes(buffers[script]):
			_add_file(script.resource_path, paths)
	# Left to themselves, the lists mark an entry only once the typing has paused.
	for editor: ScriptEditorBase in EditorInterface.get_script_editor().get_open_script_editors():
		if editor.is_class("TextEditor"):
			editor.name_changed.emit()
			break
	for list: ItemList in _parts.all("ItemList"):
		for index: int in list.item_count:
			var path: String = list.get_item_tooltip(index)
			var is_marked: bool = list.get_item_text(index).ends_with(_MARK)
			if path.begins_with("res://") and (is_marked or _is_typed_shader(path)):
				_add_file(path, paths)
	return paths


## Only their tabs tell. Should those ever be out of reach, every open scene counts as unsaved.
func scenes() -> PackedStringArray:
	var titles: PackedStringArray = _scene_titles()
	var open: PackedStringArray = EditorInterface.get_open_scenes()
	var paths: PackedStringArray = []
	for index: int in open.size():
		if titles.size() != open.size() or titles[index].ends_with(_MARK):
			paths.append(open[index] if open[index] else UNTITLED)
	return paths


## The open scenes that are among these, or instance or inherit one at any depth. Each leads to it.
func scenes_showing(paths: PackedStringArray) -> Dictionary:
	var origins: Dictionary = {}
	for path: String in paths:
		if path.get_extension() in SCENE_EXTENSIONS:
			origins[path] = path
	var showing: Dictionary = {}
	if origins.is_empty():
		return showing
	origins[""] = ""
	var open: PackedStringArray = EditorInterface.get_open_scenes()
	var roots: Array[Node] = _parts.scene_roots()
	for index: int in open.size():
		var origin: String = _origin(open[index], origins)
		# An instance that is not saved yet is in no file.
		for node: Node in roots[index].find_children("*") if roots[index] and not origin else []:
			origin = origin if origin else _origin(node.scene_file_path, origins)
		if origin:
			showing[open[index]] = origin
	return showing


func has_person_edited() -> bool:
	var histories: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	var global: UndoRedo = histories.get_history_undo_redo(EditorUndoRedoManager.GLOBAL_HISTORY)
	return global.get_history_count() > 0 or not scenes().is_empty()


func _is_typed_shader(path: String) -> bool:
	if path.get_extension() not in SHADER_EXTENSIONS or not ResourceLoader.has_cached(path):
		return false
	return has_changes(_parts.shader_buffer(ResourceLoader.get_cached_ref(path)))


func _add_resources(
	folder: EditorFileSystemDirectory, edited: bool, paths: PackedStringArray
) -> void:
	for index: int in folder.get_file_count():
		if Resources.is_unsaved(folder.get_file_path(index), edited):
			_add_file(folder.get_file_path(index), paths)
	for index: int in folder.get_subdir_count():
		_add_resources(folder.get_subdir(index), edited, paths)


## A built-in script or shader stands for the file that holds it.
func _add_file(path: String, paths: PackedStringArray) -> void:
	var file: String = path.get_slice("::", 0) if path else UNTITLED
	if file not in paths:
		paths.append(file)


## An empty tab has no icon, and is not among the open scenes.
func _scene_titles() -> PackedStringArray:
	# They are brought up to date once a frame, which would miss an edit made in this one.
	_parts.first("EditorNode").notification(Node.NOTIFICATION_PROCESS)
	var titles: PackedStringArray = []
	var tabs: TabBar = _parts.scene_tabs()
	for index: int in tabs.tab_count if tabs else 0:
		if tabs.get_tab_icon(index):
			titles.append(tabs.get_tab_title(index))
	return titles


## The one among the known origins that a scene's file instances or inherits, or "".
func _origin(scene: String, origins: Dictionary) -> String:
	if origins.has(scene):
		return origins[scene]
	origins[scene] = ""
	if not FileAccess.file_exists(scene):
		return ""
	var leads: PackedStringArray = []
	for dependency: String in ResourceLoader.get_dependencies(scene):
		var path: String = _dependency_path(dependency)
		if path.get_extension() in SCENE_EXTENSIONS and _origin(path, origins):
			leads.append(path)
	# A scene that a property merely refers to is not shown.
	var packed: PackedScene = load(scene) if leads else null
	for index: int in packed.get_state().get_node_count() if packed else 0:
		var instance: PackedScene = packed.get_state().get_node_instance(index)
		if instance and instance.resource_path in leads:
			origins[scene] = origins[instance.resource_path]
	return origins[scene]


## From "uid::type::path", or a bare path.
func _dependency_path(dependency: String) -> String:
	var fields: PackedStringArray = dependency.split("::")
	var uid: int = ResourceUID.text_to_id(fields[0])
	return ResourceUID.get_id_path(uid) if ResourceUID.has_id(uid) else fields[-1]
