extends "coercion.gd"
## Reads JSON as a resource file, a new resource, a node or a node's path.

const Classes = preload("classes.gd")

## Each res:// and uid:// string in the request: its canonical `path`, or an `error` and its `code`.
var files: Dictionary = {}
## Node paths start at the host, or else at the root of its scene. Null for a resource.
var host: Node
var scene_root: Node
## The resources that were made from JSON.
var made: Array[Resource] = []

## A resource's paths start at no node that could be known here.
var _in_resource: bool = false


## For subclasses: sets a new resource's properties.
func _fill(_resource: Resource, _properties: Dictionary) -> void:
	pass


func _read_object(json: Variant, info: Dictionary) -> Variant:
	var kinds: PackedStringArray = _allowed_classes(info)
	var described: Dictionary = json if json is Dictionary else {}
	var wants_node: bool = (
		info.get("hint") == PROPERTY_HINT_NODE_TYPE or Classes.inherits(kinds[0], "Node")
	)
	var object: Object = null
	if wants_node or described.get("type") == "Node":
		object = _find_node(described.get("value", described.get("path", json)))
	elif (
		json is String or (described.get("type") == "Resource" and not described.has("properties"))
	):
		object = _load_file(_file_path(json))
	elif described.get("type") is String and described.get("properties", {}) is Dictionary:
		object = _make_resource(described, kinds[0])
	else:
		return _fail_describing(json, kinds[0])
	if failure:
		return null
	for kind: String in kinds:
		if Classes.is_a(object, kind):
			return object
	return fail("a %s does not fit" % Classes.name_of(object), "give a " + " or ".join(kinds))


func _fail_describing(json: Variant, kind: String) -> Variant:
	var example: String = kind
	if ClassDB.class_exists(kind) and not ClassDB.can_instantiate(kind):
		example = "<a kind of %s>" % kind
	var form: String = '"res://…" or {"type":"%s","properties":{…}}' % example
	return fail("%s is not a resource" % quote(json), "give " + form)


static func _allowed_classes(info: Dictionary) -> PackedStringArray:
	var script: Script = info.get("script")
	var names: String = info.get("class_name", "")
	if script != null and script.get_global_name():
		names = script.get_global_name()
	elif (
		info.get("hint") in [PROPERTY_HINT_RESOURCE_TYPE, PROPERTY_HINT_NODE_TYPE]
		and info["hint_string"]
	):
		names = info["hint_string"]
	return names.split(",", false) if names else PackedStringArray(["Object"])


func _file_path(json: Variant) -> String:
	var described: Dictionary = json if json is Dictionary else { "path": json }
	var file: Dictionary = files.get(described.get("path"), {})
	if file.has("error"):
		var code: String = file["code"]
		var error: String = file["error"]
		fail_with(Reply.fail(code, error.get_slice("; ", 0), error.substr(error.find("; ") + 2)))
	elif file.is_empty():
		_fail_describing(json, "<a class>")
	return file.get("path", "")


func _load_file(path: String) -> Resource:
	var resource: Resource = load(path) if path else null
	if resource == null:
		_fail_loading(path)
	return resource


func _fail_loading(path: String) -> void:
	var remedy: String = "check that it is a sound file of a kind that Godot reads"
	fail_with(Reply.broken(path, "Godot cannot load %s" % path, remedy))


func _make_resource(described: Dictionary, kind: String) -> Resource:
	for key: String in described:
		if key not in ["type", "properties", "class", "path", "truncated"]:
			return _fail_describing(described, kind)
	var type: String = str(described.get("class", described["type"]))
	var resolved: Dictionary = Classes.resolve(type, "Resource")
	if not resolved.has("ok"):
		return fail_with(resolved)
	var found: Dictionary = resolved["ok"]
	var script: Script = load(found["script"]) if found.has("script") else null
	var resource: Resource = Classes.make(found["native"], script)
	var properties: Dictionary = described.get("properties", {})
	made.append(resource)
	_fill(resource, properties)
	return resource


func _find_node(json: Variant) -> Node:
	if host == null or json is not String:
		return fail("%s is not a node of this scene" % quote(json), "give a node's path")
	var path: String = json
	var node: Node = _node_at(path)
	if node == null:
		var problem: String = "there is no node '%s', from this node or from the scene root" % path
		fail_with(Reply.fail("NODE_NOT_FOUND", problem, "get_scene_info lists the paths"))
	return node


func _node_at(path: String) -> Node:
	if path.is_empty() or (path.begins_with("/") and not host.is_inside_tree()):
		return null
	var node: Node = host.get_node_or_null(path)
	if node == null:
		node = scene_root.get_node_or_null(path)
	if node == null and path.get_slice("/", 0) == "root":
		node = scene_root.get_node_or_null("." + path.trim_prefix("root"))
	return node


## A path that could lead anywhere only once the game runs is taken as it is.
func _read_node_path(text: String) -> Variant:
	var path: NodePath = NodePath(text)
	if (
		host == null
		or _in_resource
		or path.is_empty()
		or path.is_absolute()
		or path.get_subname_count()
	):
		return path
	var depth: int = 0 if host == scene_root else scene_root.get_path_to(host).get_name_count()
	if host.has_node(path) or (text + "/").begins_with("../".repeat(depth + 1)):
		return path
	var node: Node = _find_node(text)
	return host.get_path_to(node) if node else path
