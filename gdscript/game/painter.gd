extends RefCounted
## Draws the game's frames in place of the engine's render loop.

const View = preload("view.gd")

## Culling is the same in a picture whose sides are this many times shorter.
const _REDUCTIONS: Array[int] = [8, 10, 6, 5, 4]
const _SMALL_SHADOWS: int = 256
const _SHADOWS: String = "rendering/lights_and_shadows/directional_shadow/"
## A game that is behind the clock spends one part in this many on drawing.
const _TURNS_PER_DRAW: int = 5

## When such a game may be shown again.
var rested_at: int = 0

var _view: View
var _root: Window
var _draws_in_full: bool
var _reduced: bool = false
var _shown: bool = false
var _changed: bool = false
var _undrawn_seconds: float = 0.0


func _init(view: View, root: Window, options: Dictionary) -> void:
	_view = view
	_root = root
	_draws_in_full = options["drawsInFull"]
	RenderingServer.render_loop_enabled = false
	RenderingServer.viewport_set_update_mode(
		_root.get_viewport_rid(), RenderingServer.VIEWPORT_UPDATE_ALWAYS
	)
	if options["unattended"]:
		# A full screen would be of another size on each machine.
		if _root.size != View.configured_size():
			_root.mode = Window.MODE_WINDOWED
			_root.size = View.configured_size()
		DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_NO_FOCUS, true)
		DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_MOUSE_PASSTHROUGH, true)


func draw(drawing: View.Drawing, seconds: float) -> void:
	_undrawn_seconds += seconds
	_shown = drawing == View.Drawing.SHOWN
	if drawing == View.Drawing.SKIPPED:
		return
	# Nodes that were moved while the game was frozen have not told the renderer.
	if _changed:
		_root.propagate_call("force_update_transform")
		_changed = false
	if drawing == View.Drawing.UNSEEN and not _draws_in_full:
		_reduce()
	elif _reduced:
		_restore()
	var began: int = Time.get_ticks_usec()
	RenderingServer.force_draw(_shown and _root.can_draw(), _undrawn_seconds)
	if _shown:
		rested_at = began + (Time.get_ticks_usec() - began) * _TURNS_PER_DRAW
	_undrawn_seconds = 0.0


## Brings the window up to date, if it is not.
func show() -> void:
	if not _shown:
		draw(View.Drawing.SHOWN, 0.0)


## At full size, for a capture. No time passes.
func draw_again() -> void:
	var was_shown: bool = _shown
	draw(View.Drawing.FULL, 0.0)
	_shown = was_shown


func note_change() -> void:
	_changed = true
	_shown = false


## For every frame anew, since the engine undoes it when the window changes.
func _reduce() -> void:
	var size: Vector2i = _view.frame_size()
	var small: Vector2i = _view.frame_size() / _REDUCTIONS[0]
	for reduction: int in _REDUCTIONS:
		if size % reduction == Vector2i.ZERO:
			small = _view.frame_size() / reduction
			break
	var viewport: RID = _root.get_viewport_rid()
	RenderingServer.viewport_attach_to_screen(viewport, Rect2(), DisplayServer.INVALID_WINDOW_ID)
	_configure(small.maxi(2), Viewport.MSAA_DISABLED, Viewport.DEBUG_DRAW_UNSHADED, _SMALL_SHADOWS)
	_reduced = true


func _restore() -> void:
	var shadows: int = ProjectSettings.get_setting_with_override(_SHADOWS + "size")
	_configure(_view.frame_size(), _root.msaa_3d, _root.debug_draw, shadows)
	var area: Rect2 = _view.to_window() * Rect2(Vector2.ZERO, _view.frame_size())
	RenderingServer.viewport_attach_to_screen(_root.get_viewport_rid(), area)
	_reduced = false


func _configure(size: Vector2i, msaa: int, shading: int, shadows: int) -> void:
	var viewport: RID = _root.get_viewport_rid()
	var scale: Vector2 = Vector2(size) / _view.frame_size()
	RenderingServer.viewport_set_size(viewport, size.x, size.y)
	var canvas: Transform2D = _view.to_frame().scaled(scale)
	RenderingServer.viewport_set_global_canvas_transform(viewport, canvas)
	RenderingServer.viewport_set_msaa_3d(viewport, msaa as RenderingServer.ViewportMSAA)
	RenderingServer.viewport_set_debug_draw(viewport, shading as RenderingServer.ViewportDebugDraw)
	RenderingServer.directional_shadow_atlas_set_size(
		shadows, ProjectSettings.get_setting_with_override(_SHADOWS + "16_bits")
	)
