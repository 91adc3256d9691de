extends RefCounted
## Lists the UIDs and external resources of binary resource files.

const BinaryFile = preload("../binary_file.gd")
const Reply = preload("../../common/reply.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var headers: Array = []
	for path: String in args["files"]:
		var file: BinaryFile = BinaryFile.new(path, worker.channel.folder)
		var externals: Array = []
		for external: Dictionary in file.externals:
			externals.append(_with_uid({ "path": external["path"] }, external["uid"]))
		headers.append(_with_uid({ "readable": file.readable, "externals": externals }, file.uid))
	return Reply.ok({ "files": headers })


static func _with_uid(fields: Dictionary, uid: int) -> Dictionary:
	if uid >= 0:
		fields["uid"] = ResourceUID.id_to_text(uid)
	return fields
