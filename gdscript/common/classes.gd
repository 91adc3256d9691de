extends RefCounted
## Class names, the engine's and the project's own.

const Reply = preload("reply.gd")


static func is_a(object: Object, type: String) -> bool:
	var script: Script = object.get_script()
	while script != null:
		if script.get_global_name() == type:
			return true
		script = script.get_base_script()
	return object.is_class(type)


static func name_of(object: Object) -> String:
	var script: Script = object.get_script()
	var declared: String = script.get_global_name() if script else &""
	return declared if declared else object.get_class()


## Follows a project class up to the engine's class that it extends.
static func inherits(type: String, ancestor: String) -> bool:
	var bases: Dictionary = {}
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		bases[entry["class"]] = entry["base"]
	while type != ancestor and bases.has(type):
		var base: String = bases[type]
		bases.erase(type)
		type = base
	return (
		type == ancestor or (ClassDB.class_exists(type) and ClassDB.is_parent_class(type, ancestor))
	)


## Empty unless the project declares the class.
static func script_path(type: String) -> String:
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		if entry["class"] == type:
			return entry["path"]
	return ""


## A reply with the class's `native` type and its `script`, if it is a kind that can be made.
static func resolve(type: String, kind: String) -> Dictionary:
	var path: String = "" if ClassDB.class_exists(type) else script_path(type)
	var native: String = type
	if path:
		var failure: Dictionary = check_script(path, null)
		if failure:
			return failure
		var script: Script = load(path)
		native = script.get_instance_base_type()
	elif not ClassDB.class_exists(type):
		var problem: String = "there is no class '%s'" % type
		var remedy: String = "give a built-in %s class, or a script's class_name" % kind
		return Reply.unknown("CLASS_NOT_FOUND", problem, remedy, type, _makeable(kind))
	if not ClassDB.is_parent_class(native, kind):
		return Reply.fail("INVALID_VALUE", "%s is not a %s" % [type, kind], "give one that is")
	if not _can_make(native):
		var kinds: String = ", ".join(_makeable(native).slice(0, 12))
		var advice: String = "give one of " + kinds if kinds else "give another class"
		return Reply.fail("INVALID_VALUE", "%s cannot be made" % type, advice)
	return Reply.ok({ "native": native, "script": path } if path else { "native": native })


## Empty if the script can be attached to the object, which may be null for any object.
static func check_script(path: String, object: Object) -> Dictionary:
	if path.get_extension() == "cs" and not ClassDB.class_exists("CSharpScript"):
		var problem: String = "%s is C#, which this Godot cannot load" % path
		return Reply.fail("UNSUPPORTED", problem, "set GODOT_PATH to a .NET build of Godot")
	var script: Script = load(path) as Script
	if script == null or not script.can_instantiate():
		return Reply.broken(path, "%s does not compile" % path, "mend it first")
	if script.is_abstract():
		return Reply.fail("NOT_ALLOWED", "%s is abstract" % path, "give a script that extends it")
	var base: String = script.get_instance_base_type()
	if object != null and not object.is_class(base):
		var mismatch: String = "%s extends %s, and this is a %s" % [path, base, object.get_class()]
		return Reply.fail("NOT_ALLOWED", mismatch, "change what it extends, or choose another")
	return {}


## With its script, and every property at its default.
static func make(native: String, script: Script) -> Object:
	var object: Object = ClassDB.instantiate(native)
	if object != null and script != null:
		object.set_script(script)
	return object


static func _can_make(native: String) -> bool:
	var for_editor: bool = ClassDB.class_get_api_type(native) == ClassDB.API_EDITOR
	return not for_editor and ClassDB.can_instantiate(native)


static func _makeable(kind: String) -> PackedStringArray:
	var names: PackedStringArray = [kind] if _can_make(kind) else []
	for type: String in ClassDB.get_inheriters_from_class(kind):
		if _can_make(type):
			names.append(type)
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		var declared: String = entry["class"]
		if inherits(declared, kind):
			names.append(declared)
	names.sort()
	return names
