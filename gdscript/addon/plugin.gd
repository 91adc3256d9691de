@tool
extends EditorPlugin
## The addon. godot-mcp installs and updates these files, and will not touch them once edited.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const AnnotationPanel = preload("panel.gd")
const ExportFilter = preload("export_filter.gd")
const Mailbox = preload("../editor/mailbox.gd")
const Presence = preload("presence.gd")
const Unsaved = preload("../editor/unsaved.gd")
const Views = preload("../editor/views.gd")

var _panel: AnnotationPanel
var _view: OptionButton
var _filter: ExportFilter
var _mailbox: Mailbox


func _enter_tree() -> void:
	_panel = AnnotationPanel.new(EditorInterface.get_editor_scale())
	_panel.add_to_group(Unsaved.DRAFT_GROUP)
	_view = OptionButton.new()
	_view.name = "View"
	_view.flat = true
	_view.add_item("2D")
	_view.add_item("3D")
	_view.tooltip_text = "The view to capture."
	_panel.add_source_controls(
		[_panel.make_button("Capture", "Camera", "Freeze a picture of the view.", _capture), _view]
	)
	add_control_to_bottom_panel(_panel, "Annotations")
	main_screen_changed.connect(_follow_screen)
	_filter = ExportFilter.new()
	add_export_plugin(_filter)
	add_child(Presence.new("editor", ["editor_2d", "editor_3d"]))
	# An editor that the server has launched has one already.
	if not get_tree().root.has_node(Mailbox.NAME):
		_mailbox = Mailbox.new()
		get_tree().root.add_child.call_deferred(_mailbox, false, Node.INTERNAL_MODE_BACK)


func _exit_tree() -> void:
	if is_instance_valid(_mailbox):
		_mailbox.close()
	main_screen_changed.disconnect(_follow_screen)
	remove_export_plugin(_filter)
	remove_control_from_bottom_panel(_panel)
	_panel.queue_free()


func _get_unsaved_status(for_scene: String) -> String:
	if for_scene or not _panel.has_draft():
		return ""
	return "Saving does not keep annotations that are not submitted.\nCancel to submit them."


## Godot calls this from 4.5. The overlay needs the main loop, so a game that has its own gets none.
func _run_scene(scene: String, args: PackedStringArray) -> PackedStringArray:
	var typed: String = ProjectSettings.get_setting("editor/run/main_run_args", "")
	var all: PackedStringArray = args + typed.split(" ")
	var loop: String = ProjectSettings.get_setting("application/run/main_loop_type", "")
	if "--script" in all or "-s" in all or loop not in ["", "SceneTree"]:
		return args
	var own_script: Script = get_script()
	var folder: String = own_script.resource_path.get_base_dir()
	var extra: PackedStringArray = ["--script", folder.path_join("game.gd")]
	# Given a script, the engine no longer falls back on the main scene.
	if scene.is_empty():
		var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
		extra.append_array(["--scene", main_scene])
	return extra + args


func _follow_screen(screen: String) -> void:
	if screen in ["2D", "3D"]:
		_view.select(int(screen == "3D"))


func _capture() -> void:
	if not _panel.may_capture():
		return
	var view: String = _view.text.to_lower()
	var image: Image = await Views.capture(view)
	var root: Node = EditorInterface.get_edited_scene_root()
	_panel.begin(image, "editor_" + view, root.scene_file_path if root else "")
