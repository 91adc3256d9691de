extends RefCounted
## Vectors, rectangles, transforms and colours as flat lists, in the order of Godot's text files.

## Each type's parts in order, as the keys that an object may give them by, and its size.
const SHAPES: Dictionary = {
	TYPE_VECTOR2: [["x", "y"], 2],
	TYPE_VECTOR2I: [["x", "y"], 2],
	TYPE_VECTOR3: [["x", "y", "z"], 3],
	TYPE_VECTOR3I: [["x", "y", "z"], 3],
	TYPE_VECTOR4: [["x", "y", "z", "w"], 4],
	TYPE_VECTOR4I: [["x", "y", "z", "w"], 4],
	TYPE_QUATERNION: [["x", "y", "z", "w"], 4],
	TYPE_COLOR: [["r", "g", "b", "a"], 4],
	TYPE_RECT2: [["position", "size"], 4],
	TYPE_RECT2I: [["position", "size"], 4],
	TYPE_PLANE: [["normal", "d"], 4],
	TYPE_AABB: [["position", "size"], 6],
	TYPE_TRANSFORM2D: [["x", "y", "origin"], 6],
	TYPE_BASIS: [["x", "y", "z"], 9],
	TYPE_TRANSFORM3D: [["basis", "origin"], 12],
	TYPE_PROJECTION: [["x", "y", "z", "w"], 16],
}
const WHOLE: Array = [TYPE_VECTOR2I, TYPE_VECTOR3I, TYPE_VECTOR4I, TYPE_RECT2I]


static func build(type: int, n: PackedFloat64Array) -> Variant:
	var i: PackedInt64Array = PackedInt64Array(Array(n))
	match type:
		TYPE_VECTOR2:
			return Vector2(n[0], n[1])
		TYPE_VECTOR2I:
			return Vector2i(i[0], i[1])
		TYPE_VECTOR3:
			return _vector3(n, 0)
		TYPE_VECTOR3I:
			return Vector3i(i[0], i[1], i[2])
		TYPE_VECTOR4:
			return _vector4(n, 0)
		TYPE_VECTOR4I:
			return Vector4i(i[0], i[1], i[2], i[3])
		TYPE_QUATERNION:
			return Quaternion(n[0], n[1], n[2], n[3])
		TYPE_COLOR:
			return Color(n[0], n[1], n[2], n[3])
		TYPE_RECT2:
			return Rect2(n[0], n[1], n[2], n[3])
		TYPE_RECT2I:
			return Rect2i(i[0], i[1], i[2], i[3])
		TYPE_PLANE:
			return Plane(n[0], n[1], n[2], n[3])
		TYPE_AABB:
			return AABB(_vector3(n, 0), _vector3(n, 3))
		TYPE_TRANSFORM2D:
			return Transform2D(Vector2(n[0], n[1]), Vector2(n[2], n[3]), Vector2(n[4], n[5]))
		TYPE_BASIS:
			return _basis(n)
		TYPE_TRANSFORM3D:
			return Transform3D(_basis(n), _vector3(n, 9))
	return Projection(_vector4(n, 0), _vector4(n, 4), _vector4(n, 8), _vector4(n, 12))


## The binary encoding holds the parts in the same order, after a four-byte header.
static func flatten(value: Variant) -> PackedFloat64Array:
	var bytes: PackedByteArray = var_to_bytes(value).slice(4)
	if typeof(value) in WHOLE:
		return PackedFloat64Array(Array(bytes.to_int32_array()))
	if bytes.size() == 8 * SHAPES[typeof(value)][1]:
		return bytes.to_float64_array()
	return PackedFloat64Array(Array(bytes.to_float32_array()))


static func _vector3(n: PackedFloat64Array, at: int) -> Vector3:
	return Vector3(n[at], n[at + 1], n[at + 2])


static func _vector4(n: PackedFloat64Array, at: int) -> Vector4:
	return Vector4(n[at], n[at + 1], n[at + 2], n[at + 3])


## Text files give a basis by rows, and its constructor takes columns.
static func _basis(n: PackedFloat64Array) -> Basis:
	return Basis(_vector3(n, 0), _vector3(n, 3), _vector3(n, 6)).transposed()
