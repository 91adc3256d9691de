extends RefCounted
## One element of set_animation's `tracks`, checked against the node that it animates.

const Classes = preload("../../common/classes.gd")
const FileAssignment = preload("../file_assignment.gd")
const Reply = preload("../../common/reply.gd")
const Sheet = preload("sheet.gd")
const Stored = preload("../../common/stored.gd")

## In the order of Animation's enums.
const _TYPES: Array[String] = [
	"value", "position_3d", "rotation_3d", "scale_3d", "blend_shape", "method", "bezier", "audio",
	"animation",
]
const _INTERPOLATIONS: Array[String] = ["nearest", "linear", "cubic", "linear_angle", "cubic_angle"]
const _UPDATES: Array[String] = ["continuous", "discrete", "capture"]
## The editor blends values of these types, and steps between any others.
const _BLENDED: Array[int] = [
	TYPE_FLOAT, TYPE_VECTOR2, TYPE_RECT2, TYPE_VECTOR3, TYPE_TRANSFORM2D, TYPE_VECTOR4, TYPE_PLANE,
	TYPE_QUATERNION, TYPE_AABB, TYPE_BASIS, TYPE_TRANSFORM3D, TYPE_PROJECTION, TYPE_COLOR,
	TYPE_PACKED_FLOAT32_ARRAY, TYPE_PACKED_FLOAT64_ARRAY, TYPE_PACKED_VECTOR2_ARRAY,
	TYPE_PACKED_VECTOR3_ARRAY, TYPE_PACKED_COLOR_ARRAY, TYPE_PACKED_VECTOR4_ARRAY,
]
const _AUDIO_PLAYERS: Array[String] = [
	"AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D",
]

## The time of the last key.
var end: float = 0.0
## Whether it changes a value that RESET can put back.
var has_rest: bool = false

var _values: FileAssignment
var _given: Dictionary
var _path: NodePath
var _node: Node
var _type: Animation.TrackType
var _rest: Variant
## Of a value track: the property's record, and the class that it is of.
var _info: Dictionary = {}
var _holder_class: String
## By time, each key's value and easing.
var _keys: Dictionary = {}


func _init(values: FileAssignment, player: AnimationMixer, given: Dictionary) -> void:
	_values = values
	_given = given
	_path = NodePath(str(given["path"]))
	_node = player.get_node(player.root_node).get_node_or_null(str(_path).get_slice(":", 0))
	if _node == null:
		values.fail("Godot finds no node at '%s'" % _path, "get_scene_info lists the paths")
		return
	_type = _TYPES.find(given.get("type", _likely_type())) as Animation.TrackType
	_find_rest()
	var keys: Array = given["keys"]
	for index: int in 0 if values.failure else keys.size():
		_add_key(keys[index])
		if values.failure:
			values.locate_failure("keys[%d]" % index)
			return


func is_in(animation: Animation) -> bool:
	return animation.find_track(_path, _type) >= 0


func add_to(animation: Animation) -> void:
	var track: int = _add_empty(animation)
	var interpolation: int = _INTERPOLATIONS.find(_given.get("interpolation", "linear"))
	animation.track_set_interpolation_type(track, interpolation as Animation.InterpolationType)
	animation.track_set_enabled(track, _given.get("enabled", true))
	animation.track_set_interpolation_loop_wrap(track, _given.get("loopWrap", true))
	for time: float in _keys:
		animation.track_insert_key(track, time, _keys[time][0], _keys[time][1])


func add_rest_to(animation: Animation) -> void:
	animation.track_insert_key(_add_empty(animation), 0.0, _rest)


func _add_empty(animation: Animation) -> int:
	var track: int = animation.add_track(_type)
	animation.track_set_path(track, _path)
	if _type == Animation.TYPE_VALUE:
		var likely: String = "continuous" if typeof(_rest) in _BLENDED else "discrete"
		var update: int = _UPDATES.find(_given.get("update", likely))
		animation.value_track_set_update_mode(track, update as Animation.UpdateMode)
	return track


