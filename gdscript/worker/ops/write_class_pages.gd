extends RefCounted
## Turns the editor's cache of its help into one file for each class.

const ClassPage = preload("../class_page.gd")
const Reply = preload("../../common/reply.gd")


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var folder: String = args["folder"]
	var cache: Resource = ResourceLoader.load(args["help"], "", ResourceLoader.CACHE_MODE_IGNORE)
	var classes: Array = cache.get_meta("classes", []) if cache else []
	for help: Dictionary in classes:
		var type: String = help["name"]
		var bytes: PackedByteArray = var_to_bytes(ClassPage.new().make(type, help))
		var file: FileAccess = FileAccess.open(folder.path_join(type), FileAccess.WRITE)
		if file == null or not file.store_buffer(bytes):
			return Reply.fail("IO_ERROR", "cannot write in %s" % folder, "make room there")
	return Reply.ok({ "count": classes.size() })
