extends RefCounted
## A clip of an AnimationPlayer or an AnimationTree, and the RESET values that go with it.

const ClipEdit = preload("clip_edit.gd")
const FileAssignment = preload("../file_assignment.gd")
const Track = preload("track.gd")

const _RESET: String = "RESET"
const _SHORTEST: float = 0.001

var _edit: ClipEdit
var _values: FileAssignment
var _player: AnimationMixer
var _clip: Dictionary
var _name: String
var _tracks: Array[Track] = []


func _init(edit: ClipEdit, clip: Dictionary) -> void:
	_edit = edit
	_values = edit.values
	_player = edit.node
	_clip = clip
	_name = clip["name"]


func apply(removes: bool) -> void:
	if _edit.refuse(_clip, ["frames"], "give tracks, such as one on Sprite:frame"):
		return
	if _player is not AnimationPlayer and _edit.refuse(_clip, ["autoplay"], "leave it out"):
		return
	if RegEx.create_from_string("^([^/:,\\[]+/)?[^/:,\\[]+$").search(_name) == null:
		_values.fail("'%s' cannot name a clip" % _name, "leave out : , [ and any second /")
	elif not _clip.has("tracks") and not _player.has_animation(_name):
		_edit.fail_unknown(_name, _player.get_animation_list(), "give tracks to add it")
	elif removes:
		_remove()
	else:
		_write()
	if _player is AnimationPlayer and (removes or _clip.has("autoplay")) and _edit.in_scene:
		_edit.set_autoplay(_name, _clip.get("autoplay", false))


func _remove() -> void:
	var library: AnimationLibrary = _player.get_animation_library(_name.get_base_dir())
	if not _edit.is_ours(library):
		_edit.fail_foreign(library, "leave it unused")
		return
	library = _edit.open(library)
	if library != null:
		library.remove_animation(_name.get_file())


func _write() -> void:
	var given: Array = _clip.get("tracks", [])
	for index: int in given.size():
		_tracks.append(Track.new(_values, _player, given[index]))
		if _values.failure:
			_values.locate_failure("tracks[%d]" % index)
			return
	var foreign: Resource = _foreign_holder(_name)
	if foreign != null:
		_edit.fail_foreign(foreign, "give a name such as 'own/%s'" % _name.get_file())
		return
	var animation: Animation = _open(_name)
	if animation != null:
		_fill(animation)
	if _name != _RESET:
		_add_resets()


func _fill(animation: Animation) -> void:
	if _clip.has("tracks"):
		while animation.get_track_count() > 0:
			animation.remove_track(animation.get_track_count() - 1)
		var end: float = 0.0
		for track: Track in _tracks:
			track.add_to(animation)
			end = maxf(end, track.end)
		animation.length = end if end >= _SHORTEST else _SHORTEST if _name == _RESET else 1.0
	if _clip.has("length"):
		animation.length = _clip["length"]
	if _clip.get("pingPong", false):
		animation.loop_mode = Animation.LOOP_PINGPONG
	elif _clip.has("loop") or (_clip.has("pingPong") and animation.loop_mode):
		animation.loop_mode = (
			Animation.LOOP_LINEAR if _clip.get("loop", true) else Animation.LOOP_NONE
		)


## As in the editor, a property's present value is kept when it is first animated.
func _add_resets() -> void:
	var known: Animation = _player.get_animation(_RESET) if _player.has_animation(_RESET) else null
	var missing: Array[Track] = _tracks.filter(
		func(track: Track) -> bool: return track.has_rest and not (known and track.is_in(known))
	)
	if missing.is_empty():
		return
	var foreign: Resource = _foreign_holder(_RESET)
	if foreign != null:
		_edit.warnings.append("RESET is unchanged: it belongs to " + ClipEdit.file_of(foreign))
		return
	var reset: Animation = _open(_RESET)
	if reset != null and known == null:
		reset.length = _SHORTEST
	for track: Track in missing if reset else []:
		if not track.is_in(reset):
			track.add_rest_to(reset)


## The clip or else its library, if that cannot be changed from here.
func _foreign_holder(name: String) -> Resource:
	var holder: Resource = null
	if _player.has_animation(name):
		holder = _player.get_animation(name)
	elif _player.has_animation_library(name.get_base_dir()):
		holder = _player.get_animation_library(name.get_base_dir())
	return holder if holder and not _edit.is_ours(holder) else null


## The clip to change, which is added if need be. Null if that is for another file's turn.
func _open(name: String) -> Animation:
	if _player.has_animation(name):
		return _edit.open(_player.get_animation(name))
	if not _player.has_animation_library(name.get_base_dir()):
		_values.made.append(AnimationLibrary.new())
		_player.add_animation_library(name.get_base_dir(), _values.made.back())
	var library: AnimationLibrary = _edit.open(_player.get_animation_library(name.get_base_dir()))
	if library == null:
		return null
	var animation: Animation = Animation.new()
	if name != _RESET:
		animation.resource_name = name.get_file()
	_values.made.append(animation)
	library.add_animation(name.get_file(), animation)
	return animation
