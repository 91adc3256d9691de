extends RefCounted
## Gives the name of each keycode.

const Reply = preload("../../common/reply.gd")


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var codes: Array = args["codes"]
	return Reply.ok({ "names": codes.map(OS.get_keycode_string) })
