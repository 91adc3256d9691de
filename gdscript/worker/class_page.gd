extends RefCounted
## Makes a classPage from ClassDB and from the editor's help, either of which may lack the class.

const _HEADINGS: int = PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP
const _CALLABLES: Array[String] = ["methods", "signals", "constructors", "operators", "annotations"]

var _type: String
var _members: Array = []
var _entries: Dictionary = {}
var _defaults: Dictionary = {}


func make(type: String, help: Dictionary) -> Dictionary:
	_type = type
	if ClassDB.class_exists(type):
		_add_records()
	_add_help(help)
	var prose: PackedStringArray = []
	if help.has("deprecated"):
		prose.append("Deprecated. %s" % help["deprecated"])
	prose.append_array([help.get("brief_description", ""), help.get("description", "")])
	var parent: String = ClassDB.get_parent_class(type) if ClassDB.class_exists(type) else &""
	return {
		"name": type,
		"parent": parent,
		"description": "\n".join(prose),
		"members": _members,
		"defaults": _defaults,
	}


func _add(section: String, entry: Dictionary) -> Dictionary:
	_members.append({ "section": section, "entry": entry })
	_entries[[section, str(entry["name"])]] = entry
	return entry


func _entry(section: String, name: String) -> Dictionary:
	var key: Array = [section, name]
	var is_overloaded: bool = section in ["constructors", "operators"]
	if _entries.has(key) and not is_overloaded:
		return _entries[key]
	return _add(section, { "name": name })


func _add_records() -> void:
	for record: Dictionary in ClassDB.class_get_property_list(_type, true):
		if not record["usage"] & _HEADINGS:
			record["signature"] = "%s: %s" % [record["name"], _record_type(record)]
			_add("properties", record)
	for record: Dictionary in ClassDB.class_get_method_list(_type, true):
		_add_callable_record("methods", record)
	for record: Dictionary in ClassDB.class_get_signal_list(_type, true):
		_add_callable_record("signals", record)
	for name: String in ClassDB.class_get_integer_constant_list(_type, true):
		var value: int = ClassDB.class_get_integer_constant(_type, name)
		var group: String = ClassDB.class_get_integer_constant_enum(_type, name, true)
		_add_constant({ "name": name, "value": str(value), "enumeration": group })


func _add_callable_record(section: String, record: Dictionary) -> void:
	var defaults: Array = record["default_args"]
	record["default_args"] = defaults.map(var_to_str)
	var parameters: Array = record["args"]
	var arguments: Array = []
	for parameter: Dictionary in parameters:
		var argument: Dictionary = { "name": parameter["name"], "type": _record_type(parameter) }
		if arguments.size() >= parameters.size() - defaults.size():
			argument["default_value"] = record["default_args"][arguments.size() - parameters.size()]
		arguments.append(argument)
	var help: Dictionary = { "name": record["name"], "arguments": arguments }
	var result: Dictionary = record["return"]
	if result["type"] != TYPE_NIL or result["usage"] & PROPERTY_USAGE_NIL_IS_VARIANT:
		help["return_type"] = _record_type(result)
	record["signature"] = _signature(section, help)
	_add(section, record)


func _add_help(help: Dictionary) -> void:
	for item: Dictionary in help.get("properties", []):
		if not item.get("overridden", false):
			_add_value("properties", item)
		elif item.has("default_value"):
			_defaults[item["name"]] = item["default_value"]
	for item: Dictionary in help.get("theme_properties", []):
		_add_value("theme_items", item)
	for section: String in _CALLABLES:
		for item: Dictionary in help.get(section, []):
			_document(_entry(section, item["name"]), _signature(section, item), item)
	for item: Dictionary in help.get("constants", []):
		_add_constant(item)


func _add_value(section: String, item: Dictionary) -> void:
	var entry: Dictionary = _entry(section, item["name"])
	var signature: String = "%s: %s" % [item["name"], _help_type(item, "type", "enumeration")]
	if item.has("data_type"):
		var kind: String = item["data_type"]
		signature = "theme_override_%ss/%s" % [kind, signature]
	if item.has("default_value"):
		entry["default"] = item["default_value"]
	_document(entry, signature, item)


func _add_constant(item: Dictionary) -> void:
	var name: String = item["name"]
	var value: String = item.get("value", "")
	var group: String = item.get("enumeration", "")
	var signature: String = "%s = %s" % [name, value]
	if group:
		var entry: Dictionary = _entry("enums", group)
		var values: Dictionary = entry.get_or_add("values", {})
		values[name] = value.to_int()
		signature = "%s: %s = %s" % [name, group, value]
	_document(_entry("constants", name), signature, item)


static func _document(entry: Dictionary, signature: String, item: Dictionary) -> void:
	entry["signature"] = signature
	for key: String in ["description", "deprecated"]:
		if item.has(key):
			entry[key] = item[key]


static func _signature(section: String, item: Dictionary) -> String:
	var parameters: PackedStringArray = []
	for argument: Dictionary in item.get("arguments", []):
		var default: String = argument.get("default_value", "")
		var type: String = _help_type(argument, "type", "enumeration")
		parameters.append("%s: %s%s" % [argument["name"], type, " = " + default if default else ""])
	var stored: String = item.get("qualifiers", "")
	var qualifiers: PackedStringArray = stored.split(" ", false)
	if "vararg" in qualifiers:
		qualifiers.remove_at(qualifiers.find("vararg"))
		parameters.append("...")
	var parts: PackedStringArray = ["%s(%s)" % [item["name"], ", ".join(parameters)]]
	if section not in ["signals", "annotations", "constructors"]:
		parts.append("-> " + _help_type(item, "return_type", "return_enum"))
	return " ".join(parts + qualifiers)


static func _help_type(item: Dictionary, type_key: String, enum_key: String) -> String:
	var type: String = item.get(enum_key, item.get(type_key, "void"))
	return "Array[%s]" % type.trim_suffix("[]") if type.ends_with("[]") else type


static func _record_type(record: Dictionary) -> String:
	if record["class_name"]:
		return record["class_name"]
	return type_string(record["type"]) if record["type"] != TYPE_NIL else "Variant"
