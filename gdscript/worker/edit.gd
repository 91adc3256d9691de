extends RefCounted
## One edit of a slice: watches it, tells which stored properties changed, and then checks that the
## server's new text loads to the same values.

const Classes = preload("../common/classes.gd")
const FileAssignment = preload("file_assignment.gd")
const FileLiteral = preload("file_literal.gd")
const Reply = preload("../common/reply.gd")
const Slice = preload("slice.gd")
const Stored = preload("../common/stored.gd")
const Worker = preload("worker.gd")

## A Node3D stores these as one transform, and may derive other values for them that mean the same.
const _TRANSFORM_PARTS: Array[String] = [
	"rotation", "rotation_degrees", "scale", "quaternion", "basis",
]

## Its `failure` is the edit's. Embedded resources must be changed only through its `editable`.
var assignment: FileAssignment
var target: Object
var slice: Slice

var _args: Dictionary
## Compiles one of our scripts on first need, which keeps a first edit quick.
var _script: Callable
var _writer: FileLiteral
var _exact: Stored = Stored.new()
var _tolerant: Stored = Stored.new()
var _infos: Dictionary
var _before: Dictionary
var _after: Dictionary
## The properties that were set by name.
var _named: Array = []
var _resets: bool = false
## The target as it would be with none of its own lines, and the node that frees it.
var _baseline: Object
var _baseline_root: Node


## `args` is an `editRequest` as schemas/common.json has it. The worker keeps the edit for `verify`.
func _init(worker: Worker, args: Dictionary) -> void:
	worker.carried = self
	_args = args
	_script = worker.script
	slice = Slice.new(worker, args["slice"])
	_writer = FileLiteral.new(slice)
	_tolerant.tolerant = true
	target = slice.target
	assignment = FileAssignment.new(slice)
	assignment.files = args["files"]
	assignment.failure = slice.failure
	if target != null:
		_infos = Stored.list(target)
		_before = Stored.snapshot(target, _infos)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_baseline_root):
		_baseline_root.free()


func set_properties(properties: Dictionary) -> void:
	_named = properties.keys()
	var placed: bool = target is Control or target is Node3D
	var placing: GDScript = _script.call("placement.gd") if placed else null
	var placement: Dictionary = placing.call("take", target, properties) if placed else {}
	if assignment.assign(target, properties, _infos) and placement:
		var changed: Dictionary = _differences(_before, _take_snapshot(target))
		assignment.failure = placing.call("apply", slice, placement, changed)


func reset(names: Array) -> void:
	_resets = not names.is_empty()
	for name: String in names:
		if not _infos.has(name):
			# Metadata that is not set is as good as reset. For other names this gives the error.
			if not name.begins_with("metadata/") and not assignment.assign(target, { name: null }):
				return
		elif not _exact.same(target.get(name), _target_default(name)):
			target.set(name, _target_default(name))


## The reply: the failure, or the lines that have to change and any further fields.
func finish(fields: Dictionary = {}) -> Dictionary:
	if assignment.failure:
		return assignment.failure
	_after = _take_snapshot(target)
	_after.merge(assignment.deferred, true)
	var changed: Dictionary = _differences(_before, _after)
	for name: String in _named:
		# What a line holds does not show while its file is missing, or its setter is waiting.
		var unseen: bool = _before.get(name) == null or assignment.deferred.has(name)
		if unseen and _after.has(name) and name in _args["lines"]:
			changed[name] = _after[name]
	if changed.has("anchors_preset"):
		# A preset is ignored on loading unless this comes before it.
		changed["layout_mode"] = _after["layout_mode"]
	var changes: Array = _changes(_before, _after, changed, _target_default)
	for name: String in assignment.indirect:
		if changes.is_empty() and not _is_stored_as(name, assignment.indirect[name], target):
			return _fail_unsaved(name)
		# A line that a person wrote under this name would undo the stored ones.
		if not _after.has(name) and name in _args["lines"]:
			changes.append(_removal(name))
	_add_section("", changes, _after)

	for resource: Resource in assignment.touched:
		var before: Dictionary = assignment.touched[resource]
		var after: Dictionary = _take_snapshot(resource)
		var blank: Object = Classes.make(resource.get_class(), _script_of(resource))
		var defaults: Dictionary = _take_snapshot(blank)
		var default_of: Callable = func(name: String) -> Variant: return defaults.get(name)
		changes = _changes(before, after, _differences(before, after), default_of)
		_add_section(slice.id_of(resource), changes, after)
	return _reply(fields)


