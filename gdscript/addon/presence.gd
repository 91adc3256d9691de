@tool
extends Node
## A file in the store that tells the server that someone can annotate here.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Store = preload("store.gd")

const _INTERVAL_SECONDS: float = 5.0
## A process that was killed leaves its file behind.
const _ABANDONED_SECONDS: float = 60.0

var _record: Dictionary
var _path: String


func _init(kind: String = "", sources: Array[String] = []) -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	var own_script: Script = get_script()
	var plugin: ConfigFile = ConfigFile.new()
	plugin.load(own_script.resource_path.get_base_dir().path_join("plugin.cfg"))
	_record = {
		"schemaVersion": Store.SCHEMA_VERSION,
		"version": plugin.get_value("plugin", "version", ""),
		"kind": kind,
		"pid": OS.get_process_id(),
		"updatedAt": 0,
		"sources": sources,
	}


func _ready() -> void:
	_renew()
	var folder: String = _path.get_base_dir()
	for file: String in DirAccess.get_files_at(folder) if _path else PackedStringArray():
		var path: String = folder.path_join(file)
		var is_presence: bool = file.match("editor-*.json") or file.match("runtime-*.json")
		if is_presence and _age(FileAccess.get_modified_time(path)) > _ABANDONED_SECONDS:
			DirAccess.remove_absolute(path)


func _process(_delta: float) -> void:
	if absf(_age(_record["updatedAt"])) >= _INTERVAL_SECONDS:
		_renew()


func _exit_tree() -> void:
	if _path:
		DirAccess.remove_absolute(_path)


func _age(time: float) -> float:
	return Time.get_unix_time_from_system() - time


func _renew() -> void:
	_record["updatedAt"] = int(Time.get_unix_time_from_system())
	var folder: String = Store.folder()
	if folder.is_empty():
		return
	_path = folder.path_join("%s-%d.json" % [_record["kind"], _record["pid"]])
	if Store.write(_path + ".tmp", JSON.stringify(_record).to_utf8_buffer()):
		DirAccess.rename_absolute(_path + ".tmp", _path)
