extends RefCounted
## Reads the performance monitors.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")

## Each one's name, unit and source, and whether it takes a renderer.
const _OF_THE_ENGINE: Array[Array] = [
	["staticMemory", "bytes", Performance.MEMORY_STATIC, false],
	["nodeCount", "count", Performance.OBJECT_NODE_COUNT, false],
	["objectCount", "count", Performance.OBJECT_COUNT, false],
	["resourceCount", "count", Performance.OBJECT_RESOURCE_COUNT, false],
	["orphanNodeCount", "count", Performance.OBJECT_ORPHAN_NODE_COUNT, false],
	["drawCalls", "count", Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME, true],
	["renderedObjects", "count", Performance.RENDER_TOTAL_OBJECTS_IN_FRAME, true],
	["videoMemory", "bytes", Performance.RENDER_VIDEO_MEM_USED, true],
	["textureMemory", "bytes", Performance.RENDER_TEXTURE_MEM_USED, true],
	["physics2dObjects", "count", Performance.PHYSICS_2D_ACTIVE_OBJECTS, false],
	["physics3dObjects", "count", Performance.PHYSICS_3D_ACTIVE_OBJECTS, false],
]


static func run(game: Game, _args: Dictionary) -> Dictionary:
	var timing: Game.Timing = game.timing
	var monitors: Array = [
		_monitor("fps", "frames/s", snappedf(timing.fps(), 0.5)),
		_monitor("processTime", "ms", (timing.ended - timing.process_began) / 1000.0),
		_monitor("physicsTime", "ms", (timing.process_began - timing.began) / 1000.0),
	]
	for row: Array in _OF_THE_ENGINE:
		var value: Variant = Performance.get_monitor(row[2])
		monitors.append(_monitor(row[0], row[1], null if row[3] and game.view.headless else value))
	return Reply.ok(Game.Timing.stamp({ "monitors": monitors }))


static func _monitor(name: String, unit: String, value: Variant) -> Dictionary:
	return { "name": name, "unit": unit, "value": value, "available": value != null }
