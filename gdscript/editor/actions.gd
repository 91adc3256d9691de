@tool
extends RefCounted
## Everything that the server can ask of an editor. The messages are in schemas/engine/editor/.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Parts = preload("parts.gd")
const Reply = preload("../common/reply.gd")
const Saving = preload("saving.gd")
const Settings = preload("settings.gd")
const Unsaved = preload("unsaved.gd")
const Views = preload("views.gd")
const Writes = preload("writes.gd")

var parts: Parts
var saving: Saving
var settings: Settings

var _unsaved: Unsaved
var _writes: Writes


func _init(tree: SceneTree) -> void:
	parts = Parts.new(tree)
	_unsaved = Unsaved.new(parts)
	settings = Settings.new(parts)
	_writes = Writes.new(parts, _unsaved, settings)
	saving = Saving.new(parts, _unsaved)


func run(request: Dictionary) -> Dictionary:
	var actions: Dictionary = {
		"editor_status": _status,
		"editor_open_scene": _open_scene,
		"editor_open_script": _open_script,
		"editor_select": _select,
		"editor_screenshot": _screenshot,
		"editor_save": saving.save,
		"editor_quit": saving.quit,
		"editor_permit": _writes.permit,
		"editor_refresh": _writes.refresh,
	}
	if not actions.has(request.get("op")):
		return Reply.fail(
			"UNSUPPORTED",
			"the editor has no action '%s'" % str(request.get("op")),
			"update its addon with ensure_annotation_addon, and reload the project"
		)
	var action: Callable = actions[request["op"]]
	return await action.call(request["args"])


func _status(_args: Dictionary) -> Dictionary:
	var root: Node = EditorInterface.get_edited_scene_root()
	var selection: PackedStringArray = []
	for node: Node in EditorInterface.get_selection().get_selected_nodes():
		selection.append(str(root.get_path_to(node)))
	var scripts: PackedStringArray = []
	for script: Script in EditorInterface.get_script_editor().get_open_scripts():
		scripts.append(script.resource_path)
	var state: Dictionary = {
		"openScenes": EditorInterface.get_open_scenes(),
		"currentScene": null,
		"selection": selection,
		"openScripts": scripts,
		"currentScript": null,
		"unsaved": _unsaved.everything(),
		"playing": EditorInterface.is_playing_scene(),
	}
	if root:
		state["currentScene"] = root.scene_file_path
	var current: Script = EditorInterface.get_script_editor().get_current_script()
	var buffer: TextEdit = parts.script_buffers().get(current)
	if buffer:
		state["currentScript"] = current.resource_path
		state["line"] = buffer.get_caret_line() + 1
	return Reply.ok(state)


func _open_scene(args: Dictionary) -> Dictionary:
	var path: String = args["path"]
	await parts.settle()
	EditorInterface.open_scene_from_path(path)
	await parts.settle()
	if parts.current_scene() == path:
		return Reply.ok({})
	return Reply.fail(
		"BROKEN_DEPENDENCY",
		"the editor did not open %s, and may be showing why" % path,
		"check the scene and the files that it uses"
	)


func _open_script(args: Dictionary) -> Dictionary:
	var path: String = args["path"]
	var script: Script = load(path) as Script if ResourceLoader.exists(path) else null
	if script == null:
		return Reply.fail("UNSUPPORTED", "this editor cannot load %s" % path, "give a .gd file")
	EditorInterface.set_main_screen_editor("Script")
	EditorInterface.edit_script(script)
	await parts.settle()
	var buffer: TextEdit = parts.script_buffers().get(script)
	if buffer and args.has("line"):
		var line: int = args["line"]
		EditorInterface.get_script_editor().goto_line(mini(line, buffer.get_line_count()) - 1)
		await parts.settle()
	return Reply.ok({})


func _select(args: Dictionary) -> Dictionary:
	var root: Node = EditorInterface.get_edited_scene_root()
	if root == null:
		return Reply.fail("NODE_NOT_FOUND", "the editor has no scene open", "pass scenePath")
	var nodes: Array[Node] = []
	for given: String in args["nodePaths"]:
		var path: String = "." if given == "root" else given.trim_prefix("root/")
		var node: Node = root.get_node_or_null(path)
		if node == null:
			var known: PackedStringArray = []
			for other: Node in root.find_children("*"):
				known.append(str(root.get_path_to(other)))
			var problem: String = "the editor's current scene has no node '%s'" % given
			var remedy: String = "get_scene_info lists its nodes"
			return Reply.unknown("NODE_NOT_FOUND", problem, remedy, given, known)
		nodes.append(node)
	EditorInterface.get_selection().clear()
	for node: Node in nodes:
		EditorInterface.get_selection().add_node(node)
	await parts.settle()
	return Reply.ok({})


func _screenshot(args: Dictionary) -> Dictionary:
	var image: Image = await Views.capture(args["view"])
	if image == null:
		return Reply.fail("NO_DISPLAY", "the editor is headless", "open it with a display")
	return Reply.ok({ "png": Marshalls.raw_to_base64(image.save_png_to_buffer()) })
