extends "coercion.gd"
## Sets an object's properties from JSON through their real setters, and reads each back.

const Classes = preload("classes.gd")
const Literal = preload("literal.gd")
const Stored = preload("stored.gd")

## Each res:// and uid:// string in the request: its canonical `path`, or an `error` and its `code`.
var files: Dictionary = {}
## Node paths start at the host, or else at the root of its scene. Null for a resource.
var host: Node
var scene_root: Node
## The resources that were made from JSON.
var made: Array[Resource] = []
## The host's values that a setter has put off until the node is ready, by name.
var deferred: Dictionary = {}

## Lets get_indexed() and set_indexed() reach into a value that no object holds.
var _held: Variant
var _in_resource: bool = false


## False once there is a failure. `infos` is the object's Stored.list(), if the caller has it.
func assign(object: Object, properties: Dictionary, infos: Dictionary = {}) -> bool:
	var outer: Array = [native, _in_resource]
	native = object.get_class()
	_in_resource = object is Resource
	var pending: Dictionary = properties.duplicate()
	var asked: Dictionary = {}
	var probed: bool = false
	if pending.has("script"):
		_set_script(object, pending["script"])
		pending.erase("script")
		infos = {}
	# One property can bring others into being, so the list is read again while that helps.
	while pending and not failure:
		infos = infos if infos else Stored.list(object)
		if not _assign_listed(object, pending, infos, asked):
			if probed:
				_fail_unknown(object, str(pending.keys()[0]), infos)
			else:
				_probe_unlisted(object, pending)
			probed = true
		infos = {}
	if not failure:
		_read_back(object, asked)
	native = outer[0]
	_in_resource = outer[1]
	return failure.is_empty()


## For subclasses: the resource to change, which may be a copy, or null after a failure.
func _editable(resource: Resource) -> Resource:
	return resource


## For subclasses: whether the property may be set at all.
func _admit(_object: Object, _info: Dictionary) -> bool:
	return true


## Sets and removes the pending keys that name a listed property or a part of one.
func _assign_listed(object: Object, pending: Dictionary, infos: Dictionary, asked: Dictionary) -> bool:
	var count: int = pending.size()
	var parts: Dictionary = {}
	for key: String in pending.keys():
		if key.begins_with("metadata/") and key.get_slice("/", 1).is_valid_identifier() and key.count("/") == 1:
			infos[key] = { "name": key, "type": TYPE_NIL, "usage": PROPERTY_USAGE_DEFAULT }
		var colon: int = -1 if infos.has(key) else key.find(":")
		while colon > 0 and not infos.has(key.left(colon)):
			colon = key.find(":", colon + 1)
		if colon > 0:
			var changes: Dictionary = parts.get_or_add(key.left(colon), {})
			changes[key.substr(colon + 1)] = pending[key]
			pending.erase(key)

	for name: String in infos:
		if not (pending.has(name) or parts.has(name)):
			continue
		var info: Dictionary = infos[name]
		if _admit(object, info):
			var value: Variant = object.get(name)
			if pending.has(name):
				value = _read_property(pending[name], info, value)
			if parts.has(name) and not failure:
				value = _with_parts(value, parts[name])
			if not failure:
				_set_value(object, name, value, asked)
		pending.erase(name)
		if failure:
			_locate(name)
			return true
	return pending.size() < count


func _read_property(json: Variant, info: Dictionary, current: Variant) -> Variant:
	var name: String = info["name"]
	if json == null and (info["usage"] & PROPERTY_USAGE_CHECKABLE or name.begins_with("shader_parameter/")):
		return null
	return read(json, info, current)


func _set_value(object: Object, name: String, value: Variant, asked: Dictionary) -> void:
	var waiting: int = _count_waiting(object)
	object.set(name, value)
	if _count_waiting(object) > waiting:
		deferred[name] = value
	elif value != null or not name.begins_with("shader_parameter/"):
		asked[name] = value


## A setter that awaits `ready` stores its value only in a running game.
func _count_waiting(object: Object) -> int:
	if object != host or host.get_script() == null:
		return 0
	return host.ready.get_connections().size() + host.tree_entered.get_connections().size()


## Themes, tile sets and the like list a key only once it is set. It is then set again by its type.
func _probe_unlisted(object: Object, pending: Dictionary) -> void:
	for key: String in pending:
		if "/" in key and object is Resource:
			var value: Variant = read(pending[key], UNTYPED)
			if failure:
				_locate(key)
				return
			object.set(key, value)


