extends RefCounted
## The names of a property's enum values: those in its hint, and the engine's constants.


## Names to numbers. `native` is the class that has the property, or empty.
static func choices(info: Dictionary, native: String) -> Dictionary:
	var names: Dictionary = {}
	var type: PackedStringArray = _enum_type(info, native).split(".")
	if type.size() == 2 and ClassDB.class_exists(type[0]):
		for constant: String in ClassDB.class_get_enum_constants(type[0], type[1]):
			if not constant.ends_with("_MAX"):
				names[constant] = ClassDB.class_get_integer_constant(type[0], constant)
	names.merge(labels(info))
	return names


## The hint is "A,B,C" or "A:4,B:8".
static func labels(info: Dictionary) -> Dictionary:
	var names: Dictionary = {}
	var hint: int = info.get("hint", PROPERTY_HINT_NONE)
	if hint != PROPERTY_HINT_ENUM and hint != PROPERTY_HINT_FLAGS:
		return names
	var hint_string: String = info["hint_string"]
	var next: int = 0
	for label: String in hint_string.split(",", false):
		var number: int = next if hint == PROPERTY_HINT_ENUM else 1 << names.size()
		if label.contains(":"):
			number = label.get_slice(":", 1).to_int()
		names[label.get_slice(":", 0).strip_edges()] = number
		next = number + 1
	return names


## The number, or null. Case, spaces, underscores and a qualifier such as "Node." do not matter.
static func find(name: String, info: Dictionary, native: String) -> Variant:
	var names: Dictionary = choices(info, native)
	var bare: String = name.strip_edges().get_extension() if "." in name else name.strip_edges()
	for spelling: String in [name, bare]:
		for known: String in names:
			if _squeeze(known) == _squeeze(spelling):
				return names[known]
	# Some properties are plain integers whose hint follows an enum of the class.
	if native and ClassDB.class_has_integer_constant(native, bare):
		var constant: int = ClassDB.class_get_integer_constant(native, bare)
		for known: String in names:
			if names[known] == constant and _squeeze(bare).ends_with(_squeeze(known)):
				return constant
	return _global_constant(bare, _enum_type(info, native))


static func _squeeze(name: String) -> String:
	return name.to_lower().replace("_", "").replace(" ", "")


## A built-in property's enum shows only in its getter's return type.
static func _enum_type(info: Dictionary, native: String) -> String:
	var property: String = info.get("name", "")
	var getter: String = ClassDB.class_get_property_getter(native, property) if native else &""
	if getter:
		for method: Dictionary in ClassDB.class_get_method_list(native):
			if method["name"] == getter and method["return"]["class_name"]:
				return method["return"]["class_name"]
	return info.get("class_name", "")


## Only the compiler knows the constants of global enums. Both words are checked to be bare names.
static func _global_constant(name: String, type: String) -> Variant:
	if not (name.is_valid_ascii_identifier() and type.is_valid_ascii_identifier()):
		return null
	if name != name.to_upper():
		return null
	var script: GDScript = GDScript.new()
	script.source_code = "const VALUE: %s = %s\n" % [type, name]
	var was_printing: bool = Engine.print_error_messages
	Engine.print_error_messages = false
	var compiled: bool = script.reload() == OK
	Engine.print_error_messages = was_printing
	return script.get_script_constant_map().get("VALUE") if compiled else null
