extends RefCounted
## What the game's scripts call, once rewriter.gd has been over them, in place of the clock's
## randomness, of a renderer that is not there, and of a pointer that is not the game's to capture.

## A resource has come from another thread.
signal loaded

const KEY: StringName = &"godot_mcp"

## The visibility notifiers that notifiers.gd holds to be on screen.
var on_screen: Dictionary = {}
var mouse_mode: Input.MouseMode = Input.MOUSE_MODE_VISIBLE

var _seed: int
var _seeds: RandomNumberGenerator = RandomNumberGenerator.new()


func _init(first_seed: int) -> void:
	_seed = first_seed
	_seeds.seed = ~first_seed
	Engine.set_meta(KEY, self)
	reseed()


## Loading takes a number of random values that depends on the renderer.
func restart() -> void:
	seed(_seed)


func close() -> void:
	Engine.remove_meta(KEY)


func reseed() -> void:
	seed(_seeds.randi())


func generator() -> RandomNumberGenerator:
	var made: RandomNumberGenerator = RandomNumberGenerator.new()
	made.seed = _seeds.randi()
	return made


func scramble(target: Object) -> Variant:
	if target is not RandomNumberGenerator:
		return target.call("randomize")
	target.set("seed", _seeds.randi())
	return null


func load_threaded_get(path: String) -> Resource:
	var resource: Resource = ResourceLoader.load_threaded_get(path)
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		loaded.emit()
	return resource


## Waits, so that a load ends on the same frame in every run.
func load_threaded_get_status(path: String, progress: Array = []) -> int:
	var status: int = ResourceLoader.load_threaded_get_status(path, progress)
	while status == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		OS.delay_msec(1)
		status = ResourceLoader.load_threaded_get_status(path, progress)
	return status


func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode


func is_on_screen(target: Object) -> bool:
	return on_screen.has(target) or target.call("is_on_screen")
