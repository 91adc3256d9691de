@tool
extends RefCounted
## Resource files that the editor has loaded, and that it would save from memory.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")


static func is_loaded(path: String) -> bool:
	return path.get_extension() in ["tres", "res"] and ResourceLoader.has_cached(path)


## The editor's own mark (from Godot 4.6) is also on every embedded resource that it has merely
## loaded, so the content decides. A difference could be the file's doing, though, unless the
## resource itself is marked or the person has done something.
static func is_unsaved(path: String, has_person_edited: bool) -> bool:
	if not is_loaded(path):
		return false
	var loaded: Resource = ResourceLoader.get_cached_ref(path)
	var suspect: bool = has_person_edited
	if EditorInterface.has_method("is_object_edited"):
		var is_marked: Callable = Callable(EditorInterface, "is_object_edited")
		suspect = is_marked.call(loaded) or (suspect and with_embedded(loaded).any(is_marked))
	if not suspect or not FileAccess.file_exists(path):
		return false
	var stored: Resource = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	return stored != null and not _are_alike(_content(loaded), _content(stored), {})


static func renew(path: String) -> void:
	EditorInterface.get_resource_filesystem().resources_reload.emit(PackedStringArray([path]))
	# Reloading sets every property, which the editor takes for an edit to be saved.
	if is_loaded(path) and EditorInterface.has_method("set_object_edited"):
		for resource: Resource in with_embedded(ResourceLoader.get_cached_ref(path)):
			EditorInterface.call("set_object_edited", resource, false)


static func _content(resource: Resource) -> Dictionary:
	var values: Dictionary = { "": resource.get_class() }
	for info: Dictionary in resource.get_property_list():
		if info["usage"] & PROPERTY_USAGE_STORAGE:
			values[info["name"]] = resource.get(info["name"])
	return values


static func _as_embedded(value: Variant) -> Resource:
	if value is not Resource:
		return null
	var resource: Resource = value
	return resource if resource.is_built_in() else null


static func _items(collection: Variant) -> Array:
	if collection is Array:
		return collection
	var dictionary: Dictionary = collection if collection is Dictionary else {}
	return dictionary.keys() + dictionary.values()


static func with_embedded(resource: Resource) -> Array:
	var found: Dictionary = { resource: true }
	var pending: Array = _content(resource).values()
	while pending:
		var value: Variant = pending.pop_back()
		var embedded: Resource = _as_embedded(value)
		if embedded and not found.has(embedded):
			found[embedded] = true
			value = _content(embedded)
		pending.append_array(_items(value))
	return found.keys()


static func _are_alike(a: Variant, b: Variant, seen: Dictionary) -> bool:
	if _as_embedded(a) and _as_embedded(b):
		if seen.has(a):
			return true
		seen[a] = true
		return _are_alike(_content(a), _content(b), seen)
	if typeof(a) == TYPE_OBJECT or typeof(b) == TYPE_OBJECT:
		return is_same(a, b) or not (a or b)
	if typeof(a) != typeof(b) or typeof(a) not in [TYPE_ARRAY, TYPE_DICTIONARY]:
		# As text too, because saving rounds.
		return (typeof(a) == typeof(b) and a == b) or var_to_str(a) == var_to_str(b)
	var ours: Array = _items(a)
	var theirs: Array = _items(b)
	if a is Dictionary and ours.size() == theirs.size():
		# Saving sorts the keys.
		var dictionary: Dictionary = b
		var keys: Array = ours.slice(0, dictionary.size())
		if dictionary.has_all(keys):
			theirs = keys + keys.map(func(key: Variant) -> Variant: return dictionary[key])
	for index: int in ours.size() if ours.size() == theirs.size() else 0:
		if not _are_alike(ours[index], theirs[index], seen):
			return false
	return ours.size() == theirs.size()
