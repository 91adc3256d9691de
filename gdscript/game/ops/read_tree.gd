extends RefCounted
## Lists nodes, breadth first.

const Classes = preload("../../common/classes.gd")
const Game = preload("../game.gd")
const Nodes = preload("../nodes.gd")
const Reply = preload("../../common/reply.gd")


static func run(game: Game, args: Dictionary) -> Dictionary:
	var top: Node = Nodes.find(game, args.get("nodePath", "."))
	if top == null:
		return Nodes.missing(game, args.get("nodePath", "."))
	var type: String = args.get("class", "Node")
	var resolved: Dictionary = {} if ClassDB.class_exists(type) else Classes.resolve(type, "Node")
	if resolved.has("error") and not Classes.script_path(type):
		return resolved
	var listed: Array = []
	var to_skip: int = args["offset"]
	var level: Array[Node] = [top]
	for depth: int in args["maxDepth"] + 1:
		var below: Array[Node] = []
		for node: Node in level:
			below.append_array(node.get_children())
			var is_member: bool = not args.has("group") or node.is_in_group(args["group"])
			if not is_member or not Classes.is_a(node, type):
				continue
			to_skip -= 1
			if to_skip < 0:
				listed.append(_describe(game, node, depth))
			if listed.size() == args["limit"]:
				return Reply.ok({ "nodes": listed, "deeper": false })
		level = below
	return Reply.ok({ "nodes": listed, "deeper": not level.is_empty() })


static func _describe(game: Game, node: Node, depth: int) -> Dictionary:
	var script: Script = node.get_script()
	return {
		"path": Nodes.address(game, node),
		"class": node.get_class(),
		"scriptPath": script.resource_path if script else "",
		"depth": depth,
	}
