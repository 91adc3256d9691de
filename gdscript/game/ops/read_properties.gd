extends RefCounted
## Reads a node's properties.

const Game = preload("../game.gd")
const Nodes = preload("../nodes.gd")
const Reply = preload("../../common/reply.gd")


static func run(game: Game, args: Dictionary) -> Dictionary:
	var node: Node = Nodes.find(game, args["nodePath"])
	if node == null:
		return Nodes.missing(game, args["nodePath"])
	var properties: Dictionary = {}
	for name: String in args["properties"] if args.has("properties") else _telling_names(node):
		var failure: Dictionary = Nodes.check_property(node, name)
		if failure:
			return failure
		var value: Variant = Nodes.read(node, name)
		var literal: String = game.literal(value)
		properties[name] = { "type": _type_of(node, name, value), "value": literal }
	return Reply.ok(
		Game.Timing.stamp({ "nodePath": Nodes.address(game, node), "properties": properties })
	)


## Listing a node's properties is slow, and only objects can be of another type than declared.
static func _type_of(node: Node, name: String, value: Variant) -> String:
	if typeof(value) == TYPE_NIL:
		for info: Dictionary in node.get_property_list():
			if info["name"] == name:
				return type_string(info["type"])
	return type_string(typeof(value))


static func _telling_names(node: Node) -> Array:
	var names: Array = []
	for info: Dictionary in Nodes.script_variables(node):
		names.append(info["name"])
	var shown: int = PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_EDITOR
	for info: Dictionary in ClassDB.class_get_property_list(node.get_class()):
		var name: String = info["name"]
		if not info["usage"] & shown or name.begins_with("_"):
			continue
		var value: Variant = node.get(name)
		var default: Variant = ClassDB.class_get_property_default_value(node.get_class(), name)
		# The class has no default for what it hides at first, and an unset object has two forms.
		if (value != default) if typeof(value) == typeof(default) else is_instance_valid(value):
			names.append(name)
	return names
