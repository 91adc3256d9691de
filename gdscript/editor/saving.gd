@tool
extends RefCounted
## Saves the person's work, and closes the editor without losing any.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Parts = preload("parts.gd")
const Reply = preload("../common/reply.gd")
const Unsaved = preload("unsaved.gd")

const _NOTE_EVERY_MSEC: int = 200
## The editor asks this whenever its global history has moved, even with every file saved.
const _RESOURCES_QUESTION: String = "Save modified resources before closing?"

var _parts: Parts
var _unsaved: Unsaved
## The file time of each open scene and script when it last had no unsaved changes.
var _clean_times: Dictionary = {}
var _noted_msec: int = 0


func _init(parts: Parts, unsaved: Unsaved) -> void:
	_parts = parts
	_unsaved = unsaved


func note_clean_files() -> void:
	if Time.get_ticks_msec() - _noted_msec < _NOTE_EVERY_MSEC:
		return
	_noted_msec = Time.get_ticks_msec()
	var unsaved: PackedStringArray = _unsaved.scenes()
	var clean: Array = Array(EditorInterface.get_open_scenes()).filter(
		func(scene: String) -> bool: return scene not in unsaved
	)
	var buffers: Dictionary = _parts.script_buffers()
	for script: Script in buffers:
		if not Unsaved.has_changes(buffers[script]):
			clean.append(script.resource_path)
	for path: String in clean:
		if FileAccess.file_exists(path):
			_clean_times[path] = FileAccess.get_modified_time(path)


func save(_args: Dictionary) -> Dictionary:
	var before: PackedStringArray = _unsaved.everything()
	var open: PackedStringArray = EditorInterface.get_open_scenes()
	for path: String in before:
		if _has_changed_on_disk(path):
			return Reply.fail(
				"HASH_MISMATCH",
				"%s has changed both in the editor and on disk, so nothing was saved" % path,
				"have the person choose between the two in the editor"
			)
	var scenes: Array = Array(before).filter(func(path: String) -> bool: return path in open)
	await _parts.visit(scenes, _save_scene)
	for path: String in _unsaved.everything():
		# Saving JSON from memory would write the text from before the typing.
		if path not in open and path.get_extension() != "json" and ResourceLoader.has_cached(path):
			_save_resource(ResourceLoader.get_cached_ref(path))
	await _parts.settle()

	var after: PackedStringArray = _unsaved.everything()
	var saved: PackedStringArray = []
	for path: String in before:
		if path not in after:
			saved.append(path)
			_clean_times.erase(path)
	if after:
		return Reply.fail(
			"UNSAVED_WORK",
			"the editor saved %d files, but not %s" % [saved.size(), ", ".join(after)],
			"have the person save that in the editor"
		)
	return Reply.ok({ "saved": saved })


func quit(args: Dictionary) -> Dictionary:
	var force: bool = args["force"]
	var unsaved: PackedStringArray = _unsaved.everything()
	if unsaved and not force:
		return _refuse("has unsaved changes in " + ", ".join(unsaved))
	EditorInterface.stop_playing_scene()
	var question: ConfirmationDialog = null if unsaved else _request_close()
	if question and _asks_about_resources(question):
		question.hide()
		question.confirmed.emit()
	elif question and not force:
		question.hide()
		question.canceled.emit()
		return _refuse('asks "%s"' % question.dialog_text)
	elif question or unsaved:
		_parts.tree.quit()
	return Reply.ok({})


func _has_changed_on_disk(path: String) -> bool:
	if not _clean_times.has(path) or not FileAccess.file_exists(path):
		return false
	return _clean_times[path] != FileAccess.get_modified_time(path)


func _save_scene(path: String) -> void:
	EditorInterface.open_scene_from_path(path)
	await _parts.settle()
	if _parts.current_scene() == path:
		EditorInterface.save_scene_as(path, false)


func _save_resource(resource: Resource) -> void:
	var buffer: TextEdit = _parts.script_buffers().get(resource)
	if buffer:
		(resource as Script).source_code = buffer.text
	elif resource is Shader or resource is ShaderInclude:
		buffer = _parts.shader_buffer(resource)
		resource.set("code", buffer.text if buffer else resource.get("code"))
	if ResourceSaver.save(resource) == OK and buffer:
		buffer.tag_saved_version()


## As the window's close button does. Gives the question that the editor asks instead, if any.
func _request_close() -> ConfirmationDialog:
	var hidden: Array[Node] = _parts.all("ConfirmationDialog").filter(
		func(dialog: Window) -> bool: return not dialog.visible
	)
	var editor: Node = _parts.first("EditorNode")
	editor.notification(Node.NOTIFICATION_WM_CLOSE_REQUEST)
	for dialog: ConfirmationDialog in hidden:
		if dialog.visible:
			return dialog
	return null


func _asks_about_resources(question: ConfirmationDialog) -> bool:
	var words: TranslationDomain = TranslationServer.get_or_add_domain("godot.editor")
	return question.dialog_text in [_RESOURCES_QUESTION, str(words.translate(_RESOURCES_QUESTION))]


func _refuse(what: String) -> Dictionary:
	return Reply.fail(
		"UNSAVED_WORK",
		"the editor %s, and stays open" % what,
		"have the work saved, or pass force:true to lose it"
	)
