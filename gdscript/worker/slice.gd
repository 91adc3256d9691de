extends RefCounted
## A loaded slice: the few sections of a scene or resource that the server has cut out for an edit.

const Reply = preload("../common/reply.gd")
const Worker = preload("worker.gd")

## A reply, if it did not load.
var failure: Dictionary = {}
var file: String
var resource: Resource
## Null unless it is a scene.
var root: Node
## The node that was asked for, or the resource.
var target: Object


## `args` is a `slice` as schemas/common.json has it.
func _init(worker: Worker, args: Dictionary) -> void:
	file = args["file"]
	for path: String in args["externals"]:
		worker.hold(path)
	resource = ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE)
	target = resource
	if resource is PackedScene and args.has("node"):
		root = instantiate()
		target = root.get_node_or_null(args["node"]) if root else null
	if target == null:
		var problem: String = "Godot cannot load the part of the file that the edit needs"
		failure = Reply.quoting_engine(Reply.fail("BROKEN_DEPENDENCY", problem, "mend that first"))


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(root):
		root.free()


## As the editor does it, so that resources that are local to the scene are not copied.
func instantiate() -> Node:
	var scene: PackedScene = resource
	return scene.instantiate(PackedScene.GEN_EDIT_STATE_MAIN)


## The id of a resource that is embedded in this slice, or else empty.
func id_of(embedded: Resource) -> String:
	var path: String = embedded.resource_path
	return path.get_slice("::", 1) if path.get_slice("::", 0).get_file() == file.get_file() else ""
