extends RefCounted
## Loads a slice's cells, joins terrains as the editor's brush does, and gives the stored result.

const Literal = preload("../../common/literal.gd")
const Reply = preload("../../common/reply.gd")
const Sheet = preload("../content/sheet.gd")
const Slice = preload("../slice.gd")
const Terrains = preload("../content/terrains.gd")
const Worker = preload("../worker.gd")

const _NEIGHBOURS: int = 16


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var slice: Slice = Slice.new(worker, args["slice"])
	if slice.failure:
		return slice.failure
	for stroke: Dictionary in args["terrains"]:
		var failure: Dictionary = _paint(slice.target as TileMapLayer, stroke)
		if failure:
			return failure
	return Reply.ok({ "literal": Literal.new().write(slice.target.get(args["key"])) })


## The server has emptied the stroke's cells, so that what was there does not decide the edges.
static func _paint(layer: TileMapLayer, stroke: Dictionary) -> Dictionary:
	var terrain: Vector2i = Terrains.find(layer.tile_set, stroke["name"])
	var numbers: PackedInt32Array = stroke["cells"]
	var cells: Array[Vector2i] = []
	for i: int in range(0, numbers.size(), 2):
		cells.append(Vector2i(numbers[i], numbers[i + 1]))
	if stroke["erases"]:
		cells = _lift_rim(layer, terrain, cells)
	# Equal tiles are picked at random. The same call should give the same file.
	seed(0)
	layer.set_cells_terrain_connect(cells, terrain.x, terrain.y, false)
	for cell: Vector2i in cells:
		if layer.get_cell_source_id(cell) < 0:
			var problem: String = "no tile of '%s' fits at %s" % [stroke["name"], Sheet.show(cell)]
			return Reply.fail("INVALID_VALUE", problem, "add one that connects so with set_tileset")
	return {}


## Erases the terrain's tiles around the holes and gives their cells, to be joined anew.
static func _lift_rim(
	layer: TileMapLayer, terrain: Vector2i, holes: Array[Vector2i]
) -> Array[Vector2i]:
	var sides: Array = range(_NEIGHBOURS).filter(
		Terrains.sample(layer.tile_set, terrain).is_valid_terrain_peering_bit
	)
	var rim: Array[Vector2i] = []
	for hole: Vector2i in holes:
		for side: TileSet.CellNeighbor in sides:
			var cell: Vector2i = layer.get_neighbor_cell(hole, side)
			if Terrains.holds(layer.get_cell_tile_data(cell), terrain):
				layer.erase_cell(cell)
				rim.append(cell)
	return rim
