extends RefCounted
## The engine's end of the channel that src/engine/channel.h describes.

## In base64 this fits the server's line buffer.
const _LONGEST_INLINE_REPLY: int = 16384

## Private to this engine.
var folder: String

var _secret: String


func _init() -> void:
	var greeting: Dictionary = receive()
	_secret = greeting.get("secret", "")
	folder = greeting.get("folder", "")


## Blocks until a request comes. Empty when the server has gone.
func receive() -> Dictionary:
	var header: PackedByteArray = OS.read_buffer_from_stdin(4)
	if header.size() < 4:
		return {}
	var length: int = header.decode_u32(0)
	if length == 0:
		return bytes_to_var(FileAccess.get_file_as_bytes(folder.path_join("request")))
	return bytes_to_var(OS.read_buffer_from_stdin(length))


func send(reply: Dictionary) -> void:
	var bytes: PackedByteArray = var_to_bytes(reply)
	var inline: String = ""
	if bytes.size() <= _LONGEST_INLINE_REPLY:
		inline = Marshalls.raw_to_base64(bytes)
	else:
		var file: FileAccess = FileAccess.open(folder.path_join("reply"), FileAccess.WRITE)
		file.store_buffer(bytes)
		file.close()
	var was_printing: bool = Engine.print_error_messages
	Engine.print_error_messages = true
	printerr(_secret + inline)
	Engine.print_error_messages = was_printing
