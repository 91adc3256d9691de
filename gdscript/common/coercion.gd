extends RefCounted
## Reads JSON as the Variant that a property's declared type asks for.
## An `info` is a property's record from get_property_list(), or at least its `type`.

const Enums = preload("enums.gd")
const Numbers = preload("numbers.gd")
const Plain = preload("plain_values.gd")
const Reply = preload("reply.gd")

const UNTYPED: Dictionary = { "type": TYPE_NIL }

const _PACKED_ELEMENTS: Dictionary = {
	TYPE_PACKED_BYTE_ARRAY: TYPE_INT,
	TYPE_PACKED_INT32_ARRAY: TYPE_INT,
	TYPE_PACKED_INT64_ARRAY: TYPE_INT,
	TYPE_PACKED_FLOAT32_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_FLOAT64_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_STRING_ARRAY: TYPE_STRING,
	TYPE_PACKED_VECTOR2_ARRAY: TYPE_VECTOR2,
	TYPE_PACKED_VECTOR3_ARRAY: TYPE_VECTOR3,
	TYPE_PACKED_VECTOR4_ARRAY: TYPE_VECTOR4,
	TYPE_PACKED_COLOR_ARRAY: TYPE_COLOR,
}
const _TEXT_TYPES: Array = [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]
const _EXAMPLES: Dictionary = {
	TYPE_BOOL: "true or false",
	TYPE_INT: "a whole number",
	TYPE_FLOAT: "a number",
	TYPE_COLOR: '3 or 4 numbers, "#rrggbb" or a name',
	TYPE_DICTIONARY: "an object",
}

static var _types_by_name: Dictionary = _name_types()

## The first failure, as a reply. Results mean nothing once it is set.
var failure: Dictionary = {}
## The class whose property is being read, for its enums.
var native: String = ""


## `current` is the property's value now, which shows the element types of a typed collection.
func read(json: Variant, info: Dictionary, current: Variant = null) -> Variant:
	var type: int = info["type"]
	# The engine declares a few paths and lists as strings.
	if type == TYPE_STRING and typeof(current) in [TYPE_NODE_PATH, TYPE_PACKED_STRING_ARRAY]:
		return read(json, { "type": typeof(current) })
	if json is String:
		var text: String = json
		var parsed: Variant = Plain.unquote(text) if type != TYPE_STRING else text
		var textual: bool = type == TYPE_NIL or type in _TEXT_TYPES
		var is_word: bool = type in [TYPE_COLOR, TYPE_OBJECT] and (parsed is int or parsed is float)
		if (not textual and not is_word) or tag_of(parsed) != TYPE_NIL:
			json = parsed

	var tag: int = tag_of(json)
	if tag != TYPE_NIL:
		var tagged: Dictionary = json
		if tagged.get("truncated") == true:
			return fail("the value is truncated", "give the whole value, or set a part of it")
		if type == TYPE_NIL:
			return read(json, { "type": tag })
		if tag == TYPE_DICTIONARY and type == tag and tagged.has("entries"):
			return _read_entries(tagged["entries"], info, current)
		if tag != TYPE_OBJECT and type != TYPE_OBJECT:
			if not _may_stand_for(tag, type):
				return misfit(json, type)
			json = tagged["value"]
			if json is String and type not in _TEXT_TYPES:
				return read(json, info, current)
	return _read_bare(json, info, current)


## The type that {"type": …, "value": …} and its kin name, or TYPE_NIL for any other JSON.
func tag_of(json: Variant) -> int:
	if json is not Dictionary:
		return TYPE_NIL
	var object: Dictionary = json
	var name: Variant = object.get("type")
	if name is not String:
		return TYPE_NIL
	if _types_by_name.has(name):
		var has_content: bool = (
			object.has("value") or object.has("entries") or object.has("truncated")
		)
		return _types_by_name[name] if has_content and object.size() <= 3 else TYPE_NIL
	var is_reference: bool = name in ["Resource", "Node"] and object.has("path")
	return (
		TYPE_OBJECT
		if is_reference or (object.has("properties") and object.size() == 2)
		else TYPE_NIL
	)


func fail(problem: String, remedy: String) -> Variant:
	return fail_with(Reply.fail("INVALID_VALUE", problem, remedy))


