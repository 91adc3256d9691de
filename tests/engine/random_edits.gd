extends RefCounted
## Applies modify_scene's operations straight to live nodes, and describes the tree that results.

var scene


func _init(instance):
	scene = instance


func apply(operation):
	var node = scene.get_node(operation.nodePath)
	var paths = _remember_paths()
	match operation.op:
		"add_node":
			_adopt(node, ClassDB.instantiate(operation.nodeType), operation.newName)
		"instance_scene":
			_adopt(node, load(operation.instanceScenePath).instantiate(), operation.newName)
		"attach_script":
			if node.get_script() == null:
				node.set_script(load(operation.scriptPath))
		"set_properties":
			for key in operation.properties:
				_set_property(node, key, operation.properties[key])
			return
		"reset_properties":
			for key in operation.names:
				node.set(key, ClassDB.class_get_property_default_value(node.get_class(), key))
		"rename_node":
			node.name = operation.newName
		"reparent_node":
			var parent = scene.get_node(operation.parentNodePath)
			if parent != node.get_parent():
				node.reparent(parent)
		"move_node":
			node.get_parent().move_child(node, int(operation.index))
		"remove_node":
			node.free()
		"duplicate_node":
			_duplicate(node, operation.newName, paths)
		"add_group":
			node.add_to_group(operation.group, true)
		"remove_group":
			node.remove_from_group(operation.group)
		"connect_signal", "disconnect_signal":
			var callable = Callable(scene.get_node(operation.targetNodePath), operation.method)
			var connected = node.is_connected(operation.signal, callable)
			if operation.op == "connect_signal" and not connected:
				node.connect(operation.signal, callable, CONNECT_PERSIST)
			elif operation.op == "disconnect_signal" and connected:
				node.disconnect(operation.signal, callable)
	for entry in paths:
		if is_instance_valid(entry[0]):
			entry[0].route = entry[0].get_path_to(entry[1]) if is_instance_valid(entry[1]) else ^""


func describe():
	var nodes = []
	for node in _all(scene):
		var values = {}
		for info in node.get_property_list():
			if info.usage & PROPERTY_USAGE_STORAGE and info.name not in ["position", "rotation", "scale", "skew"]:
				values[info.name] = _plain(node, node.get(info.name))
		if node is Node2D:
			values["transform"] = _plain(node, node.transform)
		var connections = []
		for emitted in node.get_signal_list():
			for connection in node.get_signal_connection_list(emitted.name):
				if connection.flags & CONNECT_PERSIST:
					connections.append("%s %s %s" % [emitted.name, scene.get_path_to(connection.callable.get_object()), connection.callable.get_method()])
		connections.sort()
		var groups = Array(PackedStringArray(node.get_groups())).filter(func(group): return not group.begins_with("_"))
		groups.sort()
		nodes.append({ "path": str(scene.get_path_to(node)), "class": node.get_class(), "values": values, "groups": groups, "connections": connections })
	return nodes


func _all(top):
	return [top] + top.find_children("*", "", true, false)


func _adopt(parent, child, child_name):
	child.name = child_name
	parent.add_child(child)


## The editor keeps a NodePath on its node through any change of the tree.
func _remember_paths():
	var linked = _all(scene).filter(func(node): return "route" in node and not node.route.is_empty())
	return linked.map(func(node): return [node, node.get_node(node.route)])


func _set_property(node, key, value):
	if key == "friend":
		node.friend = node.get_node(value.value)
	elif key == "route":
		node.route = NodePath(value.value)
	elif key == "material":
		node.material = CanvasItemMaterial.new()
		node.material.blend_mode = int(value.properties.blend_mode)
	else:
		node.set(key, str_to_var(value) if value is String and "(" in value else type_convert(value, typeof(node.get(key))))


## Node.duplicate() copies instances and connections by rules of its own, so this spells ours out.
func _duplicate(original, copy_name, paths):
	var copies = {}
	for node in _all(original):
		var copy = ClassDB.instantiate(node.get_class())
		copy.set_script(node.get_script())
		for info in node.get_property_list():
			if info.usage & PROPERTY_USAGE_STORAGE:
				copy.set(info.name, node.get(info.name))
		for group in node.get_groups():
			if not group.begins_with("_"):
				copy.add_to_group(group, true)
		copies[node] = copy
		_adopt(copies.get(node.get_parent(), node.get_parent()), copy, copy_name if node == original else node.name)
	original.get_parent().move_child(copies[original], original.get_index() + 1)
	for node in copies:
		if "friend" in node and is_instance_valid(node.friend):
			copies[node].friend = copies.get(node.friend, node.friend)
		for connection in node.get_signal_connection_list("editor_state_changed"):
			var receiver = connection.callable.get_object()
			copies[node].connect("editor_state_changed", Callable(copies.get(receiver, receiver), connection.callable.get_method()), CONNECT_PERSIST)
	for entry in paths.duplicate():
		if entry[0] in copies:
			paths.append([copies[entry[0]], copies.get(entry[1], entry[1])])


func _plain(node, value):
	match typeof(value):
		TYPE_NODE_PATH:
			return "" if value.is_empty() else str(scene.get_path_to(node.get_node(value)))
		TYPE_OBJECT:
			if not is_instance_valid(value):
				return null
			if value is Node:
				return str(scene.get_path_to(value))
			return value.blend_mode if value is CanvasItemMaterial else value.resource_path
		TYPE_TRANSFORM2D, TYPE_TRANSFORM3D:
			return Array(var_to_bytes(value).slice(4).to_float32_array())
		TYPE_NIL:
			return null
	return var_to_str(value)
