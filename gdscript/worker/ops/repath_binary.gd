extends RefCounted
## Copies a binary resource file with other paths for its external resources, and reads them back.

const BinaryFile = preload("../binary_file.gd")
const Reply = preload("../../common/reply.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var paths: Array = args["paths"]
	var file: BinaryFile = BinaryFile.new(args["from"], worker.channel.folder)
	if not file.readable or file.externals.size() != paths.size():
		return Reply.fail("HASH_MISMATCH", "%s has just changed" % args["from"], "call again")
	var size: int = file.save(args["to"], paths)
	var written: Array = []
	for external: Dictionary in BinaryFile.new(args["to"], worker.channel.folder).externals:
		written.append(external["path"])
	if written != paths:
		var remedy: String = "point TMPDIR at a folder with room"
		return Reply.fail("IO_ERROR", "the copy of %s is incomplete" % args["from"], remedy)
	return Reply.ok({ "size": size })
