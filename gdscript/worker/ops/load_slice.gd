extends RefCounted

const Reply = preload("../../common/reply.gd")
const Slice = preload("../slice.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var slice: Slice = Slice.new(worker, args["slice"])
	return slice.failure if slice.failure else Reply.ok({})
