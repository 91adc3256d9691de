extends RefCounted
## A loaded slice: the few sections of a scene or resource that the server has cut out for an edit.

const Reply = preload("../common/reply.gd")
const StandIns = preload("stand_ins.gd")
const Worker = preload("worker.gd")

static var _stand_ins: StandIns

## A reply, if it did not load.
var failure: Dictionary = {}
var file: String
var resource: Resource
## Null unless it is a scene.
var root: Node
## The node that was asked for, or the resource.
var target: Object
## One of the files that it refers to, if any does not load.
var broken_external: String


## `args` is a `slice` as schemas/common.json has it.
func _init(worker: Worker, args: Dictionary) -> void:
	if _stand_ins == null:
		_stand_ins = StandIns.new()
		ResourceLoader.add_resource_format_loader(_stand_ins)
	file = args["file"]
	_stand_ins.active = true
	for path: String in args["externals"]:
		var external: Resource = worker.hold(path)
		if external == null or StandIns.is_stand_in(external):
			broken_external = path
	resource = ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE)
	_stand_ins.active = false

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
	var parts: PackedStringArray = embedded.resource_path.split("::")
	return parts[1] if parts.size() == 2 and parts[0] == resource.resource_path else ""
