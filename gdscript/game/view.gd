extends RefCounted
## Draws the game's frames in place of the engine's render loop, and knows where things are in them.

enum Drawing {
	SKIPPED,
	## Only so that all that depends on drawing happens: notifiers, particles, shader time.
	UNSEEN,
	## At full size, but not put on the screen.
	FULL,
	SHOWN,
}

## Culling is the same in a picture whose sides are this many times shorter.
const _REDUCTIONS: Array[int] = [8, 10, 6, 5, 4]
const _SMALL_SHADOWS: int = 256
const _SIZES: String = "display/window/size/"
const _SHADOWS: String = "rendering/lights_and_shadows/directional_shadow/"

var headless: bool = DisplayServer.get_name() == "headless"
var has_notifiers: bool = false

var _root: Window
var _options: Dictionary
var _reduced: bool = false
var _shown: bool = false
var _changed: bool = false
var _undrawn_seconds: float = 0.0


func _init(root: Window, options: Dictionary) -> void:
	_root = root
	_options = options


func open() -> void:
	if headless:
		_root.size = configured_size()
		return
	RenderingServer.render_loop_enabled = false
	RenderingServer.viewport_set_update_mode(
		_root.get_viewport_rid(), RenderingServer.VIEWPORT_UPDATE_ALWAYS
	)
	if _options["unattended"]:
		# A full screen would be of another size on each machine.
		if _root.size != configured_size():
			_root.mode = Window.MODE_WINDOWED
			_root.size = configured_size()
		DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_NO_FOCUS, true)
		DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_MOUSE_PASSTHROUGH, true)


func draw(drawing: Drawing, seconds: float) -> void:
	if headless:
		RenderingServer.frame_pre_draw.emit()
		RenderingServer.frame_post_draw.emit()
		return
	_undrawn_seconds += seconds
	_shown = drawing == Drawing.SHOWN
	if drawing == Drawing.SKIPPED:
		return
	# Nodes that were moved while the game was frozen have not told the renderer.
	if _changed:
		_root.propagate_call("force_update_transform")
		_changed = false
	if drawing == Drawing.UNSEEN and not _options["drawsInFull"]:
		_reduce()
	elif _reduced:
		_restore()
	RenderingServer.force_draw(_shown and _root.can_draw(), _undrawn_seconds)
	_undrawn_seconds = 0.0


## Brings the window up to date, if it is not.
func show() -> void:
	if not headless and not _shown:
		draw(Drawing.SHOWN, 0.0)


## At full size, for a capture. No time passes.
func draw_again() -> void:
	var was_shown: bool = _shown
	draw(Drawing.FULL, 0.0)
	_shown = was_shown


func note_change() -> void:
	_changed = true
	_shown = false


## In pixels.
func frame_size() -> Vector2:
	return (_root.get_visible_rect().size * _root.get_stretch_transform().get_scale()).round()


## From the window's coordinates to those of a screenshot whose longest side is at most that.
func to_picture(longest: int) -> Transform2D:
	var size: Vector2 = frame_size()
	var scale: float = minf(1, longest / maxf(size.x, size.y))
	return _to_window().affine_inverse().scaled(Vector2(scale, scale))


func _to_frame() -> Transform2D:
	return _root.get_stretch_transform() * _root.global_canvas_transform


## From the frame's pixels.
func _to_window() -> Transform2D:
	return _root.get_final_transform() * _to_frame().affine_inverse()


## For every frame anew, since the engine undoes it when the window changes.
func _reduce() -> void:
	var size: Vector2i = frame_size()
	var small: Vector2i = frame_size() / _REDUCTIONS[0]
	for reduction: int in _REDUCTIONS:
		if size % reduction == Vector2i.ZERO:
			small = frame_size() / reduction
			break
	var viewport: RID = _root.get_viewport_rid()
	RenderingServer.viewport_attach_to_screen(viewport, Rect2(), DisplayServer.INVALID_WINDOW_ID)
	_configure(small.maxi(2), Viewport.MSAA_DISABLED, Viewport.DEBUG_DRAW_UNSHADED, _SMALL_SHADOWS)
	_reduced = true


func _restore() -> void:
	var shadows: int = ProjectSettings.get_setting_with_override(_SHADOWS + "size")
	_configure(frame_size(), _root.msaa_3d, _root.debug_draw, shadows)
	var area: Rect2 = _to_window() * Rect2(Vector2.ZERO, frame_size())
	RenderingServer.viewport_attach_to_screen(_root.get_viewport_rid(), area)
	_reduced = false


func _configure(size: Vector2i, msaa: int, shading: int, shadows: int) -> void:
	var viewport: RID = _root.get_viewport_rid()
	var scale: Vector2 = Vector2(size) / frame_size()
	RenderingServer.viewport_set_size(viewport, size.x, size.y)
	RenderingServer.viewport_set_global_canvas_transform(viewport, _to_frame().scaled(scale))
	RenderingServer.viewport_set_msaa_3d(viewport, msaa as RenderingServer.ViewportMSAA)
	RenderingServer.viewport_set_debug_draw(viewport, shading as RenderingServer.ViewportDebugDraw)
	RenderingServer.directional_shadow_atlas_set_size(
		shadows, ProjectSettings.get_setting_with_override(_SHADOWS + "16_bits")
	)


## Of the window, as the project's settings have it.
static func configured_size() -> Vector2i:
	return Vector2i(_window_side("width"), _window_side("height"))


static func _window_side(side: String) -> int:
	var override: int = ProjectSettings.get_setting(_SIZES + "window_%s_override" % side)
	return override if override else ProjectSettings.get_setting(_SIZES + "viewport_" + side)
