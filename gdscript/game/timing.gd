extends RefCounted
## Times the game's frames. The engine's own monitors would count the time spent frozen.

const _WINDOW_USEC: int = 1000000

## Moments of the last frame. As in the engine, processing includes drawing.
var began: int = Time.get_ticks_usec()
var process_began: int = 0
var logic_ended: int = 0
var ended: int = 0

var _window_usec: int = 0
var _window_frames: int = 0
var _last_fps: float = 0.0


func end_frame() -> void:
	ended = Time.get_ticks_usec()
	_window_usec += ended - began
	_window_frames += 1
	if _window_usec >= _WINDOW_USEC:
		_last_fps = _window_frames * 1e6 / _window_usec
		_window_usec = 0
		_window_frames = 0


## In real time, the wait for a frame's turn is a part of that frame.
func count_wait(most_usec: int) -> void:
	_window_usec += mini(Time.get_ticks_usec() - ended, most_usec)


func fps() -> float:
	return _last_fps if _last_fps > 0.0 else _window_frames * 1e6 / maxi(_window_usec, 1)


## Adds the moment to a reply's result.
static func stamp(result: Dictionary) -> Dictionary:
	result["sampledAtMs"] = Time.get_ticks_msec()
	result["processFrame"] = Engine.get_process_frames() + 1
	result["physicsFrame"] = Engine.get_physics_frames()
	return result
