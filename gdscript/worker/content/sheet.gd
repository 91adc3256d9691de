extends RefCounted
## An image that is cut into a grid.


## In reading order, the cells with a pixel that is not wholly transparent.
static func drawn_cells(
	texture: Texture2D, grid: Vector2i, size: Vector2i, margins: Vector2i, separation: Vector2i
) -> Array[Vector2i]:
	var image: Image = texture.get_image()
	if image != null and image.is_compressed():
		image = image.duplicate()
		image.decompress()
	var cells: Array[Vector2i] = []
	for y: int in grid.y:
		for x: int in grid.x:
			var region: Rect2i = Rect2i(margins + Vector2i(x, y) * (size + separation), size)
			if image == null or not image.get_region(region).is_invisible():
				cells.append(Vector2i(x, y))
	return cells


static func to_vector(pair: Variant) -> Vector2i:
	var x: int = pair[0]
	var y: int = pair[1]
	return Vector2i(x, y)


static func show(vector: Vector2i) -> String:
	return "[%d,%d]" % [vector.x, vector.y]


## The record by which Coercion reads a resource of that class.
static func resource_info(type: String) -> Dictionary:
	return { "type": TYPE_OBJECT, "class_name": type }
