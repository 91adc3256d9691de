extends RefCounted
## All that has acted on the game since its launch, which is where a replay has to start.

const _MOST_ENTRIES: int = 100000

## The last frame that has ended.
var frame: int = 0
var recording: bool = false
## Each has its `frame`, and an `event` or some `code`.
var entries: Array[Dictionary] = []
## Why a replay may end elsewhere, as keys.
var flaws: Dictionary = {}

var _held_keys: Dictionary = {}
var _root: Window
var _size: Vector2i


## A replay's window starts at that size.
func _init(root: Window, size: Vector2i) -> void:
	_root = root
	_size = size
	root.window_input.connect(_on_input)
	root.focus_exited.connect(_on_focus_exited)


func end_frame() -> void:
	if _root.size != _size:
		_size = _root.size
		add({ "code": "get_window().size = %s" % var_to_str(_size), "nodePath": "/root" })
	frame += 1


func add(entry: Dictionary) -> void:
	if entries.size() == _MOST_ENTRIES:
		flaws["input after the first %d events was not kept" % _MOST_ENTRIES] = true
		return
	entry["frame"] = maxi(frame, 1)
	entries.append(entry)


## The last code has awaited until now. In a replay it takes those frames itself.
func note_resumed() -> void:
	for i: int in range(entries.size() - 1, -1, -1):
		if entries[i].has("code"):
			entries[i]["resumed"] = frame
			return


func _on_input(event: InputEvent) -> void:
	# The engine makes emulated events anew in a replay, and the game its own action events.
	if event.device == InputEvent.DEVICE_ID_EMULATION:
		return
	if event is InputEventAction and not event.has_meta(&"godot_mcp"):
		return
	add({ "event": event.duplicate() })
	var key: InputEventKey = event as InputEventKey
	if key != null and key.pressed:
		_held_keys[key.physical_keycode] = key
	elif key != null:
		_held_keys.erase(key.physical_keycode)


## The engine lets go of the keys then, without events.
func _on_focus_exited() -> void:
	for key: InputEventKey in _held_keys.values():
		var release: InputEventKey = key.duplicate()
		release.pressed = false
		release.echo = false
		add({ "event": release })
	_held_keys.clear()
