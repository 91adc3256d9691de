extends RefCounted
## Describes what the game is like, in a form that is the same for two runs that went alike.

const Game = preload("game.gd")
const Nodes = preload("nodes.gd")

const _TELLING: Dictionary = {
	"Node2D": ["transform"],
	"Node3D": ["transform", "visible"],
	"Control": ["position", "size"],
	"CanvasItem": ["visible", "modulate"],
	"Label": ["text"],
	"LineEdit": ["text"],
	"Range": ["value"],
}
## These bound the work on one variable, whose collections may hold each other.
const _MOST_LEVELS: int = 8
const _MOST_VALUES: int = 200000
## A collection this large is described once, however many objects share it.
const _LARGE: int = 32

## One for each node, and for each telling property and script variable.
var lines: PackedStringArray = []
## The nodes in the tree, and then all that their script variables lead to.
var objects: Array[Object] = []

var _names: Dictionary = {}
var _properties_by_kind: Dictionary = {}
var _large_by_size: Dictionary = {}
var _room: int


func _init(game: Game) -> void:
	_add_nodes(game.tree.root, "/root", game.tree.current_scene)
	# It grows meanwhile.
	for object: Object in objects:
		var name: String = _names[object]
		lines.append("%s is a %s" % [name, object.get_class()])
		for property: String in _properties_of(object):
			_room = _MOST_VALUES
			lines.append("%s:%s = %s" % [name, property, _describe(object.get(property), 0)])


func _add_nodes(parent: Node, path: String, scene: Node) -> void:
	for node: Node in parent.get_children():
		if node.has_meta(&"godot_mcp"):
			continue
		var name: String = str(node.name) if path == "." else "%s/%s" % [path, node.name]
		_names[node] = "." if node == scene else name
		objects.append(node)
		_add_nodes(node, _names[node], scene)


func _properties_of(object: Object) -> Array:
	var kind: Array = [object.get_class(), object.get_script()]
	if not _properties_by_kind.has(kind):
		var names: Array = []
		for info: Dictionary in Nodes.script_variables(object):
			# A getter could change the game, or read the clock.
			if not object.has_method("@%s_getter" % info["name"]):
				names.append(info["name"])
		for base: String in _TELLING:
			names.append_array(_TELLING[base] if object.is_class(base) else [])
		_properties_by_kind[kind] = names
	return _properties_by_kind[kind]


func _describe(value: Variant, level: int) -> String:
	_room -= 1
	match typeof(value):
		TYPE_OBJECT:
			return _name_of(value) if is_instance_valid(value) else "null"
		TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL:
			return type_string(typeof(value))
		TYPE_ARRAY, TYPE_DICTIONARY:
			return _describe_collection(value, level)
	if typeof(value) > TYPE_ARRAY and len(value) >= _LARGE:
		return "%d items that hash to %x" % [len(value), hash(value)]
	return var_to_str(value).replace("\n", " ")


func _name_of(object: Object) -> String:
	if not _names.has(object):
		if object.get_script() == null:
			return object.get_class()
		_names[object] = "object %d" % objects.size()
		objects.append(object)
	return _names[object]


func _describe_collection(collection: Variant, level: int) -> String:
	if level == _MOST_LEVELS or (len(collection) >= _LARGE and _was_met(collection)):
		return "…"
	var parts: PackedStringArray = []
	for item: Variant in collection:
		if _room < 0:
			break
		var part: String = _describe(item, level + 1)
		if collection is Dictionary:
			part += ": " + _describe(collection[item], level + 1)
		parts.append(part)
	return _describe(parts, level) if parts.size() >= _LARGE else "[%s]" % ", ".join(parts)


func _was_met(collection: Variant) -> bool:
	var met: Array = _large_by_size.get_or_add(len(collection), [])
	for other: Variant in met:
		if is_same(other, collection):
			return true
	met.append(collection)
	return false
