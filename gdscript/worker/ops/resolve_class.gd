extends RefCounted

const Classes = preload("../../common/classes.gd")


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	return Classes.resolve(args["name"], args["kind"])
