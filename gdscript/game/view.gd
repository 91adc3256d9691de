extends RefCounted
## Where things are in the game's frames, drawn or not.

enum Drawing {
	SKIPPED,
	## Only so that all that depends on drawing happens: notifiers, particles, shader time.
	UNSEEN,
	## At full size, but not put on the screen.
	FULL,
	SHOWN,
}

const _SIZES: String = "display/window/size/"

var headless: bool = DisplayServer.get_name() == "headless"
var has_notifiers: bool = false

var _root: Window


func _init(root: Window) -> void:
	_root = root


## In pixels.
func frame_size() -> Vector2:
	return (_root.get_visible_rect().size * _root.get_stretch_transform().get_scale()).round()


## From the window's coordinates to those of a screenshot whose longest side is at most that.
func to_picture(longest: int) -> Transform2D:
	var size: Vector2 = frame_size()
	var scale: float = minf(1, longest / maxf(size.x, size.y))
	return to_window().affine_inverse().scaled(Vector2(scale, scale))


func to_frame() -> Transform2D:
	return _root.get_stretch_transform() * _root.global_canvas_transform


## From the frame's pixels.
func to_window() -> Transform2D:
	return _root.get_final_transform() * to_frame().affine_inverse()


## Of the window, as the project's settings have it.
static func configured_size() -> Vector2i:
	return Vector2i(_window_side("width"), _window_side("height"))


static func _window_side(side: String) -> int:
	var override: int = ProjectSettings.get_setting(_SIZES + "window_%s_override" % side)
	return override if override else ProjectSettings.get_setting(_SIZES + "viewport_" + side)
