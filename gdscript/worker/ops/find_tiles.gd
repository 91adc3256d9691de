extends RefCounted
## Looks brushes up in a node's TileSet or MeshLibrary.

const Reply = preload("../../common/reply.gd")
const Sheet = preload("../content/sheet.gd")
const Slice = preload("../slice.gd")
const Terrains = preload("../content/terrains.gd")
const Worker = preload("../worker.gd")

const _MOST_LISTED: int = 30


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var slice: Slice = Slice.new(worker, args["slice"])
	if slice.failure:
		return slice.failure
	var is_grid: bool = slice.target is not TileMapLayer
	var key: String = "mesh_library" if is_grid else "tile_set"
	var tiles: Resource = slice.target.get(key)
	if tiles == null and slice.broken_external:
		var problem: String = "%s does not load" % slice.broken_external
		return Reply.broken(slice.broken_external, problem, "mend that first")
	if tiles == null:
		var maker: String = "export_mesh_library" if is_grid else "set_tileset"
		var remedy: String = "make one with %s, and set it with set_node_properties" % maker
		return Reply.fail("INVALID_VALUE", "the node has no %s" % key, remedy)

	var ids: Array = []
	for brush: Dictionary in args["brushes"]:
		var found: Variant = (
			_find_item(tiles as MeshLibrary, brush["item"])
			if is_grid
			else _find_tile(tiles as TileSet, brush)
		)
		if found is Dictionary:
			return found
		ids.append(found)
	return Reply.ok({ "ids": ids })


## This and the next give an id or a failure.
static func _find_item(library: MeshLibrary, item: Variant) -> Variant:
	var names: PackedStringArray = []
	var listed: PackedStringArray = []
	for id: int in library.get_item_list():
		if item is String and library.get_item_name(id) == item:
			return id
		names.append(library.get_item_name(id))
		listed.append("%s (%d)" % [library.get_item_name(id), id])
	if str(item).is_valid_int() and str(item).to_int() in library.get_item_list():
		return str(item).to_int()
	var problem: String = "the MeshLibrary has no item '%s'" % str(item)
	return Reply.unknown("INVALID_VALUE", problem, _offer(listed), str(item), names)


static func _find_tile(tile_set: TileSet, brush: Dictionary) -> Variant:
	if brush.has("terrain"):
		var name: String = brush["terrain"]
		var terrain: Vector2i = Terrains.find(tile_set, name)
		if terrain == Terrains.NONE:
			return Terrains.fail_unknown(tile_set, name)
		if Terrains.sample(tile_set, terrain) == null:
			var problem: String = "no tile is of the terrain '%s'" % name
			return Reply.fail("INVALID_VALUE", problem, "give tiles that terrain with set_tileset")
		return 0

	var listed: PackedStringArray = []
	for index: int in tile_set.get_source_count():
		listed.append(str(tile_set.get_source_id(index)))
	var id: int = brush.get("source", listed[0].to_int() if listed else 0)
	if not tile_set.has_source(id):
		return Reply.fail("INVALID_VALUE", "the TileSet has no source %d" % id, _offer(listed))
	var source: TileSetSource = tile_set.get_source(id)
	var at: Vector2i = Sheet.to_vector(brush["atlas"])
	var alternative: int = brush.get("alternative", 0)
	if source.has_tile(at) and source.has_alternative_tile(at, alternative):
		return id

	listed.clear()
	var missing: String = "tile %s" % Sheet.show(at)
	if source.has_tile(at):
		missing = "alternative %d of %s" % [alternative, missing]
		for index: int in source.get_alternative_tiles_count(at):
			listed.append(str(source.get_alternative_tile_id(at, index)))
	else:
		for index: int in source.get_tiles_count():
			listed.append(Sheet.show(source.get_tile_id(index)))
	return Reply.fail("INVALID_VALUE", "source %d has no %s" % [id, missing], _offer(listed))


static func _offer(listed: PackedStringArray) -> String:
	var more: String = ", …" if listed.size() > _MOST_LISTED else ""
	var choices: String = ", ".join(listed.slice(0, _MOST_LISTED))
	return "add it first, or give one of %s%s" % [choices, more] if listed else "add it first"