func _likely_type() -> String:
	if _path.get_subname_count() > 0:
		return "value"
	var keys: Array = _given["keys"]
	var calls: bool = keys and _node.has_method(str(_as_call(keys[0]["value"]).get("method")))
	return "audio" if _node.get_class() in _AUDIO_PLAYERS and not calls else "method"


func _find_rest() -> void:
	var part: String = _path.get_concatenated_subnames() if _path.get_subname_count() else &""
	var is_3d: bool = _TYPES[_type].ends_with("_3d")
	has_rest = _type not in [Animation.TYPE_METHOD, Animation.TYPE_AUDIO, Animation.TYPE_ANIMATION]
	if _given.has("update") and _type != Animation.TYPE_VALUE:
		_values.fail("only a value track has an update mode", "leave it out")
	elif not is_3d and has_rest == part.is_empty():
		var form: String = '"Node:property"' if has_rest else "the node's path alone"
		_values.fail("'%s' is no path for a %s track" % [_path, _TYPES[_type]], "give " + form)
	elif is_3d:
		_find_pose(part)
	elif _type == Animation.TYPE_BLEND_SHAPE:
		_find_property(["blend_shapes/" + part])
	elif has_rest:
		_find_property(part.split(":"))
	elif _type == Animation.TYPE_AUDIO and _node.get_class() not in _AUDIO_PLAYERS:
		_fail_class("an AudioStreamPlayer")
	elif _type == Animation.TYPE_ANIMATION and _node is not AnimationPlayer:
		_fail_class("an AnimationPlayer")
	if _type == Animation.TYPE_BEZIER and not _values.failure:
		if _rest is float or _rest is int:
			_rest = _read_bezier(_rest)
		else:
			_values.fail("a bezier track needs a number", 'give one part, as in "Node:position:x"')


func _fail_class(wanted: String) -> void:
	var problem: String = "a %s takes no %s track" % [Classes.name_of(_node), _TYPES[_type]]
	_values.fail(problem, "give the path of " + wanted)


func _find_pose(bone: String) -> void:
	var skeleton: Skeleton3D = _node as Skeleton3D
	if _node is not Node3D or (bone and skeleton == null):
		_fail_class('a Node3D with no property, or of a bone, as in "Skeleton3D:Hips"')
		return
	var pose: Transform3D = _node.get("transform")
	if bone and skeleton.find_bone(bone) < 0:
		var bones: PackedStringArray = skeleton.get_concatenated_bone_names().split(",")
		var problem: String = "the skeleton has no bone '%s'" % bone
		_values.fail_with(Reply.unknown("MEMBER_NOT_FOUND", problem, "check it", bone, bones))
	elif bone:
		pose = skeleton.get_bone_pose(skeleton.find_bone(bone))
	_rest = {
		Animation.TYPE_POSITION_3D: pose.origin,
		Animation.TYPE_ROTATION_3D: pose.basis.get_rotation_quaternion(),
		Animation.TYPE_SCALE_3D: pose.basis.get_scale(),
	}[_type]
	_info = { "type": typeof(_rest) }


func _find_property(names: PackedStringArray) -> void:
	_rest = _node
	for depth: int in names.size():
		var name: String = names[depth]
		var holder: Variant = _rest
		_rest = _node.get_indexed(":".join(names.slice(0, depth + 1)))
		_info = { "type": typeof(_rest) }
		if holder is Object:
			var object: Object = holder
			var infos: Dictionary = Stored.list(object)
			_holder_class = object.get_class()
			_info = infos.get(name, _info)
			if not infos.has(name) and _rest == null:
				_values.fail_unknown(object, name, infos)
		elif _rest == null or holder == null:
			var what: String = "empty" if holder == null else "a " + type_string(typeof(holder))
			var problem: String = "%s is %s, which has no '%s'" % [names[depth - 1], what, name]
			_values.fail_with(Reply.fail("PROPERTY_NOT_FOUND", problem, "check the path"))
		if _values.failure:
			return
	# A shader parameter that is not set reads as null.
	if _rest == null and _info["type"] not in [TYPE_NIL, TYPE_OBJECT]:
		_rest = type_convert(null, _info["type"])
		has_rest = false


