extends CanvasLayer
## The Annotate button in a game. The panel gets a window of its own, because a game's may be tiny,
## pixelated or themed, and so that the game's input handlers do not see the typing.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

## The frame is about to be read.
signal capturing
## The person has done something that changes what the overlay shows.
signal used

const AnnotationPanel = preload("panel.gd")
const Pictures = preload("../editor/pictures.gd")
const Presence = preload("presence.gd")

const _WINDOW_SIZE: Vector2 = Vector2(960, 540)
const _MARGIN: float = 8.0

var _button: Button = Button.new()
var _window: Window
var _panel: AnnotationPanel
var _was_paused: bool
var _mouse_mode: Input.MouseMode


func _init() -> void:
	name = "GodotMcpOverlay"
	layer = 1024
	process_mode = Node.PROCESS_MODE_ALWAYS
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_button.name = "Annotate"
	# It has no tooltip, which would be in the picture.
	_button.text = "Annotate"
	_button.theme = ThemeDB.get_default_theme()
	_button.focus_mode = Control.FOCUS_NONE
	_button.pressed.connect(_open)
	add_child(_button)
	add_child(Presence.new("runtime", ["runtime"]))


func _ready() -> void:
	get_window().size_changed.connect(_place_button)
	_place_button()


func _input(event: InputEvent) -> void:
	if _is_shortcut(event):
		get_viewport().set_input_as_handled()
		_open()


## For an event of the game's window that will not reach the tree. True if it was meant for us.
func take_event(event: InputEvent) -> bool:
	var click: InputEventMouseButton = event as InputEventMouseButton
	var area: Rect2 = get_window().get_final_transform() * _button.get_rect()
	var is_click: bool = click and click.pressed and area.has_point(click.position)
	if not _button.visible or not (is_click or _is_shortcut(event)):
		return false
	_open()
	return true


## A game that has captured the mouse leaves no way to click.
func _is_shortcut(event: InputEvent) -> bool:
	var key: InputEventKey = event as InputEventKey
	if key == null or not key.pressed or key.keycode != KEY_A:
		return false
	return key.shift_pressed and key.is_command_or_control_pressed()


## At its natural size on the screen, unless the game has too few pixels to draw it so.
func _place_button() -> void:
	_button.scale = Vector2.ONE / get_window().get_stretch_transform().get_scale()
	var width: float = (_button.get_combined_minimum_size().x + _MARGIN) * _button.scale.x
	var right: float = get_window().get_visible_rect().size.x
	_button.position = Vector2(right - width, _MARGIN * _button.scale.y)


func _open() -> void:
	if not _button.visible:
		return
	_button.hide()
	_was_paused = get_tree().paused
	_mouse_mode = Input.mouse_mode
	if _window == null:
		_build_window()
	if _panel.may_capture():
		capturing.emit()
		var scene: Node = get_tree().current_scene
		_panel.begin(Pictures.take(get_window()), "runtime", scene.scene_file_path if scene else "")
	get_tree().paused = true
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_window.show()
	_window.grab_focus()
	used.emit()


func _close() -> void:
	_window.hide()
	_button.show()
	Input.mouse_mode = _mouse_mode
	get_tree().paused = _was_paused
	get_window().grab_focus()
	used.emit()


func _build_window() -> void:
	_panel = AnnotationPanel.new()
	var tooltip: String = "Back to the game (Esc). The marks are kept; Ctrl or Cmd+Shift+A returns."
	_panel.add_source_controls([_panel.make_button("Resume", "", tooltip, _close)])
	var background: StyleBoxFlat = StyleBoxFlat.new()
	background.bg_color = Color("33363d")
	background.set_content_margin_all(_MARGIN)
	var frame: PanelContainer = PanelContainer.new()
	frame.add_theme_stylebox_override("panel", background)
	frame.set_anchors_preset(Control.PRESET_FULL_RECT)
	frame.add_child(_panel)

	_window = Window.new()
	_window.visible = false
	_window.title = "Annotate"
	_window.force_native = true
	_window.transient = true
	_window.theme = ThemeDB.get_default_theme()
	_window.content_scale_factor = DisplayServer.screen_get_scale()
	var room: Vector2 = DisplayServer.screen_get_usable_rect().size
	if not DisplayServer.has_feature(DisplayServer.FEATURE_SUBWINDOWS):
		room = get_window().get_visible_rect().size
	_window.size = (_WINDOW_SIZE * _window.content_scale_factor).min(room * 0.9)
	_window.initial_position = Window.WINDOW_INITIAL_POSITION_CENTER_MAIN_WINDOW_SCREEN
	_window.close_requested.connect(_close)
	_window.window_input.connect(_on_window_input)
	_window.size_changed.connect(used.emit)
	_window.add_child(frame)
	add_child(_window)


func _on_window_input(event: InputEvent) -> void:
	used.emit()
	var key: InputEventKey = event as InputEventKey
	if key and key.pressed and key.keycode == KEY_ESCAPE:
		_close()
