@tool
extends RefCounted
## Writes captures into the store, in the format that docs/editor.md describes.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const SCHEMA_VERSION: int = 1
const MOST_MARKS: int = 100
const LONGEST_TEXT: int = 4096
const LONGEST_SIDE: int = 4096
const _HOME: String = "res://.godot-mcp"


## Makes the store if need be. Empty if it cannot, or if a link leads it out of the project.
static func folder() -> String:
	var home: String = ProjectSettings.globalize_path(_HOME)
	var path: String = home.path_join("annotations")
	var project: DirAccess = DirAccess.open(home.get_base_dir())
	if project == null or project.is_link(home) or project.is_link(path):
		return ""
	if DirAccess.make_dir_recursive_absolute(path) != OK:
		return ""
	var ignores: Dictionary = { ".gdignore": "", ".gitignore": "*\n" }
	for file: String in ignores:
		if not FileAccess.file_exists(home.path_join(file)):
			write(home.path_join(file), str(ignores[file]).to_utf8_buffer())
	return path


static func write(path: String, bytes: PackedByteArray) -> bool:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE_READ)
	if file == null or not file.store_buffer(bytes):
		return false
	file.close()
	return FileAccess.get_file_as_bytes(path).size() == bytes.size()


## A capture appears whole or not at all.
static func publish(
	source: String, scene: String, marks: Array[Dictionary], original: Image, marked: Image
) -> bool:
	var store: String = folder()
	if store.is_empty() or marked == null:
		return false
	var id: String = Crypto.new().generate_random_bytes(16).hex_encode()
	var record: Dictionary = {
		"schemaVersion": SCHEMA_VERSION,
		"captureId": id,
		"source": source,
		"scenePath": scene,
		"createdAt": Time.get_datetime_string_from_system(true) + "Z",
		"width": original.get_width(),
		"height": original.get_height(),
		"annotations": marks,
	}
	var files: Dictionary = {
		"record.json": JSON.stringify(record, "\t", false).to_utf8_buffer(),
		"original.png": original.save_png_to_buffer(),
		"marked.png": marked.save_png_to_buffer(),
	}
	var draft: String = store.path_join(id + ".tmp")
	var written: bool = DirAccess.make_dir_absolute(draft) == OK
	for file: String in files:
		written = written and write(draft.path_join(file), files[file])
	if written and DirAccess.rename_absolute(draft, store.path_join(id)) == OK:
		return true
	for file: String in files:
		DirAccess.remove_absolute(draft.path_join(file))
	DirAccess.remove_absolute(draft)
	return false


## Godot's JSON writes control characters unescaped, which no other parser accepts.
static func clean(text: String) -> String:
	for code: int in range(1, 32):
		if char(code) not in ["\n", "\t"]:
			text = text.replace(char(code), "")
	return text.strip_edges()
