extends RefCounted
## The head of a binary resource file. It is read as bytes, so nothing in it is loaded or run.

const _MAGIC_SIZE: int = 4
const _HAS_UIDS: int = 2
const _HAS_SCRIPT_CLASS: int = 8
const _RESERVED_BYTES: int = 44

var readable: bool = false
var uid: int = ResourceUID.INVALID_ID
## Each has the `path` and the `uid` as stored, and the `start` and `end` of the path's bytes.
var externals: Array[Dictionary] = []

var _stream: StreamPeerBuffer = StreamPeerBuffer.new()
var _compression: int = -1
var _overrun: bool = false
var _internals_start: int


## `folder` is for a temporary file.
func _init(path: String, folder: String) -> void:
	var bytes: PackedByteArray = FileAccess.get_file_as_bytes(path)
	var magic: String = bytes.slice(0, _MAGIC_SIZE).get_string_from_ascii()
	if magic == "RSCC" and bytes.size() > 2 * _MAGIC_SIZE:
		_compression = bytes.decode_u32(_MAGIC_SIZE)
		_stream.data_array = _inflate(bytes, folder.path_join("packed"))
	elif magic == "RSRC":
		_stream.data_array = bytes
		_stream.seek(_MAGIC_SIZE)
	readable = _read_head() and not _overrun


## With other paths for the external resources. Gives the file's size.
func save(path: String, paths: Array) -> int:
	var old: PackedByteArray = _stream.data_array
	var out: StreamPeerBuffer = StreamPeerBuffer.new()
	var copied: int = 0
	for i: int in externals.size():
		var start: int = externals[i]["start"]
		var text: String = paths[i]
		out.put_data(old.slice(copied, start))
		out.put_u32(text.to_utf8_buffer().size() + 1)
		out.put_data(text.to_utf8_buffer())
		out.put_u8(0)
		copied = externals[i]["end"]
	out.put_data(old.slice(copied))

	# The table of embedded resources holds offsets from the start.
	var bytes: PackedByteArray = out.data_array
	var shift: int = bytes.size() - old.size()
	_stream.seek(_internals_start)
	for i: int in _number():
		_text()
		bytes.encode_u64(_stream.get_position() + shift, _stream.get_u64() + shift)
	if _compression >= 0:
		bytes = _deflate(bytes, path)
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	return bytes.size()


func _read_head() -> bool:
	var big_endian: int = _number()
	_skip(16)  # The size of reals, and three version numbers.
	_text()
	_skip(8)
	var flags: int = _number()
	var stored_uid: int = _uid()
	uid = stored_uid if flags & _HAS_UIDS else ResourceUID.INVALID_ID
	if flags & _HAS_SCRIPT_CLASS:
		_text()
	_skip(_RESERVED_BYTES)
	for i: int in mini(_number(), _stream.get_size()):
		_text()
	for i: int in mini(_number(), _stream.get_size()):
		_text()
		var external: Dictionary = { "start": _stream.get_position(), "path": _text() }
		external["end"] = _stream.get_position()
		external["uid"] = _uid() if flags & _HAS_UIDS else ResourceUID.INVALID_ID
		if _overrun:
			return false
		externals.append(external)
	_internals_start = _stream.get_position()
	return big_endian == 0


func _has(size: int) -> bool:
	_overrun = _overrun or _stream.get_available_bytes() < size
	return not _overrun


func _skip(size: int) -> void:
	if _has(size):
		_stream.seek(_stream.get_position() + size)


func _number() -> int:
	return _stream.get_u32() if _has(4) else 0


func _uid() -> int:
	return _stream.get_64() if _has(8) else ResourceUID.INVALID_ID


func _text() -> String:
	var size: int = _number()
	var bytes: PackedByteArray = _stream.get_data(size)[1] if _has(size) else PackedByteArray()
	return bytes.get_string_from_utf8()


## A compressed resource is one of FileAccess's compressed files under another magic.
func _inflate(bytes: PackedByteArray, temporary: String) -> PackedByteArray:
	FileAccess.open(temporary, FileAccess.WRITE).store_buffer(_with_magic(bytes, "GCPF"))
	var file: FileAccess = FileAccess.open_compressed(temporary, FileAccess.READ, _compression)
	return file.get_buffer(file.get_length()) if file else PackedByteArray()


func _deflate(bytes: PackedByteArray, temporary: String) -> PackedByteArray:
	FileAccess.open_compressed(temporary, FileAccess.WRITE, _compression).store_buffer(bytes)
	return _with_magic(FileAccess.get_file_as_bytes(temporary), "RSCC")


static func _with_magic(bytes: PackedByteArray, magic: String) -> PackedByteArray:
	var mark: PackedByteArray = magic.to_ascii_buffer()
	return mark + bytes.slice(_MAGIC_SIZE, -_MAGIC_SIZE) + mark
