extends RefCounted
## Checks a value against a project setting's type, range and enum, and writes its literal.

const Coercion = preload("../../common/coercion.gd")
const Enums = preload("../../common/enums.gd")
const Reply = preload("../../common/reply.gd")
const Stored = preload("../../common/stored.gd")

## This worker has no project, so these are the engine's own.
static var _built_in: Dictionary = Stored.list(ProjectSettings)
static var _names: PackedStringArray = PackedStringArray(_built_in.keys())


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var name: String = args["name"]
	# "key.mobile" overrides "key".
	var base: String = (
		name
		if _built_in.has(name)
		else name.get_base_dir().path_join(name.get_file().get_slice(".", 0))
	)
	var coercion: Coercion = Coercion.new()
	var info: Dictionary = _built_in.get(
		base, { "type": coercion.tag_of({ "type": args.get("storedType"), "value": null }) }
	)
	var value: Variant = coercion.read(args["value"], info, ProjectSettings.get_setting(base))
	if (
		info["type"] == TYPE_INT
		and not _built_in.has(base)
		and args["value"] is float
		and coercion.failure
	):
		# A whole number in a custom setting says nothing against fractions.
		coercion.failure = {}
		value = args["value"]
	if not coercion.failure:
		_check(coercion, value, info)
	if coercion.failure:
		coercion.failure["error"]["problem"] = "%s: %s" % [
			name, coercion.failure["error"]["problem"],
		]
		return coercion.failure
	var reply: Dictionary = { "literal": var_to_str(value) }
	if args["listNames"] and not _built_in.has(base):
		reply["builtInNames"] = _names
	return Reply.ok(reply)


static func _check(coercion: Coercion, value: Variant, info: Dictionary) -> void:
	var labels: Dictionary = Enums.labels(info)
	if value == null:
		coercion.fail("a setting cannot be null", "use remove_project_setting")
	elif value is String and labels and not labels.has(value):
		coercion.fail(
			"'%s' is not one of its values" % value,
			"give one of " + ", ".join(PackedStringArray(labels.keys()))
		)
	elif info.get("hint") == PROPERTY_HINT_RANGE and (value is int or value is float):
		var hint: PackedStringArray = str(info["hint_string"]).replace(" ", "").split(",")
		var lowest: float = -INF if "or_less" in hint else hint[0].to_float()
		var highest: float = INF if "or_greater" in hint else hint[1].to_float()
		if not (value >= lowest and value <= highest):
			var limits: String = "from %s" % hint[0] if is_finite(lowest) else ""
			limits += " up to %s" % hint[1] if is_finite(highest) else ""
			coercion.fail("%s is out of range" % value, "give a number " + limits.strip_edges())
