extends RefCounted
## Loads our scripts with warnings off, since a project can turn any warning into an error.
## This script and the entry scripts compile before that, so they must raise no warning at all.

const _WARNINGS: String = "debug/gdscript/warnings/enable"


static func load_quietly(path: String) -> GDScript:
	return quietly(ResourceLoader.load.bind(path))


## Gives what the work gives.
static func quietly(work: Callable) -> Variant:
	var enabled: bool = ProjectSettings.get_setting(_WARNINGS, true)
	_set_warnings(false)
	var result: Variant = work.call()
	_set_warnings(enabled)
	return result


static func _set_warnings(enabled: bool) -> void:
	ProjectSettings.set_setting(_WARNINGS, enabled)
	# The parser keeps a copy of the setting, which it renews on this signal.
	ProjectSettings.settings_changed.emit()
