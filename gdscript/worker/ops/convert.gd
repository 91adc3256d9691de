extends RefCounted
## Saves a scene or resource in the format of another extension, and checks that nothing was lost.

const Reply = preload("../../common/reply.gd")
const Stored = preload("../../common/stored.gd")


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var from: String = args["from"]
	var to: String = args["to"]
	var name: String = args["name"]
	# The saver would write null for whatever did not load.
	for dependency: String in ResourceLoader.get_dependencies(from):
		var path: String = dependency.get_slice("::", dependency.get_slice_count("::") - 1)
		var uid: int = ResourceUID.text_to_id(dependency.get_slice("::", 0))
		path = ResourceUID.get_id_path(uid) if ResourceUID.has_id(uid) else path
		var needed: Resource = load(path) if ResourceLoader.exists(path) else null
		var script: Script = needed as Script
		if needed == null or (script != null and not script.can_instantiate()):
			return Reply.broken(
				path,
				"%s is binary and needs %s, which does not load" % [name, path],
				"mend that first"
			)

	var resource: Resource = ResourceLoader.load(from, "", ResourceLoader.CACHE_MODE_IGNORE)
	var flags: int = ResourceSaver.FLAG_COMPRESS if args["compress"] else ResourceSaver.FLAG_NONE
	if resource == null or ResourceSaver.save(resource, to, flags) != OK:
		return Reply.quoting_engine(
			Reply.fail(
				"PARSE_ERROR", "Godot cannot convert %s" % name, "check that the editor opens it"
			)
		)
	if args.has("uid") and ResourceSaver.has_method("set_uid"):
		ResourceSaver.call("set_uid", to, ResourceUID.text_to_id(args["uid"]))

	var reloaded: Resource = ResourceLoader.load(to, "", ResourceLoader.CACHE_MODE_IGNORE)
	var comparison: Stored = Stored.new()
	comparison.tolerant = true
	if reloaded == null or not comparison.same(_content(resource), _content(reloaded)):
		return Reply.fail(
			"UNSUPPORTED",
			"%s does not survive conversion between binary and text" % name,
			"save it as text in the editor"
		)
	return Reply.ok({})


## A scene's own tables are laid out differently by each format, so its state is read instead.
static func _content(resource: Resource) -> Variant:
	var scene: PackedScene = resource as PackedScene
	if scene == null:
		return Stored.snapshot(resource, Stored.list(resource))
	var state: SceneState = scene.get_state()
	var content: Array = [state.get_connection_count()]
	for node: int in state.get_node_count():
		content.append(
			[state.get_node_path(node), state.get_node_type(node), state.get_node_instance(node)]
		)
		for property: int in state.get_node_property_count(node):
			content.append(
				[
					state.get_node_property_name(node, property),
					state.get_node_property_value(node, property),
				]
			)
	return content
