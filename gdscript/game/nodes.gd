extends RefCounted
## Finds the nodes and properties that requests name.

const Game = preload("game.gd")
const Reply = preload("../common/reply.gd")

const _MOST_CANDIDATES: int = 5000


## Null if there is none. As in scene files, "root" may stand for the scene. As in scripts, an
## autoload goes by its name.
static func find(game: Game, path: String) -> Node:
	var scene: Node = game.scene()
	if not scene.is_inside_tree():
		return null
	var node: Node = scene.get_node_or_null(path)
	if node == null and (path == "root" or path.begins_with("root/")):
		return scene.get_node_or_null("." + path.trim_prefix("root"))
	if node == null and ProjectSettings.has_setting("autoload/" + path.get_slice("/", 0)):
		return game.tree.root.get_node_or_null(path)
	return node


static func missing(game: Game, path: String) -> Dictionary:
	var known: PackedStringArray = []
	var named: PackedStringArray = []
	for node: Node in game.tree.root.find_children("*", "", true, false):
		if known.size() < _MOST_CANDIDATES:
			known.append(address(game, node))
		if node.name == path.get_file() and named.size() < 3:
			named.append("'%s'" % address(game, node))
	var problem: String = "the running game has no node at '%s'" % path
	if named:
		return Reply.fail("NODE_NOT_FOUND", problem, "did you mean %s?" % " or ".join(named))
	return Reply.unknown("NODE_NOT_FOUND", problem, "get_runtime_tree lists paths", path, known)


## From the current scene for what is in it, and otherwise absolute.
static func address(game: Game, node: Node) -> String:
	var scene: Node = game.tree.current_scene
	if scene != null and (node == scene or scene.is_ancestor_of(node)):
		return str(scene.get_path_to(node))
	return str(node.get_path())


## A failure, or nothing if the node has the property. The name may go on, as in "position:x".
static func check_property(node: Node, name: String) -> Dictionary:
	var head: String = name.get_slice(":", 0)
	if head in node and (head == name or _has_part(node, name)):
		return {}
	var known: PackedStringArray = []
	for info: Dictionary in node.get_property_list():
		known.append(info["name"])
	var problem: String = "%s, a %s, has no property '%s'" % [node.name, node.get_class(), name]
	var remedy: String = "get_node_properties without `properties` shows its own"
	if head in node:
		return Reply.fail("PROPERTY_NOT_FOUND", problem, "read '%s' to see its parts" % head)
	return Reply.unknown("PROPERTY_NOT_FOUND", problem, remedy, name, known)


static func read(node: Node, name: String) -> Variant:
	return node.get_indexed(name) if name.contains(":") else node.get(name)


static func script_variables(object: Object) -> Array[Dictionary]:
	var variables: Array[Dictionary] = []
	var script: Script = object.get_script()
	if script != null:
		for info: Dictionary in script.get_script_property_list():
			if info["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				variables.append(info)
	return variables


static func _has_part(node: Node, name: String) -> bool:
	if typeof(node.get_indexed(name)) != TYPE_NIL:
		return true
	var whole: Variant = read(node, name.left(name.rfind(":")))
	var holds_parts: bool = whole is Dictionary or is_instance_valid(whole)
	return holds_parts and name.substr(name.rfind(":") + 1) in whole
