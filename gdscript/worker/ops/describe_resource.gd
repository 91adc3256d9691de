extends RefCounted
## Lists a resource file's stored properties, defaults included.

const Literal = preload("../../common/literal.gd")
const Reply = preload("../../common/reply.gd")
const Stored = preload("../../common/stored.gd")


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var path: String = args["path"]
	var resource: Resource = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	if resource == null:
		return Reply.broken(path, "Godot cannot load %s" % path, "mend the file")
	if resource is Script or resource is PackedScene:
		return Reply.fail(
			"INVALID_PATH",
			"%s is a %s" % [path, resource.get_class()],
			"give another kind of resource"
		)
	var infos: Dictionary = Stored.list(resource)
	var values: Dictionary = Stored.snapshot(resource, infos)
	var first: int = args["offset"]
	var count: int = args["limit"]
	var writer: Literal = Literal.new()
	var properties: Array = []
	for name: String in values.keys().slice(first, first + count):
		var type: int = infos[name]["type"]
		properties.append(
			{ "name": name, "type": type_string(type), "value": writer.write(values[name]) }
		)
	var script: Script = resource.get_script()
	var reply: Dictionary = {
		"className": resource.get_class(), "properties": properties, "total": values.size(),
	}
	if script != null and not script.can_instantiate():
		reply["brokenScript"] = script.resource_path
	return Reply.ok(reply)
