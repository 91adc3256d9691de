extends RefCounted
## Adds to or changes a TileSet: its terrains, one atlas, and that atlas's tiles.

const Edit = preload("../edit.gd")
const FileAssignment = preload("../file_assignment.gd")
const Sheet = preload("../content/sheet.gd")
const Terrains = preload("../content/terrains.gd")
const TileChange = preload("../content/tile_change.gd")
const Worker = preload("../worker.gd")

## In the order of TileSet.TerrainMode.
const _MATCHES: Array[String] = ["corners_and_sides", "corners", "sides"]


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var edit: Edit = Edit.new(worker, args["edit"])
	var values: FileAssignment = edit.assignment
	var change: Dictionary = args["change"]
	var tile_set: TileSet = edit.target as TileSet
	var tiles: Array = change.get("tiles", [])
	for terrain: Dictionary in change.get("terrains", []):
		if not values.failure:
			_change_terrain(values, tile_set, terrain, tiles)

	var counts: Dictionary = { "tileCount": 0 }
	var needs_atlas: bool = change.keys().any(func(key: String) -> bool: return key != "terrains")
	var id: int = -1
	if needs_atlas and not values.failure:
		id = _find_atlas(values, tile_set, change)
	if id >= 0:
		var atlas: TileSetAtlasSource = tile_set.get_source(id)
		_lay_out(values, tile_set, atlas, change)
		for index: int in tiles.size():
			if not values.failure:
				TileChange.apply(values, tile_set, atlas, tiles[index])
				values.locate_failure("tiles[%d]" % index)
		counts = { "source": id, "tileCount": atlas.get_tiles_count() }
	return edit.finish(counts)


static func _change_terrain(
	values: FileAssignment, tile_set: TileSet, change: Dictionary, tiles: Array
) -> void:
	var name: String = change["name"]
	var terrain: Vector2i = Terrains.find(tile_set, name)
	var mode: TileSet.TerrainMode = _MATCHES.find(change.get("match", "")) as TileSet.TerrainMode
	if terrain == Terrains.NONE:
		terrain.x = _terrain_set_for(tile_set, mode, tiles)
		terrain.y = tile_set.get_terrains_count(terrain.x)
		tile_set.add_terrain(terrain.x)
		tile_set.set_terrain_name(terrain.x, terrain.y, name)
	elif change.has("match"):
		tile_set.set_terrain_set_mode(terrain.x, mode)
	if change.has("color"):
		var color: Variant = values.read(change["color"], { "type": TYPE_COLOR })
		if not values.failure:
			tile_set.set_terrain_color(terrain.x, terrain.y, color)


## Terrains of one set join each other. With no mode, the tiles' `connects` show which is meant.
static func _terrain_set_for(tile_set: TileSet, mode: int, tiles: Array) -> int:
	for group: int in tile_set.get_terrain_sets_count():
		if mode < 0 or tile_set.get_terrain_set_mode(group) == mode:
			return group
	if mode < 0:
		var diagonal: bool = false
		var straight: bool = false
		for tile: Dictionary in tiles:
			for side: String in tile.get("connects", []):
				diagonal = diagonal or "_" in side
				straight = straight or "_" not in side
		var square: bool = tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE
		mode = _MATCHES.find(
			"corners_and_sides" if not square or (diagonal and straight)
			else "corners" if diagonal
			else "sides"
		)
	tile_set.add_terrain_set()
	var added: int = tile_set.get_terrain_sets_count() - 1
	tile_set.set_terrain_set_mode(added, mode as TileSet.TerrainMode)
	return added


## The id of the atlas to change, which is added for a new image. -1 after a failure.
static func _find_atlas(values: FileAssignment, tile_set: TileSet, change: Dictionary) -> int:
	var texture: Texture2D = null
	if change.has("texturePath"):
		texture = values.read(change["texturePath"], Sheet.resource_info("Texture2D"))
		if values.failure:
			return -1
	for index: int in tile_set.get_source_count():
		var id: int = tile_set.get_source_id(index)
		var atlas: TileSetAtlasSource = tile_set.get_source(id) as TileSetAtlasSource
		if atlas == null or id != change.get("source", id):
			continue
		if texture == null or atlas.texture == texture or change.has("source"):
			if values.editable(atlas) == null:
				return -1
			if texture != null:
				atlas.texture = texture
			return id
	var wanted: int = change.get("source", -1)
	if texture == null or tile_set.has_source(wanted):
		var which: String = "atlas" if wanted < 0 else "atlas with the id %d" % wanted
		values.fail("the TileSet has no %s" % which, "give a texturePath alone to add one")
		return -1
	var added: TileSetAtlasSource = TileSetAtlasSource.new()
	added.texture = texture
	added.texture_region_size = tile_set.tile_size
	values.made.append(added)
	return tile_set.add_source(added, wanted)


static func _lay_out(
	values: FileAssignment, tile_set: TileSet, atlas: TileSetAtlasSource, change: Dictionary
) -> void:
	if atlas.texture == null:
		values.fail("the atlas has no image that loads", "give its source and a texturePath")
		return
	var is_new: bool = atlas in values.made
	if change.has("tileSize") and Sheet.to_vector(change["tileSize"]) != atlas.texture_region_size:
		atlas.texture_region_size = Sheet.to_vector(change["tileSize"])
		if tile_set.get_source_count() == 1:
			tile_set.tile_size = atlas.texture_region_size
	for key: String in ["margins", "separation"]:
		if change.has(key):
			atlas.set(key, Sheet.to_vector(change[key]))

	var grid: Vector2i = atlas.get_atlas_grid_size()
	var reshaped: bool = ["texturePath", "tileSize", "margins", "separation"].any(
		func(key: String) -> bool: return change.has(key)
	)
	if reshaped and (grid.x * grid.y == 0 or atlas.has_tiles_outside_texture()):
		var sizes: Array = [
			Sheet.show(atlas.texture_region_size), Sheet.show(Vector2i(atlas.texture.get_size())),
		]
		values.fail("tiles of %s would lie outside the image of %s" % sizes, "check tileSize")
	elif is_new and not change.has("tiles"):
		var size: Vector2i = atlas.texture_region_size
		var gap: Vector2i = atlas.separation
		for cell: Vector2i in Sheet.drawn_cells(atlas.texture, grid, size, atlas.margins, gap):
			atlas.create_tile(cell)
