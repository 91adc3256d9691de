extends RefCounted
## Lists the exported properties of scripts, without making an instance.

const Literal = preload("../../common/literal.gd")
const Reply = preload("../../common/reply.gd")
const Worker = preload("../worker.gd")

const _EXPORTED: int = PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var described: Array = []
	for given: Dictionary in args["scripts"]:
		var script: Script = (
			_compile(given["source"])
			if given.has("source")
			else worker.hold(given["path"]) as Script
		)
		var loads: bool = script != null and script.can_instantiate()
		described.append({ "loads": loads, "exports": _exports(script) if loads else [] })
	return Reply.ok({ "scripts": described })


static func _compile(source: String) -> Script:
	var script: GDScript = GDScript.new()
	script.source_code = source
	return script if script.reload() == OK else null


static func _exports(script: Script) -> Array:
	var exports: Array = []
	var writer: Literal = Literal.new()
	for info: Dictionary in script.get_script_property_list():
		if info["usage"] & _EXPORTED != _EXPORTED:
			continue
		var type: int = info["type"]
		var default: Variant = null
		var declaring: Script = script
		while declaring != null and default == null:
			default = declaring.get_property_default_value(info["name"])
			declaring = declaring.get_base_script()
		exports.append({
			"name": info["name"],
			"type": type_string(type) if type != TYPE_NIL else "Variant",
			"hint": info["hint"],
			"hintString": info["hint_string"],
			"default": writer.write(default),
		})
	return exports
