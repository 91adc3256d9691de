extends RefCounted
## Drops what the engine has cached of files that have changed.

const Reply = preload("../../common/reply.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	worker.carried = null
	var stale: PackedStringArray = []
	var scenes: PackedStringArray = []
	for file: Dictionary in args["files"]:
		var path: String = file["path"]
		if file.has("uid"):
			var uid: String = file["uid"]
			_learn_uid(ResourceUID.text_to_id(uid), path)
		worker.held.erase(path)
		if file["exists"] and path.get_extension() in ["tscn", "scn"]:
			scenes.append(path)
		elif ResourceLoader.has_cached(path):
			stale.append(path)

	if not stale.is_empty():
		worker.held.clear()
	for path: String in stale:
		if ResourceLoader.has_cached(path):
			return Reply.ok({ "stale": true })
	for path: String in scenes:
		if ResourceLoader.has_cached(path) and not _reload_scene(path):
			return Reply.ok({ "stale": true })
	return Reply.ok({ "stale": false })


static func _learn_uid(uid: int, path: String) -> void:
	if ResourceUID.has_id(uid):
		ResourceUID.set_id(uid, path)
	else:
		ResourceUID.add_id(uid, path)


## Scripts preload scenes and are never unloaded, so a scene's content is replaced where it is.
static func _reload_scene(path: String) -> bool:
	var cached: PackedScene = load(path)
	var fresh: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	if cached == null or fresh == null:
		return false
	# Packing a node clears the old state; setting _bundled alone would keep its base scene.
	var blank: Node = Node.new()
	cached.pack(blank)
	blank.free()
	cached.set("_bundled", fresh.get("_bundled"))
	return true
