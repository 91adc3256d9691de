extends RefCounted
## A TileSet's terrains, by name.

const Reply = preload("../../common/reply.gd")

const NONE: Vector2i = Vector2i(-1, -1)


## The terrain set in x and the terrain in y, or NONE.
static func find(tile_set: TileSet, name: String) -> Vector2i:
	return _list(tile_set).get(name, NONE)


static func fail_unknown(tile_set: TileSet, name: String) -> Dictionary:
	return Reply.unknown(
		"INVALID_VALUE",
		"the TileSet has no terrain '%s'" % name,
		"add it with set_tileset's terrains",
		name,
		PackedStringArray(_list(tile_set).keys())
	)


## Any tile of the terrain, or null.
static func sample(tile_set: TileSet, terrain: Vector2i) -> TileData:
	for index: int in tile_set.get_source_count():
		var source: TileSetAtlasSource = (
			tile_set.get_source(tile_set.get_source_id(index)) as TileSetAtlasSource
		)
		for tile: int in source.get_tiles_count() if source else 0:
			var at: Vector2i = source.get_tile_id(tile)
			for nth: int in source.get_alternative_tiles_count(at):
				var alternative: int = source.get_alternative_tile_id(at, nth)
				var data: TileData = source.get_tile_data(at, alternative)
				if holds(data, terrain):
					return data
	return null


static func holds(data: TileData, terrain: Vector2i) -> bool:
	return data != null and Vector2i(data.terrain_set, data.terrain) == terrain


static func _list(tile_set: TileSet) -> Dictionary:
	var terrains: Dictionary = {}
	for group: int in tile_set.get_terrain_sets_count():
		for index: int in tile_set.get_terrains_count(group):
			terrains.get_or_add(tile_set.get_terrain_name(group, index), Vector2i(group, index))
	return terrains
