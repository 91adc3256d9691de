extends RefCounted
## Hands events to the engine on their frames, as the system would.

const Game = preload("game.gd")

## Where the pointer and its buttons will be once all that is queued has arrived.
var pointer: Vector2 = Vector2.ZERO
var buttons: int = 0
## The event that each held action was pressed with.
var held_actions: Dictionary = {}

## Offered each real event while the game is frozen. If it gives true, the game never gets that one.
var divert: Callable

var _game: Game
## The events of each coming frame.
var _frames: Array[Array] = []
var _frozen: bool = false
var _intercepting: bool = false


func _init(game: Game) -> void:
	_game = game
	game.resuming.connect(_deliver)


## For the last frame that has anything queued, so that events keep their order.
func add(event: InputEvent) -> void:
	if _frames.is_empty():
		wait_a_frame()
	_frames[-1].append(event)


func wait_a_frame() -> void:
	_frames.append([])


func frames_queued() -> int:
	return _frames.size()


## Lets the window move, resize and close. Keys and clicks wait until the game goes on.
func attend_to_window() -> void:
	if not _intercepting:
		_intercepting = true
		DisplayServer.window_set_input_event_callback(_on_window_input)
	_frozen = true
	DisplayServer.process_events()
	_frozen = false


func _on_window_input(event: InputEvent) -> void:
	if not _frozen:
		_game.tree.root.window_input.emit(event)
		_game.tree.root.push_input(event)
	elif divert.is_valid() and divert.call(event):
		return
	elif event is not InputEventMouseMotion and event.device != InputEvent.DEVICE_ID_EMULATION:
		add(event)


func _deliver() -> void:
	if _frames.is_empty():
		return
	# Unbuffered, an event would come a frame early, and _process would miss that it is new.
	var accumulates: bool = Input.use_accumulated_input
	Input.use_accumulated_input = true
	for event: InputEvent in _frames.pop_front():
		if event is InputEventMouse:
			_point_at((event as InputEventMouse).position)
		Input.parse_input_event(event)
	Input.use_accumulated_input = accumulates


func _point_at(position: Vector2) -> void:
	_game.tree.root.notification(Node.NOTIFICATION_VP_MOUSE_ENTER)
	# In a window, get_mouse_position() asks the system and not the last event.
	var is_free: bool = Input.mouse_mode != Input.MOUSE_MODE_CAPTURED
	if _game.options["movesPointer"] and not _game.view.headless and is_free:
		DisplayServer.warp_mouse(position.round())