func fail_with(reply: Dictionary) -> Variant:
	if failure.is_empty():
		failure = reply
	return null


func misfit(json: Variant, type: int) -> Variant:
	var form: String = _EXAMPLES.get(type, "a string" if type in _TEXT_TYPES else "an array")
	if type in Numbers.SHAPES and type != TYPE_COLOR:
		var count: int = Numbers.SHAPES[type][1]
		form = "%d %snumbers, as in %s" % [
			count, "whole " if type in Numbers.WHOLE else "", range(count),
		]
	return fail("%s is not a valid %s" % [quote(json), type_string(type)], "give " + form)


static func quote(json: Variant) -> String:
	var text: String = JSON.stringify(json, "", false)
	return text if text.length() <= 80 else text.left(80) + "…"


## For subclasses, which know where resources and nodes come from.
func _read_object(_json: Variant, _info: Dictionary) -> Variant:
	return fail("objects and resources cannot be stored here", "give a plain value or a path")


func _read_node_path(text: String) -> Variant:
	return NodePath(text)


func _read_bare(json: Variant, info: Dictionary, current: Variant) -> Variant:
	var type: int = info["type"]
	var value: Variant = null
	match type:
		TYPE_NIL:
			return (
				read(json, { "type": typeof(json) })
				if json is Array or json is Dictionary
				else json
			)
		TYPE_OBJECT:
			return null if json == null else _read_object(json, info)
		TYPE_BOOL:
			value = json if json is bool else null
		TYPE_INT:
			return _read_int(json, info)
		TYPE_FLOAT:
			value = Plain.to_float(json)
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			value = _read_text(json, info) if json is String else null
		TYPE_COLOR:
			value = Plain.to_color(json)
		TYPE_ARRAY:
			if json is Array:
				value = _read_array(json, info, current)
		TYPE_DICTIONARY:
			if json is Dictionary:
				value = _read_dictionary(json, info, current)
		TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL:
			return fail("a %s cannot be stored" % type_string(type), "set it from a script")
		_:
			value = (
				Plain.to_numbers(json, type) if type in Numbers.SHAPES else _read_packed(json, type)
			)
	return misfit(json, type) if value == null else value


func _read_text(json: Variant, info: Dictionary) -> Variant:
	var text: String = json
	var type: int = info["type"]
	if type == TYPE_NODE_PATH:
		return _read_node_path(text)
	# The engine's own lists of strings are filled in by the editor, so only a script's is binding.
	var labels: Dictionary = (
		Enums.labels(info) if info.get("usage", 0) & PROPERTY_USAGE_SCRIPT_VARIABLE else {}
	)
	if text and labels and not labels.has(text):
		return _fail_choosing(text, labels)
	return type_convert(text, type)


func _read_int(json: Variant, info: Dictionary) -> Variant:
	var number: Variant = Plain.to_int(json)
	var hint: int = info.get("hint", PROPERTY_HINT_NONE)
	if number != null:
		var listed: bool = hint != PROPERTY_HINT_ENUM or number in Enums.labels(info).values()
		var choices: Dictionary = {} if listed else Enums.choices(info, native)
		return (
			number
			if choices.is_empty() or number in choices.values()
			else _fail_choosing(number, choices)
		)
	if json is not String and not (json is Array and hint == PROPERTY_HINT_FLAGS):
		return misfit(json, TYPE_INT)

	var bits: int = 0
	var names: Array = json if json is Array else Array(str(json).split("|"))
	for name: Variant in names:
		var found: Variant = Enums.find(str(name), info, native)
		if found == null:
			var known: Dictionary = Enums.choices(info, native)
			return _fail_choosing(name, known) if known else misfit(json, TYPE_INT)
		bits |= found
	return bits


func _fail_choosing(given: Variant, choices: Dictionary) -> Variant:
	var numbers: Array = []
	var listed: PackedStringArray = []
	for name: String in choices:
		if choices[name] not in numbers and listed.size() < 24:
			numbers.append(choices[name])
			listed.append("%s (%d)" % [name, choices[name]])
	return fail("%s is not one of its values" % quote(given), "give one of " + ", ".join(listed))


