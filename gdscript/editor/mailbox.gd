@tool
extends Node
## The editor's end of the mailbox that src/engine/mailbox.h describes. An editor has one at most.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Actions = preload("actions.gd")

const NAME: String = "GodotMcpMailbox"
const _FOLDERS: String = "res://.godot/mcp-editors"
## How the server knows the editor that it has launched.
const _NAME_VARIABLE: String = "GODOT_MCP_MAILBOX"
const _OWNER_ONLY: int = (
	FileAccess.UNIX_READ_OWNER | FileAccess.UNIX_WRITE_OWNER | FileAccess.UNIX_EXECUTE_OWNER
)
## A command-line import or export has ended by then, and so never gets a mailbox.
const _CALM_FRAMES: int = 4
## Without the focus the editor runs ten frames a second. Requests come in bursts.
const _ALERT_SLEEP_USEC: int = 2001
const _ALERT_MSEC: int = 500

## Given a script, the engine leaves this out on a project's first opening.
var opens_main_scene: bool = false

var _actions: Actions
var _folder: String
var _calm_frames: int = 0
var _last_beat: int = 0
var _serving: bool = false
var _closing: bool = false
var _usual_sleep_usec: int = 0
var _alert_until_msec: int = 0
var _holds_drawing: bool = false


func _init() -> void:
	name = NAME
	process_mode = Node.PROCESS_MODE_ALWAYS
	var given: String = OS.get_environment(_NAME_VARIABLE)
	OS.unset_environment(_NAME_VARIABLE)
	if not given.is_valid_hex_number():
		given = Crypto.new().generate_random_bytes(16).hex_encode()
	_folder = ProjectSettings.globalize_path(_FOLDERS).path_join(given)


func _exit_tree() -> void:
	_relax()
	if not DirAccess.dir_exists_absolute(_folder):
		return
	DirAccess.remove_absolute(_folder.path_join("alive"))
	for file: String in DirAccess.get_files_at(_folder):
		# The server has yet to read the last reply, and removes the folder when it has.
		if not (_closing and file.get_extension() == "reply"):
			DirAccess.remove_absolute(_folder.path_join(file))
	DirAccess.remove_absolute(_folder)
	DirAccess.remove_absolute(_folder.get_base_dir())


## A request that is being served is still answered.
func close() -> void:
	_closing = true
	name = NAME + "Closing"
	if not _serving:
		queue_free()


func _process(_delta: float) -> void:
	if _actions == null:
		_actions = Actions.new(get_tree())
	if _calm_frames < _CALM_FRAMES:
		_await_loading()
		return
	var now: int = int(Time.get_unix_time_from_system())
	if now != _last_beat:
		_beat(now)
	if Time.get_ticks_msec() > _alert_until_msec:
		_relax()
	# The editor runs frames in the middle of saving and importing.
	if _serving or _closing or _actions.parts.is_working():
		return
	_actions.saving.note_clean_files()
	var mailbox: DirAccess = DirAccess.open(_folder)
	for file: String in mailbox.get_files() if mailbox else PackedStringArray():
		if file.get_extension() == "request":
			await _serve(_folder.path_join(file))
			return


func _await_loading() -> void:
	var loading: bool = EditorInterface.get_resource_filesystem().is_scanning()
	_calm_frames = 0 if loading or _actions.parts.is_working() else _calm_frames + 1
	if _calm_frames == _CALM_FRAMES:
		_beat(int(Time.get_unix_time_from_system()))
		_actions.settings.catch_up()
	if _calm_frames == 1 and opens_main_scene:
		opens_main_scene = false
		var scene: String = ProjectSettings.get_setting("application/run/main_scene", "")
		if EditorInterface.get_open_scenes().is_empty() and scene and ResourceLoader.exists(scene):
			EditorInterface.open_scene_from_path(scene)


## Also makes the folder again, if someone has deleted it.
func _beat(now: int) -> void:
	_last_beat = now
	var path: String = _folder.path_join("alive")
	var is_new: bool = not FileAccess.file_exists(path)
	if is_new:
		DirAccess.make_dir_recursive_absolute(_folder)
		if OS.get_name() != "Windows":
			FileAccess.set_unix_permissions(_folder, _OWNER_ONLY)
	var file: FileAccess = FileAccess.open(
		path, FileAccess.WRITE_READ if is_new else FileAccess.READ_WRITE
	)
	if file:
		file.store_64(_last_beat)
		file.store_64(OS.get_process_id())


func _serve(path: String) -> void:
	var request: Variant = bytes_to_var(FileAccess.get_file_as_bytes(path))
	# If it has gone, the server has stopped waiting and no longer wants it done.
	if DirAccess.remove_absolute(path) != OK or request is not Dictionary:
		return
	_serving = true
	_stay_alert()
	# A reload takes ten frames, which would flicker, and without a GPU be most of its time.
	var message: Dictionary = request
	_hold_drawing(message.get("op") == "editor_refresh" and RenderingServer.render_loop_enabled)
	var reply: Dictionary = await _actions.run(message)
	_hold_drawing(false)
	var draft: String = path.get_basename() + ".replying"
	var file: FileAccess = FileAccess.open(draft, FileAccess.WRITE_READ)
	if file:
		file.store_buffer(var_to_bytes(reply))
		file.close()
		DirAccess.rename_absolute(draft, path.get_basename() + ".reply")
	_stay_alert()
	_serving = false
	if _closing:
		queue_free()


func _hold_drawing(hold: bool) -> void:
	if hold != _holds_drawing:
		_holds_drawing = hold
		RenderingServer.render_loop_enabled = not hold


func _stay_alert() -> void:
	_alert_until_msec = Time.get_ticks_msec() + _ALERT_MSEC
	if OS.low_processor_usage_mode_sleep_usec > _ALERT_SLEEP_USEC:
		_usual_sleep_usec = OS.low_processor_usage_mode_sleep_usec
		OS.low_processor_usage_mode_sleep_usec = _ALERT_SLEEP_USEC


## Any other value is the editor's own, set when the focus changed.
func _relax() -> void:
	_hold_drawing(false)
	if _usual_sleep_usec and OS.low_processor_usage_mode_sleep_usec == _ALERT_SLEEP_USEC:
		OS.low_processor_usage_mode_sleep_usec = _usual_sleep_usec
