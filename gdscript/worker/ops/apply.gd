extends RefCounted
## Sets properties on a slice.

const Edit = preload("../edit.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var edit: Edit = Edit.new(worker, args["edit"])
	if not edit.assignment.failure:
		edit.reset(args["reset"])
	if not edit.assignment.failure:
		edit.set_properties(args["properties"])
	return edit.finish()
