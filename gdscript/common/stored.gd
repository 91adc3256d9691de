extends RefCounted
## An object's properties as a file would store them, and whether two values agree.

const Numbers = preload("numbers.gd")

const _HEADINGS: int = PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP
## A few steps of 32-bit rounding, relative to a value's largest part.
const _ROUNDING: float = 1e-6
const _DEEPEST: int = 64

## Whether numbers may differ by rounding, and types by what JSON cannot tell apart.
var tolerant: bool = false
## Whether the second of two dictionaries may have more keys.
var allows_extra_keys: bool = false
## If set, it decides for two embedded resources, or gives null to have their content compared.
var judge_resources: Callable

var _depth: int = 0


## Each property's record by name, in the engine's order.
static func list(object: Object) -> Dictionary:
	var infos: Dictionary = {}
	for info: Dictionary in object.get_property_list():
		if not info["usage"] & _HEADINGS:
			infos[info["name"]] = info
	return infos


## The stored values by name. Collections are copied, since setters may change them in place.
static func snapshot(object: Object, infos: Dictionary) -> Dictionary:
	var values: Dictionary = {}
	for name: String in infos:
		if infos[name]["usage"] & PROPERTY_USAGE_STORAGE:
			values[name] = object.get(name)
	return values.duplicate(true)


static func is_file(resource: Resource) -> bool:
	return not resource.is_built_in()


## From the top of the node's tree.
static func path_of(node: Node) -> NodePath:
	var top: Node = node
	while top.get_parent() != null:
		top = top.get_parent()
	return top.get_path_to(node)


func same(a: Variant, b: Variant) -> bool:
	var type: int = typeof(a)
	if type == typeof(b) and a == b:
		return true
	if type == TYPE_OBJECT or typeof(b) == TYPE_OBJECT:
		return _same_objects(a, b)
	if type != typeof(b) and not (tolerant and _kin(type) == _kin(typeof(b))):
		return false
	match _kin(type):
		TYPE_FLOAT:
			return (a is float or b is float) and _close(a, b, 0.0)
		TYPE_STRING:
			return a == b
		TYPE_ARRAY:
			return _same_lists(a, b)
		TYPE_DICTIONARY:
			return _same_dictionaries(a, b)
	return type in Numbers.SHAPES and type not in Numbers.WHOLE and _same_parts(a, b)


static func _kin(type: int) -> int:
	if type >= TYPE_ARRAY:
		return TYPE_ARRAY
	return { TYPE_INT: TYPE_FLOAT, TYPE_STRING_NAME: TYPE_STRING }.get(type, type)


func _close(first: Variant, second: Variant, scale: float) -> bool:
	var a: float = first
	var b: float = second
	if not (is_finite(a) and is_finite(b)):
		return a == b or (is_nan(a) and is_nan(b))
	return absf(a - b) <= (_ROUNDING * maxf(scale, absf(a)) if tolerant else 0.0)


func _same_parts(a: Variant, b: Variant) -> bool:
	var first: PackedFloat64Array = Numbers.flatten(a)
	var second: PackedFloat64Array = Numbers.flatten(b)
	var scale: float = 0.0
	for part: float in first:
		scale = maxf(scale, absf(part)) if is_finite(part) else scale
	for i: int in first.size():
		if not _close(first[i], second[i], scale):
			return false
	return true


func _same_lists(a: Variant, b: Variant) -> bool:
	if len(a) != len(b):
		return false
	for i: int in len(a):
		if not same(a[i], b[i]):
			return false
	return true


func _same_dictionaries(first: Variant, second: Variant) -> bool:
	var a: Dictionary = first
	var b: Dictionary = second
	if a.size() > b.size() or (a.size() < b.size() and not allows_extra_keys):
		return false
	for key: Variant in a:
		# Keys that are objects differ from one load to the next, so those go by position.
		if not b.has(key):
			return same(a.keys(), b.keys()) and same(a.values(), b.values())
		if not same(a[key], b[key]):
			return false
	return true


func _same_objects(first: Variant, second: Variant) -> bool:
	if not (is_instance_valid(first) and is_instance_valid(second)):
		return first == null and second == null
	if first is Node and second is Node:
		var node: Node = first
		var other: Node = second
		return path_of(node) == path_of(other)
	if first is not Resource or second is not Resource:
		return false
	var a: Resource = first
	var b: Resource = second
	if is_file(a) or is_file(b):
		return a.resource_path == b.resource_path
	var verdict: Variant = judge_resources.call(a, b) if judge_resources else null
	if verdict != null:
		return verdict
	return same_content(a, b)


func same_content(a: Resource, b: Resource) -> bool:
	if a.get_class() != b.get_class() or _depth > _DEEPEST:
		return false
	_depth += 1
	var agrees: bool = _same_dictionaries(snapshot(a, list(a)), snapshot(b, list(b)))
	_depth -= 1
	return agrees
