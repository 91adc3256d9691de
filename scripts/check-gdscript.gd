extends SceneTree
## Compiles every script under a folder with the type warnings as errors.
## godot --headless --script scripts/check-gdscript.gd -- FOLDER

## The two that are left off would demand a cast on every value read from a request.
const _RELAXED: Array[String] = ["unsafe_call_argument", "return_value_discarded"]
## These compile under the project's own settings, so they may raise no warning at all.
const _ENTRY_SCRIPTS: Array[String] = ["main.gd", "loader.gd"]
const _WARNINGS: String = "debug/gdscript/warnings/"


func _initialize() -> void:
	var paths: PackedStringArray = _scripts_in(OS.get_cmdline_user_args()[0])
	var failures: int = 0
	for path: String in paths:
		_raise_warnings(path.get_file() in _ENTRY_SCRIPTS)
		var script: GDScript = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		if script == null or not script.can_instantiate():
			failures += 1
	print("%d of %d scripts have errors or warnings" % [failures, paths.size()])
	quit(1 if failures or paths.is_empty() else 0)


func _raise_warnings(all: bool) -> void:
	for info: Dictionary in ProjectSettings.get_property_list():
		var name: String = info["name"]
		if name.begins_with(_WARNINGS) and info["type"] == TYPE_INT:
			ProjectSettings.set_setting(name, 2 if all or name.get_file() not in _RELAXED else 0)
	ProjectSettings.settings_changed.emit()


func _scripts_in(folder: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			paths.append(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		paths.append_array(_scripts_in(folder.path_join(child)))
	return paths
