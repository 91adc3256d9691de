@tool
extends RefCounted
## Keeps the editor's project settings in step with project.godot, which it saves from memory.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")

const Parts = preload("parts.gd")

const PATH: String = "res://project.godot"
const _PLUGINS: String = "editor_plugins/enabled"

var _parts: Parts
## The names that the file has had, to tell which it has lost.
var _stored: Dictionary


func _init(parts: Parts) -> void:
	_parts = parts
	_stored = _read()


## The editor saves a changed setting after a pause, and the file is not whole until then.
func prepare() -> void:
	await _parts.wait_while(_is_about_to_save, 5.0)
	_stored.merge(_read())


## For a change that was made while the editor was loading, and could not be told.
func catch_up() -> void:
	var started: float = Time.get_unix_time_from_system() - Time.get_ticks_msec() / 1000.0
	if FileAccess.get_modified_time(PATH) >= floorf(started):
		reload("")


## A plugin in `kept` is not switched off.
func reload(kept: String) -> void:
	var plugins_before: PackedStringArray = _plugins()
	var stored: Dictionary = _read()
	for setting: String in _stored:
		if not stored.has(setting) and ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, ProjectSettings.property_get_revert(setting))
	for setting: String in stored:
		ProjectSettings.set_setting(setting, stored[setting])
	_stored = stored
	_accept_file()
	_learn_autoload_uids()
	_call_on("EditorAutoloadSettings", "update_autoload")
	_call_on("ProjectSettingsEditor", "_update_action_map_editor")
	if plugins_before != _plugins():
		_switch_plugins(plugins_before, kept)


func _read() -> Dictionary:
	var file: ConfigFile = ConfigFile.new()
	file.load(PATH)
	var settings: Dictionary = {}
	for section: String in file.get_sections():
		for key: String in file.get_section_keys(section) if section else PackedStringArray():
			settings[section + "/" + key] = file.get_value(section, key)
	return settings


## What "Reload from disk" does. Otherwise the editor would ask about the file when it next gets
## the focus. The only other way to quiet it is to let it save, which drops the file's comments.
func _accept_file() -> void:
	for dialog: ConfirmationDialog in _parts.all("ConfirmationDialog"):
		for connection: Dictionary in dialog.confirmed.get_connections():
			var callable: Callable = connection["callable"]
			if str(callable).ends_with("::_reload_project_settings"):
				callable.call()


## The editor loads an autoload by its UID, and a scan does not register that of a new script.
func _learn_autoload_uids() -> void:
	for setting: String in _stored:
		if not setting.begins_with("autoload/"):
			continue
		var path: String = str(_stored[setting]).trim_prefix("*")
		var uid: int = ResourceLoader.get_resource_uid(path) if FileAccess.file_exists(path) else -1
		if uid != ResourceUID.INVALID_ID and not ResourceUID.has_id(uid):
			ResourceUID.add_id(uid, path)


func _call_on(type: String, method: String) -> void:
	var node: Node = _parts.first(type)
	if node and node.has_method(method):
		node.call(method)


func _plugins() -> PackedStringArray:
	return ProjectSettings.get_setting(_PLUGINS, PackedStringArray())


## The editor writes the list from the plugins that it runs, so those must follow the file.
func _switch_plugins(before: PackedStringArray, kept: String) -> void:
	var wanted: PackedStringArray = _plugins()
	var was_about_to_save: bool = _is_about_to_save()
	var settings: Dictionary = _in_memory()
	for plugin: String in before + wanted:
		if plugin != kept and EditorInterface.is_plugin_enabled(plugin) != (plugin in wanted):
			EditorInterface.set_plugin_enabled(plugin, plugin in wanted)
	# The file is right already, unless a plugin has added settings of its own.
	if not was_about_to_save and settings == _in_memory():
		for timer: Timer in _save_timers():
			timer.stop()


func _in_memory() -> Dictionary:
	var settings: Dictionary = {}
	for info: Dictionary in ProjectSettings.get_property_list():
		if info["name"] != _PLUGINS:
			settings[info["name"]] = ProjectSettings.get_setting(info["name"])
	return settings


func _save_timers() -> Array[Node]:
	var dialog: Node = _parts.first("ProjectSettingsEditor")
	var none: Array[Node] = []
	return dialog.find_children("*", "Timer", false, false) if dialog else none


func _is_about_to_save() -> bool:
	return _save_timers().any(func(timer: Timer) -> bool: return not timer.is_stopped())
