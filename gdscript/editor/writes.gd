@tool
extends RefCounted
## What the editor does before and after the server changes a file.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Parts = preload("parts.gd")
const Reply = preload("../common/reply.gd")
const Resources = preload("resources.gd")
const Settings = preload("settings.gd")
const Unsaved = preload("unsaved.gd")

const _ADDON: String = "res://addons/godot_mcp_annotations"

var _parts: Parts
var _unsaved: Unsaved
var _settings: Settings


func _init(parts: Parts, unsaved: Unsaved) -> void:
	_parts = parts
	_unsaved = unsaved
	_settings = Settings.new(parts)


func permit(args: Dictionary) -> Dictionary:
	var path: String = args["path"]
	if path == Settings.PATH:
		await _settings.prepare()
	# A drag becomes unsaved work only when it ends.
	if _is_dragging() and _unsaved.scenes_showing(path):
		await _parts.wait_while(_is_dragging, 5.0)
		await _parts.settle()
	if path == _ADDON and _unsaved.has_draft():
		return Reply.fail(
			"UNSAVED_WORK",
			"the editor's Annotations panel holds marks that are not submitted",
			"have the person submit or clear them"
		)
	var endangered: String = _unsaved.endangered_by(path)
	if Resources.is_unsaved(path, _unsaved.has_person_edited()):
		endangered = path
	if endangered.is_empty():
		return Reply.ok({})
	var subject: String = path if endangered == path else "%s, which shows %s," % [endangered, path]
	return Reply.fail(
		"UNSAVED_WORK",
		"%s has unsaved changes in the open editor, so the file was not changed" % subject,
		"have the person save or discard them, or if they agree use control_editor's save"
	)


func refresh(args: Dictionary) -> Dictionary:
	var path: String = args["path"]
	# The person may have begun an edit since the write was permitted.
	var endangered: String = _unsaved.endangered_by(path)
	if endangered:
		return _skipped(path, endangered)
	var exists: bool = FileAccess.file_exists(path)
	var is_scene: bool = path.get_extension() in Unsaved.SCENE_EXTENSIONS
	var cached: Resource = ResourceLoader.get_cached_ref(path)
	# The change may rest on files that the editor has not seen, such as a new script.
	await _parts.scan()
	if path == Settings.PATH:
		_settings.reload(_ADDON.path_join("plugin.cfg") if _unsaved.has_draft() else "")
		return Reply.ok({})
	if not exists:
		return Reply.ok({})
	# A scan goes by whole seconds, and so may have missed it.
	if is_scene or path.get_extension() in ["tres", "res", "gd"]:
		EditorInterface.get_resource_filesystem().update_file(path)
	if cached is Script:
		_reload_script(cached as Script)
	elif cached:
		Resources.renew(path)
	var spared: PackedStringArray = []
	await _parts.visit(_unsaved.scenes_showing(path), _reload_scene.bind(spared))
	return _skipped(path, spared[0]) if spared else Reply.ok({})


func _is_dragging() -> bool:
	return Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)


func _skipped(path: String, edited: String) -> Dictionary:
	var warning: String = "The open editor does not show %s, because %s has just been edited there."
	return Reply.ok({ "warning": warning % [path, edited] })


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


func _reload_script(script: Script) -> void:
	script.source_code = FileAccess.get_file_as_string(script.resource_path)
	script.reload(true)
	var buffer: TextEdit = _parts.script_buffers().get(script)
	if buffer:
		var line: int = buffer.get_caret_line()
		var scroll: float = buffer.scroll_vertical
		buffer.text = script.source_code
		buffer.set_caret_line(line)
		buffer.scroll_vertical = scroll
		buffer.tag_saved_version()
