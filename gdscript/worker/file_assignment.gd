extends "../common/assignment.gd"
## Assignment for an edit of a file: only what can be saved, and only what belongs to this file.

const Slice = preload("slice.gd")
const StandIns = preload("stand_ins.gd")

## Each of these has a tool of its own, or is no part of the node's data.
const _BARRED: Dictionary = {
	"name": "use modify_scene's rename_node",
	"owner": "nodes belong to the scene that they are added to",
	"scene_file_path": "use instance_scene",
	"resource_path": "a resource's path is where it is saved",
	"resource_scene_unique_id": "ids are given on saving",
}
const _PLACEMENT_PREFIXES: Array[String] = [
	"anchor",
	"anchors",
	"offset",
	"grow",
	"position",
	"global",
	"size",
	"rotation",
	"scale",
	"pivot"
]

## The snapshot of each embedded resource from before its first change.
var touched: Dictionary = {}
## Of the target: the keys that were set but are not stored themselves, with their former values.
var indirect: Dictionary = {}

var _slice: Slice


func _init(slice: Slice) -> void:
	_slice = slice
	host = slice.target as Node
	scene_root = slice.root


## Another scene's embedded resource is copied into this one, as "Make Unique" does in the editor.
func editable(resource: Resource) -> Resource:
	if resource in made:
		return resource
	if Stored.is_file(resource):
		var problem: String = "it is the file %s, which others may use" % resource.resource_path
		return fail_with(
			Reply.fail("NOT_ALLOWED", problem, "change that with set_resource_properties")
		)
	if not _slice.id_of(resource):
		made.append(resource.duplicate())
		return made.back()
	if not touched.has(resource):
		touched[resource] = Stored.snapshot(resource, Stored.list(resource))
	return resource


func _load_file(path: String) -> Resource:
	var resource: Resource = super(path)
	if resource != null and StandIns.is_stand_in(resource):
		_fail_loading(path)
	return resource


## A collection is written out whole, and would lose the element that did not load.
func _with_parts(value: Variant, parts: Variant) -> Variant:
	var path: String = _slice.broken_external
	if path and (value is Array or value is Dictionary):
		return fail_with(
			Reply.broken(path, "it may hold %s, which does not load" % path, "set it whole")
		)
	return super(value, parts)


func _admit(object: Object, info: Dictionary) -> bool:
	var name: String = info["name"]
	var usage: int = info["usage"]
	if _BARRED.has(name) and not usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
		fail_with(Reply.fail("NOT_ALLOWED", "it cannot be set", _BARRED[name]))
	elif usage & PROPERTY_USAGE_STORAGE:
		return true
	elif usage & PROPERTY_USAGE_SCRIPT_VARIABLE and not usage & PROPERTY_USAGE_EDITOR:
		fail_with(
			Reply.fail("NOT_ALLOWED", "it is not exported, so it is not saved", "mark it @export")
		)
	elif is_placed_by_container(object, name):
		var remedy: String = "set custom_minimum_size or size_flags_* instead"
		fail_with(
			Reply.fail("NOT_ALLOWED", "the parent is a Container, which decides that", remedy)
		)
	elif object == _slice.target and not indirect.has(name):
		indirect[name] = object.get(name)
	return failure.is_empty()


static func is_placed_by_container(object: Object, name: String) -> bool:
	var control: Control = object as Control
	if control == null or control.get_parent() is not Container:
		return false
	return name.get_slice("_", 0) in _PLACEMENT_PREFIXES
