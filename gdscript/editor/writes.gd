@tool
extends RefCounted
## What the editor does before and after the server changes files.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Moves = preload("moves.gd")
const Parts = preload("parts.gd")
const Reply = preload("../common/reply.gd")
const Resources = preload("resources.gd")
const Settings = preload("settings.gd")
const Unsaved = preload("unsaved.gd")

const _ADDON: String = "res://addons/godot_mcp_annotations"
const _ADDON_PLUGIN: String = _ADDON + "/plugin.cfg"

var _parts: Parts
var _unsaved: Unsaved
var _settings: Settings


func _init(parts: Parts, unsaved: Unsaved, settings: Settings) -> void:
	_parts = parts
	_unsaved = unsaved
	_settings = settings


func permit(args: Dictionary) -> Dictionary:
	var changes: Dictionary = args["changes"]
	var paths: PackedStringArray = changes["paths"]
	if changes.has("from"):
		paths.append_array(Moves.files_in(changes["from"]))
	if Settings.PATH in paths:
		await _settings.prepare()
	# A drag becomes unsaved work only when it ends.
	if _is_dragging() and _unsaved.scenes_showing(paths):
		await _parts.wait_while(_is_dragging, 5.0)
		await _parts.settle()
	if (_ADDON in paths or _ADDON_PLUGIN in paths) and _unsaved.has_draft():
		return Reply.fail(
			"UNSAVED_WORK",
			"the editor's Annotations panel holds marks that are not submitted",
			"have the person submit or clear them"
		)
	var endangered: Dictionary = _unsaved.endangered_by(paths)
	var has_person_edited: bool = _unsaved.has_person_edited()
	for path: String in paths:
		if Resources.is_unsaved(path, has_person_edited):
			endangered[path] = path
	for tab: String in endangered:
		var cause: String = endangered[tab]
		var subject: String = tab if tab == cause else "%s, which shows %s," % [tab, cause]
		return Reply.fail(
			"UNSAVED_WORK",
			"%s has unsaved changes in the open editor, so nothing was changed" % subject,
			"have the person save or discard them, or if they agree use control_editor's save"
		)
	return Reply.ok({})


func refresh(args: Dictionary) -> Dictionary:
	var changes: Dictionary = args["changes"]
	var paths: PackedStringArray = changes["paths"]
	var moves: Moves = null
	var moved: PackedStringArray = []
	if changes.has("from"):
		moves = Moves.new(_parts, changes["from"], changes["to"])
		await moves.follow()
		paths = Array(paths).map(func(path: String) -> String: return moves.renames.get(path, path))
		moved = moves.renames.values()
	var cached: Array = Array(paths).map(ResourceLoader.get_cached_ref)
	# The change may rest on files that the editor has not seen, such as a new script.
	await _parts.scan(moves != null)
	if not moves and Array(paths).any(_is_in_unknown_folder):
		await _parts.scan(true)
	# The person may have begun an edit since the change was permitted.
	var spared: PackedStringArray = _unsaved.endangered_by(paths).keys()
	if Settings.PATH in paths:
		_settings.reload(_ADDON_PLUGIN if _unsaved.has_draft() else "")
	for index: int in paths.size():
		if spared.is_empty() or _unsaved.endangered_by([paths[index]]).is_empty():
			_reload_file(paths[index], cached[index])
	if moves:
		moves.tell_docks()
	var showing: PackedStringArray = _unsaved.scenes_showing(paths + moved).keys()
	await _parts.visit(showing, _reload_scene.bind(spared))
	if spared.is_empty():
		return Reply.ok({})
	var warning: String = "The open editor does not show the change, as %s was just edited there."
	return Reply.ok({ "warning": warning % spared[0] })


func _is_dragging() -> bool:
	return Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)


func _is_in_unknown_folder(path: String) -> bool:
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	return files.get_filesystem_path(path.get_base_dir()) == null


func _reload_file(path: String, cached: Resource) -> void:
	if not FileAccess.file_exists(path):
		return
	# A scan goes by whole seconds, and so may have missed it.
	if path.get_extension() in ["tscn", "scn", "tres", "res", "gd"]:
		EditorInterface.get_resource_filesystem().update_file(path)
	if cached is Script:
		var script: Script = cached
		script.source_code = FileAccess.get_file_as_string(path)
		script.reload(true)
		_show_text(_parts.script_buffers().get(script), script.source_code)
	elif cached and path.get_extension() in Unsaved.SHADER_EXTENSIONS:
		# The text first, because the shader's editor answers a change by putting its text back.
		var code: String = FileAccess.get_file_as_string(path)
		_show_text(_parts.shader_buffer(cached), code)
		cached.set("code", code)
	elif cached is PackedScene:
		# The editor leaves these alone, and would go on instancing the old one.
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	elif cached:
		Resources.renew(path)


func _reload_scene(scene: String, spared: PackedStringArray) -> void:
	if scene.is_empty() or scene in _unsaved.in_tabs():
		spared.append(scene if scene else Unsaved.UNTITLED)
	elif scene == _parts.current_scene():
		await _reload_current_scene()
	else:
		EditorInterface.reload_scene_from_path(scene)


## Godot 4.6 keeps a pointer to the selected node across a reload, and can crash on it. So nothing
## is selected meanwhile.
func _reload_current_scene() -> void:
	var selection: EditorSelection = EditorInterface.get_selection()
	var root: Node = EditorInterface.get_edited_scene_root()
	var scene: String = root.scene_file_path
	var paths: Array = selection.get_selected_nodes().map(root.get_path_to)
	var inspected: Resource = EditorInterface.get_inspector().get_edited_object() as Resource
	selection.clear()
	EditorInterface.inspect_object(null)
	EditorInterface.reload_scene_from_path(scene)
	await _parts.settle()
	if _parts.current_scene() != scene:
		return
	for path: NodePath in paths:
		var node: Node = EditorInterface.get_edited_scene_root().get_node_or_null(path)
		if node:
			selection.add_node(node)
	if inspected and not inspected.is_built_in():
		await _parts.settle()
		EditorInterface.inspect_object(inspected, "", true)


func _show_text(buffer: TextEdit, text: String) -> void:
	if buffer == null:
		return
	var line: int = buffer.get_caret_line()
	var scroll: float = buffer.scroll_vertical
	buffer.text = text
	buffer.set_caret_line(line)
	buffer.scroll_vertical = scroll
	buffer.tag_saved_version()
