extends SceneTree
## The base of the scripts that tests run in a fresh engine. It shares no code with the product.

var _opened = []


func _initialize():
	for autoload in root.get_children():
		root.remove_child(autoload)
		_opened.append(autoload)
	await process_frame
	var result = await answer()
	printerr("ANSWERED")
	print("ANSWER ", JSON.stringify(result, "", false))
	quit()


func answer():
	return null


## An instance of the scene, outside the tree.
func open(path):
	var node = load("res://" + path.trim_prefix("res://")).instantiate()
	_opened.append(node)
	return node


## The same inside the tree, where its scripts run.
func enter(path):
	var node = open(path)
	root.add_child(node)
	return node


func values(object, names):
	var result = {}
	for name in names:
		var value = object.get_indexed(name) if ":" in name else object.get(name)
		if value is Node:
			result[name] = "node " + str(object.get_path_to(value))
		elif value is Resource:
			result[name] = value.get_class() if value.is_built_in() else value.resource_path
		else:
			result[name] = var_to_str(value)
	return result


## Everything that a value means, with the nodes and resources below it.
func meaning(value):
	if value is Array:
		return value.map(meaning)
	var found = {}
	if value is Dictionary:
		for key in value:
			found[str(key)] = meaning(value[key])
		return found
	if value is not Object or value == null:
		return var_to_str(value)
	if value is Script or value is CompressedTexture2D:
		return value.resource_path
	for property in value.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			found[property.name] = meaning(value.get(property.name))
	if value is Node:
		var connections = value.get_incoming_connections().filter(
			func(each): return each.flags & CONNECT_PERSIST
		)
		found[""] = [
			value.name,
			value.get_groups(),
			connections.map(func(each): return [each.signal.get_name(), each.callable.get_method()]),
			value.get_children().map(meaning),
		]
	return [value.get_class(), found]
