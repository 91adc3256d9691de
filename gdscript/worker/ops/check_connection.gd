extends RefCounted
## Checks that a signal can call a method, and tells whether another scene connects them already.

const Classes = preload("../../common/classes.gd")
const Reply = preload("../../common/reply.gd")
const Slice = preload("../slice.gd")
const Worker = preload("../worker.gd")

## The engine converts between the types of each group when it calls a method.
const _CONVERTIBLE: Array = [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME]]


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var slice: Slice = Slice.new(worker, args["slice"])
	if slice.failure:
		return slice.failure
	var source: Object = slice.target
	var receiver: Node = slice.root.get_node(args["receiver"])
	var signal_name: String = args["signal"]
	var method_name: String = args["method"]
	if not source.has_signal(signal_name):
		return _fail_missing(source, "signal", signal_name, source.get_signal_list())
	if not receiver.has_method(method_name):
		return _fail_missing(receiver, "method", method_name, receiver.get_method_list())
	var inherited: bool = source.is_connected(signal_name, Callable(receiver, method_name))
	if args["checkArguments"] and not inherited:
		var emitted: Array = _find(source.get_signal_list(), signal_name)["args"]
		var problem: String = _mismatch(emitted, _method(receiver, method_name))
		if problem:
			var parameters: PackedStringArray = emitted.map(_spell)
			var remedy: String = "declare it as func %s(%s)" % [method_name, ", ".join(parameters)]
			return Reply.fail(
				"NOT_ALLOWED",
				"%s cannot receive %s: %s" % [method_name, signal_name, problem],
				remedy
			)
	return Reply.ok({ "inherited": inherited })


static func _find(members: Array, name: String) -> Dictionary:
	for member: Dictionary in members:
		if member["name"] == name:
			return member
	return {}


## The script's own list is far shorter than the whole one, and wins over it.
static func _method(object: Object, name: String) -> Dictionary:
	var script: Script = object.get_script()
	var scripted: Dictionary = _find(script.get_script_method_list(), name) if script else {}
	return scripted if scripted else _find(object.get_method_list(), name)


static func _fail_missing(object: Object, kind: String, name: String, members: Array) -> Dictionary:
	var problem: String = "%s has no %s '%s'" % [Classes.name_of(object), kind, name]
	var script: Script = object.get_script()
	var known: PackedStringArray = []
	for member: Dictionary in members:
		known.append(member["name"])
	var remedy: String = "declare it in %s first" % (
		script.resource_path if script else "a script on the node"
	)
	return Reply.unknown("MEMBER_NOT_FOUND", problem, remedy, name, known)


static func _mismatch(emitted: Array, method: Dictionary) -> String:
	var taken: Array = method["args"]
	var fewest: int = taken.size() - len(method["default_args"])
	if (
		emitted.size() < fewest
		or (emitted.size() > taken.size() and not method["flags"] & METHOD_FLAG_VARARG)
	):
		return "the signal passes %d arguments, and it takes %d" % [emitted.size(), taken.size()]
	for i: int in mini(emitted.size(), taken.size()):
		var passed: Dictionary = emitted[i]
		var parameter: Dictionary = taken[i]
		if not _fits(passed, parameter):
			return "the signal passes (%s), and it takes (%s)" % [_spell(passed), _spell(parameter)]
	return ""


## As in the editor, whatever can fit when the game runs is allowed.
static func _fits(passed: Dictionary, parameter: Dictionary) -> bool:
	var types: Array = [passed["type"], parameter["type"]]
	if TYPE_NIL in types:
		return true
	if types == [TYPE_OBJECT, TYPE_OBJECT]:
		var from: String = passed["class_name"]
		var to: String = parameter["class_name"]
		return not from or not to or Classes.inherits(from, to) or Classes.inherits(to, from)
	for group: Array in _CONVERTIBLE:
		if types[0] in group and types[1] in group:
			return true
	return types[0] == types[1]


static func _spell(parameter: Dictionary) -> String:
	var type: int = parameter["type"]
	if type == TYPE_NIL:
		return parameter["name"]
	var has_class: bool = type == TYPE_OBJECT and parameter["class_name"]
	return "%s: %s" % [
		parameter["name"], parameter["class_name"] if has_class else type_string(type),
	]
