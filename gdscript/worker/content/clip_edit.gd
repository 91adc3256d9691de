extends RefCounted
## One file's share of a change to a clip. A library, a clip or a SpriteFrames may be a file of its
## own, so the server repeats the request for each file that the scene's turn names.

const Edit = preload("../edit.gd")
const FileAssignment = preload("../file_assignment.gd")
const Reply = preload("../../common/reply.gd")
const Slice = preload("../slice.gd")
const Worker = preload("../worker.gd")

var values: FileAssignment
## The player or the sprite. It is saved only in the scene's turn.
var node: Node
var in_scene: bool
var warnings: PackedStringArray = []

var _edit: Edit
var _scene: Slice
var _file: String
var _other_files: PackedStringArray = []


func _init(worker: Worker, args: Dictionary) -> void:
	_edit = Edit.new(worker, args["edit"])
	values = _edit.assignment
	in_scene = not args.has("file")
	_file = args.get("file", "")
	_scene = _edit.slice if in_scene else Slice.new(worker, args["scene"])
	if _scene.failure:
		values.fail_with(_scene.failure)
	node = _scene.target as Node
	# A clip or a frame that does not load would be dropped from its list.
	for path: String in args["edit"]["slice"]["externals"]:
		var listed: bool = (
			path.get_extension() in ["tres", "res", "anim"]
			if node is AnimationMixer
			else path.get_extension() not in ["gd", "cs"]
		)
		if listed and worker.hold(path) == null:
			values.fail_with(Reply.broken(path, "%s does not load" % path, "mend that first"))


## Whether it is in this scene or in a resource file, rather than in another scene or an import.
func is_ours(resource: Resource) -> bool:
	return (
		resource in values.made
		or not _scene.id_of(resource).is_empty()
		or file_of(resource).get_extension() in ["tres", "res"]
	)


static func file_of(resource: Resource) -> String:
	return resource.resource_path.get_slice("::", 0)


## What to change in the resource's place, or null if that is for another file's turn.
func open(resource: Resource) -> Resource:
	if resource in values.made:
		return resource if in_scene else null
	if _scene.id_of(resource):
		return values.editable(resource) if in_scene else null
	var file: String = file_of(resource)
	if file != _file:
		if file not in _other_files:
			_other_files.append(file)
		return null
	if not resource.is_built_in():
		return _edit.target
	var library: AnimationLibrary = _edit.target as AnimationLibrary
	for name: StringName in library.get_animation_list() if library else []:
		var twin: Animation = library.get_animation(name)
		if _edit.slice.id_of(twin) == resource.resource_path.get_slice("::", 1):
			return values.editable(twin)
	return values.fail("the clip is embedded in %s" % file, "use set_resource_properties")


func fail_foreign(resource: Resource, remedy: String) -> void:
	var problem: String = "the %s belongs to %s" % [resource.get_class(), file_of(resource)]
	values.fail_with(Reply.fail("NOT_ALLOWED", problem, "change it there, or " + remedy))


func fail_unknown(name: String, known: PackedStringArray, remedy: String) -> void:
	var problem: String = "there is no clip '%s'" % name
	values.fail_with(Reply.unknown("MEMBER_NOT_FOUND", problem, remedy, name, known))


func refuse(clip: Dictionary, keys: Array[String], remedy: String) -> bool:
	for key: String in keys:
		if clip.has(key):
			values.fail("%s does not apply to an %s" % [key, node.get_class()], remedy)
	return not values.failure.is_empty()


func set_autoplay(name: String, plays: bool) -> void:
	if plays or node.get("autoplay") == name:
		node.set("autoplay", name if plays else "")


func finish() -> Dictionary:
	return _edit.finish({ "otherFiles": _other_files, "warnings": warnings })
