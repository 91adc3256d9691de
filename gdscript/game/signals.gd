extends RefCounted
## Counts and notes the emissions of signals, named as "path:signal", also of nodes yet to come.

const Game = preload("game.gd")
const Nodes = preload("nodes.gd")
const Reply = preload("../common/reply.gd")

const _MOST_EMISSIONS: int = 200

var emissions: Array[Dictionary] = []

var _game: Game
var _counts: Dictionary = {}
## The signal that each name last stood for.
var _connected: Dictionary = {}


func _init(game: Game) -> void:
	_game = game
	game.tree.node_added.connect(_connect_new.unbind(1))
	watch(game.options["signals"])


func watch(names: Array) -> void:
	for name: String in _connected.keys():
		_disconnect(name)
	emissions = []
	_counts = {}
	for name: String in names:
		_counts[name] = 0
	_connect_new()


func count(name: String) -> int:
	return _counts[name]


## A failure, or nothing if there is or was such a signal.
func check(name: String) -> Dictionary:
	if _connected.has(name):
		return {}
	var node: Node = Nodes.find(_game, _path_in(name))
	if node == null:
		var failure: Dictionary = Nodes.missing(_game, _path_in(name))
		failure["error"]["problem"] += ", whose signal %s is asked for" % _signal_in(name)
		return failure
	var known: PackedStringArray = []
	for info: Dictionary in node.get_signal_list():
		known.append(info["name"])
	var problem: String = "%s has no signal '%s'" % [node.name, _signal_in(name)]
	var remedy: String = 'name one as in "Player:hit"'
	return Reply.unknown("MEMBER_NOT_FOUND", problem, remedy, _signal_in(name), known)


func _connect_new() -> void:
	for name: String in _counts:
		var node: Node = Nodes.find(_game, _path_in(name))
		if node == null or not node.has_signal(_signal_in(name)):
			continue
		var source: Signal = Signal(node, _signal_in(name))
		if not _connected.has(name) or _connected[name][0] != source:
			_disconnect(name)
			_connected[name] = [source, _listener(name)]
			source.connect(_connected[name][1])


func _disconnect(name: String) -> void:
	if _connected.has(name):
		var source: Signal = _connected[name][0]
		if is_instance_valid(source.get_object()):
			source.disconnect(_connected[name][1])
		_connected.erase(name)


## Functions with any number of parameters need Godot 4.5. No signal passes this object.
func _listener(name: String) -> Callable:
	return func(
		a: Variant = self, b: Variant = self, c: Variant = self, d: Variant = self,
		e: Variant = self, f: Variant = self, g: Variant = self, h: Variant = self
	) -> void:
		_note(name, [a, b, c, d, e, f, g, h])


func _note(name: String, padded: Array) -> void:
	_counts[name] += 1
	if emissions.size() < _MOST_EMISSIONS:
		var given: Array = padded.filter(func(arg: Variant) -> bool: return not is_same(arg, self))
		var args: String = _game.literal(given)
		emissions.append({ "signal": name, "frame": _game.frame + 1, "args": args })


static func _path_in(name: String) -> String:
	return name.left(name.rfind(":")) if name.rfind(":") > 0 else "."


static func _signal_in(name: String) -> String:
	return name.substr(name.rfind(":") + 1)
