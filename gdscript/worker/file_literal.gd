extends "../common/literal.gd"
## Literals for a scene or resource file. A file is written as ExtResource("res://…") and a new
## resource as SubResource("new:N"); the server gives both their ids.

const Reply = preload("../common/reply.gd")
const Slice = preload("slice.gd")

## The classes that the editor writes for all their subclasses.
const _SAVED_AS: Array[String] = [
	"Script", "Texture2D", "AudioStream", "Material", "Shader", "Shape2D", "Shape3D", "StyleBox",
	"Translation", "VideoStream",
]

var failure: Dictionary = {}
## The `externals` and `sections` of the next reply. A section follows those that it refers to.
var externals: Array = []
var sections: Array = []
## Whether the last value held nodes, which are stored as paths.
var wrote_node: bool = false

var _slice: Slice
var _new_ids: Dictionary = {}


func _init(slice: Slice) -> void:
	_slice = slice


func is_new(resource: Resource) -> bool:
	return _new_ids.has(resource)


func change(key: String, value: Variant) -> Dictionary:
	wrote_node = false
	var literal: String = write(value)
	return { "key": key, "literal": literal, "holdsNodes": wrote_node }


func _write_object(value: Variant) -> String:
	if value is Node and _slice.target is Node:
		var host: Node = _slice.target
		var node: Node = value
		wrote_node = true
		return var_to_str(host.get_path_to(node))
	if value is not Resource:
		failure = Reply.fail(
			"INVALID_VALUE", "the value holds an object that cannot be saved", "give a resource"
		)
		return "null"
	var resource: Resource = value
	if Stored.is_file(resource):
		externals.append({ "path": resource.resource_path, "type": _saved_type(resource) })
		return "ExtResource(%s)" % var_to_str(resource.resource_path)
	var id: String = _slice.id_of(resource)
	return "SubResource(%s)" % var_to_str(id if id else _embed(resource))


## The editor sorts the keys when it saves.
func _write_dictionary(value: Variant) -> String:
	var dictionary: Dictionary = value
	if dictionary.keys().all(func(key: Variant) -> bool: return key is String or key is StringName):
		dictionary = dictionary.duplicate()
		dictionary.sort()
	return super(dictionary)


func _write_element_type(type: int, native: String, script: Variant) -> String:
	if type == TYPE_OBJECT and ClassDB.is_parent_class(native, "Node"):
		return ""
	if script != null:
		return _write_object(script)
	return native if native else "Variant" if type == TYPE_NIL else type_string(type)


func _write_too_deep() -> String:
	failure = Reply.fail("LIMIT_EXCEEDED", "the value is nested too deeply", "flatten it")
	return "null"


func _embed(resource: Resource) -> String:
	if not _new_ids.has(resource):
		_new_ids[resource] = "new:%d" % _new_ids.size()
		var values: Dictionary = changed_properties(resource)
		var changes: Array = []
		for key: String in values:
			changes.append({ "key": key, "literal": write(values[key]), "holdsNodes": false })
		sections.append(
			{
				"id": _new_ids[resource],
				"type": resource.get_class(),
				"changes": changes,
				"order": [],
			}
		)
	return _new_ids[resource]


static func _saved_type(resource: Resource) -> String:
	for type: String in _SAVED_AS:
		if resource.is_class(type):
			return type
	return resource.get_class()
