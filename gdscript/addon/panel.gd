@tool
extends VBoxContainer
## Where a person marks a picture and comments on it, in the editor and in a game.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Canvas = preload("canvas.gd")
const Store = preload("store.gd")

var _image: Image
var _source: String
var _scene: String
## Earlier lists of marks, for Undo.
var _history: Array[Array] = []
var _submitting: bool = false

var _toolbar: HBoxContainer = HBoxContainer.new()
var _status: Label = Label.new()
var _canvas: Canvas = Canvas.new()
var _comment: TextEdit = TextEdit.new()
var _node_path: LineEdit = LineEdit.new()
var _list: ItemList = ItemList.new()
## By name.
var _buttons: Dictionary = {}


func _init(ui_scale: float = 1.0) -> void:
	name = "Annotations"
	custom_minimum_size.y = 230.0 * ui_scale
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_build_toolbar()
	_canvas.name = "Canvas"
	_canvas.pen_scale = ui_scale
	_canvas.placeholder = "Capture a view to mark it."
	_canvas.custom_minimum_size.x = 160.0 * ui_scale
	_canvas.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_canvas.drawn.connect(_on_drawn)
	var split: HSplitContainer = HSplitContainer.new()
	split.size_flags_vertical = Control.SIZE_EXPAND_FILL
	split.add_child(_canvas)
	split.add_child(_build_side(ui_scale))
	add_child(split)
	_status.name = "Status"
	_status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	add_child(_status)
	_refresh("Mark what you want changed. Your agent reads it with list_annotations.")


func _notification(what: int) -> void:
	if what != NOTIFICATION_THEME_CHANGED:
		return
	for button: Button in _buttons.values():
		var icon: String = button.get_meta("icon")
		if has_theme_icon(icon, "EditorIcons"):
			button.icon = get_theme_icon(icon, "EditorIcons")
			if button.theme_type_variation:
				button.text = ""


## `icon` is one of the editor's. A game has none, and shows the label alone.
func make_button(label: String, icon: String, tooltip: String, action: Callable) -> Button:
	var button: Button = Button.new()
	button.name = label
	button.text = label
	button.tooltip_text = tooltip
	button.set_meta("icon", icon)
	button.pressed.connect(action)
	_buttons[label] = button
	return button


## They go first in the toolbar.
func add_source_controls(controls: Array[Control]) -> void:
	controls.append(VSeparator.new())
	for index: int in controls.size():
		_toolbar.add_child(controls[index])
		_toolbar.move_child(controls[index], index)


func has_draft() -> bool:
	return not _canvas.marks.is_empty() or _has_pending()


func may_capture() -> bool:
	if has_draft():
		_refresh("Submit or clear these marks before a new capture.", true)
	return not has_draft()


func begin(image: Image, source: String, scene: String) -> void:
	if image == null:
		_refresh("The view could not be captured.", true)
		return
	var excess: float = float(maxi(image.get_width(), image.get_height())) / Store.LONGEST_SIDE
	if excess > 1.0:
		image.resize(roundi(image.get_width() / excess), roundi(image.get_height() / excess))
	_image = image
	_source = source
	_scene = scene
	_history.clear()
	_canvas.texture = ImageTexture.create_from_image(image)
	_refresh("Drag a rectangle, or click for a pin.")


func _build_toolbar() -> void:
	var shapes: ButtonGroup = ButtonGroup.new()
	for button: Button in [
		_make_tool("Rectangle", "Rectangle", "Draw rectangles.", _set_pins.bind(false)),
		_make_tool("Pin", "Pin", "Place pins.", _set_pins.bind(true)),
	]:
		button.toggle_mode = true
		button.button_group = shapes
		button.button_pressed = button.name == &"Rectangle"
	_toolbar.add_child(VSeparator.new())
	_make_tool("Undo", "UndoRedo", "Undo the last change to the marks.", _undo)
	_make_tool("Delete", "Remove", "Delete the selected mark.", _delete)
	_make_tool("Clear", "Clear", "Clear all marks.", _clear)
	_toolbar.add_spacer(false)
	_toolbar.add_child(make_button("Submit", "ImportCheck", "Save them for your agent.", _submit))
	add_child(_toolbar)


func _make_tool(label: String, icon: String, tooltip: String, action: Callable) -> Button:
	var button: Button = make_button(label, icon, tooltip, action)
	button.theme_type_variation = &"FlatButton"
	_toolbar.add_child(button)
	return button


