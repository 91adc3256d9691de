extends RefCounted
## Sets properties on a slice, and keeps the edit for `verify`.

const Edit = preload("../edit.gd")
const Slice = preload("../slice.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	worker.carried = null
	var slice: Slice = Slice.new(worker, args["slice"])
	if slice.failure:
		return slice.failure
	var edit: Edit = Edit.new(slice, args)
	worker.carried = edit
	return edit.apply()
