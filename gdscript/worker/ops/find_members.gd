extends RefCounted
## Tells which names the engine's classes certainly lack. Of a class that it does not know, none.

const Reply = preload("../../common/reply.gd")

## Lint asks much the same after every edit.
static var _answers: Dictionary = {}


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var missing: Array = []
	var questions: Array = args["questions"]
	for i: int in questions.size():
		var question: Dictionary = questions[i]
		if not _answers.has(question):
			_answers[question] = _alternatives(question["type"], question["kind"], question["name"])
		if _answers[question] != null:
			missing.append({ "index": i, "known": _answers[question] })
	return Reply.ok({ "missing": missing })


## Null if it may exist, or else the names that do.
static func _alternatives(type: String, kind: String, name: String) -> Variant:
	if kind == "action":
		if InputMap.has_action(name):
			return null
		return InputMap.get_actions()
	if not ClassDB.class_exists(type) or not ClassDB.can_instantiate(type):
		return null
	if _is_registered(type, kind, name):
		return null
	var known: PackedStringArray = _names(_listed(type, kind))
	if name in known:
		return null
	if kind != "property":
		return known
	# Some properties are listed by an instance alone, and some former names can only be set.
	var object: Object = ClassDB.instantiate(type)
	known = _names(object.get_property_list())
	Engine.print_error_messages = false
	var exists: bool = name in known or name in object or _takes(object, name)
	Engine.print_error_messages = true
	if object is not RefCounted:
		object.free()
	if exists:
		return null
	return known


## Far quicker than listing the members.
static func _is_registered(type: String, kind: String, name: String) -> bool:
	match kind:
		"method":
			return ClassDB.class_has_method(type, name)
		"signal":
			return ClassDB.class_has_signal(type, name)
	return not ClassDB.class_get_property_getter(type, name).is_empty()


## An assignment that the object refuses is a script error, which makes this return false.
static func _takes(object: Object, name: String) -> bool:
	object[name] = null
	return true


static func _listed(type: String, kind: String) -> Array[Dictionary]:
	match kind:
		"method":
			return ClassDB.class_get_method_list(type)
		"signal":
			return ClassDB.class_get_signal_list(type)
	return ClassDB.class_get_property_list(type)


static func _names(members: Array[Dictionary]) -> PackedStringArray:
	var names: PackedStringArray = []
	for member: Dictionary in members:
		if not member.get("usage", 0) & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_CATEGORY):
			names.append(member["name"])
	return names
