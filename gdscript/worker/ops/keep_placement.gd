extends RefCounted
## Works out the values that keep a node where it is under another parent.

const Placement = preload("../placement.gd")
const Reply = preload("../../common/reply.gd")
const Slice = preload("../slice.gd")
const Stage = preload("../stage.gd")
const Stored = preload("../../common/stored.gd")
const Worker = preload("../worker.gd")

## Less than this is the rounding of multiplying transforms out and back.
const _NOISE: float = 1e-5


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var slice: Slice = Slice.new(worker, args["slice"])
	if slice.failure:
		return slice.failure
	var target: Node = slice.target
	var properties: Dictionary = {}
	var new_parent: Node = slice.root.get_node(args["parent"])
	if Placement.stored_names(target).is_empty() or (target is Control and new_parent is Container):
		return Reply.ok({ "properties": properties })
	if not args["whole"] and (_is_in_container(target) or _is_in_container(new_parent)):
		return Reply.ok({ "properties": properties, "needsWhole": true })

	var stage: Stage = Stage.new(slice)
	var twin: Node = stage.root.get_node(slice.root.get_path_to(target))
	var parent: Node = stage.root.get_node(args["parent"])
	if _is_flat(parent):
		var problem: String = "the node cannot keep its place under a parent with no scale"
		return Reply.fail("NOT_ALLOWED", problem, "change the parent's scale first")
	twin.owner = null
	twin.reparent(parent)
	for name: String in Placement.stored_names(twin):
		if not _is_near(target.get(name), twin.get(name)):
			properties[name] = var_to_str(twin.get(name))
	return Reply.ok({ "properties": properties })


## Where a container puts a child depends on the siblings, which a slice leaves out.
static func _is_in_container(node: Node) -> bool:
	var parent: Node = node.get_parent()
	return parent != null and (parent is Container or _is_in_container(parent))


static func _is_flat(node: Node) -> bool:
	var spatial: Node3D = node as Node3D
	var item: CanvasItem = node as CanvasItem
	if spatial != null:
		return spatial.global_basis.determinant() == 0.0
	return item != null and item.get_global_transform().determinant() == 0.0


static func _is_near(a: Variant, b: Variant) -> bool:
	var comparison: Stored = Stored.new()
	comparison.tolerant = true
	if a is float:
		var difference: float = a - b
		return absf(difference) < _NOISE or comparison.same(a, b)
	return comparison.same(a, b)