func _add_key(key: Dictionary) -> void:
	var time: float = key["time"]
	if _keys.has(time):
		_values.fail("another key is at time %s" % time, "give each its own time")
	_keys[time] = [_read_value(key["value"]), key.get("easing", 1.0)]
	end = maxf(end, time)


func _read_value(json: Variant) -> Variant:
	match _type:
		Animation.TYPE_METHOD:
			return _read_call(_as_call(json))
		Animation.TYPE_AUDIO:
			return _read_sound(json)
		Animation.TYPE_BEZIER:
			return _read_bezier(json)
		Animation.TYPE_ANIMATION:
			var player: AnimationPlayer = _node
			if str(json) != "[stop]" and not player.has_animation(str(json)):
				return _values.fail("that player has no clip '%s'" % str(json), "add it first")
			return StringName(str(json))
		Animation.TYPE_ROTATION_3D:
			return _read_rotation(json)
	_values.native = _holder_class
	return _values.read(json, _info, _rest)


func _read_rotation(json: Variant) -> Variant:
	var euler: bool = json is Array and len(json) == 3
	var value: Variant = _values.read(json, { "type": TYPE_VECTOR3 if euler else TYPE_QUATERNION })
	if _values.failure:
		return null
	var rotation: Quaternion = Quaternion.from_euler(value) if euler else value
	if rotation.length_squared() == 0.0:
		return _values.fail("that is no rotation", "give a quaternion, or three angles in radians")
	return rotation if rotation.is_normalized() else rotation.normalized()


## The value, and the handles before and after it.
func _read_bezier(json: Variant) -> Variant:
	var numbers: Array = json if json is Array else [json, -0.25, 0, 0.25, 0]
	if numbers.size() != 5:
		return _values.fail("that is no bezier key", "give a number, or [value,inX,inY,outX,outY]")
	return numbers.map(_values.read.bind({ "type": TYPE_FLOAT }))


func _read_sound(json: Variant) -> Dictionary:
	var given: Dictionary = json if json is Dictionary and "stream" in json else { "stream": json }
	_refuse_others(given, ["stream", "startOffset", "endOffset"])
	return {
		"stream": _values.read(given["stream"], Sheet.resource_info("AudioStream")),
		"start_offset": _values.read(given.get("startOffset", 0), { "type": TYPE_FLOAT }),
		"end_offset": _values.read(given.get("endOffset", 0), { "type": TYPE_FLOAT }),
	}


static func _as_call(json: Variant) -> Dictionary:
	return json if json is Dictionary else { "method": json }


func _read_call(given: Dictionary) -> Variant:
	if given.get("method") is not String or given.get("args", []) is not Array:
		return _values.fail(
			"a path with no property takes method calls",
			'give "Node:property" as the path, or a value such as {"method":"hit","args":[1]}'
		)
	_refuse_others(given, ["method", "args"])
	var name: String = given["method"]
	var known: PackedStringArray = []
	for method: Dictionary in _node.get_method_list():
		if method["name"] == name:
			return { "method": StringName(name), "args": _read_arguments(method, given) }
		known.append(method["name"])
	var problem: String = "%s has no method '%s'" % [Classes.name_of(_node), name]
	return _values.fail_with(Reply.unknown("MEMBER_NOT_FOUND", problem, "add it", name, known))


func _read_arguments(method: Dictionary, call_: Dictionary) -> Array:
	var given: Array = call_.get("args", [])
	var declared: Array = method["args"]
	var least: int = declared.size() - len(method["default_args"])
	var open_ended: bool = method["flags"] & METHOD_FLAG_VARARG
	if given.size() < least or (given.size() > declared.size() and not open_ended):
		var names: Array = declared.map(func(info: Dictionary) -> String: return info["name"])
		var problem: String = "%s cannot take %d arguments" % [method["name"], given.size()]
		_values.fail(problem, "give args for (%s)" % ", ".join(names))
	var arguments: Array = []
	for index: int in given.size():
		var info: Dictionary = declared[index] if index < declared.size() else _values.UNTYPED
		arguments.append(_values.read(given[index], info))
	return arguments


func _refuse_others(given: Dictionary, known: Array[String]) -> void:
	for key: String in given:
		if key not in known:
			_values.fail("the value cannot have '%s'" % key, "give only " + ", ".join(known))
