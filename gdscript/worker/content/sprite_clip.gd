extends RefCounted
## A clip of an AnimatedSprite2D or 3D.

const ClipEdit = preload("clip_edit.gd")
const FileAssignment = preload("../file_assignment.gd")
const Sheet = preload("sheet.gd")

var _edit: ClipEdit
var _values: FileAssignment
var _clip: Dictionary
var _name: String


func _init(edit: ClipEdit, clip: Dictionary) -> void:
	_edit = edit
	_values = edit.values
	_clip = clip
	_name = clip["name"]


func apply(removes: bool) -> void:
	if _edit.refuse(_clip, ["tracks", "length", "pingPong"], "give frames, with their fps"):
		return
	var current: SpriteFrames = _edit.node.get("sprite_frames")
	var frames: Dictionary = _clip.get("frames", {})
	var draws: bool = frames.has("texturePath") or frames.has("textures")
	if not draws and not (current and current.has_animation(_name)):
		var known: PackedStringArray = (current if current else _blank()).get_animation_names()
		_edit.fail_unknown(_name, known, "give frames with a texturePath or textures to add it")
		return
	if current == null:
		current = _blank()
		_values.made.append(current)
	if not _edit.is_ours(current):
		_edit.fail_foreign(current, "first set sprite_frames to a new SpriteFrames")
		return

	var shown: String = _choose_shown(current, removes)
	var opened: SpriteFrames = _edit.open(current)
	if opened != null and removes:
		opened.remove_animation(_name)
	elif opened != null:
		_write(opened, frames, draws)
	if _edit.in_scene:
		_point_node(current, shown, removes)


static func _blank() -> SpriteFrames:
	var frames: SpriteFrames = SpriteFrames.new()
	frames.remove_animation(&"default")
	return frames


## The clip that the sprite shows when it is not playing.
func _choose_shown(current: SpriteFrames, removes: bool) -> String:
	var shown: String = _edit.node.get("animation")
	if not removes:
		return shown if current.has_animation(shown) and current.get_frame_count(shown) else _name
	if shown != _name:
		return shown
	for other: String in current.get_animation_names():
		if other != _name:
			return other
	return "default"


func _point_node(frames: SpriteFrames, shown: String, removes: bool) -> void:
	var node: Node = _edit.node
	node.set("sprite_frames", frames)
	node.set("animation", shown)
	if removes or _clip.has("autoplay"):
		_edit.set_autoplay(_name, _clip.get("autoplay", false))


func _write(target: SpriteFrames, frames: Dictionary, draws: bool) -> void:
	if not target.has_animation(_name):
		target.add_animation(_name)
	var textures: Array[Texture2D] = []
	if frames.has("texturePath"):
		textures = _cut(target, frames)
	elif frames.has("cells") or frames.has("frameSize"):
		_values.fail("frames: cells and frameSize need a sheet", "give texturePath too")
	for json: Variant in frames.get("textures", []):
		textures.append(_values.read(json, Sheet.resource_info("Texture2D")))
	for index: int in 0 if draws else target.get_frame_count(_name):
		textures.append(target.get_frame_texture(_name, index))

	var durations: Array = frames.get("durations", [])
	if durations and durations.size() != textures.size():
		var counts: Array = [durations.size(), textures.size()]
		_values.fail("frames: %d durations for %d frames" % counts, "give one for each frame")
	if _values.failure:
		return
	if draws or durations:
		target.clear(_name)
		for index: int in textures.size():
			target.add_frame(_name, textures[index], durations[index] if durations else 1.0)
	if frames.has("fps"):
		target.set_animation_speed(_name, frames["fps"])
	if _clip.has("loop"):
		target.set_animation_loop(_name, _clip["loop"])


func _cut(target: SpriteFrames, frames: Dictionary) -> Array[Texture2D]:
	var sheet: Texture2D = _values.read(frames["texturePath"], Sheet.resource_info("Texture2D"))
	if not frames.has("frameSize"):
		_values.fail("frames: a sheet needs its frameSize", "give it as [w,h] in pixels")
	if _values.failure:
		return []
	var size: Vector2i = Sheet.to_vector(frames["frameSize"])
	var grid: Vector2i = Vector2i(sheet.get_size() / Vector2(size))
	var given: Array = frames.get("cells", [])
	var cells: Array = given.map(Sheet.to_vector)
	if not frames.has("cells"):
		cells = Sheet.drawn_cells(sheet, grid, size, Vector2i.ZERO, Vector2i.ZERO)
	var outside: Array = cells.filter(
		func(cell: Vector2i) -> bool: return not Rect2i(Vector2i.ZERO, grid).has_point(cell)
	)
	if outside or cells.is_empty():
		var which: String = "no frame " + Sheet.show(outside[0]) if outside else "no frame to show"
		_values.fail(
			"frames: the sheet is %d by %d frames, and has %s" % [grid.x, grid.y, which],
			"give cells as [column,row] from [0,0], and check frameSize"
		)
		return []

	var cuts: Dictionary = _cuts_of(target, sheet)
	var textures: Array[Texture2D] = []
	for cell: Vector2i in cells:
		var region: Rect2 = Rect2(cell * size, size)
		if not cuts.has(region):
			var cut: AtlasTexture = AtlasTexture.new()
			cut.atlas = sheet
			cut.region = region
			cuts[region] = cut
		textures.append(cuts[region])
	return textures


## By region. Using them again keeps the diff small. This clip's own come last, and so win.
func _cuts_of(target: SpriteFrames, sheet: Texture2D) -> Dictionary:
	var cuts: Dictionary = {}
	for name: String in target.get_animation_names() + PackedStringArray([_name]):
		for index: int in target.get_frame_count(name):
			var cut: AtlasTexture = target.get_frame_texture(name, index) as AtlasTexture
			if cut and cut.atlas == sheet and cut.margin == Rect2() and not cut.filter_clip:
				cuts[cut.region] = cut
	return cuts
