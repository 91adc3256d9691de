extends RefCounted
## One element of set_tileset's `tiles`. The layers that it needs are added to the TileSet.

const FileAssignment = preload("../file_assignment.gd")
const Sheet = preload("sheet.gd")
const Terrains = preload("terrains.gd")

## Each stands for two of TileSet.CellNeighbor, a side and a corner, of which a shape has one.
const _SIDES: Array[String] = [
	"right", "bottom_right", "bottom", "bottom_left", "left", "top_left", "top", "top_right",
]


static func apply(
	values: FileAssignment, tile_set: TileSet, atlas: TileSetAtlasSource, change: Dictionary
) -> void:
	var at: Vector2i = Sheet.to_vector(change["atlas"])
	if change.get("remove", false):
		if atlas.has_tile(at):
			atlas.remove_tile(at)
		return
	if not _place(values, atlas, at, change):
		return
	var data: TileData = atlas.get_tile_data(at, 0)
	if change.has("collision"):
		_set_collision(tile_set, data, _outline(values, tile_set, atlas, at, change))
	if change.has("oneWay"):
		_set_one_way(values, tile_set, data, change["oneWay"])
	if change.has("terrain") or change.has("connects"):
		_set_terrain(values, tile_set, data, change)
	if change.has("probability"):
		data.probability = change["probability"]
	var custom: Dictionary = change.get("customData", {})
	for name: String in custom:
		_set_custom(values, tile_set, data, name, custom[name])


static func _place(
	values: FileAssignment, atlas: TileSetAtlasSource, at: Vector2i, change: Dictionary
) -> bool:
	var exists: bool = atlas.has_tile(at)
	if exists and not change.has("size"):
		return true
	var size: Vector2i = Sheet.to_vector(change.get("size", [1, 1]))
	var grid: Vector2i = atlas.get_atlas_grid_size()
	var itself: Vector2i = at if exists else -Vector2i.ONE
	if not Rect2i(Vector2i.ZERO, grid).encloses(Rect2i(at, size)):
		values.fail(
			"%s is outside the image, which is %d by %d tiles" % [Sheet.show(at), grid.x, grid.y],
			"count in tiles from [0,0], and check tileSize"
		)
	elif not atlas.has_room_for_tile(at, size, 1, Vector2i.ZERO, 1, itself):
		values.fail("%s would overlap another tile" % Sheet.show(at), "remove that one first")
	elif exists:
		atlas.move_tile_in_atlas(at, at, size)
	else:
		atlas.create_tile(at, size)
	return values.failure.is_empty()


static func _outline(
	values: FileAssignment,
	tile_set: TileSet,
	atlas: TileSetAtlasSource,
	at: Vector2i,
	change: Dictionary
) -> PackedVector2Array:
	var given: Variant = change["collision"]
	if str(given) in ["none", "false"] or given == null:
		return []
	if str(given) in ["full", "true"]:
		var half: Vector2 = Vector2(tile_set.tile_size * atlas.get_tile_size_in_atlas(at)) / 2
		return Transform2D(0, half, 0, Vector2.ZERO) * _unit_shape(tile_set)
	var points: Variant = values.read(given, { "type": TYPE_PACKED_VECTOR2_ARRAY })
	if values.failure or len(points) < 3 or Geometry2D.triangulate_polygon(points).is_empty():
		values.failure = {}
		values.fail(
			"collision: %s is no simple polygon" % FileAssignment.quote(given),
			'give "full", "none", or three or more [x,y] from the centre, with no crossing'
		)
		return []
	return points


## The outline of a cell that reaches from -1 to 1.
static func _unit_shape(tile_set: TileSet) -> PackedVector2Array:
	var numbers: Array = {
		TileSet.TILE_SHAPE_ISOMETRIC: [0, -1, 1, 0, 0, 1, -1, 0],
		TileSet.TILE_SHAPE_HEXAGON: [0, -1, 1, -0.5, 1, 0.5, 0, 1, -1, 0.5, -1, -0.5],
	}.get(tile_set.tile_shape, [-1, -1, 1, -1, 1, 1, -1, 1])
	var turned: bool = (
		tile_set.tile_shape == TileSet.TILE_SHAPE_HEXAGON
		and tile_set.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_VERTICAL
	)
	var points: PackedVector2Array = []
	for i: int in range(0, numbers.size(), 2):
		var point: Vector2 = Vector2(numbers[i], numbers[i + 1])
		points.append(Vector2(point.y, point.x) if turned else point)
	return points


static func _set_collision(tile_set: TileSet, data: TileData, outline: PackedVector2Array) -> void:
	if outline and tile_set.get_physics_layers_count() == 0:
		tile_set.add_physics_layer()
	if tile_set.get_physics_layers_count() > 0:
		data.set_collision_polygons_count(0, 1 if outline else 0)
	if outline:
		data.set_collision_polygon_points(0, 0, outline)


static func _set_one_way(
	values: FileAssignment, tile_set: TileSet, data: TileData, one_way: bool
) -> void:
	var count: int = 0
	if tile_set.get_physics_layers_count() > 0:
		count = data.get_collision_polygons_count(0)
	if one_way and count == 0:
		values.fail("oneWay needs a shape to stand on", 'give collision too, such as "full"')
	for polygon: int in count:
		data.set_collision_polygon_one_way(0, polygon, one_way)


static func _set_terrain(
	values: FileAssignment, tile_set: TileSet, data: TileData, change: Dictionary
) -> void:
	if change.has("terrain"):
		var terrain: Vector2i = Terrains.find(tile_set, change["terrain"])
		if terrain == Terrains.NONE:
			values.fail_with(Terrains.fail_unknown(tile_set, change["terrain"]))
			return
		data.terrain_set = terrain.x
		data.terrain = terrain.y
	if data.terrain < 0:
		values.fail("the tile has no terrain to connect", "give its terrain too")
	if data.terrain < 0 or not change.has("connects"):
		return
	for index: int in _SIDES.size():
		var connects: bool = _SIDES[index] in change["connects"]
		var bits: Array = [2 * index, 2 * index + 1].filter(data.is_valid_terrain_peering_bit)
		for bit: TileSet.CellNeighbor in bits:
			data.set_terrain_peering_bit(bit, data.terrain if connects else -1)
		if connects and bits.is_empty():
			values.fail(
				"connects: the terrain does not match on '%s'" % _SIDES[index],
				"leave that out, or change the terrain's match"
			)


## A new layer takes the type of its first value.
static func _set_custom(
	values: FileAssignment, tile_set: TileSet, data: TileData, name: String, json: Variant
) -> void:
	var layer: int = tile_set.get_custom_data_layer_by_name(name)
	var type: int = TYPE_NIL if layer < 0 else tile_set.get_custom_data_layer_type(layer)
	var value: Variant = values.read(json, { "type": type })
	if name.is_empty():
		values.fail("customData: a layer needs a name", "give one")
	if values.failure:
		values.locate_failure("customData." + name)
		return
	if layer < 0:
		layer = tile_set.get_custom_data_layers_count()
		tile_set.add_custom_data_layer()
		tile_set.set_custom_data_layer_name(layer, name)
		tile_set.set_custom_data_layer_type(layer, typeof(value) as Variant.Type)
	data.set_custom_data_by_layer_id(layer, value)
