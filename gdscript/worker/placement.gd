extends RefCounted
## The properties that mean what they should only inside the tree. They are set on a stage, and the
## stored properties that come of it are copied back.

const Assignment = preload("../common/assignment.gd")
const Slice = preload("slice.gd")
const Stage = preload("stage.gd")

## In the order that they must be set in.
const _CONTROL_LAYOUT: Array[String] = [
	"layout_mode", "anchor_left", "anchor_top", "anchor_right", "anchor_bottom",
	"offset_left",
	"offset_top",
	"offset_right",
	"offset_bottom",
	"grow_horizontal",
	"grow_vertical",
]
const _CONTROL_DERIVED: Array[String] = ["anchors_preset", "position", "size", "global_position"]
const _ANCHORED: int = 1
const _NO_PARENT_CONTROL: int = 3


## Moves those properties out of `properties` and returns them.
static func take(target: Object, properties: Dictionary) -> Dictionary:
	var taken: Dictionary = {}
	var control: Control = target as Control
	if control != null and control.get_parent() is Container:
		return taken
	var needs_stage: bool = false
	for key: String in properties:
		var name: String = key.get_slice(":", 0)
		var derived: bool = (
			name in _CONTROL_DERIVED if control else target is Node3D and _is_global(name)
		)
		needs_stage = needs_stage or derived
		if derived or (control and name in _CONTROL_LAYOUT):
			taken[key] = properties[key]
	if not needs_stage:
		return {}
	for key: String in taken:
		properties.erase(key)
	return taken


## Returns a failure, or nothing. `changed` holds the target's other new values.
static func apply(slice: Slice, properties: Dictionary, changed: Dictionary) -> Dictionary:
	var target: Node = slice.target
	var stage: Stage = Stage.new(slice)
	var twin: Node = stage.root.get_node(slice.root.get_path_to(target))
	for name: String in changed:
		twin.set(name, changed[name])
	if properties.has("anchors_preset"):
		# As the editor's toolbar does: a preset has no effect in the default mode.
		twin.set("layout_mode", _ANCHORED if twin.get_parent() is Control else _NO_PARENT_CONTROL)

	var assignment: Assignment = Assignment.new()
	if not assignment.assign(twin, properties):
		return assignment.failure
	for name: String in stored_names(twin):
		if (
			target.get(name) != twin.get(name)
			or name == "layout_mode" and properties.has("anchors_preset")
		):
			target.set(name, twin.get(name))
	return {}


## The stored properties that place a node.
static func stored_names(node: Node) -> Array[String]:
	if node is Control:
		return _CONTROL_LAYOUT
	if node is Node2D:
		return ["position", "rotation", "scale", "skew"]
	if node is Node3D:
		return ["transform"]
	return []


static func _is_global(name: String) -> bool:
	return name.begins_with("global_") and ClassDB.class_get_property_getter("Node3D", name)
