extends "object_coercion.gd"
## Sets an object's properties from JSON through their real setters, and reads each back.

const Literal = preload("literal.gd")
const Stored = preload("stored.gd")

## The host's values that a setter has put off until the node is ready, by name.
var deferred: Dictionary = {}

## Lets get_indexed() and set_indexed() reach into a value that no object holds.
var _held: Variant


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
				fail_unknown(object, str(pending.keys()[0]), infos)
			else:
				_probe_unlisted(object, pending)
			probed = true
		infos = {}
	if not failure:
		_read_back(object, asked)
	native = outer[0]
	_in_resource = outer[1]
	return failure.is_empty()


func _fill(resource: Resource, properties: Dictionary) -> void:
	assign(resource, properties)


## The resource to change, which may be a copy, or null after a failure.
func editable(resource: Resource) -> Resource:
	return resource


## For subclasses: whether the property may be set at all.
func _admit(_object: Object, _info: Dictionary) -> bool:
	return true


## Sets and removes the pending keys that name a listed property or a part of one.
func _assign_listed(
	object: Object, pending: Dictionary, infos: Dictionary, asked: Dictionary
) -> bool:
	var count: int = pending.size()
	var parts: Dictionary = {}
	for key: String in pending.keys():
		if (
			key.begins_with("metadata/")
			and key.get_slice("/", 1).is_valid_identifier()
			and key.count("/") == 1
		):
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
			locate_failure(name)
			return true
	return pending.size() < count


func _read_property(json: Variant, info: Dictionary, current: Variant) -> Variant:
	var name: String = info["name"]
	if (
		json == null
		and (info["usage"] & PROPERTY_USAGE_CHECKABLE or name.begins_with("shader_parameter/"))
	):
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
				locate_failure(key)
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
			var shown: Array = [
				writer.write(object.get(name)).left(200), writer.write(asked[name]).left(200),
			]
			var remedy: String = "give a value that it accepts, or change what limits it"
			fail_with(
				Reply.quoting_engine(
					Reply.fail("VALUE_NOT_KEPT", "Godot would keep %s, not %s" % shown, remedy)
				)
			)
			locate_failure(name)
			return


## A copy of the value with some parts replaced. A resource is changed where it is, if it may be.
func _with_parts(value: Variant, parts: Variant) -> Variant:
	var changes: Dictionary = parts
	if value is Resource:
		var resource: Resource = value
		resource = editable(resource)
		return resource if resource != null and assign(resource, changes) else null
	if value == null:
		return fail("it is empty, so it has no '%s'" % changes.keys()[0], "set the whole value")
	var whole: Variant = [value].duplicate(true)[0]
	for key: String in changes:
		var name: String = key.get_slice(":", 0)
		var index: Variant = _index_of(whole, name)
		if index == null:
			return fail(
				"a %s has no part '%s'" % [type_string(typeof(whole)), name], "set the whole value"
			)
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
	locate_failure("script")


func fail_unknown(object: Object, key: String, infos: Dictionary) -> void:
	var problem: String = "%s has no property '%s'" % [Classes.name_of(object), key]
	var known: PackedStringArray = PackedStringArray(infos.keys())
	var remedy: String = "get_class_info lists the properties of %s" % object.get_class()
	fail_with(Reply.unknown("PROPERTY_NOT_FOUND", problem, remedy, key.get_slice(":", 0), known))


## Puts the name before the failure's text, if there is one.
func locate_failure(name: String) -> void:
	if failure:
		failure["error"]["problem"] = "%s: %s" % [name, failure["error"]["problem"]]
