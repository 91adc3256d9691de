extends RefCounted
## Compiles one file. The server reads what is wrong with it in the engine's log.

const Reply = preload("../../common/reply.gd")


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	# As in a game, and unlike the worker that edits.
	ResourceLoader.set_abort_on_missing_resources(true)
	Engine.print_error_messages = true
	var resource: Resource = ResourceLoader.load(args["path"], "", ResourceLoader.CACHE_MODE_IGNORE)
	if resource is Shader:
		# A shader is compiled when it is first needed.
		resource.get_rid()
	return Reply.ok({ "loaded": resource != null })
