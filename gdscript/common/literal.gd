extends RefCounted
## Writes values as Godot's text files do. The server splices these literals into files, or turns
## them into JSON, so this is the one way that a value leaves the engine.

const Stored = preload("stored.gd")

## Longer byte arrays are written in base64, as the editor does.
const _LONGEST_BYTE_LIST: int = 64
const _DEEPEST: int = 32

var _depth: int = 0


func write(value: Variant) -> String:
	if _depth > _DEEPEST:
		return _write_too_deep()
	_depth += 1
	var text: String = _write(value)
	_depth -= 1
	return text


func _write(value: Variant) -> String:
	match typeof(value):
		TYPE_OBJECT:
			return _write_object(value) if is_instance_valid(value) else "null"
		TYPE_ARRAY:
			return _write_array(value)
		TYPE_DICTIONARY:
			return _write_dictionary(value)
		TYPE_PACKED_BYTE_ARRAY:
			var bytes: PackedByteArray = value
			if bytes.size() > _LONGEST_BYTE_LIST:
				return 'PackedByteArray("%s")' % Marshalls.raw_to_base64(bytes)
	return var_to_str(value)


## For showing a value. A writer for files overrides this, and the next two.
func _write_object(value: Variant) -> String:
	if value is Node:
		var node: Node = value
		return "Node(%s)" % var_to_str(
			str(node.get_path()) if node.is_inside_tree() else str(node.name)
		)
	if value is not Resource:
		return "Object()"
	var resource: Resource = value
	var head: String = "%s, %s" % [
		var_to_str(resource.get_class()), var_to_str(resource.resource_path),
	]
	if Stored.is_file(resource):
		return "Loaded(%s)" % head
	return "Loaded(%s, %s)" % [head, write(changed_properties(resource))]


## The element type in Array[…], or empty to write the collection as untyped.
func _write_element_type(_type: int, _native: String, _script: Variant) -> String:
	return ""


func _write_too_deep() -> String:
	return "Object()"


## The stored properties that differ from those of a new resource of the same class and script.
static func changed_properties(resource: Resource) -> Dictionary:
	var values: Dictionary = Stored.snapshot(resource, Stored.list(resource))
	var blank: Object = ClassDB.instantiate(resource.get_class())
	if blank == null:
		return values
	blank.set_script(resource.get_script())
	var defaults: Dictionary = Stored.snapshot(blank, Stored.list(blank))
	defaults["script"] = null
	var comparison: Stored = Stored.new()
	for name: String in values.keys():
		if comparison.same(values[name], defaults.get(name)):
			values.erase(name)
	return values


func _write_array(value: Variant) -> String:
	var array: Array = value
	var items: PackedStringArray = []
	for item: Variant in array:
		items.append(write(item))
	var text: String = "[%s]" % ", ".join(items)
	var type: String = _write_element_type(
		array.get_typed_builtin(), array.get_typed_class_name(), array.get_typed_script()
	)
	return "Array[%s](%s)" % [type, text] if type and array.is_typed() else text


func _write_dictionary(value: Variant) -> String:
	var dictionary: Dictionary = value
	var lines: PackedStringArray = []
	for key: Variant in dictionary:
		lines.append("%s: %s" % [write(key), write(dictionary[key])])
	var text: String = "{\n%s\n}" % ",\n".join(lines) if lines else "{}"
	var key_type: String = _write_element_type(
		dictionary.get_typed_key_builtin(),
		dictionary.get_typed_key_class_name(),
		dictionary.get_typed_key_script()
	)
	var value_type: String = _write_element_type(
		dictionary.get_typed_value_builtin(),
		dictionary.get_typed_value_class_name(),
		dictionary.get_typed_value_script()
	)
	if key_type and value_type and dictionary.is_typed():
		return "Dictionary[%s, %s](%s)" % [key_type, value_type, text]
	return text
