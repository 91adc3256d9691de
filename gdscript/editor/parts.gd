@tool
extends RefCounted
## The parts of the editor that its API does not give out, found by their classes.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

var tree: SceneTree

var _found: Dictionary = {}


func _init(scene_tree: SceneTree) -> void:
	tree = scene_tree


## Null if this Godot has none.
func first(type: String) -> Node:
	var nodes: Array[Node] = all(type)
	return nodes[0] if nodes else null


func all(type: String) -> Array[Node]:
	if not _found.has(type):
		_found[type] = tree.root.find_children("*", type, true, false)
	var known: Array = _found[type]
	var nodes: Array[Node] = []
	nodes.assign(known.filter(is_instance_valid))
	return nodes


func is_working() -> bool:
	var dialog: Node = first("ProgressDialog")
	return dialog != null and dialog.get("visible")


## The editor ignores a change of scene until the deferred calls of the last one have run.
func settle() -> void:
	await tree.process_frame
	await tree.process_frame


## Until the condition is false, but for no longer than that.
func wait_while(condition: Callable, seconds: float) -> void:
	var end: int = Time.get_ticks_msec() + int(seconds * 1000)
	while condition.call() and Time.get_ticks_msec() < end:
		await tree.process_frame


## Brings in what has changed on disk, as the editor does when it gets the focus. That goes by the
## folders' times, in whole seconds, unless it is `thorough`.
func scan(thorough: bool) -> void:
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	await wait_while(files.is_scanning, 10.0)
	var endings: Array[bool] = []
	var note: Callable = func(found: bool) -> void: endings.append(found)
	files.sources_changed.connect(note, CONNECT_ONE_SHOT)
	if thorough:
		files.scan()
	else:
		files.scan_sources()
	await wait_while(func() -> bool: return endings.is_empty() or is_working(), 10.0)


func scene_tabs() -> TabBar:
	var holder: Node = first("EditorSceneTabs")
	for tabs: TabBar in holder.find_children("*", "TabBar", true, false) if holder else []:
		return tabs
	return null


## Does the work on each of those open scenes, and comes back to the tab that the person was on.
func visit(scenes: PackedStringArray, work: Callable) -> void:
	if scenes.is_empty():
		return
	await settle()
	var tabs: TabBar = scene_tabs()
	var current: int = tabs.current_tab if tabs else 0
	for scene: String in scenes:
		await work.call(scene)
		await settle()
	if tabs and tabs.current_tab != current:
		tabs.current_tab = current
		await settle()


## One for each open scene. Null where this Godot gives only the current one.
func scene_roots() -> Array[Node]:
	var roots: Array[Node] = []
	if EditorInterface.has_method("get_open_scene_roots"):
		roots.assign(EditorInterface.call("get_open_scene_roots"))
		return roots
	for path: String in EditorInterface.get_open_scenes():
		roots.append(EditorInterface.get_edited_scene_root() if path == current_scene() else null)
	return roots


func current_scene() -> String:
	var root: Node = EditorInterface.get_edited_scene_root()
	return root.scene_file_path if root else ""


## The CodeEdit of each open Script.
func script_buffers() -> Dictionary:
	var scripts: Array[Script] = EditorInterface.get_script_editor().get_open_scripts()
	var buffers: Dictionary = {}
	for editor: ScriptEditorBase in EditorInterface.get_script_editor().get_open_script_editors():
		if editor.is_class("ScriptTextEditor") and buffers.size() < scripts.size():
			buffers[scripts[buffers.size()]] = editor.get_base_editor()
	return buffers


## The CodeEdit that has a Shader or a ShaderInclude open, or null.
func shader_buffer(shader: Resource) -> TextEdit:
	for connection: Dictionary in shader.changed.get_connections():
		var callable: Callable = connection["callable"]
		var editor: Node = callable.get_object() as Node
		if editor and editor.is_class("ShaderTextEditor"):
			return editor.find_children("*", "CodeEdit", true, false).front()
	return null
