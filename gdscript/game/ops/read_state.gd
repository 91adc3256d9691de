extends "../../common/literal.gd"
## Describes what every node is like, in a form that is the same for two runs that went alike.

const Game = preload("../game.gd")
const Nodes = preload("../nodes.gd")
const Reply = preload("../../common/reply.gd")

const _TELLING: Dictionary = {
	"Node2D": ["transform"],
	"Node3D": ["transform", "visible"],
	"Control": ["position", "size"],
	"CanvasItem": ["visible", "modulate"],
	"Label": ["text"],
	"LineEdit": ["text"],
	"Range": ["value"],
}
## How far to follow script variables into the game's own objects.
const _MOST_HOPS: int = 2

var _hops: int = 0


static func run(game: Game, _args: Dictionary) -> Dictionary:
	var lines: PackedStringArray = []
	var writer: Object = game.script("ops/read_state.gd").new()
	for node: Node in game.tree.root.find_children("*", "", true, false):
		if not node.has_meta(&"godot_mcp"):
			writer.call("describe", node, Nodes.address(game, node), lines)
	return Reply.ok({ "state": "\n".join(lines) })


func describe(node: Node, path: String, lines: PackedStringArray) -> void:
	var values: Dictionary = _variables_of(node)
	for kind: String in _TELLING:
		for name: String in _TELLING[kind] if node.is_class(kind) else []:
			values[name] = node.get(name)
	lines.append("%s is a %s" % [path, node.get_class()])
	for name: String in values:
		lines.append("%s:%s = %s" % [path, name, write(values[name]).replace("\n", " ")])


func _write(value: Variant) -> String:
	var is_handle: bool = typeof(value) in [TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL]
	return type_string(typeof(value)) if is_handle else super(value)


func _write_object(value: Variant) -> String:
	if value is Node:
		return super(value)
	var object: Object = value
	if _hops == _MOST_HOPS:
		return object.get_class()
	_hops += 1
	var text: String = object.get_class() + write(_variables_of(object))
	_hops -= 1
	return text


## A getter could change the game, or read the clock.
static func _variables_of(object: Object) -> Dictionary:
	var values: Dictionary = {}
	for info: Dictionary in Nodes.script_variables(object):
		if not object.has_method("@%s_getter" % info["name"]):
			values[info["name"]] = object.get(info["name"])
	return values