## A value can be refused only because of one that was set after it, so each gets a second try.
func _read_back(object: Object, asked: Dictionary) -> void:
	var comparison: Stored = Stored.new()
	comparison.tolerant = true
	comparison.allows_extra_keys = true
	var retried: bool = false
	for name: String in asked:
		if not comparison.same(asked[name], object.get(name)):
			object.set(name, asked[name])
			retried = true
	for name: String in asked if retried else {}:
		if not comparison.same(asked[name], object.get(name)):
			var writer: Literal = Literal.new()
			var shown: Array = [writer.write(object.get(name)).left(200), writer.write(asked[name]).left(200)]
			var remedy: String = "give a value that it accepts, or change the property that limits it"
			fail_with(Reply.quoting_engine(Reply.fail("VALUE_NOT_KEPT", "Godot would keep %s, not %s" % shown, remedy)))
			_locate(name)
			return


## A copy of the value with some parts replaced. A resource is changed where it is, if it may be.
func _with_parts(value: Variant, parts: Variant) -> Variant:
	var changes: Dictionary = parts
	if value is Resource:
		var resource: Resource = value
		resource = _editable(resource)
		return resource if resource != null and assign(resource, changes) else null
	if value == null:
		return fail("it is empty, so it has no '%s'" % changes.keys()[0], "set the whole value")
	var whole: Variant = [value].duplicate(true)[0]
	for key: String in changes:
		var name: String = key.get_slice(":", 0)
		var index: Variant = _index_of(whole, name)
		if index == null:
			return fail("a %s has no part '%s'" % [type_string(typeof(whole)), name], "set the whole value")
		var is_new: bool = whole is Dictionary and index not in whole
		var part: Variant = null if is_new else whole[index]
		if ":" in key:
			part = _with_parts(part, { key.substr(name.length() + 1): changes[key] })
		else:
			part = read(changes[key], { "type": typeof(part) }, part)
		if failure:
			return null
		whole[index] = part
	return whole


## What to index the value by to get the part with that name, or null if it has none.
func _index_of(whole: Variant, name: String) -> Variant:
	if whole is Dictionary:
		var dictionary: Dictionary = whole
		var by_number: bool = dictionary.get_typed_key_builtin() == TYPE_INT
		if name.is_valid_int() and (by_number or dictionary.has(name.to_int())):
			return name.to_int()
		return name
	if typeof(whole) >= TYPE_ARRAY:
		if name.is_valid_int() and name.to_int() >= 0 and name.to_int() < len(whole):
			return name.to_int()
		return null
	_held = whole
	if name.is_valid_identifier() and get_indexed("_held:" + name) != null:
		return name
	return null


func _set_script(object: Object, json: Variant) -> void:
	var script: Script = null
	var path: String = "" if json == null else _file_path(json)
	if path:
		fail_with(Classes.check_script(path, object))
		script = null if failure else load(path)
	object.set_script(script)
	if failure:
		_locate("script")


func _read_object(json: Variant, info: Dictionary) -> Variant:
	var kinds: PackedStringArray = _allowed_classes(info)
	var described: Dictionary = json if json is Dictionary else {}
	var wants_node: bool = info.get("hint") == PROPERTY_HINT_NODE_TYPE or Classes.inherits(kinds[0], "Node")
	var object: Object = null
	if wants_node or described.get("type") == "Node":
		object = _find_node(described.get("value", described.get("path", json)))
	elif json is String or (described.get("type") == "Resource" and not described.has("properties")):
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
	elif info.get("hint") in [PROPERTY_HINT_RESOURCE_TYPE, PROPERTY_HINT_NODE_TYPE] and info["hint_string"]:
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
	assign(resource, properties)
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
	if host == null or _in_resource or path.is_empty() or path.is_absolute() or path.get_subname_count():
		return path
	var depth: int = 0 if host == scene_root else scene_root.get_path_to(host).get_name_count()
	if host.has_node(path) or (text + "/").begins_with("../".repeat(depth + 1)):
		return path
	var node: Node = _find_node(text)
	return host.get_path_to(node) if node else path


func _fail_unknown(object: Object, key: String, infos: Dictionary) -> void:
	var problem: String = "%s has no property '%s'" % [Classes.name_of(object), key]
	var known: PackedStringArray = PackedStringArray(infos.keys())
	var remedy: String = "get_class_info lists the properties of %s" % object.get_class()
	fail_with(Reply.unknown("PROPERTY_NOT_FOUND", problem, remedy, key.get_slice(":", 0), known))


func _locate(name: String) -> void:
	failure["error"]["problem"] = "%s: %s" % [name, failure["error"]["problem"]]
