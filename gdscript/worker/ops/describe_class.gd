extends RefCounted
## Lists one section of a built-in class from ClassDB.

const Reply = preload("../../common/reply.gd")

const _HEADINGS: int = PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var type: String = args["className"]
	if not ClassDB.class_exists(type):
		var problem: String = "Godot has no built-in class '%s'" % type
		var known: PackedStringArray = ClassDB.get_class_list()
		return Reply.unknown("CLASS_NOT_FOUND", problem, "check the name", type, known)

	var section: String = args["section"]
	var own_only: bool = not args["includeInherited"]
	var filter: String = args.get("filter", "")
	var entries: Array = []
	for entry: Dictionary in _list(type, section, own_only):
		var name: String = entry["name"]
		if entry.get("usage", 0) & _HEADINGS or (filter and not name.containsn(filter)):
			continue
		if entry.has("default_args"):
			var defaults: Array = entry["default_args"]
			entry["default_args"] = defaults.map(var_to_str)
		entries.append(entry)
	return Reply.ok({ "parentClass": ClassDB.get_parent_class(type), "entries": entries })


static func _list(type: String, section: String, own_only: bool) -> Array:
	match section:
		"properties":
			return ClassDB.class_get_property_list(type, own_only)
		"methods":
			return ClassDB.class_get_method_list(type, own_only)
		"signals":
			return ClassDB.class_get_signal_list(type, own_only)
	var enums: Array = []
	for name: String in ClassDB.class_get_enum_list(type, own_only):
		var values: Dictionary = {}
		for constant: String in ClassDB.class_get_enum_constants(type, name, own_only):
			values[constant] = ClassDB.class_get_integer_constant(type, constant)
		enums.append({ "name": name, "values": values })
	return enums
