extends RefCounted
## Takes files out of the engine's caches, so that the next load is a first one.
## Reloading a script in place would leave its old members in the scripts that extend it.

const Reply = preload("../../common/reply.gd")
const Worker = preload("../worker.gd")

## Evicted scripts are never freed. This bounds the memory that they take.
const _MOST_EVICTED: int = 2000


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	for path: String in args["paths"]:
		if path.get_extension() == "gd":
			_evict_script(worker, path)
		elif ResourceLoader.has_cached(path):
			# Its embedded resources would stay, and a constant can be computed from those.
			if path.get_extension() not in ["tscn", "scn", "gdshader", "gdshaderinc"]:
				return Reply.ok({ "stale": true })
			Resource.new().take_over_path(path)
	return Reply.ok({ "stale": worker.held.size() > _MOST_EVICTED })


## GDScript has a cache of its own, whose entries and syntax trees follow a script that is renamed.
## The old script must stay alive: freeing it would take its successor out of that cache.
static func _evict_script(worker: Worker, path: String) -> void:
	var stand_in: GDScript = GDScript.new()
	stand_in.take_over_path(path)
	stand_in.resource_path = "evicted://%d.gd" % worker.held.size()
	worker.held[stand_in.resource_path] = stand_in
