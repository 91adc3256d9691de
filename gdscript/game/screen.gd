extends RefCounted
## What a player sees of the user interface.

const _TEXT_HOLDERS: Array[String] = ["Button", "LinkButton", "Label", "LineEdit", "TextEdit"]


## In the order of the tree, with the buttons inside dialogs.
static func controls(top: Node, found: Array[Control] = []) -> Array[Control]:
	if (top is Window or top is CanvasLayer) and not top.get("visible"):
		return found
	var control: Control = top as Control
	if control != null and control.is_visible_in_tree():
		found.append(control)
	for child: Node in top.get_children(control == null or control is Container):
		controls(child, found)
	return found


## As it is shown.
static func text_of(control: Control) -> String:
	if control is RichTextLabel:
		return (control as RichTextLabel).get_parsed_text()
	for kind: String in _TEXT_HOLDERS:
		if control.is_class(kind):
			var text: String = control.get("text")
			return text if kind.ends_with("Edit") else control.atr(text)
	return ""


## In the window's coordinates.
static func area_of(control: Control) -> Rect2:
	return _to_window(control) * Rect2(Vector2.ZERO, control.size)


## In the window's coordinates. Infinite for a node that is nowhere on the screen.
static func centre_of(node: Node) -> Vector2:
	if node is Control:
		return area_of(node).get_center()
	if node is CanvasItem:
		return _to_window(node).origin
	var camera: Camera3D = node.get_viewport().get_camera_3d()
	if node is not Node3D or camera == null:
		return Vector2.INF
	var place: Vector3 = (node as Node3D).global_position
	if camera.is_position_behind(place):
		return Vector2.INF
	return node.get_viewport().get_screen_transform() * camera.unproject_position(place)


static func _to_window(item: CanvasItem) -> Transform2D:
	return item.get_viewport().get_screen_transform() * item.get_global_transform_with_canvas()
