extends RefCounted
## Writes the nodes of a binary or imported scene as the text of a scene, without their properties.

const Reply = preload("../../common/reply.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var path: String = args["path"]
	var scene: PackedScene = worker.hold(path) as PackedScene
	var root: Node = scene.instantiate() if scene else null
	if root == null:
		return Reply.broken(path, "Godot cannot load %s as a scene" % path, "mend the file")
	var lines: PackedStringArray = ["[gd_scene format=3]"]
	_describe(root, root, lines)
	root.free()
	return Reply.ok({ "text": "\n".join(lines) })


static func _describe(root: Node, node: Node, lines: PackedStringArray) -> void:
	var header: String = '[node name=%s type="%s"' % [var_to_str(str(node.name)), node.get_class()]
	if node != root:
		header += " parent=" + var_to_str(str(root.get_path_to(node.get_parent())))
	lines.append(header + " groups=%s]" % var_to_str(Array(PackedStringArray(node.get_groups()))))
	for child: Node in node.get_children():
		_describe(root, child, lines)
