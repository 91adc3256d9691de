@tool
extends Node
## An autoload that runs a test's snippets inside an editor or a game, to see what a person would.

var _busy := false


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	var stem := "res://.probe/" + ("editor" if Engine.is_editor_hint() else "game")
	if _busy or not FileAccess.file_exists(stem + ".question"):
		return
	_busy = true
	var script := GDScript.new()
	script.source_code = FileAccess.get_file_as_string(stem + ".question")
	DirAccess.remove_absolute(stem + ".question")
	script.reload()
	var answer: Variant = await script.new().answer(self)
	FileAccess.open(stem + ".draft", FileAccess.WRITE_READ).store_string(JSON.stringify(answer))
	DirAccess.rename_absolute(stem + ".draft", stem + ".answer")
	_busy = false


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


## A control of the annotation panel, or the game's button.
func control(label: String) -> Control:
	if label == "Annotate":
		return get_tree().root.find_child(label, true, false)
	for panel in get_tree().root.find_children("Annotations", "VBoxContainer", true, false):
		if panel.has_method("has_draft"):
			return panel.find_child(label, true, false)
	return null


func on_screen(item: Control, area: Rect2) -> Array:
	var window := item.get_window()
	area = window.get_final_transform() * item.get_global_transform_with_canvas() * area
	area.position += Vector2(DisplayServer.window_get_position(window.get_window_id()))
	return [area.position.x, area.position.y, area.size.x, area.size.y]


func bottom_tab(title: String) -> Array:
	var panel := get_tree().root.find_children("*", "EditorBottomPanel", true, false)[0]
	for tabs: TabBar in panel.find_children("*", "TabBar", true, false):
		for index in tabs.tab_count:
			if tabs.get_tab_title(index) == title:
				tabs.ensure_tab_visible(index)
				return on_screen(tabs, tabs.get_tab_rect(index))
	for button: Button in panel.find_children("*", "Button", true, false):
		if button.text == title:
			return on_screen(button, Rect2(Vector2.ZERO, button.size))
	return []


func dialogs() -> Array:
	var all := get_tree().root.find_children("*", "AcceptDialog", true, false)
	return all.filter(func(dialog): return dialog.visible).map(func(dialog): return dialog.title)
