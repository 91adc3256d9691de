extends RefCounted
## Saves a MeshLibrary with an item for each child of a scene's root that has a mesh.

const Reply = preload("../../common/reply.gd")
const Slice = preload("../slice.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var slice: Slice = Slice.new(worker, args["slice"])
	if slice.failure:
		return slice.failure
	var wanted: Array = args["names"]
	var library: MeshLibrary = MeshLibrary.new()
	var available: PackedStringArray = []
	var items: PackedStringArray = []
	for child: Node in slice.root.get_children():
		var shown: MeshInstance3D = _mesh_of(child)
		if shown == null:
			continue
		available.append(child.name)
		if wanted.is_empty() or str(child.name) in wanted:
			_add_item(library, items.size(), child, shown)
			items.append(child.name)
	for name: String in wanted:
		if name not in available:
			var problem: String = "the scene's root has no child '%s' with a mesh" % name
			return Reply.unknown(
				"NODE_NOT_FOUND", problem, "get_scene_info lists its nodes", name, available
			)
	if items.is_empty():
		return Reply.fail(
			"NODE_NOT_FOUND",
			"no child of the scene's root has a mesh",
			"add MeshInstance3D nodes to it"
		)
	if ResourceSaver.save(library, args["to"]) != OK:
		return Reply.quoting_engine(
			Reply.fail("IO_ERROR", "Godot cannot save the library", "check for a full disk")
		)
	return Reply.ok({ "items": items })


static func _mesh_of(item: Node) -> MeshInstance3D:
	for node: Node in [item] + item.get_children():
		var instance: MeshInstance3D = node as MeshInstance3D
		if instance != null and instance.mesh != null:
			return instance
	return null


static func _add_item(library: MeshLibrary, id: int, item: Node, shown: MeshInstance3D) -> void:
	library.create_item(id)
	library.set_item_name(id, item.name)
	library.set_item_mesh(id, _with_materials(shown))
	library.set_item_mesh_transform(id, _transform_within(item, shown))
	var shapes: Array = []
	for node: Node in item.find_children("", "CollisionShape3D", true, false):
		var collider: CollisionShape3D = node
		if collider.shape != null and not collider.disabled:
			shapes.append_array([collider.shape, _transform_within(item, collider)])
	library.set_item_shapes(id, shapes)


## An item has only a mesh, so the node's own materials have to go into a copy of it.
static func _with_materials(shown: MeshInstance3D) -> Mesh:
	var mesh: Mesh = shown.mesh
	for surface: int in mesh.get_surface_count():
		var material: Material = shown.get_active_material(surface)
		if material != shown.mesh.surface_get_material(surface):
			mesh = mesh.duplicate() if mesh == shown.mesh else mesh
			mesh.surface_set_material(surface, material)
	return mesh


static func _transform_within(item: Node, node: Node) -> Transform3D:
	var spatial: Node3D = node as Node3D
	if node == item or spatial == null:
		return Transform3D.IDENTITY
	return _transform_within(item, node.get_parent()) * spatial.transform
