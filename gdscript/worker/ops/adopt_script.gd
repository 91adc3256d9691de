extends RefCounted
## Checks the script that a slice's target now has, and tells which lines it leaves without a home.

const Classes = preload("../../common/classes.gd")
const Reply = preload("../../common/reply.gd")
const Slice = preload("../slice.gd")
const Stored = preload("../../common/stored.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var slice: Slice = Slice.new(worker, args["slice"])
	if slice.failure:
		return slice.failure
	if args.has("script"):
		var failure: Dictionary = Classes.check_script(args["script"], slice.target)
		if failure:
			return failure
	var infos: Dictionary = Stored.list(slice.target)
	var homeless: PackedStringArray = []
	for key: String in args["lines"]:
		# Keys with a slash belong to the engine's class, which lists some of them only in use.
		if not infos.has(key) and "/" not in key:
			homeless.append(key)
	var script: Script = slice.target.get_script()
	var reply: Dictionary = { "homeless": homeless }
	if script != null and script.get_global_name():
		reply["className"] = script.get_global_name()
	return Reply.ok(reply)
