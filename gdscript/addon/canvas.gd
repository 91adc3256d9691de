@tool
extends Control
## A picture with its marks, on which the mouse draws a new one. Regions are fractions of it.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

signal drawn(kind: String, region: Rect2)
signal _copy_drawn

const Pictures = preload("../editor/pictures.gd")

const _MARKED: Color = Color("f5333f")
const _PENDING: Color = Color("ffd633")
## A shorter drag is a click, which leaves a pin.
const _SHORTEST_DRAG: float = 4.0

var texture: Texture2D
## As the store keeps them.
var marks: Array[Dictionary] = []
## The mark that has no comment yet.
var pending: Dictionary = {}
var selected: int = -1
var draws_pins: bool = false
var placeholder: String
var pen_scale: float = 1.0

var _dragging: bool = false
var _drag_start: Vector2
var _drag_end: Vector2


static func make_mark(kind: String, region: Rect2) -> Dictionary:
	# Rounded, but never past the picture's edge.
	var x: float = snappedf(region.position.x, 0.0001)
	var y: float = snappedf(region.position.y, 0.0001)
	var width: float = minf(snappedf(region.size.x, 0.0001), 1.0 - x)
	var height: float = minf(snappedf(region.size.y, 0.0001), 1.0 - y)
	return { "kind": kind, "region": { "x": x, "y": y, "width": width, "height": height } }


func _init() -> void:
	clip_contents = true
	mouse_default_cursor_shape = Control.CURSOR_CROSS
	texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR


## Where the picture is in this control.
func picture_rect() -> Rect2:
	var ratio: Vector2 = size / texture.get_size()
	var fitted: Vector2 = texture.get_size() * minf(ratio.x, ratio.y)
	return Rect2((size - fitted) / 2.0, fitted)


## The picture at its own size, with the marks on it.
func render() -> Image:
	var own_script: GDScript = get_script()
	var copy: Control = own_script.new()
	copy.set("texture", texture)
	copy.set("marks", marks)
	copy.set("pen_scale", maxf(1.0, maxi(texture.get_width(), texture.get_height()) / 1000.0))
	copy.size = texture.get_size()
	var viewport: SubViewport = SubViewport.new()
	viewport.size = texture.get_size()
	viewport.disable_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.add_child(copy)
	add_child(viewport)
	# The copy draws in a deferred call. A frozen game makes those, but no frames.
	_copy_drawn.emit.call_deferred()
	await _copy_drawn
	viewport.queue_free()
	return Pictures.take(viewport)


func _gui_input(event: InputEvent) -> void:
	var mouse: InputEventMouse = event as InputEventMouse
	if mouse == null or texture == null:
		return
	var picture: Rect2 = picture_rect()
	_drag_end = ((mouse.position - picture.position) / picture.size).clampf(0.0, 1.0)
	var button: InputEventMouseButton = event as InputEventMouseButton
	if button and button.button_index == MOUSE_BUTTON_LEFT:
		if button.pressed and picture.has_point(button.position):
			_dragging = true
			_drag_start = _drag_end
		elif not button.pressed and _dragging:
			_dragging = false
			drawn.emit(_dragged_kind(), _dragged_region())
		accept_event()
	if _dragging or button:
		queue_redraw()


func _dragged_kind() -> String:
	var extent: Vector2 = (_drag_end - _drag_start).abs() * picture_rect().size
	var is_click: bool = minf(extent.x, extent.y) < 1.0 or extent.length() < _SHORTEST_DRAG
	return "pin" if draws_pins or is_click else "rectangle"


func _dragged_region() -> Rect2:
	if _dragged_kind() == "pin":
		return Rect2(_drag_end, Vector2.ZERO)
	return Rect2(_drag_start, _drag_end - _drag_start).abs()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color(0.0, 0.0, 0.0, 0.25))
	if texture == null:
		var color: Color = Color(get_theme_color("font_color", "Label"), 0.6)
		draw_string(
			get_theme_font("font", "Label"), Vector2(0.0, size.y / 2.0), placeholder,
			HORIZONTAL_ALIGNMENT_CENTER, size.x, get_theme_font_size("font_size", "Label"), color
		)
		return
	draw_texture_rect(texture, picture_rect(), false)
	for index: int in marks.size():
		var color: Color = _MARKED.lightened(0.4) if index == selected else _MARKED
		_draw_mark(marks[index], color, str(index + 1))
	if _dragging:
		_draw_mark(make_mark(_dragged_kind(), _dragged_region()), _PENDING, "")
	elif pending:
		_draw_mark(pending, _PENDING, "")


func _draw_mark(mark: Dictionary, color: Color, label: String) -> void:
	var picture: Rect2 = picture_rect()
	var region: Dictionary = mark["region"]
	var corner: Vector2 = picture.position + Vector2(region["x"], region["y"]) * picture.size
	var area: Rect2 = Rect2(corner, Vector2(region["width"], region["height"]) * picture.size)
	var radius: float = 10.0 * pen_scale
	# A dark edge keeps the mark visible on any picture.
	for pen: Array in [[Color(0.0, 0.0, 0.0, 0.6), 4.0], [color, 2.0]]:
		var width: float = pen[1] * pen_scale
		if mark["kind"] == "pin":
			draw_circle(corner, radius * 0.6, pen[0], false, width, true)
		else:
			draw_rect(area, pen[0], false, width)
	if label.is_empty():
		return
	# Beside the mark, so that it hides nothing of what is meant.
	var centre: Vector2 = corner - Vector2.ONE * radius * (1.1 if mark["kind"] == "pin" else 0.6)
	centre = centre.clamp(picture.position + Vector2.ONE * radius, picture.end)
	draw_circle(centre, radius, color, true, -1.0, true)
	var font_size: int = roundi((13.0 if label.length() < 3 else 9.0) * pen_scale)
	draw_string(
		ThemeDB.fallback_font, centre + Vector2(-radius, font_size * 0.37), label,
		HORIZONTAL_ALIGNMENT_CENTER, radius * 2.0, font_size, Color.WHITE
	)
