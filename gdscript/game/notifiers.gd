extends RefCounted
## Does for visibility notifiers and enablers what the renderer would, when there is none.

const Game = preload("game.gd")

## By an enabler's enable_mode.
const _MODES: Array[Node.ProcessMode] = [
	Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED
]

var _notifiers: Dictionary = {}
var _on_screen: Dictionary


func _init(game: Game) -> void:
	_on_screen = game.stand_ins.on_screen
	game.frame_ended.connect(_update)


func add(notifier: Node) -> void:
	_notifiers[notifier] = true
	notifier.tree_exiting.connect(_remove.bind(notifier), CONNECT_ONE_SHOT)


func _remove(notifier: Node) -> void:
	_notifiers.erase(notifier)
	_on_screen.erase(notifier)


func _update() -> void:
	var changed: Array[Node] = []
	for notifier: Node in _notifiers:
		var flat: VisibleOnScreenNotifier2D = notifier as VisibleOnScreenNotifier2D
		if (_sees_2d(flat) if flat else _sees_3d(notifier)) != _on_screen.has(notifier):
			changed.append(notifier)
	# A handler may remove any of them.
	for notifier: Variant in changed:
		if is_instance_valid(notifier) and _notifiers.has(notifier):
			_switch(notifier)


func _switch(notifier: Node) -> void:
	var entered: bool = not _on_screen.erase(notifier)
	if entered:
		_on_screen[notifier] = true
	var target: Node = null
	if notifier is VisibleOnScreenEnabler2D or notifier is VisibleOnScreenEnabler3D:
		target = notifier.get_node_or_null(notifier.get("enable_node_path"))
	var mode: Node.ProcessMode = Node.PROCESS_MODE_DISABLED
	if target != null and entered:
		mode = _MODES[notifier.get("enable_mode")]
	notifier.emit_signal(&"screen_entered" if entered else &"screen_exited")
	if is_instance_valid(target):
		target.process_mode = mode


static func _sees_2d(notifier: VisibleOnScreenNotifier2D) -> bool:
	var area: Rect2 = notifier.get_global_transform_with_canvas() * notifier.rect
	return notifier.get_viewport_rect().intersects(area, true) and notifier.is_visible_in_tree()


static func _sees_3d(notifier: VisibleOnScreenNotifier3D) -> bool:
	var camera: Camera3D = notifier.get_viewport().get_camera_3d()
	if camera == null or not camera.cull_mask & notifier.layers:
		return false
	if not notifier.is_visible_in_tree():
		return false
	var box: AABB = notifier.global_transform * notifier.aabb
	for plane: Plane in camera.get_frustum():
		if plane.distance_to(box.get_center()) >= plane.normal.abs().dot(box.size) / 2:
			return false
	return true
