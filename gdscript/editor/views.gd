@tool
extends RefCounted
## The editor's window, its 2D view and its first 3D view.

const Pictures = preload("pictures.gd")


## `view` is "window", "2d" or "3d". A view is drawn only while it is shown, so this shows it.
static func capture(view: String) -> Image:
	var base: Control = EditorInterface.get_base_control()
	if view == "window":
		return Pictures.take(base.get_viewport())
	EditorInterface.set_main_screen_editor(view.to_upper())
	for frame: int in 3:
		await base.get_tree().process_frame
	if view == "2d":
		return Pictures.take(EditorInterface.get_editor_viewport_2d())
	return Pictures.take(EditorInterface.get_editor_viewport_3d(0))