## Replies with the lines that the new slice lacks. An omitted default is not always what loads.
func verify(reloaded: Slice, original: Callable) -> Dictionary:
	_tolerant.judge_resources = _judge_resources.bind(reloaded)
	var wrong: Dictionary = _mismatches(_after, reloaded.target)
	if wrong:
		_drop_unstable(wrong, original)
	_add_section("", _rewrite(wrong), _after)
	_tolerant.judge_resources = Callable()
	if _writer.sections.is_empty():
		for name: String in assignment.indirect:
			if not _is_stored_as(name, target.get(name), reloaded.target):
				return _fail_unsaved(name)
	return _reply()


static func _take_snapshot(object: Object) -> Dictionary:
	return Stored.snapshot(object, Stored.list(object))


static func _script_of(object: Object) -> Script:
	return object.get_script()


func _differences(before: Dictionary, after: Dictionary) -> Dictionary:
	var changed: Dictionary = {}
	for name: String in after:
		var old: Variant = before.get(name)
		var new: Variant = after[name]
		if not is_same(old, new) and not _exact.same(old, new):
			changed[name] = new
	return changed


## A change without a literal removes the line: the value is the default, or the property is gone.
func _changes(
	before: Dictionary, after: Dictionary, changed: Dictionary, default_of: Callable
) -> Array:
	var changes: Array = []
	for name: String in changed:
		var may_omit: bool = before.has(name) and name not in ["script", "layout_mode"]
		if may_omit and _exact.same(changed[name], default_of.call(name)):
			changes.append(_removal(name))
		else:
			changes.append(_writer.change(name, changed[name]))
	# A value that another scene sets comes back unless it is cancelled.
	var may_inherit: bool = is_same(after, _after) and _args.has("origin")
	for name: String in before:
		if not after.has(name):
			var inherited: bool = may_inherit and default_of.call(name) != null
			changes.append(_writer.change(name, null) if inherited else _removal(name))
	return changes


static func _removal(name: String) -> Dictionary:
	return { "key": name, "holdsNodes": false }


func _target_default(name: String) -> Variant:
	# With no line to remove, the value has just left its default.
	if name not in _args["lines"] and not _resets:
		return _before.get(name)
	if _baseline == null and _args.has("origin"):
		var scene: PackedScene = load(_args["origin"]["scene"])
		_baseline_root = scene.instantiate()
		_baseline = _baseline_root.get_node(_args["origin"]["node"])
		if _script_of(_baseline) != _script_of(target):
			_baseline.set_script(_script_of(target))
	elif _baseline == null:
		_baseline = Classes.make(target.get_class(), _script_of(target))
		_baseline_root = _baseline as Node
	return _baseline.get(name)


func _mismatches(expected: Dictionary, actual: Object) -> Dictionary:
	var wrong: Dictionary = {}
	for name: String in expected:
		var value: Variant = expected[name]
		var loaded: Variant = actual.get(name)
		if not is_same(value, loaded) and not _tolerant.same(value, loaded):
			wrong[name] = value
	return wrong


## Leaves out what a script sets differently at every load, or only once the game runs.
func _drop_unstable(wrong: Dictionary, original: Callable) -> void:
	var again: Slice = original.call()
	for name: String in wrong.keys():
		var untouched: bool = _before.has(name) and _exact.same(_before[name], _after[name])
		if (
			assignment.deferred.has(name)
			or (untouched and not _exact.same(_before[name], again.target.get(name)))
		):
			wrong.erase(name)


## Mends a changed resource in its own section, so its holder has nothing to rewrite.
func _judge_resources(expected: Resource, actual: Resource, reloaded: Slice) -> Variant:
	var id: String = reloaded.id_of(actual)
	if id.is_empty() or expected.get_class() != actual.get_class():
		return null
	if _writer.is_new(expected) or assignment.touched.has(expected):
		var values: Dictionary = _take_snapshot(expected)
		_add_section(id, _rewrite(_mismatches(values, actual)), values)
		return true
	if id == slice.id_of(expected) and assignment.touched.is_empty():
		return true
	return null


func _rewrite(values: Dictionary) -> Array:
	var changes: Array = []
	for name: String in values:
		changes.append(_writer.change(name, values[name]))
	return changes


func _is_stored_as(name: String, value: Variant, object: Object) -> bool:
	return (
		(object is Node3D and name in _TRANSFORM_PARTS) or _tolerant.same(value, object.get(name))
	)


func _fail_unsaved(name: String) -> Dictionary:
	return Reply.fail(
		"NOT_ALLOWED",
		"%s: Godot does not save it" % name,
		"set it from a script when the game runs"
	)


func _add_section(id: String, changes: Array, values: Dictionary) -> void:
	if changes:
		_writer.sections.append(
			{ "id": id, "changes": changes, "order": PackedStringArray(values.keys()) }
		)


func _reply(fields: Dictionary = {}) -> Dictionary:
	var reply: Dictionary = Reply.ok(
		fields.merged({ "sections": _writer.sections, "externals": _writer.externals })
	)
	_writer.sections = []
	_writer.externals = []
	return _writer.failure if _writer.failure else reply
