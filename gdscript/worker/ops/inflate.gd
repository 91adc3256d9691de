extends RefCounted
## Unpacks the first block of a compressed resource file, where its UID is.

const Reply = preload("../../common/reply.gd")


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var file: FileAccess = FileAccess.open(args["file"], FileAccess.READ)
	file.seek(len("RSCC"))
	var mode: int = file.get_32()
	var block_size: int = file.get_32()
	var total_size: int = file.get_32()
	var first_size: int = file.get_32()
	# The sizes of the other blocks follow.
	file.seek(file.get_position() + 4 * floori(total_size / float(block_size)))
	var block: PackedByteArray = file.get_buffer(first_size).decompress(block_size, mode)
	return Reply.ok({ "block": Marshalls.raw_to_base64(block) if block else "" })