func _read_array(json: Variant, info: Dictionary, current: Variant) -> Array:
	var model: Array = current if current is Array else []
	var element: Dictionary = _element_info(
		info, 0, model.get_typed_builtin(), model.get_typed_class_name(), model.get_typed_script()
	)
	var array: Array = Array(
		[], model.get_typed_builtin(), model.get_typed_class_name(), model.get_typed_script()
	)
	for item: Variant in json:
		var value: Variant = read(item, element)
		if failure:
			break
		array.append(value)
	return array


func _read_dictionary(json: Variant, info: Dictionary, current: Variant) -> Dictionary:
	var object: Dictionary = json
	var entries: Array = []
	for key: Variant in object:
		entries.append({ "key": key, "value": object[key] })
	return _read_entries(entries, info, current)


func _read_entries(entries: Variant, info: Dictionary, current: Variant) -> Dictionary:
	var model: Dictionary = current if current is Dictionary else {}
	var key_info: Dictionary = _element_info(
		info,
		0,
		model.get_typed_key_builtin(),
		model.get_typed_key_class_name(),
		model.get_typed_key_script()
	)
	var value_info: Dictionary = _element_info(
		info,
		1,
		model.get_typed_value_builtin(),
		model.get_typed_value_class_name(),
		model.get_typed_value_script()
	)
	var dictionary: Dictionary = model.duplicate()
	dictionary.clear()
	for item: Variant in entries if entries is Array else [null]:
		var entry: Dictionary = item if item is Dictionary else {}
		if not entry.has_all(["key", "value"]):
			fail("entries is malformed", 'give a list of {"key": …, "value": …}')
			break
		var key: Variant = read(entry["key"], key_info)
		var value: Variant = read(entry["value"], value_info)
		if failure:
			break
		dictionary[key] = value
	return dictionary


func _read_packed(json: Variant, type: int) -> Variant:
	var element: Dictionary = { "type": _PACKED_ELEMENTS[type] }
	if json is String and type != TYPE_PACKED_STRING_ARRAY:
		json = Plain.literal_arguments(str(json), type)
	if json is not Array:
		return null
	var items: Array = json
	# A flat list of numbers, as in a text file, is cut into vectors.
	var stride: int = Numbers.SHAPES[element["type"]][1] if element["type"] in Numbers.SHAPES else 1
	var is_flat: bool = stride > 1 and items and Plain.to_float(items[0]) != null
	var values: Array = []
	for i: int in range(0, items.size(), stride if is_flat else 1):
		values.append(read(items.slice(i, i + stride) if is_flat else items[i], element))
		if failure:
			return null
	var packed: Variant = type_convert(values, type)
	if element["type"] == TYPE_INT and type_convert(packed, TYPE_ARRAY) != values:
		return fail("a number is out of range for a %s" % type_string(type), "give smaller ones")
	return packed


## A collection's hint is "type/hint:hint_string" for its elements, or for its keys; and values.
static func _element_info(
	info: Dictionary, index: int, type: int, type_name: String, script: Variant
) -> Dictionary:
	var element: Dictionary = { "type": type, "class_name": type_name, "script": script }
	var hint_string: String = info.get("hint_string", "")
	var hints: PackedStringArray = hint_string.split(";")
	var hint: String = hints[index] if index < hints.size() else ""
	var numbers: PackedStringArray = hint.get_slice(":", 0).split("/")
	if numbers[0].is_valid_int() and (type == TYPE_NIL or type == numbers[0].to_int()):
		element["type"] = numbers[0].to_int()
		element["hint"] = numbers[1].to_int() if numbers.size() > 1 else PROPERTY_HINT_NONE
		element["hint_string"] = hint.substr(hint.find(":") + 1)
	return element


static func _may_stand_for(tag: int, type: int) -> bool:
	var kinds: Array = [[TYPE_STRING, TYPE_STRING_NAME], [TYPE_INT, TYPE_FLOAT]]
	for kind: Array in kinds:
		if tag in kind and type in kind:
			return true
	return tag == type or (tag == TYPE_ARRAY and type in _PACKED_ELEMENTS)


static func _name_types() -> Dictionary:
	var names: Dictionary = {}
	for type: int in range(TYPE_BOOL, TYPE_MAX):
		if type != TYPE_OBJECT:
			names[type_string(type)] = type
	return names