func _build_side(ui_scale: float) -> Control:
	_comment.name = "Comment"
	_comment.placeholder_text = "What should change here?"
	_comment.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	_comment.custom_minimum_size.y = 60.0 * ui_scale
	_comment.gui_input.connect(_on_comment_input)
	_comment.text_changed.connect(_enable_buttons)
	_node_path.name = "NodePath"
	_node_path.placeholder_text = "Node path (optional)"
	_node_path.max_length = Store.LONGEST_TEXT
	_node_path.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_node_path.text_submitted.connect(_add.unbind(1))
	_list.name = "Marks"
	_list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_list.item_selected.connect(_on_selected)
	var row: HBoxContainer = HBoxContainer.new()
	row.add_child(_node_path)
	row.add_child(make_button("Add", "Add", "Add the comment to the yellow mark (Enter).", _add))
	var side: VBoxContainer = VBoxContainer.new()
	side.custom_minimum_size.x = 250.0 * ui_scale
	for control: Control in [_comment, row, _list]:
		side.add_child(control)
	return side


func _has_pending() -> bool:
	return not _canvas.pending.is_empty() or not Store.clean(_comment.text).is_empty()


func _set_pins(pins: bool) -> void:
	_canvas.draws_pins = pins


func _on_drawn(kind: String, region: Rect2) -> void:
	if _canvas.marks.size() == Store.MOST_MARKS:
		_refresh("A capture holds %d marks. Submit these first." % Store.MOST_MARKS, true)
		return
	_canvas.pending = Canvas.make_mark(kind, region)
	_refresh("Type a comment and press Enter. Shift+Enter starts a new line.")
	_comment.grab_focus()


func _on_comment_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key == null or not key.pressed or key.keycode not in [KEY_ENTER, KEY_KP_ENTER, KEY_TAB]:
		return
	_comment.accept_event()
	if key.keycode == KEY_TAB:
		_node_path.grab_focus()
	elif key.shift_pressed:
		_comment.insert_text_at_caret("\n")
	else:
		_add()


func _on_selected(index: int) -> void:
	_canvas.selected = index
	_canvas.queue_redraw()
	_enable_buttons()


func _add() -> void:
	var comment: String = Store.clean(_comment.text)
	if _canvas.pending.is_empty() or comment.is_empty():
		_refresh("Type a comment first." if _canvas.pending else "Draw a mark first.", true)
		return
	if comment.length() > Store.LONGEST_TEXT:
		_refresh("Shorten the comment to %d characters." % Store.LONGEST_TEXT, true)
		return
	var mark: Dictionary = _canvas.pending
	mark["comment"] = comment
	if Store.clean(_node_path.text):
		mark["nodePath"] = Store.clean(_node_path.text)
	_history.append(_canvas.marks.duplicate())
	_canvas.marks.append(mark)
	_drop_pending()
	_refresh("Mark something else, or submit.")


func _drop_pending() -> void:
	_canvas.pending = {}
	_comment.clear()
	_node_path.clear()


func _undo() -> void:
	if _has_pending():
		_drop_pending()
	else:
		_canvas.marks.assign(_history.pop_back())
	_refresh("Undone.")


func _delete() -> void:
	_history.append(_canvas.marks.duplicate())
	_canvas.marks.remove_at(_canvas.selected)
	_refresh("Deleted. Undo brings it back.")


func _clear() -> void:
	_history.append(_canvas.marks.duplicate())
	_canvas.marks.clear()
	_drop_pending()
	_refresh("Cleared. Undo brings the marks back.")


func _submit() -> void:
	if _has_pending():
		_refresh("Add or undo the unfinished mark first.", true)
		return
	_submitting = true
	_enable_buttons()
	var marked: Image = await _canvas.render()
	_submitting = false
	var count: int = _canvas.marks.size()
	if not Store.publish(_source, _scene, _canvas.marks, _image, marked):
		_refresh("Cannot write to .godot-mcp in the project. The marks are kept.", true)
		return
	_canvas.marks.clear()
	_history.clear()
	_refresh("Submitted %d. Ask your agent to look at the annotations." % count)


func _refresh(message: String, is_problem: bool = false) -> void:
	_status.text = message
	_status.remove_theme_color_override("font_color")
	if is_problem:
		var themed: bool = has_theme_color("warning_color", "Editor")
		var color: Color = get_theme_color("warning_color", "Editor") if themed else Color.GOLD
		_status.add_theme_color_override("font_color", color)
	_list.clear()
	for mark: Dictionary in _canvas.marks:
		var comment: String = mark["comment"]
		_list.add_item("%d. %s" % [_list.item_count + 1, comment.replace("\n", " ")])
		_list.set_item_tooltip(_list.item_count - 1, comment)
	_on_selected(-1)


func _enable_buttons() -> void:
	var usable: Dictionary = {
		"Add": not _canvas.pending.is_empty(),
		"Undo": _has_pending() or not _history.is_empty(),
		"Delete": _canvas.selected >= 0,
		"Clear": has_draft(),
		"Submit": not _canvas.marks.is_empty(),
	}
	for label: String in usable:
		var button: Button = _buttons[label]
		button.disabled = _submitting or not usable[label]
