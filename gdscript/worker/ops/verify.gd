extends RefCounted
## Loads the slice of the edited text, and compares it with what `apply` left.

const Edit = preload("../edit.gd")
const Slice = preload("../slice.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var reloaded: Slice = Slice.new(worker, args["slice"])
	if reloaded.failure:
		return reloaded.failure
	var edit: Edit = worker.carried
	return edit.verify(reloaded, Slice.new.bind(worker, args["original"]))
