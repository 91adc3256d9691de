extends RefCounted
## Describes a class that the editor's help does not cover, such as an extension's.

const ClassPage = preload("../class_page.gd")
const Reply = preload("../../common/reply.gd")


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var type: String = args["className"]
	if not ClassDB.class_exists(type):
		var problem: String = "Godot has no class '%s'" % type
		var known: PackedStringArray = ClassDB.get_class_list()
		return Reply.unknown("CLASS_NOT_FOUND", problem, "check the name", type, known)
	return Reply.ok(ClassPage.new().make(type, {}))
